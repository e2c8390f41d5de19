//! `file/defs`.

use axum::http::StatusCode;
use fathom_engine::Symbol;
use fathom_text::LineTable;
use serde::Serialize;

use super::{kind_label, path};
use crate::api::{Answer, answer};
use crate::budget::ITEM_BYTES;
use crate::{Failure, Params, Session};

/// How many bytes on each side of a name are looked at. Minified code has all its definitions on
/// one line, which must not be copied for each.
const REACH: usize = 512;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Definition {
    symbol: String,
    #[serde(rename = "type")]
    kind: &'static str,
    line: u32,
    text: String,
    signature: Option<String>,
    namespace: Option<String>,
    /// Where the name starts and ends in `text`, in UTF-16 units from 0.
    line_start: usize,
    line_end: usize,
}

pub(super) async fn list(session: Session, params: Params) -> Answer {
    let path = path(&params)?;
    answer(&session, move |snapshot, budget| {
        let (symbols, text) = (snapshot.symbols(&path)?, snapshot.text(&path)?);
        let (lines, mut room) = (LineTable::new(&text), budget.max_bytes);
        // An array has no place to say that it was cut short.
        let fitting = |symbol| {
            let definition = describe(symbol, &text, &lines);
            room = room.checked_sub(ITEM_BYTES + definition.text.len())?;
            Some(definition)
        };
        symbols.into_iter().map(fitting).collect::<Option<Vec<_>>>().ok_or_else(|| {
            let message = format!("the definitions of {path} are too many for one answer");
            Failure::new(StatusCode::UNPROCESSABLE_ENTITY, message)
        })
    })
    .await
}

fn describe(symbol: Symbol, text: &str, lines: &LineTable) -> Definition {
    let line = lines.range(text, symbol.line.saturating_sub(1) as usize);
    let column = symbol.column.saturating_sub(1) as usize;
    let name_start = text.floor_char_boundary(line.end.min(line.start + column));
    let start = text.ceil_char_boundary(line.start.max(name_start.saturating_sub(REACH)));
    let horizon = text.floor_char_boundary(name_start + REACH);

    let after_name = text[name_start..horizon].strip_prefix(&symbol.name);
    let parameters = after_name.and_then(|after| match symbol.kind {
        "function" | "prototype" => parenthesised(after.trim_start()),
        "macro" => parenthesised(after),
        _ => None,
    });
    let line_start = text[start..name_start].encode_utf16().count();
    Definition {
        kind: kind_label(symbol.kind),
        line: symbol.line,
        text: text[start..line.end.min(horizon)].to_owned(),
        signature: parameters.map(|list| list.split_whitespace().collect::<Vec<_>>().join(" ")),
        namespace: symbol.container,
        line_start,
        line_end: line_start + symbol.name.encode_utf16().count(),
        symbol: symbol.name,
    }
}

/// The parenthesis that `text` opens with, up to its partner.
fn parenthesised(text: &str) -> Option<&str> {
    let mut depth = 1;
    let inside = text.strip_prefix('(')?.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    Some(&text[..inside + "()".len()])
}
