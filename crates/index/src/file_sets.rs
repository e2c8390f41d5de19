//! [`FileSets`] in the index's folder. Readers and the writer share each set's files, so an edit
//! shows at once, and whoever makes one must hold a lock of their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_error::{Error, Result};
use fathom_store::{FileSetEdit, FileSets, Progress, SCIP_SET, SETTINGS_SET, SetListing};

/// The sets of the index in a folder.
#[derive(Clone)]
pub struct FolderSets {
    index_folder: Arc<Path>,
}

impl FolderSets {
    pub fn new(index_folder: &Path) -> FolderSets {
        FolderSets { index_folder: index_folder.into() }
    }

    /// The folder of the history's sets, where its commit search lies too.
    pub fn history_folder(&self) -> PathBuf {
        self.index_folder.join("history")
    }

    fn note_file(&self, name: &str) -> PathBuf {
        match name {
            SETTINGS_SET => self.history_folder().join("settings.json"),
            _ => self.history_folder().join(name).join("record.json"),
        }
    }
}

impl FileSets for FolderSets {
    fn contents(&self) -> Result<Arc<dyn SetListing>> {
        Ok(Arc::new(self.clone()))
    }

    fn copy(&self, name: &str) -> Result<PathBuf> {
        Ok(self.folder(name))
    }

    fn edit<'a>(&'a self, _: &'a Progress) -> Result<Box<dyn FileSetEdit + 'a>> {
        Ok(Box::new(self.clone()))
    }
}

impl SetListing for FolderSets {
    fn has(&self, name: &str) -> bool {
        if name == SCIP_SET { self.folder(name).exists() } else { self.note_file(name).exists() }
    }

    fn note(&self, name: &str) -> Option<String> {
        let text = fs::read_to_string(self.note_file(name)).ok()?;
        let (note, _) = text.split_once('\n')?;
        (text == with_checksum(note)).then(|| note.to_owned())
    }

    fn damage(&self, name: &str) -> Error {
        fathom_disk::Error::Damaged { file: self.note_file(name), fault: "wrong checksum" }.into()
    }
}

impl FileSetEdit for FolderSets {
    fn folder(&self, name: &str) -> PathBuf {
        match name {
            SCIP_SET => self.index_folder.join(name),
            _ => self.history_folder().join(name).join("cache"),
        }
    }

    fn published_note(&self, name: &str) -> Option<String> {
        self.note(name)
    }

    fn put(&self, name: &str, note: String, _files: &[String]) -> Result<()> {
        if note.is_empty() {
            return Ok(());
        }
        let file = self.note_file(name);
        let replace = || {
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fathom_disk::replace(&file, with_checksum(&note).as_bytes())
        };
        replace().map_err(|cause| Error::io(&file, cause))
    }

    fn remove(&self, is_gone: &dyn Fn(&str) -> bool) {
        for entry in fs::read_dir(self.history_folder()).into_iter().flatten().flatten() {
            if entry.file_name().to_str().is_some_and(is_gone) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

fn with_checksum(note: &str) -> String {
    format!("{note}\n{}", blake3::hash(note.as_bytes()))
}
