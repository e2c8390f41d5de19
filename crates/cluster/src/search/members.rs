//! Chooses the members of an intersection that are worth looking up.
//!
//! A lookup takes the cluster as long however few chunks the others leave, and reading a chunk
//! takes it a tenth of a millisecond.

use fathom_store::{Lookup, TermPattern, Test};

/// With less known text than a trigram, a pattern has to try much of a dictionary.
const SHORTEST_SELECTIVE: usize = 3;

/// Those of `members` that are to be looked up, in their order. The first stays if it is a term,
/// which gives the match tier, or if it `is_anchor`, whose chunks are where the reading starts.
pub(super) fn worthwhile(members: &[Lookup], is_anchor: bool) -> Vec<&Lookup> {
    let is_narrow = members.iter().any(|it| !is_costly(it) && is_selective(it));
    let mut kept: Vec<&Lookup> = Vec::new();
    for (place, member) in members.iter().enumerate() {
        let is_needed = place == 0 && (is_anchor || !matches!(member, Lookup::Pair { .. }));
        let is_needless = is_narrow && is_costly(member) || adds_little(member, &kept);
        if is_needed || !is_needless {
            kept.push(member);
        }
    }
    kept
}

/// Whether a pattern leaves most of a sorted dictionary untried.
fn has_long_start(pattern: &TermPattern) -> bool {
    pattern.folded_whole().is_some() || pattern.prefix().len() >= SHORTEST_SELECTIVE
}

fn is_costly(lookup: &Lookup) -> bool {
    match lookup {
        Lookup::Term(word, _) => {
            !has_long_start(word) && word.certain_length() < SHORTEST_SELECTIVE
        }
        // Pairs are sorted by their right word, and runs of marks have no trigrams.
        Lookup::Pair { right: pattern, .. } | Lookup::Marks(pattern) => !has_long_start(pattern),
        _ => false,
    }
}

/// Whether few chunks are likely to have it. Even a long word may be in thousands.
fn is_selective(lookup: &Lookup) -> bool {
    let Lookup::Pair { left, right, .. } = lookup else { return false };
    left.certain_length() + right.certain_length() >= 2 * SHORTEST_SELECTIVE
}

fn words_of(lookup: &Lookup) -> Vec<&TermPattern> {
    match lookup {
        Lookup::Term(word, _) => vec![word],
        Lookup::Pair { left, right, .. } => vec![left, right],
        _ => Vec::new(),
    }
}

/// Whether `member` needs the vocabulary, and knows no text that the `kept` ones do not.
fn adds_little(member: &Lookup, kept: &[&Lookup]) -> bool {
    let Lookup::Term(word, _) = member else { return false };
    let others = kept.iter().flat_map(|other| words_of(other));
    let known: Vec<&str> = others.filter_map(known_texts).flatten().collect();
    let is_known = |text: &str| known.iter().any(|other| other.contains(text));
    !has_long_start(word)
        && matches!(word.test().0, Test::Text { .. })
        && known_texts(word).is_some_and(|mut texts| texts.all(is_known))
}

/// The texts that every matching term holds, unless there are alternatives.
fn known_texts(word: &TermPattern) -> Option<impl Iterator<Item = &str>> {
    let [fragments] = word.fragments() else { return None };
    Some(fragments.iter().map(String::as_str).chain([word.prefix()]))
}

#[cfg(test)]
mod tests {
    use fathom_store::Role;
    use fathom_text::Case;

    use super::*;

    /// A star at either end leaves that end open.
    fn pattern(glob: &str) -> TermPattern {
        let (open_start, open_end) = (glob.starts_with('*'), glob.ends_with('*'));
        TermPattern::partial(glob.trim_matches('*'), Case::Exact, open_start, open_end)
    }

    /// Two words with a space between stand for a pair.
    fn kept<'a>(globs: &[&'a str], is_anchor: bool) -> Vec<&'a str> {
        let lookup = |glob: &&str| match glob.split_once(' ') {
            Some((left, right)) => {
                Lookup::Pair { left: pattern(left), marks: pattern("("), right: pattern(right) }
            }
            None => Lookup::Term(pattern(glob), Role::Word),
        };
        let members: Vec<Lookup> = globs.iter().map(lookup).collect();
        let place = |it| members.element_offset(it).unwrap();
        worthwhile(&members, is_anchor).into_iter().map(|it| globs[place(it)]).collect()
    }

    #[test]
    fn a_word_that_a_pair_holds_is_not_sought_in_the_vocabulary() {
        assert_eq!(
            kept(&["*_unlock dev", "*_unlock", "*other"], false),
            ["*_unlock dev", "*other"]
        );
    }

    #[test]
    fn a_costly_pair_gives_way_only_to_a_selective_one_and_never_as_an_anchor() {
        assert_eq!(kept(&["unlock d*", "*ex unlock"], false), ["*ex unlock"]);
        assert_eq!(kept(&["unlock d*", "*ex unlock"], true), ["unlock d*", "*ex unlock"]);
        assert_eq!(kept(&["*_unlock d*", "*_unlock"], false), ["*_unlock d*"]);
        assert_eq!(kept(&["if d*", "*e if"], false), ["if d*", "*e if"]);
    }
}
