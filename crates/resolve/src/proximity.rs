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
        let alike = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
        let shared = &from.as_bytes()[..alike];
        let start = shared.iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
        let (own, rest) = (folders(&from[start..]), folders(&to[start..]));
        Proximity {
            is_alike: !rest.clone().any(is_auxiliary),
            has_same_stem: stem(from) == stem(to),
            shared_folders: shared.iter().filter(|&&byte| byte == b'/').count(),
            matching_folders: rest.clone().filter(|it| own.clone().any(|own| own == *it)).count(),
            shallowness: -(rest.count() as isize),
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

fn folders(path: &str) -> impl Iterator<Item = &str> + Clone {
    // For parts this short, a search for a `char` takes longer to set up than to run.
    path.folder().split_terminator(['/'])
}

/// Whether a folder of this name holds tests, examples or docs, which other code does not use.
fn is_auxiliary(folder: &str) -> bool {
    matches!(
        folder,
        "test" | "tests" | "testing" | "unittests" | "testdata" | "examples" | "samples" | "docs"
    ) || matches!(folder, "__mocks__" | "__tests__")
}
