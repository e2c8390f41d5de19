//! The references that have been resolved ahead for the scopes of a snapshot.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fathom_resolve::References;
use fathom_store::Scope;
use parking_lot::Mutex;

/// For how many scopes references are made. In the others, every name is resolved on demand.
const MOST_SCOPES: usize = 4;
/// Those of fewer projects than all are not carried over an update after so long without use.
const LONGEST_REST: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(crate) struct ReferenceTables(Mutex<Vec<Table>>);

struct Table {
    scope: Scope,
    references: Option<Arc<References>>,
    is_awaited: bool,
    used: Instant,
}

impl ReferenceTables {
    fn with<T>(&self, scope: &Scope, work: impl FnOnce(&mut Table) -> T) -> Option<T> {
        self.0.lock().iter_mut().find(|table| table.scope == *scope).map(work)
    }

    /// False if there is no room for another scope.
    fn add(&self, scope: &Scope, is_awaited: bool, used: Instant) -> bool {
        let mut tables = self.0.lock();
        if tables.iter().any(|table| table.scope == *scope) {
            return true;
        }
        // The whole index comes first, since the others start from its references.
        let is_whole = scope.projects.is_none();
        let has_room = is_whole || tables.len() < MOST_SCOPES;
        if has_room {
            let place = if is_whole { 0 } else { tables.len() };
            tables
                .insert(place, Table { scope: scope.clone(), references: None, is_awaited, used });
        }
        has_room
    }

    pub(crate) fn of(&self, scope: &Scope) -> Option<Arc<References>> {
        self.with(scope, |table| {
            table.used = Instant::now();
            table.references.clone()
        })?
    }

    pub(crate) fn want(&self, scope: &Scope, are_useful: impl FnOnce() -> bool) {
        if self.with(scope, |_| ()).is_none() {
            self.add(scope, are_useful(), Instant::now());
        }
    }

    /// Wants what `earlier` has for `scope`, and says whether that is to be made.
    pub(crate) fn inherit(&self, earlier: &ReferenceTables, scope: &Scope) -> bool {
        let used = earlier.with(scope, |table| table.used);
        used.filter(|used| scope.projects.is_none() || used.elapsed() < LONGEST_REST)
            .is_some_and(|used| self.add(scope, true, used) && self.is_awaited(scope))
    }

    pub(crate) fn is_awaited(&self, scope: &Scope) -> bool {
        self.with(scope, |table| table.is_awaited) == Some(true)
    }

    pub(crate) fn next_wanted(&self) -> Option<Scope> {
        self.0.lock().iter().find(|table| table.is_awaited).map(|table| table.scope.clone())
    }

    pub(crate) fn set(&self, scope: &Scope, references: Arc<References>) {
        self.with(scope, |table| table.references = Some(references));
    }

    pub(crate) fn finish(&self, scope: &Scope) {
        self.with(scope, |table| table.is_awaited = false);
    }
}
