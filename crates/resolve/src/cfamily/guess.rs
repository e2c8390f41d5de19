//! The fallback when lookup finds nothing: candidates by name alone.

use std::rc::Rc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet};

use super::code::Code;
use super::overloads::Call;
use super::symbols::{NON_LOCAL, is_function, is_record, is_source};
use super::types::FoundDecl;
use super::unit::{TranslationUnit, named_in};
use crate::Definition;

impl TranslationUnit<'_> {
    /// Every visible symbol called `name`, or else those in the nearest files.
    pub(super) fn same_named(&self, name: &str) -> Rc<[Definition]> {
        self.memoised(&self.memos.same_named, name.to_owned(), || {
            let kinds = *NON_LOCAL;
            let visible = self.visible(name, kinds);
            if visible.is_empty() {
                self.session.by_name(&self.origin, name, kinds)
            } else {
                visible
            }
            .into()
        })
    }

    /// The symbols named like the word at `word`, ranked by how well each would fit there.
    pub(super) fn guesses(&self, code: Code, word: usize) -> Vec<Definition> {
        let open = code.after_word(word);
        let call = (code.tag(open) == Tag::OpenParen).then(|| Call::new(code, open, false));
        let accessor = code.accessor_before(word);
        let is_member = accessor.is_some_and(|at| code.tag(at) != Tag::Scope);
        let qualifier = accessor.filter(|_| !is_member).and_then(|at| code.word_ending_at(at - 1));
        let mut around = code.file.around(code.offset(word));
        let function = around
            .find(|(_, it)| it.kind == Kind::Function)
            .map_or("", |(_, it)| it.extent.of(&code.file.text));
        let mut guesses = self.same_named(code.text(word)).to_vec();
        if !is_member && call.is_none() {
            guesses.extend(self.generated(code, word));
        }
        guesses.sort_by_cached_key(|it| {
            let enclosing_scope = it.enclosing_scope();
            let container = it.qualifier().or(enclosing_scope.as_ref().map(Definition::name));
            let is_held = it.kind() == Kind::Member
                || enclosing_scope.as_ref().is_some_and(|it| is_record(it.kind()));
            let is_callable = |call: &Call| {
                !super::reads(&it.file) || FoundDecl::from(it.clone()).takes(call.arguments.len())
            };
            let merits = [
                super::reads(&it.file),
                qualifier.is_none_or(|at| container.is_some_and(|it| it.ends_with(code.text(at)))),
                self.sees(it.file.id),
                is_member == is_held,
                call.is_some() == is_function(it.kind()),
                !is_function(it.kind()) || call.as_ref().is_none_or(is_callable),
                it.file.id == code.file.id
                    || !is_source(&it.file.path)
                    || !it.has_specifier("static"),
                container.is_some_and(|it| function.contains(it)),
                it.kind() != Kind::Declaration,
            ];
            merits.map(|merit| !merit)
        });
        guesses
    }

    /// The nearest type of this name in a header that the origin is not known to include.
    pub(super) fn type_outside_closure(&self, name: &str) -> Option<FoundDecl> {
        self.memoised(&self.memos.types_outside_closure, name.to_owned(), || {
            let kinds = KindSet::matching(|kind| is_record(kind) || kind == Kind::Typedef);
            let nearest =
                self.session.nearest_first(&self.origin.path, &self.session.defining(name, kinds));
            let headers = nearest.into_iter().filter(|&id| !is_source(&self.session.path(id)));
            let mut files = headers.filter_map(|id| self.session.load(id));
            let is_global = |it: &Definition| {
                super::reads(&it.file)
                    && it.enclosing_scope().is_none_or(|it| it.kind() == Kind::Namespace)
            };
            let definition = files.find_map(|file| named_in(&file, name, kinds).find(is_global))?;
            Some(FoundDecl::from(definition).guess_if(true))
        })
    }
}
