//! The addresses of pages.

use std::borrow::Cow;
use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};

use fathom_engine::RevisionRange;
use fathom_text::IndexPath;

use super::assets;

/// All but what is harmless in a path, a parameter, a fragment and an HTML attribute alike.
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn encoded(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, ENCODED)
}

/// `?a=b&c=d`, or nothing.
pub(super) fn query_string<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut query = String::new();
    push_query(&mut query, pairs);
    query
}

fn push_query<'a>(link: &mut String, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) {
    let mut pairs = pairs.into_iter().peekable();
    if pairs.peek().is_some() {
        link.push('?');
        let start = link.len();
        form_urlencoded::Serializer::for_suffix(link, start).extend_pairs(pairs);
    }
}

/// `text` as one term of a query, in which nothing has a meaning of its own.
pub(super) fn term(text: &str) -> Cow<'_, str> {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.' | '/'));
    if is_plain && !text.starts_with('/') && !matches!(text, "AND" | "OR" | "NOT") {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// A link among others, of which one may stand for the present page.
pub(super) struct Choice {
    pub(super) label: String,
    pub(super) href: String,
    pub(super) is_chosen: bool,
}

impl Choice {
    pub(super) fn new(label: impl Into<String>, href: String) -> Choice {
        Choice { label: label.into(), href, is_chosen: false }
    }

    pub(super) fn chosen_if(self, is_chosen: bool) -> Choice {
        Choice { is_chosen, ..self }
    }
}

/// The revision that a visitor has chosen.
#[derive(Clone, Default, Hash)]
pub(super) struct Chosen {
    pub(super) name: String,
    /// Whether it is indexed. If not, searches leave it.
    pub(super) is_searchable: bool,
    /// The folder outside of which it means nothing.
    pub(super) folder: String,
    /// What it stands for, if it is not indexed and so may move while the index stays the same.
    pub(super) commit: Option<String>,
}

/// Makes links under the prefix that a request came in by. They stay in the chosen revision.
#[derive(Clone)]
pub(super) struct Links {
    pub(super) base: String,
    pub(super) revision: Option<Chosen>,
}

impl Links {
    /// Links to the paths of another revision, or of the working tree.
    pub(super) fn at(&self, revision: Option<&str>) -> Links {
        let chosen = |name: &str| Chosen { name: name.into(), ..Chosen::default() };
        Links { base: self.base.clone(), revision: revision.map(chosen) }
    }

    /// Links for pages that name their own revisions. They keep the chosen one only for searches.
    pub(super) fn searching(&self) -> Links {
        let revision = self.revision.clone().filter(|chosen| chosen.is_searchable);
        Links { base: self.base.clone(), revision }
    }

    /// The revision that links to `path` lead into.
    pub(super) fn revision_of(&self, path: &str) -> Option<&str> {
        let chosen = self.revision.as_ref()?;
        path.below(&chosen.folder).map(|_| chosen.name.as_str())
    }

    /// The revision that searches go to.
    pub(super) fn searched_revision(&self) -> Option<&str> {
        self.revision.as_ref().filter(|chosen| chosen.is_searchable).map(|chosen| &*chosen.name)
    }

    /// `/ROUTE?PARAMETERS`, for a page about the whole index.
    pub(super) fn page<'a>(
        &'a self,
        route: &str,
        parameters: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        let revision = self.searched_revision().map(|name| ("r", name));
        format!("{}/{route}{}", self.base, query_string(parameters.into_iter().chain(revision)))
    }

    /// `/ROUTE/PATH?PARAMETERS`
    pub(super) fn with<'a>(
        &'a self,
        route: &str,
        path: &str,
        parameters: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        let revision = self.revision_of(path).map(|name| ("r", name));
        // A page has hundreds of these, so each is made in one piece of memory.
        let mut link = String::with_capacity(self.base.len() + route.len() + path.len() + 2);
        link.extend([&*self.base, "/", route, "/"]);
        link.extend(utf8_percent_encode(path, ENCODED));
        push_query(&mut link, parameters.into_iter().chain(revision));
        link
    }

    /// `/ROUTE/PATH`
    pub(super) fn to(&self, route: &str, path: &str) -> String {
        self.with(route, path, [])
    }

    /// `/ROUTE`
    pub(super) fn top(&self, route: &str) -> String {
        self.page(route, [])
    }

    pub(super) fn file(&self, path: &str) -> String {
        self.to("xref", path)
    }

    pub(super) fn folder(&self, path: &str) -> String {
        self.file(&path.as_prefix())
    }

    pub(super) fn annotated(&self, path: &str) -> String {
        self.with("xref", path, [("a", "true")])
    }

    /// A line or a name in a file. OpenGrok's clients read it from `fi`, which outlives redirects.
    pub(super) fn place(&self, path: &str, fragment: impl Display) -> String {
        let fragment = fragment.to_string();
        format!("{}#{}", self.with("xref", path, [("fi", &*fragment)]), encoded(&fragment))
    }

    /// The page of a commit in the repository around `path`.
    pub(super) fn commit(&self, path: &str, id: &str) -> String {
        self.searching().with("commit", path, [("id", id)])
    }

    /// The page of the branches and tags that hold a commit.
    pub(super) fn contains(&self, path: &str, id: &str) -> String {
        self.searching().with("contains", path, [("id", id)])
    }

    /// The timeline of a name in the repository around `path`.
    pub(super) fn timeline(&self, path: &str, name: &str) -> String {
        self.searching().with("timeline", path, [("name", name)])
    }

    /// The file at `path` in the last revision of a range.
    pub(super) fn to_range(&self, range: &RevisionRange, path: &str) -> Choice {
        Choice::new(range.to_string(), self.at(Some(&range.last)).file(path))
    }

    /// The list of hits, however few they are.
    pub(super) fn search(&self, query: &str) -> String {
        self.page("search", [("full", query), ("xrd", "1")])
    }

    pub(super) fn asset(&self, name: &str) -> String {
        format!("{}/ui/assets/{}/{name}", self.base, *assets::VERSION)
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = String> {
        assets::SCRIPTS.iter().map(|(name, _)| self.asset(name))
    }
}
