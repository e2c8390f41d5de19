//! Reading files and folders rather than searching them.

mod download;
mod encoding;
mod finder;
mod folder;
mod highlight;
mod names;
mod parts;
mod symbols;

pub use download::Download;
pub use finder::FoundPath;
pub use highlight::{Highlighted, Mark, MarkKind, colours};
pub use names::languages;
pub use parts::{Part, PartOptions, Parts};
