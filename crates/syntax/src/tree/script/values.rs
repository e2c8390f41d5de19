//! JavaScript's expressions, with JSX.

use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Slot, Tag};

impl Parser<'_> {
    pub(in crate::tree) fn script_primary(&mut self) {
        let word = self.word;
        match word {
            _ if self.sort == Sort::Element => self.script_element(),
            "true" | "false" => _ = self.leaf(Tag::Boolean),
            "null" | "undefined" => _ = self.leaf(Tag::Null),
            "this" => _ = self.leaf(Tag::This),
            "super" => _ = self.leaf(Tag::Super),
            "function" => self.script_function(),
            "async" if self.peek(1) == "function" => self.script_function(),
            "class" => self.script_class(),
            "new" if self.peek(1) != "." => self.script_new(),
            "new" => _ = self.leaf(Tag::Other),
            "yield" => self.exit(Tag::Other, |parser| {
                parser.eat("*");
                parser.expression();
            }),
            "import" | "require"
                if self.peek(1) == "(" && self.lexeme(self.at + 2).sort == Sort::Text =>
            {
                self.script_loaded_module();
            }
            "import" => _ = self.leaf(Tag::Other),
            "[" => self.bracketed(Tag::List, Self::argument),
            "{" => self.bracketed(Tag::Object, |parser| match parser.word {
                "..." => parser.argument(),
                _ => parser.script_member(true),
            }),
            "." if self.lexeme(self.at + 1).sort == Sort::Number => {
                self.prefixed(Tag::Number, Self::skip)
            }
            _ if self.script_arrow() => {}
            "(" => self.parenthesised(Self::expression),
            "<" => {
                _ = self.node(Tag::Cast, |parser| {
                    parser.angled(|it| it.fill(Slot::Type, Self::type_));
                    parser.nested(Self::unary);
                })
            }
            "if" | "else" | "for" | "while" | "return" | "const" | "var" | "case" | "export" => {}
            _ if self.is_name() => _ = self.name(Slot::None),
            _ => {}
        }
    }

    /// `import("path")` or `require("path")`.
    pub(super) fn script_loaded_module(&mut self) {
        let (start, is_async) = (self.mark(), self.word == "import");
        if is_async {
            self.bump()
        } else {
            self.skip()
        }
        self.inside(|parser| {
            parser.mark_include();
            parser.fill(Slot::Head, Self::expression);
            parser.repeat(Self::expression);
        });
        self.finish(start, Tag::Import).with(Flag::Async, is_async).with(Flag::Hoisted, true);
    }

    /// Reads an arrow function, if one is here.
    fn script_arrow(&mut self) -> bool {
        let is_async = self.word == "async" && self.peek(1) != "=>";
        let first = self.at + usize::from(is_async);
        let may_be_one = match (self.word_at(first), self.word_at(self.after(first))) {
            ("<", _) | ("(", "=>" | ":") => true,
            (_, next) => next == "=>" && self.is_name_at(first),
        };
        let start = self.mark();
        let is_arrow = may_be_one
            && self.attempt(|parser| {
                if is_async {
                    parser.bump();
                }
                if parser.is_name() {
                    parser.node(Tag::Parameter, |it| {
                        it.fill(Slot::Pattern, |it| it.script_pattern(Kind::Parameter))
                    });
                } else {
                    parser.script_signature(":");
                }
                parser.eat("=>")
            });
        if is_arrow {
            self.fill(Slot::Body, if self.word == "{" { Self::block } else { Self::expression });
            self.finish(start, Tag::Function).with(Flag::Arrow, true).with(Flag::Async, is_async);
        }
        is_arrow
    }

    fn script_new(&mut self) {
        let start = self.mark();
        self.bump();
        let class = self.mark();
        self.nested(Self::script_primary);
        while matches!(self.word, "." | "[" | "<") && self.suffix(class) {}
        self.call(start).with(Flag::New, true);
    }

    pub(in crate::tree) fn script_suffix(&mut self, start: Mark) -> bool {
        match self.word {
            "?." if matches!(self.peek(1), "(" | "[" | "<") => self.skip(),
            "?." => self.member(start),
            "!" if !self.starts_line() => {
                self.skip();
                self.finish(start, Tag::Group);
            }
            "<" if self.sort == Sort::Mark => {
                let head = self.since(start).last().copied();
                let has_arguments = self.attempt(|parser| {
                    parser.angled(Self::type_)
                        && (matches!(parser.word, "(" | ";" | "," | "")
                            || parser.sort == Sort::Template)
                });
                let Some(head) = head.filter(|_| has_arguments) else { return false };
                self.nodes[head as usize].slot = Slot::Head;
                self.finish(start, Tag::Apply);
            }
            _ if self.sort == Sort::Template => {
                self.assign(start, Slot::Head);
                self.text();
                self.finish(start, Tag::Call);
            }
            _ => return false,
        }
        true
    }

    fn script_tag_name(&mut self) {
        let start = self.mark();
        if self.is_name() && self.is_joined() {
            match self.word {
                "this" => self.leaf(Tag::This),
                _ => self.name(Slot::None),
            };
            while self.word == "." {
                self.member(start);
            }
        }
    }

    fn script_element(&mut self) {
        self.node(Tag::Element, |parser| {
            parser.inside(|parser| {
                let name = parser.mark();
                parser.script_tag_name();
                if parser.word == "<" && parser.sort == Sort::Mark {
                    parser.apply(name, Self::type_);
                }
                parser.assign(name, Slot::Head);
                parser.repeat(|parser| match parser.word {
                    ">" => parser.skip(),
                    "</" => _ = parser.fill_after("</", Slot::Else, Self::script_tag_name),
                    _ if parser.is_name() => {
                        _ = parser.node(Tag::Pair, |parser| {
                            parser.name(Slot::Name);
                            parser.fill_after("=", Slot::Value, Self::script_element_value);
                        })
                    }
                    _ => parser.script_element_value(),
                });
            });
        });
    }

    fn script_element_value(&mut self) {
        match self.sort {
            Sort::Element => self.script_element(),
            Sort::Text => self.text(),
            _ => _ = self.list("{", Self::argument),
        }
    }
}
