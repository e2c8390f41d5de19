//! Whether the cluster has every document that a catalog counts on.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fathom_error::Result;
use fathom_opensearch::Collection;
use parking_lot::Mutex;
use roaring::RoaringBitmap;
use serde_json::{Value, json};

use super::catalog::Catalog;
use super::root::Root;
use super::search::dsl::{self, Buckets, Condition};

/// How often a process that stays in use makes sure that the cluster still has all documents.
const INTERVAL: Duration = Duration::from_secs(60);

/// The last count that found all documents. An update counts those that it adds.
#[derive(Default)]
pub(super) struct Inventory(Mutex<Option<Count>>);

#[derive(Clone, Copy)]
struct Count {
    identity: u64,
    edition: u64,
    time: Instant,
}

impl Inventory {
    /// Counts, and says whether nothing is lost. `catalog` is that of `root`.
    pub(super) fn take(
        &self,
        collection: &Collection,
        root: &Root,
        catalog: &Catalog,
    ) -> Result<bool> {
        let count = Count { identity: root.identity, edition: root.edition, time: Instant::now() };
        let layers: u64 = catalog.layers().map(|(_, documents)| u64::from(documents)).sum();
        let found = dsl::count(collection, Condition::numbers("owner", numbers(catalog)))?;
        let is_whole = found == catalog.holdings.documents() + layers;
        *self.0.lock() = is_whole.then_some(count);
        Ok(is_whole)
    }

    pub(super) fn is_recent(&self, root: &Root) -> bool {
        self.0.lock().is_some_and(|it| it.identity == root.identity && it.time.elapsed() < INTERVAL)
    }

    /// Whether `root` is the outcome of updates since a recent count.
    pub(super) fn is_followed_by(&self, root: &Root) -> bool {
        self.is_recent(root) && self.0.lock().is_some_and(|it| it.edition != root.edition)
    }
}

/// The numbers of all documents that `catalog` counts on.
pub(super) fn numbers(catalog: &Catalog) -> RoaringBitmap {
    let mut numbers = catalog.holdings.numbers();
    numbers.extend(catalog.layers().map(|(number, _)| number));
    numbers
}

/// The numbers of the files, vocabularies and layers that lack any of their documents.
pub(super) fn incomplete(collection: &Collection, catalog: &Catalog) -> Result<RoaringBitmap> {
    let of_files = catalog.files().flat_map(|file| catalog.stored(file).holdings());
    let expected = Vec::from_iter(of_files.chain(catalog.layers()).collect::<BTreeMap<_, _>>());
    let mut incomplete = RoaringBitmap::new();
    for batch in expected.chunks(dsl::MOST_BUCKETS) {
        #[derive(serde::Deserialize)]
        struct Counts {
            owners: Buckets,
        }
        let query = Condition::numbers("owner", batch.iter().map(|&(number, _)| number).collect());
        let counts: Counts =
            dsl::aggregate(collection, query, json!({ "owners": dsl::values_of("owner") }))?;
        let found: BTreeMap<_, _> =
            counts.owners.buckets.iter().map(|it| (it.key, it.doc_count)).collect();
        let is_short =
            |&&(number, count): &&(u32, u32)| found.get(&number.into()) != Some(&count.into());
        incomplete.extend(batch.iter().filter(is_short).map(|&(number, _)| number));
    }
    Ok(incomplete)
}

/// The greatest number that any document has.
pub(super) fn last_number(collection: &Collection) -> Result<Option<u32>> {
    collection.refresh()?;
    let greatest = json!({ "last": { "max": { "field": "owner" } } });
    let found: Value = dsl::aggregate(collection, Condition::Always, greatest)?;
    Ok(found["last"]["value"].as_f64().map(|number| number as u32))
}
