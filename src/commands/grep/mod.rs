//! `fathom grep`.
//!
//! ripgrep's crates decide which files count, what matches and what is printed. An index only says
//! which files, and which parts of them, need not be read.

mod disk;
mod excerpts;
mod filters;
mod indexes;
mod matcher;
mod messages;
mod output;
mod pattern;
mod printer;
mod reader;
mod search;
mod stored;

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use fathom::grep::Pattern;

use super::Outcome;
use crate::args::Common;
use crate::args::grep::{Mode, Options};
use crate::report;
use filters::Filters;
use indexes::Indexes;
use messages::Messages;
use output::Output;
use printer::Layout;
use reader::Reader;
use search::Search;

/// More threads gain nothing, since they wait for the file system.
const MOST_DEFAULT_THREADS: usize = 12;
/// Bounds `-j`, so that a mistyped number does not exhaust the system.
const MOST_THREADS: usize = 256;
/// After a scan that took this long, a person is told that an index would help.
const LONG_SCAN: Duration = Duration::from_millis(500);

/// What is searched.
enum Subject {
    Disk(Vec<disk::Root>),
    Stored(stored::Listing),
}

pub(super) fn run(options: &Options, common: &Common) -> Result<Outcome> {
    if options.mode == Mode::Types {
        return list_types(options);
    }
    let started = Instant::now();
    let patterns = pattern::gather(options)?;
    let finds_nothing = patterns.is_empty() && !options.invert || options.max_count == Some(0);
    if options.mode.is_search() && finds_nothing {
        return Ok(Outcome::NothingFound);
    }
    let _pool = start_threads(options)?;

    let messages = &Messages::new(options, common);
    let regex = pattern::for_index(&patterns, options);
    let (subject, (matcher, filters)) = rayon::join(
        || find_subject(regex, options, messages),
        || (pattern::matcher(&patterns, options), Filters::new(options, messages)),
    );
    let (matcher, filters, subject) = (matcher?, filters?, subject?);

    let (reader, layout) = match &subject {
        Subject::Disk(roots) => {
            let only = if let [only] = &roots[..] { Some(only) } else { None };
            let (is_one_file, is_input) =
                only.map_or((false, false), |it| (!it.is_folder, it.is_input()));
            let are_few_files = roots.len() <= 10 && roots.iter().all(|root| !root.is_folder);
            (
                Reader::new(options, None, are_few_files)?,
                Layout::new(options, is_one_file, is_input),
            )
        }
        Subject::Stored(listing) => (
            Reader::new(options, Some(listing.backend()), false)?,
            Layout::new(options, options.paths.len() == 1 && listing.is_one_file(), false),
        ),
    };
    let output = &Output::new(&layout);
    let search = Search::new(options, &matcher, &reader, &layout, output, messages);
    let has_files = match &subject {
        Subject::Disk(roots) => disk::search(roots, &filters, &search),
        // The index does not say whether files that cannot match would have counted.
        Subject::Stored(listing) => listing.search(&filters, &search).map(|()| true)?,
    };
    let is_found = search.finish(started)?;

    if !has_files && options.paths.is_empty() && options.mode.is_search() {
        messages.error(anyhow!(
            "no file was searched: there are none here, or all are hidden, ignored or filtered out"
        ));
    }
    if let Subject::Disk(roots) = &subject
        && roots.iter().any(|root| root.lacks_index)
        && started.elapsed() > LONG_SCAN
        && layout.is_terminal
        && io::stderr().is_terminal()
    {
        report::note("all files were read; after `fathom index`, most searches read only a few");
    }
    Ok(match (is_found, messages.has_errors()) {
        (true, has_errors) if !has_errors || options.quiet => Outcome::Found,
        (_, true) => Outcome::Incomplete,
        _ => Outcome::NothingFound,
    })
}

/// This thread joins the pool, and does not wait for the others to start: waiting for a thread
/// takes a share of a search.
fn start_threads(options: &Options) -> Result<rayon::ThreadPool> {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let count = match options.threads {
        0 => cores().min(MOST_DEFAULT_THREADS),
        count => count.min(MOST_THREADS),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count).use_current_thread();
    pool.build().context("cannot start threads")
}

/// `regex` is what an index can be asked for, if anything.
fn find_subject(regex: Option<String>, options: &Options, messages: &Messages) -> Result<Subject> {
    let common = messages.common;
    // An agent's standard input is often an idle pipe, which must not win over a typed source.
    let is_source_typed = options.rev.is_some() || options.server.is_some();
    let may_read_input =
        options.mode.is_search() && !is_source_typed && !options.reads_patterns_from_input();
    let paths: Vec<PathBuf> = match &options.paths[..] {
        [] if may_read_input && grep_cli::is_readable_stdin() => vec!["-".into()],
        [] => vec!["./".into()],
        paths => paths.into(),
    };

    let is_input = paths.iter().all(|path| path.as_os_str() == "-");
    let is_elsewhere = options.rev.is_some() || common.server.is_some();
    if is_input || !is_elsewhere {
        // The matcher reports a regex that is malformed.
        let pattern = regex.as_deref().filter(|_| !is_input);
        let pattern =
            pattern.and_then(|it| Pattern::new(it, pattern::spans_lines(options)).ok()?);
        let mut indexes = Indexes::new(pattern, messages)?;
        if is_input || !indexes.is_only_source(&options.paths)? {
            let roots = paths.into_iter().map(|path| disk::Root::new(path, &mut indexes));
            return Ok(Subject::Disk(roots.collect::<Result<_>>()?));
        }
    }
    Ok(Subject::Stored(stored::Listing::fetch(regex, options, messages)?))
}

fn list_types(options: &Options) -> Result<Outcome> {
    let definitions = filters::type_builder(options)?.build()?.definitions().to_vec();
    let lines = definitions.iter().map(|it| format!("{}: {}\n", it.name(), it.globs().join(", ")));
    io::stdout().write_all(lines.collect::<String>().as_bytes())?;
    Ok(Outcome::of(definitions.len()))
}
