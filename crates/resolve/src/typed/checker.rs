//! The state of one question: the files that it has opened, what it has worked out, and its budget.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;
use std::sync::Arc;

use bumpalo::Bump;
use fathom_syntax::tree::Dialect;
use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;
use foldhash::HashMap;
use typed_arena::Arena;

use super::node::Node;
use super::types::{Item, Type};
use crate::{File, FileId, Session};

/// The work that one name may take. Real code needs a hundredth of it.
const MAX_STEPS: u32 = 400_000;
/// Bounds the stack.
const MAX_DEPTH: u32 = 220;

/// The memory that a [`Checker`] lends out.
#[derive(Default)]
pub(super) struct Storage {
    arena: Bump,
    files: Arena<Arc<File>>,
}

/// Results by key. `None` marks one that is being worked out.
pub(super) type Memo<K, V> = RefCell<HashMap<K, Option<V>>>;

pub(super) struct Checker<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) arena: &'a Bump,
    storage: &'a Storage,
    opened: RefCell<HashMap<FileId, Option<&'a Arc<File>>>>,
    pub(super) meanings: Memo<Node<'a>, &'a [Item<'a>]>,
    /// By a module and a name in it.
    pub(super) exports: Memo<(Node<'a>, &'a str, u8), &'a [Item<'a>]>,
    pub(super) values: Memo<Node<'a>, Type<'a>>,
    /// The types of declared names, and the inferred results of functions.
    pub(super) inferred: Memo<Node<'a>, Type<'a>>,
    pub(super) expectations: Memo<Node<'a>, Option<Type<'a>>>,
    /// Of Rust's files.
    pub(super) parents: Memo<Node<'a>, Option<Node<'a>>>,
    /// What is stored in a variable away from its declaration, by whether that is no container.
    pub(super) stores: Memo<(Node<'a>, bool), Type<'a>>,
    /// See [`Checker::without_stores`]. That checker itself has `None`.
    plain: Option<OnceCell<Box<Checker<'a>>>>,
    users: Memo<&'a str, &'a [FileId]>,
    active: RefCell<Vec<Node<'a>>>,
    steps: Cell<u32>,
    depth: Cell<u32>,
    /// How often a result was needed for working out itself.
    cycles: Cell<u32>,
    is_exhausted: Cell<bool>,
    /// Set when a name leads into a language of the JVM that has no tree.
    pub(super) has_left_java: Cell<bool>,
}

/// A result that a cycle may have cut short.
pub(super) trait Outcome: Copy {
    const NOTHING: Self;

    fn is_nothing(self) -> bool;
}

impl Outcome for Type<'_> {
    const NOTHING: Self = Type::Unknown;

    fn is_nothing(self) -> bool {
        self.is_unknown()
    }
}

impl<T> Outcome for &[T] {
    const NOTHING: Self = &[];

    fn is_nothing(self) -> bool {
        self.is_empty()
    }
}

impl<T: Copy> Outcome for Option<T> {
    const NOTHING: Self = None;

    fn is_nothing(self) -> bool {
        self.is_none()
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new(session: &'a Session<'a>, storage: &'a Storage) -> Checker<'a> {
        Checker {
            session,
            arena: &storage.arena,
            storage,
            opened: Default::default(),
            meanings: Default::default(),
            exports: Default::default(),
            values: Default::default(),
            inferred: Default::default(),
            expectations: Default::default(),
            parents: Default::default(),
            stores: Default::default(),
            plain: Some(OnceCell::new()),
            users: Default::default(),
            active: Default::default(),
            steps: Cell::new(0),
            depth: Cell::new(0),
            cycles: Cell::new(0),
            is_exhausted: Cell::new(false),
            has_left_java: Cell::new(false),
        }
    }

    /// A checker that takes variables as they are declared. It reads the values that are stored
    /// elsewhere, which would otherwise lead on through the whole program.
    pub(super) fn without_stores(&self) -> Option<&Checker<'a>> {
        let plain =
            || Box::new(Checker { plain: None, ..Checker::new(self.session, self.storage) });
        Some(self.plain.as_ref()?.get_or_init(plain))
    }

    /// Runs `work` on a fresh budget. `None` if that did not suffice.
    pub(super) fn budgeted<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        self.steps.set(0);
        let result = work();
        (!self.is_exhausted.take()).then_some(result)
    }

    /// Runs a piece of work that may come back to itself, unless the budget is spent.
    pub(super) fn step<T>(&self, otherwise: T, work: impl FnOnce() -> T) -> T {
        if self.is_exhausted.get() || self.steps.get() >= MAX_STEPS || self.depth.get() >= MAX_DEPTH
        {
            self.is_exhausted.set(true);
            return otherwise;
        }
        self.steps.update(|it| it + 1);
        self.depth.update(|it| it + 1);
        let result = work();
        self.depth.update(|it| it - 1);
        result
    }

    /// Spends the budget, so that the name at hand is matched by name, with a note.
    pub(super) fn give_up(&self) {
        self.is_exhausted.set(true);
    }

    /// Takes a result from `memo`, or works it out. One that depends on itself is nothing there.
    pub(super) fn remember<K: Copy + Eq + Hash, V: Outcome>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        work: impl FnOnce() -> V,
    ) -> V {
        if let Some(&known) = memo.borrow().get(&key) {
            self.cycles.update(|it| it.wrapping_add(u32::from(known.is_none())));
            return known.unwrap_or(V::NOTHING);
        }
        let cycles = self.cycles.get();
        memo.borrow_mut().insert(key, None);
        let result = self.step(V::NOTHING, work);
        if self.is_exhausted.get() || self.cycles.get() != cycles && result.is_nothing() {
            memo.borrow_mut().remove(&key);
        } else {
            memo.borrow_mut().insert(key, Some(result));
        }
        result
    }

    /// Runs `work`, unless that is already under way for `key`.
    pub(super) fn unless_active(&self, key: Node<'a>, work: impl FnOnce() -> Type<'a>) -> Type<'a> {
        if self.active.borrow().contains(&key) {
            return Type::Unknown;
        }
        self.active.borrow_mut().push(key);
        let result = work();
        self.active.borrow_mut().pop();
        result
    }

    pub(super) fn keep<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&Vec::from_iter(items))
    }

    pub(super) fn keep_text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    pub(super) fn load(&self, id: FileId) -> Option<&'a Arc<File>> {
        let load = || self.session.load(id).map(|file| &*self.storage.files.alloc(file));
        *self.opened.borrow_mut().entry(id).or_insert_with(load)
    }

    pub(super) fn open(&self, id: FileId) -> Option<Node<'a>> {
        Node::root_of(self.load(id)?)
    }

    pub(super) fn file_at(&self, path: &str) -> Option<FileId> {
        self.session
            .named(path.file_name())
            .iter()
            .copied()
            .find(|&id| self.session.path(id) == path)
    }

    pub(super) fn open_path(&self, path: &str) -> Option<Node<'a>> {
        self.open(self.file_at(path)?)
    }

    /// The files of `dialect` with a symbol called `name` of a kind for which `is_wanted` holds.
    pub(super) fn defining(
        &self,
        dialect: Dialect,
        name: &str,
        is_wanted: fn(Kind) -> bool,
    ) -> Vec<FileId> {
        let mut files = self.session.defining(name, KindSet::matching(is_wanted)).to_vec();
        files.retain(|&id| self.session.language(id).tree_dialect() == Some(dialect));
        files
    }

    /// The trees of the files that are [`Checker::defining`].
    pub(super) fn roots_defining(
        &self,
        dialect: Dialect,
        name: &str,
        is_wanted: fn(Kind) -> bool,
    ) -> impl Iterator<Item = Node<'a>> {
        self.defining(dialect, name, is_wanted).into_iter().filter_map(|id| self.open(id))
    }

    /// Keeps those of `files` in which `name` is an identifier.
    pub(super) fn retain_using(&self, files: &mut Vec<FileId>, name: &'a str) {
        let users = self.using(name);
        files.retain(|id| users.binary_search(id).is_ok());
    }

    pub(super) fn using(&self, name: &'a str) -> &'a [FileId] {
        self.remember(&self.users, name, || self.keep(self.session.using(name)))
    }
}

/// The folder of `path` and those above it, down to the root, which is empty.
pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path.folder()), |it| (!it.is_empty()).then(|| it.folder()))
}
