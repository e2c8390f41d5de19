//! Why a query finds nothing, with links to the searches that do find something.

use askama::Template;
use fathom_engine::{CauseKind, EmptyCause, Field, FormFilters, Snapshot};

use crate::Budget;
use crate::pages::form::{Form, language_title};
use crate::pages::visit::{Outcome, Visit};
use crate::pages::wording::Figure;

#[derive(Default, Template)]
#[template(path = "parts/causes.html")]
pub(super) struct Causes {
    offers: Vec<Offer>,
}

struct Offer {
    cause: EmptyCause,
    href: String,
    /// What else than the query it changes, such as `in all projects`.
    widening: Vec<&'static str>,
}

/// A control of the form that narrows a search.
struct Filter {
    name: String,
    term: String,
    /// What a search without it is.
    widening: &'static str,
    remove: fn(&mut Form),
}

impl Causes {
    /// `whole` is all that the visitor may see, whichever projects are chosen.
    pub(super) fn of(visit: &Visit, whole: &Snapshot, budget: &Budget) -> Outcome<Causes> {
        let (form, filters) = (&visit.form, filters(&visit.form));
        let mut narrowing = FormFilters::default();
        narrowing.projects = form.searched_projects().map(<[String]>::to_vec);
        narrowing.terms = filters.iter().map(|it| (it.name.clone(), it.term.clone())).collect();
        let causes = whole.causes(&form.typed_query()?, &narrowing, &budget.search_options())?;

        let offer = |mut cause: EmptyCause| {
            if cause.kind == CauseKind::Project && form.projects.is_empty() {
                // All that is chosen is unknown, which a notice above has said.
                cause.message.clear();
            }
            let dropped = || cause.dropped_terms.iter().filter_map(|&place| filters.get(place));
            let href = form.link_with(&visit.links, |form| {
                form.set_query(&cause.query);
                form.keep_as_query();
                dropped().for_each(|filter| (filter.remove)(form));
                if cause.drops_projects {
                    form.choose_projects(Vec::new());
                }
            });
            let projects = cause.drops_projects.then_some("in all projects");
            let widening = projects.into_iter().chain(dropped().map(|it| it.widening)).collect();
            Offer { cause, href, widening }
        };
        Ok(Causes { offers: causes.into_iter().map(offer).collect() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.offers.is_empty()
    }

    /// Whether there are matches outside of what is searched.
    pub(super) fn blame_filter(&self) -> bool {
        self.offers.iter().any(|offer| !offer.widening.is_empty())
    }
}

fn filters(form: &Form) -> Vec<Filter> {
    let language = (!form.language().is_empty()).then(|| Filter {
        name: format!("the language {}", language_title(form.language())),
        term: format!("type:({})", form.language()),
        widening: "in all languages",
        remove: |form| form.set_text(Field::Type, ""),
    });
    let folder = form.folder_term().map(|term| Filter {
        name: format!("the folder {}", form.folder),
        term,
        widening: "in all folders",
        remove: |form| form.folder.clear(),
    });
    language.into_iter().chain(folder).collect()
}
