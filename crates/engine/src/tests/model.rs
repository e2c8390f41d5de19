//! What queries mean, written as plainly as possible and with no index.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::LazyLock;

use fathom_syntax::{Analyser, Analysis, Class, Language};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use super::patterns::{self, Part};

/// The characters of the random texts that have two forms: composed, and decomposed.
pub(super) const ACCENTS: [(&str, &str); 4] =
    [("ö", "o\u{308}"), ("é", "e\u{301}"), ("が", "か\u{3099}"), ("≠", "=\u{338}")];

/// A word or a mark.
#[derive(Clone)]
pub(super) struct Lexeme {
    pub(super) text: String,
    pub(super) range: Range<usize>,
    pub(super) is_word: bool,
}

impl Lexeme {
    pub(super) fn is_quote(&self) -> bool {
        ["\"", "'", "`", "\\", "“", "’"].contains(&&*self.text)
    }
}

pub(super) struct Source {
    path: String,
    written: String,
    /// In composed form.
    pub(super) text: String,
    pub(super) lexemes: Vec<Lexeme>,
    /// What is left with escapes taken for white space.
    pub(super) without_escapes: Vec<Lexeme>,
    pub(super) language: Language,
    analysis: Analysis,
}

fn regex(source: &str, ignores_case: bool) -> Regex {
    let config = syntax::Config::new().case_insensitive(ignores_case).multi_line(true);
    Regex::builder().syntax(config).configure(Regex::config().dfa(false)).build(source).unwrap()
}

/// Escapes, and escaped backslashes, which start none.
static ESCAPES: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\\(\\|033\[[0-9;]*m|[abfnrtv]|[0-7]{1,3}|x[0-9a-fA-F]{2})", false));

fn composed(text: &str) -> String {
    ACCENTS.iter().fold(text.to_owned(), |text, (one, two)| text.replace(two, one))
}

fn cut(text: &str) -> Vec<Lexeme> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let joins = |character: char| is_word(character) && !"缓存失效かが".contains(character);
    let mut lexemes: Vec<Lexeme> = Vec::new();
    for (start, character) in text.char_indices().filter(|(_, it)| !it.is_whitespace()) {
        let end = start + character.len_utf8();
        match lexemes.last_mut() {
            Some(last)
                if last.range.end == start && joins(character) && last.text.chars().all(joins) =>
            {
                last.text.push(character);
                last.range.end = end;
            }
            _ => lexemes.push(Lexeme {
                text: character.to_string(),
                range: start..end,
                is_word: is_word(character),
            }),
        }
    }
    lexemes
}

impl Source {
    pub(super) fn new(path: &str, written: &str) -> Source {
        let text = composed(written);
        let mut blanked = text.clone();
        for escape in ESCAPES.find_iter(&text).filter(|it| &text[it.range()] != r"\\") {
            blanked.replace_range(escape.range(), &" ".repeat(escape.len()));
        }
        let language = Language::detect(path, written);
        Source {
            path: path.to_owned(),
            lexemes: cut(&text),
            without_escapes: cut(&blanked),
            text,
            language,
            analysis: Analyser::default().analyse(language, written).clone(),
            written: written.to_owned(),
        }
    }

    /// Where `offset` of the composed text lies in the text as written.
    fn written_offset(&self, offset: usize) -> usize {
        let mut rest = &*self.written;
        for character in self.text[..offset].chars().map(String::from) {
            let parts =
                ACCENTS.iter().find(|(one, two)| *one == character && rest.starts_with(two));
            rest = &rest[parts.map_or(character.len(), |(_, two)| two.len())..];
        }
        self.written.len() - rest.len()
    }

    /// `Boiler`, for the `nBoiler` of `\nBoiler`.
    fn after_escape(&self, lexeme: &Lexeme) -> Option<&Lexeme> {
        let Range { start, end } = lexeme.range;
        self.without_escapes.iter().find(|it| it.range.end == end && it.range.start > start)
    }

    fn class_at(&self, offset: usize) -> Option<Class> {
        let offset = self.written_offset(offset);
        self.analysis
            .tokens
            .iter()
            .find(|token| token.span.range().contains(&offset))
            .map(|token| token.class)
    }

    /// The analysed tokens, with their ranges of the composed text.
    pub(super) fn classes(&self) -> impl Iterator<Item = (Class, Range<usize>)> {
        let at = |offset: u32| composed(&self.written[..offset as usize]).len();
        self.analysis.tokens.iter().map(move |it| (it.class, at(it.span.start)..at(it.span.end)))
    }

    fn is_identifier(&self, lexeme: &Lexeme) -> bool {
        lexeme.is_word
            && self.class_at(lexeme.range.start).is_none()
            && self.language.may_be_identifier(&lexeme.text)
    }

    pub(super) fn line_at(&self, offset: usize) -> u32 {
        let bytes = self.text.as_bytes();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'))
        };
        (0..offset).filter(ends_line).count() as u32 + 1
    }

    fn lines_of(&self, ranges: impl Iterator<Item = Range<usize>>) -> BTreeSet<u32> {
        ranges.flat_map(|range| self.line_at(range.start)..=self.line_at(range.end - 1)).collect()
    }

    fn with_line_feeds(&self) -> String {
        self.text.replace("\r\n", "\n").replace('\r', "\n")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Anywhere,
    Identifier,
    Definition,
    Comment,
}

/// A query: its text, and what it means.
pub(super) enum Question {
    /// `regex` describes the same words as `text` asks for.
    Word {
        text: String,
        regex: String,
        place: Place,
    },
    Phrase {
        lexemes: Vec<Lexeme>,
        slop: usize,
        of_identifiers: bool,
    },
    /// A regex over each line.
    Lines {
        text: String,
        regex: String,
    },
    /// A regex that writes `\n`.
    Spanning(String),
    Pattern(Vec<Part>),
    InLine(Box<Question>),
    Folder(&'static str),
    And(Box<Question>, Box<Question>),
    Or(Box<Question>, Box<Question>),
    Without(Box<Question>, Box<Question>),
    IgnoringCase(Box<Question>),
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

type Answer = Vec<Option<BTreeSet<u32>>>;

impl Question {
    pub(super) fn text(&self) -> String {
        match self {
            Question::Word { text, place: Place::Anywhere, .. } | Question::Lines { text, .. } => {
                text.clone()
            }
            Question::Word { text, place: Place::Identifier, .. } => format!("refs:{text}"),
            Question::Word { text, place: Place::Definition, .. } => format!("defs:{text}"),
            Question::Word { text, place: Place::Comment, .. } => format!("({text} in:comment)"),
            Question::Phrase { lexemes, slop, of_identifiers } => {
                let phrase = quoted(
                    &lexemes.iter().map(|lexeme| &*lexeme.text).collect::<Vec<_>>().join(" "),
                );
                format!("{}{phrase}~{slop}", if *of_identifiers { "refs:" } else { "" })
            }
            Question::Spanning(regex) => format!("re:/{}/", regex.replace('/', "\\/")),
            Question::Pattern(parts) => patterns::text(parts),
            Question::InLine(inner) => format!("line:({})", inner.text()),
            Question::Folder(name) => format!("path:{name}"),
            Question::And(a, b) => format!("({} {})", a.text(), b.text()),
            Question::Or(a, b) => format!("({} OR {})", a.text(), b.text()),
            Question::Without(a, b) => format!("({} -{})", a.text(), b.text()),
            Question::IgnoringCase(inner) => format!("case:no {}", inner.text()),
        }
    }

    /// The matching lines of each matching file.
    pub(super) fn answer(&self, sources: &[Source]) -> BTreeMap<String, Vec<u32>> {
        let found = sources.iter().zip(self.ask(sources, false, false));
        found
            .filter_map(|(source, lines)| Some((source.path.clone(), lines?.into_iter().collect())))
            .collect()
    }

    fn ask(&self, sources: &[Source], ignores_case: bool, is_in_line: bool) -> Answer {
        let each = |find: &dyn Fn(&Source) -> BTreeSet<u32>| {
            sources
                .iter()
                .map(|source| Some(find(source)).filter(|lines| !lines.is_empty()))
                .collect()
        };
        let both = |a: &Question, b: &Question| {
            let [a, b] = [a, b].map(|it| it.ask(sources, ignores_case, is_in_line));
            a.into_iter().zip(b)
        };
        match self {
            Question::Word { regex: source, place, .. } => {
                let is_exact =
                    matches!(place, Place::Identifier | Place::Definition) && !ignores_case;
                let regex = regex(&format!("^(?:{source})$"), !is_exact);
                each(&|source| words(source, &regex, *place))
            }
            Question::Phrase { lexemes, slop, of_identifiers } => each(&|source| {
                let read = |stream, keeps_keywords| {
                    let mut found = phrase(
                        source,
                        stream,
                        lexemes,
                        *slop,
                        *of_identifiers,
                        ignores_case || !of_identifiers,
                        keeps_keywords,
                    );
                    found.retain(|it| {
                        !is_in_line || !source.text[it.clone()].contains(['\n', '\r'])
                    });
                    source.lines_of(found.into_iter())
                };
                let mut lines =
                    &read(&source.lexemes, false) | &read(&source.lexemes, ignores_case);
                if !of_identifiers && !lexemes.iter().any(Lexeme::is_quote) {
                    lines.extend(read(&source.without_escapes, false));
                }
                lines
            }),
            Question::Lines { regex: source, .. } => {
                let regex = regex(source, ignores_case);
                each(&|source| {
                    (1..)
                        .zip(source.with_line_feeds().lines())
                        .filter(|(_, line)| regex.is_match(*line))
                        .map(|(number, _)| number)
                        .collect()
                })
            }
            Question::Spanning(source) => {
                let regex = regex(source, ignores_case);
                each(&|source| {
                    let plain = Source::new("plain", &source.with_line_feeds());
                    plain.lines_of(regex.find_iter(&plain.text).map(|found| found.range()))
                })
            }
            Question::Folder(name) => sources
                .iter()
                .map(|source| {
                    composed(&source.path).split('/').any(|part| part == *name).then(BTreeSet::new)
                })
                .collect(),
            Question::Pattern(parts) => each(&|source| {
                source.lines_of(
                    patterns::matches(parts, source, ignores_case, is_in_line).into_iter(),
                )
            }),
            Question::InLine(inner) => inner.ask(sources, ignores_case, true),
            Question::And(a, b) | Question::Without(a, b) if is_in_line => {
                let is_wanted = matches!(self, Question::And(..));
                let keep = |(a, b): (Option<BTreeSet<u32>>, Option<BTreeSet<u32>>)| {
                    let (mut lines, others) = (a?, b.unwrap_or_default());
                    lines.retain(|line| others.contains(line) == is_wanted);
                    (!lines.is_empty()).then_some(lines)
                };
                both(a, b).map(keep).collect()
            }
            Question::And(a, b) => both(a, b).map(|(a, b)| Some(&a? | &b?)).collect(),
            Question::Or(a, b) => {
                both(a, b).map(|(a, b)| a.into_iter().chain(b).reduce(|a, b| &a | &b)).collect()
            }
            Question::Without(a, b) => both(a, b).map(|(a, b)| a.filter(|_| b.is_none())).collect(),
            Question::IgnoringCase(inner) => inner.ask(sources, true, is_in_line),
        }
    }
}

fn words(source: &Source, regex: &Regex, place: Place) -> BTreeSet<u32> {
    if place == Place::Definition {
        let definitions =
            source.analysis.symbols.iter().filter(|symbol| !symbol.kind.is_declaration());
        let named =
            definitions.filter(|symbol| regex.is_match(&composed(symbol.name_in(&source.written))));
        let composed_offset = |offset: u32| composed(&source.written[..offset as usize]).len();
        let names = named.map(|it| composed_offset(it.name.start)..composed_offset(it.name.end));
        return source.lines_of(names);
    }
    let is_in_place = |lexeme: &&Lexeme| match place {
        Place::Identifier => source.is_identifier(lexeme),
        Place::Comment => {
            lexeme.is_word && source.class_at(lexeme.range.start) == Some(Class::Comment)
        }
        _ => lexeme.is_word,
    };
    let more = source.without_escapes.iter().filter(|_| place != Place::Identifier);
    let matching = source.lexemes.iter().chain(more).filter(|lexeme| regex.is_match(&lexeme.text));
    let found = matching.filter(is_in_place);
    source.lines_of(found.map(|lexeme| lexeme.range.clone()))
}

/// Tries every way to give each part of the phrase a lexeme of its own.
fn phrase(
    source: &Source,
    stream: &[Lexeme],
    parts: &[Lexeme],
    slop: usize,
    of_identifiers: bool,
    ignores_case: bool,
    keeps_keywords: bool,
) -> Vec<Range<usize>> {
    let has_quotes = parts.iter().any(Lexeme::is_quote);
    let counts = |lexeme: &&Lexeme| {
        if of_identifiers { source.is_identifier(lexeme) } else { has_quotes || !lexeme.is_quote() }
    };
    let stream: Vec<&Lexeme> = stream.iter().filter(counts).collect();
    let is_kept = |part: &&Lexeme| {
        !of_identifiers
            || (part.is_word && (keeps_keywords || source.language.may_be_identifier(&part.text)))
    };
    let plain = |lexeme: &Lexeme| {
        let text = lexeme.text.replace('“', "\"").replace('’', "'");
        if ignores_case { text.to_lowercase() } else { text }
    };

    let mut ways: Vec<Vec<usize>> = vec![Vec::new()];
    for (index, part) in parts.iter().filter(is_kept).enumerate() {
        let stands_at = |&place: &usize| {
            let shorter =
                (index == 0 && !of_identifiers).then(|| source.after_escape(stream[place]));
            shorter.flatten().into_iter().chain([stream[place]]).any(|it| plain(it) == plain(part))
        };
        let places: Vec<usize> = (0..stream.len()).filter(stands_at).collect();
        let longer = ways.iter().flat_map(|way| {
            places
                .iter()
                .filter(|place| !way.contains(place))
                .map(|&place| [&way[..], &[place]].concat())
        });
        let is_close = |way: &Vec<usize>| {
            let shifts =
                || way.iter().enumerate().map(|(index, &place)| place as isize - index as isize);
            shifts().max().unwrap() - shifts().min().unwrap() <= slop as isize
        };
        ways = longer.filter(is_close).collect();
    }
    let cover = |way: &Vec<usize>| {
        Some(stream[*way.iter().min()?].range.start..stream[*way.iter().max()?].range.end)
    };
    ways.iter().filter_map(cover).collect()
}
