//! Compares many versions of one file, hashing each line once.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use imara_diff::Token;

use super::{Hunk, compare, compare_plainly, indent_of};

/// Git leaves out a common tail in blocks of this size, and that decides where some hunks go.
const TAIL_BLOCK: usize = 1024;

/// One version of a file, as the [`Differ`] that made it knows it. Only LF ends a line.
///
/// Two of them from one differ are equal if their texts are.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub struct Lines(Vec<Token>);

impl Lines {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Keeps one copy of each distinct line, so that a version costs four bytes a line.
#[derive(Default)]
pub struct Differ {
    distinct: Distinct,
    table: HashTable<Token>,
    hasher: foldhash::fast::RandomState,
}

impl Differ {
    pub fn lines(&mut self, text: &[u8]) -> Lines {
        self.lines_like(text, &Lines::default())
    }

    /// Interns the lines of `text`, hashing only those that do not go on as in `similar`.
    pub fn lines_like(&mut self, mut text: &[u8], similar: &Lines) -> Lines {
        let mut tokens = Vec::with_capacity(similar.len());
        let mut expected = similar.0.as_slice();
        while !text.is_empty() {
            if let [token, rest @ ..] = expected
                && let line @ [.., b'\n'] = self.distinct.get(*token)
                && let Some(after) = text.strip_prefix(line)
            {
                tokens.push(*token);
                (text, expected) = (after, rest);
                continue;
            }
            let length = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
            let token = self.intern(&text[..length]);
            tokens.push(token);
            text = &text[length..];
            // A wrong guess costs only hashing, and so does a change too long to see across.
            if let Some(skipped) = expected.iter().take(64).position(|&other| other == token) {
                expected = &expected[skipped + 1..];
            }
        }
        Lines(tokens)
    }

    /// The text of a line, counted from 0, with its end; empty past the last line.
    pub fn line(&self, lines: &Lines, line: usize) -> &[u8] {
        lines.0.get(line).map_or(&[], |&token| self.distinct.get(token))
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
        let Differ { distinct, table, hasher } = self;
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
        let mut common = 0;
        for (&old, &new) in old.0.iter().rev().zip(new.0.iter().rev()) {
            let line = self.distinct.get(old);
            if old != new {
                let ends = line.iter().rev().zip(self.distinct.get(new).iter().rev());
                common += ends.take_while(|(one, other)| one == other).count();
                break;
            }
            common += line.len();
        }
        let blocks = common - common % TAIL_BLOCK;
        let mut length = 0;
        let within = old.0.iter().rev().take_while(|&&token| {
            length += self.distinct.get(token).len();
            length < blocks
        });
        let dropped = within.count();
        (&old.0[..old.len() - dropped], &new.0[..new.len() - dropped])
    }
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
    fn a_similar_version_does_not_change_the_outcome() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut differ = Differ::default();
        let mut similar = Lines::default();
        for _ in 0..500 {
            let text: Vec<_> =
                (0..random.usize(..30)).map(|_| b"ab\n"[random.usize(..3)]).collect();
            similar = differ.lines_like(&text, &similar);
            assert_eq!(similar, differ.lines(&text));
        }
    }
}
