//! Guesses that ask for less: without a filter, a project or a term.

use fathom_query::{Field, Query as Tree, Term, Value};
use fathom_text::fold;

use super::rewrite::{conjuncts, joined, operand, replaced, value_span};
use super::{CauseKind, FormFilters, Guess};
use crate::{Query, Snapshot};

/// Of a longer query, dropping one term would say little.
const MOST_TERMS_DROPPED: usize = 4;
const MOST_PROJECTS_NAMED: usize = 3;

/// Whether `tree` only rules out files or matches that other terms find.
fn is_filter(tree: &Tree) -> bool {
    use Field::{After, Author, Before, File, In, Kind, Path, Project, Rev, Type};
    let filters = |term: &&Term| {
        matches!(
            term.field,
            Path | File | Type | Project | Rev | In | Kind | Author | After | Before
        )
    };
    tree.positive_terms().iter().all(filters)
}

/// The query without its member at `place`.
fn without(query: &Query, members: &[&Tree], place: usize) -> String {
    joined(query, members[..place].iter().chain(&members[place + 1..]).copied())
}

/// A guess for each filter of the form and of the query.
pub(super) fn each_dropped(snapshot: &Snapshot, query: &Query, form: &FormFilters) -> Vec<Guess> {
    let unchanged = |kind, message| Guess::new(kind, message, query.text().to_owned());
    let (known, mut guesses) = (snapshot.projects(), Vec::new());
    if let Some(chosen) = &form.projects {
        let (kind, message) = match chosen.iter().find(|name| !known.contains(name)) {
            Some(name) => (CauseKind::UnknownProject, no_such_project(name)),
            None if chosen.is_empty() => (CauseKind::Project, "No project is chosen.".to_owned()),
            None => (CauseKind::Project, format!("Only {} searched.", listed(chosen))),
        };
        guesses.push(Guess { drops_projects: true, ..unchanged(kind, message) });
    }
    for (place, (name, _)) in form.terms.iter().enumerate() {
        let guess = unchanged(CauseKind::Filter, format!("The search is kept to {name}."));
        guesses.push(Guess { dropped_terms: vec![place], ..guess });
    }

    let members = conjuncts(&query.tree);
    for (place, &member) in members.iter().enumerate().filter(|(_, member)| is_filter(member)) {
        let rest = without(query, &members, place);
        let Some((term, name)) = unknown_project(member, &known) else {
            let message = format!("{} rules out every match.", operand(query, member));
            guesses
                .extend((!rest.is_empty()).then(|| Guess::new(CauseKind::Filter, message, rest)));
            continue;
        };
        let renamed = nearest(name, &known)
            .map(|project| replaced(query, [(value_span(query, term), quoted(project))]));
        let texts = renamed.into_iter().chain((!rest.is_empty()).then_some(rest));
        guesses.extend(
            texts.map(|it| Guess::new(CauseKind::UnknownProject, no_such_project(name), it)),
        );
    }
    guesses
}

/// The search with no filter at all, if it has any and something else is left.
pub(super) fn all_dropped(query: &Query, form: &FormFilters) -> Option<Guess> {
    let (filters, rest): (Vec<_>, Vec<_>) =
        conjuncts(&query.tree).into_iter().partition(|member| is_filter(member));
    let has_filters = !filters.is_empty() || form.projects.is_some() || !form.terms.is_empty();
    let text = if filters.is_empty() { query.text().to_owned() } else { joined(query, rest) };
    (has_filters && !text.is_empty()).then(|| Guess {
        drops_projects: form.projects.is_some(),
        dropped_terms: (0..form.terms.len()).collect(),
        ..Guess::new(CauseKind::Filter, "The filters together rule out every match.", text)
    })
}

/// The query with the terms of its first `line:` free to match anywhere in a file.
pub(super) fn on_any_lines(query: &Query) -> Option<Guess> {
    let text = query.tree.positive_terms().into_iter().find_map(|term| match &term.value {
        Value::Group(inner) => Some(replaced(query, [(term.span.clone(), operand(query, inner))])),
        _ => None,
    })?;
    Some(Guess::new(CauseKind::Terms, "The terms match in a file, but not on one line.", text))
}

/// A guess without each one of a few terms.
pub(super) fn fewer_terms(query: &Query) -> Vec<Guess> {
    let members = conjuncts(&query.tree);
    let finds =
        |tree: &Tree| !is_filter(tree) && tree.terms().iter().any(|it| it.field != Field::Case);
    let places: Vec<usize> = (0..members.len()).filter(|&place| finds(members[place])).collect();
    if !(2..=MOST_TERMS_DROPPED).contains(&places.len()) {
        return Vec::new();
    }
    let guess = |place: usize| {
        let message = format!("No file has {} and the rest.", operand(query, members[place]));
        Guess::new(CauseKind::Terms, message, without(query, &members, place))
    };
    places.into_iter().map(guess).collect()
}

/// A hidden project gets the same words as one that does not exist.
fn no_such_project(name: &str) -> String {
    format!("There is no project {name}.")
}

fn unknown_project<'a>(tree: &'a Tree, known: &[String]) -> Option<(&'a Term, &'a str)> {
    let Tree::Term(term) = tree else { return None };
    let (Value::Plain(name) | Value::Quoted { text: name, .. }) = &term.value else { return None };
    let is_known = || known.iter().any(|project| fold(project) == fold(name));
    (term.field == Field::Project && !is_known()).then_some((term, name))
}

/// The project that `typed` is a misspelling or a part of.
fn nearest<'a>(typed: &str, known: &'a [String]) -> Option<&'a String> {
    let typed = fold(typed);
    let distance = |name: &&String| strsim::osa_distance(&fold(name), &typed);
    let is_near =
        |name: &&String| distance(name) * 3 <= typed.len() || fold(name).contains(&*typed);
    known.iter().filter(is_near).min_by_key(distance)
}

fn quoted(name: &str) -> String {
    if name.starts_with(char::is_alphanumeric)
        && name.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
    {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""))
}

fn listed(projects: &[String]) -> String {
    match projects {
        [only] => format!("the project {only} is"),
        _ if projects.len() > MOST_PROJECTS_NAMED => format!("{} projects are", projects.len()),
        _ => format!("the projects {} are", projects.join(", ")),
    }
}
