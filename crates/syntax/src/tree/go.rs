//! Go.

use super::builder::Mark;
use super::lexer::Sort;
use super::parser::Parser;
use super::{Flag, Slot, Tag};
use crate::Kind;

#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "break" | "case" | "chan" | "const" | "continue" | "default" | "defer" | "else"
            | "fallthrough" | "for" | "func" | "go" | "goto" | "if" | "import" | "interface"
            | "map" | "package" | "range" | "return" | "select" | "struct" | "switch" | "type"
            | "var"
    )
}

impl Parser<'_> {
    pub(super) fn go_statement(&mut self) {
        match self.word {
            "package" => self.prefixed(Tag::Package, |it| it.bind(Slot::Name, Kind::Namespace)),
            "import" => self.go_declarations(Self::go_import),
            "const" => self.go_declarations(|it| it.go_variables(Kind::Constant)),
            "var" => self.go_declarations(|it| it.go_variables(Kind::Variable)),
            "type" => self.go_declarations(Self::go_type_declaration),
            "func" if self.is_go_function_declaration() => self.go_function(),
            "if" => self.if_chain(|it| it.go_head(), Self::block),
            "for" => self.prefixed(Tag::Loop, |parser| {
                parser.go_head();
                parser.fill(Slot::Body, Self::block);
            }),
            "switch" | "select" => self.go_switch(),
            "return" => self.exit(Tag::Return, Self::go_expressions),
            "break" | "continue" | "goto" | "fallthrough" => self.jump(),
            "go" | "defer" => self.prefixed(Tag::Other, Self::expression),
            "{" => self.block(),
            _ if self.is_name() && self.peek(1) == ":" => self.label(),
            _ => self.go_simple_statement(),
        }
    }

    fn go_declarations(&mut self, mut rule: impl FnMut(&mut Self)) {
        self.bump();
        if !self.list("(", &mut rule) {
            rule(self);
        }
    }

    fn go_import(&mut self) {
        let start = self.mark();
        let is_glob = self.eat(".");
        self.bind(Slot::Name, None);
        if self.sort == Sort::Text {
            self.mark_include();
            self.leaf(Tag::Text).slot = Slot::Head;
            self.finish(start, Tag::Import).with(Flag::Glob, is_glob);
        }
    }

    fn go_variables(&mut self, kind: Kind) {
        self.node(Tag::Let, |parser| {
            parser.fill(Slot::Pattern, |it| {
                it.joined(",", Tag::Tuple, |it| it.bind(Slot::None, kind))
            });
            if !parser.starts_line() {
                parser.fill(Slot::Type, Self::type_);
            }
            parser.fill_after("=", Slot::Value, Self::go_expressions);
        });
    }

    fn go_type_declaration(&mut self) {
        let start = self.mark();
        self.bind(Slot::Name, Kind::Typedef);
        let Some(&name) = self.since(start).first() else { return };
        // `[N]T` is an array, and `[T any]` has a type parameter.
        if self.is_name_at(self.at + 1) && !matches!(self.peek(2), "]" | "." | "+" | "-" | "*") {
            self.go_type_parameters();
        }
        if matches!(self.word, "struct" | "interface") {
            let kind = self.go_members();
            self.nodes[name as usize].kind = Some(kind);
            self.finish(start, Tag::Class).kind = Some(kind);
        } else {
            let is_alias = self.eat("=");
            self.fill(Slot::Type, Self::type_);
            self.finish(start, Tag::Alias).with(Flag::Distinct, !is_alias);
        }
    }

    fn go_type_parameters(&mut self) {
        self.list("[", |parser| {
            parser.node(Tag::TypeParameter, |parser| {
                parser.bind(Slot::Name, None);
                parser.fill(Slot::Base, Self::go_constraint);
            });
        });
    }

    fn go_constraint(&mut self) {
        self.joined("|", Tag::Union, |parser| {
            parser.eat("~");
            parser.type_();
        });
    }

    /// Reads `struct` or `interface` with its body.
    fn go_members(&mut self) -> Kind {
        let is_struct = self.word == "struct";
        self.bump();
        self.list("{", if is_struct { Self::go_field } else { Self::go_interface_element });
        if is_struct { Kind::Struct } else { Kind::Interface }
    }

    fn go_field(&mut self) {
        let (start, next) = (self.mark(), self.at + 1);
        let ends = |at: usize| {
            let lexeme = self.lexeme(at);
            lexeme.starts_line || lexeme.sort == Sort::Text || self.word_at(at) == ";"
        };
        let is_embedded = !self.is_name()
            || self.peek(1) == "."
            || ends(next)
            || self.peek(1) == "[" && ends(self.after(next));
        if is_embedded {
            let first = self.nodes.len();
            self.fill(Slot::Type, Self::type_);
            let is_qualifier = |it: &super::Node| {
                it.slot == Slot::Head
                    && self.text.as_bytes().get(it.span.end as usize) == Some(&b'.')
            };
            let name =
                self.nodes[first..].iter().position(|it| it.tag == Tag::Name && !is_qualifier(it));
            if let Some(name) = name {
                self.nodes[first + name].with(Flag::Embedded, true).kind = Some(Kind::Member);
            }
        } else {
            self.separated(",", |it| it.bind(Slot::Name, Kind::Member));
            self.fill(Slot::Type, Self::type_);
        }
        if self.sort == Sort::Text {
            self.skip();
        }
        self.finish(start, Tag::Field).with(Flag::Embedded, is_embedded);
    }

    fn go_interface_element(&mut self) {
        if self.peek(1) != "(" {
            return self.fill(Slot::Base, Self::go_constraint);
        }
        self.node(Tag::Function, |parser| {
            parser.bind(Slot::Name, Kind::Prototype);
            parser.go_signature();
        });
    }

    fn is_go_function_declaration(&self) -> bool {
        let name = self.after(self.at + 1);
        self.is_name_at(self.at + 1) || self.is_name_at(name) && self.word_at(name + 1) == "("
    }

    fn go_function(&mut self) {
        self.prefixed(Tag::Function, |parser| {
            parser.fill(Slot::Receiver, Self::go_parameters);
            parser.bind(Slot::Name, Kind::Function);
            parser.go_type_parameters();
            parser.go_signature();
            parser.fill(Slot::Body, Self::block);
        });
    }

    fn go_signature(&mut self) {
        self.go_parameters();
        match self.word {
            _ if self.starts_line() => {}
            "(" => self.node(Tag::Tuple, Self::go_parameters).slot = Slot::Type,
            _ => self.fill(Slot::Type, Self::type_),
        }
    }

    fn go_parameters(&mut self) {
        if self.word != "(" {
            return;
        }
        self.inside(|parser| {
            let ends = |at: usize| matches!(parser.word_at(at), "," | "");
            let are_named = parser.level().any(|at| {
                let is_generic = parser.word_at(at + 1) == "[" && ends(parser.after(at + 1));
                (at == parser.at || parser.word_at(at - 1) == ",")
                    && parser.is_name_at(at)
                    && !(ends(at + 1) || parser.word_at(at + 1) == "." || is_generic)
            });
            parser.repeat(|parser| {
                let start = parser.mark();
                if are_named {
                    parser.separated(",", |it| it.bind(Slot::Pattern, Kind::Parameter));
                }
                let is_rest = parser.eat("...");
                parser.fill(Slot::Type, Self::type_);
                parser.finish(start, Tag::Parameter).with(Flag::Rest, is_rest);
            });
        });
    }

    pub(super) fn go_type(&mut self) {
        let start = self.mark();
        match self.word {
            "*" => self.prefixed(Tag::Reference, Self::type_),
            "(" => self.parenthesised(Self::type_),
            "[" | "map" => {
                let tag = if self.eat("map") { Tag::Map } else { Tag::Array };
                self.list("[", |parser| {
                    parser.eat("...");
                    parser.expression();
                });
                self.fill(Slot::Type, Self::type_);
                self.finish(start, tag);
            }
            "chan" | "<-" => {
                while self.eat("chan") || self.eat("<-") {}
                self.fill(Slot::Type, Self::type_);
                self.finish(start, Tag::Channel);
            }
            "func" => self.prefixed(Tag::Function, Self::go_signature),
            "struct" | "interface" => {
                let kind = self.go_members();
                self.finish(start, Tag::Class).kind = Some(kind);
            }
            _ if self.is_name() => {
                self.type_path();
                if self.word == "[" && !self.starts_line() {
                    self.assign(start, Slot::Head);
                    self.list("[", Self::type_);
                    self.finish(start, Tag::Apply);
                }
            }
            _ => {}
        }
    }

    fn go_expressions(&mut self) {
        self.joined(",", Tag::Tuple, Self::expression);
    }

    fn go_simple_statement(&mut self) {
        let start = self.mark();
        if self.eat("range") {
            return self.expression();
        }
        self.go_expressions();
        let Some(&targets) = self.since(start).first() else { return };
        if !self.eat(":=") {
            return self.assignment(start, |parser| {
                parser.eat("range");
                parser.go_expressions();
            });
        }
        let is_tuple = self.nodes[targets as usize].tag == Tag::Tuple;
        for target in if is_tuple { self.children(targets) } else { vec![targets] } {
            let node = &mut self.nodes[target as usize];
            if node.tag == Tag::Name {
                node.declare((node.span.of(self.text) != "_").then_some(Kind::Local));
            }
        }
        self.assign(start, Slot::Pattern);
        let is_each = self.eat("range");
        self.fill(Slot::Value, Self::go_expressions);
        self.finish(start, Tag::Let).with(Flag::Each, is_each);
    }

    fn go_head(&mut self) {
        self.head(|parser| parser.separated(";", Self::go_simple_statement));
    }

    fn go_switch(&mut self) {
        self.prefixed(Tag::Match, |parser| {
            parser.go_head();
            parser.list("{", |parser| {
                parser.prefixed(Tag::Arm, |parser| {
                    parser.fill(Slot::Pattern, Self::go_simple_statement);
                    parser.eat(":");
                    parser.case_body();
                });
            });
        });
    }

    pub(super) fn go_primary(&mut self) {
        match self.word {
            "true" | "false" => _ = self.leaf(Tag::Boolean),
            "nil" => _ = self.leaf(Tag::Null),
            "iota" => _ = self.leaf(Tag::Number),
            "(" => self.parenthesised(Self::expression),
            "func" => self.prefixed(Tag::Function, |parser| {
                parser.go_signature();
                parser.fill(Slot::Body, Self::block);
            }),
            "[" | "map" | "chan" | "struct" | "interface" => self.type_(),
            _ if self.is_name() => _ = self.name(Slot::None),
            _ => {}
        }
    }

    pub(super) fn go_suffix(&mut self, start: Mark) -> bool {
        let is_in_head = self.is_in_head;
        match (self.word, self.latest(start).map(|it| it.tag)) {
            (".", _) if self.peek(1) == "(" => {
                let is_switch = self.peek(2) == "type";
                self.skip();
                self.list("(", |it| {
                    it.eat("type");
                    it.fill(Slot::Type, Self::type_);
                });
                self.finish(start, Tag::Cast).with(Flag::ByType, is_switch);
            }
            ("{", Some(Tag::Name | Tag::Member | Tag::Index)) if is_in_head => return false,
            (
                "{",
                Some(Tag::Name | Tag::Member | Tag::Index | Tag::Array | Tag::Map | Tag::Class),
            ) => {
                self.assign(start, Slot::Type);
                self.list("{", Self::go_element);
                self.finish(start, Tag::Object);
            }
            _ => return false,
        }
        true
    }

    fn go_element(&mut self) {
        let value = |parser: &mut Self| match parser.word {
            "{" => parser.bracketed(Tag::Object, Self::go_element),
            _ => parser.expression(),
        };
        let start = self.mark();
        value(self);
        if self.word == ":" {
            self.assign(start, Slot::Name);
            self.fill_after(":", Slot::Value, value);
            self.finish(start, Tag::Pair);
        }
    }
}
