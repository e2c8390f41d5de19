//! The places that a text leads to when it is not read as a query.

use askama::Template;
use fathom_engine::places::{How, Item, MOST_PLACES, Options, Place, Reading};
use fathom_engine::{Facets, Field, File, Order, Query, Snapshot};
use fathom_text::IndexPath;

use super::answer::Answer;
use super::causes::Causes;
use super::facets::{self, Facet};
use super::{hits, rows};
use crate::Budget;
use crate::pages::form::{Form, ReadAs};
use crate::pages::links::{Choice, Links, term};
use crate::pages::visit::{Outcome, Visit, render};
use crate::pages::wording::{Figure, sentence};

/// In bytes.
const LONGEST_TITLE: usize = 100;
/// What is shown of a frame or message above its places, in bytes.
const LONGEST_INPUT: usize = 1000;

/// Why a text is not read as a query.
pub(super) enum Reason<'a> {
    /// The address says so.
    Asked,
    /// It looks like something else.
    Form,
    /// It is no valid query, for this reason.
    Fault(&'a str),
    /// As a query it finds nothing.
    Empty(Causes),
}

/// Where the text of a form leads, within the form's filters.
pub(super) struct Found<'a> {
    visit: &'a Visit,
    whole: &'a Snapshot,
    budget: &'a Budget,
    items: Vec<Item>,
}

#[derive(Template)]
#[template(path = "parts/text.html")]
struct TextResults<'a> {
    visit: &'a Visit,
    reason: Reason<'a>,
    /// What the text was taken for, such as `a stack trace`.
    taken_for: String,
    /// How much was found, such as `3 places`.
    extent: String,
    is_complete: bool,
    parts: Vec<Part>,
    /// The ways to see more, or something.
    wider: Vec<Choice>,
    as_query: Option<String>,
    readings: Vec<Choice>,
    facets: Vec<Facet>,
}

/// A frame, a message or the whole text.
struct Part {
    input: String,
    cards: Vec<Card>,
    has_more: bool,
}

/// Neighbouring places that lie in one file, and were found in one way.
struct Card {
    file: File,
    links: Links,
    how: Option<&'static str>,
    note: Option<String>,
    rows: String,
}

impl<'a> Found<'a> {
    /// `whole` is all that the visitor may see, whichever projects are chosen.
    pub(super) fn new(
        visit: &'a Visit,
        whole: &'a Snapshot,
        budget: &'a Budget,
    ) -> Outcome<Found<'a>> {
        Ok(Found { visit, whole, budget, items: find(&visit.form, whole, budget)? })
    }

    pub(super) fn has_places(&self) -> bool {
        has_places(&self.items)
    }

    /// Whether any place is more than alike.
    pub(super) fn is_sure(&self) -> bool {
        let mut best = self.items.iter().filter_map(|item| item.places.first());
        best.any(|place| !matches!(place.how, How::Similar | How::Relevant))
    }

    pub(super) fn show(self, reason: Reason<'_>) -> Outcome<Answer> {
        let mut visit = self.visit.clone();
        visit.form.move_long_text_to_fragment();
        let (form, links, items) = (&visit.form, &visit.links, &self.items);
        let link = |read_as| form.link_with(links, |form| form.read_as = Some(read_as));
        let text = form.main_text().trim();
        let as_query = Query::parse(text).is_ok() || matches!(reason, Reason::Fault(_));
        let as_query = as_query.then(|| link(ReadAs::Query));

        let is_used = |reading| items.iter().any(|item| item.reading == reading);
        let readings = Reading::ALL.into_iter().map(|reading| {
            Choice::new(label(reading), link(ReadAs::Text(Some(reading))))
                .chosen_if(is_used(reading))
        });
        let query = as_query.iter().map(|href| Choice::new("Query", href.clone()));
        let (mut parts, mut bytes) = (Vec::new(), 0);
        for item in items {
            let part = Part::new(item, &visit)?;
            bytes += part.weight();
            self.budget.reserve(bytes)?;
            parts.push(part);
            if bytes > self.budget.max_bytes {
                break;
            }
        }
        let html = render(&TextResults {
            visit: &visit,
            reason,
            taken_for: taken_for(items),
            extent: extent(items),
            is_complete: parts.len() == items.len() && items.iter().all(|item| item.is_complete),
            parts,
            wider: self.wider(form)?,
            readings: query.chain(readings).collect(),
            as_query,
            facets: facets::of(&visit, Facets::default(), self.budget)?,
        })?;
        let first_line = text.lines().next().unwrap_or_default();
        Ok(Answer::Content { title: shortened(first_line, LONGEST_TITLE), html })
    }

    fn wider(&self, form: &Form) -> Outcome<Vec<Choice>> {
        let (links, mut choices) = (&self.visit.links, Vec::new());
        let has_more = self.items.iter().any(|item| item.has_more);
        if has_more && form.page_size < MOST_PLACES {
            let href = form.link_with(links, |form| form.page_size = MOST_PLACES);
            choices.push(Choice::new("Show more places", href));
        }
        if let [Item { input, places, has_more: true, .. }] = &self.items[..]
            && places.first().is_some_and(|place| place.how == How::Exact)
            && let Ok(phrase) = Query::parse(&term(&one_line(input)))
        {
            let mut all = form.clone();
            all.set_text(Field::Full, phrase.text());
            all.read_as = Some(ReadAs::Query);
            choices.push(Choice::new("List all the files with this text", all.link(links)));
        }
        if !self.has_places()
            && let Some(unfiltered) = form.unfiltered()
            && has_places(&find(&unfiltered, self.whole, self.budget)?)
        {
            let label = "The filters rule out every place. Search without them";
            choices.push(Choice::new(label, unfiltered.link(links)));
        }
        Ok(choices)
    }
}

fn find(form: &Form, whole: &Snapshot, budget: &Budget) -> Outcome<Vec<Item>> {
    let mut options = Options::default();
    options.limit = form.page_size.min(MOST_PLACES);
    options.within = form.filter()?;
    if let Some(ReadAs::Text(reading)) = form.read_as {
        options.reading = reading;
    }
    let (snapshot, text) = (form.narrow(whole), form.main_text());
    let mut items = snapshot.places(text, &options)?;
    // A line of a comment or a manual can look like a message, and must still lead to itself.
    if let ([item], None) = (&mut items[..], options.reading)
        && item.reading != Reading::Code
        && is_in_source(&snapshot, text, budget)
    {
        options.reading = Some(Reading::Code);
        snapshot.places(text, &options)?.into_iter().for_each(|code| add_copies(item, code));
    }
    Ok(items)
}

/// Whether any file has the words and marks of `text` in a row.
pub(super) fn is_in_source(snapshot: &Snapshot, text: &str, budget: &Budget) -> bool {
    let mut options = budget.search_options();
    options.order = Order::Path;
    let phrase = Query::parse(&term(&one_line(text)));
    phrase.is_ok_and(|it| snapshot.search(&it, &options).is_ok_and(|found| found.total() > 0))
}

/// Adds the places of `code` that hold the text word for word. They outdo a mere likeness.
fn add_copies(item: &mut Item, mut code: Item) {
    code.places.retain(|place| place.how == How::Exact);
    if code.places.is_empty() {
        return;
    }
    if item.places.is_empty() || item.reading == Reading::Question {
        std::mem::swap(item, &mut code);
    }
    let key = |place: &Place| (place.file.path.clone(), place.line.number);
    let known: Vec<_> = item.places.iter().map(key).collect();
    item.places.extend(code.places.into_iter().filter(|place| !known.contains(&key(place))));
    item.has_more |= code.has_more;
}

fn has_places(items: &[Item]) -> bool {
    items.iter().any(|item| !item.places.is_empty())
}

impl Part {
    fn new(item: &Item, visit: &Visit) -> Outcome<Part> {
        let belong_together = |one: &Place, next: &Place| {
            (&one.file.path, one.how, &one.note) == (&next.file.path, next.how, &next.note)
        };
        let card = |places: &[Place]| {
            let Place { file, how, note, .. } = &places[0];
            let links = visit.links.at(hits::revision_of(file, visit));
            let lines: Vec<_> = places.iter().map(|place| place.line.clone()).collect();
            let (how, note) = (remark(*how, item.reading), note.as_deref().map(sentence));
            let rows = rows::of_places(&links, &file.path, &lines)?;
            Ok(Card { file: file.clone(), links, how, note, rows })
        };
        Ok(Part {
            input: shortened(item.input.trim(), LONGEST_INPUT),
            cards: item.places.chunk_by(belong_together).map(card).collect::<Outcome<_>>()?,
            has_more: item.has_more,
        })
    }

    /// About how many bytes it takes on the page.
    fn weight(&self) -> usize {
        let cards = self.cards.iter().map(|card| card.rows.len() + card.file.weight());
        self.input.len() + cards.sum::<usize>()
    }
}

fn label(reading: Reading) -> &'static str {
    match reading {
        Reading::Code => "Code",
        Reading::Message => "Message",
        Reading::Frame => "Stack trace",
        Reading::Path => "Path",
        _ => "Question",
    }
}

fn taken_for(items: &[Item]) -> String {
    let name = |reading| {
        let count = items.iter().filter(|item| item.reading == reading).count();
        Some(match (reading, count) {
            (_, 0) => return None,
            (Reading::Code, _) => "code",
            (Reading::Message, 1) => "a message",
            (Reading::Message, _) => "messages",
            (Reading::Frame, 1) => "a stack frame",
            (Reading::Frame, _) => "a stack trace",
            (Reading::Path, 1) => "a path",
            (Reading::Path, _) => "paths",
            _ => "a question",
        })
    };
    let names: Vec<_> = Reading::ALL.into_iter().filter_map(name).collect();
    if names.is_empty() { "text".to_owned() } else { names.join(" and ") }
}

fn extent(items: &[Item]) -> String {
    if let [Item { places, has_more, .. }] = items {
        if places.is_empty() {
            return "no place".to_owned();
        }
        let best = if *has_more { "the best " } else { "" };
        return format!("{best}{}", places.len().counted("place"));
    }
    let found = items.iter().filter(|item| !item.places.is_empty()).count();
    let are_frames = items.iter().all(|item| item.reading == Reading::Frame);
    format!("{found} of {} found", items.len().counted(if are_frames { "frame" } else { "part" }))
}

/// What a reader could not tell from the line itself.
fn remark(how: How, reading: Reading) -> Option<&'static str> {
    match how {
        How::Exact if reading != Reading::Code => Some("word for word"),
        How::Relevant if reading != Reading::Question => Some("related"),
        How::Similar => Some("similar"),
        How::Format => Some("format string"),
        How::Emitter => Some("emitted here"),
        How::Definition => Some("definition"),
        _ => None,
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn shortened(text: &str, bytes: usize) -> String {
    let start = &text[..text.floor_char_boundary(bytes)];
    format!("{start}{}", if start.len() < text.len() { "…" } else { "" })
}
