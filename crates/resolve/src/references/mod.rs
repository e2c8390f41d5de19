//! What each occurrence of a widely used function, macro or type in C or C++ stands for.
//!
//! Such a name stands in thousands of files, and only reading one tells what it means there. So a
//! server resolves them all ahead, a run of neighbouring files at a time. Each such [`Part`] keeps
//! what it asked of the corpus, and is good for any other corpus that gives the same answers. That is
//! how it outlives an update, and serves those who may see fewer projects.
//!
//! The record only spares reading. A name or a file that it lacks is resolved on demand.

mod changes;
mod names;
mod part;
mod record;
mod trace;

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fathom_syntax::Language;
use foldhash::HashMap;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use crate::{Corpus, FileCache, FileId, Result, Session, cfamily};
use changes::Changes;
use names::Names;
pub(crate) use part::Referent;
use part::{Interners, Part};
use trace::Questioner;

/// With fewer files of C and C++, any name is resolved quickly enough on demand.
const LEAST_FILES: usize = 500;
/// More would make a saved file dearer, and fewer would repeat more of the work on headers.
const FILES_OF_A_PART: usize = 768;
/// No further parts are made once so many occurrences are on record.
const MOST_OCCURRENCES: usize = 16 << 20;

/// Stands for a file's path and language, which unlike its number outlive an update.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
struct PathKey(u64);

impl PathKey {
    fn of(corpus: &dyn Corpus, file: FileId) -> PathKey {
        PathKey(FixedState::default().hash_one((corpus.path(file), corpus.language(file).name())))
    }
}

/// The resolved occurrences of the widely used names of one corpus.
#[derive(Clone)]
pub struct References {
    /// Every file of the corpus.
    ids: Arc<HashMap<PathKey, FileId>>,
    /// `None` until they are chosen.
    names: Option<Arc<Names>>,
    /// How many files have come or changed since the names were chosen.
    new_files: usize,
    /// Each with the numbers that its files have in this corpus.
    parts: Vec<(Arc<Part>, Arc<[FileId]>)>,
    /// For each file of a part, the index of the part and its own in that.
    places: HashMap<FileId, (u32, u32)>,
}

impl References {
    /// Whether a corpus with files in these languages gains from them.
    pub fn are_useful(languages: impl Iterator<Item = Language>) -> bool {
        languages.filter(|it| cfamily::reads_language(it.of_code())).nth(LEAST_FILES - 1).is_some()
    }

    /// Those of `corpus`, with nothing on record yet.
    pub fn new(corpus: &dyn Corpus) -> Result<References> {
        let ids = corpus.within("")?.into_iter().map(|id| (PathKey::of(corpus, id), id)).collect();
        let (names, new_files, parts, places) = Default::default();
        Ok(References { ids: Arc::new(ids), names, new_files, parts, places })
    }

    /// Those of `corpus`, as far as these, which are of `earlier`, hold for it too. Both
    /// must have the same settings.
    pub fn carried_over(&self, earlier: &dyn Corpus, corpus: &dyn Corpus) -> Result<References> {
        let mut carried = References::new(corpus)?;
        let changes = Changes::between((earlier, &self.ids), (corpus, &carried.ids))?;
        carried.new_files = self.new_files + changes.new_files;
        if carried.new_files > carried.ids.len() / 4 {
            return References::new(corpus);
        }
        carried.names = self.names.clone();
        let questioner = Questioner::new(corpus);
        let holds = |(part, _): &(Arc<Part>, _)| part.trace.holds(&changes, &questioner);
        let verdicts: Vec<bool> = self.parts.par_iter().map(holds).collect::<Result<_>>()?;
        let kept = self.parts.iter().zip(verdicts).filter(|&(_, holds)| holds);
        carried.set_parts(kept.map(|((part, _), _)| Arc::clone(part)).collect());
        Ok(carried)
    }

    /// Resolves the files that are not on record, unless they are too long to be read unasked. After
    /// a failure, what was finished stays.
    pub fn complete(
        &mut self,
        corpus: &dyn Corpus,
        cache: &FileCache,
        is_too_long: impl Fn(FileId) -> bool,
    ) -> Result<()> {
        let mut files: Vec<FileId> = self.ids.values().copied().collect();
        files.retain(|&id| cfamily::reads_language(corpus.language(id).of_code()));
        files.retain(|&id| self.places.contains_key(&id) || !is_too_long(id));
        files.sort_unstable();
        let names = match &self.names {
            Some(names) => Arc::clone(names),
            None => Arc::new(Names::choose(corpus, &files)?),
        };
        self.names = Some(Arc::clone(&names));
        if names.is_empty() || files.iter().all(|id| self.places.contains_key(id)) {
            return Ok(());
        }
        // Small parts are made again with the rest, or each new file would leave one.
        let mut parts: Vec<_> = self.parts.iter().map(|(part, _)| Arc::clone(part)).collect();
        parts.retain(|part| part.files.len() >= FILES_OF_A_PART / 4);
        self.set_parts(parts.clone());
        files.retain(|id| !self.places.contains_key(id));

        let (questioner, interners) = (Questioner::new(corpus), Interners::default());
        let occurrences = AtomicUsize::new(parts.iter().map(|part| part.len()).sum());
        let runs = files.par_chunks(FILES_OF_A_PART);
        let made: Vec<Result<Part>> = runs
            .filter(|_| occurrences.load(Relaxed) < MOST_OCCURRENCES)
            .map(|run| Part::resolve(run, &names, &questioner, &interners, cache))
            .inspect(|part| _ = occurrences.fetch_add(part.as_ref().map_or(0, Part::len), Relaxed))
            .collect();
        let mut outcome = Ok(());
        for part in made {
            match part {
                Ok(part) => parts.push(Arc::new(part)),
                Err(failure) => outcome = Err(failure),
            }
        }
        self.set_parts(parts);
        outcome
    }

    fn set_parts(&mut self, parts: Vec<Arc<Part>>) {
        let numbered = |part: Arc<Part>| {
            let ids = part.files.iter().map(|key| self.ids.get(key).copied());
            let ids = ids.collect::<Option<Arc<[FileId]>>>()?;
            Some((part, ids))
        };
        self.parts = parts.into_iter().filter_map(numbered).collect();
        self.places.clear();
        for (part, (_, ids)) in (0..).zip(&self.parts) {
            self.places.extend((0..).zip(&ids[..]).map(|(index, &id)| (id, (part, index))));
        }
    }

    /// How many files are on record.
    pub fn file_count(&self) -> usize {
        self.places.len()
    }

    /// What precedes the name in the qualified name of a symbol that holds a call.
    pub(crate) fn container_of(&self, file: FileId, symbol: u32) -> Option<&str> {
        let &(part, index) = self.places.get(&file)?;
        self.parts[part as usize].0.container_of(index, symbol)
    }
}

impl<'a> Session<'a> {
    /// They were resolved with no architecture preferred.
    pub(crate) fn references_in_force(&self) -> Option<&'a References> {
        self.references.filter(|_| self.arch.is_none())
    }

    /// Works out what the headers that `references` rest on include, so that no question waits for it.
    pub fn prepare_headers(&self, references: &References) -> Result<()> {
        let read = references.parts.iter().flat_map(|(part, _)| part.trace.read());
        let mut files: Vec<_> = read.filter_map(|key| references.ids.get(key)).collect();
        files.sort_unstable();
        files.dedup();
        for &id in files {
            let is_header = cfamily::reads_language(self.language(id))
                && !cfamily::is_source(self.corpus.path(id));
            if is_header {
                cfamily::prepare_includes(self, id);
                self.checked(())?;
            }
        }
        Ok(())
    }
}
