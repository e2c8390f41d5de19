//! A [`TermPattern`] in the syntax of Lucene's regular expressions, which match whole terms.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use fathom_store::{TermPattern, Test};
use fathom_text::{Case, fold, fold_char, rewrite_leaves};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};
use serde_json::json;

use super::dsl::Condition;
use crate::mapping::LONGEST_REGEXP;

/// The optional operators that are in use.
const FLAGS: &str = "INTERSECTION|EMPTY";
/// Matches no text, not even the empty one.
const NOTHING: &str = "#";
/// Lucene copies what is repeated.
const MOST_REPEATS: u32 = 32;
/// Lucene's parser recurses on each member, and each letter of a bound nests.
const LONGEST_TEXT: usize = 200;

/// Each character that folds to another, and its fold. No script after Adlam has cases.
static FOLDS: LazyLock<Vec<(char, char)>> = LazyLock::new(|| {
    let all = ('\0'..'\u{1f000}').map(|character| (character, fold_char(character)));
    all.filter(|(character, folded)| character != folded).collect()
});

/// The condition that a term in `field` matches `regexp`.
pub(super) fn matching(field: &str, regexp: &str) -> Condition {
    json!({ "regexp": { field: { "value": regexp, "flags": FLAGS } } }).into()
}

/// A regexp that matches exactly the terms of `pattern`, if there is one cheap enough.
pub(super) fn of(pattern: &TermPattern) -> Option<String> {
    let regexp = match pattern.test() {
        (Test::Text { text, open_start, open_end }, case) => {
            let open = |is_open: &bool| if *is_open { ".*" } else { "" };
            let letters = short(text)?.chars().map(|letter| class(letter..=letter, case));
            format!("{}(){}{}", open(open_start), letters.collect::<String>(), open(open_end))
        }
        (Test::Regex(regex), _) => of_search(regex.hir())?,
        (Test::Between(low, high), case) => {
            format!("(({})&({}))", above(low, case)?, below(high, case)?)
        }
        (Test::Near { .. }, _) => return None,
    };
    // A pair joins three regexps.
    Some(regexp).filter(|regexp| regexp.len() < LONGEST_REGEXP / 4)
}

/// A regexp that matches the folded form of each term of `pattern`, and perhaps more. It is small
/// even where the exact one has a class such as `\w`, with its hundreds of ranges.
pub(super) fn of_folded(pattern: &TermPattern) -> Option<String> {
    match pattern.test().0 {
        Test::Text { text, open_start, open_end } => {
            of(&TermPattern::partial(&fold(text), Case::Exact, *open_start, *open_end))
        }
        Test::Regex(regex) => of_search(&rewrite_leaves(regex.hir(), &folded_leaf))
            .filter(|regexp| regexp.len() < LONGEST_REGEXP),
        Test::Between(..) | Test::Near { .. } => None,
    }
}

fn folded_leaf(leaf: &Hir) -> Hir {
    let class = match leaf.kind() {
        HirKind::Literal(bytes) => {
            let folded = str::from_utf8(&bytes.0).map(|text| Hir::literal(fold(text).as_bytes()));
            return folded.unwrap_or_else(|_| leaf.clone());
        }
        HirKind::Class(Class::Unicode(class)) => Some(class.clone()),
        HirKind::Class(Class::Bytes(class)) => class.to_unicode_class(),
        _ => None,
    };
    let Some(mut class) = class else { return leaf.clone() };
    let has = |it: &char| class.iter().any(|range| (range.start()..=range.end()).contains(it));
    let folds = FOLDS.iter().filter(|(own, folded)| folded.is_ascii() && has(own));
    let mut more: Vec<_> = folds.map(|&(_, it)| ClassUnicodeRange::new(it, it)).collect();
    more.extend((!class.is_ascii()).then(|| ClassUnicodeRange::new('\u{80}', char::MAX)));
    class.union(&ClassUnicode::new(more));
    Hir::class(Class::Unicode(class))
}

fn short(text: &str) -> Option<&str> {
    Some(text).filter(|text| text.len() <= LONGEST_TEXT)
}

/// A regexp for the terms in which `hir` finds a match.
fn of_search(hir: &Hir) -> Option<String> {
    let members = match hir.kind() {
        HirKind::Concat(members) => &members[..],
        _ => std::slice::from_ref(hir),
    };
    let (start, members) =
        members.strip_prefix(&[Hir::look(Look::Start)]).map_or((".*", members), |rest| ("", rest));
    let (end, members) =
        members.strip_suffix(&[Hir::look(Look::End)]).map_or((".*", members), |rest| ("", rest));
    let inner: String = members.iter().map(of_hir).collect::<Option<_>>()?;
    Some(format!("{start}({inner}){end}"))
}

fn of_hir(hir: &Hir) -> Option<String> {
    let each = |members: &[Hir]| members.iter().map(of_hir).collect::<Option<Vec<_>>>();
    Some(match hir.kind() {
        HirKind::Empty => "()".to_owned(),
        HirKind::Literal(bytes) => {
            short(str::from_utf8(&bytes.0).ok()?)?.chars().map(escaped).collect()
        }
        HirKind::Class(Class::Unicode(class)) => written(class),
        HirKind::Class(Class::Bytes(class)) => written(&class.to_unicode_class()?),
        HirKind::Look(_) => return None,
        HirKind::Capture(capture) => of_hir(&capture.sub)?,
        HirKind::Repetition(repetition) => {
            let (least, most) = (repetition.min, repetition.max);
            if most.unwrap_or(least) > MOST_REPEATS {
                return None;
            }
            let most = most.map_or_else(String::new, |most| most.to_string());
            format!("({}){{{least},{most}}}", of_hir(&repetition.sub)?)
        }
        HirKind::Concat(members) => each(members)?.concat(),
        HirKind::Alternation(members) => format!("({})", each(members)?.join("|")),
    })
}

fn above(low: &Bound<String>, case: Case) -> Option<String> {
    let (text, rest) = match low {
        Unbounded => ("", ".*"),
        Included(text) => (short(text)?, ".*"),
        Excluded(text) => (short(text)?, ".+"),
    };
    Some(text.chars().rev().fold(rest.to_owned(), |rest, letter| {
        let later = (letter..=char::MAX)
            .nth(1)
            .map_or(NOTHING.to_owned(), |next| class(next..=char::MAX, case));
        format!("({later}.*|{}{rest})", class(letter..=letter, case))
    }))
}

fn below(high: &Bound<String>, case: Case) -> Option<String> {
    let (text, rest) = match high {
        Unbounded => ("", ".*"),
        Included(text) => (short(text)?, "()"),
        Excluded(text) => (short(text)?, NOTHING),
    };
    Some(text.chars().rev().fold(rest.to_owned(), |rest, letter| {
        let earlier =
            ('\0'..letter).next_back().map_or(NOTHING.to_owned(), |last| class('\0'..=last, case));
        format!("(()|{earlier}.*|{}{rest})", class(letter..=letter, case))
    }))
}

/// The characters that lie in `range` once `case` has been applied to them.
fn class(range: RangeInclusive<char>, case: Case) -> String {
    let mut class = ClassUnicode::new([ClassUnicodeRange::new(*range.start(), *range.end())]);
    if case == Case::Ignore {
        // The characters that folding takes into the range or out of it.
        let crossing =
            FOLDS.iter().filter(|(own, folded)| range.contains(own) != range.contains(folded));
        class.symmetric_difference(&ClassUnicode::new(
            crossing.map(|&(own, _)| ClassUnicodeRange::new(own, own)),
        ));
    }
    written(&class)
}

fn written(class: &ClassUnicode) -> String {
    match class.ranges() {
        [] => NOTHING.to_owned(),
        ranges => format!("[{}]", ranges.iter().map(written_range).collect::<String>()),
    }
}

/// Lucene starts no range at an escaped character, so those at either end stand by themselves.
fn written_range(range: &ClassUnicodeRange) -> String {
    let (mut rest, mut text) = (range.start()..=range.end(), String::new());
    while !rest.is_empty() {
        let (start, end) = (*rest.start(), *rest.end());
        if start == end || start.is_ascii_punctuation() {
            text.extend(rest.next().map(escaped));
        } else if end.is_ascii_punctuation() {
            text.extend(rest.next_back().map(escaped));
        } else {
            text.extend([start, '-', end]);
            break;
        }
    }
    text
}

/// A backslash before a letter would make it a class, or an error.
pub(super) fn escaped(character: char) -> String {
    if character.is_ascii_punctuation() { format!("\\{character}") } else { character.to_string() }
}

#[cfg(test)]
mod tests {
    use fathom_text::LazyRegex;

    use super::*;

    fn folded(source: &str) -> Option<String> {
        let regex = LazyRegex::new(&regex_syntax::parse(source).unwrap()).unwrap();
        of_folded(&TermPattern::regex(regex, String::new(), vec![Vec::new()]))
    }

    #[test]
    fn the_regexp_for_folded_words_has_the_folds_and_one_range_beyond_ascii() {
        assert_eq!(folded("^Größe[A-C]$").unwrap(), "(größe[A-Ca-c])");
        assert_eq!(folded(r"X\d").unwrap(), ".*(x[0-9\u{80}-\u{10ffff}]).*");
        assert_eq!(folded("^[\u{212a}é]$").unwrap(), "([k\u{80}-\u{10ffff}])");
    }
}
