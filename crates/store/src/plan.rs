//! A query in the terms of a store: plain data, with no query text left in it.

use fathom_extract::Format;
use fathom_syntax::Language;
use foldhash::HashMap;

use crate::{Facts, Lookup, PathPattern, PathStep, RevisionSet, TermPattern};

/// The order of matching files. Ties go by path.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub enum Order {
    /// The words as typed first. Then words that stand close together, definitions before uses,
    /// types and functions before locals, and tests, generated and vendored code last.
    #[default]
    Relevance,
    /// By the bytes of the path.
    Path,
    /// The most recently committed first. A file that no commit holds goes by its own time.
    Modified,
}

#[derive(Debug)]
pub struct Plan {
    pub filter: Filter,
    pub clauses: Vec<Clause>,
    pub order: Order,
    /// The clause that has the query's words as one phrase. It ranks, and is no part of the filter.
    pub typed: Option<usize>,
}

impl Plan {
    /// Whether the query gives its terms weights, which then decide in place of their closeness.
    pub fn has_boosts(&self) -> bool {
        self.clauses.iter().any(|clause| clause.boost.is_some_and(|boost| boost != 1.0))
    }
}

/// A condition on a file.
#[derive(Debug)]
pub enum Filter {
    /// Its content matches the clause with this index.
    Clause(usize),
    File(FileFilter),
    And(Vec<Filter>),
    Or(Vec<Filter>),
    Not(Box<Filter>),
}

/// A condition that the catalog decides.
#[derive(Debug)]
pub enum FileFilter {
    Path(PathPattern),
    Language(Vec<Language>),
    Project(TermPattern),
    /// Any of these revisions holds it.
    Revisions(RevisionSet),
    /// It is on the list with this number, which the commit search has filled.
    Listed {
        number: usize,
        versions: Versions,
    },
}

/// Some versions of some files.
#[derive(Clone, Debug, Default)]
pub struct Versions(HashMap<String, Vec<RevisionSet>>);

impl Versions {
    pub fn add(&mut self, file: Facts<'_>) {
        self.0.entry(file.path.to_owned()).or_default().push(file.revisions.clone());
    }
}

impl Filter {
    /// Gives each [`FileFilter::Listed`] the list with its number.
    pub fn fill_lists(&mut self, lists: &mut [Versions]) {
        match self {
            Filter::File(FileFilter::Listed { number, versions }) => {
                *versions = std::mem::take(&mut lists[*number]);
            }
            Filter::And(members) | Filter::Or(members) => {
                members.iter_mut().for_each(|member| member.fill_lists(lists));
            }
            Filter::Not(inner) => inner.fill_lists(lists),
            Filter::Clause(_) | Filter::File(_) => {}
        }
    }
}

impl FileFilter {
    /// How much memory the compiled regexes take.
    pub fn regex_bytes(&self) -> usize {
        match self {
            FileFilter::Path(PathPattern::Regex(regex)) => regex.size(),
            FileFilter::Path(PathPattern::Steps { steps, .. }) => {
                steps.iter().filter_map(PathStep::pattern).map(TermPattern::regex_bytes).sum()
            }
            FileFilter::Project(pattern) => pattern.regex_bytes(),
            _ => 0,
        }
    }

    pub fn accepts(&self, Facts { path, project, language, revisions, .. }: Facts<'_>) -> bool {
        match self {
            FileFilter::Path(pattern) => pattern.matches(path),
            FileFilter::Language(languages) => {
                languages.contains(&language)
                    || compression(path, language).is_some_and(|outer| languages.contains(&outer))
            }
            FileFilter::Project(pattern) => pattern.matches(project),
            FileFilter::Revisions(wanted) => revisions.intersects(wanted),
            FileFilter::Listed { versions, .. } => {
                versions.0.get(path).is_some_and(|sets| sets.contains(revisions))
            }
        }
    }
}

/// `main.c.gz` is analysed as C, and is gzip as well.
pub fn compression(path: &str, language: Language) -> Option<Language> {
    let is_compressed =
        (path.ends_with(".gz") || path.ends_with(".bz2")) && language.has_analyser();
    is_compressed.then(|| Format::named_by(path)).flatten().map(Format::language)
}

/// A condition on content, as far as postings can tell it.
#[derive(Clone, Debug)]
pub struct Clause {
    pub lookup: Lookup,
    /// Whether what the lookup asks for is all that a match needs.
    pub is_exact: bool,
    /// The languages in which it can match, if not all.
    pub languages: Option<Vec<Language>>,
    /// Its weight in ranking; `None` under a negation.
    pub boost: Option<f32>,
}

impl Clause {
    pub fn applies_to(&self, language: Language) -> bool {
        self.languages.as_ref().is_none_or(|languages| languages.contains(&language))
    }
}
