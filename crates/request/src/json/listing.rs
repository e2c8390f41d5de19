//! Lists that come a page at a time.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

/// Which part of a list is asked for.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Pass over this many items first.
    #[serde(default)]
    pub offset: usize,
    /// The most items, 100 unless given; 0 asks for all that fit an answer.
    #[serde(default = "usual_limit")]
    pub limit: usize,
    /// The `edition` of the previous page, so that this one fits it although the index has changed.
    pub edition: Option<u64>,
}

fn usual_limit() -> usize {
    100
}

impl Paging {
    /// The places asked for, if a page holds no more than `most` items.
    pub fn places(self, most: usize) -> Range<usize> {
        let length = if self.limit == 0 { most } else { self.limit.min(most) };
        self.offset..self.offset.saturating_add(length)
    }
}

/// One page of a list.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Listing<T> {
    /// How many items there are on all pages; null where that is not known.
    pub total: Option<usize>,
    /// The items of this page, in order. They are fewer than asked for if more would not fit.
    pub items: Vec<T>,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<usize>,
    /// False if a budget ran out or some history has not been read, so that items may be missing.
    pub is_complete: bool,
    /// Why a history or a blame is incomplete, and what would mend that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Changes with the indexed code, and not when history is read after it.
    pub edition: u64,
}
