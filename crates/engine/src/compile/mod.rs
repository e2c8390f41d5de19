//! Turns a query into a plan for the store and, for each clause of it, a matcher for content.
//!
//! The matcher says what a match is. The clause's lookup only has to lead to every one.

mod changes;
mod commits;
mod content;
mod dates;
mod files;
mod glob;
mod line_group;
mod modifiers;
mod narrowing;
mod phrase;
mod regex;
mod revisions;
mod structure;
mod symbols;
mod typed;

use std::collections::HashMap;

use fathom_query::{Error as Fault, Field, Query as Tree, Term, Value};
use fathom_store::{Clause, FileFilter, Filter, Lookup, Plan, Role, Scope};
use fathom_syntax::Language;
use fathom_text::Case;

use crate::matching::{Finder, Matcher};
use crate::{Query, SearchOptions, Snapshot};
use modifiers::Modifiers;

pub(crate) use changes::LineTerm;
pub(crate) use commits::{CommitFilter, CommitQuery, Part};
pub(crate) use narrowing::lookup_for_grep;
pub(crate) use revisions::RevisionRange;
pub(crate) use symbols::PastedNames;

/// The most memory that the compiled regexes of one query may take together.
const ALL_REGEXES_LIMIT: usize = 32 << 20;

type Outcome<T> = Result<T, Fault>;

pub(crate) struct Compiled {
    pub(crate) plan: Plan,
    /// One for each clause of the plan.
    pub(crate) matchers: Vec<Matcher>,
    /// The caller's scope, with the revisions that the query is about.
    pub(crate) scope: Scope,
    /// What must be answered first, to fill the lists of the plan.
    pub(crate) commits: CommitQuery,
    /// Whether files and lines rank by how close together the matches of its terms are.
    pub(crate) ranks_by_closeness: bool,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Purpose {
    Search,
    /// Lines Matching, where a definition is listed with every line that holds its name.
    Listing,
}

pub(crate) fn compile(
    snapshot: &Snapshot,
    query: &Query,
    options: &SearchOptions,
    purpose: Purpose,
) -> crate::Result<Compiled> {
    let terms = query.tree.terms();
    let first = |is_wanted: fn(&Term) -> bool| terms.iter().find(|term| is_wanted(term));
    if let Some(term) = first(changes::is_about_lines).or_else(|| first(commits::is_about_commits))
        && let Some(lack) = snapshot.lack_of_history(changes::is_about_lines(term))?
    {
        let message = format!("{}: needs {lack}", term.field.name());
        let fault = Fault::new(message, term.span.clone())
            .with_hint("to search for these characters, put them in quotes");
        return Err(crate::query::error_in(query.text(), fault).into());
    }
    let mut revisions = Vec::new();
    if terms.iter().any(|term| term.field == Field::Rev) {
        revisions.extend(snapshot.indexed_revisions()?.map(|(number, it)| (number, &*it.name)));
    }
    let mut pasted = HashMap::new();
    for name in terms.iter().filter_map(|term| symbols::plain_name(term)) {
        pasted.insert(name, snapshot.origins_of(name)?);
    }
    let build = || {
        let case = modifiers::case(&query.tree)?.or(options.ignore_case.then_some(Case::Ignore));
        let mut compiler = Compiler {
            case,
            purpose,
            revisions,
            pasted,
            regex_bytes: 0,
            clauses: Vec::new(),
            matchers: Vec::new(),
            commits: CommitQuery::default(),
            narrowing: Vec::new(),
        };
        let mut filter = compiler.group(std::slice::from_ref(&query.tree), Context::default())?;
        let revisions = revisions::choose(&mut filter, &snapshot.scope.revisions);
        let scope = Scope { revisions, ..snapshot.scope.clone() };
        let ranks_by_closeness = purpose == Purpose::Search && typed::has_close_terms(&query.tree);
        let typed = ranks_by_closeness.then(|| compiler.add_typed(&query.tree)).flatten();
        let Compiler { clauses, matchers, commits, .. } = compiler;
        let plan = Plan { filter, clauses, order: options.order, typed };
        Ok(Compiled { plan, matchers, scope, commits, ranks_by_closeness })
    };
    build().map_err(|fault| crate::query::error_in(query.text(), fault).into())
}

/// How to find something: in the postings, and then in content.
struct Search {
    lookup: Lookup,
    /// Whether what the lookup asks for is all that a match needs.
    is_exact: bool,
    finder: Finder,
}

/// What a term inherits from the groups around it.
#[derive(Clone, Copy, Default)]
struct Context {
    modifiers: Modifiers,
    is_negated: bool,
}

struct Compiler<'a> {
    /// What overrides each field's own way with case.
    case: Option<Case>,
    purpose: Purpose,
    /// The numbers and names of the revisions that `rev:` can choose.
    revisions: Vec<(u32, &'a str)>,
    /// The symbols from which TableGen pastes each name that `defs:` asks for.
    pasted: HashMap<&'a str, Vec<(String, u32)>>,
    regex_bytes: usize,
    clauses: Vec<Clause>,
    matchers: Vec<Matcher>,
    commits: CommitQuery,
    /// What `author:`, dates and ranges ask of a commit in the groups around this term.
    narrowing: Vec<CommitFilter>,
}

impl Compiler<'_> {
    fn tree(&mut self, tree: &Tree, context: Context) -> Outcome<Filter> {
        match tree {
            Tree::And(members) => self.group(members, context),
            _ if modifiers::is_modifier(tree) => self.group(std::slice::from_ref(tree), context),
            Tree::Or(members) => {
                let members = members.iter().filter(|member| !modifiers::is_case(member));
                Ok(Filter::Or(
                    members.map(|member| self.tree(member, context)).collect::<Outcome<_>>()?,
                ))
            }
            Tree::Not(inner) => {
                let context = Context { is_negated: !context.is_negated, ..context };
                Ok(Filter::Not(Box::new(self.tree(inner, context)?)))
            }
            Tree::Term(term) => {
                let filter = self.term(term, context)?;
                self.check_regexes(term)?;
                Ok(filter)
            }
        }
    }

    fn check_regexes(&self, last: &Term) -> Outcome<()> {
        if self.regex_bytes <= ALL_REGEXES_LIMIT {
            return Ok(());
        }
        let message = format!("the regexes compile to over {} MiB in all", ALL_REGEXES_LIMIT >> 20);
        Err(Fault::new(message, last.span.clone())
            .with_hint("split the query, or lower the counts in braces"))
    }

    /// Terms that must all hold. `in:` and `kind:` among them apply to the others.
    fn group(&mut self, members: &[Tree], mut context: Context) -> Outcome<Filter> {
        let (settings, members): (Vec<&Tree>, Vec<&Tree>) =
            members.iter().partition(|member| modifiers::is_modifier(member));
        let own = Modifiers::read(&settings)?;
        context.modifiers = context.modifiers.and(own);

        let first_clause = self.clauses.len();
        let mut filters = self.members(members, context)?;
        let has_own_matches = self.clauses[first_clause..]
            .iter()
            .any(|clause| clause.boost.is_some() != context.is_negated);
        if let Some(kinds) =
            context.modifiers.kinds.filter(|_| own.kinds.is_some() && !has_own_matches)
        {
            filters.push(self.add(symbols::all_of(kinds), None, 1.0, context));
        } else if let Some(span) =
            modifiers::zone_span(&settings).filter(|_| self.clauses.len() == first_clause)
        {
            let fault = Fault::new("in: has no term here to apply to", span);
            return Err(fault.with_hint(
                "put it in one group with the terms that it is meant for: (word in:comment)",
            ));
        }
        Ok(if filters.len() == 1 { filters.remove(0) } else { Filter::And(filters) })
    }

    /// `author:`, dates and ranges among `members` narrow the commits that count for `hist:`,
    /// `added:` and `removed:`. Without any of those, they ask for one such commit.
    fn members(&mut self, members: Vec<&Tree>, context: Context) -> Outcome<Vec<Filter>> {
        let (narrowers, members) = commits::partition(members);
        let inherited = self.narrowing.len();
        for narrower in &narrowers {
            let filter = self.commit_tree(narrower, context.is_negated)?;
            self.narrowing.push(filter);
        }
        let mut filters = Vec::new();
        if !narrowers.is_empty() && !commits::has_subject(&members) {
            filters.push(self.with_commit(None, None, context.is_negated));
            self.narrowing.truncate(inherited);
        }
        for member in members {
            filters.push(self.tree(member, context)?);
        }
        self.narrowing.truncate(inherited);
        Ok(filters)
    }

    fn term(&mut self, term: &Term, context: Context) -> Outcome<Filter> {
        match &term.value {
            Value::Group(inner) => return self.line(term, inner, context),
            Value::Pattern(pattern) => return Ok(self.structure(pattern, term.boost, context)),
            _ => {}
        }
        let case = |default: Case| self.case.unwrap_or(default);
        match term.field {
            Field::Path | Field::File | Field::Type | Field::Project => {
                let filter = files::filter(term, case(Case::Ignore))?;
                self.regex_bytes += filter.regex_bytes();
                Ok(Filter::File(filter))
            }
            Field::Rev if !commits::is_about_commits(term) => {
                Ok(Filter::File(FileFilter::Revisions(revisions::named(term, &self.revisions)?)))
            }
            Field::Hist | Field::Author | Field::After | Field::Before | Field::Rev => {
                let filter = self.commit_term(term, context.is_negated)?;
                Ok(self.with_commit(Some(filter), None, context.is_negated))
            }
            Field::Changed(side, syntax) => self.changed(term, side, syntax, context.is_negated),
            Field::Text | Field::Re => Ok(self.add(
                content::characters(term, case(Case::Exact))?,
                None,
                term.boost,
                context,
            )),
            Field::Defs | Field::Decls => self.by_language(term, context),
            Field::Refs => {
                let predicate = content::predicate(term, case(Case::Exact), Role::Identifier);
                let filter = self.by_language(term, context)?;
                Ok(self.or_predicate(filter, predicate, term, context))
            }
            Field::Full | Field::Case | Field::In | Field::Kind | Field::Line | Field::Pattern => {
                let search = content::full(term, case(Case::Ignore), context.modifiers.kinds)?;
                let predicate = content::predicate(term, case(Case::Ignore), Role::Word);
                let filter = self.add(search, None, term.boost, context);
                Ok(self.or_predicate(filter, predicate, term, context))
            }
        }
    }

    /// Adds the search for a name that ends in `?`, in the languages that have such names.
    fn or_predicate(
        &mut self,
        filter: Filter,
        predicate: Option<Search>,
        term: &Term,
        context: Context,
    ) -> Filter {
        let Some(search) = predicate else { return filter };
        let languages = Language::all().filter(|language| language.has_predicate_names()).collect();
        Filter::Or(vec![filter, self.add(search, Some(languages), term.boost, context)])
    }

    /// How identifiers are compared in the files of `language`.
    fn case_in(&self, language: Language) -> Case {
        self.case.unwrap_or(if language.ignores_case() { Case::Ignore } else { Case::Exact })
    }

    /// Compiles a term on identifiers once for each set of languages that read it alike.
    fn by_language(&mut self, term: &Term, context: Context) -> Outcome<Filter> {
        let words = if term.field == Field::Refs { phrase::plain_words(term) } else { Vec::new() };
        let reading = |language: Language| {
            (
                self.case_in(language),
                words
                    .iter()
                    .filter(|word| !language.may_be_identifier(word))
                    .map(String::as_str)
                    .collect::<Vec<_>>(),
            )
        };
        let mut sets: Vec<(_, Vec<Language>)> = Vec::new();
        for language in Language::all() {
            let own = reading(language);
            match sets.iter_mut().find(|(other, _)| *other == own) {
                Some((_, languages)) => languages.push(language),
                None => sets.push((own, vec![language])),
            }
        }

        let (is_shared, Modifiers { kinds, declared_kinds, .. }) =
            (sets.len() == 1, context.modifiers);
        let mut filters = Vec::new();
        for ((case, reserved), languages) in sets {
            let searches = match term.field {
                Field::Refs => content::references(term, case, kinds, &reserved)?,
                Field::Decls => symbols::named(term, case, declared_kinds, self.purpose)?,
                _ => symbols::named(term, case, kinds, self.purpose)?,
            };
            for search in searches {
                filters.push(self.add(
                    search,
                    (!is_shared).then(|| languages.clone()),
                    term.boost,
                    context,
                ));
            }
        }
        let origins = symbols::plain_name(term).and_then(|name| self.pasted.get(name));
        if let Some(search) = origins.and_then(|origins| symbols::pasted(origins, kinds)) {
            filters.push(self.add(search, None, term.boost, context));
        }
        Ok(if filters.len() == 1 { filters.remove(0) } else { Filter::Or(filters) })
    }

    fn add(
        &mut self,
        search: Search,
        languages: Option<Vec<Language>>,
        boost: f32,
        context: Context,
    ) -> Filter {
        let Modifiers { zones, kinds, .. } = context.modifiers;
        let kinds = kinds.filter(|_| !matches!(search.finder, Finder::Symbol { .. }));
        self.regex_bytes += search.finder.regex_bytes();
        let is_exact = search.is_exact && zones.is_none() && kinds.is_none();
        let is_sure_of_candidates = is_exact
            && self.purpose == Purpose::Search
            && matches!(search.lookup, Lookup::Term(..));
        self.clauses.push(Clause {
            lookup: search.lookup,
            is_exact,
            languages,
            boost: (!context.is_negated).then_some(boost),
        });
        self.matchers.push(Matcher { finder: search.finder, zones, kinds, is_sure_of_candidates });
        Filter::Clause(self.clauses.len() - 1)
    }
}
