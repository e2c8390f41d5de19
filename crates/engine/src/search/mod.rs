//! Searching: the store narrows and ranks, and content decides.

mod all_lines;
mod closeness;
mod facets;
mod last_words;
mod lines;
mod order;
mod verify;
mod versions;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fathom_error::CancellationToken;
use fathom_store::{Candidate, FileId, MatchTier, Reading, Selection};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::compile::{Compiled, Purpose, compile};
use crate::history::search::FileCommits;
use crate::history::{self, CommitMatch};
use crate::matching::{Document, LineOptions, SearchOptions};
use crate::{Error, ErrorKind, File, Query, Result, Snapshot};
use all_lines::WiderListing;
use closeness::Terms;
use order::Reranked;
use verify::{SearchVerifier, Verifier};

pub use all_lines::AllLines;
pub use facets::Facets;
pub use lines::Line;
pub(crate) use lines::describe as describe_line;

/// While an answer is made, it takes about this many times its weight in memory.
const MEMORY_PER_BYTE: usize = 3;

/// The files that match a query, in order.
pub struct Matches<'a> {
    snapshot: &'a Snapshot,
    compiled: Compiled,
    /// All its candidates are known to match.
    selection: Selection<'a>,
    history: history::search::Found<'a>,
    /// The start of the order, where content has a say in it.
    reranked: Option<Mutex<Reranked>>,
    /// The whole order, where several revisions are searched.
    versions: Option<versions::Versions>,
    wider_listing: Option<WiderListing>,
    is_complete: bool,
}

/// A file that matches, with its lines.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FileMatch {
    /// The file.
    pub file: File,
    /// The strongest relation that a searched word has to the file.
    pub relation: Relation,
    /// Rising, each once. Empty if only its path, language or project was asked about.
    pub lines: Vec<Line>,
    /// Whether [`LineOptions`] left out lines that match, or stopped before all were tried.
    pub has_more_lines: bool,
    /// Given if it has more lines and [`LineOptions::count_up_to`] is set.
    pub all_lines: Option<AllLines>,
    /// Its commits that the query finds, newest first, up to [`LineOptions::limit`].
    pub commits: Vec<CommitMatch>,
    /// How many of its commits the query finds, whatever the limit.
    pub commit_count: usize,
}

impl FileMatch {
    /// About how many bytes it takes in an answer.
    pub fn weight(&self) -> usize {
        let lines = self.lines.iter().map(Line::weight);
        let commits = self.commits.iter().map(CommitMatch::weight);
        self.file.weight() + lines.chain(commits).sum::<usize>()
    }
}

impl history::Entry {
    /// About how many bytes it takes in an answer.
    pub fn weight(&self) -> usize {
        const FACTS: usize = 512;
        let tags = self.tags.iter().map(|name| size_of::<String>() + name.len());
        FACTS + self.commit.message.len() + tags.sum::<usize>()
    }
}

/// What a word is to a file.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Relation {
    /// The file defines it.
    Definition,
    /// The file declares it, or uses it in code.
    Use,
    /// It stands in comments or strings only, or what was searched for is not one word.
    Text,
}

impl Relation {
    fn of(tier: MatchTier) -> Relation {
        match tier {
            MatchTier::TEXT => Relation::Text,
            _ if tier <= MatchTier::of(fathom_syntax::Kind::Prototype) => Relation::Use,
            _ => Relation::Definition,
        }
    }
}

fn run<'a>(snapshot: &'a Snapshot, query: &Query, options: &SearchOptions) -> Result<Matches<'a>> {
    let mut compiled = compile(snapshot, query, options, Purpose::Search)?;
    let history = history::search::run(snapshot, query, &mut compiled, options)?;
    let cancellation = &options.cancellation;
    let content_verifier = SearchVerifier { snapshot, compiled: &compiled, cancellation };
    let selection = snapshot.reader.select(&compiled.plan, &compiled.scope, &content_verifier)?;
    let (wider_listing, reranked) = (WiderListing::of(query, options), None);
    let mut matches = Matches {
        snapshot,
        compiled,
        selection,
        history,
        reranked,
        versions: None,
        wider_listing,
        is_complete: true,
    };

    let candidates = &matches.selection.candidates;
    let doubtful: Vec<FileId> =
        candidates.iter().filter(|file| !file.is_certain).map(|file| file.file).collect();
    let verify = |&file: &FileId| match matches.verifier(file, cancellation)?.holds() {
        Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
        verdict => verdict.map(Some),
    };
    let mut verdicts: Vec<Option<bool>> = Vec::with_capacity(doubtful.len());
    for batch in doubtful.chunks(matches.selection.candidate_chunks.batch_length()) {
        if !cancellation.is_cancelled() {
            matches.selection.candidate_chunks.prepare(batch, Reading::UpToFirstMatch)?;
        }
        verdicts.extend(batch.par_iter().map(verify).collect::<Result<Vec<_>>>()?);
    }
    matches.is_complete = verdicts.iter().all(Option::is_some);
    let mut verdicts = verdicts.into_iter();
    let candidates = &mut matches.selection.candidates;
    candidates.retain(|file| file.is_certain || verdicts.next() == Some(Some(true)));
    if options.order == crate::Order::Modified {
        let Matches { compiled, selection, .. } = &mut matches;
        history::recency::order_by_commit(snapshot, &compiled.scope.revisions, selection)?;
    }
    matches.start_reranking(cancellation)?;
    matches.group_versions()?;
    Ok(matches)
}

impl Matches<'_> {
    /// How many files match.
    pub fn total(&self) -> usize {
        self.selection.count()
    }

    /// False if [`SearchOptions::cancellation`] cut the search short. The files found do match, and
    /// there may be more. Also false if it [`lacks_history`](Matches::lacks_history).
    pub fn is_complete(&self) -> bool {
        self.is_complete && !self.lacks_history()
    }

    /// Whether the order goes by how close together several terms stand, before their relations.
    pub fn is_by_closeness(&self) -> bool {
        self.reranked.is_some()
    }

    /// Whether the query asks about history that has not been read, so that hits may be wrong
    /// or missing.
    pub fn lacks_history(&self) -> bool {
        self.history.is_partial
    }

    /// What `added:` and `removed:` did not search, as sentences: commits that their index lacks
    /// so far, and changes that are binary, too large or missing.
    pub fn notes(&self) -> Vec<String> {
        self.history.unsearched.notes()
    }

    /// How many commits match; none unless the query asks about history.
    pub fn commit_total(&self) -> Result<usize> {
        Ok(self.listed_commits()?.len())
    }

    /// The matching commits at these places, newest first. Each satisfies the query's history
    /// terms by itself, and its files may be gone.
    pub fn commits(&self, places: Range<usize>) -> Result<Vec<CommitMatch>> {
        self.commits_with(places, &LineOptions::default())
    }

    /// Like [`commits`](Matches::commits), with `options` for the lines of each one's diff.
    pub fn commits_with(
        &self,
        places: Range<usize>,
        options: &LineOptions,
    ) -> Result<Vec<CommitMatch>> {
        let listed = self.listed_commits()?.iter().take(places.end).skip(places.start);
        let mut bytes = 0;
        let read = |&commit| {
            let found = self.history.read(&self.compiled.commits, commit, options)?;
            bytes += found.weight();
            self.snapshot.reserve(bytes * MEMORY_PER_BYTE).map(|()| found)
        };
        listed.map(read).collect()
    }

    /// The files at these places in the order, as far as there are any, without reading them.
    pub fn files(&self, places: Range<usize>) -> Result<Vec<File>> {
        self.first_files(places, usize::MAX)
    }

    /// Like [`files`](Matches::files), but ends with the file that takes them past `max_bytes`.
    pub fn first_files(&self, places: Range<usize>, max_bytes: usize) -> Result<Vec<File>> {
        let (mut files, mut bytes) = (Vec::new(), 0);
        for candidate in self.slice(places)?.iter() {
            let file = self.describe(candidate.file)?;
            bytes += file.weight();
            self.snapshot.reserve(bytes * MEMORY_PER_BYTE)?;
            files.push(file);
            if bytes > max_bytes {
                break;
            }
        }
        Ok(files)
    }

    /// The files at these places in the order, as far as there are any, with their lines.
    pub fn page(&self, places: Range<usize>, options: &LineOptions) -> Result<Vec<FileMatch>> {
        self.first_of_page(places, options, usize::MAX)
    }

    /// Like [`page`](Matches::page), but after the first, no file is begun past `max_bytes`.
    pub fn first_of_page(
        &self,
        places: Range<usize>,
        options: &LineOptions,
        max_bytes: usize,
    ) -> Result<Vec<FileMatch>> {
        let (candidates, candidate_chunks) =
            (self.slice(places)?, &self.selection.candidate_chunks);
        let bytes = AtomicUsize::new(0);
        let reserve = |more| self.snapshot.reserve((bytes.load(Relaxed) + more) * MEMORY_PER_BYTE);
        let read = |candidate: &Candidate| {
            if bytes.load(Relaxed) > max_bytes && candidate.file != candidates[0].file {
                return Ok(None);
            }
            let found = self.read(candidate, options, &reserve)?;
            bytes.fetch_add(found.weight(), Relaxed);
            reserve(0).map(|()| Some(found))
        };
        let reads_all = options.limit.is_none() || options.count_up_to.is_some();
        let reading = if reads_all { Reading::AllLines } else { Reading::FirstLines };
        let mut page = Vec::with_capacity(candidates.len());
        for batch in candidates.chunks(candidate_chunks.batch_length()) {
            self.prepare(batch, reading)?;
            for found in batch.par_iter().with_max_len(1).map(read).collect::<Result<Vec<_>>>()? {
                let Some(found) = found else { return Ok(page) };
                page.push(found);
            }
        }
        Ok(page)
    }

    fn read(
        &self,
        candidate: &Candidate,
        options: &LineOptions,
        reserve: &dyn Fn(usize) -> Result<()>,
    ) -> Result<FileMatch> {
        let never = &CancellationToken::default();
        let mut verifier = self.verifier(candidate.file, never)?;
        let sources = verifier.sources()?;
        let typed = self.compiled.plan.typed.map(|clause| verifier.source(clause));
        let terms = self.compiled.ranks_by_closeness.then_some(Terms { sources: &sources, typed });
        let (lines, has_more_lines) =
            lines::collect(verifier.document.get_mut(), &sources, terms, options, never, reserve)?;
        let relation = Relation::of(candidate.tier);
        let mut all_lines = None;
        if has_more_lines && options.count_up_to.is_some() {
            let wider = self.wider_listing.as_ref().map(|it| it.compiled(self.snapshot));
            let options = LineOptions { limit: options.count_up_to, ..options.clone() };
            let last_shown = lines.last().map_or(0, |line| line.number);
            let after = (relation == Relation::Definition).then_some(last_shown);
            all_lines = Some(verifier.all_lines(wider.transpose()?, &options, after, reserve)?);
        }
        let found = self.commits_of(candidate.file, options)?;
        let file = self.describe_with(candidate.file, &found)?;
        let (commits, commit_count) = (found.first, found.count);
        Ok(FileMatch { file, relation, lines, has_more_lines, all_lines, commits, commit_count })
    }

    pub(crate) fn ids(&self) -> Result<Vec<FileId>> {
        Ok(self.selection.slice(0..self.total())?.iter().map(|candidate| candidate.file).collect())
    }

    fn describe(&self, file: FileId) -> Result<File> {
        let mut found = FileCommits::default();
        if self.compiled.scope.revisions.numbers().nth(1).is_some() {
            found = self.commits_of(file, &LineOptions { limit: Some(0), ..Default::default() })?;
        }
        self.describe_with(file, &found)
    }

    /// A file that matches for its commits is named with only the revisions that have one of them.
    fn describe_with(&self, file: FileId, found: &FileCommits) -> Result<File> {
        let Compiled { commits, plan, scope, .. } = &self.compiled;
        let is_narrowed = found.count > 0 && commits.is_required_by(&plan.filter);
        self.snapshot
            .describe_in(file, if is_narrowed { &found.revisions } else { &scope.revisions })
    }

    fn commits_of(&self, file: FileId, options: &LineOptions) -> Result<FileCommits> {
        self.history.commits_of(&*self.snapshot.reader, &self.compiled.commits, file, options)
    }

    fn listed_commits(&self) -> Result<&[(usize, u32)]> {
        if self.compiled.commits.terms.is_empty() {
            return Ok(&[]);
        }
        self.history.listed(&*self.snapshot.reader, &self.compiled, self.ids()?.into_iter())
    }

    fn verifier<'a>(
        &'a self,
        file: FileId,
        cancellation: &'a CancellationToken,
    ) -> Result<Verifier<'a>> {
        let reader = &*self.snapshot.reader;
        let document = open(self.snapshot, &self.compiled, file)?.into();
        Ok(Verifier {
            reader,
            compiled: &self.compiled,
            candidate_chunks: &*self.selection.candidate_chunks,
            file,
            document,
            cancellation,
        })
    }
}

/// Opens a file to be searched, once there is memory for what must be read in one piece.
fn open<'a>(snapshot: &'a Snapshot, compiled: &Compiled, file: FileId) -> Result<Document<'a>> {
    let document = Document::cached(&*snapshot.reader, file, &snapshot.shared.caches.chunks)?;
    let size = snapshot.reader.text_size(file)?.bytes as usize;
    let reads_all = compiled.matchers.iter().any(|it| it.finder.may_read_all());
    snapshot.reserve(if reads_all { size } else { document.longest_chunk(size) })?;
    Ok(document)
}

/// The Lines Matching of one file, and whether any may be left out.
fn list(
    snapshot: &Snapshot,
    query: &Query,
    path: &str,
    search: &SearchOptions,
    options: &LineOptions,
) -> Result<(Vec<Line>, bool)> {
    let compiled = compile(snapshot, query, search, Purpose::Listing)?;
    let file = snapshot.find_in(path, &compiled.scope)?;
    let mut document = open(snapshot, &compiled, file)?;
    let clauses = compiled.plan.clauses.iter().zip(&compiled.matchers);
    let wanted = clauses
        .filter(|(clause, _)| clause.boost.is_some() && clause.applies_to(document.language()));
    let sources = wanted.map(|(_, matcher)| (matcher, (0..document.chunk_count()).collect()));
    let sources: Vec<_> = sources.collect();
    let reserve = |bytes| snapshot.reserve(bytes * MEMORY_PER_BYTE);
    let cancellation = &search.cancellation;
    let (lines, has_more) =
        lines::collect(&mut document, &sources, None, options, cancellation, &reserve)?;
    if lines.is_empty() && has_more && cancellation.is_cancelled() {
        return Err(Error::stopped());
    }
    Ok((lines, has_more))
}

impl Snapshot {
    /// Finds and ranks all the files that match. Their lines are read a page at a time.
    pub fn search(&self, query: &Query, options: &SearchOptions) -> Result<Matches<'_>> {
        run(self, query, options)
    }

    /// A search for the engine's own use, which fails if the view's deadline cuts it short.
    pub(crate) fn search_to_end(&self, query: &Query) -> Result<Matches<'_>> {
        let options = SearchOptions {
            order: crate::Order::Path,
            cancellation: self.cancellation.clone(),
            ..SearchOptions::default()
        };
        let matches = self.search(query, &options)?;
        self.cancellation.check().map(|()| matches)
    }

    /// Every line of one file that a positive term of `query` touches. Here `defs:X` stands for
    /// each line that holds the word X, so that a definition is read with its uses.
    pub fn lines(
        &self,
        query: &Query,
        path: &str,
        search: &SearchOptions,
        lines: &LineOptions,
    ) -> Result<Vec<Line>> {
        Ok(self.first_lines(query, path, search, lines)?.0)
    }

    /// Like [`lines`](Snapshot::lines), and says whether any were left out or not tried.
    pub fn first_lines(
        &self,
        query: &Query,
        path: &str,
        search: &SearchOptions,
        lines: &LineOptions,
    ) -> Result<(Vec<Line>, bool)> {
        list(self, query, path, search, lines)
    }
}
