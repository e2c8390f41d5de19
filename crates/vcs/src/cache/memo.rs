//! Answers that were costly to work out, kept in a bounded number of files.
//!
//! A key may be in either of two slots, and takes the older. So nothing is ever counted, locked
//! or swept, and a failure only means that the answer is worked out again.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::folder::FORMAT;
use crate::Result;

const SLOTS: u16 = 4096;

/// The most bytes in a slot.
const SLOT_SIZE: usize = 512 << 10;

pub(crate) struct Memo(pub(super) PathBuf);

impl Memo {
    /// The answer for `key`, which must name everything that it depends on.
    pub(crate) fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: &[&str],
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(answer) = self.get(key) {
            return Ok(answer);
        }
        let answer = work_out()?;
        self.store(key, &answer);
        Ok(answer)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: &[&str]) -> Option<T> {
        let (key, slots) = self.locate(key);
        slots.iter().find_map(|slot| unpack(&key, &fs::read(slot).ok()?))
    }

    fn locate(&self, key: &[&str]) -> ([u8; 32], [PathBuf; 2]) {
        let key = *blake3::hash(format!("{FORMAT} {key:?}").as_bytes()).as_bytes();
        let slots = [[key[0], key[1]], [key[2], key[3]]]
            .map(|bytes| self.0.join(format!("{:03x}", u16::from_le_bytes(bytes) % SLOTS)));
        (key, slots)
    }

    pub(crate) fn store(&self, key: &[&str], answer: &impl Serialize) -> Option<()> {
        let (key, slots) = &self.locate(key);
        let packed = zstd::bulk::compress(&serde_json::to_vec(answer).ok()?, 1).ok();
        let packed = packed.filter(|packed| packed.len() <= SLOT_SIZE)?;
        let slot = slots.iter().min_by_key(|slot| slot.metadata().ok()?.modified().ok())?;
        let _ = fs::create_dir(&self.0);
        // Two writers may tear a slot, which then fails its hash.
        let hash = blake3::keyed_hash(key, &packed);
        fs::File::create(slot).ok()?.write_all(&[hash.as_bytes(), &packed[..]].concat()).ok()
    }
}

fn unpack<T: DeserializeOwned>(key: &[u8; 32], slot: &[u8]) -> Option<T> {
    let (hash, packed) = slot.split_first_chunk::<32>()?;
    if blake3::keyed_hash(key, packed) != *hash {
        return None;
    }
    serde_json::from_slice(&zstd::decode_all(packed).ok()?).ok()
}
