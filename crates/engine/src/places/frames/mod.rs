//! Takes a frame to its line or, where it has none or the source has changed, to its function.
//!
//! Most traces run through libraries that are not indexed, whose files and functions have
//! namesakes that are. So a frame needs two things that agree, or else has no place.

mod definitions;
mod syntax;

use fathom_extract::QualifiedName;
use fathom_store::FileId;
use fathom_syntax::Span;

use super::features::is_compound;
use super::hints::Hints;
use super::location::{Location, Namesake};
use super::lookup::{Found, Hit, PlaceSearch};
use super::{How, Reading};
use crate::Result;
use definitions::Definition;

pub(super) use syntax::{Frame, is_heading};

/// The extensions of files that are often made from sources of other names.
const BUNDLES: [&str; 3] = [".js", ".mjs", ".cjs"];
/// The languages whose functions a trace of machine code may name.
const COMPILED: [&str; 20] = [
    "ada", "asm", "c", "cobol", "csharp", "cxx", "cython", "dart", "eiffel", "elf", "fortran",
    "golang", "haskell", "julia", "kotlin", "objc", "pascal", "rust", "swift", "zig",
];

pub(super) fn places(search: &PlaceSearch<'_>, frame: &Frame, hints: &Hints) -> Result<Found> {
    search.snapshot.cancellation.check()?;
    let found = match (&frame.function, &frame.location) {
        (Some(function), Some(location)) => in_file(search, frame, function, location, hints)?,
        (Some(function), None) => by_name(search, function, hints, |file| {
            let language = search.snapshot.reader.facts(file).language.of_code();
            !frame.is_native || COMPILED.contains(&language.name())
        })?,
        (None, Some(location)) => {
            let mut namesakes = location.namesakes(search)?;
            namesakes.retain(|it| it.is_whole() || it.is_convincing());
            let mut found = location.places(search, &namesakes)?;
            for hit in found.hits.iter_mut().take(search.wanted()) {
                if let Some(moved) =
                    source_line(search, frame, hit, Span { start: 0, end: u32::MAX })?
                {
                    *hit = moved;
                }
            }
            found
        }
        (None, None) => Found::nothing(Reading::Frame),
    };
    Ok(Found { reading: Reading::Frame, ..found })
}

/// The definitions of a name that comes with no file, in the files that `is_wanted` accepts.
pub(super) fn by_name(
    search: &PlaceSearch<'_>,
    function: &QualifiedName,
    hints: &Hints,
    is_wanted: impl Fn(FileId) -> bool,
) -> Result<Found> {
    let (all, is_complete) =
        definitions::find(search, function, hints, |file| search.admits(file) && is_wanted(file))?;
    let hits = all.into_iter().filter(|it| it.has_container && !it.is_foreign).map(|it| it.hit);
    Ok(Found::new(Reading::Frame, hits).complete_if(is_complete))
}

fn in_file(
    search: &PlaceSearch<'_>,
    frame: &Frame,
    function: &QualifiedName,
    location: &Location,
    hints: &Hints,
) -> Result<Found> {
    let mut namesakes = location.namesakes(search)?;
    let namesake = |file| namesakes.iter().find(|it: &&Namesake| it.file == file);
    let (defined, is_complete) = match namesakes.is_empty() {
        true => (Vec::new(), true),
        false => definitions::find(search, function, hints, |file| namesake(file).is_some())?,
    };
    let mut credible = Vec::new();
    for mut definition in defined {
        let Some(namesake) = namesake(definition.hit.file) else { continue };
        let line = line_within(search, frame, location, &definition)?;
        definition.has_container |= line.is_some() && definition.is_in_container;
        let is_named = !function.containers.is_empty() && definition.has_container;
        let agrees = line.is_some() && definition.has_container
            || is_named
            || namesake.shared >= 2 && definition.has_container;
        if namesake.has_all_given || !definition.is_foreign && (namesake.is_convincing() || agrees)
        {
            credible.push(((namesake.fit(), definition.has_container), line, definition.hit));
        }
    }
    let best = credible.iter().map(|(fit, line, _)| (*fit, line.is_some())).max();
    credible.retain(|(fit, line, _)| Some((*fit, line.is_some())) == best);
    if let Some((_, _, first)) = credible.first() {
        // The line that was given comes last, since an inlined call may well lie outside.
        let file = first.file;
        namesakes.retain(|it| it.file == file);
        let mut given = location.places(search, &namesakes)?;
        given
            .hits
            .retain(|hit| hit.how == How::Line && best.is_some_and(|(_, has_line)| !has_line));
        let hits = credible.into_iter().map(|(_, line, definition)| match (line, location.line) {
            (Some(line), _) => line,
            (None, Some(line)) => {
                definition.with_note(format!("line {line} is not in {}", function.name))
            }
            (None, None) => definition,
        });
        return Ok(Found::new(Reading::Frame, hits.chain(given.hits)).complete_if(is_complete));
    }

    without_definition(search, function, location, namesakes, hints)
}

/// The places of a frame whose file, if it is indexed at all, does not define its function.
fn without_definition(
    search: &PlaceSearch<'_>,
    function: &QualifiedName,
    location: &Location,
    mut namesakes: Vec<Namesake>,
    hints: &Hints,
) -> Result<Found> {
    // JavaScript names a function after whatever held it, so its names prove nothing.
    let is_bundle = BUNDLES.iter().any(|it| location.file_name().ends_with(it));
    let is_script =
        is_bundle || [".ts", ".tsx", ".jsx"].iter().any(|it| location.file_name().ends_with(it));
    namesakes.retain(|it| it.has_all_given || it.is_whole() && (it.shared >= 3 || is_script));
    let mut given = location.places(search, &namesakes)?;
    if is_script && !given.is_empty() {
        return Ok(given);
    }
    let mut elsewhere = Found::nothing(Reading::Frame);
    if !given.is_empty()
        || is_bundle && is_compound(&function.name)
        || function.containers.len() > 1
    {
        elsewhere = by_name(search, function, hints, |_| true)?;
        // The file that is named often includes an `.inc` of its stem, or has become a folder.
        let stem = location.file_name().split('.').next();
        let has_stem = |path: &str| path.rsplit('/').take(2).any(|it| it.split('.').next() == stem);
        let is_only = elsewhere.hits.len() == 1;
        elsewhere.hits.retain(|hit| {
            !given.is_empty() && (is_only || has_stem(search.path(hit.file)))
                || is_only && (is_bundle || shares_folder(search, function, hit))
        });
    }
    for hit in &mut elsewhere.hits {
        hit.note = Some(format!("the frame names another file, {}", location.file_name()));
    }
    for hit in &mut given.hits {
        hit.note.get_or_insert_with(|| format!("no definition of {} is known here", function.name));
    }
    Ok(elsewhere.followed_by(given))
}

/// Whether a definition lies in a folder named after the outermost container of `function`.
fn shares_folder(search: &PlaceSearch<'_>, function: &QualifiedName, definition: &Hit) -> bool {
    let outer = function.containers.iter().take(function.containers.len() - 1);
    outer.take(2).all(|name| search.path(definition.file).split('/').any(|folder| folder == name))
}

/// The frame's line, if it lies within `definition`.
fn line_within(
    search: &PlaceSearch<'_>,
    frame: &Frame,
    location: &Location,
    definition: &Definition,
) -> Result<Option<Hit>> {
    let Some(line) = location.line.and_then(|line| line.checked_sub(1)) else { return Ok(None) };
    let (file, extent) = (definition.hit.file, definition.extent);
    let given = Hit { file, line, spans: Vec::new(), how: How::Line, note: None };
    if let Some(moved) = source_line(search, frame, &given, extent)? {
        return Ok(Some(moved));
    }
    let span = search.snapshot.document(file)?.line(line)?.map(|line| line.span);
    Ok(span
        .is_some_and(|span| extent.start <= span.end && span.start < extent.end)
        .then_some(given))
}

/// The line within `extent` that has the frame's source text and is nearest to the `given` one.
fn source_line(
    search: &PlaceSearch<'_>,
    frame: &Frame,
    given: &Hit,
    extent: Span,
) -> Result<Option<Hit>> {
    let Some(source) = &frame.source else { return Ok(None) };
    let document = search.snapshot.document(given.file)?;
    let mut same = Vec::new();
    for index in document.line_at(extent.start)?.index..=document.line_at(extent.end)?.index {
        let line = document.line(index)?;
        same.extend(line.filter(|it| it.chunk.slice(it.span).trim() == source).map(|_| index));
    }
    Ok(same.into_iter().min_by_key(|line| line.abs_diff(given.line)).map(|line| {
        let note = (line != given.line).then(|| "the line has moved".to_owned());
        Hit { line, how: How::Line, note, ..given.clone() }
    }))
}
