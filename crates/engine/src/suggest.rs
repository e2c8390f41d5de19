//! Completions. They count only files that the caller may see.

use std::borrow::Cow;
use std::collections::BTreeMap;

use fathom_store::{FileId, Role, TermPattern};
use fathom_syntax::KindSet;
use fathom_text::{Case, compose};

use crate::{Field, Query, Result, SearchOptions, Snapshot};

/// A term that starts with what was typed.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Completion {
    /// The whole term.
    pub text: String,
    /// How many files hold it.
    pub files: usize,
}

fn role(field: Field) -> Option<Role> {
    match field {
        Field::Full => Some(Role::Word),
        Field::Refs => Some(Role::Identifier),
        Field::Defs => Some(Role::Symbol(KindSet::matching(|kind| !kind.is_declaration()))),
        _ => None,
    }
}

impl Snapshot {
    /// The terms of `field` that start with `prefix` in any case, the most widespread first. With
    /// `within`, only the files that match it count.
    pub fn complete(
        &self,
        field: Field,
        prefix: &str,
        within: Option<&Query>,
        limit: usize,
    ) -> Result<Vec<Completion>> {
        let files = match within {
            Some(query) => self.search(query, &SearchOptions::default())?.ids()?,
            None => self.all_files(),
        };
        let prefix = &*compose(prefix);
        let pattern = TermPattern::partial(prefix, Case::Ignore, false, true);
        let mut terms = match (role(field), field) {
            // Every word of the index would be read, to no one's use.
            (Some(_), _) if prefix.is_empty() => Vec::new(),
            (Some(role), _) => self.reader.terms(&pattern, role, &files)?,
            (None, Field::Path) => count_names(&files, &pattern, |file| {
                path_names(self.reader.facts(file).path, prefix)
            }),
            (None, Field::Type) => {
                count_names(&files, &pattern, |file| vec![self.reader.facts(file).language.name()])
            }
            (None, Field::Hist) if !prefix.is_empty() => self.commit_words(&pattern, &files)?,
            (None, _) => Vec::new(),
        };
        terms.retain(|(text, _)| text.len() <= fathom_query::MAX_LENGTH);
        terms.sort_unstable_by(|(a, a_files), (b, b_files)| {
            (b.starts_with(prefix), b_files, a).cmp(&(a.starts_with(prefix), a_files, b))
        });
        Ok(terms.into_iter().take(limit).map(|(text, files)| Completion { text, files }).collect())
    }

    fn all_files(&self) -> Vec<FileId> {
        self.reader.files_under("", &self.scope).map(|(file, _)| file).collect()
    }
}

fn count_names<'a>(
    files: &[FileId],
    pattern: &TermPattern,
    names: impl Fn(FileId) -> Vec<&'a str>,
) -> Vec<(String, usize)> {
    let mut counts: BTreeMap<Cow<'_, str>, usize> = BTreeMap::new();
    for name in files.iter().flat_map(|&file| names(file)).filter(|name| pattern.matches(name)) {
        *counts.entry(compose(name)).or_default() += 1;
    }
    counts.into_iter().map(|(name, count)| (name.into_owned(), count)).collect()
}

/// The distinct stretches of `path` that are as many whole names as `typed` has begun.
fn path_names<'a>(path: &'a str, typed: &str) -> Vec<&'a str> {
    let starts = std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
    let mut names: Vec<&str> = starts
        .zip(ends.skip(typed.matches('/').count()))
        .map(|(start, end)| &path[start..end])
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}
