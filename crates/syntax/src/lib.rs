//! Language detection, and text to tokens and definitions.
//!
//! Search, highlighting and navigation all read the one [`Analysis`] made here.

mod analysis;
mod cfamily;
mod detect;
mod grammar;
mod kind;
mod language;
mod lexed;
mod native;
mod reader;
mod table;

pub use analysis::{Analysis, Class, Span, Symbol, Token, Trouble};
pub use kind::{Kind, KindSet};
pub use language::Language;
use table::Syntax;

/// After a file longer than this the buffers are given back, so that one giant does not set the
/// memory use for good.
const LONGEST_WORTH_REUSING: usize = 4 << 20;

/// Analyses files one after another, reusing its buffers.
#[derive(Default)]
pub struct Analyser {
    analysis: Analysis,
    cfamily: cfamily::Analyser,
    scratch: reader::Scratch,
    previous_length: usize,
}

impl Analyser {
    /// Analyses `text`, which must be shorter than 4 GiB.
    pub fn analyse(&mut self, language: Language, text: &str) -> &Analysis {
        if self.previous_length > LONGEST_WORTH_REUSING {
            *self = Analyser::default();
        }
        self.previous_length = text.len();
        self.analysis.tokens.clear();
        self.analysis.symbols.clear();
        self.analysis.trouble = None;
        match language.syntax() {
            Syntax::Unknown => {}
            Syntax::CFamily(dialect) => self.cfamily.analyse(dialect, text, &mut self.analysis),
            Syntax::Reader(reader) => reader.analyse(text, &mut self.scratch, &mut self.analysis),
        }
        &self.analysis
    }
}
