//! The encoding of a file's bytes.

use encoding_rs::Encoding;
use fathom_store::Original;

use crate::config::converted;
use crate::{EncodingOverrides, Result, Snapshot};

impl Snapshot {
    /// The name of the encoding that a file was read in; `None` if its text is not its own.
    pub fn encoding(&self, path: &str) -> Result<Option<&'static str>> {
        let file = self.find(path)?;
        let described = self.describe(file)?;
        if described.is_binary || described.is_extracted {
            return Ok(None);
        }
        let stated = self.stated_encoding(path);
        let key = (self.reader.blob(file)?, stated.map(Encoding::name));
        self.shared.found_encodings.get_or_insert_with(&key, || {
            // Most files are their text, and for those nothing is unpacked.
            if described.size != described.text_size {
                self.reserve((described.size + described.text_size) as usize)?;
            }
            Ok(match self.reader.content(file)?.original()? {
                Original::SameAsText => Some(stated.unwrap_or(encoding_rs::UTF_8).name()),
                Original::Stored(bytes) => fathom_text::decode_as(&bytes, stated).map(|it| it.1),
                Original::Absent => None,
            })
        })
    }

    /// What `[encodings]` says of a path, in any revision.
    pub(crate) fn stated_encoding(&self, path: &str) -> Option<&'static Encoding> {
        let compile = || {
            let table: EncodingOverrides =
                converted(&self.reader.source_meta().ok()?.encodings).ok()?;
            table.compile().ok()
        };
        self.shared.encodings.get_or_init(compile).as_ref()?.get(path)
    }
}
