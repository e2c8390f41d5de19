//! Files and folders.

mod bytes;
mod code;
mod file;
mod folder;
mod readme;
mod symbols;
mod tree;

use axum::extract::Path;
use axum::http::Uri;
use axum::response::Response;
use fathom_engine::{ErrorKind, Snapshot};

pub(super) use bytes::{download, image, raw};
pub(super) use folder::lone_folders;
pub(super) use tree::branches;

use super::visit::{Outcome, Visit, redirect};
use super::wording::IndexPath;
use super::{finder, trouble};
use crate::Failure;

/// `/xref/PATH`. A folder's address ends in a slash and a file's does not.
pub(super) async fn xref(path: Option<Path<String>>, uri: Uri, visit: Visit) -> Response {
    let path = path.map(|Path(path)| path).unwrap_or_default();
    let has_slash = uri.path().ends_with('/');
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    visit
        .answer(move |mut visit, snapshot, _| {
            let path = path.trim_matches('/');
            if snapshot.is_folder(path) {
                if !has_slash {
                    return redirect(visit.links.folder(path) + &query);
                }
                visit.form.current_folder = path.to_owned();
                return folder::show(&visit, snapshot, path);
            }
            match snapshot.file(path) {
                Ok(_) if has_slash => redirect(visit.links.file(path) + &query),
                Ok(file) => {
                    visit.form.current_folder = path.folder().to_owned();
                    file::show(&visit, snapshot, &file)
                }
                Err(error) if error.kind() == ErrorKind::NotFound => {
                    missing(&visit, snapshot, path)
                }
                Err(error) => Err(error.into()),
            }
        })
        .await
}

/// A bookmark often outlives a move, so the page offers files of the same name.
fn missing(visit: &Visit, snapshot: &Snapshot, path: &str) -> Outcome {
    let nearby = finder::found_files(snapshot, &visit.links, path.file_name())?;
    let failure = Failure::not_found(format!("the index holds no file or folder {path}"));
    Ok(trouble::explain(visit, &failure, &nearby))
}

/// Leads to the start of the function around a line. Results link here, since finding that start
/// for each of their lines would mean reading the whole of each file.
pub(super) async fn enclosing_function(Path(path): Path<String>, visit: Visit) -> Response {
    visit
        .answer(move |visit, snapshot, _| {
            let line = visit.params.number("line")?.unwrap_or(1).try_into().unwrap_or(u32::MAX);
            let around = snapshot.symbols(&path)?.into_iter().filter(|symbol| {
                symbol.kind == "function" && (symbol.start_line..=symbol.end_line).contains(&line)
            });
            let start = around.map(|function| function.line).max().unwrap_or(line);
            redirect(format!("{}#{start}", visit.links.file(&path)))
        })
        .await
}
