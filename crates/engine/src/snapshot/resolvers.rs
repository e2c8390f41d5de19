//! What navigation has learnt of a snapshot.

use std::collections::VecDeque;
use std::sync::Arc;

use fathom_resolve::Resolver;
use fathom_store::Scope;
use parking_lot::Mutex;

/// For how many scopes what was learnt is kept.
const MOST_SCOPES: usize = 8;

/// A scope, and the paths of the files in memory that are added to it.
type Key = (Scope, Vec<String>);

/// The resolvers of the scopes that were used last. What one has learnt answers for no other scope.
/// They share the index's cache of files, which is only asked for what a scope has listed.
#[derive(Default)]
pub(crate) struct Resolvers(Mutex<VecDeque<(Key, Arc<Resolver>)>>);

impl Resolvers {
    pub(crate) fn of(&self, key: Key, make: impl FnOnce() -> Resolver) -> Arc<Resolver> {
        let mut resolvers = self.0.lock();
        let known = resolvers.iter().position(|(known, _)| *known == key);
        let resolver = match known.and_then(|index| resolvers.remove(index)) {
            Some((_, resolver)) => resolver,
            None => Arc::new(make()),
        };
        resolvers.truncate(MOST_SCOPES - 1);
        resolvers.push_front((key, Arc::clone(&resolver)));
        resolver
    }
}
