//! Differences between texts: the lines as Git finds them, and the words within those lines.

mod differ;
mod words;

use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_text::LineTable;
use imara_diff::{Algorithm, Diff, IndentHeuristic, IndentLevel, Interner, Token};

pub use differ::{Differ, Lines};
pub use words::{Pair, pair_lines};

/// Myers' algorithm takes more than linear time, so it sees at most this many lines of a side.
const WINDOW: usize = 1 << 17;

const TAB_WIDTH: u8 = 8;

/// Lines of the old text that gave way to lines of the new one, counted from 0.
///
/// One side may be empty. At least one unchanged line stands between two hunks.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Hunk {
    pub old: Range<u32>,
    pub new: Range<u32>,
}

/// The hunks of `git diff`, for lines that LF, CRLF or a lone CR ends.
///
/// A line's end is part of it, so a line changes when its end does.
pub fn hunks(old: &str, new: &str) -> Vec<Hunk> {
    hunks_until(old, new, &Default::default()).unwrap_or_default()
}

/// The [`hunks`] between two texts, or `None` if the comparison was cancelled.
pub fn hunks_until(old: &str, new: &str, cancellation: &CancellationToken) -> Option<Vec<Hunk>> {
    let mut interner = Interner::new(old.len() / 32);
    let [old, new] = [old, new].map(|text| {
        let table = LineTable::new(text);
        let start = |line| table.start(line).unwrap_or(text.len());
        let lines = (0..table.len()).map(|line| &text[start(line)..start(line + 1)]);
        lines.map(|line| interner.intern(line)).collect::<Vec<_>>()
    });
    compare(&old, &new, |token| indent_of(interner[token].as_bytes()), cancellation)
}

fn indent_of(line: &[u8]) -> IndentLevel {
    IndentLevel::for_ascii_line(line.iter().copied(), TAB_WIDTH)
}

/// Git's default: a hunk that could stand in several places goes where indentation suggests.
fn compare(
    old: &[Token],
    new: &[Token],
    indent: impl Fn(Token) -> IndentLevel,
    cancellation: &CancellationToken,
) -> Option<Vec<Hunk>> {
    in_windows(old, new, WINDOW, cancellation, |diff, old, new| {
        diff.postprocess_with(old, new, IndentHeuristic::new(&indent));
    })
}

/// Puts a hunk that could stand in several places in the last of them.
fn compare_plainly(old: &[Token], new: &[Token]) -> Vec<Hunk> {
    let slide = |diff: &mut Diff, old: &[Token], new: &[Token]| {
        diff.postprocess_with(old, new, imara_diff::NoSliderHeuristic);
    };
    in_windows(old, new, WINDOW, &Default::default(), slide).unwrap_or_default()
}

fn in_windows(
    old: &[Token],
    new: &[Token],
    window: usize,
    cancellation: &CancellationToken,
    slide: impl Fn(&mut Diff, &[Token], &[Token]),
) -> Option<Vec<Hunk>> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut diff = Diff::default();
    let (mut old_at, mut new_at) = (0, 0);
    while old_at < old.len() || new_at < new.len() {
        if cancellation.is_cancelled() {
            return None;
        }
        let (old_end, new_end) = (old.len().min(old_at + window), new.len().min(new_at + window));
        let is_last = (old_end, new_end) == (old.len(), new.len());
        let (old_part, new_part) = (&old[old_at..old_end], &new[new_at..new_end]);
        // Only the histogram algorithm asks for the number of distinct tokens.
        diff.compute_with(Algorithm::Myers, old_part, new_part, 0);
        slide(&mut diff, old_part, new_part);

        let (old_base, new_base) = (old_at as u32, new_at as u32);
        (old_at, new_at) = (old_end, new_end);
        for imara_diff::Hunk { before, after } in diff.hunks() {
            let old = old_base + before.start..old_base + before.end;
            let new = new_base + after.start..new_base + after.end;
            // Hunks near the window's end may be its own doing, so the next one starts there.
            if !is_last && before.start.max(after.start) as usize > window / 2 {
                (old_at, new_at) = (old.start as usize, new.start as usize);
                break;
            }
            match hunks.last_mut() {
                Some(last) if last.old.end == old.start => {
                    (last.old.end, last.new.end) = (old.end, new.end);
                }
                _ => hunks.push(Hunk { old, new }),
            }
        }
    }
    Some(hunks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_ends_a_line_and_is_part_of_it() {
        assert_eq!(hunks("a\rb\r\nc\n", "a\rB\r\nc\n"), [Hunk { old: 1..2, new: 1..2 }]);
        assert_eq!(hunks("a\nb", "a\nb\n"), [Hunk { old: 1..2, new: 1..2 }]);
        assert_eq!(hunks("", "a\n"), [Hunk { old: 0..0, new: 0..1 }]);
        assert_eq!(hunks("", ""), []);
    }

    #[test]
    fn windows_keep_small_changes_small() {
        let old: Vec<_> = (0..100).map(Token).collect();
        let mut new = old.clone();
        new.remove(90);
        new.splice(3..3, [Token(200), Token(201)]);
        let found = in_windows(&old, &new, 16, &Default::default(), |_, _, _| ()).unwrap();
        assert_eq!(found, [Hunk { old: 3..3, new: 3..5 }, Hunk { old: 90..91, new: 92..92 }]);
    }

    #[test]
    fn hunks_from_windows_turn_the_old_text_into_the_new() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let [old, new] = [(); 2].map(|()| {
                (0..random.usize(..60)).map(|_| Token(random.u32(..5))).collect::<Vec<_>>()
            });
            let found = in_windows(&old, &new, 8, &Default::default(), |_, _, _| ()).unwrap();
            assert!(found.is_sorted_by(|one, next| one.old.end < next.old.start));
            let mut patched = old.clone();
            for hunk in found.iter().rev() {
                let added = &new[hunk.new.start as usize..hunk.new.end as usize];
                patched.splice(hunk.old.start as usize..hunk.old.end as usize, added.to_vec());
            }
            assert_eq!(patched, new);
        }
    }
}
