//! A checkout with its history cache.

mod absent;
mod annotate;
mod backports;
mod compare;
mod reach;
mod recency;
mod references;
mod revisions;
mod update;
mod working;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use fathom_error::CancellationToken;
use parking_lot::Mutex;

use crate::cache::{Folder, Progress, Writer};
use crate::git::{Ancestry, EntryKind, Id, Node, Objects};
use crate::{
    Backend, Change, ChangeKind, Commit, Error, Facts, History, Options, Result, Step, Steps,
    System, VersionKey, programs,
};

pub use backports::{Evidence, Holders};
pub use references::NamedCommit;

/// After this many revisions or commits from outside the cache, they are all forgotten.
const MAX_EXTENSIONS: usize = 32;
const MAX_EXTRA_COMMITS: u32 = 50_000;

/// A checkout and its history. Keep it open: it notices updates, by any process.
///
/// A `revision` may name any commit that it holds, so a user's text must first pass
/// [`resolve`](Repository::resolve). `None` stands for what the last update found checked out.
#[derive(Clone)]
pub struct Repository {
    source: Arc<Source>,
    cache: Folder,
    loaded: Arc<Mutex<Option<Loaded>>>,
    extended: Arc<Mutex<Option<Extended>>>,
    reach: Arc<Mutex<Option<reach::ReachabilityWalk>>>,
    reference_graph: Arc<Mutex<Option<Arc<references::ReferenceGraph>>>>,
    cancellation: CancellationToken,
    /// What files are stated to be in. `None` leaves it to a guess.
    encoding: Option<&'static Encoding>,
}

enum Source {
    /// Git's content ids allow much that a [`Backend`] cannot offer.
    Git(PathBuf, Mutex<Arc<Objects>>),
    Backend(Box<dyn Backend>),
    /// With the reason, and the commits of the indexed branches.
    Absent(String, Vec<String>),
}

struct Loaded {
    heading: Option<Vec<u8>>,
    history: Arc<History>,
}

/// The cache with further commits in memory.
struct Extended {
    base: Arc<History>,
    history: Arc<History>,
    extensions: usize,
}

impl Repository {
    /// Opens the checkout at `location`, reading next to nothing. `cache` is a folder of its own.
    pub fn open(system: System, location: &Path, cache: &Path, options: &Options) -> Result<Self> {
        if system != System::Git {
            return Ok(Repository::with_backend(programs::open(system, location, options)?, cache));
        }
        let objects = Arc::new(Objects::open(location)?);
        Ok(Repository::new(Source::Git(location.into(), objects.into()), cache))
    }

    pub fn with_backend(backend: Box<dyn Backend>, cache: &Path) -> Repository {
        Repository::new(Source::Backend(backend), cache)
    }

    /// A cache without its checkout. It has commits, and logs as [`History::steps_of`] gives them.
    /// Whatever needs a file's content fails, and gives `reason`. `tips` stand for its branches.
    pub fn absent(cache: &Path, reason: String, tips: Vec<String>) -> Repository {
        Repository::new(Source::Absent(reason, tips), cache)
    }

    fn new(source: Source, cache: &Path) -> Repository {
        Repository {
            source: Arc::new(source),
            cache: Folder::new(cache),
            loaded: Arc::default(),
            extended: Arc::default(),
            reach: Arc::default(),
            reference_graph: Arc::default(),
            cancellation: CancellationToken::default(),
            encoding: None,
        }
    }

    /// A handle whose blames and reads of files end in [`Error::Stopped`] once it is cancelled.
    pub fn until(&self, cancellation: CancellationToken) -> Repository {
        Repository { cancellation, ..self.clone() }
    }

    /// A view that reads committed files in this encoding, to hold them against a working file.
    pub fn in_encoding(self, encoding: Option<&'static Encoding>) -> Repository {
        Repository { encoding, ..self }
    }

    pub(crate) fn decode<'a>(&self, path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
        let decoded = fathom_text::decode_as(bytes, self.encoding);
        decoded.map(|(text, _)| text).ok_or_else(|| Error::Binary(path.to_owned()))
    }

    fn progress(&self) -> Progress<'_> {
        Progress::silent(&self.cancellation)
    }

    /// The objects of a Git repository, which are costly to open again.
    pub fn objects(&self) -> Result<Arc<Objects>> {
        match &*self.source {
            Source::Git(_, objects) => Ok(current(objects)),
            Source::Absent(reason, _) => Err(Error::Absent(reason.clone())),
            Source::Backend(_) => Err(Error::Unsupported("this is no Git repository".into())),
        }
    }

    /// The cached commits, by number.
    pub fn history(&self) -> Result<Arc<History>> {
        let heading = self.cache.heading();
        let mut loaded = self.loaded.lock();
        if let Some(loaded) = loaded.as_ref().filter(|loaded| loaded.heading == heading) {
            return Ok(loaded.history.clone());
        }
        *loaded = None;
        let history = Arc::new(self.cache.load()?);
        history.scan()?;
        if let Source::Git(location, objects) = &*self.source
            && objects.lock().basis != history.manifest.basis
        {
            *objects.lock() = Arc::new(Objects::open(location)?);
        }
        *loaded = Some(Loaded { heading, history: history.clone() });
        Ok(history)
    }

    pub fn facts(&self) -> Result<Facts> {
        let history = self.history()?;
        let scan = history.scan()?;
        let head = history.newest_head()?.map(|head| history.commit(head)).transpose()?;
        Ok(Facts { branch: scan.branch.clone(), remote: scan.remote.clone(), head })
    }

    pub fn commit(&self, id: &str) -> Result<Commit> {
        let Source::Git(_, objects) = &*self.source else {
            let (history, number) = self.history_with(id)?;
            return history.commit(number);
        };
        let objects = current(objects);
        let mut commit = objects.reader().commit(objects.commit_named(id)?)?;
        if let Ok(history) = self.history() {
            history.mailmap().apply(&mut commit);
        }
        Ok(commit)
    }

    /// Sorted by path. [`Error::MissingTrees`] if they cannot be known.
    pub fn changes(&self, id: &str) -> Result<Vec<Change>> {
        let is_cached = |history: Arc<History>| matches!(history.number(id), Ok(Some(number)) if !history.lacks_trees(number));
        if let Source::Git(_, objects) = &*self.source
            && !self.history().is_ok_and(is_cached)
        {
            let objects = current(objects);
            return match objects.reader().changes(objects.commit_named(id)?) {
                Err(Error::MissingObject(_)) if objects.is_partial() => Err(Error::MissingTrees),
                changes => changes,
            };
        }
        let (history, number) = self.history_with(id)?;
        if history.lacks_trees(number) { Err(Error::MissingTrees) } else { history.changes(number) }
    }

    /// The tags of exactly this commit, by version.
    pub fn tags(&self, id: &str) -> Result<Vec<String>> {
        let history = self.history()?;
        let own = history.scan()?.tags.iter().filter(|tag| tag.commit == id);
        let mut names: Vec<String> = own.map(|tag| tag.name.clone()).collect();
        names.sort_by_cached_key(|name| VersionKey::new(name));
        Ok(names)
    }

    /// Git's mode of a file in a commit, such as `0o100755`. Other systems have none.
    pub fn mode(&self, path: &str, id: &str) -> Result<Option<u32>> {
        let Ok(objects) = self.objects() else { return Ok(None) };
        let mut reader = objects.reader();
        let root = reader.root_tree(objects.commit_named(id)?)?;
        Ok(reader.node(root, path)?.map(Node::mode))
    }

    /// The history of a folder, or of a file through its renames. Empty if there is no such path.
    ///
    /// For Git it is that of `git log FOLDER` or `git log --follow FILE`, but that a file's also
    /// has the merges in which it differs from every parent.
    pub fn steps(&self, path: &str, revision: Option<&str>) -> Result<Steps> {
        let (history, tip) = self.history_at(path, revision)?;
        let git = match &*self.source {
            Source::Git(_, objects) => {
                Some((Ancestry::new(current(objects).reader(), &history)?, self.cache.memo()))
            }
            Source::Backend(_) | Source::Absent(..) => None,
        };
        Steps::new(&history, path, tip, git)
    }

    /// The bytes of a file. A submodule is the line that `git diff` shows for it.
    pub fn read(&self, path: &str, revision: Option<&str>) -> Result<Vec<u8>> {
        self.progress().check()?;
        let objects = match (&*self.source, revision) {
            (Source::Absent(reason, _), _) => return Err(Error::Absent(reason.clone())),
            (Source::Git(_, objects), _) => current(objects),
            (Source::Backend(backend), Some(revision)) => {
                return backend.read(path, &self.find(path, revision)?);
            }
            (Source::Backend(backend), None) => {
                return backend.read(path, &file_log(&*self.history()?, path, None)?.0);
            }
        };
        let missing = || unknown_path(path, revision);
        let commit = match revision {
            Some(revision) => objects.commit_named(revision)?,
            None => {
                objects.commit_named(self.history()?.scan()?.heads.first().ok_or_else(missing)?)?
            }
        };
        let (mut reader, mut bytes) = (objects.reader(), Vec::new());
        let root = reader.root_tree(commit)?;
        match reader.find(root, path)? {
            Some((EntryKind::File | EntryKind::Link, blob)) => {
                reader.file(path, blob, &mut bytes)?
            }
            Some((EntryKind::Submodule, id)) => bytes = format!("Subproject commit {id}\n").into(),
            _ => return Err(missing()),
        }
        Ok(bytes)
    }

    /// The cache, with the commits added in memory that it takes to reach all of `ids`.
    pub fn history_reaching(&self, ids: &[String]) -> Result<Arc<History>> {
        let mut history = self.history()?;
        // Mostly only one is lacking, and what it takes to reach that is kept for the next request.
        if let Some(id) = ids.iter().find(|id| matches!(history.number(id), Ok(None))) {
            history = self.history_with(id)?.0;
        }
        for id in ids {
            if history.number(id)?.is_none() {
                let mut writer = Writer::new(&history, None, self.progress());
                self.extend(std::slice::from_ref(id), &mut writer)?;
                history = Arc::new(writer.finish()?);
            }
        }
        Ok(history)
    }

    /// A history that has `revision`, and its number there.
    fn history_at(
        &self,
        path: &str,
        revision: Option<&str>,
    ) -> Result<(Arc<History>, Option<u32>)> {
        let Some(revision) = revision else { return Ok((self.history()?, None)) };
        let (history, number) = self.history_with(&self.find(path, revision)?)?;
        Ok((history, Some(number)))
    }

    /// The cache, with the commits added in memory that it takes to reach the commit `id`.
    fn history_with(&self, id: &str) -> Result<(Arc<History>, u32)> {
        let base = self.history()?;
        if let Some(number) = base.number(id)? {
            return Ok((base, number));
        }
        // Requests take turns, and each gains from what the others have read.
        let mut extended = self.extended.lock();
        let (mut history, mut extensions) = (base.clone(), 1);
        if let Some(last) = extended.as_ref().filter(|last| Arc::ptr_eq(&last.base, &base)) {
            if let Some(number) = last.history.number(id)? {
                return Ok((last.history.clone(), number));
            }
            if last.extensions < MAX_EXTENSIONS
                && last.history.count() - base.count() < MAX_EXTRA_COMMITS
            {
                (history, extensions) = (last.history.clone(), last.extensions + 1);
            }
        }
        let mut writer = Writer::new(&history, None, self.progress());
        self.extend(&[id.to_owned()], &mut writer)?;
        let history = Arc::new(writer.finish()?);
        let number = history.number(id)?.ok_or_else(|| Error::UnknownRevision(id.to_owned()))?;
        *extended = Some(Extended { base, history: history.clone(), extensions });
        Ok((history, number))
    }

    /// Gives `writer` the commits that it lacks among `tips` and their ancestors.
    fn extend(&self, tips: &[String], writer: &mut Writer) -> Result<()> {
        match &*self.source {
            Source::Git(_, objects) => {
                let objects = current(objects);
                let mut ids: Vec<Id> = Vec::new();
                for tip in tips {
                    // A tip may be gone since the caller saw it.
                    match objects.commit_named(tip) {
                        Err(Error::UnknownRevision(_)) => {}
                        id => ids.push(id?),
                    }
                }
                objects.import(&ids, writer)
            }
            Source::Backend(backend) => backend.extend(tips, writer),
            Source::Absent(..) => Ok(()),
        }
    }
}

fn current(objects: &Mutex<Arc<Objects>>) -> Arc<Objects> {
    objects.lock().clone()
}

fn unknown_path(path: &str, revision: Option<&str>) -> Error {
    Error::UnknownPath { path: path.to_owned(), revision: revision.unwrap_or("HEAD").to_owned() }
}

/// The id to ask a back end for a file by, and the file's log. Fails unless the file is there.
fn file_log(history: &History, path: &str, tip: Option<u32>) -> Result<(String, Vec<Step>)> {
    let log = history.file_steps(path, tip)?;
    let revision = |tip| history.commit(tip).map(|commit| commit.revision);
    let Some(newest) = log.first().filter(|step| step.kind != ChangeKind::Deleted) else {
        return Err(unknown_path(path, tip.map(revision).transpose()?.as_deref()));
    };
    // After a merge, the newest change need not be the one that was kept.
    let number = match (tip, &history.heads()?[..]) {
        (Some(tip), _) | (None, &[tip]) => tip,
        _ => newest.number,
    };
    Ok((history.commit(number)?.id, log))
}
