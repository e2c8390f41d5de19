//! The requests whose answers are places.

use std::collections::HashSet;

use anyhow::Result;
use fathom_engine::navigation::{self, Relationship, UseFilter};
use fathom_request::json::{Relative, Target, TargetRequest, Use};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::context::{Context, KnownFile};
use crate::places::{Found, Item, Origin};
use crate::protocol::{DocumentParams, PositionParams};
use crate::source::{Source, if_any};

/// The most levels that the engine follows.
const ANY_DEPTH: u32 = 100;

pub(super) fn has_resolved<T>(found: &[Found<T>]) -> bool {
    found.iter().any(|it| !it.is_guess)
}

/// For lists that the server may always add to.
pub(super) fn never<T>(_: &[Found<T>]) -> bool {
    false
}

/// The definitions and declarations of the name at a position.
pub(super) fn targets(context: &Context, at: &PositionParams) -> Result<Vec<Found<Target>>> {
    let is_defined =
        |found: &[Found<Target>]| found.iter().any(|it| !it.is_guess && !it.item.is_declaration);
    let goto = |source: &dyn Source, asked: &TargetRequest| source.goto(asked);
    let mut found = context.ask(at, &goto, is_defined)?;
    if !is_defined(&found) {
        found.extend(context.ask_other_folders(at, &goto)?);
    }
    Ok(found)
}

/// Keeps the targets that `is_wanted` accepts, unless there are none.
pub(super) fn prefer(found: &mut Vec<Found<Target>>, is_wanted: impl Fn(&Target) -> bool) {
    let has = |is_guess| found.iter().any(|it| it.is_guess == is_guess && is_wanted(&it.item));
    if has(false) {
        found.retain(|it| !it.is_guess && is_wanted(&it.item));
    } else if has(true) {
        // A guess does not displace what is resolved.
        found.retain(|it| !it.is_guess || is_wanted(&it.item));
    }
}

fn places<T: Item>(context: &Context, found: &[Found<T>]) -> Result<Value> {
    let (locations, mut seen) = (context.locations(found)?.into_iter(), HashSet::new());
    Ok(json!(Vec::from_iter(locations.map(|it| it.1).filter(|it| seen.insert(it.clone())))))
}

pub(super) fn definition(context: &Context, at: PositionParams) -> Result<Value> {
    let mut found = targets(context, &at)?;
    prefer(&mut found, |target| !target.is_declaration);
    places(context, &found)
}

pub(super) fn declaration(context: &Context, at: PositionParams) -> Result<Value> {
    // A use may lead to the definition alone, and that to its declarations.
    let goto = |source: &dyn Source, asked: &TargetRequest| {
        let mut answer = source.goto(asked)?;
        let mut all: Vec<Target> = answer.items.collect();
        if let [Target { path, line, column, .. }] = &all[..] {
            let (path, line, column) = (Some(path.clone()), Some(*line), Some(*column));
            let arch = asked.arch.clone();
            let again = TargetRequest { path, line, column, name: None, rev: None, arch };
            let (others, certainty) = (if_any(source.goto(&again))?, all[0].certainty);
            let others = others.into_iter().flat_map(|answer| answer.items);
            all.extend(others.filter(|it| it.is_declaration).map(|it| Target { certainty, ..it }));
        }
        answer.items = Box::new(all.into_iter());
        Ok(answer)
    };
    let mut found = context.ask(&at, &goto, has_resolved)?;
    if !has_resolved(&found) {
        found.extend(context.ask_other_folders(&at, &goto)?);
    }
    prefer(&mut found, |target| target.is_declaration);
    places(context, &found)
}

pub(super) fn relatives(
    context: &Context,
    at: &PositionParams,
    relationship: Relationship,
) -> Result<Vec<Found<Relative>>> {
    context.ask(at, &|source, asked| source.related(asked, relationship, 1), never)
}

pub(super) fn type_definition(context: &Context, at: PositionParams) -> Result<Value> {
    let types = |source: &dyn Source, asked: &_| source.related(asked, Relationship::TypeOf, 1);
    places(context, &context.ask(&at, &types, has_resolved)?)
}

pub(super) fn implementation(context: &Context, at: PositionParams) -> Result<Value> {
    let implementations = |source: &dyn Source, asked: &_| {
        let answer = source.related(asked, Relationship::Implementations, 1)?;
        match &answer.summary.target {
            Some(target) if answer.total > 0 && is_type(target) => {
                source.related(asked, Relationship::Derived, ANY_DEPTH)
            }
            _ => Ok(answer),
        }
    };
    places(context, &context.ask(&at, &implementations, never)?)
}

pub(super) fn is_type(target: &Target) -> bool {
    const KINDS: &str = "class struct union enum interface typedef module record multiclass";
    KINDS.split(' ').any(|kind| kind == &*target.kind)
}

#[derive(Deserialize)]
pub(super) struct ReferenceParams {
    #[serde(flatten)]
    at: PositionParams,
    #[serde(default)]
    context: Value,
}

pub(super) fn references(context: &Context, params: ReferenceParams) -> Result<Value> {
    let uses = |source: &dyn Source, asked: &_| source.uses(asked, &UseFilter::default());
    let mut found = context.ask(&params.at, &uses, never)?;
    if params.context["includeDeclaration"] == false {
        found.retain(|it| !matches!(&*it.item.role, "definition" | "declaration"));
    }
    // Editors list them file by file, and show no roles.
    found.sort_by(|a, b| {
        let [a, b] = [a, b].map(|it| {
            let is_remote = matches!(it.origin, Origin::Server(_));
            (it.is_guess, is_remote, &it.item.path, it.item.line, it.item.column)
        });
        a.cmp(&b)
    });
    places(context, &found)
}

pub(super) fn highlights(context: &Context, at: PositionParams) -> Result<Value> {
    const TEXT: u8 = 1;
    const READ: u8 = 2;
    const WRITE: u8 = 3;
    let (file, encoding) = (context.file(&at.text_document.uri), context.capabilities.encoding);
    let Some(file) = file else { return Ok(json!([])) };
    if context.is_outdated(&file)? {
        return Ok(json!([]));
    }
    let KnownFile { origin, path, document } = file;
    let Some(cursor) = document.cursor(at.position, encoding) else { return Ok(json!([])) };
    let uses: Vec<Use> = match &origin {
        Origin::Local(checkout) => {
            let position =
                navigation::Position::new(&path, cursor.line + 1, cursor.offset as u32 + 1);
            let found = context.local_for(checkout, &path)?.snapshot.occurrences(&position);
            if_any(found)?.into_iter().flatten().map(Use::from).collect()
        }
        Origin::Server(_) => {
            let mut filter = UseFilter::default();
            filter.path = Some(format!("/{path}"));
            let found = context.ask(&at, &|source, asked| source.uses(asked, &filter), never)?;
            found.into_iter().map(|it| it.item).filter(|it| it.path == path).collect()
        }
    };
    let highlight = |found: &Use| {
        let kind = match &*found.role {
            "write" => WRITE,
            "definition" | "declaration" => TEXT,
            _ => READ,
        };
        json!({ "range": found.spot().range_in(&document, encoding), "kind": kind })
    };
    Ok(uses.iter().map(highlight).collect())
}

pub(super) fn links(context: &Context, params: DocumentParams) -> Result<Value> {
    let file = context.file(&params.text_document.uri);
    let Some(KnownFile { origin: Origin::Local(checkout), path, document }) = file else {
        return Ok(json!([]));
    };
    let includes = if_any(context.local_for(&checkout, &path)?.snapshot.includes(&path))?;
    let link = |(include, path): (navigation::Use, String)| {
        let range = Use::from(include).spot().range_in(&document, context.capabilities.encoding);
        Ok(json!({ "range": range, "target": context.uri_of(&checkout.location_of(&path))? }))
    };
    includes.into_iter().flatten().map(link).collect()
}
