//! The scripts and styles of HTML pages and of Vue, Svelte and Astro components.

use std::ops::Range;

use super::{Host, Parts, find, line_with, skip, through};
use crate::lexed::languages::html::{COMPONENT, PAGE};
use crate::table::Syntax;

pub(crate) static HTML: Host = Host {
    guests: &["javascript", "css", "json"],
    own: Syntax::Reader(&PAGE),
    split: |text| elements(text, 0, "javascript", Parts::default()),
};

pub(crate) static VUE: Host = Host {
    guests: &["typescript", "css", "json"],
    split: |text| elements(text, 0, "typescript", Parts::default()),
    ..HTML
};

pub(crate) static SVELTE: Host = Host { own: Syntax::Reader(&COMPONENT), ..VUE };

pub(crate) static ASTRO: Host = Host { split: astro, ..VUE };

/// An Astro component may open with TypeScript between two lines of `---`.
fn astro(text: &str) -> Parts {
    let mut parts = Parts::default();
    let rest = text.trim_start_matches('\u{FEFF}').trim_start().strip_prefix("---");
    let start = rest.map(|rest| text.len() - rest.len());
    let front_matter = start.and_then(|start| Some(start..line_with(text, start, "---")?));
    let front_matter = front_matter.unwrap_or_default();
    parts.guest("typescript").copy(text, front_matter.clone());
    elements(text, front_matter.end, "typescript", parts)
}

/// Cuts the text from `start` on. All scripts are read as one, in the language `script`.
fn elements(text: &str, start: usize, script: &'static str, mut parts: Parts) -> Parts {
    let (mut copied, mut at) = (start, start);
    while let Some(open) = find(text, at, "<") {
        if text[open..].starts_with("<!--") {
            at = through(text, open + 2, "-->");
            continue;
        }
        let Some(tag) = StartTag::read(text, open) else {
            at = open + 1;
            continue;
        };
        at = tag.end;
        if let Some(language) = tag.content_language(script) {
            at = end_tag(text, tag.end, tag.name);
            parts.own.copy(text, copied..tag.end);
            let excerpt = parts.guest(language);
            excerpt.copy(text, tag.end..at);
            excerpt.insert("\n");
            copied = at;
        }
    }
    parts.own.copy(text, copied..text.len());
    parts
}

#[derive(Default)]
struct StartTag<'a> {
    name: &'a str,
    /// The value of `lang` or else of `type`.
    language: &'a str,
    is_empty: bool,
    end: usize,
}

impl<'a> StartTag<'a> {
    fn read(text: &'a str, open: usize) -> Option<StartTag<'a>> {
        let bytes = text.as_bytes();
        let is_in_name = |byte: u8| !byte.is_ascii_whitespace() && !b"<>=/".contains(&byte);
        let blanks_end = |at| skip(text, at, |byte| byte.is_ascii_whitespace());
        bytes.get(open + 1).filter(|byte| byte.is_ascii_alphabetic())?;
        let mut at = skip(text, open + 1, is_in_name);
        let mut tag = StartTag { name: &text[open + 1..at], ..StartTag::default() };
        // A `<` shows that this was no tag, but a comparison in a template.
        while bytes.get(at).is_some_and(|byte| !b"<>".contains(byte)) {
            let name_end = skip(text, at, is_in_name);
            let name = &text[at..name_end];
            at = blanks_end(name_end);
            if bytes.get(at) == Some(&b'=') {
                let value;
                (value, at) = attribute_value(text, blanks_end(at + 1));
                let is_type = name.eq_ignore_ascii_case("type") && tag.language.is_empty();
                if is_type || name.eq_ignore_ascii_case("lang") {
                    tag.language = &text[value];
                }
            } else if bytes.get(at) == Some(&b'/') {
                at += 1;
            }
        }
        tag.is_empty = bytes.get(at) != Some(&b'>') || bytes[at - 1] == b'/';
        tag.end = at + usize::from(bytes.get(at) == Some(&b'>'));
        Some(tag)
    }

    /// `None` if the element holds markup, as a script of the type `text/template` does.
    fn content_language(&self, script: &'static str) -> Option<&'static str> {
        let is = |name: &str| !self.is_empty && self.name.eq_ignore_ascii_case(name);
        if is("style") {
            return Some("css");
        }
        let media_type = is("script").then(|| self.language.split(';').next()).flatten()?;
        match media_type.rsplit(['/', '+']).next()?.trim().to_ascii_lowercase().as_str() {
            "" | "module" | "js" | "jsx" | "javascript" | "x-javascript" | "ecmascript" => {
                Some(script)
            }
            "jscript" | "babel" | "ts" | "tsx" | "typescript" => Some(script),
            "json" | "importmap" | "speculationrules" => Some("json"),
            _ => None,
        }
    }
}

/// The value that begins at `start`, without its quotes, and the offset after it.
fn attribute_value(text: &str, start: usize) -> (Range<usize>, usize) {
    match text.as_bytes().get(start) {
        Some(&quote @ (b'"' | b'\'')) => {
            let end = skip(text, start + 1, |byte| byte != quote);
            (start + 1..end, text.len().min(end + 1))
        }
        _ => {
            let end = skip(text, start, |byte| !byte.is_ascii_whitespace() && byte != b'>');
            (start..end, end)
        }
    }
}

/// Where the next end tag of this name starts. As in a browser, a string or comment hides none.
fn end_tag(text: &str, mut at: usize, name: &str) -> usize {
    while let Some(open) = find(text, at, "</") {
        at = open + 2;
        let is_named =
            text.get(at..at + name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name));
        let next = text.as_bytes().get(at + name.len());
        if is_named && next.is_none_or(|byte| byte.is_ascii_whitespace() || b"/>".contains(byte)) {
            return open;
        }
    }
    text.len()
}
