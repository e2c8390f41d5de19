//! Regexes: on content, on one whole term, and on a path.

use fathom_query::{Error as Fault, Term};
use fathom_store::{Lookup, TermPattern};
use fathom_text::{
    Case, LazyRegex, REGEX_SIZE_LIMIT, compose, is_combining_mark, may_compose, rewrite_leaves,
};
use regex_syntax::ast::{self, Ast, ClassSetItem, Flag};
use regex_syntax::hir::translate::TranslatorBuilder;
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look};

use super::{Outcome, Search, narrowing};
use crate::matching::{Finder, Form};

/// A regex that is searched for in a short text.
pub(super) fn plain(source: &str, case: Case, term: &Term) -> Outcome<LazyRegex> {
    build(&parse(source, case, term)?.1, term)
}

/// The pattern of the terms that a regex matches from end to end.
pub(super) fn whole_term(source: &str, case: Case, term: &Term) -> Outcome<TermPattern> {
    let (_, hir) = parse(source, case, term)?;
    let (prefix, fragments) = (narrowing::prefix(&hir), narrowing::fragments(&hir));
    let suffix = narrowing::suffix(&hir);
    let anchored = Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)]);
    Ok(TermPattern::regex(build(&anchored, term)?, prefix, fragments).ending_with(suffix))
}

/// A regex over content. It matches line ends only if it writes one, or `(?s)`.
pub(super) fn in_text(source: &str, case: Case, term: &Term) -> Outcome<Search> {
    let (ast, hir) = parse(source, case, term)?;
    let written = ast::visit(&ast, LineEnds::default()).unwrap_or_else(|never| match never {});
    let spans_lines = written.line_feed || written.carriage_return;
    let hir = match (spans_lines, written.carriage_return) {
        (false, _) => rewrite_leaves(&hir, &without_line_ends),
        (true, false) => rewrite_leaves(&hir, &with_any_line_end),
        (true, true) => hir,
    };
    let regex = build(&hir, term)?;
    let is_as_written =
        source.starts_with(may_compose) || names_lone_accent(&hir, &compose(source));
    // The postings know only the composed form.
    let (form, (lookup, is_exact)) = if is_as_written {
        (Form::Written, (Lookup::All, false))
    } else {
        (Form::Composed, narrowing::lookup(&hir, spans_lines))
    };
    let needs_whole_text = spans_lines || hir.properties().look_set().contains_anchor_haystack();
    let finder = if needs_whole_text {
        Finder::TextRegex(regex, form)
    } else {
        Finder::LineRegex(regex, form)
    };
    Ok(Search { lookup, is_exact, finder })
}

/// Whether `hir` asks for a character that composing may remove, and `source` gives it by number or
/// class, as `\x{301}` and `\p{M}` do.
fn names_lone_accent(hir: &Hir, source: &str) -> bool {
    let is_named = |character: char| may_compose(character) && !source.contains(character);
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).contains(is_named),
        HirKind::Class(Class::Unicode(class)) => {
            let members = || class.iter().flat_map(|range| range.start()..=range.end());
            members().all(|it| is_combining_mark(it) || may_compose(it)) && members().any(is_named)
        }
        other => other.subs().iter().any(|member| names_lone_accent(member, source)),
    }
}

fn parse(source: &str, case: Case, term: &Term) -> Outcome<(Ast, Hir)> {
    let source = &compose(source);
    let malformed =
        |cause: String| Fault::new(format!("malformed regex: {cause}"), term.span.clone());
    let ast = ast::parse::Parser::new()
        .parse(source)
        .map_err(|error| malformed(error.kind().to_string()))?;
    let mut translator = TranslatorBuilder::new()
        .case_insensitive(case == Case::Ignore)
        .multi_line(true)
        .crlf(true)
        .build();
    let hir =
        translator.translate(source, &ast).map_err(|error| malformed(error.kind().to_string()))?;
    Ok((ast, hir))
}

fn build(hir: &Hir, term: &Term) -> Outcome<LazyRegex> {
    LazyRegex::new(hir).ok_or_else(|| {
        let message =
            format!("this regex is too large: it compiles to over {} MiB", REGEX_SIZE_LIMIT >> 20);
        Fault::new(message, term.span.clone())
            .with_hint("lower the counts in braces, or write ASCII classes such as [a-z] for \\w")
    })
}

/// Which line ends a regex asks for in so many words.
#[derive(Default)]
struct LineEnds {
    line_feed: bool,
    carriage_return: bool,
    /// Inside `[^...]`, writing one asks for the opposite.
    is_negated: bool,
}

impl LineEnds {
    fn note(&mut self, character: char) {
        self.line_feed |= character == '\n' && !self.is_negated;
        self.carriage_return |= character == '\r' && !self.is_negated;
    }

    fn note_flags(&mut self, flags: Option<&ast::Flags>) {
        self.line_feed |=
            flags.and_then(|flags| flags.flag_state(Flag::DotMatchesNewLine)) == Some(true);
    }
}

impl ast::Visitor for LineEnds {
    type Output = LineEnds;
    type Err = std::convert::Infallible;

    fn finish(self) -> Result<LineEnds, Self::Err> {
        Ok(self)
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        self.is_negated = matches!(ast, Ast::ClassBracketed(class) if class.negated);
        match ast {
            Ast::Literal(literal) => self.note(literal.c),
            Ast::Flags(set) => self.note_flags(Some(&set.flags)),
            Ast::Group(group) => self.note_flags(group.flags()),
            _ => {}
        }
        Ok(())
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        if let ClassSetItem::Literal(literal) = item {
            self.note(literal.c);
        }
        Ok(())
    }
}

/// The characters of a class. The parser lets a class of bytes hold only ASCII.
fn characters(class: &Class) -> ClassUnicode {
    match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class().unwrap_or_else(ClassUnicode::empty),
    }
}

fn without_line_ends(leaf: &Hir) -> Hir {
    let HirKind::Class(class) = leaf.kind() else { return leaf.clone() };
    let mut class = characters(class);
    class.difference(&ClassUnicode::new(['\n', '\r'].map(|end| ClassUnicodeRange::new(end, end))));
    Hir::class(Class::Unicode(class))
}

/// Lets `\n` stand for any line end, so that a regex finds the same however a file was saved.
fn with_any_line_end(leaf: &Hir) -> Hir {
    let ends =
        Hir::alternation(["\r\n", "\n", "\r"].map(|end| Hir::literal(end.as_bytes())).into());
    let line_end = Hir::concat(vec![ends, Hir::look(Look::StartCRLF)]);
    let has_line_feed =
        |class| characters(class).iter().any(|range| (range.start()..=range.end()).contains(&'\n'));
    match leaf.kind() {
        HirKind::Literal(literal) => {
            let lines = literal.0.split(|&byte| byte == b'\n').map(Hir::literal);
            Hir::concat(lines.flat_map(|line| [line_end.clone(), line]).skip(1).collect())
        }
        HirKind::Class(class) if has_line_feed(class) => {
            Hir::alternation(vec![without_line_ends(leaf), line_end])
        }
        _ => without_line_ends(leaf),
    }
}
