//! Brings the cache up to date.

use std::sync::Arc;

use super::{Repository, Source, current};
use crate::cache::{DECODING, Progress, Writer};
use crate::git::{Id, Objects, Reader};
use crate::{Address, Commit, Error, History, Result};

impl Repository {
    /// Caches the new commits of the checkout and of `tips` (commit ids), and returns how many.
    /// `progress` is told of each further batch of commits by its size.
    pub fn update(
        &self,
        tips: &[String],
        progress: &(dyn Fn(u64) + Sync),
        should_stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<u64> {
        let progress = Progress { advance: progress, should_stop };
        let _lock = self.cache.lock(should_stop)?;
        let mut basis = String::new();
        if let Source::Git(location, objects) = &*self.source {
            let reopened = Arc::new(Objects::open(location)?);
            basis.clone_from(&reopened.basis);
            *objects.lock() = reopened;
        }
        let updated = self.cache.load_verified().and_then(|base| {
            match base.manifest.basis == basis && !self.is_outdated(&base, progress)? {
                true => self.add_to(&base, tips, progress),
                false => Err(Error::DamagedCache),
            }
        });
        match updated {
            Err(Error::NotBuilt | Error::DamagedCache) => {
                self.add_to(&History::fresh(basis), tips, progress)
            }
            updated => updated,
        }
    }

    /// Whether commits that are cached would now be read otherwise.
    fn is_outdated(&self, base: &History, progress: Progress) -> Result<bool> {
        let Source::Git(_, objects) = &*self.source else { return Ok(false) };
        let objects = current(objects);
        let reader = &mut objects.reader();
        // Only a fetch with a filter leaves its mark, and one without brings all trees.
        let tried =
            if objects.fetched() == base.manifest.settings.fetched { 1 } else { usize::MAX };
        Ok(has_gained_trees(base, tried, reader, progress)?
            || is_decoded_otherwise(base, reader, progress)?)
    }

    /// Fails with `Error::DamagedCache` if `base` turns out not to be this checkout's history.
    fn add_to(&self, base: &History, tips: &[String], progress: Progress) -> Result<u64> {
        let mut writer = Writer::new(base, Some(&self.cache), progress);
        let (mut scan, settings) = match &*self.source {
            Source::Git(_, objects) => {
                let objects = current(objects);
                // First, so that what is fetched meanwhile counts as new at the next update.
                let settings = objects.settings();
                let (scan, head) = objects.scan()?;
                objects.import(head.as_slice(), &mut writer)?;
                (scan, settings)
            }
            Source::Backend(backend) => (backend.scan(&mut writer)?, Default::default()),
            Source::Absent(reason, _) => return Err(Error::Absent(reason.clone())),
        };
        scan.remote = scan.remote.map(|remote| Address::parse(&remote).to_string());
        // Where commits are merely numbered, another server or branch has others by those numbers.
        if matches!(*self.source, Source::Backend(_))
            && base.scan().is_ok_and(|last| last.remote != scan.remote)
        {
            return Err(Error::DamagedCache);
        }
        if !tips.is_empty() {
            self.extend(tips, &mut writer)?;
        }
        writer.describe(scan, settings);
        Ok(u64::from(writer.finish()?.count() - base.count()))
    }
}

/// Whether a partial clone has fetched the trees of any of the first `tried` commits whose changes
/// the cache lacks.
fn has_gained_trees(
    base: &History,
    tried: usize,
    reader: &mut Reader,
    progress: Progress,
) -> Result<bool> {
    let mut cursor = base.cursor();
    for number in base.without_trees().take(tried) {
        progress.check()?;
        if reader.changes(id_of(&cursor.commit(number)?)?).is_ok() {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_decoded_otherwise(base: &History, reader: &mut Reader, progress: Progress) -> Result<bool> {
    if base.manifest.decoding == DECODING {
        return Ok(false);
    }
    for cached in base.commits(0..base.count()) {
        progress.check()?;
        let cached = cached?;
        // ISO 2022 stays within ASCII, by means of escapes.
        let is_plain = |text: &String| text.is_ascii() && !text.contains('\x1b');
        if ![&cached.author, &cached.message].into_iter().all(is_plain)
            && let Ok(mut commit) = reader.commit(id_of(&cached)?)
        {
            base.mailmap().apply(&mut commit);
            if commit != cached {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

fn id_of(commit: &Commit) -> Result<Id> {
    Id::from_hex(commit.id.as_bytes()).map_err(|_| Error::DamagedCache)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;
    use crate::{Options, System};

    #[test]
    fn an_older_cache_is_read_again_only_if_it_garbled_a_commit() {
        let (work, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let script =
            "git init -q && git -c user.name=A -c user.email=a@b commit --allow-empty -qm é";
        let made = Command::new("sh").args(["-c", script]).current_dir(&work).status();
        assert!(made.unwrap().success());
        let repository =
            Repository::open(System::Git, work.path(), cache.path(), &Options::default()).unwrap();
        let update = || repository.update(&[], &|_| (), &|| false).unwrap();
        update();
        let commit = repository.history().unwrap().commit(0).unwrap();

        for (message, read_again) in [("é", 0), ("Ã©", 1)] {
            let mut older = History::fresh(repository.history().unwrap().manifest.basis.clone());
            older.manifest.decoding = 0;
            let mut writer = Writer::new(&older, Some(&repository.cache), Progress::NONE);
            writer.push(&Commit { message: message.into(), ..commit.clone() }, &[], []).unwrap();
            writer.finish().unwrap();
            assert_eq!(update(), read_again);
            assert_eq!(repository.history().unwrap().commit(0).unwrap().message, "é");
        }
    }
}
