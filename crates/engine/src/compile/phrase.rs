//! Phrases: cutting them into words and marks, and choosing what to look up.

use fathom_index::{Lookup, Role, TermPattern};
use fathom_query::Term;
use fathom_text::{Case, CharClass, classify};

use super::glob::{self, Glyph};
use super::narrowing::SHORTEST_SELECTIVE;
use super::{Outcome, Search};
use crate::search::{Finder, Phrase, PhrasePart, Stream};

/// More lookups than this cost more than the reading that they save.
pub(super) const MOST_LOOKUPS: usize = 8;

/// One word, mark or quote of a phrase.
pub(super) type Piece<'a> = (CharClass, &'a [Glyph]);

/// Cuts glyphs as text is cut, a wildcard counting as part of a word.
pub(super) fn split(mut glyphs: &[Glyph]) -> Vec<Piece<'_>> {
    let class = |glyph: &Glyph| glyph.char().map(classify);
    let mut pieces = Vec::new();
    while let Some(first) = glyphs.first() {
        let run = |from: usize, joins: &dyn Fn(Option<CharClass>) -> bool| {
            from + glyphs[from..].iter().take_while(|glyph| joins(class(glyph))).count()
        };
        let wildcards = run(0, &|class| class.is_none());
        let (own_class, length) = match class(first) {
            Some(other @ (CharClass::Space | CharClass::Quote | CharClass::Mark)) => (other, 1),
            _ if glyphs.get(wildcards).and_then(class) == Some(CharClass::Unspaced) => {
                (CharClass::Word, run(wildcards + 1, &|class| class.is_none()))
            }
            _ => (CharClass::Word, run(0, &|class| matches!(class, None | Some(CharClass::Word)))),
        };
        if own_class != CharClass::Space {
            pieces.push((own_class, &glyphs[..length]));
        }
        glyphs = &glyphs[length..];
    }
    pieces
}

/// The words of a term that hold no wildcard.
pub(super) fn plain_words(term: &Term) -> Vec<String> {
    let glyphs = glob::glyphs(&term.value);
    let words = split(&glyphs).into_iter().filter(|&(class, _)| class == CharClass::Word);
    words.filter_map(|(_, glyphs)| glob::plain(glyphs)).collect()
}

/// A lookup that leads to one part of a phrase.
struct Lead {
    lookup: Lookup,
    part: usize,
    /// Longer text is rarer.
    strength: usize,
}

/// A phrase of at least one piece, anywhere in the text.
pub(super) fn in_text(pieces: &[Piece<'_>], slop: u32, case: Case, term: &Term) -> Outcome<Search> {
    let part = |&(class, glyphs): &Piece<'_>| {
        Ok(PhrasePart { class, pattern: glob::pattern(glyphs, case, term)? })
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
    let mut leads: Vec<Lead> =
        words.iter().map(|&index| word_lead(&parts, index, Role::Word)).collect();
    let mut pairs = Vec::new();
    let mut pair = |left: TermPattern, marks: TermPattern, part: usize| {
        let right = parts[part].pattern.clone();
        // A pair is rarer than either of its words, unless finding it means reading every word's pairs.
        let strength = if right.certain_length() == 0 {
            0
        } else {
            1 + left.certain_length() + right.certain_length()
        };
        pairs.push(Lead { lookup: Lookup::Pair { left, marks, right }, part, strength });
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
            leads.push(Lead { lookup: Lookup::Marks(run), part, strength });
        }
    }

    let is_one_pair =
        pairs.len() == 1 && pairs[0].strength > 0 && (words.len() == 1 || words[0] == 0);
    let is_exact = is_one_pair && !has_quotes && pairs[0].part + 1 == parts.len();
    // A pair says all that its right word does.
    pairs.retain(|pair| pair.strength > 0);
    leads.retain(|lead| pairs.iter().all(|pair| pair.part != lead.part));
    leads.extend(pairs);
    Ok(search(leads, is_exact, Phrase { parts, anchor: 0, slop, stream }))
}

/// A phrase in which only identifiers count.
pub(super) fn of_identifiers(patterns: Vec<TermPattern>, slop: u32) -> Search {
    let parts: Vec<PhrasePart> = patterns
        .into_iter()
        .map(|pattern| PhrasePart { class: CharClass::Word, pattern })
        .collect();
    let leads = (0..parts.len()).map(|index| word_lead(&parts, index, Role::Identifier)).collect();
    search(leads, false, Phrase { parts, anchor: 0, slop, stream: Stream::Identifiers })
}

fn word_lead(parts: &[PhrasePart], part: usize, role: Role) -> Lead {
    let pattern = &parts[part].pattern;
    Lead { lookup: Lookup::Term(pattern.clone(), role), part, strength: pattern.certain_length() }
}

/// Anchors `phrase` at its strongest lead. `is_exact` speaks of that one alone.
fn search(mut leads: Vec<Lead>, is_exact: bool, phrase: Phrase) -> Search {
    leads.sort_by_key(|lead| std::cmp::Reverse(lead.strength));
    let anchor = leads.first().map_or(0, |lead| lead.part);
    let is_worthwhile = |(place, lead): &(usize, Lead)| *place == 0 || lead.strength > 0;
    let lookups = leads.into_iter().enumerate().filter(is_worthwhile).map(|(_, lead)| lead.lookup);
    let lookup = Lookup::SameBlob(lookups.take(MOST_LOOKUPS).collect());
    Search { lookup, is_exact, finder: Finder::Phrase(Phrase { anchor, ..phrase }) }
}
