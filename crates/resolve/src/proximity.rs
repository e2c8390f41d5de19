//! Ranks candidate files by how close their paths are to the referring file's.

use fathom_text::IndexPath;

/// Greater is nearer.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct Proximity {
    /// False if only the candidate lies in a folder of tests or examples.
    is_alike: bool,
    /// True for `Value.h` and `Value.cpp`.
    has_same_stem: bool,
    shared_folders: usize,
    /// Folders of the same name below the shared ones, as in `include/IR` and `lib/IR`.
    matching_folders: usize,
    shallowness: isize,
}

impl Proximity {
    pub(crate) fn between(from: &str, to: &str) -> Proximity {
        let shared_folders = folders(from).zip(folders(to)).take_while(|(a, b)| a == b).count();
        let rest = || folders(to).skip(shared_folders);
        let is_matching =
            |folder: &&str| folders(from).skip(shared_folders).any(|it| it == *folder);
        Proximity {
            is_alike: !rest().any(is_auxiliary),
            has_same_stem: stem(from) == stem(to),
            shared_folders,
            matching_folders: rest().filter(is_matching).count(),
            shallowness: -(rest().count() as isize),
        }
    }

    /// The part of the ranking that ignores similar file and folder names.
    pub(crate) fn relatedness(self) -> (bool, usize) {
        (self.is_alike, self.shared_folders)
    }
}

pub(crate) fn stem(path: &str) -> &str {
    let name = path.file_name();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.folder().split_terminator('/')
}

/// Whether a folder of this name holds tests, examples or docs, which other code does not use.
fn is_auxiliary(folder: &str) -> bool {
    matches!(
        folder,
        "test" | "tests" | "testing" | "unittests" | "testdata" | "examples" | "samples" | "docs"
    ) || matches!(folder, "__mocks__" | "__tests__")
}
