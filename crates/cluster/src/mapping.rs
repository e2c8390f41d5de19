//! The fields of the index, and how terms are spelt in them.

use fathom_error::Result;
use fathom_opensearch::{Collection, Error};
use fathom_syntax::Kind;
use serde_json::{Value, json};

use super::{Fault, Options};

/// Rises with any change to the documents, the root or the catalogs that an older release would
/// misread.
pub(super) const VERSION: u64 = 3;
/// The oldest OpenSearch that the tests have passed on. Bitmap queries came with 2.17.
const LEAST_OPENSEARCH: (u32, u32) = (2, 19);

/// In bytes. A pair joins three, and must stay within Lucene's 32,766 for a term.
pub(super) const LONGEST_TERM: usize = 8000;
/// OpenSearch allows 10,000 nested documents by default.
pub(super) const MOST_CHUNKS_PER_DOCUMENT: usize = 5000;
pub(super) const LONGEST_REGEXP: usize = 30_000;

/// A word or a name, after a letter for its use: [`WORD`], [`IDENTIFIER`] or [`symbol_use`].
pub(super) const TERMS: &str = "chunks.terms";
/// A word, the marks before it and the word before those, with spaces between them.
pub(super) const PAIRS: &str = "chunks.pairs";
pub(super) const MARKS: &str = "chunks.marks";
/// The names of [`ChunkFlag`]s.
pub(super) const CHUNK_FLAGS: &str = "chunks.quirks";
/// The number of the file, above [`CHUNK_BITS`] for the chunk's place in it.
pub(super) const CHUNK_ID: &str = "chunks.id";
pub(super) const CHUNK_BITS: u32 = 31;

/// A word that is no identifier anywhere in its chunk.
pub(super) const WORD: char = '0';
pub(super) const IDENTIFIER: char = '1';

pub(super) fn symbol_use(kind: Kind) -> char {
    char::from(b'A' + kind as u8)
}

/// Something rare about a chunk or a file, for which searches have to allow.
#[derive(Clone, Copy)]
pub(super) enum ChunkFlag {
    /// The chunk has text in a script without spaces.
    Unspaced,
    /// The chunk has a word, name or run of marks that is too long to list.
    LongTerm,
    /// Any of the chunk's terms may be unlisted.
    Crowded,
    /// The file spans several documents, so the cluster cannot judge it as a whole.
    Split,
}

impl ChunkFlag {
    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }

    pub(super) fn name(self) -> &'static str {
        ["unspaced", "long", "crowded", "split"][self as usize]
    }
}

/// False if there is no such index, and an error if it is not one that this release can use.
pub(super) fn exists(collection: &Collection) -> Result<bool> {
    Ok(version(collection)?.is_some())
}

fn version(collection: &Collection) -> Result<Option<u64>> {
    let Some(meta) = collection.meta()? else { return Ok(None) };
    match meta["fathom"]["mapping"].as_u64() {
        Some(version @ ..=VERSION) => Ok(Some(version)),
        Some(newer) => Err(Fault::Newer(collection.to_string(), newer).into()),
        None => Err(Fault::Foreign(collection.to_string()).into()),
    }
}

/// Makes the index, or marks an older one so that the releases that would misread it refuse it.
pub(super) fn create(collection: &Collection, options: &Options) -> Result<()> {
    match version(collection)? {
        Some(VERSION) => return Ok(()),
        Some(_) => return Ok(collection.set_meta(&mappings()["_meta"])?),
        None => {}
    }
    if let Some((major, minor)) = collection.cluster_version()?.filter(|it| *it < LEAST_OPENSEARCH)
    {
        let (cluster, (least_major, least_minor)) = (collection.cluster(), LEAST_OPENSEARCH);
        return Err(Fault::Settings(format!(
            "{cluster} runs OpenSearch {major}.{minor}, and Fathom needs \
             {least_major}.{least_minor} or later"
        ))
        .into());
    }
    let create = |options: &Options| {
        collection.create(&json!({ "settings": settings(options), "mappings": mappings() }))
    };
    let outcome = create(options);
    match outcome.as_ref().err().and_then(zones_demanded).filter(|_| options.replicas.is_none()) {
        Some(zones) => Ok(create(&Options { replicas: zones.checked_sub(1), ..*options })?),
        None => Ok(outcome?),
    }
}

/// The number of zones, if `error` says that each must have a copy. Reading it from the cluster's
/// settings would take a right to the whole cluster.
fn zones_demanded(error: &Error) -> Option<u32> {
    let Error::Refused { cause, .. } = error else { return None };
    cause.split_once("total awareness attributes [")?.1.split_once(']')?.0.parse().ok()
}

fn settings(options: &Options) -> Value {
    let lines = json!({
        "type": "char_group",
        "tokenize_on_chars": ["\\n"],
        "max_token_length": 4 * LONGEST_TERM,
    });
    let mut settings = json!({
        "number_of_shards": options.shards,
        // An update refreshes once, before it publishes.
        "refresh_interval": -1,
        "max_regex_length": LONGEST_REGEXP,
        "analysis": {
            "tokenizer": { "lines": lines },
            "analyzer": { "lines": { "tokenizer": "lines" } },
        },
    });
    match options.replicas {
        Some(replicas) => settings["number_of_replicas"] = replicas.into(),
        None => settings["auto_expand_replicas"] = "0-1".into(),
    }
    settings
}

fn mappings() -> Value {
    // One string of lines is parsed far faster than an array of keywords.
    let lines =
        json!({ "type": "text", "analyzer": "lines", "index_options": "docs", "norms": false });
    let value = |kind: &str| json!({ "type": kind, "index": false });
    let keyword = json!({ "type": "keyword", "doc_values": false });
    json!({
        "_meta": { "fathom": { "mapping": VERSION } },
        "_source": { "enabled": false },
        "dynamic": "strict",
        "properties": {
            "owner": { "type": "integer" },
            "data": { "type": "binary", "store": true },

            "block": value("integer"),
            "words": lines,
            "trigrams": lines,

            "file": { "type": "integer" },
            "path": value("keyword"),
            "group": value("keyword"),
            "stems": keyword,
            "language": keyword,
            "chunk_count": value("integer"),
            "chunks": {
                "type": "nested",
                "properties": {
                    "id": value("long"),
                    "terms": lines,
                    "pairs": lines,
                    "marks": lines,
                    "quirks": keyword,
                },
            },
        },
    })
}
