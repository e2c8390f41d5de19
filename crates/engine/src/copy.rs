//! Copies an index into another store, without its source.

use std::collections::BTreeSet;

use fathom_store::{Commit, PathRanges, Reporter, Scope, SourceMeta, transfer};

use crate::error::Cause;
use crate::{DefiningMacro, Index, Progress, Result, Summary};

impl Index {
    /// Makes `target` hold what this index does, reading no source. Files that it has already are
    /// not sent again. It may hold no other project, since that would be lost.
    pub fn copy_to(&self, target: &Index, progress: &Progress) -> Result<Summary> {
        let reader = self.store.read()?;
        let (source_meta, mut update) = (reader.source_meta()?, target.store.write()?);
        let revisions = (0..source_meta.revisions.len().max(1) as u32).collect();
        let scope = Scope { projects: None, revisions };
        let projects: BTreeSet<String> = reader.projects(&scope).into_iter().collect();
        if let Some(other) = update
            .previous_entries(&PathRanges::ALL)?
            .iter()
            .find(|it| !projects.contains(&*it.project))
        {
            return Err(Cause::Occupied(target.place(), other.project.to_string()).into());
        }
        update.reads_whole(&|project| project.is_empty() || projects.contains(project));

        let (mut entries, mut new) = (Vec::new(), Vec::new());
        for (file, _) in reader.files_under("", &scope) {
            let entry = reader.entry(file)?;
            if update.claim(&entry.path, entry.blob)? {
                new.push((file, entry.clone()));
            }
            entries.push(entry);
        }
        let settings = DefiningMacro::stored_settings(&source_meta.macros)?;
        progress.reset();
        transfer(&*reader, &*update, &new, &settings, progress)?;

        let mut summary = Summary {
            added: new.len(),
            read: new.len(),
            revisions: source_meta.revisions.iter().filter(|it| !it.is_default_branch()).count(),
            repaired: update.damage(),
            ..Summary::default()
        };
        reader.check()?;
        summary.count(&update.commit(Commit {
            path_ranges: &PathRanges::ALL,
            entries: &entries,
            omissions: &reader.omissions()?,
            label: reader.label(),
            source_meta: &SourceMeta { left_out: Vec::new(), ..source_meta.clone() },
            settings: &settings,
            purges: false,
        })?);
        self.copy_scip_to(target, progress)?;
        Ok(Summary { warnings: self.copy_history_to(target, progress)?, ..summary })
    }
}
