//! The files outside the watched folders that decide what is indexed. They are few, and may lie in
//! busy folders or not exist, so their stamps are checked.

use std::collections::{BTreeSet, HashMap};
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use fathom_disk::Stamp;
use fathom_engine::{UpdateScope, WalkReport};

/// By location, each with its last stamp and the folders that it bears on.
#[derive(Default)]
pub(crate) struct RuleFiles(HashMap<PathBuf, (Option<Stamp>, BTreeSet<String>)>);

impl RuleFiles {
    /// Adds those of `walk_report`. Gives what the new ones bear on: they may have changed since the walk.
    pub(crate) fn follow(
        &mut self,
        walk_report: &WalkReport,
        is_watched: impl Fn(&str) -> bool,
    ) -> UpdateScope {
        let mut unseen = UpdateScope::nothing();
        for (file, folder) in walk_report.rule_files().into_iter().filter(|it| is_watched(it.1)) {
            let (_, folders) = self.0.entry(file).or_insert_with_key(|it| (stamp(it), [].into()));
            if folders.insert(folder.to_owned()) {
                unseen.add_path(folder);
            }
        }
        unseen
    }

    /// What those bear on that have changed since the last call.
    pub(crate) fn take_changes(&mut self) -> UpdateScope {
        let mut changed = UpdateScope::nothing();
        for (file, (known, folders)) in &mut self.0 {
            let now = stamp(file);
            if std::mem::replace(known, now) != now {
                folders.iter().for_each(|folder| changed.add_path(folder));
            }
        }
        changed
    }
}

/// `None` if the file is absent.
fn stamp(file: &Path) -> Option<Stamp> {
    file.metadata().ok().filter(Metadata::is_file).as_ref().map(Stamp::of)
}
