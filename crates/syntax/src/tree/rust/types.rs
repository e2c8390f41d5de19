//! Rust's types, generics, paths and patterns.

use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Slot, Tag};

impl Parser<'_> {
    pub(super) fn is_rust_path_start(&self) -> bool {
        self.is_name() || matches!(self.word, "self" | "super" | "crate")
    }

    fn rust_lifetime(&mut self) -> bool {
        let is_there = self.sort == Sort::Lifetime;
        if is_there {
            self.skip();
        }
        is_there
    }

    pub(in crate::tree) fn rust_type(&mut self) {
        let start = self.mark();
        match self.word {
            "&" | "&&" | "*" => self.prefixed(Tag::Reference, |parser| {
                parser.rust_lifetime();
                _ = parser.eat("mut") || parser.eat("const");
                parser.type_();
            }),
            "(" => self.parenthesised(Self::rust_bounds),
            "[" => {
                _ = self.node(Tag::Array, |parser| {
                    parser.inside(|parser| {
                        parser.fill(Slot::Type, Self::type_);
                        parser.fill_after(";", Slot::Value, Self::expression);
                    });
                })
            }
            "!" | "_" => _ = self.node(Tag::Other, Self::skip),
            "impl" | "dyn" => self.prefixed(Tag::Intersection, Self::rust_bounds),
            "for" => {
                self.bump();
                self.angled(|it| _ = it.rust_lifetime());
                self.type_();
            }
            "unsafe" | "extern" | "fn" => {
                while self.eat("unsafe") || self.eat("extern") || self.sort == Sort::Text {
                    self.seek(self.at + usize::from(self.sort == Sort::Text));
                }
                self.eat("fn");
                self.rust_function_type(start);
            }
            _ => self.rust_path(true),
        }
    }

    fn rust_function_type(&mut self, start: Mark) {
        self.list("(", |parser| {
            if parser.peek(1) == ":" {
                parser.seek(parser.at + 2);
            }
            parser.node(Tag::Parameter, |it| it.fill(Slot::Type, Self::type_));
        });
        self.fill_after("->", Slot::Type, Self::type_);
        self.finish(start, Tag::Function);
    }

    /// A path. Outside a type, its type arguments need `::` before them.
    pub(super) fn rust_path(&mut self, is_type: bool) {
        let start = self.mark();
        let is_absolute = self.eat("::");
        if self.eat("<") {
            self.type_();
            self.fill_after("as", Slot::Type, Self::type_);
            self.eat(">");
            self.finish(start, Tag::Cast).with(Flag::Type, true);
        } else if self.is_rust_path_start() {
            let is_type = is_type || self.peek(1) == "::" && self.peek(2) != "<";
            self.name(Slot::None).with(Flag::Type, is_type).with(Flag::Path, is_absolute);
        } else {
            return;
        }
        loop {
            match (self.word, self.peek(1)) {
                ("::", "<") => {
                    self.skip();
                    self.apply(start, Self::rust_type_argument);
                }
                ("::", _) => {
                    self.member(start);
                    let is_type = is_type || self.word == "::" && self.peek(1) != "<";
                    self.latest(start).map(|it| it.with(Flag::Type, is_type));
                }
                ("<", _) if is_type => self.apply(start, Self::rust_type_argument),
                ("(", _) if is_type && self.word_at(self.at - 1).contains("Fn") => {
                    self.assign(start, Slot::Head);
                    return self.rust_function_type(start);
                }
                ("!", "(" | "[" | "{") => return self.rust_macro_call(start),
                _ => return,
            }
        }
    }

    pub(super) fn rust_type_argument(&mut self) {
        match (self.sort, self.peek(1)) {
            (Sort::Lifetime, _) => self.skip(),
            (Sort::Number | Sort::Text, _) => self.unary(),
            (Sort::Name, "=" | ":") => {
                self.node(Tag::Pair, |parser| {
                    parser.name(Slot::Name).with(Flag::Type, true);
                    parser.skip();
                    parser.nested(|it| it.fill(Slot::Value, Self::rust_bounds));
                });
            }
            _ if matches!(self.word, "{" | "true" | "false" | "-") => self.unary(),
            _ => self.type_(),
        }
    }

    pub(super) fn rust_bounds(&mut self) {
        self.separated("+", |parser| {
            parser.eat("?");
            if parser.eat("use") {
                parser.angled(Self::skip);
            } else if !parser.rust_lifetime() {
                parser.type_();
            }
        });
    }

    pub(super) fn rust_generics(&mut self) {
        self.angled(|parser| {
            parser.rust_attributes();
            if parser.rust_lifetime() {
                parser.fill_after(":", Slot::None, Self::rust_bounds);
            } else if parser.eat("const") || parser.is_name() {
                parser.node(Tag::TypeParameter, |parser| {
                    parser.bind(Slot::Name, None);
                    parser.fill_after(":", Slot::Base, Self::rust_bounds);
                    parser.fill_after("=", Slot::Value, Self::rust_type_argument);
                });
            }
        });
    }

    pub(super) fn rust_where(&mut self) {
        if self.eat("where") {
            self.separated(",", |parser| {
                let start = parser.mark();
                if !parser.rust_lifetime() {
                    parser.fill(Slot::Type, Self::type_);
                }
                if parser.fill_after(":", Slot::Base, Self::rust_bounds) {
                    parser.finish(start, Tag::Bound);
                }
            });
        }
    }

    /// A pattern with its alternatives, of which only the first makes symbols.
    pub(super) fn rust_pattern(&mut self, kind: Kind) {
        self.eat("|");
        let (start, mut first_end) = (self.mark(), None);
        self.joined("|", Tag::Union, |parser| {
            parser.nested(|it| it.rust_single_pattern(kind));
            first_end.get_or_insert(parser.nodes.len());
        });
        if let Some(end) = first_end.filter(|_| !self.since(start).is_empty()) {
            self.nodes[end..].iter_mut().for_each(|it| it.kind = None);
        }
    }

    pub(super) fn rust_single_pattern(&mut self, kind: Kind) {
        let start = self.mark();
        while self.eat("ref") || self.eat("mut") || self.eat("&") || self.eat("&&") {}
        let is_binding = self.is_name()
            && !self.word.starts_with(char::is_uppercase)
            && !matches!(self.peek(1), "::" | "(" | "{" | "!");
        match self.word {
            "(" => self.parenthesised(|it| it.rust_pattern(kind)),
            "[" => self.bracketed(Tag::List, |it| it.rust_pattern(kind)),
            "_" | "true" | "false" => _ = self.node(Tag::Other, Self::skip),
            ".." => _ = self.leaf(Tag::Spread),
            "-" | "..=" => self.prefixed(Tag::Other, |it| it.rust_single_pattern(kind)),
            _ if matches!(self.sort, Sort::Number | Sort::Text) => _ = self.leaf(Tag::Other),
            _ if is_binding => {
                self.bind(Slot::None, kind);
                if self.eat("@") {
                    self.nested(|it| it.rust_single_pattern(kind));
                    self.finish(start, Tag::Union);
                }
            }
            _ => {
                self.rust_path(false);
                self.rust_pattern_fields(start, kind);
            }
        }
        if matches!(self.word, ".." | "..=" | "...") {
            self.skip();
            self.nested(|it| it.rust_single_pattern(kind));
            self.finish(start, Tag::Other);
        }
    }

    fn rust_pattern_fields(&mut self, start: Mark, kind: Kind) {
        if self.since(start).is_empty() {
        } else if self.word == "(" {
            self.assign(start, Slot::Head);
            self.list("(", |it| it.rust_pattern(kind));
            self.finish(start, Tag::Call);
        } else if self.word == "{" {
            self.assign(start, Slot::Type);
            self.list("{", |parser| {
                parser.rust_attributes();
                let (start, is_shorthand) = (parser.mark(), parser.peek(1) != ":");
                if !is_shorthand {
                    parser.name(Slot::Name);
                    parser.skip();
                }
                parser.fill(Slot::Value, |it| it.rust_pattern(kind));
                parser.finish(start, Tag::Pair).with(Flag::Shorthand, is_shorthand);
            });
            self.finish(start, Tag::Object);
        }
    }
}
