//! What a checkout and its settings say about its history.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::objects::listed_ids;
use super::{EntryKind, Id, Objects, read_regular, spell};
use crate::{Commit, Result, Scan};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Settings {
    /// The text of `.mailmap`, and of the file that `mailmap.file` names.
    pub(crate) mailmap: String,
    /// The sorted ids of the commits that blame looks past.
    pub(crate) ignored_commits: Vec<String>,
    /// How many bytes a partial clone has fetched. With more, it may show more renames.
    pub(crate) fetched: u64,
}

impl Objects {
    /// The state of the checkout, and its commit.
    pub(crate) fn scan(&self) -> Result<(Scan, Option<Id>)> {
        let head = self.head()?;
        let scan = Scan {
            remote: self.remote(head.branch.as_deref()),
            branch: head.branch,
            heads: head.commit.iter().map(Id::to_string).collect(),
            tags: self.tags()?,
        };
        Ok((scan, head.commit))
    }

    /// The address of the branch's remote, or else of `origin`, or else of the first.
    fn remote(&self, branch: Option<&str>) -> Option<String> {
        let config = self.layout.config();
        let address = |name: &str| config.string(&*format!("remote.{name}.url"));
        let tracked = branch.and_then(|name| config.string(&*format!("branch.{name}.remote")));
        let first = || config.sections_by_name("remote")?.find_map(|remote| remote.value("url"));
        let found = tracked.and_then(|name| address(&spell(&name))).or_else(|| address("origin"));
        Some(spell(&found.or_else(first)?).into_owned())
    }

    pub(crate) fn settings(&self) -> Settings {
        let mailmap = self.settings_files(".mailmap", "mailmap.file");
        let ignored = self.settings_files(".git-blame-ignore-revs", "blame.ignoreRevsFile");
        let mut ignored_commits: Vec<_> = listed_ids(&ignored).map(|id| id.to_string()).collect();
        ignored_commits.sort_unstable();
        Settings {
            mailmap: String::from_utf8_lossy(&mailmap).into_owned(),
            ignored_commits,
            fetched: self.fetched(),
        }
    }

    pub(crate) fn fetched(&self) -> u64 {
        let files =
            std::fs::read_dir(self.layout.common.join("objects/pack")).into_iter().flatten();
        let marks = files
            .flatten()
            .map(|file| file.path())
            .filter(|file| file.extension() == Some("promisor".as_ref()));
        marks.filter_map(|mark| Some(mark.with_extension("pack").metadata().ok()?.len())).sum()
    }

    /// The file `usual` and those that the setting `key` names, one after the other.
    fn settings_files(&self, usual: &str, key: &str) -> Vec<u8> {
        let named = self.layout.config().strings(key).unwrap_or_default();
        let names = std::iter::once(usual.into()).chain(named.iter().map(|name| spell(name)));
        names.filter_map(|name| self.own_file(&name)).collect::<Vec<_>>().join(&b'\n')
    }

    /// A file of the work tree or of Git's folder, never one outside. If bare, one of HEAD.
    fn own_file(&self, name: &str) -> Option<Vec<u8>> {
        let top = self.layout.work_tree.as_ref().unwrap_or(&self.layout.common);
        let Ok(file) = top.join(name).canonicalize() else {
            return self.layout.work_tree.is_none().then(|| self.committed_file(name))?;
        };
        let is_in = |folder: &Path| folder.canonicalize().is_ok_and(|it| file.starts_with(it));
        (is_in(top) || is_in(&self.layout.common)).then(|| read_regular(&file))?
    }

    fn committed_file(&self, path: &str) -> Option<Vec<u8>> {
        let (mut reader, mut bytes) = (self.reader(), Vec::new());
        let root = reader.root_tree(self.head().ok()?.commit?).ok()?;
        let (EntryKind::File, blob) = reader.find(root, path).ok()?? else { return None };
        reader.blob(blob, &mut bytes).ok().map(|()| bytes)
    }
}

/// The proper names and addresses of authors: see gitmailmap(5).
pub(crate) struct Mailmap(gix_mailmap::Snapshot);

impl Mailmap {
    pub(crate) fn parse(text: &str) -> Mailmap {
        Mailmap(gix_mailmap::Snapshot::from_bytes(text.as_bytes()))
    }

    pub(crate) fn apply(&self, commit: &mut Commit) {
        let signature = gix_actor::SignatureRef {
            name: commit.author.as_str().into(),
            email: commit.email.as_str().into(),
            time: "",
        };
        if let Some(proper) = self.0.try_resolve_ref(signature) {
            commit.author = proper.name.map_or(commit.author.clone(), ToString::to_string);
            commit.email = proper.email.map_or(commit.email.clone(), ToString::to_string);
        }
    }
}
