//! The corpus as the resolvers of the languages see it: cached, and never failing.

use std::borrow::{Borrow, Cow};
use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};
use std::ops::Deref;
use std::sync::Arc;

use fathom_syntax::{KindSet, Language, Settings};
use fathom_text::IndexPath;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use crate::cache::Cache;
use crate::proximity::Proximity;
use crate::session::FileKey;
use crate::{
    Definition, DefinitionSite, Entity, File, FileCache, FileId, MAX_CACHED_TEXT, Result, Session,
    cfamily, scoped,
};

/// How many files are opened for an answer that goes by name alone. Reaching it leaves a note.
const MAX_FILES_BY_NAME: usize = 24;

impl Session<'_> {
    pub(crate) fn load(&self, id: FileId) -> Option<Arc<File>> {
        if let Some(file) = self.unstored(id) {
            return Some(Arc::clone(file));
        }
        let (files, key) = (&self.resolver.files.files, self.key_of(id)?);
        files.get(&key).map(|file| file.numbered(id)).or_else(|| {
            let file = self.noting_failure(self.corpus.read(id))?;
            if file.text.len() <= MAX_CACHED_TEXT {
                files.insert(key, Arc::clone(&file), file.weight());
            }
            Some(file)
        })
    }

    pub(crate) fn unstored(&self, id: FileId) -> Option<&Arc<File>> {
        self.corpus.unstored().iter().find(|file| file.id == id)
    }

    /// Corrects a list of stored files, so that it has just the unstored ones that `belongs` accepts.
    fn corrected<L>(&self, stored: L, belongs: impl Fn(&File) -> bool) -> L
    where
        L: Deref<Target = [FileId]> + From<Vec<FileId>>,
    {
        let mut list = Cow::Borrowed(&*stored);
        for file in self.corpus.unstored() {
            match (list.binary_search(&file.id), belongs(file)) {
                (Ok(place), false) => _ = list.to_mut().remove(place),
                (Err(place), true) => list.to_mut().insert(place, file.id),
                _ => {}
            }
        }
        if let Cow::Owned(list) = list { list.into() } else { stored }
    }

    /// The includes of a file, each with its quotes or brackets. The file itself is not kept.
    pub(crate) fn written_includes(&self, id: FileId) -> Option<Arc<[Box<str>]>> {
        let (FileCache { files, includes }, key) = (&self.resolver.files, self.key_of(id)?);
        includes.get(&key).or_else(|| {
            let file = files.get(&key).or_else(|| self.noting_failure(self.corpus.read(id)))?;
            let written: Arc<[Box<str>]> =
                file.includes().map(|span| span.of(&file.text).into()).collect();
            let weight = written.iter().map(|it| size_of_val(it) + it.len()).sum();
            includes.insert(key, Arc::clone(&written), weight);
            Some(written)
        })
    }

    fn key_of(&self, id: FileId) -> Option<FileKey> {
        let version = self.noting_failure(self.corpus.version(id))?;
        Some((version, FixedState::default().hash_one(self.corpus.path(id))))
    }

    pub(crate) fn path(&self, id: FileId) -> String {
        self.corpus.path(id).to_owned()
    }

    pub(crate) fn language(&self, id: FileId) -> Language {
        self.corpus.language(id).of_code()
    }

    /// The files that define `name`. Like every list of files from a session, it is sorted by id.
    pub(crate) fn defining(&self, name: &str, kinds: KindSet) -> Arc<[FileId]> {
        let key = (name.to_owned(), kinds);
        let find = || self.sorted(self.corpus.defining(name, kinds));
        let stored = self.list(&self.resolver.defining, &key, find);
        self.corrected(stored, |file| defines(file, name, kinds))
    }

    /// The files that define any of `names`, in one lookup.
    pub(crate) fn defining_any(&self, names: &[&str], kinds: KindSet) -> Arc<[FileId]> {
        // No name has a line break, so this is no single name's key.
        let key = (names.join("\n"), kinds);
        let find = || self.sorted(self.corpus.defining_any(names, kinds));
        let stored = self.list(&self.resolver.defining, &key, find);
        self.corrected(stored, |file| names.iter().any(|name| defines(file, name, kinds)))
    }

    /// The files with a symbol of this name and of one of these kinds, unstored ones too.
    pub fn files_defining(&self, name: &str, kinds: KindSet) -> Result<Vec<FileId>> {
        self.checked(self.defining(name, kinds).to_vec())
    }

    /// The files in which this word may be an identifier, unstored ones too.
    pub fn files_using(&self, name: &str) -> Result<Vec<FileId>> {
        self.checked(self.using(name))
    }

    pub(crate) fn named(&self, file_name: &str) -> Arc<[FileId]> {
        self.list(&self.resolver.named, file_name, || self.sorted(self.corpus.named(file_name)))
    }

    pub(crate) fn using(&self, name: &str) -> Vec<FileId> {
        self.corrected(self.sorted(self.corpus.using(name)), |file| file.text.contains(name))
    }

    pub(crate) fn using_in_any_case(&self, name: &str) -> Vec<FileId> {
        self.corrected(self.sorted(self.corpus.using_in_any_case(name)), |_| true)
    }

    pub(crate) fn using_prefix(&self, prefix: &str) -> Vec<FileId> {
        self.corrected(self.sorted(self.corpus.using_prefix(prefix)), |it| it.text.contains(prefix))
    }

    pub(crate) fn mentioning(&self, phrase: &str) -> Vec<FileId> {
        self.corrected(self.sorted(self.corpus.mentioning(phrase)), |_| true)
    }

    pub(crate) fn matching(&self, regex: &str) -> Vec<FileId> {
        self.corrected(self.sorted(self.corpus.matching(regex)), |_| true)
    }

    /// Like [`Session::matching`], for a regex that is asked for again and again.
    pub(crate) fn matching_cached(&self, regex: &str) -> Arc<[FileId]> {
        let find = || self.sorted(self.corpus.matching(regex));
        self.corrected(self.list(&self.resolver.matching, regex, find), |_| true)
    }

    pub(crate) fn settings(&self) -> Settings {
        self.cached(&self.resolver.settings, &(), || {
            (self.noting_failure(self.corpus.settings()).unwrap_or_default(), 0)
        })
    }

    /// What `read` finds in each of `files`, in their order. They are read in parallel.
    pub(crate) fn scan<T: Send>(
        &self,
        files: &[FileId],
        read: impl Fn(&Session<'_>, &Arc<File>) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let (resolver, corpus, arch) = (self.resolver, self.corpus, self.arch);
        let read_one = |&id: &FileId| {
            let session = resolver.session(corpus).preferring(arch);
            let found = session.load(id).map(|file| read(&session, &file));
            session.checked((found.unwrap_or_default(), session.take_notes()))
        };
        let read: Result<Vec<_>> = files.par_iter().map(read_one).collect();
        let mut all = Vec::new();
        for (found, notes) in self.noting_failure(read).into_iter().flatten() {
            all.extend(found);
            notes.into_iter().for_each(|note| self.note(note));
        }
        all
    }

    pub(crate) fn within(&self, prefix: &str) -> Vec<FileId> {
        self.sorted(self.corpus.within(prefix))
    }

    pub(crate) fn identity(&self, definition: &Definition) -> Entity {
        match definition.place {
            DefinitionSite::File | DefinitionSite::Compatible(_) => {
                Entity { qualified_name: definition.name().into(), ..Entity::default() }
            }
            _ if cfamily::reads(&definition.file) => cfamily::entity(self, definition),
            _ if crate::typed::reads(&definition.file) => crate::typed::entity(definition),
            _ => scoped::entity(definition),
        }
    }

    /// Orders `files` by their paths' proximity to `from`, without opening any. Those of other
    /// architectures come last.
    pub(crate) fn nearest_first(&self, from: &str, files: &[FileId]) -> Vec<FileId> {
        let mut files = files.to_vec();
        files.sort_by_cached_key(|&id| {
            let path = self.corpus.path(id);
            (self.is_foreign(from, id), Reverse(Proximity::between(from, path)), path)
        });
        files
    }

    /// The symbols of this name and these kinds in the files nearest to `from`.
    pub(crate) fn by_name(&self, from: &File, name: &str, kinds: KindSet) -> Vec<Definition> {
        self.symbols_in(&from.path, &self.defining(name, kinds), name, kinds)
    }

    /// The symbols of this name and these kinds in those of `files` that are nearest to `from`,
    /// with tests and mocks last. If there are too many files, a note says so.
    pub(crate) fn symbols_in(
        &self,
        from: &str,
        files: &[FileId],
        name: &str,
        kinds: KindSet,
    ) -> Vec<Definition> {
        let mut files = self.nearest_first(from, files);
        files.sort_by_cached_key(|&id| is_other_test(from, self.corpus.path(id)));
        if files.len() > MAX_FILES_BY_NAME {
            self.note_unlisted(format!(
                "{} files define {name}, and only the nearest {MAX_FILES_BY_NAME} are listed; \
                 search for defs:{name} to see all",
                files.len()
            ));
            files.truncate(MAX_FILES_BY_NAME);
        }
        self.all_symbols_in(&files, name, kinds)
    }

    /// The symbols of this name and these kinds in each of `files`, in their order.
    pub(crate) fn all_symbols_in(
        &self,
        files: &[FileId],
        name: &str,
        kinds: KindSet,
    ) -> Vec<Definition> {
        let mut found = Vec::new();
        for file in files.iter().filter_map(|&id| self.load(id)) {
            let symbols = file.symbols_named(name).filter(|(_, it)| kinds.contains(it.kind));
            found.extend(symbols.map(|(index, _)| Definition::of_symbol(&file, index)));
        }
        found
    }

    /// Takes a list from `cache`, or makes it. See [`Session::cached`].
    pub(crate) fn list<K, Q, T>(
        &self,
        cache: &Cache<K, Arc<[T]>>,
        key: &Q,
        make: impl FnOnce() -> Vec<T>,
    ) -> Arc<[T]>
    where
        K: Borrow<Q> + Eq + Hash,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        self.cached(cache, key, || {
            let list: Arc<[T]> = make().into();
            let weight = size_of_val(&*list);
            (list, weight)
        })
    }

    /// Takes a value from `cache`, or makes it with its weight. One that a failure or a limit may
    /// have cut short is not kept, since a later question would get it without the note.
    pub(crate) fn cached<K, Q, V: Clone>(
        &self,
        cache: &Cache<K, V>,
        key: &Q,
        make: impl FnOnce() -> (V, usize),
    ) -> V
    where
        K: Borrow<Q> + Eq + Hash,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        cache.get(key).unwrap_or_else(|| {
            let ((value, weight), is_whole) = self.within_limits(make);
            if is_whole && self.failure.borrow().is_none() {
                cache.insert(key.to_owned(), value.clone(), weight);
            }
            value
        })
    }

    fn sorted(&self, files: Result<Vec<FileId>>) -> Vec<FileId> {
        let mut files = self.noting_failure(files).unwrap_or_default();
        files.sort_unstable();
        files.dedup();
        files
    }

    pub(crate) fn noting_failure<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error)).ok()
    }
}

fn defines(file: &File, name: &str, kinds: KindSet) -> bool {
    file.symbols_named(name).any(|(_, symbol)| kinds.contains(symbol.kind))
}

/// Whether `path` is a test or a mock other than the file that is asked about.
pub(crate) fn is_other_test(from: &str, path: &str) -> bool {
    path != from && path.is_test()
}
