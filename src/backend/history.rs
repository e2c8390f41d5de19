//! The questions about history and releases, put to an index or to a server.

use anyhow::Result;
use fathom_request::history::{self, ALL};
use fathom_request::json::{
    BlameRun, CommitRequest, CompareRequest, ComparedList, Comparison, HistoryEntry, Holder,
    Listing, PathRequest, TimelineEvent, TimelineRequest, view,
};

use super::{Local, Remote};

/// Each answer is a whole list, or for a log its first `limit` entries.
pub(crate) trait History {
    fn log(
        &self,
        file: &PathRequest,
        line: Option<u32>,
        limit: usize,
    ) -> Result<Listing<HistoryEntry>>;

    /// With the text of the lines.
    fn blame(&self, file: &PathRequest) -> Result<Listing<BlameRun>>;

    fn timeline(&self, asked: &TimelineRequest) -> Result<Listing<TimelineEvent>>;

    fn contains(&self, asked: &CommitRequest) -> Result<Listing<Holder>>;

    fn compare(&self, asked: &CompareRequest) -> Result<Comparison>;
}

impl History for Local {
    fn log(
        &self,
        PathRequest { path, rev }: &PathRequest,
        line: Option<u32>,
        limit: usize,
    ) -> Result<Listing<HistoryEntry>> {
        let view = view(&self.snapshot, rev.as_deref(), path)?;
        Ok(match line {
            Some(line) => history::function_log(&view, path, line, &(0..limit))?,
            None => history::log(view.log(path, 0..limit)?, &(0..limit)),
        })
    }

    fn blame(&self, PathRequest { path, rev }: &PathRequest) -> Result<Listing<BlameRun>> {
        Ok(history::blame(&view(&self.snapshot, rev.as_deref(), path)?, path, true, &ALL)?)
    }

    fn timeline(&self, asked: &TimelineRequest) -> Result<Listing<TimelineEvent>> {
        Ok(history::timeline(&self.snapshot, asked, &ALL)?)
    }

    fn contains(&self, asked: &CommitRequest) -> Result<Listing<Holder>> {
        Ok(history::contains(&self.snapshot, asked, &ALL)?)
    }

    fn compare(&self, asked: &CompareRequest) -> Result<Comparison> {
        Ok(history::compare(&self.snapshot, asked, &ALL)?)
    }
}

impl History for Remote {
    fn log(
        &self,
        file: &PathRequest,
        line: Option<u32>,
        limit: usize,
    ) -> Result<Listing<HistoryEntry>> {
        let line = line.map(|line| format!("&line={line}")).unwrap_or_default();
        self.pages(&(self.target("history", file)? + &line), limit, Some)
    }

    fn blame(&self, file: &PathRequest) -> Result<Listing<BlameRun>> {
        self.pages(&(self.target("blame", file)? + "&text=true"), usize::MAX, Some)
    }

    fn timeline(&self, asked: &TimelineRequest) -> Result<Listing<TimelineEvent>> {
        self.pages(&self.target("timeline", asked)?, usize::MAX, Some)
    }

    fn contains(&self, asked: &CommitRequest) -> Result<Listing<Holder>> {
        self.pages(&self.target("contains", asked)?, usize::MAX, Some)
    }

    fn compare(&self, asked: &CompareRequest) -> Result<Comparison> {
        // A branch may move between two pages, so those ask for its commit.
        let first = CompareRequest { only: Some(ComparedList::Files), ..asked.clone() };
        let Comparison { old, new, .. } = self.ask("compare", &first)?;
        let target = |list| {
            let (old, new, path) = (old.clone(), new.clone(), asked.path.clone());
            let request = CompareRequest { old, new, path, only: Some(list) };
            asked.only.is_none_or(|only| only == list).then(|| self.target("compare", &request))
        };
        let files = target(ComparedList::Files)
            .map(|it| self.pages(&it?, usize::MAX, |page: Comparison| page.files));
        let symbols = target(ComparedList::Symbols)
            .map(|it| self.pages(&it?, usize::MAX, |page: Comparison| page.symbols));
        let commits = target(ComparedList::Commits)
            .map(|it| self.pages(&it?, usize::MAX, |page: Comparison| page.commits));
        let (files, symbols, commits) =
            (files.transpose()?, symbols.transpose()?, commits.transpose()?);
        Ok(Comparison { old, new, files, symbols, commits })
    }
}
