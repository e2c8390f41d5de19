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
        if history.renames_from(path)?.is_empty() {
            return Ok(None);
        }
        let order = history.order(tip)?;
        let (mut name, mut last_rank) = (path, u32::MAX);
        loop {
            let touches = history.touches(name)?;
            let ranks = touches.iter().filter_map(|it| Some((order.rank(it.commit)?, &it.kind)));
            let writes = ranks.clone().filter(|it| *it.1 != ChangeKind::Deleted);
            let written = writes.clone().map(|it| it.0).min();
            let created = writes.filter(|it| *it.1 != ChangeKind::Modified).map(|it| it.0).min();
            // A branch that is merged later may still edit the file under its old name.
            let has_left = |rank: u32| {
                written.is_none_or(|it| rank < it)
                    || created.is_none_or(|it| rank < it)
                        && matches!(self.read(name, revision), Err(Error::UnknownPath { .. }))
            };
            let moves = history.renames_from(name)?.iter();
            match moves.filter_map(|(commit, to)| Some((order.rank(*commit)?, to))).min() {
                Some((rank, to)) if rank < last_rank && has_left(rank) => {
                    (name, last_rank) = (to, rank);
                }
                _ => {
                    let is_there = ranks.map(|it| it.0).min() == written;
                    return Ok((name != path && is_there).then(|| name.to_owned()));
                }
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
        for path in added {
            self.progress().check()?;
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
