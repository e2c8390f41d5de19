//! A folder's README. Markdown is rendered, and whatever HTML comes of it is sanitised.

use std::borrow::Cow;

use fathom_engine::{FolderEntry, Snapshot};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::pages::links::Links;
use crate::pages::visit::Outcome;
use crate::pages::wording::IndexPath;

const LARGEST_README: u64 = 512 << 10;
/// Keeps a README's ids apart from those of the page.
const ID_PREFIX: &str = "readme-";

pub(super) struct Readme {
    pub(super) path: String,
    pub(super) content: Content,
}

pub(super) enum Content {
    Sanitised(String),
    Text(String),
}

pub(super) fn find(
    links: &Links,
    snapshot: &Snapshot,
    folder: &str,
    entries: &[FolderEntry],
) -> Outcome<Option<Readme>> {
    let is_markdown = |name: &str| matches!(name.extension().as_str(), "md" | "markdown");
    let candidates = entries.iter().filter(|entry| {
        let name = entry.name.to_lowercase();
        let is_shown = entry.tally.lines > 0 && entry.tally.bytes <= LARGEST_README;
        !entry.is_folder && is_shown && (name.starts_with("readme") || name.ends_with("readme"))
    });
    let best = candidates.min_by_key(|entry| (!is_markdown(&entry.name), entry.name.len()));
    let Some(path) = best.and_then(|entry| folder.resolve(&entry.name)) else { return Ok(None) };

    let text = snapshot.text(&path)?;
    if !is_markdown(&path) {
        return Ok(Some(Readme { path, content: Content::Text(text) }));
    }
    let project = snapshot.project_folder(&snapshot.file(&path)?.project).to_owned();
    let place = Place { links: links.clone(), folder: folder.to_owned(), project };
    Ok(Some(Readme { path, content: Content::Sanitised(sanitise(&to_html(&text), place)) }))
}

fn to_html(markdown: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let mut events: Vec<Event<'_>> = Parser::new_ext(markdown, options).collect();
    for start in 0..events.len() {
        if let [Event::Start(Tag::Heading { id, .. }), rest @ ..] = &mut events[start..] {
            *id = Some(slug(rest).into());
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

/// The fragment that code hosts give the heading whose content starts `events`.
fn slug(events: &[Event<'_>]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let texts = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.to_lowercase().replace(' ', "-")),
        _ => None,
    });
    texts.collect::<String>().replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

fn sanitise(html: &str, place: Place) -> String {
    ammonia::Builder::default()
        .add_generic_attributes(["id"])
        .id_prefix(Some(ID_PREFIX))
        .attribute_filter(move |_, attribute, value| match attribute {
            "href" => place.link(value).map(Cow::Owned),
            "src" => place.image(value).map(Cow::Owned),
            _ => Some(Cow::Borrowed(value)),
        })
        .clean(html)
        .to_string()
}

/// Where a README lies, which its relative addresses start from.
struct Place {
    links: Links,
    folder: String,
    project: String,
}

impl Place {
    /// The sanitiser has already dropped the addresses whose scheme is not safe.
    fn link(&self, address: &str) -> Option<String> {
        if let Some(fragment) = address.strip_prefix('#') {
            return Some(format!("#{ID_PREFIX}{fragment}"));
        }
        if is_elsewhere(address) {
            return Some(address.to_owned());
        }
        let fragment = address.find('#').map_or("", |start| &address[start..]);
        Some(self.links.file(&self.path(address)?) + fragment)
    }

    /// An image from another site would tell that site who reads what, so only its text is shown.
    fn image(&self, address: &str) -> Option<String> {
        let path = self.path(address).filter(|_| !is_elsewhere(address))?;
        Some(self.links.to("ui/image", &path))
    }

    fn path(&self, address: &str) -> Option<String> {
        let path = percent_decode_str(address.split(['#', '?']).next()?).decode_utf8().ok()?;
        if path.starts_with('/') { &self.project } else { &self.folder }.resolve(&path)
    }
}

fn is_elsewhere(address: &str) -> bool {
    address.starts_with("//") || ammonia::Url::parse(address).is_ok()
}
