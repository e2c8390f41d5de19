//! Functions, classes, interfaces and enums, and what else gives members their names.

use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Flags, Slot, Tag};

impl Parser<'_> {
    pub(super) fn script_decorators(&mut self) {
        while self.word == "@" {
            self.prefixed(Tag::Decorator, |parser| {
                let start = parser.mark();
                parser.script_primary();
                while matches!(parser.word, "." | "(") && parser.suffix(start) {}
            });
        }
    }

    pub(super) fn script_function(&mut self) {
        let start = self.mark();
        let is_async = self.eat("async");
        self.bump();
        self.eat("*");
        let name = self.is_name().then_some(self.nodes.len());
        self.bind(Slot::Name, Kind::Function);
        self.script_function_rest(start, name).with(Flag::Async, is_async);
    }

    /// The signature and the body of the function whose name is the node `name`.
    fn script_function_rest(&mut self, start: Mark, name: Option<usize>) -> &mut crate::tree::Node {
        self.script_signature(":");
        if let Some(name) = name {
            let kind = if self.word == "{" { Kind::Function } else { Kind::Prototype };
            self.nodes[name].kind = self.nodes[name].kind.map(|_| kind);
        }
        self.fill(Slot::Body, Self::block);
        self.finish(start, Tag::Function)
    }

    /// Type parameters, parameters, and the result type after `arrow`.
    pub(super) fn script_signature(&mut self, arrow: &str) {
        self.script_type_parameters();
        self.list("(", Self::script_parameter);
        self.fill_after(arrow, Slot::Type, Self::script_result_type);
    }

    fn script_parameter(&mut self) {
        self.script_decorators();
        let (start, mut is_member) = (self.mark(), false);
        while matches!(self.word, "public" | "private" | "protected" | "readonly" | "override")
            && self.is_name_at(self.at + 1)
        {
            is_member = true;
            self.bump();
        }
        let (is_rest, is_receiver) = (self.eat("..."), self.eat("this"));
        let pattern = self.mark();
        self.fill(Slot::Pattern, |it| it.script_pattern(Kind::Parameter));
        if let Some(name) = self.latest(pattern).filter(|it| is_member && it.tag == Tag::Binding) {
            name.with(Flag::Implicit, true).kind = Some(Kind::Member);
        }
        let is_optional = self.eat("?");
        self.fill_after(":", Slot::Type, Self::type_);
        self.fill_after("=", Slot::Value, Self::expression);
        let parameter = self.finish(start, Tag::Parameter);
        parameter.with(Flag::Rest, is_rest).with(Flag::Optional, is_optional);
        parameter.slot = if is_receiver { Slot::Receiver } else { Slot::None };
    }

    pub(super) fn script_class(&mut self) {
        let (start, kind) =
            (self.mark(), if self.word == "class" { Kind::Class } else { Kind::Interface });
        self.bump();
        if !matches!(self.word, "extends" | "implements") {
            self.bind(Slot::Name, kind);
        }
        self.script_type_parameters();
        if kind == Kind::Class {
            self.fill_after("extends", Slot::Base, |parser| {
                let base = parser.mark();
                parser.nested(Self::unary);
                if parser.word == "<" {
                    parser.apply(base, Self::type_);
                }
            });
        }
        for word in ["extends", "implements"] {
            self.fill_after(word, Slot::Base, |it| it.separated(",", Self::type_));
        }
        self.list("{", |it| it.script_member(false));
        self.finish(start, Tag::Class).kind = Some(kind);
    }

    pub(super) fn script_enum(&mut self) {
        let start = self.mark();
        self.eat("const");
        self.bump();
        self.bind(Slot::Name, Kind::Enum);
        self.list("{", |parser| {
            parser.node(Tag::Variant, |parser| {
                parser.script_key(Some(Kind::Enumerator));
                parser.fill_after("=", Slot::Value, Self::expression);
            });
        });
        self.finish(start, Tag::Class).kind = Some(Kind::Enum);
    }

    /// Reads a key, and returns its node unless it is computed. With a `kind`, it is declared.
    pub(super) fn script_key(&mut self, kind: Option<Kind>) -> Option<usize> {
        if self.word == "[" {
            self.bracketed(Tag::Other, Self::expression);
            return None;
        } else if !self.is_name() && !matches!(self.sort, Sort::Text | Sort::Number) {
            return None;
        }
        let is_symbol = self.is_name()
            || self.word.len() > 2 && self.sort == Sort::Text && !self.word.contains(['\n', '\r']);
        let name = self.name(Slot::Name);
        if kind.is_some() {
            name.declare(kind.filter(|_| is_symbol));
        }
        Some(self.nodes.len() - 1)
    }

    fn script_modifiers(&mut self) -> Flags {
        let mut flags = Flags::default();
        loop {
            let flag = match self.word {
                "static" => Some(Flag::Static),
                "async" => Some(Flag::Async),
                "get" => Some(Flag::Getter),
                "set" => Some(Flag::Setter),
                "public" | "private" | "protected" | "readonly" | "abstract" | "declare" => None,
                "override" | "accessor" | "*" => None,
                _ => return flags,
            };
            let is_key = matches!(self.peek(1), "(" | ":" | "=" | ";" | "," | "?" | "<" | "!" | "");
            if is_key && self.word != "*" {
                return flags;
            }
            flag.into_iter().for_each(|flag| flags.set(flag, true));
            self.bump();
        }
    }

    /// A member of a class, an interface, a type literal or an object literal.
    pub(super) fn script_member(&mut self, is_literal: bool) {
        self.script_decorators();
        let start = self.mark();
        let mut flags = self.script_modifiers();
        let is_signature = matches!(self.word, "(" | "<" | "{");
        if is_signature || !is_literal && self.word == "new" && matches!(self.peek(1), "(" | "<") {
            flags.set(Flag::New, self.eat("new"));
            self.script_function_rest(start, None).flags = flags;
            return;
        } else if self.word == "[" && self.peek(2) == ":" {
            self.list("[", Self::script_parameter);
            self.fill_after(":", Slot::Type, Self::type_);
            self.finish(start, Tag::IndexSignature);
            return;
        } else if is_literal && self.is_name() && matches!(self.peek(1), "," | "" | "=") {
            self.name(Slot::Value);
            self.fill_after("=", Slot::Else, Self::expression);
            self.finish(start, Tag::Pair).with(Flag::Shorthand, true);
            return;
        }
        flags.set(Flag::Constructor, self.word == "constructor");
        let name = self.script_key(Some(Kind::Member));
        flags.set(Flag::Optional, self.eat("?"));
        self.eat("!");
        if matches!(self.word, "(" | "<") {
            self.script_function_rest(start, name).flags = flags;
            return;
        }
        self.fill_after(":", if is_literal { Slot::Value } else { Slot::Type }, |parser| {
            if is_literal { parser.expression() } else { parser.type_() }
        });
        self.fill_after("=", Slot::Value, Self::expression);
        self.script_named_value(start, false);
        // A key is a symbol only if its object gets a name, which `script_named_value` sees to.
        if let Some(name) =
            name.filter(|&it| is_literal && self.nodes[it].kind == Some(Kind::Member))
        {
            self.nodes[name].kind = None;
        }
        self.finish(start, if is_literal { Tag::Pair } else { Tag::Field }).flags = flags;
    }

    /// A function or a class takes the name that it is given to, which is the first node since
    /// `start`. With `names_keys`, the keys of an object become its members.
    pub(super) fn script_named_value(&mut self, start: Mark, names_keys: bool) {
        let &[name, .., value] = self.since(start) else { return };
        let value_node = self.nodes[value as usize];
        let name = &mut self.nodes[name as usize];
        match value_node.tag {
            _ if value_node.slot != Slot::Value || name.kind.is_none() => {}
            Tag::Function => name.kind = Some(Kind::Function),
            Tag::Class if names_keys => name.kind = Some(Kind::Class),
            _ if names_keys => self.script_name_keys(value),
            _ => {}
        }
    }

    fn script_name_keys(&mut self, mut object: u32) {
        // As in `{ … } as const`.
        while let Some(inner) = self.nodes[object as usize].first_child()
            && self.nodes[object as usize].tag == Tag::Cast
        {
            object = inner;
        }
        if self.nodes[object as usize].tag != Tag::Object {
            return;
        }
        for pair in self.children(object) {
            let Some(key) = self.nodes[pair as usize].first_child() else { continue };
            let key = &mut self.nodes[key as usize];
            let is_word = key
                .span
                .of(self.text)
                .starts_with(|it: char| it.is_alphabetic() || it == '_' || it == '$')
                && !self.text[..key.span.start as usize].ends_with(['"', '\'']);
            if key.tag == Tag::Binding && is_word {
                key.kind.get_or_insert(Kind::Member);
            }
        }
    }

    /// Finds what the assignment since `start` defines. Before `class` and `export`, types and
    /// modules were written as objects and prototypes.
    pub(in crate::tree) fn script_assigned(&mut self, start: Mark) {
        let &[target, value] = self.since(start) else { return };
        let (nodes, text) = (&self.nodes, self.text);
        let parts = |node: u32| {
            let head = nodes[node as usize]
                .first_child()
                .filter(|_| nodes[node as usize].tag == Tag::Member)?;
            Some((head, nodes[head as usize].next_sibling()?))
        };
        let word = |node: u32| nodes[node as usize].span.of(text);
        let (owner, name) = match parts(target) {
            Some((owner, name)) => (Some(owner), name),
            None if nodes[target as usize].tag == Tag::Name => (None, target),
            None => return,
        };
        let prototype_of =
            |node: u32| parts(node).filter(|it| word(it.1) == "prototype").map(|it| it.0);
        let class = prototype_of(target).or(owner.and_then(prototype_of));
        let is_own = owner.is_some_and(|it| nodes[it as usize].tag == Tag::This);
        let kind = match nodes[value as usize].tag {
            _ if matches!(word(name), "exports" | "prototype") => None,
            Tag::Function => Some(Kind::Function),
            Tag::Class => Some(Kind::Class),
            _ if is_own || class.is_some() => Some(Kind::Member),
            _ if owner.is_some_and(|it| matches!(word(it), "exports" | "module.exports")) => {
                Some(Kind::Variable)
            }
            Tag::Object => Some(if owner.is_some() { Kind::Member } else { Kind::Variable }),
            _ => None,
        };
        if let Some(class) = class.filter(|&it| nodes[it as usize].tag == Tag::Name) {
            self.nodes[class as usize].with(Flag::Implicit, true).kind = Some(Kind::Declaration);
        }
        self.nodes[name as usize].with(Flag::Implicit, is_own && kind == Some(Kind::Member)).kind =
            kind;
        self.script_name_keys(value);
    }
}
