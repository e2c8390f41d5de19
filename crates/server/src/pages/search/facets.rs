//! The counts by project, folder and language, as links that narrow the search.

use std::collections::HashSet;

use fathom_engine::{Facets, Field};
use fathom_text::IndexPath;

use crate::Budget;
use crate::pages::form::{Form, language_title};
use crate::pages::links::{Choice, term};
use crate::pages::visit::{Outcome, Visit};
use crate::pages::wording::Figure;

/// So many values show until the parameter `expand` names their facet.
const USUAL_VALUES: usize = 12;

pub(super) struct Facet {
    pub(super) title: &'static str,
    /// Widens a chosen folder to the one above.
    pub(super) parent: Option<Choice>,
    /// The value that is chosen, with the link that removes it.
    pub(super) removal: Option<Choice>,
    /// Each with its number of files.
    pub(super) values: Vec<(Choice, usize)>,
    /// Shows the remaining values, or hides them again.
    pub(super) toggle: Option<Choice>,
}

/// One way to divide the hits.
struct Division<'a> {
    title: &'static str,
    chosen: &'a str,
    counts: Vec<(String, usize)>,
    label: &'a dyn Fn(&str) -> String,
    /// Sets the filter to a value, or removes it if that is empty.
    choose: &'a dyn Fn(&mut Form, &str),
}

pub(super) fn of(visit: &Visit, counts: Facets, budget: &Budget) -> Outcome<Vec<Facet>> {
    let form = &visit.form;
    let projects = if visit.projects.len() > 1 { counts.projects } else { Vec::new() };
    let mut folders = counts.folders;
    let names: HashSet<&String> = projects.iter().map(|(name, _)| name).collect();
    folders.retain(|(path, _)| !names.contains(path));
    let below = form.folder.as_prefix();

    // A query that names projects overrules the parameter, so the choice has to join the query.
    let naming = form.typed_query().ok().filter(|query| query.names_projects());
    let projects = Division {
        title: "Project",
        chosen: &form.projects.join(", "),
        counts: projects,
        label: &str::to_owned,
        choose: &|form, name| match &naming {
            Some(query) => form.set_query(&format!("({}) project:{}", query.text(), term(name))),
            None => form.choose_projects(Vec::from_iter((!name.is_empty()).then(|| name.into()))),
        },
    }
    .into_facet(visit, budget)?;
    let mut folders = Division {
        title: "Folder",
        chosen: &form.folder,
        counts: folders,
        label: &|path| path.strip_prefix(&below).unwrap_or(path).to_owned(),
        choose: &|form, path| path.clone_into(&mut form.folder),
    }
    .into_facet(visit, budget)?;
    folders.parent = Some(form.folder.folder()).filter(|path| !path.is_empty()).map(|path| {
        let href = form.link_with(&visit.links, |form| path.clone_into(&mut form.folder));
        Choice::new(path.file_name(), href)
    });
    let languages = Division {
        title: "Language",
        chosen: form.language(),
        counts: counts.languages,
        label: &|name| language_title(name).to_owned(),
        choose: &|form, name| form.set_text(Field::Type, name),
    }
    .into_facet(visit, budget)?;

    let facets = [projects, folders, languages].into_iter();
    Ok(facets.filter(|facet| facet.removal.is_some() || !facet.values.is_empty()).collect())
}

impl Division<'_> {
    fn into_facet(self, visit: &Visit, budget: &Budget) -> Outcome<Facet> {
        let Division { title, chosen, mut counts, label, choose } = self;
        let (form, links, name) = (&visit.form, &visit.links, title.to_lowercase());
        let choice = |value: &str, target: &str| {
            Choice::new(label(value), form.link_with(links, |form| choose(form, target)))
        };
        counts.retain(|(value, _)| value != chosen);
        let (is_expanded, here) = (visit.params.get("expand") == Some(&name), form.link(links));
        let toggle = (counts.len() > USUAL_VALUES).then(|| {
            if is_expanded {
                return Choice::new("Show fewer", here.clone());
            }
            let more = (counts.len() - USUAL_VALUES).grouped();
            Choice::new(format!("Show {more} more"), format!("{here}&expand={name}"))
        });
        if !is_expanded {
            counts.truncate(USUAL_VALUES);
        }
        budget.reserve(counts.len() * here.len())?;
        Ok(Facet {
            title,
            parent: None,
            removal: (!chosen.is_empty()).then(|| choice(chosen, "")),
            values: counts.iter().map(|(value, count)| (choice(value, value), *count)).collect(),
            toggle,
        })
    }
}
