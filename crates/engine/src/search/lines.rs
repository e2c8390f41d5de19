//! Turns matches into the lines that they touch.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_syntax::Span;

use super::closeness::{CloseLine, Terms};
use crate::matching::{Document, DocumentLine, Matcher, shortened};
use crate::{LineOptions, Result};

/// About what a line costs in an answer, besides its text and its matches.
const LINE_BYTES: usize = 64;
/// About what marking one match costs.
const RANGE_BYTES: usize = 16;

/// A line of a file that matches, or stands near one that does.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// Counted from 1.
    pub number: u32,
    /// Without its line end.
    pub text: String,
    /// How many bytes [`LineOptions::width`] cut off before `text`.
    pub cut_before: usize,
    /// How many bytes [`LineOptions::width`] cut off after `text`.
    pub cut_after: usize,
    /// The bytes of `text` that match, rising and disjoint. A line of context has none.
    pub ranges: Vec<Range<usize>>,
    /// The kind of the symbol that is defined or declared where the line matches.
    pub kind: Option<&'static str>,
    /// The type that this symbol is a method or member of.
    pub owner: Option<String>,
    /// The named function in which the first match lies, unqualified.
    pub scope: Option<String>,
}

impl Line {
    /// About how many bytes it takes in an answer.
    pub fn weight(&self) -> usize {
        let names: usize = [&self.owner, &self.scope].into_iter().flatten().map(String::len).sum();
        LINE_BYTES + self.text.len() + self.ranges.len() * RANGE_BYTES + names
    }
}

/// A matcher, and the chunks that lead to all its matches.
pub(super) type Source<'a> = (&'a Matcher, Vec<usize>);

/// A line with the parts of it that match.
type Touched<'a> = (DocumentLine<'a>, Vec<Span>);

/// Gives the lines, and whether any may be left out. `before_first_line` is asked until the first is found.
/// `reserve` is told their weight as it grows. Past the limit, the best lines for `close_terms` are
/// given in place of the first.
pub(super) fn collect(
    document: &mut Document<'_>,
    sources: &[Source<'_>],
    close_terms: Option<Terms<'_>>,
    options: &LineOptions,
    before_first_line: &CancellationToken,
    reserve: &dyn Fn(usize) -> Result<()>,
) -> Result<(Vec<Line>, bool)> {
    let (mut found, has_more) = gather(document, sources, options, before_first_line, reserve)?;
    let is_at_limit = has_more && options.limit == Some(found.limit) && !found.is_line_full;
    if let Some(terms) = close_terms.filter(|_| is_at_limit) {
        let should_stop = || options.should_stop.as_ref().is_some_and(|it| it());
        found.prefer(terms.best_lines(document, found.limit, &should_stop)?);
    }
    let (lines, is_cut) = found.describe(document, options.context)?;
    Ok((lines, has_more || is_cut))
}

/// Finds the first matching lines, and says whether any may be left out.
pub(super) fn gather<'a>(
    document: &mut Document<'_>,
    sources: &[Source<'_>],
    options: &LineOptions,
    before_first_line: &CancellationToken,
    reserve: &'a dyn Fn(usize) -> Result<()>,
) -> Result<(Found<'a>, bool)> {
    let mut visits: Vec<(usize, &Matcher)> = Vec::new();
    for &(matcher, ref chunks) in sources {
        let chunks = matcher.starting_points(chunks.clone());
        visits.extend(chunks.into_iter().map(|chunk| (chunk, matcher)));
    }
    visits.sort_by_key(|&(chunk, _)| chunk);

    let (mut found, has_a_line) = (Found::new(options, reserve), Cell::new(false));
    let should_stop = || match has_a_line.get() {
        true => options.should_stop.as_ref().is_some_and(|it| it()),
        false => before_first_line.is_cancelled(),
    };
    let mut is_stopped = false;
    for same_chunk in visits.chunk_by(|a, b| a.0 == b.0) {
        is_stopped |= same_chunk[0].0 > 0 && should_stop();
        // A chunk that a term's postings list has a match, so it need not be read to know of more.
        is_stopped |= found.lines.len() == found.limit
            && same_chunk.iter().any(|(_, matcher)| matcher.is_sure_of_candidates);
        if is_stopped || found.has_more() {
            break;
        }
        document.shrink();
        for &(chunk, matcher) in same_chunk {
            let is_unordered = matcher.finder.is_unordered();
            is_stopped |= matcher.find_while(document, chunk, &should_stop, |span| {
                has_a_line.set(true);
                Ok(found.add(document, span)? || is_unordered)
            })?;
        }
    }
    let has_more = is_stopped || found.has_more();
    Ok((found, has_more))
}

/// The matches so far. They hold no text, so that their chunks can be freed.
pub(super) struct Found<'a> {
    /// The parts that match of each line, which counts from 0.
    pub(super) lines: BTreeMap<u32, Vec<Span>>,
    /// How many lines are given. It falls once they are too large.
    limit: usize,
    width: Option<usize>,
    /// Whether the only line that is given has more matches than fit.
    is_line_full: bool,
    bytes: usize,
    max_bytes: usize,
    reserve: &'a dyn Fn(usize) -> Result<()>,
}

impl<'a> Found<'a> {
    fn new(options: &LineOptions, reserve: &'a dyn Fn(usize) -> Result<()>) -> Found<'a> {
        Found {
            lines: BTreeMap::new(),
            limit: options.limit.unwrap_or(usize::MAX),
            width: options.width,
            is_line_full: false,
            bytes: 0,
            max_bytes: options.max_bytes.unwrap_or(usize::MAX),
            reserve,
        }
    }

    fn has_more(&self) -> bool {
        self.lines.len() > self.limit || self.is_line_full
    }

    /// Gives each line that `span` touches its share of it. False once that is past a limit.
    fn add(&mut self, document: &Document<'_>, span: Span) -> Result<bool> {
        let mut line = document.line_at(span.start)?;
        while self.add_share(line, span)? {
            let goes_on = span.end > line.next_start;
            let next = if goes_on { document.line(line.index + 1)? } else { None };
            let Some(next) = next else { return Ok(true) };
            line = next;
        }
        Ok(false)
    }

    fn add_share(&mut self, line: DocumentLine<'_>, span: Span) -> Result<bool> {
        let last = self.lines.last_key_value().map(|(&last, _)| last);
        if self.lines.len() > self.limit && Some(line.index) >= last {
            return Ok(false);
        }
        if Some(line.index) > last && last.is_some() && self.bytes > self.max_bytes {
            self.limit = self.limit.min(self.lines.len());
        }
        let share = line.share_of(span);
        let shares = self.lines.entry(line.index).or_default();
        // What the width cuts off still gives the line its kind, if it is a name.
        let is_unseen = || {
            self.width.is_some_and(|width| is_cut_off(share, shares, width))
                && line.chunk.symbols_at(share).next().is_none()
        };
        if shares.is_empty() {
            self.bytes +=
                LINE_BYTES + line.span.range().len().min(self.width.unwrap_or(usize::MAX));
        } else if span.start >= span.end || is_unseen() {
            return Ok(true);
        } else if shares.len() * RANGE_BYTES > self.max_bytes {
            let length = share.start.saturating_sub(shares[0].start) as usize;
            self.end_within(line.index, length);
            return Ok(false);
        }
        shares.push(share);
        self.bytes += RANGE_BYTES;
        // One line may hold millions of matches.
        if shares.len() % 1024 == 1 {
            (self.reserve)(self.bytes)?;
        }
        Ok(self.lines.len() <= self.limit || Some(line.index) < last)
    }

    /// Makes room for the `best` lines by dropping the last of the others.
    fn prefer(&mut self, best: Vec<CloseLine>) {
        let mut first: BTreeMap<_, _> =
            std::mem::take(&mut self.lines).into_iter().take(self.limit).collect();
        for line in best {
            self.lines.insert(line.index, first.remove(&line.index).unwrap_or(line.spans));
        }
        let room = self.limit.saturating_sub(self.lines.len());
        self.lines.extend(first.into_iter().take(room));
    }

    /// Ends before a line that has more matches than fit or, if it is the first, with the `length`
    /// bytes of it that hold those that do.
    fn end_within(&mut self, line: u32, length: usize) {
        let earlier = self.lines.range(..line).count();
        self.limit = self.limit.min(earlier.max(1));
        if earlier == 0 && !self.is_line_full {
            self.is_line_full = true;
            self.width = Some(length.clamp(1, self.width.unwrap_or(usize::MAX).max(1)));
        }
    }

    /// The lines with their context, and whether they became too large before their end.
    fn describe(self, document: &mut Document<'_>, context: usize) -> Result<(Vec<Line>, bool)> {
        let context = u32::try_from(context).unwrap_or(u32::MAX);
        let (mut all, mut bytes, mut first_free) = (Vec::new(), 0, 0);
        let mut matching = self.lines.into_iter().take(self.limit).peekable();
        while let Some((own, mut spans)) = matching.next() {
            let next_match = matching.peek().map_or(u32::MAX, |&(next, _)| next);
            let end = (own + 1).saturating_add(context).min(next_match);
            for index in own.saturating_sub(context).max(first_free)..end {
                document.shrink();
                let Some(line) = document.line(index)? else { break };
                if bytes > self.max_bytes {
                    return Ok((all, true));
                }
                let spans = if index == own { std::mem::take(&mut spans) } else { Vec::new() };
                let line = describe(document, (line, spans), self.width)?;
                bytes += line.weight();
                (self.reserve)(bytes)?;
                all.push(line);
            }
            first_free = end;
        }
        Ok((all, false))
    }
}

/// Whether `share` lies beyond any [`path_ranges`] on a line that has the `earlier` ones.
fn is_cut_off(share: Span, earlier: &[Span], width: usize) -> bool {
    let focus = earlier.iter().take(2).find(|it| it.start < it.end);
    focus.is_some_and(|focus| share.start.saturating_sub(focus.start) as usize > width)
}

/// The line as an answer gives it, cut to about `width` bytes around the first of its spans.
pub(crate) fn describe(
    document: &Document<'_>,
    (line, mut spans): Touched<'_>,
    width: Option<usize>,
) -> Result<Line> {
    spans.sort_unstable();
    if spans.iter().any(|span| span.start < span.end) {
        spans.retain(|span| span.start < span.end);
    }
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end || next == kept;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    let symbols =
        spans.iter().flat_map(|&span| line.chunk.symbols_at(span)).map(|found| found.symbol);
    let symbol = symbols.max_by_key(|symbol| symbol.kind.prominence());
    let (text, within) =
        (line.chunk.slice(line.span), |offset: u32| (offset - line.span.start) as usize);
    let shown = path_ranges(
        text,
        spans.first().map_or(0, |span| within(span.start)),
        width.unwrap_or(text.len()),
    );
    let ranges = spans.iter().map(|span| within(span.start)..within(span.end).min(shown.end));
    let ranges =
        ranges.enumerate().take_while(|(index, range)| *index == 0 || range.start < shown.end);
    Ok(Line {
        number: line.index + 1,
        text: text[shown.clone()].to_owned(),
        cut_before: shown.start,
        cut_after: text.len() - shown.end,
        kind: symbol.map(|symbol| symbol.kind.name()),
        owner: symbol.map_or(Ok(None), |symbol| document.owner(symbol))?.map(shortened),
        scope: spans.first().and_then(|span| line.chunk.function_at(span.start)).map(shortened),
        ranges: ranges
            .map(|(_, range)| range.start - shown.start..range.end - shown.start)
            .collect(),
    })
}

/// About `width` bytes of `text` with `focus` among them: its start, unless the focus lies far on.
fn path_ranges(text: &str, focus: usize, width: usize) -> Range<usize> {
    let start = if focus <= width / 2 {
        0
    } else {
        (focus - width / 4).min(text.len().saturating_sub(width))
    };
    text.floor_char_boundary(start)..text.ceil_char_boundary(start.saturating_add(width))
}
