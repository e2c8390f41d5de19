//! Finds files by a few letters of their paths.

use std::cmp::Reverse;
use std::sync::Arc;

use fathom_store::FileId;
use fathom_store::rank::is_source;
use fathom_text::{Composition, compose};
use nucleo_matcher::pattern::{Atom, AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use rayon::prelude::*;

use crate::snapshot::{FileNames, FolderRun, Letters};
use crate::{Result, Snapshot};

/// The folders are searched in so many parts. Each takes a matcher, which is costly to make.
const PARTS: usize = 8;
/// What was typed is cut to this many bytes.
const LONGEST_PATTERN: usize = 256;

/// A path that holds the letters typed.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct FoundPath {
    /// The path.
    pub path: String,
    /// The byte offsets of the characters that matched, rising.
    pub matched: Vec<usize>,
}

impl Snapshot {
    /// The best paths that hold the letters of each word of `typed` in order.
    pub fn find_files(&self, typed: &str, limit: usize) -> Result<Vec<FoundPath>> {
        let typed = &compose(&typed[..typed.floor_char_boundary(LONGEST_PATTERN)]);
        let pattern =
            &Pattern::new(typed, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let words = Vec::from_iter(pattern.atoms.iter().map(ascii_of));
        let names = self.file_names()?;
        let finder = Finder { snapshot: self, names: &names, pattern, words };

        // A match in a name beats all that need the folder, which are the most.
        let mut ranked = finder.best(limit, Within::Name);
        if ranked.len() < limit {
            ranked = finder.best(limit, Within::Path);
        }
        self.reader.check()?;
        let mut scorer = Scorer::new(pattern);
        Ok(ranked.into_iter().map(|(_, _, path)| scorer.describe(path)).collect())
    }

    fn file_names(&self) -> Result<Arc<FileNames>> {
        let reader = self.stored_reader();
        let revisions = &self.scope.revisions;
        let read = || FileNames::read(&**reader, revisions.clone()).map(Arc::new);
        self.shared.file_names.get_or_insert_with(revisions, read)
    }
}

/// The ASCII characters of a word, in lower case. Whatever it matches has at least those.
fn ascii_of(word: &Atom) -> Vec<u8> {
    let letters = word.needle_text().chars().filter(char::is_ascii);
    letters.map(|letter| letter.to_ascii_lowercase() as u8).collect()
}

/// What is left of `word` once `text` has given all that it can, in order. Text beyond ASCII may
/// give anything.
fn rest_after<'a>(word: &'a [u8], text: &str) -> &'a [u8] {
    if !text.is_ascii() {
        return &[];
    }
    let mut given = 0;
    for byte in text.bytes() {
        let Some(&wanted) = word.get(given) else { break };
        given += usize::from(byte.to_ascii_lowercase() == wanted);
    }
    &word[given..]
}

/// Where the letters may stand.
#[derive(Clone, Copy)]
enum Within {
    Name,
    Path,
}

/// The lesser comes first: by the scores of the name and the path, being source, and the length.
type Rank<'a> = (Reverse<(Option<u32>, u32, bool)>, usize, &'a str);

struct Finder<'a, 'b> {
    snapshot: &'a Snapshot,
    names: &'b FileNames,
    pattern: &'b Pattern,
    words: Vec<Vec<u8>>,
}

impl<'a> Finder<'a, '_> {
    fn best(&self, limit: usize, within: Within) -> Vec<Rank<'a>> {
        let folders = &self.names.folders;
        let parts = folders.par_chunks(folders.len().div_ceil(PARTS).max(1));
        let mut ranked: Vec<_> =
            parts.flat_map_iter(|it| self.best_in(it, limit, within)).collect();
        ranked.sort_unstable();
        ranked.truncate(limit);
        ranked
    }

    fn best_in(&self, folders: &[FolderRun], limit: usize, within: Within) -> Vec<Rank<'a>> {
        let candidates = self.candidates(folders, within);
        if candidates.is_empty() {
            return Vec::new();
        }
        let mut scorer = Scorer::new(self.pattern);
        let mut files =
            Vec::from_iter(candidates.iter().map(|&(it, name)| (scorer.score(name), it)));
        files.sort_unstable_by_key(|&(in_name, _)| Reverse(in_name));

        let Snapshot { reader, scope, overlay, .. } = self.snapshot;
        let mut ranked = Vec::new();
        // The path only breaks ties, so it is read only as far as those reach.
        for tied in files.chunk_by(|a, b| a.0 == b.0) {
            if ranked.len() >= limit || matches!((within, tied[0].0), (Within::Name, None)) {
                break;
            }
            for &(in_name, file) in tied {
                let file = reader.facts(file);
                let is_gone = overlay.as_ref().is_some_and(|it| it.removes(file.path));
                if scope.holds(file)
                    && !is_gone
                    && let Some(in_path) = scorer.score(file.path)
                {
                    let scores = (in_name, in_path, is_source(file.flags));
                    ranked.push((Reverse(scores), file.path.len(), file.path));
                }
            }
        }
        ranked
    }

    /// The files that may match, with their names. A folder is read once for all its files.
    fn candidates(&self, folders: &[FolderRun], within: Within) -> Vec<(FileId, &str)> {
        let (mut candidates, mut rests, mut all) = (Vec::new(), Vec::new(), Vec::new());
        for folder in folders {
            let prefix = match within {
                Within::Name => "",
                Within::Path => &folder.prefix,
            };
            rests.clear();
            rests.extend(self.words.iter().map(|word| rest_after(word, prefix)));
            all.clear();
            rests.iter().for_each(|rest| all.extend_from_slice(rest));
            let files = self.names.with_letters(folder, Letters::of(&all));
            let gives_all = |name| rests.iter().all(|rest| rest_after(rest, name).is_empty());
            candidates.extend(files.filter(|&(_, name)| gives_all(name)));
        }
        candidates
    }
}

struct Scorer<'a> {
    pattern: &'a Pattern,
    matcher: Matcher,
    buffer: Vec<char>,
}

impl<'a> Scorer<'a> {
    fn new(pattern: &'a Pattern) -> Scorer<'a> {
        Scorer { pattern, matcher: Matcher::new(Config::DEFAULT.match_paths()), buffer: Vec::new() }
    }

    fn score(&mut self, text: &str) -> Option<u32> {
        self.pattern.score(Utf32Str::new(&compose(text), &mut self.buffer), &mut self.matcher)
    }

    fn describe(&mut self, path: &str) -> FoundPath {
        let (composition, mut places) = (Composition::of(path), Vec::new());
        let composed = composition.text(path);
        let haystack = Utf32Str::new(composed, &mut self.buffer);
        self.pattern.indices(haystack, &mut self.matcher, &mut places);
        let is_matched = |&offset: &usize| {
            let start = composition.to_composed(offset..offset).start;
            places.contains(&(composed[..start].chars().count() as u32))
        };
        let matched = path.char_indices().map(|(offset, _)| offset).filter(is_matched);
        FoundPath { path: path.to_owned(), matched: matched.collect() }
    }
}
