//! Sends the files that one thread reads.

use fathom_error::{Error, Result};
use fathom_opensearch::Bulk;
use fathom_store::{NewBlob, Original, Sink};

use super::documents::DocumentBuilder;
use super::{ClusterUpdate, Identity};
use crate::chunk_terms::{ChunkEncoder, pack};
use crate::stored::{Header, Kept};
use crate::vocabulary::VocabularyBuilder;
use crate::{Fault, objects};

/// A vocabulary is sent once it takes this much memory.
const LARGEST_VOCABULARY: usize = 48 << 20;

pub(super) struct ClusterSink<'a> {
    update: &'a ClusterUpdate,
    bulk: Bulk,
    maker: Option<ChunkEncoder>,
    words: VocabularyBuilder,
    /// The files of `words`, which do not know their vocabulary yet.
    gathered: Vec<(Identity, Header, Vec<[u32; 3]>)>,
    /// The details of the files whose vocabularies are sent.
    done: Vec<(Identity, Option<Vec<u8>>)>,
}

fn failed(cause: std::io::Error) -> Error {
    Fault::Packing(cause).into()
}

impl<'a> ClusterSink<'a> {
    pub(super) fn new(update: &'a ClusterUpdate) -> Self {
        let bulk = update.store.collection.bulk();
        ClusterSink {
            update,
            bulk,
            maker: None,
            words: VocabularyBuilder::default(),
            gathered: Vec::new(),
            done: Vec::new(),
        }
    }

    fn send_vocabulary(&mut self) -> Result<()> {
        if !self.gathered.is_empty() {
            let number = self.update.numbers.take()?;
            let documents = std::mem::take(&mut self.words).write(&mut self.bulk, number)?;
            for (identity, mut header, places) in self.gathered.drain(..) {
                (header.vocabulary, header.vocabulary_documents) =
                    (number.into(), documents.into());
                self.done.push((identity, Some(header.with_places(&places))));
            }
        }
        Ok(())
    }
}

impl Sink for ClusterSink<'_> {
    fn add(&mut self, path: &str, blob: NewBlob<'_>) -> Result<()> {
        let (options, number) = (self.update.store.options, self.update.numbers.take()?);
        let maker = match &mut self.maker {
            Some(maker) => maker,
            none => none.insert(ChunkEncoder::new(options.chunk_length).map_err(failed)?),
        };
        let mut lister = DocumentBuilder::new(number, path, blob.language, options.document_length);
        let (mut places, mut documents) = (Vec::new(), 0);
        let lines = maker.cut(blob, failed, |encoded| {
            let id = objects::chunk_id(number, places.len());
            documents += objects::put(&mut self.bulk, number, &id, &encoded.packed)?;
            places.push([encoded.place.offset, encoded.place.line, encoded.place.symbol]);
            lister.add(&encoded, &mut self.words, &mut self.bulk)
        })?;
        let (lists, chunk_flags) = lister.finish(&mut self.bulk)?;
        let original = match blob.original {
            Original::SameAsText => Kept::Text,
            Original::Absent => Kept::Nothing,
            Original::Stored(bytes) => {
                let (id, packed) = (objects::original_id(number), pack(bytes).map_err(failed)?);
                documents += objects::put(&mut self.bulk, number, &id, &packed)?;
                Kept::Bytes
            }
        };
        let header = Header {
            blob: blob.key.0,
            number: number.into(),
            documents: (documents + lists).into(),
            vocabulary: 0.into(),
            vocabulary_documents: 0.into(),
            lines: lines.into(),
            bytes: (blob.text.len() as u32).into(),
            original: original as u8,
            chunk_flags,
        };
        self.gathered.push(((path.to_owned(), blob.key), header, places));
        if self.words.bytes() > LARGEST_VOCABULARY {
            self.send_vocabulary()?;
        }
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        self.send_vocabulary()?;
        self.bulk.finish()?;
        self.update.added.lock().extend(self.done);
        Ok(())
    }
}
