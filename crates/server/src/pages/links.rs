//! The addresses of pages.

use std::borrow::Cow;
use std::fmt::Display;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::assets;

/// All but what is harmless in a path, a parameter, a fragment and an HTML attribute alike.
const ENCODED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn encoded(text: &str) -> impl Display {
    utf8_percent_encode(text, ENCODED)
}

/// `?a=b&c=d`
pub(super) fn query_string<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut query = form_urlencoded::Serializer::for_suffix(String::from("?"), 1);
    query.extend_pairs(pairs).finish()
}

/// `text` as one term of a query, in which nothing has a meaning of its own.
pub(super) fn term(text: &str) -> Cow<'_, str> {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_./".contains(c));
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

/// Makes links under the prefix that a request came in by.
#[derive(Clone)]
pub(super) struct Links {
    pub(super) base: String,
}

impl Links {
    /// `/ROUTE/PATH`
    pub(super) fn to(&self, route: &str, path: &str) -> String {
        format!("{}/{route}/{}", self.base, encoded(path))
    }

    pub(super) fn file(&self, path: &str) -> String {
        self.to("xref", path)
    }

    pub(super) fn folder(&self, path: &str) -> String {
        self.file(path) + if path.is_empty() { "" } else { "/" }
    }

    /// A line or a name in a file. OpenGrok's clients read it from `fi`, which outlives redirects.
    pub(super) fn place(&self, path: &str, fragment: impl Display) -> String {
        let fragment = encoded(&fragment.to_string()).to_string();
        format!("{}?fi={fragment}#{fragment}", self.file(path))
    }

    /// The list of hits, however few they are.
    pub(super) fn search(&self, query: &str) -> String {
        format!("{}/search{}", self.base, query_string([("full", query), ("xrd", "1")]))
    }

    pub(super) fn asset(&self, name: &str) -> String {
        format!("{}/ui/assets/{}/{name}", self.base, *assets::VERSION)
    }

    pub(super) fn scripts(&self) -> impl Iterator<Item = String> {
        assets::SCRIPTS.iter().map(|(name, _)| self.asset(name))
    }
}
