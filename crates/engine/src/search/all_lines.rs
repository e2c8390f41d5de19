//! What a hit says of the lines that it does not show.

use std::sync::OnceLock;

use fathom_error::CancellationToken;
use fathom_query::Field;

use super::lines::{self, Line};
use super::verify::Verifier;
use crate::compile::{Compiled, Purpose, compile};
use crate::{LineOptions, Query, Result, SearchOptions, Snapshot};

const MOST_DEFINITIONS: usize = 3;

/// A summary of what [`Snapshot::lines`] gives for a file.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct AllLines {
    /// How many lines there are, up to [`LineOptions::count_up_to`].
    pub count: usize,
    /// Whether there may be more.
    pub has_more: bool,
    /// If the file is a [`Relation::Definition`](super::Relation::Definition): the first three
    /// lines, after those that the hit shows, where a match is the name of a symbol.
    pub later_definitions: Vec<Line>,
}

/// A query with `defs:` or `decls:`, which lists more lines than its search matches.
pub(super) struct WiderListing {
    query: Query,
    options: SearchOptions,
    compiled: OnceLock<Compiled>,
}

impl WiderListing {
    pub(super) fn of(query: &Query, options: &SearchOptions) -> Option<WiderListing> {
        let terms = query.tree.positive_terms();
        terms.iter().any(|term| matches!(term.field, Field::Defs | Field::Decls)).then(|| {
            let (query, options) = (query.clone(), options.clone());
            WiderListing { query, options, compiled: OnceLock::new() }
        })
    }

    pub(super) fn compiled(&self, snapshot: &Snapshot) -> Result<&Compiled> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        let compiled = compile(snapshot, &self.query, &self.options, Purpose::Listing)?;
        Ok(self.compiled.get_or_init(|| compiled))
    }
}

impl Verifier<'_> {
    /// Counts the lines up to the limit of `options`, and describes the definitions that come
    /// after the line with the number `definitions_after`.
    pub(super) fn all_lines(
        &mut self,
        wider: Option<&Compiled>,
        options: &LineOptions,
        definitions_after: Option<u32>,
        reserve: &dyn Fn(usize) -> Result<()>,
    ) -> Result<AllLines> {
        let (compiled, document) = (wider.unwrap_or(self.compiled), self.document.get_mut());
        let clauses = compiled.plan.clauses.iter().zip(&compiled.matchers).enumerate();
        let listed = clauses.filter(|(_, (clause, _))| {
            clause.boost.is_some() && clause.applies_to(document.language())
        });
        let chunks = |clause| match wider {
            Some(_) => (0..document.chunk_count()).collect(),
            None => self.candidate_chunks.chunks(clause, self.file),
        };
        let sources =
            Vec::from_iter(listed.map(|(clause, (_, matcher))| (matcher, chunks(clause))));
        let never = &CancellationToken::default();
        let (found, has_more) = lines::gather(document, &sources, options, never, reserve)?;
        let count = found.lines.len().min(options.limit.unwrap_or(usize::MAX));

        let mut later_definitions = Vec::new();
        // Lines count from 0 here, so the number of one is the index of the next.
        for (&index, spans) in found.lines.range(definitions_after.unwrap_or(u32::MAX)..) {
            document.shrink();
            let chunk = document.chunk(document.chunk_index_of_line(index))?;
            if spans.iter().any(|&span| chunk.symbols_at(span).next().is_some())
                && let Some(line) = document.line(index)?
            {
                later_definitions.push(lines::describe(
                    document,
                    (line, spans.clone()),
                    options.width,
                )?);
                if later_definitions.len() == MOST_DEFINITIONS {
                    break;
                }
            }
        }
        Ok(AllLines { count, has_more, later_definitions })
    }
}
