//! Cuts a text into items, and tries the readings of each, the most certain first.

use fathom_extract::QualifiedName;
use fathom_syntax::Span;
use foldhash::HashMap;

use super::features::is_compound;
use super::frames::{self, Frame};
use super::hints::Hints;
use super::location::Location;
use super::log_line::{LogLine, without_colours};
use super::lookup::{Found, Hit, PlaceSearch};
use super::message::{self, Expectation, Formats};
use super::{How, Reading, code, shape};
use crate::{ErrorKind, Result, questions};

/// This many plain words in a row are a quotation, where a file has them.
const SHORTEST_QUOTATION: usize = 5;

/// Each item's part of the text, with what it leads to.
type Items = Vec<(String, Found)>;

pub(super) fn route(
    search: &PlaceSearch<'_>,
    text: &str,
    reading: Option<Reading>,
) -> Result<Items> {
    let text = without_colours(text);
    let text = unescaped_trace(&text).unwrap_or(text);
    let lines: Vec<&str> =
        text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    let whole = |found: Found| vec![(text.trim().to_owned(), found)];
    let name = |line: &str| match QualifiedName::parse(line) {
        Some(name) => frames::by_name(search, &name, &Hints::default()),
        None => Ok(Found::nothing(Reading::Frame)),
    };
    match reading {
        Some(Reading::Question) => in_time(Reading::Question, question(search, &text)).map(whole),
        Some(Reading::Code) => blocks(search, &text),
        Some(Reading::Message) => each_line(&lines, Reading::Message, |line| {
            let log_line = LogLine::parse(line);
            Ok(formats(search, &log_line, &Hints::new(line, log_line.location.clone()))?.found)
        }),
        Some(Reading::Path) => each_line(&lines, Reading::Path, |line| {
            let location = Location::first_in(line).map(|(location, _)| location);
            path(search, &location.unwrap_or_else(|| Location::new(line, None)))
        }),
        Some(Reading::Frame) => match trace(search, &text, &lines, false)? {
            Some(items) => Ok(items),
            None => each_line(&lines, Reading::Frame, name),
        },
        None => unforced(search, &text, &lines),
    }
}

fn unforced(search: &PlaceSearch<'_>, text: &str, lines: &[&str]) -> Result<Items> {
    let whole = |found: Found| vec![(text.trim().to_owned(), found)];
    let no_hints = &Hints::default();
    if !code::hunks(text).is_empty() {
        return blocks(search, text);
    }
    let exact = || in_time(Reading::Code, code::exact(search, text, no_hints).map(|it| it.found));
    if let Some(items) = trace(search, text, lines, true)? {
        // Tests and comments quote traces, and some code only looks like one.
        let has_frame = items.iter().any(|(_, it)| it.reading == Reading::Frame && !it.is_empty());
        let quoted = if has_frame { None } else { Some(exact()?).filter(|it| !it.is_empty()) };
        return Ok(quoted.map_or(items, whole));
    }
    let one_by_one =
        || each_line(lines, Reading::Message, |line| single_line(search, line, lines.len() == 1));
    let is_logged = |line: &&&str| {
        let log_line = LogLine::parse(line);
        log_line.has_prefix || log_line.starts_with_location
    };
    if lines.len() == 1 || 2 * lines.iter().filter(is_logged).count() > lines.len() {
        return one_by_one();
    }
    let block =
        exact()?.or_else(|| in_time(Reading::Code, code::similar(search, text, no_hints)))?;
    if block.hits.first().is_some_and(|best| best.how == How::Exact || search.is_program(best.file))
    {
        return Ok(whole(block));
    }
    let mut items = one_by_one()?;
    // A line of some other code is often here too, and says nothing about the block.
    let says_much = |found: &Found| !found.is_empty() && found.reading != Reading::Code;
    if items.iter().any(|(_, found)| says_much(found)) {
        items.retain(|(_, found)| says_much(found) || !found.is_complete);
        return Ok(items);
    }
    let asked = || match shape::is_mostly_words(text) {
        true => in_time(Reading::Question, question(search, text)),
        false => Ok(Found::nothing(Reading::Code)),
    };
    block.or_else(asked).map(whole)
}

/// A trace as a JSON log holds it, with its line ends written as `\n`, as it was printed.
fn unescaped_trace(text: &str) -> Option<String> {
    if text.trim().contains('\n') || !text.contains("\\n") {
        return None;
    }
    let unescaped =
        text.replace("\\r", "").replace("\\n", "\n").replace("\\t", "\t").replace("\\\"", "\"");
    let lines: Vec<&str> = unescaped.lines().collect();
    let frames = (0..lines.len()).filter(|&index| Frame::parse(&lines[index..]).is_some());
    (frames.count() >= 2).then_some(unescaped)
}

/// Turns running out of time into an answer that says so.
fn in_time(reading: Reading, outcome: Result<Found>) -> Result<Found> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Ok(Found::nothing(reading).complete_if(false))
        }
        outcome => outcome,
    }
}

/// An item for each line. One that recurs is looked up once.
fn each_line(
    lines: &[&str],
    reading: Reading,
    find: impl Fn(&str) -> Result<Found>,
) -> Result<Items> {
    let (mut known, mut items) = (HashMap::<&str, Found>::default(), Vec::new());
    for line in lines.iter().map(|line| line.trim()) {
        if !known.contains_key(line) {
            known.insert(line, in_time(reading, find(line))?);
        }
        items.extend(known.get(line).map(|found| (line.to_owned(), found.clone())));
    }
    Ok(items)
}

/// An item for each hunk of a diff, or else one for all of the code.
fn blocks(search: &PlaceSearch<'_>, text: &str) -> Result<Items> {
    let mut blocks = code::hunks(text);
    if blocks.is_empty() {
        blocks.push(text.to_owned());
    }
    let mut items = Vec::new();
    for block in blocks {
        let before =
            text.split(block.lines().next().unwrap_or_default()).next().unwrap_or_default();
        let file =
            before.lines().rev().find_map(|line| line.strip_prefix("+++ ")?.split('\t').next());
        let hints = Hints::new("", file.map(|path| Location::new(path, None)));
        let exact = code::exact(search, &block, &hints);
        let found = exact.and_then(|it| it.found.or_else(|| code::similar(search, &block, &hints)));
        items.push((block.trim().to_owned(), in_time(Reading::Code, found)?));
    }
    Ok(items)
}

/// An item for each frame and, `with_messages`, for each other line that leads somewhere. `None`
/// if there is no frame.
fn trace(
    search: &PlaceSearch<'_>,
    text: &str,
    lines: &[&str],
    with_messages: bool,
) -> Result<Option<Items>> {
    let (mut parts, mut rest) = (Vec::new(), lines);
    while !rest.is_empty() {
        let (frame, count) =
            Frame::parse(rest).map_or((None, 1), |(frame, count)| (Some(frame), count));
        parts.push((frame, &rest[..count]));
        rest = &rest[count..];
    }
    if parts.iter().all(|(frame, _)| frame.is_none()) {
        return Ok(None);
    }
    let hints = Hints::new(text, None);
    let (mut known, mut items) = (HashMap::<Frame, Found>::default(), Vec::new());
    for (frame, own) in parts {
        let input = own.join("\n").trim().to_owned();
        if let Some(frame) = frame {
            if !known.contains_key(&frame) {
                let found = in_time(Reading::Frame, frames::places(search, &frame, &hints))?;
                known.insert(frame.clone(), found);
            }
            items.extend(known.get(&frame).map(|found| (input, found.clone())));
        } else if with_messages && !frames::is_heading(&input) && message::has_words(&input) {
            let found = in_time(Reading::Message, beside_frames(search, &input, text))?;
            let is_late = !found.is_complete && search.snapshot.cancellation.is_cancelled();
            items.extend((!found.is_empty() || is_late).then_some((input, found)));
        }
    }
    Ok(Some(items))
}

/// A line of a trace that is no frame: its exception, its assertion, or the log around it.
fn beside_frames(search: &PlaceSearch<'_>, line: &str, trace: &str) -> Result<Found> {
    let mut log_line = LogLine::parse(line);
    let hints = Hints::new(trace, log_line.location.clone());
    if let Some(found) = assertion(search, line, &hints)? {
        return Ok(found);
    }
    // The name of an exception is no part of its message.
    for message in &mut log_line.messages {
        let ends = ["Error: ", "Exception: "].map(|it| message.find(it).map(|at| at + it.len()));
        message.drain(..ends.into_iter().flatten().min().unwrap_or(0));
    }
    let Formats { mut found, is_convincing } = formats(search, &log_line, &hints)?;
    found.hits.retain(|hit| {
        is_convincing && search.is_program(hit.file) || hints.affinity(search.path(hit.file)) >= 3
    });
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
fn single_line(search: &PlaceSearch<'_>, line: &str, is_alone: bool) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    let (log_line, no_hints) = (LogLine::parse(line), &Hints::default());
    let hints = Hints::new(line, log_line.location.clone());
    if let Some(found) = assertion(search, line, &hints)? {
        return Ok(found);
    }
    let (location, name) = (Location::whole(line), shape::bare_name(line));
    let by_name = |name: Option<QualifiedName>| match name {
        Some(name) => frames::by_name(search, &name, no_hints),
        None => Ok(Found::nothing(Reading::Frame)),
    };
    let named =
        location.as_ref().map_or(Ok(Found::nothing(Reading::Path)), |it| path(search, it))?;
    let named = named.or_else(|| by_name(name))?;
    if !named.is_empty() || location.is_some_and(|it| it.line.is_some()) && !line.ends_with(')') {
        return Ok(named);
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
        let word_count = line.split_whitespace().count();
        let is_meant = word_count >= SHORTEST_QUOTATION
            || exact.is_code
                && (exact.is_whole_line && word_count > 1
                    || is_compound(line)
                    || line.contains('.'));
        if is_meant && exact.is_code {
            return Ok(exact.found);
        }
        let found = message::formats(search, line, &hints, Expectation::Doubtful)?.found;
        let found = found
            .or_else(|| Ok(if is_meant { exact.found } else { Found::nothing(Reading::Code) }))?;
        return if found.is_empty() && is_alone { question(search, line) } else { Ok(found) };
    }
    if exact.is_code {
        return Ok(exact.found);
    }
    let Formats { found, is_convincing } = formats(search, &log_line, &hints)?;
    // Changed code holds its format strings as they are, and a message has no statement's end.
    let is_statement = line.ends_with([';', '{', '}', ',', '(']) || line.contains("(\"");
    let (sure, unsure) = match is_convincing && !is_statement {
        true => (with_location(search, &log_line, found)?, Found::nothing(Reading::Message)),
        false => (Found::nothing(Reading::Code), found),
    };
    let found = sure
        .followed_by(exact.found)
        .or_else(|| by_name(shape::signature(line)))?
        .or_else(|| code::similar(search, line, no_hints))?
        .or_else(|| with_location(search, &log_line, unsure))?;
    if found.is_empty() && is_alone && shape::is_mostly_words(line) {
        question(search, line)
    } else {
        Ok(found)
    }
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

/// Adds the line that a message names to its formats. A compiler names the file that it was given,
/// which then comes first; a logger names the file of the format, which says no more.
fn with_location(search: &PlaceSearch<'_>, log_line: &LogLine, formats: Found) -> Result<Found> {
    let Some(location) = &log_line.location else { return Ok(formats) };
    let mut namesakes = location.namesakes(search);
    if formats.hits.first().is_some_and(|best| namesakes.iter().any(|it| it.file == best.file)) {
        return Ok(formats);
    }
    let is_sure = |it: &super::location::Namesake| {
        it.is_convincing() || it.has_all_given && it.has_all_indexed
    };
    if namesakes.first().is_some_and(is_sure) {
        let named = location.places(search, &namesakes)?;
        return Ok(if log_line.starts_with_location {
            named.followed_by(formats)
        } else {
            formats.followed_by(named)
        });
    }
    namesakes.retain(|it| it.is_whole());
    formats.or_else(|| location.places(search, &namesakes))
}

fn path(search: &PlaceSearch<'_>, location: &Location) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    location.places(search, &location.namesakes(search))
}

fn question(search: &PlaceSearch<'_>, text: &str) -> Result<Found> {
    let mut hits = Vec::new();
    for answer in questions::answer(search.snapshot, text, search.wanted())? {
        let document = search.open(answer.file)?;
        let start = document.line(answer.line)?.map_or(0, |line| line.span.start as usize);
        let spans =
            answer.ranges.iter().map(|it| Span::new(start + it.start, start + it.end)).collect();
        hits.push(Hit {
            file: answer.file,
            line: answer.line,
            spans,
            how: How::Relevant,
            note: None,
        });
    }
    Ok(Found::new(Reading::Question, hits))
}
