//! Where an index keeps its history, and what is open of it. [`history`](crate::history) answers
//! questions from this.

pub(crate) mod changes;
pub(crate) mod commit;
pub(crate) mod coverage;
pub(crate) mod definition;
pub(crate) mod draft;
pub(crate) mod fault;
pub(crate) mod links;
mod places;
pub(crate) mod records;
pub(crate) mod shared;
pub(crate) mod storage;

use commit::Commit;
pub(crate) use fault::Fault;
use links::Links;
pub(crate) use shared::Shared;
pub(crate) use storage::HistoryStorage;
