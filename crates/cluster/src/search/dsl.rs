//! As much of OpenSearch's query language and of its replies as the store uses.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fathom_error::Result;
use fathom_opensearch::Collection;
use roaring::RoaringBitmap;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use crate::Fault;

/// The most values that one aggregation gives. OpenSearch allows 65,535 buckets in a reply.
pub(crate) const MOST_BUCKETS: usize = 30_000;

/// A query that gives no score. What is plain without asking is worked out as it is put together.
#[derive(Clone, PartialEq)]
pub(crate) enum Condition {
    Never,
    Always,
    Query(Value),
}

impl From<Value> for Condition {
    fn from(query: Value) -> Condition {
        Condition::Query(query)
    }
}

impl Serialize for Condition {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Condition::Never => json!({ "match_none": {} }).serialize(to),
            Condition::Always => json!({ "match_all": {} }).serialize(to),
            Condition::Query(query) => query.serialize(to),
        }
    }
}

impl Condition {
    pub(crate) fn term(field: &str, value: &str) -> Condition {
        json!({ "term": { field: value } }).into()
    }

    pub(crate) fn numbers(field: &str, numbers: RoaringBitmap) -> Condition {
        if numbers.is_empty() {
            Condition::Never
        } else {
            Condition::encoded(field, &encode(numbers))
        }
    }

    /// For a bitmap that [`encode`] gave.
    pub(crate) fn encoded(field: &str, numbers: &str) -> Condition {
        json!({ "terms": { field: [numbers], "value_type": "bitmap" } }).into()
    }

    pub(crate) fn all(members: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join("filter", members, Condition::Always, Condition::Never)
    }

    pub(crate) fn any(members: impl IntoIterator<Item = Condition>) -> Condition {
        Condition::join("should", members, Condition::Never, Condition::Always)
    }

    fn join(
        occurrence: &str,
        members: impl IntoIterator<Item = Condition>,
        neutral: Condition,
        decisive: Condition,
    ) -> Condition {
        let mut members: Vec<Condition> = members.into_iter().filter(|it| *it != neutral).collect();
        match members.len() {
            _ if members.contains(&decisive) => decisive,
            0 | 1 => members.pop().unwrap_or(neutral),
            _ => json!({ "bool": { occurrence: members } }).into(),
        }
    }

    pub(super) fn negated(self) -> Condition {
        match self {
            Condition::Never => Condition::Always,
            Condition::Always => Condition::Never,
            Condition::Query(query) => json!({ "bool": { "must_not": query } }).into(),
        }
    }

    /// Lifts a condition on a chunk to one on a file: some chunk of it meets the condition.
    pub(super) fn in_some_chunk(self) -> Condition {
        match self {
            Condition::Never => Condition::Never,
            _ => json!({ "nested": { "path": "chunks", "score_mode": "none", "query": self } })
                .into(),
        }
    }

    /// A query that gives `score` to what meets this, unless nothing can.
    pub(super) fn scoring(self, score: u32) -> Option<Value> {
        (self != Condition::Never)
            .then(|| json!({ "constant_score": { "filter": self, "boost": score } }))
    }
}

/// In Roaring's portable format, as Base64.
pub(crate) fn encode(mut numbers: RoaringBitmap) -> String {
    numbers.optimize();
    let mut bytes = Vec::with_capacity(numbers.serialized_size());
    // Writing to memory cannot fail.
    let _ = numbers.serialize_into(&mut bytes);
    BASE64_STANDARD.encode(bytes)
}

pub(crate) fn decode(numbers: &str) -> Option<RoaringBitmap> {
    RoaringBitmap::deserialize_from(&BASE64_STANDARD.decode(numbers).ok()?[..]).ok()
}

/// An aggregation of the values of a numeric field.
pub(crate) fn values_of(field: &str) -> Value {
    json!({ "terms": { "field": field, "size": MOST_BUCKETS } })
}

#[derive(Deserialize)]
pub(crate) struct Reply<Fields, Aggregations> {
    pub(crate) hits: Hits<Fields>,
    aggregations: Option<Aggregations>,
}

#[derive(Deserialize)]
pub(crate) struct Hits<Fields> {
    #[serde(default)]
    pub(crate) total: Total,
    #[serde(default = "Vec::new")]
    pub(crate) hits: Vec<Hit<Fields>>,
}

#[derive(Default, Deserialize)]
pub(crate) struct Total {
    pub(crate) value: u64,
}

#[derive(Deserialize)]
pub(crate) struct Hit<Fields> {
    #[serde(default, rename = "_id")]
    pub(crate) id: String,
    #[serde(rename = "_score")]
    pub(super) score: Option<f64>,
    #[serde(default)]
    pub(crate) sort: Vec<Value>,
    pub(crate) fields: Option<Fields>,
}

#[derive(Deserialize)]
pub(crate) struct Buckets {
    /// How many documents have values that are left out.
    pub(super) sum_other_doc_count: u64,
    pub(crate) buckets: Vec<Bucket>,
}

#[derive(Deserialize)]
pub(crate) struct Bucket {
    pub(crate) key: u64,
    pub(crate) doc_count: u64,
    /// The result of the inner aggregation named `metric`.
    pub(super) metric: Option<Metric>,
}

#[derive(Deserialize)]
pub(crate) struct Metric {
    pub(super) value: f64,
}

pub(crate) fn search<Fields: DeserializeOwned, Aggregations: DeserializeOwned>(
    collection: &Collection,
    body: &Value,
) -> Result<Reply<Fields, Aggregations>> {
    serde_json::from_value(collection.search(body)?).map_err(|_| unintelligible(collection))
}

pub(crate) fn aggregate<T: DeserializeOwned>(
    collection: &Collection,
    query: Condition,
    aggregations: Value,
) -> Result<T> {
    let body = json!({ "size": 0, "track_total_hits": true, "query": query, "aggs": aggregations });
    search::<IgnoredAny, T>(collection, &body)?
        .aggregations
        .ok_or_else(|| unintelligible(collection))
}

pub(crate) fn count(collection: &Collection, query: Condition) -> Result<u64> {
    let body = json!({ "size": 0, "track_total_hits": true, "query": query });
    Ok(search::<IgnoredAny, IgnoredAny>(collection, &body)?.hits.total.value)
}

pub(crate) fn unintelligible(collection: &Collection) -> fathom_error::Error {
    Fault::Unintelligible(collection.to_string()).into()
}
