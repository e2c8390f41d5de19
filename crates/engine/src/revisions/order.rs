//! The indexed revisions in the order of versions, and runs of neighbouring releases.

use std::fmt;
use std::ops::Range;

use fathom_store::{IndexedRevision, RevisionSet, WORKING_TREE};
use fathom_vcs::VersionKey;

use crate::{Result, Snapshot};

/// Releases with no other indexed one between them, or a single branch or tag.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct RevisionRange {
    /// The name of the lowest version.
    pub first: String,
    /// The name of the highest.
    pub last: String,
    /// Their places among the repository's indexed revisions. Ranges that touch can be joined.
    pub places: Range<u32>,
}

impl RevisionRange {
    pub(crate) fn only(name: &str, place: u32) -> RevisionRange {
        RevisionRange { first: name.to_owned(), last: name.to_owned(), places: place..place + 1 }
    }

    /// Sorts ranges of one repository, and joins those that touch.
    pub fn joined(ranges: impl IntoIterator<Item = RevisionRange>) -> Vec<RevisionRange> {
        let mut ranges = Vec::from_iter(ranges);
        ranges.sort_by_key(|range| range.places.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.places.start == kept.places.end;
            if touches {
                (kept.last, kept.places.end) = (std::mem::take(&mut next.last), next.places.end);
            }
            touches
        });
        ranges
    }
}

impl fmt::Display for RevisionRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.places.len() {
            ..=1 => f.write_str(&self.first),
            2 => write!(f, "{}, {}", self.first, self.last),
            _ => write!(f, "{} to {}", self.first, self.last),
        }
    }
}

impl Snapshot {
    /// Indexed revisions of the repository around `path`, with neighbouring releases joined.
    pub fn revision_ranges(&self, path: &str, names: &[String]) -> Result<Vec<RevisionRange>> {
        let Some(checkout) = self.checkout_around(path)? else { return Ok(Vec::new()) };
        let is_meant =
            |it: &IndexedRevision| it.commit_in(checkout).is_some() && names.contains(&it.name);
        let meant =
            self.indexed_revisions()?.filter(|(_, it)| is_meant(it)).map(|it| it.0).collect();
        Ok(RevisionRange::joined(self.shared_revisions(&meant, &meant)?))
    }

    /// The names of the revisions that are in both sets, by version.
    pub(crate) fn revision_names(&self, a: &RevisionSet, b: &RevisionSet) -> Result<Vec<String>> {
        Ok(self.shared_revisions(a, b)?.into_iter().map(|range| range.first).collect())
    }

    /// The named revisions that are in both sets, each by itself and by version.
    pub(crate) fn shared_revisions(
        &self,
        a: &RevisionSet,
        b: &RevisionSet,
    ) -> Result<Vec<RevisionRange>> {
        let mut shared = Vec::new();
        for number in a.numbers().filter(|&number| number != WORKING_TREE && b.contains(number)) {
            let revision = self.reader.source_meta()?.revisions.get(number as usize);
            if let Some(revision) = revision.filter(|it| !it.is_default_branch()) {
                let place = self.revision_places()?[number as usize];
                shared.push(RevisionRange::only(&revision.name, place));
            }
        }
        shared.sort_by_key(|range| range.places.start);
        Ok(shared)
    }

    /// By number, a revision's place in its repository: tags by version, then branches, then what is
    /// checked out. Only the tags of one series have neighbouring places.
    pub(crate) fn revision_places(&self) -> Result<&[u32]> {
        let revisions = &self.reader.source_meta()?.revisions;
        Ok(self.shared.revision_places.get_or_init(|| {
            let named = revisions.iter().enumerate().filter(|(_, it)| !it.is_default_branch());
            let keyed =
                named.map(|(at, it)| (it.folder(), !it.is_tag, VersionKey::new(&it.name), at));
            let mut sorted = Vec::from_iter(keyed);
            sorted.sort();
            let mut places = vec![u32::MAX; revisions.len()];
            for repository in sorted.chunk_by(|a, b| a.0 == b.0) {
                let (mut place, mut last_series) = (0, None);
                for (_, is_branch, key, number) in repository {
                    let series = key.series().filter(|_| !is_branch);
                    place += if series.is_some() && series == last_series { 1 } else { 2 };
                    (places[*number], last_series) = (place, series);
                }
            }
            places
        }))
    }
}
