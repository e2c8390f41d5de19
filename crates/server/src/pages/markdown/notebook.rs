//! Jupyter notebooks of format 4. Nothing in them runs: an output is an image, sanitised HTML or text.

use askama::Template;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use fathom_text::LineTable;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Renderer;
use crate::pages::markup::code_block;

/// A longer notebook is not rendered.
pub(in crate::pages) const LARGEST: u64 = 8 << 20;
const SVG: &str = "image/svg+xml";
const IMAGE_TYPES: [&str; 5] = ["image/png", "image/jpeg", "image/gif", "image/webp", SVG];

#[derive(Deserialize)]
struct Notebook<'a> {
    /// Unparsed, so that each tells where it lies in the file.
    #[serde(borrow)]
    cells: Vec<&'a RawValue>,
    #[serde(default)]
    metadata: Value,
}

#[derive(Template)]
#[template(path = "parts/notebook.html")]
struct Cells(Vec<Cell>);

struct Cell {
    /// Where it starts in the file.
    line: usize,
    /// What stands beside code: `[3]`.
    prompt: String,
    html: String,
    outputs: Vec<Output>,
}

enum Output {
    Image { href: String, description: String },
    Sanitised(String),
    Text { text: String, is_error: bool },
}

impl Renderer {
    /// The HTML of a notebook, or why there is none.
    pub(in crate::pages) fn notebook(&mut self, text: &str) -> Result<String, String> {
        let invalid = |error| format!("it is no notebook of format 4 ({error})");
        let Notebook { cells, metadata } = serde_json::from_str(text).map_err(invalid)?;
        let names = [&metadata["language_info"]["name"], &metadata["kernelspec"]["language"]];
        let language = names.into_iter().find_map(Value::as_str).unwrap_or("python");
        let (table, mut shown) = (LineTable::new(text), Vec::new());
        for (index, json) in cells.iter().enumerate() {
            let line = table.line_of(json.get().as_ptr().addr() - text.as_ptr().addr()) + 1;
            let cell = serde_json::from_str(json.get()).map_err(invalid)?;
            shown.push(Cell { line, ..self.cell(index, &cell, language) });
        }
        Cells(shown).render().map_err(|error| error.to_string())
    }

    fn cell(&mut self, index: usize, cell: &Value, language: &str) -> Cell {
        let source = joined(&cell["source"]);
        let (mut prompt, mut html) = (String::new(), None);
        if cell["cell_type"] == "markdown" {
            let linked = ["(", "\""].iter().fold(source.clone(), |text, mark| {
                text.replace(&format!("{mark}attachment:"), &format!("{mark}?cell={index}&part="))
            });
            html = self.markdown(&linked, None);
        } else if cell["cell_type"] == "code" {
            let count = cell["execution_count"].as_u64();
            prompt = count.map_or("[ ]".to_owned(), |count| format!("[{count}]"));
            html = Some(code_block(language, &source));
        }
        let outputs = cell["outputs"].as_array().into_iter().flatten().enumerate();
        let outputs =
            outputs.map(|(part, it)| self.output(it, &format!("?cell={index}&part={part}")));
        let html = html.unwrap_or_else(|| code_block("", &source));
        Cell { line: 0, prompt, html, outputs: outputs.collect() }
    }

    /// The richest form of an output that can be shown. `address` is that of its image.
    fn output(&mut self, output: &Value, address: &str) -> Output {
        let data = &output["data"];
        let plain = match output["traceback"].as_array() {
            Some(frames) => frames.iter().map(|frame| joined(frame) + "\n").collect(),
            None => joined(output.get("text").unwrap_or(&data["text/plain"])),
        };
        if let Some(href) = image_type(data).and_then(|_| self.base.image(address)) {
            let description = if plain.is_empty() { "An image".to_owned() } else { plain };
            return Output::Image { href, description };
        }
        let html = data.get("text/html").and_then(|html| self.html(&joined(html)));
        // Of a widget, sanitising leaves only empty elements.
        let html = html.filter(|html| html.contains("<img") || has_text(html));
        let markdown = || self.markdown(&joined(data.get("text/markdown")?), None);
        if let Some(html) = html.or_else(markdown) {
            return Output::Sanitised(html);
        }
        let text = match data.as_object().and_then(|forms| forms.keys().next()) {
            Some(media_type) if plain.is_empty() => {
                format!("Output of type {media_type} is not shown.")
            }
            _ => without_escapes(&plain),
        };
        Output::Text {
            text,
            is_error: output["output_type"] == "error" || output["name"] == "stderr",
        }
    }
}

/// The media type and the bytes of an image in a cell. `part` is the index of an output, or the
/// name of an attachment.
pub(in crate::pages) fn image(
    text: &str,
    cell: usize,
    part: &str,
) -> Option<(&'static str, Vec<u8>)> {
    let notebook: Notebook<'_> = serde_json::from_str(text).ok()?;
    let cell: Value = serde_json::from_str(notebook.cells.get(cell)?.get()).ok()?;
    let output = || cell["outputs"].get(part.parse::<usize>().ok()?)?.get("data");
    let data = cell["attachments"].get(part).or_else(output)?;
    let media_type = image_type(data)?;
    let content = joined(&data[media_type]);
    if media_type == SVG && content.contains('<') {
        return Some((SVG, content.into_bytes()));
    }
    Some((media_type, STANDARD.decode(content.replace(char::is_whitespace, "")).ok()?))
}

fn image_type(data: &Value) -> Option<&'static str> {
    IMAGE_TYPES.into_iter().find(|media_type| data.get(media_type).is_some())
}

/// A text is stored as a string, or as a list of its lines.
fn joined(text: &Value) -> String {
    match text {
        Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
        _ => text.as_str().unwrap_or_default().to_owned(),
    }
}

fn has_text(html: &str) -> bool {
    html.split('<').any(|piece| !piece.rsplit('>').next().unwrap_or(piece).trim().is_empty())
}

/// Text without a terminal's codes for colours.
fn without_escapes(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next();
    let rest = pieces.filter_map(|piece| piece.split_once(|c: char| c.is_ascii_alphabetic()));
    first.into_iter().chain(rest.map(|(_, text)| text)).collect()
}
