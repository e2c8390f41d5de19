//! The words of a message: which to look up, and whether a format holds enough of them.

use foldhash::HashSet;

use super::align::{Alignment, BYTE, Subject};
use super::literals::ends_in_opening_quote;
use crate::places::features::{Feature, TextFeature, is_stop_word, pairs_and_lone_words, rarity};
use crate::places::log_line::label_length;

const MOST_FEATURES: usize = 32;
const MOST_CONVERSIONS: usize = 3;
/// A message of no more words of its own has too few pairs to be found by.
const FEW_WORDS: u32 = 3;
/// Values with no more words than this do not drown a format of one word.
const FEW_IN_VALUES: u32 = 3;
/// So many stop words say as much as a keyword.
const TELLING_STOP_WORDS: u32 = 4;
/// A format with this many of a message's words is convincing, however long its values are.
const CONVINCING_WORDS: u32 = 5;
/// A word of this rarity counts even in a message that is mostly something else.
const RARE: usize = 8;
/// Words of no more than this rarity are in the formats of every program.
const COMMON: usize = 2;
/// What each word before or after a format costs it, and how many on a side are counted.
const UNEXPLAINED_WORD: i32 = 3;
const MOST_UNEXPLAINED: u32 = 4;

/// A message. Its sets of words have a bit for each.
pub(super) struct Message<'a> {
    pub(super) subject: Subject<'a>,
    /// The words that are no numbers, and no part of a logger's label.
    telling: u128,
    /// The words that are written as values are: in quotes, in a path, with digits.
    like_values: u128,
    /// The telling words that are no stop words, in lower case, each with its number.
    keywords: Vec<(String, usize)>,
    stop_words: Vec<&'a str>,
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|it: char| it.is_ascii_digit())
}

/// Whether a word is a number, an address or a hash.
fn is_number(word: &str) -> bool {
    starts_with_digit(word)
        || word.len() >= 4
            && word.contains(|it: char| it.is_ascii_digit())
            && word.bytes().all(|it| it.is_ascii_hexdigit())
}

/// Whether a text has enough words of its own to be looked up as a message.
pub(in crate::places) fn has_words(text: &str) -> bool {
    let words = fathom_text::words(text).map(|word| &text[word]);
    words.filter(|word| word.len() > 3 && !is_number(word)).nth(1).is_some()
}

fn members(set: u128) -> impl Iterator<Item = usize> {
    (0..u128::BITS as usize).filter(move |index| set >> index & 1 == 1)
}

/// The words before the first of `set`, and those after its last.
fn around(set: u128) -> (u128, u128) {
    let before = (set & set.wrapping_neg()).wrapping_sub(1);
    (before, !u128::MAX.checked_shr(set.leading_zeros()).unwrap_or(0))
}

impl<'a> Message<'a> {
    pub(super) fn new(text: &'a str) -> Message<'a> {
        Message::ignoring(text, 0)
    }

    /// The message without the words that other formats have `explained`, if enough are left.
    pub(super) fn rest(&self, explained: u128) -> Option<Message<'a>> {
        let left = members(self.own_words(!explained));
        let mut keywords = left.filter(|&index| !is_stop_word(self.subject.word(index)));
        keywords.nth(1).map(|_| Message::ignoring(self.subject.text, explained))
    }

    fn ignoring(text: &'a str, ignored: u128) -> Message<'a> {
        let subject = Subject::new(text);
        let (text, label) = (subject.text, label_length(subject.text));
        let (mut telling, mut like_values, mut keywords) = (0, 0, Vec::new());
        let mut seen = HashSet::default();
        for (index, range) in subject.words.iter().enumerate() {
            let (before, word, after) =
                (&text[..range.start], subject.word(index), &text[range.end..]);
            if is_number(word) || range.start < label || ignored >> index & 1 == 1 {
                continue;
            }
            telling |= 1 << index;
            let is_like_value = word.contains(|it: char| it.is_ascii_digit())
                || before.ends_with(['/', '\\', '.', '=', '-', '"'])
                || before.ends_with(" '")
                || after.starts_with(['/', '\\'])
                || after.strip_prefix('-').is_some_and(starts_with_digit);
            like_values |= u128::from(is_like_value) << index;
            // `cpu3` may come from `cpu%d`.
            let stem = word.split(|it: char| it.is_ascii_digit()).next().unwrap_or(word);
            for keyword in [word, stem].map(str::to_ascii_lowercase) {
                if !is_stop_word(&keyword) && seen.insert(keyword.clone()) {
                    keywords.push((keyword, index));
                }
            }
        }
        let words = members(telling).map(|index| subject.word(index));
        let stop_words = words.filter(|word| is_stop_word(word)).collect();
        Message { subject, telling, like_values, keywords, stop_words }
    }

    /// Whether it is a sentence with so few keywords that one value may spoil all its pairs.
    pub(super) fn is_mostly_stop_words(&self) -> bool {
        self.stop_words.len() >= self.keywords.len().max(2)
    }

    /// The most promising first.
    pub(super) fn features(&self) -> Vec<TextFeature> {
        let rarity_of = |index: usize| {
            let most = if self.like_values >> index & 1 == 1 { 1 } else { usize::MAX };
            (self.telling >> index & 1 == 1).then(|| rarity(self.subject.word(index)).min(most))
        };
        pairs_and_lone_words(self.subject.text, &self.subject.words, rarity_of)
    }

    /// The best pairs among `features`, and the keywords in any case, for a format with few pairs.
    pub(super) fn with_keywords(&self, features: &[TextFeature]) -> Vec<TextFeature> {
        let is_pair = |it: &&TextFeature| matches!(it.feature, Feature::Pair { .. });
        let pairs = features.iter().filter(is_pair).take(MOST_FEATURES / 2).cloned();
        let words = self.keywords.iter().map(|(word, index)| TextFeature {
            feature: Feature::FoldedWord(word.clone()),
            words: *index..index + 1,
            promise: rarity(word),
        });
        pairs
            .chain(self.after_conversions())
            .chain(self.before_conversion())
            .chain(words)
            .take(MOST_FEATURES)
            .collect()
    }

    /// The pairs that printf's `%s` and `%d` would make with the words after the first few values.
    fn after_conversions(&self) -> impl Iterator<Item = TextFeature> {
        let Subject { text, words, .. } = &self.subject;
        let own = members(self.own_words(!1));
        let pairs =
            own.filter(|&index| !is_stop_word(self.subject.word(index))).filter_map(|index| {
                let left = match self.subject.word(index - 1) {
                    word if is_number(word) => "d",
                    _ if self.like_values >> (index - 1) & 1 == 1 => "s",
                    _ => return None,
                };
                let marks = fathom_text::marks(&text[words[index - 1].end..words[index].start]);
                let right = self.subject.word(index).to_owned();
                let feature = Feature::Pair { left: left.to_owned(), marks, right };
                Some(TextFeature { feature, words: index - 1..index + 1, promise: 1 })
            });
        pairs.take(MOST_CONVERSIONS)
    }

    /// The pair that `%d` would make with the word before it, in a message that has few other words.
    fn before_conversion(&self) -> Option<TextFeature> {
        let Subject { text, words, .. } = &self.subject;
        let own = self.own_words(u128::MAX);
        let is_before_number =
            |&index: &usize| index + 1 < words.len() && is_number(self.subject.word(index + 1));
        let index =
            members(own).find(is_before_number).filter(|_| own.count_ones() <= FEW_WORDS)?;
        let between = &text[words[index].end..words[index + 1].start];
        let feature = Feature::Pair {
            left: self.subject.word(index).to_owned(),
            marks: fathom_text::marks(&format!("{between}%")),
            right: "d".to_owned(),
        };
        Some(TextFeature { feature, words: index..index + 1, promise: 1 })
    }

    /// Its first own word, as the start of a string.
    pub(super) fn opening(&self) -> Option<TextFeature> {
        let index = members(self.own_words(u128::MAX)).next()?;
        let word = Some(self.subject.word(index)).filter(|word| !is_stop_word(word))?;
        let feature = Feature::Opening(word.to_owned());
        Some(TextFeature { feature, words: index..index + 1, promise: 1 })
    }

    /// Whether a format with no other word than its first could [frame](Message::frames) it.
    pub(super) fn may_have_one_word(&self) -> bool {
        let own = self.own_words(u128::MAX);
        let is_set_off = |index: usize| {
            let after = &self.subject.text[self.subject.words[index].end..];
            after.trim_start().starts_with(|it: char| it.is_ascii_punctuation())
        };
        own.count_ones() <= 1 + FEW_IN_VALUES || members(own).next().is_some_and(is_set_off)
    }

    /// What a feature's weight is divided by. A value is often rare, and says nothing of its format.
    pub(super) fn discount(&self, feature: &TextFeature) -> u32 {
        let is_conversion = matches!(&feature.feature, Feature::Pair { left, .. } if left != self.subject.word(feature.words.start));
        let has_value = feature.words.clone().any(|index| self.like_values >> index & 1 == 1);
        if has_value && !is_conversion { 4 } else { 1 }
    }

    /// Whether a string holds a keyword, or a run of the stop words. Most do not, and are
    /// not parsed.
    pub(super) fn is_relevant(&self, text: &str) -> bool {
        let mut run = 0;
        fathom_text::words(text).any(|word| {
            let word = &text[fathom_text::word_after_escape(text, &word).unwrap_or(word)];
            let is_shared = self.stop_words.contains(&word);
            run = if is_shared { run + 1 } else { 0 };
            run >= TELLING_STOP_WORDS
                || self.keywords.iter().any(|(keyword, _)| keyword.eq_ignore_ascii_case(word))
        })
    }

    /// Those of `words` that are telling, and are not written as values are.
    pub(super) fn own_words(&self, words: u128) -> u128 {
        words & self.telling & !self.like_values
    }

    /// The telling words that a format holds.
    pub(super) fn held(&self, alignment: &Alignment) -> u128 {
        alignment.words & self.telling
    }

    /// How many telling words a format holds, and how many it might, which leaves out values.
    fn share(&self, alignment: &Alignment) -> (u32, u32) {
        let held = self.held(alignment);
        (held.count_ones(), (held | self.telling & !self.like_values).count_ones())
    }

    /// How many telling words stand before the format, and how many after it.
    fn unexplained(&self, alignment: &Alignment) -> [u32; 2] {
        let (before, after) = around(alignment.covered);
        [(alignment.starts_with_value, before), (alignment.ends_in_value, after)]
            .map(|(is_taken, side)| if is_taken { 0 } else { (self.telling & side).count_ones() })
    }

    /// Whether the format, with its values, is all of the message, and the message all of it.
    pub(super) fn is_whole(&self, alignment: &Alignment) -> bool {
        !alignment.is_cut && self.unexplained(alignment) == [0, 0]
    }

    /// The alignment's score, less what the words around the format cost. So a format comes before
    /// a longer string that is one of its values.
    pub(super) fn score(&self, alignment: &Alignment) -> i32 {
        let counted = self.unexplained(alignment).map(|count| count.min(MOST_UNEXPLAINED));
        alignment.score - UNEXPLAINED_WORD * counted.iter().sum::<u32>() as i32
    }

    /// Whether the text of `inner` is a value that `outer` sets off on both sides, with its own
    /// text or with quotes. One error that only ends in another does not.
    pub(super) fn encloses(&self, outer: &Alignment, inner: &Alignment) -> bool {
        let (before, _) = around(inner.covered);
        let first = inner.covered.trailing_zeros() as usize;
        let is_quoted = || {
            let start = self.subject.words.get(first).map_or(0, |word| word.start);
            outer.ends_in_value
                && (outer.covered << 1) >> first & 1 == 1
                && ends_in_opening_quote(&self.subject.text[..start])
        };
        !outer.is_cut
            && outer.words & inner.covered == 0
            && self.held(outer).count_ones() >= 2
            && self.held(outer) & before != 0
            && (inner.covered & !outer.covered == 0 || is_quoted())
    }

    /// Whether a format prints all of the message in its very case, and more than its few words
    /// speaks for it: two of its marks, its start at the message's start, and short values.
    pub(super) fn frames(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        let is_telling = |index| rarity(self.subject.word(index)) > COMMON;
        let signs = alignment.marks
            + usize::from(!alignment.starts_with_value)
            + usize::from(all - held <= FEW_IN_VALUES);
        self.is_whole(alignment)
            && !alignment.is_recased
            && signs >= 2
            && members(self.held(alignment)).any(is_telling)
    }

    /// Whether a format holds more of the words than it would by chance.
    pub(super) fn is_enough(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        let rarities = members(self.held(alignment)).map(|index| rarity(self.subject.word(index)));
        let rarities: Vec<usize> = rarities.filter(|&rarity| rarity > 0).collect();
        let is_most = 2 * held >= all;
        match rarities[..] {
            [] => held >= TELLING_STOP_WORDS && is_most && !alignment.is_cut,
            _ if alignment.is_cut => is_most && held >= 2 || held >= CONVINCING_WORDS,
            _ if held == all || is_most && self.is_whole(alignment) => true,
            [only] => held >= 2 && (is_most && only > COMMON || only >= RARE),
            _ => is_most || alignment.score >= 12 * BYTE && rarities.iter().any(|&it| it > COMMON),
        }
    }

    pub(super) fn is_convincing(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        held >= CONVINCING_WORDS
            || held == self.telling.count_ones()
            || held >= 3 && 2 * held >= all
    }

    pub(super) fn is_sentence(&self) -> bool {
        self.subject.text.starts_with(char::is_uppercase)
    }

    /// Whether a format explains so much of some plain words that they are no question.
    pub(super) fn is_beyond_doubt(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        let is_sentence = self.is_sentence();
        let fewest = 3 + u32::from(alignment.is_cut) - u32::from(is_sentence);
        held >= fewest && 4 * held >= 3 * all
            || 2 * held >= all && held >= if self.is_whole(alignment) { 4 } else { 6 }
            || 5 * held >= 3 * all
                && held >= 3
                && self.is_whole(alignment)
                && !alignment.starts_with_value
                && self.stop_words.is_empty()
            || is_sentence
                && 2 * held >= all
                && members(self.held(alignment)).all(|it| !is_stop_word(self.subject.word(it)))
                && held >= 2
                && !alignment.starts_with_value
                && self.frames(alignment)
    }
}
