//! Finds the matches of one clause in stored content. This, and not the postings, defines a match.

use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_store::{Chunk, ChunkSymbol, TermPattern};
use fathom_syntax::{Class, Kind, KindSet, Language, Span, Symbol};
use fathom_text::{Composition, LazyRegex, is_after_escape};

use super::{Document, LineGroup, Phrase, Structure};
use crate::Result;

/// After this many tries, a search within a chunk asks whether to stop.
const TRIES_BETWEEN_CHECKS: usize = 16;

/// Is given each match, or `None` for a costly try that failed, and says whether to go on.
pub(crate) type Take<'a> = &'a mut dyn FnMut(Option<Span>) -> Result<bool>;

/// A set of the three places where text can lie.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Zones {
    pub(crate) code: bool,
    pub(crate) comment: bool,
    pub(crate) string: bool,
}

impl Zones {
    fn contain(self, class: Option<Class>) -> bool {
        match class {
            Some(Class::Comment) => self.comment,
            Some(Class::String | Class::Include) => self.string,
            _ => self.code,
        }
    }
}

/// The form of the text that a regex is run on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    /// Unicode's composed form, which all other terms are compared in.
    Composed,
    Written,
}

#[derive(Debug)]
pub(crate) enum Finder {
    Word(TermPattern),
    Identifier(TermPattern),
    /// A word with marks such as those of `$x` and `valid?`, anywhere or only in code.
    Marked {
        sigil: String,
        stem: TermPattern,
        suffix: String,
        is_code: bool,
    },
    /// Symbols by name, and by the names of what they belong to, the nearest first.
    Symbol {
        /// What must be written before the name; mostly nothing.
        sigil: String,
        name: TermPattern,
        kinds: KindSet,
        containers: Vec<TermPattern>,
    },
    /// The symbols with these names that start at these offsets.
    SymbolsAt(Vec<(String, u32)>),
    Phrase(Phrase),
    Structure(Structure),
    Line(LineGroup),
    /// A regex that cannot match a line end.
    LineRegex(LazyRegex, Form),
    /// A regex that has to see the whole text.
    TextRegex(LazyRegex, Form),
}

#[derive(Debug)]
pub(crate) struct Matcher {
    pub(crate) finder: Finder,
    /// Keeps the matches that start and end in these zones.
    pub(crate) zones: Option<Zones>,
    /// Keeps the matches that touch the name of such a symbol.
    pub(crate) kinds: Option<KindSet>,
    /// Whether every candidate chunk holds a match.
    pub(crate) is_sure_of_candidates: bool,
}

impl Matcher {
    /// Those of the candidate chunks that [`find`](Self::find) has to be called for.
    pub(crate) fn starting_points(&self, mut chunks: Vec<usize>) -> Vec<usize> {
        if matches!(self.finder, Finder::TextRegex(..)) {
            chunks.truncate(1);
        }
        chunks
    }

    /// Appends the matches that a chunk leads to. Those of a phrase may reach beyond it.
    pub(crate) fn find(
        &self,
        document: &Document<'_>,
        index: usize,
        spans: &mut Vec<Span>,
    ) -> Result<()> {
        self.offer(document, index, &mut |found| {
            spans.extend(found);
            Ok(true)
        })
    }

    /// Hands a chunk's matches to `take` while it says yes, since one line may hold millions. True
    /// if `cancellation` ended the search.
    pub(crate) fn find_while(
        &self,
        document: &Document<'_>,
        index: usize,
        cancellation: &CancellationToken,
        mut take: impl FnMut(Span) -> Result<bool>,
    ) -> Result<bool> {
        let (mut tries, mut is_stopped) = (0usize, false);
        self.offer(document, index, &mut |found| {
            if let Some(span) = found
                && !take(span)?
            {
                return Ok(false);
            }
            tries += 1;
            is_stopped = tries.is_multiple_of(TRIES_BETWEEN_CHECKS) && cancellation.is_cancelled();
            Ok(!is_stopped)
        })?;
        Ok(is_stopped)
    }

    /// Hands a chunk's matches to `take`, and a `None` for each that a modifier rules out.
    pub(super) fn offer(
        &self,
        document: &Document<'_>,
        index: usize,
        take: Take<'_>,
    ) -> Result<()> {
        if self.zones.is_none() && self.kinds.is_none() {
            return self.finder.find(document, index, take);
        }
        self.finder.find(document, index, &mut |found| match found {
            Some(span) if self.keeps(document, span)? => take(found),
            _ => take(None),
        })
    }

    fn keeps(&self, document: &Document<'_>, span: Span) -> Result<bool> {
        let last = span.end.saturating_sub(1).max(span.start);
        let ends = [(document.chunk_at(span.start)?, span.start), (document.chunk_at(last)?, last)];
        let lies_in = |zones: Zones| {
            ends.iter().all(|&(chunk, offset)| zones.contain(chunk.class_at(offset)))
        };
        let touches = |kinds: KindSet| {
            ends.iter().any(|(chunk, _)| {
                chunk.symbols_at(span).any(|found| kinds.contains(found.symbol.kind))
            })
        };
        Ok(self.zones.is_none_or(lies_in) && self.kinds.is_none_or(touches))
    }
}

impl Finder {
    /// How much memory its regexes take, leaving aside those of wildcards, which are small.
    pub(crate) fn regex_bytes(&self) -> usize {
        match self {
            Finder::Word(pattern)
            | Finder::Identifier(pattern)
            | Finder::Marked { stem: pattern, .. }
            | Finder::Symbol { name: pattern, .. } => pattern.regex_bytes(),
            Finder::LineRegex(regex, _) | Finder::TextRegex(regex, _) => regex.size(),
            // Those within a line group are counted as they are compiled.
            Finder::SymbolsAt(_) | Finder::Phrase(_) | Finder::Structure(_) | Finder::Line(_) => 0,
        }
    }

    /// Whether finding one match may take all the text of a file.
    pub(crate) fn may_read_all(&self) -> bool {
        matches!(self, Finder::TextRegex(..) | Finder::Structure(_))
    }

    /// Whether a later match may start before an earlier one.
    pub(crate) fn is_unordered(&self) -> bool {
        matches!(self, Finder::Phrase(_) | Finder::Structure(_))
    }

    fn find(&self, document: &Document<'_>, index: usize, take: Take<'_>) -> Result<()> {
        match self {
            Finder::Word(pattern) => {
                let chunk = document.chunk(index)?;
                offer(chunk, pattern.words_in(chunk.composed_text()), take)
            }
            Finder::Identifier(pattern) => {
                let chunk = document.chunk(index)?;
                let counts = |word: &Range<usize>| is_identifier(chunk, word, document.language());
                offer(chunk, pattern.words_in(chunk.composed_text()).filter(counts), take)
            }
            Finder::Marked { sigil, stem, suffix, is_code } => {
                let chunk = document.chunk(index)?;
                let text = chunk.composed_text();
                let is_implied = sigil == "$" && document.language().expands_variables();
                let marked = |word: Range<usize>| {
                    let after = text[word.end..].strip_prefix(suffix)?;
                    let before = text[..word.start].strip_suffix(sigil).map(str::len);
                    let start = before.or(is_implied.then_some(word.start))?;
                    let is_comparison = suffix == "!" && after.starts_with('=');
                    let counts = !is_code || is_identifier(chunk, &word, document.language());
                    (counts && !is_comparison).then_some(start..word.end + suffix.len())
                };
                offer(chunk, stem.words_in(text).filter_map(marked), take)
            }
            Finder::Symbol { sigil, name, kinds, containers } => {
                let chunk = document.chunk(index)?;
                let is_implied = sigil == "$" && document.language().expands_variables();
                let is_named = |found: &ChunkSymbol<'_>| {
                    let Symbol { kind, name: span, .. } = *found.symbol;
                    let before =
                        || chunk.slice(Span { start: chunk.span().start, end: span.start });
                    kinds.contains(kind)
                        && name.matches(found.name)
                        && (before().ends_with(sigil) || is_implied && kind != Kind::Function)
                };
                for found in chunk.symbols().filter(is_named) {
                    if lies_in(document, found.symbol, containers)?
                        && !take(Some(found.symbol.name))?
                    {
                        break;
                    }
                }
                Ok(())
            }
            Finder::SymbolsAt(places) => {
                for found in document.chunk(index)?.symbols() {
                    let is_there = |(name, start): &(String, u32)| {
                        found.symbol.name.start == *start && found.name == name
                    };
                    if places.iter().any(is_there) && !take(Some(found.symbol.name))? {
                        break;
                    }
                }
                Ok(())
            }
            Finder::Phrase(phrase) => phrase.find(document, index, take),
            Finder::Structure(structure) => structure.find(document, index, take),
            Finder::Line(group) => group.find(document, index, take),
            Finder::LineRegex(regex, form) => {
                let (start, text) = document.chunk_text(index)?;
                offer_matches(regex, *form, &text, start, take)
            }
            Finder::TextRegex(regex, form) => {
                offer_matches(regex, *form, &document.text()?, 0, take)
            }
        }
    }
}

/// Whether `symbol` belongs to `containers`, the nearest first. In C++ a `using` may supply the start
/// of a qualifier, as `using namespace geo;` does for `void Map::draw()`.
fn lies_in(document: &Document<'_>, symbol: &Symbol, containers: &[TermPattern]) -> Result<bool> {
    let written = document.containers(symbol, containers.len())?;
    let alike = containers.iter().zip(&written).take_while(|(wanted, name)| wanted.matches(name));
    let alike = alike.count();
    let qualifiers = symbol.qualifier.as_ref().map(|it| it.split("::").count());
    if alike == containers.len() {
        return Ok(true);
    }
    if document.language().name() != "cxx" || qualifiers.is_none_or(|count| alike < count) {
        return Ok(false);
    }
    let used = document.names_in_usings(symbol.name.start)?;
    let mut written = written[alike..].iter().peekable();
    Ok(containers[alike..].iter().all(|wanted| {
        written.next_if(|name| wanted.matches(name)).is_some()
            || used.iter().any(|name| wanted.matches(name))
    }))
}

/// `words` are ranges of the chunk's composed text.
fn offer(chunk: &Chunk, words: impl Iterator<Item = Range<usize>>, take: Take<'_>) -> Result<()> {
    for word in words {
        if !take(Some(chunk.span_of_composed(word)))? {
            break;
        }
    }
    Ok(())
}

/// `word` is a range of the chunk's composed text.
pub(crate) fn is_identifier(chunk: &Chunk, word: &Range<usize>, language: Language) -> bool {
    let span = chunk.span_of_composed(word.clone());
    chunk.class_at(span.start).is_none()
        && language.may_be_identifier(chunk.slice(span))
        && !is_after_escape(chunk.composed_text(), word)
}

/// `text` starts at `base` in its file. Leaves out an empty match where there is no line: after the
/// last line end, or inside a CRLF.
fn offer_matches(
    regex: &LazyRegex,
    form: Form,
    text: &str,
    base: usize,
    take: Take<'_>,
) -> Result<()> {
    let composition = match form {
        Form::Composed => Composition::of(text),
        Form::Written => Composition::default(),
    };
    let text = composition.text(text);
    let is_off_lines = |offset: usize| {
        let (before, after) = text.as_bytes().split_at(offset);
        matches!(
            (before.last(), after.first()),
            (Some(b'\n' | b'\r'), None) | (Some(b'\r'), Some(b'\n'))
        )
    };
    let mut outcome = Ok(true);
    regex.find_while(text, &mut |found| {
        let found = found.filter(|range| !(range.is_empty() && is_off_lines(range.start)));
        let found = found.map(|range| composition.to_written(range));
        outcome = take(found.map(|range| Span::new(base + range.start, base + range.end)));
        matches!(outcome, Ok(true))
    });
    outcome.map(drop)
}
