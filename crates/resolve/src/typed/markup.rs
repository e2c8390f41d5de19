//! Names in the markup of a page or a component, which has no tree.
//!
//! Such a name is resolved only where it can mean nothing but the top level of the script.

use std::sync::LazyLock;

use fathom_syntax::Span;
use foldhash::HashSet;
use regex_automata::meta::Regex;

use super::checker::Checker;
use super::lookup::Space;
use super::node::Node;
use crate::Answer;

/// How far before a name the start of its expression is sought.
const MAX_LOOKBEHIND: usize = 512;

/// Each has one group, which holds the names that it declares.
const DECLARATIONS: [&str; 8] = [
    r#"[vx]-for\s*=\s*["']([^"]*?)\s(?:in|of)\s"#,
    r#"\s(?:v-slot|slot-scope|scope|#)[^\s=<>]*\s*=\s*("[^"]*"|'[^']*')"#,
    r#"\slet[:-]([^\s=<>]+(?:=\{[^<>]*\})?)"#,
    r"\{#(?:each|await)\s(?:[^{}]|\{[^{}]*\})*?\s(?:as|then|catch)\s((?:[^{}(]|\{[^<>]*?\})*)",
    r"\{(?::then|:catch|#snippet)\s((?:[^{}]|\{[^<>]*?\})*)",
    r"(?-u:\b)(?:const|let|var)\s+([A-Za-z0-9_$[^\x00-\x7F]]+|[\[{][^=<>]*)",
    r"(\([^()]*\)|[A-Za-z0-9_$[^\x00-\x7F]]+)\s*=>",
    r"function[^()<>]*(\([^()]*\))",
];

fn is_name_part(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// The names that the markup declares anywhere, as `v-for`, `{#each}` and lambdas do.
pub(super) fn locals(root: Node<'_>) -> HashSet<&str> {
    static REGEXES: LazyLock<Vec<Regex>> =
        LazyLock::new(|| DECLARATIONS.iter().filter_map(|it| Regex::new(it).ok()).collect());
    let text = &root.file.text;
    let groups = REGEXES.iter().flat_map(|it| it.captures_iter(text));
    let mut names = HashSet::default();
    for group in groups.filter_map(|it| it.get_group(1)) {
        let mut start = group.start;
        for piece in text[group.range()].split_inclusive(|it| !is_name_part(it)) {
            let is_in_markup = root.name_at(start as u32).is_none();
            names.extend(is_in_markup.then(|| piece.trim_end_matches(|it| !is_name_part(it))));
            start += piece.len();
        }
    }
    names
}

/// The `a.b.name` that ends with `name`, unless that may be prose, an attribute or a key.
fn path_ending_at(text: &str, name: Span) -> Option<&str> {
    let (near, after) = text.split_at_checked(name.end as usize)?;
    let near = &near[near.ceil_char_boundary(near.len().saturating_sub(MAX_LOOKBEHIND))..];
    let before = near.trim_end_matches(|it| is_name_part(it) || "?.".contains(it));
    let path = near[before.len()..].trim_start_matches("...");
    let opening = &before[..=before.rfind(['{', '}', '<', '>', '"'])?];
    let is_code = ["{", "=\"", "=>"].iter().any(|it| opening.ends_with(it));
    let is_key = after.starts_with(':') && before.trim_end().ends_with(['{', ',']);
    let is_component =
        before.trim_end_matches('/').ends_with('<') && path.starts_with(char::is_uppercase);
    (is_code && !is_key || is_component).then_some(path)
}

impl<'a> Checker<'a> {
    pub(super) fn answer_in_markup(
        &self,
        root: Node<'a>,
        name: Span,
        locals: &HashSet<&str>,
    ) -> Option<Answer> {
        let path = path_ending_at(&root.file.text, name)?;
        path.split(['.', '?']).next().filter(|it| !locals.contains(it))?;
        let [only] = self.dotted(path, Space::Value, root.first()?)[..] else { return None };
        self.definition(only).map(Answer::resolved)
    }
}
