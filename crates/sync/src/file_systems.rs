//! Tells where watches can be relied on.

use std::path::Path;

/// Whether the system tells of each change in `folder`, in order. It does not where another machine
/// or a FUSE program may write. A folder that is gone hides no change.
#[cfg(target_os = "linux")]
pub(crate) fn reports_all_changes(folder: &Path) -> bool {
    /// The `f_type` of each local file system; see statfs(2).
    const LOCAL: [u32; 12] = [
        0xEF53,      // ext2, ext3 and ext4
        0x5846_5342, // XFS
        0x9123_683E, // Btrfs
        0x2FC1_2FC1, // ZFS
        0xF2F5_2010, // F2FS
        0xCA45_1A4E, // bcachefs
        0x0102_1994, // tmpfs
        0x8584_58F6, // ramfs
        0x794C_7630, // OverlayFS
        0xF15F,      // eCryptfs
        0x7371_7368, // SquashFS
        0xE0F5_E1E2, // EROFS
    ];
    rustix::fs::statfs(folder).map_or(true, |system| LOCAL.contains(&(system.f_type as u32)))
}

/// Other systems deliver events late and out of order, so a cookie file proves nothing there.
#[cfg(not(target_os = "linux"))]
pub(crate) fn reports_all_changes(_: &Path) -> bool {
    false
}

/// Describes the mounts at or below `folders`, which are canonical. No watch tells of a new one.
pub(crate) fn mounts_within(folders: &[impl AsRef<Path>]) -> Vec<String> {
    let is_within = |point: &Path| folders.iter().any(|folder| point.starts_with(folder));
    let mounts = fathom_disk::mounts().into_iter();
    mounts.filter_map(|(point, line)| is_within(&point).then_some(line)).collect()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_that_changes_without_events_is_not_relied_on() {
        assert!(!reports_all_changes(Path::new("/proc")));
        assert!(reports_all_changes(Path::new("/dev/shm")));
    }

    #[test]
    fn only_the_mounts_within_a_folder_are_listed() {
        assert!(mounts_within(&["/proc"]).iter().any(|line| line.contains(" - proc ")));
        assert_eq!(mounts_within(&["/pro"]), [""; 0]);
    }
}
