//! The system's table of mounts. It is empty except on Linux.

use std::path::PathBuf;

/// Each mount point, with the line that describes its mount: see proc_pid_mountinfo(5).
pub fn mounts() -> Vec<(PathBuf, String)> {
    const ESCAPES: [(&str, &str); 4] =
        [(r"\040", " "), (r"\011", "\t"), (r"\012", "\n"), (r"\134", "\\")];
    let table = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
    let parse = |line: &str| {
        let point = line.split(' ').nth(4)?.to_owned();
        let point = ESCAPES.iter().fold(point, |point, (code, text)| point.replace(code, text));
        Some((point.into(), line.to_owned()))
    };
    String::from_utf8_lossy(&table).lines().filter_map(parse).collect()
}
