//! Keeps matching files, their lines and other lists within a budget.

use std::ops::Range;

use fathom_engine::history::{CommitMatch, Entry, Log};
use fathom_engine::{File, FileMatch, Line, LineOptions, Matches, Snapshot};
use serde::Serialize;

use crate::json::Cut;
use crate::{Budget, Failure};

/// The most files that are read between two looks at the budget.
const BATCH: usize = 64;
/// The most commits that are read between two looks at the budget.
const COMMITS_AT_ONCE: usize = 2048;

/// The start of the files asked for. It holds at least one, so that paging always gets on.
pub(super) struct Page<T> {
    pub(super) files: Vec<T>,
    pub(super) cut: Option<Cut>,
}

impl<T> Page<T> {
    fn of(matches: &Matches<'_>) -> Page<T> {
        Page { files: Vec::new(), cut: Cut::of(matches) }
    }

    fn cut_by(&mut self, cut: Cut) {
        self.cut = self.cut.max(Some(cut));
    }
}

pub(super) fn without_lines(
    matches: &Matches<'_>,
    places: Range<usize>,
    budget: &Budget,
) -> Result<Page<File>, Failure> {
    let end = places.end.min(places.start.saturating_add(budget.max_files));
    let mut files = matches.first_files(places.start..end, budget.max_bytes)?;
    trim(&mut files, File::weight, budget);
    let mut page = Page { files, ..Page::of(matches) };
    if page.files.len() < places.len() {
        page.cut_by(Cut::Files);
    }
    Ok(page)
}

pub(super) fn with_lines(
    matches: &Matches<'_>,
    places: Range<usize>,
    asked: &LineOptions,
    budget: &Budget,
) -> Result<Page<FileMatch>, Failure> {
    let (mut page, mut room, options) = (Page::of(matches), budget.max_bytes, bound(asked, budget));
    while page.files.len() < places.len() {
        if !page.files.is_empty() && budget.is_spent() {
            break;
        }
        let next = places.start + page.files.len();
        for mut found in
            matches.first_of_page(next..places.end.min(next + BATCH), &options, room)?
        {
            let size = found.weight() + found.lines.iter().map(escapes).sum::<usize>();
            if size > room && !page.files.is_empty() {
                page.cut_by(Cut::Files);
                return Ok(page);
            }
            let is_trimmed = size > room && trim(&mut found.lines, size_of_line, budget);
            found.has_more_lines |= is_trimmed;
            let lacks_commits = trim(&mut found.commits, CommitMatch::weight, budget);
            room = room.saturating_sub(size);
            let matching = || found.lines.iter().filter(|line| !line.ranges.is_empty()).count();
            if is_trimmed
                || lacks_commits
                || (found.has_more_lines
                    && (size > budget.max_bytes || asked.limit != Some(matching())))
                || is_clipped(&found.lines, asked, budget)
            {
                page.cut_by(Cut::Lines);
            }
            page.files.push(found);
        }
        budget.reserve(budget.max_bytes - room)?;
    }
    if page.files.len() < places.len() {
        page.cut_by(Cut::Files);
    }
    Ok(page)
}

/// Narrows `asked` so that one file's lines cannot far outgrow an answer.
pub(super) fn bound(asked: &LineOptions, budget: &Budget) -> LineOptions {
    let mut options = budget.line_options();
    // The limit holds for commits too. It is more than fit, so that `trim` notices.
    options.limit = Some(asked.limit.unwrap_or(usize::MAX).min(budget.max_files + 1));
    options.context = asked.context;
    options.width = Some(asked.width.unwrap_or(usize::MAX).min(budget.max_bytes / 2));
    options
}

/// Drops the last items, but never the first, until they fit an answer. Says whether any went.
pub(super) fn trim<T>(items: &mut Vec<T>, size: impl Fn(&T) -> usize, budget: &Budget) -> bool {
    let (count, kept) = (items.len(), fitting(items.iter().map(size), budget));
    items.truncate(kept);
    kept < count
}

/// Whether the budget has cut a line shorter than was asked for.
pub(super) fn is_clipped(lines: &[Line], asked: &LineOptions, budget: &Budget) -> bool {
    asked.width.is_none_or(|width| width > budget.max_bytes / 2)
        && lines.iter().any(|line| line.cut_before > 0 || line.cut_after > 0)
}

/// The first of `items` that fit an answer. None after those is made.
pub(super) fn first_fitting<T: Serialize>(
    items: impl IntoIterator<Item = T>,
    budget: &Budget,
) -> Vec<T> {
    let (mut kept, mut json, mut size) = (Vec::new(), Vec::new(), 0);
    for item in items {
        json.clear();
        size += serde_json::to_writer(&mut json, &item).map_or(0, |()| json.len());
        if size > budget.max_bytes && !kept.is_empty() {
            break;
        }
        if budget.reserve(size).is_err() {
            break;
        }
        kept.push(item);
    }
    kept
}

/// The history of `path` at `places`, as far as it may fit an answer.
pub(super) fn log(
    snapshot: &Snapshot,
    path: &str,
    places: Range<usize>,
    budget: &Budget,
) -> Result<Log, Failure> {
    let mut log = snapshot.log(path, first_batch(&places))?;
    let read = |batch| Ok(snapshot.log(path, batch)?.entries);
    read_on(&mut log.entries, places, read, Entry::weight, budget)?;
    Ok(log)
}

/// Reads a page of the commits that match, as far as the budget allows.
pub(super) fn commits(
    matches: &Matches<'_>,
    places: Range<usize>,
    lines: &LineOptions,
    budget: &Budget,
) -> Result<Vec<CommitMatch>, Failure> {
    let read = |batch| Ok(matches.commits_with(batch, lines)?);
    let mut commits = read(first_batch(&places))?;
    read_on(&mut commits, places, read, CommitMatch::weight, budget)?;
    Ok(commits)
}

fn first_batch(places: &Range<usize>) -> Range<usize> {
    places.start..places.end.min(places.start.saturating_add(COMMITS_AT_ONCE))
}

/// Adds to the first batch of `places` until the list ends or `items` fill an answer.
fn read_on<T>(
    items: &mut Vec<T>,
    places: Range<usize>,
    read: impl Fn(Range<usize>) -> Result<Vec<T>, Failure>,
    size: impl Fn(&T) -> usize,
    budget: &Budget,
) -> Result<(), Failure> {
    let (mut counted, mut bytes) = (0, 0);
    while items.len() - counted == COMMITS_AT_ONCE && items.len() < places.len() {
        bytes += items[counted..].iter().map(&size).sum::<usize>();
        counted = items.len();
        if bytes > budget.max_bytes {
            break;
        }
        budget.reserve(bytes)?;
        items.extend(read(first_batch(&(places.start + counted..places.end)))?);
    }
    Ok(())
}

/// How many things of these sizes fit an answer, counting the first in any case.
fn fitting(sizes: impl Iterator<Item = usize>, budget: &Budget) -> usize {
    let sums = sizes.scan(0usize, |sum, size| {
        *sum = sum.saturating_add(size);
        Some(*sum)
    });
    sums.take_while(|&sum| sum <= budget.max_bytes).count().max(1)
}

pub(super) fn size_of_line(line: &Line) -> usize {
    line.weight() + escapes(line)
}

/// What a line's text grows by as JSON, with OpenGrok's HTML within it.
fn escapes(line: &Line) -> usize {
    let growth = |byte| match byte {
        b'\t' | b'"' | b'\\' => 1,
        b'<' | b'>' | b'&' => 4,
        ..b' ' => 5,
        _ => 0,
    };
    line.text.bytes().map(growth).sum()
}
