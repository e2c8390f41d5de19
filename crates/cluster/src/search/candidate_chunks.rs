//! Asks the cluster in which chunks of some files each clause may match.

use std::collections::BTreeMap;
use std::ops::Range;

use fathom_error::Result;
use fathom_store::{BlobHits, CandidateChunks, Clause, FileId, MatchTier, Reading};
use foldhash::HashMap;
use parking_lot::Mutex;
use roaring::RoaringBitmap;
use serde::Deserialize;
use serde_json::{Map, json};

use super::dsl::{self, Buckets, Condition};
use super::probe::Probe;
use super::question;
use crate::Fault;
use crate::mapping::{CHUNK_BITS, CHUNK_ID};
use crate::reader::ClusterReader;

/// In files. A batch's first chunks fit one request, and all its chunks usually fit the cache.
const BATCH_LENGTH: usize = 500;

pub(super) struct ClusterCandidateChunks<'a> {
    reader: &'a ClusterReader,
    clauses: Vec<Clause>,
    probes: Vec<Probe>,
    /// By clause, whether a chunk that may match does.
    are_exact: Vec<bool>,
    known: Mutex<HashMap<FileId, Known>>,
}

/// What the cluster has said of one file.
#[derive(Default)]
struct Known {
    tier: MatchTier,
    /// By clause, for those that may match; rising.
    chunks: BTreeMap<usize, Vec<usize>>,
    /// Whether some clause lists all the file's chunks, since the cluster would not list so many.
    is_rough: bool,
}

/// One request, or as many as the cluster's limits make of it.
pub(super) struct ChunkRequest<'a> {
    /// The numbers of the files.
    pub(super) files: &'a RoaringBitmap,
    /// `files` as a condition, if one is at hand.
    pub(super) numbers: Option<&'a Condition>,
    /// Files that fail this condition are left out.
    pub(super) restriction: &'a Condition,
    pub(super) wants_tier: bool,
}

#[derive(Deserialize)]
struct Findings {
    files: Buckets,
    chunks: Option<ByClause>,
}

#[derive(Deserialize)]
struct ByClause {
    clauses: Keyed,
}

#[derive(Deserialize)]
struct Keyed {
    buckets: BTreeMap<usize, Ids>,
}

#[derive(Deserialize)]
struct Ids {
    ids: Buckets,
}

impl Findings {
    /// The whole length of the longest list that the cluster has cut short, if it has cut any.
    fn longest_cut_list(&self) -> Option<u64> {
        let of_chunks = self.chunks.iter().flat_map(|it| it.clauses.buckets.values());
        let lists = of_chunks.map(|it| &it.ids).chain([&self.files]);
        let left_out = lists.map(|list| list.sum_other_doc_count).filter(|&count| count > 0);
        left_out.max().map(|count| count + dsl::MOST_BUCKETS as u64)
    }
}

impl<'a> ClusterCandidateChunks<'a> {
    pub(super) fn new(reader: &'a ClusterReader, clauses: &[Clause], probes: Vec<Probe>) -> Self {
        let are_exact = probes.iter().map(Probe::is_exact).collect();
        ClusterCandidateChunks {
            reader,
            clauses: clauses.to_vec(),
            probes,
            are_exact,
            known: Mutex::default(),
        }
    }

    pub(super) fn probes(&self) -> &[Probe] {
        &self.probes
    }

    /// Gives the files that meet the restriction, rising, and remembers their candidate chunks.
    pub(super) fn pull(&self, chunk_request: &ChunkRequest<'_>) -> Result<Vec<FileId>> {
        let mut found = HashMap::default();
        if *chunk_request.restriction != Condition::Never && !chunk_request.files.is_empty() {
            self.divide(chunk_request, 0..self.clauses.len(), &mut found)?;
        }
        let mut files: Vec<FileId> = found.keys().copied().collect();
        files.sort_unstable();
        self.known.lock().extend(found);
        Ok(files)
    }

    fn divide(
        &self,
        chunk_request: &ChunkRequest<'_>,
        clauses: Range<usize>,
        found: &mut HashMap<FileId, Known>,
    ) -> Result<()> {
        let findings = match self.ask(chunk_request, clauses.clone()) {
            Err(error) if Fault::is_too_large(&error) && clauses.len() > 1 => {
                let middle = clauses.start.midpoint(clauses.end);
                self.divide(chunk_request, clauses.start..middle, found)?;
                return self.divide(chunk_request, middle..clauses.end, found);
            }
            findings => findings?,
        };
        let Some(longest) = findings.longest_cut_list().filter(|_| chunk_request.files.len() > 1)
        else {
            return self.note(findings, found);
        };
        // Files differ in their numbers of chunks, so each part is to fill half of a list.
        let parts = (2 * longest).div_ceil(dsl::MOST_BUCKETS as u64);
        let numbers = Vec::from_iter(chunk_request.files);
        for part in numbers.chunks(numbers.len().div_ceil(parts as usize)) {
            let files = &part.iter().collect();
            let of_part = ChunkRequest { files, numbers: None, ..*chunk_request };
            self.divide(&of_part, clauses.clone(), found)?;
        }
        Ok(())
    }

    fn ask(&self, chunk_request: &ChunkRequest<'_>, clauses: Range<usize>) -> Result<Findings> {
        let listed = || Condition::numbers("file", chunk_request.files.clone());
        let filter = Condition::all([
            chunk_request.numbers.cloned().unwrap_or_else(listed),
            chunk_request.restriction.clone(),
        ]);
        let probed = clauses.clone().map(|index| (&self.clauses[index], &self.probes[index]));
        let tier = chunk_request.wants_tier.then(|| question::tier(probed)).flatten();

        let mut aggregations = json!({ "files": dsl::values_of("file") });
        if tier.is_some() {
            aggregations["files"]["aggs"] = json!({ "metric": { "max": { "script": "_score" } } });
        }
        let asked = clauses.filter(|&index| self.probes[index].possible != Condition::Never);
        let filters: Map<_, _> =
            asked.map(|index| (index.to_string(), json!(self.probes[index].possible))).collect();
        if !filters.is_empty() {
            let by_clause = json!({
                "filters": { "filters": filters },
                "aggs": { "ids": dsl::values_of(CHUNK_ID) },
            });
            aggregations["chunks"] =
                json!({ "nested": { "path": "chunks" }, "aggs": { "clauses": by_clause } });
        }
        let query = question::scored(filter, tier.as_slice()).into();
        self.reader.ask(|collection| dsl::aggregate(collection, query, aggregations))
    }

    fn note(&self, findings: Findings, found: &mut HashMap<FileId, Known>) -> Result<()> {
        let catalog = &self.reader.catalog;
        let numbers = Vec::from_iter(findings.files.buckets.iter().map(|bucket| bucket.key));
        let files: HashMap<u64, FileId> =
            numbers.iter().copied().zip(self.reader.numbered(&numbers)?).collect();
        let file = |number| {
            let file = files.get(&number).copied();
            file.ok_or_else(|| dsl::unintelligible(self.reader.store.collection()))
        };
        for bucket in findings.files.buckets {
            let known = found.entry(file(bucket.key)?).or_default();
            known.tier =
                known.tier.max(question::tier_in(bucket.metric.map_or(0.0, |it| it.value)));
        }
        for (clause, Ids { mut ids }) in
            findings.chunks.into_iter().flat_map(|it| it.clauses.buckets)
        {
            ids.buckets.sort_unstable_by_key(|bucket| bucket.key);
            for own in ids.buckets.chunk_by(|a, b| a.key >> CHUNK_BITS == b.key >> CHUNK_BITS) {
                let file = file(own[0].key >> CHUNK_BITS)?;
                let known = found.entry(file).or_default();
                let chunks = match ids.sum_other_doc_count {
                    0 => {
                        own.iter().map(|bucket| (bucket.key % (1 << CHUNK_BITS)) as usize).collect()
                    }
                    _ => self.all_chunks(file),
                };
                known.is_rough |= ids.sum_other_doc_count > 0;
                if self
                    .clauses
                    .get(clause)
                    .is_some_and(|it| it.applies_to(catalog.facts(file).language))
                {
                    known.chunks.insert(clause, chunks);
                }
            }
        }
        Ok(())
    }

    /// The file must have been pulled with its match tier.
    pub(super) fn evidence(&self, clause: usize, file: FileId) -> BlobHits {
        let all_chunks = self.reader.catalog.stored(file).chunk_count();
        let evidence = |known: &Known| BlobHits {
            chunks: known.chunks.get(&clause).map_or(0, Vec::len),
            all_chunks,
            tier: known.tier,
        };
        self.known.lock().get(&file).map(evidence).unwrap_or_default()
    }

    fn all_chunks(&self, file: FileId) -> Vec<usize> {
        (0..self.reader.catalog.stored(file).chunk_count()).collect()
    }

    /// The chunks of a file that are likely to be read.
    fn wanted(&self, file: FileId, reading: Reading) -> Vec<(FileId, usize)> {
        let most = match reading {
            Reading::UpToFirstMatch => 3,
            Reading::FirstLines => 11,
            Reading::AllLines => usize::MAX,
        };
        let is_read = |&clause: &usize| match reading {
            Reading::UpToFirstMatch => self.verdict(clause, file).is_none(),
            _ => self.clauses[clause].boost.is_some() || self.verdict(clause, file).is_none(),
        };
        let read = (0..self.clauses.len()).filter(is_read);
        let mut chunks: Vec<usize> =
            read.flat_map(|it| self.chunks(it, file).into_iter().take(most)).collect();
        chunks.sort_unstable();
        chunks.dedup();
        chunks.into_iter().map(|chunk| (file, chunk)).collect()
    }
}

impl CandidateChunks for ClusterCandidateChunks<'_> {
    fn chunks(&self, clause: usize, file: FileId) -> Vec<usize> {
        match self.known.lock().get(&file) {
            Some(known) => known.chunks.get(&clause).cloned().unwrap_or_default(),
            None if self.clauses[clause].applies_to(self.reader.catalog.facts(file).language) => {
                self.all_chunks(file)
            }
            None => Vec::new(),
        }
    }

    fn verdict(&self, clause: usize, file: FileId) -> Option<bool> {
        let known = self.known.lock();
        let known = known.get(&file)?;
        let is_possible = known.chunks.contains_key(&clause);
        (!is_possible || self.are_exact[clause] && !known.is_rough).then_some(is_possible)
    }

    fn prepare(&self, files: &[FileId], reading: Reading) -> Result<()> {
        if self.clauses.is_empty() {
            return Ok(());
        }
        let is_new = |file: &FileId| !self.known.lock().contains_key(file);
        let new = self.reader.catalog.numbers(files.iter().copied().filter(is_new));
        self.pull(&ChunkRequest {
            files: &new,
            numbers: None,
            restriction: &Condition::Always,
            wants_tier: false,
        })?;
        self.reader.cache_chunks(files.iter().flat_map(|&file| self.wanted(file, reading)))
    }

    fn batch_length(&self) -> usize {
        BATCH_LENGTH
    }
}
