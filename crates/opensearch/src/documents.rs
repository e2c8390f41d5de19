//! Documents by id. Their bytes are in the stored binary field `data`.
//!
//! Unlike a search, a read by id sees a write at once, with no refresh.

use std::borrow::Cow;
use std::{panic, thread};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use opensearch::http::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::bulk::Batch;
use crate::collection::Collection;
use crate::error::{Failure, Kind, Result};
use crate::reply::{classify, not_opensearch};
use crate::retry::Patience;

/// How many documents one request asks for. The node holds its whole reply in memory.
const IDS: usize = 256;
/// One thread of a node serves a request, so up to so many share the documents.
const REQUESTS_AT_ONCE: usize = 4;
/// Fewer documents are not worth a request of their own.
const LEAST_SHARE: usize = 32;
/// While a write is under way, two replicas in a row could give the new state, then the old.
const PRIMARY_FIRST: &str = "&preference=_primary_first";

/// One state of a document. Every write gives it another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    sequence_number: u64,
    primary_term: u64,
}

#[derive(Deserialize)]
struct Documents<'a> {
    #[serde(borrow)]
    docs: Vec<Document<'a>>,
}

#[derive(Deserialize)]
struct Document<'a> {
    found: Option<bool>,
    error: Option<Value>,
    #[serde(rename = "_seq_no")]
    sequence_number: Option<u64>,
    #[serde(rename = "_primary_term")]
    primary_term: Option<u64>,
    #[serde(borrow)]
    fields: Option<Fields<'a>>,
}

#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    data: [Base64<'a>; 1],
}

#[derive(Deserialize)]
struct Base64<'a>(#[serde(borrow)] Cow<'a, str>);

impl Collection {
    /// The bytes of each document, in the order of `ids`; `None` only for one that does not exist.
    pub fn fetch(&self, ids: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut shares = ids.chunks(ids.len().div_ceil(REQUESTS_AT_ONCE).max(LEAST_SHARE));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let start =
                |ids| thread::Builder::new().spawn_scoped(scope, move || self.fetch_in_turn(ids));
            let others: Vec<_> = shares.map(start).collect();
            let mut all = self.fetch_in_turn(own)?;
            for other in others {
                let other = other.map_err(|error| {
                    Kind::Busy.because(format!("no thread to read with: {error}")).of(&self.cluster)
                })?;
                all.extend(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?);
            }
            Ok(all)
        })
    }

    fn fetch_in_turn(&self, ids: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let mut all = Vec::with_capacity(ids.len());
        let options = format!("stored_fields=data{}", self.preference(""));
        for ids in ids.chunks(IDS) {
            all.extend(self.get(ids, &options, self.reading(), data_of)?);
        }
        Ok(all)
    }

    /// The version and bytes of a document that changes.
    pub fn read(&self, id: &str) -> Result<Option<(Version, Vec<u8>)>> {
        let options = &format!("stored_fields=data{}", self.preference(PRIMARY_FIRST));
        let both = |document: &Document<'_>| Ok((version_of(document)?, data_of(document)?));
        Ok(self.get(&[id.to_owned()], options, self.reading(), both)?.pop().flatten())
    }

    /// The version alone, with a short time limit, for polling.
    pub fn version(&self, id: &str) -> Result<Option<Version>> {
        let options = &format!("_source=false{}", self.preference(PRIMARY_FIRST));
        let patience = Patience::polling(self.cluster.timeout());
        Ok(self.get(&[id.to_owned()], options, patience, version_of)?.pop().flatten())
    }

    /// Writes a document if it is at the version `expected`, or with `None` if it does not exist.
    ///
    /// `false` says that it was not. The write that came between may be this very one, if its
    /// reply was lost and it was sent again: only reading the document tells.
    pub fn swap(&self, id: &str, expected: Option<Version>, data: &[u8]) -> Result<bool> {
        let action = match expected {
            None => json!({ "create": { "_id": id } }),
            Some(Version { sequence_number, primary_term }) => json!({
                "index": { "_id": id, "if_seq_no": sequence_number, "if_primary_term": primary_term }
            }),
        };
        let mut batch = Batch::default();
        batch.push(&action, format!(r#"{{"data":"{}"}}"#, BASE64_STANDARD.encode(data)).as_bytes());
        Ok(self.write(&batch)?.conflicts == 0)
    }

    fn get<T>(
        &self,
        ids: &[String],
        options: &str,
        patience: Patience,
        take: impl Fn(&Document<'_>) -> Result<T, Failure>,
    ) -> Result<Vec<Option<T>>> {
        let request = self.request(Method::Post, &format!("/_mget?{options}"));
        let request = request.with(json!({ "ids": ids }).to_string());
        self.persist(patience, |send| {
            let reply = send(&request)?;
            let Documents { docs } = reply.parse()?;
            if docs.len() != ids.len() {
                return Err(not_opensearch());
            }
            let judge = |document: &Document<'_>| match (&document.error, document.found) {
                (Some(error), _) => Err(classify(status_of(error), error)),
                (None, Some(true)) => take(document).map(Some),
                (None, Some(false)) => Ok(None),
                (None, None) => Err(not_opensearch()),
            };
            docs.iter().map(judge).collect()
        })
    }
}

/// An item's error has no status. Nearly always, its shard is overloaded or out of reach.
fn status_of(error: &Value) -> u16 {
    if error["type"] == "security_exception" { 403 } else { 503 }
}

fn version_of(document: &Document<'_>) -> Result<Version, Failure> {
    let both = document.sequence_number.zip(document.primary_term);
    let (sequence_number, primary_term) = both.ok_or_else(not_opensearch)?;
    Ok(Version { sequence_number, primary_term })
}

fn data_of(document: &Document<'_>) -> Result<Vec<u8>, Failure> {
    let Some(Fields { data: [Base64(text)] }) = &document.fields else {
        return Err(Kind::Refused.because("a document lacks its stored field `data`"));
    };
    BASE64_STANDARD.decode(text.as_bytes()).map_err(|_| not_opensearch())
}
