//! Links a device tree's `compatible` strings to the drivers and bindings that list them.

use std::sync::Arc;

use fathom_syntax::{Class, Span};
use fathom_text::IndexPath;

use crate::{Answer, Certainty, Definition, DefinitionSite, File, Role, Session, Use, cfamily};

/// How many bytes before a string are searched for the start of its statement.
const MAX_STATEMENT_LENGTH: usize = 4096;

/// What a place that holds a `compatible` string is. The best target is the least.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Place {
    /// An entry in a driver's table.
    Driver,
    Binding,
    /// Other code that registers or tests for the device.
    Code,
    /// A device tree, or an example of one.
    Node,
}

/// The `compatible` string at `offset`, without quotes.
pub(crate) fn compatible_at(file: &File, offset: u32) -> Option<Span> {
    let is_quoted = || file.token_at(offset).is_some_and(|it| it.class == Class::String);
    let is_code = is_tree(file) || cfamily::reads(file);
    if !(if is_code { is_quoted() } else { is_binding(&file.path) }) {
        return None;
    }
    let (before, after) = file.text.split_at_checked(offset as usize)?;
    let start = match after.starts_with('"') && !before.ends_with(is_part) {
        true => before.len() + 1,
        false => before.trim_end_matches(is_part).len(),
    };
    let rest = &file.text[start..];
    let name =
        rest[..rest.len() - rest.trim_start_matches(is_part).len()].trim_end_matches([',', '.']);
    let span = Span::new(start, start + name.len());
    // Properties have vendor prefixes too, so in C the prefix alone does not tell.
    let is_told = || {
        let statement = statement_before(file, span).to_ascii_lowercase();
        ["compat", "_declare", "match"].iter().any(|word| statement.contains(word))
    };
    let place = place(file, span).filter(|_| !name.is_empty())?;
    (place != Place::Code || is_told()).then_some(span)
}

/// The drivers, the bindings and the other code that list the device `name`.
pub(crate) fn devices(session: &Session, from: &File, name: &str) -> Answer {
    let mut files = session.mentioning(name);
    files.retain(|&id| {
        matches!(session.language(id).name(), "c" | "cxx") || is_binding(session.corpus.path(id))
    });
    let mut found = Vec::new();
    for file in
        session.nearest_first(&from.path, &files).into_iter().filter_map(|id| session.load(id))
    {
        let best = places(&file, name).filter(|(place, _)| *place != Place::Node).min();
        found.extend(best.map(|(place, span)| {
            // A binding that is named for the device comes before those that only fall back on it.
            let model = name.rsplit(',').next().unwrap_or(name);
            let rank = (file.path.is_test(), place, !file.path.file_name().contains(model));
            (rank, Definition { file: Arc::clone(&file), place: DefinitionSite::Compatible(span) })
        }));
    }
    found.sort_by_key(|(rank, _)| *rank);
    let certainty = if found.is_empty() { Certainty::ByName } else { Certainty::Resolved };
    Answer { targets: found.into_iter().map(|(_, it)| it).collect(), certainty }
}

pub(crate) fn compatible_uses(file: &File, name: &str) -> Vec<Use> {
    let describe = |(place, span)| {
        let role = match place {
            Place::Driver => Role::Definition,
            Place::Binding => Role::Declaration,
            Place::Code | Place::Node => Role::Other,
        };
        Use { span, role, is_resolved: true, via: None }
    };
    places(file, name).map(describe).collect()
}

fn places<'a>(file: &'a File, name: &'a str) -> impl Iterator<Item = (Place, Span)> {
    memchr::memmem::find_iter(file.text.as_bytes(), name).filter_map(move |start| {
        let after = file.text[start + name.len()..].trim_start_matches([',', '.']);
        let is_whole = !file.text[..start].ends_with(is_part) && !after.starts_with(is_part);
        let span = Some(Span::new(start, start + name.len())).filter(|_| is_whole)?;
        Some((place(file, span)?, span))
    })
}

/// `None` if the text at `span` is not used as a `compatible` string.
fn place(file: &File, span: Span) -> Option<Place> {
    let (before, after) = (&file.text[..span.start as usize], &file.text[span.end as usize..]);
    let is_quoted = before.ends_with('"') && after.starts_with('"');
    let has_vendor = span.of(&file.text).contains(',');
    let statement = statement_before(file, span);
    let line = statement.rsplit('\n').next().unwrap_or_default();
    let property = statement.rsplit('{').next().and_then(|it| it.rsplit_once('='));
    let is_in_property =
        is_quoted && property.is_some_and(|(name, _)| name.trim_end().ends_with("compatible"));
    if is_tree(file) {
        return is_in_property.then_some(Place::Node);
    }
    if cfamily::reads(file) {
        let is_named = has_vendor || line.contains("compatible(") || line.contains("_DECLARE(");
        let place = if is_in_property { Place::Driver } else { Place::Code };
        return (is_in_property || is_quoted && is_named).then_some(place);
    }
    let is_listed = match file.language.name() {
        // A key is a property's name, and prose is no list.
        "yaml" => {
            let lead = line.trim_matches([' ', '"', '\'']).trim_start_matches('-').trim_start();
            let is_item = lead.is_empty() && line.contains('-');
            (is_item || lead.starts_with("const:") || lead.contains("enum: ["))
                && !after.starts_with(':')
                && is_under_compatible(before)
        }
        _ => is_quoted || has_vendor && !after.trim_start_matches(' ').starts_with([':', '=', ';']),
    };
    match (is_in_property, is_listed) {
        _ if !is_binding(&file.path) => None,
        (true, _) => Some(Place::Node),
        (false, is_listed) => is_listed.then_some(Place::Binding),
    }
}

/// Whether the last line of `before` is nested, at any depth, in a YAML key `compatible`.
fn is_under_compatible(before: &str) -> bool {
    let mut indent = usize::MAX;
    for line in before.rsplit('\n').filter(|line| !line.trim().is_empty()) {
        let text = line.trim_start();
        if line.len() - text.len() < indent {
            if text.trim_start_matches(['-', ' ']).starts_with("compatible:") {
                return true;
            }
            indent = line.len() - text.len();
        }
        if indent == 0 {
            break;
        }
    }
    false
}

/// The text from the last `;` up to `span`.
fn statement_before(file: &File, span: Span) -> &str {
    let end = span.start as usize;
    let start = file.text.ceil_char_boundary(end.saturating_sub(MAX_STATEMENT_LENGTH));
    file.text[start..end].rsplit(';').next().unwrap_or_default()
}

fn is_tree(file: &File) -> bool {
    file.language.name() == "devicetree"
}

/// Whether `path` lies where Linux or Zephyr keep their bindings.
fn is_binding(path: &str) -> bool {
    path.contains("devicetree/bindings/") || path.contains("dts/bindings/")
}

fn is_part(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, ',' | '.' | '_' | '+' | '-')
}
