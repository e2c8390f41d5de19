//! Copying the history to another index, without the repositories.

use fathom_store::{Reporter, Scope, until_first};
use foldhash::HashSet;

use super::search::{self, Batch};
use crate::history_data::fault::name_of;
use crate::history_data::records::{Record, Settings};
use crate::{Index, Progress, Result};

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
}
