//! JavaScript's templates, regular expressions and JSX.

use super::{Lexer, Sort};
use crate::grammar::scan;
use crate::{AnalysisFailure, Class};

impl<'a> Lexer<'a> {
    pub(super) fn template(&mut self) {
        if !self.has_room() {
            return self.push(Sort::Mark, self.at + 1);
        }
        let mut piece = self.at;
        self.open_group(Sort::Template, piece + 1);
        loop {
            let found = memchr::memchr3(b'`', b'\\', b'$', self.rest());
            self.at = found.map_or(self.text.len(), |it| self.at + it);
            match self.rest() {
                [] => break,
                [b'`', ..] => {
                    self.at += 1;
                    break;
                }
                [b'\\', ..] => self.at = scan::char_end(self.text, self.at + 1),
                [b'$', b'{', ..] => {
                    self.at += 1;
                    self.token(Class::String, piece, self.at);
                    self.embedded_code(|_| false);
                    piece = self.at;
                }
                _ => self.at += 1,
            }
        }
        self.token(Class::String, piece, self.at);
        self.close_group(self.at);
    }

    /// Whether an operand may begin here, going by the lexeme before.
    fn expects_operand(&self) -> bool {
        let [.., before, last] = self.out.lexemes[..] else {
            return self.out.lexemes.last().is_none_or(|it| it.sort == Sort::Open);
        };
        match (last.sort, self.previous()) {
            (Sort::Name, "return" | "typeof" | "case" | "in" | "of" | "void" | "delete")
            | (Sort::Name, "throw" | "else" | "do" | "yield" | "await" | "default") => {
                before.span.of(self.text) != "."
            }
            (Sort::Mark, "}") => self.starts_line,
            // TypeScript's `count! / 2`.
            (Sort::Mark, "!") => {
                before.span.end < last.span.start
                    || before.sort != Sort::Name && !matches!(before.span.of(self.text), ")" | "]")
            }
            (Sort::Mark, mark) => !matches!(mark, ")" | "]" | "++" | "--" | "<" | ""),
            (sort, _) => sort == Sort::Open,
        }
    }

    /// Whether to look ahead once more. Hostile input could make that quadratic.
    fn may_look_ahead(&mut self) -> bool {
        let is_spent = self.wasted > self.text.len() * 16 + 4096;
        if is_spent {
            self.out.failure = Some(AnalysisFailure::OverBudget);
        }
        !is_spent
    }

    /// The end of the regular expression here, if there is one.
    pub(super) fn regex_end(&mut self) -> Option<usize> {
        if !self.expects_operand() || !self.may_look_ahead() {
            return None;
        }
        let (mut at, mut is_in_class) = (self.at + 1, false);
        loop {
            match self.text.as_bytes().get(at) {
                None | Some(b'\n' | b'\r') => break,
                Some(b'/') if !is_in_class => return Some(scan::word_end(self.text, at + 1)),
                Some(b'\\') => at += 1,
                Some(b'[') => is_in_class = true,
                Some(b']') => is_in_class = false,
                _ => {}
            }
            at += 1;
        }
        self.wasted += at - self.at;
        None
    }

    /// Reads the JSX element here, if it is one. Only its end tells it from `<T>value`.
    pub(super) fn try_element(&mut self) -> bool {
        let (start, starts_line, depth) = (self.at, self.starts_line, self.open.len());
        if !self.expects_operand() || self.not_elements.contains(&start) || !self.may_look_ahead() {
            return false;
        }
        let out = &self.out;
        let before = (out.lexemes.len(), out.tokens.len(), out.errors, out.failure);
        if self.element().is_some() {
            return true;
        }
        self.wasted += self.at - start;
        self.not_elements.insert(start);
        self.out.lexemes.truncate(before.0);
        self.out.tokens.truncate(before.1);
        self.open.truncate(depth);
        (self.out.errors, self.out.failure) = (before.2, before.3);
        (self.at, self.starts_line) = (start, starts_line);
        false
    }

    fn element(&mut self) -> Option<()> {
        self.has_room().then_some(())?;
        self.open_group(Sort::Element, self.at + 1);
        let name = self.tag_name();
        if self.attributes()? {
            self.children()?;
            self.push(Sort::Mark, self.at + 2);
            (self.tag_name() == name).then_some(())?;
            self.at += self.rest().iter().take_while(|byte| byte.is_ascii_whitespace()).count();
            self.rest().starts_with(b">").then_some(())?;
        }
        self.close_group(self.at + 1);
        Some(())
    }

    /// Reads a name such as `a.b` or `aria-label`, and returns it.
    fn tag_name(&mut self) -> &'a str {
        let start = self.at;
        loop {
            let mut end = self.name_end(self.at);
            while end > self.at && matches!(self.text.as_bytes().get(end), Some(b'-' | b':')) {
                end = self.name_end(end + 1);
            }
            if end > self.at {
                self.push(Sort::Name, end);
            } else if self.rest().starts_with(b".") {
                self.push(Sort::Mark, end + 1);
            } else {
                return &self.text[start..end];
            }
        }
    }

    /// Reads the rest of an opening tag, and returns whether children follow. If none do, it stops
    /// at the `>`.
    fn attributes(&mut self) -> Option<bool> {
        let mut angles = usize::from(self.rest().starts_with(b"<"));
        if angles > 0 {
            self.push(Sort::Mark, self.at + 1);
        }
        while angles > 0 {
            match self.rest().first()? {
                b'<' => angles += 1,
                b'>' => angles -= 1,
                b')' | b';' if self.open.last()?.1 == b'<' => return None,
                b'(' | b'`' => return None,
                _ => {}
            }
            match self.rest()[0] {
                b'<' => self.push(Sort::Mark, self.at + 1),
                b'{' => _ = self.embedded_code(|_| false),
                b'}' => return None,
                _ => self.lexeme(),
            }
        }
        loop {
            match self.rest() {
                [b'/', b'>', ..] => {
                    self.at += 1;
                    return Some(false);
                }
                [b'>', ..] => {
                    self.push(Sort::Mark, self.at + 1);
                    return Some(true);
                }
                [b'=', ..] => self.push(Sort::Mark, self.at + 1),
                [b'{', ..] => _ = self.embedded_code(|_| false),
                [b'<', ..] if self.previous() == "=" => self.element()?,
                [quote @ (b'"' | b'\''), rest @ ..] => {
                    let Some(length) = memchr::memchr(*quote, rest) else {
                        self.at = self.text.len();
                        return None;
                    };
                    self.literal(Class::String, self.at + length + 2);
                }
                [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..] => self.lexeme(),
                _ => (!self.tag_name().is_empty()).then_some(())?,
            }
        }
    }

    /// Reads up to the `</` of the closing tag.
    fn children(&mut self) -> Option<()> {
        loop {
            let (start, is_mark) = (self.at, |byte: &u8| matches!(byte, b'<' | b'>' | b'{' | b'}'));
            self.at += self.rest().iter().position(is_mark).unwrap_or(self.rest().len());
            let text = self.text[start..self.at].trim_start();
            let first = self.at - text.len();
            self.token(Class::String, first, first + text.trim_end().len());
            match self.rest() {
                [b'<', b'/', ..] => return Some(()),
                [b'<', ..] => self.element()?,
                [b'{', ..] => _ = self.embedded_code(|_| false),
                _ => return None,
            }
        }
    }
}
