//! Copying the history to another index, without the repositories.

use std::fs;
use std::path::Path;

use fathom_store::{Reporter, Scope, until_first};
use fathom_vcs::{History, Repository};
use foldhash::HashSet;

use super::search::{self, Batch};
use crate::history_data::changes::Manifest;
use crate::history_data::draft::Draft;
use crate::history_data::fault::name_of;
use crate::history_data::records::{Record, Settings};
use crate::{Error, Index, Progress, Result};

impl Index {
    /// Makes this index's history that of `target`, which has its code already. Gives a warning
    /// for each repository whose cache cannot be read.
    pub(crate) fn copy_history_to(
        &self,
        target: &Index,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        until_first(|| {
            let (mut update, draft) =
                (target.history.commits.write()?, target.history.draft(progress)?);
            update.reads_whole(&|_| true);
            let (code, copied_code) = (self.store.read()?, target.store.read()?);
            let records = self.history.records()?;
            let (mut keys, mut batches, mut warnings) =
                (HashSet::default(), Vec::new(), Vec::new());
            for checkout in &copied_code.source_meta()?.checkouts {
                progress.check()?;
                let Some(mut record) = records.record(checkout) else { continue };
                let key = target.history.key_of(checkout);
                let cache = draft.empty_cache(&key);
                if record.failure.is_none() && records.config_of(checkout).enabled {
                    match fathom_vcs::copy_cache(&records.cache(checkout)?, &cache) {
                        Ok(history) => {
                            progress.add_commits(history.count().into());
                            record = record.with_cache(&history);
                            let config = records.config_of(checkout);
                            let from = self.history.changes_set(checkout, &config, &*code)?;
                            let to =
                                target.history.changes_set(checkout, &config, &*copied_code)?;
                            if let Some((from, to)) = from.zip(to) {
                                let original = records.cache(checkout)?;
                                self.copy_changes(&from, &original, &draft, &to, &history)?;
                                keys.insert(to);
                            }
                            batches.extend(Batch::all_of(checkout, &key, &history.into()));
                        }
                        Err(cause) => {
                            let name = name_of(&checkout.folder);
                            warnings.push(format!("no history for {name}: {cause}"));
                            let (failure, config) = (Some(cause.to_string()), record.config);
                            record = Record { failure, config, ..Record::default() };
                        }
                    }
                }
                draft.write_record(&key, &record)?;
                keys.insert(key);
            }
            draft.keep_only(&keys, &*copied_code);

            let settings = Settings { covered: None, coverage: None, ..records.settings() };
            draft.write_settings(&settings)?;
            if records.cover(&*code, &Scope::default()) {
                draft.cover(settings, &*copied_code, |_| true)?;
            }
            draft.sets.publish()?;
            let (entries, unread) = search::add_batches(&*update, &batches, progress)?;
            search::commit(update, &entries, String::new())?;
            Ok([warnings, unread].concat())
        })
    }

    /// Makes the set `to` a copy of the index of changes in `from`, whose history is in the folder
    /// `original` and has been copied as `history`.
    fn copy_changes(
        &self,
        from: &str,
        original: &Path,
        draft: &Draft<'_>,
        to: &str,
        history: &History,
    ) -> Result<()> {
        let Some(note) = self.history.sets.contents()?.note(from) else { return Ok(()) };
        let original = Repository::absent(original, String::new(), Vec::new()).history()?;
        let mut manifest = Manifest::read(Some(note), &original).renumbered(history);
        let (source, folder) = (self.history.sets.copy(from)?, draft.empty_cache(to));
        manifest.batches.retain(|batch| batch.commits.end <= history.count());
        manifest.drop_damaged(&source);
        let files: Vec<String> = manifest.files().cloned().collect();
        let copy = |name: &String| fs::copy(source.join(name), folder.join(name)).map(drop);
        let copied = fs::create_dir_all(&folder).and_then(|()| files.iter().try_for_each(copy));
        copied.map_err(|cause| Error::io(&folder, cause))?;
        draft.sets.put(to, serde_json::to_string(&manifest).map_err(Error::malformed)?, &files)
    }
}
