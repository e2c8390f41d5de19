//! One OpenSearch index as a whole: making it, searching it and removing it.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use opensearch::http::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value, json};

use crate::cluster::Cluster;
use crate::error::{Error, Failure, Kind, Result};
use crate::node::Request;
use crate::reply::{Shards, classify, not_opensearch};
use crate::retry::{Patience, Sender};

/// OpenSearch allows 255 bytes, and the alias is longer than the name.
const LONGEST_NAME: usize = 240;
/// How many documents one request deletes, so that it ends within the time limit.
const DELETIONS: u64 = 5_000;

/// One OpenSearch index.
///
/// OpenSearch makes an index that is written to and does not exist, with a mapping that it
/// guesses. So all writes go through the alias `NAME.writes`, and demand that it is an alias.
#[derive(Clone, Debug)]
pub struct Collection {
    pub(crate) cluster: Cluster,
    pub(crate) name: Arc<str>,
    is_patient: bool,
    /// Whether [`Collection::meta`] has found that replicas index each document themselves. Those
    /// that copy segments, as with remote-backed storage, lag behind a refresh.
    has_current_replicas: Arc<AtomicBool>,
}

/// A reply that tells which shards took part.
#[derive(Deserialize)]
struct Broadcast {
    #[serde(rename = "_shards")]
    shards: Shards,
    #[serde(rename = "_all", default)]
    statistics: Value,
}

#[derive(Deserialize)]
struct Deletion {
    timed_out: bool,
    deleted: u64,
    version_conflicts: u64,
    failures: Vec<Value>,
}

impl Collection {
    pub(crate) fn new(cluster: Cluster, name: &str) -> Result<Collection> {
        let is_plain = |char: char| char.is_ascii_lowercase() || char.is_ascii_digit();
        let is_allowed = |char| is_plain(char) || matches!(char, '-' | '_' | '.');
        if !name.starts_with(is_plain) || !name.chars().all(is_allowed) || name.len() > LONGEST_NAME
        {
            return Err(Error::settings(format!(
                "{name:?} cannot name an index: use up to {LONGEST_NAME} lower-case letters, \
                 digits, `-`, `_` and `.`, with a letter or digit first"
            )));
        }
        Ok(Collection {
            cluster,
            name: name.into(),
            is_patient: false,
            has_current_replicas: Arc::default(),
        })
    }

    /// The same index for one who has work to lose: a read waits out as much as a write does.
    #[must_use]
    pub fn patient(&self) -> Collection {
        Collection { is_patient: true, ..self.clone() }
    }

    /// The name of the index.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cluster that holds it.
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Makes the index unless it exists, and returns once it takes writes.
    pub fn create(&self, settings_and_mappings: &Value) -> Result<()> {
        let mut body = settings_and_mappings.as_object().cloned().unwrap_or_default();
        body.insert("aliases".to_owned(), json!({ self.alias(): {} }));
        let request = self.request(Method::Put, "").with(Value::Object(body).to_string());
        self.persist(self.writing(), |send| {
            let reply = send(&request)?;
            if reply.error()["type"] == "resource_already_exists_exception" {
                return Ok(());
            }
            reply.parse().map(|IgnoredAny| ())
        })?;
        // This waits for each primary shard, and unlike the health API needs no cluster-wide right.
        self.refresh()
    }

    /// Replaces the `_meta` of the mapping.
    pub fn set_meta(&self, meta: &Value) -> Result<()> {
        let request = self.request(Method::Put, "/_mapping");
        let request = request.with(json!({ "_meta": meta }).to_string());
        self.persist(self.writing(), |send| send(&request)?.parse().map(|IgnoredAny| ()))
    }

    /// The major and minor version of the cluster; `None` if this account may not know it.
    pub fn cluster_version(&self) -> Result<Option<(u32, u32)>> {
        let request = Request::new(Method::Get, String::new());
        let about: Value =
            match self.cluster.persist(self.writing(), |send| send(&request)?.parse()) {
                Err(Error::Denied { .. }) => return Ok(None),
                about => about?,
            };
        let mut parts = about["version"]["number"].as_str().unwrap_or_default().split('.');
        let mut number = || parts.next()?.parse().ok();
        Ok(number().zip(number()))
    }

    /// The `_meta` of the mapping: null if it has none, and `None` if there is no such index.
    pub fn meta(&self) -> Result<Option<Value>> {
        // The node's own copy of the mapping can be read during an election, too.
        let path = "?local=true&filter_path=*.mappings._meta,*.settings.index.replication.type";
        let request = self.request(Method::Get, path);
        unless_missing(self.persist(self.reading(), |send| {
            let indexes: Map<String, Value> = send(&request)?.parse()?;
            let find = |pointer| indexes.values().find_map(|index| index.pointer(pointer));
            let replication = find("/settings/index/replication/type");
            let are_current = replication.is_some_and(|kind| kind == "DOCUMENT");
            self.has_current_replicas.store(are_current, Ordering::Relaxed);
            Ok(find("/mappings/_meta").cloned().unwrap_or_default())
        }))
    }

    /// The reply to a search that every shard has finished.
    pub fn search(&self, body: &Value) -> Result<Value> {
        let path = "/_search?allow_partial_search_results=false&request_cache=false";
        let path = format!("{path}{}", self.preference(""));
        let request = self.request(Method::Post, &path).with(body.to_string());
        self.persist(self.reading(), |send| {
            let answer: Value = send(&request)?.parse()?;
            Shards::deserialize(&answer["_shards"])
                .map_err(|_| not_opensearch())?
                .all_answered()?;
            if answer["timed_out"] != false {
                return Err(Kind::Busy.because("the search timed out"));
            }
            Ok(answer)
        })
    }

    /// Makes all that was written searchable, on every live copy that is read.
    pub fn refresh(&self) -> Result<()> {
        self.broadcast(&self.request(Method::Post, "/_refresh"), self.writing()).map(drop)
    }

    /// Deletes the documents that `query` finds, of those that have been made searchable.
    pub fn delete_matching(&self, query: &Value) -> Result<()> {
        let body = json!({ "query": query, "max_docs": DELETIONS });
        let path = format!("/_delete_by_query?conflicts=proceed{}", self.preference(""));
        let request = self.request(Method::Post, &path).with(body.to_string());
        loop {
            let found = self.persist(self.writing(), |send| {
                let deletion: Deletion = send(&request)?.parse()?;
                if deletion.timed_out {
                    return Err(Kind::Busy.because("a deletion timed out"));
                }
                if !deletion.failures.is_empty() {
                    return Err(classify(503, &Value::Array(deletion.failures)));
                }
                Ok(deletion.deleted.saturating_add(deletion.version_conflicts))
            })?;
            // Or the next round would find the same documents.
            self.refresh()?;
            if found < DELETIONS {
                return Ok(());
            }
        }
    }

    /// The bytes that the primary shards take on disk.
    pub fn size(&self) -> Result<u64> {
        let request = self.request(Method::Get, "/_stats/store?filter_path=_shards,_all.primaries");
        let statistics = self.broadcast(&request, self.reading())?;
        let size = statistics["primaries"]["store"]["size_in_bytes"].as_u64();
        size.ok_or_else(|| Kind::Busy.because("no primary shard answered").of(&self.cluster))
    }

    /// Removes the index, if it exists.
    pub fn delete(&self) -> Result<()> {
        let request = self.request(Method::Delete, "");
        let outcome = self.persist(self.writing(), |send| send(&request)?.parse());
        unless_missing::<IgnoredAny>(outcome).map(drop)
    }

    pub(crate) fn broadcast(&self, request: &Request, patience: Patience) -> Result<Value> {
        self.persist(patience, |send| {
            let Broadcast { shards, statistics } = send(request)?.parse()?;
            shards.none_failed().map(|()| statistics)
        })
    }

    /// Repeats `attempt` until it succeeds, fails for good or runs out of time.
    ///
    /// A node that has started and not yet joined its cluster knows no index, and tells some
    /// requests so. It turns a multi-get away, so it is believed only once it has taken one.
    pub(crate) fn persist<T>(
        &self,
        patience: Patience,
        mut attempt: impl FnMut(Sender<'_>) -> Result<T, Failure>,
    ) -> Result<T> {
        self.cluster.persist(patience, |send| match attempt(send) {
            Err(Failure { kind: Kind::Missing, .. }) => {
                let trial = self.request(Method::Post, "/_mget").with(r#"{"ids":["none"]}"#);
                send(&trial)?.parse().and_then(|IgnoredAny| attempt(send))
            }
            outcome => outcome,
        })
    }

    pub(crate) fn request(&self, method: Method, rest: &str) -> Request {
        Request::new(method, format!("{}{rest}", self.name))
    }

    /// The parameter that keeps a read from replicas that may lag, or else `usual`.
    pub(crate) fn preference<'a>(&self, usual: &'a str) -> &'a str {
        if self.has_current_replicas.load(Ordering::Relaxed) {
            usual
        } else {
            "&preference=_primary"
        }
    }

    pub(crate) fn alias(&self) -> String {
        format!("{}.writes", self.name)
    }

    pub(crate) fn reading(&self) -> Patience {
        if self.is_patient { self.writing() } else { Patience::reading(self.cluster.timeout()) }
    }

    pub(crate) fn writing(&self) -> Patience {
        Patience::writing(self.cluster.timeout())
    }
}

fn unless_missing<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(Error::Missing { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

impl fmt::Display for Collection {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} at {}", self.name, self.cluster)
    }
}
