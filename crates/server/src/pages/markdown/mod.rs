//! Markdown files, notebooks and doc comments as HTML. Anyone who can commit writes them, so all of
//! it passes a sanitiser last.

mod comment;
mod cost;
mod extensions;
pub(super) mod notebook;
mod sanitiser;

use fathom_engine::{File, Snapshot};
use fathom_text::LineTable;
use pulldown_cmark::{Event, Options, Parser, Tag, TextMergeWithOffset};

pub(super) use self::comment::doc_comment;
use self::cost::steps_to_sanitise;
use self::extensions::Slugs;
use self::sanitiser::Base;
use super::links::Links;

/// A longer text is not rendered.
pub(super) const LARGEST_MARKDOWN: u64 = 1 << 20;
/// About how many steps the sanitiser may take for all of one file.
const MOST_STEPS: usize = 32_000_000;
/// What setting up the sanitiser costs, which a notebook does for each cell.
const STEPS_PER_TEXT: usize = 4000;
/// Only for the start of a text, since it takes what lies between any two rules for front matter.
const FRONT_MATTER: Options = Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;

/// Renders the texts of one file, which share their anchors and a budget.
pub(super) struct Renderer {
    base: Base,
    slugs: Slugs,
    steps_left: usize,
}

impl Renderer {
    pub(super) fn new(links: &Links, snapshot: &Snapshot, file: &File) -> Renderer {
        let project = snapshot.project_folder(&file.project).to_owned();
        let base = Base { links: links.clone(), path: file.path.clone(), project };
        Renderer { base, slugs: Slugs::default(), steps_left: MOST_STEPS }
    }

    /// Markdown as GitHub shows it. Headings name their lines, counted from `first_line`, if that
    /// is given. `None` if sanitising could cost too much.
    pub(super) fn markdown(&mut self, text: &str, first_line: Option<usize>) -> Option<String> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_MATH
            | Options::ENABLE_GFM;
        let (front, body) = text.split_at(length_of_front_matter(text));
        let body = Parser::new_ext(body, options)
            .into_offset_iter()
            .map(|(event, range)| (event, front.len() + range.start..front.len() + range.end));
        let parser = Parser::new_ext(front, FRONT_MATTER).into_offset_iter().chain(body);
        let (mut events, ranges): (Vec<_>, Vec<_>) = TextMergeWithOffset::new(parser).unzip();
        self.spend_on(&events)?;

        let table = LineTable::new(text);
        let line_of = |event: usize| Some(first_line? + table.line_of(ranges[event].start));
        events = self.slugs.anchor_headings(events, line_of);
        events = extensions::colour_code(events, "");
        events = extensions::link_addresses(events);
        events = extensions::gather_footnotes(events);
        Some(self.base.sanitise(&to_html(events.into_iter().flat_map(extensions::adorn))))
    }

    /// `None` if sanitising could cost too much.
    fn html(&mut self, html: &str) -> Option<String> {
        self.spend_on(&[Event::Html(html.into())])?;
        Some(self.base.sanitise(html))
    }

    fn spend_on(&mut self, events: &[Event<'_>]) -> Option<()> {
        let steps = steps_to_sanitise(events)?.saturating_add(STEPS_PER_TEXT);
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }
}

fn length_of_front_matter(text: &str) -> usize {
    let parser = text.starts_with("---").then(|| Parser::new_ext(text, FRONT_MATTER));
    match parser.and_then(|parser| parser.into_offset_iter().next()) {
        Some((Event::Start(Tag::MetadataBlock(_)), range)) => range.end,
        _ => 0,
    }
}

fn to_html<'a>(events: impl IntoIterator<Item = Event<'a>>) -> String {
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}
