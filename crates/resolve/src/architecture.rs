//! The architectures of a tree such as Linux, which keeps each in a folder under `arch/`.

use fathom_text::IndexPath;

use crate::{FileId, Result, Session};

/// What code outside any architecture is taken to be built for, unless the caller prefers another.
pub(crate) const DEFAULT: &str = "x86";

/// The path up to `arch/`, and the name of the architecture that follows.
pub(crate) fn split(path: &str) -> Option<(&str, &str)> {
    let folder = path.folder();
    let start = if folder.starts_with("arch/") { 0 } else { folder.find("/arch/")? + 1 };
    let (root, rest) = folder.split_at(start);
    Some((root, rest.split('/').nth(1)?))
}

/// The architecture in whose folder `path` lies.
pub fn architecture_of(path: &str) -> Option<&str> {
    split(path).map(|(_, name)| name)
}

/// Whether `path` belongs to an architecture other than `preferred`.
pub(crate) fn is_foreign(preferred: Option<&str>, path: &str) -> bool {
    architecture_of(path).is_some_and(|it| it != preferred.unwrap_or(DEFAULT))
}

impl<'a> Session<'a> {
    /// The names that [`Session::preferring`] can take, sorted.
    pub fn architectures(&self) -> Result<Vec<String>> {
        let names = self.list(&self.resolver.architectures, &(), || {
            let files = self.within("").into_iter();
            let of_file = |id| architecture_of(self.corpus.path(id)).filter(|_| self.is_native(id));
            let mut names: Vec<_> = files.filter_map(of_file).collect();
            names.sort_unstable();
            names.dedup();
            names.into_iter().map(str::to_owned).collect()
        });
        self.checked(names.to_vec())
    }

    /// The architecture of the file at `from`, or else the one that the caller prefers.
    pub(crate) fn architecture_for<'b>(&self, from: &'b str) -> Option<&'b str>
    where
        'a: 'b,
    {
        architecture_of(from).or(self.arch)
    }

    /// Whether `file` belongs to another architecture than that of the file at `from`.
    pub(crate) fn is_foreign(&self, from: &str, file: FileId) -> bool {
        is_foreign(self.architecture_for(from), self.corpus.path(file)) && self.is_native(file)
    }

    /// In other languages a folder `arch` means something else.
    fn is_native(&self, file: FileId) -> bool {
        matches!(self.language(file).name(), "c" | "cxx" | "asm" | "kconfig")
    }
}
