//! The fields that search content as words or as characters.

use fathom_query::{Error as Fault, Term, Value};
use fathom_store::{Lookup, Role, TermPattern};
use fathom_syntax::KindSet;
use fathom_text::{Case, CharClass};

use super::glob::{self, Glyph, Shape};
use super::{Outcome, Search, phrase, regex, symbols};
use crate::matching::Finder;

/// A term of `full:`. With `kinds`, a word means the symbols of that name.
pub(super) fn full(term: &Term, case: Case, kinds: Option<KindSet>) -> Outcome<Search> {
    let (glyphs, slop) = match glob::shape(term, case)? {
        Shape::Pattern(pattern) => return Ok(word(pattern, Role::Word, kinds)),
        Shape::Glyphs { glyphs, slop } => (glyphs, slop),
    };
    match &phrase::split(&glyphs)[..] {
        [] => Err(Fault::new("there is nothing in this phrase", term.span.clone())
            .with_hint("white space does not count in a phrase; text:\" \" finds it")),
        [(CharClass::Word, glyphs)] => {
            Ok(word(glob::pattern(glyphs, case, term)?, Role::Word, kinds))
        }
        pieces => phrase::in_text(pieces, slop, case, term),
    }
}

/// The searches, any of which satisfies a term of `refs:` in languages where the `reserved` words
/// are no identifiers.
pub(super) fn references(
    term: &Term,
    case: Case,
    kinds: Option<KindSet>,
    reserved: &[&str],
) -> Outcome<Vec<Search>> {
    let (glyphs, slop) = match glob::shape(term, case)? {
        Shape::Pattern(pattern) => return Ok(vec![word(pattern, Role::Identifier, kinds)]),
        Shape::Glyphs { glyphs, slop } => (glyphs, slop),
    };
    if let Some(search) = marked(&glyphs, case).filter(|_| kinds.is_none() && reserved.is_empty()) {
        return Ok(vec![search]);
    }
    let without = |dropped: &[&str]| {
        let is_kept =
            |glyphs: &[Glyph]| glob::plain(glyphs).is_none_or(|word| !dropped.contains(&&*word));
        let words = phrase::split(&glyphs)
            .into_iter()
            .filter(|&(class, glyphs)| class == CharClass::Word && is_kept(glyphs));
        let mut patterns: Vec<_> =
            words.map(|(_, glyphs)| glob::pattern(glyphs, case, term)).collect::<Outcome<_>>()?;
        Ok(match patterns.len() {
            0 | 1 => patterns.pop().map(|pattern| word(pattern, Role::Identifier, kinds)),
            _ => Some(phrase::of_identifiers(patterns, slop)),
        })
    };
    // `register` is a keyword, but with case ignored it also stands for the name `Register`.
    let as_names = (case == Case::Ignore && !reserved.is_empty()).then(|| without(&[]));
    [without(reserved)].into_iter().chain(as_names).filter_map(Outcome::transpose).collect()
}

/// For a term such as `valid?`, the search in which the `?` is the end of a name and no wildcard.
pub(super) fn predicate(term: &Term, case: Case, role: Role) -> Option<Search> {
    let glyphs = glob::glyphs(&term.value);
    let stem = glob::plain(glyphs.strip_suffix(&[Glyph::AnyOne])?)?;
    let stem = TermPattern::whole(Some(&*stem).filter(|it| fathom_text::is_word(it))?, case);
    Some(with_marks("", stem, "?", role))
}

/// For a name such as `$x` or `save!`, the search for that identifier where it has those marks.
fn marked(glyphs: &[Glyph], case: Case) -> Option<Search> {
    let text = glob::plain(glyphs)?;
    let rest = text.trim_start_matches(|it| symbols::SIGILS.contains(it));
    let stem = rest.trim_end_matches(['!', '?', '$']);
    let (sigil, suffix) = (&text[..text.len() - rest.len()], &rest[stem.len()..]);
    let is_marked = stem.len() < text.len() && !stem.is_empty() && fathom_text::is_word(stem);
    is_marked.then(|| with_marks(sigil, TermPattern::whole(stem, case), suffix, Role::Identifier))
}

fn with_marks(sigil: &str, stem: TermPattern, suffix: &str, role: Role) -> Search {
    let (sigil, suffix, is_code) = (sigil.into(), suffix.into(), role == Role::Identifier);
    let lookup = Lookup::Term(stem.clone(), role);
    Search { lookup, is_exact: false, finder: Finder::Marked { sigil, stem, suffix, is_code } }
}

/// A term of `text:` or `re:`.
pub(super) fn characters(term: &Term, case: Case) -> Outcome<Search> {
    match &term.value {
        Value::Regex(source) => regex::in_text(source, case, term),
        value => {
            let text = glob::plain(&glob::glyphs(value)).unwrap_or_default();
            regex::in_text(&regex_syntax::escape(&text), case, term)
        }
    }
}

pub(super) fn word(pattern: TermPattern, role: Role, kinds: Option<KindSet>) -> Search {
    if let Some(kinds) = kinds {
        return symbols::search(pattern, kinds, Vec::new());
    }
    let lookup = Lookup::Term(pattern.clone(), role);
    let finder =
        if role == Role::Identifier { Finder::Identifier(pattern) } else { Finder::Word(pattern) };
    Search { lookup, is_exact: true, finder }
}
