//! Compares many versions of one file, hashing each line once.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use imara_diff::Token;

use super::{Hunk, compare, compare_plainly, indent_of};

/// Git leaves out a common tail in blocks of this size, and that decides where some hunks go.
const TAIL_BLOCK: usize = 1024;

/// The search for a version's lines in the last one may pass over that so many times.
const MOST_PASSES: usize = 64;

/// So many equal lines in a row are no chance, and show how far the last version has been followed.
const LEAST_RUN: usize = 8;

/// One version of a file, as the [`Differ`] that made it knows it. Only LF ends a line.
///
/// Two of them from one differ are equal if their texts are.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Lines {
    tokens: Arc<Vec<Token>>,
    /// The offset after each line.
    ends: Arc<Vec<usize>>,
}

impl Lines {
    pub fn len(&self) -> usize {
        self.tokens.len()
    }

    pub fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The offset of a line, or of the text's end for the line after the last.
    fn start(&self, line: usize) -> usize {
        line.checked_sub(1).map_or(0, |before| self.ends[before])
    }
}

/// Keeps one copy of each distinct line, and the whole text of the last version only.
#[derive(Default)]
pub struct Differ {
    distinct: Distinct,
    table: HashTable<Token>,
    hasher: foldhash::fast::RandomState,
    last: Lines,
    last_text: Vec<u8>,
}

impl Differ {
    pub fn lines(&mut self, text: &[u8]) -> Lines {
        self.take_lines(&mut text.to_vec())
    }

    /// Interns the lines of `text`, and leaves other bytes in its place.
    ///
    /// Where a line is also in the last version, those that go on as they do there are not hashed.
    pub(crate) fn take_lines(&mut self, text: &mut Vec<u8>) -> Lines {
        let (last, known) = (std::mem::take(&mut self.last), self.distinct.spans.len());
        let (mut tokens, mut ends) =
            (Vec::with_capacity(last.len()), Vec::with_capacity(last.len()));
        let (mut at, mut followed, mut steps_left) = (0, 0, MOST_PASSES * last.len());
        while at < text.len() {
            let rest = &text[at..];
            let length = memchr::memchr(b'\n', rest).map_or(rest.len(), |end| end + 1);
            let token = self.intern(&rest[..length]);
            let mut place = None;
            if (token.0 as usize) < known && steps_left > 0 {
                let (before, after) = last.tokens.split_at(followed);
                let distance = position(after, token)
                    .or_else(|| position(before, token).map(|found| after.len() + found));
                steps_left = steps_left.saturating_sub(distance.unwrap_or(last.len()));
                place = distance.map(|distance| (followed + distance) % last.len());
            }
            let Some(first) = place else {
                at += length;
                tokens.push(token);
                ends.push(at);
                continue;
            };
            let start = last.start(first);
            let common_end = start + common_length(rest, &self.last_text[start..]);
            // The last line may lack its LF, and then be only the start of one here.
            let whole = last.ends[first..last.len() - 1].partition_point(|&end| end <= common_end);
            let run = first..first + whole.max(1);
            tokens.extend_from_slice(&last.tokens[run.clone()]);
            ends.extend(last.ends[run.clone()].iter().map(|end| end - start + at));
            at += last.start(run.end) - start;
            if run.len() >= LEAST_RUN {
                followed = run.end;
            }
        }
        std::mem::swap(text, &mut self.last_text);
        self.last = Lines { tokens: tokens.into(), ends: ends.into() };
        self.last.clone()
    }

    /// The text of a line, counted from 0, with its end; empty past the last line.
    pub fn line(&self, lines: &Lines, line: usize) -> &[u8] {
        lines.tokens.get(line).map_or(&[], |&token| self.distinct.get(token))
    }

    /// The hunks that `git blame` and `git diff -U0` see.
    pub fn hunks(&self, old: &Lines, new: &Lines) -> Vec<Hunk> {
        let (old, new) = self.without_tail(old, new);
        compare(old, new, |token| indent_of(self.distinct.get(token)), &Default::default())
            .unwrap_or_default()
    }

    /// The hunks that `git log -L` sees, which pays no heed to indentation.
    pub(crate) fn plain_hunks(&self, old: &Lines, new: &Lines) -> Vec<Hunk> {
        let (old, new) = self.without_tail(old, new);
        compare_plainly(old, new)
    }

    fn intern(&mut self, line: &[u8]) -> Token {
        let Differ { distinct, table, hasher, .. } = self;
        let entry = table.entry(
            hasher.hash_one(line),
            |&token| distinct.get(token) == line,
            |&token| hasher.hash_one(distinct.get(token)),
        );
        match entry {
            hashbrown::hash_table::Entry::Occupied(known) => *known.get(),
            hashbrown::hash_table::Entry::Vacant(place) => *place.insert(distinct.push(line)).get(),
        }
    }

    /// Drops the lines that start within the whole blocks of the common tail.
    fn without_tail<'a>(&self, old: &'a Lines, new: &'a Lines) -> (&'a [Token], &'a [Token]) {
        let pairs = old.tokens.iter().rev().zip(new.tokens.iter().rev());
        let equal = pairs.clone().take_while(|(old, new)| old == new).count();
        let size = old.start(old.len());
        let mut common = size - old.start(old.len() - equal);
        if let Some((&old, &new)) = pairs.clone().nth(equal) {
            let ends = self.distinct.get(old).iter().rev().zip(self.distinct.get(new).iter().rev());
            common += ends.take_while(|(one, other)| one == other).count();
        }
        let blocks_start = size - (common - common % TAIL_BLOCK);
        let dropped =
            old.len().saturating_sub(old.ends.partition_point(|&it| it <= blocks_start) + 1);
        (&old.tokens[..old.len() - dropped], &new.tokens[..new.len() - dropped])
    }
}

/// Where `token` first is. Whole blocks are tested without a branch, which lets them be vectorised.
fn position(tokens: &[Token], token: Token) -> Option<usize> {
    const BLOCK: usize = 64;
    let has_it = |block: &[Token]| block.iter().fold(false, |found, &it| found | (it == token));
    let skipped = tokens.chunks(BLOCK).position(has_it)? * BLOCK;
    Some(skipped + tokens[skipped..].iter().position(|&it| it == token)?)
}

/// How many bytes two texts have in common at their starts.
fn common_length(one: &[u8], other: &[u8]) -> usize {
    const BLOCK: usize = 512;
    let blocks = one.chunks_exact(BLOCK).zip(other.chunks_exact(BLOCK));
    let skipped = blocks.take_while(|(one, other)| one == other).count() * BLOCK;
    let bytes = one[skipped..].iter().zip(&other[skipped..]);
    skipped + bytes.take_while(|(one, other)| one == other).count()
}

/// Lines one after the other, each named by its number.
#[derive(Default)]
struct Distinct {
    bytes: Vec<u8>,
    spans: Vec<(usize, usize)>,
}

impl Distinct {
    fn get(&self, token: Token) -> &[u8] {
        self.spans.get(token.0 as usize).map_or(&[], |&(start, end)| &self.bytes[start..end])
    }

    fn push(&mut self, line: &[u8]) -> Token {
        self.spans.push((self.bytes.len(), self.bytes.len() + line.len()));
        self.bytes.extend_from_slice(line);
        Token(self.spans.len() as u32 - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_line_feed_ends_a_line() {
        let mut differ = Differ::default();
        let lines = differ.lines(b"a\rb\r\nc");
        assert_eq!(lines.len(), 2);
        assert_eq!([0, 1, 2].map(|line| differ.line(&lines, line)), [&b"a\rb\r\n"[..], b"c", b""]);
    }

    #[test]
    fn the_last_version_does_not_change_the_outcome() {
        let mut random = fastrand::Rng::with_seed(2);
        let (mut differ, mut text) = (Differ::default(), Vec::new());
        for round in 0..2000 {
            let start = random.usize(..=text.len());
            let end = if round % 40 == 0 { text.len() } else { text.len().min(start + 9) };
            let added: Vec<_> =
                (0..random.usize(..200)).map(|_| b"ab\n"[random.usize(..3)]).collect();
            text.splice(start..end, added);
            let lines = differ.lines(&text);
            let found = (0..lines.len()).map(|line| differ.line(&lines, line));
            assert!(found.eq(text.split_inclusive(|&byte| byte == b'\n')));
            differ.lines(b"");
            assert_eq!(lines, differ.lines(&text));
        }
    }
}
