//! Classifies a use as a call, a write or a base, from the punctuation around it.

use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::symbols::{is_cxx, is_record};
use crate::Role;

/// A name that is a whole argument of a call, or ends one as in `f(&a->name[1])`.
pub(super) struct Argument<'a> {
    pub(super) callee: &'a str,
    /// From 0.
    pub(super) index: usize,
    /// Whether `&` takes its address.
    pub(super) is_address: bool,
}

impl<'a> Code<'a> {
    pub(super) fn role(self, word: usize) -> Role {
        let next = self.after_word(word);
        if self.is_base(word) {
            return Role::Base;
        }

        // As in `(*handler)(signal)`.
        let is_indirect = self.tag(next) == Tag::CloseParen
            && self.tag(next + 1) == Tag::OpenParen
            && self.tag(self.outer(word) + 1) == Tag::Star
            && self.tag_before(self.outer(word)) != Tag::Conditional;
        let is_constructed = || {
            is_cxx(self.file)
                && self.constructor_arguments(word).is_some_and(|at| self.tag(at).opens())
        };
        // Linux calls the first argument, and compares it with the likely targets that follow.
        let is_dispatched = || {
            self.text_before(self.outer(word)).starts_with("INDIRECT_CALL_")
                && self.argument(word).is_some_and(|it| it.index == 0)
        };
        let end = self.seek(next, |tag| tag != Tag::OpenBracket);
        if self.tag(end) == Tag::OpenParen || is_indirect || is_constructed() || is_dispatched() {
            return Role::Call;
        }
        let before = self.operand_start(word) - 1;
        let is_step = |at| matches!(self.text(at), "++" | "--");
        let is_through_pointer = self.tag(before) == Tag::Star;
        let is_written = is_step(end)
            || is_step(before) && !matches!(self.text(end), "." | "->")
            || self.is_assignment(end) && !is_through_pointer;
        if is_written { Role::Write } else { Role::Other }
    }

    /// The argument that the name at `word` is, apart from parentheses, `&` and a cast of that.
    pub(super) fn argument(self, word: usize) -> Option<Argument<'a>> {
        let mut start = self.operand_start(word);
        let mut end = self.seek(word + 1, |tag| tag != Tag::OpenBracket);
        let mut is_address = false;
        loop {
            if !is_address && self.text_before(start) == "&" {
                (is_address, start) = (true, start - 1);
                if self.tag_before(start) == Tag::CloseParen {
                    start = self.start_of(start - 1);
                }
            }
            let open = self.outer(start);
            let is_whole = self.tag(open) == Tag::OpenParen
                && matches!(self.tag_before(start), Tag::OpenParen | Tag::Comma)
                && matches!(self.tag(end), Tag::CloseParen | Tag::Comma);
            if !is_whole {
                return None;
            }
            if self.tag_before(open) == Tag::Word {
                let index = self.arguments_before(open, start);
                let is_method = matches!(self.text_before(open - 1), "." | "->");
                let callee = self.text_before(open);
                return (!is_method).then_some(Argument { callee, index, is_address });
            }
            (start, end) = (open, self.skip(open));
        }
    }

    pub(super) fn is_assignment(self, at: usize) -> bool {
        match self.text(at) {
            "==" | "!=" | "<=" | ">=" => false,
            // `>>=` is two lexemes.
            ">" => self.text(at + 1) == ">=",
            text => matches!(self.tag(at), Tag::Assign | Tag::Punctuation) && text.ends_with('='),
        }
    }

    /// Whether the word at `word` is the last of a name in a class's list of bases.
    pub(super) fn is_base(self, word: usize) -> bool {
        let before = self.name_start(word) - 1;
        let is_shaped =
            matches!(self.tag(before), Tag::Colon | Tag::Comma | Tag::Access | Tag::Specifier)
                && matches!(
                    self.tag(self.after_word(word)),
                    Tag::Comma
                        | Tag::OpenBrace
                        | Tag::Ellipsis
                        | Tag::Less
                        | Tag::Word
                        | Tag::Sign
                        | Tag::AtProperty
                        | Tag::AtEnd
                );
        let class = || self.file.around(self.offset(word)).next();
        is_shaped
            && class().is_some_and(|(_, class)| {
                let head = self.steps(self.index_from(class.name.start)..word + 1);
                is_record(class.kind)
                    && head.take_while(|&at| self.tag(at) != Tag::OpenBrace).any(|at| at == word)
            })
    }

    /// The first lexeme of `a.b[i]->word`.
    pub(super) fn operand_start(self, word: usize) -> usize {
        let mut start = word;
        while let Some(accessor) = self.accessor_before(start).filter(|&accessor| accessor > 1) {
            start = self.start_of(accessor - 1);
            while self.tag(start).opens()
                && matches!(self.tag_before(start), Tag::Word | Tag::CloseBracket)
            {
                start = self.start_of(start - 1);
            }
        }
        start.max(1)
    }
}
