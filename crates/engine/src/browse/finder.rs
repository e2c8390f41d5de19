//! Finds files by a few letters of their paths.

use std::cmp::Reverse;

use fathom_text::{Composition, IndexPath, compose};
use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};

use crate::{Category, Result, Snapshot};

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
            Pattern::new(typed, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let (mut matcher, mut buffer) = (Matcher::new(Config::DEFAULT.match_paths()), Vec::new());
        let mut score =
            |text: &str| pattern.score(Utf32Str::new(&compose(text), &mut buffer), &mut matcher);

        let mut ranked = Vec::new();
        for (file, path) in self.reader.files_under("", &self.scope) {
            let Some(in_path) = score(path) else { continue };
            let in_name = score(path.file_name());
            let is_source =
                fathom_store::category_in(self.reader.facts(file).flags) == Category::Source;
            ranked.push((Reverse((in_name, in_path, is_source)), path.len(), path));
        }
        ranked.sort_unstable();

        let describe = |(_, _, path): (_, _, &str)| {
            let (composition, mut places) = (Composition::of(path), Vec::new());
            let composed = composition.text(path);
            pattern.indices(Utf32Str::new(composed, &mut buffer), &mut matcher, &mut places);
            let is_matched = |&offset: &usize| {
                let start = composition.to_composed(offset..offset).start;
                places.contains(&(composed[..start].chars().count() as u32))
            };
            let matched = path.char_indices().map(|(offset, _)| offset).filter(is_matched);
            FoundPath { path: path.to_owned(), matched: matched.collect() }
        };
        self.reader.check()?;
        Ok(ranked.into_iter().take(limit).map(describe).collect())
    }
}
