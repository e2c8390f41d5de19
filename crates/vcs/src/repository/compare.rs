//! The files that differ between two commits, and the names that a file has in each.

use std::collections::BTreeSet;

use fathom_text::IndexPath;
use foldhash::HashMap;

use super::{Repository, Source, current};
use crate::{Change, ChangeKind, Error, Result};

impl Repository {
    /// What differs at or below any of `paths` between the commits `old` and `new`, by path.
    pub fn compare(&self, old: &str, new: &str, paths: &[&str]) -> Result<Vec<Change>> {
        let is_wanted = |path: &str| paths.iter().any(|it| path.below(it).is_some());
        let mut changes = match &*self.source {
            Source::Git(_, objects) => {
                let objects = current(objects);
                let (old, new) = (objects.commit_named(old)?, objects.commit_named(new)?);
                match objects.reader().changes_between(old, new, is_wanted) {
                    Err(Error::MissingObject(_)) if objects.is_partial() => {
                        Err(Error::MissingTrees)
                    }
                    changes => changes,
                }?
            }
            Source::Backend(_) => self.compare_by_reading(old, new, is_wanted)?,
            Source::Absent(reason, _) => return Err(Error::Absent(reason.clone())),
        };
        self.pair_by_history(&mut changes, old, new)?;
        Ok(changes)
    }

    /// The path that renames have given a file by `revision`. `None` unless the file has left
    /// `path` by then and is still there.
    pub fn renamed_to(&self, path: &str, revision: Option<&str>) -> Result<Option<String>> {
        let (history, tip) = self.history_at(path, revision)?;
        let order = history.order(tip)?;
        let (mut name, mut last_rank) = (path.to_owned(), u32::MAX);
        loop {
            let touches = history.touches(&name)?;
            let ranked = touches.iter().filter_map(|it| Some((order.rank(it.commit)?, it)));
            let Some((rank, newest)) = ranked.min_by_key(|(rank, _)| *rank) else {
                return Ok(None);
            };
            if newest.kind != ChangeKind::Deleted {
                return Ok((name != path).then_some(name));
            }
            let rename = ChangeKind::Renamed { from: name };
            match history.changes(newest.commit)?.into_iter().find(|it| it.kind == rename) {
                Some(change) if rank < last_rank => (name, last_rank) = (change.path, rank),
                _ => return Ok(None),
            }
        }
    }

    /// Over years a renamed file changes beyond recognition, and only its history still tells.
    fn pair_by_history(&self, changes: &mut Vec<Change>, old: &str, new: &str) -> Result<()> {
        let paths_of = |kind: ChangeKind| -> BTreeSet<String> {
            changes.iter().filter(|it| it.kind == kind).map(|it| it.path.clone()).collect()
        };
        let (mut deleted, mut added) = (paths_of(ChangeKind::Deleted), paths_of(ChangeKind::Added));
        if deleted.is_empty() || added.is_empty() {
            return Ok(());
        }
        let mut sources = HashMap::default();
        for path in deleted.clone() {
            self.progress().check()?;
            if let Some(target) = self.renamed_to(&path, Some(new))?.filter(|it| added.remove(it)) {
                deleted.remove(&path);
                sources.insert(target, path);
            }
        }
        // The old side may be the later one.
        let history = self.history()?;
        let renamed: BTreeSet<&String> =
            history.renames()?.values().flatten().map(|it| &it.1).collect();
        for path in added.into_iter().filter(|path| renamed.contains(path)) {
            if let Some(source) = self.renamed_to(&path, Some(old))?.filter(|it| deleted.remove(it))
            {
                sources.insert(path, source);
            }
        }
        changes.retain(|it| it.kind != ChangeKind::Deleted || deleted.contains(&it.path));
        for change in changes {
            if let Some(from) = sources.remove(&change.path) {
                change.kind = ChangeKind::Renamed { from };
            }
        }
        Ok(())
    }

    /// Without content ids, each file that a commit of only one side touched is read on both.
    fn compare_by_reading(
        &self,
        old: &str,
        new: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let mut touched = BTreeSet::new();
        for (own, other) in [(old, new), (new, old)] {
            let (history, tip) = self.history_with(own)?;
            if history.commit(tip)?.revision != own {
                let cause =
                    "this system numbers each file's revisions, so only files can be compared";
                return Err(Error::Unsupported(cause.to_owned()));
            }
            let (reached, shared) =
                (history.reachable(Some(tip))?, self.ancestors_in(&history, other)?);
            for number in reached.difference(&shared) {
                for Change { path, kind } in history.changes(number as u32)? {
                    if let ChangeKind::Renamed { from } = kind {
                        touched.insert(from);
                    }
                    touched.insert(path);
                }
            }
        }
        let read = |path: &str, id: &str| match self.read(path, Some(id)) {
            Err(Error::UnknownPath { .. }) => Ok(None),
            bytes => bytes.map(Some),
        };
        let mut changes = Vec::new();
        for path in touched.into_iter().filter(|path| is_wanted(path)) {
            let kind = match (read(&path, old)?, read(&path, new)?) {
                (before, after) if before == after => continue,
                (None, _) => ChangeKind::Added,
                (_, None) => ChangeKind::Deleted,
                _ => ChangeKind::Modified,
            };
            changes.push(Change { path, kind });
        }
        Ok(changes)
    }
}
