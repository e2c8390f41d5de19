//! Makes a document's HTML safe, and leads its links and images into the index.

use std::borrow::Cow;

use fathom_text::IndexPath;
use percent_encoding::percent_decode_str;

use crate::pages::links::Links;

/// Keeps a document's ids apart from those of the page. `fragments.js` knows it too.
const ID_PREFIX: &str = "user-content-";
/// The usual extensions of the files whose ids have that prefix.
const DOCUMENTS: [&str; 4] = ["md", "markdown", "mdx", "ipynb"];

/// The classes that rendering gives. None of them can make a document pose as the page.
const CLASSES: [(&str, &[&str]); 6] = [
    ("a", &["anchor"]),
    ("ol", &["footnotes"]),
    ("p", &["alert-title"]),
    ("pre", &["coloured"]),
    ("span", &["badge", "n", "s"]),
    (
        "blockquote",
        &[
            "markdown-alert-note",
            "markdown-alert-tip",
            "markdown-alert-important",
            "markdown-alert-warning",
            "markdown-alert-caution",
        ],
    ),
];

/// A sanitiser that keeps the classes that rendering gives.
pub(super) fn builder() -> ammonia::Builder<'static> {
    let mut builder = ammonia::Builder::default();
    for (tag, classes) in CLASSES {
        builder.add_allowed_classes(tag, classes);
    }
    builder
}

/// Where a document lies, which its relative addresses start from.
#[derive(Clone)]
pub(super) struct Base {
    pub(super) links: Links,
    pub(super) path: String,
    pub(super) project: String,
}

impl Base {
    pub(super) fn sanitise(&self, html: &str) -> String {
        let mut html = with_badges(html);
        for side in ["left", "center", "right"] {
            let [style, attribute] =
                [format!(r#" style="text-align: {side}">"#), format!(r#" align="{side}">"#)];
            html = html.replace(&style, &attribute);
        }
        let base = self.clone();
        builder()
            .add_tags(["input"])
            .add_generic_attributes(["id", "align", "data-line"])
            .add_tag_attributes("a", ["name", "aria-label"])
            .add_tag_attributes("details", ["open"])
            .add_tag_attributes("input", ["checked", "aria-label"])
            .set_tag_attribute_value("input", "type", "checkbox")
            .set_tag_attribute_value("input", "disabled", "")
            .id_prefix(Some(ID_PREFIX))
            .attribute_filter(move |_, attribute, value| match attribute {
                "href" => base.link(value).map(Cow::Owned),
                "src" => base.image(value).map(Cow::Owned),
                "name" => Some(format!("{ID_PREFIX}{value}").into()),
                _ => Some(Cow::Borrowed(value)),
            })
            .clean(&html)
            .to_string()
    }

    /// The sanitiser has already dropped the addresses whose scheme is not safe.
    fn link(&self, address: &str) -> Option<String> {
        if is_elsewhere(address) {
            return Some(address.to_owned());
        }
        let (target, fragment) = address.split_at(address.find('#').unwrap_or(address.len()));
        let path = if target.is_empty() { self.path.clone() } else { self.path_of(target)? };
        let name = fragment.trim_start_matches('#');
        let is_line = name.strip_prefix('L').is_some_and(|it| it.starts_with(char::is_numeric));
        let is_document = target.is_empty() || DOCUMENTS.contains(&path.extension().as_str());
        let page =
            if target.is_empty() && !is_line { String::new() } else { self.links.file(&path) };
        // Without the prefix, the anchor of a heading such as 1.2.0 would name a line.
        Some(match is_document && !is_line && !name.is_empty() {
            true => format!("{page}#{ID_PREFIX}{}", name.trim_start_matches(ID_PREFIX)),
            false => page + fragment,
        })
    }

    /// An address that is only a query names an image inside the document, as a notebook has.
    pub(super) fn image(&self, address: &str) -> Option<String> {
        if let Some(query) = address.strip_prefix('?') {
            let pairs: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
            let pairs = pairs.iter().map(|(name, value)| (&**name, &**value));
            return Some(self.links.with("ui/image", &self.path, pairs));
        }
        let path = self.path_of(address).filter(|_| !is_elsewhere(address))?;
        Some(self.links.to("ui/image", &path))
    }

    fn path_of(&self, address: &str) -> Option<String> {
        let path = percent_decode_str(address.split(['#', '?']).next()?).decode_utf8().ok()?;
        if path.starts_with('/') { &self.project } else { self.path.folder() }.resolve(&path)
    }
}

fn is_elsewhere(address: &str) -> bool {
    address.starts_with("//") || ammonia::Url::parse(address).is_ok()
}

/// An image from another site would tell that site who reads what, so its text takes its place.
/// This is only for looks: the sanitiser drops the address of any such image that it misses.
fn with_badges(html: &str) -> String {
    let mut pieces = html.split("<img");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or_default();
        let Some(address) = attribute(tag, "src").filter(|address| is_elsewhere(address)) else {
            result.extend(["<img", piece]);
            continue;
        };
        let host = address.split_once("//").and_then(|(_, rest)| rest.split('/').next());
        let host = host.unwrap_or("another site");
        let (label, title) = match address.starts_with("data:") {
            true => ("embedded image", "Embedded images are not shown".to_owned()),
            false => (host, format!("Images from {host} are not loaded")),
        };
        let text = attribute(tag, "alt").filter(|text| !text.is_empty()).unwrap_or(label);
        result.extend([r#"<span class="badge" title=""#, &title, r#"">"#, text, "</span>", rest]);
    }
    result
}

/// The value of an attribute, still escaped.
fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    tag.match_indices(name).find_map(|(start, _)| {
        let is_named = tag[..start].ends_with(char::is_whitespace);
        let value = tag[start + name.len()..].strip_prefix('=').filter(|_| is_named)?;
        match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next(),
            _ => value.split(char::is_whitespace).next(),
        }
    })
}
