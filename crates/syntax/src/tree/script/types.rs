//! TypeScript's types.

use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Slot, Tag};

impl Parser<'_> {
    pub(super) fn script_type_parameters(&mut self) {
        self.angled(|parser| {
            while matches!(parser.word, "const" | "in" | "out") && parser.precedes_name() {
                parser.bump();
            }
            if parser.is_name() {
                parser.node(Tag::TypeParameter, |parser| {
                    parser.bind(Slot::Name, None);
                    parser.fill_after("extends", Slot::Base, Self::type_);
                    parser.fill_after("=", Slot::Value, Self::type_);
                });
            }
        });
    }

    /// A type, or a predicate such as `value is T`.
    pub(super) fn script_result_type(&mut self) {
        let asserts = self.word == "asserts" && self.precedes_name() && self.eat("asserts");
        if !asserts && self.peek(1) != "is" {
            return self.type_();
        }
        self.node(Tag::Is, |parser| {
            parser.script_primary();
            parser.fill_after("is", Slot::Type, Self::type_);
        });
    }

    pub(in crate::tree) fn script_type(&mut self) {
        let start = self.mark();
        self.script_union();
        if self.word == "extends" && !self.starts_line() {
            self.assign(start, Slot::Value);
            self.fill_after("extends", Slot::Pattern, Self::script_union);
            self.fill_after("?", Slot::Body, Self::type_);
            self.fill_after(":", Slot::Else, Self::type_);
            self.finish(start, Tag::If).with(Flag::Type, true);
        }
    }

    fn script_union(&mut self) {
        self.eat("|");
        self.joined("|", Tag::Union, |parser| {
            parser.eat("&");
            parser.joined("&", Tag::Intersection, Self::script_indexed_type);
        });
    }

    fn script_indexed_type(&mut self) {
        let start = self.mark();
        self.nested(Self::script_primary_type);
        while self.word == "[" && !self.starts_line() {
            let is_array = self.peek(1) == "]";
            self.assign(start, if is_array { Slot::Type } else { Slot::Head });
            self.list("[", Self::type_);
            self.finish(start, if is_array { Tag::Array } else { Tag::Index })
                .with(Flag::Type, true);
        }
    }

    fn script_primary_type(&mut self) {
        let start = self.mark();
        let has_operand = !matches!(self.peek(1), "" | "," | ";" | "." | ">" | "=" | "|");
        match self.word {
            "(" if self.word_at(self.after(self.at)) != "=>" => self.parenthesised(Self::type_),
            "(" | "<" | "new" | "abstract" => {
                self.eat("abstract");
                let is_new = self.eat("new");
                self.script_signature("=>");
                self.finish(start, Tag::Function).with(Flag::New, is_new);
            }
            "{" if (1..4).any(|it| self.peek(it) == "[" && self.peek(it + 2) == "in") => {
                self.node(Tag::Mapped, |it| it.inside(Self::script_mapped_type));
            }
            "{" => self.bracketed(Tag::Class, |it| it.script_member(false)),
            "[" => self.bracketed(Tag::Tuple, |parser| {
                parser.eat("...");
                if parser.peek(1) == ":" || (parser.peek(1), parser.peek(2)) == ("?", ":") {
                    parser.skip();
                    parser.eat("?");
                    parser.skip();
                }
                parser.type_();
                parser.eat("?");
            }),
            "keyof" if has_operand => self.prefixed(Tag::KeyOf, Self::script_indexed_type),
            "readonly" | "unique" if has_operand => {
                self.prefixed(Tag::Group, Self::script_indexed_type)
            }
            "infer" if self.precedes_name() => self.prefixed(Tag::TypeParameter, |parser| {
                parser.bind(Slot::Name, None);
                parser.attempt(|it| {
                    it.fill_after("extends", Slot::Base, Self::script_union) && it.word != "?"
                });
            }),
            "typeof" => self.prefixed(Tag::TypeOf, |parser| {
                let value = parser.mark();
                match parser.word {
                    "import" | "this" => parser.script_primary(),
                    _ => _ = parser.name(Slot::None),
                }
                while parser.word == "." {
                    parser.member(value);
                }
                if parser.word == "<" && !parser.starts_line() {
                    parser.apply(value, Self::type_);
                }
            }),
            "this" => _ = self.leaf(Tag::This),
            "true" | "false" => _ = self.leaf(Tag::Boolean),
            "null" | "undefined" | "void" => _ = self.leaf(Tag::Null),
            "string" | "number" | "boolean" | "any" | "unknown" | "never" | "object" | "symbol"
            | "bigint" => {
                self.leaf(Tag::Name).with(Flag::Type, true);
            }
            "-" => self.prefixed(Tag::Number, Self::skip),
            _ if self.sort == Sort::Number => _ = self.leaf(Tag::Number),
            _ if self.sort == Sort::Text => self.text(),
            _ if self.sort == Sort::Template => {
                self.bracketed(Tag::Other, |it| _ = it.list("{", Self::type_))
            }
            word if self.is_name() => {
                if word == "import" && self.peek(1) == "(" {
                    self.script_loaded_module();
                    while self.word == "." {
                        self.member(start);
                        self.latest(start).map(|it| it.with(Flag::Type, true));
                    }
                } else {
                    self.type_path();
                }
                if self.word == "<" && self.sort == Sort::Mark && !self.starts_line() {
                    self.apply(start, Self::type_);
                }
            }
            _ => {}
        }
    }

    /// `[K in Keys as Name]?: Value`.
    fn script_mapped_type(&mut self) {
        while self.eat("+") || self.eat("-") || self.eat("readonly") {}
        self.list("[", |parser| {
            parser.node(Tag::TypeParameter, |parser| {
                parser.bind(Slot::Name, None);
                parser.fill_after("in", Slot::Base, Self::type_);
            });
            parser.fill_after("as", Slot::Value, Self::type_);
        });
        while self.eat("+") || self.eat("-") || self.eat("?") {}
        self.fill_after(":", Slot::Type, Self::type_);
        _ = self.eat(";") || self.eat(",");
    }
}
