//! `hist:`, `author:`, `after:` and `before:`, which ask about a file's commits.

use std::ops::Range;

use fathom_query::{Field, Query as Tree, Term, Value};
use fathom_store::{Clause, FileFilter, Filter, Plan, Role, TermPattern, Versions};
use fathom_text::Case;

use super::{Compiler, Outcome, Search, content, dates};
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
}

/// Holds for a file if any of its commits passes the filter.
pub(crate) struct CommitTerm {
    pub(crate) filter: CommitFilter,
    pub(crate) is_negated: bool,
}

/// A condition on one commit.
#[derive(Clone)]
pub(crate) enum CommitFilter {
    Clause(usize),
    /// It was written in this period, in seconds since 1970.
    Time(Range<i64>),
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
        CommitQuery { plan, matchers: Vec::new(), terms: Vec::new() }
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
}

/// Parts the members of a group into those that narrow its commits, and the others.
///
/// With nothing to narrow, `-author:x` is a negation like any other: x never changed the file.
pub(super) fn partition(members: Vec<&Tree>) -> (Vec<&Tree>, Vec<&Tree>) {
    let narrows = |tree: &&Tree| {
        tree.terms().iter().all(|it| is_about_commits(it) && it.field != Field::Hist)
    };
    let has_purpose = has_hist(&members)
        || members.iter().any(|tree| narrows(tree) && !tree.positive_terms().is_empty());
    members.into_iter().partition(|tree| has_purpose && narrows(tree))
}

pub(super) fn has_hist(members: &[&Tree]) -> bool {
    members.iter().flat_map(|tree| tree.terms()).any(|term| term.field == Field::Hist)
}

impl Compiler<'_> {
    /// The files that have a commit which passes `own`, and what the groups around narrow to.
    pub(super) fn with_commit(&mut self, own: Option<CommitFilter>, is_negated: bool) -> Filter {
        let filter = CommitFilter::And(own.into_iter().chain(self.narrowing.clone()).collect());
        self.commits.terms.push(CommitTerm { filter, is_negated });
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
        let part = match term.field {
            Field::After => return Ok(CommitFilter::Time(dates::start_of(term)?..i64::MAX)),
            Field::Before => return Ok(CommitFilter::Time(i64::MIN..dates::start_of(term)?)),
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
