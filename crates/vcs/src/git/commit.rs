//! Commits. Git accepts old ones with malformed names and dates, so these are read leniently.

use gix_object::Kind;
use gix_object::bstr::ByteSlice;

use super::{Id, Reader, damaged, encoding};
use crate::{Commit, Result, Time};

/// A commit's place in the graph.
#[derive(Clone)]
pub(super) struct Links {
    pub(super) tree: Id,
    pub(super) parents: Vec<Id>,
}

impl Reader {
    pub fn root_tree(&mut self, commit: Id) -> Result<Id> {
        Ok(self.links(commit)?.tree)
    }

    /// A commit as it was written, without regard to `.mailmap`.
    pub fn commit(&mut self, id: Id) -> Result<Commit> {
        let links = self.links(id)?;
        Ok(describe(id, &links, &self.buffer))
    }

    /// Whether a shallow clone ends at this commit. Git also says so of a root at the very depth.
    pub(super) fn lacks_parents(&mut self, commit: Id) -> Result<bool> {
        if !self.shallow.contains(&commit) {
            return Ok(false);
        }
        self.load(commit, Kind::Commit)?;
        Ok(self.buffer.lines().nth(1).is_some_and(|line| line.starts_with(b"parent ")))
    }

    /// Leaves the commit's text in the buffer.
    pub(super) fn links(&mut self, commit: Id) -> Result<Links> {
        self.load(commit, Kind::Commit)?;
        let mut lines = self.buffer.lines();
        let id_after = |line: &[u8], key: &[u8]| Id::from_hex(line.strip_prefix(key)?).ok();
        let tree = lines.next().and_then(|line| id_after(line, b"tree "));
        let tree = tree.ok_or_else(|| damaged(format_args!("commit {commit} has no tree")))?;
        let mut parents = Vec::new();
        if !self.shallow.contains(&commit) {
            parents.extend(lines.map_while(|line| id_after(line, b"parent ")));
        }
        Ok(Links { tree, parents })
    }
}

/// The commit whose object holds `text`.
pub(super) fn describe(id: Id, links: &Links, text: &[u8]) -> Commit {
    let (headers, message) = text.split_once_str("\n\n").unwrap_or((text, b""));
    let header = |key: &[u8]| headers.lines().find_map(|line| line.strip_prefix(key));
    let encoding = header(b"encoding ").and_then(encoding::named);
    let decode = |bytes: &[u8]| match (encoding, str::from_utf8(bytes)) {
        (Some(encoding), _) if encoding != encoding_rs::UTF_8 => {
            encoding.decode_without_bom_handling(bytes).0.into_owned()
        }
        (_, Ok(text)) => text.to_owned(),
        _ => fathom_text::decode(bytes).unwrap_or_else(|| bytes.to_str_lossy()).into_owned(),
    };
    let (name, email, authored) = signature(header(b"author ").unwrap_or_default());
    Commit {
        id: id.to_string(),
        revision: id.to_string(),
        author: decode(name),
        email: decode(email),
        authored,
        committed: signature(header(b"committer ").unwrap_or_default()).2,
        message: decode(message.trim_ascii_end()),
        parents: links.parents.iter().map(Id::to_string).collect(),
    }
}

/// Cuts up `Name <email> 1700000000 +0130`.
fn signature(line: &[u8]) -> (&[u8], &[u8], Time) {
    let (name, rest) = line.split_once_str("<").unwrap_or((line, b""));
    let email = rest.split_once_str(">").map_or(rest, |(email, _)| email);
    let date = rest.rsplit_once_str(">").and_then(|(_, date)| str::from_utf8(date).ok());
    let mut fields = date.unwrap_or_default().split_ascii_whitespace();
    let seconds = fields.next().and_then(|field| field.parse().ok()).unwrap_or(0);
    let zone = fields.next().and_then(|field| field.parse::<i16>().ok()).map_or(0, i32::from);
    (name.trim_ascii(), email, Time { seconds, offset: zone / 100 * 3600 + zone % 100 * 60 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_it_can_of_a_signature() {
        let time = |seconds, offset| Time { seconds, offset };
        let cases: [(&str, &str, &str, Time); 5] = [
            ("A B <a@b> 17 -0130", "A B", "a@b", time(17, -5400)),
            ("<> 17", "", "", time(17, 0)),
            ("A <a <b>> 17 +0100", "A", "a <b", time(17, 3600)),
            ("A <a> 99999999999999999999 +9999999", "A", "a", time(0, 0)),
            ("A", "A", "", time(0, 0)),
        ];
        for (line, name, email, time) in cases {
            assert_eq!(signature(line.as_bytes()), (name.as_bytes(), email.as_bytes(), time));
        }
    }
}
