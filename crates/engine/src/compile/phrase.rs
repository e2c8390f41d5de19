//! Phrases: cutting them into words and marks, and choosing what to look up.

use fathom_query::Term;
use fathom_store::{Lookup, Role, TermPattern};
use fathom_text::{Case, CharClass, classify, straight_quote};

use super::glob::{self, Glyph};
use super::narrowing::SHORTEST_SELECTIVE;
use super::{Outcome, Search};
use crate::matching::{Finder, Phrase, PhrasePart, Stream};

/// More lookups than this cost more than the reading that they save.
pub(super) const MOST_LOOKUPS: usize = 8;

/// One word, mark or quote of a phrase.
pub(super) type Piece<'a> = (CharClass, &'a [Glyph]);

/// Cuts glyphs as text is cut, a wildcard counting as part of a word. Next to a character that is
/// a word by itself, it is another word; only a `*` at either end is not.
pub(super) fn split(mut glyphs: &[Glyph]) -> Vec<Piece<'_>> {
    let class = |glyph: &Glyph| glyph.char().map_or(CharClass::Word, classify);
    let is_unspaced = |glyph: &Glyph| class(glyph) == CharClass::Unspaced;
    if matches!(glyphs, [Glyph::AnyRun, next, ..] if is_unspaced(next)) {
        glyphs = &glyphs[1..];
    }
    if matches!(glyphs, [.., before, Glyph::AnyRun] if is_unspaced(before)) {
        glyphs = &glyphs[..glyphs.len() - 1];
    }
    let pieces = glyphs.chunk_by(|a, b| class(a) == CharClass::Word && class(b) == CharClass::Word);
    let classified = pieces.filter_map(|piece| match class(&piece[0]) {
        CharClass::Space => None,
        CharClass::Unspaced => Some((CharClass::Word, piece)),
        other => Some((other, piece)),
    });
    classified.collect()
}

/// The words of a term that hold no wildcard.
pub(super) fn plain_words(term: &Term) -> Vec<String> {
    let glyphs = glob::glyphs(&term.value);
    let words = split(&glyphs).into_iter().filter(|&(class, _)| class == CharClass::Word);
    words.filter_map(|(_, glyphs)| glob::plain(glyphs)).collect()
}

/// A lookup that leads to one part of a phrase.
struct PartLookup {
    lookup: Lookup,
    part: usize,
    /// Longer text is rarer.
    strength: usize,
}

/// A phrase of at least one piece, anywhere in the text.
pub(super) fn in_text(pieces: &[Piece<'_>], slop: u32, case: Case, term: &Term) -> Outcome<Search> {
    let part = |&(class, glyphs): &Piece<'_>| {
        let pattern = match glyphs.first().and_then(|first| straight_quote(first.char()?)) {
            Some(quote) => TermPattern::whole(quote, Case::Exact),
            None => glob::pattern(glyphs, case, term)?,
        };
        Ok(PhrasePart { class, pattern })
    };
    let parts: Vec<PhrasePart> = pieces.iter().map(part).collect::<Outcome<_>>()?;
    let has_quotes = pieces.iter().any(|&(class, _)| class == CharClass::Quote);
    let stream = if has_quotes { Stream::Everything } else { Stream::WordsAndMarks };
    let words: Vec<usize> =
        (0..parts.len()).filter(|&index| parts[index].class == CharClass::Word).collect();

    let marks = |range: std::ops::Range<usize>| {
        let marks = pieces[range].iter().filter(|&&(class, _)| class == CharClass::Mark);
        marks.filter_map(|(_, glyphs)| glob::plain(glyphs)).collect::<String>()
    };
    let mut lookups: Vec<PartLookup> =
        words.iter().map(|&index| word_lookup(&parts, index, Role::Word)).collect();
    let mut pairs = Vec::new();
    let mut pair = |left: TermPattern, marks: TermPattern, part: usize| {
        let right = parts[part].pattern.clone();
        // A pair is rarer than its words, unless finding it means reading every word's pairs.
        let strength = if right.certain_length() == 0 {
            0
        } else {
            1 + left.certain_length() + right.certain_length()
        };
        pairs.push(PartLookup { lookup: Lookup::Pair { left, marks, right }, part, strength });
    };

    if slop == 0 {
        for neighbours in words.windows(2) {
            let between = TermPattern::whole(&marks(neighbours[0]..neighbours[1]), Case::Exact);
            pair(parts[neighbours[0]].pattern.clone(), between, neighbours[1]);
        }
        if let Some(&first) =
            words.first().filter(|&&first| words.len() == 1 && !marks(0..first).is_empty())
        {
            pair(
                TermPattern::any(),
                TermPattern::partial(&marks(0..first), Case::Exact, true, false),
                first,
            );
        }
        let tail = words.last().map_or(0, |last| last + 1);
        if let Some(part) = (tail..parts.len()).find(|&index| parts[index].class == CharClass::Mark)
        {
            let run = TermPattern::partial(
                &marks(tail..parts.len()),
                Case::Exact,
                words.is_empty(),
                true,
            );
            // A short run is the start of so many others that reading them all does not pay.
            let strength = usize::from(run.certain_length() >= SHORTEST_SELECTIVE);
            lookups.push(PartLookup { lookup: Lookup::Marks(run), part, strength });
        }
    }

    // A pair's left word is not asked about if any will do, so there may be none.
    let starts_with_word = words.first() == Some(&0) && parts[0].pattern.certain_length() > 0;
    let is_one_pair =
        pairs.len() == 1 && pairs[0].strength > 0 && (words.len() == 1 || starts_with_word);
    let is_exact = is_one_pair && !has_quotes && pairs[0].part + 1 == parts.len();
    // A pair says all that its right word does.
    pairs.retain(|pair| pair.strength > 0);
    lookups.retain(|lead| pairs.iter().all(|pair| pair.part != lead.part));
    lookups.extend(pairs);
    Ok(search(lookups, is_exact, Phrase { parts, anchor: 0, slop, stream, boundaries: &[] }))
}

/// A phrase in which only identifiers count.
pub(super) fn of_identifiers(patterns: Vec<TermPattern>, slop: u32) -> Search {
    let parts: Vec<PhrasePart> = patterns
        .into_iter()
        .map(|pattern| PhrasePart { class: CharClass::Word, pattern })
        .collect();
    let lookups =
        (0..parts.len()).map(|index| word_lookup(&parts, index, Role::Identifier)).collect();
    search(
        lookups,
        false,
        Phrase { parts, anchor: 0, slop, stream: Stream::Identifiers, boundaries: &[] },
    )
}

fn word_lookup(parts: &[PhrasePart], part: usize, role: Role) -> PartLookup {
    let pattern = &parts[part].pattern;
    PartLookup {
        lookup: Lookup::Term(pattern.clone(), role),
        part,
        strength: pattern.certain_length(),
    }
}

/// Anchors `phrase` at its strongest lookup. `is_exact` speaks of that lookup alone.
fn search(mut lookups: Vec<PartLookup>, is_exact: bool, phrase: Phrase) -> Search {
    lookups.sort_by_key(|lead| std::cmp::Reverse(lead.strength));
    let anchor = lookups.first().map_or(0, |lead| lead.part);
    let is_worthwhile = |(place, lead): &(usize, PartLookup)| *place == 0 || lead.strength > 0;
    let lookups =
        lookups.into_iter().enumerate().filter(is_worthwhile).map(|(_, lead)| lead.lookup);
    let lookup = Lookup::SameBlob(lookups.take(MOST_LOOKUPS).collect());
    Search { lookup, is_exact, finder: Finder::Phrase(Phrase { anchor, ..phrase }) }
}
