//! The commits whose text each clause of a query matches.

use std::ops::Range;

use fathom_store::{CandidateChunks, FileId, Reader, Reading, Scope};
use fathom_syntax::Span;
use fathom_vcs::Commit;
use foldhash::HashMap;
use rayon::prelude::*;

use super::{batches, check};
use crate::compile::{CommitFilter, CommitQuery, Part};
use crate::matching::{Document, DocumentLine};
use crate::{Result, SearchOptions};

/// For one repository, the numbers of the commits that each clause matches, by its index.
#[derive(Clone, Default)]
pub(super) struct Words(HashMap<usize, Vec<u32>>);

impl Words {
    pub(super) fn of(&self, clause: usize) -> &[u32] {
        self.0.get(&clause).map_or(&[], Vec::as_slice)
    }

    /// Takes in a commit that the store lacks.
    pub(super) fn add(&mut self, query: &CommitQuery, number: u32, commit: &Commit) -> Result<()> {
        for (clause, ..) in matches_in(query, commit)? {
            self.0.entry(clause).or_default().push(number);
        }
        Ok(())
    }

    /// False if it is plain, without opening the repository, that no term finds a commit.
    pub(super) fn may_satisfy_any(&self, query: &CommitQuery) -> bool {
        query.terms.iter().any(|term| self.may_satisfy(&term.filter))
    }

    fn may_satisfy(&self, filter: &CommitFilter) -> bool {
        match filter {
            CommitFilter::Clause(clause) => !self.of(*clause).is_empty(),
            CommitFilter::And(members) => members.iter().all(|it| self.may_satisfy(it)),
            CommitFilter::Or(members) => members.iter().any(|it| self.may_satisfy(it)),
            CommitFilter::Since(_) | CommitFilter::Range(_) | CommitFilter::Not(_) => true,
        }
    }
}

/// The commits that each clause matches, by the key of the repository.
pub(super) fn find(
    reader: &dyn Reader,
    query: &CommitQuery,
    scope: &Scope,
    options: &SearchOptions,
) -> Result<HashMap<String, Words>> {
    let selection =
        reader.select(&query.plan, scope, &options.cancellation)?.whole(Reading::AllLines)?;
    let files: Vec<FileId> = selection.candidates.iter().map(|it| it.file).collect();
    let read =
        |&file: &FileId| read_batch(reader, query, &*selection.candidate_chunks, file, options);
    let matches: Vec<_> = files.par_iter().map(read).collect::<Result<_>>()?;

    let mut all: HashMap<String, Words> = HashMap::default();
    for (file, matches) in files.into_iter().zip(matches) {
        let words = all.entry(reader.facts(file).project.to_owned()).or_default();
        for (clause, number) in matches {
            words.0.entry(clause).or_default().push(number);
        }
    }
    Ok(all)
}

/// Each clause with each commit that it matches.
fn read_batch(
    reader: &dyn Reader,
    query: &CommitQuery,
    candidate_chunks: &dyn CandidateChunks,
    file: FileId,
    options: &SearchOptions,
) -> Result<Vec<(usize, u32)>> {
    let document = Document::open(reader, file)?;
    let first = batches::first_number(reader.facts(file).path);
    let (mut matches, mut spans) = (Vec::new(), Vec::new());
    for (clause, wanted) in query.matchers.iter().enumerate() {
        check(options)?;
        for chunk in candidate_chunks.chunks(clause, file) {
            wanted.matcher.find(&document, chunk, &mut spans)?;
        }
        for span in spans.drain(..) {
            let line = document.line_at(span.start)?;
            if wanted.looks_in(place(line, span).0) {
                matches.push((clause, first + line.index));
            }
        }
    }
    matches.dedup();
    Ok(matches)
}

/// The part of a commit that `span` lies in, and its bytes there.
pub(super) fn place(line: DocumentLine<'_>, span: Span) -> (Part, Range<usize>) {
    let offset = (span.start - line.span.start) as usize;
    let (part, start) = batches::part_at(line.chunk.slice(line.span), offset);
    (part, offset - start..offset - start + span.range().len())
}

/// Each match in one commit, with its clause.
fn matches_in(query: &CommitQuery, commit: &Commit) -> Result<Vec<(usize, Part, Range<usize>)>> {
    let mut text = String::new();
    batches::push_line(commit, &mut text);
    let (document, mut matches, mut spans) = (Document::of_text(&text), Vec::new(), Vec::new());
    for (clause, wanted) in query.matchers.iter().enumerate() {
        wanted.matcher.find(&document, 0, &mut spans)?;
        for span in spans.drain(..) {
            let (part, range) = place(document.line_at(span.start)?, span);
            matches.extend(wanted.looks_in(part).then_some((clause, part, range)));
        }
    }
    Ok(matches)
}

/// What the positive clauses match in one commit, in order.
pub(super) fn ranges(query: &CommitQuery, commit: &Commit) -> Result<Vec<(Part, Range<usize>)>> {
    let matches = matches_in(query, commit)?.into_iter();
    let positive = matches.filter(|&(clause, ..)| !query.matchers[clause].is_negated);
    let mut ranges = Vec::from_iter(positive.map(|(_, part, range)| (part, range)));
    ranges.sort_by_key(|(part, range)| (*part, range.start));
    ranges.dedup_by(|(next_part, next), (part, kept)| {
        let overlaps = next_part == part && next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    Ok(ranges)
}
