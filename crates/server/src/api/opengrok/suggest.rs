//! `suggest` and `suggest/config`.

use std::cmp::Reverse;
use std::ops::Range;

use axum::Json;
use fathom_engine::{Completion, Field, Query, Snapshot};
use fathom_text::{is_combining_mark, straight_quote};
use serde::Serialize;
use serde_json::{Value, json};

use super::{BOXES, boxes, chosen_projects};
use crate::api::{Answer, answer};
use crate::{Budget, Failure, Params, Session};

const MOST_SUGGESTIONS: usize = 10;
const SCORE_PER_SEARCH: u64 = 100;
const FIELDS: [Field; 5] = [Field::Full, Field::Defs, Field::Refs, Field::Path, Field::Hist];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Suggestions {
    /// In milliseconds.
    time: u128,
    suggestions: Vec<Suggestion>,
    /// A client puts the chosen phrase where this stands in `query_text`.
    identifier: String,
    query_text: String,
    partial_result: bool,
}

#[derive(Serialize)]
struct Suggestion {
    phrase: String,
    projects: Vec<String>,
    /// In how many of a thousand files it is, and more for each search that is on record.
    score: u64,
}

pub(super) async fn config() -> Json<Value> {
    Json(json!({
        "enabled": true,
        "maxResults": MOST_SUGGESTIONS,
        "minChars": 0,
        "allowedProjects": null,
        "maxProjects": i16::MAX,
        "allowedFields": BOXES.map(|(field, _)| field.name()),
        "allowComplexQueries": true,
        "allowMostPopular": true,
        "showScores": false,
        "showProjects": true,
        "showTime": false,
        "rebuildCronConfig": "0 0 * * *",
        "buildTerminationTime": 1800,
        "timeThreshold": 2000,
    }))
}

pub(super) async fn suggest(session: Session, params: Params) -> Answer {
    let caller = session.clone();
    answer(&session, move |snapshot, budget| {
        complete(&caller, &chosen_projects(snapshot, &params), &params, budget)
    })
    .await
}

fn complete(
    session: &Session,
    snapshot: &Snapshot,
    params: &Params,
    budget: &Budget,
) -> Result<Suggestions, Failure> {
    let field = params.get("field").and_then(field_named).ok_or_else(|| {
        Failure::bad_request("`field` takes one of full, defs, refs, path and hist")
    })?;
    let (focused, others): (Vec<_>, _) = boxes(params).into_iter().partition(|it| it.0 == field);
    let text = focused.first().map_or("", |&(_, text)| text);
    let typing = TermAtCaret::at(field, text, byte_offset(text, params.number("caret")?));

    // Completing takes no budget, so the rest of the query must first show that it keeps to one.
    let within = typing.rest_of_query(others);
    let narrowed = within.as_ref().map(|query| snapshot.search(query, &budget.search_options()));
    let partial_result = budget.is_spent();
    let within = within.filter(|_| narrowed.is_some_and(|matches| matches.is_ok()));
    let searches = session.search_counts(&snapshot.projects(), typing.field);
    // A much searched term may be in few files.
    let limit = if searches.is_empty() { MOST_SUGGESTIONS } else { usize::MAX };
    let mut completions = if partial_result {
        Vec::new()
    } else {
        snapshot.complete(typing.field, typing.prefix(), within.as_ref(), limit)?
    };

    let files = snapshot.file_count()?.max(1) as u64;
    let bonus = |it: &Completion| SCORE_PER_SEARCH * searches.get(&it.text).unwrap_or(&0);
    completions.sort_by_cached_key(|completion| Reverse(bonus(completion)));
    completions.truncate(MOST_SUGGESTIONS);
    let describe = |completion: Completion| Suggestion {
        score: (1000 * completion.files as u64).div_ceil(files) + bonus(&completion),
        projects: projects_with(snapshot, typing.field, &typing.ended_by(&completion.text), budget),
        phrase: completion.text,
    };
    let mut suggestions: Vec<Suggestion> = completions.into_iter().map(describe).collect();
    suggestions.sort_by_key(|suggestion| Reverse(suggestion.score));

    let identifier = placeholder(text);
    let query_text = [&text[..typing.term.start], &identifier, &text[typing.term.end..]].concat();
    let time = budget.elapsed().as_millis();
    Ok(Suggestions { time, suggestions, identifier, query_text, partial_result })
}

fn field_named(name: &str) -> Option<Field> {
    let is_named = |&(field, names): &(Field, &[&str])| names.contains(&name).then_some(field);
    BOXES.iter().find_map(is_named).filter(|field| FIELDS.contains(field))
}

/// Browsers count a caret in UTF-16 units. Without one, it is at the end.
fn byte_offset(text: &str, caret: Option<usize>) -> usize {
    let mut units = 0;
    let mut characters = text.char_indices();
    let at_caret = characters.find(|(_, character)| {
        units += character.len_utf16();
        caret.is_some_and(|caret| units > caret)
    });
    at_caret.map_or(text.len(), |(offset, _)| offset)
}

/// A word that `text` does not hold.
fn placeholder(text: &str) -> String {
    let mut candidates = (0..=text.len()).map(|number| format!("qwert{number}z"));
    candidates.find(|candidate| !text.contains(candidate)).unwrap_or_default()
}

fn projects_with(snapshot: &Snapshot, field: Field, term: &str, budget: &Budget) -> Vec<String> {
    let all = snapshot.projects();
    if all.len() < 2 {
        return all;
    }
    let quoted = format!("\"{}\"", term.replace('\\', r"\\").replace('"', "\\\""));
    let query = Query::from_fields(&[(field, &quoted)]).ok();
    let matches = query.and_then(|query| snapshot.search(&query, &budget.search_options()).ok());
    let counts =
        matches.and_then(|matches| Some(matches.try_facets().ok()?.projects)).unwrap_or_default();
    counts.into_iter().map(|(project, _)| project).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || is_combining_mark(character)
}

/// The term at the caret of one search box.
struct TermAtCaret<'a> {
    text: &'a str,
    box_field: Field,
    /// The box's own, unless the term names another.
    field: Field,
    term: Range<usize>,
    caret: usize,
}

impl<'a> TermAtCaret<'a> {
    fn at(box_field: Field, text: &'a str, caret: usize) -> TermAtCaret<'a> {
        let before = &text[..caret];
        let clause = &before[before.trim_end_matches(|c: char| !c.is_whitespace()).len()..];
        let named = clause.trim_start_matches(['(', '+', '-', '!']).split_once(':');
        let named = FIELDS.into_iter().find(|field| {
            named.is_some_and(|(name, value)| name == field.name() && !value.starts_with(':'))
        });
        let field = named.filter(|_| box_field == Field::Full).unwrap_or(box_field);

        let is_part = |c: char| match field {
            Field::Path => {
                !c.is_whitespace() && !"\"():*?".contains(c) && straight_quote(c) != Some("\"")
            }
            _ => is_in_word(c),
        };
        let begun = before[before.trim_end_matches(is_part).len()..]
            .trim_start_matches(['+', '-', '!', '/']);
        let end = text.len() - text[caret..].trim_start_matches(is_part).len();
        TermAtCaret { text, box_field, field, term: caret - begun.len()..end, caret }
    }

    /// What is typed of the term, after any names that qualify it, as in `Map::dr`.
    fn prefix(&self) -> &'a str {
        let mut start = self.term.start;
        let is_name = matches!(self.field, Field::Full | Field::Defs | Field::Refs);
        loop {
            let before = &self.text[..start];
            let after_dot = before.strip_suffix('.').filter(|_| self.field == Field::Defs);
            let named = before.strip_suffix("::").or(after_dot);
            let Some(named) = named.filter(|_| is_name) else { break };
            match named.trim_end_matches(is_in_word).len() {
                earlier if earlier < named.len() => start = earlier,
                _ => break,
            }
        }
        &self.text[start..self.caret]
    }

    /// The qualified term once `name` is accepted.
    fn ended_by(&self, name: &str) -> String {
        [&self.text[self.caret - self.prefix().len()..self.term.start], name].concat()
    }

    /// The query without the clause being typed. If what remains of this box is no query, as when
    /// the clause is one side of an OR or inside quotes, the other boxes narrow alone.
    fn rest_of_query(&self, others: Vec<(Field, &str)>) -> Option<Query> {
        let in_clause = |c: char| !c.is_whitespace();
        let before = self.text[..self.term.start].trim_end_matches(in_clause).trim_end();
        let before = before.strip_suffix(" AND").unwrap_or(before);
        let rest = [before, self.text[self.term.end..].trim_start_matches(in_clause)].concat();
        let all = [&others[..], &[(self.box_field, &rest)]].concat();
        Query::from_fields(&all).or_else(|_| Query::from_fields(&others)).ok()
    }
}
