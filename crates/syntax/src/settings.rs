//! The user's settings for the analysers.

use std::sync::Arc;

use fathom_text::WORDS_VERSION;

use crate::Language;
use crate::macros::writing::{self, Passing, WriteRule};
use crate::macros::{MacroRule, Macros};
use crate::table::Syntax;

/// The settings of all analysers. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub(crate) macros: Arc<Macros>,
    writes: Arc<[WriteRule]>,
}

impl Settings {
    /// The first of `macros` that fits a call wins, and all of them over the built-in rules.
    pub fn new(macros: Vec<MacroRule>) -> Settings {
        Settings { macros: Arc::new(Macros::new(macros)), writes: Arc::default() }
    }

    /// Adds to the built-in macros that write to an argument. No analysis depends on these.
    pub fn writing(self, rules: Vec<WriteRule>) -> Settings {
        Settings { writes: rules.into(), ..self }
    }

    /// How the macro called `name` takes its argument at index `argument`, if it writes to that.
    pub fn written_argument(&self, name: &str, argument: usize) -> Option<Passing> {
        writing::passing(&self.writes, name, argument)
    }

    /// A cache key for files in `language`: it changes exactly when their analysis or words may.
    pub fn recipe(&self, language: Language) -> String {
        let has_c = |language: Language| matches!(language.syntax(), Syntax::CFamily(_));
        let own = match language.syntax() {
            Syntax::CFamily(_) => self.macros.description(),
            Syntax::Host(host) if host.guests().any(has_c) => self.macros.description(),
            _ => String::new(),
        };
        format!("{} {} {WORDS_VERSION}\n{own}", language.name(), language.version())
    }
}
