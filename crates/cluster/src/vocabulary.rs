//! The distinct words of a batch of files, in blocks that can be found by their trigrams.
//!
//! A vocabulary may hold words that no live file has, and lacks none.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fathom_error::Result;
use fathom_opensearch::Bulk;
use fathom_store::TermPattern;
use fathom_text::fold;
use foldhash::HashMap;
use serde_json::json;

use super::objects;

const BLOCK_LENGTH: usize = 32;
/// Stands among the trigrams of every block.
pub(super) const BLOCK_TAG: &str = "block";
/// In characters.
pub(super) const TRIGRAM: usize = 3;

/// What a vocabulary knows of a word.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    /// A bit for each letter of a use, counted from [`FIRST_LETTER`].
    letters: u128,
    /// In how many files it stands, dead ones included.
    pub(super) files: u32,
}

const FIRST_LETTER: u32 = '0' as u32;

impl Usage {
    pub(super) const ANY: Usage = Usage { letters: u128::MAX, files: 0 };

    pub(super) fn has(self, letter: char) -> bool {
        self.letters & Usage::bit(letter) != 0
    }

    fn bit(letter: char) -> u128 {
        1u128.checked_shl(u32::from(letter).wrapping_sub(FIRST_LETTER)).unwrap_or(0)
    }
}

#[derive(Default)]
pub(super) struct VocabularyBuilder {
    /// Each word's usage, with the number of the last file that had it.
    words: HashMap<Box<str>, (Usage, u32)>,
    bytes: usize,
}

impl VocabularyBuilder {
    pub(super) fn add(&mut self, word: &str, letter: char, file: u32) {
        if let Some((usage, last_file)) = self.words.get_mut(word) {
            usage.letters |= Usage::bit(letter);
            usage.files += u32::from(std::mem::replace(last_file, file) != file);
        } else {
            self.bytes += word.len() + size_of::<(Box<str>, (Usage, u32))>();
            self.words.insert(word.into(), (Usage { letters: Usage::bit(letter), files: 1 }, file));
        }
    }

    /// About how much memory it takes.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Gives the number of documents that it takes.
    pub(super) fn write(self, bulk: &mut Bulk, owner: u32) -> Result<u32> {
        let mut words: Vec<_> =
            self.words.iter().map(|(word, (usage, _))| (fold(word), word, usage)).collect();
        words.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        for (index, block) in words.chunks(BLOCK_LENGTH).enumerate() {
            let folded: Vec<&str> = block.iter().map(|(folded, ..)| &**folded).collect();
            let trigrams: BTreeSet<&str> =
                folded.iter().flat_map(|word| trigrams(word)).chain([BLOCK_TAG]).collect();
            let line =
                |(_, word, it): &(_, _, &Usage)| format!("{:x} {} {word}\n", it.letters, it.files);
            let id = format!("{owner}.words{index}");
            let data = objects::seal(&id, block.iter().map(line).collect::<String>().as_bytes());
            let document = json!({
                "owner": owner,
                "block": index,
                "words": folded.join("\n"),
                "trigrams": Vec::from_iter(trigrams).join("\n"),
                "data": BASE64_STANDARD.encode(data),
            });
            bulk.add(&id, document.to_string().as_bytes())?;
        }
        Ok(words.len().div_ceil(BLOCK_LENGTH) as u32)
    }
}

pub(super) fn trigrams(text: &str) -> impl Iterator<Item = &str> {
    let starts = text.char_indices().map(|(start, _)| start);
    starts
        .clone()
        .zip(starts.chain([text.len()]).skip(TRIGRAM))
        .map(|(start, end)| &text[start..end])
}

/// Adds to `words` those of a block that match `pattern`. `None` if the block is damaged.
pub(super) fn read_block(
    id: &str,
    sealed: &[u8],
    pattern: &TermPattern,
    words: &mut BTreeMap<String, Usage>,
) -> Option<()> {
    for line in str::from_utf8(objects::unseal(id, sealed)?).ok()?.split_terminator('\n') {
        let (letters, rest) = line.split_once(' ')?;
        let (files, word) = rest.split_once(' ')?;
        if pattern.matches(word) {
            let known = words.entry(word.to_owned()).or_default();
            known.letters |= u128::from_str_radix(letters, 16).ok()?;
            known.files = known.files.saturating_add(files.parse().ok()?);
        }
    }
    Some(())
}
