//! What a name stands for: the jump there, the list of candidates, and what a file's page shows.

use askama::Template;
use axum::response::Response;
use fathom_engine::navigation::{Certainty, Position, Resolution, Target};
use fathom_engine::{ErrorKind, Snapshot};

use super::definition::{Definition, href_at, links_into, tree_href};
use super::heading::{DefinitionCard, Heading, Tab};
use super::notes::Notes;
use super::relation::Relation;
use super::{answer, asked_position};
use crate::Failure;
use crate::pages::links::term;
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, html, page, redirect};
use crate::pages::wording::{Figure, RevisionName};

const CANDIDATES_IN_MENU: usize = 5;
const CANDIDATES_PER_PAGE: usize = 100;

#[derive(Template)]
#[template(path = "navigation/candidates.html")]
struct CandidatesPage<'a> {
    visit: &'a Visit,
    heading: Heading,
    /// Each with the text of its line.
    candidates: Vec<(Definition, &'a str)>,
    total: usize,
    pager: Pager,
    search_href: String,
    is_external: bool,
    notes: Notes,
}

/// The parts of the hover card and the menu that depend on the name.
#[derive(Template)]
#[template(path = "navigation/about.html")]
struct About {
    card: Option<DefinitionCard>,
    notes: Notes,
    /// Empty if there is no doubt.
    candidates: Vec<Definition>,
    total: usize,
    list_href: String,
    declaration_href: Option<String>,
    /// Each with the address of its tree.
    relations: Vec<(Relation, String)>,
}

pub(super) async fn go(visit: Visit) -> Response {
    answer(visit, |visit, snapshot, budget| {
        let position = asked_position(&visit, snapshot, budget)?;
        let found = snapshot.resolution(&position)?;
        let targets = &found.targets;
        let wanted = match visit.params.get("to") {
            None => targets.iter().collect(),
            Some("definition") => preferring(targets, false),
            Some("declaration") => preferring(targets, true),
            Some("list") => Vec::new(),
            Some(other) => {
                let cause = format!("`to` takes definition, declaration or list, not `{other}`");
                return Err(Failure::bad_request(cause));
            }
        };
        match wanted[..] {
            [best, ..] if !is_guess(best) => redirect(Definition::of(&visit, best).href),
            [only] => {
                // The file's page says that it was reached by a guess.
                let Position { path, line, .. } = &only.position;
                let file = links_into(&visit, path).with("xref", path, [("by", "name")]);
                redirect(format!("{file}#{line}"))
            }
            _ => list(&visit, snapshot, &position, &found),
        }
    })
    .await
}

fn is_guess(target: &Target) -> bool {
    target.certainty == Certainty::ByName
}

/// The declarations or the definitions; the other sort if there are none. Guesses are different
/// things, so none of them stands in for another.
fn preferring(targets: &[Target], is_declaration: bool) -> Vec<&Target> {
    let (wanted, others): (Vec<_>, Vec<_>) =
        targets.iter().partition(|it| is_guess(it) || it.is_declaration == is_declaration);
    if wanted.is_empty() { others } else { wanted }
}

fn list(visit: &Visit, snapshot: &Snapshot, position: &Position, found: &Resolution) -> Outcome {
    let heading = Heading::of_name(visit, snapshot, position, found, Tab::Definitions)?;
    let targets = &found.targets;
    let shown = visit.asked_page(targets.len(), CANDIDATES_PER_PAGE)?;
    let from = |start: usize| {
        href_at(visit, "goto", position, &[("to", "list"), ("start", &start.to_string())])
    };
    page(&CandidatesPage {
        visit,
        total: targets.len(),
        pager: Pager::new(&shown, targets.len(), CANDIDATES_PER_PAGE, from),
        candidates: targets[shown]
            .iter()
            .map(|it| (Definition::of(visit, it), it.text.trim()))
            .collect(),
        search_href: visit.links.search(&term(&heading.name)),
        is_external: found.is_external,
        notes: Notes::new(&found.notes),
        heading,
    })
}

pub(super) async fn about(visit: Visit) -> Response {
    answer(visit, |visit, snapshot, budget| {
        let position = asked_position(&visit, snapshot, budget)?;
        let Resolution { targets, hover, notes, .. } = match snapshot.resolution(&position) {
            // The pointer only passed by, and what it passed is no name.
            Err(error) if error.kind() == ErrorKind::Invalid => return Ok(html(String::new())),
            found => found?,
        };
        let definitions = preferring(&targets, false);
        let is_open = definitions.len() > 1 || definitions.iter().copied().any(is_guess);
        let listed = definitions.iter().take(if is_open { CANDIDATES_IN_MENU } else { 0 });
        let card = hover.map(|hover| DefinitionCard::new(&visit, &hover));
        let place = card.as_ref().map(|card| &card.place);
        let relations = Relation::open_to(snapshot, &targets, place)?.iter();
        let linked = |&it: &Relation| (it, tree_href(&visit, &position, it.relationship));
        page(&About {
            card,
            notes: Notes::new(&notes),
            candidates: listed.map(|target| Definition::of(&visit, target)).collect(),
            total: definitions.len(),
            list_href: href_at(&visit, "goto", &position, &[("to", "list")]),
            declaration_href: (targets.iter().any(|target| target.is_declaration))
                .then(|| href_at(&visit, "goto", &position, &[("to", "declaration")])),
            relations: relations.map(linked).collect(),
        })
    })
    .await
}
