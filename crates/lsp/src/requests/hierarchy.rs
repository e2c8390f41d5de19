//! Call and type hierarchies, a level at a time.

use anyhow::Result;
use fathom_engine::navigation::Relationship;
use fathom_request::json::{Relative, Target};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Modified;
use super::navigation::{is_type, prefer, relatives, targets};
use crate::context::Context;
use crate::document::{Cursor, Document};
use crate::places::{Found, Item};
use crate::protocol::{
    Encoding, FILE, Identifier, Location, Position, PositionParams, Range, Uri, symbol_kind,
};

#[derive(Deserialize)]
pub(super) struct ItemParams {
    item: HierarchyItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HierarchyItem {
    uri: Uri,
    name: String,
    kind: u8,
    selection_range: Range,
    /// Its line when it was listed.
    data: Option<String>,
}

impl HierarchyItem {
    /// Where its name stands now, since an editor keeps its tree open during edits.
    fn position_in(&self, document: &Document, encoding: Encoding) -> Option<Position> {
        let start = self.selection_range.start;
        let Some(text) = self.data.as_deref() else { return Some(start) };
        let line = document.line(start.line);
        let has_name = |it: Cursor<'_>| it.text[it.offset..].starts_with(&self.name);
        // The text of a very long line is only a part of it.
        if line == text
            || line.contains(text) && document.cursor(start, encoding).is_some_and(has_name)
        {
            return Some(start);
        }
        // Overrides often have equal lines.
        let mut equal = document.lines_equal_to(text);
        equal.next().filter(|_| equal.next().is_none()).map(|line| Position { line, ..start })
    }

    fn relatives(
        &self,
        context: &Context,
        relationship: Relationship,
    ) -> Result<Vec<Found<Relative>>> {
        // A file stands for its calls outside any function, and nothing calls those.
        let Some(file) = context.file(&self.uri).filter(|_| self.kind != FILE) else {
            return Ok(Vec::new());
        };
        let position =
            self.position_in(&file.document, context.capabilities.encoding).ok_or(Modified)?;
        let text_document = Identifier { uri: self.uri.clone() };
        relatives(context, &PositionParams { text_document, position }, relationship)
    }
}

fn item(target: &Target, is_guess: bool, Location { uri, range }: &Location) -> Value {
    let after = range
        .start
        .line
        .saturating_add(target.end_line.saturating_sub(target.line))
        .saturating_add(1);
    let [start, end] = [range.start.line, after].map(|line| Position { line, character: 0 });
    let doubt = if is_guess { " (by name)" } else { "" };
    let is_qualified = target.qualified_name != target.name;
    let detail = if is_qualified { &target.qualified_name } else { &target.path };
    json!({
        "name": target.name,
        "kind": symbol_kind(&target.kind, true),
        "detail": format!("{detail}{doubt}"),
        "uri": uri,
        "range": Range { start, end },
        "selectionRange": range,
        "data": target.text,
    })
}

fn prepare(context: &Context, at: &PositionParams, fits: fn(&Target) -> bool) -> Result<Value> {
    let mut found = targets(context, at)?;
    found.retain(|it| fits(&it.item));
    prefer(&mut found, |target| !target.is_declaration);
    let items = context.locations(&found)?.into_iter();
    let items = Vec::from_iter(items.map(|(it, location)| item(&it.item, it.is_guess, &location)));
    Ok(if items.is_empty() { Value::Null } else { items.into() })
}

pub(super) fn prepare_calls(context: &Context, at: PositionParams) -> Result<Value> {
    // A member or a variable may hold a function, and in many languages a class is called.
    prepare(context, &at, |target| !matches!(&*target.kind, "file" | "namespace" | "label"))
}

pub(super) fn prepare_types(context: &Context, at: PositionParams) -> Result<Value> {
    prepare(context, &at, is_type)
}

/// `key` names the other end of each call.
fn calls(
    context: &Context,
    params: ItemParams,
    relationship: Relationship,
    key: &str,
) -> Result<Value> {
    let found = params.item.relatives(context, relationship)?;
    let call = |(found, location): (&Found<Relative>, Location)| {
        let caller =
            if relationship == Relationship::Callers { &location.uri } else { &params.item.uri };
        let calls =
            found.item.calls.iter().flat_map(|it| context.location(&found.origin, it.spot()));
        // The server's line may be gone from a checkout.
        let ranges = calls.filter(|it| it.uri.to_path() == caller.to_path()).map(|it| it.range);
        let other = item(&found.item.target, found.is_guess, &location);
        json!({ key: other, "fromRanges": Vec::from_iter(ranges) })
    };
    Ok(context.locations(&found)?.into_iter().map(call).collect())
}

pub(super) fn incoming_calls(context: &Context, params: ItemParams) -> Result<Value> {
    calls(context, params, Relationship::Callers, "from")
}

pub(super) fn outgoing_calls(context: &Context, params: ItemParams) -> Result<Value> {
    calls(context, params, Relationship::Callees, "to")
}

fn types(context: &Context, params: ItemParams, relationship: Relationship) -> Result<Value> {
    let found = params.item.relatives(context, relationship)?;
    let items = context.locations(&found)?.into_iter();
    Ok(items.map(|(it, location)| item(&it.item.target, it.is_guess, &location)).collect())
}

pub(super) fn supertypes(context: &Context, params: ItemParams) -> Result<Value> {
    types(context, params, Relationship::Bases)
}

pub(super) fn subtypes(context: &Context, params: ItemParams) -> Result<Value> {
    types(context, params, Relationship::Derived)
}
