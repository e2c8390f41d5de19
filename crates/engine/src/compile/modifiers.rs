//! `case:`, `in:` and `kind:`, which change how other terms match.

use std::ops::Range;

use fathom_query::{Error as Fault, Field, Query as Tree, Term, Value};
use fathom_syntax::{Kind, KindSet};
use fathom_text::Case;

use super::Outcome;
use crate::matching::Zones;

const ZONE_NAMES: [&str; 3] = ["code", "comment", "string"];

#[derive(Clone, Copy, Default)]
pub(super) struct Modifiers {
    pub(super) zones: Option<Zones>,
    pub(super) kinds: Option<KindSet>,
    /// The same for `decls:`, which asks for declarations by itself.
    pub(super) declared_kinds: Option<KindSet>,
}

impl Modifiers {
    /// Reads members of one group for which [`is_modifier`] holds.
    pub(super) fn read(settings: &[&Tree]) -> Outcome<Modifiers> {
        let of = |field: Field| {
            settings.iter().copied().filter(|tree| is_all(tree, field)).collect::<Vec<_>>()
        };
        let (zones, kinds) = (of(Field::In), of(Field::Kind));
        let kind_names: Vec<&str> = Kind::ALL.iter().map(|kind| kind.name()).collect();
        for (trees, names) in [(&zones, &ZONE_NAMES[..]), (&kinds, &kind_names)] {
            trees
                .iter()
                .flat_map(|tree| tree.terms())
                .try_for_each(|term| choice(term, names).map(drop))?;
        }
        let [code, comment, string] = ZONE_NAMES.map(|name| all_allow(&zones, name));
        // Ruling out one kind does not ask for declarations.
        let is_asked_for = |kind: Kind| {
            !kind.is_declaration() || kinds.iter().any(|tree| !matches!(tree, Tree::Not(_)))
        };
        Ok(Modifiers {
            zones: (!zones.is_empty()).then_some(Zones { code, comment, string }),
            kinds: (!kinds.is_empty()).then(|| {
                KindSet::matching(|kind| is_asked_for(kind) && all_allow(&kinds, kind.name()))
            }),
            declared_kinds: (!kinds.is_empty())
                .then(|| KindSet::matching(|kind| all_allow(&kinds, kind.name()))),
        })
    }

    /// What both allow.
    pub(super) fn and(self, other: Modifiers) -> Modifiers {
        let zones = |a: Zones, b: Zones| Zones {
            code: a.code && b.code,
            comment: a.comment && b.comment,
            string: a.string && b.string,
        };
        let kinds =
            |a: KindSet, b: KindSet| KindSet::matching(|kind| a.contains(kind) && b.contains(kind));
        Modifiers {
            zones: self.zones.into_iter().chain(other.zones).reduce(zones),
            kinds: self.kinds.into_iter().chain(other.kinds).reduce(kinds),
            declared_kinds: self
                .declared_kinds
                .into_iter()
                .chain(other.declared_kinds)
                .reduce(kinds),
        }
    }
}

/// Nothing is of two kinds at once, so naming two means either; each negation holds by itself.
fn all_allow(trees: &[&Tree], name: &str) -> bool {
    let (negations, choices): (Vec<&Tree>, Vec<&Tree>) =
        trees.iter().partition(|tree| matches!(tree, Tree::Not(_)));
    negations.iter().all(|tree| allows(tree, name))
        && (choices.is_empty() || choices.iter().any(|tree| allows(tree, name)))
}

fn allows(tree: &Tree, name: &str) -> bool {
    match tree {
        Tree::Term(term) => text(term).eq_ignore_ascii_case(name),
        Tree::And(members) => all_allow(&members.iter().collect::<Vec<_>>(), name),
        Tree::Or(members) => members.iter().any(|member| allows(member, name)),
        Tree::Not(inner) => !allows(inner, name),
    }
}

fn is_all(tree: &Tree, field: Field) -> bool {
    tree.terms().iter().all(|term| term.field == field)
}

pub(super) fn is_case(tree: &Tree) -> bool {
    is_all(tree, Field::Case)
}

/// Whether all the terms of `tree` are of one modifying field.
pub(super) fn is_modifier(tree: &Tree) -> bool {
    [Field::Case, Field::In, Field::Kind].into_iter().any(|field| is_all(tree, field))
}

/// Where the first `in:` among `settings` stands.
pub(super) fn zone_span(settings: &[&Tree]) -> Option<Range<usize>> {
    settings
        .iter()
        .flat_map(|tree| tree.terms())
        .find(|term| term.field == Field::In)
        .map(|term| term.span.clone())
}

/// What the query's `case:` says, wherever it stands.
pub(super) fn case(tree: &Tree) -> Outcome<Option<Case>> {
    let mut found = None;
    for term in tree.terms().into_iter().filter(|term| term.field == Field::Case) {
        let case = [Case::Exact, Case::Ignore][choice(term, &["yes", "no"])?];
        if found.replace(case).is_some_and(|earlier| earlier != case) {
            return Err(Fault::new("case: is both yes and no", term.span.clone())
                .with_hint("it holds for the whole query; give it once"));
        }
    }
    Ok(found)
}

fn text(term: &Term) -> &str {
    match &term.value {
        Value::Plain(text) | Value::Quoted { text, .. } => text,
        _ => "",
    }
}

/// Which of `names` the term gives.
fn choice(term: &Term, names: &[&str]) -> Outcome<usize> {
    let given = text(term);
    names
        .iter()
        .position(|name| name.eq_ignore_ascii_case(given))
        .ok_or_else(|| unknown_value(term, given, names))
}

pub(super) fn unknown_value(term: &Term, given: &str, names: &[&str]) -> Fault {
    let field = term.field.name();
    let distance = |name: &str| strsim::osa_distance(name, &given.to_lowercase());
    let hint = match names
        .iter()
        .min_by_key(|name| distance(name))
        .filter(|name| distance(name) * 3 <= given.len())
    {
        Some(nearest) => format!("did you mean {field}:{nearest}?"),
        None => format!("it takes {}", names.join(", ")),
    };
    Fault::new(format!("{field}: does not take this value"), term.span.clone()).with_hint(hint)
}
