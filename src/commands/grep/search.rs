//! Searches the files that it is handed, in parallel, and adds up what they gave.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use grep_printer::Stats;
use grep_searcher::Searcher;
use ignore::{DirEntry, WalkParallel, WalkState};
use parking_lot::Mutex;
use serde_json::json;

use super::matcher::LazyMatcher;
use super::messages::Messages;
use super::output::{Output, Spool};
use super::printer::{Layout, Printer};
use super::reader::{Content, Haystack, Reader};
use crate::args::grep::{Mode, Options, Sort, SortKey};

pub(super) struct Search<'a> {
    pub(super) options: &'a Options,
    pub(super) messages: &'a Messages<'a>,
    matcher: &'a LazyMatcher,
    reader: &'a Reader<'a>,
    layout: &'a Layout<'a>,
    output: &'a Output,
    /// The files that wait to be sorted, and how many of them are of earlier roots.
    held: Mutex<(Vec<Haystack>, usize)>,
    is_found: AtomicBool,
    stats: Mutex<Stats>,
}

/// What one thread searches with.
struct Worker<'a> {
    matcher: LazyMatcher,
    searcher: Searcher,
    printer: Printer<'a>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        options: &'a Options,
        matcher: &'a LazyMatcher,
        reader: &'a Reader<'a>,
        layout: &'a Layout<'a>,
        output: &'a Output,
        messages: &'a Messages<'a>,
    ) -> Self {
        let (held, is_found, stats) = Default::default();
        Search { options, messages, matcher, reader, layout, output, held, is_found, stats }
    }

    pub(super) fn is_sorted(&self) -> bool {
        self.options.sort.is_some()
    }

    /// Whether further files would change nothing.
    pub(super) fn is_over(&self) -> bool {
        let needs_one = self.options.quiet && !self.layout.has_stats();
        needs_one && self.is_found.load(Relaxed) || self.output.has_failed()
    }

    /// Searches these files and prints them in this order, unless another is asked for.
    pub(super) fn take(&self, haystacks: impl Iterator<Item = Haystack> + Send) {
        if self.is_sorted() {
            self.held.lock().0.extend(haystacks);
        } else {
            self.search_in_order(&mut haystacks.fuse());
        }
    }

    /// Searches the files of a walk that `admit` lets through, and prints them in no order.
    pub(super) fn take_as_walked(
        &self,
        walk: WalkParallel,
        admit: &(dyn Fn(Result<DirEntry, ignore::Error>) -> Option<Haystack> + Sync),
    ) {
        walk.run(|| {
            let mut worker = self.worker(false);
            Box::new(move |entry| {
                if let Some(haystack) = admit(entry) {
                    self.search(&haystack, &mut worker).print();
                }
                if self.is_over() { WalkState::Quit } else { WalkState::Continue }
            })
        });
    }

    /// `--sort path` keeps the order of the command line, and sorts within each PATH.
    pub(super) fn end_root(&self) {
        let (held, done) = &mut *self.held.lock();
        held[*done..].sort_unstable_by(|a, b| a.path.cmp(&b.path));
        *done = held.len();
    }

    /// Says whether anything was found.
    pub(super) fn finish(self, started: Instant) -> Result<bool> {
        if let Some(order) = self.options.sort {
            let mut held = std::mem::take(&mut self.held.lock().0);
            sort(&mut held, order);
            self.search_in_order(&mut held.into_iter());
        }
        if self.layout.has_stats() {
            let totals = totals(&self.stats.lock(), started.elapsed(), self.options.mode);
            self.output.write(totals.as_bytes(), true);
        }
        self.output.finish()?;
        Ok(self.is_found.into_inner())
    }

    /// The threads take turns at listing, so that this too overlaps with searching.
    fn search_in_order(&self, haystacks: &mut (dyn Iterator<Item = Haystack> + Send)) {
        let threads = if self.layout.is_one_file { 1 } else { rayon::current_num_threads() };
        let queue = Mutex::new(haystacks.enumerate());
        let next = || if self.is_over() { None } else { queue.lock().next() };
        // The place of the file whose turn it is, and the output of those that are early.
        let turns = Mutex::new((0, BTreeMap::<usize, Vec<u8>>::new()));
        let work = || {
            let mut worker = None;
            while let Some((place, haystack)) = next() {
                let worker = worker.get_or_insert_with(|| self.worker(threads == 1));
                let spool = self.search(&haystack, worker);
                let (turn, early) = &mut *turns.lock();
                if place != *turn {
                    early.insert(place, spool.take());
                    continue;
                }
                spool.print();
                *turn += 1;
                while let Some(bytes) = early.remove(turn) {
                    self.output.write(&bytes, false);
                    *turn += 1;
                }
            }
        };
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }

    fn worker(&self, is_alone: bool) -> Worker<'a> {
        let spool = Spool::new(self.output, self.layout.has_color, is_alone);
        Worker {
            matcher: self.matcher.clone(),
            searcher: self.reader.searcher(self.layout.has_line_numbers),
            printer: Printer::new(self.layout, spool),
        }
    }

    /// Gives the spool that holds the file's output.
    fn search<'w>(&self, haystack: &Haystack, worker: &'w mut Worker<'a>) -> &'w mut Spool<'a> {
        let Worker { matcher, searcher, printer } = worker;
        match printer.print(haystack, self.reader, (searcher, matcher)) {
            Ok((is_found, stats)) => {
                if is_found {
                    self.is_found.store(true, Relaxed);
                }
                stats.into_iter().for_each(|stats| *self.stats.lock() += stats);
            }
            Err(_) if self.output.has_failed() => {}
            Err(error) => self.messages.error(error.context(haystack.path.display().to_string())),
        }
        printer.spool()
    }
}

/// Files whose time is unknown come last, or in reverse first.
fn sort(haystacks: &mut [Haystack], Sort { key, is_reversed }: Sort) {
    let time = |haystack: &Haystack| -> (bool, Option<SystemTime>) {
        let time = match (&haystack.content, key) {
            (Content::Stored(_, modified), _) => Ok(*modified),
            (_, SortKey::Accessed) => haystack.path.metadata().and_then(|it| it.accessed()),
            (_, SortKey::Created) => haystack.path.metadata().and_then(|it| it.created()),
            _ => haystack.path.metadata().and_then(|it| it.modified()),
        };
        (time.is_err(), time.ok())
    };
    match (key, is_reversed) {
        (SortKey::Path, false) => {}
        (SortKey::Path, true) => haystacks.sort_by(|a, b| b.path.cmp(&a.path)),
        (_, false) => haystacks.sort_by_cached_key(time),
        (_, true) => haystacks.sort_by_cached_key(|it| Reverse(time(it))),
    }
}

/// What `--stats` and `--json` end with, in the form that programs expect of ripgrep.
fn totals(stats: &Stats, elapsed: Duration, mode: Mode) -> String {
    let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
    if mode == Mode::Json {
        let (secs, nanos, human) =
            (elapsed.as_secs(), elapsed.subsec_nanos(), seconds(elapsed) + "s");
        let total = json!({ "human": human, "nanos": nanos, "secs": secs });
        let data = json!({ "elapsed_total": total, "stats": stats });
        return format!("{}\n", json!({ "data": data, "type": "summary" }));
    }
    let lines = [
        (stats.matches().to_string(), "matches"),
        (stats.matched_lines().to_string(), "matched lines"),
        (stats.searches_with_match().to_string(), "files contained matches"),
        (stats.searches().to_string(), "files searched"),
        (stats.bytes_printed().to_string(), "bytes printed"),
        (stats.bytes_searched().to_string(), "bytes searched"),
        (seconds(stats.elapsed()), "seconds spent searching"),
        (seconds(elapsed), "seconds total"),
    ];
    format!("\n{}", lines.map(|(amount, unit)| format!("{amount} {unit}\n")).concat())
}
