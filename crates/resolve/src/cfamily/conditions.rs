//! Which arm of an `#if` is likely to be compiled. This only orders answers, and hides none.

use fathom_syntax::{Class, Kind};

use super::symbols::{is_cxx, only};
use super::unit::TranslationUnit;
use crate::{Definition, File};

/// The commonly tested macros that GCC and Clang predefine on Linux.
const PREDEFINED: &str = "__GNUC__ __STDC__ __STDC_VERSION__ __linux__ __unix__ __x86_64__ __KERNEL__ \
    __has_attribute __has_builtin __has_cpp_attribute __has_include";

/// A condition that must have this value for some text to be compiled.
pub(super) type Requirement<'a> = (&'a str, bool);

impl TranslationUnit<'_> {
    pub(super) fn likeliest_first(&self, definitions: &mut [Definition]) {
        if definitions.len() > 1 {
            definitions.sort_by_cached_key(|it| self.is_unlikely(it));
        }
    }

    pub(super) fn is_unlikely(&self, definition: &Definition) -> bool {
        let requirements = requirements(&definition.file, definition.span().start);
        requirements
            .iter()
            .any(|&(condition, value)| self.evaluate(condition, &definition.file) == Some(!value))
    }

    /// The likely value of a condition that only joins tests of macros with `&&` and `||`.
    fn evaluate(&self, condition: &str, file: &File) -> Option<bool> {
        let mut any = Some(false);
        for alternative in condition.split("||") {
            let tests: Vec<_> = alternative.split("&&").map(|test| self.test(test, file)).collect();
            if !tests.contains(&Some(false)) {
                if !tests.contains(&None) {
                    return Some(true);
                }
                any = None;
            }
        }
        any
    }

    fn test(&self, test: &str, file: &File) -> Option<bool> {
        let mut words =
            fathom_text::words(test).map(|word| &test[word]).filter(|word| *word != "defined");
        let name = words.next().filter(|_| words.next().is_none())?;
        let is_defined = match name {
            "0" => false,
            "1" => true,
            "__cplusplus" => is_cxx(&self.origin),
            _ if PREDEFINED.split(' ').any(|known| known == name) => true,
            // A build's configuration sets these, and most are on.
            _ if name.starts_with("CONFIG_") || name.starts_with("HAVE_") => true,
            _ => {
                let defining = self.session.defining(name, only(Kind::Macro));
                // An include guard or a default value is defined by the file that tests it.
                return (!defining.iter().any(|&id| id == file.id || self.sees(id)))
                    .then_some(test.contains('!'));
            }
        };
        Some(is_defined != test.contains('!'))
    }
}

pub(super) fn requirements(file: &File, offset: u32) -> Vec<Requirement<'_>> {
    // Where each condition so far starts, and the first of them for each open conditional.
    let (mut conditions, mut open) = (Vec::new(), Vec::new());
    let tokens = file.tokens.iter().take_while(|token| token.span.start < offset);
    for token in tokens.filter(|token| token.class == Class::Directive) {
        match token.span.of(&file.text).trim_start_matches(['#', ' ', '\t']) {
            keyword @ ("if" | "ifdef" | "ifndef") => {
                open.push(conditions.len());
                conditions.push((token.span.end, keyword != "ifndef"));
            }
            "endif" => conditions.truncate(open.pop().unwrap_or(0)),
            keyword @ ("elif" | "else") => {
                if let Some((_, value)) = conditions.last_mut() {
                    *value = !*value;
                    conditions.extend((keyword == "elif").then_some((token.span.end, true)));
                }
            }
            _ => {}
        }
    }
    let requirement = |(start, value): (u32, bool)| {
        let line = file.text[start as usize..].lines().next().unwrap_or_default();
        (line.split('/').next().unwrap_or_default(), value)
    };
    conditions.into_iter().map(requirement).collect()
}
