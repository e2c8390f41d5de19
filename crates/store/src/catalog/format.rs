//! The sections and records of a layer's file. A section that an older format lacks reads as empty.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{I64, U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::Totals;

pub(super) const NAMES: usize = 0;
pub(super) const ROWS: usize = 1;
pub(super) const PATHS: usize = 2;
pub(super) const STAMPS: usize = 3;
/// Bytes of the store's own. Since format 3, the embedded store has a file for them.
pub(super) const ATTACHMENT: usize = 4;
/// The runs of each revision set, and after them an empty one. Format 1 lacks this section and the
/// next: all its entries are of the working tree.
pub(super) const REVISION_RUNS: usize = 5;
/// One for each row, or none at all.
pub(super) const ORIGINS: usize = 6;
/// Where each blob's rows start in [`HOLDERS`], and where the last end, if blob numbers are dense.
pub(super) const HOLDER_STARTS: usize = 7;
/// In a base since format 3: the numbers of the rows, sorted by blob.
pub(super) const HOLDERS: usize = 8;
/// Where each omission ends in [`OMISSIONS`].
pub(super) const OMISSION_ENDS: usize = 9;
/// The files that were left out, sorted: each a path, a zero byte and a reason.
pub(super) const OMISSIONS: usize = 10;
/// In a delta: for each row, how many rows of the base sort before it.
pub(super) const POSITIONS: usize = 11;
/// In a delta: the tombstones, which are the numbers of the base's rows that no longer hold. Rising.
pub(super) const DEAD_ROWS: usize = 12;
pub(super) const DEAD_OMISSIONS: usize = 13;
/// Where each row's details end in [`DETAILS`]. One for each row, or none at all.
pub(super) const DETAIL_ENDS: usize = 14;
pub(super) const DETAILS: usize = 15;

/// The longest [`Entry::origin`](crate::Entry::origin).
pub(super) const ORIGIN_LENGTH: usize = 32;

/// The tables that rows refer to by number.
#[derive(Default, Deserialize, Serialize)]
pub(super) struct Names {
    pub(super) projects: Vec<String>,
    pub(super) languages: Vec<String>,
    /// By project, for this layer and the one below it. Since format 3.
    #[serde(default)]
    pub(super) totals: Option<BTreeMap<String, Totals>>,
}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct RowRecord {
    pub(super) blob: U32,
    pub(super) project: U32,
    pub(super) revision_set: U32,
    pub(super) path_end: U64,
    pub(super) language: u8,
    pub(super) flags: u8,
}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct StampRecord {
    pub(super) size: U64,
    pub(super) modified_ns: I64,
    pub(super) changed_ns: I64,
    pub(super) inode: U64,
}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct Run {
    pub(super) start: U32,
    pub(super) end: U32,
}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct OriginRecord {
    pub(super) length: u8,
    pub(super) bytes: [u8; ORIGIN_LENGTH],
}
