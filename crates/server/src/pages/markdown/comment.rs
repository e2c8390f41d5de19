//! Doc comments. Most are close to Markdown, but `List<T>`, `__init__` and `a*b*c` must stay as
//! they are written.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

use ammonia::UrlRelative;
use pulldown_cmark::{BrokenLink, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::{extensions, sanitiser, steps_to_sanitise, to_html};
use crate::pages::markup::{code_block, push_text};

/// A shorter line was ended on purpose, and not because it was full.
const SHORTEST_FULL_LINE: usize = 48;
const TAGS: [&str; 29] = [
    "a",
    "b",
    "blockquote",
    "br",
    "code",
    "del",
    "em",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "i",
    "li",
    "ol",
    "p",
    "pre",
    "span",
    "strong",
    "table",
    "tbody",
    "td",
    "th",
    "thead",
    "tr",
    "tt",
    "ul",
];

/// The HTML of a comment in a file with this extension.
pub(in crate::pages) fn doc_comment(comment: &str, extension: &str) -> String {
    let is_javadoc = matches!(extension, "java" | "groovy" | "scala");
    let text = &match extension {
        "rs" => without_hidden_lines(comment),
        _ => with_code_spans(comment, is_javadoc),
    };
    // Rust writes [`Name`] for a link to a name.
    let link_to_name =
        |link: BrokenLink<'_>| link.reference.starts_with('`').then(|| ("name".into(), "".into()));
    let parser =
        Parser::new_with_broken_link_callback(text, Options::ENABLE_TABLES, Some(link_to_name));
    let closed: String =
        "ABIPQSU".chars().filter(|it| text.contains(&format!("</{it}>"))).collect();
    let mut end_of_text = 0;
    let events = parser.into_offset_iter().map(|(event, range)| match event {
        // Old comments part their paragraphs like this.
        Event::Html(html) if is_javadoc && html.trim_start().starts_with("<P>") => {
            Event::Html(escape_type_parameters(&html.replacen("<P>", "<p>", 1), &closed).into())
        }
        Event::Html(html) | Event::InlineHtml(html) if is_javadoc => {
            Event::InlineHtml(escape_type_parameters(&html, &closed).into())
        }
        Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
        Event::Start(Tag::HtmlBlock) if !is_javadoc => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) if !is_javadoc => Event::End(TagEnd::Paragraph),
        Event::SoftBreak if is_deliberate_break(text, &range) => Event::HardBreak,
        // Rust's comments are written as Markdown.
        _ if extension == "rs" => event,
        // The parser leaves out a backslash before punctuation or the end of a line.
        Event::Text(part) => {
            let skipped = text.get(end_of_text..range.start).unwrap_or_default();
            end_of_text = range.end;
            Event::Text(if skipped.ends_with('\\') { format!("\\{part}").into() } else { part })
        }
        Event::HardBreak if text[range.clone()].starts_with('\\') => {
            Event::InlineHtml("\\<br>\n".into())
        }
        Event::Start(Tag::Emphasis) | Event::End(TagEnd::Emphasis) => {
            as_written(event, text, range, 1)
        }
        Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) => as_written(event, text, range, 2),
        other => other,
    });
    let events: Vec<_> = TextMergeStream::new(events).collect();
    if steps_to_sanitise(&events).is_none_or(|steps| steps > super::MOST_STEPS) {
        return code_block("", comment);
    }
    let html = to_html(extensions::link_addresses(extensions::colour_code(events, extension)));
    let mut sanitiser = sanitiser::builder();
    sanitiser.tags(TAGS.into()).url_relative(UrlRelative::Deny).clean(&html).to_string()
}

/// Escapes each `<` in Javadoc's HTML that starts no tag, as in `List<Map>` and `@param <B>`.
/// `closed` has the capital letters that the comment also writes as closing tags.
fn escape_type_parameters(html: &str, closed: &str) -> String {
    static KNOWN: LazyLock<HashSet<&str>> =
        LazyLock::new(|| ammonia::Builder::default().add_tags(["font"]).clone_tags());
    let mut pieces = html.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches('/').split(|c: char| !c.is_alphanumeric()).next();
        let name = name.unwrap_or_default();
        let lower = name.to_lowercase();
        let is_old_style = name == name.to_uppercase() && (name.len() > 1 || closed.contains(name));
        let is_tag = KNOWN.contains(lower.as_str()) && (name == lower || is_old_style);
        escaped.extend([if is_tag || piece.starts_with("!--") { "<" } else { "&lt;" }, piece]);
    }
    escaped
}

/// The marks of an emphasis as text, where they are more likely part of a name or a product.
fn as_written<'a>(event: Event<'a>, text: &'a str, range: Range<usize>, marks: usize) -> Event<'a> {
    let is_code = text[range.clone()].starts_with('_')
        || text[..range.start].ends_with(char::is_alphanumeric)
        || text[range.end..].starts_with(char::is_alphanumeric);
    match text.get(range.start..range.start + marks) {
        Some(written) if is_code => Event::Text(written.into()),
        _ => event,
    }
}

fn is_deliberate_break(text: &str, range: &Range<usize>) -> bool {
    let line = text[..range.start].rsplit('\n').next().unwrap_or_default();
    let next = &text[range.end..];
    let is_tag = next.starts_with(['@', ':'])
        || ["\\param", "\\return"].iter().any(|it| next.starts_with(it));
    let is_label = next.split(' ').next().is_some_and(|word| word.ends_with(':'));
    line.len() < SHORTEST_FULL_LINE || is_tag || is_label
}

/// Leaves out the lines of Rust's examples that start with `#`, as rustdoc does.
fn without_hidden_lines(comment: &str) -> String {
    let mut is_in_example = false;
    let is_shown = |line: &&str| {
        let line = line.trim();
        is_in_example ^= line.starts_with("```");
        !(is_in_example && (line == "#" || line.starts_with("# ")))
    };
    comment.split_inclusive('\n').filter(is_shown).collect()
}

/// Rewrites Javadoc's `{@code x}` and `{@link x}`, and Doxygen's `\p x` and `\c x`, as code.
fn with_code_spans(comment: &str, is_javadoc: bool) -> String {
    let (mut result, mut rest) = (String::new(), comment);
    while let Some(start) = rest.find(['{', '\\']) {
        result.push_str(&rest[..start]);
        rest = &rest[start..];
        let Some((code, length)) = inline_tag(rest).or_else(|| doxygen_word(rest)) else {
            result.push_str(&rest[..1]);
            rest = &rest[1..];
            continue;
        };
        // Markdown is not read within a block of HTML.
        if is_javadoc {
            result.push_str("<code>");
            push_text(&mut result, code);
            result.push_str("</code>");
        } else {
            result.extend(["`", code, "`"]);
        }
        rest = &rest[length..];
    }
    result + rest
}

/// The content and the length of the `{@code x}` that starts `text`.
fn inline_tag(text: &str) -> Option<(&str, usize)> {
    let mut depth = 0;
    let end = text.strip_prefix("{@").and(text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth <= 0
    }))?;
    let (_, content) = text[..end].split_once(char::is_whitespace)?;
    Some((content.trim().trim_start_matches('#'), end + 1))
}

/// The word and the length of the `\p word` that starts `text`.
fn doxygen_word(text: &str) -> Option<(&str, usize)> {
    let rest = ["\\p ", "\\c ", "\\a "].iter().find_map(|command| text.strip_prefix(command))?;
    let word = rest.split(char::is_whitespace).next()?.trim_end_matches(['.', ',', ';', ':']);
    let word = if word.contains('(') { word } else { word.trim_end_matches(')') };
    (!word.is_empty()).then(|| (word, text.len() - rest.len() + word.len()))
}
