//! From a declaration to its definition and back.

use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;

use super::identity::is_in_anonymous_namespace;
use super::lookup::{LookupKind, Scope};
use super::signature::Parameter;
use super::symbols::{is_cxx, is_function, is_record, is_source, namespace_of, only};
use super::types::{FoundDecl, Type, TypeKind};
use super::unit::{TranslationUnit, named_in};
use super::variants::is_weak;
use crate::proximity::stem;
use crate::reading::is_other_test;
use crate::{Definition, FileId};

/// How many files are opened for a method's definition before it pays to search for `Class::name`.
const FILES_TRIED_FIRST: usize = 12;

impl TranslationUnit<'_> {
    /// The declaration that `definition` implements, among those visible in its file.
    pub(super) fn first_declaration(&self, definition: &Definition) -> Option<Definition> {
        let name = definition.name();
        let is_free_function = definition.kind() == Kind::Function && definition.class().is_none();
        let found = match self.written_scope(definition) {
            Some(Scope::Type(class)) => class.record()?.own_members(name),
            Some(scope) => self.lookup_in(&scope, name, LookupKind::Any),
            None if is_free_function && is_cxx(&definition.file) => {
                let namespace = namespace_of(&definition.file, definition.index());
                self.globals(name).matching(LookupKind::Any, |path| path == namespace)
            }
            None => return None,
        };
        let declarations: Vec<_> = (found.into_iter().map(|it| it.definition))
            .filter(|it| it.kind().is_declaration() || it.kind() == Kind::Member)
            .filter(|it| it.is_tag() == definition.is_tag())
            .filter(|it| it.file.id == definition.file.id || !definition.has_specifier("static"))
            .collect();
        self.closest(definition, &declarations, definition.qualifier().is_some())
    }

    /// The visible declarations of a function or variable that the origin file defines.
    pub(super) fn declarations(&self, definition: &Definition) -> Vec<Definition> {
        if definition.qualifier().is_some() {
            return Vec::from_iter(self.first_declaration(definition));
        }
        if !matches!(definition.kind(), Kind::Function | Kind::Variable) {
            return Vec::new();
        }
        let entity = self.entity(definition);
        let mut declarations =
            self.visible(definition.name(), KindSet::matching(Kind::is_declaration));
        declarations.retain(|it| super::entity(self.session, it).is(&entity));
        declarations
    }

    /// The definitions of what `declaration` declares, best first, from anywhere in the corpus.
    pub(super) fn definitions(&self, declaration: &Definition) -> Vec<Definition> {
        let kinds = match declaration.kind() {
            Kind::Prototype => only(Kind::Function),
            Kind::Declaration if declaration.is_tag() => KindSet::matching(is_record),
            Kind::Declaration => only(Kind::Variable),
            Kind::Member if declaration.has_specifier("static") => only(Kind::Variable),
            _ => return Vec::new(),
        };
        let is_unique = declaration.class().is_some() || declaration.is_tag();
        let mut definitions = Vec::new();
        let mut files = self.defining_files(declaration, kinds);
        let rest = files.split_off(files.len().min(FILES_TRIED_FIRST));
        let rest = std::iter::once(rest).flat_map(|rest| self.qualifying(rest, declaration));
        for file in files.into_iter().chain(rest).filter_map(|id| self.session.load(id)) {
            let same_named = named_in(&file, declaration.name(), kinds);
            definitions.extend(
                same_named.filter(|it| super::reads(&file) && self.defines(it, declaration)),
            );
            if is_unique && !definitions.is_empty() {
                break;
            }
        }
        // The linker takes a strong definition before a weak one.
        let is_foreign = |it: &Definition| self.session.is_foreign(&self.origin.path, it.file.id);
        let is_test = |it: &Definition| is_other_test(&self.origin.path, &it.file.path);
        definitions.sort_by_cached_key(|it| (is_foreign(it), is_test(it), is_weak(it)));
        self.likeliest_first(&mut definitions);
        definitions
    }

    /// Those of `files` that write the name of a member after that of its class. If `declaration`
    /// is no member, all of them.
    fn qualifying(&self, mut files: Vec<FileId>, declaration: &Definition) -> Vec<FileId> {
        let Some(class) = declaration.class().filter(|_| !files.is_empty()) else { return files };
        let found = FoundDecl::from(class.clone());
        if found.code().templates_around(found.word()).next().is_none() {
            let name = format!("{}::{}", class.name(), declaration.name());
            let qualifying = self.session.mentioning(&name);
            files.retain(|id| qualifying.binary_search(id).is_ok());
        }
        files
    }

    fn defines(&self, definition: &Definition, declaration: &Definition) -> bool {
        let is_private =
            || definition.has_specifier("static") || is_in_anonymous_namespace(definition);
        let is_qualified = definition.qualifier().is_some();
        let is_overload = || {
            self.closest(definition, &overloads_beside(declaration), is_qualified).as_ref()
                == Some(declaration)
        };
        may_be_in(definition, &declaration.written_container())
            && (is_qualified || declaration.class().is_none() || declaration.is_tag())
            && (definition.file.id == declaration.file.id
                || !is_private()
                || self.sees(definition.file.id))
            && (declaration.kind() != Kind::Prototype || is_overload())
    }

    /// The files that may define what `declaration` declares, in the order to try them.
    fn defining_files(&self, declaration: &Definition, kinds: KindSet) -> Vec<FileId> {
        let (own, class) = (&declaration.file, declaration.class());
        if class.is_none() && is_source(&own.path) && declaration.has_specifier("static") {
            return vec![own.id];
        }
        let mut files = self.session.defining(declaration.name(), kinds).to_vec();
        if let Some(class) = class.as_ref().filter(|_| files.len() > 2) {
            let users = self.session.using(class.name());
            files.retain(|id| users.binary_search(id).is_ok());
        }
        // A method is defined near its class, but of several free functions the caller's nearest is
        // meant.
        let from = if class.is_some() { own } else { &self.origin };
        let mut files = self.session.nearest_first(&from.path, &files);
        let is_twin = |id: FileId| stem(&self.session.path(id)) == stem(&own.path);
        files.sort_by_cached_key(|&id| {
            let is_foreign = self.session.is_foreign(&from.path, id);
            let is_test = self.session.corpus.path(id).is_test();
            (id != own.id, id != self.origin.id, is_foreign, is_test, !is_twin(id))
        });
        files
    }

    /// The definition of a class that a lookup found only as a forward declaration.
    pub(super) fn complete_type(&self, declaration: &FoundDecl) -> Option<FoundDecl> {
        let mut found =
            self.memoised(&self.memos.complete_types, declaration.definition.clone(), || {
                let definition = self.definitions(&declaration.definition).into_iter().next()?;
                // Another source file may have its own class of that name.
                let is_guess = is_source(&definition.file.path)
                    && !self.sees(definition.file.id)
                    && self.session.defining(definition.name(), KindSet::matching(is_record)).len()
                        > 1;
                Some(FoundDecl::from(definition).guess_if(is_guess))
            })?;
        found.bindings = declaration.bindings.clone();
        Some(found.guess_if(declaration.is_guess))
    }

    /// The one of `others` that has the signature of `function`. If one `must` match, the most
    /// similar.
    pub(super) fn closest(
        &self,
        function: &Definition,
        others: &[Definition],
        must: bool,
    ) -> Option<Definition> {
        if !is_function(function.kind()) || !is_cxx(&function.file) {
            return others.first().cloned();
        }
        let function = FoundDecl::from(function.clone());
        let distance = |other: FoundDecl| {
            let (own, theirs) = (function.signature(), other.signature());
            let respelled: Vec<_> =
                (0..own.len()).filter(|&at| own.get(at) != theirs.get(at)).collect();
            if own.len() != theirs.len() {
                return None;
            }
            let differing =
                respelled.iter().filter(|&&at| !self.may_be_alike(&function, &other, at)).count();
            let is_other_twin = other.is_const_method() != function.is_const_method();
            (must || differing == 0).then_some((differing, respelled.len(), is_other_twin))
        };
        let distances = others.iter().filter_map(|it| Some((distance(it.clone().into())?, it)));
        distances.min_by_key(|&(distance, _)| distance).map(|(_, it)| it.clone())
    }

    /// Whether parameter `index` of two functions may be the same type, spelled differently.
    fn may_be_alike(&self, one: &FoundDecl, other: &FoundDecl, index: usize) -> bool {
        let read = |function: &FoundDecl| {
            let parameter: Parameter = function.parameters().into_iter().nth(index)?;
            let last = function.code().text_before(parameter.written_type.end);
            Some((last.matches('&').count(), self.parameter_type(function.code(), &parameter)))
        };
        read(one).zip(read(other)).is_none_or(|((references, one), (other_references, other))| {
            let is_shared = references > 0 || one.pointers > 0;
            references == other_references
                && (!is_shared || one.is_const == other.is_const)
                && may_be_same(&one, &other)
        })
    }
}

fn may_be_same(one: &Type, other: &Type) -> bool {
    let is_opaque = |it: &Type| match &it.kind {
        TypeKind::External(external) => external.arguments.is_empty() && external.name != "string",
        kind => matches!(kind, TypeKind::Unknown),
    };
    let are_generic = matches!((&one.kind, &other.kind), (TypeKind::Generic, TypeKind::Generic));
    let first_arguments = one.arguments().first().zip(other.arguments().first());
    is_opaque(one)
        || is_opaque(other)
        || one.pointers == other.pointers
            && (are_generic || one.is_same_kind(other))
            && first_arguments.is_none_or(|(one, other)| may_be_same(one, other))
}

/// `declaration`, followed by the other prototypes with its name and scope.
fn overloads_beside(declaration: &Definition) -> Vec<Definition> {
    let others = named_in(&declaration.file, declaration.name(), only(Kind::Prototype));
    let others = others
        .filter(|it| it != declaration && it.enclosing_scope() == declaration.enclosing_scope());
    [declaration.clone()].into_iter().chain(others).collect()
}

/// Whether `definition` belongs to `container`, given that `using` may shorten its qualifier.
fn may_be_in(definition: &Definition, container: &str) -> bool {
    let Some(qualifier) = definition.qualifier() else {
        return definition.written_container() == container;
    };
    container.strip_suffix(qualifier).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
        && container.starts_with(&namespace_of(&definition.file, definition.index()))
}
