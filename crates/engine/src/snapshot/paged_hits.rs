//! The long lists of uses whose pages were asked for last, so that the next page need not find them.

use std::any::Any;
use std::collections::VecDeque;
use std::sync::Arc;

use fathom_resolve::FileId;
use fathom_store::{Scope, Stamp};
use parking_lot::Mutex;

/// The most bytes that are kept, unless the newest list alone has more.
const MOST_BYTES: usize = 32 << 20;
const MOST_LISTS: usize = 32;

/// All that a list in one snapshot depends on.
#[derive(PartialEq)]
pub(crate) struct Question {
    pub(crate) scope: Scope,
    pub(crate) architecture: Option<Arc<str>>,
    pub(crate) imports: Option<Stamp>,
    pub(crate) name: (FileId, u32),
    pub(crate) family_members: usize,
    pub(crate) paths: String,
}

/// Its type belongs to navigation, which lies above this module.
type List = Arc<dyn Any + Send + Sync>;

/// Each with its bytes, the newest first.
#[derive(Default)]
pub(crate) struct PagedHits(Mutex<VecDeque<(Question, List, usize)>>);

impl PagedHits {
    pub(crate) fn find<T: Any + Send + Sync>(&self, question: &Question) -> Option<Arc<T>> {
        let all = self.0.lock();
        Arc::clone(&all.iter().find(|(kept, ..)| kept == question)?.1).downcast().ok()
    }

    pub(crate) fn keep(&self, question: Question, list: List, bytes: usize) {
        let (mut all, mut sum) = (self.0.lock(), bytes);
        all.truncate(MOST_LISTS - 1);
        all.retain(|(older, _, bytes)| {
            sum += bytes;
            sum <= MOST_BYTES && *older != question
        });
        all.push_front((question, list, bytes));
    }
}
