//! Tries the readings of one line that is no frame, the most certain first.

use fathom_extract::QualifiedName;

use super::features::is_compound;
use super::hints::Hints;
use super::location::{Location, Namesake};
use super::log_line::LogLine;
use super::lookup::{Found, Hit, PlaceSearch};
use super::message::{self, Expectation, Formats};
use super::{How, Reading, code, frames, shape};
use crate::Result;
use crate::questions::{self, Answer};

/// This many plain words in a row are a quotation, where a file has them.
const SHORTEST_QUOTATION: usize = 5;

/// A line of a trace that is no frame: its exception, its assertion, or the log around it.
pub(super) fn beside_frames(
    search: &PlaceSearch<'_>,
    line: &str,
    context: &Hints,
) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    let log_line = LogLine::parse(line);
    let hints = context.at(log_line.location.clone());
    if let Some(found) = assertion(search, line, &hints)? {
        return Ok(found);
    }
    let Formats { mut found, is_convincing } = formats(search, &log_line, &hints)?;
    found.hits.retain(|hit| is_convincing && search.is_program(hit.file));
    with_location(search, &log_line, found)
}

/// The condition that a failed assertion quotes, in the file that it names.
fn assertion(search: &PlaceSearch<'_>, line: &str, hints: &Hints) -> Result<Option<Found>> {
    let Some(condition) = shape::asserted(line) else { return Ok(None) };
    let mut found = code::exact(search, condition, hints)?
        .found
        .or_else(|| code::similar(search, condition, hints))?;
    let is_named = |hit: &Hit| hints.shared_names(search.path(hit.file)) > 0;
    if found.hits.iter().any(is_named) {
        found.hits.retain(is_named);
    } else if let Some(location) = &hints.location {
        found = path(search, location)?.followed_by(found);
    }
    Ok((!found.is_empty()).then_some(found))
}

/// A line that is no frame. Only if it `is_alone` may it be a question.
pub(super) fn unforced(search: &PlaceSearch<'_>, line: &str, is_alone: bool) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    let (log_line, no_hints) = (LogLine::parse(line), &Hints::default());
    let hints = Hints::new(line, log_line.location.clone());
    if let Some(found) = assertion(search, line, &hints)? {
        return Ok(found);
    }
    let logged = log_line.messages.first().filter(|_| log_line.has_prefix);
    let name = shape::bare_name(line)
        .or_else(|| shape::linked(line))
        .or_else(|| shape::logging_method(logged?));
    let location = Location::whole(line);
    let located = match location.clone().or_else(|| Location::for_editor(line)) {
        Some(location) => path(search, &location)?,
        None => Found::nothing(Reading::Path),
    };
    let found = located.or_else(|| named(search, name))?;
    if !found.is_empty() || location.is_some_and(|it| it.line.is_some()) && !line.ends_with(')') {
        return Ok(found);
    }
    if log_line.has_prefix || log_line.starts_with_location {
        let found = formats(search, &log_line, &hints)?.found;
        let message = log_line.messages.first().map_or(line, String::as_str);
        return with_location(search, &log_line, found)?
            .or_else(|| Ok(code::exact(search, line, no_hints)?.found))?
            .or_else(|| Ok(code::exact(search, message, &hints)?.found))?
            .or_else(|| code::similar(search, message, &hints));
    }

    let exact = code::exact(search, line, no_hints)?;
    if shape::is_plain(line) {
        return plain_words(search, line, exact, is_alone);
    }
    if exact.is_code {
        return Ok(exact.found);
    }
    let Formats { found, is_convincing } = formats(search, &log_line, &hints)?;
    // Changed code holds its format strings as they are, and a message has no statement's end.
    let is_statement = line.ends_with([';', '{', '}', ',', '(']) || line.contains("(\"");
    // A string in a test or in data says less than a comment that has the very line.
    let is_copy = exact.is_whole_line && !found.hits.iter().any(|it| search.is_program(it.file));
    let (sure, unsure) = match is_convincing && !is_statement && !is_copy {
        true => (with_location(search, &log_line, found)?, Found::nothing(Reading::Message)),
        false => (Found::nothing(Reading::Code), found),
    };
    let found = sure
        .followed_by(exact.found)
        .or_else(|| named(search, shape::signature(line)))?
        .or_else(|| code::similar(search, line, no_hints))?
        .or_else(|| with_location(search, &log_line, unsure))?;
    if found.is_empty() && is_alone && shape::is_mostly_words(line) {
        question(search, line)
    } else {
        Ok(found)
    }
}

/// Words without marks are a question, unless the source has them or a format explains them.
fn plain_words(
    search: &PlaceSearch<'_>,
    line: &str,
    exact: code::Exact,
    is_alone: bool,
) -> Result<Found> {
    let is_quoted = match line.split_whitespace().count() {
        1 => is_compound(line) || line.contains('.'),
        SHORTEST_QUOTATION.. => true,
        count => {
            exact.is_whole_line && (exact.is_code || count > 2)
                || exact.is_code && (is_compound(line) || line.contains('.'))
        }
    };
    if is_quoted && exact.is_code {
        return Ok(exact.found);
    }
    let hints = Hints::new(line, None);
    let found = message::formats(search, line, &hints, Expectation::Doubtful)?.found;
    let found = if is_quoted { found.followed_by(exact.found) } else { found };
    if found.is_empty() && is_alone { question(search, line) } else { Ok(found) }
}

/// The formats of a line's message, and then those of its error.
fn formats(search: &PlaceSearch<'_>, log_line: &LogLine, hints: &Hints) -> Result<Formats> {
    let mut all = Formats { found: Found::nothing(Reading::Message), is_convincing: false };
    for text in &log_line.messages {
        let own = message::formats(search, text, hints, Expectation::Likely)?;
        all.is_convincing |= own.is_convincing;
        all.found = all.found.followed_by(own.found);
    }
    Ok(all)
}

/// Adds the line that a message names to its formats. A compiler or a `BUG at` names the line at
/// fault, which then comes first; a logger names the file of the format, which says no more.
fn with_location(search: &PlaceSearch<'_>, log_line: &LogLine, formats: Found) -> Result<Found> {
    let Some(location) = &log_line.location else { return Ok(formats) };
    let mut namesakes = location.namesakes(search)?;
    if formats.hits.first().is_some_and(|best| namesakes.iter().any(|it| it.file == best.file)) {
        return Ok(formats);
    }
    let is_sure = |it: &Namesake| it.is_convincing() || it.has_all_given && it.has_all_indexed;
    if namesakes.first().is_some_and(is_sure) {
        let named = location.places(search, &namesakes)?;
        return Ok(if log_line.starts_with_location || log_line.points_at_location {
            named.followed_by(formats)
        } else {
            formats.followed_by(named)
        });
    }
    namesakes.retain(|it| it.is_whole());
    formats.or_else(|| location.places(search, &namesakes))
}

pub(super) fn path(search: &PlaceSearch<'_>, location: &Location) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    location.places(search, &location.namesakes(search)?)
}

pub(super) fn question(search: &PlaceSearch<'_>, text: &str) -> Result<Found> {
    let within = search.within.as_ref();
    let admits = |file| within.is_none_or(|files| files.contains(&file));
    let answers = questions::answer(search.snapshot, text, search.wanted(), &admits)?;
    let hit =
        |Answer { file, line, spans }| Hit { file, line, spans, how: How::Relevant, note: None };
    Ok(Found::new(Reading::Question, answers.into_iter().map(hit)))
}

pub(super) fn message(search: &PlaceSearch<'_>, line: &str) -> Result<Found> {
    let log_line = LogLine::parse(line);
    Ok(formats(search, &log_line, &Hints::new(line, log_line.location.clone()))?.found)
}

pub(super) fn named(search: &PlaceSearch<'_>, name: Option<QualifiedName>) -> Result<Found> {
    match name {
        Some(name) => frames::by_name(search, &name, &Hints::default(), |_| true),
        None => Ok(Found::nothing(Reading::Frame)),
    }
}
