//! Compares the versions of one file, each of which is split into lines only once.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;

use super::{ChangedLines, Id, LARGEST_COMPARED, Reader, Skipped};
use crate::Result;
use crate::diff::{Differ, Hunk, Lines};

/// A differ keeps every line that it has seen, so it is replaced after this many new bytes.
const MOST_INTERNED: usize = 16 << 20;
/// A change mostly ends in the version that the next newer one starts from.
const KEPT_VERSIONS: usize = 4;

/// Lines are compared as bytes, so that two guesses at an encoding make no difference between them.
#[derive(Clone, Default)]
struct Version {
    lines: Lines,
    /// `None` for UTF-8.
    encoding: Option<&'static Encoding>,
}

/// The versions of one file.
#[derive(Default)]
pub(super) struct Versions {
    stated: Option<&'static Encoding>,
    differ: Differ,
    /// The oldest first.
    kept: Vec<(Id, Result<Version, Skipped>)>,
    interned: usize,
    buffer: Vec<u8>,
}

impl Versions {
    pub(super) fn new(stated: Option<&'static Encoding>) -> Versions {
        Versions { stated, ..Versions::default() }
    }

    /// `old` has one version for each parent.
    pub(super) fn compare(
        &mut self,
        old: &[Option<Id>],
        new: Option<Id>,
        reader: &mut Reader,
    ) -> Result<Result<ChangedLines, Skipped>> {
        if self.interned > MOST_INTERNED {
            *self = Versions::new(self.stated);
        }
        let mut all = Vec::new();
        for &id in std::iter::once(&new).chain(old) {
            match id.map_or(Ok(Ok(Version::default())), |id| self.version(id, reader))? {
                Ok(version) => all.push(version),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        let [new, old, other_parents @ ..] = &all[..] else { return Ok(Ok(Default::default())) };
        let mut hunks = self.differ.hunks(&old.lines, &new.lines);
        for parent in other_parents {
            hunks = self.also_changed(&hunks, &old.lines, &parent.lines, &new.lines);
        }
        let removed = self.text(old, hunks.iter().flat_map(|hunk| hunk.old.clone()));
        let added = self.text(new, hunks.iter().flat_map(|hunk| hunk.new.clone()));
        self.interned += removed.len() + added.len();
        Ok(Ok(ChangedLines { hunks, removed, added }))
    }

    fn version(&mut self, id: Id, reader: &mut Reader) -> Result<Result<Version, Skipped>> {
        if let Some((_, known)) = self.kept.iter().find(|(kept, _)| *kept == id) {
            return Ok(known.clone());
        }
        let version = self.read(id, reader).or_else(|error| Skipped::because_of(error).map(Err))?;
        self.kept.drain(..self.kept.len().saturating_sub(KEPT_VERSIONS - 1));
        self.kept.push((id, version.clone()));
        Ok(version)
    }

    fn read(&mut self, id: Id, reader: &mut Reader) -> Result<Result<Version, Skipped>> {
        if reader.size(id)? > LARGEST_COMPARED {
            return Ok(Err(Skipped::TooLarge));
        }
        reader.blob(id, &mut self.buffer)?;
        let Some((text, name)) = fathom_text::decode_as(&self.buffer, self.stated) else {
            return Ok(Err(Skipped::Binary));
        };
        // UTF-16 and UTF-32 have no lines until they are decoded.
        let is_wide = name.starts_with("UTF-") && name != UTF_8.name();
        if is_wide {
            self.buffer = text.into_owned().into_bytes();
        }
        let encoding = Encoding::for_label(name.as_bytes()).filter(|&it| !is_wide && it != UTF_8);
        Ok(Ok(Version { lines: self.differ.take_lines(&mut self.buffer), encoding }))
    }

    /// The parts of the `hunks` from `old` to `new` that are changes to another `parent` too.
    fn also_changed(&self, hunks: &[Hunk], old: &Lines, parent: &Lines, new: &Lines) -> Vec<Hunk> {
        let others = self.differ.hunks(parent, new);
        let added: HashSet<u32> = others.iter().flat_map(|hunk| hunk.new.clone()).collect();
        let removed = others.iter().flat_map(|hunk| hunk.old.clone());
        let removed: HashSet<_> = removed.map(|it| self.differ.line(parent, it as usize)).collect();
        let mut kept = Vec::new();
        for hunk in hunks {
            let is_removed = |line| removed.contains(self.differ.line(old, line as usize));
            let (old_end, new_start) = (hunk.old.end, hunk.new.start);
            let old_runs = runs(hunk.old.clone(), is_removed).into_iter();
            kept.extend(old_runs.map(|old| Hunk { old, new: new_start..new_start }));
            let new_runs = runs(hunk.new.clone(), |line| added.contains(&line)).into_iter();
            kept.extend(new_runs.map(|new| Hunk { old: old_end..old_end, new }));
        }
        kept
    }

    fn text(&self, version: &Version, numbers: impl Iterator<Item = u32>) -> String {
        let mut bytes = Vec::new();
        for line in numbers.map(|number| self.differ.line(&version.lines, number as usize)) {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            match version.encoding {
                Some(encoding) => {
                    bytes.extend(encoding.decode_without_bom_handling(line).0.bytes())
                }
                None => bytes.extend_from_slice(line),
            }
            bytes.push(b'\n');
        }
        // A file in UTF-8 may have some stray bytes.
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            fathom_text::decode(bytes)
                .unwrap_or_else(|| String::from_utf8_lossy(bytes))
                .into_owned()
        })
    }
}

/// The stretches of `lines` that `keeps` holds for.
fn runs(lines: Range<u32>, keeps: impl Fn(u32) -> bool) -> Vec<Range<u32>> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for line in lines.filter(|&line| keeps(line)) {
        match runs.last_mut() {
            Some(last) if last.end == line => last.end += 1,
            _ => runs.push(line..line + 1),
        }
    }
    runs
}
