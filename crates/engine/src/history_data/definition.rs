//! What became of definitions between two revisions.

/// A definition in one revision.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Its name, unqualified.
    pub name: String,
    /// The name of the nearest type or namespace that it belongs to.
    pub container: Option<String>,
    /// Its kind, as `kind:` takes it.
    pub kind: &'static str,
    /// Its file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// What precedes its body, on one line and without comments. Empty in a timeline.
    pub signature: String,
    /// Equal for equal text.
    pub(crate) digest: u64,
}

/// What happened to a definition.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Event {
    /// It is gone.
    Removed,
    /// Its signature differs, and perhaps more. Only a comparison tells this from `Changed`.
    Signature,
    /// It is new.
    Added,
    /// It is in another file. In a comparison, its text is then the same.
    Moved,
    /// Its text differs.
    Changed,
}

impl Event {
    /// Its name in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Event::Removed => "removed",
            Event::Signature => "signature",
            Event::Added => "added",
            Event::Moved => "moved",
            Event::Changed => "changed",
        }
    }
}

/// A definition that differs between two revisions.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct DefinitionChange {
    /// What happened.
    pub event: Event,
    /// The definition on the new side or, if it was removed, on the old.
    pub definition: Definition,
    /// What it was on the old side, if both have it.
    pub before: Option<Definition>,
}

/// The functions and types that differ between two revisions.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct DefinitionChanges {
    /// By event, and then by place.
    pub changes: Vec<DefinitionChange>,
    /// If set, why some may be missing.
    pub gap: Option<String>,
}
