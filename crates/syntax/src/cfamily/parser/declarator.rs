//! What follows a declared name: parentheses, array bounds and initialisers.

use std::ops::ControlFlow::{Break, Continue};

use super::declaration::{DeclStep, Declaration, TypeSeen};
use super::name::{Name, NameStyle};
use super::{DeclContext, LOOKAHEAD, Parser};
use crate::Kind;
use crate::cfamily::lexeme::Tag;

/// The parenthesized declarator of `void (*handler)(int)`.
pub(super) struct NestedDeclarator {
    name: Option<Name>,
    is_pointer: bool,
}

impl Parser<'_> {
    /// Defines the candidate as a variable, member or typedef, and reads on to the next declarator.
    pub(super) fn object(&mut self, declaration: &mut Declaration, at: usize) -> DeclStep {
        let name = declaration.candidate.take();
        if declaration.typed == TypeSeen::No {
            return Break(match self.tag(at) {
                Tag::OpenBrace if declaration.context != DeclContext::Parameter => {
                    self.body(at, DeclContext::Block)
                }
                Tag::Assign | Tag::OpenBracket => self.expression(at, Tag::Comma),
                _ => at,
            });
        }
        let symbol = name.filter(|name| self.tag(name.own) == Tag::Word).and_then(|name| {
            let is_initialised = declaration.is_extern
                && self
                    .ahead(at)
                    .map(|at| self.tag(at))
                    .take_while(|&tag| tag != Tag::Comma && !tag.ends_statement())
                    .any(|tag| matches!(tag, Tag::Assign | Tag::OpenBrace));
            self.define_name(declaration.object_kind(is_initialised), declaration.first, name)
        });
        let end = self.expression(at, Tag::Comma);
        self.end_declarator(declaration, symbol, end)
    }

    /// Ends `symbol` at the comma or semicolon at `at`.
    pub(super) fn end_declarator(
        &mut self,
        declaration: &mut Declaration,
        symbol: Option<u32>,
        at: usize,
    ) -> DeclStep {
        let next = self.skip_if(at, Tag::Semicolon);
        self.extend(symbol, next);
        if self.tag(at) == Tag::Comma && declaration.context != DeclContext::Parameter {
            declaration.found_type();
            return Continue(at + 1);
        }
        Break(next)
    }

    /// Reads the `[key, value]` of a structured binding.
    pub(super) fn bindings(&mut self, declaration: &mut Declaration, open: usize) -> DeclStep {
        if self.features.has_cxx
            && declaration.typed == TypeSeen::Yes
            && declaration.context != DeclContext::Parameter
        {
            for at in open + 1..self.partner(open) {
                match self.tag(at) {
                    Tag::Word => _ = self.define_word(declaration.object_kind(true), at, at),
                    Tag::Comma | Tag::Ellipsis => {}
                    _ => break,
                }
            }
        }
        self.object(declaration, open)
    }

    /// Reads on from a `(`, which may hold a declarator, parameters or arguments.
    pub(super) fn parenthesis(&mut self, declaration: &mut Declaration, open: usize) -> DeclStep {
        if let Some(nested) = self.nested_declarator(declaration, open) {
            return self.define_nested(declaration, open, nested);
        }
        match declaration.candidate {
            Some(name) if self.is_enum_macro(declaration, name, open) => {
                self.enum_macro(declaration, open)
            }
            Some(_) if declaration.is_typedef && declaration.typed == TypeSeen::No => {
                declaration.found_type();
                Continue(self.skip(open))
            }
            Some(_) if declaration.is_typedef || declaration.context == DeclContext::Parameter => {
                self.object_or_macro(declaration, open)
            }
            Some(name) => self.function(declaration, name, open),
            None => Break(self.expression(open, Tag::Comma)),
        }
    }

    /// Tells `int compare(int, int)` in a typedef or a parameter list from `STACK_OF(Item) *items`.
    fn object_or_macro(&mut self, declaration: &mut Declaration, open: usize) -> DeclStep {
        let next = self.skip(open);
        let tag = self.tag(next);
        if tag.is_pointer() || tag == Tag::Type || tag == Tag::Word && !self.is_trailer_word(next) {
            declaration.found_type();
            return Continue(next);
        }
        if declaration.typed == TypeSeen::No {
            declaration.candidate = None;
            return Continue(next);
        }
        // As in `int UNUSED(signal)`, where a macro wraps the parameter's name.
        let is_wrapped = declaration.context == DeclContext::Parameter
            && declaration.candidate.is_some_and(|name| self.style(name) == NameStyle::Capitals)
            && self.tag(open + 1) == Tag::Word
            && next == open + 3;
        if is_wrapped {
            declaration.candidate = self.name(open + 1);
            return self.object(declaration, next);
        }
        self.object(declaration, open)
    }

    fn nested_declarator(
        &self,
        declaration: &Declaration,
        open: usize,
    ) -> Option<NestedDeclarator> {
        let has_suffix = matches!(self.tag(self.skip(open)), Tag::OpenParen | Tag::OpenBracket);
        let is_plausible = match declaration.candidate {
            Some(name) => has_suffix && self.tag(name.own) == Tag::Word,
            None => {
                declaration.typed != TypeSeen::No
                    && (has_suffix || declaration.context != DeclContext::Block)
            }
        };
        if is_plausible { self.inside_declarator(open) } else { None }
    }

    /// Finds the name in the group at `open`, if that has the shape of a declarator.
    pub(super) fn inside_declarator(&self, open: usize) -> Option<NestedDeclarator> {
        let mut nested = NestedDeclarator { name: None, is_pointer: false };
        let mut at = open + 1;
        for _ in 0..LOOKAHEAD {
            match self.tag(at) {
                Tag::Star | Tag::Ampersand | Tag::Caret => {
                    nested = NestedDeclarator { name: None, is_pointer: true }
                }
                Tag::Word if self.is_known_annotation(at) => {}
                Tag::Word | Tag::Operator => {
                    nested.name = self.name(at);
                    at = nested.name?.end - 1;
                }
                Tag::Attribute => at = self.skip_if(at + 1, Tag::OpenParen) - 1,
                Tag::Qualifier | Tag::Scope | Tag::Ellipsis => {}
                Tag::OpenParen if nested.name.is_none() || self.tag(at + 1) == Tag::Star => {}
                Tag::CloseParen => return (at > open + 1).then_some(nested),
                Tag::OpenParen | Tag::OpenBracket => return nested.is_pointer.then_some(nested),
                _ => return None,
            }
            at += 1;
        }
        None
    }

    fn define_nested(
        &mut self,
        declaration: &mut Declaration,
        open: usize,
        nested: NestedDeclarator,
    ) -> DeclStep {
        declaration.typed = TypeSeen::Yes;
        declaration.candidate = nested.name;
        let next = self.skip(open);
        if let Some(name) = nested.name
            && !declaration.is_typedef
            && declaration.context != DeclContext::Parameter
        {
            // `void (*handler_for(int signal))(int)` returns a pointer to a function.
            if self.tag(name.end) == Tag::OpenParen {
                let trailer = self.skip_if(self.skip_if(next, Tag::OpenParen), Tag::OpenBracket);
                return self.function_with_trailer(declaration, name, name.end, trailer);
            }
            // `int (max)(int, int)` hides from a macro of that name.
            if !nested.is_pointer && self.tag(next) == Tag::OpenParen {
                return self.function(declaration, name, next);
            }
        }
        self.object(declaration, next)
    }

    /// Whether this is Apple's `typedef NS_ENUM(Type, Name) { ... }`.
    fn is_enum_macro(&self, declaration: &Declaration, name: Name, open: usize) -> bool {
        declaration.is_typedef
            && self.tag(self.skip(open)) == Tag::OpenBrace
            && ["_ENUM", "_OPTIONS"].iter().any(|end| self.source(name.own).ends_with(end))
    }

    fn enum_macro(&mut self, declaration: &Declaration, open: usize) -> DeclStep {
        let (name, brace) = (self.partner(open) - 1, self.skip(open));
        let is_named = self.tag(name) == Tag::Word;
        let symbol =
            if is_named { self.define_word(Kind::Enum, declaration.first, name) } else { None };
        Break(self.inside(symbol, |parser| parser.enumerators(brace)))
    }
}
