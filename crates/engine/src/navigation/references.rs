//! Resolves references ahead of the questions, and carries them from one snapshot to the next.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use fathom_resolve::{References, Result};
use fathom_store::Scope;
use rayon::ThreadPoolBuilder;

use super::corpus::Files;
use super::{Options, unboxed};
use crate::{CancellationToken, Snapshot};

/// The resolver nests deeply.
const STACK_BYTES: usize = 8 << 20;
const MOST_THREADS: usize = 8;
/// No request reserves the memory for reading a file, so longer ones are left to those that ask.
const LONGEST_FILE: usize = 4 << 20;
/// Each update costs a pass over the files of a view that has references.
const MOST_FILES: usize = 400_000;

/// Resolves the widely used names of C and C++ for a process that answers many questions. Their
/// uses and callers are then listed without reading their files. No answer depends on it.
#[derive(Default)]
pub struct ReferenceKeeper {
    /// The newest references of each scope, with the view that they are of.
    newest: Vec<(Snapshot, Arc<References>)>,
}

impl ReferenceKeeper {
    /// Makes the references that views of `snapshot`, which must be the whole index, have come to
    /// [want](Snapshot::want_references). It redoes only what the changes since the last call bear
    /// on, with half of the cores. Once it is cancelled it ends, and the next call goes on.
    pub fn follow(
        &mut self,
        snapshot: &Snapshot,
        cancellation: CancellationToken,
    ) -> crate::Result<()> {
        let tables = &snapshot.shared.references;
        self.newest.retain(|(view, _)| {
            if Arc::ptr_eq(&view.shared, &snapshot.shared) {
                return tables.has(&view.scope);
            }
            tables.inherit(&view.shared.references, &view.scope);
            tables.is_awaited(&view.scope)
        });
        let options = Options { cancellation, ..Options::default() };
        while let Some(scope) =
            tables.next_wanted().filter(|_| !options.cancellation.is_cancelled())
        {
            let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
            let pool = ThreadPoolBuilder::new().num_threads((cores / 2).clamp(1, MOST_THREADS));
            let pool = pool.stack_size(STACK_BYTES).thread_name(|_| "references".to_owned());
            let view = snapshot.in_scope(scope.clone());
            let made = pool.build().map_err(Into::into);
            let made = made.and_then(|pool| {
                let make = AssertUnwindSafe(|| pool.install(|| self.make(&view, &options)));
                catch_unwind(make).unwrap_or_else(|_| Err("the resolver panicked".into()))
            });
            if !options.cancellation.is_cancelled() {
                // After a failure, the next snapshot tries again.
                tables.finish(&scope);
                made.map_err(unboxed)?;
            }
        }
        Ok(())
    }

    fn make(&mut self, view: &Snapshot, options: &Options) -> Result<()> {
        let files = Files::of(view);
        let of_scope = |scope: &Scope| self.newest.iter().find(|(it, _)| it.scope == *scope);
        let earlier = of_scope(&view.scope).or_else(|| of_scope(&Scope::default()));
        let macros = &view.reader.source_meta()?.macros;
        // The earlier snapshot may be damaged, or deleted from its cluster.
        let carried = earlier
            .filter(|(earlier, _)| {
                earlier.reader.source_meta().is_ok_and(|it| it.macros == *macros)
            })
            .and_then(|(earlier, it)| it.carried_over(&Files::of(earlier), &files).ok());
        let mut references = carried.map_or_else(|| References::new(&files), Ok)?;
        self.publish(view, references.clone())?;
        let cache = &view.shared.caches.parsed_files;
        let is_too_long = |file| files.size_of(file).is_ok_and(|size| size > LONGEST_FILE);
        let completed =
            files.until_stopped(options, |_| references.complete(&files, cache, is_too_long));
        let references = self.publish(view, references)?;
        if completed?.is_some() {
            files.until_stopped(options, |session| session.prepare_headers(&references))?;
        }
        Ok(())
    }

    fn publish(&mut self, view: &Snapshot, references: References) -> Result<Arc<References>> {
        view.reader.check()?;
        let references = Arc::new(references);
        view.shared.references.set(&view.scope, Arc::clone(&references));
        self.newest.retain(|(it, _)| it.scope != view.scope);
        self.newest.push((view.clone(), Arc::clone(&references)));
        Ok(references)
    }
}

impl Snapshot {
    /// Asks a [`ReferenceKeeper`] for the references of this view, if it has enough code to gain
    /// from them. A question that had to read many files does so too.
    pub fn want_references(&self) {
        if self.overlay.is_none() && self.scope.revisions == Scope::default().revisions {
            self.shared.references.want(&self.scope, || {
                let files = self.reader.files_under("", &self.scope);
                self.reader.file_count(&self.scope).is_ok_and(|count| count <= MOST_FILES)
                    && References::are_useful(files.map(|it| self.reader.facts(it.0).language))
            });
        }
    }

    /// Whether references are wanted for this view, and not made yet.
    pub fn awaits_references(&self) -> bool {
        self.shared.references.is_awaited(&self.scope)
    }

    /// How many files of this view have their references resolved.
    pub fn files_with_references(&self) -> usize {
        self.shared.references.of(&self.scope).map_or(0, |it| it.file_count())
    }
}
