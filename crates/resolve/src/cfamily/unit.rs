//! A translation unit: the program as one file sees it, with memo tables and a work budget.

use std::cell::{Cell, OnceCell, RefCell};
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use fathom_syntax::KindSet;
use foldhash::{HashMap, HashSet};

use super::closure::closure;
use super::lookup::{LookupKind, Scope};
use super::namespaces::Globals;
use super::symbols::NON_LOCAL;
use super::types::{Bindings, FoundDecl, RecordKey, Type};
use crate::{Definition, File, FileId, Note, Session};

/// The deepest nesting of steps, which bounds the stack.
const MAX_DEPTH: u32 = 80;
/// The most steps for one name.
const MAX_STEPS: u32 = 20_000;
/// So many files are opened to learn which kinds of symbol they have under a name.
const FEW_DEFINING_FILES: usize = 6;

pub(super) type Memo<K, V> = RefCell<HashMap<K, V>>;

/// One origin file and its include closure. The sibling modules add the language's rules as
/// methods.
pub(super) struct TranslationUnit<'a> {
    pub(super) session: &'a Session<'a>,
    pub(super) origin: Arc<File>,
    pub(super) memos: Memos,
    closure: OnceCell<HashSet<FileId>>,
    depth: Cell<u32>,
    steps: Cell<u32>,
    /// How many steps were skipped because a limit was reached.
    skipped_steps: Cell<u32>,
}

#[derive(Default)]
pub(super) struct Memos {
    pub(super) globals: Memo<String, Rc<Globals>>,
    pub(super) macros: Memo<String, Rc<[Definition]>>,
    pub(super) same_named: Memo<String, Rc<[Definition]>>,
    pub(super) types: Memo<(Definition, Bindings), Type>,
    pub(super) bases: Memo<RecordKey, Rc<[Type]>>,
    pub(super) bases_being_read: Cell<u32>,
    pub(super) qualifiers: Memo<Definition, Option<Scope>>,
    pub(super) complete_types: Memo<Definition, Option<FoundDecl>>,
    pub(super) generated: Memo<String, Rc<[Definition]>>,
    pub(super) members: Memo<(RecordKey, String, LookupKind), Rc<[FoundDecl]>>,
    /// The macros that are called directly in a class's body.
    pub(super) class_macros: Memo<(FileId, usize), Rc<[Definition]>>,
    pub(super) types_outside_closure: Memo<String, Option<FoundDecl>>,
    /// Whether a macro uses the parameter at this index as a member name.
    pub(super) member_parameters: Memo<(Definition, usize), bool>,
    pub(super) headers_with_usings: OnceCell<Vec<Arc<File>>>,
}

impl<'a> TranslationUnit<'a> {
    pub(super) fn new(session: &'a Session<'a>, origin: &Arc<File>) -> TranslationUnit<'a> {
        let (memos, closure, depth, steps, skipped_steps) = Default::default();
        TranslationUnit {
            session,
            origin: Arc::clone(origin),
            memos,
            closure,
            depth,
            steps,
            skipped_steps,
        }
    }

    /// Runs `work` with a fresh budget of steps, and returns whether that was enough.
    pub(super) fn with_budget<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        self.steps.set(0);
        let skipped_steps = self.skipped_steps.get();
        (work(), self.skipped_steps.get() == skipped_steps)
    }

    /// Runs `work` for `name` with a fresh budget, and leaves a note if that was not enough.
    pub(super) fn noting_budget<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let (result, is_complete) = self.with_budget(work);
        if !is_complete {
            self.session.note(Note::Limit(too_complex(name)));
        }
        result
    }

    /// Records that a limit left some work undone, so that the answer is not taken as resolved.
    pub(super) fn skip_step(&self) {
        self.skipped_steps.update(|count| count.wrapping_add(1));
    }

    /// Runs `work`, or returns the default if a limit is reached. Every recursion passes through
    /// here.
    pub(super) fn step<T: Default>(&self, work: impl FnOnce() -> T) -> T {
        if self.depth.get() >= MAX_DEPTH || self.steps.get() >= MAX_STEPS {
            self.skip_step();
            return T::default();
        }
        self.steps.update(|steps| steps + 1);
        self.depth.update(|depth| depth + 1);
        let result = work();
        self.depth.update(|depth| depth - 1);
        result
    }

    /// A memoised step. A recursive call for the same key gets the default, which ends cycles.
    pub(super) fn memoised<K: Clone + Eq + Hash, V: Clone + Default>(
        &self,
        memo: &Memo<K, V>,
        key: K,
        work: impl FnOnce() -> V,
    ) -> V {
        if let Some(value) = memo.borrow().get(&key) {
            return value.clone();
        }
        memo.borrow_mut().insert(key.clone(), V::default());
        let skipped_steps = self.skipped_steps.get();
        let value = self.step(work);
        match self.skipped_steps.get() == skipped_steps {
            true => memo.borrow_mut().insert(key, value.clone()),
            false => memo.borrow_mut().remove(&key),
        };
        value
    }

    pub(super) fn closure(&self) -> &HashSet<FileId> {
        self.closure.get_or_init(|| closure(self.session, &self.origin))
    }

    pub(super) fn sees(&self, file: FileId) -> bool {
        file == self.origin.id || self.closure().contains(&file)
    }

    /// The symbols of this name and these kinds in the files that the origin sees, its own first.
    /// None of the kinds may be local.
    pub(super) fn visible(&self, name: &str, kinds: KindSet) -> Vec<Definition> {
        // One look at the postings serves every kind, where few files define the name.
        let mut defining = self.session.defining(name, *NON_LOCAL);
        if defining.len() > FEW_DEFINING_FILES {
            defining = self.session.defining(name, kinds);
        }
        let headers = defining.iter().filter(|&&id| id != self.origin.id && self.sees(id));
        let mut files: Vec<_> = headers.filter_map(|&id| self.session.load(id)).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        [&self.origin]
            .into_iter()
            .chain(&files)
            .flat_map(|file| named_in(file, name, kinds))
            .collect()
    }
}

pub(super) fn too_complex(name: &str) -> String {
    format!("the declarations behind {name} are too many or too deeply nested to be read in full")
}

pub(super) fn named_in<'a>(
    file: &'a Arc<File>,
    name: &'a str,
    kinds: KindSet,
) -> impl Iterator<Item = Definition> {
    let symbols = file.symbols_named(name).filter(move |(_, symbol)| kinds.contains(symbol.kind));
    symbols.map(|(index, _)| Definition::of_symbol(file, index))
}
