//! The lines around a place, which the pane of uses shows.

use std::ops::Range;

use askama::Template;
use axum::response::Response;
use fathom_engine::{Part, PartOptions};
use fathom_text::LineTable;

use crate::pages::MOST_MARKED_TEXT;
use crate::pages::markup::push_coloured;
use crate::pages::visit::{Visit, page};

const LINES_AROUND: usize = 40;
/// Bytes of a line that are shown on each side of the place, or from its start.
const REACH: usize = 400;

#[derive(Template)]
#[template(path = "parts/excerpt.html")]
struct Excerpt {
    /// Each line's number and HTML.
    lines: Vec<(usize, String)>,
    chosen: usize,
}

pub(in crate::pages) async fn excerpt(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let chosen = visit.params.number("line")?.unwrap_or(1);
            let offset = visit.params.number("column")?.map(|column| column.saturating_sub(1));
            let shown = chosen.saturating_sub(LINES_AROUND)..=chosen.saturating_add(LINES_AROUND);
            let options = PartOptions {
                length: 0,
                symbols_end: MOST_MARKED_TEXT,
                has_marks: true,
                ..PartOptions::PLAIN
            };
            let mut parts = snapshot.parts(&visit.path, options)?;
            parts.skip_to((*shown.start()).try_into().unwrap_or(u32::MAX))?;
            let mut lines = Vec::new();
            for part in parts {
                let part = part?;
                let (table, first) = (LineTable::new(&part.text), part.first_line as usize);
                for (number, index) in
                    (first..).zip(0..table.len()).filter(|it| shown.contains(&it.0))
                {
                    let line = table.range(&part.text, index);
                    lines.push((number, html_of(&part, line, offset.filter(|_| number == chosen))));
                }
                if first + table.len() > *shown.end() {
                    break;
                }
            }
            page(&Excerpt { lines, chosen })
        })
        .await
}

/// A line in its colours, with the word at `offset` marked.
fn html_of(part: &Part, line: Range<usize>, offset: Option<usize>) -> String {
    let text = &part.text[line.clone()];
    let marks = &part.marks[part.marks.partition_point(|mark| mark.range.end <= line.start)..];
    let marks = &marks[..marks.partition_point(|mark| mark.range.start < line.end)];
    let word =
        offset.and_then(|offset| fathom_text::words(text).find(|word| word.contains(&offset)));
    let word = word.unwrap_or_default();
    let start = text.floor_char_boundary(word.start.saturating_sub(REACH));
    let end = text.floor_char_boundary(word.end + REACH);

    let mut html = String::from(if start > 0 { "…" } else { "" });
    push_coloured(&mut html, text, start..word.start, line.start, marks);
    if !word.is_empty() {
        html.push_str("<mark>");
        push_coloured(&mut html, text, word.clone(), line.start, marks);
        html.push_str("</mark>");
    }
    push_coloured(&mut html, text, word.end..end, line.start, marks);
    html + if end < text.len() { "…" } else { "" }
}
