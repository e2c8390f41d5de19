//! Go's packages, methods and built-in functions.

use std::sync::{Arc, OnceLock};

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Class, Kind, Symbol};
use fathom_text::IndexPath;

use super::{Rules, builtin};
use crate::typed::checker::{Checker, folders_above};
use crate::typed::lookup::Query;
use crate::typed::node::Node;
use crate::typed::scope_table::{ATTACHED, IMPORTS};
use crate::typed::types::{Env, Item, Module, Type};
use crate::{File, FileId};

const BUILTINS: &str = "any bool byte comparable complex64 complex128 error float32 float64 int int8 \
    int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr append cap clear close \
    complex copy delete imag len make max min new panic print println real recover";

pub(super) static RULES: Rules = Rules {
    library: ("golang", include_str!("../library/go.txt")),
    parsed: OnceLock::new(),
    list: "Slice",
    future: "",
    in_scope: |checker, query, _, scope| {
        checker.go_receiver_parameter(query, scope).unwrap_or_default()
    },
    global: |checker, query| checker.go_global(query),
    in_module: |checker, module, query| match module {
        Module::Folder(folder) => checker.go_package_member(folder, query),
        _ => Vec::new(),
    },
    import_root: |checker, import, _| {
        (Vec::from_iter(checker.go_package(import).map(Item::module)), 0)
    },
    element: |checker, type_, from| {
        let argument = |name| checker.argument_as(type_, name, 0, from);
        argument("Channel").or_else(|| argument("Slice")).unwrap_or(Type::Unknown)
    },
};

fn package_name<'a>(root: Node<'a>) -> &'a str {
    root.first().map_or("", Node::name)
}

fn receiver_type(method: Node) -> Option<Node> {
    method.get(Slot::Receiver)?.get(Slot::Type)
}

/// Where the receiver of `function` declares the type parameter `name`.
pub(in crate::typed) fn receiver_parameter<'a>(function: Node<'a>, name: &str) -> Option<Node<'a>> {
    let written = receiver_type(Some(function).filter(|it| it.tag() == Tag::Function)?)?;
    written.last_name()?.under(Tag::Apply)?.all(Slot::None).find(|it| it.text() == name)
}

impl<'a> Checker<'a> {
    /// The `T` that `func (s *Stack[T])` declares, as the parameter of `Stack`.
    fn go_receiver_parameter(&self, query: Query<'a>, function: Node<'a>) -> Option<Vec<Item<'a>>> {
        let argument = receiver_parameter(function, query.name)?;
        let applied = argument.parent()?;
        let index = applied.all(Slot::None).position(|it| it == argument)?;
        let class = self.meaning(applied).first()?.declaration()?;
        Some(vec![Item::declared(self.type_parameters(class).get(index)?.first()?, &[])])
    }

    fn go_global(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let root = query.from.root();
        let imports = || {
            root.listed(IMPORTS).filter(|it| it.get(Slot::Name).is_none() && !it.has(Flag::Glob))
        };
        let is_usual_name = |import: &Node| {
            let path = import.first().map_or("", Node::unquoted);
            let is_version =
                |it: &&str| it.strip_prefix('v').is_some_and(|it| it.parse::<u32>().is_ok());
            let last =
                path.rsplit('/').find(|it| *it == query.name || !is_version(it)).unwrap_or(path);
            last.trim_start_matches("go-").split(['.', '-']).next() == Some(query.name)
        };
        let is_head = query.from.slot() == Slot::Head;
        if let Some(package) =
            imports().find(is_usual_name).filter(|_| is_head).and_then(|it| self.go_package(it))
        {
            return vec![Item::module(package)];
        }
        let mut found = if root.is_library() {
            Vec::new()
        } else {
            self.go_package_member(root.file.path.folder(), query)
        };
        found.extend(self.through_globs(root, query, |_| found.is_empty()));
        if found.is_empty() {
            found = builtin(BUILTINS, query.name);
        }
        let is_named = |it: &Module<'a>| matches!(it, Module::Folder(folder) if self.go_files(folder).first().and_then(|&it| self.open(it)).map(package_name) == Some(query.name));
        if found.is_empty() && is_head {
            found.extend(
                imports().filter_map(|it| self.go_package(it)).find(is_named).map(Item::module),
            );
        }
        found
    }

    /// The files of a package, without its tests.
    pub(in crate::typed) fn go_files(&self, folder: &str) -> Vec<FileId> {
        let mut files = self.session.within(&folder.as_prefix());
        files.retain(|&id| {
            let path = self.session.path(id);
            path.folder() == folder && path.ends_with(".go") && !path.ends_with("_test.go")
        });
        files
    }

    /// The clause of the package in `folder` that has its documentation. Without one it is the
    /// clause `own`, or else the first.
    pub(in crate::typed) fn go_clause(
        &self,
        folder: &str,
        own: Option<Node<'a>>,
    ) -> Option<Node<'a>> {
        let mut files = self.go_files(folder);
        files.sort_by_key(|&id| self.session.path(id).file_name() != "doc.go");
        let clauses = files.into_iter().filter_map(|id| {
            let file = self.load(id)?;
            let clause = file.symbols.first().filter(|it| it.kind == Kind::Namespace)?;
            let name = clause.name_in(&file.text);
            own.map_or(name != "main", |it| it.text() == name).then_some((file, clause))
        });
        let is_documented = |(file, clause): &(&Arc<File>, &Symbol)| {
            let above = file.token_at(clause.extent.start.saturating_sub(2));
            above.is_some_and(|it| it.class == Class::Comment && it.span.end < clause.extent.start)
                && !file.text[..clause.extent.start as usize].ends_with("\n\n")
        };
        let first = || own.is_none().then(|| clauses.clone().next())?;
        let found = clauses.clone().find(is_documented).or_else(first);
        found.and_then(|(file, it)| Node::root_of(file)?.name_at(it.name.start)).or(own)
    }

    fn go_package(&self, import: Node<'a>) -> Option<Module<'a>> {
        let (path, from) = (import.get(Slot::Head)?.unquoted(), &import.file.path);
        let modules = self.session.nearest_first(from, &self.session.named("go.mod"));
        let in_module = |id: &FileId| {
            let file = self.load(*id)?;
            let rest = path.strip_prefix(self.manifest(file).name.as_deref()?)?;
            let rest = if rest.is_empty() { rest } else { rest.strip_prefix('/')? };
            Some((rest.len(), file.path.folder().resolve(rest)?))
        };
        let has_files = |folder: &String| !self.session.within(&folder.as_prefix()).is_empty();
        let own = modules.iter().filter_map(in_module).min_by_key(|it| it.0).map(|it| it.1);
        let is_standard = !path.split('/').next()?.contains('.');
        let folder = own.or_else(|| {
            let above = folders_above(from).flat_map(|it| {
                ["vendor/", "src/"].map(|root| format!("{}{root}{path}", it.as_prefix()))
            });
            // Without a module, the corpus may be any part of the path.
            let tails = path
                .match_indices('/')
                .map(|it| path[it.0 + 1..].to_owned())
                .filter(|_| modules.is_empty() && !is_standard);
            above.chain(modules.is_empty().then(|| path.to_owned())).chain(tails).find(has_files)
        });
        Some(folder.map_or(Module::Outside(path), |it| Module::Folder(self.keep_text(&it))))
    }

    /// The files in `folder` that define `name` and that `from` can see.
    fn go_defining(&self, folder: &str, name: &str, from: Node<'a>) -> Vec<Node<'a>> {
        let is_own = from.file.path.folder() == folder;
        let mut files = self.defining(Dialect::Go, name, |it| !it.is_local() && it != Kind::Member);
        files.retain(|&id| self.session.path(id).folder() == folder);
        let mut roots: Vec<Node> = files.into_iter().filter_map(|id| self.open(id)).collect();
        roots.retain(|&it| {
            if is_own {
                package_name(it) == package_name(from.root())
            } else {
                !package_name(it).ends_with("_test")
            }
        });
        roots.sort_by_key(|it| {
            (
                it.file.id != from.file.id,
                it.file.path.ends_with("_test.go"),
                it.file.path.contains("_windows"),
            )
        });
        roots
    }

    fn go_package_member(&self, folder: &str, query: Query<'a>) -> Vec<Item<'a>> {
        // A test's package imports the one beside it.
        let is_imported =
            query.from.slot() == Slot::Name && query.from.under(Tag::Member).is_some();
        let from = self
            .library(query.from)
            .filter(|_| is_imported && !folder.is_empty())
            .unwrap_or(query.from);
        let names = self
            .go_defining(folder, query.name, from)
            .into_iter()
            .flat_map(|it| it.declared(query.name));
        names.map(|it| Item::declared(it, &[])).collect()
    }

    pub(in crate::typed) fn go_methods(
        &self,
        class: Node<'a>,
        env: Env<'a>,
        name: &str,
    ) -> Vec<Item<'a>> {
        let roots = match class.parent() {
            Some(root) if root.tag() != Tag::File => Vec::new(),
            _ if class.is_library() => vec![class.root()],
            _ => self.go_defining(class.file.path.folder(), name, class),
        };
        let is_own = |it: &Node| {
            it.text() == name
                && receiver_type(it.declaration())
                    .and_then(Node::last_name)
                    .is_some_and(|it| it.text() == class.name())
        };
        roots
            .into_iter()
            .flat_map(|it| it.listed(ATTACHED))
            .filter(is_own)
            .map(|it| Item::declared(it, env))
            .collect()
    }

    pub(in crate::typed) fn go_builtin(&self, call: Node<'a>) -> Option<Type<'a>> {
        let (callee, argument) = (call.first()?, call.get(Slot::None)?);
        let is_builtin = || self.meaning(callee).first().is_some_and(|it| it.name.is_none());
        match callee.text() {
            "make" | "new" if is_builtin() => {
                self.type_of(argument, &[]).known().or(Some(self.value(argument)))
            }
            "append" | "min" | "max" if is_builtin() => Some(self.value(argument)),
            _ => None,
        }
    }

    /// What `range` over a `type_` gives to `pattern`.
    pub(in crate::typed) fn go_range(&self, type_: Type<'a>, pattern: Node<'a>) -> Type<'a> {
        let argument = |name, index| self.argument_as(type_, name, index, pattern);
        let yielded = || {
            let (iterator, env) = *self.signatures(type_, pattern).first()?;
            let (consumer, env) =
                *self.signatures(self.parameter_type(iterator, 0, env)?, pattern).first()?;
            Some([0, 1].map(|it| self.parameter_type(consumer, it, env).unwrap_or(Type::Unknown)))
        };
        let pair = argument("Slice", 0)
            .map(|it| [Type::External("int"), it])
            .or_else(|| Some([argument("Map", 0)?, argument("Map", 1)?]))
            .or_else(|| Some([argument("Channel", 0)?, Type::Unknown]))
            .or_else(yielded)
            .unwrap_or([if type_.is_outside() { Type::External("") } else { Type::Unknown }; 2]);
        if pattern.tag() == Tag::Tuple { self.tuple(pair) } else { pair[0] }
    }

    /// The type that the variable of a type switch has in the case around `reference`.
    pub(in crate::typed) fn go_switched(&self, reference: Node<'a>) -> Option<Type<'a>> {
        let binding = self.meaning(reference).first()?.declaration()?;
        binding.get(Slot::Value).filter(|it| it.has(Flag::ByType))?;
        let arm = reference.ancestors().find(|it| it.parent() == binding.parent())?;
        arm.get(Slot::Pattern)
            .filter(|it| !matches!(it.tag(), Tag::Tuple | Tag::Null))
            .map(|it| self.type_of(it, &[]))
    }

    /// The type whose method `method` is.
    pub(in crate::typed) fn go_owner(&self, method: Node<'a>) -> Option<Node<'a>> {
        method
            .owner()
            .or_else(|| self.meaning(receiver_type(method)?.last_name()?).first()?.declaration())
    }
}
