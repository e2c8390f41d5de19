//! Language detection, and text to tokens and definitions.
//!
//! Search, highlighting and navigation all read the one [`Analysis`] made here.

mod analysis;
pub mod cfamily;
mod detect;
mod embedding;
mod excerpt;
mod grammar;
mod kind;
mod language;
mod lexed;
mod macros;
mod native;
mod reader;
mod settings;
mod table;
pub mod tree;

use std::panic::{self, AssertUnwindSafe};

pub use analysis::{Analysis, AnalysisFailure, Class, Span, Symbol, Token};
pub use kind::{Kind, KindSet};
pub use language::Language;
pub use macros::MacroRule;
pub use macros::writing::{Passing, WriteRule};
pub use settings::Settings;
use table::Syntax;

/// Buffers are freed after a file longer than this, so that one huge file does not keep its memory.
const MAX_REUSED_LENGTH: usize = 4 << 20;

/// Analyses files one after another, reusing its buffers.
#[derive(Default)]
pub struct Analyser {
    settings: Settings,
    analysis: Analysis,
    cfamily: cfamily::Analyser,
    scratch: reader::Scratch,
    previous_length: usize,
}

impl Analyser {
    pub fn new(settings: Settings) -> Analyser {
        Analyser {
            settings,
            analysis: Analysis::default(),
            cfamily: cfamily::Analyser::default(),
            scratch: reader::Scratch::default(),
            previous_length: 0,
        }
    }

    /// Analyses `text`, which must be shorter than 4 GiB. A panic costs this file's analysis only.
    pub fn analyse(&mut self, language: Language, text: &str) -> &Analysis {
        self.analyse_as(language.syntax(), text)
    }

    fn analyse_as(&mut self, syntax: Syntax, text: &str) -> &Analysis {
        if self.previous_length > MAX_REUSED_LENGTH {
            *self = Analyser::new(self.settings.clone());
        }
        self.previous_length = text.len();
        let mut analysis = std::mem::take(&mut self.analysis);
        analysis.tokens.clear();
        analysis.symbols.clear();
        analysis.failure = None;
        if panic::catch_unwind(AssertUnwindSafe(|| self.read(syntax, text, &mut analysis))).is_err()
        {
            *self = Analyser::new(self.settings.clone());
            analysis = Analysis { failure: Some(AnalysisFailure::Crashed), ..Analysis::default() };
        }
        self.analysis = analysis;
        &self.analysis
    }

    /// Fills `analysis`, which is empty.
    fn read(&mut self, syntax: Syntax, text: &str, analysis: &mut Analysis) {
        match syntax {
            Syntax::Unknown => {}
            Syntax::CFamily(dialect) => {
                self.cfamily.analyse(dialect, &self.settings.macros, text, analysis)
            }
            Syntax::Reader(reader) => reader.analyse(text, &mut self.scratch, analysis),
            Syntax::Host(host) => {
                *analysis = host.analyse(text, |syntax, excerpt| {
                    let mut part = Analysis::default();
                    self.read(syntax, excerpt, &mut part);
                    part
                })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Faulty;

    impl reader::Reader for Faulty {
        fn version(&self) -> u32 {
            1
        }

        fn is_reserved(&self, _: &str) -> bool {
            false
        }

        fn analyse(&self, _: &str, _: &mut reader::Scratch, analysis: &mut Analysis) {
            analysis.tokens.push(Token { span: Span::new(0, 99), class: Class::String });
            panic!("a fault in an analyser");
        }
    }

    #[test]
    fn a_panic_costs_one_analysis() {
        let mut analyser = Analyser::default();
        let crashed = Analysis { failure: Some(AnalysisFailure::Crashed), ..Analysis::default() };
        assert_eq!(analyser.analyse_as(Syntax::Reader(&Faulty), "a"), &crashed);
        let next = analyser.analyse(Language::from_name("c").unwrap(), "int a;");
        assert_eq!((next.symbols.len(), next.failure), (1, None));
    }
}
