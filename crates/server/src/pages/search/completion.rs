//! Completions for the term that is being typed.

use std::collections::HashSet;

use askama::Template;
use axum::response::Response;
use fathom_engine::{Field, Snapshot};

use crate::pages::links::term;
use crate::pages::markup::emboldened;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::Figure;

const MOST_COMPLETIONS: usize = 7;
/// A single letter starts too much of the dictionary to be of use.
const SHORTEST_WORD: usize = 2;

#[derive(Template)]
#[template(path = "parts/completions.html")]
struct Completions {
    completions: Vec<CompletionItem>,
}

struct CompletionItem {
    insert: String,
    html: String,
    files: usize,
}

pub(in crate::pages) async fn complete(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let param = |name| visit.params.get(name).unwrap_or_default();
            let field = match param("field") {
                "line" => "full",
                "pattern" => "refs",
                other => other,
            };
            let completions = offers(&visit.form.narrow(snapshot), field, param("prefix"))?;
            page(&Completions { completions })
        })
        .await
}

fn offers(snapshot: &Snapshot, field: &str, prefix: &str) -> Outcome<Vec<CompletionItem>> {
    // Only the last name is completed, and what qualifies it stays.
    let is_cut = |it: char| matches!(it, ':' | '.') && field != "path";
    let begun = prefix.rsplit(is_cut).next().unwrap_or(prefix);
    // For a plain word, identifiers come first, since they keep their case.
    let sources: &[Field] = match field {
        "path" => &[Field::Path],
        "type" | "lang" => &[Field::Type],
        _ if prefix.len() < SHORTEST_WORD => &[],
        "defs" | "sym" => &[Field::Defs],
        _ if begun.len() < SHORTEST_WORD => &[],
        "refs" | "decls" => &[Field::Refs],
        // After a qualifier, a match is found as it is written.
        "full" if begun.len() < prefix.len() => &[Field::Full],
        "full" => &[Field::Refs, Field::Full],
        _ => &[],
    };
    let (mut offers, mut seen) = (Vec::new(), HashSet::new());
    for &source in sources {
        if offers.len() >= MOST_COMPLETIONS {
            break;
        }
        for found in snapshot.complete(source, prefix, None, MOST_COMPLETIONS)? {
            let text = found.text;
            if !seen.insert(if field == "full" { text.to_lowercase() } else { text.clone() }) {
                continue;
            }
            let typed = 0..text.floor_char_boundary(begun.len());
            offers.push(CompletionItem {
                html: emboldened(&text, 0..text.len(), [typed]),
                insert: term(&text).into_owned(),
                files: found.files,
            });
        }
    }
    offers.truncate(MOST_COMPLETIONS);
    // What is already written needs no offer that would cover its results.
    if matches!(&offers[..], [only] if only.insert == begun) {
        offers.clear();
    }
    Ok(offers)
}
