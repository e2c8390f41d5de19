//! C, C++, Objective-C and CUDA, without a build and without a preprocessor.
//!
//! The lexer writes the tokens, and hands the parser a stream of lexemes in which every bracket
//! has a partner, whatever the conditionals did. The parser knows no types, so it tells
//! declarations from expressions by their shape. A full grammar would be some fifty times slower,
//! and would still stumble over macros.

mod directive;
mod keyword;
mod lexeme;
mod lexer;
mod parser;
mod runs;
mod scan;
pub(crate) mod sniff;
mod stream;

use crate::macros::Macros;
use crate::table::Syntax;
use crate::{Analysis, Class, Language, Span, Token};
use directive::MacroDefinition;
use lexer::Lexer;
use parser::Parser;
use runs::RunBitmap;
use stream::{LexemeStream, Pairing};

pub(crate) use keyword::is_reserved;
pub use lexeme::{Lexeme, Tag};

/// Raise this with any change to the results.
pub(crate) const VERSION: u32 = 5;

/// A language of the C family.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Dialect {
    C,
    Cxx,
    /// Objective-C or Objective-C++, as the content shows. Only C's keywords are reserved.
    ObjC,
}

/// The language features that one file may use.
#[derive(Clone, Copy)]
struct Features {
    dialect: Dialect,
    has_cxx: bool,
}

impl Features {
    fn new(dialect: Dialect, text: &str) -> Features {
        let has_cxx = match dialect {
            Dialect::C => false,
            Dialect::Cxx => true,
            Dialect::ObjC => sniff::evidence(text).cxx,
        };
        Features { dialect, has_cxx }
    }

    fn has_objc(self) -> bool {
        self.dialect == Dialect::ObjC
    }
}

/// The buffers that are reused from file to file.
#[derive(Default)]
pub(crate) struct Analyser {
    word_bitmap: Vec<u8>,
    space_bitmap: Vec<u8>,
    stream: LexemeStream,
    macros: Vec<MacroDefinition>,
    contextual_keywords: Vec<Span>,
}

impl Analyser {
    /// Fills `analysis`, which must be empty.
    pub(crate) fn analyse(
        &mut self,
        dialect: Dialect,
        defining_macros: &Macros,
        text: &str,
        analysis: &mut Analysis,
    ) {
        let features = Features::new(dialect, text);
        self.lex(features, text, &mut analysis.tokens);
        self.contextual_keywords.clear();
        Parser::new(
            text,
            features,
            defining_macros,
            self.stream.lexemes(),
            &self.macros,
            &mut analysis.symbols,
            &mut self.contextual_keywords,
        )
        .run();
        insert_directives(&mut analysis.tokens, &self.contextual_keywords);
    }

    fn lex(&mut self, features: Features, text: &str, tokens: &mut Vec<Token>) {
        let Analyser { word_bitmap, space_bitmap, stream, macros, .. } = self;
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() | (byte == b'_');
        let words = RunBitmap::new(word_bitmap, text.as_bytes(), is_word);
        let spaces = RunBitmap::new(space_bitmap, text.as_bytes(), |byte| byte <= b' ');
        for pairing in [Pairing::ByNesting, Pairing::ByLayout] {
            tokens.clear();
            macros.clear();
            stream.reset(pairing);
            Lexer { text, features, words, spaces, tokens, stream, macros }.run();
            if stream.was_balanced() {
                break;
            }
        }
    }
}

/// The lexemes of `text`, with brackets paired as the parser saw them. The first is an empty `;`
/// sentinel, so that every real lexeme has a predecessor. Other languages get only the sentinel.
pub fn lexemes(language: Language, text: &str) -> Vec<Lexeme> {
    let (dialect, text) = match language.syntax() {
        Syntax::CFamily(dialect) => (dialect, text),
        _ => (Dialect::C, ""),
    };
    let mut analyser = Analyser { stream: LexemeStream::verbatim(), ..Analyser::default() };
    analyser.lex(Features::new(dialect, text), text, &mut Vec::new());
    analyser.stream.into_lexemes()
}

/// Merges the sorted `spans` into `tokens`, from the back so that each token moves once.
fn insert_directives(tokens: &mut Vec<Token>, spans: &[Span]) {
    let directive = |&span| Token { span, class: Class::Directive };
    let mut unmoved = tokens.len();
    tokens.extend(spans.iter().map(directive));
    for (earlier, span) in spans.iter().enumerate().rev() {
        let place = tokens[..unmoved].partition_point(|token| token.span.start < span.start);
        tokens.copy_within(place..unmoved, place + earlier + 1);
        tokens[place + earlier] = directive(span);
        unmoved = place;
    }
}
