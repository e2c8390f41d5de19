//! How much of a text another holds, by the pairs of neighbouring tokens that they share.

use std::ops::Range;

use fathom_text::{CharClass, lexemes};
use foldhash::HashMap;

/// The share of its weight, in thousandths, that a stretch must have to count as the text.
const LEAST_SCORE: u32 = 550;
/// A text of fewer tokens is like too much else.
const FEWEST_TOKENS: usize = 5;
/// A longer word weighs no more, so that one name does not outweigh all the rest.
const HEAVIEST_WORD: usize = 8;

/// The pairs of neighbouring tokens of a text.
pub(super) struct Shingles<'a> {
    /// The number of each pair, in the order in which they first occur.
    numbers: HashMap<(&'a str, &'a str), usize>,
    /// By number: its weight, and how often the text has it.
    pairs: Vec<(usize, usize)>,
    token_count: usize,
}

/// A pair of the text, where another text has it.
struct Shared {
    number: usize,
    /// The number of its first token among all of the other text.
    token: usize,
    range: Range<usize>,
}

/// Quotes are left out, since chat programs and formatters change them.
fn pairs(text: &str) -> impl Iterator<Item = ((&str, &str), Range<usize>)> {
    let tokens = lexemes(text).filter(|(class, _)| *class != CharClass::Quote).map(|(_, it)| it);
    let mut previous: Option<Range<usize>> = None;
    tokens.filter_map(move |token| {
        let left = previous.replace(token.clone())?;
        Some(((&text[left.clone()], &text[token.clone()]), left.start..token.end))
    })
}

impl<'a> Shingles<'a> {
    pub(super) fn new(text: &'a str) -> Shingles<'a> {
        let mut shingles =
            Shingles { numbers: HashMap::default(), pairs: Vec::new(), token_count: 1 };
        for ((left, right), _) in pairs(text) {
            let number = *shingles.numbers.entry((left, right)).or_insert(shingles.pairs.len());
            if number == shingles.pairs.len() {
                let weight = left.len().min(HEAVIEST_WORD) + right.len().min(HEAVIEST_WORD);
                shingles.pairs.push((weight, 0));
            }
            shingles.pairs[number].1 += 1;
            shingles.token_count += 1;
        }
        shingles
    }

    /// The stretch of `text` that is most like this, if any is enough so, with its score.
    pub(super) fn best_in(&self, text: &str) -> Option<(u32, Range<usize>)> {
        if self.token_count < FEWEST_TOKENS {
            return None;
        }
        let shared = pairs(text).enumerate().filter_map(|(token, (pair, range))| {
            Some(Shared { number: *self.numbers.get(&pair)?, token, range })
        });
        let shared: Vec<Shared> = shared.collect();
        let longest = self.token_count * 3 / 2 + 4;
        let (mut counts, mut weight, mut first) = (vec![0; self.pairs.len()], 0, 0);
        let mut best = (0, 0..0);
        for (last, next) in shared.iter().enumerate() {
            let (own_weight, wanted) = self.pairs[next.number];
            counts[next.number] += 1;
            weight += if counts[next.number] <= wanted { own_weight } else { 0 };
            loop {
                let oldest = &shared[first];
                let (own_weight, wanted) = self.pairs[oldest.number];
                let is_spare = counts[oldest.number] > wanted;
                if !is_spare && next.token - oldest.token < longest {
                    break;
                }
                weight -= if is_spare { 0 } else { own_weight };
                counts[oldest.number] -= 1;
                first += 1;
            }
            if weight > best.0 {
                best = (weight, first..last + 1);
            }
        }
        let total: usize = self.pairs.iter().map(|(weight, count)| weight * count).sum();
        let (score, stretch) = ((best.0 * 1000 / total) as u32, &shared[best.1]);
        let range = start_of(stretch)?.range.start..stretch.last()?.range.end;
        (score >= LEAST_SCORE).then_some((score, range))
    }
}

/// Where the text starts in a stretch that may begin with a pair that is there by chance: at the
/// run of pairs that comes first in the text.
fn start_of(stretch: &[Shared]) -> Option<&Shared> {
    let first_half = &stretch[..stretch.len().div_ceil(2)];
    let runs = first_half.chunk_by(|a, b| a.token + 1 == b.token && a.number + 1 == b.number);
    let starts = runs.filter(|run| run.len() > 1 || run[0].number == 0).map(|run| &run[0]);
    starts.min_by_key(|start| start.number).or(stretch.first())
}
