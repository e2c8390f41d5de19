//! HTML that is too plentiful or too fine-grained for a template.

use std::ops::Range;

use fathom_engine::{Mark, MarkKind};

/// Appends `text` so that it stays text, in an element or a quoted attribute.
pub(super) fn push_text(html: &mut String, text: &str) {
    let mut done = 0;
    for (place, byte) in text.bytes().enumerate() {
        let replacement = match byte {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'"' => "&quot;",
            b'\0' => "\u{2400}",
            _ => continue,
        };
        html.push_str(&text[done..place]);
        html.push_str(replacement);
        done = place + 1;
    }
    html.push_str(&text[done..]);
}

/// The bytes `shown` of `text` as HTML, with those in the rising `ranges` in bold.
pub(super) fn emboldened(
    text: &str,
    shown: Range<usize>,
    ranges: impl IntoIterator<Item = Range<usize>>,
) -> String {
    let part = |range: Range<usize>| text.get(range).unwrap_or_default();
    let (mut html, mut done) = (String::with_capacity(shown.len() + "<b></b>".len()), shown.start);
    for range in ranges {
        let bold = range.start.max(done)..range.end.min(shown.end);
        if !bold.is_empty() {
            push_text(&mut html, part(done..bold.start));
            done = bold.end;
            html.push_str("<b>");
            push_text(&mut html, part(bold));
            html.push_str("</b>");
        }
    }
    push_text(&mut html, part(done..shown.end));
    html
}

/// What opens and closes a stretch of code in the colour of its kind.
pub(super) fn colour_tags(kind: MarkKind) -> (&'static str, &'static str) {
    match kind {
        MarkKind::Comment => ("<i>", "</i>"),
        MarkKind::Keyword | MarkKind::Directive => ("<b>", "</b>"),
        MarkKind::String | MarkKind::Include => (r#"<span class="s">"#, "</span>"),
        MarkKind::Number => (r#"<span class="n">"#, "</span>"),
        _ => ("", ""),
    }
}

/// Appends `part` of a line that lies at `start` in the text that `marks` are about.
pub(super) fn push_coloured(
    html: &mut String,
    line: &str,
    part: Range<usize>,
    start: usize,
    marks: &[Mark],
) {
    let text = |range: Range<usize>| line.get(range).unwrap_or_default();
    let mut done = part.start;
    for Mark { range, kind, .. } in marks {
        let shown = range.start.saturating_sub(start).max(done)..(range.end - start).min(part.end);
        if !shown.is_empty() {
            let (open, close) = colour_tags(*kind);
            push_text(html, text(done..shown.start));
            done = shown.end;
            html.push_str(open);
            push_text(html, text(shown));
            html.push_str(close);
        }
    }
    push_text(html, text(done..part.end));
}

/// A `<pre>` with `code` in the colours of a language, which is given as a fence of Markdown does.
pub(super) fn code_block(language: &str, code: &str) -> String {
    let mut html = String::from(r#"<pre class="coloured"><code>"#);
    push_coloured(&mut html, code, 0..code.len(), 0, &fathom_engine::colours(language, code));
    html + "</code></pre>"
}

/// The first web address in `text`, without the punctuation of the sentence around it.
pub(super) fn first_url(text: &str) -> Option<Range<usize>> {
    text.match_indices(':').find_map(|(colon, _)| {
        let scheme =
            ["https", "http"].into_iter().find(|scheme| text[..colon].ends_with(scheme))?;
        let rest = text[colon..].strip_prefix("://")?;
        let is_outside = |c: char| !c.is_ascii_graphic() || "\"'<>\\`{}|".contains(c);
        let mut url = &rest[..rest.find(is_outside).unwrap_or(rest.len())];
        let mut unopened = url.matches(')').count().saturating_sub(url.matches('(').count());
        while url.ends_with(['.', ',', ';', ':', '!', '?', '*', ']'])
            || (url.ends_with(')') && unopened > 0)
        {
            unopened -= usize::from(url.ends_with(')'));
            url = &url[..url.len() - 1];
        }
        (!url.is_empty()).then(|| colon - scheme.len()..colon + "://".len() + url.len())
    })
}
