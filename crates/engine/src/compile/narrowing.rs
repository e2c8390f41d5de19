//! Derives from a regex what the postings can be asked. It may ask too little, and never too much.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::{Lookup, Role, TermPattern};
use fathom_text::{
    Case, CharClass, LazyRegex, UNSPACED_SCRIPTS, classify, fold, fold_char, marks, may_compose,
    words,
};
use regex_syntax::hir::{Class, ClassUnicode, Hir, HirKind, Look};

use super::phrase::MOST_LOOKUPS;

/// With less text than a trigram, a pattern has to try most of the dictionary.
pub(super) const SHORTEST_SELECTIVE: usize = 3;
/// Past this many alternatives, fragments cost more to check than they save.
const MOST_ALTERNATIVES: usize = 64;

/// One member of a concatenation.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    /// A class of the cases of one character, with that character folded.
    Cases(char, &'a Hir),
    Other(&'a Hir),
}

impl Atom<'_> {
    fn char(&self) -> Option<char> {
        match *self {
            Atom::Char(character) | Atom::Cases(character, _) => Some(character),
            Atom::Other(_) => None,
        }
    }

    fn to_hir(self) -> Hir {
        match self {
            Atom::Char(character) => Hir::literal(character.to_string().into_bytes()),
            Atom::Cases(_, hir) | Atom::Other(hir) => hir.clone(),
        }
    }

    /// Whether it matches nothing but word characters.
    fn is_within_word(&self) -> bool {
        match *self {
            Atom::Char(character) => classify(character) == CharClass::Word,
            Atom::Cases(_, hir) | Atom::Other(hir) => leaves_all(hir, &|leaf| match leaf {
                HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0)
                    .chars()
                    .all(|character| classify(character) == CharClass::Word),
                HirKind::Class(Class::Unicode(class)) => without_words(class).ranges().is_empty(),
                _ => false,
            }),
        }
    }

    /// Whether a word character beside it is the first or last of its word.
    fn ends_word(&self) -> bool {
        let is_no_word = |character| !regex_syntax::is_word_character(character);
        let hir = match *self {
            Atom::Char(character) => return is_no_word(character),
            Atom::Cases(..) => return false,
            Atom::Other(hir) => hir,
        };
        if let HirKind::Look(look) = hir.kind() {
            use Look::*;
            return matches!(look, Start | End | StartLF | EndLF | StartCRLF | EndCRLF)
                || matches!(look, WordUnicode | WordStartUnicode | WordEndUnicode)
                || matches!(look, WordStartHalfUnicode | WordEndHalfUnicode);
        }
        hir.properties().minimum_len() > Some(0)
            && leaves_all(hir, &|leaf| match leaf {
                HirKind::Literal(text) => {
                    str::from_utf8(&text.0).is_ok_and(|text| text.chars().all(is_no_word))
                }
                HirKind::Class(Class::Unicode(class)) => without_words(class) == *class,
                _ => false,
            })
    }
}

/// Whether more of a word may stand before, and after, the match of some atoms.
#[derive(Clone, Copy)]
struct Open {
    start: bool,
    end: bool,
}

impl Open {
    const BOTH: Open = Open { start: true, end: true };
}

/// The longest runs of `atoms` that pass `is_member`, each with what its neighbours leave open.
fn runs<'h>(
    atoms: &[Atom<'h>],
    is_member: fn(&Atom<'h>) -> bool,
) -> impl Iterator<Item = (Range<usize>, Open)> {
    let is_open =
        |index: Option<usize>| !index.and_then(|it| atoms.get(it)).is_some_and(Atom::ends_word);
    let mut next = 0;
    let ranges = atoms.split(move |atom| !is_member(atom)).map(move |run| {
        let range = next..next + run.len();
        next = range.end + 1;
        range
    });
    ranges.filter(|range| !range.is_empty()).map(move |Range { start, end }| {
        (start..end, Open { start: is_open(start.checked_sub(1)), end: is_open(Some(end)) })
    })
}

fn leaves_all(hir: &Hir, holds: &dyn Fn(&HirKind) -> bool) -> bool {
    match hir.kind() {
        HirKind::Empty => true,
        leaf @ (HirKind::Literal(_) | HirKind::Class(_) | HirKind::Look(_)) => holds(leaf),
        other => other.subs().iter().all(|member| leaves_all(member, holds)),
    }
}

fn without_words(class: &ClassUnicode) -> ClassUnicode {
    static WORD: std::sync::LazyLock<Option<ClassUnicode>> =
        std::sync::LazyLock::new(|| match regex_syntax::parse(r"\w").map(Hir::into_kind) {
            Ok(HirKind::Class(Class::Unicode(class))) => Some(class),
            _ => None,
        });
    let mut rest = class.clone();
    WORD.iter().for_each(|word| rest.difference(word));
    rest
}

/// Whether `hir` may match a character that is a word by itself.
fn reaches_unspaced(hir: &Hir) -> bool {
    !leaves_all(hir, &|leaf| match leaf {
        HirKind::Class(Class::Unicode(class)) => class.iter().all(|range| {
            UNSPACED_SCRIPTS
                .iter()
                .all(|script| range.end() < *script.start() || range.start() > *script.end())
        }),
        _ => true,
    })
}

fn atoms(hir: &Hir) -> Vec<Atom<'_>> {
    match hir.kind() {
        HirKind::Empty => Vec::new(),
        HirKind::Literal(literal) => match str::from_utf8(&literal.0) {
            Ok(text) => text.chars().map(Atom::Char).collect(),
            Err(_) => vec![Atom::Other(hir)],
        },
        HirKind::Class(Class::Unicode(class)) => {
            vec![folded_member(class).map_or(Atom::Other(hir), |folded| Atom::Cases(folded, hir))]
        }
        HirKind::Capture(capture) => atoms(&capture.sub),
        HirKind::Concat(members) => members.iter().flat_map(atoms).collect(),
        _ => vec![Atom::Other(hir)],
    }
}

/// What all members of `class` fold to, if they are letters and fold alike.
fn folded_member(class: &ClassUnicode) -> Option<char> {
    let mut members = class.ranges().iter().flat_map(|range| range.start()..=range.end());
    let folded = fold_char(members.clone().next()?);
    members
        .all(|member| fold_char(member) == folded && classify(member) == CharClass::Word)
        .then_some(folded)
}

/// A run of atoms that are characters.
struct Text {
    text: String,
    case: Case,
    open: Open,
    first_atom: usize,
}

fn texts(atoms: &[Atom<'_>]) -> Vec<Text> {
    let text = |(range, open): (Range<usize>, Open)| {
        let (first_atom, run) = (range.start, &atoms[range]);
        let is_exact = run.iter().all(|atom| matches!(atom, Atom::Char(_)));
        let case = if is_exact { Case::Exact } else { Case::Ignore };
        Text { text: run.iter().filter_map(Atom::char).collect(), case, open, first_atom }
    };
    runs(atoms, |atom| atom.char().is_some()).map(text).collect()
}

/// The folded text that every match starts with.
pub(super) fn prefix(hir: &Hir) -> String {
    atoms(hir).iter().map_while(Atom::char).map(fold_char).collect()
}

/// The folded text that every match ends with.
pub(super) fn suffix(hir: &Hir) -> String {
    let backwards: Vec<char> = atoms(hir).iter().rev().map_while(Atom::char).collect();
    backwards.into_iter().rev().map(fold_char).collect()
}

/// Alternatives, of which every match holds all the folded fragments of one.
pub(super) fn fragments(hir: &Hir) -> Vec<Vec<String>> {
    let atoms = atoms(hir);
    let mut alternatives =
        vec![texts(&atoms).iter().map(|it| fold(&it.text).into_owned()).collect::<Vec<_>>()];
    for atom in atoms {
        let Atom::Other(member) = atom else { continue };
        let inner: Vec<Vec<String>> = branches(member).iter().flat_map(fragments).collect();
        if !inner.is_empty() && alternatives.len() * inner.len() <= MOST_ALTERNATIVES {
            let joined = alternatives
                .iter()
                .flat_map(|outer| inner.iter().map(|inner| [&outer[..], inner].concat()));
            alternatives = joined.collect();
        }
    }
    alternatives
}

/// Regexes such that each match of `hir` contains a match of one; empty if there are none.
fn branches(hir: &Hir) -> &[Hir] {
    match hir.kind() {
        HirKind::Repetition(repetition) if repetition.min > 0 => {
            std::slice::from_ref(&repetition.sub)
        }
        HirKind::Alternation(members) => members,
        _ => &[],
    }
}

/// A lookup that leads to every match of `hir`, and whether what it asks for is a match.
pub(super) fn lookup(hir: &Hir, spans_lines: bool) -> (Lookup, bool) {
    let narrower = Narrower { spans_lines };
    let atoms = atoms(hir);
    let is_within_word =
        atoms.iter().all(Atom::is_within_word) && hir.properties().minimum_len() > Some(0);
    match is_within_word.then(|| narrower.within_word(&atoms, Open::BOTH)).flatten() {
        Some(need) => (need.lookup, true),
        None => (narrower.narrow(hir).map_or(Lookup::All, |need| need.lookup), false),
    }
}

/// A lookup that leads to every match of `hir` in text as it is written, if that is in composed
/// form. `None` if reading everything is the only or the quicker way.
pub(crate) fn lookup_for_grep(hir: &Hir, spans_lines: bool) -> Option<Lookup> {
    let is_composed = leaves_all(hir, &|leaf| match leaf {
        HirKind::Literal(text) => str::from_utf8(&text.0).is_ok_and(|it| !it.contains(may_compose)),
        _ => true,
    });
    if !is_composed || hir.properties().minimum_len() < Some(SHORTEST_SELECTIVE) {
        return None;
    }
    // The lookup need not be exact, so mere text is spared the compiling of a regex.
    let narrower = Narrower { spans_lines };
    let is_text = |hir| atoms(hir).iter().all(|atom| atom.char().is_some());
    let need = match branches(hir) {
        _ if is_text(hir) => narrower.narrow(hir),
        few if (1..=MOST_LOOKUPS).contains(&few.len()) && few.iter().all(is_text) => {
            narrower.any_of(few)
        }
        _ => return Some(lookup(hir, spans_lines).0).filter(|it| !matches!(it, Lookup::All)),
    };
    need.map(|need| need.lookup)
}

/// Something that every match needs.
struct Requirement {
    lookup: Lookup,
    /// About how many characters it pins down.
    strength: usize,
    /// Whether answering it means reading much of the dictionary.
    is_costly: bool,
}

struct Narrower {
    spans_lines: bool,
}

impl Narrower {
    fn narrow(&self, hir: &Hir) -> Option<Requirement> {
        let atoms = atoms(hir);
        let (mut needs, mut looked_up) = (Vec::new(), Vec::new());
        for (range, open) in runs(&atoms, Atom::is_within_word) {
            let run = &atoms[range.clone()];
            // Even one letter at a word's start spares most of the dictionary.
            let is_useful =
                |need: &Requirement| !need.is_costly || !open.start && run[0].char().is_some();
            if run.iter().any(|atom| atom.char().is_none())
                && let Some(need) = self.within_word(run, open).filter(is_useful)
            {
                needs.push(need);
                looked_up.push(range);
            }
        }
        for text in texts(&atoms) {
            // The lookup of a whole word says all that one of its literal part would.
            let is_known = looked_up.iter().any(|range| range.contains(&text.first_atom));
            needs.extend(of_text(&text).into_iter().skip(usize::from(is_known)));
        }
        for atom in atoms.iter().filter(|atom| !atom.is_within_word()) {
            if let Atom::Other(member) = atom {
                needs.extend(self.any_of(branches(member)));
            }
        }
        self.all_of(needs)
    }

    fn any_of(&self, branches: &[Hir]) -> Option<Requirement> {
        let needs: Vec<Requirement> =
            branches.iter().map(|branch| self.narrow(branch)).collect::<Option<_>>()?;
        Some(Requirement {
            strength: needs.iter().map(|need| need.strength).min()?,
            is_costly: needs.iter().any(|need| need.is_costly),
            lookup: Lookup::Any(needs.into_iter().map(|need| need.lookup).collect()),
        })
    }

    fn all_of(&self, mut needs: Vec<Requirement>) -> Option<Requirement> {
        needs.sort_by_key(|need| Reverse(need.strength));
        // A costly lookup still beats reading all content, but not what a selective one leaves.
        let is_narrow =
            needs.iter().any(|need| !need.is_costly && need.strength >= SHORTEST_SELECTIVE);
        let mut costly_left = usize::from(!is_narrow);
        needs.retain(|need| !need.is_costly || std::mem::take(&mut costly_left) > 0);
        needs.truncate(MOST_LOOKUPS);

        let (strength, is_costly) =
            (needs.first()?.strength, needs.iter().any(|need| need.is_costly));
        let lookups = needs.into_iter().map(|need| need.lookup).collect();
        let lookup =
            if self.spans_lines { Lookup::SameBlob(lookups) } else { Lookup::SameChunk(lookups) };
        Some(Requirement { lookup, strength, is_costly })
    }

    /// Atoms that match only word characters match inside one word, which the dictionary can find.
    fn within_word(&self, run: &[Atom<'_>], open: Open) -> Option<Requirement> {
        let hir = Hir::concat(run.iter().map(|atom| atom.to_hir()).collect());
        if hir.properties().minimum_len().is_none_or(|length| length == 0) {
            return None;
        }
        let texts = texts(run);
        let pattern = match &texts[..] {
            [Text { text, case: Case::Exact, .. }] if text.chars().count() == run.len() => {
                TermPattern::partial(text, Case::Exact, open.start, open.end)
            }
            _ => {
                let anchor = |is_open, look| if is_open { Hir::empty() } else { Hir::look(look) };
                let (start, end) = (anchor(open.start, Look::Start), anchor(open.end, Look::End));
                let regex = LazyRegex::new(&Hir::concat(vec![start, hir.clone(), end]))?;
                let prefix = if open.start { String::new() } else { prefix(&hir) };
                let suffix = if open.end { String::new() } else { suffix(&hir) };
                TermPattern::regex(regex, prefix, fragments(&hir)).ending_with(suffix)
            }
        };
        let Requirement { mut lookup, strength, is_costly } = of_word(pattern);
        if reaches_unspaced(&hir) {
            // Such a character splits the match into several words, which still hold its literal parts.
            let parts = texts.iter().flat_map(of_text).filter(|need| !need.is_costly);
            let split = std::iter::once(Lookup::Unspaced).chain(parts.map(|need| need.lookup));
            lookup =
                Lookup::Any(vec![lookup, Lookup::SameChunk(split.take(MOST_LOOKUPS).collect())]);
        }
        // This lookup is stronger than one for the literal text within it.
        Some(Requirement { lookup, strength: strength + 1, is_costly })
    }
}

fn of_word(pattern: TermPattern) -> Requirement {
    let strength = pattern.certain_length();
    let is_costly = pattern.folded_whole().is_none() && strength < SHORTEST_SELECTIVE;
    Requirement { lookup: Lookup::Term(pattern, Role::Word), strength, is_costly }
}

/// What a chunk needs to hold `text`, whose first and last words may be the `open` ends of longer ones.
fn of_text(&Text { ref text, case, open, .. }: &Text) -> Vec<Requirement> {
    let run = |marks: &str, open_start: bool, open_end: bool| {
        TermPattern::partial(marks, Case::Exact, open_start, open_end)
    };
    let mut needs = Vec::new();
    let mut previous: Option<(TermPattern, usize)> = None;
    for range in words(text) {
        let can_grow = text[range.clone()].starts_with(|first| classify(first) == CharClass::Word);
        let (open_start, open_end) = (
            can_grow && open.start && range.start == 0,
            can_grow && open.end && range.end == text.len(),
        );
        let right = TermPattern::partial(&text[range.clone()], case, open_start, open_end);
        let alone = of_word(right.clone());

        let before = marks(&text[previous.as_ref().map_or(0, |&(_, end)| end)..range.start]);
        let pair = match previous.take() {
            Some((left, _)) => Some((left, run(&before, false, false))),
            None => (!before.is_empty()).then(|| (TermPattern::any(), run(&before, true, false))),
        };
        if let Some((left, marks)) = pair {
            let strength = left.certain_length() + before.len() + alone.strength + 1;
            needs.push(Requirement {
                lookup: Lookup::Pair { left, marks, right: right.clone() },
                strength,
                is_costly: alone.is_costly,
            });
        } else {
            needs.push(alone);
        }
        previous = Some((right, range.end));
    }
    let after = marks(&text[previous.as_ref().map_or(0, |&(_, end)| end)..]);
    if !after.is_empty() {
        let strength = after.chars().count().min(SHORTEST_SELECTIVE);
        needs.push(Requirement {
            lookup: Lookup::Marks(run(&after, previous.is_none(), true)),
            strength,
            is_costly: strength < SHORTEST_SELECTIVE,
        });
    }
    needs
}
