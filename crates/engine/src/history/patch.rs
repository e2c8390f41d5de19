//! Unified diffs, as `git apply` and `patch` read them.

use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use fathom_text::decode;
use fathom_vcs::diff::Hunk;
use fathom_vcs::git::Objects;
use flate2::Compression;
use flate2::read::ZlibEncoder;

use super::Version;
use super::diff::Side;
use crate::history_data::Fault;
use crate::{Error, Result, Snapshot};

const CONTEXT: u32 = 3;
const PLAIN_MODE: u32 = 0o100_644;
/// The bits of a mode that tell a file from a link or a submodule.
const TYPE_BITS: u32 = 0o170_000;
/// How many bytes a line of a binary patch holds.
const BINARY_LINE: usize = 52;
/// Git's digits for base 85.
const DIGITS: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";

impl Snapshot {
    /// Compares the original bytes of two files, as a unified diff that `git apply` and
    /// `patch -p1` take at the top of their repository. It is empty if they are the same.
    pub fn patch(&self, old: Option<&Version>, new: Option<&Version>) -> Result<Vec<u8>> {
        let read = |side: Option<&Version>| {
            let too_large = || Fault::TooLarge(side.map(|it| it.path.clone()).unwrap_or_default());
            Ok::<_, Error>(self.side(side)?.ok_or_else(too_large)?)
        };
        let (before, after) = (read(old)?, read(new)?);
        let modes = before.mode.zip(after.mode).filter(|(old, new)| old != new);
        if modes.is_some_and(|(old, new)| (old ^ new) & TYPE_BITS != 0) {
            return Ok([self.patch(old, None)?, self.patch(None, new)?].concat());
        }
        let Some(any) = old.or(new) else { return Ok(Vec::new()) };
        let own_path = |side: &Version| {
            let checkout = self.checkout_around(&side.path)?;
            Ok::<_, Error>(checkout.map_or_else(|| side.path.clone(), |it| it.own_path(&side.path)))
        };
        let (old, new) = (old.map(own_path).transpose()?, new.map(own_path).transpose()?);
        if old == new && before.bytes == after.bytes && modes.is_none() {
            return Ok(Vec::new());
        }

        let (old, new) = (old.as_deref(), new.as_deref());
        let mut patch = header(old, new, &before, &after).into_bytes();
        if before.bytes == after.bytes {
            return Ok(patch);
        }
        let [old_name, new_name] = [("a/", old), ("b/", new)]
            .map(|(prefix, path)| path.map_or("/dev/null".into(), |path| quoted(prefix, path)));
        if decode(&before.bytes).is_some() && decode(&after.bytes).is_some() {
            // The tab tells `patch` where a name with spaces ends.
            let end = |name: &str| if name.contains(' ') { "\t\n" } else { "\n" };
            patch.extend(["--- ", &old_name, end(&old_name)].concat().bytes());
            patch.extend(["+++ ", &new_name, end(&new_name)].concat().bytes());
            let hunks = self.hunks(&as_text(&before.bytes), &as_text(&after.bytes))?;
            write_hunks(&before.bytes, &after.bytes, &hunks, &mut patch);
        } else if let Some(objects) = self.objects_around(&any.path) {
            let id = |path: Option<&str>, side: &Side| {
                let id = objects.blob_id(&side.bytes)?;
                Ok::<_, Error>(if path.is_some() { id } else { id.kind().null() })
            };
            let (old_id, new_id) = (id(old, &before)?, id(new, &after)?);
            patch.extend(format!("index {old_id}..{new_id}\nGIT binary patch\n").bytes());
            for side in [after, before] {
                write_literal(&side.bytes, &mut patch).map_err(|it| Error::io(&any.path, it))?;
            }
        } else {
            patch.extend(format!("Binary files {old_name} and {new_name} differ\n").bytes());
        }
        Ok(patch)
    }

    fn objects_around(&self, path: &str) -> Option<Arc<Objects>> {
        self.open_repository(self.checkout_around(path).ok()??, None).ok()?.objects().ok()
    }
}

/// Git's lines on the names and modes of two files, of which one may be missing.
fn header(old: Option<&str>, new: Option<&str>, before: &Side, after: &Side) -> String {
    let (from, to) = (old.or(new).unwrap_or_default(), new.or(old).unwrap_or_default());
    let mut header = format!("diff --git {} {}\n", quoted("a/", from), quoted("b/", to));
    if old.is_none() {
        header += &format!("new file mode {:o}\n", after.mode.unwrap_or(PLAIN_MODE));
    } else if new.is_none() {
        header += &format!("deleted file mode {:o}\n", before.mode.unwrap_or(PLAIN_MODE));
    } else if let Some((old, new)) = before.mode.zip(after.mode).filter(|(old, new)| old != new) {
        header += &format!("old mode {old:o}\nnew mode {new:o}\n");
    }
    if from != to {
        header += &format!("rename from {}\nrename to {}\n", quoted("", from), quoted("", to));
    }
    header
}

/// A whole file, deflated and in base 85. A letter before each line gives its number of bytes.
fn write_literal(bytes: &[u8], patch: &mut Vec<u8>) -> std::io::Result<()> {
    let mut packed = Vec::new();
    ZlibEncoder::new(bytes, Compression::fast()).read_to_end(&mut packed)?;
    patch.extend(format!("literal {}\n", bytes.len()).bytes());
    for line in packed.chunks(BINARY_LINE) {
        patch.extend((b'A'..=b'Z').chain(b'a'..=b'z').nth(line.len() - 1));
        for group in line.chunks(4) {
            let value = u32::from_be_bytes(std::array::from_fn(|at| *group.get(at).unwrap_or(&0)));
            patch.extend(
                (0..5).rev().map(|power| DIGITS[(value / 85_u32.pow(power) % 85) as usize]),
            );
        }
        patch.push(b'\n');
    }
    patch.push(b'\n');
    Ok(())
}

/// Each byte becomes a character, and only a line feed one that ends a line.
fn as_text(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if byte == b'\r' { '\u{100}' } else { byte.into() }).collect()
}

fn write_hunks(old: &[u8], new: &[u8], hunks: &[Hunk], patch: &mut Vec<u8>) {
    let [old, new] =
        [old, new].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());

    for group in hunks.chunk_by(|a: &Hunk, b: &Hunk| b.old.start - a.old.end <= 2 * CONTEXT) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let before = first.old.start.min(CONTEXT);
        let after = (old.len() as u32 - last.old.end).min(CONTEXT);
        let old_range = range(first.old.start - before..last.old.end + after);
        let new_range = range(first.new.start - before..last.new.end + after);
        patch.extend(format!("@@ -{old_range} +{new_range} @@\n").bytes());
        let mut next = first.old.start - before;
        for hunk in group {
            write_lines(b' ', &old, next..hunk.old.start, patch);
            write_lines(b'-', &old, hunk.old.clone(), patch);
            write_lines(b'+', &new, hunk.new.clone(), patch);
            next = hunk.old.end;
        }
        write_lines(b' ', &old, next..next + after, patch);
    }
}

fn write_lines(sign: u8, lines: &[&[u8]], indexes: Range<u32>, patch: &mut Vec<u8>) {
    for line in &lines[indexes.start as usize..indexes.end as usize] {
        patch.push(sign);
        patch.extend_from_slice(line);
        if !line.ends_with(b"\n") {
            patch.extend_from_slice(b"\n\\ No newline at end of file\n");
        }
    }
}

/// An empty range is named by the line before it.
fn range(indexes: Range<u32>) -> String {
    match indexes.len() {
        0 => format!("{},0", indexes.start),
        1 => (indexes.start + 1).to_string(),
        count => format!("{},{count}", indexes.start + 1),
    }
}

/// A name as Git writes it: in C's quotes if it could be mistaken for something else.
fn quoted(prefix: &str, path: &str) -> String {
    let needs_escape = |c: char| c.is_ascii_control() || matches!(c, '"' | '\\');
    if !path.contains(needs_escape) {
        return format!("{prefix}{path}");
    }
    let escape = |c: char| if needs_escape(c) { format!("\\{:03o}", c as u32) } else { c.into() };
    format!("\"{prefix}{}\"", path.chars().map(escape).collect::<String>())
}
