//! One file with its analysis, and the tables that are derived from it on demand.

use std::fmt;
use std::hash::BuildHasher;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

use fathom_syntax::{Analysis, Class, Kind, Language, Span, Symbol, Token};
use fathom_text::CharClass;
use foldhash::fast::FixedState;

use crate::{FileId, cfamily, scoped, typed};

/// A file under the number that it has in one corpus.
pub struct File {
    pub id: FileId,
    parsed: Arc<ParsedFile>,
}

/// What one version of a file says by itself, whatever the rest of the corpus is.
pub struct ParsedFile {
    pub path: String,
    /// The language of its code, which for a page or a grammar is not that of the file.
    pub language: Language,
    pub text: String,
    pub tokens: Vec<Token>,
    pub symbols: Vec<Symbol>,
    /// The hash of each symbol's name with its index, sorted.
    by_name: OnceLock<Vec<(u32, u32)>>,
    pub(crate) cfamily: cfamily::Tables,
    pub(crate) scoped: scoped::Tables,
    pub(crate) typed: typed::Tables,
}

impl File {
    pub fn new(
        id: FileId,
        path: String,
        language: Language,
        text: String,
        analysis: Analysis,
    ) -> File {
        let Analysis { mut tokens, mut symbols, .. } = analysis;
        tokens.shrink_to_fit();
        symbols.shrink_to_fit();
        let (by_name, cfamily, scoped) = Default::default();
        let typed = typed::Tables::new(language);
        let language = language.of_code();
        let parsed =
            ParsedFile { path, language, text, tokens, symbols, by_name, cfamily, scoped, typed };
        File { id, parsed: Arc::new(parsed) }
    }

    /// This file under the number that it has in another corpus.
    pub fn numbered(self: Arc<File>, id: FileId) -> Arc<File> {
        if self.id == id { self } else { Arc::new(File { id, parsed: Arc::clone(&self.parsed) }) }
    }
}

impl Deref for File {
    type Target = ParsedFile;

    fn deref(&self) -> &ParsedFile {
        &self.parsed
    }
}

impl ParsedFile {
    pub fn symbol(&self, index: u32) -> Option<&Symbol> {
        self.symbols.get(index as usize)
    }

    /// The symbols with this name and their indexes, in the order of the text.
    pub fn symbols_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (u32, &'a Symbol)> {
        let hash_of = |name: &str| FixedState::default().hash_one(name) as u32;
        let table = self.by_name.get_or_init(|| {
            let hashes = self.symbols.iter().map(|symbol| hash_of(symbol.name_in(&self.text)));
            let mut table: Vec<_> = hashes.zip(0..).collect();
            // A page's ids and style classes are no names in its scripts.
            if matches!(self.language.name(), "javascript" | "typescript") {
                let kind = |index: u32| self.symbols[index as usize].kind;
                table.retain(|&(_, index)| !matches!(kind(index), Kind::Key | Kind::Selector));
            }
            table.sort_unstable();
            table
        });
        let hash = hash_of(name);
        table[table.partition_point(|entry| entry.0 < hash)..]
            .iter()
            .take_while(move |entry| entry.0 == hash)
            .map(|&(_, index)| (index, &self.symbols[index as usize]))
            .filter(move |(_, symbol)| symbol.name_in(&self.text) == name)
    }

    /// The index of the symbol whose name is written at `offset`.
    pub fn symbol_at(&self, offset: u32) -> Option<u32> {
        let index = self.symbols.partition_point(|it| it.name.start <= offset).checked_sub(1)?;
        self.symbols[index].name.contains(offset).then_some(index as u32)
    }

    /// The symbol at `index` and those around it, from the inside out.
    pub fn ancestry(&self, index: Option<u32>) -> impl Iterator<Item = (u32, &Symbol)> {
        let entry = |index: u32| Some((index, self.symbol(index)?));
        let parent = move |&(_, symbol): &(u32, &Symbol)| entry(symbol.parent?);
        std::iter::successors(index.and_then(entry), parent).take(self.symbols.len())
    }

    /// The symbols whose names precede `offset` and whose extents hold it, from the inside out.
    pub fn around(&self, offset: u32) -> impl Iterator<Item = (u32, &Symbol)> {
        let before = &self.symbols[..self.symbols.partition_point(|it| it.name.start <= offset)];
        // A macro has no parent, so it does not lead to the enclosing symbols.
        let is_telling =
            |it: &Symbol| it.kind != fathom_syntax::Kind::Macro || it.extent.contains(offset);
        let latest = before.iter().rposition(is_telling).map(|index| index as u32);
        self.ancestry(latest).filter(move |(_, symbol)| symbol.extent.contains(offset))
    }

    pub fn token_at(&self, offset: u32) -> Option<Token> {
        let index = self.tokens.partition_point(|token| token.span.end <= offset);
        self.tokens.get(index).copied().filter(|token| token.span.contains(offset))
    }

    /// The identifier that covers `offset`, unless that is in a comment, a string or a keyword.
    pub fn identifier_at(&self, offset: u32) -> Option<Span> {
        let (before, after) = self.text.split_at_checked(offset as usize)?;
        let start = before.trim_end_matches(is_word).len();
        let end = self.text.len() - after.trim_start_matches(is_word).len();
        let is_identifier = end > before.len()
            && self.token_at(offset).is_none()
            && self.language.may_be_identifier(&self.text[start..end]);
        is_identifier.then(|| Span::new(start, end))
    }

    /// Where `name` is an identifier or names a symbol, in the order of the text.
    pub fn occurrences<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Span> {
        memchr::memmem::find_iter(self.text.as_bytes(), name)
            .map(|start| Span::new(start, start + name.len()))
            .filter(|&span| self.is_name(span))
    }

    /// Whether `span` is a whole identifier, or the name of a symbol.
    pub(crate) fn is_name(&self, span: Span) -> bool {
        let symbol = || self.symbol(self.symbol_at(span.start)?);
        // The cheap test comes first: `identifier_at` at each repeat in a long word is quadratic.
        self.is_whole_word(span) && self.identifier_at(span.start) == Some(span)
            || symbol().is_some_and(|symbol| symbol.name == span)
    }

    /// The index of the innermost function that holds `span` after its own name. Outside any, that
    /// of the macro, the variable or the type whose definition holds it.
    pub fn holder_of(&self, span: Span) -> Option<u32> {
        let find = |is_holder: &dyn Fn(&Symbol) -> bool| {
            self.around(span.start).find(|(_, it)| is_holder(it)).map(|(index, _)| index)
        };
        find(&|it| it.kind == Kind::Function && it.name.end <= span.start)
            .or_else(|| find(&|it| !it.kind.is_local() && it.kind != Kind::Namespace))
    }

    /// What each include names, with its quotes or brackets.
    pub(crate) fn includes(&self) -> impl Iterator<Item = Span> {
        self.tokens.iter().filter(|token| token.class == Class::Include).map(|token| token.span)
    }

    pub(crate) fn is_whole_word(&self, span: Span) -> bool {
        let Range { start, end } = span.range();
        !self.text[..start].ends_with(is_word) && !self.text[end..].starts_with(is_word)
    }

    /// Roughly how many bytes the file takes once its tables are built.
    pub(crate) fn weight(&self) -> usize {
        const TABLES_OF_A_SYMBOL: usize = 24;
        let symbols = self.symbols.len() * (size_of::<Symbol>() + TABLES_OF_A_SYMBOL);
        // The lexemes take over twice as much memory as the text.
        let tree = self.language.tree_dialect().map_or(0, |_| self.text.len() * 5 / 2);
        size_of::<Self>() + tree + self.text.len() * 7 / 2 + size_of_val(&self.tokens[..]) + symbols
    }
}

impl fmt::Debug for File {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.path)
    }
}

fn is_word(character: char) -> bool {
    fathom_text::classify(character) == CharClass::Word
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_within_a_long_word_are_passed_over_at_once() {
        let (language, text) = (Language::from_name("c").unwrap(), "e".repeat(1 << 20) + " = e;");
        let file = File::new(FileId(0), "a.c".into(), language, text, Analysis::default());
        assert_eq!(file.occurrences("e").count(), 1);
    }
}
