//! `defs:` and `decls:`.

use fathom_query::{Field, Term, Value};
use fathom_store::{Lookup, Role, TermPattern};
use fathom_syntax::{Kind, KindSet};
use fathom_text::{Case, CharClass, classify};

use super::glob::{self, Glyph, Shape};
use super::{Outcome, Purpose, Search, content, phrase};
use crate::matching::Finder;

/// The marks that some language writes before a name.
pub(super) const SIGILS: &str = "$@%#&!";

/// Works out the names that no symbol has, which takes the resolver.
pub(crate) trait PastedNames {
    /// The name and the offset of each symbol from which TableGen pastes `name`.
    fn origins_of(&self, name: &str) -> crate::Result<Vec<(String, u32)>>;
}

/// The name that a `defs:` term asks for, if TableGen could have pasted it.
pub(super) fn plain_name(term: &Term) -> Option<&str> {
    let (Value::Plain(text) | Value::Quoted { text, .. }) = &term.value else { return None };
    let is_name = text.split("::").all(|part| !part.is_empty() && fathom_text::is_word(part));
    (term.field == Field::Defs && is_name).then_some(text)
}

/// The search for the symbols that [`PastedNames`] gave.
pub(super) fn pasted(origins: &[(String, u32)], chosen_kinds: Option<KindSet>) -> Option<Search> {
    if origins.is_empty() || chosen_kinds.is_some_and(|kinds| !kinds.contains(Kind::Record)) {
        return None;
    }
    let role = Role::Symbol(KindSet::matching(|kind| kind == Kind::Record));
    let named =
        |(name, _): &(String, u32)| Lookup::Term(TermPattern::whole(name, Case::Exact), role);
    let lookup = Lookup::Any(origins.iter().map(named).collect());
    Some(Search { lookup, is_exact: false, finder: Finder::SymbolsAt(origins.to_vec()) })
}

pub(super) fn all_of(kinds: KindSet) -> Search {
    search(TermPattern::any(), kinds, Vec::new())
}

/// `containers` has the nearest first.
pub(super) fn search(name: TermPattern, kinds: KindSet, containers: Vec<TermPattern>) -> Search {
    with_sigil(String::new(), name, kinds, containers)
}

/// Finds only the symbols that are written after `sigil`.
fn with_sigil(
    sigil: String,
    name: TermPattern,
    kinds: KindSet,
    containers: Vec<TermPattern>,
) -> Search {
    let named = Lookup::Term(name.clone(), Role::Symbol(kinds));
    let written = containers
        .iter()
        .filter(|container| container.folded_whole().is_some_and(fathom_text::is_word));
    let written: Vec<Lookup> =
        written.map(|container| Lookup::Term(container.clone(), Role::Word)).collect();
    let lookup = if written.is_empty() {
        named
    } else {
        Lookup::SameBlob([named].into_iter().chain(written).collect())
    };
    Search {
        lookup,
        is_exact: containers.is_empty() && sigil.is_empty(),
        finder: Finder::Symbol { sigil, name, kinds, containers },
    }
}

/// The searches, any of which satisfies a term of `defs:` or `decls:`.
pub(super) fn named(
    term: &Term,
    case: Case,
    chosen_kinds: Option<KindSet>,
    purpose: Purpose,
) -> Outcome<Vec<Search>> {
    let wants_declarations = term.field == Field::Decls;
    let kinds = KindSet::matching(|kind| match chosen_kinds {
        Some(chosen) => chosen.contains(kind) && (kind.is_declaration() || !wants_declarations),
        None => kind.is_declaration() == wants_declarations,
    });
    let lists_uses = purpose == Purpose::Listing && chosen_kinds.is_none();
    let glyphs = match glob::shape(term, case)? {
        Shape::Pattern(pattern) => {
            let uses = lists_uses.then(|| content::word(pattern.clone(), Role::Word, None));
            return Ok([search(pattern, kinds, Vec::new())].into_iter().chain(uses).collect());
        }
        Shape::Glyphs { glyphs, .. } => normalise(&glyphs),
    };

    // `a.b` may be a name, as in LLVM IR, or `b` in `a`.
    let mut searches = vec![search(glob::pattern(&glyphs, case, term)?, kinds, Vec::new())];
    let names = split_qualified(&glyphs);
    let Some((&name, containers)) = names.split_last() else { return Ok(searches) };
    let containers = containers.iter().rev().map(|glyphs| glob::pattern(glyphs, case, term));
    let containers: Vec<_> = containers.collect::<Outcome<_>>()?;
    if name.len() < glyphs.len() {
        searches.push(search(glob::pattern(name, case, term)?, kinds, containers.clone()));
    }
    // Symbols are stored without their sigils. Only a name can hold a dot after one: `@llvm.fma`.
    let mut spellings = vec![(&glyphs[..], Vec::new())];
    spellings.extend((name.len() < glyphs.len()).then_some((name, containers)));
    for (written, containers) in spellings {
        let sigils =
            written.iter().map_while(|glyph| glyph.char().filter(|it| SIGILS.contains(*it)));
        let sigil: String = sigils.collect();
        if (1..written.len()).contains(&sigil.len()) {
            let name = glob::pattern(&written[sigil.len()..], case, term)?;
            searches.push(with_sigil(sigil, name, kinds, containers));
        }
    }
    if lists_uses {
        searches.push(phrase::in_text(&phrase::split(name), 0, case, term)?);
    }
    Ok(searches)
}

fn is_wordlike(glyph: Glyph) -> bool {
    glyph.char().is_none_or(|character| {
        matches!(classify(character), CharClass::Word | CharClass::Unspaced)
    })
}

/// Spells a name as symbols are spelt: with no space but one between two words.
fn normalise(glyphs: &[Glyph]) -> Vec<Glyph> {
    let mut spelling: Vec<Glyph> = Vec::new();
    for piece in glyphs.split(|glyph| glyph.char().is_some_and(char::is_whitespace)) {
        if spelling
            .last()
            .zip(piece.first())
            .is_some_and(|(&before, &after)| is_wordlike(before) && is_wordlike(after))
        {
            spelling.push(Glyph::Char(' '));
        }
        spelling.extend(piece);
    }
    spelling
}

/// Cuts `A::b`, `a.b`, `a b` and `f()` into names. All from `operator` on is one.
fn split_qualified(glyphs: &[Glyph]) -> Vec<&[Glyph]> {
    let is_cut = |glyph: &Glyph| glyph.char().is_some_and(|character| ":. ()".contains(character));
    let operator: Vec<Glyph> = "operator".chars().map(Glyph::Char).collect();
    let starts_operator = |&start: &usize| {
        let rest = glyphs[start..]
            .strip_prefix(&operator[..])
            .filter(|_| start == 0 || is_cut(&glyphs[start - 1]));
        rest.and_then(<[Glyph]>::first)
            .is_some_and(|&next| !is_wordlike(next) && next != Glyph::Char(':'))
    };
    let (qualifier, operator) =
        glyphs.split_at((0..glyphs.len()).find(starts_operator).unwrap_or(glyphs.len()));
    qualifier.split(is_cut).chain([operator]).filter(|name| !name.is_empty()).collect()
}
