//! From hits to the uses and the callers that are shown. Only the chunks that hold those are unpacked.

use std::cell::OnceCell;

use fathom_resolve::{Definition, DefinitionSite, FileId, Result, Role};
use fathom_store::{Chunk, ChunkStart, ChunkSymbol, Content};
use fathom_text::LineTable;

use super::answers::HeapSize;
use super::corpus::Files;
use super::hits::Hit;
use super::navigator::Navigator;
use super::page::Lines;
use super::{Certainty, Options, Relative, Target, Use};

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

/// A file whose chunks are unpacked as they are needed.
struct Chunks<'a> {
    path: &'a str,
    content: Box<dyn Content + 'a>,
    starts: Vec<ChunkStart>,
    unpacked: Vec<OnceCell<(Chunk, LineTable)>>,
}

impl<'a> Chunks<'a> {
    fn of(files: &Files<'a>, file: FileId) -> Result<Chunks<'a>> {
        let content = files.content(file)?;
        let starts = content.places()?;
        let unpacked = starts.iter().map(|_| OnceCell::new()).collect();
        Ok(Chunks { path: files.path_of(file), content, starts, unpacked })
    }

    /// The last chunk whose start `is_reached`.
    fn last(&self, is_reached: impl Fn(&ChunkStart) -> bool) -> Result<&(Chunk, LineTable)> {
        let index = self.starts.partition_point(is_reached).saturating_sub(1);
        let cell = self.unpacked.get(index).ok_or("the file is empty")?;
        if let Some(unpacked) = cell.get() {
            return Ok(unpacked);
        }
        let chunk = self.content.chunk(index)?;
        let table = LineTable::new(chunk.text());
        Ok(cell.get_or_init(|| (chunk, table)))
    }

    fn lines_at(&self, offset: u32) -> Result<Lines<'_>> {
        let (chunk, table) = self.last(|start| start.offset <= offset)?;
        Ok(Lines { path: self.path, text: chunk.text(), table, start: chunk.place() })
    }

    fn holder_of(&self, hit: &Hit) -> Result<Option<ChunkSymbol<'_>>> {
        let Some(index) = hit.holder else { return Ok(None) };
        Ok(self.last(|start| start.symbol <= index)?.0.symbol(index))
    }

    fn describe(&self, hit: &Hit) -> Result<Use> {
        let holder = self.holder_of(hit)?.map(|it| (it.symbol, it.name));
        Ok(self.lines_at(hit.site.span.start)?.describe(&hit.site, holder))
    }
}

impl Navigator<'_> {
    /// In their order, and whether there was room for all.
    pub(super) fn describe_uses(
        &self,
        hits: &[&Hit],
        options: &Options,
    ) -> Result<(Vec<Use>, bool)> {
        self.describe_all(hits, |hit| hit.file, options, |chunks, hit| chunks.describe(hit))
    }

    /// In their order, and whether there was room for all.
    pub(super) fn describe_callers(
        &self,
        callers: &[Caller<'_>],
        options: &Options,
    ) -> Result<(Vec<Relative>, bool)> {
        self.describe_all(
            callers,
            |caller| caller.0[0].file,
            options,
            |chunks, caller| {
                let calls =
                    caller.0.iter().map(|hit| chunks.describe(hit)).collect::<Result<_>>()?;
                Ok(Relative {
                    target: self.holder(chunks, caller.0[0], caller.certainty())?,
                    calls,
                })
            },
        )
    }

    fn describe_all<I: Sync, T: Send + HeapSize>(
        &self,
        items: &[I],
        file_of: impl Fn(&I) -> FileId + Sync,
        options: &Options,
        describe: impl Fn(&Chunks<'_>, &I) -> Result<T> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        // What was found before the time ran out is still shown.
        let options = Options { max_bytes: options.max_bytes, ..Options::default() };
        let runs: Vec<_> = items.chunk_by(|a, b| file_of(a) == file_of(b)).collect();
        self.gather(&runs, &options, |run| {
            let chunks = Chunks::of(&self.files, file_of(&run[0]))?;
            run.iter().map(|item| describe(&chunks, item)).collect()
        })
    }

    /// The definition that holds `hit`, or else its file.
    fn holder(&self, chunks: &Chunks<'_>, hit: &Hit, certainty: Certainty) -> Result<Target> {
        let session = self.files.session();
        let Some((index, ChunkSymbol { name, symbol })) = hit.holder.zip(chunks.holder_of(hit)?)
        else {
            let file = Definition { file: session.file(hit.file)?, place: DefinitionSite::File };
            return self.target(&file, certainty);
        };
        let line_of = |offset| chunks.lines_at(offset).map(|lines| lines.line_number(offset));
        let lines = chunks.lines_at(symbol.name.start)?;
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
