//! The statements and modules of JavaScript and TypeScript, which share one parser.

mod classes;
mod types;
mod values;

use super::builder::Mark;
use super::lexer::Sort;
use super::parser::Parser;
use super::{Flag, Flags, Slot, Tag};
use crate::Kind;

impl Parser<'_> {
    pub(super) fn script_statement(&mut self) {
        let (first, mut flags) = (self.mark(), Flags::default());
        self.script_decorators();
        if self.word == "export" && !matches!(self.peek(1), "." | "(" | ":") {
            self.bump();
            flags.set(Flag::Public, true);
            flags.set(Flag::Default, self.eat("default") || self.eat("="));
            self.script_decorators();
        }
        while matches!(self.word, "declare" | "abstract") && self.precedes_name() {
            self.bump();
        }
        let start = self.mark();
        if flags.contains(Flag::Default) && !self.is_script_named_declaration() {
            self.fill(Slot::Value, Self::expression);
            self.finish(first, Tag::Export);
        } else if flags.contains(Flag::Public)
            && matches!((self.word, self.peek(1)), ("*" | "{", _) | ("type", "*" | "{"))
        {
            self.node(Tag::Import, Self::script_import_clause);
        } else if !self.script_declaration(start) {
            self.script_code();
        }
        for index in self.since(start).to_vec() {
            self.nodes[index as usize].flags.extend(flags);
        }
    }

    fn is_script_named_declaration(&self) -> bool {
        let keyword = self.at + usize::from(self.word == "async");
        let name = keyword + 1 + usize::from(self.word_at(keyword + 1) == "*");
        matches!(self.word_at(keyword), "function" | "class" | "interface")
            && self.is_name_at(name)
            && self.word_at(name) != "extends"
    }

    /// Reads a declaration, if one is here.
    fn script_declaration(&mut self, start: Mark) -> bool {
        let next = self.peek(1);
        match self.word {
            "import" if !matches!(next, "(" | ".") => {
                self.prefixed(Tag::Import, Self::script_import_clause)
            }
            "function" => self.script_function(),
            "async" if next == "function" => self.script_function(),
            "class" => self.script_class(),
            "interface" if self.precedes_name() => self.script_class(),
            "enum" if self.precedes_name() => self.script_enum(),
            "const" if next == "enum" => self.script_enum(),
            "type" if self.precedes_name() => self.prefixed(Tag::Alias, |parser| {
                parser.bind(Slot::Name, Kind::Typedef);
                parser.script_type_parameters();
                parser.fill_after("=", Slot::Type, Self::type_);
            }),
            "global" if next == "{" => {
                self.prefixed(Tag::Module, |it| _ = it.list("{", Self::statement))
            }
            "namespace" | "module"
                if self.precedes_name() || self.lexeme(self.at + 1).sort == Sort::Text =>
            {
                self.script_namespace(start);
            }
            _ if self.is_script_variable() => self.script_variables(Kind::Variable),
            _ => return false,
        }
        true
    }

    fn script_namespace(&mut self, start: Mark) {
        let kind = if self.word == "module" { Kind::Module } else { Kind::Namespace };
        self.bump();
        let (name, is_quoted) = (self.mark(), self.sort == Sort::Text);
        let is_valid = !self.word.contains(['\n', '\r']);
        self.type_path();
        self.assign(name, Slot::Name);
        let is_dotted = self.latest(name).is_some_and(|it| it.tag == Tag::Member);
        let last = self.nodes.len() - 1 - usize::from(is_dotted);
        self.nodes[last].declare(is_valid.then_some(kind));
        self.list("{", Self::statement);
        self.finish(start, Tag::Module).with(Flag::Path, is_quoted);
    }

    fn is_script_variable(&self) -> bool {
        match self.word {
            "const" | "var" | "let" => {
                self.is_name_at(self.at + 1) || matches!(self.peek(1), "[" | "{")
            }
            "using" => self.precedes_name() && matches!(self.peek(2), "=" | ":" | "of"),
            "await" => self.peek(1) == "using" && self.is_name_at(self.at + 2),
            _ => false,
        }
    }

    fn script_variables(&mut self, kind: Kind) {
        self.eat("await");
        let is_hoisted = self.word == "var";
        self.bump();
        self.separated(",", |parser| {
            let start = parser.mark();
            parser.fill(Slot::Pattern, |it| it.script_pattern(kind));
            parser.eat("!");
            parser.fill_after(":", Slot::Type, Self::type_);
            let is_each = kind == Kind::Local && parser.word == "of";
            if kind == Kind::Local && parser.eat("in") {
                parser.expression();
            } else if parser.fill_after(
                if is_each { "of" } else { "=" },
                Slot::Value,
                Self::expression,
            ) {
                parser.script_named_value(start, true);
            }
            parser
                .finish(start, Tag::Let)
                .with(Flag::Hoisted, is_hoisted)
                .with(Flag::Each, is_each);
        });
    }

    /// What follows `import`, or `export` if that has braces or a star.
    fn script_import_clause(&mut self) {
        if self.word == "type" && !matches!(self.peek(1), "from" | "," | "=") {
            self.bump();
        }
        if self.is_name() && self.peek(1) == "=" {
            let name = self.node(Tag::Let, |parser| {
                parser.bind(Slot::Pattern, None);
                parser.fill_after("=", Slot::Value, Self::expression);
            });
            name.with(Flag::Hoisted, true);
            return;
        }
        self.separated(",", |parser| match parser.word {
            "{" => _ = parser.list("{", Self::script_imported_name),
            "*" => {
                let start = parser.mark();
                parser.skip();
                let is_named = parser.eat("as");
                if is_named {
                    parser.bind(Slot::Name, None);
                }
                parser.finish(start, Tag::Import).with(Flag::Glob, !is_named);
            }
            _ if parser.is_name() => {
                parser.node(Tag::Import, |it| it.bind(Slot::Name, None)).with(Flag::Default, true);
            }
            _ => {}
        });
        let is_bare = self.word_at(self.at.wrapping_sub(1)) == "import";
        if (self.eat("from") || is_bare) && self.sort == Sort::Text {
            self.mark_include();
            self.leaf(Tag::Text).slot = Slot::Head;
            if matches!(self.word, "with" | "assert") && self.peek(1) == "{" {
                self.bump();
                self.skip();
            }
        }
    }

    fn script_imported_name(&mut self) {
        if self.word == "type" && self.precedes_name() && self.peek(1) != "as" {
            self.bump();
        }
        self.node(Tag::Import, |parser| {
            parser.name(Slot::None);
            if parser.eat("as") {
                parser.bind(Slot::Name, None);
            }
        });
    }

    fn script_expressions(&mut self) {
        self.joined(",", Tag::Other, Self::expression);
    }

    fn script_condition(&mut self) {
        self.list("(", Self::script_expressions);
    }

    fn script_code(&mut self) {
        match self.word {
            "{" => self.block(),
            "if" => self.if_chain(Self::script_condition, Self::statement),
            "for" | "while" | "with" => self.prefixed(Tag::Loop, |parser| {
                parser.eat("await");
                parser.list("(", |parser| match parser.is_script_variable() {
                    true => parser.script_variables(Kind::Local),
                    false => parser.separated("of", Self::expression),
                });
                parser.fill(Slot::Body, Self::statement);
            }),
            "catch" => self.prefixed(Tag::Loop, |parser| {
                parser.list("(", |parser| {
                    parser.node(Tag::Let, |parser| {
                        parser.fill(Slot::Pattern, |it| it.script_pattern(Kind::Local));
                        parser.fill_after(":", Slot::Type, Self::type_);
                    });
                });
                parser.fill(Slot::Body, Self::block);
            }),
            "try" | "finally" | "do" => self.prefixed(Tag::Other, Self::statement),
            "switch" => self.prefixed(Tag::Match, |parser| {
                parser.fill(Slot::Value, Self::script_condition);
                parser.list("{", |parser| {
                    parser.prefixed(Tag::Arm, |parser| {
                        parser.fill(Slot::Pattern, Self::expression);
                        parser.eat(":");
                        parser.fill(Slot::Body, Self::case_body);
                    });
                });
            }),
            "return" => self.exit(Tag::Return, Self::script_expressions),
            "throw" => self.exit(Tag::Jump, Self::script_expressions),
            "break" | "continue" | "debugger" => self.jump(),
            _ if self.is_name() && self.peek(1) == ":" => self.label(),
            _ => self.expression(),
        }
    }

    /// A name, or a pattern that takes an object or an array apart.
    fn script_pattern(&mut self, kind: Kind) {
        match self.word {
            "{" => self.bracketed(Tag::Object, |parser| {
                if parser.word == "..." {
                    return parser.script_pattern(kind);
                }
                let start = parser.mark();
                let is_shorthand = parser.word_at(parser.after(parser.at)) != ":";
                if !is_shorthand {
                    parser.script_key(None);
                    parser.skip();
                }
                parser.fill(Slot::Value, |it| it.script_pattern(kind));
                parser.fill_after("=", Slot::Else, Self::expression);
                parser.finish(start, Tag::Pair).with(Flag::Shorthand, is_shorthand);
            }),
            "[" => {
                _ = self.node(Tag::List, |parser| {
                    parser.inside(|parser| {
                        parser.separated(",", |parser| {
                            if parser.word == "," {
                                parser.node(Tag::Other, |_| {});
                            }
                            parser.script_pattern(kind);
                            parser.fill_after("=", Slot::Else, Self::expression);
                        });
                    });
                })
            }
            "..." => self.prefixed(Tag::Spread, |it| it.script_pattern(kind)),
            // `_` is a name like any other here.
            _ if self.is_name() => _ = self.name(Slot::None).declare(Some(kind)),
            _ => {}
        }
    }
}
