//! The search form: OpenGrok's parameters, and links that change one of them.
//!
//! An address alone decides what a search finds. Cookies only fill in a form that is still blank.

use fathom_engine::places::Reading;
use fathom_engine::{Field, Order, Query, QueryError, Snapshot, Style};

use super::links::{Links, query_string, term};
use super::projects::NamedProjects;
use crate::Params;
use crate::admin::Size;
use crate::config::SiteConfig;

/// The most bytes that a text takes in an address; proxies refuse some 8,000. `box.js` agrees.
const LONGEST_IN_ADDRESS: usize = 4000;

/// Each box, with the other name that old links and clients give it.
const BOXES: [(Field, Option<&str>); 6] = [
    (Field::Full, Some("q")),
    (Field::Defs, None),
    (Field::Refs, Some("symbol")),
    (Field::Path, None),
    (Field::Hist, None),
    (Field::Type, None),
];
pub(super) const SIDE_BOXES: [(Field, &str); 4] = [
    (Field::Defs, "Definition"),
    (Field::Refs, "Symbol"),
    (Field::Path, "File path"),
    (Field::Hist, "History"),
];

/// An order of results.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sort {
    pub(super) order: Order,
    parameter: &'static str,
    pub(super) label: &'static str,
    pub(super) description: &'static str,
}

/// The default comes first.
pub(super) const SORTS: [Sort; 3] = [
    Sort {
        order: Order::Relevance,
        parameter: "relevancy",
        label: "Best",
        description: "relevance",
    },
    Sort {
        order: Order::Modified,
        parameter: "lastmodtime",
        label: "Newest",
        description: "last change",
    },
    Sort { order: Order::Path, parameter: "fullpath", label: "Path", description: "path" },
];

/// How the main box is read, where that is not left to its text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ReadAs {
    Query,
    /// As text of this kind, or of the kind that fits best.
    Text(Option<Reading>),
}

impl ReadAs {
    fn named(name: &str) -> Option<ReadAs> {
        match name {
            "query" => Some(ReadAs::Query),
            "text" => Some(ReadAs::Text(None)),
            _ => Reading::from_name(name).map(|reading| ReadAs::Text(Some(reading))),
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            ReadAs::Query => "query",
            ReadAs::Text(reading) => reading.map_or("text", Reading::name),
        }
    }
}

/// What is asked for. A parameter that makes no sense is read as absent.
#[derive(Clone)]
pub(super) struct Form {
    /// The boxes that are not blank.
    boxes: Vec<(Field, String)>,
    pub(super) read_as: Option<ReadAs>,
    /// Whether the main text follows the `#` of the address, which only a script can read.
    pub(super) is_in_fragment: bool,
    /// None chosen means all, unless some are `unknown`.
    pub(super) projects: Vec<String>,
    /// The chosen projects and groups that do not exist, each after its parameter.
    pub(super) unknown: Vec<(&'static str, String)>,
    /// What has set the chosen projects aside, by naming others.
    pub(super) overruled_by: Option<&'static str>,
    /// Only files below this folder count.
    pub(super) folder: String,
    /// The folder that is being looked at, to which the form offers to keep a search.
    pub(super) current_folder: String,
    pub(super) sort: Sort,
    pub(super) start: usize,
    pub(super) page_size: usize,
    usual_page_size: usize,
    pub(super) context: usize,
    pub(super) focus: Option<Field>,
}

impl Form {
    pub(super) fn read(
        params: &Params,
        cookie: impl Fn(&str) -> Option<String>,
        known_projects: &[String],
        config: &SiteConfig,
    ) -> Form {
        let usual_page_size = Size::HITS_PER_PAGE.value(config);
        let boxes = BOXES.iter().filter_map(|&(field, alias)| {
            let text = params.get(field.name()).or_else(|| params.get(alias?))?;
            (!text.trim().is_empty()).then(|| (field, text.replace("\r\n", "\n")))
        });
        let number = |name| params.number(name).ok().flatten();
        let mut fields = BOXES.into_iter().map(|(field, _)| field);
        let mut form = Form {
            boxes: boxes.collect(),
            read_as: params.get("as").and_then(ReadAs::named),
            is_in_fragment: params.get("fragment").is_some(),
            projects: Vec::new(),
            unknown: Vec::new(),
            overruled_by: None,
            folder: params.get("folder").unwrap_or_default().trim_matches('/').to_owned(),
            current_folder: String::new(),
            sort: SORTS[0],
            start: number("start").unwrap_or(0),
            page_size: number("n").filter(|&size| size > 0).unwrap_or(usual_page_size),
            usual_page_size,
            context: number("context").unwrap_or(0),
            focus: fields.find(|field| params.get("si") == Some(field.name())),
        };

        let remembered = |name| cookie(name).filter(|_| form.is_blank());
        let (projects, sort) = (remembered("OpenGrokProject"), remembered("OpenGrokSorting"));
        let sort = params.get("sort").or(sort.as_deref());
        form.sort = SORTS.into_iter().find(|it| Some(it.parameter) == sort).unwrap_or(SORTS[0]);
        let named =
            NamedProjects::read(params, projects.as_deref(), known_projects, &config.groups);
        (form.projects, form.unknown) = (named.known, named.unknown);
        if known_projects.len() < 2 && form.unknown.is_empty() {
            form.projects.clear();
        }
        form.overruled_by = form.rival_of_projects(known_projects);
        if form.overruled_by.is_some() {
            form.choose_projects(Vec::new());
        }
        form
    }

    /// The chosen projects are often only remembered, so what is said for this one search wins.
    fn rival_of_projects(&self, known_projects: &[String]) -> Option<&'static str> {
        let top = self.folder.split('/').next().unwrap_or_default().to_owned();
        if self.projects.is_empty() {
            None
        } else if known_projects.contains(&top) && !self.projects.contains(&top) {
            Some("The folder")
        } else {
            self.typed_query().is_ok_and(|query| query.names_projects()).then_some("The query")
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.boxes.is_empty() && self.folder.is_empty() && !self.is_in_fragment
    }

    pub(super) fn text(&self, field: Field) -> &str {
        self.boxes.iter().find(|(known, _)| *known == field).map_or("", |(_, text)| text)
    }

    pub(super) fn main_text(&self) -> &str {
        self.text(Field::Full)
    }

    pub(super) fn language(&self) -> &str {
        self.text(Field::Type)
    }

    pub(super) fn set_text(&mut self, field: Field, text: &str) {
        self.is_in_fragment &= field != Field::Full;
        self.boxes.retain(|(known, _)| *known != field);
        self.boxes.extend((!text.is_empty()).then(|| (field, text.to_owned())));
    }

    /// Puts `query` in the main box, in place of all that was typed.
    pub(super) fn set_query(&mut self, query: &str) {
        self.boxes.retain(|(field, _)| *field == Field::Type);
        self.boxes.insert(0, (Field::Full, query.to_owned()));
        self.is_in_fragment = false;
    }

    /// Makes links say that the main box holds a query, if they could be read otherwise.
    pub(super) fn keep_as_query(&mut self) {
        let text = self.main_text();
        let is_in_doubt = match Style::of(text) {
            Style::Terse => self.read_as == Some(ReadAs::Query),
            style => !text.is_empty() && matches!(style, Style::Unclear | Style::Text),
        };
        self.read_as = is_in_doubt.then_some(ReadAs::Query);
    }

    /// Whether the main text is too long for an address.
    pub(super) fn is_long(&self) -> bool {
        query_string([("", self.main_text())]).len() > LONGEST_IN_ADDRESS
    }

    /// Makes links leave out a long text, for the page's script to add after their `#`.
    pub(super) fn move_long_text_to_fragment(&mut self) {
        self.is_in_fragment = self.is_long();
    }

    pub(super) fn choose_projects(&mut self, projects: Vec<String>) {
        self.projects = projects;
        self.unknown.clear();
    }

    /// `None` stands for all.
    pub(super) fn searched_projects(&self) -> Option<&[String]> {
        (!self.projects.is_empty() || !self.unknown.is_empty()).then_some(&self.projects)
    }

    /// The main box alone, if anything else narrows the search.
    pub(super) fn unfiltered(&self) -> Option<Form> {
        let is_filtered =
            self.boxes.len() > 1 || !self.folder.is_empty() || self.searched_projects().is_some();
        is_filtered.then(|| {
            let mut form = Form { folder: String::new(), ..self.clone() };
            form.boxes.retain(|(field, _)| *field == Field::Full);
            form.choose_projects(Vec::new());
            form
        })
    }

    /// What was typed, without the language and folder that narrow it unless they are all there is.
    pub(super) fn typed_query(&self) -> Result<Query, QueryError> {
        let typed: Vec<_> = self.filled().filter(|(field, _)| *field != Field::Type).collect();
        if typed.is_empty() {
            return self.query();
        }
        // Negative terms alone are no fault if they filter a language or a folder.
        Query::from_fields(&typed).or_else(|fault| self.query().or(Err(fault)))
    }

    /// All that a hit has to meet, but for its project.
    pub(super) fn query(&self) -> Result<Query, QueryError> {
        self.query_with(self.folder_term().as_deref())
    }

    /// What a file has to meet besides the main box and its project, if anything.
    pub(super) fn filter(&self) -> Result<Option<Query>, QueryError> {
        let mut boxes: Vec<_> = self.filled().filter(|(field, _)| *field != Field::Full).collect();
        if boxes.is_empty() && self.folder.is_empty() {
            return Ok(None);
        }
        // The other boxes may be all negative, which is no query by itself.
        let files = self.folder_term().unwrap_or_else(|| "file:.".to_owned());
        boxes.push((Field::Full, &files));
        Query::from_fields(&boxes).map(Some)
    }

    pub(super) fn folder_term(&self) -> Option<String> {
        (!self.folder.is_empty()).then(|| path_term(&self.folder, r"\/"))
    }

    /// The query of the boxes, for one file alone.
    pub(super) fn query_of_file(&self, path: &str) -> Result<Query, QueryError> {
        self.query_with(Some(&path_term(path, "$")))
    }

    /// This form with one file in place of its folder.
    pub(super) fn for_file(&self, path: &str) -> Form {
        let mut form = Form { folder: String::new(), ..self.clone() };
        form.set_text(Field::Path, &term(path));
        form
    }

    fn query_with(&self, term: Option<&str>) -> Result<Query, QueryError> {
        let more = term.map(|term| (Field::Full, term));
        Query::from_fields(&self.filled().chain(more).collect::<Vec<_>>())
    }

    pub(super) fn narrow(&self, snapshot: &Snapshot) -> Snapshot {
        self.searched_projects().map_or_else(|| snapshot.clone(), |it| snapshot.only_projects(it))
    }

    /// The boxes alone, as `/more` takes them.
    pub(super) fn boxes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.filled().map(|(field, text)| (field.name(), text))
    }

    /// The list of hits for this form.
    pub(super) fn link(&self, links: &Links) -> String {
        self.link_from(links, "search", self.start)
    }

    /// The page of a list at `route` that starts with the item `first`.
    pub(super) fn link_from(&self, links: &Links, route: &str, first: usize) -> String {
        let (settings, start) = (self.settings(), first.to_string());
        let is_left_out = |name: &str| self.is_in_fragment && name == Field::Full.name();
        let pairs = (self.boxes().filter(|(name, _)| !is_left_out(name)))
            .chain(self.is_in_fragment.then_some(("fragment", "1")))
            .chain(self.read_as.map(|reading| ("as", reading.name())))
            .chain(self.projects.iter().map(|name| ("project", name.as_str())))
            .chain(self.unknown.iter().map(|(parameter, name)| (*parameter, name.as_str())))
            .chain((!self.folder.is_empty()).then_some(("folder", self.folder.as_str())))
            .chain(settings.iter().map(|(name, value)| (*name, value.as_str())))
            .chain((first > 0).then_some(("start", start.as_str())))
            .chain([("xrd", "1")]);
        links.page(route, pairs)
    }

    /// The first page of hits once `change` is made.
    pub(super) fn link_with(&self, links: &Links, change: impl FnOnce(&mut Form)) -> String {
        let mut changed = Form { start: 0, ..self.clone() };
        change(&mut changed);
        changed.link(links)
    }

    /// The parameters that shape the list, where they are not the defaults.
    pub(super) fn settings(&self) -> Vec<(&'static str, String)> {
        let settings = [
            ("sort", self.sort.parameter.to_owned(), self.sort != SORTS[0]),
            ("n", self.page_size.to_string(), self.page_size != self.usual_page_size),
            ("context", self.context.to_string(), self.context > 0),
        ];
        let unusual = settings.into_iter().filter(|&(_, _, is_unusual)| is_unusual);
        unusual.map(|(name, value, _)| (name, value)).collect()
    }

    pub(super) fn has_side_text(&self) -> bool {
        SIDE_BOXES.into_iter().any(|(field, _)| !self.text(field).is_empty())
    }

    /// Whether the side boxes have to be shown. Nothing may narrow a search unseen.
    pub(super) fn uses_fields(&self) -> bool {
        self.has_side_text()
            || !self.language().is_empty()
            || self.focus.is_some_and(|field| field != Field::Full)
    }

    pub(super) fn folder_on_offer(&self) -> Option<&str> {
        [&self.folder, &self.current_folder].into_iter().map(String::as_str).find(|f| !f.is_empty())
    }

    /// Every language's name and title, and whatever else a link put in the box.
    pub(super) fn language_choices(&self) -> Vec<(&str, &str)> {
        let mut choices: Vec<(&str, &str)> = fathom_engine::languages().collect();
        let chosen = self.language();
        if !chosen.is_empty() && choices.iter().all(|(name, _)| *name != chosen) {
            choices.push((chosen, chosen));
        }
        choices.sort_by_cached_key(|(_, title)| title.to_lowercase());
        choices
    }

    fn filled(&self) -> impl Iterator<Item = (Field, &str)> {
        self.boxes.iter().map(|(field, text)| (*field, text.as_str()))
    }
}

/// What people call the language that `type:` knows as `name`.
pub(super) fn language_title(name: &str) -> &str {
    fathom_engine::languages().find(|(known, _)| *known == name).map_or(name, |(_, title)| title)
}

/// A term for `path` from the root on, followed by the regex `end`. `path:` would find it anywhere.
fn path_term(path: &str, end: &str) -> String {
    let literal = |character: char| match character {
        '/' => "\\/".to_owned(),
        _ if character.is_ascii_alphanumeric() => character.to_string(),
        _ => format!("\\x{{{:x}}}", u32::from(character)),
    };
    format!("file:/(?-i)^{}{end}/", path.chars().map(literal).collect::<String>())
}
