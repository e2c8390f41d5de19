//! Chooses the names whose occurrences are kept on record.

use fathom_syntax::Span;
use foldhash::HashMap;
use rayon::prelude::*;

use crate::{Corpus, File, FileId, Result};

/// One file in so many is looked at. A name that is missed only takes longer.
const SAMPLE_STEP: usize = 4;
/// How many of those must call a name.
const LEAST_CALLING_FILES: u32 = 6;
/// At least one in so many of its occurrences must be a call. That leaves out the names of variables
/// and members, which would take most of the time and the memory.
const LEAST_CALL_SHARE: u32 = 8;

/// The types that one in so many files declares something with, such as `u32`, are kept too.
const LEAST_TYPE_SHARE: usize = 10;
/// They stand out in a sample that is so many times smaller.
const TYPE_SAMPLE_STEP: usize = 16;

/// Each name with its number.
pub(super) struct Names(HashMap<Box<str>, u32>);

impl Names {
    pub(super) fn choose(corpus: &dyn Corpus, files: &[FileId]) -> Result<Names> {
        let sample: Vec<FileId> = files.iter().copied().step_by(SAMPLE_STEP).collect();
        let mut calls = count(corpus, &sample, |file, span| {
            file.text.as_bytes().get(span.end as usize) == Some(&b'(')
        })?;
        calls.retain(|_, tally| tally.files >= LEAST_CALLING_FILES);
        let all = count(corpus, &sample, |file, span| calls.contains_key(span.of(&file.text)))?;
        calls.retain(|name, calls| {
            let most = calls.occurrences.saturating_mul(LEAST_CALL_SHARE);
            all.get(name).is_some_and(|all| all.occurrences <= most)
        });

        let few: Vec<FileId> = sample.iter().copied().step_by(TYPE_SAMPLE_STEP).collect();
        let mut types = count(corpus, &few, |file, span| {
            let mut after = file.text[span.end as usize..].bytes();
            after.next() == Some(b' ') && after.next().is_some_and(|it| it.is_ascii_alphabetic())
        })?;
        let least = (few.len() / LEAST_TYPE_SHARE).max(LEAST_CALLING_FILES as usize);
        types.retain(|_, tally| tally.files as usize >= least);
        calls.extend(types);
        Ok(Names(calls.into_keys().zip(0..).collect()))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn number_of(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// What [`occurrences`](crate::ParsedFile::occurrences) gives for all the names, with the number
    /// of each.
    pub(super) fn occurrences_in(&self, file: &File) -> Vec<(Span, u32)> {
        let spans = words(file).chain(file.symbols.iter().map(|symbol| symbol.name));
        let named = spans.filter_map(|span| Some((span, self.number_of(span.of(&file.text))?)));
        let mut found: Vec<_> = named.filter(|&(span, _)| file.is_name(span)).collect();
        found.sort();
        found.dedup();
        found
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    files: u32,
    occurrences: u32,
}

type Tallies = HashMap<Box<str>, Tally>;

fn words(file: &File) -> impl Iterator<Item = Span> {
    fathom_text::words(&file.text).map(|word| Span::new(word.start, word.end))
}

/// Counts the identifiers of `files` that are `wanted`.
fn count(
    corpus: &dyn Corpus,
    files: &[FileId],
    wanted: impl Fn(&File, Span) -> bool + Sync,
) -> Result<Tallies> {
    let add = |all: &mut Tallies, name: &str, more: Tally| match all.get_mut(name) {
        Some(tally) => {
            tally.files += more.files;
            tally.occurrences = tally.occurrences.saturating_add(more.occurrences);
        }
        None => _ = all.insert(name.into(), more),
    };
    let count_file = |mut all: Tallies, &id: &FileId| -> Result<Tallies> {
        let (file, mut own) = (corpus.read(id)?, HashMap::<&str, u32>::default());
        for span in words(&file).filter(|&span| wanted(&file, span) && file.is_name(span)) {
            *own.entry(span.of(&file.text)).or_default() += 1;
        }
        for (name, occurrences) in own {
            add(&mut all, name, Tally { files: 1, occurrences });
        }
        Ok(all)
    };
    let counted = files.par_iter().try_fold(Tallies::default, count_file);
    counted.try_reduce(Tallies::default, |mut all, more| {
        more.into_iter().for_each(|(name, tally)| add(&mut all, &name, tally));
        Ok(all)
    })
}
