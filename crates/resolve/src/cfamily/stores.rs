//! Where a value is stored: by an assignment, or by a designated or positional initializer.

use std::ops::Range;

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::lookup::LookupKind;
use super::types::{FoundDecl, RecordType, TypeKind, guesses_if};
use super::unit::TranslationUnit;
use crate::Definition;

/// The most lexemes and groups that are passed on the way from a name to the start of its value.
const MAX_SCAN: usize = 512;

/// What an expression may evaluate to.
#[derive(Default)]
pub(super) struct Values {
    /// The last word of each plain name.
    pub(super) names: Vec<usize>,
    /// Whether it may also be something else, such as a member or the result of a call.
    pub(super) is_computed: bool,
}

impl TranslationUnit<'_> {
    /// The members and variables that get the value which begins at `start`.
    pub(super) fn destinations(&self, code: Code, start: usize) -> Vec<FoundDecl> {
        self.step(|| match code.tag_before(start) {
            Tag::Assign => self.assigned(code, start - 1),
            Tag::OpenBrace | Tag::Comma => {
                let open = code.outer(start);
                let list = self.initialised(code, open);
                match (&list.kind, list.pointers) {
                    (TypeKind::Record(record), 0) => {
                        guesses_if(Vec::from_iter(record.member_at(code, start)), list.is_guess)
                    }
                    (TypeKind::Callable(_), _) | (_, 1..) => self.destinations(code, open),
                    _ => Vec::new(),
                }
            }
            _ => Vec::new(),
        })
    }

    /// What stands before the `=` at `assign`, and before any earlier one of a chain.
    fn assigned(&self, code: Code, assign: usize) -> Vec<FoundDecl> {
        if let Some(declared) = code.declared_before(assign) {
            return vec![declared.into()];
        }
        let mut last = assign.saturating_sub(1);
        while code.tag(last) == Tag::CloseBracket {
            last = code.start_of(last).saturating_sub(1);
        }
        match code.tag(last) {
            Tag::Word => {
                let mut found = self.objects_at(code, last);
                let first = code.operand_start(last);
                if code.tag_before(first) == Tag::Assign && code.tag(first) != Tag::OpenBrace {
                    found.extend(self.destinations(code, first));
                }
                found
            }
            // `[index] = value` in the list of an array.
            Tag::OpenBrace | Tag::Comma => self.destinations(code, code.outer(assign)),
            _ => Vec::new(),
        }
    }

    /// What the name at `word` stands for. For a member of an unknown type, each of its name.
    pub(super) fn objects_at(&self, code: Code, word: usize) -> Vec<FoundDecl> {
        let receiver = match code.initialised_tag(word) {
            Some(tag) => Some(self.type_named(code, tag, LookupKind::Tag)),
            None => self.receiver(code, word),
        };
        let found = self.candidates_on(code, word, receiver.as_ref()).found;
        if !found.is_empty() || receiver.is_none() {
            return found;
        }
        let same_named = self.same_named(code.text(word));
        let members =
            same_named.iter().filter(|it| it.kind() == Kind::Member && super::reads(&it.file));
        members.map(|it| FoundDecl::from(it.clone()).guess_if(true)).collect()
    }

    /// The value of an assignment or the item of a list that the word at `word` is part of.
    pub(super) fn stored_value(&self, code: Code, word: usize) -> Option<Range<usize>> {
        let (mut at, mut start) = (word, word);
        for _ in 0..MAX_SCAN {
            let (open, before) = (code.outer(at), code.tag_before(start));
            let is_first = start <= open + 1
                || matches!(before, Tag::Assign | Tag::Comma | Tag::Semicolon | Tag::CloseBrace);
            if !is_first {
                start = code.start_of(start - 1);
            } else if before == Tag::Assign || code.tag(open) == Tag::OpenBrace {
                return Some(start..code.seek(at, |tag| tag == Tag::Comma));
            } else if code.tag(open) == Tag::OpenParen {
                (at, start) = (open, open);
            } else {
                return None;
            }
        }
        self.skip_step();
        None
    }
}

impl Code<'_> {
    /// The value that begins at `start`, or if that is a list, the values in it at any depth.
    pub(super) fn stored_values(self, start: usize) -> Vec<Range<usize>> {
        let mut waiting =
            Vec::from_iter(std::iter::once(start..self.seek(start, |tag| tag == Tag::Comma)));
        let mut values = Vec::new();
        while let Some(item) = waiting.pop() {
            let assign = self.steps(item.clone()).filter(|&at| self.tag(at) == Tag::Assign).last();
            let start = assign.map_or(item.start, |at| at + 1);
            match self.tag(start) {
                Tag::OpenBrace => waiting.extend(self.items(self.inside(start)).into_iter().rev()),
                _ => values.push(start..item.end),
            }
        }
        values
    }

    /// Looks through parentheses, casts, `&` and `?:`.
    pub(super) fn values(self, range: Range<usize>) -> Values {
        // No function can be called in a static table, so `pm_ptr(resume)` there is a macro.
        let is_listed = self.tag(range.end) != Tag::Semicolon;
        let mut values = Values::default();
        let mut waiting = vec![range];
        while let Some(Range { start, end }) = waiting.pop() {
            if start >= end {
                continue;
            }
            let next = self.skip(start);
            let is_group = self.tag(start) == Tag::OpenParen;
            let is_wrapper = is_listed
                && self.tag(start) == Tag::Word
                && self.tag(next) == Tag::OpenParen
                && self.skip(next) == end;
            if let Some(question) = self.steps(start..end).find(|&at| self.text(at) == "?") {
                let colon = self.seek(question, |tag| tag == Tag::Colon).min(end);
                let first =
                    if colon == question + 1 { start..question } else { question + 1..colon };
                waiting.extend([colon + 1..end, first]);
            } else if is_group && next == end {
                waiting.push(self.inside(start));
            } else if is_wrapper {
                waiting.extend(self.items(self.inside(next)).pop());
            } else if self.text(start) == "&"
                || is_group && self.accessor_before(next + 1).is_none()
            {
                waiting.push(next..end);
            } else if self.last_word(start) == Some(end - 1) {
                values.names.push(end - 1);
            } else {
                values.is_computed |= next < end;
            }
        }
        values
    }

    /// The variable or member whose initializer begins with the `=` at `assign`.
    fn declared_before(self, assign: usize) -> Option<Definition> {
        let (index, symbol) = self.file.around(self.offset(assign)).next()?;
        let is_own = matches!(symbol.kind, Kind::Variable | Kind::Member | Kind::Local)
            && self.outer(self.index_from(symbol.extent.start)) == self.outer(assign);
        is_own.then(|| Definition::of_symbol(self.file, index))
    }

    /// The `tag` of `struct tag name = { .word = … }`, or of an array of such. Reading it here spares
    /// a lookup, and works in a macro, where the variable has no symbol.
    pub(super) fn initialised_tag(self, word: usize) -> Option<usize> {
        let begins_item = |at: usize| matches!(self.tag_before(at), Tag::OpenBrace | Tag::Comma);
        if self.text_before(word) != "." || !begins_item(word - 1) {
            return None;
        }
        let is_element = begins_item(self.outer(word));
        let open = if is_element { self.outer(self.outer(word)) } else { self.outer(word) };
        let assign = open.checked_sub(1).filter(|&at| self.tag(at) == Tag::Assign)?;
        let earlier = |&at: &usize| Some(self.start_of(at.checked_sub(1)?));
        let is_in_head = |&at: &usize| {
            matches!(self.tag(at), Tag::Word | Tag::Qualifier | Tag::Struct | Tag::OpenBracket)
                || self.text(at).starts_with('#')
        };
        let mut head = std::iter::successors(earlier(&assign), earlier).take_while(is_in_head);
        let is_array = head.clone().any(|at| self.tag(at) == Tag::OpenBracket);
        let keyword = head.find(|&at| self.tag(at) == Tag::Struct)?;
        (is_array == is_element && self.tag(keyword + 1) == Tag::Word).then_some(keyword + 1)
    }
}

impl RecordType {
    /// The member that the item at `start`, in a list that initializes this record, gives a value.
    pub(super) fn member_at(&self, code: Code, start: usize) -> Option<FoundDecl> {
        let members = self.data_members();
        let open = code.outer(start);
        let commas = code.steps(open + 1..start).filter(|&at| code.tag(at) == Tag::Comma);
        let mut index = 0;
        for item in [open].into_iter().chain(commas).map(|at| at + 1).take_while(|&at| at < start) {
            if code.text(item) == "." {
                index =
                    members.iter().position(|it| it.definition.name() == code.text(item + 1))?;
            }
            index += 1;
            members.get(index)?;
        }
        members.into_iter().nth(index)
    }

    /// The members that a list initializes, in order. An anonymous union counts as its first one.
    fn data_members(&self) -> Vec<FoundDecl> {
        let code = self.code();
        let mut members = Vec::new();
        let mut last_nested = None;
        for (index, _) in self.symbols().filter(|(_, it)| it.kind == Kind::Member) {
            let member = FoundDecl::within(code, Definition::of_symbol(&self.file, index));
            let braces = code.braces_around(member.word());
            let nested = braces.take_while(|&brace| brace > self.body).last();
            let counts = nested.is_none_or(|brace| {
                nested != last_nested
                    && code.tag_before(brace).is_record()
                    && code.tag(code.skip(brace)) == Tag::Semicolon
            });
            last_nested = nested;
            if counts && !member.definition.has_specifier("static") {
                members.push(member);
            }
        }
        members
    }
}
