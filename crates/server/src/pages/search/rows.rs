//! Matching lines, as results and Lines Matching both show them.

use askama::Template;
use fathom_engine::{Line, LineOptions};

use crate::Budget;
use crate::pages::LINES_PER_RUN;
use crate::pages::form::Form;
use crate::pages::links::Links;
use crate::pages::markup::emboldened;
use crate::pages::visit::{Outcome, Visit, render};

pub(super) const LINES_PER_HIT: usize = 10;
/// The lines around a match when context is switched on.
pub(super) const USUAL_CONTEXT: usize = 3;
/// A longer line is cut around its first match.
const LINE_WIDTH: usize = 240;

#[derive(Template)]
#[template(path = "parts/rows.html")]
struct Rows<'a> {
    href: String,
    /// Lacks only the number of a line.
    scope_href: String,
    rows: &'a [Row<'a>],
}

struct Row<'a> {
    number: u32,
    html: String,
    is_match: bool,
    /// Whether lines are left out before it, where context would suggest otherwise.
    follows_gap: bool,
    scope: Option<&'a str>,
    kind: Option<&'static str>,
    owner: Option<&'a str>,
}

pub(super) fn options(limit: usize, form: &Form, budget: &Budget) -> LineOptions {
    let mut options = budget.line_options();
    options.limit = Some(limit);
    options.context = form.context.min(budget.max_context);
    options.width = Some(LINE_WIDTH);
    options
}

/// The lines of one hit. Those that stand alone lose their indentation, which says nothing there.
pub(super) fn of_hit(form: &Form, links: &Links, path: &str, lines: &[Line]) -> Outcome<String> {
    let mut rows = rows(lines, form.context > 0, form.context > 0);
    for row in rows.iter_mut().filter(|row| row.kind == Some("function")) {
        row.scope = None;
    }
    write(links, path, &rows)
}

/// The lines that a text leads to. Each is a match, even if no part of it is marked.
pub(super) fn of_places(links: &Links, path: &str, lines: &[Line]) -> Outcome<String> {
    let mut rows = rows(lines, false, false);
    rows.iter_mut().for_each(|row| row.is_match = true);
    write(links, path, &rows)
}

/// The lines of a Lines Matching page, in runs. Those that do not fit an answer are dropped.
pub(super) fn of_listing(
    visit: &Visit,
    path: &str,
    lines: &mut Vec<Line>,
    budget: &Budget,
) -> Outcome<Vec<String>> {
    let (mut runs, mut bytes) = (Vec::new(), 0);
    for run in rows(lines, visit.form.context > 0, true).chunks(LINES_PER_RUN) {
        let run = write(&visit.links, path, run)?;
        bytes += run.len();
        if bytes > budget.max_bytes && !runs.is_empty() {
            break;
        }
        budget.reserve(bytes)?;
        runs.push(run);
    }
    lines.truncate(runs.len() * LINES_PER_RUN);
    Ok(runs)
}

fn write(links: &Links, path: &str, rows: &[Row<'_>]) -> Outcome<String> {
    let scope_href = links.to("ui/scope", path);
    let joint = if scope_href.contains('?') { '&' } else { '?' };
    render(&Rows { href: links.file(path), scope_href: format!("{scope_href}{joint}line="), rows })
}

fn rows(lines: &[Line], has_context: bool, keep_indentation: bool) -> Vec<Row<'_>> {
    let previous = std::iter::once(None).chain(lines.iter().map(|line| Some(line.number)));
    let row = |(line, previous): (_, Option<u32>)| {
        let line: &Line = line;
        let indentation = line.text.len() - line.text.trim_start().len();
        let first_match = line.ranges.first().map_or(indentation, |range| range.start);
        let start = if keep_indentation { 0 } else { indentation.min(first_match) };
        let text = emboldened(&line.text, start..line.text.len(), line.ranges.iter().cloned());
        let ellipsis = |cut: usize| if cut > 0 { "…" } else { "" };
        Row {
            number: line.number,
            html: [ellipsis(line.cut_before), &text, ellipsis(line.cut_after)].concat(),
            is_match: !line.ranges.is_empty(),
            follows_gap: has_context && previous.is_some_and(|number| number + 1 < line.number),
            scope: line.scope.as_deref(),
            kind: line.kind,
            owner: line.owner.as_deref(),
        }
    };
    lines.iter().zip(previous).map(row).collect()
}
