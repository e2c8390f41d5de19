//! `path:`, `file:`, `type:` and `project:`, which the catalog decides.

use fathom_query::{Field, Term, Value};
use fathom_store::{FileFilter, PathPattern, PathStep, TermPattern};
use fathom_syntax::Language;
use fathom_text::Case;

use super::glob::{self, Glyph, Shape};
use super::{Outcome, modifiers, regex};

pub(super) fn filter(term: &Term, case: Case) -> Outcome<FileFilter> {
    Ok(match (term.field, &term.value) {
        (Field::File, Value::Regex(source)) => {
            FileFilter::Path(PathPattern::Regex(regex::plain(source, case, term)?))
        }
        (Field::Type, _) => FileFilter::Language(languages(term)?),
        (Field::Project, _) => FileFilter::Project(glob::name_pattern(term, case)?),
        _ => FileFilter::Path(path(term, case)?),
    })
}

fn languages(term: &Term) -> Outcome<Vec<Language>> {
    if let Value::Plain(name) | Value::Quoted { text: name, .. } = &term.value {
        let unknown = || {
            modifiers::unknown_value(
                term,
                name,
                &Language::all().map(Language::name).collect::<Vec<_>>(),
            )
        };
        let language = Language::from_name(name).ok_or_else(unknown)?;
        // OpenGrok files these under one name, and its users' bookmarks rely on that.
        let others: &[&str] = match name.to_ascii_lowercase().as_str() {
            "sh" => &["make"],
            "c" => &["lex", "yacc"],
            "xml" => &["html"],
            _ => &[],
        };
        let others = others.iter().copied().filter_map(Language::from_name);
        return Ok([language].into_iter().chain(others).collect());
    }
    let pattern = glob::name_pattern(term, Case::Ignore)?;
    Ok(Language::all().filter(|language| pattern.matches(language.name())).collect())
}

fn path(term: &Term, case: Case) -> Outcome<PathPattern> {
    let glyphs = match glob::shape(term, case)? {
        Shape::Pattern(pattern) => {
            return Ok(PathPattern::Steps {
                steps: vec![PathStep::PartOrName(pattern)],
                required_literal: String::new(),
            });
        }
        Shape::Glyphs { glyphs, .. } => glyphs,
    };
    let mut steps = Vec::new();
    let names = glyphs.split(|&glyph| glyph == Glyph::Char('/'));
    // A leading `./` is how shells complete a path, and no part of it.
    for name in names.filter(|name| glyphs.len() == 1 || *name != [Glyph::Char('.')]) {
        match glob::plain(name) {
            Some(name) => steps.extend(
                PathPattern::parts(&name)
                    .map(|part| PathStep::Part(TermPattern::whole(&name[part], case))),
            ),
            None if name == [Glyph::AnyRun; 2] => steps.push(PathStep::AnyFolders),
            None => steps.push(PathStep::PartOrName(glob::pattern(name, case, term)?)),
        }
    }
    // The last of the longest, since what lies deeper in a path tends to be rarer.
    let is_cut = |glyph: &Glyph| {
        glyph
            .char()
            .is_none_or(|character| !character.is_ascii_graphic() || "/.".contains(character))
    };
    let required_literal =
        glyphs.split(is_cut).max_by_key(|piece| piece.len()).and_then(glob::plain);
    Ok(PathPattern::Steps { steps, required_literal: required_literal.unwrap_or_default() })
}
