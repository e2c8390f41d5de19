//! `line:`, whose terms become one clause.

use fathom_query::{Error as Fault, Field, Query as Tree, Term};
use fathom_store::{Filter, Lookup};

use super::modifiers::Modifiers;
use super::phrase::MOST_LOOKUPS;
use super::{Compiler, Context, Outcome, Search, commits};
use crate::matching::{Finder, LineGroup};

impl Compiler<'_> {
    pub(super) fn line(&mut self, term: &Term, tree: &Tree, context: Context) -> Outcome<Filter> {
        let is_about_files = |term: &&Term| {
            use Field::{File, Path, Project, Rev, Type};
            matches!(term.field, Path | File | Type | Project | Rev)
                || commits::is_about_commits(term)
        };
        if let Some(other) = tree.terms().into_iter().find(is_about_files) {
            let message = format!("{}: is about files, and not about lines", other.field.name());
            return Err(Fault::new(message, other.span.clone())
                .with_hint("put it outside the parentheses of line:"));
        }

        let first_clause = self.clauses.len();
        let condition = self.tree(tree, Context { is_negated: false, ..context })?;
        let (clauses, matchers) =
            (self.clauses.split_off(first_clause), self.matchers.split_off(first_clause));
        let mut group = LineGroup {
            condition,
            first_clause,
            clauses: clauses.into_iter().zip(matchers).collect(),
        };
        for (_, matcher) in &mut group.clauses {
            match &mut matcher.finder {
                Finder::Phrase(phrase) => phrase.boundaries = &['\n', '\r'],
                Finder::Structure(structure) => structure.stays_in_line = true,
                Finder::TextRegex(..) => {
                    let message = "a regex in line: cannot look beyond its line";
                    return Err(Fault::new(message, term.span.clone())
                        .with_hint("write ^ and $ for a line's ends, or put it outside line:"));
                }
                _ => {}
            }
        }
        let boosts = group.clauses.iter().filter_map(|(clause, _)| clause.boost);
        let boost = boosts.reduce(f32::max).unwrap_or(1.0);
        let lookup =
            Lookup::SameChunk(lookup(&group, &group.condition, true).into_iter().collect());
        let search = Search { lookup, is_exact: false, finder: Finder::Line(group) };
        // The terms inside have taken the modifiers.
        Ok(self.add(search, None, boost, Context { modifiers: Modifiers::default(), ..context }))
    }
}

/// What leads to each chunk with a line for which `filter` has this `value`. `None` is every chunk.
fn lookup(group: &LineGroup, filter: &Filter, value: bool) -> Option<Lookup> {
    match filter {
        Filter::Clause(clause) => {
            value.then(|| match group.clauses[clause - group.first_clause].0.lookup.clone() {
                Lookup::SameBlob(parts) => Lookup::SameChunk(parts),
                other => other,
            })
        }
        Filter::File(_) => None,
        Filter::Not(inner) => lookup(group, inner, !value),
        Filter::And(members) | Filter::Or(members) => {
            let each = members.iter().map(|member| lookup(group, member, value));
            if matches!(filter, Filter::And(_)) == value {
                let needed: Vec<Lookup> = each.flatten().take(MOST_LOOKUPS).collect();
                (!needed.is_empty()).then_some(Lookup::SameChunk(needed))
            } else {
                each.collect::<Option<_>>().map(Lookup::Any)
            }
        }
    }
}
