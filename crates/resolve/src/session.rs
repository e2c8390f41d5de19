//! The resolver's public queries, each dispatched by language.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use fathom_syntax::{Class, KindSet, Settings, Span};

use crate::cache::Cache;
use crate::reading::is_other_test;
use crate::{
    Answer, Certainty, Corpus, Definition, DefinitionSite, Entity, Error, File, FileId, Include,
    Note, References, Result, Role, Version, Via, bridges, cfamily, scoped, typed,
};

const MEGABYTE: usize = 1 << 20;
const POINTEES_BYTES: usize = 4 * MEGABYTE;

/// The files that have been read, each by its version and the hash of its path. So it stays true
/// when files change, and the resolvers of many corpora may share it. Cheap to clone.
#[derive(Clone)]
pub struct FileCache {
    pub(crate) files: Cache<FileKey, Arc<File>>,
    /// The includes of headers as they are written. Of most headers nothing else is needed.
    pub(crate) includes: Cache<FileKey, Arc<[Box<str>]>>,
}

pub(crate) type FileKey = (Version, u64);

impl Default for FileCache {
    fn default() -> FileCache {
        FileCache { files: Cache::new(192 * MEGABYTE), includes: Cache::new(32 * MEGABYTE) }
    }
}

/// What has been read of one [`Corpus`], within a fixed amount of memory. Threads share it.
#[derive(Clone)]
pub struct Resolver {
    pub(crate) files: FileCache,
    pub(crate) defining: Cache<(String, KindSet), Arc<[FileId]>>,
    pub(crate) named: Cache<String, Arc<[FileId]>>,
    pub(crate) matching: Cache<String, Arc<[FileId]>>,
    pub(crate) settings: Cache<(), Settings>,
    pub(crate) architectures: Cache<(), Arc<[String]>>,
    pub(crate) pointees: cfamily::PointeeCache,
    pub(crate) includes: Arc<cfamily::IncludeGraph>,
    pub(crate) bridges: bridges::Caches,
}

impl Resolver {
    pub fn new(files: FileCache) -> Resolver {
        Resolver {
            files,
            defining: Cache::new(8 * MEGABYTE),
            named: Cache::new(4 * MEGABYTE),
            matching: Cache::new(4 * MEGABYTE),
            settings: Cache::new(MEGABYTE),
            architectures: Cache::new(MEGABYTE),
            pointees: Cache::new(POINTEES_BYTES),
            includes: Arc::default(),
            bridges: bridges::Caches::default(),
        }
    }

    /// The resolver for the same corpus with these [unstored](Corpus::unstored) files. It shares
    /// every cache that their text has no bearing on.
    pub fn with_unstored(&self, files: &[Arc<File>]) -> Resolver {
        let mut resolver = self.clone();
        if files.iter().any(|file| cfamily::reads(file)) {
            resolver.pointees = Cache::new(POINTEES_BYTES);
        }
        if files.iter().any(|file| bridges::is_tablegen(file)) {
            resolver.bridges = bridges::Caches::default();
        }
        resolver
    }

    /// Every session of one resolver must be given the same files under the same numbers.
    pub fn session<'a>(&'a self, corpus: &'a dyn Corpus) -> Session<'a> {
        let (failure, notes, limits_reached, is_resolving) = Default::default();
        let (arch, references) = (None, None);
        Session {
            resolver: self,
            corpus,
            arch,
            references,
            failure,
            notes,
            limits_reached,
            is_resolving,
        }
    }
}

/// One thread's access to a [`Resolver`]. It costs nothing to make.
pub struct Session<'a> {
    pub(crate) resolver: &'a Resolver,
    pub(crate) corpus: &'a dyn Corpus,
    /// The corpus's first failure. The work continues as if nothing was found, and the public
    /// method then returns this in place of its answer.
    pub(crate) failure: RefCell<Option<Error>>,
    notes: RefCell<BTreeSet<Note>>,
    limits_reached: Cell<u32>,
    /// Set during [`Session::resolving`].
    is_resolving: Cell<bool>,
    /// The architecture whose definitions come first, as its folder under `arch/` is named.
    pub(crate) arch: Option<&'a str>,
    pub(crate) references: Option<&'a References>,
}

impl<'a> Session<'a> {
    /// Puts the definitions of one architecture before those of the others.
    pub fn preferring(self, arch: Option<&'a str>) -> Session<'a> {
        Session { arch, ..self }
    }

    /// Takes uses from `references`, which must be those of the session's corpus, where they have them.
    pub fn consulting(self, references: Option<&'a References>) -> Session<'a> {
        Session { references, ..self }
    }

    /// What the answers so far could not see.
    pub fn take_notes(&self) -> BTreeSet<Note> {
        self.notes.take()
    }

    pub(crate) fn note(&self, note: Note) {
        if note.is_limit() {
            self.limits_reached.update(|count| count.wrapping_add(1));
        }
        self.notes.borrow_mut().insert(note);
    }

    /// Notes that an answer by name lacks candidates, unless they would not be shown anyway.
    pub(crate) fn note_unlisted(&self, what: String) {
        if !self.is_resolving.get() {
            self.note(Note::Unlisted(what));
        }
    }

    /// Runs `work`, and returns whether it reached no limit.
    pub(crate) fn within_limits<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let before = self.limits_reached.get();
        (work(), self.limits_reached.get() == before)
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
        let (mut answer, is_whole) = self.within_limits(|| self.answer_at(file, offset));
        if let Some(answer) = &mut answer {
            if !is_whole {
                answer.certainty = answer.certainty.min(Certainty::OneOf);
            }
            if answer.certainty == Certainty::ByName {
                answer.targets.sort_by_key(|it| is_other_test(&file.path, &it.file.path));
            }
        }
        self.checked(answer)
    }

    fn answer_at(&self, file: &Arc<File>, offset: u32) -> Option<Answer> {
        if let Some(compatible) = bridges::compatible_at(file, offset) {
            return Some(bridges::devices(self, file, compatible.of(&file.text)));
        }
        let is_in_code = file.token_at(offset).is_none()
            || file.symbol_at(offset).is_some()
            || typed::reads(file) && typed::name_at(file, offset).is_some();
        let Some(name) = self.name_at(file, offset).filter(|_| is_in_code) else {
            return bridges::goto_in_token(self, file, offset);
        };
        if typed::reads(file) {
            let answer = typed::resolve(self, file, &[name]).pop()?;
            return Some(bridges::resolve(self, file, name, answer));
        } else if !cfamily::reads(file) {
            return Some(bridges::resolve(self, file, name, scoped::resolve(self, file, name)));
        }
        let answer = bridges::resolve(self, file, name, cfamily::goto(self, file, name));
        Some(cfamily::with_variants(self, file, name, answer))
    }

    /// What each of these names stands for. It is cheaper than [`Session::goto`] for each, and may
    /// give only the declaration that the file sees.
    pub fn resolve(&self, file: &Arc<File>, names: &[Span]) -> Result<Vec<Answer>> {
        let answers = self.resolving(|| {
            let answers = if cfamily::reads(file) {
                names.iter().copied().map(cfamily::resolver(self, file)).collect()
            } else if typed::reads(file) {
                typed::resolve(self, file, names)
            } else {
                names.iter().map(|&name| scoped::resolve(self, file, name)).collect()
            };
            let bridged = |(&name, answer)| bridges::resolve(self, file, name, answer);
            names.iter().zip(answers).map(bridged).collect()
        });
        self.checked(answers)
    }

    /// Runs `work`, whose answers by name are not shown with their candidates.
    pub(crate) fn resolving<T>(&self, work: impl FnOnce() -> T) -> T {
        self.is_resolving.set(true);
        let result = work();
        self.is_resolving.set(false);
        result
    }

    /// The functions that are stored in the member or variable at `name`, which a call through it
    /// may reach. Empty for any other name.
    pub fn pointees(&self, file: &Arc<File>, name: Span) -> Result<Vec<(Definition, Via)>> {
        let pointees = cfamily::reads(file).then(|| cfamily::pointees(self, file, name));
        self.checked(pointees.unwrap_or_default())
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

    /// The type of a variable or member, or the result type of a function, as far as it is in the
    /// corpus. A type is its own.
    pub fn type_of(&self, definition: &Definition) -> Result<Answer> {
        self.checked(match &definition.file {
            _ if scoped::is_type(definition.kind()) => Answer::resolved(definition.clone()),
            file if cfamily::reads(file) => cfamily::type_of(self, definition),
            file if typed::reads(file) => typed::type_of(self, definition),
            _ => scoped::type_of(self, definition),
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

    /// Whether `method` may be among those that `candidate` has [`Session::possibly_overridden`].
    pub fn may_override(&self, candidate: &Definition, method: &Definition) -> Result<bool> {
        if typed::reads(&candidate.file) {
            return Ok(self.possibly_overridden(candidate)?.contains(method));
        }
        let is_cfamily = cfamily::reads(&candidate.file) && cfamily::reads(&method.file);
        self.checked(is_cfamily && cfamily::may_override(self, candidate, method))
    }

    /// The methods that `method` may override though its class does not say so: by way of a base
    /// that is not in the corpus, of a derived class, or of an interface that it merely fits.
    pub fn possibly_overridden(&self, method: &Definition) -> Result<Vec<Definition>> {
        if typed::reads(&method.file) {
            return self.checked(typed::possibly_overridden(self, method));
        }
        let found =
            cfamily::reads(&method.file).then(|| cfamily::possibly_overridden(self, method));
        self.checked(found.unwrap_or_default())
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
        let files = include.files.iter().filter_map(|&id| self.load(id));
        let targets: Vec<_> =
            files.map(|file| Definition { file, place: DefinitionSite::File }).collect();
        let certainty = if targets.len() == 1 { Certainty::Resolved } else { Certainty::ByName };
        Answer { targets, certainty }
    }

    pub(crate) fn checked<T>(&self, value: T) -> Result<T> {
        self.failure.take().map_or(Ok(value), Err)
    }
}
