//! Unicode's composed form (NFC), in which `ü` is one character however it was stored.
//!
//! Text is stored and shown as it was written, and compared in composed form.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc, is_nfc_quick};

pub use unicode_normalization::char::is_combining_mark;

#[inline]
pub fn compose(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { text.nfc().collect() }
}

/// Whether composing may replace `character`, move it, or join it to the one before.
pub fn may_compose(character: char) -> bool {
    canonical_combining_class(character) != 0
        || is_nfc_quick(std::iter::once(character)) != IsNormalized::Yes
}

/// The NFC form of a text, with a map of offsets back to the original. Text that is already in NFC
/// is not copied.
#[derive(Clone, Debug, Default)]
pub struct Composition {
    text: String,
    changes: Vec<ChangedRange>,
}

/// A run of characters that normalisation changed, as a range in each form.
#[derive(Clone, Debug)]
struct ChangedRange {
    written: Range<u32>,
    composed: Range<u32>,
}

impl Composition {
    /// Both forms of `written` must be shorter than 4 GiB.
    pub fn of(written: &str) -> Composition {
        let (mut composition, mut copied, mut composed) =
            (Composition::default(), 0, String::new());
        let Composition { text, changes } = &mut composition;
        for cluster in clusters(written) {
            composed.clear();
            composed.extend(written[cluster.clone()].nfc());
            // The unchanged prefix is left out, so that a changed range never includes a line end.
            let mut pairs = composed.char_indices().zip(written[cluster.clone()].chars());
            let Some(((same, _), _)) = pairs.find(|&((_, new), old)| new != old) else { continue };
            text.push_str(&written[copied..cluster.start + same]);
            let start = text.len() as u32;
            text.push_str(&composed[same..]);
            changes.push(ChangedRange {
                written: (cluster.start + same) as u32..cluster.end as u32,
                composed: start..text.len() as u32,
            });
            copied = cluster.end;
        }
        if !changes.is_empty() {
            text.push_str(&written[copied..]);
        }
        composition
    }

    /// Whether the text was in composed form already.
    pub fn is_unchanged(&self) -> bool {
        self.changes.is_empty()
    }

    /// The composed text. `written` must be the text that was given to [`Composition::of`].
    #[inline]
    pub fn text<'a>(&'a self, written: &'a str) -> &'a str {
        if self.changes.is_empty() { written } else { &self.text }
    }

    /// The written characters that make up `range` of the composed text.
    #[inline]
    pub fn to_written(&self, range: Range<usize>) -> Range<usize> {
        if self.changes.is_empty() {
            return range;
        }
        self.translate(range, |change| (&change.composed, &change.written))
    }

    /// The composed characters that stand for `range` of the written text.
    pub fn to_composed(&self, range: Range<usize>) -> Range<usize> {
        self.translate(range, |change| (&change.written, &change.composed))
    }

    /// Maps `range` from one form to the other. An end inside a changed range moves outwards.
    fn translate(
        &self,
        range: Range<usize>,
        sides: fn(&ChangedRange) -> (&Range<u32>, &Range<u32>),
    ) -> Range<usize> {
        let move_offset = |offset: u32, within_change: fn(&Range<u32>) -> u32| {
            let earlier = self.changes.partition_point(|change| sides(change).0.start < offset);
            let moved = match self.changes[..earlier].last().map(sides) {
                None => offset,
                Some((from, to)) if offset < from.end => within_change(to),
                Some((from, to)) => to.end + (offset - from.end),
            };
            moved as usize
        };
        move_offset(range.start as u32, |to| to.start)..move_offset(range.end as u32, |to| to.end)
    }
}

/// Each run of characters that may compose, with its base character. NFC changes nothing else.
fn clusters(text: &str) -> impl Iterator<Item = Range<usize>> {
    let first_from = |mut offset: usize| loop {
        offset += Encoding::ascii_valid_up_to(&text.as_bytes()[offset..]);
        let character = text[offset..].chars().next()?;
        if may_compose(character) {
            let length = text[offset..].find(|next| !may_compose(next));
            let start = text.floor_char_boundary(offset.saturating_sub(1));
            return Some(start..length.map_or(text.len(), |length| offset + length));
        }
        offset += character.len_utf8();
    };
    std::iter::successors(first_from(0), move |last| first_from(last.end))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composing_by_clusters_gives_what_composing_the_whole_does() {
        let pieces = [
            "", "e", "é", "\n", "=", "か", "\u{301}", "\u{323}", "\u{338}", "\u{3099}", "\u{1112}",
            "\u{1161}", "\u{11ab}", "\u{212b}", "\u{958}",
        ];
        for a in pieces {
            for b in pieces {
                for text in pieces.map(|c| [a, b, c, a].concat()) {
                    assert_eq!(Composition::of(&text).text(&text), compose(&text), "{text:?}");
                }
            }
        }
    }

    #[test]
    fn offsets_lead_from_each_form_to_the_other() {
        let written = "Pru\u{308}fung か\u{3099}\nla\u{308}uft";
        let composition = Composition::of(written);
        let composed = composition.text(written);
        for (piece, as_written) in
            [("ü", "u\u{308}"), ("fung ", "fung "), ("が\n", "か\u{3099}\n"), ("uft", "uft")]
        {
            let start = composed.find(piece).unwrap();
            let range = composition.to_written(start..start + piece.len());
            assert_eq!(&written[range.clone()], as_written);
            assert_eq!(composition.to_composed(range), start..start + piece.len());
        }
    }
}
