//! Regex searches that can be cancelled.
//!
//! A search costs the length of the text times the width of the regex, and cannot be interrupted.
//! Where that could take seconds, a lazy DFA first scans byte by byte, checking for cancellation.
//! The real search then covers only the span up to the match that this prescan found.

use std::ops::Range;

use encoding_rs::Encoding;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::iter::Searcher;
use regex_automata::{Input, MatchError};
use regex_syntax::hir::{Hir, HirKind};

use super::LazyRegex;

/// Text length times regex width. The slowest engine does about this much in a second.
const MAX_UNINTERRUPTED_WORK: usize = 1 << 27;
const CANCEL_CHECK_INTERVAL: usize = 256;

impl LazyRegex {
    /// Calls `take` with each match in `text`, and with `None` at intervals during a long scan.
    /// Stops when `take` returns false.
    pub fn find_while(&self, text: &str, take: &mut dyn FnMut(Option<Range<usize>>) -> bool) {
        let is_costly = self.0.width.saturating_mul(text.len()) > MAX_UNINTERRUPTED_WORK;
        // The standard library's test takes twice as long, which shows in a whole search.
        let is_ascii = Encoding::ascii_valid_up_to(text.as_bytes()) == text.len();
        if is_ascii || is_costly || self.may_match(text) {
            let regex = if is_ascii { &self.0.ascii } else { self.full() };
            find_with(regex, is_costly.then(|| Prescanner::new(self.hir())).flatten(), text, take);
        }
    }
}

fn find_with(
    regex: &Regex,
    mut prescan: Option<Prescanner>,
    text: &str,
    take: &mut dyn FnMut(Option<Range<usize>>) -> bool,
) {
    let mut searcher = Searcher::new(text.into());
    while let Ok(Some(found)) = searcher.try_advance(|input| {
        match prescan.as_mut().and_then(|it| it.run(input, &mut || take(None))) {
            Some(Prescan::Cancelled) => Err(MatchError::gave_up(input.start())),
            Some(Prescan::NoMatch) => Ok(None),
            // The prescan may have seen an empty match inside a character, which does not
            // count.
            Some(Prescan::EndsAt(end)) => Ok(regex
                .search(&input.clone().span(input.start()..end))
                .or_else(|| regex.search(input))),
            None => Ok(regex.search(input)),
        }
    }) && take(Some(found.range()))
    {}
}

/// An estimate of how many NFA states can be active at once.
pub(super) fn width(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(width).fold(0, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len(),
        HirKind::Repetition(it) => inner.saturating_mul(it.max.unwrap_or(it.min).max(1) as usize),
        _ => inner.max(1),
    }
}

struct Prescanner {
    dfa: DFA,
    cache: Cache,
}

enum Prescan {
    EndsAt(usize),
    NoMatch,
    Cancelled,
}

impl Prescanner {
    fn new(hir: &Hir) -> Option<Prescanner> {
        let captures = thompson::Config::new().which_captures(WhichCaptures::None);
        let nfa = thompson::Compiler::new().configure(captures).build_from_hir(hir).ok()?;
        let config = DFA::config().skip_cache_capacity_check(true).unicode_word_boundary(true);
        let dfa = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Prescanner { cache: dfa.create_cache(), dfa })
    }

    /// Finds the end of the first match. `None` if the DFA gives up, as for `\b` in non-ASCII text.
    fn run(&mut self, input: &Input<'_>, proceed: &mut dyn FnMut() -> bool) -> Option<Prescan> {
        let Prescanner { dfa, cache } = self;
        let (mut state, mut result) =
            (dfa.start_state_forward(cache, input).ok()?, Prescan::NoMatch);
        for (offset, &byte) in (input.start()..).zip(input.haystack().get(input.start()..)?) {
            if offset.is_multiple_of(CANCEL_CHECK_INTERVAL) && !proceed() {
                return Some(Prescan::Cancelled);
            }
            state = dfa.next_state(cache, state, byte).ok().filter(|state| !state.is_quit())?;
            if state.is_dead() {
                return Some(result);
            }
            // A DFA reports a match one byte after its end.
            if state.is_match() {
                result = Prescan::EndsAt(offset);
            }
        }
        let matches_at_end = dfa.next_eoi_state(cache, state).ok()?.is_match();
        Some(if matches_at_end { Prescan::EndsAt(input.end()) } else { result })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(source: &str) -> LazyRegex {
        LazyRegex::new(&regex_syntax::parse(source).unwrap()).unwrap()
    }

    #[test]
    fn a_scout_changes_no_match() {
        let sources =
            r"a+ a*? a|ab ab|a (a|b)*é \bab\b \B (?m)^ (?m)b$ (?s)a.{3} x* \w+\z (?-u:\B)";
        for regex in sources.split(' ').map(compile) {
            for text in ["", "ab aab\nab", "aéb abé\n\nbbé ab", &"ab é".repeat(200)] {
                let mut found = Vec::new();
                find_with(
                    regex.for_text(text.as_bytes()),
                    Some(Prescanner::new(regex.hir()).unwrap()),
                    text,
                    &mut |range| {
                        found.extend(range);
                        true
                    },
                );
                let plain = regex.for_text(text.as_bytes()).find_iter(text).map(|it| it.range());
                assert_eq!(found, Vec::from_iter(plain), "{} in {text:?}", regex.hir());
            }
        }
    }

    #[test]
    fn a_costly_search_without_a_match_can_be_left() {
        let mut questions = 0;
        compile("(?s)a.{2000}z").find_while(&"a ".repeat(50_000), &mut |found| {
            questions += 1;
            found.is_none() && questions < 2
        });
        assert_eq!(questions, 2);
    }
}
