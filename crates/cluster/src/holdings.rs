//! The documents of a set of files, summed up so that nothing has to pass over their rows.

use std::collections::BTreeMap;

use fathom_store::rank;
use roaring::RoaringBitmap;
use serde::{Deserialize, Serialize};

use crate::mapping::ChunkFlag;
use crate::stored::Stored;

#[derive(Clone, Default, Deserialize, Serialize)]
pub(crate) struct Holdings {
    /// The numbers of the files.
    #[serde(with = "bitmap")]
    pub(crate) files: RoaringBitmap,
    /// Those of the files that rank as source.
    #[serde(with = "bitmap")]
    pub(crate) source_files: RoaringBitmap,
    /// Those of the files of several documents, which the cluster cannot judge.
    #[serde(with = "bitmap")]
    pub(crate) split_files: RoaringBitmap,
    /// How many documents have the numbers of the files.
    file_documents: u64,
    /// By number.
    vocabularies: BTreeMap<u32, Vocabulary>,
    /// The bits of all [`ChunkFlag`]s that a file has, and perhaps of those that one had.
    pub(crate) chunk_flags: u8,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
struct Vocabulary {
    documents: u32,
    /// How many of the files have their words in it.
    files: u32,
}

impl Holdings {
    /// `flags` are those of the file's row.
    pub(crate) fn add(&mut self, file: Stored<'_>, flags: u8) {
        let [(number, documents), (vocabulary, vocabulary_documents)] = file.holdings();
        self.files.insert(number);
        if rank::is_source(flags) {
            self.source_files.insert(number);
        }
        if file.has(ChunkFlag::Split) {
            self.split_files.insert(number);
        }
        self.file_documents += u64::from(documents);
        self.add_vocabulary(vocabulary, Vocabulary { documents: vocabulary_documents, files: 1 });
        self.chunk_flags |= file.header.chunk_flags;
    }

    pub(crate) fn remove(&mut self, file: Stored<'_>) {
        let [(number, documents), (vocabulary, _)] = file.holdings();
        for files in [&mut self.files, &mut self.source_files, &mut self.split_files] {
            files.remove(number);
        }
        self.file_documents = self.file_documents.saturating_sub(documents.into());
        match self.vocabularies.get_mut(&vocabulary) {
            Some(Vocabulary { files: files @ 2.., .. }) => *files -= 1,
            _ => drop(self.vocabularies.remove(&vocabulary)),
        }
    }

    /// Adds the holdings of other files.
    pub(crate) fn absorb(&mut self, other: &Holdings) {
        self.files |= &other.files;
        self.source_files |= &other.source_files;
        self.split_files |= &other.split_files;
        self.file_documents += other.file_documents;
        other.vocabularies.iter().for_each(|(&number, &it)| self.add_vocabulary(number, it));
        self.chunk_flags |= other.chunk_flags;
    }

    fn add_vocabulary(&mut self, number: u32, more: Vocabulary) {
        self.vocabularies.entry(number).and_modify(|it| it.files += more.files).or_insert(more);
    }

    pub(crate) fn vocabularies(&self) -> RoaringBitmap {
        self.vocabularies.keys().collect()
    }

    /// The numbers of the files and of their vocabularies.
    pub(crate) fn numbers(&self) -> RoaringBitmap {
        self.vocabularies() | &self.files
    }

    /// How many documents have one of the [`numbers`](Self::numbers).
    pub(crate) fn documents(&self) -> u64 {
        self.file_documents + self.vocabulary_documents()
    }

    /// How many blocks of words the vocabularies have.
    pub(crate) fn vocabulary_documents(&self) -> u64 {
        self.vocabularies.values().map(|it| u64::from(it.documents)).sum()
    }
}

mod bitmap {
    use roaring::RoaringBitmap;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::search::dsl;

    pub(super) fn serialize<S: Serializer>(it: &RoaringBitmap, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&dsl::encode(it.clone()))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<RoaringBitmap, D::Error> {
        dsl::decode(<&str>::deserialize(from)?).ok_or_else(|| D::Error::custom("not a bitmap"))
    }
}
