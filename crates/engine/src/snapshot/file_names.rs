//! The names of all files, laid out so that the file finder can pass over most without reading them.

use std::ops::Range;

use fathom_store::{FileId, Reader, RevisionSet, Scope};
use fathom_text::IndexPath;

use crate::Result;

/// The files of some revisions, in all projects.
pub(crate) struct FileNames {
    pub(crate) folders: Vec<FolderRun>,
    files: Vec<NamedFile>,
    names: String,
}

/// Files of one folder that are neighbours in the order of paths.
pub(crate) struct FolderRun {
    /// Empty, or ending in a slash.
    pub(crate) prefix: Box<str>,
    files: Range<usize>,
}

struct NamedFile {
    id: FileId,
    letters: Letters,
    name: Range<u32>,
}

/// A set of ASCII characters in either case. It may seem to hold more than it does.
#[derive(Clone, Copy)]
pub(crate) struct Letters(u64);

impl Letters {
    /// Text beyond ASCII has them all, since `é` is found by `e`.
    pub(crate) fn of(text: &[u8]) -> Letters {
        let bit = |byte: &u8| 1 << (byte.to_ascii_uppercase() % 64);
        Letters(if text.is_ascii() { text.iter().fold(0, |set, it| set | bit(it)) } else { !0 })
    }
}

impl FileNames {
    pub(crate) fn read(reader: &dyn Reader, revisions: RevisionSet) -> Result<FileNames> {
        let (mut folders, mut files, mut names) =
            (Vec::<FolderRun>::new(), Vec::new(), String::new());
        for (id, path) in reader.files_under("", &Scope { projects: None, revisions }) {
            let (prefix, name) = path.split_at(path.len() - path.file_name().len());
            match folders.last_mut().filter(|last| *last.prefix == *prefix) {
                Some(last) => last.files.end += 1,
                None => folders
                    .push(FolderRun { prefix: prefix.into(), files: files.len()..files.len() + 1 }),
            }
            let (letters, start) = (Letters::of(name.as_bytes()), names.len() as u32);
            names.push_str(name);
            files.push(NamedFile { id, letters, name: start..names.len() as u32 });
        }
        reader.check().map(|()| FileNames { folders, files, names })
    }

    /// The files of `folder` whose names may hold all the `wanted` letters, with those names.
    pub(crate) fn with_letters(
        &self,
        folder: &FolderRun,
        wanted: Letters,
    ) -> impl Iterator<Item = (FileId, &str)> {
        let files = self.files[folder.files.clone()].iter();
        files.filter(move |file| file.letters.0 & wanted.0 == wanted.0).map(|file| {
            let name = self.names.get(file.name.start as usize..file.name.end as usize);
            (file.id, name.unwrap_or_default())
        })
    }
}
