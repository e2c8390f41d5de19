//! Names to choose from, without the counts that take a pass over the catalog.

use fathom_syntax::Language;

use crate::file::prefix_of;
use crate::{FolderEntry, Result, Snapshot};

/// Every language: the name that `type:` takes, and what people call it.
pub fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    Language::all().map(|language| (language.name(), language.title()))
}

impl Snapshot {
    /// The names in a folder, in the order of [`Snapshot::list`]. A folder's ends in `/`.
    pub fn names(&self, folder: &str) -> Result<Vec<String>> {
        let prefix = prefix_of(folder);
        let spell = |entry: FolderEntry| entry.name + if entry.is_folder { "/" } else { "" };
        let mut names: Vec<String> = match self.list_past(&prefix) {
            Some(entries) => entries.unwrap_or_default().into_iter().map(spell).collect(),
            None => self
                .reader
                .names_under(&prefix, &self.scope)
                .into_iter()
                .map(String::from)
                .collect(),
        };
        names.sort_by_cached_key(|name| {
            (!name.ends_with('/'), name.trim_end_matches('/').to_lowercase())
        });
        self.reader.check().map(|()| names)
    }
}
