//! How far an update has come.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fathom_error::{CancellationToken, Result};

/// Counters that an update advances and another thread may watch.
///
/// The totals are zero until the walk has found what needs reading.
#[derive(Debug, Default)]
pub struct Progress {
    files_read: AtomicU64,
    files_to_read: AtomicU64,
    bytes_read: AtomicU64,
    bytes_to_read: AtomicU64,
    commits_read: AtomicU64,
    commits_to_read: AtomicU64,
    cancellation: CancellationToken,
}

impl Progress {
    /// How many files have been read, and how many will be.
    pub fn files(&self) -> (u64, u64) {
        (self.files_read.load(Relaxed), self.files_to_read.load(Relaxed))
    }

    /// How many bytes have been read, and how many will be.
    pub fn bytes(&self) -> (u64, u64) {
        (self.bytes_read.load(Relaxed), self.bytes_to_read.load(Relaxed))
    }

    /// How many commits have been read into the history.
    pub fn commits(&self) -> u64 {
        self.commits_read.load(Relaxed)
    }

    /// How many commits the index of changes will have read. History does not know that ahead.
    pub fn expected_commits(&self) -> u64 {
        self.commits_to_read.load(Relaxed)
    }

    /// Asks each update that uses these counters to end soon, leaving the index as it was.
    pub fn stop(&self) {
        self.cancellation.cancel();
    }
}

/// What an update does with its [`Progress`]. Whoever watches it has no use for these.
pub trait Reporter {
    fn cancellation(&self) -> &CancellationToken;
    /// Fails once [`Progress::stop`] has been called.
    fn check(&self) -> Result<()> {
        self.cancellation().check()
    }
    /// Zeroes the counters. A stop stays in force.
    fn reset(&self);
    /// Adds to the totals.
    fn expect(&self, files: usize, bytes: u64);
    /// Counts one file of this size as read.
    fn advance(&self, bytes: u64);
    /// Adds to the expected commits.
    fn expect_commits(&self, count: u64);
    /// Counts commits as read.
    fn add_commits(&self, count: u64);
}

impl Reporter for Progress {
    fn cancellation(&self) -> &CancellationToken {
        &self.cancellation
    }

    fn reset(&self) {
        self.commits_read.store(0, Relaxed);
        self.commits_to_read.store(0, Relaxed);
        self.files_read.store(0, Relaxed);
        self.bytes_read.store(0, Relaxed);
        self.files_to_read.store(0, Relaxed);
        self.bytes_to_read.store(0, Relaxed);
    }

    fn expect(&self, files: usize, bytes: u64) {
        self.files_to_read.fetch_add(files as u64, Relaxed);
        self.bytes_to_read.fetch_add(bytes, Relaxed);
    }

    fn advance(&self, bytes: u64) {
        self.files_read.fetch_add(1, Relaxed);
        self.bytes_read.fetch_add(bytes, Relaxed);
    }

    fn expect_commits(&self, count: u64) {
        self.commits_to_read.fetch_add(count, Relaxed);
    }

    fn add_commits(&self, count: u64) {
        self.commits_read.fetch_add(count, Relaxed);
    }
}
