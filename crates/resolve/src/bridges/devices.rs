//! Links a device tree's `compatible` strings to the drivers and bindings that list them.

use std::sync::Arc;

use fathom_syntax::{Class, Span};
use fathom_text::IndexPath;

use crate::{Answer, Certainty, Definition, DefinitionSite, File, Role, Session, Use, cfamily};

/// What a place that holds a `compatible` string is. The best target is the least.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Mention {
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
        let statement =
            file.text[..start].rsplit(';').next().unwrap_or_default().to_ascii_lowercase();
        ["compat", "_declare", "match"].iter().any(|word| statement.contains(word))
    };
    let place = place(file, span, &mut Context::default()).filter(|_| !name.is_empty())?;
    (place != Mention::Code || is_told()).then_some(span)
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
        let best = places(&file, name).filter(|(place, _)| *place != Mention::Node).min();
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
            Mention::Driver => Role::Definition,
            Mention::Binding => Role::Declaration,
            Mention::Code | Mention::Node => Role::Other,
        };
        Use { span, role, is_resolved: true, via: None }
    };
    places(file, name).map(describe).collect()
}

fn places<'a>(file: &'a File, name: &'a str) -> impl Iterator<Item = (Mention, Span)> {
    let mut context = Context::default();
    memchr::memmem::find_iter(file.text.as_bytes(), name).filter_map(move |start| {
        let after = file.text[start + name.len()..].trim_start_matches([',', '.']);
        let is_whole = !file.text[..start].ends_with(is_part) && !after.starts_with(is_part);
        let span = Some(Span::new(start, start + name.len())).filter(|_| is_whole)?;
        Some((place(file, span, &mut context)?, span))
    })
}

/// What the text before an offset says of it. It only moves on, so each byte is read once.
#[derive(Default)]
struct Context {
    offset: usize,
    /// After the last line end or `;`.
    line_start: usize,
    /// Whether the offset is in the value of `compatible =`.
    is_in_property: bool,
    /// Whether its line has a call that takes a `compatible` string.
    is_in_call: bool,
    /// Whether its line has `enum: [`.
    is_in_enum: bool,
    /// The indentation of the YAML key `compatible` that it is nested in, at any depth.
    key_indent: Option<usize>,
}

impl Context {
    fn advance(&mut self, file: &File, to: usize) {
        let (text, from) = (&file.text, std::mem::replace(&mut self.offset, to));
        let last_of = |marks: &[char]| text[from..to].rfind(marks).map(|at| from + at);
        if let Some(mark) = last_of(&[';', '{', '=']) {
            self.is_in_property =
                text[mark..].starts_with('=') && text[..mark].trim_end().ends_with("compatible");
        }
        if let Some(end) = last_of(&[';', '\n']) {
            (self.line_start, self.is_in_call, self.is_in_enum) = (end + 1, false, false);
        }
        let line = &text[from.max(self.line_start)..to];
        self.is_in_call |= line.contains("compatible(") || line.contains("_DECLARE(");
        self.is_in_enum |= line.contains("enum: [");
        if file.language.name() == "yaml" {
            let later = text[from..to].match_indices('\n').map(|(end, _)| from + end + 1);
            let starts = (from == 0).then_some(0).into_iter().chain(later);
            starts.for_each(|start| self.enter_yaml_line(&text[start..]));
        }
    }

    /// `rest` is the text from the start of the line.
    fn enter_yaml_line(&mut self, rest: &str) {
        let content = rest.trim_start_matches([' ', '\t']);
        let indent = rest.len() - content.len();
        if !content.starts_with(['\r', '\n']) && self.key_indent.is_none_or(|key| indent <= key) {
            let is_key = content.trim_start_matches(['-', ' ']).starts_with("compatible:");
            self.key_indent = is_key.then_some(indent);
        }
    }
}

/// `None` if the text at `span` is not used as a `compatible` string. `context` must not have
/// passed it.
fn place(file: &File, span: Span, context: &mut Context) -> Option<Mention> {
    let (before, after) = (&file.text[..span.start as usize], &file.text[span.end as usize..]);
    context.advance(file, before.len());
    let is_quoted = before.ends_with('"') && after.starts_with('"');
    let has_vendor = span.of(&file.text).contains(',');
    let is_in_property = is_quoted && context.is_in_property;
    if is_tree(file) {
        return is_in_property.then_some(Mention::Node);
    }
    if cfamily::reads(file) {
        let is_named = has_vendor || context.is_in_call;
        let place = if is_in_property { Mention::Driver } else { Mention::Code };
        return (is_in_property || is_quoted && is_named).then_some(place);
    }
    let is_listed = match file.language.name() {
        // A key is a property's name, and prose is no list.
        "yaml" => {
            let line = &before[context.line_start..];
            let lead = line.trim_matches([' ', '"', '\'']).trim_start_matches('-').trim_start();
            let is_item = lead.is_empty() && line.contains('-');
            (is_item || lead.starts_with("const:") || context.is_in_enum)
                && !after.starts_with(':')
                && context.key_indent.is_some()
        }
        _ => is_quoted || has_vendor && !after.trim_start_matches(' ').starts_with([':', '=', ';']),
    };
    match (is_in_property, is_listed) {
        _ if !is_binding(&file.path) => None,
        (true, _) => Some(Mention::Node),
        (false, is_listed) => is_listed.then_some(Mention::Binding),
    }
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
