//! Definitions as the pages name them, and the addresses of positions.

use fathom_engine::navigation::{Certainty, Position, Relationship, Target};
use fathom_text::IndexPath;

use crate::pages::links::Links;
use crate::pages::visit::Visit;

/// A definition or a declaration.
#[derive(Clone)]
pub(super) struct Definition {
    pub(super) position: Position,
    /// With its containers.
    pub(super) name: String,
    pub(super) plain_name: String,
    pub(super) kind: &'static str,
    pub(super) certainty: Certainty,
    pub(super) href: String,
}

impl Definition {
    pub(super) fn of(visit: &Visit, target: &Target) -> Definition {
        let position = target.position.clone();
        let href = match target.kind {
            "file" => links_into(visit, &position.path).file(&position.path),
            _ => line_href(visit, &position),
        };
        let (name, plain_name) = (target.qualified_name.clone(), target.name.clone());
        Definition {
            position,
            name,
            plain_name,
            kind: target.kind,
            certainty: target.certainty,
            href,
        }
    }

    /// Stands in for a definition that the index lacks.
    pub(super) fn unknown(visit: &Visit, position: &Position, name: String) -> Definition {
        let (href, plain_name) = (line_href(visit, position), name.clone());
        Definition {
            position: position.clone(),
            name,
            plain_name,
            kind: "name",
            certainty: Certainty::ByName,
            href,
        }
    }

    pub(super) fn is_by_name(&self) -> bool {
        self.certainty == Certainty::ByName
    }

    pub(super) fn is_file(&self) -> bool {
        self.kind == "file"
    }

    /// The innermost class or namespace around it.
    pub(super) fn container(&self) -> Option<&str> {
        let containers = self.name.strip_suffix(&self.plain_name).filter(|_| !self.is_file())?;
        containers.rsplit([':', '.', '\\']).find(|container| !container.is_empty())
    }

    /// `lib/table.c:8`
    pub(super) fn location(&self) -> String {
        let Position { path, line, .. } = &self.position;
        if self.is_file() { path.clone() } else { format!("{path}:{line}") }
    }

    /// `table.c:8`
    pub(super) fn short_location(&self) -> String {
        self.location().file_name().to_owned()
    }
}

/// A view of a commit that is not indexed holds only the page's own file as it was then.
pub(super) fn links_into(visit: &Visit, path: &str) -> Links {
    let is_in_view = path == visit.path || visit.links.searched_revision().is_some();
    if is_in_view { visit.links.clone() } else { visit.links.at(None) }
}

pub(super) fn line_href(visit: &Visit, position: &Position) -> String {
    format!("{}#{}", links_into(visit, &position.path).file(&position.path), position.line)
}

/// `/ROUTE/PATH?line=1&column=1&MORE`
pub(super) fn href_at(
    visit: &Visit,
    route: &str,
    position: &Position,
    more: &[(&str, &str)],
) -> String {
    let (line, column) = (position.line.to_string(), position.column.to_string());
    let parameters = [("line", &*line), ("column", &*column)].into_iter().chain(more.to_vec());
    let parameters = parameters.chain(visit.params.get("arch").map(|name| ("arch", name)));
    let version = visit.params.get("version").filter(|_| position.path == visit.path);
    let parameters = parameters.chain(version.map(|version| ("version", version)));
    links_into(visit, &position.path).with(route, &position.path, parameters)
}

/// The tree that starts at `position`.
pub(super) fn tree_href(visit: &Visit, position: &Position, relationship: Relationship) -> String {
    href_at(visit, "related", position, &[("relation", relationship.name())])
}
