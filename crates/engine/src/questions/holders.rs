//! Which files hold each term, by the postings.

use fathom_store::{FileId, Role, TermPattern};
use fathom_syntax::KindSet;
use fathom_text::Case;
use rayon::prelude::*;

use super::signals::ByTerm;
use super::terms::Term;
use crate::{Result, Snapshot};

/// Finding a term inside longer names costs a pass over the dictionary. This, divided by the number
/// of files, is for how many terms that is done, the rarest first.
const INSIDE_BUDGET: usize = 100_000;
/// From this many files on, it is done only for terms that let most of the dictionary be skipped.
const LARGE_INDEX: usize = 20_000;
const ONE_TRIGRAM: usize = 3;
const THREE_TRIGRAMS: usize = 5;
/// How much more a term weighs for being written as a name.
const NAME_FACTOR: f32 = 1.3;

/// Files with some of their chunks, both rising.
#[derive(Default)]
pub(super) struct Holders(Vec<(FileId, Vec<usize>)>);

impl Holders {
    pub(super) fn count(&self) -> usize {
        self.0.len()
    }

    pub(super) fn files(&self) -> impl Iterator<Item = FileId> {
        self.0.iter().map(|&(file, _)| file)
    }

    pub(super) fn chunks(&self, file: FileId) -> &[usize] {
        self.0.binary_search_by_key(&file, |it| it.0).map_or(&[], |place| &self.0[place].1)
    }

    /// For each term, the holders of its forms, among the `files` in scope.
    pub(super) fn of_terms(
        snapshot: &Snapshot,
        terms: &[Term],
        files: usize,
    ) -> Result<Vec<Holders>> {
        let affordable = (INSIDE_BUDGET / files.max(1)).max(1);
        let find = |term, shortest_inside| Holders::of_term(snapshot, term, shortest_inside);
        if affordable >= terms.len() && files < LARGE_INDEX {
            return terms.par_iter().map(|term| find(term, ONE_TRIGRAM)).collect();
        }
        let at_starts = terms.par_iter().map(|term| find(term, usize::MAX));
        let mut holders: Vec<Holders> = at_starts.collect::<Result<_>>()?;
        let is_long = |&term: &usize| terms[term].stem.len() >= THREE_TRIGRAMS;
        let mut rarest: Vec<usize> = (0..terms.len()).filter(is_long).collect();
        rarest.sort_by_key(|&term| holders[term].count());
        for term in rarest.into_iter().take(affordable) {
            holders[term] = find(&terms[term], THREE_TRIGRAMS)?;
        }
        Ok(holders)
    }

    fn of_term(snapshot: &Snapshot, term: &Term, shortest_inside: usize) -> Result<Holders> {
        let mut holders = Vec::new();
        for pattern in term.patterns(shortest_inside) {
            snapshot.cancellation.check()?;
            holders.extend(snapshot.reader.holders(&pattern, Role::Word, &snapshot.scope)?);
        }
        holders.sort_by_key(|&(file, _)| file);
        holders.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1.append(&mut next.1);
                kept.1.sort_unstable();
                kept.1.dedup();
            }
            is_same
        });
        Ok(Holders(holders))
    }

    /// The files that define a term, if it is a name.
    pub(super) fn defining(snapshot: &Snapshot, term: &Term) -> Result<Holders> {
        if !term.is_name {
            return Ok(Holders::default());
        }
        let role = Role::Symbol(KindSet::matching(|it| !it.is_local() && !it.is_declaration()));
        let name = TermPattern::whole(&term.written, Case::Exact);
        snapshot.reader.holders(&name, role, &snapshot.scope).map(Holders)
    }
}

/// The weights of the terms, which add up to 1.
///
/// They go by the square root of the inverse document frequency, because a question's rarest word is
/// often just one that the code's authors did not choose. One that no file has may still be in a path.
pub(super) fn weigh_terms(terms: &[Term], holders: &[Holders], files: usize) -> ByTerm {
    let mut weights = ByTerm::default();
    for ((weight, term), holders) in weights.iter_mut().zip(terms).zip(holders) {
        let rarity = match holders.count() {
            0 => 1.0,
            count => files as f32 / count as f32,
        };
        *weight = rarity.ln_1p().sqrt() * term.share * if term.is_name { NAME_FACTOR } else { 1.0 };
    }
    let sum: f32 = weights.iter().sum();
    weights.map(|weight| weight / sum)
}
