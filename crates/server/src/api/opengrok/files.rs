//! `file/content`, `file/genre` and `list`.

use std::time::SystemTime;

use axum::http::HeaderMap;
use axum::response::IntoResponse;
use fathom_engine::FolderEntry;
use serde::Serialize;

use super::path;
use crate::api::{self, Answer, answer, index_path};
use crate::json::PathRequest;
use crate::{Failure, Params, Session};

pub(super) async fn content(session: Session, params: Params, headers: HeaderMap) -> Answer {
    api::content::send(&session, PathRequest { path: path(&params)?, rev: None }, &headers).await
}

/// OpenGrok calls all source and other text plain, and keeps no genre for a binary.
pub(super) async fn genre(session: Session, params: Params) -> Answer {
    let path = path(&params)?;
    let file = session.index()?.file(&path).map_err(Failure::from)?;
    if file.is_binary {
        return Err(Failure::not_found(format!("{path} is binary, and so has no genre")).into());
    }
    Ok(if file.is_extracted { "XREFABLE" } else { "PLAIN" }.into_response())
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    path: String,
    num_lines: u64,
    /// Lines of code, which the index does not count.
    loc: Option<u64>,
    /// In milliseconds since 1970.
    date: u128,
    description: Option<String>,
    path_description: String,
    is_directory: bool,
    size: Option<u64>,
}

pub(super) async fn list(session: Session, params: Params) -> Answer {
    let (folder, caller) = (path(&params)?, session.clone());
    answer(&session, move |snapshot, _| {
        let path_of = |entry: &FolderEntry| index_path(&format!("{folder}/{}", entry.name));
        let describe = |entry: FolderEntry| Entry {
            path: format!("/{}", path_of(&entry)),
            num_lines: entry.tally.lines,
            loc: None,
            date: entry
                .modified
                .duration_since(SystemTime::UNIX_EPOCH)
                .unwrap_or_default()
                .as_millis(),
            description: None,
            path_description: caller.description(&path_of(&entry)).unwrap_or_default(),
            is_directory: entry.is_folder,
            size: (!entry.is_folder).then_some(entry.tally.bytes),
        };
        Ok(snapshot.list_with_commit_times(&folder)?.into_iter().map(describe).collect::<Vec<_>>())
    })
    .await
}
