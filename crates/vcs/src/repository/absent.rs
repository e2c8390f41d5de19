//! The names of revisions, where there is only a cache to ask.

use crate::git::SHORTEST_ID;
use crate::{Error, History, Result};

/// The digits of SHA-1. A shorter id is a number, which cannot be cut short.
const SHORTEST_HASH: usize = 40;

/// The commit that `revision` names, given that it is neither a whole id nor a tag.
pub(super) fn resolve(history: &History, path: &str, revision: &str) -> Result<String> {
    let unknown = || Error::UnknownRevision(revision.to_owned());
    let scan = history.scan()?;
    if let [head] = &scan.heads[..]
        && (revision == "HEAD" || scan.branch.as_deref() == Some(revision))
    {
        return Ok(head.clone());
    }
    let mut cursor = history.cursor();
    for touch in history.touches(path)? {
        let commit = cursor.commit(touch.commit)?;
        if commit.revision == revision {
            return Ok(commit.id);
        }
    }
    let is_hex = revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    if !is_hex || !(SHORTEST_ID..SHORTEST_HASH).contains(&revision.len()) {
        return Err(unknown());
    }
    // The cache keeps only hashes of the ids in order, so a short one costs a pass over all.
    let (prefix, mut found) = (revision.to_ascii_lowercase(), None);
    for commit in history.commits(0..history.count()) {
        let id = commit?.id;
        if id.len() >= SHORTEST_HASH && id.starts_with(&prefix) && found.replace(id).is_some() {
            return Err(Error::AmbiguousRevision(revision.to_owned()));
        }
    }
    found.ok_or_else(unknown)
}
