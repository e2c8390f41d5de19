//! One lexer for the languages that have no parser, driven by a table of [`Rules`] each.
//!
//! The lexer cuts the text into lexemes and finds comments and strings by their [`form`]s. The
//! outliner then matches the language's [`pattern`]s against the lexemes to find definitions.

mod compiled;
mod first_set;
mod form;
pub(crate) mod languages;
mod lexer;
mod literal;
mod matcher;
mod outline;
mod pattern;
mod rules;
mod scopes;
mod vocabulary;

use std::sync::OnceLock;

use compiled::CompiledRules;
use lexer::{Lexeme, Lexer};
use outline::Outliner;
use rules::Rules;

use crate::excerpt::sort_tokens;
use crate::reader::{Reader, Scratch};
use crate::{Analysis, AnalysisFailure, Token};

/// Raise this with each change to the lexer or outliner that alters results.
const VERSION: u32 = 3;

/// How many lexemes are held at a time, so that memory does not grow with the file.
const WINDOW: usize = 16 * 1024;

/// How many lexemes after its start a pattern is sure to see.
const LOOKAHEAD: usize = 4 * 1024;

/// The reader of one language.
pub(crate) struct Lexed {
    rules: Rules,
    compiled: OnceLock<Option<CompiledRules>>,
}

impl Lexed {
    const fn new(rules: Rules) -> Lexed {
        Lexed { rules, compiled: OnceLock::new() }
    }

    fn compiled(&self) -> Option<&CompiledRules> {
        let compile = || {
            let compiled = CompiledRules::new(&self.rules);
            debug_assert_eq!(compiled.as_ref().err(), None);
            compiled.ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

impl Reader for Lexed {
    fn version(&self) -> u32 {
        VERSION + self.rules.revision
    }

    fn is_reserved(&self, word: &str) -> bool {
        !self.rules.reserved.is_empty()
            && self.compiled().is_some_and(|compiled| compiled.vocabulary.is_reserved(word))
    }

    fn analyse(&self, text: &str, scratch: &mut Scratch, analysis: &mut Analysis) {
        if let Some((_, variant)) = self.rules.variant.filter(|(applies, _)| applies(text)) {
            return variant.analyse(text, scratch, analysis);
        }
        let Some(compiled) = self.compiled() else {
            analysis.failure = Some(AnalysisFailure::Unparsed);
            return;
        };
        scratch.with(|window: &mut Vec<Lexeme>| read(compiled, text, window, analysis));
    }
}

fn read(compiled: &CompiledRules, text: &str, window: &mut Vec<Lexeme>, analysis: &mut Analysis) {
    window.clear();
    let mut lexer = Lexer::new(compiled, text, window, &mut analysis.tokens);
    let mut outliner = Outliner::new(compiled, text, &mut analysis.symbols);
    let mut first = 0;
    while lexer.fill(WINDOW) {
        let end = lexer.lexemes.len() - LOOKAHEAD;
        outliner.read(lexer.lexemes, first..end);
        // One lexeme stays for patterns that look behind.
        lexer.lexemes.drain(..end - 1);
        first = 1;
    }
    let end = lexer.lexemes.len();
    outliner.read(lexer.lexemes, first..end);
    let (tokens, failure) = outliner.finish();
    analysis.failure = lexer.failure.or(failure);
    analysis.tokens.retain(|token| token.span.start < token.span.end);
    overlay(&mut analysis.tokens, tokens);
}

/// Adds the tokens that patterns found. Each replaces those that lie within it.
fn overlay(tokens: &mut Vec<Token>, added: Vec<Token>) {
    if !added.is_empty() {
        tokens.splice(..0, added);
        // A stable sort merges the two ordered runs, and puts an added token first.
        sort_tokens(tokens);
    }
}
