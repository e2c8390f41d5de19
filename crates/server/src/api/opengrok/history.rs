//! `history` and `annotation`.

use std::collections::BTreeSet;

use axum::Json;
use axum::http::StatusCode;
use axum::response::IntoResponse;
use fathom_engine::history::{self, Blame, Commit, State};
use fathom_engine::{Error, ErrorKind, Snapshot};
use fathom_request::ITEM_BYTES;
use serde::Serialize;

use super::{moment, path};
use crate::api::{Answer, page};
use crate::{Budget, Failure, Params, Session, json};

const USUAL_ENTRIES: usize = 1000;

#[derive(Serialize)]
struct History {
    entries: Vec<Entry>,
    start: usize,
    /// How many were asked for.
    count: usize,
    total: usize,
    /// Not OpenGrok's, and so only there when commits may be missing.
    #[serde(rename = "partialResult", skip_serializing_if = "Option::is_none")]
    partial_result: Option<bool>,
}

#[derive(Serialize)]
struct Entry {
    revision: String,
    /// In milliseconds since 1970.
    date: i64,
    author: String,
    tags: Option<String>,
    message: String,
    files: Vec<String>,
}

#[derive(Clone, Serialize)]
struct Annotation {
    revision: String,
    author: String,
    description: Option<String>,
    /// Its place among the commits that the lines come from, the oldest being `1/N`.
    version: String,
}

pub(super) async fn history(session: Session, params: Params) -> Answer {
    let path = path(&params)?;
    let start = params.number("start")?.unwrap_or(0);
    let count = params.number("max")?.unwrap_or(USUAL_ENTRIES);
    let with_files = params.get("withFiles").is_some_and(|it| it.eq_ignore_ascii_case("true"));
    answer_if_versioned(&session, path, move |snapshot, path, budget| {
        let log = page::log(snapshot, path, start..start.saturating_add(count), budget)?;
        let mut failure = None;
        let timely = log.entries.into_iter().enumerate();
        let timely = timely.take_while(|(place, _)| *place == 0 || !budget.is_spent());
        let entries = timely.map_while(|(_, entry)| {
            let files = if with_files { files_of(&entry, path, snapshot) } else { Ok(Vec::new()) };
            Some(Entry {
                files: files.map_err(|cause| failure = Some(cause)).ok()?,
                date: moment(entry.commit.time).as_millisecond(),
                author: name_and_address(&entry.commit),
                tags: (!entry.tags.is_empty()).then(|| entry.tags.join(", ")),
                message: entry.commit.message,
                revision: entry.commit.id,
            })
        });
        let entries = page::first_fitting(entries, budget);
        let is_partial =
            log.gap.is_some() || entries.len() < count.min(log.total.saturating_sub(start));
        let partial_result = is_partial.then_some(true);
        failure.map_or(Ok(History { entries, start, count, total: log.total, partial_result }), Err)
    })
    .await
}

fn files_of(
    entry: &history::Entry,
    path: &str,
    snapshot: &Snapshot,
) -> Result<Vec<String>, Failure> {
    // Where each file has its own numbers, as in CVS, a revision means nothing without the file.
    let path = entry.change.as_ref().map_or(path, |change| &change.path);
    let changes = snapshot.commit(path, &entry.commit.id)?.changes;
    Ok(changes.iter().map(|change| format!("/{}", change.path)).collect())
}

pub(super) async fn annotation(session: Session, params: Params) -> Answer {
    answer_if_versioned(&session, path(&params)?, move |snapshot, path, budget| {
        let blame = blame_at(snapshot, path, params.get("revision"))?;
        let origins = annotations(&blame);
        let of_run = |run: &history::Run| run.origin.unwrap_or(blame.origins.len());
        let size = |run: &history::Run| {
            let Annotation { revision, author, description, .. } = &origins[of_run(run)];
            let description = description.as_ref().map_or(0, String::len);
            run.lines.len() * (ITEM_BYTES + revision.len() + author.len() + description)
        };
        let bytes = blame.runs.iter().map(size).sum();
        // An array has no place to say that it was cut short.
        if bytes > budget.max_bytes {
            let message = format!("the annotation of {path} is too long for one answer");
            return Err(Failure::new(StatusCode::UNPROCESSABLE_ENTITY, message));
        }
        budget.reserve(bytes)?;
        let lines = blame.runs.iter().flat_map(|run| run.lines.clone().map(|_| of_run(run)));
        Ok(lines.map(|origin| origins[origin].clone()).collect::<Vec<_>>())
    })
    .await
}

/// `history` lists commits in which a file had another name, and clients ask for those by this one.
fn blame_at(snapshot: &Snapshot, path: &str, revision: Option<&str>) -> Result<Blame, Error> {
    let blame = |path: &str| json::view(snapshot, revision, path)?.blame(path);
    blame(path).or_else(|error| match revision {
        Some(revision) if error.kind() == ErrorKind::NotFound => {
            blame(&snapshot.path_at(path, revision)?)
        }
        _ => Err(error),
    })
}

/// One for each origin, and a last one for lines that are not committed or unknown.
fn annotations(blame: &Blame) -> Vec<Annotation> {
    let (mut seen, mut places) = (BTreeSet::new(), Vec::new());
    for origin in blame.origins.iter().rev() {
        seen.insert(&origin.commit.id);
        places.push(seen.len());
    }
    let describe = |(origin, place): (&history::Origin, &usize)| {
        let commit = &origin.commit;
        let description = format!(
            "changeset: {}\nsummary: {}\nuser: {}\ndate: {}",
            commit.id,
            commit.summary(),
            name_and_address(commit),
            moment(commit.time).strftime("%a %b %d %H:%M:%S UTC %Y"),
        );
        Annotation {
            revision: commit.id.clone(),
            author: commit.author.clone(),
            description: Some(description),
            version: format!("{place}/{}", seen.len()),
        }
    };
    let uncommitted = Annotation {
        revision: String::new(),
        author: String::new(),
        description: blame.gap.as_ref().map(|gap| format!("unknown: {gap}")),
        version: format!("0/{}", seen.len()),
    };
    blame.origins.iter().zip(places.iter().rev()).map(describe).chain([uncommitted]).collect()
}

fn name_and_address(commit: &Commit) -> String {
    match commit.email.as_str() {
        "" => commit.author.clone(),
        email => format!("{} <{email}>", commit.author),
    }
}

/// Answers 204 for a path that has no history and is not about to get one.
async fn answer_if_versioned<T: Serialize>(
    session: &Session,
    path: String,
    work: impl FnOnce(&Snapshot, &str, &Budget) -> Result<T, Failure> + Send + 'static,
) -> Answer {
    let respond = move |snapshot: &Snapshot, budget: &Budget| {
        let state = snapshot.repository_of(&path)?.map(|repository| repository.state);
        if matches!(state, Some(State::Ready | State::Pending)) {
            let is_text = || snapshot.file(&path).is_ok_and(|file| !file.is_binary);
            match work(snapshot, &path, budget) {
                // All that can be invalid about a text file is that it is not tracked.
                Err(failure) if failure.status == StatusCode::BAD_REQUEST && is_text() => {}
                outcome => return Ok(Json(outcome?).into_response()),
            }
        }
        if !snapshot.is_folder(&path) {
            snapshot.file(&path)?;
        }
        Ok(StatusCode::NO_CONTENT.into_response())
    };
    Ok(session.respond(respond).await?)
}
