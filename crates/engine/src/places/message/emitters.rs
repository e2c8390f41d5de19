//! From a format string that has a name, such as a diagnostic of clang, to where that is used.

use fathom_store::{FileId, Role, TermPattern};
use fathom_syntax::{Class, Kind, KindSet, Span};
use fathom_text::Case;

use crate::Result;
use crate::matching::Document;
use crate::places::How;
use crate::places::lookup::{Hit, PlaceSearch};

/// In bytes. A string that stands further into a definition is an entry of a table.
const FURTHEST_FROM_NAME: u32 = 200;
/// A line that starts so only makes a name known.
const IMPORTS: [&str; 6] = ["use ", "pub use ", "pub(crate) use ", "using ", "import ", "from "];

/// The lines that use the name of the format at `format`, if it has one. There are no more than
/// the search wants.
pub(super) fn of(search: &PlaceSearch<'_>, format: &Hit) -> Result<Vec<Hit>> {
    let Some(span) = format.spans.first() else { return Ok(Vec::new()) };
    let Some(name) = name_of(&search.snapshot.document(format.file)?, *span)? else {
        return Ok(Vec::new());
    };
    let (reader, scope) = (&search.snapshot.reader, &search.snapshot.scope);
    let pattern = TermPattern::whole(&name, Case::Exact);
    let defining =
        Role::Symbol(KindSet::matching(|kind| !kind.is_declaration() && !kind.is_local()));
    let is_unique = reader.holders(&pattern, defining, scope)?.len() <= 1;
    let mut holders = reader.holders(&pattern, Role::Identifier, scope)?;
    // Elsewhere, a name that several files define may mean another of them.
    holders.retain(|&(file, _)| (is_unique || file == format.file) && search.admits(file));
    holders.sort_by_key(|&(file, _)| !search.is_program(file));
    let mut hits = Vec::new();
    for (file, chunks) in holders {
        let document = search.snapshot.document(file)?;
        for chunk in chunks {
            if hits.len() >= search.wanted() {
                return Ok(hits);
            }
            hits.extend(uses(&document, (file, chunk), &pattern)?);
        }
    }
    Ok(hits)
}

/// The record, macro or constant whose value starts with the literal at `span`, or the variant
/// that an attribute gives it to.
fn name_of(document: &Document<'_>, span: Span) -> Result<Option<String>> {
    let line = document.line_at(span.start)?;
    if line.chunk.slice(line.span).trim_start().starts_with("#[error(") {
        let next = line.chunk.symbols().find(|it| it.symbol.name.start > span.end);
        return Ok(next.map(|it| it.name.to_owned()));
    }
    for offset in [span.start, span.start.saturating_sub(FURTHEST_FROM_NAME)] {
        let chunk = document.chunk_at(offset)?;
        let Some(last) = chunk.symbols().rfind(|it| it.symbol.name.end <= span.start) else {
            continue;
        };
        let (symbol, tokens) = (last.symbol, chunk.tokens().iter());
        let mut strings = tokens.filter(|it| it.class == Class::String).map(|it| it.span.start);
        let is_named = matches!(
            symbol.kind,
            Kind::Record
                | Kind::Macro
                | Kind::Constant
                | Kind::Variable
                | Kind::Member
                | Kind::Enumerator
        ) && symbol.extent.contains(span.start)
            && span.start - symbol.name.end <= FURTHEST_FROM_NAME
            && !strings.any(|start| (symbol.name.end..span.start).contains(&start))
            && line.chunk.function_at(span.start).is_none();
        return Ok(is_named.then(|| last.name.to_owned()));
    }
    Ok(None)
}

fn uses(
    document: &Document<'_>,
    (file, chunk): (FileId, usize),
    name: &TermPattern,
) -> Result<Vec<Hit>> {
    let chunk = document.chunk(chunk)?;
    let spans = name.words_in(chunk.composed_text()).map(|word| chunk.span_of_composed(word));
    let is_use = |span: &Span| {
        chunk.class_at(span.start).is_none() && chunk.symbols_at(*span).next().is_none()
    };
    let mut hits = Vec::new();
    for span in spans.filter(is_use) {
        let line = chunk.slice(document.line_at(span.start)?.span).trim_start();
        if !IMPORTS.iter().any(|keyword| line.starts_with(keyword)) {
            hits.push(Hit::at(document, file, span, How::Emitter)?);
        }
    }
    Ok(hits)
}
