//! Pages that are asked for by a name alone, and the choice among its meanings.

use askama::Template;
use axum::response::Response;
use fathom_engine::navigation::{Locator, Meaning, Position};

use super::definition::{Definition, href_at};
use super::heading::Heading;
use crate::pages::MOST_LISTED;
use crate::pages::visit::{Visit, page, redirect};
use crate::pages::wording::{Figure, RevisionName};

/// The parameters that the page of the chosen meaning gets.
const KEPT: [&str; 6] = ["to", "relation", "depth", "family", "within", "role"];

#[derive(Template)]
#[template(path = "navigation/meanings.html")]
pub(super) struct Meanings {
    name: String,
    /// Each links to the page that asks about it, and has the text of its line.
    choices: Vec<(Definition, String)>,
    total: usize,
}

impl Meanings {
    pub(super) fn new(
        visit: &Visit,
        name: &str,
        meanings: &[Meaning],
        href: impl Fn(&Position) -> String,
    ) -> Meanings {
        let choice = |Meaning { target, .. }: &Meaning| {
            let place =
                Definition { href: href(&target.position), ..Definition::of(visit, target) };
            (place, target.text.trim().to_owned())
        };
        let choices = meanings.iter().take(MOST_LISTED).map(choice).collect();
        Meanings { name: name.to_owned(), choices, total: meanings.len() }
    }
}

#[derive(Template)]
#[template(path = "navigation/ambiguous.html")]
struct AmbiguousPage<'a> {
    visit: &'a Visit,
    heading: Heading,
    meanings: Meanings,
}

/// `/goto?name=`, `/uses?name=` and `/related?name=` lead to the page of a position.
pub(super) async fn by_name(visit: Visit) -> Response {
    super::answer(visit, |visit, snapshot, budget| {
        fathom_request::json::Unsearchable::check(snapshot)?;
        let route = visit.uri.path().trim_matches('/');
        let kept = KEPT.map(|name| visit.params.get(name).map(|value| (name, value)));
        let kept: Vec<_> = kept.into_iter().flatten().collect();
        let href = |position: &Position| href_at(&visit, route, position, &kept);

        let (name, options) =
            (visit.params.get("name").unwrap_or_default(), budget.navigation_options());
        let meanings = snapshot.meanings(name, &options)?;
        if meanings.len() < 2 {
            let mut locator = Locator::default();
            locator.name = Some(name.to_owned());
            return redirect(href(&snapshot.position_of(&locator, &options)?));
        }
        let (heading, meanings) =
            (Heading::plain("Meanings of", name), Meanings::new(&visit, name, &meanings, href));
        page(&AmbiguousPage { visit: &visit, heading, meanings })
    })
    .await
}
