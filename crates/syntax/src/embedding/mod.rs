//! Files that hold code in other languages: pages, components, notebooks and parser grammars.
//!
//! A [`Host`] only cuts its file into an [`Excerpt`] for each language. Each is read by that
//! language's own analyser, and the results are put back in their places.

mod grammar;
mod notebook;
mod page;

pub(crate) use grammar::{LEX, YACC};
pub(crate) use notebook::NOTEBOOK;
pub(crate) use page::{ASTRO, HTML, SVELTE, VUE};

use crate::excerpt::{self, Excerpt};
use crate::table::Syntax;
use crate::{Analysis, Class, Language, Span, Token};

/// Raise this with each change to this module or to [`excerpt`] that alters results.
const VERSION: u32 = 1;

/// A language whose files hold others.
pub(crate) struct Host {
    /// The names of the languages that it can hold. Navigation goes by the first.
    guests: &'static [&'static str],
    /// What reads the rest of the file.
    own: Syntax,
    split: fn(&str) -> Parts,
}

/// A file, cut by language.
#[derive(Default)]
struct Parts {
    guests: Vec<(&'static str, Excerpt)>,
    /// The text for the host's own syntax.
    own: Excerpt,
    /// What cutting the file has found by itself.
    found: Analysis,
}

impl Parts {
    fn guest(&mut self, name: &'static str) -> &mut Excerpt {
        let index = self.guests.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            self.guests.push((name, Excerpt::default()));
            self.guests.len() - 1
        });
        &mut self.guests[index].1
    }

    fn token(&mut self, class: Class, start: usize, end: usize) {
        if start < end {
            self.found.tokens.push(Token { span: Span::new(start, end), class });
        }
    }
}

impl Host {
    pub(crate) fn guests(&self) -> impl Iterator<Item = Language> {
        self.guests.iter().filter_map(|name| Language::from_name(name))
    }

    pub(crate) fn version(&self) -> u32 {
        VERSION + self.own.version() + self.guests().map(Language::version).sum::<u32>()
    }

    /// Analyses `text`, with `read` as the analyser of each excerpt.
    pub(crate) fn analyse(
        &self,
        text: &str,
        mut read: impl FnMut(Syntax, &str) -> Analysis,
    ) -> Analysis {
        let Parts { guests, own, found } = (self.split)(text);
        let guests = guests.into_iter().filter_map(|(name, excerpt)| {
            Language::from_name(name).map(|language| (language.syntax(), excerpt))
        });
        let analyses = guests
            .chain([(self.own, own)])
            .map(|(syntax, excerpt)| excerpt.place_analysis(text, read(syntax, excerpt.text())));
        let mut analysis = excerpt::merge(analyses.chain([found]).collect());
        // A host reserves no word, since what is a keyword in one part is a name in another.
        for token in analysis.tokens.iter_mut().filter(|token| token.class == Class::Keyword) {
            token.class = Class::Directive;
        }
        analysis
    }
}

/// Where `wanted` next stands, from `at` on.
fn find(text: &str, at: usize, wanted: &str) -> Option<usize> {
    let rest = text.as_bytes().get(at..)?;
    memchr::memmem::find(rest, wanted.as_bytes()).map(|length| at + length)
}

/// The start of the next line that begins with `wanted`, from `at` on.
fn line_with(text: &str, at: usize, wanted: &str) -> Option<usize> {
    let found = memchr::memmem::find_iter(text.as_bytes().get(at..)?, wanted.as_bytes());
    found
        .map(|length| at + length)
        .find(|&start| text[..start].bytes().last().is_none_or(is_line_end))
}

/// The end of the next `close`, or of the text.
fn through(text: &str, at: usize, close: &str) -> usize {
    find(text, at, close).map_or(text.len(), |start| start + close.len())
}

/// The first offset from `at` on whose byte is not `wanted`.
fn skip(text: &str, at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    let rest = text.as_bytes().get(at..).unwrap_or_default();
    at + rest.iter().take_while(|&&byte| wanted(byte)).count()
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
