//! A name before parentheses: a function, a prototype, a constructed object or a macro call.

use std::ops::ControlFlow::{Break, Continue};

use super::declaration::{Declaration, Step, Typed};
use super::name::{Name, Style};
use super::{LOOKAHEAD, Parser, Place};
use crate::Kind;
use crate::cfamily::lexeme::Tag;

impl Parser<'_> {
    pub(super) fn function(
        &mut self,
        declaration: &mut Declaration,
        name: Name,
        open: usize,
    ) -> Step {
        let next = self.skip(open);
        if self.is_macro_call(declaration, name, open) {
            return self.macro_call(declaration, open);
        }
        if declaration.place == Place::Block
            && matches!(self.tag(next), Tag::Semicolon | Tag::Comma | Tag::CloseParen)
            && self.grammar.has_cxx
            && !declaration.is_extern
        {
            return self.object(declaration, open);
        }
        self.function_with_trailer(declaration, name, open, next)
    }

    /// Spots a macro from the call alone, before a real function after it can pass for its trailer.
    fn is_macro_call(&self, declaration: &Declaration, name: Name, open: usize) -> bool {
        let next = self.skip(open);
        if declaration.typed == Typed::No && !self.is_special_member(name) {
            let has_body = match self.tag(next) {
                Tag::Word => false,
                _ => matches!(self.tag(self.skip_trailer(next)), Tag::OpenBrace | Tag::Colon),
            };
            return !has_body && self.old_style_body(open).is_none();
        }
        self.tag(next) == Tag::Word
            && self.style(name) != Style::Plain
            && !self.declares_parameters(open)
            && !self.is_special_member(name)
            && (self.style(name) == Style::Capitals || self.tag(open + 1) == Tag::Literal)
    }

    /// Passes over a macro call, which may be a whole item, an attribute or a type.
    fn macro_call(&mut self, declaration: &mut Declaration, open: usize) -> Step {
        let begins_declaration =
            declaration.candidate.take().is_some_and(|name| name.first == declaration.first);
        let wraps_items = self.tag_before(self.partner(open)) == Tag::Semicolon;
        let next = if wraps_items { self.body(open, declaration.place) } else { self.group(open) };
        if !self.starts_line(next) {
            if !matches!(self.tag(next), Tag::Word) {
                return Continue(next);
            }
            declaration.typed = declaration.typed.max(Typed::Perhaps);
        } else if begins_declaration {
            return Break(next);
        }
        Continue(next)
    }

    /// Reads a function whose parameters are at `open`, with qualifiers from `trailer` on.
    pub(super) fn function_with_trailer(
        &mut self,
        declaration: &mut Declaration,
        name: Name,
        open: usize,
        trailer: usize,
    ) -> Step {
        let stop = self.skip_trailer(trailer);
        let has_body = match self.tag(stop) {
            Tag::OpenBrace => true,
            Tag::Colon => self.grammar.has_cxx && declaration.place != Place::Block,
            Tag::Semicolon | Tag::Comma | Tag::Assign => false,
            _ if self.old_style_body(open).is_some() => true,
            _ if self.shares_body(trailer, stop) => true,
            _ if self.style(name) == Style::Plain
                && self.declares_parameters(open)
                && declaration.typed == Typed::Yes =>
            {
                false
            }
            _ => return self.macro_call(declaration, open),
        };
        if !has_body && declaration.place == Place::Global && self.holds_arguments(open) {
            return match self.grammar.has_cxx && declaration.typed != Typed::No {
                true if self.tag(name.own) == Tag::Word => self.object(declaration, open),
                _ => self.macro_call(declaration, open),
            };
        }
        if !has_body
            && declaration.typed == Typed::No
            && declaration.place == Place::Global
            && self.tag(stop) != Tag::Assign
        {
            return self.macro_call(declaration, open);
        }
        for at in trailer..stop.min(trailer + LOOKAHEAD) {
            if self.tag(at) == Tag::Word && self.is_virt_specifier(at) {
                self.mark_keyword(at);
            }
        }
        if has_body {
            let symbol = self.define_name(Kind::Function, declaration.first, name);
            return Break(self.inside(symbol, |parser| parser.definition(open, trailer, stop)));
        }
        // Defaulted outside its class, a special member is defined here and nowhere else.
        let is_defined = name.is_qualified()
            && self.tag(stop) == Tag::Assign
            && self.tag(stop + 1) == Tag::Default;
        let kind = if is_defined { Kind::Function } else { Kind::Prototype };
        let symbol = self.define_name(kind, declaration.first, name);
        let end =
            if self.tag(stop) == Tag::Assign { self.expression(stop, Tag::Comma) } else { stop };
        self.end_declarator(declaration, symbol, end)
    }

    /// Reads the parameters at `open` and the body that `stop` leads to.
    fn definition(&mut self, open: usize, trailer: usize, stop: usize) -> usize {
        let mut at = stop;
        if let Some(brace) = self.old_style_body(open) {
            at = trailer;
            while at < brace {
                at = self.declaration(at, Place::OldStyleParameter).max(self.skip_one(at));
            }
        } else {
            self.parameters(open);
        }
        if self.tag(at) == Tag::Colon {
            at = self.member_initialisers(at + 1);
        }
        if self.tag(at) != Tag::OpenBrace {
            return at;
        }
        at = self.body(at, Place::Block);
        while self.tag(at) == Tag::Catch {
            at = self.header(at);
            if self.tag(at) == Tag::OpenBrace {
                at = self.body(at, Place::Block);
            }
        }
        at
    }

    pub(super) fn parameters(&mut self, open: usize) -> usize {
        self.descend(open, |parser, mut at| {
            while !parser.tag(at).closes() {
                let next = parser.declaration(at, Place::Parameter).max(parser.skip_one(at));
                at = parser.skip_if(next, Tag::Comma);
            }
        })
    }

    /// Reads a constructor's initialisers, and returns the index of its body.
    fn member_initialisers(&mut self, mut at: usize) -> usize {
        loop {
            at = match self.tag(at) {
                Tag::OpenBrace if !self.is_braced_initialiser(at) => return at,
                Tag::OpenParen | Tag::OpenBrace => self.group(at),
                tag if tag.ends_statement() => return at,
                _ => self.skip_one(at),
            };
        }
    }

    fn is_braced_initialiser(&self, open: usize) -> bool {
        matches!(self.tag_before(open), Tag::Word | Tag::Greater)
            && self.tag_before(self.partner(open)) != Tag::Semicolon
            && (matches!(
                self.tag(self.skip(open)),
                Tag::Comma | Tag::OpenBrace | Tag::Ellipsis | Tag::Colon
            ) || self.tag_before(open - 1) != Tag::CloseParen)
    }

    /// Skips what may stand between a function's parameters and its body.
    pub(super) fn skip_trailer(&self, mut at: usize) -> usize {
        for _ in 0..LOOKAHEAD {
            at = match self.tag(at) {
                Tag::Qualifier | Tag::Ampersand | Tag::Try => at + 1,
                Tag::Exceptions | Tag::Attribute | Tag::Asm => self.skip_if(at + 1, Tag::OpenParen),
                Tag::Word if self.is_trailer_word(at) => self.skip_if(at + 1, Tag::OpenParen),
                Tag::OpenBracket if self.is_attribute_list(at) => self.skip(at),
                Tag::Requires => self.skip_constraint(at + 1),
                Tag::Arrow if self.grammar.has_cxx => {
                    use Tag::{Assign, Comma, OpenBrace, Requires};
                    let ends = |tag: Tag| {
                        matches!(tag, OpenBrace | Assign | Comma | Requires) || tag.ends_statement()
                    };
                    match self.ahead(at).find(|&at| ends(self.tag(at))) {
                        Some(end) => end,
                        None => break,
                    }
                }
                _ => break,
            };
        }
        at
    }

    pub(super) fn is_trailer_word(&self, at: usize) -> bool {
        !self.starts_arm(at) && (self.word_style(at) != Style::Plain || self.is_virt_specifier(at))
            || self.tag(at + 1) == Tag::OpenBrace
    }

    /// Whether another arm of a conditional repeats the head, with one body after both.
    fn shares_body(&self, trailer: usize, stop: usize) -> bool {
        [trailer, stop].iter().any(|&at| self.starts_arm(at))
            && self
                .ahead(stop)
                .find(|&at| matches!(self.tag(at), Tag::OpenBrace | Tag::Semicolon))
                .is_some_and(|at| self.tag(at) == Tag::OpenBrace)
    }

    /// The brace of a K&R definition: `copy(to, from) char *to, *from; {`.
    fn old_style_body(&self, open: usize) -> Option<usize> {
        let next = self.skip(open);
        let may_declare = self.tag(next) == Tag::Word || self.tag(next).begins_declaration();
        if !may_declare || self.tag(open + 1) != Tag::Word {
            return None;
        }
        if !self.ahead(open + 1).all(|at| match (at - open) % 2 {
            1 => self.tag(at) == Tag::Word,
            _ => matches!(self.tag(at), Tag::Comma | Tag::CloseParen),
        }) {
            return None;
        }
        let brace =
            self.ahead(next).find(|&at| matches!(self.tag(at), Tag::OpenBrace | Tag::Assign))?;
        let is_body = self.tag(brace) == Tag::OpenBrace && self.tag_before(brace) == Tag::Semicolon;
        // Otherwise this is a macro call, and the K&R function comes after it.
        let first_end = self.ahead(next).find(|&at| self.tag(at) == Tag::Semicolon)?;
        let is_parameter =
            |word| self.ahead(open + 1).any(|at| self.source(at) == self.source(word));
        let declares_one = || {
            (next..first_end)
                .take(LOOKAHEAD)
                .any(|at| self.tag(at) == Tag::Word && is_parameter(at))
        };
        let calls = |at: usize| {
            self.tag(at) == Tag::OpenParen
                && self.tag_before(at) == Tag::Word
                && self.tag(at + 1) != Tag::Star
        };
        (is_body && !self.ahead(next).take_while(|&at| at < brace).any(calls) && declares_one())
            .then_some(brace)
    }

    /// Whether the group at `open` is empty or begins with something that only a parameter can.
    pub(super) fn declares_parameters(&self, open: usize) -> bool {
        match self.tag(open + 1) {
            Tag::CloseParen | Tag::Ellipsis => true,
            Tag::Word | Tag::Scope => self.name(open + 1).is_some_and(|name| {
                let tag = self.tag(name.end);
                tag == Tag::Word || tag.is_pointer() || tag.begins_declaration()
            }),
            tag => tag.begins_declaration(),
        }
    }

    /// Whether the group at `open` holds something that only an expression can.
    fn holds_arguments(&self, open: usize) -> bool {
        for at in self.ahead(open + 1) {
            let is_first = matches!(self.tag_before(at), Tag::OpenParen | Tag::Comma);
            match self.tag(at) {
                Tag::Literal | Tag::Expression | Tag::Allocation | Tag::OpenBrace => return true,
                Tag::Punctuation | Tag::Sign | Tag::Arrow => return true,
                Tag::Star | Tag::Ampersand | Tag::OpenBracket if is_first => {
                    return !self.is_attribute_list(at);
                }
                Tag::OpenParen => {
                    return matches!(self.tag(at + 1), Tag::Literal | Tag::CloseParen)
                        && self.grammar.has_cxx;
                }
                Tag::Word if self.tag_before(at) == Tag::Word => return false,
                Tag::Word | Tag::Scope | Tag::Less | Tag::Comma => {}
                _ => return false,
            }
        }
        false
    }
}
