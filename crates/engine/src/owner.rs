//! Which type a member belongs to.

use fathom_syntax::Kind;

use crate::search::Document;
use crate::{Result, Snapshot};

impl Snapshot {
    /// The type that owns the method or member whose name covers this place, which is counted from
    /// 1 and in bytes. Unlike [`Snapshot::symbols`], this reads only the file's part around it.
    pub fn owner_at(&self, path: &str, line: u32, column: u32) -> Result<Option<String>> {
        let document = Document::open(&*self.reader, self.find(path)?)?;
        let Some(line) = document.line(line.saturating_sub(1))? else { return Ok(None) };
        let offset = line.span.start.saturating_add(column.saturating_sub(1));
        let mut symbols = line.chunk.symbols().map(|found| found.symbol);
        let named = symbols.find(|symbol| (symbol.name.start..symbol.name.end).contains(&offset));
        let Some(symbol) = named else { return Ok(None) };

        // A qualifier may name a type of another file, so it is taken at its word.
        let is_owned =
            symbol.qualifier.is_some() || kind_of(&document, symbol.parent)?.is_some_and(is_type);
        let owner = document.containers(symbol, 1)?.first().map(|&name| name.to_owned());
        Ok(owner.filter(|_| is_owned))
    }
}

fn kind_of(document: &Document<'_>, symbol: Option<u32>) -> Result<Option<Kind>> {
    let Some(index) = symbol else { return Ok(None) };
    Ok(document.chunk_of_symbol(index)?.symbol(index).map(|found| found.symbol.kind))
}

fn is_type(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::Struct | Kind::Union | Kind::Interface)
}
