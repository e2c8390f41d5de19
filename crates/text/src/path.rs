//! Operations on `/`-separated paths, which behave the same on every platform.

/// A `/`-separated path, relative to the root of the index or of a repository.
pub trait IndexPath {
    /// The part before the last slash; empty in the root.
    fn folder(&self) -> &str;
    /// The part after the last slash.
    fn file_name(&self) -> &str;
    /// What follows the last dot of the name, in lower case.
    fn extension(&self) -> String;
    /// This folder with a trailing slash; empty for the root.
    fn as_prefix(&self) -> String;
    /// This path relative to `folder`, if it is `folder` or lies in it.
    fn below(&self, folder: &str) -> Option<&str>;
    /// The path that `relative` names from this folder, unless it climbs out of the root.
    fn resolve(&self, relative: &str) -> Option<String>;
    /// Whether the path is that of a test, a mock or their data, going by the usual names.
    fn is_test(&self) -> bool;
}

const TEST_FOLDERS: &[&str] = &[
    "__fixtures__",
    "__mocks__",
    "__tests__",
    "mock",
    "mocks",
    "selftests",
    "test",
    "testdata",
    "tests",
    "testsuite",
    "unittest",
    "unittests",
];
const TEST_STEM_STARTS: &[&str] = &["test_", "mock_", "Mock"];
const TEST_STEM_ENDS: &[&str] = &[
    "_test",
    "_tests",
    "-test",
    "_unittest",
    "_spec",
    ".test",
    ".spec",
    "Test",
    "Tests",
    "_mock",
    "-mock",
    ".mock",
    "Mock",
];

impl IndexPath for str {
    fn folder(&self) -> &str {
        self.rsplit_once('/').map_or("", |(folder, _)| folder)
    }

    fn file_name(&self) -> &str {
        self.rsplit_once('/').map_or(self, |(_, name)| name)
    }

    fn extension(&self) -> String {
        self.file_name().rsplit_once('.').map_or("", |(_, end)| end).to_ascii_lowercase()
    }

    fn as_prefix(&self) -> String {
        if self.is_empty() { String::new() } else { format!("{self}/") }
    }

    fn below(&self, folder: &str) -> Option<&str> {
        let rest = self.strip_prefix(folder)?;
        if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
    }

    fn resolve(&self, relative: &str) -> Option<String> {
        let mut parts = Vec::new();
        for part in self.split('/').chain(relative.split('/')) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                name => parts.push(name),
            }
        }
        Some(parts.join("/"))
    }

    fn is_test(&self) -> bool {
        let name = self.file_name();
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_test_folder =
            |folder: &str| TEST_FOLDERS.iter().any(|known| folder.eq_ignore_ascii_case(known));
        self.folder().split('/').any(is_test_folder)
            || TEST_STEM_STARTS.iter().any(|start| stem.starts_with(start))
            || TEST_STEM_ENDS.iter().any(|end| stem.ends_with(end))
    }
}

#[cfg(test)]
mod tests {
    use super::IndexPath;

    #[test]
    fn the_root_is_the_empty_folder() {
        assert_eq!(["a/b/c.H".folder(), "c".folder(), "a/c".file_name()], ["a/b", "", "c"]);
        let rests = ["", "a", "a/bc", "a/b"].map(|folder| "a/bc".below(folder));
        assert_eq!(rests, [Some("a/bc"), Some("bc"), Some(""), None]);
        assert_eq!(["../b/./c", "../.."].map(|it| "a".resolve(it)), [Some("b/c".into()), None]);
    }
}
