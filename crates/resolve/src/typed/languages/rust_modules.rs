//! Rust's modules, crates and macros.

use std::sync::OnceLock;

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_text::IndexPath;

use super::{Rules, builtin};
use crate::FileId;
use crate::proximity::stem;
use crate::typed::checker::{Checker, folders_above};
use crate::typed::lookup::{Query, Space};
use crate::typed::node::Node;
use crate::typed::scope_table::{IMPORTS, segments};
use crate::typed::types::{Item, Module};

const PRELUDE: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize String \
    Send Sync Sized Unpin Copy Clone Drop Eq PartialEq Ord PartialOrd Default From Into TryFrom TryInto \
    AsRef AsMut ToString ToOwned Extend FromIterator Fn FnMut FnOnce drop size_of";
const MACROS: &str = "assert assert_eq assert_ne cfg compile_error concat dbg debug_assert \
    debug_assert_eq debug_assert_ne env eprint eprintln format format_args include include_bytes \
    include_str matches panic print println stringify thread_local todo unimplemented unreachable vec \
    write writeln";

pub(super) static RULES: Rules = Rules {
    library: ("rust", include_str!("../library/rust.txt")),
    parsed: OnceLock::new(),
    list: "Slice",
    future: "Pending",
    in_scope: |checker, query, _, scope| match (query.name, scope.tag()) {
        ("self", Tag::File | Tag::Module) => vec![Item::module(Module::Scope(scope))],
        ("super", Tag::File | Tag::Module) => checker.rust_module_member(scope, query),
        ("self" | "super" | "crate", _) => Vec::new(),
        ("Self", Tag::Impl) => scope
            .get(Slot::Type)
            .and_then(Node::last_name)
            .filter(|it| it.text() != "Self")
            .map_or(Vec::new(), |it| checker.meaning(it.under(Tag::Member).unwrap_or(it)).to_vec()),
        ("Self", Tag::Class) => {
            Vec::from_iter(scope.get(Slot::Name).map(|it| Item::declared(it, &[])))
        }
        _ => checker.through_globs(scope, query, |it| {
            !it.ancestors().chain([it]).any(|it| it.tag() == Tag::Import && it.contains(query.from))
        }),
    },
    global: |checker, query| checker.rust_global(query),
    in_module: |checker, module, query| match module {
        Module::Scope(scope) => checker.rust_module_member(scope, query),
        _ => Vec::new(),
    },
    import_root: |checker, import, first| {
        let root =
            |it| if import.has(Flag::Path) { checker.rust_crate(it) } else { checker.lookup(it) };
        (first.map_or(Vec::new(), root), 1)
    },
    element: |checker, type_, from| checker.rust_associated(type_, "Item", from),
};

impl<'a> Checker<'a> {
    /// Whether a usual build leaves out the declaration of `name`.
    pub(in crate::typed) fn is_unlikely(&self, name: Node<'a>) -> bool {
        name.ancestors().any(|it| {
            let is_conditional = it.tag() == Tag::MacroCall
                && it.first().is_some_and(|it| it.text().starts_with("cfg"));
            let definition = it
                .first()
                .filter(|_| is_conditional)
                .and_then(|it| self.meaning(it).first()?.declaration());
            it.has(Flag::Unlikely) && it.tag() != Tag::Macro
                || definition.is_some_and(|it| it.has(Flag::Unlikely))
        })
    }

    fn rust_global(&self, query: Query<'a>) -> Vec<Item<'a>> {
        if query.name == "crate" {
            return vec![Item::module(Module::Scope(self.rust_crate_root(query.from.root())))];
        } else if query.space == Space::Macro {
            let own = self.rust_macros(query.from.root(), query);
            return if own.is_empty() { builtin(MACROS, query.name) } else { own };
        }
        let mut found = builtin(PRELUDE, query.name);
        if found.is_empty() && query.name.starts_with(char::is_uppercase) {
            found = match query.name {
                "Some" | "None" => self.rust_member(
                    self.static_of(self.library_type(query.from, "Option", &[])),
                    query,
                ),
                "Ok" | "Err" => self.rust_member(
                    self.static_of(self.library_type(query.from, "Result", &[])),
                    query,
                ),
                "Option"
                | "Result"
                | "Vec"
                | "Box"
                | "Iterator"
                | "IntoIterator"
                | "DoubleEndedIterator"
                | "ExactSizeIterator"
                | "Future" => self.in_library(query),
                _ => found,
            };
        }
        if found.is_empty()
            && (query.space == Space::Type || query.from.under(Tag::Import).is_some())
        {
            self.rust_crate(query)
        } else {
            found
        }
    }

    /// The macros called so in the package of `root`.
    fn rust_macros(&self, root: Node<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let package = self.rust_manifest(root).map_or("", |it| it.path.folder()).as_prefix();
        let mut files = self.defining(Dialect::Rust, query.name, |it| it == Kind::Macro);
        files.retain(|&id| self.session.path(id).starts_with(&package));
        let mut names = Vec::new();
        for root in self
            .session
            .nearest_first(&root.file.path, &files)
            .into_iter()
            .filter_map(|id| self.open(id))
        {
            let symbols = root.file.symbols_named(query.name).filter(|it| it.1.kind == Kind::Macro);
            names.extend(symbols.filter_map(|it| root.name_at(it.1.name.start)));
        }
        self.items(names, query, &[])
    }

    fn rust_manifest(&self, from: Node<'a>) -> Option<&'a std::sync::Arc<crate::File>> {
        folders_above(&from.file.path)
            .find_map(|it| self.load(self.file_at(&(it.as_prefix() + "Cargo.toml"))?))
    }

    fn rust_crate(&self, query: Query<'a>) -> Vec<Item<'a>> {
        if matches!(query.name, "std" | "core" | "alloc" | "proc_macro") {
            return vec![Item::module(Module::Outside(query.name))];
        }
        let own = self.rust_manifest(query.from).map(|it| self.manifest(it));
        let dependency = own.and_then(|it| it.dependencies.iter().find(|it| it.0 == query.name));
        let package = dependency.map_or(query.name, |it| &it.1);
        let manifests =
            self.session.nearest_first(&query.from.file.path, &self.session.named("Cargo.toml"));
        let root = manifests.into_iter().filter_map(|id| self.load(id)).find_map(|file| {
            let manifest = Some(self.manifest(file)).filter(|it| {
                it.name.as_deref() == Some(package)
                    || it.library_name.as_deref() == Some(query.name)
            })?;
            self.open_path(
                &file
                    .path
                    .folder()
                    .resolve(manifest.entries.first().map_or("src/lib.rs", |it| &it.1))?,
            )
        });
        Vec::from_iter(
            root.map(Module::Scope)
                .or(dependency.map(|_| Module::Outside(query.name)))
                .map(Item::module),
        )
    }

    fn rust_module_member(&self, scope: Node<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        if query.name == "super" {
            let declaration =
                if scope.tag() == Tag::File { self.rust_declaration(scope) } else { Some(scope) };
            let parent = declaration.and_then(|it| {
                it.ancestors().find(|it| matches!(it.tag(), Tag::Module | Tag::File))
            });
            return Vec::from_iter(parent.map(|it| Item::module(Module::Scope(it))));
        }
        let found = self.remember(&self.exports, (scope, query.name, query.space as u8), || {
            let mut found = self.items(
                scope.declared(query.name).filter(|&it| query.accepts(it)).collect(),
                query,
                &[],
            );
            if found.is_empty() {
                // Only what lies within a module sees its private imports.
                let is_inside = query.from.root() == scope.root()
                    || query
                        .from
                        .ancestors()
                        .chain([query.from])
                        .flat_map(segments)
                        .any(|it| matches!(it.text(), "super" | "crate"));
                found = self.through_globs(scope, query, |it| {
                    is_inside
                        || it
                            .ancestors()
                            .chain([it])
                            .any(|it| it.tag() == Tag::Import && it.has(Flag::Public))
                });
            }
            if found.is_empty()
                && matches!(query.space, Space::Macro | Space::Any)
                && scope.tag() == Tag::File
            {
                found = self.rust_macros(scope, query);
            }
            self.keep(found)
        });
        found.to_vec()
    }

    /// The scope that holds the items of `module`.
    pub(in crate::typed) fn rust_module(&self, module: Node<'a>) -> Option<Node<'a>> {
        if module.first()?.kind() != Some(Kind::Declaration) {
            return Some(module);
        }
        let (path, name) = (&module.file.path, module.name());
        let before = module.parent()?.children().take_while(|&it| it != module).last();
        if let Some(attribute) = before.filter(|it| it.tag() == Tag::Decorator) {
            return self.open_path(&path.folder().resolve(attribute.unquoted())?);
        }
        let inline = module
            .ancestors()
            .filter(|it| it.tag() == Tag::Module)
            .fold(String::new(), |inner, it| format!("{}/{inner}", it.name()));
        let below = Some(format!("{}/", path.trim_end_matches(".rs")))
            .filter(|_| !matches!(stem(path), "mod" | "lib" | "main"));
        let mut folders = below.into_iter().chain([path.folder().as_prefix()]);
        folders.find_map(|folder| {
            [".rs", "/mod.rs"]
                .iter()
                .find_map(|it| self.open_path(&format!("{folder}{inline}{name}{it}")))
        })
    }

    /// The `mod name;` that includes the file `root`.
    fn rust_declaration(&self, root: Node<'a>) -> Option<Node<'a>> {
        let path = &root.file.path;
        let name = match stem(path) {
            "lib" | "main" => return None,
            "mod" => path.folder().file_name(),
            name => name,
        };
        let among = |mut files: Vec<FileId>| {
            files.retain(|&id| {
                id != root.file.id && path.starts_with(&self.session.path(id).folder().as_prefix())
            });
            let roots =
                self.session.nearest_first(path, &files).into_iter().filter_map(|id| self.open(id));
            roots.flat_map(|it| it.listed(IMPORTS)).find(|&it| {
                it.tag() == Tag::Module
                    && (it.name() == name || it.file.text.contains("#[path"))
                    && self.rust_module(it) == Some(root)
            })
        };
        self.remember(&self.parents, root, || {
            let by_path = || among(self.session.mentioning(&format!("{}\"", path.file_name())));
            among(self.defining(Dialect::Rust, name, |it| it == Kind::Declaration)).or_else(by_path)
        })
    }

    fn rust_crate_root(&self, file: Node<'a>) -> Node<'a> {
        let parent = |&it: &Node<'a>| self.step(None, || self.rust_declaration(it)).map(Node::root);
        let top = std::iter::successors(Some(file), parent).last().unwrap_or(file);
        // A macro may declare the module.
        let path = &top.file.path;
        let is_root = matches!(stem(path), "lib" | "main") || path.contains("/bin/");
        let library = folders_above(path)
            .find(|it| it.file_name() == "src" && !is_root)
            .and_then(|it| self.open_path(&format!("{it}/lib.rs")));
        library.unwrap_or(top)
    }
}
