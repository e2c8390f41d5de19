//! A chain of calls from one function to another.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use fathom_engine::Snapshot;
use fathom_engine::navigation::{CallPath, Position, Use};
use fathom_request::json::Unsearchable;
use fathom_request::navigation::locator;

use super::definition::{Definition, line_href};
use super::heading::Heading;
use super::meanings::Meanings;
use super::notes::Notes;
use super::uses::excerpt;
use crate::Budget;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::{Figure, RevisionName, sentence};

#[derive(Template)]
#[template(path = "navigation/call_path.html")]
struct CallPathPage<'a> {
    visit: &'a Visit,
    heading: Heading,
    from: &'a str,
    to: &'a str,
    finding: Finding,
}

enum Finding {
    /// An end is not given yet.
    Nothing,
    Fault(String),
    Ambiguous(Meanings),
    Chain(Box<CallPath>),
}

impl CallPathPage<'_> {
    /// Each function, with its call of the next.
    fn steps<'a>(&self, found: &'a CallPath) -> Vec<(Definition, Option<&'a Use>)> {
        let calls = found.steps.iter().skip(1).map(|step| step.call.as_ref()).chain([None]);
        found.steps.iter().map(|step| Definition::of(self.visit, &step.target)).zip(calls).collect()
    }

    fn call_href(&self, call: &Use) -> String {
        line_href(self.visit, &call.position)
    }

    fn call_html(call: &Use) -> String {
        excerpt(&call.text, [call])
    }

    fn reversed_href(&self) -> String {
        href(self.visit, self.to, self.from)
    }
}

pub(super) fn href(visit: &Visit, from: &str, to: &str) -> String {
    let arch = visit.params.get("arch").map(|name| ("arch", name));
    visit.links.page("path", [("from", from), ("to", to)].into_iter().chain(arch))
}

pub(super) async fn show(visit: Visit) -> Response {
    super::answer(visit, |visit, snapshot, budget| {
        let [from, to] = ["from", "to"].map(|end| visit.params.get(end).unwrap_or_default());
        let (status, finding) = match find(&visit, snapshot, budget, from, to) {
            Ok(finding) => (StatusCode::OK, finding),
            // The form stays, so that a slip is easy to mend.
            Err(failure) if failure.status.is_client_error() => {
                (failure.status, Finding::Fault(sentence(&failure.message)))
            }
            Err(failure) => return Err(failure),
        };
        let heading = Heading::plain("Path of calls", "");
        let shown = page(&CallPathPage { visit: &visit, heading, from, to, finding })?;
        Ok((status, shown).into_response())
    })
    .await
}

fn find(
    visit: &Visit,
    snapshot: &Snapshot,
    budget: &Budget,
    from: &str,
    to: &str,
) -> Outcome<Finding> {
    if from.is_empty() || to.is_empty() {
        return Ok(Finding::Nothing);
    }
    Unsearchable::check(snapshot)?;
    let (start, end, options) = (locator(from)?, locator(to)?, budget.navigation_options());
    for (name, is_start) in [(start.lone_name(), true), (end.lone_name(), false)] {
        let Some(name) = name else { continue };
        let meanings = snapshot.meanings(name, &options)?;
        let choosing = |chosen: &Position| match is_start {
            true => href(visit, &chosen.to_string(), to),
            false => href(visit, from, &chosen.to_string()),
        };
        if meanings.len() > 1 {
            return Ok(Finding::Ambiguous(Meanings::new(visit, name, &meanings, choosing)));
        }
    }
    Ok(Finding::Chain(Box::new(snapshot.call_path(&start, &end, &options)?)))
}
