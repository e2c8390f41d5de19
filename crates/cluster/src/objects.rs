//! Bytes of any length, kept under an id with a checksum.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fathom_error::Result;
use fathom_opensearch::{Bulk, Collection};

/// As Base64, this stays well within the size of a bulk request.
const PIECE_LENGTH: usize = 4 << 20;

pub(super) fn chunk_id(number: u32, index: usize) -> String {
    format!("{number}.{index}")
}

pub(super) fn original_id(number: u32) -> String {
    format!("{number}.original")
}

pub(super) fn catalog_id(number: u32) -> String {
    format!("{number}.catalog")
}

pub(super) fn summary_id(number: u32) -> String {
    format!("{number}.summary")
}

fn piece_id(id: &str, piece: usize) -> String {
    if piece == 0 { id.to_owned() } else { format!("{id}+{piece}") }
}

fn checksum(id: &str, bytes: &[u8]) -> [u8; 8] {
    let mut sum = [0; 8];
    blake3::Hasher::new().update(id.as_bytes()).update(bytes).finalize_xof().fill(&mut sum);
    sum
}

/// `bytes` after their checksum.
pub(super) fn seal(id: &str, bytes: &[u8]) -> Vec<u8> {
    [&checksum(id, bytes), bytes].concat()
}

pub(super) fn unseal<'a>(id: &str, sealed: &'a [u8]) -> Option<&'a [u8]> {
    let (sum, bytes) = sealed.split_first_chunk()?;
    (*sum == checksum(id, bytes)).then_some(bytes)
}

/// Gives the number of documents that it takes.
pub(super) fn put(bulk: &mut Bulk, owner: u32, id: &str, bytes: &[u8]) -> Result<u32> {
    let count = bytes.len().div_ceil(PIECE_LENGTH).max(1);
    for piece in 0..count {
        let own = &bytes[piece * PIECE_LENGTH..bytes.len().min((piece + 1) * PIECE_LENGTH)];
        let id = piece_id(id, piece);
        let is_last = u8::from(piece + 1 == count);
        let data = BASE64_STANDARD.encode(seal(&id, &[own, &[is_last]].concat()));
        bulk.add(&id, format!(r#"{{"owner":{owner},"data":"{data}"}}"#).as_bytes())?;
    }
    Ok(count as u32)
}

/// `None` for each that is missing or damaged.
pub(super) fn fetch(collection: &Collection, ids: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let firsts = ids.iter().zip(collection.fetch(ids)?);
    firsts.map(|(id, first)| join_pieces(collection, id, first)).collect()
}

fn join_pieces(
    collection: &Collection,
    id: &str,
    mut sealed: Option<Vec<u8>>,
) -> Result<Option<Vec<u8>>> {
    let (mut bytes, mut piece) = (Vec::new(), 0);
    loop {
        let unsealed = sealed.as_deref().and_then(|sealed| unseal(&piece_id(id, piece), sealed));
        let Some((&is_last, own)) = unsealed.and_then(<[u8]>::split_last) else { return Ok(None) };
        bytes.extend_from_slice(own);
        if is_last != 0 {
            return Ok(Some(bytes));
        }
        piece += 1;
        sealed = collection.fetch(&[piece_id(id, piece)])?.pop().flatten();
    }
}
