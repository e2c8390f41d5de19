//! A file byte for byte, in ways that never let it run.

use axum::http::header::{
    CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_SECURITY_POLICY, CONTENT_TYPE, IF_MODIFIED_SINCE,
    IF_NONE_MATCH, LAST_MODIFIED,
};
use axum::http::{HeaderName, StatusCode};
use axum::response::{IntoResponse, Response};
use fathom_engine::{File, Snapshot};
use fathom_text::IndexPath;

use crate::pages::links::encoded;
use crate::pages::markdown::notebook;
use crate::pages::visit::{Outcome, Visit};
use crate::pages::wording::When;
use crate::{Budget, Failure, sending};

/// Should a browser show the bytes as a document after all, that gets no script and no origin.
const INERT: &str = "sandbox; default-src 'none'; frame-ancestors 'none'";

/// The media type of an image that browsers show.
pub(super) fn image_type(path: &str) -> Option<&'static str> {
    Some(match path.extension().as_str() {
        "avif" => "image/avif",
        "bmp" => "image/bmp",
        "gif" => "image/gif",
        "ico" => "image/x-icon",
        "jpeg" | "jpg" => "image/jpeg",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "webp" => "image/webp",
        _ => return None,
    })
}

/// `/raw/PATH`: always plain text, whatever the file is.
pub(in crate::pages) async fn raw(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            let file = snapshot.file(&visit.path)?;
            // Decoding any other encoding changes the length, and then the browser guesses best.
            let is_utf8 = file.text_size == file.size;
            let media_type = if is_utf8 { "text/plain; charset=utf-8" } else { "text/plain" };
            send(&visit, snapshot, &file, media_type, "inline", budget)
        })
        .await
}

/// `/download/PATH`
pub(in crate::pages) async fn download(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            send(
                &visit,
                snapshot,
                &snapshot.file(&visit.path)?,
                "application/octet-stream",
                "attachment",
                budget,
            )
        })
        .await
}

/// For `<img>`, where SVG runs no script. Opened by itself, it is saved rather than shown.
pub(in crate::pages) async fn image(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            let path = &visit.path;
            let no_image = || Failure::not_found(format!("the file {path} is not an image"));
            if let Some(cell) = visit.params.number("cell")? {
                return image_in_notebook(&visit, snapshot, cell);
            }
            let media_type = image_type(path).ok_or_else(no_image)?;
            send(&visit, snapshot, &snapshot.file(&visit.path)?, media_type, "attachment", budget)
        })
        .await
}

fn image_in_notebook(visit: &Visit, snapshot: &Snapshot, cell: usize) -> Outcome {
    let (path, part) = (&visit.path, visit.params.get("part").unwrap_or_default());
    let absent = || Failure::not_found(format!("cell {cell} of {path} has no image `{part}`"));
    if snapshot.file(path)?.text_size > notebook::LARGEST {
        return Err(absent());
    }
    visit.unless_cached(snapshot.version_of(path)?, || {
        let (media_type, bytes) =
            notebook::image(&snapshot.text(path)?, cell, part).ok_or_else(absent)?;
        Ok((inert_headers(media_type, "attachment", "image"), bytes).into_response())
    })
}

/// Bytes of our own making, to be saved as `name`.
pub(in crate::pages) fn attachment(name: &str, bytes: Vec<u8>) -> Response {
    (inert_headers("text/plain", "attachment", name), bytes).into_response()
}

fn inert_headers(media_type: &str, disposition: &str, name: &str) -> [(HeaderName, String); 3] {
    [
        (CONTENT_TYPE, media_type.to_owned()),
        (CONTENT_DISPOSITION, format!("{disposition}; filename*=UTF-8''{}", encoded(name))),
        (CONTENT_SECURITY_POLICY, INERT.to_owned()),
    ]
}

fn send(
    visit: &Visit,
    snapshot: &Snapshot,
    file: &File,
    media_type: &str,
    disposition: &str,
    budget: &Budget,
) -> Outcome {
    let modified = file.modified.formatted("%a, %d %b %Y %T GMT");
    // A branch can move to another commit of the same second.
    let edition = visit.revision().map(|_| visit.session.edition);
    let is_unchanged = edition.is_none()
        && visit.header(IF_NONE_MATCH).is_none()
        && visit.header(IF_MODIFIED_SINCE) == Some(&modified);
    let response = visit.unless_cached((file.modified, file.size, edition), || {
        if is_unchanged {
            return Ok(StatusCode::NOT_MODIFIED.into_response());
        }
        let download = snapshot.open(&file.path)?;
        let headers = inert_headers(media_type, disposition, file.path.file_name());
        let length = [(CONTENT_LENGTH, download.size().to_string())];
        Ok((headers, length, sending::download(download, budget)).into_response())
    })?;
    Ok(([(LAST_MODIFIED, modified)], response).into_response())
}
