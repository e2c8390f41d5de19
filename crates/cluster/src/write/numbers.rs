//! Gives out document numbers, and takes back the documents that nothing names.
//!
//! A number is written down in the root before any document has it. So whatever a killed indexer
//! leaves is found again, and since no number is used twice, a late write harms nothing.

use std::ops::Range;

use fathom_error::Result;
use fathom_opensearch::Collection;
use parking_lot::Mutex;
use roaring::{MultiOps, RoaringBitmap};
use serde_json::json;

use crate::root::{Garbage, Lease, Root, now};
use crate::search::dsl::{self, Condition};
use crate::{Fault, inventory};

const FIRST_LEASE: u32 = 64;
const LONGEST_LEASE: u32 = 16_384;
/// An indexer that has taken no numbers for so long counts as dead.
const LEASE_SECONDS: u64 = 6 * 60 * 60;
/// Bitmap queries take 32-bit signed integers.
const LAST_NUMBER: u32 = i32::MAX as u32;

/// The document numbers that one update has leased.
pub(super) struct Numbers {
    collection: Collection,
    writer: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    free: Range<u32>,
    taken: RoaringBitmap,
}

impl Numbers {
    pub(super) fn new(collection: Collection) -> Numbers {
        Numbers { collection, writer: fastrand::u64(..), state: Mutex::default() }
    }

    pub(super) fn take(&self) -> Result<u32> {
        let mut state = self.state.lock();
        if state.free.is_empty() {
            let length = (4 * state.taken.len()).clamp(FIRST_LEASE.into(), LONGEST_LEASE.into());
            state.free =
                Root::amend(&self.collection, |root| self.lease(root, length as u32, &state))?;
        }
        let number = state.free.start;
        state.free.start += 1;
        state.taken.insert(number);
        Ok(number)
    }

    fn lease(&self, root: &mut Root, length: u32, state: &State) -> Result<Range<u32>> {
        self.check(root, state)?;
        let end = root.next_number.checked_add(length).filter(|&end| end <= LAST_NUMBER);
        let numbers =
            root.next_number..end.ok_or_else(|| Fault::Exhausted(self.collection.to_string()))?;
        root.next_number = numbers.end;
        root.leases.push(Lease { writer: self.writer, numbers: numbers.clone(), renewed: 0 });
        for lease in root.leases.iter_mut().filter(|lease| lease.writer == self.writer) {
            lease.renewed = now();
        }
        Ok(numbers)
    }

    fn check(&self, root: &Root, state: &State) -> Result<()> {
        if state.taken.is_empty() || root.leases.iter().any(|lease| lease.writer == self.writer) {
            return Ok(());
        }
        Err(Fault::Expired(self.collection.to_string()).into())
    }

    /// Ends the leases, and gives the numbers that were taken.
    pub(super) fn settle(&self, root: &mut Root) -> Result<RoaringBitmap> {
        let state = self.state.lock();
        self.check(root, &state)?;
        root.leases.retain(|lease| lease.writer != self.writer);
        if root.next_number == state.free.end {
            root.next_number = state.free.start;
        }
        Ok(state.taken.clone())
    }

    /// Says that the root which [`settle`](Self::settle) changed has been written.
    pub(super) fn forget(&self) {
        *self.state.lock() = State::default();
    }
}

impl Drop for Numbers {
    /// Gives up the leases. If that fails, they run out.
    fn drop(&mut self) {
        if !self.state.lock().taken.is_empty() {
            let _ = Root::amend(&self.collection, |root| {
                let taken = self.settle(root)?;
                discard(root, taken, 0, now());
                Ok(())
            });
        }
    }
}

/// The root, after writing the first if there is none. Documents that have outlived an earlier one
/// become garbage, and keep their numbers.
pub(super) fn founded_root(collection: &Collection) -> Result<Root> {
    let seen = Root::read(collection)?;
    if seen.version.is_some() {
        return Ok(seen.root);
    }
    let last_orphan = inventory::last_number(collection)?;
    Root::amend(collection, |root| {
        if let Some(last) = last_orphan.filter(|_| root.next_number == 0) {
            root.next_number = last + 1;
            discard(root, unclaimed(root), 0, now());
        }
        Ok(root.clone())
    })
}

/// The numbers that have been given out, but for those of parts and of updates under way.
pub(super) fn unclaimed(root: &Root) -> RoaringBitmap {
    let mut numbers = RoaringBitmap::new();
    numbers.insert_range(..root.next_number);
    for lease in &root.leases {
        numbers.remove_range(lease.numbers.clone());
    }
    let layers = root.parts.values().flat_map(|listed| listed.layers());
    numbers - layers.map(|layer| layer.number).collect::<RoaringBitmap>()
}

/// Notes that documents which `generation` can do without may be deleted at the time `due`.
pub(super) fn discard(root: &mut Root, numbers: RoaringBitmap, generation: u64, due: u64) {
    if !numbers.is_empty() {
        root.garbage.push(Garbage { generation, due, numbers: dsl::encode(numbers) });
    }
}

/// Deletes what is due, and all that the generation `purged` can do without. `known` spares an
/// update with nothing to delete from asking.
pub(super) fn collect(collection: &Collection, known: &Root, purged: Option<u64>) -> Result<()> {
    let time = now();
    let has_run_out = |lease: &Lease| lease.renewed.saturating_add(LEASE_SECONDS) <= time;
    let is_due = |garbage: &&Garbage| garbage.due <= time || Some(garbage.generation) <= purged;
    if !known.leases.iter().any(has_run_out) && !known.garbage.iter().any(|it| is_due(&it)) {
        return Ok(());
    }
    // Readers must be able to tell that their generation is going before any of it has gone.
    let due = Root::amend(collection, |root| {
        let mut abandoned = RoaringBitmap::new();
        for lease in root.leases.extract_if(.., |lease| has_run_out(lease)) {
            abandoned.insert_range(lease.numbers);
        }
        discard(root, abandoned, 0, time);
        let due: Vec<Garbage> = root.garbage.iter().filter(is_due).cloned().collect();
        root.oldest_whole = due.iter().map(|it| it.generation).fold(root.oldest_whole, u64::max);
        Ok(due)
    })?;
    let numbers = due.iter().filter_map(|garbage| dsl::decode(&garbage.numbers));
    // What was never published has never been made searchable.
    collection.refresh()?;
    collection.delete_matching(&json!(Condition::numbers("owner", numbers.union())))?;
    Root::amend(collection, |root| {
        root.garbage.retain(|garbage| !due.contains(garbage));
        Ok(())
    })
}
