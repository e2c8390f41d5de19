//! The parts of a filter that the catalogs decide, without asking the cluster.

use std::sync::Arc;

use fathom_error::Result;
use fathom_store::{Facts, FileFilter, FileId, Filter, PathPattern, Scope};
use fathom_text::find_literal_candidate;

use crate::catalog::Catalog;

/// Whether a filter asks about content.
pub(super) fn reads(filter: &Filter) -> bool {
    has_leaf(filter, &|leaf| matches!(leaf, Filter::Clause(_)))
}

/// Whether the name of a file's project is all that a filter asks about.
pub(super) fn is_about_projects(filter: &Filter) -> bool {
    !has_leaf(filter, &|leaf| !matches!(leaf, Filter::File(FileFilter::Project(_))))
}

fn has_leaf(filter: &Filter, is_sought: &dyn Fn(&Filter) -> bool) -> bool {
    match filter {
        Filter::And(members) | Filter::Or(members) => {
            members.iter().any(|member| has_leaf(member, is_sought))
        }
        Filter::Not(inner) => has_leaf(inner, is_sought),
        leaf => is_sought(leaf),
    }
}

/// Decides a filter that does not ask about content.
fn decide(filter: &Filter, accepts: &dyn Fn(&FileFilter) -> bool) -> bool {
    match filter {
        Filter::Clause(_) => false,
        Filter::File(filter) => accepts(filter),
        Filter::And(members) => members.iter().all(|member| decide(member, accepts)),
        Filter::Or(members) => members.iter().any(|member| decide(member, accepts)),
        Filter::Not(inner) => !decide(inner, accepts),
    }
}

/// `scope` with only the projects that pass `filters`, which are all about projects.
pub(super) fn narrowed(catalog: &Catalog, scope: &Scope, filters: &[&Filter]) -> Scope {
    if filters.is_empty() {
        return scope.clone();
    }
    let passes = |name: &&String| {
        let accepts = |it: &FileFilter| matches!(it, FileFilter::Project(it) if it.matches(name));
        filters.iter().all(|filter| decide(filter, &accepts))
    };
    let names = catalog.projects_in(scope).map(|project| &project.name).filter(passes);
    Scope { projects: Some(Arc::new(names.cloned().collect())), ..scope.clone() }
}

/// The files in `scope` that pass `filters`, none of which asks about content. Rising.
pub(super) fn files_passing(
    catalog: &Catalog,
    scope: &Scope,
    filters: &[&Filter],
) -> Result<Vec<FileId>> {
    let literal = filters.iter().find_map(|filter| match filter {
        Filter::File(FileFilter::Path(PathPattern::Steps { required_literal, .. })) => {
            Some(required_literal).filter(|it| !it.is_empty())
        }
        _ => None,
    });
    let mut files = catalog.files_among(scope, |rows| match literal {
        // One scan of all the paths is far quicker than starting on each.
        Some(literal) => Ok(rows.rows_where(|paths| find_literal_candidate(paths, literal))?),
        None => Ok((0..rows.row_count()).collect()),
    })?;
    let passes = |file: Facts<'_>| filters.iter().all(|it| decide(it, &|it| it.accepts(file)));
    files.retain(|&file| passes(catalog.facts(file)));
    Ok(files)
}
