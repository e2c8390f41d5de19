//! Where each line of a file came from.

mod fuzzy;
mod lineage;
mod walk;

use std::borrow::Cow;
use std::ops::Range;

use fathom_text::LineTable;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub(crate) use lineage::{FileVersion, GitLineage, LfsLineage, Lineage, LogLineage};
pub(crate) use walk::walk;

use crate::cache::History;
use crate::{Annotation, Blame, ChangeKind, Error, Gap, Origin, Result, Run, Step, Version, diff};

/// A blame as it is remembered: without the commits' details, which `.mailmap` may change.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Attribution {
    /// Of the text, as `with_plain_ends` gives it.
    text_hash: String,
    writers: Vec<OriginCommit>,
    runs: Vec<(u32, Option<LineOrigin>)>,
    /// One that has a gap is not remembered, since its cause may be mended at any time.
    #[serde(skip)]
    pub(crate) gap: Option<Gap>,
}

/// A commit that wrote lines of a file.
#[derive(Clone, Serialize, Deserialize)]
struct OriginCommit {
    commit: String,
    path: String,
    previous: Option<Version>,
}

/// The commit that wrote a line, and the number that the line had there.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct LineOrigin {
    /// An index into the writers.
    writer: usize,
    /// From 0.
    line: u32,
}

impl LineOrigin {
    fn further(self, lines: u32) -> LineOrigin {
        LineOrigin { line: self.line.saturating_add(lines), ..self }
    }
}

impl Attribution {
    fn new(
        text: &str,
        writers: Vec<OriginCommit>,
        mut lines: Vec<Option<LineOrigin>>,
    ) -> Attribution {
        lines.resize(LineTable::new(text).len(), None);
        let mut runs: Vec<(u32, Option<LineOrigin>)> = Vec::new();
        for place in lines {
            match runs.last_mut() {
                Some((count, first)) if first.map(|it| it.further(*count)) == place => *count += 1,
                _ => runs.push((1, place)),
            }
        }
        Attribution { text_hash: hash(text), writers, runs, gap: None }
    }

    /// Says why the lines that have no origin may be committed all the same, if there are any.
    pub(crate) fn with_gap(self, gap: Gap) -> Attribution {
        let has_unknown = self.runs.iter().any(|(_, place)| place.is_none());
        Attribution { gap: self.gap.or(has_unknown.then_some(gap)), ..self }
    }

    /// What a system's own program says of `bytes`, unless that does not fit them or the `log`.
    pub(crate) fn annotated(
        history: &History,
        log: &[Step],
        text: &str,
        annotations: &[Annotation],
    ) -> Result<Option<Attribution>> {
        if annotations.len() != text.split_inclusive('\n').count() {
            return Ok(None);
        }
        let (mut writers, mut lines) = (Vec::new(), Vec::new());
        let mut indexes = HashMap::default();
        for (annotation, line) in annotations.iter().zip(text.split_inclusive('\n')) {
            let writer = *indexes.entry(&annotation.commit).or_insert(writers.len());
            if writer == writers.len() {
                let Some(number) = history.number(&annotation.commit)? else { return Ok(None) };
                let step = log.iter().find(|step| step.number == number);
                let Some(step) = step else { return Ok(None) };
                writers.push(OriginCommit::of_step(history, &annotation.commit, step)?);
            }
            let first = annotation.line.map_or(lines.len() as u32, |line| line.saturating_sub(1));
            // A lone CR ends a line for us, but not for the program.
            let count =
                fathom_text::count_line_ends(line) + usize::from(!line.ends_with(['\n', '\r']));
            lines.extend(
                (0..count as u32)
                    .map(|more| Some(LineOrigin { writer, line: first }.further(more))),
            );
        }
        Ok(Some(Attribution::new(text, writers, lines)))
    }

    pub(crate) fn is_of(&self, text: &str) -> bool {
        self.text_hash == hash(text)
    }

    /// The attribution of `working`, given that this one is of `committed`.
    pub(crate) fn carried_to(self, committed: &str, working: &str) -> Attribution {
        let lines = self.carry(committed, working, |_, new| vec![None; new.len()]);
        self.of_other_text(working, lines)
    }

    /// The attribution of `working`, given that this one is of what a filter makes of that. `None`
    /// if the filter adds or drops lines where it matters which are which.
    pub(crate) fn rewritten_to(self, cleaned: &str, working: &str) -> Option<Attribution> {
        let mut is_known = true;
        let lines = self.carry(cleaned, working, |old, new| {
            if old.len() == new.len() {
                return old;
            }
            is_known &= new.is_empty() || !old.is_empty() && old.iter().all(Option::is_none);
            vec![None; new.len()]
        });
        is_known.then(|| self.of_other_text(working, lines))
    }

    fn of_other_text(self, text: &str, lines: Vec<Option<LineOrigin>>) -> Attribution {
        Attribution { gap: self.gap, ..Attribution::new(text, self.writers, lines) }
    }

    /// The attribution of `working`, which a checkout filter made of `committed`, so that no line is
    /// uncommitted. A line that the filter rewrote keeps its origin, and one that it added is of
    /// the commit that made `version`.
    pub(crate) fn converted_to<L: Lineage>(
        mut self,
        committed: &str,
        working: &str,
        history: &History,
        lineage: &mut L,
        version: &FileVersion<L::Content>,
    ) -> Result<Attribution> {
        let earlier = match lineage.before(version) {
            Err(Error::MissingObject(_)) if history.is_partial() => {
                let lines = self.carry(committed, working, |_, new| vec![None; new.len()]);
                return Ok(self.of_other_text(working, lines).with_gap(Gap::Versions));
            }
            earlier => earlier?,
        };
        let writer = self.writers.len();
        let previous = earlier.into_iter().next().map(|(parent, earlier)| {
            history.commit(parent).map(|it| Version { revision: it.revision, path: earlier.path })
        });
        let (commit, path) = (history.commit(version.number)?.id, version.path.clone());
        self.writers.push(OriginCommit { commit, path, previous: previous.transpose()? });
        let lines = self.carry(committed, working, |old, new| match old.len() == new.len() {
            true => old,
            false => new.map(|line| Some(LineOrigin { writer, line })).collect(),
        });
        Ok(self.of_other_text(working, lines))
    }

    /// The places of the lines of `working`. `replace` gives those of a range of changed lines,
    /// from the places of the lines that were there.
    fn carry(
        &self,
        committed: &str,
        working: &str,
        mut replace: impl FnMut(Vec<Option<LineOrigin>>, Range<u32>) -> Vec<Option<LineOrigin>>,
    ) -> Vec<Option<LineOrigin>> {
        let places = |&(count, first): &(u32, Option<LineOrigin>)| {
            (0..count).map(move |more| first.map(|first| first.further(more)))
        };
        let mut old = self.runs.iter().flat_map(places);
        let mut lines = Vec::new();
        for hunk in diff::hunks(&with_plain_ends(committed), &with_plain_ends(working)) {
            let unchanged = (hunk.new.start as usize).saturating_sub(lines.len());
            lines.extend(old.by_ref().take(unchanged));
            lines.extend(replace(old.by_ref().take(hunk.old.len()).collect(), hunk.new));
        }
        lines.extend(old);
        lines
    }

    pub(crate) fn into_blame(self, history: &History) -> Result<Blame> {
        let mut blame = Blame { gap: self.gap, ..Blame::default() };
        let (mut cursor, mut indexes) = (history.cursor(), HashMap::default());
        let mut line = 1;
        for &(count, place) in &self.runs {
            let mut origin = None;
            if let Some(place) = place {
                let writer = self.writers.get(place.writer).ok_or(Error::DamagedCache)?;
                let commit = *indexes.entry(&writer.commit).or_insert(blame.commits.len());
                if commit == blame.commits.len() {
                    let number = history.number(&writer.commit)?.ok_or(Error::DamagedCache)?;
                    blame.commits.push(cursor.commit(number)?);
                }
                let (path, previous) = (writer.path.clone(), writer.previous.clone());
                origin = Some(Origin { commit, path, line: place.further(1).line, previous });
            }
            blame.runs.push(Run { line, count, origin });
            line += count;
        }
        Ok(blame)
    }
}

impl OriginCommit {
    fn of_step(history: &History, id: &str, step: &Step) -> Result<OriginCommit> {
        let previous = match (history.graph()?.parents(step.number), path_before(step)) {
            (&[parent, ..], Some(path)) => {
                Some(Version { revision: history.commit(parent)?.revision, path: path.to_owned() })
            }
            _ => None,
        };
        Ok(OriginCommit { commit: id.to_owned(), path: step.path.to_string(), previous })
    }
}

fn path_before(step: &Step) -> Option<&str> {
    match &step.kind {
        ChangeKind::Added => None,
        ChangeKind::Renamed { from } => Some(from),
        ChangeKind::Modified | ChangeKind::Deleted => Some(&step.path),
    }
}

pub(crate) fn decode<'a>(path: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    fathom_text::decode(bytes).ok_or_else(|| Error::Binary(path.to_owned()))
}

/// Ends every line with an LF. A checkout may end them otherwise than the repository does.
pub fn with_plain_ends(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

fn hash(text: &str) -> String {
    blake3::hash(with_plain_ends(text).as_bytes()).to_string()
}
