//! Merges the files that the walk found with those that the index held.

use std::fs;
use std::sync::Arc;

use fathom_store::{Entry, Label, LeftOut, Reason, Reporter, RevisionSet, WORKING_TREE, batches};

use super::ingest::{Context, Ingester, UNSETTLED, Verdicts};
use super::{Changes, prefetch};
use crate::walk::{self, Tree};
use crate::{Progress, Result, Summary};

pub(super) struct Merge<'a> {
    pub(super) tree: &'a Tree,
    pub(super) label: &'a Label,
    pub(super) context: Context<'a>,
    pub(super) progress: &'a Progress,
}

pub(super) struct Merged {
    pub(super) entries: Vec<Entry>,
    /// The files that could not be read.
    pub(super) failures: Vec<LeftOut>,
    /// The paths that had an entry, and that the walk did not find.
    pub(super) gone: Vec<String>,
    /// Whether any entry differs.
    pub(super) is_altered: bool,
}

impl Merge<'_> {
    pub(super) fn run(
        &self,
        mut previous: Vec<Entry>,
        changes: &Changes,
        summary: &mut Summary,
    ) -> Result<Merged> {
        let files = &self.tree.files;
        let is_outside = |entry: &mut Entry| !self.tree.walk_scope().covers(&entry.path);
        let mut outside: Vec<Entry> = previous.extract_if(.., is_outside).collect();
        let (mut slots, gone) = align(previous, files);
        summary.removed = gone.len();

        let is_unchanged = |file: &walk::File, entry: &Entry| {
            !changes.affect(entry, self.context.overrides)
                && entry.stamp == file.stamp
                && *entry.project == self.tree.projects[file.project as usize]
        };
        let is_current = |&index: &usize| {
            let settled = slots[index].as_ref().filter(|entry| entry.flags & UNSETTLED == 0);
            settled.is_some_and(|entry| is_unchanged(&files[index], entry))
        };
        let to_read: Vec<usize> = (0..files.len()).filter(|index| !is_current(index)).collect();
        let mut is_altered = self.mark_outdated(&mut outside, changes) || !gone.is_empty();
        summary.read = to_read.len();

        let mut failures = Vec::new();
        let outcomes = self.read(&to_read, &Verdicts::new(slots.iter().flatten().collect()))?;
        for (&index, outcome) in to_read.iter().zip(outcomes) {
            // A file that has gone since the walk may have gone with its mount. The next walk tells.
            let has_gone = || self.tree.location(&files[index]).symlink_metadata().is_err();
            if let (Err(_), Some(old)) = (&outcome, &mut slots[index])
                && has_gone()
            {
                self.unsettle(old);
                is_altered = true;
                continue;
            }
            let entry = outcome
                .map_err(|reason| {
                    failures.push(LeftOut { path: files[index].path.clone(), reason })
                })
                .ok();
            match (&slots[index], &entry) {
                (None, Some(_)) => summary.added += 1,
                (Some(_), None) => summary.removed += 1,
                (Some(old), Some(new)) => summary.changed += usize::from(old.blob != new.blob),
                (None, None) => {}
            }
            is_altered |= slots[index] != entry;
            slots[index] = entry;
        }
        let mut entries: Vec<Entry> = slots.into_iter().flatten().collect();
        if !outside.is_empty() {
            entries.append(&mut outside);
            entries.sort_by(|a, b| a.path.cmp(&b.path));
        }
        Ok(Merged { entries, failures, gone, is_altered })
    }

    /// Marks the entries outside the walk's scope that new settings bear on, so that a later update
    /// reads them. Says whether there are any.
    fn mark_outdated(&self, outside: &mut [Entry], changes: &Changes) -> bool {
        let mut has_any = false;
        for entry in outside {
            let has_moved =
                changes.is_layout_new && *entry.project != self.label.project_of(&entry.path);
            if has_moved || changes.affect(entry, self.context.overrides) {
                self.unsettle(entry);
                has_any = true;
            }
        }
        has_any
    }

    /// Keeps an entry in the project that its path now has, and has a later update read its file.
    fn unsettle(&self, entry: &mut Entry) {
        entry.project = self.label.project_of(&entry.path).into();
        entry.flags |= UNSETTLED;
    }

    /// Reads and stores the files with these indexes, in parallel.
    fn read(
        &self,
        indexes: &[usize],
        verdicts: &Verdicts<'_>,
    ) -> Result<Vec<std::result::Result<Entry, Reason>>> {
        let projects: Vec<Arc<str>> =
            self.tree.projects.iter().map(|name| Arc::from(&**name)).collect();
        let revisions = RevisionSet::only(WORKING_TREE);
        let files: Vec<&walk::File> =
            indexes.iter().map(|&index| &self.tree.files[index]).collect();
        self.progress.expect(files.len(), files.iter().map(|file| file.stamp.size).sum());

        batches::map(
            &files,
            |file| file.stamp.size,
            |batch| {
                let mut ingester = Ingester::new(self.context, verdicts);
                let mut outcomes = Vec::with_capacity(batch.planned().len());
                prefetch::for_each(
                    batch,
                    |file| self.tree.location(file),
                    |file| {
                        self.progress.check()?;
                        let stored = match fs::File::open(self.tree.location(file)) {
                            Ok(mut opened) => {
                                ingester.ingest(&file.path, file.stamp, &mut opened)?
                            }
                            Err(error) => Err(error.into()),
                        };
                        outcomes.push(stored.map(|stored| Entry {
                            path: file.path.clone(),
                            project: Arc::clone(&projects[file.project as usize]),
                            revisions: revisions.clone(),
                            origin: Box::default(),
                            blob: stored.key,
                            language: stored.language,
                            flags: stored.flags,
                            stamp: file.stamp,
                        }));
                        self.progress.advance(file.stamp.size);
                        Ok::<(), crate::Error>(())
                    },
                )?;
                ingester.finish()?;
                Ok(outcomes)
            },
        )
    }
}

/// For each file the entry with its path, and the paths of the others. Both lists are sorted.
fn align(entries: Vec<Entry>, files: &[walk::File]) -> (Vec<Option<Entry>>, Vec<String>) {
    let (mut entries, mut gone) = (entries.into_iter().peekable(), Vec::new());
    let find = |file: &walk::File| {
        while let Some(entry) = entries.next_if(|entry| entry.path < file.path) {
            gone.push(entry.path);
        }
        entries.next_if(|entry| entry.path == file.path)
    };
    let slots = files.iter().map(find).collect();
    gone.extend(entries.map(|entry| entry.path));
    (slots, gone)
}
