//! The data that describes a language. Lists of words or marks are separated by white space.

use super::Lexed;
use super::form::Form;
use crate::Kind;

/// Whether a file is written in another layout of its language, and the reader for that.
type Variant = (fn(&str) -> bool, &'static Lexed);

#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Rises with each change to these rules that alters results.
    pub(super) revision: u32,
    pub(super) variant: Option<Variant>,
    /// Whether the words below, which are then written in lower case, match in any case.
    pub(super) ignores_case: bool,
    /// Words that are never names.
    pub(super) reserved: &'static str,
    /// Words that are keywords unless they are defined, follow a sigil or precede a label mark.
    pub(super) keywords: &'static str,
    /// Marks that make a name of the word that touches them on the right, such as `$` or `.`.
    pub(super) sigils: &'static str,
    /// Marks that make a name of the keyword before them, such as `=>`.
    pub(super) label_marks: &'static str,
    /// Characters that may begin a name, besides letters and `_`.
    pub(super) name_starts: &'static str,
    /// Characters that may continue a name, besides those that begin one and digits.
    pub(super) name_parts: &'static str,
    /// Whether digits are highlighted as numbers.
    pub(super) has_numbers: bool,
    /// Runs of marks that are one lexeme. Those that patterns or other lists name are implied.
    pub(super) operators: &'static str,
    /// Pairs of an opening and a closing bracket.
    pub(super) brackets: &'static str,
    /// Lexemes that end a statement.
    pub(super) terminators: &'static str,
    /// Other lexemes after which a statement begins.
    pub(super) separators: &'static str,
    /// Whether a statement also ends before a line that is indented no more than its first.
    pub(super) lines_end_statements: bool,
    /// Lexemes whose line belongs to the definition above even when it is indented the same.
    pub(super) continuers: &'static str,
    /// Comments, strings and the like. The first that fits is taken.
    pub(super) forms: &'static [Form],
    /// Names, in capitals, for parts of patterns. Each may use those before it.
    pub(super) terms: &'static [(&'static str, &'static str)],
    /// The first that matches is taken, and the search goes on after the match.
    pub(super) patterns: &'static [Rule],
    /// Whether a local or parameter is defined only where its function first names it.
    pub(super) first_mention_defines: bool,
    /// Whether files hold data, of which only the first keys of the top levels are worth listing.
    pub(super) is_data: bool,
}

impl Rules {
    pub(super) const DEFAULT: Rules = Rules {
        revision: 0,
        variant: None,
        ignores_case: false,
        reserved: "",
        keywords: "",
        sigils: "",
        label_marks: "",
        name_starts: "",
        name_parts: "",
        has_numbers: true,
        operators: "",
        brackets: "() [] {}",
        terminators: ";",
        separators: "",
        lines_end_statements: false,
        continuers: "",
        forms: &[],
        terms: &[],
        patterns: &[],
        first_mention_defines: false,
        is_data: false,
    };
}

/// How far a definition reaches. Each also ends with the brackets around it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Body {
    /// To the end of the statement.
    Statement,
    /// To the end of the first `{ }`, or of the statement if that comes first.
    Braces,
    /// Like `Braces`, but a function with neither `{` nor `=` is a prototype.
    BracesOrPrototype,
    /// To the end of the bracket with which the match begins.
    List,
    /// Over the following lines that are indented more.
    Indented,
    /// Like `Indented`, but clauses of the same name in a row are one definition.
    Clauses,
    /// To the next section of this level or a lower one.
    Section(u8),
    /// To the match of an [`end`] rule.
    Block,
    /// Over declarations, the match of a [`begin`] rule, and then like `Block`.
    Declarations,
}

#[derive(Clone, Copy)]
pub(super) enum Action {
    Find,
    Open(Body, Option<Kind>),
    Begin,
    End(&'static [Kind]),
}

/// A [pattern](super::pattern) and what a match of it means.
#[derive(Clone, Copy)]
pub(super) struct Rule {
    pub(super) pattern: &'static str,
    pub(super) action: Action,
}

/// Defines the captured names side by side. Without any, it keeps later rules off the match.
pub(super) const fn find(pattern: &'static str) -> Rule {
    Rule { pattern, action: Action::Find }
}

/// Opens a scope. The first captured name, if there is one, owns it and the names of other kinds.
pub(super) const fn open(body: Body, pattern: &'static str) -> Rule {
    Rule { pattern, action: Action::Open(body, None) }
}

/// Like [`open`], for a scope that counts as a `kind` even when it has no name.
pub(super) const fn open_as(kind: Kind, body: Body, pattern: &'static str) -> Rule {
    Rule { pattern, action: Action::Open(body, Some(kind)) }
}

/// Starts the statements of a [`Body::Declarations`], or else opens a [`Body::Block`].
pub(super) const fn begin(pattern: &'static str) -> Rule {
    Rule { pattern, action: Action::Begin }
}

/// Ends the innermost block.
pub(super) const fn end(pattern: &'static str) -> Rule {
    end_of(&[], pattern)
}

/// Ends the innermost scope of one of these kinds, with all that was left open in it.
pub(super) const fn end_of(kinds: &'static [Kind], pattern: &'static str) -> Rule {
    Rule { pattern, action: Action::End(kinds) }
}
