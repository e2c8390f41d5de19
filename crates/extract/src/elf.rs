//! The symbols and strings of an ELF file.

use std::collections::HashSet;

use object::{Object, ObjectSection, ObjectSymbol, ReadCache, ReadRef, SymbolKind};

use crate::{ExtractError, ExtractResult, Listing, QualifiedName, Source};

/// The sections that hold strings. Compilers add suffixes, as in `.rodata.str1.1`.
const STRING_SECTIONS: [&str; 3] = [".comment", ".rodata", ".modinfo"];
const MIN_STRING_LENGTH: usize = 4;

impl From<object::Error> for ExtractError {
    fn from(_: object::Error) -> ExtractError {
        ExtractError::Damaged
    }
}

/// Reads the tables and at most `string_budget` bytes of data, so debug information costs nothing.
pub(crate) fn list(
    source: &mut dyn Source,
    mut string_budget: u64,
    listing: &mut Listing,
) -> ExtractResult {
    let cache = ReadCache::new(source);
    let file = object::File::parse(&cache)?;
    let mut listed = HashSet::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()) {
        let name = String::from_utf8_lossy(symbol.name_bytes().unwrap_or_default());
        // What follows an `@` is a version, and a leading `$` or `.L` is the assembler's own.
        let name = name.split('@').next().unwrap_or_default();
        let keyword = match symbol.kind() {
            _ if name.is_empty() || name.starts_with('$') || name.starts_with(".L") => continue,
            SymbolKind::File => "source",
            SymbolKind::Section => continue,
            _ if symbol.is_undefined() => "uses",
            SymbolKind::Text => "function",
            SymbolKind::Data | SymbolKind::Tls => "variable",
            _ => "label",
        };
        let demangled = QualifiedName::demangled(name).map(|name| name.to_string());
        for name in [name].into_iter().chain(demangled.as_deref()) {
            let line = format!("{keyword} {name}");
            if !listed.contains(&line) {
                listing.line(&line)?;
                listed.insert(line);
            }
        }
    }

    for section in file.sections() {
        let name = section.name().unwrap_or_default();
        let holds_strings = STRING_SECTIONS.iter().any(|start| name.starts_with(start));
        let Some((offset, size)) = section.file_range().filter(|_| holds_strings) else { continue };
        let bytes = cache.read_bytes_at(offset, size.min(string_budget));
        list_strings(bytes.map_err(|()| ExtractError::Damaged)?, listing)?;
        string_budget = string_budget.checked_sub(size).ok_or(ExtractError::TooLarge)?;
    }
    Ok(())
}

fn list_strings(bytes: &[u8], listing: &mut Listing) -> ExtractResult {
    let runs = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split(char::is_control));
    let is_text =
        |run: &&str| run.len() >= MIN_STRING_LENGTH && run.contains(char::is_alphanumeric);
    runs.filter(is_text).try_for_each(|run| listing.line(format_args!("string \"{run}\"")))
}
