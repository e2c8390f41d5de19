//! `hist:`, `author:`, `after:`, `before:` and `rev:A..B`, which ask about a file's commits.

use fathom_query::{Field, Query as Tree, Term, Value};
use fathom_store::{Clause, FileFilter, Filter, Plan, Role, TermPattern, Versions};
use fathom_text::Case;

use super::dates::Moment;
use super::{Compiler, LineTerm, Outcome, RevisionRange, Search, changes, content, revisions};
use crate::Order;
use crate::matching::{Finder, Matcher};

/// A word of fewer hexadecimal digits is too likely to start some id by chance.
const SHORTEST_ID: usize = 6;

/// The part of a query that the store of commits answers.
pub(crate) struct CommitQuery {
    /// Selects what any clause leads to.
    pub(crate) plan: Plan,
    /// One for each clause of the plan.
    pub(crate) matchers: Vec<CommitMatcher>,
    /// Numbered as the lists in the plan for files.
    pub(crate) terms: Vec<CommitTerm>,
    pub(crate) ranges: Vec<RevisionRange>,
}

/// Holds for a file if any of its commits passes the filter.
pub(crate) struct CommitTerm {
    pub(crate) filter: CommitFilter,
    /// What that commit must also have added to the file, or removed from it.
    pub(crate) lines: Option<LineTerm>,
    pub(crate) is_negated: bool,
}

/// A condition on one commit.
#[derive(Clone)]
pub(crate) enum CommitFilter {
    Clause(usize),
    /// It was written then or later.
    Since(Moment),
    /// It is in the range with this index.
    Range(usize),
    And(Vec<CommitFilter>),
    Or(Vec<CommitFilter>),
    Not(Box<CommitFilter>),
}

pub(crate) struct CommitMatcher {
    pub(crate) matcher: Matcher,
    pub(crate) is_negated: bool,
    /// `None` searches every part of a commit.
    part: Option<Part>,
}

/// The parts of a commit that are searched.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Part {
    Id,
    Author,
    Message,
}

impl Default for CommitQuery {
    fn default() -> CommitQuery {
        let plan = Plan {
            filter: Filter::Or(Vec::new()),
            clauses: Vec::new(),
            order: Order::Path,
            typed: None,
        };
        CommitQuery { plan, matchers: Vec::new(), terms: Vec::new(), ranges: Vec::new() }
    }
}

impl CommitQuery {
    /// Whether a positive term is `added:` or `removed:`.
    pub(crate) fn finds_lines(&self) -> bool {
        self.terms.iter().any(|term| term.lines.is_some() && !term.is_negated)
    }
}

impl CommitFilter {
    /// Gives `visit` the index of each range that it asks for, and does not rule out.
    pub(crate) fn visit_ranges(&self, visit: &mut dyn FnMut(usize)) {
        match self {
            CommitFilter::Range(range) => visit(*range),
            CommitFilter::And(members) | CommitFilter::Or(members) => {
                members.iter().for_each(|member| member.visit_ranges(visit));
            }
            CommitFilter::Clause(_) | CommitFilter::Since(_) | CommitFilter::Not(_) => {}
        }
    }
}

impl CommitMatcher {
    pub(crate) fn looks_in(&self, part: Part) -> bool {
        self.part.is_none_or(|own| own == part)
    }
}

impl crate::Query {
    /// Whether it has a term that only the history can answer, such as `hist:` or `after:`.
    pub fn needs_history(&self) -> bool {
        self.tree.terms().into_iter().any(is_about_commits)
    }
}

pub(super) fn is_about_commits(term: &Term) -> bool {
    matches!(term.field, Field::Hist | Field::Author | Field::After | Field::Before)
        || changes::is_about_lines(term)
        || revisions::range(term).is_some()
}

/// Whether the term says what a commit is about, where the others only narrow the commits.
fn is_subject(term: &Term) -> bool {
    term.field == Field::Hist || changes::is_about_lines(term)
}

/// Parts the members of a group into those that narrow its commits, and the others.
///
/// With nothing to narrow, `-author:x` is a negation like any other: x never changed the file.
pub(super) fn partition(members: Vec<&Tree>) -> (Vec<&Tree>, Vec<&Tree>) {
    let narrows =
        |tree: &&Tree| tree.terms().iter().all(|it| is_about_commits(it) && !is_subject(it));
    let has_purpose = has_subject(&members)
        || members.iter().any(|tree| narrows(tree) && !tree.positive_terms().is_empty());
    members.into_iter().partition(|tree| has_purpose && narrows(tree))
}

pub(super) fn has_subject(members: &[&Tree]) -> bool {
    members.iter().flat_map(|tree| tree.terms()).any(is_subject)
}

impl Compiler<'_> {
    /// The files that have a commit which passes `own`, and what the groups around narrow to.
    pub(super) fn with_commit(
        &mut self,
        own: Option<CommitFilter>,
        lines: Option<LineTerm>,
        is_negated: bool,
    ) -> Filter {
        let filter = CommitFilter::And(own.into_iter().chain(self.narrowing.clone()).collect());
        self.commits.terms.push(CommitTerm { filter, lines, is_negated });
        let number = self.commits.terms.len() - 1;
        Filter::File(FileFilter::Listed { number, versions: Versions::default() })
    }

    pub(super) fn commit_tree(&mut self, tree: &Tree, is_negated: bool) -> Outcome<CommitFilter> {
        let mut each = |members: &[Tree]| -> Outcome<Vec<CommitFilter>> {
            members.iter().map(|member| self.commit_tree(member, is_negated)).collect()
        };
        Ok(match tree {
            Tree::And(members) => CommitFilter::And(each(members)?),
            Tree::Or(members) => CommitFilter::Or(each(members)?),
            Tree::Not(inner) => CommitFilter::Not(Box::new(self.commit_tree(inner, !is_negated)?)),
            Tree::Term(term) => self.commit_term(term, is_negated)?,
        })
    }

    pub(super) fn commit_term(&mut self, term: &Term, is_negated: bool) -> Outcome<CommitFilter> {
        if let Some(range) = revisions::range(term) {
            self.commits.ranges.push(range);
            return Ok(CommitFilter::Range(self.commits.ranges.len() - 1));
        }
        let since = || Moment::of(term).map(CommitFilter::Since);
        let part = match term.field {
            Field::After => return since(),
            Field::Before => return Ok(CommitFilter::Not(Box::new(since()?))),
            Field::Author => Some(Part::Author),
            _ => None,
        };
        let search = content::full(term, self.case.unwrap_or(Case::Ignore), None)?;
        let mut filters = vec![self.commit_clause(search, part, is_negated)];
        self.check_regexes(term)?;
        if let (Value::Plain(word) | Value::Quoted { text: word, .. }, None) = (&term.value, part)
            && word.len() >= SHORTEST_ID
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            let prefix = TermPattern::partial(word, Case::Ignore, false, true);
            let search = content::word(prefix, Role::Word, None);
            filters.push(self.commit_clause(search, Some(Part::Id), is_negated));
        }
        Ok(CommitFilter::Or(filters))
    }

    fn commit_clause(
        &mut self,
        search: Search,
        part: Option<Part>,
        is_negated: bool,
    ) -> CommitFilter {
        let Search { lookup, mut finder, .. } = search;
        if let Finder::Phrase(phrase) = &mut finder {
            // These separate the fields of commits.
            phrase.boundaries = &['\t', '\n'];
        }
        self.regex_bytes += finder.regex_bytes();
        let CommitQuery { plan, matchers, .. } = &mut self.commits;
        let matcher = Matcher { finder, zones: None, kinds: None, is_sure_of_candidates: false };
        matchers.push(CommitMatcher { matcher, is_negated, part });
        plan.clauses.push(Clause { lookup, is_exact: false, languages: None, boost: None });
        plan.filter = Filter::Or((0..matchers.len()).map(Filter::Clause).collect());
        CommitFilter::Clause(matchers.len() - 1)
    }
}
