//! What a name stands for, where it is used, and what is related to it.

mod call_path;
mod definition;
mod goto;
mod heading;
mod meanings;
mod narrowing;
mod notes;
mod relation;
mod tree;
mod uses;

use std::sync::Arc;

use axum::response::Response;
use axum::routing::get;
use axum::{Extension, Router};
use fathom_engine::navigation::{Locator, Position};
use fathom_engine::{PartOptions, Snapshot};
use fathom_text::LineTable;

use super::visit::{Outcome, Visit};
use super::{MOST_MARKED_TEXT, architecture};
use crate::{App, Budget, Failure};

pub(super) fn routes() -> Router<Arc<App>> {
    let levels = Extension(Arc::new(tree::Levels::default()));
    Router::new()
        .route("/goto", get(meanings::by_name))
        .route("/goto/{*path}", get(goto::go))
        .route("/includers/{*path}", get(uses::of_file))
        .route("/path", get(call_path::show))
        .route("/related", get(meanings::by_name))
        .route("/related/{*path}", get(tree::show).layer(levels))
        .route("/uses", get(meanings::by_name))
        .route("/uses/{*path}", get(uses::of_name))
        .route("/ui/name/{*path}", get(goto::about))
}

/// Does `work` in the revision and for the architecture that the visitor has chosen.
async fn answer(
    visit: Visit,
    work: impl FnOnce(Visit, &Snapshot, &Budget) -> Outcome + Send + 'static,
) -> Response {
    let preferring = |mut visit: Visit, snapshot: &Snapshot, budget: &Budget| {
        let view = architecture::enter(&mut visit, snapshot)?;
        work(visit, &view, budget)
    };
    visit.answer(preferring).await
}

/// The position that the address names, by as much of `line`, `column` and `name` as it has.
fn asked_position(visit: &Visit, snapshot: &Snapshot, budget: &Budget) -> Outcome<Position> {
    let number = |name: &str| {
        let number = visit.params.get(name).map(str::parse).transpose();
        number.map_err(|_| Failure::bad_request(format!("`{name}` takes a whole number from 1")))
    };
    let mut locator = Locator::default();
    locator.path = Some(visit.path.clone());
    (locator.line, locator.column) = (number("line")?, number("column")?);
    locator.name = visit.params.get("name").map(str::to_owned);
    Ok(snapshot.position_of(&locator, &budget.navigation_options())?)
}

/// The name at `position` as it is written, for when no definition can give it.
fn written_at(snapshot: &Snapshot, position: &Position) -> Outcome<String> {
    let options = PartOptions {
        length: 0,
        symbols_end: MOST_MARKED_TEXT,
        has_marks: true,
        ..PartOptions::PLAIN
    };
    let mut parts = snapshot.parts(&position.path, options)?;
    parts.skip_to(position.line)?;
    let part = parts.next().transpose()?.unwrap_or_default();
    let line = position.line.saturating_sub(part.first_line) as usize;
    let start = LineTable::new(&part.text).start(line);
    let offset = start.unwrap_or_default() + position.column.saturating_sub(1) as usize;
    let marked = part.marks.iter().map(|mark| mark.range.clone());
    let range = marked.chain(fathom_text::words(&part.text)).find(|range| range.contains(&offset));
    let written = range.and_then(|range| part.text.get(range)).unwrap_or_default();
    Ok(written.trim_matches(['"', '\'', '<', '>']).to_owned())
}
