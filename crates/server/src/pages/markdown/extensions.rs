//! What GitHub adds to Markdown, and the parser leaves to us.

use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, Tag, TagEnd};

use crate::pages::markup::{code_block, first_url, push_text};

type Events<'a> = Vec<Event<'a>>;

fn raw<'a>(html: impl Into<String>) -> Event<'a> {
    Event::InlineHtml(html.into().into())
}

/// How often each heading's anchor has been given out.
#[derive(Default)]
pub(super) struct Slugs(HashMap<String, usize>);

impl Slugs {
    /// Gives each heading an id, a link to itself, and the line of the event with its index.
    pub(super) fn anchor_headings<'a>(
        &mut self,
        events: Events<'a>,
        line_of: impl Fn(usize) -> Option<usize>,
    ) -> Events<'a> {
        let (mut anchored, mut slug) = (Vec::with_capacity(events.len()), String::new());
        for (index, mut event) in events.iter().cloned().enumerate() {
            match &mut event {
                Event::Start(Tag::Heading { id, attrs, .. }) => {
                    slug = self.next(&events[index..]);
                    *id = Some(slug.clone().into());
                    let line = line_of(index).map(|line| line.to_string().into());
                    attrs.extend(line.map(|line| ("data-line".into(), Some(line))));
                }
                Event::End(TagEnd::Heading(_)) => anchored.push(raw(format!(
                    r##"<a class="anchor" href="#{slug}" aria-label="Link to this section"></a>"##
                ))),
                _ => {}
            }
            anchored.push(event);
        }
        anchored
    }

    /// The anchor of the heading that starts `events`. Repeats end in `-1`, `-2` and so on.
    fn next(&mut self, events: &[Event<'_>]) -> String {
        let inside = events.iter().take_while(|it| !matches!(it, Event::End(TagEnd::Heading(_))));
        let (mut text, mut is_in_image) = (String::new(), false);
        for event in inside {
            match event {
                Event::Start(Tag::Image { .. }) => is_in_image = true,
                Event::End(TagEnd::Image) => is_in_image = false,
                Event::Text(part) | Event::Code(part) if !is_in_image => text.push_str(part),
                _ => {}
            }
        }
        let is_dropped = |c: char| !c.is_alphanumeric() && !"-_".contains(c);
        let stem = text.to_lowercase().replace(' ', "-").replace(is_dropped, "");
        let mut slug = stem.clone();
        while self.0.contains_key(&slug) {
            let repeats = self.0.entry(stem.clone()).or_default();
            *repeats += 1;
            slug = format!("{stem}-{repeats}");
        }
        self.0.insert(slug.clone(), 0);
        slug
    }
}

/// Turns blocks of code and front matter into coloured HTML. `usual` is the language of a block
/// that names none.
pub(super) fn colour_code<'a>(events: Events<'a>, usual: &str) -> Events<'a> {
    let (mut events, mut coloured) = (events.into_iter(), Vec::new());
    while let Some(event) = events.next() {
        let language = match &event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !info.is_empty() => {
                info.split([' ', ',']).next().unwrap_or_default()
            }
            Event::Start(Tag::CodeBlock(_)) => usual,
            Event::Start(Tag::MetadataBlock(_)) => "yaml",
            _ => {
                coloured.push(event);
                continue;
            }
        };
        let mut code = String::new();
        while let Some(Event::Text(text)) = events.next() {
            code.push_str(&text);
        }
        coloured.push(Event::Html(code_block(language, &code).into()));
    }
    coloured
}

/// Makes links of the web and mail addresses that stand bare in the text.
pub(super) fn link_addresses(events: Events<'_>) -> Events<'_> {
    let (mut linked, mut depth) = (Vec::with_capacity(events.len()), 0usize);
    for event in events {
        match &event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => depth += 1,
            Event::End(TagEnd::Link | TagEnd::Image) => depth = depth.saturating_sub(1),
            Event::InlineHtml(tag) if tag.starts_with("<a ") && !tag.ends_with("</a>") => {
                depth += 1
            }
            Event::InlineHtml(tag) if tag.starts_with("</a>") => depth = depth.saturating_sub(1),
            // A raw anchor is often left open.
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::Item) => depth = 0,
            Event::Text(text) if depth == 0 && text.contains(['.', ':']) => {
                linked.push(raw(with_links(text)));
                continue;
            }
            _ => {}
        }
        linked.push(event);
    }
    linked
}

fn with_links(text: &str) -> String {
    let mut html = String::new();
    for word in text.split_inclusive(char::is_whitespace) {
        let Some((scheme, address)) = address_in(word) else {
            push_text(&mut html, word);
            continue;
        };
        push_text(&mut html, &word[..address.start]);
        html.extend([r#"<a href=""#, scheme]);
        push_text(&mut html, &word[address.clone()]);
        html.push_str(r#"">"#);
        push_text(&mut html, &word[address.clone()]);
        html.push_str("</a>");
        push_text(&mut html, &word[address.end..]);
    }
    html
}

/// Where a word holds an address, and the scheme that this lacks.
fn address_in(word: &str) -> Option<(&'static str, Range<usize>)> {
    const WEB: &str = "http://";
    if let Some(url) = first_url(word) {
        return Some(("", url));
    }
    let rest = word.trim_start_matches(['(', '"']);
    let start = word.len() - rest.len();
    if rest.strip_prefix("www.").is_some_and(|host| host.starts_with(char::is_alphanumeric)) {
        let url = first_url(&[WEB, rest].concat())?;
        return Some((WEB, start..start + url.end - WEB.len()));
    }
    let mail = rest.trim_end_matches(|c: char| !c.is_alphanumeric());
    let (user, host) = mail.split_once('@')?;
    let has_only = |part: &str, marks: &str| {
        !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
    };
    // `package@1.2` is a version.
    let has_domain =
        host.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
    (has_only(user, ".-_+") && has_only(host, ".-_") && has_domain)
        .then(|| ("mailto:", start..start + mail.len()))
}

/// Moves the footnotes to the end, in the order of their first mentions, with links both ways.
pub(super) fn gather_footnotes(events: Events<'_>) -> Events<'_> {
    let (mut body, mut open) = (Vec::with_capacity(events.len()), Vec::new());
    let (mut notes, mut numbers) = (HashMap::default(), HashMap::default());
    for event in events {
        let event = match event {
            Event::Start(Tag::FootnoteDefinition(label)) => {
                open.push((label.to_lowercase(), std::mem::take(&mut body)));
                continue;
            }
            Event::End(TagEnd::FootnoteDefinition) => {
                if let Some((label, outer)) = open.pop() {
                    notes.entry(label).or_insert(std::mem::replace(&mut body, outer));
                }
                continue;
            }
            Event::FootnoteReference(label) => {
                let next = numbers.len() + 1;
                let number = *numbers.entry(label.to_lowercase()).or_insert(next);
                let id =
                    if number == next { format!(r#" id="fnref-{number}""#) } else { "".into() };
                raw(format!(r##"<sup><a href="#fn-{number}"{id}>[{number}]</a></sup>"##))
            }
            other => other,
        };
        body.push(event);
    }
    let mut mentioned: Vec<_> =
        numbers.into_iter().map(|(label, number)| (number, label)).collect();
    mentioned.sort_unstable();
    if mentioned.is_empty() {
        return body;
    }
    body.push(raw(r#"<ol class="footnotes">"#));
    for (number, label) in mentioned {
        let mut note = notes.remove(&label).unwrap_or_default();
        let end = note.pop_if(|last| matches!(last, Event::End(TagEnd::Paragraph)));
        let back = format!(r##" <a href="#fnref-{number}" aria-label="Back to the text">↩</a>"##);
        body.push(raw(format!(r#"<li id="fn-{number}">"#)));
        body.extend(note.into_iter().chain([raw(back)]).chain(end).chain([raw("</li>")]));
    }
    body.push(raw("</ol>"));
    body
}

/// Gives an alert its title and a task its label, and keeps a formula as it is written.
pub(super) fn adorn(event: Event<'_>) -> impl Iterator<Item = Event<'_>> {
    let title = match &event {
        Event::Start(Tag::BlockQuote(Some(kind))) => Some(match kind {
            BlockQuoteKind::Note => "Note",
            BlockQuoteKind::Tip => "Tip",
            BlockQuoteKind::Important => "Important",
            BlockQuoteKind::Warning => "Warning",
            BlockQuoteKind::Caution => "Caution",
        }),
        _ => None,
    };
    let event = match event {
        Event::TaskListMarker(true) => raw(r#"<input checked aria-label="Done"> "#),
        Event::TaskListMarker(false) => raw(r#"<input aria-label="To do"> "#),
        Event::InlineMath(formula) => Event::Code(format!("${formula}$").into()),
        Event::DisplayMath(formula) => Event::Code(format!("$${formula}$$").into()),
        other => other,
    };
    let title = title.map(|title| raw(format!(r#"<p class="alert-title">{title}</p>"#)));
    std::iter::once(event).chain(title)
}
