//! The symbols of a document, and those of the workspace that match what is typed.

use std::collections::HashSet;
use std::iter::Peekable;

use anyhow::Result;
use fathom_request::json::{Certainty, Symbol};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::context::{Context, KnownFile};
use crate::document::is_word;
use crate::places::{Found, Item, Origin, Spot};
use crate::protocol::{DocumentParams, METHOD, Position, Range, symbol_kind};
use crate::source::{Source, if_any, search_for};

/// Symbols that lie deeper are listed beside their containers.
const MOST_DEPTH: usize = 64;
/// From each index, the matches of so many files are listed. Editors ask again at each key.
const MOST_FILES: usize = 100;
/// Each of a server's files has to be copied.
const MOST_REMOTE_FILES: usize = 20;
const MOST_LINES_OF_A_FILE: usize = 20;

/// Without locals, in the order of the text.
pub(super) fn outline(context: &Context, file: &KnownFile) -> Result<Vec<Symbol>> {
    let symbols = match &file.origin {
        _ if context.is_outdated(file)? => return Ok(Vec::new()),
        Origin::Local(checkout) => context.local_for(checkout, &file.path)?.symbols(&file.path),
        Origin::Server(server) => server.source.symbols(&file.path),
    };
    let mut symbols = if_any(symbols)?.unwrap_or_default();
    symbols.retain(|it| !is_local(&it.kind) && !it.name.trim().is_empty());
    Ok(symbols)
}

fn is_local(kind: &str) -> bool {
    matches!(kind, "local" | "parameter")
}

pub(super) fn of_document(context: &Context, params: DocumentParams) -> Result<Value> {
    let uri = &params.text_document.uri;
    let Some(file) = context.file(uri) else { return Ok(json!([])) };
    let (symbols, encoding) = (outline(context, &file)?, context.capabilities.encoding);
    let ranges = |Symbol { name, line, column, end_line, .. }: &Symbol| {
        let spot = Spot { path: "", line: *line, column: *column, name, text: "" };
        let (name, last) =
            (spot.range_in(&file.document, encoding), end_line.max(line).saturating_sub(1));
        let length = encoding.length(file.document.line(last));
        let end = Position { line: last, character: file.document.margin(last, encoding) + length };
        (Range { start: Position { character: 0, ..name.start }, end }, name)
    };
    let has_all_kinds = context.capabilities.has_all_document_kinds;
    if context.capabilities.has_nested_symbols {
        return Ok(nested(&mut symbols.iter().peekable(), None, 0, has_all_kinds, &ranges));
    }
    let flat = |symbol: &Symbol| {
        json!({
            "name": symbol.name,
            "kind": symbol_kind(&symbol.kind, has_all_kinds),
            "containerName": symbol.container.as_deref().unwrap_or_default(),
            "location": { "uri": uri, "range": ranges(symbol).0 },
        })
    };
    Ok(symbols.iter().map(flat).collect())
}

/// Takes the next `symbols` that lie in `parent`. `ranges` gives a symbol's whole range and its name's.
fn nested<'a>(
    symbols: &mut Peekable<impl Iterator<Item = &'a Symbol>>,
    parent: Option<&Symbol>,
    depth: usize,
    has_all_kinds: bool,
    ranges: &impl Fn(&Symbol) -> (Range, Range),
) -> Value {
    let is_own = |it: &Symbol| it.container.as_ref() == parent.map(|parent| &parent.name);
    let is_inside = |it: &&Symbol| {
        parent.is_none_or(|parent| {
            it.end_line <= parent.end_line
                && (is_own(it) || parent.line < it.line && it.line < parent.end_line)
        })
    };
    let mut level = Vec::new();
    while let Some(symbol) = symbols.next_if(is_inside) {
        // A method that is defined outside its type names that.
        let owner = symbol.container.as_deref().filter(|_| !is_own(symbol));
        let is_in_type =
            parent.is_some_and(|it| matches!(&*it.kind, "class" | "struct" | "interface"));
        let is_method =
            matches!(&*symbol.kind, "function" | "prototype") && (owner.is_some() || is_in_type);
        let (range, name) = ranges(symbol);
        let mut entry = json!({
            "name": symbol.name,
            "detail": owner.unwrap_or_default(),
            "kind": if is_method { METHOD } else { symbol_kind(&symbol.kind, has_all_kinds) },
            "range": range,
            "selectionRange": name,
        });
        if depth < MOST_DEPTH {
            entry["children"] = nested(symbols, Some(symbol), depth + 1, has_all_kinds, ranges);
        }
        level.push(entry);
    }
    level.into()
}

#[derive(Deserialize)]
pub(super) struct QueryParams {
    query: String,
}

/// A definition whose name matches.
struct Match {
    path: String,
    symbol: Symbol,
    text: String,
}

impl Item for Match {
    fn spot(&self) -> Spot<'_> {
        let Symbol { name, line, column, .. } = &self.symbol;
        Spot { path: &self.path, line: *line, column: *column, name, text: &self.text }
    }

    fn certainty(&self) -> Certainty {
        Certainty::Resolved
    }
}

/// What is typed, as in `Map::dr` or `alloc page`.
struct Pattern {
    container: Option<String>,
    /// In lower case. A name holds them in this order.
    pieces: Vec<String>,
}

impl Pattern {
    fn new(typed: &str) -> Pattern {
        let (qualifier, name) = typed.rsplit_once([':', '.']).unwrap_or(("", typed));
        let words = |text: &str| {
            Vec::from_iter(
                text.split(|it| !is_word(it)).filter(|it| !it.is_empty()).map(str::to_lowercase),
            )
        };
        Pattern { container: words(qualifier).pop(), pieces: words(name) }
    }

    /// For the whole name, its start, and any part of it.
    fn queries(&self) -> [String; 3] {
        let container = self.container.as_ref().map(|name| format!("{name}::")).unwrap_or_default();
        let name = self.pieces.join("*");
        [name.clone(), format!("{name}*"), format!("*{name}*")].map(|name| {
            let name = format!("{container}{name}");
            format!("((defs:{name} -kind:local -kind:parameter) OR decls:{name}) case:no")
        })
    }

    fn matches(&self, symbol: &Symbol) -> bool {
        let name = symbol.name.to_lowercase();
        let after = |rest, piece: &String| str::split_once(rest, piece.as_str()).map(|it| it.1);
        let container = symbol.container.as_deref().map(str::to_lowercase);
        self.pieces.iter().try_fold(&*name, after).is_some()
            && (self.container.is_none() || self.container == container)
    }

    /// The least is the best.
    fn rank(&self, symbol: &Symbol) -> impl Ord + use<> {
        let (name, typed) = (symbol.name.to_lowercase(), self.pieces.concat());
        (
            name != typed,
            !name.starts_with(&typed),
            matches!(&*symbol.kind, "prototype" | "declaration"),
        )
    }
}

fn search(
    context: &Context,
    source: &dyn Source,
    pattern: &Pattern,
    most_files: usize,
) -> Result<Vec<Match>> {
    let (mut found, mut seen, mut paths) = (Vec::new(), HashSet::new(), HashSet::new());
    for (query, is_exact) in pattern.queries().iter().zip([true, false, false]) {
        let mut request = search_for(query, most_files)?;
        request.line_limit = MOST_LINES_OF_A_FILE;
        let files = if_any(source.search(&request))?.unwrap_or_default();
        if is_exact && (files.len() >= most_files || files.iter().any(|it| it.has_more_lines)) {
            context.client.warn("more symbols may have this name; `fathom goto` lists them all");
        }
        paths.extend(files.iter().map(|file| file.path.clone()));
        for (path, line) in
            files.iter().flat_map(|file| file.lines.iter().map(|it| (&file.path, it)))
        {
            for &[start, end] in &line.ranges {
                let (Some(name), Some(kind)) = (line.text.get(start..end), &line.kind) else {
                    continue;
                };
                let (name, kind, column) =
                    (name.to_owned(), kind.clone(), (line.cut_before + start) as u32 + 1);
                let symbol = Symbol {
                    name,
                    kind,
                    line: line.number,
                    column,
                    end_line: line.number,
                    container: None,
                };
                if seen.insert((path.clone(), line.number, column)) {
                    found.push(Match { path: path.clone(), symbol, text: line.text.clone() });
                }
            }
        }
        if paths.len() >= most_files {
            break;
        }
    }
    Ok(found)
}

pub(super) fn of_workspace(context: &Context, params: QueryParams) -> Result<Value> {
    let (pattern, mut found) = (Pattern::new(&params.query), Vec::new());
    if pattern.pieces.is_empty() {
        return Ok(json!([]));
    }
    let from = |origin: Origin| move |item| Found { item, origin: origin.clone(), is_guess: false };
    for checkout in context.checkouts() {
        let local = match context.local(checkout, true) {
            Ok(local) => local,
            Err(cause) => {
                context.cancellation.check()?;
                context.client.warn(&format!("{cause:#}"));
                continue;
            }
        };
        let mut matches = search(context, &local, &pattern, MOST_FILES)?;
        // A search sees only what is saved.
        for (location, (_, document)) in context.documents.iter() {
            let Some(path) = checkout.path_of(location) else { continue };
            matches.retain(|it| it.path != path);
            let symbols = if_any(local.symbols(&path))?.into_iter().flatten();
            let own = symbols.filter(|symbol| pattern.matches(symbol)).map(|symbol| {
                let text = document.line(symbol.line.saturating_sub(1)).to_owned();
                Match { path: path.clone(), symbol, text }
            });
            matches.splice(..0, own);
        }
        found.extend(matches.into_iter().map(from(Origin::Local(checkout.clone()))));
    }
    if let Some(server) = &context.server {
        let more = search(context, &*server.source, &pattern, MOST_REMOTE_FILES);
        let mut more = more.inspect_err(|cause| context.warn_of_server(cause)).unwrap_or_default();
        // Where a checkout lies on the server may not be known yet.
        let is_listed = |it: &Match| {
            found.iter().any(|own: &Found<Match>| {
                it.text == own.item.text && it.path.ends_with(&own.item.path)
            })
        };
        more.retain(|it| context.checked_out(&it.path).is_none() && !is_listed(it));
        found.extend(more.into_iter().map(from(Origin::Server(server.clone()))));
    }
    found.sort_by_cached_key(|it| pattern.rank(&it.item.symbol));
    let entry = |(found, location): (&Found<Match>, _)| {
        let Symbol { name, kind, .. } = &found.item.symbol;
        let kind = symbol_kind(kind, context.capabilities.has_all_workspace_kinds);
        json!({ "name": name, "kind": kind, "location": location })
    };
    Ok(context.locations(&found)?.into_iter().map(entry).collect())
}
