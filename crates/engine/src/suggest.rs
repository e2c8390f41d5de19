//! Completions. They count only files that the caller may see.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use fathom_store::{FileId, Role, TermPattern};
use fathom_text::{Case, compose};

use crate::query::{in_queries, role_of};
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

impl Snapshot {
    /// The terms of `field` that start with `prefix` in any case, the most widespread first. With
    /// `within`, only the files that match it count.
    ///
    /// A `prefix` with a qualifier, such as `Map::dr`, gives the names that can end it: `draw`.
    pub fn complete(
        &self,
        field: Field,
        prefix: &str,
        within: Option<&Query>,
        limit: usize,
    ) -> Result<Vec<Completion>> {
        let search = |query| self.search(query, &SearchOptions::default())?.ids();
        let within = within.map(search).transpose()?;
        let files = || within.clone().map_or_else(|| self.reader.files(&self.scope), Ok);
        let prefix = &*compose(prefix);
        let (qualifier, prefix) = split_qualifier(field, prefix);
        let pattern = TermPattern::partial(prefix, Case::Ignore, false, true);
        let mut terms = match (role_of(in_queries(field)), field) {
            // All that follows `std::` would take reading most files.
            (Some(role), _)
                if !qualifier.is_empty() && (field == Field::Defs || !prefix.is_empty()) =>
            {
                let starts = self.spellings_of_start(prefix, role, &files()?)?;
                self.names_after(field, qualifier, starts, within.as_deref())?
            }
            // Every word of the index would be read, to no one's use.
            (Some(_), _) if prefix.is_empty() => Vec::new(),
            (Some(role), _) => match &within {
                Some(files) => self.reader.terms(&pattern, role, files)?,
                None => self.commonest_with_prefix(prefix, role, limit)?,
            },
            (None, Field::Path) => count_names(&files()?, &pattern, |file| {
                path_names(self.reader.facts(file).path, prefix)
            }),
            (None, Field::Type) => count_names(&files()?, &pattern, |file| {
                vec![self.reader.project_and_language(file).1.name()]
            }),
            (None, Field::Hist) if !prefix.is_empty() => self.commit_words(&pattern, &files()?)?,
            (None, _) => Vec::new(),
        };
        self.reader.check()?;
        terms.retain(|(text, _)| text.len() <= fathom_query::MAX_LENGTH);
        terms.sort_unstable_by(|(a, a_files), (b, b_files)| {
            (b.starts_with(prefix), b_files, a).cmp(&(a.starts_with(prefix), a_files, b))
        });
        Ok(terms.into_iter().take(limit).map(|(text, files)| Completion { text, files }).collect())
    }

    /// The terms that can be among the first `limit` completions of `prefix`, and perhaps more.
    fn commonest_with_prefix(
        &self,
        prefix: &str,
        role: Role,
        limit: usize,
    ) -> Result<Vec<(String, usize)>> {
        let commonest = |case, limit| {
            let pattern = TermPattern::partial(prefix, case, false, true);
            self.reader.commonest_terms(&pattern, role, &self.scope, limit)
        };
        let is_offered = |(text, _): &(String, usize)| text.len() <= fathom_query::MAX_LENGTH;
        // Terms in the case that was typed come first, so the others count only if those are few.
        let as_typed = commonest(Case::Exact, limit)?;
        if as_typed.len() >= limit && as_typed.iter().all(is_offered) {
            return Ok(as_typed);
        }
        let mut others = commonest(Case::Ignore, limit)?;
        if !as_typed.iter().chain(&others).all(is_offered) {
            return commonest(Case::Ignore, usize::MAX);
        }
        others.retain(|(text, _)| !text.starts_with(prefix));
        Ok([as_typed, others].concat())
    }

    /// Each way in which terms spell `start`, apart from case.
    fn spellings_of_start(
        &self,
        start: &str,
        role: Role,
        files: &[FileId],
    ) -> Result<BTreeSet<String>> {
        if start.is_empty() {
            return Ok([String::new()].into());
        }
        let pattern = TermPattern::partial(start, Case::Ignore, false, true);
        let (terms, length) = (self.reader.terms(&pattern, role, files)?, start.chars().count());
        Ok(terms.iter().map(|(term, _)| term.chars().take(length).collect()).collect())
    }

    /// The names with one of these `starts` that follow `qualifier`, and their numbers of files.
    /// They come from a search, so each finds something once it is accepted.
    fn names_after(
        &self,
        field: Field,
        qualifier: &str,
        starts: BTreeSet<String>,
        within: Option<&[FileId]>,
    ) -> Result<Vec<(String, usize)>> {
        let terms: Vec<_> = starts.iter().map(|start| format!("{qualifier}{start}*")).collect();
        let Ok(query) = Query::from_fields(&[(field, &terms.join(" OR "))]) else {
            return Ok(Vec::new());
        };
        let path = |file| self.reader.facts(file).path;
        let counted = within.map(|files| BTreeSet::from_iter(files.iter().copied().map(path)));
        let counts = |file| counted.as_ref().is_none_or(|paths| paths.contains(path(file)));
        let mut names = self.count_last_words(&query, counts)?;
        names.retain(|(name, _)| starts.iter().any(|start| name.starts_with(start)));
        Ok(names)
    }
}

/// Cuts `A::b` after its last `::`. Only a definition is qualified by a dot too; elsewhere that
/// would read every file that uses a common variable.
fn split_qualifier(field: Field, typed: &str) -> (&str, &str) {
    let end = |mark: &str| typed.rfind(mark).map_or(0, |start| start + mark.len());
    typed.split_at(match field {
        Field::Defs => end("::").max(end(".")),
        Field::Full | Field::Refs => end("::"),
        _ => 0,
    })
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
