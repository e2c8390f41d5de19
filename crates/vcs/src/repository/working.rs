//! The blame of a working file, which Git may have converted and its user may have changed.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use super::annotate::git_version;
use super::{Repository, Source, current};
use crate::blame::{self, Attribution, LfsLineage, with_plain_ends};
use crate::cache::Folder;
use crate::git::{Filter, Id, Objects, Staged, lfs_id, without_ids};
use crate::{Blame, Error, Gap, History, Result, Stamp};

/// Of how many filtered files the checkout is noted. More would push the blames out of the memo.
const MOST_NOTED: usize = 1024;

impl Repository {
    /// The blame of a working file's decoded `text`, which was read when the file had `stamp`.
    pub fn blame_text(&self, path: &str, text: &str, stamp: Stamp) -> Result<Arc<Blame>> {
        let (history, committed) = match self.attribute(path, None) {
            Ok((history, same)) if same.is_of(text) => {
                return same.into_blame(&history).map(Arc::new);
            }
            Ok((history, committed)) => (history, Some(committed)),
            Err(Error::Binary(_)) => (self.history()?, None),
            Err(Error::UnknownPath { .. }) => {
                let new = Attribution::default().carried_to("", text);
                return new.into_blame(&*self.history()?).map(Arc::new);
            }
            Err(error) => return Err(error),
        };
        let bytes = if committed.is_some() { self.read(path, None)? } else { Vec::new() };
        let (committed, stored) = (committed.unwrap_or_default(), self.decode(path, &bytes)?);
        let attribution = match &*self.source {
            Source::Git(_, objects) => {
                let working = Working { path, text, stamp };
                self.through_filters(&current(objects), &history, working, committed, &stored)?
            }
            Source::Backend(_) | Source::Absent(..) => committed.carried_to(&stored, text),
        };
        attribution.into_blame(&history).map(Arc::new)
    }

    /// Notes a hash of each line of the unedited files that a filter has converted. Once one is
    /// edited, nothing else tells the edit from the filter's work without running the filter.
    /// The notes are for those who open the repository with this `cache`.
    pub fn note_checkouts(&self, cache: &Path, is_shown: &dyn Fn(&str) -> bool) {
        let Source::Git(_, objects) = &*self.source else { return };
        let (objects, memo) = (current(objects), Folder::new(cache).memo());
        let mut files = objects.filtered_files();
        files.retain(|(path, _)| is_shown(path));
        if files.is_empty() || fathom_disk::create_private(cache).is_err() {
            return;
        }
        files.sort_by_key(|(_, staged)| Reverse(staged.stamp.modified_ns));
        for (path, staged) in files.into_iter().take(MOST_NOTED) {
            let key = checkout_key(&path, staged);
            // The guess at any other encoding may change with an edit.
            if memo.get::<String>(&[&key]).is_none()
                && let Some(bytes) = objects.unedited(&path, staged)
                && let Some((text, "UTF-8")) = fathom_text::decode_as(&bytes, None)
            {
                memo.store(&[&key], &line_hashes(&text));
            }
        }
    }

    /// `committed` is the attribution of `stored`, the text in the repository.
    fn through_filters(
        &self,
        objects: &Objects,
        history: &History,
        working: Working,
        committed: Attribution,
        stored: &str,
    ) -> Result<Attribution> {
        let Working { path, text, stamp } = working;
        let (mut lineage, version) = git_version(objects, history, path, None, None)?;
        if let Some(content) = objects.lfs_content(stored.as_bytes())
            && let Ok(content) = self.decode(path, &content)
        {
            let mut lineage = LfsLineage { pointers: lineage, objects };
            let walked = blame::walk(history, &mut lineage, version, self.progress())?;
            return Ok(walked.carried_to(&content, text));
        }
        // The lines of a pointer have nothing to do with those of its file.
        let is_pointer = lfs_id(stored.as_bytes()).is_some();
        let (committed, stored) =
            if is_pointer { (Attribution::default(), "") } else { (committed, stored) };
        let mut as_checked_out = |stored: &str, checkout: &str| {
            committed.clone().converted_to(stored, checkout, history, &mut lineage, &version)
        };
        let (blob, staged) = (version.content.id, objects.staged(path));
        if staged.is_some_and(|it| it.blob == blob && it.stamp == stamp) {
            return as_checked_out(stored, text);
        } else if is_pointer {
            return Ok(committed.carried_to(stored, text).with_gap(Gap::LfsContent));
        }
        let Some(filter) = objects.filter_of(path) else {
            return Ok(committed.carried_to(&without_ids(stored), &without_ids(text)));
        };

        let by_cleaning = match self.cleaned(objects, &filter, working, staged)? {
            Ok(bytes) if is_blob(objects, blob, &bytes) => return as_checked_out(stored, text),
            Ok(bytes) => fathom_text::decode(&bytes)
                .and_then(|it| committed.clone().carried_to(stored, &it).rewritten_to(&it, text))
                .ok_or(Gap::FilterMovesLines(filter.name)),
            Err(gap) => Err(gap),
        };
        let gap = match by_cleaning {
            Ok(attribution) => return Ok(attribution),
            Err(gap) => gap,
        };
        let is_utf8 = self.encoding.is_none_or(|stated| stated == encoding_rs::UTF_8);
        let noted = staged.filter(|it| it.blob == blob && is_utf8);
        match noted.and_then(|it| self.cache.memo().get::<String>(&[&checkout_key(path, it)])) {
            Some(checkout) => Ok(as_checked_out(&line_hashes(stored), &checkout)?
                .carried_to(&checkout, &line_hashes(text))),
            None => Ok(committed.carried_to(stored, text).with_gap(gap)),
        }
    }

    /// What Git would store for a working file, or why that is unknown.
    fn cleaned(
        &self,
        objects: &Objects,
        filter: &Filter,
        Working { path, text, stamp }: Working,
        staged: Option<Staged>,
    ) -> Result<Result<Vec<u8>, Gap>> {
        if let Some(Staged { blob, .. }) = staged.filter(|it| it.stamp == stamp) {
            let mut bytes = Vec::new();
            return objects.reader().file(path, blob, &mut bytes).map(|()| Ok(bytes));
        }
        let outcome = filter.clean(path, text, &self.cancellation);
        self.progress().check()?;
        let name = filter.name.clone();
        Ok(match outcome {
            Some(outcome) => outcome.map_err(|cause| Gap::FilterFailed(name, cause.to_string())),
            None => Err(Gap::FilterNotRun(name)),
        })
    }
}

#[derive(Clone, Copy)]
struct Working<'a> {
    path: &'a str,
    text: &'a str,
    stamp: Stamp,
}

fn is_blob(objects: &Objects, blob: Id, bytes: &[u8]) -> bool {
    let (mut reader, mut stored) = (objects.reader(), Vec::new());
    reader.size(blob).is_ok_and(|size| size == bytes.len() as u64)
        && reader.blob(blob, &mut stored).is_ok()
        && stored == bytes
}

fn checkout_key(path: &str, Staged { blob, stamp }: Staged) -> String {
    format!("checkout {blob} {} {} {path}", stamp.size, stamp.modified_ns)
}

/// A text whose lines are equal where those of `text` are, and hold none of its words.
fn line_hashes(text: &str) -> String {
    let hash = |line: &str| format!("{:.16}\n", blake3::hash(line.as_bytes()).to_hex().as_str());
    with_plain_ends(text).split_inclusive('\n').map(hash).collect()
}
