//! The symbols of one file.

use crate::Result;
use crate::matching::{Document, shortened};

/// A definition or a declaration.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, unqualified.
    pub name: String,
    /// Its kind, as `kind:` takes it.
    pub kind: &'static str,
    /// The line of its name, from 1.
    pub line: u32,
    /// The column of its name, in bytes from 1.
    pub column: u32,
    /// The first line of the whole definition.
    pub start_line: u32,
    /// The last line of the whole definition.
    pub end_line: u32,
    /// The name of the nearest type, namespace or function that it belongs to.
    pub container: Option<String>,
}

impl Symbol {
    /// Whether it is a local variable or a parameter.
    pub fn is_local(&self) -> bool {
        matches!(self.kind, "local" | "parameter")
    }
}

/// The symbols whose names start from the chunk `first` on, and before the offset `end`. A huge
/// name that reaches beyond `end` is cut.
pub(crate) fn read(document: &Document<'_>, first: usize, end: u32) -> Result<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for index in first..document.chunk_count().min(document.chunk_index_at(end) + 1) {
        for found in document.chunk(index)?.symbols().take_while(|it| it.symbol.name.start < end) {
            let start = found.symbol.name.start;
            let line = document.line_at(start)?;
            symbols.push(Symbol {
                name: if found.symbol.name.end > end {
                    shortened(found.name)
                } else {
                    found.name.to_owned()
                },
                kind: found.symbol.kind.name(),
                line: line.index + 1,
                column: start.saturating_sub(line.span.start) + 1,
                start_line: document.line_at(found.symbol.extent.start)?.index + 1,
                end_line: document
                    .line_at(found.symbol.extent.end.saturating_sub(1).max(start))?
                    .index
                    + 1,
                container: document.containers(found.symbol, 1)?.first().copied().map(shortened),
            });
        }
    }
    Ok(symbols)
}
