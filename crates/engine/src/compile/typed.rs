//! The words of a query as one phrase, which puts the files that hold them as typed first.

use fathom_query::{Field, Query as Tree, Term, Value};
use fathom_text::Case;

use super::modifiers::{self, Modifiers};
use super::{Compiler, Context, content};

/// Whether the query has several terms on content, and gives no weights of its own.
pub(super) fn has_close_terms(tree: &Tree) -> bool {
    use Field::{Decls, Defs, Full, Re, Refs, Text};
    let terms = tree.positive_terms();
    let on_content = |term: &&&Term| matches!(term.field, Full | Defs | Decls | Refs | Text | Re);
    terms.iter().filter(on_content).count() > 1 && terms.iter().all(|term| term.boost == 1.0)
}

impl Compiler<'_> {
    /// Adds a clause for the words and phrases that every match needs, if there are several.
    pub(super) fn add_typed(&mut self, tree: &Tree) -> Option<usize> {
        let mut members = Vec::new();
        conjuncts(tree, &mut members);
        let (terms, texts): (Vec<&Term>, Vec<&str>) =
            members.iter().copied().filter_map(literal).unzip();
        let [first, _, ..] = terms[..] else { return None };
        let value = Value::Quoted { text: texts.join(" "), slop: 0 };
        let phrase = Term { value, ..first.clone() };
        let search = content::full(&phrase, self.case.unwrap_or(Case::Ignore), None).ok()?;

        members.retain(|member| modifiers::is_modifier(member));
        let modifiers = Modifiers { kinds: None, ..Modifiers::read(&members).ok()? };
        // Like a negated clause, it has no weight and gives no lines.
        self.add(search, None, 1.0, Context { modifiers, is_negated: true });
        Some(self.clauses.len() - 1)
    }
}

fn conjuncts<'a>(tree: &'a Tree, found: &mut Vec<&'a Tree>) {
    match tree {
        Tree::And(members) => members.iter().for_each(|member| conjuncts(member, found)),
        Tree::Term(Term { value: Value::Group(inner), .. }) => conjuncts(inner, found),
        other => found.push(other),
    }
}

fn literal(tree: &Tree) -> Option<(&Term, &str)> {
    let Tree::Term(term @ Term { field: Field::Full, .. }) = tree else { return None };
    match &term.value {
        Value::Plain(text) | Value::Quoted { text, slop: 0 } => Some((term, text)),
        _ => None,
    }
}
