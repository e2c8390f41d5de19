//! Hands lines back from version to version, as `git blame` does, until one has written them.

use std::collections::BTreeMap;

use super::lineage::{FileVersion, Lineage};
use super::{Attribution, LineOrigin, OriginCommit, decode, fuzzy};
use crate::cache::{History, Progress};
use crate::diff::{Differ, Hunk, Lines};
use crate::{Error, Gap, Result, Version};

/// A line that is still to be accounted for. Both numbers count from 0.
#[derive(Clone, Copy)]
struct PendingLine {
    /// Its number in the version at hand.
    here: u32,
    /// Its number in the version that is blamed.
    blamed: u32,
}

/// A version that has some of the lines.
struct Suspect<Content> {
    version: FileVersion<Content>,
    lines: Lines,
    sought: Vec<PendingLine>,
}

/// Blames `version`, looking past the commits that the settings ignore.
pub(crate) fn walk<L: Lineage>(
    history: &History,
    lineage: &mut L,
    version: FileVersion<L::Content>,
    progress: Progress,
) -> Result<Attribution> {
    let mut blamed = Vec::new();
    lineage.read(&version, &mut blamed)?;
    let text = decode(&version.path, &blamed)?;
    let mut differ = Differ::default();
    let mut bytes = blamed.clone();
    let lines = differ.take_lines(comparable(&mut bytes));
    let (mut writers, mut places) = (Vec::new(), vec![None; lines.len()]);
    let sought =
        (0..lines.len() as u32).map(|line| PendingLine { here: line, blamed: line }).collect();

    // The highest number has no descendant left that could hand it more lines.
    let mut suspects = BTreeMap::new();
    suspects.insert((version.number, version.path.clone()), Suspect { version, lines, sought });
    let (mut cursor, mut lacks_versions) = (history.cursor(), false);
    while let Some((_, Suspect { version, lines, mut sought })) = suspects.pop_last() {
        progress.check()?;
        let commit = cursor.commit(version.number)?.id;
        let mut previous = None;
        let mut parents = Vec::new();
        let mut read_parents = || {
            for (parent, earlier) in lineage.before(&version)? {
                previous.get_or_insert_with(|| (parent, earlier.path.clone()));
                lineage.read(&earlier, &mut bytes)?;
                let lines = differ.take_lines(comparable(&mut bytes));
                parents.push(Suspect { version: earlier, lines, sought: Vec::new() });
            }
            Ok(())
        };
        match read_parents() {
            // These lines may be this commit's or older.
            Err(Error::MissingObject(_)) if history.is_partial() => {
                lacks_versions = true;
                continue;
            }
            outcome => outcome?,
        }
        sought.sort_by_key(|line| line.here);
        let is_ignored = history.manifest.settings.ignored_commits.binary_search(&commit).is_ok();
        hand_back(&differ, &lines, &mut sought, &mut parents, is_ignored);

        for parent in parents.into_iter().filter(|parent| !parent.sought.is_empty()) {
            let key = (parent.version.number, parent.version.path.clone());
            match suspects.get_mut(&key) {
                Some(known) => known.sought.extend(parent.sought),
                None => drop(suspects.insert(key, parent)),
            }
        }
        if sought.is_empty() {
            continue;
        }
        for line in sought {
            places[line.blamed as usize] =
                Some(LineOrigin { writer: writers.len(), line: line.here });
        }
        let named = |(parent, path)| {
            cursor.commit(parent).map(|it| Version { revision: it.revision, path })
        };
        writers.push(OriginCommit {
            commit,
            path: version.path,
            previous: previous.map(named).transpose()?,
        });
    }
    let attribution = Attribution::new(&text, writers, places);
    Ok(if lacks_versions { attribution.with_gap(Gap::Versions) } else { attribution })
}

/// Moves the lines that a parent has to it, from `sought`, which is sorted.
fn hand_back<Content>(
    differ: &Differ,
    lines: &Lines,
    sought: &mut Vec<PendingLine>,
    parents: &mut [Suspect<Content>],
    is_ignored: bool,
) {
    if let Some(same) = parents.iter_mut().find(|parent| parent.lines == *lines) {
        same.sought.append(sought);
        return;
    }
    let hunks: Vec<_> = parents.iter().map(|parent| differ.hunks(&parent.lines, lines)).collect();
    for (parent, hunks) in parents.iter_mut().zip(&hunks) {
        let (mut hunks, mut passed) = (hunks.iter().peekable(), None::<&Hunk>);
        move_lines(sought, &mut parent.sought, |line| {
            while let Some(hunk) = hunks.next_if(|hunk| hunk.new.end <= line) {
                passed = Some(hunk);
            }
            let is_unchanged = hunks.peek().is_none_or(|hunk| line < hunk.new.start);
            is_unchanged.then(|| passed.map_or(line, |hunk| line - hunk.new.end + hunk.old.end))
        });
    }
    for (parent, hunks) in parents.iter_mut().zip(&hunks).filter(|_| is_ignored) {
        let mut guesses = fuzzy::Guesses::new(differ, &parent.lines, lines, hunks);
        move_lines(sought, &mut parent.sought, |line| guesses.earlier_line(line));
    }
}

fn move_lines(
    from: &mut Vec<PendingLine>,
    to: &mut Vec<PendingLine>,
    mut earlier_line: impl FnMut(u32) -> Option<u32>,
) {
    to.reserve(from.len());
    from.retain(|line| {
        earlier_line(line.here).map(|here| to.push(PendingLine { here, ..*line })).is_none()
    });
}

/// Makes an LF end every line. Only UTF-16 and UTF-32 are decoded for that, since the guess at
/// another encoding may differ between versions that hardly do.
fn comparable(bytes: &mut Vec<u8>) -> &mut Vec<u8> {
    if memchr::memchr(0, &bytes[..bytes.len().min(fathom_text::SNIFF_LENGTH)]).is_some()
        && let Some(text) = fathom_text::decode(bytes)
    {
        *bytes = text.into_owned().into_bytes();
    }
    let mut from = 0;
    while let Some(distance) = memchr::memchr(b'\r', &bytes[from..]) {
        from += distance + 1;
        if bytes.get(from) != Some(&b'\n') {
            bytes[from - 1] = b'\n';
        }
    }
    bytes
}
