//! The files that certainly match. The cluster counts and orders them, and sends those of a page.

use std::cmp::Reverse;

use fathom_error::Result;
use fathom_store::{Candidate, FileId, Order, Remainder, rank};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::dsl::{self, Condition, Metric};
use super::question;
use crate::reader::ClusterReader;

/// Enough for a first page, so that it needs no second request.
const FIRST_HITS: usize = 32;
/// OpenSearch gives 10,000 hits at most. Later pages start after the last hit.
const MOST_HITS: usize = 5000;
/// How many of the newest files are tried first, for the order by time.
const FIRST_WINDOW: usize = 256;

pub(super) struct Counted<'a> {
    reader: &'a ClusterReader,
    filter: Condition,
    scores: Vec<Value>,
    order: Order,
    len: usize,
    fetched: Mutex<Fetched>,
}

#[derive(Clone, Default)]
struct Fetched {
    candidates: Vec<Candidate>,
    /// How many fetched hits are known to come before all that are still to be fetched.
    settled: usize,
    /// The sort values of the last hit.
    after: Option<Vec<Value>>,
    /// For the order by time, the files that have not been tried, the newest last.
    untried: Vec<FileId>,
    tried: usize,
}

impl<'a> Counted<'a> {
    /// `filter` admits none but the files that `searched` lists.
    pub(super) fn new(
        reader: &'a ClusterReader,
        (filter, searched): (Condition, &dyn Fn() -> Result<Vec<FileId>>),
        scores: Vec<Value>,
        order: Order,
    ) -> Result<Counted<'a>> {
        let mut counted =
            Counted { reader, filter, scores, order, len: 0, fetched: Mutex::default() };
        let mut fetched = Fetched::default();
        if order == Order::Modified {
            // A file's time is in the catalog only, so that touching it changes no document.
            fetched.untried = searched()?;
            fetched.untried.sort_by_cached_key(|&file| (counted.time_of(file), Reverse(file)));
            counted.len = reader.ask(|it| dsl::count(it, counted.filter.clone()))? as usize;
        } else {
            counted.len = counted.fetch(&Condition::Always, FIRST_HITS, &mut fetched)?;
        }
        Ok(Counted { fetched: Mutex::new(fetched), ..counted })
    }

    fn time_of(&self, file: FileId) -> i64 {
        // The reader's check reports a damaged row.
        self.reader.catalog.stamp(file).unwrap_or_default().modified_ns
    }

    /// Adds the next hits that also meet `condition`. The first request gives their total.
    fn fetch(&self, condition: &Condition, count: usize, fetched: &mut Fetched) -> Result<usize> {
        let sort = ["_score", "path", "file"];
        let filter = Condition::all([self.filter.clone(), condition.clone()]);
        let mut body = json!({
            "query": question::scored(filter, &self.scores),
            "sort": sort[usize::from(self.order != Order::Relevance)..],
            "size": count,
            "track_scores": self.order != Order::Relevance,
            "track_total_hits": fetched.after.is_none(),
            "stored_fields": "_none_",
        });
        if let Some(after) = fetched.after.take() {
            body["search_after"] = after.into();
        }
        let hits = self.reader.ask(|it| dsl::search::<IgnoredAny, IgnoredAny>(it, &body))?.hits;
        let is_last = hits.hits.len() < count;
        let numbers = hits.hits.iter().map(|hit| hit.sort.last()?.as_u64());
        let numbers: Vec<u64> =
            numbers.collect::<Option<_>>().ok_or_else(|| self.unintelligible())?;
        for (hit, file) in hits.hits.into_iter().zip(self.reader.numbered(&numbers)?) {
            let score = hit.score.or_else(|| hit.sort.first()?.as_f64());
            let score = score.ok_or_else(|| self.unintelligible())?;
            let rank = match self.order {
                Order::Relevance => score as i64,
                Order::Modified => self.time_of(file),
                Order::Path => 0,
            };
            let tier = question::tier_in(score);
            fetched.candidates.push(Candidate { file, is_certain: true, tier, rank });
            fetched.after = (!is_last).then_some(hit.sort);
        }
        // The cluster does not know which version of a file is the newer.
        let path = |it: &Candidate| self.reader.catalog.facts(it.file).path;
        let last_path = fetched.candidates.last().filter(|_| !is_last).map(path);
        let versions = fetched.candidates.iter().rev().take_while(|it| Some(path(it)) == last_path);
        fetched.settled = fetched.candidates.len() - versions.count();
        Ok(hits.total.value as usize)
    }

    fn fetch_newest(&self, fetched: &mut Fetched) -> Result<()> {
        let length = FIRST_WINDOW.max(3 * fetched.tried).min(fetched.untried.len());
        let window = fetched.untried.split_off(fetched.untried.len() - length);
        fetched.tried += length;
        let window = Condition::numbers("file", self.reader.catalog.numbers(window));
        self.fetch(&window, MOST_HITS, fetched)?;
        while fetched.after.is_some() {
            self.fetch(&window, MOST_HITS, fetched)?;
        }
        Ok(())
    }

    fn unintelligible(&self) -> fathom_error::Error {
        dsl::unintelligible(self.reader.store.collection())
    }
}

impl Remainder for Counted<'_> {
    fn count(&self) -> usize {
        self.len
    }

    fn first(&self, count: usize) -> Result<Vec<Candidate>> {
        let (count, mut kept) = (count.min(self.len), self.fetched.lock());
        while kept.settled < count {
            // A request that fails leaves what is kept as it was.
            let mut fetched = kept.clone();
            if !fetched.untried.is_empty() {
                self.fetch_newest(&mut fetched)?;
            } else if fetched.after.is_some() {
                let wanted = (count - fetched.settled + FIRST_HITS).max(fetched.settled);
                self.fetch(&Condition::Always, wanted.min(MOST_HITS), &mut fetched)?;
            } else {
                return Err(self.unintelligible());
            }
            *kept = fetched;
        }
        let mut first = kept.candidates[..kept.settled].to_vec();
        rank::sort(&mut first);
        first.truncate(count);
        Ok(first)
    }

    fn groups(&self) -> Result<Vec<(FileId, usize)>> {
        #[derive(Deserialize)]
        struct Page {
            groups: Groups,
        }
        #[derive(Deserialize)]
        struct Groups {
            after_key: Option<Value>,
            buckets: Vec<Group>,
        }
        #[derive(Deserialize)]
        struct Group {
            doc_count: usize,
            file: Metric,
        }
        let sources = json!([{ "group": { "terms": { "field": "group" } } }]);
        let mut composite = json!({ "size": MOST_HITS, "sources": sources });
        let mut groups = Vec::new();
        loop {
            let one_file = json!({ "file": { "min": { "field": "file" } } });
            let aggregations = json!({ "groups": { "composite": composite, "aggs": one_file } });
            let page: Page =
                self.reader.ask(|it| dsl::aggregate(it, self.filter.clone(), aggregations))?;
            let (numbers, counts): (Vec<_>, Vec<_>) =
                page.groups.buckets.iter().map(|it| (it.file.value as u64, it.doc_count)).unzip();
            groups.extend(self.reader.numbered(&numbers)?.into_iter().zip(counts));
            match page.groups.after_key.filter(|_| page.groups.buckets.len() == MOST_HITS) {
                Some(after) => composite["after"] = after,
                None => return Ok(groups),
            }
        }
    }
}
