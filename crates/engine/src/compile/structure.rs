//! `pattern:`, and what the postings can tell of it.

use std::cmp::Reverse;

use fathom_query::{Pattern, PatternPart};
use fathom_store::{Filter, Lookup, Role, TermPattern};
use fathom_syntax::Language;
use fathom_text::{Case, compose, words};

use super::phrase::MOST_LOOKUPS;
use super::{Compiler, Context, Search};
use crate::matching::{Finder, Structure};

impl Compiler<'_> {
    /// One clause for the languages that mind case, and one for those that do not.
    pub(super) fn structure(&mut self, pattern: &Pattern, boost: f32, context: Context) -> Filter {
        let mut filters = Vec::new();
        for case in [Case::Exact, Case::Ignore] {
            let reads_so = |it: &Language| it.has_analyser() && self.case_in(*it) == case;
            let languages: Vec<Language> = Language::all().filter(reads_so).collect();
            if !languages.is_empty() {
                filters.push(self.add(search(pattern, case), Some(languages), boost, context));
            }
        }
        Filter::Or(filters)
    }
}

/// Only words are looked up. A comment may stand between any two tokens, and then its words and
/// marks break the pairs and the runs of marks that the postings hold.
fn search(pattern: &Pattern, case: Case) -> Search {
    let structure = Structure::new(&pattern.parts, case);
    let mut all: Vec<String> = Vec::new();
    for part in &pattern.parts {
        if let PatternPart::Code(code) = part {
            let code = compose(code);
            all.extend(words(&code).map(|word| code[word].to_owned()));
        }
    }
    // Longer words are rarer.
    all.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
    all.dedup();
    let anchor = structure.anchor_word();
    all.retain(|word| anchor.is_none_or(|anchor| !anchor.matches(word)));

    let lookup = |word: TermPattern| Lookup::Term(word, Role::Word);
    let others = all.iter().map(|word| lookup(TermPattern::whole(word, case)));
    let lookups = [anchor.cloned().map_or(Lookup::All, lookup)].into_iter().chain(others);
    let lookup = Lookup::SameBlob(lookups.take(MOST_LOOKUPS).collect());
    Search { lookup, is_exact: false, finder: Finder::Structure(structure) }
}
