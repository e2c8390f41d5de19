//! Tells when an update takes files out on purpose. Their words must then leave the disk at once,
//! where those of a deleted file may wait for a compaction.

use std::collections::BTreeSet;

use fathom_store::{LeftOut, Reason, SourceMeta};
use fathom_text::IndexPath;

/// Past this many, removed files give way to their folders, since each update reads the list.
const MOST_REMOVED: usize = 1024;

/// `removed` are the paths that had an entry under the `old` metadata and have none under `new`.
pub(super) fn is_due<'a>(
    [old, new]: [&'a SourceMeta; 2],
    [left_out_before, left_out]: [&[LeftOut]; 2],
    removed: &[String],
) -> bool {
    let from = |path: &str| &left_out[left_out.partition_point(|it| *it.path < *path)..];
    let is_private = |path: &str| {
        from(path).iter().take_while(|it| it.path == path).any(|it| it.reason.is_private())
    };
    let lies_in_private = |path: &String| {
        is_private(path) || path.match_indices('/').any(|(slash, _)| is_private(&path[..=slash]))
    };
    let is_new = |it: &LeftOut| left_out_before.binary_search(it).is_err();
    // A file that was deleted earlier may come back ignored.
    let is_back = |path: &String| {
        let below = from(path).iter().take_while(|it| it.path.starts_with(path));
        lies_in_private(path)
            || is_folder(path) && below.filter(|it| it.reason.is_private()).any(is_new)
    };
    // New globs also bear on revisions, and on versions of a file that were replaced long ago.
    let globs = |source_meta: &'a SourceMeta| -> [BTreeSet<&String>; 2] {
        let SourceMeta { exclude, include, .. } = source_meta;
        [exclude.iter().collect(), include.iter().collect()]
    };
    // A file that is removed as one of credentials appears may have been renamed to that.
    let is_new_secret = |it: &LeftOut| it.reason == Reason::Credentials && is_new(it);
    globs(old) != globs(new)
        || !removed.is_empty() && left_out.iter().any(is_new_secret)
        || old.project_globs != new.project_globs
        || removed.iter().any(lies_in_private)
        || old.removed.iter().any(is_back)
}

/// Adds to [`SourceMeta::removed`]. The deepest paths give way first, so that few purges are needless.
pub(super) fn note_removed(removed: &mut Vec<String>, gone: Vec<String>) {
    let mut all: BTreeSet<String> = removed.drain(..).chain(gone).collect();
    while all.len() > MOST_REMOVED {
        let depth = |path: &str| path.split_terminator('/').count();
        let deepest = all.iter().map(|path| depth(path)).max();
        let shorten = |path: String| match Some(depth(&path)) == deepest {
            true => path.trim_end_matches('/').folder().as_prefix(),
            false => path,
        };
        all = all.into_iter().map(shorten).collect();
    }
    removed.extend(all);
}

fn is_folder(path: &str) -> bool {
    path.is_empty() || path.ends_with('/')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_removed_files_give_way_to_their_folder_and_still_call_for_a_purge() {
        let mut meta = SourceMeta { removed: vec!["a.c".to_owned()], ..SourceMeta::default() };
        note_removed(&mut meta.removed, (0..2000).map(|it| format!("lib/old/{it}.c")).collect());
        assert_eq!(meta.removed, ["a.c", "lib/old/"]);
        for (path, is_wanted) in [("lib/old/7.c", true), ("lib/", true), ("lib/b.c", false)] {
            let ignored = [LeftOut::new(path.to_owned(), Reason::Ignored(String::new()))];
            assert_eq!(is_due([&meta, &meta], [&[], &ignored], &[]), is_wanted, "{path}");
        }
    }
}
