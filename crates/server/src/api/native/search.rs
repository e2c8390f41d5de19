//! Queries.

use fathom_engine::Query;

use super::{ApiQuery, paged};
use crate::Session;
use crate::api::{Answer, answer, find, page, searchable};
use crate::json::{
    self, Cause, CommitMatch, CommitResults, CommitsRequest, Cut, Error, LinesRequest, Listing,
    Paging, Results, SearchRequest,
};

/// Find the files and lines that match a query
#[utoipa::path(get, path = "/search", tag = "search", params(SearchRequest), responses(
    (status = 200, description = "One page of files, also if nothing matches", body = Results),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn search(session: Session, ApiQuery(request): ApiQuery<SearchRequest>) -> Answer {
    let (session, hold) = session.for_page(request.edition);
    let edition = session.edition;
    answer(&session, move |snapshot, budget| {
        let options = request.search_options(budget.search_options());
        let view = searchable(snapshot, request.rev.as_deref())?;
        let query = Query::parse(&request.q)?;
        let matches = view.search(&query, &options)?;
        let causes = Cause::all_for(&view, &query, &matches, &options)?;
        let (total_files, places) = (matches.total(), request.places(matches.total()));
        let (files, cut_short): (Vec<json::File>, _) = if request.files_only {
            let page = page::without_lines(&matches, places.clone(), budget)?;
            (page.files.into_iter().map(Into::into).collect(), page.cut)
        } else {
            let page = page::with_lines(&matches, places.clone(), &request.line_options(), budget)?;
            (page.files.into_iter().map(Into::into).collect(), page.cut)
        };
        let has_commits = query.lists_commits() || total_files == 0 && query.needs_history();
        let next_offset = Some(places.start + files.len()).filter(|&next| next < total_files);
        if next_offset.is_some() {
            hold();
        }
        Ok(Results {
            query: request.q,
            total_files,
            files,
            next_offset,
            cut_short,
            edition,
            causes,
            total_commits: has_commits.then(|| matches.commit_total()).transpose()?,
            notes: matches.notes(),
        })
    })
    .await
}

/// List every matching line of one file
#[utoipa::path(get, path = "/lines", tag = "search", params(LinesRequest), responses(
    (status = 200, description = "The file, or none if no line matches", body = Results),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn lines(session: Session, ApiQuery(request): ApiQuery<LinesRequest>) -> Answer {
    let edition = session.edition;
    answer(&session, move |snapshot, budget| {
        let (query, asked) = (Query::parse(&request.q)?, request.line_options());
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        let search = request.search_options(budget.search_options());
        let options = page::bound(&asked, budget);
        let (mut lines, has_more) = view.first_lines(&query, &path, &search, &options)?;
        let is_trimmed = page::trim(&mut lines, page::size_of_line, budget) || has_more;
        let cut_short =
            (is_trimmed || page::is_clipped(&lines, &asked, budget)).then_some(Cut::Lines);
        let found = json::File::new(view.file(&path)?, lines, is_trimmed);
        let files = if found.lines.is_empty() { Vec::new() } else { vec![found] };
        let total_files = files.len();
        let (next_offset, causes) = (None, Vec::new());
        Ok(Results {
            query: request.q,
            total_files,
            files,
            next_offset,
            cut_short,
            edition,
            causes,
            total_commits: None,
            notes: Vec::new(),
        })
    })
    .await
}

/// Find the commits that match a query, also those whose files are gone
#[utoipa::path(get, path = "/commits", tag = "search", params(CommitsRequest, Paging), responses(
    (status = 200, description = "Newest first", body = CommitResults),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn commits(
    session: Session,
    ApiQuery(request): ApiQuery<CommitsRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let view = searchable(snapshot, request.rev.as_deref())?;
        let mut options = pager.budget.search_options();
        options.ignore_case = request.ignore_case;
        let matches = view.search(&Query::parse(&request.q)?, &options)?;
        let lines = page::bound(&request.line_options(), pager.budget);
        let found = page::commits(&matches, pager.places.clone(), &lines, pager.budget)?;
        let page = pager.page(found.into_iter().map(CommitMatch::from), matches.commit_total()?);
        let listing = Listing { is_complete: matches.is_complete(), ..page };
        Ok(CommitResults { listing, notes: matches.notes() })
    })
    .await
}
