//! Which files hold each term, by the postings.

use fathom_store::{HolderSet, Role, TermPattern};
use fathom_syntax::KindSet;
use fathom_text::Case;
use rayon::prelude::*;

use super::signals::ByTerm;
use super::terms::Term;
use crate::{Result, Snapshot};

/// Finding a term inside longer names costs a pass over the dictionary. This, divided by the number
/// of files, is for how many terms that is done, the rarest first.
const INSIDE_BUDGET: usize = 100_000;
/// From this many files on, it is done only for terms that let most of the dictionary be skipped:
/// long ones that start names in no more than one of [`RARE`] files.
const LARGE_INDEX: usize = 20_000;
const RARE: usize = 50;
const ONE_TRIGRAM: usize = 3;
const THREE_TRIGRAMS: usize = 5;
/// How much more a term weighs for being written as a name.
const NAME_FACTOR: f32 = 1.3;

pub(super) type Holders<'a> = Box<dyn HolderSet + 'a>;

pub(super) fn count(holders: &Holders<'_>) -> usize {
    holders.files().count_ones(..)
}

/// For each term, the holders of its forms, among the `files` in scope.
pub(super) fn of_terms<'a>(
    snapshot: &'a Snapshot,
    terms: &[Term],
    files: usize,
) -> Result<Vec<Holders<'a>>> {
    let affordable = (INSIDE_BUDGET / files.max(1)).max(1);
    let find = |term: &Term, shortest_inside| {
        snapshot.cancellation.check()?;
        snapshot.reader.holder_set(&term.patterns(shortest_inside), Role::Word, &snapshot.scope)
    };
    if affordable >= terms.len() && files < LARGE_INDEX {
        return terms.par_iter().map(|term| find(term, ONE_TRIGRAM)).collect();
    }
    let at_starts = terms.par_iter().map(|term| find(term, usize::MAX));
    let mut holders: Vec<Holders<'a>> = at_starts.collect::<Result<_>>()?;
    let most = if files < LARGE_INDEX { files } else { files / RARE };
    let is_worth =
        |&term: &usize| terms[term].stem.len() >= THREE_TRIGRAMS && count(&holders[term]) <= most;
    let mut rarest: Vec<usize> = (0..terms.len()).filter(is_worth).collect();
    rarest.sort_by_key(|&term| count(&holders[term]));
    for term in rarest.into_iter().take(affordable) {
        holders[term] = find(&terms[term], THREE_TRIGRAMS)?;
    }
    Ok(holders)
}

/// The files that define a term, if it is a name.
pub(super) fn defining<'a>(snapshot: &'a Snapshot, term: &Term) -> Result<Option<Holders<'a>>> {
    let role = Role::Symbol(KindSet::matching(|it| !it.is_local() && !it.is_declaration()));
    let name = [TermPattern::whole(&term.written, Case::Exact)];
    term.is_name.then(|| snapshot.reader.holder_set(&name, role, &snapshot.scope)).transpose()
}

/// The weights of the terms, which add up to 1.
///
/// They go by the square root of the inverse document frequency, because a question's rarest word is
/// often just one that the code's authors did not choose. One that no file has may still be in a path.
pub(super) fn weigh_terms(terms: &[Term], holders: &[Holders<'_>], files: usize) -> ByTerm {
    let mut weights = ByTerm::default();
    for ((weight, term), holders) in weights.iter_mut().zip(terms).zip(holders) {
        let rarity = match count(holders) {
            0 => 1.0,
            count => files as f32 / count as f32,
        };
        *weight = rarity.ln_1p().sqrt() * term.share * if term.is_name { NAME_FACTOR } else { 1.0 };
    }
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| weight / sum)
}
