//! How the pages speak of each relationship, and which of them a definition can have.

use fathom_engine::Snapshot;
use fathom_engine::navigation::{Relationship, Target};

use super::definition::Definition;
use crate::pages::visit::Outcome;

#[derive(Clone, Copy)]
pub(super) struct Relation {
    pub(super) relationship: Relationship,
    /// For a tab or a menu.
    pub(super) label: &'static str,
    /// What stands before the name in a heading.
    pub(super) title: &'static str,
    /// For a level without members.
    pub(super) none: &'static str,
    /// What an arrow of the graph means.
    pub(super) legend: &'static str,
    /// Whether arrows run from a node to its relatives, and not back.
    pub(super) points_away: bool,
}

const CALLERS: Relation = Relation {
    relationship: Relationship::Callers,
    label: "Callers",
    title: "Callers of",
    none: "No callers",
    legend: "calls",
    points_away: false,
};

const CALLEES: Relation = Relation {
    relationship: Relationship::Callees,
    label: "Callees",
    title: "Callees of",
    none: "Calls nothing that the index defines",
    legend: "calls",
    points_away: true,
};

const BASES: Relation = Relation {
    relationship: Relationship::Bases,
    label: "Bases",
    title: "Bases of",
    none: "No bases that the index defines",
    legend: "derives from",
    points_away: true,
};

const DERIVED: Relation = Relation {
    relationship: Relationship::Derived,
    label: "Derived classes",
    title: "Classes derived from",
    none: "No derived classes",
    legend: "derives from",
    points_away: false,
};

const OVERRIDES: Relation = Relation {
    relationship: Relationship::Overrides,
    label: "Overrides",
    title: "Overrides of",
    none: "No overrides",
    legend: "overrides",
    points_away: false,
};

const OVERRIDDEN: Relation = Relation {
    relationship: Relationship::Overridden,
    label: "Base methods",
    title: "Methods overridden by",
    none: "Overrides nothing",
    legend: "overrides",
    points_away: true,
};

const IMPLEMENTATIONS: Relation = Relation {
    relationship: Relationship::Implementations,
    label: "Implementations",
    title: "Implementations of",
    none: "No function is known to implement it",
    legend: "implements",
    points_away: false,
};

const TYPE_OF: Relation = Relation {
    relationship: Relationship::TypeOf,
    label: "Type",
    title: "Type of",
    none: "No type that the index defines",
    legend: "has the type",
    points_away: true,
};

const ALL: [Relation; 8] =
    [CALLERS, CALLEES, OVERRIDES, OVERRIDDEN, BASES, DERIVED, IMPLEMENTATIONS, TYPE_OF];

impl Relation {
    pub(super) fn of(relationship: Relationship) -> Option<Relation> {
        ALL.into_iter().find(|relation| relation.relationship == relationship)
    }

    /// The key that leads there from an identifier.
    pub(super) fn key(self) -> Option<char> {
        match self.relationship {
            Relationship::Callers => Some('<'),
            Relationship::Callees => Some('>'),
            _ => None,
        }
    }

    /// The relations worth offering for a name with these `targets`, of which `place` is the
    /// likeliest. A name without a definition may still be called.
    pub(super) fn open_to(
        snapshot: &Snapshot,
        targets: &[Target],
        place: Option<&Definition>,
    ) -> Outcome<&'static [Relation]> {
        let Some(place) = place else { return Ok(&[CALLERS]) };
        Ok(match place.kind {
            "function" | "prototype" if is_method(snapshot, targets, place)? => {
                &[CALLERS, CALLEES, OVERRIDES, OVERRIDDEN]
            }
            "function" | "prototype" | "macro" => &[CALLERS, CALLEES],
            "class" | "struct" | "interface" | "record" | "multiclass" => &[BASES, DERIVED],
            "member" => &[TYPE_OF, IMPLEMENTATIONS],
            "variable" | "local" | "parameter" => &[TYPE_OF],
            _ => &[],
        })
    }
}

/// Whether a function has a container, which neither its definition's file nor its declaration's
/// knows as a namespace.
fn is_method(snapshot: &Snapshot, targets: &[Target], function: &Definition) -> Outcome<bool> {
    let Some(container) = function.container() else { return Ok(false) };
    let declaration = targets.iter().find(|target| target.is_declaration);
    for at in declaration.map(|it| &it.position).into_iter().chain([&function.position]) {
        let namespaces =
            snapshot.symbols_where(&at.path, |it| matches!(it.kind, "namespace" | "module"))?;
        if namespaces
            .iter()
            .any(|namespace| namespace.name.rsplit([':', '.']).next() == Some(container))
        {
            return Ok(false);
        }
    }
    Ok(true)
}
