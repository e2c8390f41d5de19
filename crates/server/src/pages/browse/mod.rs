//! Files and folders.

mod bytes;
mod code;
mod document;
mod excerpt;
mod file;
mod folder;
mod symbols;
mod tree;

use axum::response::Response;
use fathom_engine::{ErrorKind, Snapshot};
use fathom_text::IndexPath;

pub(super) use bytes::{attachment, download, image, raw};
pub(super) use excerpt::excerpt;
pub(super) use folder::lone_folders;
pub(super) use tree::branches;

use super::visit::{Outcome, Visit, redirect};
use super::{architecture, finder, trouble};
use crate::Failure;

/// `/xref/PATH`. A folder's address ends in a slash and a file's does not.
pub(super) async fn xref(visit: Visit) -> Response {
    let has_slash = visit.uri.path().ends_with('/');
    let query = visit.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    visit
        .answer(move |mut visit, snapshot, budget| {
            let path = &visit.path.clone();
            if snapshot.is_folder(path) {
                if !has_slash {
                    return redirect(visit.links.at(None).folder(path) + &query);
                }
                visit.form.current_folder = path.to_owned();
                return folder::show(&visit, snapshot, path);
            }
            match snapshot.file(path) {
                Ok(_) if has_slash => redirect(visit.links.at(None).file(path) + &query),
                Ok(file) => {
                    visit.form.current_folder = path.folder().to_owned();
                    if matches!(file.language, "c" | "cxx" | "asm")
                        && snapshot.has_architectures_in(&file.project)?
                    {
                        architecture::enter(&mut visit, snapshot)?;
                    }
                    file::show(&visit, snapshot, &file, budget)
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    missing(&visit, snapshot, path)
                }
                Err(error) => Err(error.into()),
            }
        })
        .await
}

/// A bookmark often outlives a move, so the page offers files of the same name, and the history.
fn missing(visit: &Visit, snapshot: &Snapshot, path: &str) -> Outcome {
    let links = visit.links.at(visit.links.searched_revision());
    let nearby = finder::found_files(snapshot, &links, path.file_name())?;
    let holder = visit.revision().map_or("the index".to_owned(), |name| format!("revision {name}"));
    let failure = Failure::not_found(format!("{holder} holds no file or folder {path}"));
    let has_history = snapshot.log(path, 0..0).is_ok_and(|log| log.total > 0);
    Ok(trouble::explain(visit, &failure, &trouble::Alternatives { nearby, has_history }))
}

/// Leads to the start of the function around a line. Results link here, since finding that start
/// for each of their lines would mean reading the whole of each file.
pub(super) async fn enclosing_function(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let line = visit.params.number("line")?.unwrap_or(1).try_into().unwrap_or(u32::MAX);
            let around = snapshot.symbols_where(&visit.path, |symbol| {
                symbol.kind == "function" && (symbol.start_line..=symbol.end_line).contains(&line)
            })?;
            let start = around.iter().map(|function| function.line).max().unwrap_or(line);
            redirect(format!("{}#{start}", visit.links.file(&visit.path)))
        })
        .await
}
