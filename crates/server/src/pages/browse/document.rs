//! Files that are shown rendered: Markdown, notebooks, and the README below a folder's listing.

use fathom_engine::{File, FolderEntry, Snapshot};
use fathom_text::IndexPath;

use crate::pages::links::Links;
use crate::pages::markdown::{LARGEST_MARKDOWN, Renderer, notebook};
use crate::pages::visit::Outcome;
use crate::pages::wording::Size;

/// The extensions of READMEs, the best first.
const PROSE: [&str; 11] =
    ["md", "markdown", "mdx", "", "txt", "rst", "adoc", "asciidoc", "org", "pod", "readme"];

pub(super) struct Readme {
    pub(super) path: String,
    pub(super) content: Content,
    /// Why it is not rendered, if it is Markdown.
    pub(super) refusal: Option<String>,
}

pub(super) enum Content {
    Sanitised(String),
    Text(String),
}

pub(super) fn is_document(file: &File) -> bool {
    matches!(file.language, "markdown" | "jupyter") && file.text_size > 0
}

/// The sanitised HTML of a document, or why it has none.
pub(super) fn render(
    links: &Links,
    snapshot: &Snapshot,
    file: &File,
) -> Outcome<Result<String, String>> {
    let is_notebook = file.language == "jupyter";
    let largest = if is_notebook { notebook::LARGEST } else { LARGEST_MARKDOWN };
    if file.text_size > largest {
        return Ok(Err(format!("it is larger than {}", largest.in_bytes())));
    }
    let (text, mut renderer) = (snapshot.text(&file.path)?, Renderer::new(links, snapshot, file));
    Ok(match is_notebook {
        true => renderer.notebook(&text),
        false => renderer
            .markdown(&text, Some(1))
            .ok_or("its markup nests too deeply or has too many tags".to_owned()),
    })
}

pub(super) fn readme(
    links: &Links,
    snapshot: &Snapshot,
    folder: &str,
    entries: &[FolderEntry],
) -> Outcome<Option<Readme>> {
    // Lines are not counted in a revision that is not indexed.
    let is_shown =
        |it: &&FolderEntry| !it.is_folder && (it.tally.lines > 0 || !snapshot.is_searchable());
    let names = entries.iter().filter(is_shown).map(|entry| &entry.name);
    let best = names.filter_map(|name| Some((rank_as_readme(name)?, name.len(), name))).min();
    let Some(path) = best.and_then(|(.., name)| folder.resolve(name)) else { return Ok(None) };

    let snapshot = &match snapshot.revision() {
        Some(revision) => snapshot.at_revision(revision, &path)?,
        None => snapshot.clone(),
    };
    let file = snapshot.file(&path)?;
    if file.text_size > LARGEST_MARKDOWN {
        return Ok(None);
    }
    let rendered = is_document(&file).then(|| render(links, snapshot, &file)).transpose()?;
    let (content, refusal) = match rendered {
        Some(Ok(html)) => (Content::Sanitised(html), None),
        other => (Content::Text(snapshot.text(&path)?), other.and_then(Result::err)),
    };
    Ok(Some(Readme { path, content, refusal }))
}

/// `None` for a file that is no README, as `readme_test.go` is not. `README.Debian` is one.
fn rank_as_readme(name: &str) -> Option<usize> {
    let (lower, extension) = (name.to_lowercase(), name.extension());
    let is_named_so = lower.starts_with("readme") || lower.ends_with("readme");
    let rank = PROSE.iter().position(|known| is_named_so && *known == extension);
    rank.or(name.starts_with("README.").then_some(PROSE.len()))
}
