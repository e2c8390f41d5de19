//! Errors and warnings, on standard error.

use std::io::{self, Write};

use anstyle::Style;
use fathom::ErrorKind;
use fathom_request::json::QueryFault;

use crate::args::Common;
use crate::backend::RemoteError;
use crate::output::{Inert, Palette};

/// How many characters of a faulty query are shown on each side of the fault.
const QUERY_WINDOW: usize = 60;

/// Said when the text of a search may be no query at all.
pub(crate) const WHERE: &str =
    "`fathom where` takes pasted code, a log line, a stack trace or a question.";

/// Whether the reader of our output went away, as `head` does once it has enough.
pub(crate) fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub(crate) fn kind_of(error: &anyhow::Error) -> Option<ErrorKind> {
    error.downcast_ref().map(fathom::Error::kind)
}

pub(crate) fn warning(message: &str, common: &Common) {
    print(Palette::for_stderr(common.color).warning, "warning", message);
}

/// Says what needs no action.
pub(crate) fn note(message: &str) {
    print(Style::new(), "note", message);
}

pub(crate) fn error(error: &anyhow::Error, common: &Common) {
    let engine_error = error.downcast_ref::<fathom::Error>();
    let query_error = error.downcast_ref().or(engine_error.and_then(fathom::Error::as_query_error));
    let refusal = error.downcast_ref::<RemoteError>();
    let fault = query_error.map(QueryFault::from).or_else(|| refusal?.error.query_error.clone());
    let missing = refusal.filter(|refusal| refusal.is_not_found).map(|_| ErrorKind::NotFound);
    let data = naming_flags(common);
    let advice = match (fault, engine_error.map(fathom::Error::kind).or(missing)) {
        (Some(fault), _) => format!("{}\n{WHERE}", point_at(&fault)),
        (_, Some(ErrorKind::NoIndex)) => format!("\nMake one with `fathom index SOURCE{data}`."),
        (_, Some(ErrorKind::Damaged)) => format!("\nRepair it with `fathom index SOURCE{data}`."),
        (_, Some(ErrorKind::Newer)) => {
            "\nUpgrade Fathom, or index into another folder with --data.".to_owned()
        }
        (_, Some(ErrorKind::NotFound)) => {
            "\nPaths start at this folder or the source root; `fathom status` lists the indexed \
             revisions and what was left out."
                .to_owned()
        }
        _ => String::new(),
    };
    print(Palette::for_stderr(common.color).error, "error", &format!("{error:#}{advice}"));
}

/// The flags by which another command reaches the same index. An address may hold a password.
fn naming_flags(Common { data, backend, config, .. }: &Common) -> String {
    let is_cluster = backend.as_ref().is_some_and(|backend| backend.contains("://"));
    let flags = [
        data.as_ref().map(|folder| format!(" --data {}", folder.display())),
        config.as_ref().map(|file| format!(" --config {}", file.display())),
        is_cluster.then(|| " --backend URL".to_owned()),
    ];
    flags.into_iter().flatten().collect()
}

/// The query with its fault underlined, and the hint.
fn point_at(fault: &QueryFault) -> String {
    let [start, end] = fault.range;
    let part = |range: std::ops::Range<usize>| {
        fault.query.get(range).unwrap_or_default().replace(char::is_whitespace, " ")
    };
    let before = part(0..start);
    let before: String =
        before.chars().skip(before.chars().count().saturating_sub(QUERY_WINDOW)).collect();
    let rest: String = part(start..fault.query.len()).chars().take(QUERY_WINDOW).collect();
    let width = |text: &str| unicode_width::UnicodeWidthStr::width(&*Inert(text).to_string());
    let underline = "^".repeat(width(&part(start..end)).min(width(&rest)).max(1));
    let hint = fault.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    format!("\n  {before}{rest}\n  {}{underline}{hint}", " ".repeat(width(&before)))
}

fn print(style: Style, label: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(|line| Inert(line).to_string()).collect();
    // There is nowhere left to report a failure to report.
    let _ = writeln!(io::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
