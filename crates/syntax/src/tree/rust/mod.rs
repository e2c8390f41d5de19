//! Rust's items, those in macro calls included.

mod attributes;
mod code;
mod types;

use super::builder::Mark;
use super::lexer::Sort;
use super::parser::Parser;
use super::{Flag, Flags, Slot, Tag};
use crate::Kind;

#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "as" | "break" | "const" | "continue" | "crate" | "else" | "enum" | "extern" | "false"
            | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "mod" | "move" | "mut" | "pub"
            | "ref" | "return" | "self" | "static" | "struct" | "super" | "trait" | "true"
            | "unsafe" | "use" | "where" | "while"
    )
}

impl Parser<'_> {
    pub(super) fn rust_statement(&mut self) {
        let mut flags = self.rust_attributes();
        let start = self.mark();
        flags.set(Flag::Public, self.rust_visibility());
        flags.set(Flag::Async, self.rust_qualifiers());
        match self.word {
            "fn" => self.rust_function(start),
            "struct" => self.rust_type_item(start, Kind::Struct, Self::rust_fields),
            "union" if self.precedes_name() => {
                self.rust_type_item(start, Kind::Union, Self::rust_fields)
            }
            "enum" => {
                self.rust_type_item(start, Kind::Enum, |it| _ = it.list("{", Self::rust_variant))
            }
            "trait" => self.rust_type_item(start, Kind::Interface, Self::rust_items),
            "impl" => self.rust_impl(start),
            "type" if self.precedes_name() => {
                self.bump();
                self.bind(Slot::Name, Kind::Typedef);
                self.rust_generics();
                self.fill_after(":", Slot::Base, Self::rust_bounds);
                self.rust_where();
                self.fill_after("=", Slot::Type, Self::type_);
                self.rust_where();
                self.finish(start, Tag::Alias);
            }
            "mod" => {
                self.bump();
                self.bind(
                    Slot::Name,
                    if self.peek(1) == "{" { Kind::Module } else { Kind::Declaration },
                );
                self.rust_items();
                self.finish(start, Tag::Module);
            }
            "use" => {
                self.bump();
                self.rust_use();
            }
            "extern" if self.peek(1) == "crate" => {
                self.seek(self.at + 2);
                self.rust_use();
                flags.set(Flag::Path, true);
            }
            "const" | "static" if !matches!(self.peek(1), "{" | "|" | "||" | "move") => {
                self.rust_constant(start);
            }
            "macro_rules" if self.peek(1) == "!" => {
                self.bump();
                self.skip();
                self.bind(Slot::Name, Kind::Macro);
                flags.set(Flag::Unlikely, self.is_unlikely_macro());
                self.skip();
                self.finish(start, Tag::Macro);
            }
            "{" if self.lexeme(self.at.wrapping_sub(1)).sort == Sort::Text
                || self.word_at(self.at.wrapping_sub(1)) == "extern" =>
            {
                return self.rust_items();
            }
            _ => self.rust_code(),
        }
        if let Some(item) = self.latest(start) {
            item.flags.extend(flags);
        }
    }

    fn rust_items(&mut self) {
        self.list("{", Self::rust_statement);
    }

    fn rust_visibility(&mut self) -> bool {
        let is_public = self.eat("pub");
        if is_public
            && self.word == "("
            && matches!(self.peek(1), "crate" | "super" | "self" | "in")
        {
            self.skip();
        }
        is_public
    }

    /// Passes `const`, `unsafe` and their like before an item, and returns whether it is `async`.
    fn rust_qualifiers(&mut self) -> bool {
        let mut is_async = false;
        loop {
            match self.word {
                "extern" if self.peek(1) != "crate" => {}
                "const" | "async" | "unsafe" | "safe" | "default" | "auto"
                    if matches!(
                        self.peek(1),
                        "fn" | "unsafe" | "async" | "extern" | "impl" | "trait" | "static" | "auto"
                    ) => {}
                _ => return is_async,
            }
            is_async |= self.word == "async";
            let has_abi = self.word == "extern" && self.lexeme(self.at + 1).sort == Sort::Text;
            self.bump();
            if has_abi {
                self.skip();
            }
        }
    }

    fn rust_constant(&mut self, start: Mark) {
        let kind = if self.word == "const" { Kind::Constant } else { Kind::Variable };
        self.bump();
        _ = self.eat("mut") || self.eat("ref");
        self.bind(Slot::Name, kind);
        self.fill_after(":", Slot::Type, Self::type_);
        self.fill_after("=", Slot::Value, Self::expression);
        self.finish(start, Tag::Field).with(Flag::Static, true);
    }

    fn rust_function(&mut self, start: Mark) {
        self.bump();
        let name = self.nodes.len();
        self.bind(Slot::Name, Kind::Function);
        let has_name = self.nodes.len() > name;
        self.rust_generics();
        self.list("(", Self::rust_parameter);
        self.fill_after("->", Slot::Type, Self::type_);
        self.rust_where();
        if has_name && self.word != "{" {
            self.nodes[name].kind = Some(Kind::Prototype);
        }
        self.fill(Slot::Body, Self::block);
        self.finish(start, Tag::Function);
    }

    fn rust_parameter(&mut self) {
        self.rust_attributes();
        let start = self.mark();
        let is_prefix = |it: &Self, at: usize| {
            matches!(it.word_at(at), "&" | "mut") || it.lexeme(at).sort == Sort::Lifetime
        };
        let first = (self.at..self.at + 4).find(|&at| !is_prefix(self, at)).unwrap_or(self.at);
        let is_receiver = self.word_at(first) == "self";
        if is_receiver {
            self.seek(first + 1);
        } else if !self.eat("...") {
            self.fill(Slot::Pattern, |it| it.rust_single_pattern(Kind::Parameter));
        }
        self.fill_after(":", Slot::Type, Self::type_);
        self.finish(start, Tag::Parameter).slot =
            if is_receiver { Slot::Receiver } else { Slot::None };
    }

    fn rust_type_item(&mut self, start: Mark, kind: Kind, body: fn(&mut Self)) {
        self.bump();
        self.bind(Slot::Name, kind);
        self.rust_generics();
        // Outside a trait, this is the `struct Flags: u8` of `bitflags!`.
        let slot = if kind == Kind::Interface { Slot::Base } else { Slot::None };
        self.fill_after(":", slot, Self::rust_bounds);
        self.rust_where();
        body(self);
        self.rust_where();
        self.finish(start, Tag::Class).kind = Some(kind);
    }

    fn rust_fields(&mut self) {
        let is_named = self.word == "{";
        self.list(if is_named { "{" } else { "(" }, |parser| {
            let flags = parser.rust_attributes();
            let start = parser.mark();
            parser.rust_visibility();
            if parser.word == "const" {
                return parser.rust_constant(start);
            }
            if is_named {
                parser.bind(Slot::Name, Kind::Member);
                parser.eat(":");
            }
            parser.fill(Slot::Type, Self::type_);
            parser.finish(start, Tag::Field).flags = flags;
        });
    }

    fn rust_variant(&mut self) {
        let flags = self.rust_attributes();
        let variant = self.node(Tag::Variant, |parser| {
            parser.bind(Slot::Name, Kind::Enumerator);
            parser.rust_fields();
            parser.fill_after("=", Slot::Value, Self::expression);
        });
        variant.flags = flags;
    }

    fn rust_impl(&mut self, start: Mark) {
        self.bump();
        self.rust_generics();
        self.eat("!");
        let first = self.mark();
        self.fill(Slot::Type, Self::type_);
        if self.word == "for" {
            self.assign(first, Slot::Base);
            self.fill_after("for", Slot::Type, Self::type_);
        }
        self.rust_where();
        self.rust_items();
        self.finish(start, Tag::Impl);
    }

    fn rust_use(&mut self) {
        let start = self.mark();
        let (is_absolute, mut is_glob) = (self.eat("::"), false);
        self.separated("::", |parser| match parser.word {
            "*" => is_glob = parser.eat("*"),
            "{" => _ = parser.list("{", Self::rust_use),
            _ if parser.is_rust_path_start() => _ = parser.name(Slot::None),
            _ => {}
        });
        if self.eat("as") {
            self.bind(Slot::Name, None);
        }
        self.finish(start, Tag::Import).with(Flag::Glob, is_glob).with(Flag::Path, is_absolute);
    }

    /// Reads the `!` here and the arguments, which are taken for code as far as they look like it.
    fn rust_macro_call(&mut self, start: Mark) {
        let name = self.word_at(self.at - 1);
        self.assign(start, Slot::Head);
        self.skip();
        match name {
            // These hold the text of other code, which defines nothing here.
            "quote" | "quote_spanned" | "parse_quote" | "parse_quote_spanned" | "stringify" => {
                self.skip()
            }
            _ => self.leniently(|parser| {
                parser.inside(|parser| {
                    if name.starts_with("include") && parser.sort == Sort::Text {
                        parser.mark_include();
                    }
                    let is_select = name.starts_with("select");
                    parser.repeat(if is_select {
                        Self::rust_select_arm
                    } else {
                        Self::rust_macro_part
                    });
                });
            }),
        }
        self.finish(start, Tag::MacroCall);
    }

    fn rust_macro_part(&mut self) {
        let start = self.mark();
        match (self.word, self.peek(1)) {
            // The branches of `cfg_if!`, whose items belong to the scope around.
            ("if", "#") | ("else", _) => {
                let is_last = self.eat("else") & !self.eat("if");
                let mut flags = Flags::default();
                flags.set(Flag::Unlikely, is_last);
                flags.extend(self.rust_attributes());
                self.list("{", Self::rust_macro_part);
                self.finish(start, Tag::MacroCall).flags = flags;
            }
            // A labelled group of items.
            (_, ":")
                if self.is_name()
                    && self.peek(2) == "{"
                    && matches!(self.peek(3), "pub" | "fn" | "#") =>
            {
                self.seek(self.at + 2);
                self.rust_items();
            }
            // A named argument, as of `format!`.
            (_, "=") if self.is_name() => {
                self.node(Tag::Keyword, Self::skip);
                self.skip();
                self.expression();
            }
            _ => self.rust_statement(),
        }
    }

    /// `pattern = future => handler`.
    fn rust_select_arm(&mut self) {
        let start = self.mark();
        let is_arm = self.attempt(|parser| {
            parser.fill(Slot::Pattern, |it| it.rust_pattern(Kind::Local));
            parser.eat("=")
        });
        if !is_arm {
            return self.rust_statement();
        }
        self.node(Tag::Await, Self::expression).slot = Slot::Value;
        self.finish(start, Tag::Let);
        if self.eat(",") {
            self.fill_after("if", Slot::Condition, Self::expression);
        }
        self.fill_after("=>", Slot::Body, Self::rust_code);
        self.finish(start, Tag::Arm);
    }
}
