//! Cuts a text into items: the frames of a trace, the lines of a log, the hunks of a diff.

use fathom_extract::QualifiedName;
use foldhash::HashMap;

use super::code::Hunk;
use super::frames::{self, Frame};
use super::hints::Hints;
use super::location::Location;
use super::log_line::{LogLine, without_colours, without_excerpts};
use super::lookup::{Found, PlaceSearch};
use super::one_line::{self, question};
use super::{How, Reading, code, message, shape};
use crate::{ErrorKind, Result};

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
    let name = |line: &str| one_line::named(search, QualifiedName::parse(line));
    match reading {
        Some(Reading::Question) => {
            settle(search, Reading::Question, question(search, &text)).map(whole)
        }
        Some(Reading::Code) => blocks(search, &text),
        Some(Reading::Message) => {
            each_line(search, &lines, Reading::Message, |line| one_line::message(search, line))
        }
        Some(Reading::Path) => each_line(search, &lines, Reading::Path, |line| {
            let location = Location::first_in(line).map(|(location, _)| location);
            let location = location.or_else(|| Location::for_editor(line));
            one_line::path(search, &location.unwrap_or_else(|| Location::new(line, None)))
        }),
        Some(Reading::Frame) => match trace(search, &text, &lines, false)? {
            Some(items) => Ok(items),
            None => each_line(search, &lines, Reading::Frame, name),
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
    let exact =
        || settle(search, Reading::Code, code::exact(search, text, no_hints).map(|it| it.found));
    if let Some(items) = trace(search, text, lines, true)? {
        // Tests and comments quote traces, and some code only looks like one.
        let has_frame = items.iter().any(|(_, it)| it.reading == Reading::Frame && !it.is_empty());
        let quoted = if has_frame { None } else { Some(exact()?).filter(|it| !it.is_empty()) };
        return Ok(quoted.map_or(items, whole));
    }
    if let Some(messages) = without_excerpts(lines) {
        let find = |line: &str| one_line::unforced(search, line, false);
        return each_line(search, &messages, Reading::Message, find);
    }
    let one_by_one = || {
        each_line(search, lines, Reading::Message, |line| {
            one_line::unforced(search, line, lines.len() == 1)
        })
    };
    let is_logged = |line: &&&str| {
        let log_line = LogLine::parse(line);
        log_line.has_prefix || log_line.starts_with_location
    };
    if lines.len() == 1 || 2 * lines.iter().filter(is_logged).count() > lines.len() {
        return one_by_one();
    }
    let block = exact()?
        .or_else(|| settle(search, Reading::Code, code::similar(search, text, no_hints)))?;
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
        true => settle(search, Reading::Question, question(search, text)),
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

/// Drops the hits that no answer shows, and turns running out of time into an item that says so.
fn settle(search: &PlaceSearch<'_>, reading: Reading, outcome: Result<Found>) -> Result<Found> {
    let mut found = match outcome {
        Err(error) if error.kind() == ErrorKind::Stopped => {
            Found::nothing(reading).complete_if(false)
        }
        outcome => outcome?,
    };
    found.hits.retain(|hit| search.admits(hit.file));
    found.hits.truncate(search.wanted());
    Ok(found)
}

/// An item for each line. One that recurs is looked up once.
fn each_line(
    search: &PlaceSearch<'_>,
    lines: &[&str],
    reading: Reading,
    find: impl Fn(&str) -> Result<Found>,
) -> Result<Items> {
    let (mut known, mut items) = (HashMap::<&str, Found>::default(), Vec::new());
    for line in lines.iter().map(|line| line.trim()) {
        if !known.contains_key(line) {
            known.insert(line, settle(search, reading, find(line))?);
        }
        items.extend(known.get(line).map(|found| (line.to_owned(), found.clone())));
    }
    Ok(items)
}

/// An item for each hunk of a diff, or else one for all of the code.
fn blocks(search: &PlaceSearch<'_>, text: &str) -> Result<Items> {
    let mut hunks = code::hunks(text);
    if hunks.is_empty() {
        hunks.push(Hunk { path: None, text: text.to_owned() });
    }
    let find = |Hunk { path, text }: &Hunk<'_>| {
        search.snapshot.cancellation.check()?;
        let hints = Hints::new("", path.map(|path| Location::new(path, None)));
        code::exact(search, text, &hints)?.found.or_else(|| code::similar(search, text, &hints))
    };
    let item = |hunk: &Hunk<'_>| {
        Ok((hunk.text.trim().to_owned(), settle(search, Reading::Code, find(hunk))?))
    };
    hunks.iter().map(item).collect()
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
    let frames = parts.iter().filter_map(|(frame, _)| frame.as_ref());
    let (known, context) = resolve_frames(search, text, frames)?;
    let mut items = Vec::new();
    for (frame, own) in &parts {
        let input = own.join("\n").trim().to_owned();
        if let Some(frame) = frame {
            items.extend(known.get(frame).map(|found| (input, found.clone())));
        } else if with_messages && !frames::is_heading(&input) && message::has_words(&input) {
            let found = settle(
                search,
                Reading::Message,
                one_line::beside_frames(search, &input, &context),
            )?;
            let is_late = !found.is_complete && search.snapshot.cancellation.is_cancelled();
            items.extend((!found.is_empty() || is_late).then_some((input, found)));
        }
    }
    Ok(Some(items))
}

/// The places of each distinct frame, and what the trace says of its files. Where a frame has
/// several, as a function of each architecture does, the paths of the other frames decide.
fn resolve_frames<'a>(
    search: &PlaceSearch<'_>,
    text: &str,
    frames: impl Iterator<Item = &'a Frame>,
) -> Result<(HashMap<&'a Frame, Found>, Hints)> {
    let (mut hints, mut known) = (Hints::new(text, None), HashMap::default());
    hints.add_architecture(text);
    let find =
        |frame, hints: &Hints| settle(search, Reading::Frame, frames::places(search, frame, hints));
    for frame in frames {
        if !known.contains_key(frame) {
            known.insert(frame, find(frame, &hints)?);
        }
    }
    let certain: Vec<_> = known.values().filter(|found| found.hits.len() == 1).collect();
    certain.iter().for_each(|found| hints.add_folders(search.path(found.hits[0].file)));
    if !certain.is_empty() {
        for (frame, found) in known.iter_mut().filter(|(_, found)| found.hits.len() > 1) {
            let again = find(frame, &hints)?;
            if !again.is_empty() {
                *found = again;
            }
        }
    }
    Ok((known, hints))
}
