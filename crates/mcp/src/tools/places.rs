//! `where`.

use fathom_engine::Snapshot;
use fathom_request::Budget;
use fathom_request::json::{Located, Place, WhereRequest};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::{Outcome, Tool};
use crate::reply::{Reply, Row, excerpt};

/// Find the source lines behind any text: pasted code, a log or error message with its values
/// filled in, a whole stack trace, a mangled name, a path as a compiler prints it, or a question in
/// plain words. Nothing in the text needs escaping.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Where {
    /// As you have it, up to 256 KiB.
    text: String,
    /// Read it only as code, message, frame, path or question.
    reading: Option<String>,
    /// The most places for each frame or message; 10 unless given.
    limit: Option<usize>,
    /// Frames or messages to pass over.
    #[serde(default)]
    offset: usize,
    /// Look only in this project.
    project: Option<String>,
    /// An indexed branch or tag, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Where {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let Where { text, reading, limit, offset, project, rev } = self;
        let limit = limit.filter(|&limit| limit > 0);
        let items =
            WhereRequest { text, reading, limit, project, folder: None, rev }.answer(snapshot)?;
        let rows = items.iter().skip(offset).map(row);
        reply.page_without_call(rows, offset, items.len());
        Ok(())
    }
}

fn row(item: &Located) -> Row {
    let input = excerpt(item.input.lines().next().unwrap_or_default());
    let mut lines = vec![format!("{}: {input}", item.reading)];
    lines.extend(item.places.iter().map(describe));
    let remarks = [
        (item.places.is_empty(), "  no place"),
        (item.has_more, "  … more with a higher `limit`"),
        (!item.is_complete, "  Not every candidate was read, so a better place may exist."),
    ];
    lines
        .extend(remarks.iter().filter(|(holds, _)| *holds).map(|(_, remark)| (*remark).to_owned()));
    Row { lines, ..Row::default() }
}

/// `  a.c:12: text  [how in scope; note]`
fn describe(place: &Place) -> String {
    let before = if place.cut_before > 0 { "…" } else { "" };
    let scope = place.scope.as_ref().map(|scope| format!(" in {scope}")).unwrap_or_default();
    let note = place.note.as_ref().map(|note| format!("; {note}")).unwrap_or_default();
    let Place { path, line, how, .. } = place;
    format!("  {path}:{line}: {before}{}  [{how}{scope}{note}]", excerpt(&place.text))
}
