//! The releases in which a definition was added, changed, moved and removed, read from the index.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use fathom_store::{FileId, IndexedRevision, RevisionSet, Role, Scope, Stamp, TermPattern};
use fathom_syntax::{Kind, KindSet};
use fathom_text::{Case, IndexPath, compose};
use fathom_vcs::VersionKey;
use fathom_vcs::trace::Step;
use gix_attributes::glob::wildmatch;
use rayon::prelude::*;

use super::definitions::{digest, pair};
use super::diff::lines;
use super::release_line::releases;
use super::view::View;
use super::{Definition, Diff, Event};
use crate::error::Cause;
use crate::file::time_of;
use crate::history_data::Fault;
use crate::matching::shortened;
use crate::{Result, Snapshot, Symbol};

/// What happened to the definitions of one name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timeline {
    /// By repository, and then by version.
    pub events: Vec<TimelineEvent>,
    /// The releases that were read, in the same order, each with how many events precede it.
    pub releases: Vec<(String, usize)>,
    /// If set, why events may be missing or untrue.
    pub gap: Option<String>,
}

/// A difference between a release and the one before it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TimelineEvent {
    /// The release.
    pub revision: String,
    /// When its commit was made.
    pub time: SystemTime,
    /// The release before it, unless it is the first that is indexed.
    pub previous: Option<String>,
    /// What happened.
    pub event: Event,
    /// The definition in this release or, if it was removed, in the one before.
    pub definition: Definition,
    /// The definition in the release before, if both have it.
    pub before: Option<Definition>,
    /// The lines of the definition on both sides.
    pub diff: Diff,
    /// The numbers of the two indexed revisions, the release's last.
    pub(super) numbers: (Option<u32>, u32),
}

/// A definition in one version of a file.
struct Found {
    file: FileId,
    definition: Definition,
    prominence: u8,
    /// How many lines of the file precede `text`.
    skipped: u32,
    /// Whole lines, each ended by a line feed.
    text: String,
}

/// The definitions of one name in one file, in all the indexed revisions of its repository.
pub(super) struct IndexedVersions<'a> {
    view: &'a View<'a>,
    revisions: RevisionSet,
    found: Vec<Found>,
}

impl<'a> IndexedVersions<'a> {
    /// `paths` are the names that the file has had.
    pub(super) fn new(view: &'a View<'a>, function: &Symbol, paths: &[String]) -> Result<Self> {
        let indexed = view.snapshot.indexed_revisions()?;
        let own = indexed.filter(|(_, it)| it.commit_in(view.checkout).is_some());
        let revisions: RevisionSet = own.map(|(number, _)| number).collect();
        let is_wanted = |path: &str| paths.iter().any(|it| it == path);
        let mut found = match revisions.is_empty() {
            true => Vec::new(),
            false => view.snapshot.named(&function.name, &is_wanted, &revisions)?,
        };
        found.retain(|Found { definition: it, .. }| {
            it.kind == function.kind && it.container == function.container
        });
        Ok(IndexedVersions { view, revisions, found })
    }

    /// The revisions that have the function as a step left it, by version.
    pub(super) fn holding(&self, Step { entry, new, .. }: &Step) -> Result<Vec<String>> {
        let excerpt: String = new.text.lines().flat_map(|line| [line, "\n"]).collect();
        let mut within = Vec::from_iter(self.found.iter().filter(|it| excerpt.contains(&it.text)));
        // Traced lines may hold more than the function, so only the file tells where that ended.
        if let Some(shorter) = within.iter().find(|it| it.text != excerpt) {
            let whole = self.view.namesakes(&shorter.definition, &entry.path, &entry.commit.id)?;
            within.retain(|it| it.text == excerpt || whole.contains(&it.definition.digest));
        }
        let snapshot = self.view.snapshot;
        let sets = within.iter().map(|it| snapshot.reader.facts(it.file).revisions);
        snapshot.revision_names(&RevisionSet::union(sets), &self.revisions)
    }
}

impl Snapshot {
    /// The timeline of `name`, or of `Container::name`, in the files at or below `path`. It reads the
    /// indexed revisions that the glob `revisions` matches, or else each repository's releases.
    pub fn timeline(&self, name: &str, path: &str, revisions: Option<&str>) -> Result<Timeline> {
        let path = path.trim_matches('/');
        let mut repositories: BTreeMap<&str, Vec<(u32, &IndexedRevision)>> = BTreeMap::new();
        for (number, revision) in self.indexed_revisions()? {
            let top = revision.folder().trim_end_matches('/');
            let matches = |glob: &str| {
                wildmatch(glob.into(), (*revision.name).into(), wildmatch::Mode::empty())
            };
            if (path.below(top).is_some() || top.below(path).is_some())
                && revisions.is_none_or(matches)
            {
                repositories.entry(top).or_default().push((number, revision));
            }
        }
        if repositories.is_empty() {
            let cause =
                revisions.map_or("there are none".into(), |it| format!("none matches `{it}`"));
            return Err(Fault::NoReleases(cause).into());
        }
        for all in repositories.values_mut() {
            all.sort_by_cached_key(|(_, it)| (!it.is_tag, VersionKey::new(&it.name)));
            if revisions.is_none() {
                *all = releases(all);
            }
        }

        let numbers: RevisionSet = repositories.values().flatten().map(|it| it.0).collect();
        let mut found = self.defined_as(name.trim(), path, &numbers)?;
        let read = || repositories.values().flatten().map(|it| it.1);
        let has_path =
            |it: &IndexedRevision| self.at_revision(&it.name, path).is_ok_and(|it| it.holds(path));
        let partial = Vec::from_iter(read().filter(|it| it.has_gaps).map(|it| &*it.name));
        if found.is_empty() && partial.is_empty() && !path.is_empty() && !read().any(has_path) {
            return Err(Cause::NotFound(format!("{path} in these releases")).into());
        }
        // A declaration or a heading counts only where nothing else has the name.
        let least =
            found.iter().map(|it| it.prominence).max().unwrap_or(0).min(Kind::Member.prominence());
        found.retain(|it| it.prominence >= least);

        let gap = (!partial.is_empty()).then(|| {
            format!("some files of {} could not be indexed", shortened(&partial.join(", ")))
        });
        let mut timeline = Timeline { gap, ..Timeline::default() };
        for releases in repositories.values() {
            let (mut previous, mut before) = (None, Vec::new());
            let (first_release, first_event) = (timeline.releases.len(), timeline.events.len());
            for &release in releases {
                self.cancellation.check()?;
                let holds = |it: &&Found| self.reader.facts(it.file).revisions.contains(release.0);
                let after: Vec<&Found> = found.iter().filter(holds).collect();
                timeline.releases.push((release.1.name.clone(), timeline.events.len()));
                timeline.events.extend(self.events(previous, release, &before, &after)?);
                (previous, before) = (Some(release), after);
            }
            if timeline.events.len() == first_event && repositories.len() > 1 {
                timeline.releases.truncate(first_release);
            }
        }
        self.reader.check().map(|()| timeline)
    }

    fn events(
        &self,
        previous: Option<(u32, &IndexedRevision)>,
        (number, release): (u32, &IndexedRevision),
        before: &[&Found],
        after: &[&Found],
    ) -> Result<Vec<TimelineEvent>> {
        let [old, new] =
            [before, after].map(|all| Vec::from_iter(all.iter().map(|it| &it.definition)));
        let mut pairs = pair(&old, &new, &Default::default());
        pairs.sort_by_key(|&(old, new)| (new, old));
        let mut events = Vec::new();
        for (old, new) in pairs {
            let (old, new) = (old.map(|at| before[at]), new.map(|at| after[at]));
            let (event, subject) = match (old, new) {
                (None, Some(new)) => (Event::Added, new),
                (Some(old), None) => (Event::Removed, old),
                (Some(old), Some(new)) if old.definition.path != new.definition.path => {
                    (Event::Moved, new)
                }
                (Some(old), Some(new)) if old.text != new.text => (Event::Changed, new),
                _ => continue,
            };
            let [old_text, new_text] = [old, new].map(|it| it.map_or("", |it| &*it.text));
            let hunks = self.hunks(old_text, new_text)?;
            let numbered =
                |it: Option<&Found>| it.map(|it| lines(&it.text, it.skipped)).unwrap_or_default();
            events.push(TimelineEvent {
                revision: release.name.clone(),
                time: time_of(Stamp::committed(0, release.time)),
                previous: previous.map(|(_, it)| it.name.clone()),
                event,
                definition: subject.definition.clone(),
                before: new.and(old).map(|it| it.definition.clone()),
                diff: Diff::new(numbered(old), numbered(new), &hunks, &self.cancellation),
                numbers: (previous.map(|(number, _)| number), number),
            });
        }
        Ok(events)
    }

    /// In some languages dots belong to a name, so it is first tried whole.
    fn defined_as(&self, written: &str, path: &str, revisions: &RevisionSet) -> Result<Vec<Found>> {
        let is_wanted = |file: &str| file.below(path).is_some();
        let found = self.named(written, &is_wanted, revisions)?;
        let mut parts = written.rsplit([':', '.', '#']).filter(|part| !part.is_empty());
        let (Some(name), Some(container), []) = (parts.next(), parts.next(), &found[..]) else {
            return Ok(found);
        };
        let mut found = self.named(name, &is_wanted, revisions)?;
        found.retain(|it| it.definition.container.as_deref() == Some(container));
        Ok(found)
    }

    /// By path and line.
    fn named(
        &self,
        name: &str,
        is_wanted: &dyn Fn(&str) -> bool,
        revisions: &RevisionSet,
    ) -> Result<Vec<Found>> {
        let kinds = KindSet::matching(|kind| !kind.is_local());
        let scope = Scope { revisions: revisions.clone(), ..self.scope.clone() };
        let pattern = TermPattern::whole(&compose(name), Case::Exact);
        let mut holders = self.reader.holders(&pattern, Role::Symbol(kinds), &scope)?;
        holders.retain(|&(file, _)| is_wanted(self.reader.facts(file).path));
        holders.sort_unstable();
        let bytes = AtomicUsize::new(0);
        let read = |(file, chunks): &(FileId, Vec<usize>)| {
            let (document, mut found) = (self.document(*file)?, Vec::new());
            for &chunk in chunks {
                let symbols = document.chunk(chunk)?.symbols();
                for symbol in symbols
                    .filter(|it| it.name == name && kinds.contains(it.symbol.kind))
                    .map(|it| it.symbol)
                {
                    let line_of = |offset| document.line_at(offset).map(|line| line.index);
                    let (skipped, mut text) = (line_of(symbol.extent.start)?, String::new());
                    for index in
                        skipped..=line_of(symbol.extent.end.saturating_sub(1))?.max(skipped)
                    {
                        text.extend(document.line(index)?.map(|line| line.chunk.slice(line.span)));
                        text.push('\n');
                    }
                    self.reserve(4 * bytes.fetch_add(text.len(), Relaxed))?;
                    let definition = Definition {
                        name: shortened(name),
                        container: document.containers(symbol, 1)?.first().copied().map(shortened),
                        kind: symbol.kind.name(),
                        path: document.path().to_owned(),
                        line: line_of(symbol.name.start)? + 1,
                        signature: String::new(),
                        digest: digest(text.lines()),
                    };
                    let prominence = symbol.kind.prominence();
                    found.push(Found { file: *file, definition, prominence, skipped, text });
                }
            }
            Ok(found)
        };
        let found: Vec<Vec<Found>> = holders.par_iter().map(read).collect::<Result<_>>()?;
        Ok(found.into_iter().flatten().collect())
    }
}
