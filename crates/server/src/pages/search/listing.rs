//! The matching lines of one file.

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_text::IndexPath;

use super::fault_page;
use super::hits::{Hit, line_options, revision_of};
use super::rows::{self, USUAL_CONTEXT};
use crate::Budget;
use crate::pages::links::Choice;
use crate::pages::visit::{Outcome, Visit, html, page, redirect};
use crate::pages::wording::Figure;

#[derive(Template)]
#[template(path = "more.html")]
struct ListingPage<'a> {
    visit: &'a Visit,
    path: &'a str,
    query: String,
    count: usize,
    is_complete: bool,
    context: Choice,
    runs: Vec<String>,
}

/// `/more/PATH`
pub(in crate::pages) async fn lines_matching(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            let listing = listing(visit.clone(), &visit.path, snapshot, budget);
            listing.or_else(|failure| fault_page(&visit, failure))
        })
        .await
}

fn listing(mut visit: Visit, path: &str, snapshot: &Snapshot, budget: &Budget) -> Outcome {
    if visit.form.is_blank() {
        return redirect(visit.links.file(path));
    }
    let query = visit.form.typed_query()?;
    let context = visit.form.context.min(budget.max_context);
    let options = rows::options(usize::MAX, &visit.form, budget);
    let (mut lines, has_more) =
        snapshot.first_lines(&query, path, &budget.search_options(), &options)?;
    let found = lines.len();
    let runs = rows::of_listing(&visit, path, &mut lines, budget)?;
    let count = lines.iter().filter(|line| !line.ranges.is_empty()).count();

    let other_context = if context == 0 { USUAL_CONTEXT } else { 0 }.to_string();
    let parameters = visit.form.boxes().chain([("context", &*other_context)]);
    let other_context = visit.links.with("more", path, parameters);
    visit.form.set_query(query.text());
    visit.form.current_folder = path.folder().to_owned();
    page(&ListingPage {
        visit: &visit,
        path,
        query: query.to_string(),
        count,
        is_complete: !has_more && lines.len() == found,
        context: Choice::new("With context", other_context).chosen_if(context > 0),
        runs,
    })
}

/// The lines that a hit shows, again, with another amount of context.
pub(in crate::pages) async fn lines_of_hit(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            // A search, since a listing gives `defs:` a wider meaning.
            let query = visit.form.query_of_file(&visit.path)?;
            let matches = snapshot.search(&query, &budget.search_options())?;
            // With `rev:` the file has a hit for each of its versions.
            let versions = matches.files(0..matches.total())?;
            let place = versions.iter().position(|it| revision_of(it, &visit) == visit.revision());
            let options = line_options(&visit, budget);
            let hit = matches.page(place.map_or(0..0, |place| place..place + 1), &options)?.pop();
            let hit = hit.map(|found| Hit::new(found, &visit, snapshot));
            Ok(html(hit.transpose()?.map(|hit| hit.rows).unwrap_or_default()))
        })
        .await
}
