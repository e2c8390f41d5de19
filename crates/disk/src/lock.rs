//! One writer at a time. The system releases the lock when its holder dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use crate::error::{AtPath, Error, Result};

const LOCK_NAME: &str = "fathom.lock";
/// Apart from the lock, since on Windows a locked file cannot be read.
const HOLDER_NAME: &str = "fathom.lock.holder";
const UNKNOWN_HOLDER: &str = "another process, or is locked for a backup";
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The lock on a folder. A second writer does not wait, and is told who holds it.
pub struct WriteLock {
    file: File,
    /// Names the holder, and is believed only while it is locked: `flock` writes none.
    note: Option<File>,
}

impl Drop for WriteLock {
    /// Closing is not enough: a child that another thread is just starting shares the descriptor.
    fn drop(&mut self) {
        let _ = (self.note.as_ref().map(File::unlock), self.file.unlock());
    }
}

impl WriteLock {
    pub fn acquire(folder: &Path) -> Result<WriteLock> {
        let path = folder.join(LOCK_NAME);
        // Windows locks no file that is open only for appending.
        let file = File::options().create(true).read(true).append(true).open(&path).at(&path)?;
        match file.try_lock() {
            // The note is a courtesy; a disk too full for it will be reported by the update.
            Ok(()) => Ok(WriteLock { file, note: write_note(&folder.join(HOLDER_NAME)).ok() }),
            Err(TryLockError::WouldBlock) => {
                let holder = read_note(&folder.join(HOLDER_NAME));
                let holder = holder.unwrap_or_else(|| UNKNOWN_HOLDER.to_owned());
                Err(Error::Locked { folder: folder.to_owned(), holder })
            }
            Err(TryLockError::Error(cause)) => Err(Error::Io { path, cause }),
        }
    }
}

/// Waits for the lock on the file `path`, which is held until the returned file is closed.
///
/// An error from `check` ends the wait. `failed` converts an I/O error.
pub fn wait_for_lock<E>(
    path: &Path,
    check: impl Fn() -> std::result::Result<(), E>,
    failed: impl Fn(io::Error) -> E,
) -> std::result::Result<File, E> {
    let file = File::create(path).map_err(&failed)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
            Err(TryLockError::WouldBlock) => check()?,
        }
        std::thread::sleep(POLL_INTERVAL);
    }
}

/// Deletes the index in `folder` with all else that is there, unless it is being updated.
pub fn remove(folder: &Path) -> Result<()> {
    // Windows removes no file that is open.
    let _lock = Some(WriteLock::acquire(folder)?).filter(|_| cfg!(unix));
    fs::remove_dir_all(folder).at(folder)
}

fn write_note(path: &Path) -> io::Result<File> {
    fs::write(path, this_process() + "\n")?;
    let note = File::open(path)?;
    note.lock_shared()?;
    Ok(note)
}

fn read_note(path: &Path) -> Option<String> {
    let note = File::options().read(true).append(true).open(path).ok()?;
    if note.try_lock().is_ok() {
        let _ = note.unlock();
        return None;
    }
    Some(io::read_to_string(note).ok()?.trim().to_owned()).filter(|holder| !holder.is_empty())
}

fn this_process() -> String {
    let user = ["USER", "USERNAME"].iter().find_map(|name| std::env::var(name).ok());
    let owner = user.map(|user| format!(" of user {user}")).unwrap_or_default();
    format!("process {}{owner}", std::process::id())
}
