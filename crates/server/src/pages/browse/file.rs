//! The page of a file.

use std::io;
use std::iter::once;

use askama::Template;
use axum::body::Body;
use axum::http::HeaderValue;
use axum::http::header::CACHE_CONTROL;
use axum::response::{Html, IntoResponse};
use fathom_engine::{File, Part, PartOptions, Parts, Snapshot};
use fathom_text::{IndexPath, LineTable};

use super::code::{self, CodeWriter};
use super::symbols::{OutlineEntry, SymbolSummary};
use super::{bytes, document, tree};
use crate::pages::history::{BlameGutter, Versioned};
use crate::pages::markup::push_text;
use crate::pages::visit::{Outcome, Visit, html, redirect, render};
use crate::pages::wording::{Figure, RevisionName, Size};
use crate::pages::{LINES_PER_RUN, MOST_MARKED_TEXT};
use crate::{Budget, Failure, sending};

/// Where the lines go in the rendered template. No text that was escaped can hold it.
const PLACE_OF_CODE: &str = "<!--code-->";

/// What a page shows of a file.
const SHOWN: PartOptions = PartOptions {
    text_end: code::MOST_TEXT,
    symbols_end: MOST_MARKED_TEXT,
    has_marks: true,
    ..PartOptions::PLAIN
};

/// All of the page but its lines.
#[derive(Template)]
#[template(path = "file.html")]
struct FilePage<'a> {
    visit: &'a Visit,
    path: &'a str,
    tree: String,
    file: &'a File,
    version: String,
    /// The HTML of a document, or why it has none. `None` if only the source is asked for.
    rendered: Option<Result<String, String>>,
    encoding: Option<&'static str>,
    is_image: bool,
    /// `None` for a file without text.
    code: Option<Code>,
    outline: Vec<OutlineEntry>,
    /// Whether the file may have definitions after the last of those.
    is_outline_cut: bool,
    has_functions: bool,
    versioned: Option<Versioned>,
    strip: Option<&'a BlameGutter>,
    /// Why there is no strip, though one was asked for.
    obstacle: Option<String>,
    /// Why the strip lacks the commits of some lines.
    gap: Option<String>,
}

impl FilePage<'_> {
    fn is_rendered(&self) -> bool {
        matches!(self.rendered, Some(Ok(_)))
    }

    fn source_href(&self) -> String {
        self.visit.links.with("xref", self.path, [("plain", "1")])
    }
}

struct Code {
    line_count: u32,
    /// Whether the file goes on after the page ends.
    is_cut: bool,
}

/// The text of a file: a small one read at once, and a large one as it is sent.
enum Text {
    Whole(Part),
    Streamed(Parts),
}

pub(super) fn show(visit: &Visit, snapshot: &Snapshot, file: &File, budget: &Budget) -> Outcome {
    let path = &file.path;
    if let (Some(offset), None) = (visit.params.number("mo")?, visit.params.get("fi")) {
        return redirect(visit.links.place(path, line_at(snapshot, path, offset)?));
    }
    let shape = (&visit.architectures, visit.is_browser());
    let state = (visit.state_with_history(snapshot), file.modified, file.size, shape);
    visit.unless_cached(state, || respond(visit, snapshot, file, budget))
}

fn respond(visit: &Visit, snapshot: &Snapshot, file: &File, budget: &Budget) -> Outcome {
    let (path, has_text) = (&file.path, file.text_size > 0);
    let is_asked = matches!(visit.params.get("a"), Some("true" | "1"));
    let strip = (is_asked && has_text).then(|| BlameGutter::new(visit, snapshot));
    let (strip, obstacle) = match strip.transpose() {
        Ok(strip) => (strip, None),
        Err(failure) => (None, Some(failure.message)),
    };
    let gap = strip.as_ref().and_then(|strip| strip.gap.clone());
    let may_pass = obstacle.is_some() || gap.is_some();
    let (text, mut symbol_summary) = read(snapshot, file, budget)?;
    let targets = symbol_summary.take_targets();
    let line_count = match &text {
        Text::Whole(_) => file.line_count,
        Text::Streamed(parts) => parts.last_line()?,
    };
    let line_count = line_count.min(code::MOST_LINES);
    let is_cut = line_count < file.line_count || file.text_size > code::MOST_TEXT as u64;
    let is_rendered = document::is_document(file) && !is_asked && !visit.params.has("plain");
    let rendered = is_rendered.then(|| document::render(&visit.links, snapshot, file));
    let frame = render(&FilePage {
        visit,
        path,
        tree: tree::leading_to(&visit.links, snapshot, path)?,
        file,
        version: snapshot.version_of(path)?,
        rendered: rendered.transpose()?,
        encoding: snapshot.encoding(path)?,
        is_image: bytes::image_type(path).is_some(),
        code: has_text.then_some(Code { line_count, is_cut }),
        // The strip needs the outline's room.
        outline: if strip.is_some() { Vec::new() } else { symbol_summary.outline },
        is_outline_cut: symbol_summary.is_outline_cut || file.text_size > MOST_MARKED_TEXT as u64,
        has_functions: symbol_summary.has_functions,
        versioned: Versioned::at(snapshot, path),
        strip: strip.as_ref(),
        obstacle,
        gap,
    })?;

    let (head, tail) = frame.rsplit_once(PLACE_OF_CODE).unwrap_or((&frame, ""));
    let weight = frame.len() + targets.weight();
    let mut writer = CodeWriter::new(visit, snapshot, file, targets, strip, line_count);
    let mut response = match text {
        Text::Whole(part) => {
            let mut page = head.to_owned();
            writer.write(&part, &mut page).map_err(Failure::internal)?;
            html(page + tail)
        }
        Text::Streamed(parts) => {
            let weight = weight + parts.weight();
            let pieces = once(Ok(head.into())).chain(lines(parts, writer));
            let pieces = pieces.chain(once(Ok(tail.into())));
            Html::<Body>(sending::stream(pieces, weight, budget)).into_response()
        }
    };
    // A blame that ran out of time, or lacked its repository, may succeed the next time.
    if may_pass {
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    Ok(response)
}

fn read(snapshot: &Snapshot, file: &File, budget: &Budget) -> Outcome<(Text, SymbolSummary)> {
    let (path, mut symbol_summary) = (&file.path, SymbolSummary::default());
    if file.text_size <= sending::LONGEST_UNSTREAMED_TEXT {
        let mut parts = snapshot.parts(path, PartOptions { length: usize::MAX, ..SHOWN })?;
        let whole = parts.next().transpose()?.unwrap_or_default();
        symbol_summary.add(&whole.symbols);
        return Ok((Text::Whole(whole), symbol_summary));
    }
    let marked = PartOptions { text_end: MOST_MARKED_TEXT, ..PartOptions::PLAIN };
    for part in snapshot.parts(path, marked)? {
        budget.task.wait_for_turn();
        symbol_summary.add(&part?.symbols);
    }
    Ok((Text::Streamed(snapshot.parts(path, SHOWN)?), symbol_summary))
}

/// The HTML of each part. A browser shows a page whose connection broke as if it were whole, so a
/// part that cannot be read gives a notice before its error.
fn lines(mut parts: Parts, mut writer: CodeWriter) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut fault = None;
    std::iter::from_fn(move || {
        if let Some(fault) = fault.take() {
            return Some(Err(io::Error::other(fault)));
        }
        let mut html = String::new();
        match parts.next()? {
            Ok(part) if !writer.shows(&part) => return None,
            Ok(part) => fault = writer.write(&part, &mut html).err().map(|it| it.to_string()),
            Err(error) => fault = Some(error.to_string()),
        }
        if let Some(cause) = &fault {
            writer.end_run(&mut html);
            html.push_str(r#"<p class="notice">The rest of this file cannot be read: "#);
            push_text(&mut html, cause);
            html.push_str("</p>");
        }
        Some(Ok(html.into_bytes()))
    })
}

/// The line, from 1, at an offset in UTF-16 units, which is how OpenGrok's links count.
fn line_at(snapshot: &Snapshot, path: &str, offset: usize) -> Outcome<usize> {
    let mut units = 0;
    for part in snapshot.parts(path, PartOptions { symbols_end: 0, ..PartOptions::PLAIN })? {
        let Part { first_line, text, .. } = part?;
        let found = text.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > offset
        });
        if let Some((byte, _)) = found {
            return Ok(first_line as usize + LineTable::new(&text).line_of(byte));
        }
    }
    Ok(snapshot.file(path)?.line_count.max(1) as usize)
}
