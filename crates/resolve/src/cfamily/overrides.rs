//! From a method to those that it overrides, and what is left of that where a base is missing.

use std::rc::Rc;

use fathom_syntax::KindSet;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::lookup::Scope;
use super::symbols::is_function;
use super::types::{FoundDecl, RecordType, Type, TypeKind};
use super::unit::{TranslationUnit, named_in};
use crate::{Definition, Note, Session};

/// A base class whose definition is not in the corpus.
pub(super) struct MissingBase {
    class: String,
    /// As it is written, without template arguments.
    name: String,
    base: Type,
}

impl MissingBase {
    fn is_parameter(&self) -> bool {
        matches!(self.base.kind, TypeKind::Generic)
    }
}

pub(crate) fn may_override(session: &Session, candidate: &Definition, method: &Definition) -> bool {
    let unit = TranslationUnit::new(session, &candidate.file);
    let unexplained = unit.noting_budget(candidate.name(), || unit.unexplained(candidate));
    let Some((candidate, missing)) = unexplained else { return false };
    let may_override = unit.may_override(&candidate, &missing, method);
    if may_override {
        unit.note_missing(missing);
    }
    may_override
}

pub(crate) fn possibly_overridden(session: &Session, method: &Definition) -> Vec<Definition> {
    let unit = TranslationUnit::new(session, &method.file);
    let unexplained = unit.noting_budget(method.name(), || unit.unexplained(method));
    let Some((method, missing)) = unexplained else { return Vec::new() };
    let kinds = KindSet::matching(is_function);
    let mut found = Vec::new();
    if missing.iter().any(|it| !it.base.is_standard()) {
        let files =
            session.nearest_first(&method.file.path, &session.defining(method.name(), kinds));
        for file in files.into_iter().filter_map(|id| session.load(id)) {
            found.extend(named_in(&file, method.name(), kinds).filter(|it| {
                super::reads(&file)
                    && it.has_specifier("virtual")
                    && !is_override(it)
                    && unit.may_override(&method, &missing, it)
            }));
        }
    }
    if is_override(&method) || !found.is_empty() {
        unit.note_missing(missing);
    }
    found
}

impl TranslationUnit<'_> {
    /// The nearest methods of its class's bases that `method` overrides.
    pub(super) fn overridden(&self, method: &Definition) -> Vec<Definition> {
        let Some((declared, class)) = self.in_class(method) else { return Vec::new() };
        let mut overridden = Vec::new();
        for base in class.record().map(|it| self.bases(it)).unwrap_or_default().iter() {
            let hierarchy = self.hierarchy(base);
            let nearest = |must| {
                hierarchy.iter().find_map(|it| self.same_method(it.record()?, &declared, must))
            };
            // What is marked as an override has a match, even if the types cannot be compared.
            let nearest =
                nearest(false).or_else(|| is_override(&declared).then(|| nearest(true))?);
            overridden.extend(nearest.filter(|it| !overridden.contains(it) && self.is_virtual(it)));
        }
        overridden
    }

    /// The declaration of `method` in its class, and that class.
    fn in_class(&self, method: &Definition) -> Option<(Definition, Type)> {
        if !is_function(method.kind()) {
            return None;
        }
        let declared = self.first_declaration(method).unwrap_or_else(|| method.clone());
        let class = RecordType::of(&declared.class()?.into())?;
        Some((declared, class.into()))
    }

    fn is_virtual(&self, declared: &Definition) -> bool {
        declared.has_specifier("virtual")
            || is_override(declared)
            || !self.step(|| self.overridden(declared)).is_empty()
    }

    fn same_method(
        &self,
        class: &RecordType,
        method: &Definition,
        must: bool,
    ) -> Option<Definition> {
        let destructor = format!("~{}", class.name());
        let name = if method.name().starts_with('~') { &destructor } else { method.name() };
        let members = class.own_members(name).into_iter().map(|it| it.definition);
        let methods: Vec<_> = members.filter(|it| is_function(it.kind())).collect();
        self.closest(method, &methods, must)
    }

    /// The declaration of a method that overrides nothing in the corpus, if its class has missing
    /// bases whose methods it may override, and those bases.
    fn unexplained(&self, method: &Definition) -> Option<(Definition, Vec<MissingBase>)> {
        let (declared, class) = self.in_class(method)?;
        let mut missing = self.missing_bases(&class);
        missing.retain(|it| is_override(&declared) || !it.is_parameter());
        let is_unexplained = !missing.is_empty()
            && !declared.has_specifier("static")
            && self.overridden(&declared).is_empty();
        is_unexplained.then_some((declared, missing))
    }

    /// Whether one of the `missing` bases of `declared` may derive from the class of `method`.
    fn may_override(
        &self,
        declared: &Definition,
        missing: &[MissingBase],
        method: &Definition,
    ) -> bool {
        let unit = TranslationUnit::new(self.session, &method.file);
        let virtual_method = unit.noting_budget(method.name(), || {
            let (method, class) = unit.in_class(method).filter(|(it, _)| unit.is_virtual(it))?;
            Some((method, unit.missing_bases(&class)))
        });
        let Some((method, above)) = virtual_method else { return false };
        // No class derives from one that is derived from it.
        let is_below = |base: &MissingBase| {
            !base.base.is_standard() && above.iter().all(|it| it.name != base.name)
        };
        missing.iter().any(is_below)
            && method != *declared
            && self
                .noting_budget(declared.name(), || self.closest(declared, &[method], false))
                .is_some()
    }

    /// The direct and indirect bases of `class` that are not in the corpus.
    fn missing_bases(&self, class: &Type) -> Vec<MissingBase> {
        let hierarchy = self.hierarchy(class);
        hierarchy.iter().filter_map(Type::record).flat_map(|it| self.missing_bases_of(it)).collect()
    }

    /// The direct bases of `record` that are not in the corpus.
    pub(super) fn missing_bases_of(&self, record: &Rc<RecordType>) -> Vec<MissingBase> {
        let (code, bases) = (record.code(), self.bases(record));
        let all = record.written_bases().into_iter().zip(bases.iter());
        let missing = all.filter(|(_, base)| base.record().is_none());
        let describe = |(written, base): (std::ops::Range<usize>, &Type)| {
            let words = code.steps(written).filter(|&at| code.tag(at) == Tag::Word);
            let name = words.map(|at| code.text(at)).collect::<Vec<_>>().join("::");
            MissingBase { class: record.name().to_owned(), name, base: base.clone() }
        };
        missing.map(describe).collect()
    }

    pub(super) fn note_missing(&self, missing: Vec<MissingBase>) {
        // A template's parameter is no class that the index could hold.
        for it in missing.into_iter().filter(|it| !it.is_parameter()) {
            self.session.note(Note::MissingBase { class: it.class, base: it.name });
        }
    }

    /// Notes the missing bases in which the name at `word` may be declared.
    pub(super) fn note_missing_behind(&self, code: Code, word: usize) {
        self.with_budget(|| {
            let class = match (self.receiver(code, word), self.qualifier(code, word)) {
                (Some(class), _) | (_, Some(Scope::Type(class))) => class,
                (_, Some(Scope::Namespace(_))) => return,
                (None, None) => self.this(code, word),
            };
            let mut missing = self.missing_bases(&class);
            missing.retain(|it| !it.base.is_standard());
            self.note_missing(missing);
        });
    }
}

fn is_override(method: &Definition) -> bool {
    ["override", "final"].iter().any(|word| FoundDecl::from(method.clone()).has_trailer(word))
}
