//! The resolver's public queries, each dispatched by language.

use std::borrow::Borrow;
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use fathom_syntax::{Class, KindSet, Language, Span};
use foldhash::fast::FixedState;

use crate::cache::Cache;
use crate::proximity::Proximity;
use crate::{
    Answer, Certainty, Corpus, Definition, DefinitionSite, Entity, Error, File, FileId, Include,
    MAX_CACHED_TEXT, Note, Result, Role, Version, bridges, cfamily, scoped, typed,
};

const MEGABYTE: usize = 1 << 20;
/// How many files are opened for an answer that goes by name alone.
const MAX_FILES_BY_NAME: usize = 24;

/// The files that have been read, each by its version and the hash of its path. So it stays true
/// when files change, and the resolvers of many corpora may share it. Cheap to clone.
#[derive(Clone)]
pub struct FileCache(Arc<Cache<(Version, u64), Arc<File>>>);

impl Default for FileCache {
    fn default() -> FileCache {
        FileCache(Arc::new(Cache::new(256 * MEGABYTE)))
    }
}

/// What has been read of one [`Corpus`], within a fixed amount of memory. Threads share it.
pub struct Resolver {
    files: FileCache,
    defining: Cache<(String, KindSet), Arc<[FileId]>>,
    named: Cache<String, Arc<[FileId]>>,
    /// The files that a file includes itself.
    pub(crate) included: Cache<FileId, cfamily::Included>,
    pub(crate) bridges: bridges::Caches,
}

impl Resolver {
    pub fn new(files: FileCache) -> Resolver {
        Resolver {
            files,
            defining: Cache::new(8 * MEGABYTE),
            named: Cache::new(4 * MEGABYTE),
            included: Cache::new(16 * MEGABYTE),
            bridges: bridges::Caches::default(),
        }
    }

    /// Every session of one resolver must be given the same files under the same numbers.
    pub fn session<'a>(&'a self, corpus: &'a dyn Corpus) -> Session<'a> {
        let (failure, notes) = Default::default();
        Session { resolver: self, corpus, arch: None, failure, notes }
    }
}

/// One thread's access to a [`Resolver`]. It costs nothing to make.
pub struct Session<'a> {
    pub(crate) resolver: &'a Resolver,
    corpus: &'a dyn Corpus,
    /// The corpus's first failure. The work continues as if nothing was found, and the public
    /// method then returns this in place of its answer.
    failure: RefCell<Option<Error>>,
    notes: RefCell<BTreeSet<Note>>,
    /// The architecture whose definitions come first, as its folder under `arch/` is named.
    pub(crate) arch: Option<&'a str>,
}

impl<'a> Session<'a> {
    /// Puts the definitions of one architecture before those of the others.
    pub fn preferring(self, arch: Option<&'a str>) -> Session<'a> {
        Session { arch, ..self }
    }

    /// What the answers so far could not see.
    pub fn take_notes(&self) -> BTreeSet<Note> {
        self.notes.take()
    }

    pub(crate) fn note(&self, note: Note) {
        self.notes.borrow_mut().insert(note);
    }
}

impl Session<'_> {
    pub fn file(&self, id: FileId) -> Result<Arc<File>> {
        self.checked(self.load(id))?.ok_or_else(|| "the file cannot be read".into())
    }

    /// What the name or the include at `offset` stands for, definitions before declarations; on a
    /// definition itself its declarations come first. `None` if there is no name.
    pub fn goto(&self, file: &Arc<File>, offset: u32) -> Result<Option<Answer>> {
        if file.token_at(offset).is_some_and(|token| token.class == Class::Include) {
            let include = self.includes(file)?.into_iter().find(|it| it.span.contains(offset));
            if let Some(include) = include.filter(|include| !include.files.is_empty()) {
                return self.checked(Some(self.included_files(&include)));
            }
        }
        let is_in_code = file.token_at(offset).is_none() || file.symbol_at(offset).is_some();
        let name = self.name_at(file, offset).filter(|_| is_in_code);
        let answer = match name {
            Some(name) if cfamily::reads(file) => cfamily::goto(self, file, name),
            Some(name) if typed::reads(file) => typed::resolve(self, file, &[name]).remove(0),
            Some(name) => scoped::resolve(self, file, name),
            None => return self.checked(bridges::goto_in_token(self, file, offset)),
        };
        self.checked(name.map(|name| bridges::resolve(self, file, name, answer)))
    }

    /// What each of these names stands for. It is cheaper than [`Session::goto`] for each, and may
    /// give only the declaration that the file sees.
    pub fn resolve(&self, file: &Arc<File>, names: &[Span]) -> Result<Vec<Answer>> {
        let answers = if cfamily::reads(file) {
            cfamily::resolve(self, file, names)
        } else if typed::reads(file) {
            typed::resolve(self, file, names)
        } else {
            names.iter().map(|&name| scoped::resolve(self, file, name)).collect()
        };
        let bridged = |(&name, answer)| bridges::resolve(self, file, name, answer);
        self.checked(names.iter().zip(answers).map(bridged).collect())
    }

    pub fn entity(&self, definition: &Definition) -> Result<Entity> {
        self.checked(self.identity(definition))
    }

    pub fn role(&self, file: &Arc<File>, name: Span) -> Role {
        match file.symbol_at(name.start).and_then(|index| file.symbol(index)) {
            _ if typed::reads(file)
                && let Some(role) = typed::role(file, name) =>
            {
                role
            }
            Some(symbol) if symbol.kind.is_declaration() => Role::Declaration,
            Some(_) => Role::Definition,
            None if cfamily::reads(file) => cfamily::role(self, file, name),
            None => scoped::role(file, name),
        }
    }

    /// The direct bases of a class, as far as they are in the corpus, each with whether it is
    /// resolved.
    pub fn bases(&self, class: &Definition) -> Result<Vec<(Definition, bool)>> {
        self.checked(match cfamily::reads(&class.file) {
            true => cfamily::bases(self, class),
            false if typed::reads(&class.file) => typed::bases(self, class),
            false => scoped::bases(self, class).into_iter().map(|base| (base, true)).collect(),
        })
    }

    /// The types that satisfy an interface of Go without naming it, each with whether that is
    /// certain.
    pub fn implementers(&self, interface: &Definition) -> Result<Vec<(Definition, bool)>> {
        self.checked(typed::implementers(self, interface))
    }

    /// The nearest methods of its class's bases that `method` overrides.
    pub fn overridden(&self, method: &Definition) -> Result<Vec<Definition>> {
        if typed::reads(&method.file) {
            return self.checked(typed::overridden(self, method));
        }
        let is_cfamily = cfamily::reads(&method.file);
        let overridden = if is_cfamily { cfamily::overridden } else { scoped::overridden };
        self.checked(overridden(self, method))
    }

    /// What `file` includes or imports, in the order of its text.
    pub fn includes(&self, file: &Arc<File>) -> Result<Vec<Include>> {
        if typed::reads(file) {
            return self.checked(typed::includes(self, file));
        }
        let includes = if cfamily::reads(file) { cfamily::includes } else { scoped::includes };
        self.checked(includes(self, file))
    }

    fn included_files(&self, include: &Include) -> Answer {
        let files = include.files.iter().take(MAX_FILES_BY_NAME).filter_map(|&id| self.load(id));
        let targets: Vec<_> =
            files.map(|file| Definition { file, place: DefinitionSite::File }).collect();
        let certainty = if targets.len() == 1 { Certainty::Resolved } else { Certainty::ByName };
        Answer { targets, certainty }
    }

    pub(crate) fn checked<T>(&self, value: T) -> Result<T> {
        self.failure.take().map_or(Ok(value), Err)
    }
}

/// The corpus as the resolvers of the languages see it: cached, and never failing.
impl Session<'_> {
    pub(crate) fn load(&self, id: FileId) -> Option<Arc<File>> {
        let FileCache(files) = &self.resolver.files;
        let version = self.noting_failure(self.corpus.version(id))?;
        let key = (version, FixedState::default().hash_one(self.corpus.path(id)));
        files.get(&key).map(|file| file.numbered(id)).or_else(|| {
            let file = self.noting_failure(self.corpus.read(id))?;
            if file.text.len() <= MAX_CACHED_TEXT {
                files.insert(key, Arc::clone(&file), file.weight());
            }
            Some(file)
        })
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
        self.list(&self.resolver.defining, &key, || self.sorted(self.corpus.defining(name, kinds)))
    }

    pub(crate) fn named(&self, file_name: &str) -> Arc<[FileId]> {
        self.list(&self.resolver.named, file_name, || self.sorted(self.corpus.named(file_name)))
    }

    pub(crate) fn using(&self, name: &str) -> Vec<FileId> {
        self.sorted(self.corpus.using(name))
    }

    pub(crate) fn using_in_any_case(&self, name: &str) -> Vec<FileId> {
        self.sorted(self.corpus.using_in_any_case(name))
    }

    pub(crate) fn using_prefix(&self, prefix: &str) -> Vec<FileId> {
        self.sorted(self.corpus.using_prefix(prefix))
    }

    pub(crate) fn mentioning(&self, phrase: &str) -> Vec<FileId> {
        self.sorted(self.corpus.mentioning(phrase))
    }

    pub(crate) fn within(&self, prefix: &str) -> Vec<FileId> {
        self.sorted(self.corpus.within(prefix))
    }

    pub(crate) fn identity(&self, definition: &Definition) -> Entity {
        match definition.place {
            DefinitionSite::File => {
                Entity { qualified_name: definition.name().into(), ..Entity::default() }
            }
            _ if cfamily::reads(&definition.file) => cfamily::entity(self, definition),
            _ if typed::reads(&definition.file) => typed::entity(definition),
            _ => scoped::entity(definition),
        }
    }

    /// Orders `files` by their paths' proximity to `from`, without opening any.
    pub(crate) fn nearest_first(&self, from: &str, files: &[FileId]) -> Vec<FileId> {
        let mut files = files.to_vec();
        files.sort_by_cached_key(|&id| {
            let path = self.path(id);
            (Reverse(Proximity::between(from, &path)), path)
        });
        files
    }

    /// The symbols of this name and these kinds in the files nearest to `from`.
    pub(crate) fn by_name(&self, from: &File, name: &str, kinds: KindSet) -> Vec<Definition> {
        self.symbols_in(&from.path, &self.defining(name, kinds), name, kinds)
    }

    /// The symbols of this name and these kinds in those of `files` that are nearest to `from`.
    pub(crate) fn symbols_in(
        &self,
        from: &str,
        files: &[FileId],
        name: &str,
        kinds: KindSet,
    ) -> Vec<Definition> {
        let files = self.nearest_first(from, files);
        let mut found = Vec::new();
        for file in files.into_iter().take(MAX_FILES_BY_NAME).filter_map(|id| self.load(id)) {
            let symbols = file.symbols_named(name).filter(|(_, it)| kinds.contains(it.kind));
            found.extend(symbols.map(|(index, _)| Definition::of_symbol(&file, index)));
        }
        found
    }

    /// Takes a list from `cache`, or makes it. One that a failure may have cut short is not kept.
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
        cache.get(key).unwrap_or_else(|| {
            let list: Arc<[T]> = make().into();
            if self.failure.borrow().is_none() {
                cache.insert(key.to_owned(), Arc::clone(&list), size_of_val(&*list));
            }
            list
        })
    }

    fn sorted(&self, files: Result<Vec<FileId>>) -> Vec<FileId> {
        let mut files = self.noting_failure(files).unwrap_or_default();
        files.sort_unstable();
        files.dedup();
        files
    }

    fn noting_failure<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.failure.borrow_mut().get_or_insert(error)).ok()
    }
}
