//! The files that a file includes, directly or not.
//!
//! Nearly every name that is resolved needs this, for some thousand headers. So the graph of includes
//! is kept for each corpus, and a walk of it reads neither files nor paths.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::{HashMap, HashSet, HashSetExt};
use parking_lot::{Mutex, RwLock};

use super::includes::{GENERIC, candidates, shared_folders};
use crate::architecture::{self, architecture_of};
use crate::{File, FileId, Session};

/// The end of an include that TableGen generates for a target of LLVM, and what that file includes.
const GENERATED_INCLUDE: (&str, &str) =
    ("GenRegisterInfo.inc\"", "\"llvm/CodeGen/TargetRegisterInfo.h\"");

/// About how many files a source file of a large tree includes.
const USUAL_CLOSURE: usize = 1500;

/// What the stored headers that have been met include.
#[derive(Default)]
pub(crate) struct IncludeGraph {
    headers: RwLock<HashMap<FileId, Included>>,
    /// Many headers have the same choice, such as that of `<asm/io.h>`.
    choices: Mutex<HashMap<Vec<FileId>, Arc<Choice>>>,
}

/// The includes of one file. They do not depend on the architecture that a session prefers.
struct Included {
    certain: Box<[FileId]>,
    choices: Box<[Arc<Choice>]>,
}

/// An include that may mean several files. The translation unit's path chooses among them.
struct Choice {
    candidates: Vec<Candidate>,
    /// The choice under the default architecture, if no path can change it.
    usual: Option<FileId>,
}

struct Candidate {
    id: FileId,
    path: String,
    arch: Option<String>,
    is_generic: bool,
}

impl Choice {
    fn new(session: &Session, files: &[FileId]) -> Choice {
        let candidate = |&id: &FileId| {
            let path = session.path(id);
            let arch = architecture_of(&path).map(str::to_owned);
            Candidate { id, arch, is_generic: path.contains(GENERIC), path }
        };
        let mut choice = Choice { candidates: files.iter().map(candidate).collect(), usual: None };
        let best: Vec<_> = choice.best_for(architecture::DEFAULT).map(|it| it.id).collect();
        choice.usual = best.first().copied().filter(|_| best.len() == 1);
        choice
    }

    fn best_for(&self, arch: &str) -> impl Iterator<Item = &Candidate> {
        let rank =
            move |it: &Candidate| (it.arch.as_ref().is_some_and(|own| own != arch), it.is_generic);
        let best = self.candidates.iter().map(rank).min();
        self.candidates.iter().filter(move |it| Some(rank(it)) == best)
    }

    fn pick(&self, origin: &str, arch: &str) -> Option<FileId> {
        self.usual.filter(|_| arch == architecture::DEFAULT).or_else(|| {
            let nearest =
                self.best_for(arch).min_by_key(|it| Reverse(shared_folders(origin, &it.path)));
            nearest.map(|it| it.id)
        })
    }
}

impl Included {
    fn new<'a>(session: &Session, path: &str, written: impl Iterator<Item = &'a str>) -> Included {
        let (mut certain, mut choices) = (Vec::new(), Vec::new());
        for written in written {
            let mut files = candidates(session, path, written, architecture_of(path));
            let (generated, header) = GENERATED_INCLUDE;
            if files.is_empty() && written.ends_with(generated) {
                files = candidates(session, path, header, None);
            }
            if files.len() < 2 {
                certain.extend(files);
                continue;
            }
            let mut known = session.resolver.includes.choices.lock();
            let choice =
                known.entry(files).or_insert_with_key(|it| Choice::new(session, it).into());
            choices.push(Arc::clone(choice));
        }
        Included { certain: certain.into(), choices: choices.into() }
    }

    fn of_file(session: &Session, file: &File) -> Included {
        Included::new(session, &file.path, file.includes().map(|span| span.of(&file.text)))
    }

    /// `None` after a failure, which may have hidden some.
    fn of_header(session: &Session, id: FileId) -> Option<Included> {
        let written = session.written_includes(id)?;
        let included =
            Included::new(session, session.corpus.path(id), written.iter().map(|it| &**it));
        session.failure.borrow().is_none().then_some(included)
    }
}

/// Adds a header to the graph before any question needs it.
pub(crate) fn prepare_includes(session: &Session, id: FileId) {
    if let Some(included) = Included::of_header(session, id) {
        session.resolver.includes.headers.write().insert(id, included);
    }
}

/// `origin` and the files that it includes, directly or not, under any conditions.
pub(super) fn closure(session: &Session, origin: &File) -> HashSet<FileId> {
    let arch = session.architecture_for(&origin.path).unwrap_or(architecture::DEFAULT);
    let mut seen = HashSet::with_capacity(USUAL_CLOSURE);
    seen.insert(origin.id);
    let mut follow = |included: &Included, waiting: &mut Vec<FileId>| {
        let chosen = included.choices.iter().filter_map(|it| it.pick(&origin.path, arch));
        waiting
            .extend(included.certain.iter().copied().chain(chosen).filter(|&id| seen.insert(id)));
    };
    let (graph, mut waiting) = (&session.resolver.includes.headers, Vec::new());
    follow(&Included::of_file(session, origin), &mut waiting);
    while !waiting.is_empty() {
        let (headers, mut unread) = (graph.read(), Vec::new());
        while let Some(id) = waiting.pop() {
            match headers.get(&id).filter(|_| session.unstored(id).is_none()) {
                Some(included) => follow(included, &mut waiting),
                None => unread.push(id),
            }
        }
        drop(headers);
        for id in unread {
            if let Some(file) = session.unstored(id) {
                follow(&Included::of_file(session, file), &mut waiting);
            } else if let Some(included) = Included::of_header(session, id) {
                follow(&included, &mut waiting);
                graph.write().insert(id, included);
            }
        }
    }
    seen
}
