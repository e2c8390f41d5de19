//! Reads the cache.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use foldhash::HashMap;
use quick_cache::sync::Cache;

use super::codec::Decoder;
use super::segment::{RENAMES, Segment, hash_id};
use super::{Cursor, DECODING, Graph, Manifest, Order, Touch, get_or_load};
use crate::git::Mailmap;
use crate::{Change, Commit, Error, Result, Scan, Tag};

/// For how many revisions the order of the commits is kept.
const MAX_ORDERS: usize = 4;

/// By path, each commit that moved a file there and the path that it had, the oldest first.
pub type Renames = HashMap<String, Vec<(u32, String)>>;

/// The cached commits at one moment, numbered from 0 with parents first.
pub struct History {
    pub(crate) manifest: Manifest,
    pub(super) segments: Vec<Arc<Segment>>,
    edition: OnceLock<u64>,
    mailmap: OnceLock<Mailmap>,
    graph: OnceLock<Graph>,
    heads: OnceLock<Vec<u32>>,
    /// By tip; `None` is the checkout.
    orders: Cache<Option<u32>, Arc<Order>>,
    tagged: OnceLock<Vec<Option<u32>>>,
    renames: OnceLock<Renames>,
    /// The same by the old path, each with the new one.
    renames_by_source: OnceLock<Renames>,
}

impl History {
    pub(super) fn new(manifest: Manifest, segments: Vec<Arc<Segment>>) -> History {
        History {
            manifest,
            segments,
            edition: OnceLock::new(),
            mailmap: OnceLock::new(),
            graph: OnceLock::new(),
            heads: OnceLock::new(),
            orders: Cache::new(MAX_ORDERS),
            tagged: OnceLock::new(),
            renames: OnceLock::new(),
            renames_by_source: OnceLock::new(),
        }
    }

    /// An empty history with a numbering of its own.
    pub(crate) fn fresh(basis: String) -> History {
        use std::hash::{BuildHasher, RandomState};
        let numbering = RandomState::new().hash_one(());
        let manifest = Manifest { numbering, basis, decoding: DECODING, ..Manifest::default() };
        History::new(manifest, Vec::new())
    }

    /// While this stays the same, updates only add numbers, and authors keep their names.
    pub fn epoch(&self) -> u64 {
        self.manifest.numbering
            ^ u64::from(crc32fast::hash(self.manifest.settings.mailmap.as_bytes()))
    }

    /// While this stays the same, each number names the same commit.
    pub fn numbering(&self) -> u64 {
        self.manifest.numbering
    }

    /// Changes when a partial clone has fetched objects.
    pub fn objects(&self) -> String {
        self.manifest.objects()
    }

    /// Changes whenever a log or a blame may.
    pub fn edition(&self) -> u64 {
        *self.edition.get_or_init(|| {
            let Manifest { numbering, scan, settings, .. } = &self.manifest;
            let state = serde_json::to_vec(&(numbering, scan, settings)).unwrap_or_default();
            let hash = blake3::hash(&state);
            u64::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
        })
    }

    pub fn count(&self) -> u32 {
        self.segments.last().map_or(0, |segment| segment.numbers.end)
    }

    pub fn number(&self, id: &str) -> Result<Option<u32>> {
        let id = hash_id(id);
        self.segments.iter().rev().find_map(|segment| segment.number(&id).transpose()).transpose()
    }

    pub fn commit(&self, number: u32) -> Result<Commit> {
        self.cursor().commit(number)
    }

    /// Many commits, faster than one by one.
    pub fn commits(&self, numbers: Range<u32>) -> impl Iterator<Item = Result<Commit>> {
        let mut cursor = self.cursor();
        numbers.map(move |number| cursor.commit(number))
    }

    /// Sorted by path.
    pub fn changes(&self, number: u32) -> Result<Vec<Change>> {
        self.cursor().changes(number)
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(self)
    }

    /// When a commit was authored, in seconds since 1970. Cheap.
    pub fn authored(&self, number: u32) -> Result<i64> {
        self.graph()?.authored(number).ok_or_else(|| unknown(number))
    }

    /// The commits that the commit `tip` reaches, or else the checkout. Rewritten ones stay cached.
    pub fn reachable(&self, tip: Option<u32>) -> Result<FixedBitSet> {
        let (graph, count) = (self.graph()?, self.count());
        let mut reached = FixedBitSet::with_capacity(count as usize);
        let tips = if tip.is_some() { tip.as_slice() } else { self.heads()? };
        tips.iter().for_each(|&tip| graph.mark_ancestors(tip, &mut reached));
        Ok(reached)
    }

    /// Whether it is of a partial clone, which lacks objects by design.
    pub(crate) fn is_partial(&self) -> bool {
        self.manifest.settings.fetched > 0
    }

    /// The commits whose changes are unknown, since a partial clone lacks their trees.
    pub fn without_trees(&self) -> impl Iterator<Item = u32> {
        self.manifest.without_trees.iter().cloned().flatten()
    }

    /// Whether the commit is one of [those](History::without_trees).
    pub fn lacks_trees(&self, number: u32) -> bool {
        self.manifest.without_trees.iter().any(|numbers| numbers.contains(&number))
    }

    /// Whether the log of a path as of `tip` could lack commits.
    pub fn reaches_missing_trees(&self, tip: Option<u32>) -> Result<bool> {
        if self.manifest.without_trees.is_empty() {
            return Ok(false);
        }
        let order = self.order(tip)?;
        Ok(self.without_trees().any(|number| order.rank(number).is_some()))
    }

    pub fn renames(&self) -> Result<&Renames> {
        get_or_load(&self.renames, || {
            let mut renames = Renames::default();
            for segment in &self.segments {
                let block = segment.blocks.get(RENAMES)?;
                let rename = |it: &mut Decoder| Ok((it.number()?, it.string()?, it.string()?));
                for (number, from, to) in Decoder::new(&block).all(rename)? {
                    renames.entry(to).or_default().push((number, from));
                }
            }
            Ok(renames)
        })
    }

    /// Each commit that moved a file away from `path`, with the path that it got.
    pub(crate) fn renames_from(&self, path: &str) -> Result<&[(u32, String)]> {
        let by_source = get_or_load(&self.renames_by_source, || {
            let mut by_source = Renames::default();
            for (to, renames) in self.renames()? {
                for (number, from) in renames {
                    by_source.entry(from.clone()).or_default().push((*number, to.clone()));
                }
            }
            Ok(by_source)
        })?;
        Ok(by_source.get(path).map_or(&[], Vec::as_slice))
    }

    pub(crate) fn scan(&self) -> Result<&Scan> {
        self.manifest.scan.as_ref().ok_or(Error::NotBuilt)
    }

    pub(crate) fn mailmap(&self) -> &Mailmap {
        self.mailmap.get_or_init(|| Mailmap::parse(&self.manifest.settings.mailmap))
    }

    pub(crate) fn graph(&self) -> Result<&Graph> {
        get_or_load(&self.graph, || Graph::load(&self.segments))
    }

    pub(crate) fn heads(&self) -> Result<&Vec<u32>> {
        get_or_load(&self.heads, || {
            self.scan()?.heads.iter().filter_map(|id| self.number(id).transpose()).collect()
        })
    }

    pub(crate) fn newest_head(&self) -> Result<Option<u32>> {
        match self.heads()?[..] {
            [head] => Ok(Some(head)),
            _ => Ok(self.order(None)?.commits.first().copied()),
        }
    }

    /// What `tip` reaches, or else the checkout.
    pub(crate) fn order(&self, tip: Option<u32>) -> Result<Arc<Order>> {
        let (graph, heads) = (self.graph()?, self.heads()?);
        let tip = tip.filter(|&tip| *heads != [tip]);
        let tips = if tip.is_some() { tip.as_slice() } else { heads };
        self.orders.get_or_insert_with(&tip, || Ok(Arc::new(graph.order(tips))))
    }

    /// The tags of cached commits, with their numbers.
    pub(crate) fn tags(&self) -> Result<impl Iterator<Item = (&Tag, u32)>> {
        let tags = &self.scan()?.tags;
        let load = || tags.iter().map(|tag| self.number(&tag.commit)).collect();
        let numbers = get_or_load(&self.tagged, load)?;
        Ok(tags.iter().zip(numbers).filter_map(|(tag, &number)| Some((tag, number?))))
    }

    /// What commits did to the file or folder `key`, by rising commit number.
    pub(crate) fn touches(&self, key: &str) -> Result<Vec<Touch>> {
        let mut touches = Vec::new();
        for segment in &self.segments {
            touches.extend(segment.touches(key)?);
        }
        Ok(touches)
    }

    /// The [`touches`](History::touches) of many paths, far faster than one by one.
    pub(crate) fn touches_of_all<'a>(
        &self,
        keys: impl Iterator<Item = &'a str>,
    ) -> Result<HashMap<&'a str, Vec<Touch>>> {
        let mut keys: Vec<&str> = keys.collect();
        keys.sort_unstable();
        let mut all: HashMap<_, Vec<Touch>> = HashMap::default();
        for segment in &self.segments {
            for (key, touches) in segment.touches_of_all(&keys)? {
                all.entry(key).or_default().extend(touches);
            }
        }
        Ok(all)
    }
}

pub(super) fn unknown(number: u32) -> Error {
    Error::UnknownRevision(format!("#{number}"))
}
