//! Answering whatever is in the box: as a query, or as text that leads to places.
//!
//! The choice rests on the address and the index alone, so everyone gets the same.

use fathom_engine::places::check_length;
use fathom_engine::{Field, Matches, Query, Snapshot, Style};

use super::causes::Causes;
use super::places::{Found, Reason, is_in_source};
use super::{only_hit, require_searchable, results, run};
use crate::Budget;
use crate::pages::form::{Form, ReadAs};
use crate::pages::visit::{Outcome, Visit};

/// A shorter start has too many words to be worth a guess.
const SHORTEST_START: usize = 3;

/// How a search was asked for.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Occasion {
    Submitted,
    /// The text may be unfinished.
    Typing,
    /// A link from an identifier, which is always a query.
    Symbol,
}

pub(super) enum Answer {
    /// The address of the only hit.
    Jump(String),
    Content {
        title: String,
        html: String,
    },
}

/// `whole` is all that the visitor may see. The form of `visit` becomes what the page should show.
pub(super) fn answer(
    visit: &mut Visit,
    whole: &Snapshot,
    budget: &Budget,
    occasion: Occasion,
) -> Outcome<Answer> {
    check_length(visit.form.main_text().len())?;
    require_searchable(whole)?;
    let snapshot = &visit.form.narrow(whole);
    let style = match visit.form.read_as {
        _ if occasion == Occasion::Symbol || visit.form.main_text().is_empty() => None,
        Some(ReadAs::Query) => None,
        Some(ReadAs::Text(_)) => return Found::new(visit, whole, budget)?.show(Reason::Asked),
        None => Some(style_in(snapshot, visit.form.main_text(), budget)),
    };
    if style == Some(Style::Text) {
        return Found::new(visit, whole, budget)?.show(Reason::Form);
    }

    let mut matches = match run(&visit.form, snapshot, budget) {
        Ok(matches) => matches,
        Err(failure) => {
            let (Some(style), Some(fault)) = (style, &failure.query_error) else {
                return Err(failure);
            };
            return match Found::new(visit, whole, budget) {
                Ok(found) if found.is_sure() || style != Style::Query && found.has_places() => {
                    found.show(Reason::Fault(&fault.message))
                }
                _ => Err(failure),
            };
        }
    };
    if occasion == Occasion::Typing
        && is_empty(&matches)?
        && let Some(open_ended) = open_ended(&visit.form)
        && let Ok(more) = run(&open_ended, snapshot, budget)
        && (more.total() > 0 || more.commit_total()? > 0)
    {
        (visit.form, matches) = (open_ended, more);
    }

    let mut causes = Causes::default();
    if is_empty(&matches)? {
        causes = Causes::of(visit, whole, budget)?;
        // A cause says more than a loose likeness where the text was meant as a query.
        let is_deliberate = matches!(style, Some(Style::Query | Style::Word));
        if style.is_some() && (causes.is_empty() || !is_deliberate) {
            let found = Found::new(visit, whole, budget)?;
            let takes_likeness = style != Some(Style::Query)
                && !causes.blame_filter()
                && !visit.form.has_side_text();
            if found.is_sure() || takes_likeness && found.has_places() {
                return found.show(Reason::Empty(causes));
            }
        }
    } else if occasion != Occasion::Typing
        && let Some(location) = only_hit(visit, &matches, occasion == Occasion::Symbol, budget)?
    {
        return Ok(Answer::Jump(location));
    }

    let query = visit.form.typed_query()?;
    // A link fills one side box, which reads better as a term in the main one.
    if visit.form.has_side_text() && !visit.params.has("full") && visit.form.focus.is_none() {
        visit.form.set_query(query.text());
    }
    let mut listed = visit.clone();
    listed.form.keep_as_query();
    let html = results::render(&listed, snapshot, &matches, causes, budget)?;
    Ok(Answer::Content { title: query.text().to_owned(), html })
}

/// Text that could be either is code if the source has its words and marks in a row. A terse query
/// is likelier meant as one, so code must have it just as it is typed.
fn style_in(snapshot: &Snapshot, text: &str, budget: &Budget) -> Style {
    match Style::of(text) {
        Style::Unclear if Query::parse(text).is_ok() && is_in_source(snapshot, text, budget) => {
            Style::Text
        }
        Style::Terse if snapshot.has_code(text).unwrap_or(false) => Style::Text,
        Style::Terse => Style::Query,
        style => style,
    }
}

/// Whether it is certain that nothing matches.
fn is_empty(matches: &Matches<'_>) -> Outcome<bool> {
    Ok(matches.total() == 0 && matches.is_complete() && matches.commit_total()? == 0)
}

/// The form with a wildcard after the last word of its main box, if that box ends in a word.
fn open_ended(form: &Form) -> Option<Form> {
    let text = form.main_text();
    let last_word = text.chars().rev().take_while(|&c| c.is_alphanumeric() || c == '_');
    (last_word.count() >= SHORTEST_START).then(|| {
        let mut open_ended = form.clone();
        open_ended.set_text(Field::Full, &format!("{text}*"));
        open_ended
    })
}
