//! Has segments rewritten, which gets the bytes of deleted documents off the disks.
//!
//! Lucene drops them when it rewrites their segment, unless a replica may still need them to catch
//! up. What each replica needs is its retention lease.

use std::collections::BTreeMap;

use opensearch::http::Method;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::collection::Collection;
use crate::error::Result;

/// By shard, the sequence number of its last change at one moment.
#[derive(Clone, Deserialize, Serialize)]
pub struct LastChanges(BTreeMap<String, i64>);

#[derive(Deserialize)]
struct Statistics {
    indices: BTreeMap<String, IndexStatistics>,
}

#[derive(Deserialize)]
struct IndexStatistics {
    shards: BTreeMap<String, Vec<ShardCopy>>,
}

#[derive(Deserialize)]
struct ShardCopy {
    seq_no: SequenceNumbers,
    retention_leases: Leases,
}

#[derive(Deserialize)]
struct SequenceNumbers {
    max_seq_no: i64,
}

#[derive(Deserialize)]
struct Leases {
    leases: Vec<Lease>,
}

#[derive(Deserialize)]
struct Lease {
    retaining_seq_no: i64,
}

impl Collection {
    /// Where each shard stands now.
    pub fn last_changes(&self) -> Result<LastChanges> {
        let last = |copies: Vec<ShardCopy>| copies.iter().map(|it| it.seq_no.max_seq_no).max();
        let shards = self.shards()?.filter_map(|(shard, copies)| Some((shard, last(copies)?)));
        Ok(LastChanges(shards.collect()))
    }

    /// Whether some change up to `mark` is still kept for a replica.
    pub fn retains(&self, LastChanges(mark): &LastChanges) -> Result<bool> {
        Ok(self.shards()?.any(|(shard, copies)| {
            let mut leases = copies.iter().flat_map(|copy| &copy.retention_leases.leases);
            leases.any(|lease| Some(&lease.retaining_seq_no) <= mark.get(&shard))
        }))
    }

    /// Rewrites each segment that has a deleted document which nothing [retains](Self::retains).
    pub fn expunge_deletes(&self) -> Result<()> {
        // By default, a segment may keep a tenth of its documents deleted.
        let setting = json!({ "index.merge.policy.expunge_deletes_allowed": 0 });
        let request = self.request(Method::Put, "/_settings").with(setting.to_string());
        self.persist(self.writing(), |send| send(&request)?.parse().map(|IgnoredAny| ()))?;
        self.force_merge("only_expunge_deletes=true")
    }

    /// Merges each shard into one segment. That drops the copies of the requests which were kept
    /// for replicas, and leaves one dictionary for a search to try.
    pub fn merge_segments(&self) -> Result<()> {
        self.force_merge("max_num_segments=1")
    }

    fn force_merge(&self, option: &str) -> Result<()> {
        // The last commit retains all later changes. Old segments stay while a commit or a
        // searcher has them.
        let flush = "/_flush?force=true";
        for step in [flush, &format!("/_forcemerge?{option}"), "/_refresh", flush] {
            self.broadcast(&self.request(Method::Post, step), self.writing())?;
        }
        Ok(())
    }

    fn shards(&self) -> Result<impl Iterator<Item = (String, Vec<ShardCopy>)>> {
        let request = self.request(Method::Get, "/_stats/docs?level=shards");
        let statistics: Statistics =
            self.persist(self.writing(), |send| send(&request)?.parse())?;
        Ok(statistics.indices.into_values().flat_map(|index| index.shards))
    }
}
