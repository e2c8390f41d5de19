//! The operators and calls that the languages write alike.

use super::builder::Mark;
use super::lexer::Sort;
use super::parser::Parser;
use super::{Dialect, Flag, Slot, Tag};

/// How tightly an operator binds. Those that do not bear on types share a level.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum Level {
    Or,
    And,
    Comparison,
    Arithmetic,
    Unary,
}

impl Parser<'_> {
    pub(super) fn type_(&mut self) {
        self.nested(|parser| match parser.dialect {
            Dialect::Go => parser.go_type(),
            Dialect::Rust => parser.rust_type(),
            Dialect::Script => parser.script_type(),
            Dialect::Java => parser.java_type(),
            _ => parser.expression(),
        });
    }

    /// An expression without a comma.
    pub(super) fn expression(&mut self) {
        self.nested(|parser| {
            let start = parser.mark();
            parser.binary(Level::Or);
            match parser.dialect {
                _ if parser.since(start).is_empty() => {}
                Dialect::Go => {}
                Dialect::Python | Dialect::Starlark | Dialect::Blueprint => {
                    parser.python_tail(start)
                }
                Dialect::Script | Dialect::Java if parser.word == "?" => {
                    parser.skip();
                    parser.assign(start, Slot::Condition);
                    parser.fill(Slot::Body, Self::expression);
                    parser.fill_after(":", Slot::Else, Self::expression);
                    parser.finish(start, Tag::If);
                }
                _ => parser.assignment(start, Self::expression),
            }
        });
    }

    /// How many lexemes the assignment operator here has, if there is one.
    fn assignment_length(&self) -> Option<usize> {
        match self.word {
            "=" | "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" => Some(1),
            "&&" | "||" | "??" | "@" if self.peek(1) == "=" => Some(2),
            "*" | "/" | "&" if matches!(self.peek(1), "*=" | "/=" | "^=") => Some(2),
            ">" if self.peek(1) == ">" => (2..4).find(|&it| self.peek(it) == "=").map(|it| it + 1),
            _ => None,
        }
    }

    /// Makes an assignment to what was read since `start`, if its operator is here.
    pub(super) fn assignment(&mut self, start: Mark, value: impl FnOnce(&mut Self)) {
        let Some(length) = self.assignment_length() else { return };
        let is_compound = self.word != "=";
        self.assign(start, Slot::Pattern);
        self.seek(self.at + length);
        self.fill(Slot::Value, value);
        if self.dialect == Dialect::Script && !is_compound {
            self.script_assigned(start);
        }
        self.finish(start, Tag::Assign).with(Flag::Compound, is_compound);
    }

    fn operator(&self) -> Option<(Level, Tag)> {
        let is_pythonic = self.dialect.is_pythonic();
        let found = match self.word {
            "," | ";" | "" => return None,
            "||" | "??" => (Level::Or, Tag::Or),
            "or" if is_pythonic => (Level::Or, Tag::Or),
            "&&" => (Level::And, Tag::And),
            "and" if is_pythonic => (Level::And, Tag::And),
            "==" | "===" => (Level::Comparison, Tag::Equal),
            "!=" | "!==" => (Level::Comparison, Tag::NotEqual),
            "is" if is_pythonic && self.peek(1) == "not" => (Level::Comparison, Tag::NotEqual),
            "is" if is_pythonic => (Level::Comparison, Tag::Equal),
            "not" if is_pythonic && self.peek(1) == "in" => (Level::Comparison, Tag::Other),
            "in" if is_pythonic || self.dialect == Dialect::Script => (Level::Comparison, Tag::In),
            "instanceof" if matches!(self.dialect, Dialect::Java | Dialect::Script) => {
                (Level::Comparison, Tag::Is)
            }
            "<" if self.peek(1) == "<" => (Level::Arithmetic, Tag::Operation),
            ">" if self.peek(1) == ">" => (Level::Arithmetic, Tag::Operation),
            "<" | "<=" | ">" | "<-" | ".." | "..=" if self.sort == Sort::Mark => {
                (Level::Comparison, Tag::Other)
            }
            "|" if is_pythonic => (Level::Arithmetic, Tag::Union),
            "@" if is_pythonic => (Level::Arithmetic, Tag::Operation),
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" => (Level::Arithmetic, Tag::Operation),
            "as" if self.dialect == Dialect::Rust => (Level::Arithmetic, Tag::Cast),
            "as" | "satisfies" if self.dialect == Dialect::Script && !self.starts_line() => {
                (Level::Arithmetic, Tag::Cast)
            }
            _ => return None,
        };
        let is_cut = self.dialect == Dialect::Go && self.starts_line();
        (!is_cut && self.assignment_length().is_none()).then_some(found)
    }

    /// Operands that are joined by operators of at least the level `lowest`.
    pub(super) fn binary(&mut self, lowest: Level) {
        let start = self.mark();
        self.unary();
        if self.since(start).is_empty() {
            return;
        }
        while let Some((level, tag)) = self.operator().filter(|it| it.0 >= lowest) {
            let first = self.word;
            self.bump();
            match first {
                "is" => _ = self.eat("not"),
                "not" => self.bump(),
                ">" | "<" | "*" | "/" => {
                    while self.is_joined() && (self.word == first || self.word == "=") {
                        self.skip();
                    }
                }
                _ => {}
            }
            match (tag, level) {
                (Tag::Cast, _) if self.eat("const") => {}
                (Tag::Cast, _) => self.fill(Slot::Type, Self::type_),
                (Tag::Is, _) if self.dialect == Dialect::Java => self.java_type_test(),
                (Tag::Is, _) => self.fill(Slot::Type, Self::unary),
                _ if self.is_in_head && self.word == "{" && first == ".." => {}
                (_, Level::Or) => self.binary(Level::And),
                (_, Level::And) => self.binary(Level::Comparison),
                (_, Level::Comparison) => self.binary(Level::Arithmetic),
                _ => self.binary(Level::Unary),
            }
            self.finish(start, tag).with(Flag::Satisfies, first == "satisfies");
        }
    }

    pub(super) fn unary(&mut self) {
        let tag = match (self.word, self.dialect) {
            ("!", _) => Tag::Not,
            ("-" | "+" | "~" | "^", _) => Tag::Operation,
            ("++" | "--", _) => Tag::Assign,
            ("&" | "&&", Dialect::Go | Dialect::Rust) => Tag::Reference,
            ("*", Dialect::Go | Dialect::Rust) => Tag::Dereference,
            ("<-", Dialect::Go) => Tag::Receive,
            ("typeof", Dialect::Script) => Tag::TypeOf,
            ("void" | "delete", Dialect::Script) => Tag::Other,
            ("await", Dialect::Script | Dialect::Python) => Tag::Await,
            _ => return self.postfix(),
        };
        let start = self.mark();
        self.bump();
        if self.dialect == Dialect::Rust {
            if self.word == "raw" && matches!(self.peek(1), "const" | "mut") {
                self.bump();
            }
            _ = self.eat("mut") || self.eat("const");
        }
        self.nested(Self::unary);
        if tag == Tag::Assign {
            self.assign(start, Slot::Pattern);
        }
        self.finish(start, tag).with(Flag::Compound, tag == Tag::Assign);
    }

    fn postfix(&mut self) {
        let start = self.mark();
        match (self.sort, self.dialect) {
            (Sort::End, _) => {}
            (Sort::Number, _) => _ = self.leaf(Tag::Number),
            (Sort::Text | Sort::Template, _) => self.text(),
            (_, Dialect::Go) => self.go_primary(),
            (_, Dialect::Rust) => self.rust_primary(),
            (_, Dialect::Script) => self.script_primary(),
            (_, Dialect::Java) => self.java_primary(),
            _ => self.python_primary(),
        }
        // Nothing can follow a lambda but the next statement.
        let is_open = |it: &mut super::Node| !it.flags.contains(Flag::Arrow);
        if self.latest(start).is_some_and(is_open) {
            while self.suffix(start) {}
        }
    }

    /// A string with the code in it. Python joins those that follow each other.
    pub(super) fn text(&mut self) {
        let start = self.mark();
        loop {
            match self.sort {
                Sort::Template => self.inside(|it| it.leniently(|it| it.repeat(Self::embedded))),
                _ => self.skip(),
            }
            if !self.dialect.is_pythonic() || !matches!(self.sort, Sort::Text | Sort::Template) {
                break;
            }
        }
        self.finish(start, Tag::Text);
    }

    fn embedded(&mut self) {
        self.list("{", Self::expression);
    }

    /// Reads one access, call or the like after what was read since `start`.
    pub(super) fn suffix(&mut self, start: Mark) -> bool {
        let is_own = match self.dialect {
            Dialect::Go if self.starts_line() => return false,
            Dialect::Go => self.go_suffix(start),
            Dialect::Rust => self.rust_suffix(start),
            Dialect::Script => self.script_suffix(start),
            Dialect::Java => self.java_suffix(start),
            _ => false,
        };
        match self.word {
            _ if is_own => {}
            "." => self.member(start),
            "(" => _ = self.call(start),
            "[" => self.index(start),
            "++" | "--" if !self.starts_line() => {
                self.assign(start, Slot::Pattern);
                self.skip();
                self.finish(start, Tag::Assign).with(Flag::Compound, true);
            }
            _ => return false,
        }
        true
    }

    /// Reads the accessor here and the name after it.
    pub(super) fn member(&mut self, start: Mark) {
        let is_path = self.word == "::";
        self.assign(start, Slot::Head);
        self.skip();
        if self.is_name() || matches!(self.sort, Sort::Keyword | Sort::Number) {
            self.name(Slot::Name);
        }
        self.finish(start, Tag::Member).with(Flag::Path, is_path);
    }

    /// A path such as `a.B` that names a type.
    pub(super) fn type_path(&mut self) {
        let start = self.mark();
        self.name(Slot::None).with(Flag::Type, true);
        while self.word == "." && self.is_name_at(self.at + 1) {
            self.member(start);
            self.latest(start).map(|it| it.with(Flag::Type, true));
        }
    }

    /// Applies what was read since `start` to the type arguments here.
    pub(super) fn apply(&mut self, start: Mark, argument: impl FnMut(&mut Self)) {
        self.assign(start, Slot::Head);
        self.angled(argument);
        self.finish(start, Tag::Apply);
    }

    pub(super) fn call(&mut self, start: Mark) -> &mut super::Node {
        self.assign(start, Slot::Head);
        self.list("(", Self::argument);
        self.finish(start, Tag::Call)
    }

    fn index(&mut self, start: Mark) {
        self.assign(start, Slot::Head);
        let mut tag = Tag::Index;
        self.list("[", |parser| match parser.eat(":") {
            true => tag = Tag::Slice,
            false => parser.argument(),
        });
        self.finish(start, tag);
    }

    /// An argument, or an element of a list.
    pub(super) fn argument(&mut self) {
        match self.dialect {
            Dialect::Script if self.word == "..." => self.prefixed(Tag::Spread, Self::expression),
            Dialect::Go => {
                self.expression();
                self.eat("...");
            }
            Dialect::Rust => {
                self.rust_attributes();
                self.expression();
            }
            Dialect::Script | Dialect::Java => self.expression(),
            _ => self.python_argument(),
        }
    }

    /// Makes a node of the keyword or mark here and of what `rule` reads after it.
    pub(super) fn prefixed(&mut self, tag: Tag, rule: impl FnOnce(&mut Self)) {
        self.node(tag, |parser| {
            parser.bump();
            parser.nested(rule);
        });
    }

    /// Parentheses around one thing, or a tuple.
    pub(super) fn parenthesised(&mut self, rule: impl FnMut(&mut Self)) {
        let start = self.mark();
        self.list("(", rule);
        let is_group = self.since(start).len() == 1 && self.word_at(self.at.wrapping_sub(2)) != ",";
        self.finish(start, if is_group { Tag::Group } else { Tag::Tuple });
    }

    /// Makes a node of the bracket here, with what `rule` finds in it.
    pub(super) fn bracketed(&mut self, tag: Tag, rule: impl FnMut(&mut Self)) {
        self.node(tag, |parser| parser.inside(|parser| parser.repeat(rule)));
    }
}
