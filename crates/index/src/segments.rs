//! The segments of an index, and the numbers of their blobs.
//!
//! Each segment has a run of numbers, which it keeps until the catalog's base is written anew. So
//! dropping a segment renumbers nothing.

use std::sync::Arc;

use fathom_disk::Result;
use fathom_store::BlobKey;

use crate::manifest::ListedSegment;
use crate::segment::Segment;
use crate::{Blob, BlobId};

#[derive(Clone)]
pub(crate) struct OpenSegment {
    pub(crate) listed: ListedSegment,
    pub(crate) first_blob: usize,
    pub(crate) segment: Arc<Segment>,
}

impl OpenSegment {
    pub(crate) fn blob_end(&self) -> usize {
        self.first_blob + self.segment.blob_count()
    }

    pub(crate) fn id(&self, ordinal: usize) -> BlobId {
        BlobId((self.first_blob + ordinal) as u32)
    }
}

/// Sorted by their first blobs.
#[derive(Clone, Default)]
pub(crate) struct Segments(pub(crate) Vec<OpenSegment>);

impl Segments {
    /// The number after that of the last blob.
    pub(crate) fn blob_end(&self) -> usize {
        self.0.last().map_or(0, OpenSegment::blob_end)
    }

    /// Adds a segment whose numbers start at `first_blob`, or else right after those of the last.
    pub(crate) fn push(&mut self, listed: ListedSegment, segment: Arc<Segment>, first_blob: usize) {
        self.0.push(OpenSegment { listed, first_blob: first_blob.max(self.blob_end()), segment });
    }

    /// The place of a blob's segment in this list, and the blob's ordinal there.
    #[inline]
    pub(crate) fn locate(&self, id: BlobId) -> Option<(usize, usize)> {
        let place = self.0.partition_point(|it| it.first_blob <= id.index()).checked_sub(1)?;
        let holder = &self.0[place];
        (id.index() < holder.blob_end()).then(|| (place, id.index() - holder.first_blob))
    }

    pub(crate) fn blob(&self, id: BlobId) -> Result<Option<Blob<'_>>> {
        self.locate(id).map(|(place, ordinal)| self.0[place].segment.blob(ordinal)).transpose()
    }

    /// The blob with this key, be it live or dead.
    pub(crate) fn find(&self, key: BlobKey) -> Result<Option<BlobId>> {
        for open in &self.0 {
            if let Some(ordinal) = open.segment.find(key)? {
                return Ok(Some(open.id(ordinal)));
            }
        }
        Ok(None)
    }
}
