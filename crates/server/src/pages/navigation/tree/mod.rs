//! The tree of a definition's callers, callees, bases, derived classes or overrides.

mod graph;
mod growth;
mod layout;
mod levels;
mod opened;

use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::response::Response;
use fathom_engine::navigation::{Position, Use};

use self::graph::Graph;
use self::growth::{Growth, Level, Node, State};
pub(super) use self::levels::Levels;
use self::opened::OpenNodes;
use super::definition::{Definition, href_at, line_href, tree_href};
use super::heading::{Heading, Tab};
use super::notes::Notes;
use super::relation::Relation;
use super::uses::excerpt;
use super::{answer, asked_position};
use crate::Failure;
use crate::api::relationship;
use crate::pages::visit::{Visit, page};
use crate::pages::wording::{Figure, RevisionName};

#[derive(Template)]
#[template(path = "navigation/tree.html")]
struct TreePage<'a> {
    visit: &'a Visit,
    heading: Heading,
    root: Branch<'a>,
    graph: Option<Graph<'a>>,
    /// Whether the page can hold no more.
    is_full: bool,
    notes: Notes,
    /// The page on which the first levels are all open.
    deeper_href: String,
}

/// What the addresses of a tree's other states are made from.
struct Tree<'a> {
    visit: &'a Visit,
    position: &'a Position,
    relation: Relation,
    opened: &'a OpenNodes,
}

impl Tree<'_> {
    /// The page on which `opened` are open, scrolled to `node`.
    fn href(&self, opened: &OpenNodes, node: &Node) -> String {
        let open = opened.to_string();
        let mut parameters = vec![("relation", self.relation.relationship.name())];
        parameters.extend((!open.is_empty()).then_some(("open", open.as_str())));
        format!("{}#n-{}", href_at(self.visit, "related", self.position, &parameters), node.key)
    }

    /// Where the control that opens or closes `node` leads, if it has one.
    fn toggle_href(&self, node: &Node) -> Option<String> {
        let opened = match node.state {
            State::Closed => self.opened.with_more_of(&node.key)?,
            State::Open(_) if !node.is_root() => self.opened.without(|key| node.holds(key)),
            _ => return None,
        };
        Some(self.href(&opened, node))
    }
}

/// A node and all that is open below it.
#[derive(Template)]
#[template(path = "navigation/branch.html")]
struct Branch<'a> {
    tree: &'a Tree<'a>,
    node: &'a Node,
}

impl<'a> Branch<'a> {
    fn below(&self, level: &'a Level) -> impl Iterator<Item = Branch<'a>> {
        level.nodes.iter().map(|node| Branch { tree: self.tree, node })
    }

    fn more_href(&self) -> Option<String> {
        Some(self.tree.href(&self.tree.opened.with_more_of(&self.node.key)?, self.node))
    }

    fn own_tree_href(&self) -> String {
        tree_href(self.tree.visit, &self.node.place.position, self.tree.relation.relationship)
    }

    fn call_href(&self, call: &Use) -> String {
        line_href(self.tree.visit, &call.position)
    }

    fn call_html(call: &Use) -> String {
        excerpt(&call.text, [call])
    }
}

pub(super) async fn show(visit: Visit, Extension(levels): Extension<Arc<Levels>>) -> Response {
    answer(visit, move |visit, snapshot, budget| {
        let (visit, position) = (&visit, &asked_position(&visit, snapshot, budget)?);
        let relationship = relationship(visit.params.get("relation").unwrap_or("callers"))?;
        let relation = Relation::of(relationship)
            .ok_or_else(|| Failure::not_found("there is no page for this relation"))?;
        let (found, tab) = (snapshot.resolution(position)?, Tab::Related(relation));
        let heading = Heading::of_name(visit, snapshot, position, &found, tab)?;
        let opened = OpenNodes::parse(visit.params.get("open").unwrap_or_default());
        let depth = visit.params.number("depth")?.unwrap_or(1);

        let place = match &heading.card {
            Some(card) => card.place.clone(),
            None => Definition::unknown(visit, position, heading.name.clone()),
        };
        let options = budget.navigation_options();
        let ask =
            |at: &Position, count| levels.get(visit, snapshot, at, relationship, count, &options);
        let Growth { root, opened, notes, is_full } =
            &growth::grow(visit, position, place, opened, depth, &ask)?;
        let deeper = [("relation", relationship.name()), ("depth", "3")];

        let tree = &Tree { visit, position, relation, opened };
        page(&TreePage {
            visit,
            heading,
            root: Branch { tree, node: root },
            graph: (!root.children().is_empty()).then(|| Graph::new(tree, root)),
            is_full: *is_full,
            notes: Notes::new(notes),
            deeper_href: href_at(visit, "related", position, &deeper),
        })
    })
    .await
}
