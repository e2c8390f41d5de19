//! The filter of a page of uses, and the counts by role and folder that link to narrower pages.

use fathom_engine::navigation::{Counts, Position, Role};
use fathom_text::IndexPath;

use super::definition::{href_at, links_into};
use crate::pages::links::Choice;
use crate::pages::visit::Visit;

/// The parameters that choose among the uses.
const PARAMETERS: [&str; 3] = ["family", "within", "role"];

pub(super) struct Narrowing<'a> {
    pub(super) visit: &'a Visit,
    pub(super) position: &'a Position,
    pub(super) counts: &'a Counts,
}

/// A link to some of the uses. That of a chosen one removes it.
pub(super) struct Facet {
    pub(super) choice: Choice,
    /// `None` for the filter that is in force.
    pub(super) count: Option<usize>,
    /// How many listed folders it lies in.
    pub(super) depth: usize,
}

impl Narrowing<'_> {
    /// This page with another value for one parameter, or without it if that is empty.
    pub(super) fn href_with(&self, name: &str, value: &str) -> String {
        let kept = PARAMETERS.into_iter().filter(|it| *it != name);
        let kept = kept.filter_map(|name| Some((name, self.visit.params.get(name)?)));
        let parameters = kept.chain((!value.is_empty()).then_some((name, value)));
        href_at(self.visit, "uses", self.position, &parameters.collect::<Vec<_>>())
    }

    pub(super) fn form_action(&self) -> String {
        self.visit.links.at(None).to("uses", &self.position.path)
    }

    /// What the form sends besides its text.
    pub(super) fn hidden_fields(&self) -> Vec<(&'static str, String)> {
        let Position { path, line, column, .. } = self.position;
        let revision = links_into(self.visit, path).revision_of(path).map(str::to_owned);
        let kept = ["family", "role", "arch", "version"].into_iter();
        let kept = kept.filter_map(|name| Some((name, self.visit.params.get(name)?.to_owned())));
        let place = [("line", line.to_string()), ("column", column.to_string())];
        place.into_iter().chain(kept).chain(revision.map(|name| ("r", name))).collect()
    }

    pub(super) fn groups(&self) -> Vec<(&'static str, Vec<Facet>)> {
        let mut groups = vec![("Role", self.roles()), ("Folder", self.folders())];
        groups.retain(|(_, facets)| !facets.is_empty());
        groups
    }

    fn roles(&self) -> Vec<Facet> {
        let facet = |&(role, count): &(Role, usize)| {
            let is_chosen = self.visit.params.get("role") == Some(role.name());
            let href = self.href_with("role", if is_chosen { "" } else { role.name() });
            let choice = Choice::new(plural(role), href).chosen_if(is_chosen);
            Facet { choice, count: Some(count), depth: 0 }
        };
        self.counts.roles.iter().map(facet).collect()
    }

    fn folders(&self) -> Vec<Facet> {
        let within = self.visit.params.get("within");
        let removal = within.map(|text| Choice::new(text, self.href_with("within", "")));
        let removal = removal.map(|it| Facet { choice: it.chosen_if(true), count: None, depth: 0 });
        let mut facets = Vec::from_iter(removal);
        // The folders around the one at hand, which its label leaves out.
        let mut outer =
            Vec::from_iter(within.and_then(|it| it.strip_prefix('/')).map(String::from));
        for folder in &self.counts.folders {
            let prefix = folder.path.as_prefix();
            outer.retain(|it| it.ends_with('/') && prefix.starts_with(it.as_str()));
            let label = outer.last().and_then(|it| folder.path.strip_prefix(it.as_str()));
            let href = self.href_with("within", &filter_for(&prefix));
            let choice = Choice::new(label.unwrap_or(&folder.path), href);
            facets.push(Facet { choice, count: Some(folder.count), depth: outer.len() });
            outer.push(prefix);
        }
        facets
    }
}

/// The filter for a folder, whose name may look like a glob, as `[id]` does.
fn filter_for(prefix: &str) -> String {
    let escaped =
        |character| "*?[]{}".contains(character).then_some('\\').into_iter().chain([character]);
    match prefix.contains(['*', '?', '[', '{']) {
        true => std::iter::once('/').chain(prefix.chars().flat_map(escaped)).collect(),
        false => format!("/{prefix}"),
    }
}

fn plural(role: Role) -> &'static str {
    match role {
        Role::Definition => "Definitions",
        Role::Declaration => "Declarations",
        Role::Call => "Calls",
        Role::Write => "Writes",
        _ => "Other uses",
    }
}
