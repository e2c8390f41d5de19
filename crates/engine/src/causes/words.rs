//! Guesses for words that are in no file: their case, their spelling, and where they end.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use fathom_query::{Field, Term, Value};
use fathom_store::{FileId, Role, TermPattern};
use fathom_text::{Case, compose, fold, is_word, words};

use super::rewrite::{replaced, value_span, written_value};
use super::{CauseKind, Guess};
use crate::query::role_of;
use crate::{Query, Result, SearchOptions, Snapshot};

const MOST_SPELLINGS: usize = 3;
/// Each word costs a lookup.
const MOST_WORDS: usize = 12;
/// A query with more words that are in no file is not misspelt, but about something else.
const MOST_MISSING: usize = 3;
/// Two edits turn a shorter word into too many others.
const SHORTEST_WITH_TWO_EDITS: usize = 6;
/// A shorter word is part of too many others.
const SHORTEST_PART: usize = 3;

/// The plain words of a query that no file in view holds.
pub(super) struct Missing<'a> {
    snapshot: &'a Snapshot,
    query: &'a Query,
    options: &'a SearchOptions,
    files: Vec<FileId>,
    words: Vec<Word<'a>>,
}

struct Word<'a> {
    term: &'a Term,
    text: &'a str,
    /// Its bytes in the query. Those of a term's only word take in its quotes and suffixes.
    span: Range<usize>,
    is_in_phrase: bool,
    role: Role,
    case: Case,
    /// How it is most often written, if only its case is wrong.
    other_case: Option<String>,
}

impl<'a> Missing<'a> {
    pub(super) fn in_query(
        snapshot: &'a Snapshot,
        query: &'a Query,
        options: &'a SearchOptions,
    ) -> Result<Missing<'a>> {
        let files = snapshot.reader.files(&snapshot.scope)?;
        let mut missing = Missing { snapshot, query, options, files, words: Vec::new() };
        let terms = query.tree.positive_terms().into_iter();
        for mut word in terms.flat_map(|term| plain_words(query, term)).take(MOST_WORDS) {
            let text = compose(word.text);
            let found = missing.terms(&TermPattern::whole(&text, Case::Ignore), word.role)?;
            if found.iter().all(|(other, _)| word.case.apply(other) != word.case.apply(&text)) {
                let commonest =
                    found.into_iter().min_by_key(|(it, files)| (Reverse(*files), it.clone()));
                word.other_case = commonest.map(|(other, _)| other);
                missing.words.push(word);
            }
            if missing.words.len() > MOST_MISSING {
                missing.words.clear();
                break;
            }
        }
        Ok(missing)
    }

    fn terms(&self, pattern: &TermPattern, role: Role) -> Result<Vec<(String, usize)>> {
        self.options.cancellation().check()?;
        self.snapshot.reader.terms(pattern, role, &self.files)
    }

    /// The query with each missing word as `change` gives it, which is told the word's place.
    fn with_words(&self, change: impl Fn(usize, &Word<'_>) -> Option<String>) -> Option<String> {
        let changes = self
            .words
            .iter()
            .enumerate()
            .map(|(place, word)| Some((word.span.clone(), change(place, word)?)));
        let changes: Vec<_> = changes.collect::<Option<_>>()?;
        (!changes.is_empty()).then(|| replaced(self.query, changes))
    }

    fn named(&self) -> String {
        self.words.iter().map(|word| word.text).collect::<Vec<_>>().join(" or ")
    }

    /// The words as they are written in the files, and then the query with case ignored.
    pub(super) fn in_other_case(&self) -> Vec<Guess> {
        let terms = self.query.tree.terms();
        let settings: Vec<_> = terms.iter().filter(|term| term.field == Field::Case).collect();
        let minds_case = |term: &&Term| {
            use Field::{Decls, Defs, Pattern, Re, Refs, Text};
            matches!(term.field, Defs | Decls | Refs | Text | Re | Pattern)
        };
        let ignoring = if settings.is_empty() {
            (!self.options.ignore_case && terms.iter().any(minds_case))
                .then(|| format!("{} case:no", self.query.text().trim_end()))
        } else {
            let changes = settings.iter().map(|term| (term.span.clone(), "case:no".to_owned()));
            Some(replaced(self.query, changes))
        };
        let texts = self.with_words(|_, word| word.other_case.clone()).into_iter().chain(ignoring);
        let message = "Case counts in this query, and the files have another.";
        texts.map(|text| Guess::new(CauseKind::Case, message, text)).collect()
    }

    /// The query with the names that are not defined or used as words of any text.
    pub(super) fn in_any_role(&self) -> Option<Guess> {
        let names: Vec<_> = self.words.iter().filter(|word| word.role != Role::Word).collect();
        let first = names.first()?;
        let message = match first.term.field {
            Field::Refs => format!("{} is no identifier in code, but is in the text.", first.text),
            Field::Decls => format!("{} has no declaration, but is in the text.", first.text),
            _ => format!("{} has no definition, but is in the text.", first.text),
        };
        let changes = names.iter().map(|Word { term, text, .. }| {
            let is_in_group = value_span(self.query, term) == term.span;
            (term.span.clone(), format!("{}{text}", if is_in_group { "full:" } else { "" }))
        });
        Some(Guess::new(CauseKind::Role, message, replaced(self.query, changes)))
    }

    /// Each near spelling of the first word, with the nearest of every other.
    pub(super) fn respelt(&self) -> Result<Vec<Guess>> {
        let spellings: Vec<_> =
            self.words.iter().map(|word| self.spellings(word)).collect::<Result<_>>()?;
        let texts = (0..MOST_SPELLINGS).filter_map(|choice| {
            self.with_words(|place, _| {
                spellings[place].get(if place == 0 { choice } else { 0 }).cloned()
            })
        });
        let message = format!("{} is not found, and may be misspelt.", self.named());
        Ok(texts.map(|text| Guess::new(CauseKind::Spelling, &*message, text)).collect())
    }

    /// The nearest first.
    fn spellings(&self, word: &Word<'_>) -> Result<Vec<String>> {
        let typed = &*compose(word.text);
        let within = |edits| self.terms(&TermPattern::near(typed, Case::Ignore, edits), word.role);
        let mut near = within(1)?;
        if near.is_empty() && typed.chars().count() >= SHORTEST_WITH_TWO_EDITS {
            near = within(2)?;
        }
        near.sort_by_cached_key(|(text, files)| {
            (strsim::osa_distance(&fold(text), &fold(typed)), Reverse(*files), text.clone())
        });
        let mut seen = BTreeSet::new();
        let is_new =
            |text: &String| is_word(text) && seen.insert(word.case.apply(text).into_owned());
        Ok(near.into_iter().map(|(text, _)| text).filter(is_new).take(MOST_SPELLINGS).collect())
    }

    /// The words as the starts of longer ones, and then as any part.
    pub(super) fn within_words(&self) -> Vec<Guess> {
        let texts = ["", "*"].into_iter().filter_map(|before| {
            self.with_words(|_, Word { text, is_in_phrase, .. }| {
                let may_be_part = !is_in_phrase && text.chars().count() >= SHORTEST_PART;
                may_be_part.then(|| format!("{before}{text}*"))
            })
        });
        let message =
            format!("{} is only part of a word, and a term is a whole word.", self.named());
        texts.map(|text| Guess::new(CauseKind::PartOfWord, &*message, text)).collect()
    }
}

/// The one word of `term`, or each word of a phrase of `full:`.
fn plain_words<'a>(query: &'a Query, term: &'a Term) -> Vec<Word<'a>> {
    let Some(role) = role_of(term.field) else { return Vec::new() };
    let case = if role == Role::Word { Case::Ignore } else { Case::Exact };
    let (Value::Plain(text) | Value::Quoted { text, .. }) = &term.value else { return Vec::new() };
    let word = |text, span, is_in_phrase| Word {
        term,
        text,
        span,
        is_in_phrase,
        role,
        case,
        other_case: None,
    };
    let (span, phrase) = (value_span(query, term), written_value(query, term));
    if is_word(&compose(text)) {
        return vec![word(text, span, false)];
    }
    let own = words(phrase).filter(|_| term.field == Field::Full);
    let names = own.filter(|it| !phrase[it.clone()].starts_with(|first: char| first.is_numeric()));
    names
        .map(|it| word(&phrase[it.clone()], span.start + it.start..span.start + it.end, true))
        .collect()
}
