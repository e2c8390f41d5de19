/// What a term is matched against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    /// Any word of the content.
    Full,
    /// Definitions; also written `sym:`.
    Defs,
    /// Identifiers in code.
    Refs,
    /// Prototypes and forward declarations.
    Decls,
    /// The parts of the path.
    Path,
    /// The language; also written `lang:`.
    Type,
    /// Words in the file's commits.
    Hist,
    /// The author of a commit.
    Author,
    /// The earliest date of a commit.
    After,
    /// The latest date of a commit.
    Before,
    /// Exact characters of the content.
    Text,
    /// A regex over the content.
    Re,
    /// A regex over the path.
    File,
    /// Whether case matters, for the whole query.
    Case,
    /// Whether matches must lie in code, comments or strings.
    In,
    /// The kind of definition.
    Kind,
    /// The project; also written `repo:`.
    Project,
    /// The revision.
    Rev,
    /// A group of terms that one line must satisfy.
    Line,
    /// Tokens of code, with holes.
    Pattern,
    /// The lines that a commit added or removed.
    Changed(Side, Syntax),
}

/// The two kinds of line in a diff.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// `added:`
    Added,
    /// `removed:`
    Removed,
}

/// How the value of `added:` or `removed:` is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// As that of `full:`.
    Words,
    /// As that of `text:`.
    Text,
    /// As that of `re:`.
    Regex,
}

/// The names of the fields. A field's own name comes before its other one.
const NAMES: &[(&str, Field)] = &[
    ("full", Field::Full),
    ("defs", Field::Defs),
    ("sym", Field::Defs),
    ("refs", Field::Refs),
    ("decls", Field::Decls),
    ("path", Field::Path),
    ("type", Field::Type),
    ("lang", Field::Type),
    ("hist", Field::Hist),
    ("author", Field::Author),
    ("after", Field::After),
    ("before", Field::Before),
    ("text", Field::Text),
    ("re", Field::Re),
    ("file", Field::File),
    ("case", Field::Case),
    ("in", Field::In),
    ("kind", Field::Kind),
    ("project", Field::Project),
    ("repo", Field::Project),
    ("rev", Field::Rev),
    ("line", Field::Line),
    ("pattern", Field::Pattern),
    ("added", Field::Changed(Side::Added, Syntax::Words)),
    ("added:text", Field::Changed(Side::Added, Syntax::Text)),
    ("added:re", Field::Changed(Side::Added, Syntax::Regex)),
    ("removed", Field::Changed(Side::Removed, Syntax::Words)),
    ("removed:text", Field::Changed(Side::Removed, Syntax::Text)),
    ("removed:re", Field::Changed(Side::Removed, Syntax::Regex)),
];

impl Field {
    /// The name that selects this field, without its colon.
    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, field)| *field == self).map_or("", |&(name, _)| name)
    }

    /// The field that `name` selects.
    pub fn from_name(name: &str) -> Option<Field> {
        NAMES.iter().find(|(known, _)| *known == name).map(|&(_, field)| field)
    }

    /// Every name that selects a field.
    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|&(name, _)| name)
    }

    /// What `text:` and `re:` select after `added:` or `removed:`, or in a group of theirs.
    pub(crate) fn refined_by(self, inner: Field) -> Option<Field> {
        match (self, inner) {
            (Field::Changed(side, _), Field::Text) => Some(Field::Changed(side, Syntax::Text)),
            (Field::Changed(side, _), Field::Re) => Some(Field::Changed(side, Syntax::Regex)),
            _ => None,
        }
    }

    /// The field whose values are written as this one's are.
    pub(crate) fn written_as(self) -> Field {
        match self {
            Field::Changed(_, Syntax::Text) => Field::Text,
            Field::Changed(_, Syntax::Regex) => Field::Re,
            other => other,
        }
    }

    /// Whether the field only changes how other terms match, and finds nothing itself.
    pub(crate) fn is_modifier(self) -> bool {
        matches!(self, Field::Case | Field::In)
    }
}
