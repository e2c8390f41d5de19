//! Regexes that are quick to compile.
//!
//! One Unicode class such as `\w` takes milliseconds to compile, which is as long as a whole search
//! takes. Nearly all source is ASCII, so the full regex is built only once other text turns up.

mod matches;

use std::sync::{Arc, OnceLock};

use regex_automata::meta::{Builder, Config, Regex};
use regex_automata::nfa::thompson::WhichCaptures;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Repetition};

/// The most memory that a compiled regex may take.
pub const REGEX_SIZE_LIMIT: usize = 10 << 20;

/// Generous guesses at the compiled size of a literal's byte, a class, and each range of a class.
const BYTE_SIZE: usize = 128;
const CLASS_SIZE: usize = 1024;
const RANGE_SIZE: usize = 256;

/// A regex whose Unicode form is compiled on first need. Cheap to clone.
#[derive(Clone, Debug)]
pub struct LazyRegex(Arc<CompiledForms>);

#[derive(Debug)]
struct CompiledForms {
    hir: Hir,
    width: usize,
    ascii: Regex,
    full: OnceLock<Regex>,
    /// Matches wherever the full form does, and is nearly as small and quick as the ASCII one.
    relaxed: OnceLock<Option<Regex>>,
}

impl LazyRegex {
    /// `None` if the compiled regex would exceed [`REGEX_SIZE_LIMIT`].
    pub fn new(hir: &Hir) -> Option<LazyRegex> {
        let ascii_hir = rewrite_leaves(hir, &only_ascii);
        let (ascii, full) = (build(&ascii_hir, Some(REGEX_SIZE_LIMIT))?, OnceLock::new());
        // A full form that may exceed the limit is built at once, to report that.
        if ascii_hir != *hir && estimated_size(hir) > REGEX_SIZE_LIMIT {
            let built = build(hir, Some(REGEX_SIZE_LIMIT))?;
            full.get_or_init(|| built);
        }
        Some(LazyRegex(Arc::new(CompiledForms {
            hir: hir.clone(),
            width: matches::width(hir),
            ascii,
            full,
            relaxed: OnceLock::new(),
        })))
    }

    pub fn hir(&self) -> &Hir {
        &self.0.hir
    }

    /// The memory that the forms compiled so far take, in bytes.
    pub fn size(&self) -> usize {
        self.0.ascii.memory_usage() + self.0.full.get().map_or(0, Regex::memory_usage)
    }

    /// Rules out most text beyond ASCII without the full form, in which `\b` is slow to run too.
    fn may_match(&self, text: &str) -> bool {
        let build = || build(&relax(&self.0.hir), Some(REGEX_SIZE_LIMIT));
        self.0.relaxed.get_or_init(build).as_ref().is_none_or(|it| it.is_match(text))
    }

    /// The compiled form that is valid for `text`.
    #[inline]
    pub fn for_text(&self, text: &[u8]) -> &Regex {
        if text.is_ascii() { &self.0.ascii } else { self.full() }
    }

    fn full(&self) -> &Regex {
        let CompiledForms { hir, ascii, full, .. } = &*self.0;
        // Only a size limit can fail a build.
        full.get_or_init(|| build(hir, None).unwrap_or_else(|| ascii.clone()))
    }
}

fn build(hir: &Hir, size_limit: Option<usize>) -> Option<Regex> {
    // A full DFA takes longer to build than most searches take to run.
    let config = Config::new().nfa_size_limit(size_limit).dfa(false).onepass(false);
    Builder::new()
        .configure(config.which_captures(WhichCaptures::Implicit))
        .build_from_hir(hir)
        .ok()
}

/// In bytes. The compiler unrolls counted repetitions.
fn estimated_size(hir: &Hir) -> usize {
    let inner = hir.kind().subs().iter().map(estimated_size).fold(BYTE_SIZE, usize::saturating_add);
    match hir.kind() {
        HirKind::Literal(literal) => literal.0.len() * BYTE_SIZE,
        HirKind::Class(Class::Unicode(class)) => CLASS_SIZE + class.ranges().len() * RANGE_SIZE,
        HirKind::Repetition(it) => inner.saturating_mul(it.max.unwrap_or(it.min).max(1) as usize),
        _ => inner,
    }
}

/// Drops the assertions, and gives every character beyond ASCII to each class that has some.
fn relax(hir: &Hir) -> Hir {
    rewrite(hir, &|leaf| match leaf.kind() {
        HirKind::Look(_) => Hir::empty(),
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            let mut wider = ClassUnicode::new([ClassUnicodeRange::new('\u{80}', char::MAX)]);
            wider.union(class);
            Hir::class(Class::Unicode(wider))
        }
        _ => leaf.clone(),
    })
}

fn only_ascii(leaf: &Hir) -> Hir {
    let HirKind::Class(Class::Unicode(class)) = leaf.kind() else { return leaf.clone() };
    let mut ascii = ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7f')]);
    ascii.intersect(class);
    Hir::class(Class::Unicode(ascii))
}

/// Replaces each literal and class, and drops the captures. The parser has limited the depth.
pub fn rewrite_leaves(hir: &Hir, replace: &dyn Fn(&Hir) -> Hir) -> Hir {
    rewrite(hir, &|leaf| match leaf.kind() {
        HirKind::Look(_) => leaf.clone(),
        _ => replace(leaf),
    })
}

/// Replaces each literal, class and assertion, and drops the captures.
fn rewrite(hir: &Hir, replace: &dyn Fn(&Hir) -> Hir) -> Hir {
    let each = |members: &[Hir]| members.iter().map(|member| rewrite(member, replace)).collect();
    match hir.kind() {
        HirKind::Empty => hir.clone(),
        HirKind::Literal(_) | HirKind::Class(_) | HirKind::Look(_) => replace(hir),
        HirKind::Capture(capture) => rewrite(&capture.sub, replace),
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            sub: Box::new(rewrite(&repetition.sub, replace)),
            ..*repetition
        }),
        HirKind::Concat(members) => Hir::concat(each(members)),
        HirKind::Alternation(members) => Hir::alternation(each(members)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compile(source: &str) -> Option<LazyRegex> {
        LazyRegex::new(&regex_syntax::parse(source).unwrap())
    }

    #[test]
    fn text_beyond_ascii_gets_the_full_regex() {
        let regex = compile(r"^\w+$").unwrap();
        let matches = |text: &str| regex.for_text(text.as_bytes()).is_match(text);
        assert!(matches("size") && matches("größe") && !matches("a—b"));
    }

    #[test]
    fn text_that_cannot_match_needs_no_full_regex() {
        let regex = compile(r"\bs\w{3}e\(").unwrap();
        let found = |text| {
            let mut found = Vec::new();
            regex.find_while(text, &mut |range| {
                found.extend(range);
                true
            });
            found
        };
        assert!(found("größe (slope) 缓存").is_empty() && regex.0.full.get().is_none());
        assert!(found("s—öße( äsröße(").is_empty());
        assert_eq!(found("é sröße("), std::slice::from_ref(&(3..11)));
    }

    #[test]
    fn the_limit_holds_for_what_only_the_full_regex_has() {
        assert!(compile(r"\p{Han}{1000}{1000}").is_none());
        assert!(compile(&r"\w".repeat(3000)).is_none());
    }
}
