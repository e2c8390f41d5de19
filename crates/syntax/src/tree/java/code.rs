//! Java's statements and expressions.

use super::is_primitive;
use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::expression::Level;
use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Slot, Tag};

impl Parser<'_> {
    pub(in crate::tree) fn java_statement(&mut self) {
        match self.word {
            "{" => self.block(),
            "if" => self.if_chain(|it| _ = it.list("(", Self::expression), Self::statement),
            "for" | "while" | "synchronized" | "try" => self.prefixed(Tag::Loop, |parser| {
                parser.list("(", Self::java_simple_statement);
                parser.fill(Slot::Body, Self::statement);
            }),
            "catch" => self.prefixed(Tag::Loop, |parser| {
                parser.list("(", |parser| {
                    parser.node(Tag::Let, |it| _ = it.java_typed_name(Slot::Pattern, Kind::Local));
                });
                parser.fill(Slot::Body, Self::block);
            }),
            "do" | "finally" => self.prefixed(Tag::Other, Self::statement),
            "switch" => self.java_primary(),
            "return" => self.exit(Tag::Return, Self::expression),
            "throw" => self.exit(Tag::Jump, Self::expression),
            "yield" if !matches!(self.peek(1), "=" | "." | "(" | "[") => {
                self.exit(Tag::Jump, Self::expression)
            }
            "break" | "continue" => self.jump(),
            "assert" => self.prefixed(Tag::Other, |it| it.separated(":", Self::expression)),
            _ if self.is_name() && self.peek(1) == ":" => self.label(),
            _ => self.java_simple_statement(),
        }
    }

    fn java_simple_statement(&mut self) {
        let start = self.mark();
        if self.word != "out" && self.word != "in" {
            self.java_modifiers();
        }
        if self.java_class(start) {
            return;
        }
        let is_declaration = self.attempt(|parser| {
            let before = parser.at;
            parser.fill(Slot::Type, Self::type_);
            parser.at > before
                && parser.is_name()
                && matches!(parser.peek(1), "=" | ";" | "," | ":" | "[" | "")
        });
        if !is_declaration {
            return self.expression();
        }
        let is_each = self.peek(1) == ":";
        self.java_declarators(Tag::Let, Slot::Pattern, Kind::Local);
        self.finish(start, Tag::Let).with(Flag::Each, is_each);
    }

    /// What follows `instanceof`.
    pub(in crate::tree) fn java_type_test(&mut self) {
        if !self.attempt(Self::java_pattern) {
            self.fill(Slot::Type, Self::type_);
        }
    }

    /// Reads `Type name` or `Record(patterns)`, and returns whether it is one.
    fn java_pattern(&mut self) -> bool {
        let start = self.mark();
        self.java_modifiers();
        self.fill(Slot::Type, Self::type_);
        let is_record = self.list("(", |it| _ = it.java_pattern());
        let has_name = self.is_name() && self.word != "when";
        if has_name {
            self.bind(Slot::Pattern, Kind::Local);
        }
        self.finish(start, Tag::Let);
        is_record || has_name
    }

    fn java_arm(&mut self) {
        self.prefixed(Tag::Arm, |parser| {
            parser.separated(",", |parser| match parser.peek(1) {
                "->" | "," | ":" if parser.is_name() => _ = parser.name(Slot::Pattern),
                _ if parser.eat("default") || parser.attempt(Self::java_pattern) => {}
                _ => parser.binary(Level::Or),
            });
            if parser.eat("when") {
                let end = parser.level().find(|&at| matches!(parser.word_at(at), "->" | ":"));
                parser.until(end.unwrap_or(usize::MAX), Self::expression);
            }
            _ = parser.eat(":") || parser.eat("->");
            parser.fill(Slot::Body, Self::case_body);
        });
    }

    pub(in crate::tree) fn java_primary(&mut self) {
        let word = self.word;
        match word {
            "true" | "false" => _ = self.leaf(Tag::Boolean),
            "null" => _ = self.leaf(Tag::Null),
            "this" => _ = self.leaf(Tag::This),
            "super" => _ = self.leaf(Tag::Super),
            "new" => self.java_new(),
            "@" => self.java_annotation(),
            "{" => self.bracketed(Tag::List, Self::expression),
            "switch" => self.prefixed(Tag::Match, |parser| {
                parser.fill(Slot::Value, |it| _ = it.list("(", Self::expression));
                parser.list("{", Self::java_arm);
            }),
            word if (word == "(" || self.is_name())
                && self.word_at(self.after(self.at)) == "->" =>
            {
                self.java_lambda();
            }
            "(" if self.java_cast() => {}
            "(" => self.parenthesised(Self::expression),
            word if is_primitive(word) => self.type_(),
            _ if self.is_name() => {
                // As in `List<String>::new` and `Item[].class`.
                let is_type = matches!((self.peek(1), self.peek(2)), ("<", _) | ("[", "]"))
                    && self.attempt(|parser| {
                        parser.type_();
                        parser.word == "::" || parser.peek(1) == "class"
                    });
                if !is_type {
                    self.name(Slot::None);
                }
            }
            _ => {}
        }
    }

    fn java_lambda(&mut self) {
        let lambda = self.node(Tag::Function, |parser| {
            if !parser.list("(", Self::java_parameter) {
                parser.node(Tag::Parameter, |it| it.bind(Slot::Pattern, Kind::Parameter));
            }
            parser.skip();
            parser
                .fill(Slot::Body, if parser.word == "{" { Self::block } else { Self::expression });
        });
        lambda.with(Flag::Arrow, true);
    }

    fn java_cast(&mut self) -> bool {
        let (start, next) = (self.mark(), self.after(self.at));
        let precedes_operand = match (self.lexeme(next).sort, self.word_at(next)) {
            (Sort::Mark, "+" | "-") => is_primitive(self.peek(1)),
            (Sort::Mark | Sort::Open, mark) => matches!(mark, "(" | "!" | "~"),
            (sort, word) => sort != Sort::End && word != "instanceof",
        };
        let is_cast = precedes_operand
            && self.attempt(|parser| {
                let mut is_whole = false;
                parser.inside(|parser| {
                    parser.fill(Slot::Type, |it| it.joined("&", Tag::Intersection, Self::type_));
                    is_whole = parser.is_done();
                });
                is_whole
            });
        if is_cast {
            self.nested(Self::unary);
            self.finish(start, Tag::Cast);
        }
        is_cast
    }

    fn java_new(&mut self) {
        let start = self.mark();
        self.bump();
        let element = self.mark();
        self.nested(Self::java_element_type);
        if self.word != "[" {
            self.assign(element, Slot::Head);
            self.list("(", Self::expression);
            self.java_anonymous_class();
            self.finish(start, Tag::Call).with(Flag::New, true);
            return;
        }
        while self.word == "[" {
            self.assign(element, Slot::Type);
            self.list("[", Self::expression);
            self.finish(element, Tag::Array);
        }
        self.assign(element, Slot::Type);
        self.list("{", Self::expression);
        self.finish(start, Tag::Object);
    }

    pub(in crate::tree) fn java_suffix(&mut self, start: Mark) -> bool {
        match (self.word, self.peek(1)) {
            ("::", _) => self.member(start),
            (".", "new") => {
                self.skip();
                self.java_new();
                self.finish(start, Tag::Other);
            }
            (".", "<") => {
                self.assign(start, Slot::Head);
                self.skip();
                self.angled(Self::type_);
                if self.is_name() {
                    self.name(Slot::Name);
                }
                self.finish(start, Tag::Member);
            }
            _ => return false,
        }
        true
    }
}
