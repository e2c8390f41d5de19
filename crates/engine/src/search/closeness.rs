//! Finds the lines of a file on which the terms of a query stand closest together.
//!
//! Which chunks are candidates depends on the store. So only those that do match count towards a
//! limit, and all stores choose the same lines.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fathom_error::CancellationToken;
use fathom_syntax::Span;

use super::lines::Source;
use crate::Result;
use crate::matching::{Document, Matcher};

/// How many of a file's chunks with several terms are read. Those with the most words go first.
const MOST_CHUNKS: usize = 4;
/// A chunk is this long only through a line of data or minified code, where closeness says nothing.
const LONGEST_CHUNK: usize = 256 << 10;

/// How well a line answers a query; the greater, the better.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(super) struct Closeness {
    is_typed: bool,
    terms: usize,
    /// The bytes between the matches, in the shortest stretch that has every one of the terms.
    gap: Reverse<u32>,
}

pub(super) struct CloseLine {
    /// Counted from 0.
    pub(super) index: u32,
    pub(super) closeness: Closeness,
    pub(super) spans: Vec<Span>,
}

/// What one file matches.
pub(super) struct Terms<'a> {
    pub(super) sources: &'a [Source<'a>],
    /// The words as one phrase.
    pub(super) typed: Option<Source<'a>>,
}

/// A match within a line, with its term's place among the sources.
type TermMatch = (Span, usize);

impl Terms<'_> {
    /// Up to `limit` lines that have the words as typed or several terms, the best first.
    pub(super) fn best_lines(
        &self,
        document: &mut Document<'_>,
        limit: usize,
        cancellation: &CancellationToken,
    ) -> Result<Vec<CloseLine>> {
        if self.sources.iter().any(|(matcher, _)| matcher.finder.may_read_all()) {
            // It would read the whole file for each chunk.
            return Ok(Vec::new());
        }
        let mut typed = BTreeSet::new();
        if let Some((matcher, chunks)) = &self.typed {
            for &chunk in chunks {
                if typed.len() >= limit || cancellation.is_cancelled() {
                    break;
                }
                find(matcher, document, chunk, cancellation, |line, _| {
                    typed.insert(line);
                })?;
            }
        }

        let of_typed: BTreeSet<usize> =
            typed.iter().map(|&line| document.chunk_index_of_line(line)).collect();
        let others = self.shared_chunks().filter(|chunk| !of_typed.contains(chunk));
        let mut matches = BTreeMap::new();
        for &chunk in &of_typed {
            self.read(document, chunk, 1, cancellation, &mut matches)?;
        }
        let mut room = if typed.len() >= limit { 0 } else { MOST_CHUNKS };
        for chunk in others {
            if room == 0 || cancellation.is_cancelled() {
                break;
            }
            room -= usize::from(self.read(document, chunk, 2, cancellation, &mut matches)?);
        }

        let lines = matches.into_iter().filter_map(|(index, matches)| {
            let spans = matches.iter().map(|&(span, _)| span).collect();
            let closeness = Closeness::of(matches, typed.contains(&index))?;
            Some(CloseLine { index, closeness, spans })
        });
        let mut lines: Vec<CloseLine> = lines.collect();
        lines.sort_by_key(|line| Reverse(line.closeness));
        lines.truncate(limit);
        Ok(lines)
    }

    /// The chunks that may hold several terms, those that surely hold the most first.
    fn shared_chunks(&self) -> impl Iterator<Item = usize> {
        let mut candidates = Vec::new();
        for (matcher, chunks) in self.sources {
            candidates.extend(chunks.iter().map(|&chunk| (chunk, matcher.is_sure_of_candidates)));
        }
        candidates.sort_unstable();
        let shared = candidates.chunk_by(|a, b| a.0 == b.0).filter(|terms| terms.len() > 1);
        let sure = |terms: &[(usize, bool)]| terms.iter().filter(|(_, is_sure)| *is_sure).count();
        let mut chunks: Vec<_> = shared.map(|terms| (Reverse(sure(terms)), terms[0].0)).collect();
        chunks.sort_unstable();
        chunks.into_iter().map(|(_, chunk)| chunk)
    }

    /// Adds the matches in a chunk to `matches`, by line, if it has `least` terms. Says if it has.
    fn read(
        &self,
        document: &mut Document<'_>,
        chunk: usize,
        least: usize,
        cancellation: &CancellationToken,
        matches: &mut BTreeMap<u32, Vec<TermMatch>>,
    ) -> Result<bool> {
        let (mut found, mut terms) = (Vec::new(), 0);
        for (term, (matcher, chunks)) in self.sources.iter().enumerate() {
            if chunks.binary_search(&chunk).is_ok() {
                let earlier = found.len();
                find(matcher, document, chunk, cancellation, |line, span| {
                    found.push((line, (span, term)));
                })?;
                terms += usize::from(found.len() > earlier);
            }
        }
        if terms >= least {
            found.into_iter().for_each(|(line, it)| matches.entry(line).or_default().push(it));
        }
        Ok(terms >= least)
    }
}

/// Calls `take` with each line that a match in this chunk touches, and the line's share of it.
fn find(
    matcher: &Matcher,
    document: &mut Document<'_>,
    chunk: usize,
    cancellation: &CancellationToken,
    mut take: impl FnMut(u32, Span),
) -> Result<()> {
    document.shrink();
    if document.chunk(chunk)?.text().len() > LONGEST_CHUNK {
        return Ok(());
    }
    let share_out = |span: Span| {
        let mut next = Some(document.line_at(span.start)?);
        while let Some(line) = next {
            take(line.index, line.share_of(span));
            next = if span.end > line.next_start { document.line(line.index + 1)? } else { None };
        }
        Ok(true)
    };
    matcher.find_while(document, chunk, cancellation, share_out).map(drop)
}

impl Closeness {
    /// `None` for a line that is no better than any other that matches.
    fn of(mut matches: Vec<TermMatch>, is_typed: bool) -> Option<Closeness> {
        if is_typed {
            return Some(Closeness { is_typed, terms: 0, gap: Reverse(0) });
        }
        // A word that several terms match counts once.
        matches.sort_unstable();
        matches.dedup_by_key(|(span, _)| span.start);
        let (mut latest, mut best) = (Vec::<TermMatch>::new(), None);
        for (span, term) in matches {
            latest.retain(|&(_, other)| other != term);
            latest.push((span, term));
            let gaps = latest.windows(2).map(|pair| pair[1].0.start.saturating_sub(pair[0].0.end));
            best = best.max(Some(Closeness {
                is_typed,
                terms: latest.len(),
                gap: Reverse(gaps.sum()),
            }));
        }
        best.filter(|closeness| closeness.terms > 1)
    }
}
