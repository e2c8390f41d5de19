//! What all pages about one name start with, and the card that hovering shows.

use askama::Template;
use fathom_engine::Snapshot;
use fathom_engine::navigation::{Certainty, Hover, Position, Relationship, Resolution};
use fathom_text::IndexPath;

use super::definition::{Definition, href_at, tree_href};
use super::relation::Relation;
use super::{call_path, written_at};
use crate::pages::links::Choice;
use crate::pages::markdown::doc_comment;
use crate::pages::markup::emboldened;
use crate::pages::visit::{Outcome, Visit};

/// A definition's signature, doc comment and place.
#[derive(Template)]
#[template(path = "navigation/card.html")]
pub(super) struct DefinitionCard {
    pub(super) place: Definition,
    signature_html: String,
    documentation_html: Option<String>,
}

impl DefinitionCard {
    pub(super) fn new(visit: &Visit, hover: &Hover) -> DefinitionCard {
        let Hover { signature, target, .. } = hover;
        let name =
            fathom_text::words(signature).find(|word| signature[word.clone()] == target.name);
        DefinitionCard {
            place: Definition::of(visit, target),
            signature_html: emboldened(signature, 0..signature.len(), name),
            documentation_html: (hover.documentation.as_ref())
                .map(|comment| doc_comment(comment, &target.position.path.extension())),
        }
    }
}

/// Which page about a name is shown.
#[derive(Clone, Copy)]
pub(super) enum Tab {
    Definitions,
    Uses,
    Family,
    Related(Relation),
}

pub(super) struct Heading {
    /// What stands before the name.
    pub(super) title: &'static str,
    pub(super) name: String,
    pub(super) card: Option<DefinitionCard>,
    pub(super) tabs: Vec<Choice>,
}

impl Heading {
    pub(super) fn plain(title: &'static str, name: &str) -> Heading {
        Heading { title, name: name.to_owned(), card: None, tabs: Vec::new() }
    }

    pub(super) fn of_name(
        visit: &Visit,
        snapshot: &Snapshot,
        position: &Position,
        Resolution { hover, targets, .. }: &Resolution,
        shown: Tab,
    ) -> Outcome<Heading> {
        let target = hover.as_ref().map(|hover| &hover.target);
        let name = match target {
            Some(target) if target.certainty == Certainty::ByName => target.name.clone(),
            Some(target) => target.qualified_name.clone(),
            None => written_at(snapshot, position)?,
        };

        let card = hover.as_ref().map(|hover| DefinitionCard::new(visit, hover));
        let relations = Relation::open_to(snapshot, targets, card.as_ref().map(|it| &it.place))?;

        let definitions = href_at(visit, "goto", position, &[("to", "list")]);
        let uses = href_at(visit, "uses", position, &[]);
        let mut tabs = vec![
            Choice::new("Definitions", definitions).chosen_if(matches!(shown, Tab::Definitions)),
            Choice::new("Uses", uses).chosen_if(matches!(shown, Tab::Uses)),
        ];
        let has = |wanted| relations.iter().any(|relation| relation.relationship == wanted);
        if has(Relationship::Overrides) {
            let family = href_at(visit, "uses", position, &[("family", "true")]);
            tabs.push(Choice::new("Family", family).chosen_if(matches!(shown, Tab::Family)));
        }
        tabs.extend(relations.iter().map(|relation| {
            let is_shown =
                matches!(shown, Tab::Related(it) if it.relationship == relation.relationship);
            let href = tree_href(visit, position, relation.relationship);
            Choice::new(relation.label, href).chosen_if(is_shown)
        }));

        // A path needs all the files of one revision.
        if let Some(target) =
            target.filter(|_| has(Relationship::Callees) && snapshot.is_searchable())
        {
            let href = call_path::href(visit, &target.position.to_string(), "");
            tabs.push(Choice::new("Path to…", href));
        }

        let title = match shown {
            Tab::Definitions => "Definitions of",
            Tab::Uses => "Uses of",
            Tab::Family => "Uses of the family of",
            Tab::Related(relation) => relation.title,
        };
        Ok(Heading { title, name, card, tabs })
    }
}
