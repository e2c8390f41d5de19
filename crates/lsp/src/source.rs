//! What answers: an index on this machine, or a server's.

use std::fmt;

use anyhow::Result;
use fathom_engine::navigation::{Options, Relationship, UseFilter};
use fathom_engine::{ErrorKind, Query, SearchOptions, Snapshot};
use fathom_request::json::{
    File, Hover, Relative, SearchRequest, Symbol, Target, TargetRequest, Use,
};
use fathom_request::navigation::{self, ALL, Answer};

/// The questions of the native API that an editor's requests come to.
pub trait Source: Send + Sync {
    /// What a name stands for.
    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>>;
    /// Its signature and doc comment.
    fn hover(&self, asked: &TargetRequest) -> Result<Hover>;
    /// All its uses that pass `filter`.
    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>>;
    /// Its relatives, for so many levels.
    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>>;
    /// The definitions of a file.
    fn symbols(&self, path: &str) -> Result<Vec<Symbol>>;
    /// One page of matching files.
    fn search(&self, request: &SearchRequest) -> Result<Vec<File>>;
    /// The bytes of a file.
    fn content(&self, path: &str) -> Result<Vec<u8>>;
}

/// Says why there is nothing to ask about, such as no name at a position. The editor gets an empty
/// answer and no error.
#[derive(Debug)]
pub struct Unanswerable(pub String);

impl fmt::Display for Unanswerable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unanswerable {}

/// `None` if there was nothing to ask about.
pub(crate) fn if_any<T>(answer: Result<T, impl Into<anyhow::Error>>) -> Result<Option<T>> {
    let is_nothing = |error: &anyhow::Error| {
        let kind = error.downcast_ref().map(fathom_engine::Error::kind);
        error.is::<Unanswerable>()
            || matches!(kind, Some(ErrorKind::Invalid | ErrorKind::NotFound | ErrorKind::Query))
    };
    match answer.map_err(Into::into) {
        Err(error) if is_nothing(&error) => Ok(None),
        answer => answer.map(Some),
    }
}

/// An index on this machine, for one request.
pub(crate) struct Local {
    pub(crate) snapshot: Snapshot,
    pub(crate) options: Options,
}

impl Source for Local {
    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>> {
        navigation::goto(&self.snapshot, asked, &self.options)
    }

    fn hover(&self, asked: &TargetRequest) -> Result<Hover> {
        navigation::hover(&self.snapshot, asked, &self.options)
    }

    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>> {
        navigation::uses(&self.snapshot, asked, filter, ALL, &self.options)
    }

    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>> {
        navigation::related(&self.snapshot, asked, relationship, depth, ALL, &self.options)
    }

    fn symbols(&self, path: &str) -> Result<Vec<Symbol>> {
        let symbols = self.snapshot.symbols_where(path, |symbol| !symbol.is_local())?;
        Ok(symbols.into_iter().map(Symbol::from).collect())
    }

    fn search(&self, request: &SearchRequest) -> Result<Vec<File>> {
        let mut options = request.search_options(SearchOptions::default());
        options.cancellation = self.options.cancellation.clone();
        let query = Query::parse(&request.q)?;
        let matches = self.snapshot.search(&query, &options)?;
        let page = matches.page(request.places(matches.total()), &request.line_options())?;
        Ok(page.into_iter().map(File::from).collect())
    }

    fn content(&self, path: &str) -> Result<Vec<u8>> {
        Ok(self.snapshot.text(path)?.into_bytes())
    }
}

/// A request for the first `limit` files that match `query`.
pub(crate) fn search_for(query: &str, limit: usize) -> Result<SearchRequest> {
    Ok(serde_json::from_value(serde_json::json!({ "q": query, "limit": limit }))?)
}
