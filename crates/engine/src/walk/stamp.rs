use std::fs::Metadata;

/// What the file system says of a file's version, without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) size: u64,
    /// Since 1970.
    pub(crate) modified_ns: i64,
    /// The ctime on Unix, which betrays an edit that restores the mtime; elsewhere the creation.
    pub(crate) changed_ns: i64,
    /// Zero where there is none.
    pub(crate) inode: u64,
}

impl Stamp {
    #[cfg(unix)]
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        use std::os::unix::fs::MetadataExt;

        let nanos =
            |seconds: i64, nanos| seconds.saturating_mul(1_000_000_000).saturating_add(nanos);
        Stamp {
            size: metadata.len(),
            modified_ns: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed_ns: nanos(metadata.ctime(), metadata.ctime_nsec()),
            inode: metadata.ino(),
        }
    }

    #[cfg(not(unix))]
    pub(crate) fn of(metadata: &Metadata) -> Stamp {
        use std::time::{Duration, SystemTime};

        let clamped = |span: Duration| i64::try_from(span.as_nanos()).unwrap_or(i64::MAX);
        let nanos = |time: SystemTime| match time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => clamped(after),
            Err(before) => -clamped(before.duration()),
        };
        Stamp {
            size: metadata.len(),
            modified_ns: metadata.modified().map_or(0, nanos),
            changed_ns: metadata.created().map_or(0, nanos),
            inode: 0,
        }
    }
}
