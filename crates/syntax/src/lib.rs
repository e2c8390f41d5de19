//! Language detection, and text to tokens and definitions.
//!
//! Search, highlighting and navigation all read the one [`Analysis`] made here.

mod analysis;
mod kind;
mod language;

pub use analysis::{Analysis, Class, Span, Symbol, Token};
pub use kind::{Kind, KindSet};
pub use language::Language;

/// Analyses files one after another, reusing its buffers.
#[derive(Default)]
pub struct Analyser {
    analysis: Analysis,
}

impl Analyser {
    /// Analyses `text`, which must be shorter than 4 GiB.
    pub fn analyse(&mut self, _language: Language, _text: &str) -> &Analysis {
        &self.analysis
    }
}
