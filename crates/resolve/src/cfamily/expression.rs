//! The type of an expression, read from its end, since that is where a member's name follows.

use std::ops::Range;

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::library;
use super::lookup::LookupKind;
use super::types::{Type, TypeKind};
use super::unit::TranslationUnit;
use crate::Definition;

/// Classes of binary operators, from the lowest precedence.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Precedence {
    Comma,
    Assignment,
    Condition,
    Logic,
    Arithmetic,
}

impl TranslationUnit<'_> {
    pub(super) fn expression(&self, code: Code, range: Range<usize>) -> Type {
        if range.is_empty() {
            return Type::default();
        }
        self.step(|| match self.loosest_operator(code, range.clone()) {
            Some((binary, at)) => self.binary(code, binary, range.start..at, at + 1..range.end),
            None => self.unary(code, range),
        })
    }

    fn loosest_operator(&self, code: Code, range: Range<usize>) -> Option<(Precedence, usize)> {
        // A lambda's head and the type after `new` contain punctuators that are not operators.
        if matches!(code.tag(range.start), Tag::OpenBracket | Tag::Allocation) {
            return None;
        }
        let cast_end = self.cast_end(code, range.clone());
        let mut follows_operand = false;
        let operators = code.steps(cast_end.unwrap_or(range.start)..range.end).filter_map(|at| {
            let binary = binary_operator(code, at);
            let is_infix = follows_operand;
            follows_operand = match code.text(at) {
                "++" | "--" => follows_operand,
                text => binary.is_none() && !matches!(text, "!" | "~"),
            };
            Some((binary.filter(|_| is_infix)?, at))
        });
        operators.min()
    }

    fn binary(
        &self,
        code: Code,
        binary: Precedence,
        left: Range<usize>,
        right: Range<usize>,
    ) -> Type {
        match binary {
            Precedence::Comma => self.expression(code, right),
            Precedence::Assignment => self.expression(code, left),
            Precedence::Logic => Type::builtin("bool"),
            Precedence::Condition => {
                let colon = code.seek(right.start, |tag| tag == Tag::Colon).min(right.end);
                let first = self.expression(code, right.start..colon);
                let second = self.expression(code, colon + 1..right.end);
                let is_vague = |it: &Type| {
                    !it.is_known() || matches!(it.kind, TypeKind::Builtin("nullptr" | "0"))
                };
                let differ =
                    !is_vague(&first) && !is_vague(&second) && !first.is_same_kind(&second);
                if is_vague(&first) { second } else { first.guess_if(differ) }
            }
            Precedence::Arithmetic => {
                let operand = self.expression(code, left);
                let is_difference = code.text_before(right.start) == "-" && operand.pointers > 0;
                match operand.kind {
                    _ if is_difference && self.expression(code, right).pointers > 0 => {
                        Type::builtin("long")
                    }
                    _ if operand.pointers > 0 => operand,
                    _ => operand.guess(),
                }
            }
        }
    }

    /// The position after the `(Type)` that `range` begins with, if it does.
    fn cast_end(&self, code: Code, range: Range<usize>) -> Option<usize> {
        let end = code.skip(range.start);
        let has_operand = end < range.end && !matches!(code.text(end), "." | "->" | "[");
        (code.tag(range.start) == Tag::OpenParen
            && has_operand
            && self.is_type(code, code.inside(range.start)))
        .then_some(end)
    }

    fn unary(&self, code: Code, range: Range<usize>) -> Type {
        let first = range.start;
        let operand = || self.expression(code, first + 1..range.end);
        match code.text(first) {
            "*" => self.dereferenced(&operand()),
            "&" => operand().pointer(),
            "!" => Type::builtin("bool"),
            "++" | "--" | "-" | "+" | "~" => operand(),
            "sizeof" | "alignof" => Type::builtin("unsigned long"),
            "new" if code.tag(first) == Tag::Allocation => {
                let start = code.skip_if(first + 1, Tag::OpenParen);
                self.read_type(code, start..code.seek(start, Tag::opens).min(range.end)).pointer()
            }
            "[" if code.tag(range.end - 1) == Tag::CloseBrace => {
                Type::returning(self.deduced_result(code, first))
            }
            _ if self.cast_end(code, range.clone()).is_some() => {
                self.read_type(code, code.inside(first))
            }
            _ => self.operand(code, range.end - 1),
        }
    }

    /// The type of the name, call, subscript or parenthesis that ends at `last`.
    pub(super) fn operand(&self, code: Code, last: usize) -> Type {
        let open = code.start_of(last);
        self.step(|| match code.tag(last) {
            Tag::Word => self.value(code, last),
            Tag::Literal => library::literal(code.text(last)),
            Tag::CloseParen if self.ends_operand(code, open.saturating_sub(1)) => {
                self.call_result(code, open)
            }
            Tag::CloseParen => self.expression(code, code.inside(open)),
            Tag::CloseBracket => self.subscripted(&self.operand(code, open.saturating_sub(1))),
            Tag::CloseBrace => {
                let class = code.word_ending_at(open.saturating_sub(1));
                class.map(|word| self.type_named(code, word, LookupKind::Type)).unwrap_or_default()
            }
            _ => match code.text(last) {
                "this" => self.this(code, last).pointer(),
                "true" | "false" => Type::builtin("bool"),
                "nullptr" => Type::builtin("nullptr"),
                "++" | "--" => self.operand(code, last - 1),
                _ => Type::default(),
            },
        })
    }

    /// Whether a parenthesis after `last` holds arguments.
    fn ends_operand(&self, code: Code, last: usize) -> bool {
        let open = code.start_of(last);
        match code.tag(last) {
            // The name or the parameters of a macro, before its body.
            _ if code.is_macro() && (last == 1 || open == 2 && code.has_parameters()) => false,
            Tag::Word | Tag::Type | Tag::CloseBracket => true,
            Tag::Greater => open < last,
            Tag::CloseParen => {
                !matches!(code.tag_before(open), Tag::Conditional | Tag::For)
                    && !self.is_type(code, code.inside(open))
            }
            _ => false,
        }
    }

    fn value(&self, code: Code, word: usize) -> Type {
        let receiver = self.receiver(code, word);
        let choice = self.candidates_on(code, word, receiver.as_ref());
        let Some(found) = choice.found.first() else {
            return match receiver {
                Some(receiver) => self.library_member(&receiver, code.text(word)),
                None if code.text(word) == "NULL" => Type::builtin("nullptr"),
                None => Type::default(),
            };
        };
        let aliased = receiver.as_ref().and_then(|it| self.aliased_member(&found.definition, it));
        if let Some(aliased) = aliased {
            return aliased;
        }
        let declared = self.declared_type(found);
        // Conditionals may have declared the name with several types.
        let differs = |other| !self.declared_type(other).is_same_kind(&declared);
        let is_guess = choice.found[1..].iter().any(differs);
        declared.guess_if(is_guess).const_if(receiver.is_some_and(|it| it.is_const))
    }

    /// The class whose member the name at `word` is, if `.` or `->` precedes it.
    pub(super) fn receiver(&self, code: Code, word: usize) -> Option<Type> {
        let accessor = code.accessor_before(word).filter(|&at| code.tag(at) != Tag::Scope)?;
        let object = match code.tag_before(accessor) {
            Tag::OpenBrace | Tag::Comma => self.initialised(code, code.outer(accessor)),
            _ => self.operand(code, accessor - 1),
        };
        let class =
            if code.tag(accessor) == Tag::Arrow { self.pointed_at(&object) } else { object };
        Some(Type { pointers: 0, ..class })
    }

    /// The type of what the list in the braces at `open` initialises.
    pub(super) fn initialised(&self, code: Code, open: usize) -> Type {
        if code.tag(open) != Tag::OpenBrace {
            return Type::default();
        }
        let element = || {
            Some(self.initialised(code, code.outer(open)))
                .filter(|it| it.pointers > 0)
                .unwrap_or_default()
                .pointee()
        };
        self.step(|| match code.tag_before(open) {
            Tag::OpenBrace | Tag::Comma => {
                let list = self.initialised(code, code.outer(open));
                match list.record() {
                    _ if list.pointers > 0 => list.pointee(),
                    Some(record) => (record.member_at(code, open))
                        .map(|member| self.declared_type(&member).guess_if(list.is_guess))
                        .unwrap_or_default(),
                    None => Type::default(),
                }
            }
            Tag::CloseParen => self.read_type(code, code.inside(code.outer(open - 1))),
            Tag::Jump => {
                let mut around = code.file.around(code.offset(open));
                let function = around.find(|(_, it)| it.kind == Kind::Function);
                let function = function.map(|(index, _)| Definition::of_symbol(code.file, index));
                function
                    .map(|it| self.called(&self.declared_type(&it.into())))
                    .unwrap_or_default()
                    .guess()
            }
            tag => {
                let last = (open - 1).saturating_sub(usize::from(tag == Tag::Assign));
                let declared = code.file.around(code.offset(open)).next().filter(|(_, it)| {
                    let name = code.index_from(it.name.start);
                    code.outer(name) == code.outer(open)
                        && code.seek(name, |tag| tag == Tag::OpenBrace) == open
                });
                match declared {
                    Some((index, _)) => {
                        self.declared_type(&Definition::of_symbol(code.file, index).into())
                    }
                    None if tag != Tag::Assign => self.operand(code, code.closer(open)),
                    None if matches!(
                        code.tag_before(code.start_of(last)),
                        Tag::OpenBrace | Tag::Comma
                    ) =>
                    {
                        element()
                    }
                    None => self.operand(code, last),
                }
            }
        })
    }
}

fn binary_operator(code: Code, at: usize) -> Option<Precedence> {
    Some(match code.text(at) {
        "," => Precedence::Comma,
        "?" => Precedence::Condition,
        "<" if code.opens_arguments(at) => return None,
        ">" if code.tag(at + 1) == Tag::Greater || code.tag_before(at) == Tag::Greater => {
            Precedence::Arithmetic
        }
        "&&" | "||" | "==" | "!=" | "<" | ">" | "<=" | ">=" => Precedence::Logic,
        "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" => Precedence::Arithmetic,
        _ if code.is_assignment(at) => Precedence::Assignment,
        _ => return None,
    })
}
