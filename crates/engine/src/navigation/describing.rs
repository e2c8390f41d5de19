//! From hits to the uses and the callers that are shown. Only the chunks that hold those are unpacked.

use fathom_resolve::{Definition, DefinitionSite, FileId, Result, Role};
use fathom_store::ChunkSymbol;

use super::answers::HeapSize;
use super::hits::Hit;
use super::navigator::Navigator;
use super::page::Lines;
use super::{Certainty, Options, Relative, Target, Use};
use crate::CancellationToken;
use crate::matching::Document;

/// Of what was found before the time ran out, so many items are still described.
const SHOWN_WHEN_CANCELLED: usize = 1000;

/// The calls that one definition holds, in the order of the text.
pub(super) struct Caller<'a>(pub(super) &'a [&'a Hit]);

impl<'a> Caller<'a> {
    /// The calls among `hits`, which are sorted by position, with those of one caller together.
    pub(super) fn calls_among(hits: &[Hit]) -> Vec<&Hit> {
        let mut calls: Vec<_> = hits.iter().filter(|it| it.site.role == Role::Call).collect();
        for in_file in calls.chunk_by_mut(|a, b| a.file == b.file) {
            in_file.sort_by_key(|it| it.holder);
        }
        calls
    }

    /// `calls` come from [`Caller::calls_among`].
    pub(super) fn all_of(calls: &'a [&'a Hit]) -> Vec<Caller<'a>> {
        calls.chunk_by(|a, b| (a.file, a.holder) == (b.file, b.holder)).map(Caller).collect()
    }

    /// That of its surest call.
    pub(super) fn certainty(&self) -> Certainty {
        self.0.iter().map(|it| it.site.certainty).min().unwrap_or(Certainty::ByName)
    }
}

fn lines_at<'a>(document: &'a Document<'_>, offset: u32) -> Result<Lines<'a>> {
    let (chunk, table) = document.chunk_with_lines(offset)?;
    Ok(Lines { path: document.path(), text: chunk.text(), table, start: chunk.place() })
}

fn holder_of<'a>(document: &'a Document<'_>, hit: &Hit) -> Result<Option<ChunkSymbol<'a>>> {
    let Some(index) = hit.holder else { return Ok(None) };
    Ok(document.chunk_of_symbol(index)?.symbol(index))
}

fn describe(document: &Document<'_>, hit: &Hit) -> Result<Use> {
    let holder = holder_of(document, hit)?.map(|it| (it.symbol, it.name));
    Ok(lines_at(document, hit.site.span.start)?.describe(&hit.site, holder))
}

impl Navigator<'_> {
    /// In their order, and whether there was room for all.
    pub(super) fn describe_uses(
        &self,
        hits: &[&Hit],
        options: &Options,
    ) -> Result<(Vec<Use>, bool)> {
        self.describe_all(hits, |hit| hit.file, options, |document, hit| describe(document, hit))
    }

    /// In their order, and whether there was room for all.
    pub(super) fn describe_callers(
        &self,
        callers: &[Caller<'_>],
        options: &Options,
    ) -> Result<(Vec<Relative>, bool)> {
        let relative = |document: &Document<'_>, caller: &Caller<'_>| {
            let calls =
                caller.0.iter().map(|hit| describe(document, hit)).collect::<Result<_>>()?;
            Ok(Relative { target: self.holder(document, caller.0[0], caller.certainty())?, calls })
        };
        self.describe_all(callers, |caller| caller.0[0].file, options, relative)
    }

    fn describe_all<I: Sync, T: Send + HeapSize>(
        &self,
        items: &[I],
        file_of: impl Fn(&I) -> FileId + Sync,
        options: &Options,
        describe: impl Fn(&Document<'_>, &I) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        let describe_some = |items: &[I], cancellation, spent: usize| {
            let max_bytes = options.max_bytes.map(|most| most.saturating_sub(spent));
            let options = Options { cancellation, max_bytes, ..Options::default() };
            let runs: Vec<_> = items.chunk_by(|a, b| file_of(a) == file_of(b)).collect();
            // Few chunks of each file are read, and most were fetched to find the hits.
            self.gather(
                &runs,
                &options,
                |_| Ok(()),
                |run| {
                    let document = self.files.document(file_of(&run[0]))?;
                    run.iter().map(|item| describe(&document, item)).collect()
                },
            )
        };
        let (first, rest) = items.split_at(items.len().min(SHOWN_WHEN_CANCELLED));
        let (mut all, has_room) = describe_some(first, CancellationToken::default(), 0)?;
        if !has_room || rest.is_empty() {
            return Ok((all, has_room));
        }
        let spent = all.iter().map(T::weight).sum();
        let (others, is_whole) = describe_some(rest, options.cancellation.clone(), spent)?;
        all.extend(others);
        Ok((all, is_whole))
    }

    /// The definition that holds `hit`, or else its file.
    fn holder(&self, document: &Document<'_>, hit: &Hit, certainty: Certainty) -> Result<Target> {
        let session = self.files.session();
        let Some((index, ChunkSymbol { name, symbol })) = hit.holder.zip(holder_of(document, hit)?)
        else {
            let file = Definition { file: session.file(hit.file)?, place: DefinitionSite::File };
            return self.target(&file, certainty);
        };
        let line_of = |offset| lines_at(document, offset).map(|lines| lines.line_number(offset));
        let lines = lines_at(document, symbol.name.start)?;
        Ok(Target {
            position: lines.position(symbol.name.start),
            name: name.to_owned(),
            qualified_name: session.qualified_name(hit.file, (index, symbol), name)?,
            kind: symbol.kind.name(),
            text: lines.excerpt(symbol.name).0,
            start_line: line_of(symbol.extent.start)?,
            end_line: line_of(symbol.extent.end.saturating_sub(1).max(symbol.name.start))?,
            is_declaration: symbol.kind.is_declaration(),
            certainty,
        })
    }
}
