//! The text of an answer: bounded whatever the files hold, and ending in the call that goes on.

use std::fmt::{Display, Write};

use fathom_request::{Budget, Failure};
use rmcp::model::JsonObject;
use serde_json::Value;

use crate::passage::Passage;

/// About the most bytes of an answer: some four thousand tokens.
const ROOM: usize = 16_000;
/// The most bytes of one line of an answer.
const WIDEST_LINE: usize = 1000;
/// The most bytes of a file's line that a list of hits shows.
pub(crate) const EXCERPT: usize = 200;

pub(crate) struct Reply {
    tool: &'static str,
    arguments: JsonObject,
    text: String,
    room: usize,
    /// The headings that the last row stands under.
    headings: Vec<String>,
}

/// An item of a list: some lines that are given together, under headings that neighbours share.
#[derive(Default)]
pub(crate) struct Row {
    /// The outermost first.
    pub(crate) headings: Vec<String>,
    pub(crate) lines: Vec<String>,
}

impl Row {
    pub(crate) fn new(line: String) -> Row {
        Row { headings: Vec::new(), lines: vec![line] }
    }

    pub(crate) fn under(self, headings: Vec<String>) -> Row {
        Row { headings, ..self }
    }
}

impl Reply {
    pub(crate) fn new(tool: &'static str, arguments: JsonObject, budget: &Budget) -> Reply {
        let room = ROOM.min(budget.max_bytes);
        Reply { tool, arguments, text: String::new(), room, headings: Vec::new() }
    }

    /// Adds a line, whatever room is left.
    pub(crate) fn say(&mut self, line: impl Display) {
        self.text.push_str(&tidy(&line.to_string()));
    }

    /// Adds rows while they fit, and counts them. The first is cut to fit, so that paging gets on.
    fn fill(&mut self, rows: impl IntoIterator<Item = Row>) -> usize {
        let mut count = 0;
        for Row { headings, lines } in rows {
            let shared = headings.iter().zip(&self.headings).take_while(|(a, b)| a == b).count();
            let lines: Vec<String> =
                headings[shared..].iter().chain(&lines).map(|it| tidy(it)).collect();
            let size: usize = lines.iter().map(String::len).sum();
            if count > 0 && self.text.len() + size > self.room {
                break;
            }
            for (index, line) in lines.iter().enumerate() {
                if index > headings.len() && self.text.len() > self.room {
                    self.say(format_args!("… {} more lines do not fit", lines.len() - index));
                    break;
                }
                self.text.push_str(line);
            }
            (self.headings, count) = (headings, count + 1);
        }
        count
    }

    /// Adds the rows that start at `offset` in a list of `total`, and the call for any that remain.
    pub(crate) fn page(
        &mut self,
        rows: impl IntoIterator<Item = Row>,
        offset: usize,
        total: usize,
    ) {
        let next = offset.saturating_add(self.fill(rows));
        if offset > 0 && offset >= total {
            self.say(format_args!("The list ends before offset {offset}."));
        } else if next < total {
            self.go_on([("offset", next.into())]);
        }
    }

    /// Like [`page`](Reply::page), for a call whose arguments are too long to be repeated.
    pub(crate) fn page_without_call(
        &mut self,
        rows: impl IntoIterator<Item = Row>,
        offset: usize,
        total: usize,
    ) {
        let next = offset.saturating_add(self.fill(rows));
        if offset >= total {
            self.say(format_args!("The list ends before offset {offset}."));
        } else if next < total {
            self.say(format_args!("{} more: repeat the call with offset {next}.", total - next));
        }
    }

    /// Adds the page of `rows` that starts at `offset`.
    pub(crate) fn list(&mut self, rows: impl ExactSizeIterator<Item = Row>, offset: usize) {
        let total = rows.len();
        self.page(rows.skip(offset), offset, total);
    }

    /// Adds lines of the file at `path`, and the call for any that remain.
    pub(crate) fn range(&mut self, path: &str, passage: &Passage, row: impl Fn(u32, &str) -> Row) {
        let shown = self.fill(passage.lines().map(|(number, text)| row(number, text)));
        let (next, last) = (passage.first + shown as u32, passage.last);
        if next <= last {
            self.go_on([
                ("path", path.into()),
                ("name", Value::Null),
                ("line", next.into()),
                ("end_line", last.into()),
            ]);
        }
    }

    /// Ends with the same call, but for these arguments; a null one is left out.
    fn go_on<const N: usize>(&mut self, changes: [(&str, Value); N]) {
        let mut arguments = std::mem::take(&mut self.arguments);
        arguments.extend(changes.map(|(name, value)| (name.to_owned(), value)));
        arguments.retain(|_, value| !value.is_null());
        let _ = writeln!(self.text, "Next: {} {}", self.tool, Value::Object(arguments));
    }

    pub(crate) fn into_text(mut self) -> String {
        self.text.pop();
        self.text
    }
}

/// One whole line of an answer. A line end in a name or a message must not start another.
fn tidy(line: &str) -> String {
    let kept = &line[..line.floor_char_boundary(WIDEST_LINE)];
    let is_active = |character: char| character.is_control() && character != '\t';
    let ending = if kept.len() < line.len() { "…\n" } else { "\n" };
    kept.replace(is_active, "\u{fffd}") + ending
}

/// A file's line without its indentation, and cut if it is long.
pub(crate) fn excerpt(text: &str) -> String {
    let text = text.trim();
    let kept = &text[..text.floor_char_boundary(EXCERPT)];
    if kept.len() < text.len() { format!("{kept}…") } else { kept.to_owned() }
}

/// `1 file`, `2 files`.
pub(crate) fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few of some names, as `a, b and 3 more`.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 10;
    match names.split_at_checked(MOST) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// Said when the text of a search may be no query at all.
pub(crate) const WHERE: &str =
    "For pasted code, a log line, a stack trace or a question, use the tool `where`.";

/// The cause of a failure, and how to mend the call.
pub(crate) fn explain(failure: &Failure) -> String {
    const MOST_LINES: usize = 40;
    let advice = match &failure.query_error {
        Some(fault) => {
            let part = excerpt(fault.query.get(fault.span.clone()).unwrap_or_default());
            let usual =
                r#"To find characters as they stand, write text:"...", with \" for a quote."#;
            let hint = fault.hint.as_deref().unwrap_or(usual);
            format!("The fault is at `{part}`. {hint}\n{WHERE}")
        }
        None => String::new(),
    };
    let lines = failure.message.lines().take(MOST_LINES).chain(advice.lines());
    lines.map(tidy).collect::<String>().trim_end().to_owned()
}
