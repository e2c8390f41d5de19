//! Call and type hierarchies, a level at a time.

use anyhow::Result;
use fathom_engine::navigation::Relationship;
use fathom_request::json::{Relative, Target};
use serde::Deserialize;
use serde_json::{Value, json};

use super::navigation::{is_type, prefer, relatives, targets};
use crate::context::Context;
use crate::places::{Found, Item};
use crate::protocol::{Identifier, Location, Position, PositionParams, Range, Uri, symbol_kind};

#[derive(Deserialize)]
pub(super) struct ItemParams {
    item: HierarchyItem,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HierarchyItem {
    uri: Uri,
    selection_range: Range,
}

impl ItemParams {
    fn position(self) -> PositionParams {
        let HierarchyItem { uri, selection_range } = self.item;
        PositionParams { text_document: Identifier { uri }, position: selection_range.start }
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
        "kind": symbol_kind(&target.kind),
        "detail": format!("{detail}{doubt}"),
        "uri": uri,
        "range": Range { start, end },
        "selectionRange": range,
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
    at: &PositionParams,
    relationship: Relationship,
    key: &str,
) -> Result<Value> {
    let found = relatives(context, at, relationship)?;
    let call = |(found, location): (&Found<Relative>, Location)| {
        let caller = if relationship == Relationship::Callers {
            &location.uri
        } else {
            &at.text_document.uri
        };
        let mut ranges = Vec::new();
        for call in &found.item.calls {
            let Location { uri, range } = context.location(&found.origin, call.spot())?;
            // The server's line may be gone from a checkout.
            ranges.extend((uri.to_path() == caller.to_path()).then_some(range));
        }
        Ok(
            json!({ key: item(&found.item.target, found.is_guess, &location), "fromRanges": ranges }),
        )
    };
    context.locations(&found)?.into_iter().map(call).collect()
}

pub(super) fn incoming_calls(context: &Context, params: ItemParams) -> Result<Value> {
    calls(context, &params.position(), Relationship::Callers, "from")
}

pub(super) fn outgoing_calls(context: &Context, params: ItemParams) -> Result<Value> {
    calls(context, &params.position(), Relationship::Callees, "to")
}

fn types(context: &Context, params: ItemParams, relationship: Relationship) -> Result<Value> {
    let found = relatives(context, &params.position(), relationship)?;
    let items = context.locations(&found)?.into_iter();
    Ok(items.map(|(it, location)| item(&it.item.target, it.is_guess, &location)).collect())
}

pub(super) fn supertypes(context: &Context, params: ItemParams) -> Result<Value> {
    types(context, params, Relationship::Bases)
}

pub(super) fn subtypes(context: &Context, params: ItemParams) -> Result<Value> {
    types(context, params, Relationship::Derived)
}
