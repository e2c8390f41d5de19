//! The latest commits of a file or folder, as RSS 2.0.

use std::cmp::Reverse;
use std::collections::HashSet;

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use fathom_engine::Snapshot;
use fathom_engine::history::{Commit, Entry};
use fathom_text::IndexPath;

use super::{log_of, repository_with_history};
use crate::Failure;
use crate::pages::visit::{Outcome, Visit, render};
use crate::pages::wording::{RevisionName, When};

const ITEMS: usize = 20;
const MOST_PATHS: usize = 50;
const MOST_FILES: usize = 500;

#[derive(Template)]
#[template(path = "history/feed.xml")]
struct Feed<'a> {
    path: &'a str,
    href: String,
    items: Vec<Item>,
}

struct Item {
    commit: Commit,
    href: String,
    files: Vec<String>,
}

/// `/rss/PATH`
pub(in crate::pages) async fn feed(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let (path, links) = (&visit.path, &visit.links);
            let items = items(&visit, snapshot, &paths(&visit, snapshot)?)?;
            let href = visit.origin() + &links.to("history", path);
            let mut xml = render(&Feed { path, href, items })?;
            // XML has no way to write these, and a reader would refuse the whole feed.
            xml.retain(|c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..));
            Ok(([(CONTENT_TYPE, "application/rss+xml; charset=utf-8")], xml).into_response())
        })
        .await
}

/// The feed's own path and those of `also`, where spaces separate unless they are part of a name.
fn paths<'a>(visit: &'a Visit, snapshot: &Snapshot) -> Outcome<Vec<&'a str>> {
    let mut paths = vec![visit.path.as_str()];
    for also in visit.params.all("also").map(|also| also.trim_matches('/')) {
        if snapshot.is_folder(also) || snapshot.file(also).is_ok() {
            paths.push(also);
        } else {
            paths.extend(also.split_whitespace().map(|path| path.trim_matches('/')));
        }
    }
    if paths.len() > MOST_PATHS {
        return Err(Failure::bad_request(format!("a feed follows at most {MOST_PATHS} paths")));
    }
    Ok(paths)
}

fn items(visit: &Visit, snapshot: &Snapshot, paths: &[&str]) -> Outcome<Vec<Item>> {
    let mut entries = Vec::new();
    for (place, &path) in paths.iter().enumerate() {
        if place == 0 || repository_with_history(snapshot, path).is_some() {
            let log = log_of(snapshot, path, 0..ITEMS)?;
            // A feed has no place to say that it lacks commits, which matters unless they are the oldest.
            if let Some(gap) = log.gap.filter(|_| !log.is_shallow) {
                return Err(Failure::new(axum::http::StatusCode::SERVICE_UNAVAILABLE, gap));
            }
            entries.extend(log.entries.into_iter().map(|it| (path, it)));
        }
    }
    if paths.len() > 1 {
        entries.sort_by_key(|(_, entry)| Reverse(entry.commit.commit_time.seconds));
        let mut seen = HashSet::new();
        entries.retain(|(_, Entry { commit, .. })| {
            seen.insert((commit.id.clone(), commit.time.seconds))
        });
    }

    let item = |(path, Entry { commit, change, .. }): (&str, Entry)| {
        let changed = snapshot.commit(path, &commit.id)?.changes.into_iter().map(|it| it.path);
        let name_then = change.as_ref().map(|change| change.path.as_str());
        let is_followed = |file: &String| {
            paths.iter().copied().chain(name_then).any(|path| file.below(path).is_some())
        };
        Ok(Item {
            href: visit.origin() + &visit.links.commit(path, &commit.id),
            files: changed.filter(is_followed).take(MOST_FILES).collect(),
            commit,
        })
    };
    entries.into_iter().take(ITEMS).map(item).collect()
}
