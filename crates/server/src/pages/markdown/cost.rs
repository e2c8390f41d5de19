//! What sanitising a text may cost. An HTML parser walks all open elements for each tag, and opens
//! again each unclosed formatting element in every later paragraph.

use pulldown_cmark::Event;

const DEEPEST_NESTING: usize = 64;
/// Making an element costs as much as so many steps past one.
const STEPS_PER_ELEMENT: usize = 64;
const FORMATTING: [&str; 14] = [
    "a", "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
];

/// `None` if the text nests too deeply.
pub(super) fn steps_to_sanitise(events: &[Event<'_>]) -> Option<usize> {
    let (mut depth, mut deepest, mut tags, mut raw) = (0usize, 0, 0, RawTags::default());
    for event in events {
        match event {
            Event::Start(_) => {
                (depth, deepest, tags) = (depth + 1, deepest.max(depth), tags + 1);
                raw.closable.clear();
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                raw.closable.clear();
            }
            Event::Html(html) | Event::InlineHtml(html) => {
                for tag in html.split('<').skip(1) {
                    tags += 1;
                    match tag.strip_prefix('/') {
                        Some(tag) => raw.close(tag),
                        None => raw.open(tag),
                    }
                }
            }
            Event::Text(_) | Event::SoftBreak => {}
            _ => tags += 1,
        }
    }
    let per_tag = raw.most_formatting.checked_mul(STEPS_PER_ELEMENT)?.checked_add(raw.opened)?;
    per_tag.checked_mul(tags).filter(|_| deepest <= DEEPEST_NESTING)
}

/// The HTML tags of a text. A closing tag may stand in a comment or an attribute, or be ignored by
/// the parser, so it counts only if nothing but whole inline tags lie between it and its opening.
#[derive(Default)]
struct RawTags<'a> {
    opened: usize,
    /// How many formatting elements may be open now.
    formatting: usize,
    most_formatting: usize,
    /// The names of the open elements whose closing tags would count.
    closable: Vec<&'a str>,
}

impl<'a> RawTags<'a> {
    /// `tag` is what follows a `<`.
    fn open(&mut self, tag: &'a str) {
        let name = tag.split(|c: char| c.is_ascii_whitespace() || "/>".contains(c)).next();
        let name = name.unwrap_or(tag);
        self.opened += 1;
        self.formatting += usize::from(is_formatting(name));
        self.most_formatting = self.most_formatting.max(self.formatting);
        match name {
            _ if !is_whole(tag) => self.closable.clear(),
            "br" | "img" => {}
            "kbd" | "span" | "sub" | "sup" => self.closable.push(name),
            _ if is_formatting(name) => self.closable.push(name),
            _ => self.closable.clear(),
        }
    }

    /// `tag` is what follows a `</`.
    fn close(&mut self, tag: &str) {
        match (self.closable.pop(), tag.split_once('>')) {
            (Some(open), Some((name, _))) if open == name => {
                self.formatting -= usize::from(is_formatting(name));
            }
            _ => self.closable.clear(),
        }
    }
}

fn is_formatting(name: &str) -> bool {
    FORMATTING.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether the first `>` surely ends the tag, and is not part of a quoted value.
fn is_whole(tag: &str) -> bool {
    let Some((inside, _)) = tag.split_once('>') else { return false };
    let mut last_quotes = ['"', '\''].into_iter().filter_map(|quote| inside.rsplit_once(quote));
    !last_quotes.any(|(before, _)| before.trim_end().ends_with('='))
}
