//! Has the system read files a little ahead of their turn, so that no core waits for the disk.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use fathom_store::batches::Batch;

/// How many files are asked for at once.
const GROUP: usize = 64;

/// Calls `work` with each item in order, until it fails.
pub(super) fn for_each<T: Sync, E>(
    batch: &mut Batch<'_, T>,
    location: impl Fn(&T) -> PathBuf + Sync,
    mut work: impl FnMut(&T) -> Result<(), E>,
) -> Result<(), E> {
    let items = batch.planned();
    std::thread::scope(|scope| {
        let (location, (sender, ready)) = (&location, mpsc::sync_channel(1));
        let ask_ahead = move || {
            items.chunks(GROUP).try_for_each(|group| {
                group.iter().for_each(|item| ask_for(&location(item)));
                sender.send(group)
            })
        };
        if items.len() > GROUP && std::thread::Builder::new().spawn_scoped(scope, ask_ahead).is_ok()
        {
            let mut ready = ready.into_iter().flatten();
            batch.try_for_each(|item| {
                ready.next();
                work(item)
            })
        } else {
            batch.try_for_each(work)
        }
    })
}

/// Whatever fails here fails again when the file is read, and is reported then.
#[cfg(target_os = "linux")]
fn ask_for(location: &Path) {
    use rustix::fs::{Advice, fadvise};

    /// Past this many bytes, the system's own read-ahead keeps up.
    const LONGEST: u64 = 1 << 20;
    if let Ok(file) = std::fs::File::open(location) {
        let _ = fadvise(&file, 0, std::num::NonZeroU64::new(LONGEST), Advice::WillNeed);
    }
}

/// Opening the file brings in at least the folder and the inode.
#[cfg(not(target_os = "linux"))]
fn ask_for(location: &Path) {
    let _ = std::fs::File::open(location);
}
