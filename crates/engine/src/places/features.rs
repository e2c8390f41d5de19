//! The words and pairs of words by which a text is looked up, and a guess at which are rare.
//!
//! A lookup costs about as much as its last word is common, so the guess saves most of the time.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::{Lookup, Role, TermPattern};
use fathom_text::{Case, compose, marks};
use foldhash::HashSet;

/// Words that say little by themselves, in English or in code.
const STOP_WORDS: &[&str] = &[
    "all", "and", "any", "are", "auto", "bool", "but", "can", "case", "char", "const", "def",
    "define", "does", "else", "false", "for", "from", "func", "has", "have", "include", "int",
    "let", "long", "new", "nil", "not", "null", "public", "return", "self", "static", "struct",
    "that", "the", "this", "true", "unsigned", "void", "was", "when", "while", "will", "with",
];
/// Words that are in a large share of all files.
const COMMON_WORDS: &[&str] = &[
    "address", "buffer", "class", "code", "config", "data", "default", "dev", "device", "driver",
    "err", "error", "failed", "file", "flags", "function", "get", "index", "info", "invalid",
    "length", "list", "memory", "mode", "name", "number", "only", "read", "register", "ret", "set",
    "size", "state", "status", "string", "type", "use", "used", "value", "write",
];
/// The marks that usually stand between a string and the word before it. Quotes are no marks.
const BEFORE_STRINGS: [&str; 6] = ["(", "!(", ",", "),", "=", "<<"];
/// A longer word is no likelier to be rare.
const RAREST_LENGTH: usize = 12;

/// Something that the postings list the chunks of.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) enum Feature {
    Word(String),
    /// A word in any case.
    FoldedWord(String),
    /// A word that may go on at its start, if that is open, and at its end.
    PartOfWord {
        text: String,
        is_start_open: bool,
    },
    Pair {
        left: String,
        marks: String,
        right: String,
    },
    /// A word where it may be the first of a string.
    Opening(String),
    /// Part of a run of punctuation.
    Marks(String),
}

impl Feature {
    pub(super) fn lookup(&self) -> Lookup {
        let whole = |text: &str| TermPattern::whole(&compose(text), Case::Exact);
        let word = |pattern| Lookup::Term(pattern, Role::Word);
        match self {
            Feature::Word(text) => word(whole(text)),
            Feature::FoldedWord(text) => word(TermPattern::whole(&compose(text), Case::Ignore)),
            Feature::PartOfWord { text, is_start_open } => {
                word(TermPattern::partial(&compose(text), Case::Exact, *is_start_open, true))
            }
            Feature::Pair { left, marks, right } => {
                Lookup::Pair { left: whole(left), marks: whole(marks), right: whole(right) }
            }
            Feature::Opening(text) => {
                let after =
                    |left, marks| Lookup::Pair { left, marks: whole(marks), right: whole(text) };
                let after_marks = BEFORE_STRINGS.map(|marks| after(TermPattern::any(), marks));
                Lookup::Any(after_marks.into_iter().chain([after(whole("f"), "")]).collect())
            }
            Feature::Marks(text) => {
                Lookup::Marks(TermPattern::partial(text, Case::Exact, true, true))
            }
        }
    }
}

/// A feature with the words of the text that it stands for, by their numbers.
#[derive(Clone, Debug)]
pub(super) struct TextFeature {
    pub(super) feature: Feature,
    pub(super) words: Range<usize>,
    /// The greater, the rarer and cheaper it probably is. At 0 it is a last resort.
    pub(super) promise: usize,
}

pub(super) fn is_stop_word(word: &str) -> bool {
    word.len() <= 2 && word.is_ascii() || STOP_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
}

/// Whether a word is written as only identifiers are: `read_file`, `readFile`.
pub(super) fn is_compound(word: &str) -> bool {
    let has_hump = |pair: &[u8]| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase();
    word.contains('_') || word.as_bytes().windows(2).any(has_hump)
}

pub(super) fn rarity(word: &str) -> usize {
    match word {
        _ if is_stop_word(word) => 0,
        _ if COMMON_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)) => 2,
        _ => word.len().min(RAREST_LENGTH),
    }
}

/// The pairs of neighbouring `words` of `text` for which `rarity_of` gives something, and the
/// words that are in no promising pair. The most promising come first, and each once.
pub(super) fn pairs_and_lone_words(
    text: &str,
    words: &[Range<usize>],
    rarity_of: impl Fn(usize) -> Option<usize>,
) -> Vec<TextFeature> {
    let word = |index: usize| text[words[index].clone()].to_owned();
    let (mut features, mut is_paired) = (Vec::new(), vec![false; words.len()]);
    for index in 1..words.len() {
        let Some((left, right)) = rarity_of(index - 1).zip(rarity_of(index)) else { continue };
        let marks = marks(&text[words[index - 1].end..words[index].start]);
        let promise = if right == 0 { 0 } else { left + 2 * right };
        if promise > 0 {
            is_paired[index - 1..=index].fill(true);
        }
        let feature = Feature::Pair { left: word(index - 1), marks, right: word(index) };
        features.push(TextFeature { feature, words: index - 1..index + 1, promise });
    }
    for index in (0..words.len()).filter(|&index| !is_paired[index]) {
        features.extend(rarity_of(index).map(|promise| TextFeature {
            feature: Feature::Word(word(index)),
            words: index..index + 1,
            promise,
        }));
    }
    features.sort_by_key(|it| Reverse(it.promise));
    let mut seen = HashSet::default();
    features.retain(|it| seen.insert(it.feature.clone()));
    features
}

/// Up to `most` of the sorted `features`, with last resorts only to make up two. Those that share
/// no word come first, since one wrong word spoils both its pairs.
pub(super) fn most_promising(features: &[TextFeature], most: usize) -> Vec<TextFeature> {
    let promising = features.partition_point(|it| it.promise > 0).max(2).min(features.len());
    let (mut chosen, mut overlapping) = (Vec::<&TextFeature>::new(), Vec::new());
    for feature in &features[..promising] {
        let overlaps = |it: &&TextFeature| {
            it.words.start < feature.words.end && feature.words.start < it.words.end
        };
        if chosen.len() == most {
            break;
        } else if chosen.iter().any(overlaps) {
            overlapping.push(feature);
        } else {
            chosen.push(feature);
        }
    }
    chosen.into_iter().chain(overlapping).take(most).cloned().collect()
}
