//! Which of a repository's indexed revisions follow each other as its releases.

use std::cmp::Reverse;

use fathom_store::IndexedRevision;
use fathom_vcs::{VersionKey, without_strays};

/// With its number.
type Numbered<'a> = (u32, &'a IndexedRevision);

/// The series with the most tags, and those that ended before it or began after it, as when tags are
/// named anew. The tags of other packages run beside it, and would make definitions come and go.
/// Branches count only without tags, and names without a version only if no name has one.
pub(super) fn releases<'a>(by_version: &[Numbered<'a>]) -> Vec<Numbered<'a>> {
    let mut all = Vec::from_iter(by_version.iter().map(|&it| (VersionKey::new(&it.1.name), it)));
    let merit = |(key, (_, it)): &(VersionKey, Numbered<'_>)| (key.series().is_some(), it.is_tag);
    let best @ (has_versions, _) = all.iter().map(merit).max().unwrap_or_default();
    all.retain(|it| merit(it) == best);
    if !has_versions {
        all.sort_by_key(|(_, (_, it))| it.time);
        return all.into_iter().map(|(_, it)| it).collect();
    }

    let series = all.chunk_by(|a, b| a.0.series() == b.0.series());
    let mut series = Vec::from_iter(series.map(|tags| without_strays(tags, |(_, it)| it.time)));
    series.sort_by_key(|tags| Reverse(tags.len()));
    let span = |tags: &Vec<Numbered<'_>>| {
        let times = || tags.iter().map(|(_, it)| it.time);
        (times().min(), times().max())
    };
    let mut kept = Vec::new();
    for tags in series {
        let (start, end) = span(&tags);
        if kept.iter().map(span).all(|(first, last)| end < first || start > last) {
            kept.push(tags);
        }
    }
    kept.sort_by_key(span);
    kept.concat()
}
