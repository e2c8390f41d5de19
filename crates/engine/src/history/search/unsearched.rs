//! The changes that `added:` and `removed:` could not search.

use fathom_vcs::Gap;
use fathom_vcs::git::{LARGEST_COMPARED, Skipped};

/// Counts only what the rest of the query leaves to be searched.
#[derive(Default)]
pub(crate) struct Unsearched {
    /// The reason for each change that was not compared.
    pub(super) changes: Vec<Skipped>,
    /// Whether the index of changes lacks commits.
    pub(super) is_unfinished: bool,
    /// How many repositories are not Git's.
    pub(super) repositories: usize,
}

impl Unsearched {
    pub(super) fn add(&mut self, other: Unsearched) {
        self.changes.extend(other.changes);
        self.is_unfinished |= other.is_unfinished;
        self.repositories += other.repositories;
    }

    /// As sentences.
    pub(crate) fn notes(&self) -> Vec<String> {
        let counted = |count: usize, one: &str, many: &str, rest: &str| {
            (count > 0).then(|| format!("{count} {} {rest}", if count == 1 { one } else { many }))
        };
        let changes = |reason: Skipped, rest: &str| {
            let count = self.changes.iter().filter(|&&it| it == reason).count();
            counted(count, "change", "changes", rest)
        };
        let skipped = [
            changes(Skipped::Binary, "to binary files"),
            changes(Skipped::TooLarge, &format!("to files of over {} MiB", LARGEST_COMPARED >> 20)),
            changes(Skipped::Missing, "whose content the clone lacks"),
            changes(Skipped::Damaged, "whose content is damaged"),
            changes(Skipped::Private, "to ignored files or files of credentials"),
            counted(self.repositories, "repository", "repositories", "of other systems than Git"),
        ];
        let skipped = Vec::from_iter(skipped.into_iter().flatten()).join(", ");
        let notes = [
            self.is_unfinished.then(|| "The index of changes is not finished yet.".to_owned()),
            (!skipped.is_empty()).then(|| format!("Not searched: {skipped}.")),
            (self.changes.contains(&Skipped::Shallow))
                .then(|| format!("The oldest changes are not searched: {}.", Gap::Shallow)),
        ];
        notes.into_iter().flatten().collect()
    }
}
