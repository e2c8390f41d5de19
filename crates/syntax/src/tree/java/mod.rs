//! Java's declarations and types, and those of Android's interface definitions.

mod code;

use super::builder::Mark;
use super::parser::Parser;
use super::{Flag, Flags, Slot, Tag};
use crate::Kind;

#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    is_primitive(word) || is_modifier(word) || matches!(
        word,
        "assert" | "break" | "case" | "catch" | "class" | "const" | "continue" | "do" | "else"
            | "enum" | "extends" | "false" | "finally" | "for" | "goto" | "if" | "implements"
            | "import" | "instanceof" | "interface" | "new" | "null" | "package" | "return"
            | "super" | "switch" | "this" | "throw" | "throws" | "true" | "try" | "while"
    )
}

fn is_primitive(word: &str) -> bool {
    matches!(
        word,
        "boolean" | "byte" | "char" | "double" | "float" | "int" | "long" | "short" | "void"
    )
}

#[rustfmt::skip]
fn is_modifier(word: &str) -> bool {
    matches!(
        word,
        "abstract" | "default" | "final" | "native" | "private" | "protected" | "public"
            | "static" | "strictfp" | "synchronized" | "transient" | "volatile"
    )
}

impl Parser<'_> {
    /// Anything that may stand in a file or in the body of a class.
    pub(super) fn java_member(&mut self) {
        let start = self.mark();
        let (flags, word) = (self.java_modifiers(), self.word);
        match word {
            "package" => {
                self.bump();
                self.fill(Slot::Name, Self::java_package_name);
                self.finish(start, Tag::Package);
            }
            "import" => self.java_import(),
            "{" => {
                self.fill(Slot::Body, Self::block);
                self.finish(start, Tag::Function).with(Flag::Arrow, true);
            }
            "module" | "open" if self.precedes_name() && matches!(self.peek(2), "." | "{") => {
                while !self.is_done() {
                    self.skip();
                }
            }
            _ if self.java_class(start) => {}
            _ => self.java_method_or_fields(start, flags),
        }
    }

    fn java_package_name(&mut self) {
        if self.is_name() {
            let start = self.mark();
            self.type_path();
            let is_dotted = self.latest(start).is_some_and(|it| it.tag == Tag::Member);
            let name = self.nodes.len() - 1 - usize::from(is_dotted);
            self.nodes[name].kind = Some(Kind::Namespace);
        }
    }

    fn java_import(&mut self) {
        let start = self.mark();
        self.bump();
        let (is_static, mut is_glob) = (self.eat("static"), false);
        self.separated(".", |parser| match parser.is_name() {
            true => _ = parser.name(Slot::None),
            false => is_glob = parser.eat("*"),
        });
        self.finish(start, Tag::Import).with(Flag::Static, is_static).with(Flag::Glob, is_glob);
    }

    fn java_modifiers(&mut self) -> Flags {
        let mut flags = Flags::default();
        loop {
            let precedes_type = |it: &Self| {
                let next = it.peek(1);
                is_reserved(next)
                    || next == "@"
                    || it.precedes_name() && !matches!(it.peek(2), "" | "," | ";" | "=" | "(")
            };
            match self.word {
                "@" if self.peek(1) != "interface" => self.java_annotation(),
                "non" if self.peek(2) == "sealed" => (0..3).for_each(|_| self.bump()),
                "sealed" | "oneway" | "in" | "out" | "inout" if precedes_type(self) => self.bump(),
                word if is_modifier(word) || word == "const" => {
                    flags.set(Flag::Static, word == "static");
                    self.bump();
                }
                _ => return flags,
            }
        }
    }

    fn java_annotation(&mut self) {
        self.prefixed(Tag::Decorator, |parser| {
            if parser.is_name() {
                parser.fill(Slot::Head, Self::type_path);
            }
            parser.list("(", |parser| {
                let start = parser.mark();
                if parser.peek(1) != "=" {
                    return parser.expression();
                }
                parser.name(Slot::Name);
                parser.fill_after("=", Slot::Value, Self::expression);
                parser.finish(start, Tag::Pair);
            });
        });
    }

    /// Reads the declaration of a type, if one is here.
    fn java_class(&mut self, start: Mark) -> bool {
        let is_contextual = self.precedes_name();
        let kind = match self.word {
            "class" => Kind::Class,
            "enum" => Kind::Enum,
            "interface" => Kind::Interface,
            "@" if self.peek(1) == "interface" => Kind::Interface,
            "record" if is_contextual && matches!(self.peek(2), "(" | "<") => Kind::Class,
            "parcelable" if is_contextual && matches!(self.peek(2), "{" | ";" | "<") => {
                Kind::Struct
            }
            "union" if is_contextual && self.peek(2) == "{" => Kind::Union,
            _ => return false,
        };
        self.eat("@");
        self.bump();
        self.bind(Slot::Name, kind);
        self.java_type_parameters();
        self.list("(", |parser| {
            let start = parser.mark();
            parser.java_typed_name(Slot::Name, Kind::Member);
            // A component of a record is also the method that reads it.
            parser.finish(start, Tag::Field).with(Flag::Getter, true);
        });
        for (word, slot) in
            [("extends", Slot::Base), ("implements", Slot::Base), ("permits", Slot::None)]
        {
            self.fill_after(word, slot, |it| it.separated(",", Self::type_));
        }
        if self.word == "{" {
            self.inside(|parser| {
                if kind == Kind::Enum {
                    parser.separated(",", Self::java_enumerator);
                }
                parser.repeat(Self::java_member);
            });
        }
        self.finish(start, Tag::Class).kind = Some(kind);
        true
    }

    fn java_enumerator(&mut self) {
        let start = self.mark();
        self.java_modifiers();
        if self.is_name() {
            self.bind(Slot::Name, Kind::Enumerator);
            self.list("(", Self::expression);
            self.fill_after("=", Slot::Value, Self::expression);
            self.java_anonymous_class();
            self.finish(start, Tag::Variant);
        }
    }

    fn java_anonymous_class(&mut self) {
        if self.word == "{" {
            self.fill(Slot::Body, |it| it.bracketed(Tag::Class, Self::java_member));
        }
    }

    fn java_type_parameters(&mut self) {
        self.angled(|parser| {
            parser.node(Tag::TypeParameter, |parser| {
                parser.java_modifiers();
                parser.bind(Slot::Name, None);
                parser.fill_after("extends", Slot::Base, |it| it.separated("&", Self::type_));
            });
        });
    }

    fn java_method_or_fields(&mut self, start: Mark, mut flags: Flags) {
        self.java_type_parameters();
        self.java_modifiers();
        let is_constructor = self.is_name() && matches!(self.peek(1), "(" | "{");
        if !is_constructor {
            self.fill(Slot::Type, Self::type_);
        }
        if !self.is_name() {
            return;
        } else if !is_constructor && self.peek(1) != "(" {
            self.java_declarators(Tag::Field, Slot::Name, Kind::Member);
            self.finish(start, Tag::Field).flags = flags;
            return;
        }
        let name = self.nodes.len();
        self.bind(Slot::Name, Kind::Function);
        self.list("(", Self::java_parameter);
        while self.word == "[" {
            self.skip();
        }
        self.fill_after("throws", Slot::None, |it| it.separated(",", Self::type_));
        if self.eat("default") || self.eat("=") {
            self.expression();
        }
        if self.word != "{" {
            self.nodes[name].kind = Some(Kind::Prototype);
        }
        self.fill(Slot::Body, Self::block);
        flags.set(Flag::Constructor, is_constructor);
        self.finish(start, Tag::Function).flags = flags;
    }

    /// `a = 1, b[]` after a type, which the names share.
    fn java_declarators(&mut self, tag: Tag, slot: Slot, kind: Kind) {
        self.separated(",", |parser| {
            let start = parser.mark();
            parser.bind(slot, kind);
            parser.java_dimensions_of(start);
            let separator = if tag == Tag::Let && parser.word == ":" { ":" } else { "=" };
            parser.fill_after(separator, Slot::Value, Self::expression);
        });
    }

    /// Passes the `[]` after the name at `start`, and notes on it that it is an array.
    fn java_dimensions_of(&mut self, start: Mark) {
        while self.word == "[" {
            self.latest(start).map(|it| it.with(Flag::Rest, true));
            self.skip();
        }
    }

    /// A type and a name, with whether `...` stands between.
    fn java_typed_name(&mut self, slot: Slot, kind: Kind) -> bool {
        self.java_modifiers();
        if !self.is_name() || !matches!(self.peek(1), "," | "") {
            self.fill(Slot::Type, |it| it.joined("|", Tag::Union, Self::type_));
        }
        let (is_rest, name) = (self.eat("..."), self.mark());
        self.eat("this");
        self.bind(slot, kind);
        self.java_dimensions_of(name);
        is_rest
    }

    fn java_parameter(&mut self) {
        let start = self.mark();
        let is_rest = self.java_typed_name(Slot::Pattern, Kind::Parameter);
        self.finish(start, Tag::Parameter).with(Flag::Rest, is_rest);
    }

    pub(super) fn java_type(&mut self) {
        let start = self.mark();
        self.java_element_type();
        while self.word == "[" && self.peek(1) == "]" {
            self.assign(start, Slot::Type);
            self.skip();
            self.finish(start, Tag::Array);
        }
    }

    fn java_element_type(&mut self) {
        while self.word == "@" {
            self.fill(Slot::Else, Self::java_annotation);
        }
        let start = self.mark();
        match self.word {
            "?" => self.prefixed(Tag::Group, |parser| {
                if parser.eat("extends") || parser.eat("super") {
                    parser.type_();
                }
            }),
            "var" if self.precedes_name() => self.bump(),
            word if is_primitive(word) => _ = self.name(Slot::None).with(Flag::Type, true),
            _ if self.is_name() => {
                self.type_path();
                while self.word == "<" {
                    self.apply(start, Self::type_);
                    if self.word == "." && self.is_name_at(self.at + 1) {
                        self.member(start);
                        self.latest(start).map(|it| it.with(Flag::Type, true));
                    }
                }
            }
            _ => {}
        }
    }
}
