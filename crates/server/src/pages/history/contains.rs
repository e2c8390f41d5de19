//! The page of the branches and tags that hold a commit.

use askama::Template;
use axum::response::Response;
use fathom_engine::history::Holder;

use super::commit_view::{CommitRenderer, CommitView};
use crate::Failure;
use crate::pages::visit::{Visit, page};
use crate::pages::wording::{Figure, RevisionName};

#[derive(Template)]
#[template(path = "history/contains.html")]
struct ContainsPage<'a> {
    visit: &'a Visit,
    /// The folder of the repository.
    path: &'a str,
    story: CommitView,
    first_release: Option<&'a str>,
    gap: Option<&'a str>,
    groups: Vec<Group<'a>>,
}

/// The references that hold the commit itself, or one of its backports.
struct Group<'a> {
    commit: &'a str,
    backport: Option<&'static str>,
    tags: Vec<&'a str>,
    branches: Vec<&'a str>,
}

/// `/contains/PATH?id=`
pub(in crate::pages) async fn contains(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let unnamed = || Failure::bad_request("name a commit with the parameter `id`");
            let id = visit.params.get("id").ok_or_else(unnamed)?;
            let found = snapshot.contains(&visit.path, id)?;
            let path = &found.repository;
            page(&ContainsPage {
                visit: &visit,
                path,
                story: CommitRenderer::new(&visit.links, snapshot).listed(path, &found.commit),
                first_release: found.first_release.as_deref(),
                gap: found.gap.as_deref(),
                groups: groups(&found.holders),
            })
        })
        .await
}

fn groups(holders: &[Holder]) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for Holder { revision, commit, backport, .. } in holders {
        let place = groups.iter().position(|it| it.commit == commit).unwrap_or_else(|| {
            groups.push(Group {
                commit,
                backport: *backport,
                tags: Vec::new(),
                branches: Vec::new(),
            });
            groups.len() - 1
        });
        let Group { tags, branches, .. } = &mut groups[place];
        if revision.is_tag { tags } else { branches }.push(&revision.name);
    }
    groups.sort_by_key(|group| group.backport.is_some());
    groups
}
