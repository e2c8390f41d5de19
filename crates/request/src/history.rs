//! The questions about history and releases that several protocols ask. Each answers with the items
//! at some `places` of its list.

use std::ops::Range;

use fathom_engine::history::{Log, Timeline};
use fathom_engine::{Result, Snapshot};
use rayon::prelude::*;

use crate::index_path;
use crate::json::{
    BlameRun, CommitRequest, CompareRequest, ComparedList, Comparison, HistoryEntry, Holder, Hunk,
    Listing, TimelineEvent, TimelineRequest,
};

/// Every place of a list.
pub const ALL: Range<usize> = 0..usize::MAX;

/// `items` start at the first of `places`, in a list of `total`.
fn listing<T>(
    items: Vec<T>,
    places: &Range<usize>,
    total: usize,
    gap: Option<String>,
) -> Listing<T> {
    Listing {
        total: Some(total),
        next_offset: Some(places.start.saturating_add(items.len())).filter(|&next| next < total),
        items,
        is_complete: gap.is_none(),
        reason: gap,
        edition: 0,
    }
}

fn pick<T>(
    all: impl ExactSizeIterator<Item = T>,
    places: &Range<usize>,
    gap: Option<String>,
) -> Listing<T> {
    let total = all.len();
    listing(all.take(places.end).skip(places.start).collect(), places, total, gap)
}

/// A log that was read at `places`.
pub fn log(log: Log, places: &Range<usize>) -> Listing<HistoryEntry> {
    let entries = log.entries.into_iter().map(|it| HistoryEntry { entry: it.into(), hunks: None });
    listing(entries.collect(), places, log.total, log.gap)
}

/// The commits that changed the function around a line. Their total is not known.
pub fn function_log(
    view: &Snapshot,
    path: &str,
    line: u32,
    places: &Range<usize>,
) -> Result<Listing<HistoryEntry>> {
    let log = view.function_log(path, line, places.clone())?;
    let at_least = places.start + log.entries.len() + usize::from(log.has_more);
    let entries = log.entries.into_iter().map(|(entry, diff)| HistoryEntry {
        entry: entry.into(),
        hunks: Some(Hunk::all(&diff).collect()),
    });
    Ok(Listing { total: None, ..listing(entries.collect(), places, at_least, None) })
}

/// The runs of a file's lines, with their text if that is wanted.
pub fn blame(
    view: &Snapshot,
    path: &str,
    has_text: bool,
    places: &Range<usize>,
) -> Result<Listing<BlameRun>> {
    let blame = view.blame(path)?;
    let text = has_text.then(|| view.text(path)).transpose()?;
    let text = text.as_deref().map(fathom_text::without_lone_returns);
    let lines: Option<Vec<&str>> = text.as_ref().map(|text| text.lines().collect());
    let runs = blame.runs.iter().take(places.end).skip(places.start).map(|run| {
        let indexes = run.lines.start as usize - 1..run.lines.end as usize - 1;
        let own = lines.as_ref().and_then(|lines| lines.get(indexes));
        let lines = own.map(|lines| lines.iter().map(|&line| line.to_owned()).collect());
        BlameRun { lines, ..BlameRun::new(run, &blame) }
    });
    let gap = blame.gap.clone().or_else(|| blame.boundary());
    Ok(listing(runs.collect(), places, blame.runs.len(), gap))
}

/// The events come from the index alone, so they are given even where their commits cannot be.
pub fn timeline(
    snapshot: &Snapshot,
    asked: &TimelineRequest,
    places: &Range<usize>,
) -> Result<Listing<TimelineEvent>> {
    let TimelineRequest { name, path, revisions } = asked;
    let revisions = revisions.as_deref().filter(|glob| !glob.is_empty());
    let Timeline { events: all, gap, .. } =
        snapshot.timeline(name, &index_path(path), revisions)?;
    let shown = all[..places.end.min(all.len())].get(places.start..).unwrap_or_default();
    let commits: Vec<_> = shown.par_iter().map(|event| snapshot.commits_behind(event)).collect();
    let failure = commits.iter().find_map(|it| it.as_ref().err());
    let gap = gap.or(failure.map(|cause| format!("some commits are unknown: {cause}")));
    let events =
        shown.iter().zip(commits).map(|(event, commits)| TimelineEvent::new(event, commits.ok()));
    Ok(listing(events.collect(), places, all.len(), gap))
}

/// The branches and tags that hold a commit or its backport.
pub fn contains(
    snapshot: &Snapshot,
    asked: &CommitRequest,
    places: &Range<usize>,
) -> Result<Listing<Holder>> {
    let found = snapshot.contains(&index_path(&asked.path), &asked.rev)?;
    Ok(pick(Holder::all(&found), places, found.gap.clone()))
}

/// The lists that are asked for, each at the same places.
pub fn compare(
    snapshot: &Snapshot,
    asked: &CompareRequest,
    places: &Range<usize>,
) -> Result<Comparison> {
    let found = snapshot.compare(&asked.old, &asked.new, &index_path(&asked.path))?;
    let wants = |list| asked.only.is_none_or(|only| only == list);
    let files = || pick(found.files.iter().cloned().map(Into::into), places, None);
    let commits = || -> Result<_> {
        let log = snapshot.log_between(&found.path, &found.old, &found.new, places.clone())?;
        Ok(listing(log.entries.into_iter().map(Into::into).collect(), places, log.total, log.gap))
    };
    let symbols = || -> Result<_> {
        let all = snapshot.compare_definitions(&found)?;
        Ok(pick(all.changes.iter().map(Into::into), places, all.gap.clone()))
    };
    Ok(Comparison {
        files: wants(ComparedList::Files).then(files),
        commits: wants(ComparedList::Commits).then(commits).transpose()?,
        // These come last, since they may use up the time.
        symbols: wants(ComparedList::Symbols).then(symbols).transpose()?,
        old: found.old,
        new: found.new,
    })
}
