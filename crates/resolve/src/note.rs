//! What an answer could not see.

use std::fmt;

/// A reason why an answer may lack candidates, or lists some by name alone.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Note {
    /// `class` derives from `base`, which is not in the corpus.
    MissingBase { class: String, base: String },
    /// A bound was reached. The text names what was not read.
    Limit(String),
    /// A bound cut short the candidates for a name. Its uses do not depend on those.
    Unlisted(String),
    /// A function pointer takes a way that is not followed. The text names it.
    NotFollowed(String),
    /// A name has other meanings than the one that was chosen. The text says which.
    PassedOver(String),
}

impl Note {
    /// Whether a bound was reached, so that the answer is not complete.
    pub fn is_limit(&self) -> bool {
        matches!(self, Note::Limit(_) | Note::Unlisted(_))
    }
}

impl fmt::Display for Note {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Note::MissingBase { class, base } => write!(
                formatter,
                "{class} derives from {base}, which is not in the index, so its methods are \
                 matched by name"
            ),
            Note::Limit(what)
            | Note::Unlisted(what)
            | Note::NotFollowed(what)
            | Note::PassedOver(what) => formatter.write_str(what),
        }
    }
}
