//! The statements of Python, and of the build languages that look like it.

mod values;

use super::builder::Mark;
use super::lexer::Sort;
use super::parser::Parser;
use super::{Dialect, Flag, Flags, Slot, Tag};
use crate::Kind;

#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "False" | "None" | "True" | "and" | "as" | "assert" | "break" | "class" | "continue" | "def"
            | "del" | "elif" | "else" | "except" | "finally" | "for" | "from" | "global" | "if"
            | "import" | "in" | "is" | "lambda" | "nonlocal" | "not" | "or" | "pass" | "raise"
            | "return" | "try" | "while" | "with" | "yield"
    )
}

impl Parser<'_> {
    fn line_end(&self) -> usize {
        let mut rest = self.level().skip(1);
        rest.find(|&at| self.lexeme(at).starts_line).unwrap_or(usize::MAX)
    }

    /// A logical line, with the block below it.
    pub(super) fn python_statement(&mut self) {
        let (mut flags, decorators) = (Flags::default(), self.mark());
        while self.word == "@" {
            match (self.peek(1), self.peek(3)) {
                (_, "setter" | "deleter") => flags.set(Flag::Setter, true),
                (first, last) if first.ends_with("property") || last == "cached_property" => {
                    flags.set(Flag::Getter, true);
                }
                ("staticmethod", _) => flags.set(Flag::Static, true),
                ("classmethod", _) => flags.set(Flag::ByType, true),
                _ => {}
            }
            self.until(self.line_end(), |it| it.prefixed(Tag::Decorator, Self::expression));
        }
        let (start, indent) = (self.mark(), self.lexeme(self.at).indent);
        let is_async = matches!(self.peek(1), "def" | "for" | "with") && self.eat("async");
        flags.set(Flag::Async, is_async);
        match self.word {
            "def" | "class" => self.python_definition(start, indent),
            "if" => self.python_if(indent),
            "for" => self.python_compound(Tag::Loop, indent, |it| {
                it.python_each(Self::python_values, is_async)
            }),
            "while" => self.python_compound(Tag::Loop, indent, Self::expression),
            "try" | "else" | "elif" | "finally" => {
                self.python_compound(Tag::Other, indent, Self::expression)
            }
            "with" => self.python_compound(Tag::Other, indent, |it| it.python_contexts(is_async)),
            "except" => self.python_compound(Tag::Other, indent, |parser| {
                parser.eat("*");
                parser.python_aliased(Slot::Type, false);
            }),
            "match" if self.is_python_clause() => {
                self.python_compound(Tag::Match, indent, |it| {
                    it.fill(Slot::Value, Self::python_values)
                });
            }
            "case" if self.is_python_clause() => {
                self.python_compound(Tag::Arm, indent, Self::python_case)
            }
            _ => self.until(self.line_end(), |it| it.repeat(Self::python_simple_statement)),
        }
        if let Some(node) = self.latest(decorators) {
            node.flags.extend(flags);
        }
    }

    /// Whether the `match` or `case` here is a keyword.
    fn is_python_clause(&self) -> bool {
        let end = self.line_end();
        let mut line = self.level().take_while(|&at| at < end);
        !matches!(self.peek(1), ":" | "=" | ".") && line.any(|at| self.word_at(at) == ":")
    }

    fn python_compound(&mut self, tag: Tag, indent: u16, head: impl FnOnce(&mut Self)) {
        self.node(tag, |parser| parser.python_clause(indent, head));
    }

    /// The keyword here, then `head`, a colon and the block.
    fn python_clause(&mut self, indent: u16, head: impl FnOnce(&mut Self)) {
        let (end, mut body) = (self.line_end(), self.mark());
        self.until(end, |parser| {
            parser.bump();
            head(parser);
            parser.eat(":");
            body = parser.mark();
            parser.repeat(Self::python_simple_statement);
        });
        while !self.is_done() && self.lexeme(self.at).indent > indent {
            let before = self.at;
            self.statement();
            if self.at == before {
                self.error();
            }
        }
        self.finish(body, Tag::Block).slot = Slot::Body;
    }

    fn python_if(&mut self, indent: u16) {
        let mut starts = Vec::new();
        let continues = |it: &Self, word| it.word == word && it.lexeme(it.at).indent == indent;
        while starts.is_empty() || continues(self, "elif") {
            starts.push(self.mark());
            self.python_clause(indent, |it| it.fill(Slot::Condition, Self::expression));
        }
        if continues(self, "else") {
            self.fill(Slot::Else, |it| it.python_clause(indent, |_| {}));
        }
        self.finish_chain(starts);
    }

    fn python_definition(&mut self, start: Mark, indent: u16) {
        let (is_class, is_constructor) = (self.word == "class", self.peek(1) == "__init__");
        let outer_names = std::mem::take(&mut self.outer_names);
        self.python_clause(indent, |parser| {
            parser.bind(Slot::Name, if is_class { Kind::Class } else { Kind::Function });
            parser.python_type_parameters();
            match is_class {
                true => parser.fill(Slot::Base, |it| _ = it.list("(", Self::argument)),
                false => _ = parser.list("(", |it| it.python_parameter(true)),
            }
            parser.fill_after("->", Slot::Type, Self::expression);
        });
        self.outer_names = outer_names;
        match is_class {
            true => self.finish(start, Tag::Class).kind = Some(Kind::Class),
            false => _ = self.finish(start, Tag::Function).with(Flag::Constructor, is_constructor),
        }
    }

    fn python_type_parameters(&mut self) {
        self.list("[", |parser| {
            parser.node(Tag::TypeParameter, |parser| {
                while parser.eat("*") {}
                parser.bind(Slot::Name, None);
                parser.fill_after(":", Slot::Base, Self::expression);
                parser.fill_after("=", Slot::Value, Self::expression);
            });
        });
    }

    fn python_contexts(&mut self, is_async: bool) {
        let item = |parser: &mut Self| parser.python_aliased(Slot::Value, is_async);
        if self.word_at(self.after(self.at)) != ":" || !self.list("(", item) {
            self.separated(",", item);
        }
    }

    /// `value as target`, where the value fills `slot`.
    fn python_aliased(&mut self, slot: Slot, is_async: bool) {
        let start = self.mark();
        self.expression();
        if self.eat("as") {
            self.assign(start, slot);
            self.python_target(Self::unary);
            self.finish(start, Tag::Let).with(Flag::Enter, true).with(Flag::Async, is_async);
        }
    }

    fn python_case(&mut self) {
        let start = self.mark();
        let first = self.nodes.len();
        self.separated(",", |parser| {
            parser.python_starred(|it| it.binary(super::expression::Level::Arithmetic));
            if parser.eat("as") {
                parser.unary();
            }
        });
        self.assign(start, Slot::Pattern);
        for index in first..self.nodes.len() {
            let node = &self.nodes[index];
            if node.tag == Tag::Name && !matches!(node.slot, Slot::Head | Slot::Name) {
                self.python_bind(index as u32, Kind::Variable);
            }
        }
        self.finish(start, Tag::Let);
        self.fill_after("if", Slot::Condition, Self::expression);
    }

    fn python_simple_statement(&mut self) {
        match self.word {
            "import" => {
                self.bump();
                self.separated(",", Self::python_imported);
            }
            "from" => self.prefixed(Tag::Import, Self::python_from),
            "return" => self.prefixed(Tag::Return, |it| it.fill(Slot::Value, Self::python_values)),
            "raise" => self.prefixed(Tag::Jump, |it| it.separated("from", Self::expression)),
            "break" | "continue" => _ = self.leaf(Tag::Jump),
            "pass" => self.bump(),
            "assert" => self.prefixed(Tag::Assert, |it| it.separated(",", Self::expression)),
            "del" => self.prefixed(Tag::Other, Self::python_values),
            "global" | "nonlocal" => self.prefixed(Tag::Other, |parser| {
                parser.separated(",", |parser| {
                    parser.outer_names.insert(parser.word);
                    parser.unary();
                });
            }),
            "type" if self.precedes_name() => self.prefixed(Tag::Alias, |parser| {
                parser.bind(Slot::Name, Kind::Typedef);
                parser.python_type_parameters();
                parser.fill_after("=", Slot::Type, Self::expression);
            }),
            "load" if self.dialect == Dialect::Starlark && self.peek(1) == "(" => {
                self.bump();
                self.inside(|parser| {
                    parser.mark_include();
                    parser.repeat(Self::argument);
                });
            }
            _ => self.python_assignment(),
        }
    }

    fn python_dotted(&mut self) {
        self.separated(".", |parser| {
            if parser.is_name() {
                parser.name(Slot::None);
            }
        });
    }

    fn python_imported(&mut self) {
        let start = self.mark();
        let is_glob = self.eat("*");
        self.python_dotted();
        if self.eat("as") {
            self.bind(Slot::Name, None);
        }
        self.finish(start, Tag::Import).with(Flag::Glob, is_glob);
    }

    fn python_from(&mut self) {
        let dots = self.mark();
        if matches!(self.word, "." | "...") {
            while self.eat(".") || self.eat("...") {}
            self.finish(dots, Tag::Other).slot = Slot::Head;
        }
        self.python_dotted();
        if self.eat("import") && !self.list("(", Self::python_imported) {
            self.separated(",", Self::python_imported);
        }
    }

    fn python_assignment(&mut self) {
        let start = self.mark();
        let is_lambda = self.peek(1) == "=" && self.peek(2) == "lambda";
        if self.dialect != Dialect::Python {
            self.python_build_target();
        }
        let mut latest = self.mark();
        self.python_values();
        if self.since(latest).is_empty() {
            return;
        } else if !matches!(self.word, "=" | ":") {
            self.assignment(latest, Self::python_values);
            if self.since(start).len() > 1 {
                self.finish(start, Tag::Other);
            }
            return;
        }
        let kind = if is_lambda { Kind::Function } else { Kind::Variable };
        while matches!(self.word, "=" | ":") {
            self.python_bind_all(latest, kind);
            self.fill_after(":", Slot::Type, Self::expression);
            latest = self.mark();
            self.fill_after("=", Slot::Value, Self::python_values);
        }
        self.finish(start, Tag::Let);
    }

    /// Defines `x` for `rule(name = "x")` and `rule { name: "x" }`, without moving on.
    fn python_build_target(&mut self) {
        let start = self.at;
        let open = self.level().find(|&at| !self.is_name_at(at) && self.word_at(at) != ".");
        let Some(open) = open.filter(|&at| at > start && self.lexeme(at).sort == Sort::Open) else {
            return;
        };
        let end = self.after(open);
        self.seek(open + 1);
        let key = self.level().take_while(|&at| at < end).find(|&at| {
            let literal = self.word_at(at + 2);
            self.word_at(at) == "name"
                && matches!(self.word_at(at + 1), "=" | ":")
                && matches!(self.word_at(at + 3), "," | ")" | "}")
                && matches!(literal.as_bytes(), [b'"' | b'\'', _, .., b'"' | b'\''])
                && !literal[1..literal.len() - 1].contains(['\n', '\r', '"'])
        });
        if let Some(key) = key {
            self.seek(key + 2);
            self.name(Slot::Name).kind = Some(Kind::Target);
        }
        self.seek(start);
    }
}
