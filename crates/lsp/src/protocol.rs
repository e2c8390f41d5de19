//! The few shapes of the protocol that are read or passed around. Others are written where they
//! are sent.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub(crate) struct Position {
    /// From 0.
    pub(crate) line: u32,
    /// From 0, in the units of the [`Encoding`].
    pub(crate) character: u32,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub(crate) struct Range {
    pub(crate) start: Position,
    pub(crate) end: Position,
}

impl Range {
    pub(crate) fn shifted(mut self, characters: u32) -> Range {
        self.start.character += characters;
        self.end.character += characters;
        self
    }
}

#[derive(Clone, Debug, Eq, Hash, PartialEq, Serialize)]
pub(crate) struct Location {
    pub(crate) uri: Uri,
    pub(crate) range: Range,
}

#[derive(Clone, Debug, Deserialize, Eq, Hash, PartialEq, Serialize)]
pub(crate) struct Uri(String);

impl Uri {
    pub(crate) fn of(location: &std::path::Path) -> Option<Uri> {
        Url::from_file_path(location).ok().map(|url| Uri(url.into()))
    }

    /// `None` unless it names a file on this machine.
    pub(crate) fn to_path(&self) -> Option<PathBuf> {
        Url::parse(&self.0).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
    }
}

/// A document or a workspace folder.
#[derive(Deserialize)]
pub(crate) struct Identifier {
    pub(crate) uri: Uri,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct DocumentParams {
    pub(crate) text_document: Identifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PositionParams {
    pub(crate) text_document: Identifier,
    pub(crate) position: Position,
}

#[derive(Deserialize)]
pub(crate) struct Change {
    /// `None` replaces all.
    pub(crate) range: Option<Range>,
    pub(crate) text: String,
}

/// What the characters of a position count.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub(crate) enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    pub(crate) fn length(self, text: &str) -> u32 {
        let length =
            if text.is_ascii() { text.len() } else { text.chars().map(|it| self.width(it)).sum() };
        length as u32
    }

    /// The offset in `line` of the character that holds this unit. `None` beyond the line's end.
    pub(crate) fn offset(self, line: &str, unit: u32) -> Option<usize> {
        let mut rest = unit as usize;
        for (offset, character) in line.char_indices() {
            let Some(left) = rest.checked_sub(self.width(character)) else { return Some(offset) };
            rest = left;
        }
        (rest == 0).then_some(line.len())
    }

    /// The range of `length` bytes from `offset` of `text`, which is the line with this index.
    pub(crate) fn range(self, line: u32, text: &str, offset: usize, length: usize) -> Range {
        let at = |offset| {
            let character = self.length(&text[..text.floor_char_boundary(offset)]);
            Position { line, character }
        };
        Range { start: at(offset), end: at(offset.saturating_add(length)) }
    }
}

/// What the editor has said that it can do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capabilities {
    pub(crate) encoding: Encoding,
    pub(crate) has_progress: bool,
    pub(crate) has_markdown: bool,
    pub(crate) has_nested_symbols: bool,
    pub(crate) has_all_document_kinds: bool,
    pub(crate) has_all_workspace_kinds: bool,
}

impl Capabilities {
    pub(crate) fn read(stated: &Value) -> Capabilities {
        let list =
            |pointer| stated.pointer(pointer).and_then(Value::as_array).into_iter().flatten();
        let has = |pointer| stated.pointer(pointer).is_some_and(|flag| *flag == true);
        let preferred =
            list("/general/positionEncodings").find_map(|name| Encoding::deserialize(name).ok());
        Capabilities {
            encoding: preferred.unwrap_or_default(),
            has_progress: has("/window/workDoneProgress"),
            has_markdown: list("/textDocument/hover/contentFormat").any(|name| name == "markdown"),
            has_all_document_kinds: list("/textDocument/documentSymbol/symbolKind/valueSet")
                .count()
                > 0,
            has_all_workspace_kinds: list("/workspace/symbol/symbolKind/valueSet").count() > 0,
            has_nested_symbols: has(
                "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport",
            ),
        }
    }
}

/// The protocol's `SymbolKind` of a file.
pub(crate) const FILE: u8 = 1;
/// The protocol's `SymbolKind` of a method.
pub(crate) const METHOD: u8 = 6;

/// The protocol's `SymbolKind` for one of ours. An editor that lists the kinds it knows copes with
/// all, and any other only with the first 18.
pub(crate) fn symbol_kind(kind: &str, has_all: bool) -> u8 {
    match kind {
        "file" => FILE,
        "module" => 2,
        "namespace" => 3,
        "class" | "multiclass" | "typedef" | "selector" => 5,
        "option" => 7,
        "member" => 8,
        "enum" => 10,
        "interface" => 11,
        "function" | "prototype" | "target" => 12,
        "constant" | "macro" => 14,
        "section" => 15,
        "enumerator" if !has_all => 14,
        "struct" | "union" if !has_all => 5,
        _ if !has_all => 13,
        "record" | "node" | "table" => 19,
        "key" | "label" => 20,
        "enumerator" => 22,
        "struct" | "union" => 23,
        "event" => 24,
        _ => 13,
    }
}
