//! The parts of a commit's diff that `added:` and `removed:` match.

use std::collections::BTreeMap;
use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_query::Side;
use fathom_vcs::git::ChangedLines;

use super::changes::Hit;
use super::terms::Searched;
use crate::compile::{CommitQuery, LineTerm};
use crate::history::{Change, Commit};
use crate::matching::Document;
use crate::{LineOptions, Result};

/// So many lines of its hunk stand around a match, unless more are asked for.
const LEAST_CONTEXT: usize = 2;

/// What matches in the diff of one file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchedDiff {
    /// What the commit did to the file.
    pub change: Change,
    /// In order.
    pub hunks: Vec<MatchedHunk>,
}

/// A hunk, or of a long one the part around some matches. It has no unchanged lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MatchedHunk {
    /// Numbered as before the commit.
    pub removed: Vec<ChangedLine>,
    /// Numbered as after the commit.
    pub added: Vec<ChangedLine>,
}

/// A line that a commit added or removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChangedLine {
    /// Counted from 1.
    pub number: u32,
    /// Without its line end.
    pub text: String,
    /// The bytes of `text` that match, rising and disjoint.
    pub ranges: Vec<Range<usize>>,
    /// How many bytes [`LineOptions::width`] left out before `text`.
    pub cut_before: usize,
    /// How many it left out after `text`.
    pub cut_after: usize,
}

impl MatchedDiff {
    /// About how many bytes it takes in an answer.
    pub(crate) fn weight(&self) -> usize {
        const FACTS: usize = 128;
        let lines = self.hunks.iter().flat_map(|hunk| hunk.removed.iter().chain(&hunk.added));
        let lines = lines.map(|it| FACTS + it.text.len() + size_of_val(&*it.ranges));
        4 * (FACTS + self.change.path.len()) + lines.sum::<usize>()
    }
}

/// A line of one side of a diff, with what matches in it.
type MarkedLine<'a> = (&'a str, Vec<Range<usize>>);

impl Searched<'_> {
    /// The matches in a commit, or with `only` in the one file that it left at that path. Also says
    /// whether `options` left any out.
    pub(super) fn diffs(
        &self,
        query: &CommitQuery,
        (number, commit): (u32, &Commit),
        only: Option<&str>,
        options: &LineOptions,
    ) -> Result<(Vec<MatchedDiff>, bool)> {
        let mut files: BTreeMap<&str, (Hit, Vec<&LineTerm>)> = BTreeMap::new();
        for (term, hits) in query.terms.iter().zip(&self.hits).filter(|(it, _)| !it.is_negated) {
            for &hit in Hit::of_commit(hits, number) {
                let path = self.changes.heading(hit)?.path;
                if only.is_none_or(|only| only == path) {
                    files.entry(path).or_insert((hit, Vec::new())).1.extend(&term.lines);
                }
            }
        }
        if files.is_empty() {
            return Ok((Vec::new(), false));
        }
        let changes = self.view.history.changes(number)?;
        let (mut diffs, mut room, mut bytes) = (Vec::new(), options.limit.unwrap_or(usize::MAX), 0);
        for (path, (hit, terms)) in files {
            if room == 0 || options.max_bytes.is_some_and(|most| bytes > most) {
                return Ok((diffs, true));
            }
            // A file that moved to another project is deleted under its old path.
            let deleted =
                fathom_vcs::Change { path: path.into(), kind: fathom_vcs::ChangeKind::Deleted };
            let change = changes.binary_search_by_key(&path, |it| &it.path);
            let change = change.map_or(&deleted, |index| &changes[index]);
            let Some(change) = self.view.change(commit, change) else { continue };
            let lines = self.changes.segments[hit.segment].reader().lines(hit.document)?;
            let (hunks, has_more) = matched_hunks(&lines, &terms, &mut room, options)?;
            diffs.push(MatchedDiff { change, hunks });
            if has_more {
                return Ok((diffs, true));
            }
            bytes += diffs.last().map_or(0, MatchedDiff::weight);
        }
        Ok((diffs, false))
    }
}

/// Takes up to `room` matching lines, and says whether there are more. The line in the same place
/// of a hunk's other side is most likely what a match replaced, so it stands beside that.
fn matched_hunks(
    lines: &ChangedLines,
    terms: &[&LineTerm],
    room: &mut usize,
    options: &LineOptions,
) -> Result<(Vec<MatchedHunk>, bool)> {
    let removed = marked_lines(&lines.removed, Side::Removed, terms, *room, options)?;
    let added = marked_lines(&lines.added, Side::Added, terms, *room, options)?;
    let (mut removed, mut added) = (&removed[..], &added[..]);
    let (context, mut hunks) = (options.context.max(LEAST_CONTEXT), Vec::new());
    for hunk in &lines.hunks {
        let old = removed.split_off(..hunk.old.len()).unwrap_or_default();
        let new = added.split_off(..hunk.new.len()).unwrap_or_default();
        let (mut windows, mut end) = (Vec::<Range<usize>>::new(), None);
        for place in 0..old.len().max(new.len()) {
            let sides = [old, new].into_iter().filter_map(|side| side.get(place));
            let matching = sides.filter(|(_, ranges)| !ranges.is_empty()).count();
            if matching == 0 {
                continue;
            } else if *room == 0 {
                end = Some(place);
                break;
            }
            *room = room.saturating_sub(matching);
            let around =
                place.saturating_sub(context)..place.saturating_add(context).saturating_add(1);
            match windows.last_mut() {
                Some(last) if last.end >= around.start => last.end = around.end,
                _ => windows.push(around),
            }
        }
        for window in windows {
            let part = |side: &[MarkedLine<'_>], first: u32| {
                let numbered =
                    (first + 1..).zip(side).take(window.end.min(end.unwrap_or(usize::MAX)));
                numbered.skip(window.start).map(|(it, line)| cut(it, line, options.width)).collect()
            };
            let (removed, added) = (part(old, hunk.old.start), part(new, hunk.new.start));
            hunks.push(MatchedHunk { removed, added });
        }
        if end.is_some() {
            return Ok((hunks, true));
        }
    }
    Ok((hunks, false))
}

/// Marks only what can be shown: `room` lines, one that tells of more, and of each line its width.
fn marked_lines<'a>(
    text: &'a str,
    side: Side,
    terms: &[&LineTerm],
    room: usize,
    options: &LineOptions,
) -> Result<Vec<MarkedLine<'a>>> {
    let mut spans = Vec::new();
    for term in terms.iter().filter(|term| term.side == side) {
        let (mut earlier_lines, mut first, mut line_end) = (0, 0, None);
        term.matcher.find_while(
            &Document::of_text(text),
            0,
            &CancellationToken::default(),
            |span| {
                let start = span.range().start;
                if line_end.is_none_or(|end| start > end) {
                    earlier_lines += usize::from(line_end.is_some());
                    let length = text.get(start..).and_then(|rest| rest.find('\n'));
                    (first, line_end) = (start, Some(length.map_or(text.len(), |it| start + it)));
                }
                if options.width.is_none_or(|width| start.saturating_sub(first) <= width) {
                    spans.push(span);
                }
                Ok(earlier_lines <= room)
            },
        )?;
    }
    spans.sort_unstable_by_key(|span| span.start);
    let (mut spans, mut start) = (spans.into_iter().map(|span| span.range()).peekable(), 0);
    let mark = |line: &'a str| {
        let mut ranges: Vec<Range<usize>> = Vec::new();
        while let Some(span) = spans.next_if(|span| span.start <= start + line.len()) {
            let own = span.start - start..line.len().min(span.end - start);
            match ranges.last_mut() {
                Some(last) if own.start < last.end => last.end = last.end.max(own.end),
                _ => ranges.push(own),
            }
        }
        start += line.len() + 1;
        (line, ranges)
    };
    Ok(text.split_terminator('\n').map(mark).collect())
}

/// Keeps about `width` bytes, from a little before the first match.
fn cut(number: u32, (text, ranges): &MarkedLine<'_>, width: Option<usize>) -> ChangedLine {
    let width = width.unwrap_or(usize::MAX);
    let wanted = ranges.first().map_or(0, |first| first.start.saturating_sub(width / 4));
    let start = text.floor_char_boundary(wanted.min(text.len().saturating_sub(width)));
    let end = text.ceil_char_boundary(start.saturating_add(width));
    let within = ranges.iter().take_while(|range| range.start < end || end == text.len());
    ChangedLine {
        number,
        text: text[start..end].to_owned(),
        ranges: within.map(|range| range.start - start..range.end.min(end) - start).collect(),
        cut_before: start,
        cut_after: text.len() - end,
    }
}
