//! The files that hold a term, for a caller that needs the chunks of only a few of them.

use fixedbitset::FixedBitSet;

use crate::FileId;

/// The answer of [`Reader::holder_set`](crate::Reader::holder_set).
pub trait HolderSet: Send + Sync {
    /// A bit for each [`FileId`].
    fn files(&self) -> &FixedBitSet;
    /// Rising, and empty for a file that is not in the set.
    fn chunks(&self, file: FileId) -> Vec<usize>;
}

/// A set whose chunks are all known already.
pub struct ListedHolders {
    files: FixedBitSet,
    /// Sorted.
    chunks: Vec<(FileId, usize)>,
}

impl ListedHolders {
    pub fn new(holders: Vec<(FileId, Vec<usize>)>) -> ListedHolders {
        let each =
            |(file, chunks): (FileId, Vec<usize>)| chunks.into_iter().map(move |it| (file, it));
        let mut chunks = Vec::from_iter(holders.into_iter().flat_map(each));
        chunks.sort();
        chunks.dedup();
        ListedHolders { files: chunks.iter().map(|(file, _)| file.0).collect(), chunks }
    }
}

impl HolderSet for ListedHolders {
    fn files(&self) -> &FixedBitSet {
        &self.files
    }

    fn chunks(&self, file: FileId) -> Vec<usize> {
        let from = &self.chunks[self.chunks.partition_point(|it| it.0 < file)..];
        from.iter().take_while(|it| it.0 == file).map(|&(_, chunk)| chunk).collect()
    }
}
