//! What an answer could not see.

use std::fmt;

/// A reason why an answer may lack candidates, or lists some by name alone.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Note {
    /// `class` derives from `base`, which is not in the corpus.
    MissingBase { class: String, base: String },
    /// A bound was reached. The text names what was not read.
    Limit(String),
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Note::MissingBase { class, base } => write!(
                formatter,
                "{class} derives from {base}, which is not in the index, so its methods are \
                 matched by name"
            ),
            Note::Limit(what) => formatter.write_str(what),
        }
    }
}
