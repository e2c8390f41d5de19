//! The signature and doc comment of what a name stands for.

use anyhow::Result;
use fathom_request::json::{Certainty, Target, TargetRequest};
use fathom_request::navigation::Answer;
use fathom_text::IndexPath;
use serde_json::{Value, json};

use super::navigation::has_resolved;
use crate::context::Context;
use crate::places::{Item, Spot};
use crate::protocol::PositionParams;
use crate::source::Source;

/// The endings of the files whose doc comments are Markdown by custom.
const WITH_MARKDOWN: [&str; 11] =
    ["rs", "ts", "tsx", "js", "jsx", "mjs", "kt", "swift", "dart", "ex", "zig"];

struct Description {
    target: Target,
    signature: String,
    documentation: Option<String>,
}

impl Item for Description {
    fn spot(&self) -> Spot<'_> {
        self.target.spot()
    }

    fn certainty(&self) -> Certainty {
        self.target.certainty
    }
}

fn describe(source: &dyn Source, asked: &TargetRequest) -> Result<Answer<Description>> {
    let mut hover = source.hover(asked)?;
    let (signature, documentation) = (hover.signature.unwrap_or_default(), hover.documentation);
    let found =
        hover.summary.target.take().map(|target| Description { target, signature, documentation });
    // The likeliest definition is of use although there may be others.
    Ok(Answer::of(hover.summary, true, Vec::from_iter(found)))
}

pub(super) fn hover(context: &Context, at: PositionParams) -> Result<Value> {
    let found = context.ask(&at, &describe, has_resolved)?;
    let Some(first) = found.first() else { return Ok(Value::Null) };
    let Description { target, signature, documentation } = &first.item;
    let Target { kind, qualified_name, path, line, .. } = target;
    let doubt = if first.is_guess { ", by name only" } else { "" };
    let place = format!("{kind} {qualified_name}, {path}:{line}{doubt}");
    if !context.capabilities.has_markdown {
        let parts = [Some(signature), documentation.as_ref(), Some(&place)];
        let value = Vec::from_iter(parts.into_iter().flatten().map(String::as_str)).join("\n\n");
        return Ok(json!({ "contents": { "kind": "plaintext", "value": value } }));
    }
    let ending = path.file_name().rsplit_once('.').map_or("", |(_, ending)| ending);
    let language = match ending {
        "h" | "hh" | "hpp" | "cc" | "cxx" => "cpp",
        _ if ending.chars().all(char::is_alphanumeric) => ending,
        _ => "",
    };
    let comment = documentation.as_ref().map(|text| match WITH_MARKDOWN.contains(&ending) {
        true => text.clone(),
        false => fenced("text", text),
    });
    let parts = [Some(fenced(language, signature)), comment, Some(fenced("text", &place))];
    let value = Vec::from_iter(parts.into_iter().flatten()).join("\n\n");
    Ok(json!({ "contents": { "kind": "markdown", "value": value } }))
}

/// A block of code that nothing in `text` can end.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
