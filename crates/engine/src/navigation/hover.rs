//! The signature and the doc comment of a definition.

use fathom_resolve::{self as resolve, Definition, DefinitionSite, Result};
use fathom_syntax::Span;

use super::navigator::{Navigator, Subject, is_function};
use super::{Hover, comments};
use crate::outline::{LONGEST_SIGNATURE, head_end, without_comments};

const MOST_SIGNATURE_LINES: usize = 16;

impl Navigator<'_> {
    pub(super) fn hover(&self, subject: &Subject) -> Result<Option<Hover>> {
        let Some(definition) = subject.definition() else { return Ok(None) };
        let known = self.precise.description(definition, subject.symbol.as_ref())?;
        // Guesses are different things, and one's comment says nothing of another.
        let is_one = subject.answer.certainty == resolve::Certainty::Resolved;
        let mut places: Vec<_> = subject.answer.targets.iter().filter(|_| is_one).collect();
        // A constructor's comment does not describe its class.
        places.retain(|place| is_function(place) == is_function(definition));
        // What a header says is written for those who use it.
        places.sort_by_key(|place| !place.kind().is_declaration());
        let comment = || places.into_iter().chain([definition]).find_map(comments::of);
        Ok(Some(Hover {
            target: self.target(definition, subject.certainty)?,
            signature: known.signature.unwrap_or_else(|| signature(definition)),
            documentation: known.documentation.or_else(comment),
        }))
    }
}

fn signature(definition: &Definition) -> String {
    if definition.place == DefinitionSite::File {
        return definition.file.path.clone();
    }
    let (file, name) = (&definition.file, definition.span());
    let head = match definition.symbol() {
        Some(symbol) if symbol.extent != name => {
            let end = head_end(&file.text, &file.tokens, symbol.kind, name.end, symbol.extent.end);
            Span { start: symbol.extent.start, end }
        }
        _ => comments::line_around(&file.text, name.start),
    };
    // A name far down a list of declarators is still to be seen.
    let is_far = name.start - head.start > LONGEST_SIGNATURE as u32 / 2;
    let start = if is_far { name.start } else { head.start };
    let before =
        &file.text[comments::line_around(&file.text, start).start as usize..start as usize];
    let indent = before.len() - before.trim_start().len();
    let text = without_comments(&file.text, &file.tokens, Span { start, end: head.end });
    let cut = text.floor_char_boundary(LONGEST_SIGNATURE);
    let mut lines = text[..cut].trim().lines().filter(|line| !line.trim().is_empty());
    let kept: Vec<_> = (lines.by_ref().take(MOST_SIGNATURE_LINES))
        .map(|line| comments::unindent(line, indent).trim_end())
        .collect();
    let ellipsis = if cut < text.len() || lines.next().is_some() { " …" } else { "" };
    format!("{}{ellipsis}", kept.join("\n").trim_end_matches([';', ',']))
}
