//! The patterns: as a matcher, and as one regex to ask an index about.

use std::convert::Infallible;

use anyhow::{Result, anyhow};
use fathom::grep::LONGEST_REGEX;
use grep_regex::{ErrorKind, RegexMatcherBuilder};
use regex_syntax::ast::{self, Ast, ClassSetItem};

use super::matcher::LazyMatcher;
use crate::args::grep::{Binary, Boundary, Case, Encoding, LineEnd, Mode, Options};

/// Those of the command line and those of `-f`, each once.
pub(super) fn gather(options: &Options) -> Result<Vec<String>> {
    if !options.mode.is_search() {
        return Ok(Vec::new());
    }
    let mut patterns = options.patterns.clone();
    for file in &options.pattern_files {
        patterns.extend(match file.to_str() {
            Some("-") => grep_cli::patterns_from_stdin()?,
            _ => grep_cli::patterns_from_path(file)?,
        });
    }
    let mut seen = std::collections::HashSet::new();
    patterns.retain(|pattern| seen.insert(pattern.clone()));
    Ok(patterns)
}

pub(super) fn matcher(patterns: &[String], options: &Options) -> Result<LazyMatcher> {
    let mut builder = RegexMatcherBuilder::new();
    builder
        .multi_line(true)
        .unicode(!options.no_unicode)
        .fixed_strings(options.fixed_strings)
        .case_insensitive(options.case == Case::Ignore)
        .case_smart(options.case == Case::Smart)
        .word(options.boundary == Boundary::Word)
        .whole_line(options.boundary == Boundary::Line)
        .dot_matches_new_line(options.multiline && options.dotall)
        .ban_byte(detects_binary(options).then_some(0))
        .crlf(options.line_end == LineEnd::Crlf);
    match options.line_end {
        _ if options.multiline => builder.line_terminator(None),
        LineEnd::Lf => builder.line_terminator(Some(b'\n')),
        LineEnd::Nul => builder.line_terminator(Some(0)),
        LineEnd::Crlf => &mut builder,
    };
    options.regex_size_limit.map(|limit| builder.size_limit(limit));
    options.dfa_size_limit.map(|limit| builder.dfa_size_limit(limit));
    let may_defer =
        !spans_lines(options) && !options.no_unicode && options.regex_size_limit.is_none();
    LazyMatcher::new(builder, patterns, may_defer).map_err(|error| match error.kind() {
        ErrorKind::NotAllowed(_) => anyhow!("{error}\nWith -U, a match can hold line ends."),
        ErrorKind::Banned(_) => anyhow!("{error}\nWith -a, a match can hold a NUL."),
        _ => anyhow!("{error}"),
    })
}

/// Whether a NUL marks a file as binary.
pub(super) fn detects_binary(options: &Options) -> bool {
    options.binary != Binary::AsText && options.line_end != LineEnd::Nul
}

/// Whether a match can hold an LF.
pub(super) fn spans_lines(options: &Options) -> bool {
    options.multiline || options.line_end == LineEnd::Nul
}

/// A regex such that a file in whose bytes it finds nothing adds nothing to the output, if these
/// options allow for one.
pub(super) fn for_index(patterns: &[String], options: &Options) -> Option<String> {
    let needs_every_file = match options.mode {
        Mode::Lines | Mode::Json => options.context.is_passthru,
        Mode::Count | Mode::CountMatches => options.include_zero,
        Mode::FilesWithMatches => false,
        Mode::FilesWithoutMatch | Mode::Files | Mode::Types => true,
    };
    let reads_other_bytes =
        options.preprocessor.is_some() || matches!(options.encoding, Encoding::Stated(_));
    if needs_every_file || options.invert || reads_other_bytes {
        return None;
    }
    let group = |pattern: &String| match options.fixed_strings {
        true => format!("(?:{})", regex_syntax::escape(pattern)),
        false => format!("(?:{pattern})"),
    };
    let joined = Vec::from_iter(patterns.iter().map(group)).join("|");
    let ignores_case = match options.case {
        Case::Smart => is_all_lower_case(&joined)?,
        case => case == Case::Ignore,
    };
    let case = if ignores_case { "(?i)" } else { "" };
    let unicode = if options.no_unicode { "(?-u)" } else { "" };
    Some(format!("{case}{unicode}{joined}")).filter(|regex| regex.len() <= LONGEST_REGEX)
}

/// The rule of `--smart-case`, which the matcher applies and does not disclose.
fn is_all_lower_case(regex: &str) -> Option<bool> {
    let tree = ast::parse::Parser::new().parse(regex).ok()?;
    let Ok(literals) = ast::visit(&tree, Literals(String::new()));
    Some(!literals.is_empty() && !literals.contains(char::is_uppercase))
}

/// Gathers the characters that a regex names one by one.
struct Literals(String);

impl ast::Visitor for Literals {
    type Output = String;
    type Err = Infallible;

    fn finish(self) -> Result<String, Infallible> {
        Ok(self.0)
    }

    fn visit_pre(&mut self, tree: &Ast) -> Result<(), Infallible> {
        if let Ast::Literal(literal) = tree {
            self.0.push(literal.c);
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Infallible> {
        match item {
            ClassSetItem::Literal(literal) => self.0.push(literal.c),
            ClassSetItem::Range(range) => self.0.extend([range.start.c, range.end.c]),
            _ => {}
        }
        Ok(())
    }
}
