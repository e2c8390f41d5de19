//! What `added:` and `removed:` find in one repository's index of changes.

use std::sync::Arc;

use fathom_disk::Container;
use fathom_error::CancellationToken;
use fathom_query::Side;
use fathom_store::Lookup;
use fathom_vcs::git::Skipped;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::paths::PathCondition;
use crate::compile::LineTerm;
use crate::history::change_source::Source;
use crate::history::view::View;
use crate::history_data::changes::{DocumentId, Heading, Manifest, Segment};
use crate::matching::{Document, Finder};
use crate::{Result, Snapshot};

/// About how much memory comparing takes for each commit, and for any number of them.
const MEMORY_PER_COMMIT: usize = 64 << 10;
const MOST_MEMORY: usize = 100 << 20;

/// The segments of one repository.
#[derive(Default)]
pub(super) struct Changes {
    pub(super) segments: Vec<Arc<Segment>>,
    /// The commits that they have.
    pub(super) covered: FixedBitSet,
    /// The commits that were left out, since no indexed revision reached them.
    pub(super) unreached: FixedBitSet,
    /// How many of the segments are from the index.
    stored: usize,
    /// From this number on, the index may be newer than the view, and mean other commits.
    cached: u32,
}

/// A document that a term finds.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Hit {
    pub(super) commit: u32,
    /// An index into [`Changes::segments`].
    pub(super) segment: usize,
    pub(super) document: DocumentId,
}

impl Hit {
    /// The part of the sorted `hits` that is in one commit.
    pub(super) fn of_commit(hits: &[Hit], commit: u32) -> &[Hit] {
        let later = &hits[hits.partition_point(|hit| hit.commit < commit)..];
        &later[..later.partition_point(|hit| hit.commit == commit)]
    }
}

/// A change that was not compared, with its commit, its path, and the reason.
pub(super) type SkippedChange<'a> = (u32, &'a str, Skipped);

impl Changes {
    pub(super) fn open(view: &View<'_>, set: &str, cached: u32) -> Result<Changes> {
        let sets = &view.snapshot.shared.history.storage.sets;
        loop {
            let note = sets.contents()?.note(set);
            let manifest = Manifest::read(note.clone(), &view.history);
            let segments = match view.snapshot.open_segments(set, &manifest) {
                // An update has merged segments since the note was read.
                Err(_) if sets.contents()?.note(set) != note => continue,
                segments => segments?,
            };
            let mut covered = FixedBitSet::with_capacity(cached as usize);
            let mut unreached = FixedBitSet::new();
            for batch in &manifest.batches {
                let [start, end] =
                    [batch.commits.start, batch.commits.end].map(|it| it.min(cached));
                covered.insert_range(start as usize..end as usize);
                unreached.extend(batch.unreached.iter().map(|&number| number as usize));
            }
            covered.difference_with(&unreached);
            return Ok(Changes { stored: segments.len(), segments, covered, unreached, cached });
        }
    }

    /// Compares commits that no indexed revision reaches, and that so are never in the index.
    pub(super) fn add_commits(
        &mut self,
        view: &View<'_>,
        commits: &[u32],
        cancellation: &CancellationToken,
    ) -> Result<()> {
        let View { snapshot, checkout, repository, history, .. } = view;
        let mut size = commits.len().saturating_mul(MEMORY_PER_COMMIT).min(MOST_MEMORY);
        snapshot.reserve(size)?;
        let keep = |bytes: Vec<u8>| {
            size += bytes.len();
            snapshot.reserve(size)?;
            let container = Container::from_bytes("changes".as_ref(), &bytes)?;
            self.segments.push(Arc::new(Segment::new(container)?));
            Ok(())
        };
        let source = Source { snapshot, checkout, repository, history };
        source.segments(commits, &|_| (), cancellation, keep)?;
        self.covered.extend(commits.iter().map(|&number| number as usize));
        Ok(())
    }

    /// The documents of these `commits` in which the term finds a line, sorted.
    pub(super) fn find(
        &self,
        term: &LineTerm,
        commits: &FixedBitSet,
        paths: &PathCondition<'_>,
        cancellation: &CancellationToken,
    ) -> Result<Vec<Hit>> {
        let search = |(index, segment): (usize, &Arc<Segment>)| {
            cancellation.check()?;
            let (candidates, is_exact) = match (&term.matcher.finder, &term.lookup) {
                (Finder::Word(_), Lookup::Term(pattern, _)) => {
                    (segment.holders(pattern, term.side)?, true)
                }
                (_, lookup) => (segment.candidates(lookup, term.side)?, false),
            };
            let (mut hits, mut reader, mut admits) = (Vec::new(), segment.reader(), paths.test());
            for document in candidates.ones().map(|it| it as DocumentId) {
                let heading = segment.heading(document)?;
                if !self.is_among(commits, index, heading.commit) || !admits(heading, term.side) {
                    continue;
                }
                if !is_exact {
                    cancellation.check()?;
                    let lines = reader.lines(document)?;
                    let text = if term.side == Side::Added { lines.added } else { lines.removed };
                    if !holds(term, &text, cancellation)? {
                        continue;
                    }
                }
                hits.push(Hit { commit: heading.commit, segment: index, document });
            }
            Ok(hits)
        };
        let hits = self.segments.par_iter().enumerate().with_max_len(1).map(search);
        let mut hits = hits.collect::<Result<Vec<_>>>()?.concat();
        hits.sort_unstable();
        Ok(hits)
    }

    /// The changes of these `commits` in which a term could have found a line.
    pub(super) fn skipped(
        &self,
        commits: &FixedBitSet,
        paths: &PathCondition<'_>,
    ) -> Result<Vec<SkippedChange<'_>>> {
        let (mut all, mut admits) = (Vec::new(), paths.test());
        for (index, segment) in self.segments.iter().enumerate() {
            for (heading, reason) in segment.skipped()? {
                // That a clone is shallow tells nothing of any path.
                if self.is_among(commits, index, heading.commit)
                    && (reason == Skipped::Shallow || admits(heading, Side::Added))
                {
                    all.push((heading.commit, heading.path, reason));
                }
            }
        }
        Ok(all)
    }

    /// Whether a commit of the segment with this index is one of `commits`.
    fn is_among(&self, commits: &FixedBitSet, segment: usize, commit: u32) -> bool {
        commits.contains(commit as usize) && (commit < self.cached || segment >= self.stored)
    }

    pub(super) fn heading(&self, hit: Hit) -> Result<Heading<'_>> {
        self.segments[hit.segment].heading(hit.document)
    }
}

fn holds(term: &LineTerm, text: &str, cancellation: &CancellationToken) -> Result<bool> {
    let mut is_found = false;
    if !text.is_empty() {
        term.matcher.find_while(&Document::of_text(text), 0, cancellation, |_| {
            is_found = true;
            Ok(false)
        })?;
    }
    cancellation.check().map(|()| is_found)
}

impl Snapshot {
    pub(in crate::history) fn open_segments(
        &self,
        set: &str,
        manifest: &Manifest,
    ) -> Result<Vec<Arc<Segment>>> {
        let shared = &self.shared.history;
        let folder = shared.storage.sets.copy(set)?;
        let open = |name: &String| {
            let path = folder.join(name);
            let read = || Segment::new(Container::open_unlisted(&path)?).map(Arc::new);
            shared.change_segments.get_or_insert_with(&path, read)
        };
        manifest.files().map(open).collect()
    }
}
