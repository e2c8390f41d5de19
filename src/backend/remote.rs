//! Asks a running server, through its native API.

mod announce;
mod connection;

use std::fmt;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use fathom::navigation::{Relationship, UseFilter};
use fathom_request::json::{
    self, About, CallPath, CallPathRequest, Candidate, CandidatesRequest, Cause, CommitResults,
    CommitsRequest, Cut, File, FileFacts, Hover, LinesRequest, Listing, Located, Paging,
    PathRequest, RelationRequest, Relative, Results, SearchRequest, Status, Symbol, Target,
    TargetRequest, Use, UsesRequest, WhereRequest,
};
use fathom_request::navigation::Answer;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::{Response, StatusCode, Uri};
use ureq::{Agent, Body};

use super::{Backend, CommitReceiver, CommitsEnd, Receiver, ensure_whole};
use connection::{ANSWER_TIMEOUT, TOKEN, agent, authorization, with_scheme};

/// How many characters of an answer that is not Fathom's JSON are quoted.
const EXCERPT: usize = 300;
/// A server's own account of a failure.
#[derive(Debug)]
pub(crate) struct RemoteError {
    pub(crate) is_not_found: bool,
    pub(crate) is_bad_request: bool,
    pub(crate) error: json::Error,
}

impl fmt::Display for RemoteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.error.message)
    }
}

impl std::error::Error for RemoteError {}

pub(crate) struct Remote {
    /// With no trailing slash.
    url: String,
    /// The address without any password, for messages.
    name: String,
    agent: Agent,
}

impl Remote {
    pub(crate) fn new(address: &str) -> Result<Remote> {
        Remote::with_timeout(address, ANSWER_TIMEOUT)
    }

    pub(crate) fn with_timeout(address: &str, timeout: Duration) -> Result<Remote> {
        let token = authorization()?;
        let url = with_scheme(address, token.is_some()).trim_end_matches('/').to_owned();
        let uri = url.parse::<Uri>().ok().filter(|uri| {
            matches!(uri.scheme_str(), Some("http" | "https")) && !url.contains(['?', '#'])
        });
        let Some(authority) = uri.as_ref().and_then(Uri::authority) else {
            bail!("--server and FATHOM_SERVER take an address such as http://127.0.0.1:8080");
        };
        let login = authority.as_str().trim_end_matches(|c| c != '@');
        let name = url.replacen(login, "", 1);

        let agent = agent(authority.host(), token, timeout)?;
        Ok(Remote { url, name, agent })
    }

    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        endpoint: &str,
        request: &impl Serialize,
    ) -> Result<T> {
        self.read(self.agent.get(self.target(endpoint, request)?).call())
    }

    /// The first `limit` items of the list at `target`, which `list_of` takes from each page.
    pub(super) fn pages<P: DeserializeOwned, T>(
        &self,
        target: &str,
        limit: usize,
        list_of: impl Fn(P) -> Option<Listing<T>>,
    ) -> Result<Listing<T>> {
        let (mut items, mut edition, mut reason, mut is_complete) = (Vec::new(), None, None, true);
        loop {
            let same = edition.map(|edition| format!("&edition={edition}")).unwrap_or_default();
            let rest =
                format!("{target}&limit={}&offset={}{same}", limit - items.len(), items.len());
            let page = list_of(self.read(self.agent.get(rest).call())?);
            let page = page.with_context(|| self.unanswered())?;
            ensure_same(&mut edition, page.edition)?;
            let is_last = page.next_offset.is_none() || page.items.is_empty();
            items.extend(page.items);
            (reason, is_complete) = (reason.or(page.reason), is_complete && page.is_complete);
            if is_last || items.len() >= limit {
                return Ok(Listing { items, reason, is_complete, ..page });
            }
        }
    }

    /// A whole list about a name. `more` holds the endpoint's own parameters.
    fn ask_about<T: DeserializeOwned + 'static>(
        &self,
        endpoint: &str,
        asked: &TargetRequest,
        more: &impl Serialize,
    ) -> Result<Answer<T>> {
        let (target, more) = (self.target(endpoint, asked)?, serde_urlencoded::to_string(more)?);
        let (mut all, mut edition, mut shortfall) = (Vec::new(), None, None);
        loop {
            let same = edition.map(|edition| format!("&edition={edition}")).unwrap_or_default();
            let rest = format!("{target}&{more}&limit=0&offset={}{same}", all.len());
            let About::<T> { summary, listing } = self.read(self.agent.get(rest).call())?;
            ensure_same(&mut edition, listing.edition)?;
            let is_last = listing.next_offset.is_none() || listing.items.is_empty();
            all.extend(listing.items);
            if is_last {
                // Each page is worked out anew, so an earlier one alone may have been cut short.
                let is_complete = listing.is_complete && shortfall.is_none();
                return Ok(Answer::of(shortfall.unwrap_or(summary), is_complete, all));
            }
            shortfall = shortfall.or((!listing.is_complete).then_some(summary));
        }
    }

    /// Sends a message of the Model Context Protocol, and gives the answer.
    pub(crate) fn post_mcp(&self, message: &Value) -> Result<Value> {
        let request = self.agent.post(format!("{}{}", self.url, fathom_mcp::PATH));
        let request = request
            .header("accept", "application/json, text/event-stream")
            .content_type("application/json");
        self.read(request.send(message.to_string()))
    }

    pub(super) fn target(&self, endpoint: &str, request: &impl Serialize) -> Result<String> {
        let parameters = serde_urlencoded::to_string(request)?;
        Ok(format!("{}{}/{endpoint}?{parameters}", self.url, json::ROOT))
    }

    fn read<T: DeserializeOwned>(
        &self,
        response: Result<Response<Body>, ureq::Error>,
    ) -> Result<T> {
        serde_json::from_slice(&self.bytes(self.body(response)?)?)
            .with_context(|| format!("{} does not answer as a Fathom server does", self.name))
    }

    /// The body of an answer that is no failure.
    fn body(&self, response: Result<Response<Body>, ureq::Error>) -> Result<Body> {
        let (head, body) = response.with_context(|| self.unanswered())?.into_parts();
        if head.status.is_success() {
            return Ok(body);
        }
        Err(self.failure(head.status, &self.bytes(body)?))
    }

    fn bytes(&self, body: Body) -> Result<Vec<u8>> {
        body.into_with_config().read_to_vec().with_context(|| self.unanswered())
    }

    fn unanswered(&self) -> String {
        format!("cannot get an answer from the server at {}", self.name)
    }

    fn failure(&self, status: StatusCode, body: &[u8]) -> anyhow::Error {
        if let Ok(mut error) = serde_json::from_slice::<json::Error>(body) {
            if status == StatusCode::UNAUTHORIZED {
                let advice = format!("Make a token at {}/tokens and put it in {TOKEN}.", self.name);
                error.message = format!("{}\n{advice}", error.message);
            }
            let (is_not_found, is_bad_request) =
                (status == StatusCode::NOT_FOUND, status == StatusCode::BAD_REQUEST);
            return RemoteError { is_not_found, is_bad_request, error }.into();
        }
        let text = String::from_utf8_lossy(body);
        let detail: String = match status {
            StatusCode::NOT_FOUND => "Is that the address of a Fathom server's home page?".into(),
            _ if text.trim_start().starts_with('<') => String::new(),
            _ => text.chars().take(EXCERPT).collect(),
        };
        anyhow!("{} answers {status}\n{detail}", self.name)
    }
}

/// Pages of two editions do not fit together, and a server keeps an old one only for a while.
fn ensure_same(first: &mut Option<u64>, edition: u64) -> Result<()> {
    ensure!(
        *first.get_or_insert(edition) == edition,
        "the server's index changed before all results had come; run the search again"
    );
    Ok(())
}

impl Backend for Remote {
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<Vec<Cause>> {
        let (mut rest, mut worst_cut) = (request.clone(), None);
        loop {
            let page: Results = self.ask("search", &rest)?;
            ensure_same(&mut rest.edition, page.edition)?;
            let (count, end) = (page.files.len(), request.places(page.total_files).end);
            receive(page.total_files, page.files)?;
            worst_cut = worst_cut.max(page.cut_short);
            rest.offset = rest.offset.saturating_add(count);
            // The next run of a search that was cut short would find other files.
            if count == 0 || rest.offset >= end || worst_cut >= Some(Cut::Search) {
                return ensure_whole(worst_cut).map(|()| page.causes);
            }
            rest.limit = end - rest.offset;
        }
    }

    fn commits(&self, request: &SearchRequest, receive: CommitReceiver<'_>) -> Result<CommitsEnd> {
        let target = self.target("commits", &CommitsRequest::from(request))?;
        let mut rest = Paging { offset: request.offset, limit: request.limit, edition: None };
        let (mut first_total, mut cut) = (None, None);
        loop {
            let paging = serde_urlencoded::to_string(rest)?;
            let CommitResults { listing, notes } =
                self.read(self.agent.get(format!("{target}&{paging}")).call())?;
            let (count, total) = (listing.items.len(), listing.total.unwrap_or(0));
            ensure_same(&mut rest.edition, listing.edition)?;
            // An edition says nothing of the history, which may have grown too.
            ensure_same(&mut first_total, total as u64)?;
            let lacks_lines = listing.items.iter().any(|found| found.has_more_lines);
            cut = cut.max((lacks_lines && request.line_limit == 0).then_some(Cut::Lines));
            cut = cut.max((!listing.is_complete).then_some(Cut::History));
            listing.items.into_iter().try_for_each(&mut *receive)?;
            rest.offset = rest.offset.saturating_add(count);
            let end = request.places(total).end;
            if count == 0 || rest.offset >= end || !listing.is_complete {
                return Ok(CommitsEnd { total, notes, cut });
            }
            rest.limit = end - rest.offset;
        }
    }

    fn lines(&self, request: &LinesRequest) -> Result<Option<File>> {
        let mut results: Results = self.ask("lines", request)?;
        ensure_whole(results.cut_short)?;
        Ok(results.files.pop())
    }

    fn places(&self, request: &WhereRequest, _: Duration) -> Result<Vec<Located>> {
        let post = self.agent.post(format!("{}{}/where", self.url, json::ROOT));
        self.read(post.content_type("application/json").send(serde_json::to_string(request)?))
    }

    fn symbols(&self, file: &PathRequest) -> Result<Vec<Symbol>> {
        self.ask("symbols", file)
    }

    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>> {
        self.ask_about("goto", asked, &())
    }

    fn hover(&self, asked: &TargetRequest) -> Result<Hover> {
        self.ask("hover", asked)
    }

    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>> {
        self.ask_about("uses", asked, &UsesRequest::from(filter))
    }

    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>> {
        let relation = relationship.name().to_owned();
        self.ask_about("related", asked, &RelationRequest { relation, depth: Some(depth) })
    }

    fn call_path(&self, asked: &CallPathRequest, _: Duration) -> Result<CallPath> {
        self.ask("path", asked)
    }

    fn status(&self) -> Result<Status> {
        self.ask("status", &())
    }

    fn candidates(&self, request: &CandidatesRequest) -> Result<Vec<Candidate>> {
        Ok(self.pages(&self.target("candidates", request)?, usize::MAX, Some)?.items)
    }

    fn content(&self, file: &PathRequest) -> Result<Box<dyn Read>> {
        let request = self.agent.get(self.target("content", file)?);
        let response = request.header("accept", "application/octet-stream").call();
        Ok(Box::new(self.body(response)?.into_reader()))
    }

    fn has_file(&self, file: &PathRequest) -> bool {
        self.ask::<FileFacts>("file", file).is_ok()
    }

    fn source(&self) -> Result<PathBuf> {
        Ok(self.status()?.source.into())
    }

    fn place(&self) -> String {
        self.name.clone()
    }
}
