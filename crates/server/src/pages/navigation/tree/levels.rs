//! The levels that were shown last. Opening a node asks for the whole tree again, and each level of
//! callers is a pass over the index.

use std::collections::VecDeque;
use std::sync::Arc;

use fathom_engine::Snapshot;
use fathom_engine::navigation::{Options, Position, Relationship, Relatives};
use parking_lot::Mutex;

use crate::pages::visit::{Outcome, Visit};

/// The most relatives and calls that are kept, unless the newest level alone has more.
const MOST_KEPT: usize = 50_000;
const MOST_LEVELS: usize = 512;

/// All that a level depends on.
#[derive(PartialEq)]
struct Question {
    position: Position,
    relationship: Relationship,
    count: usize,
    edition: u64,
    revision: Option<String>,
    architecture: Option<String>,
    projects: Vec<String>,
}

struct CachedLevel {
    question: Question,
    level: Arc<Relatives>,
    weight: usize,
}

/// The one that was used last comes first.
#[derive(Default)]
pub(in crate::pages::navigation) struct Levels(Mutex<VecDeque<CachedLevel>>);

impl Levels {
    /// The first `count` relatives.
    pub(super) fn get(
        &self,
        visit: &Visit,
        snapshot: &Snapshot,
        position: &Position,
        relationship: Relationship,
        count: usize,
        options: &Options,
    ) -> Outcome<Arc<Relatives>> {
        let question = Question {
            position: position.clone(),
            relationship,
            count,
            edition: visit.session.edition,
            revision: snapshot.revision().map(str::to_owned),
            architecture: snapshot.architecture().map(str::to_owned),
            projects: visit.projects.clone(),
        };
        if let Some(level) = self.find(&question) {
            return Ok(level);
        }
        let level =
            Arc::new(snapshot.page_of_related(position, relationship, 0..count, options)?);
        // A branch that is not indexed can move while the index stays.
        if level.is_complete && snapshot.is_searchable() {
            let weight = level.relatives.iter().map(|relative| 1 + relative.calls.len()).sum();
            self.keep(CachedLevel { question, level: Arc::clone(&level), weight });
        }
        Ok(level)
    }

    fn find(&self, question: &Question) -> Option<Arc<Relatives>> {
        let mut all = self.0.lock();
        let place = all.iter().position(|kept| kept.question == *question)?;
        let kept = all.remove(place)?;
        let level = Arc::clone(&kept.level);
        all.push_front(kept);
        Some(level)
    }

    fn keep(&self, kept: CachedLevel) {
        let mut all = self.0.lock();
        all.truncate(MOST_LEVELS - 1);
        let mut weight = kept.weight;
        all.retain(|older| {
            weight += older.weight;
            weight <= MOST_KEPT
        });
        all.push_front(kept);
    }
}
