//! Languages that a tree-sitter grammar parses and a query file describes.

mod budget;
mod conditionals;
mod matcher;
mod names;
mod pieces;
mod query;
pub(crate) mod ruby;
mod tokens;
mod tree;
mod walk;

use std::borrow::Cow;
use std::sync::OnceLock;

use fathom_text::without_lone_returns;
use foldhash::HashSet;
use tree_sitter::Language;
use tree_sitter_language::LanguageFn;

use crate::excerpt;
use crate::reader::{Reader, Scratch};
use crate::{Analysis, AnalysisFailure, Token};
use conditionals::Conditionals;
use query::PatternSet;
use tree::FlatTree;

/// Raise this whenever a change to this module, a query file or a grammar crate alters results.
const VERSION: u32 = 3;

/// The length of the pieces in which a file is read if it is too large for one parse.
const PIECE_LENGTH: usize = 256 << 10;

/// How much of such a file is read. This bounds the time that one file takes.
const MAX_LENGTH: usize = 32 << 20;

/// How many choices of `#if` arms are parsed.
const MAX_VARIANTS: usize = 16;

/// Rewrites text that would crash a grammar's scanner, keeping all offsets. It may add tokens for
/// what it hides.
pub(crate) type Sanitiser = fn(&mut Cow<str>, &mut Vec<Token>);

pub(crate) struct Grammar {
    /// Tried in order until one parses without errors.
    dialects: &'static [LanguageFn],
    query: &'static str,
    /// The reserved words, separated by spaces.
    reserved: &'static str,
    sanitiser: Option<Sanitiser>,
    has_conditionals: bool,
    compiled: OnceLock<Result<Vec<(Language, PatternSet)>, String>>,
    reserved_set: OnceLock<HashSet<&'static str>>,
}

impl Grammar {
    pub(crate) const fn new(dialects: &'static [LanguageFn], query: &'static str) -> Grammar {
        Grammar {
            dialects,
            query,
            reserved: "",
            sanitiser: None,
            has_conditionals: false,
            compiled: OnceLock::new(),
            reserved_set: OnceLock::new(),
        }
    }

    pub(crate) const fn reserving(mut self, words: &'static str) -> Grammar {
        self.reserved = words;
        self
    }

    pub(crate) const fn sanitised_by(mut self, sanitiser: Sanitiser) -> Grammar {
        self.sanitiser = Some(sanitiser);
        self
    }

    pub(crate) const fn with_conditionals(mut self) -> Grammar {
        self.has_conditionals = true;
        self
    }

    fn compile(&self) -> Result<Vec<(Language, PatternSet)>, String> {
        let languages = self.dialects.iter().map(|&dialect| Language::new(dialect));
        languages.map(|it| PatternSet::new(&it, self.query).map(|query| (it, query))).collect()
    }

    /// The tree of the dialect that fits `text` best, with its query.
    fn parse(&self, text: &str) -> Result<(FlatTree, &PatternSet), AnalysisFailure> {
        let dialects = self.compiled.get_or_init(|| self.compile());
        debug_assert_eq!(dialects.as_ref().err(), None, "in a query file");
        let mut best: Result<(FlatTree, &PatternSet), AnalysisFailure> =
            Err(AnalysisFailure::Unparsed);
        for (language, query) in dialects.iter().flatten() {
            let tree = budget::parse(language, text).map(|tree| FlatTree::flatten(&tree));
            match (&best, &tree) {
                (Ok(_), Err(_)) => {}
                (Ok((best, _)), Ok(tree)) if best.errors <= tree.errors => {}
                _ => best = tree.map(|tree| (tree, query)),
            }
            if best.as_ref().is_ok_and(|(tree, _)| tree.errors == 0) {
                break;
            }
        }
        best
    }

    /// The analysis of `source`, without reserved words, and its number of syntax errors.
    fn read_once(&self, source: &str) -> Result<(Analysis, usize), AnalysisFailure> {
        let (tree, query) = self.parse(source)?;
        let (outline, tokens) = walk::walk(query, &tree, source);
        let failure = tree.is_mostly_errors().then_some(AnalysisFailure::Unparsed);
        let mut analysis = Analysis { tokens, failure, ..Analysis::default() };
        outline.finish(source, &mut analysis);
        Ok((analysis, tree.errors))
    }

    /// As [`Self::read_once`], but reads every arm of each conditional.
    fn read(&self, source: &str) -> Result<(Analysis, usize), AnalysisFailure> {
        let conditionals = self.has_conditionals.then(|| Conditionals::of(source));
        let Some(mut conditionals) = conditionals.filter(Conditionals::have_alternatives) else {
            return self.read_once(source);
        };
        let directives = Analysis { tokens: conditionals.tokens(source), ..Analysis::default() };
        let (mut parts, mut errors) = (vec![directives], 0);
        while !conditionals.are_read() && parts.len() <= MAX_VARIANTS {
            let (part, own_errors) = self.read_once(&conditionals.next_variant(source))?;
            errors += own_errors;
            parts.push(part);
        }
        parts[0].failure = (!conditionals.are_read()).then_some(AnalysisFailure::OverBudget);
        Ok((excerpt::merge(parts), errors))
    }

    /// Reads a large file in pieces. A syntax error may come from a cut, so it counts as a failure.
    fn read_in_pieces(&self, source: &str) -> Analysis {
        let text = &source[..source.floor_char_boundary(MAX_LENGTH)];
        let (mut parts, mut is_whole) = (Vec::new(), text.len() == source.len());
        for piece in pieces::cut(text, PIECE_LENGTH) {
            let read = self.read(piece.text());
            is_whole &= matches!(read, Ok((_, 0)));
            match read {
                Ok((part, _)) => parts.push(piece.place_analysis(text, part)),
                Err(AnalysisFailure::Unparsed) => {}
                // Each such piece would cost as much as the largest file.
                Err(_) => break,
            }
        }
        let mut analysis = excerpt::merge(parts);
        analysis.failure = analysis.failure.or((!is_whole).then_some(AnalysisFailure::OverBudget));
        analysis
    }
}

impl Reader for Grammar {
    fn version(&self) -> u32 {
        VERSION
    }

    fn is_reserved(&self, word: &str) -> bool {
        self.reserved_set.get_or_init(|| self.reserved.split_whitespace().collect()).contains(word)
    }

    fn analyse(&self, text: &str, _: &mut Scratch, analysis: &mut Analysis) {
        let mut source = without_lone_returns(text);
        let mut found = Vec::new();
        if let Some(sanitiser) = self.sanitiser {
            sanitiser(&mut source, &mut found);
        }
        let read = match self.read(&source) {
            Ok((read, _)) => read,
            Err(AnalysisFailure::OverBudget) if text.len() > PIECE_LENGTH => {
                self.read_in_pieces(&source)
            }
            Err(failure) => Analysis { failure: Some(failure), ..Analysis::default() },
        };
        (analysis.symbols, analysis.failure) = (read.symbols, read.failure);
        let found = tokens::merge(read.tokens, found);
        tokens::add_reserved(text, found, |word| self.is_reserved(word), &mut analysis.tokens);
    }
}
