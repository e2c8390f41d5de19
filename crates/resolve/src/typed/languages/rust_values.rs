//! The types of Rust's `?`, operators, macros and `_`.

use fathom_syntax::tree::Slot;

use crate::typed::checker::Checker;
use crate::typed::node::Node;
use crate::typed::types::Type;

impl<'a> Checker<'a> {
    /// The value of `type_?`.
    pub(in crate::typed) fn rust_unwrapped(&self, type_: Type<'a>) -> Type<'a> {
        match type_ {
            Type::Instance(class, &[(key, inner)]) if type_.is_library("Poll") => {
                Type::Instance(class, self.keep([(key, self.rust_unwrapped(inner))]))
            }
            _ => self.rust_unwrapped_from(type_, &["Option", "Result"]),
        }
    }

    fn rust_unwrapped_from(&self, type_: Type<'a>, wrappers: &[&str]) -> Type<'a> {
        self.each(type_, |it| match it {
            Type::Instance(_, [(_, inner), ..])
                if wrappers.iter().any(|name| it.is_library(name)) =>
            {
                *inner
            }
            _ => Type::Unknown,
        })
    }

    /// The type of `a + b` and its like, for the operators that keep the type of `a`.
    pub(in crate::typed) fn rust_operation(&self, operation: Node<'a>) -> Type<'a> {
        let first = operation.first().map_or(Type::Unknown, |it| self.value(it));
        let is_difference = operation.text().contains(" - ");
        if is_difference && matches!(first, Type::Instance(..)) { Type::Unknown } else { first }
    }

    /// `written`, in which `_` stands for what a collected iterator yields, or for part of `value`.
    pub(in crate::typed) fn rust_completed(&self, written: Type<'a>, value: Node<'a>) -> Type<'a> {
        let callee = value.first().filter(|it| it.name() == "collect");
        match (written, callee) {
            (Type::Instance(class, &[(key, Type::Unknown)]), Some(callee)) => Type::Instance(
                class,
                self.keep([(key, self.element(self.value_in(callee, Slot::Head), value))]),
            ),
            _ => {
                Some(self.value(value)).filter(|it| it.name() == written.name()).unwrap_or(written)
            }
        }
    }

    pub(in crate::typed) fn rust_macro_value(&self, call: Node<'a>) -> Type<'a> {
        let first = || self.value_in(call, Slot::None);
        match call.first().and_then(Node::last_name).map_or("", Node::text) {
            "vec" => self.library_type(call, "Vec", &[first()]),
            "ready" => self.rust_unwrapped_from(first(), &["Poll"]),
            "try" => self.rust_unwrapped(first()),
            "pin" => self.library_type(call, "Pin", &[first()]),
            "dbg" => first(),
            "format" => Type::External("String"),
            "panic" | "unreachable" | "todo" | "unimplemented" | "bail" => Type::Null,
            _ => Type::Unknown,
        }
    }
}
