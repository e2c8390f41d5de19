//! HTML that is too plentiful or too fine-grained for a template.

use std::ops::Range;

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
    let (mut html, mut done) = (String::new(), shown.start);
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
