//! The tags that have a version and yet do not stand in line with the releases.

use crate::VersionKey;

/// A minor version that is this far from the one before it does not continue its numbering.
const LEAP: u64 = 10;

/// Takes the tags of one series by version, and leaves out aliases and experiments: a `2.3-alpha`
/// that no `2.3` followed, and a `3.0-alpha` that is older than `2.8`.
pub fn without_strays<T: Copy>(series: &[(VersionKey, T)], time: impl Fn(T) -> i64) -> Vec<T> {
    let series = without_aliases(series, &time);
    let finals: Vec<&[u64]> =
        series.iter().filter(|it| it.0.is_final()).map(|it| it.0.numbers()).collect();
    let (mut kept, mut line_began) = (Vec::new(), i64::MIN);
    for (key, tag) in series {
        let is_abandoned =
            finals.binary_search(&key.numbers()).is_err_and(|at| (1..finals.len()).contains(&at));
        if key.is_final() || !is_abandoned && time(*tag) >= line_began {
            kept.push(*tag);
        }
        if key.is_final() && key.series().is_some() && key.numbers().len() <= 2 {
            line_began = time(*tag);
        }
    }
    kept
}

/// Ends a major version where its numbers leap after the next one is out, as when a Go module tags
/// `v2.35` as `v0.35` too. Dates alone would also drop a line that is maintained, such as Python 2.7.
fn without_aliases<T: Copy>(
    series: &[(VersionKey, T)],
    time: impl Fn(T) -> i64,
) -> Vec<&(VersionKey, T)> {
    let number = |key: &VersionKey, place: usize| key.numbers().get(place).copied().unwrap_or(0);
    let mut majors = series.chunk_by(|a, b| number(&a.0, 0) == number(&b.0, 0)).peekable();
    let mut kept = Vec::new();
    while let Some(major) = majors.next() {
        let successor = majors.peek().and_then(|tags| tags.iter().find(|it| it.0.is_final()));
        let succeeded = successor.map_or(i64::MAX, |it| time(it.1));
        let mut runs = major.chunk_by(|a, b| {
            number(&b.0, 1).saturating_sub(number(&a.0, 1)) < LEAP || time(b.1) <= succeeded
        });
        kept.extend(runs.next().unwrap_or_default());
    }
    kept
}
