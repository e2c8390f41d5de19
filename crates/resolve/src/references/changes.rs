//! How one corpus differs from another.

use fathom_text::IndexPath;
use foldhash::{HashMap, HashSet};

use super::PathKey;
use crate::{Corpus, FileId, Result};

/// With more changed files, it is quicker to ask every question again than to read them.
const MOST_FILES_READ: usize = 2000;

/// A corpus with the numbers of its files.
type Side<'a> = (&'a dyn Corpus, &'a HashMap<PathKey, FileId>);

pub(super) struct Changes {
    /// The files that have gone or changed.
    replaced: HashSet<PathKey>,
    /// How many have come or changed.
    pub(super) new_files: usize,
    /// The words, symbols and file names of all those, before and after. `None` if not known.
    names: Option<HashSet<Box<str>>>,
}

impl Changes {
    pub(super) fn between((old, old_ids): Side<'_>, (new, new_ids): Side<'_>) -> Result<Changes> {
        let (mut replaced, mut files) = (HashSet::default(), Vec::new());
        for (key, &id) in old_ids {
            let version = new_ids.get(key).map(|&id| new.version(id)).transpose()?;
            if version != Some(old.version(id)?) {
                replaced.insert(*key);
                files.push((old, id));
            }
        }
        let is_new = |key| replaced.contains(key) || !old_ids.contains_key(key);
        files.extend(new_ids.iter().filter(|&(key, _)| is_new(key)).map(|(_, &id)| (new, id)));
        let names = (files.len() <= MOST_FILES_READ).then(|| names_in(&files)).flatten();
        Ok(Changes { new_files: files.len() - replaced.len(), replaced, names })
    }

    pub(super) fn has_replaced(&self, file: PathKey) -> bool {
        self.replaced.contains(&file)
    }

    /// Whether other files than before may use, define or bear this name.
    pub(super) fn may_concern(&self, name: &str) -> bool {
        // Beyond ASCII, the postings take several spellings for one.
        !name.is_ascii() || self.names.as_ref().is_none_or(|names| names.contains(name))
    }
}

/// `None` if one cannot be read, as when a cluster has deleted it.
fn names_in(files: &[(&dyn Corpus, FileId)]) -> Option<HashSet<Box<str>>> {
    let mut names = HashSet::<Box<str>>::default();
    for &(corpus, id) in files {
        let file = corpus.read(id).ok()?;
        let words = fathom_text::words(&file.text).map(|word| &file.text[word]);
        let symbols = file.symbols.iter().map(|symbol| symbol.name_in(&file.text));
        for name in words.chain(symbols).chain([file.path.file_name()]) {
            if !names.contains(name) {
                names.insert(name.into());
            }
        }
    }
    Some(names)
}
