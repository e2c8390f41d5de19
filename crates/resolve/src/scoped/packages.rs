//! Lookup in files, folders and namespaces.

use std::sync::Arc;

use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;

use super::code::{Code, namespace_at};
use super::imports::{Binding, Import, ImportRoot};
use super::lookup::{NameLookup, Resolution, is_top_level};
use super::rules::{ImportStyle, ScopeRules, Visibility};
use super::{entity, interoperates, names};
use crate::{Definition, File, FileId};

impl NameLookup<'_> {
    /// Looks up `container.name`. In a package, an unknown name is taken for a subpackage.
    pub(super) fn member(&self, container: &Resolution, name: &str) -> Option<Resolution> {
        self.find_in(container, name).or_else(|| match container {
            Resolution::Package(from, path) => {
                Some(Resolution::Package(Arc::clone(from), [path, &[name.to_owned()][..]].concat()))
            }
            _ => None,
        })
    }

    pub(super) fn find_in(&self, container: &Resolution, name: &str) -> Option<Resolution> {
        self.step(|| match container {
            // A Scala class and its companion object are two parts.
            Resolution::Defined(parts) => parts.iter().find_map(|part| {
                let inherited = self.inherited(part, name);
                inherited.or_else(|| self.through_imports(Code::of(&part.file), Some(part), name))
            }),
            Resolution::File(file) => self.in_file(file, name),
            Resolution::Folder(from, folder) => self.module_in(from, folder, name),
            Resolution::Package(from, path) => match ScopeRules::of(from.language).style {
                ImportStyle::Python => self.python_module(from, path, name),
                _ => self
                    .in_namespace(from, path, name)
                    .or_else(|| self.in_subspace(from, path, name)),
            },
        })
    }

    /// The package that an otherwise unknown `name` may refer to at the head of a path.
    pub(super) fn package_named(&self, code: Code<'_>, name: &str) -> Option<Resolution> {
        (code.rules.visibility == Visibility::Namespace)
            .then(|| Resolution::Package(Arc::clone(code.file), vec![name.to_owned()]))
    }

    pub(super) fn import(&self, code: Code<'_>, import: &Import) -> Option<Resolution> {
        self.import_up_to(code, import, import.path.len())
    }

    /// What the first `length` names of an import's path lead to.
    pub(super) fn import_up_to(
        &self,
        code: Code<'_>,
        import: &Import,
        length: usize,
    ) -> Option<Resolution> {
        let mut path = import.path[..length].iter().copied();
        let root = self.step(|| match import.root {
            ImportRoot::Outside => Some(Resolution::Package(Arc::clone(code.file), Vec::new())),
            ImportRoot::Up(levels) => Some(self.python_package(code.file, levels)),
            ImportRoot::Quoted(path) => self.quoted(code, path),
        })?;
        path.try_fold(root, |outer, name| self.member(&outer, code.at(name)))
    }

    fn in_file(&self, file: &Arc<File>, name: &str) -> Option<Resolution> {
        let code = Code::of(file);
        let symbols = names::symbols_named(file, name).into_iter();
        let own = symbols.filter(|(_, it)| is_top_level(file, it));
        let own = Resolution::of(own.map(|(index, _)| Definition::of_symbol(file, index)));
        // A Python package often imports a name from a submodule of that same name.
        let found = own.or_else(|| self.through_imports(code, None, name));
        found.or_else(|| match code.rules.style {
            ImportStyle::Python if file.path.ends_with("__init__.py") => {
                self.module_in(file, file.path.folder(), name)
            }
            // A module of Lua returns a table.
            ImportStyle::Include => {
                let symbols = file.symbols_named(name).filter(|(_, it)| it.qualifier.is_some());
                Resolution::of(symbols.map(|(index, _)| Definition::of_symbol(file, index)))
            }
            _ => None,
        })
    }

    /// Looks up `name` among the re-exports of a file, or of a module in it.
    fn through_imports(
        &self,
        code: Code<'_>,
        module: Option<&Definition>,
        name: &str,
    ) -> Option<Resolution> {
        let extent = match module {
            Some(module) => module.symbol().filter(|it| it.kind == Kind::Module)?.extent.end,
            None => u32::MAX,
        };
        let imports = || self.imports(code).iter().filter(move |it| it.scope.end == extent);
        let mut named =
            imports().filter(|it| it.name().is_some_and(|it| it.of(&code.file.text) == name));
        let mut wildcards = imports().filter(|it| it.binding == Binding::Everything);
        self.unless_in_progress(code.file, name, || {
            let found = named.find_map(|import| self.import(code, import));
            found.or_else(|| wildcards.find_map(|it| self.find_in(&self.import(code, it)?, name)))
        })
    }

    /// The symbols called `name` in the nearest files that pass `accepts` and are in a language
    /// that `from` can use.
    pub(super) fn candidates<'a>(
        &'a self,
        from: &'a Arc<File>,
        name: &'a str,
        accepts: impl Fn(FileId, &str) -> bool,
    ) -> impl Iterator<Item = Definition> {
        let kinds = KindSet::matching(|kind| !kind.is_local());
        let mut files = self.session.defining(name, kinds).to_vec();
        files.retain(|&id| {
            interoperates(from, self.session.language(id)) && accepts(id, &self.session.path(id))
        });
        let files = self.session.nearest_first(&from.path, &files);
        let files = files.into_iter().filter_map(|id| self.session.load(id));
        files.flat_map(move |file| {
            let symbols = file.symbols_named(name).filter(|(_, it)| !it.kind.is_local());
            symbols.map(|(index, _)| Definition::of_symbol(&file, index)).collect::<Vec<_>>()
        })
    }

    /// Looks up `name` in the namespace at `offset`, and in the outer ones where the language
    /// searches those.
    pub(super) fn in_own_namespace(
        &self,
        file: &Arc<File>,
        offset: u32,
        name: &str,
    ) -> Option<Resolution> {
        let own = namespace_at(file, offset);
        let lengths = match file.language.name() {
            "csharp" | "scala" => (0..=own.len()).rev().collect(),
            "php" => vec![own.len(), 0],
            _ => vec![own.len()],
        };
        lengths.into_iter().find_map(|length| self.in_namespace(file, &own[..length], name))
    }

    /// Looks up `path.name` relative to the namespace of `from`.
    fn in_subspace(&self, from: &Arc<File>, path: &[String], name: &str) -> Option<Resolution> {
        let inmost = from.symbols.iter().find(|it| it.kind != Kind::Namespace)?;
        let own = namespace_at(from, inmost.name.start);
        let is_relative =
            matches!(from.language.name(), "csharp" | "scala" | "php") && !path.is_empty();
        (1..=own.len()).rev().filter(|_| is_relative).find_map(|length| {
            let whole: Vec<_> =
                own[..length].iter().copied().chain(path.iter().map(String::as_str)).collect();
            self.in_namespace(from, &whole, name)
        })
    }

    /// Looks up `name` in `namespace`. If several files define it there, the nearest wins.
    fn in_namespace(
        &self,
        from: &Arc<File>,
        namespace: &[impl AsRef<str>],
        name: &str,
    ) -> Option<Resolution> {
        let is_in = |it: &Definition| {
            is_shared(it)
                && namespace_at(&it.file, it.span().start)
                    .into_iter()
                    .eq(namespace.iter().map(AsRef::as_ref))
        };
        // Most projects lay out their folders as their namespaces, which spares opening the rest.
        let last = namespace.last().map_or("", AsRef::as_ref);
        let is_likely = |path: &str| path.folder().ends_with(last);
        let mut likely = self.candidates(from, name, |_, path| is_likely(path)).filter(is_in);
        let first = likely.next();
        let first = first
            .or_else(|| self.candidates(from, name, |_, path| !is_likely(path)).find(is_in))?;
        let beside =
            first.file.symbols_named(name).map(|it| Definition::of_symbol(&first.file, it.0));
        Resolution::of(beside.filter(is_in))
    }

    /// Looks up `name` in a language whose files all share one global scope.
    pub(super) fn global(&self, from: &Arc<File>, name: &str) -> Option<Resolution> {
        let mut found: Vec<_> =
            self.candidates(from, name, |_, _| true).filter(is_shared).collect();
        let is_one = |found: &[Definition]| {
            let has_overloads = ScopeRules::of(from.language).has_overloads;
            found.iter().all(|it| {
                (has_overloads && it.file.id == found[0].file.id) || entity(it) == entity(&found[0])
            })
        };
        if !is_one(&found) {
            let included = self.included_by(from);
            let is_visible = |it: &Definition| {
                included.contains(&it.file.id) || it.file.path.folder() == from.path.folder()
            };
            if found.iter().any(is_visible) {
                found.retain(is_visible);
            }
            self.has_guessed.update(|has| has || !is_one(&found));
        }
        Resolution::of(found)
    }
}

fn is_shared(definition: &Definition) -> bool {
    definition.symbol().is_some_and(|symbol| is_top_level(&definition.file, symbol))
}
