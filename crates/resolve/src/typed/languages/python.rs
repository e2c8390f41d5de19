//! Python's modules, built-in functions and assignments.

use std::sync::OnceLock;

use fathom_syntax::tree::{Flag, Slot, Tag};
use fathom_text::IndexPath;

use super::{Rules, builtin};
use crate::typed::checker::{Checker, folders_above};
use crate::typed::lookup::Query;
use crate::typed::node::Node;
use crate::typed::types::{Item, Module, Type};

const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr \
    classmethod compile complex delattr dir divmod eval exec float format getattr globals hasattr hash \
    help hex id input int isinstance issubclass len locals map memoryview object oct open ord pow print \
    property range repr round setattr slice staticmethod str sum super vars Exception BaseException \
    KeyboardInterrupt NotImplemented StopIteration StopAsyncIteration SystemExit __name__ __file__ \
    ArithmeticError AssertionError AttributeError ConnectionError EOFError FileExistsError \
    FileNotFoundError ImportError IndexError IOError KeyError LookupError ModuleNotFoundError NameError \
    NotImplementedError OSError OverflowError PermissionError RuntimeError SyntaxError TimeoutError \
    TypeError UnicodeDecodeError UnicodeEncodeError UnicodeError ValueError ZeroDivisionError Warning \
    DeprecationWarning FutureWarning RuntimeWarning UserWarning";

pub(super) static RULES: Rules = Rules {
    library: ("python", include_str!("../library/python.txt")),
    parsed: OnceLock::new(),
    list: "list",
    future: "Awaitable",
    in_scope: |checker, query, _, scope| {
        if scope.tag() == Tag::File {
            checker.through_globs(scope, query, |_| true)
        } else {
            Vec::new()
        }
    },
    global: |checker, query| {
        let described = if query.name.starts_with(char::is_lowercase) {
            checker.in_library(query)
        } else {
            Vec::new()
        };
        if described.is_empty() { builtin(BUILTINS, query.name) } else { described }
    },
    in_module: |checker, module, query| checker.python_member(module, query),
    import_root: |checker, import, first| match (import.get(Slot::Head), first) {
        (Some(dots), _) => {
            let folder = folders_above(&import.file.path)
                .nth(dots.text().matches('.').count().saturating_sub(1));
            let package = |it| checker.python_module(it, "__init__").unwrap_or(Module::Folder(it));
            (Vec::from_iter(folder.map(package).map(Item::module)), 0)
        }
        (None, first) => (first.map_or(Vec::new(), |it| checker.python_top_module(it)), 1),
    },
    element: |checker, type_, from| {
        let listed = |name| checker.argument_as(type_, name, 0, from);
        let stepped = || {
            checker.method_result(checker.method_result(type_, "__iter__", from), "__next__", from)
        };
        listed("Iterable").or_else(|| listed("AsyncIterable")).unwrap_or_else(stepped)
    },
};

impl<'a> Checker<'a> {
    /// The module or the regular package `name` in `folder`.
    fn python_module(&self, folder: &str, name: &str) -> Option<Module<'a>> {
        let endings = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"];
        endings
            .iter()
            .find_map(|it| self.open_path(&format!("{}{name}{it}", folder.as_prefix())))
            .map(Module::Scope)
    }

    fn python_folder(&self, folder: &str, name: &str) -> Option<Module<'a>> {
        let path = folder.as_prefix() + name;
        let has_code = self
            .session
            .within(&path.as_prefix())
            .iter()
            .any(|&id| self.session.path(id).ends_with(".py"));
        has_code.then(|| Module::Folder(self.keep_text(&path)))
    }

    fn python_top_module(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let (from, name) = (&query.from.file.path, query.name);
        let is_root =
            |folder: &&str| self.file_at(&format!("{}__init__.py", folder.as_prefix())).is_none();
        let roots: Vec<&str> = folders_above(from).filter(is_root).collect();
        let is_other = |it: &Module| !matches!(it, Module::Scope(root) if root.file.id == query.from.file.id && !from.ends_with("__init__.py"));
        if let Some(near) =
            roots.iter().filter_map(|it| self.python_module(it, name)).find(is_other)
        {
            return vec![Item::module(near)];
        }
        let mut files = self.session.named("__init__.py").to_vec();
        files.retain(|&id| self.session.path(id).folder().file_name() == name);
        files.extend(self.session.named(&format!("{name}.py")).iter());
        let root_of = |id| {
            let path = self.session.path(id);
            let is_package = path.ends_with("__init__.py");
            (if is_package { path.folder().folder() } else { path.folder() }.to_owned(), is_package)
        };
        let mut others: Vec<_> =
            self.session.nearest_first(from, &files).into_iter().map(root_of).collect();
        others.retain(|it| is_root(&it.0.as_str()));
        let installed = others
            .iter()
            .find(|(root, is_package)| *is_package || matches!(root.file_name(), "src" | "lib"));
        let module = installed
            .and_then(|it| self.python_module(&it.0, name))
            .or_else(|| roots.iter().find_map(|it| self.python_folder(it, name)));
        match module {
            Some(module) => vec![Item::module(module)],
            // A script elsewhere may be on the path.
            None if !others.is_empty() => vec![Item::of(Type::Unknown)],
            None => vec![Item::module(Module::Outside(name))],
        }
    }

    pub(in crate::typed) fn python_submodule(
        &self,
        package: Module<'a>,
        query: Query<'a>,
    ) -> Vec<Item<'a>> {
        let folder = match package {
            Module::Outside(_) => return vec![Item::module(package)],
            Module::Scope(root) if root.file.path.file_name().starts_with("__init__.") => {
                root.file.path.folder()
            }
            Module::Folder(folder) => folder,
            _ => return Vec::new(),
        };
        Vec::from_iter(
            self.python_module(folder, query.name)
                .or_else(|| self.python_folder(folder, query.name))
                .map(Item::module),
        )
    }

    fn python_member(&self, module: Module<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let own = match module {
            Module::Scope(root) => self.remember(&self.exports, (root, query.name, 0), || {
                let found = self.items(root.declared(query.name).collect(), query, &[]);
                self.keep(if found.is_empty() {
                    self.through_globs(root, query, |_| true)
                } else {
                    found
                })
            }),
            _ => &[],
        };
        if own.iter().all(|it| it.is_unknown()) {
            self.python_submodule(module, query)
        } else {
            own.to_vec()
        }
    }

    /// Those assignments among `items` that may give its value to the name `from`.
    pub(in crate::typed) fn python_reaching(
        &self,
        items: &[Item<'a>],
        from: Node<'a>,
    ) -> Vec<Item<'a>> {
        let is_annotated = |it: &&Item| {
            it.declaration().is_some_and(|it| it.get(Slot::Type).is_some() && !it.has(Flag::Enter))
        };
        if let Some(annotated) = items.iter().find(is_annotated) {
            return vec![*annotated];
        }
        // A function may run after any assignment that stands outside it.
        let home = |it: Node<'a>| it.enclosing(Tag::Function).unwrap_or(it.root());
        let is_earlier = |it: &&Item<'a>| {
            it.declaration()
                .is_some_and(|it| home(it) == home(from) && it.span().end <= from.span().start)
        };
        let mut reaching = Vec::new();
        for item in items.iter().rev().filter(is_earlier).filter(|_| from.tag() == Tag::Name) {
            reaching.push(*item);
            if item.declaration().and_then(Node::parent).is_some_and(|it| it.contains(from)) {
                break;
            }
        }
        let Some(earliest) = reaching.last().and_then(|it| it.name) else { return items.to_vec() };
        // What a loop assigns further down is there in its next round.
        let loops = from.ancestors().filter(|it| it.tag() == Tag::Loop && !it.contains(earliest));
        if let Some(repeated) = loops.last() {
            reaching.extend(items.iter().filter(|it| {
                it.name.is_some_and(|it| repeated.contains(it))
                    && it.declaration().is_some_and(|it| it.span().start > from.span().start)
            }));
        }
        reaching
    }

    /// What an attribute that is declared as `type_` gives, which may be a descriptor.
    pub(in crate::typed) fn python_described(&self, type_: Type<'a>, name: Node<'a>) -> Type<'a> {
        let is_attribute =
            name.declaration().tag() == Tag::Let && name.declaration().owner().is_some();
        let (Type::Instance(class, env), true) = (type_, is_attribute) else { return type_ };
        let results = class
            .declared("__get__")
            .filter_map(|it| self.type_in(it.declaration(), Slot::Type, env));
        results.filter(|it| it.name() != class.name()).last().unwrap_or(type_)
    }

    /// The type of a set or a dictionary that is written in braces.
    pub(in crate::typed) fn python_display(&self, object: Node<'a>) -> Type<'a> {
        let entries = object.children().map(|it| it.get(Slot::Body).unwrap_or(it));
        let all = |part: fn(Node<'a>) -> Option<Node<'a>>| {
            self.union(
                entries.clone().map(|it| part(it).map_or(Type::Unknown, |it| self.value(it))),
            )
        };
        match object.first().is_none() || entries.clone().any(|it| it.tag() == Tag::Pair) {
            true => self.library_type(
                object,
                "dict",
                &[all(Node::first), all(|it| it.get(Slot::Value))],
            ),
            false => self.list_of(object, all(Some)),
        }
    }

    pub(in crate::typed) fn python_builtin(&self, call: Node<'a>) -> Option<Type<'a>> {
        let (callee, argument) = (call.first()?, call.get(Slot::None));
        match callee.last_name()?.text() {
            "super" => Some(self.intersection(self.bases(self.self_type(call, &[])))),
            "cast" if !self.meaning(callee).iter().any(|it| it.is_in_corpus()) => {
                Some(self.type_of(argument?, &[]))
            }
            "type" if callee.tag() == Tag::Name => Some(self.static_of(self.value(argument?))),
            _ => None,
        }
    }
}
