//! `line:`, which asks of each line what a query asks of a file.
//!
//! A chunk is whole lines, so each chunk is decided by itself.

use fathom_store::{Clause, Filter};
use fathom_syntax::Span;

use super::matcher::Take;
use super::{Document, Matcher};
use crate::Result;

#[derive(Debug)]
pub(crate) struct LineGroup {
    /// Its clauses are numbered from `first_clause` on. It asks nothing of files.
    pub(crate) condition: Filter,
    pub(crate) first_clause: usize,
    /// None of their matches spans lines.
    pub(crate) clauses: Vec<(Clause, Matcher)>,
}

/// The matches of each clause in one chunk, rising.
struct Findings<'a> {
    group: &'a LineGroup,
    spans: Vec<Vec<Span>>,
}

impl LineGroup {
    pub(crate) fn find(&self, document: &Document<'_>, index: usize, take: Take<'_>) -> Result<()> {
        let mut findings = Findings { group: self, spans: Vec::new() };
        for (clause, matcher) in &self.clauses {
            let (mut spans, mut goes_on) = (Vec::new(), true);
            if clause.applies_to(document.language()) {
                matcher.offer(document, index, &mut |found| {
                    spans.extend(found);
                    goes_on = take(None)?;
                    Ok(goes_on)
                })?;
            }
            if !goes_on {
                return Ok(());
            }
            spans.sort_unstable();
            findings.spans.push(spans);
        }

        let (chunk, mut marks) = (document.chunk(index)?.span(), Vec::new());
        let needs_a_match = !findings.holds(&self.condition, Span::default(), &mut marks);
        let mut next = chunk.start;
        while let Some(offset) = if needs_a_match { findings.first_from(next) } else { Some(next) }
            && next < chunk.end
        {
            let line = document.line_at(offset)?;
            // The last line of a file may have no line end, and an empty match at its own.
            next = line.next_start.max(line.span.end + 1).max(offset + 1);
            marks.clear();
            let holds =
                findings.holds(&self.condition, Span { end: next, ..line.span }, &mut marks);
            if holds && marks.is_empty() {
                marks.push(Span { end: line.span.start, ..line.span });
            }
            marks.sort_unstable();
            for found in marks.iter().copied().map(Some).chain([None]) {
                if !take(found)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

impl Findings<'_> {
    /// Where the first match at or after `offset` starts.
    fn first_from(&self, offset: u32) -> Option<u32> {
        let first = |spans: &Vec<Span>| {
            Some(spans.get(spans.partition_point(|span| span.start < offset))?.start)
        };
        self.spans.iter().filter_map(first).min()
    }

    /// If `filter` holds in `line`, also adds the matches that make it so to `marks`.
    fn holds(&self, filter: &Filter, line: Span, marks: &mut Vec<Span>) -> bool {
        let before = marks.len();
        let holds = match filter {
            Filter::Clause(clause) => {
                let spans = &self.spans[clause - self.group.first_clause];
                let rest = &spans[spans.partition_point(|span| span.start < line.start)..];
                marks.extend(rest.iter().take_while(|span| span.start < line.end));
                marks.len() > before
            }
            Filter::And(members) => members.iter().all(|member| self.holds(member, line, marks)),
            Filter::Or(members) => {
                members.iter().filter(|member| self.holds(member, line, marks)).count() > 0
            }
            Filter::Not(inner) => !self.holds(inner, line, marks),
            Filter::File(_) => false,
        };
        if !holds {
            marks.truncate(before);
        }
        holds
    }
}
