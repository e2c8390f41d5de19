//! The references that have been resolved ahead for the scopes of a snapshot.

use std::sync::Arc;
use std::time::{Duration, Instant};

use fathom_resolve::References;
use fathom_store::Scope;
use parking_lot::Mutex;

/// For how many scopes references are made. In the others, every name is resolved on demand.
const MOST_SCOPES: usize = 4;
/// After so long without use, they make way for others and are not carried over an update.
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

    /// Does nothing if `scope` has a table, or there is no room.
    fn add(&self, scope: &Scope, is_awaited: bool, used: Instant) {
        let mut tables = self.0.lock();
        tables
            .retain(|table| table.scope.projects.is_none() || table.used.elapsed() < LONGEST_REST);
        // The whole index comes first, since the others start from its references.
        let is_whole = scope.projects.is_none();
        if (is_whole || tables.len() < MOST_SCOPES) && tables.iter().all(|it| it.scope != *scope) {
            let table = Table { scope: scope.clone(), references: None, is_awaited, used };
            let place = if is_whole { 0 } else { tables.len() };
            tables.insert(place, table);
        }
    }

    pub(crate) fn has(&self, scope: &Scope) -> bool {
        self.with(scope, |_| ()).is_some()
    }

    pub(crate) fn of(&self, scope: &Scope) -> Option<Arc<References>> {
        self.with(scope, |table| table.references.clone())?
    }

    pub(crate) fn want(&self, scope: &Scope, are_useful: impl FnOnce() -> bool) {
        if self.with(scope, |table| table.used = Instant::now()).is_none() {
            self.add(scope, are_useful(), Instant::now());
        }
    }

    /// Wants what `earlier` has for `scope`. That lets go of it, since an earlier snapshot may be held
    /// for long.
    pub(crate) fn inherit(&self, earlier: &ReferenceTables, scope: &Scope) {
        let used = earlier.with(scope, |table| {
            table.references = None;
            table.used
        });
        if let Some(used) = used.filter(|used| used.elapsed() < LONGEST_REST) {
            self.add(scope, true, used);
        }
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
