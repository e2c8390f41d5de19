//! `fathom index`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fathom::{Config, ErrorKind, Index, Progress, UpdateScope};
use fathom_sync::{Event, Pulls};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::{Outcome, news};
use crate::args::{Common, IndexArgs, Selection};
use crate::output::{Output, counted};
use crate::setup::{self, Flags, Request, Setup};
use crate::{fresh, locate, report};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);
/// How long slow pulls may keep the other projects from being indexed.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) fn run(args: &IndexArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let flags = Flags::given(&args.selection, &args.indexer)?;
    let named = locate::named_config(common)?;
    let source = source(args, common, &named)?;
    let request = Request { source: source.as_deref(), selection: &args.selection, flags };
    let mut setup = Setup::new(common, request, None)?;
    setup.narrow(&args.project);
    setup.adopt(args.quiet)?;
    let Setup { index, source, config, scope, .. } = &setup;
    let mut attempt = || update(&setup, args.quiet, common, out);
    // Any reading command may be refreshing an index that is not named.
    let mut update = || match locate::is_index_named(common, &named) {
        true => attempt(),
        false => fresh::in_turn(args.quiet, &mut attempt),
    };
    if args.no_pull {
        return outcome(&update()?);
    }
    let (mut pulls, mut unavailable) = (Pulls::start(index, source, config, scope), None);
    loop {
        let ended = pulls.wait(PATIENCE);
        for (project, outcome) in &ended {
            if let Err(cause) = outcome {
                report::warning(&format!("{project}: {cause}"), common);
            }
        }
        if unavailable.is_none() || ended.iter().any(|(_, outcome)| outcome.is_ok()) {
            unavailable = Some(update()?);
        }
        if pulls.is_done() {
            return outcome(&unavailable.unwrap_or_default());
        }
    }
}

/// The source to index, where that is not left to the configuration or the index.
fn source(args: &IndexArgs, common: &Common, named: &Config) -> Result<Option<PathBuf>> {
    let Some(given) = &args.source else { return setup::checkout_to_index(common, named) };
    let around = setup::indexed_tree_around(given, common, named);
    let Some(tree) = around.filter(|_| !args.selection.force) else {
        return Ok(Some(given.clone()));
    };
    let part = format!("{} is part of the index of {}", given.display(), tree.display());
    ensure!(
        args.selection == Selection::default() && common.config.is_none(),
        "{part}\nName that source to change its settings, or make a second index with --force."
    );
    if !args.quiet {
        report::note(&format!("{part}, which is updated (--force makes a second index)"));
    }
    Ok(Some(tree))
}

/// An update that had to pass over a project is an error, which a scheduled run should report.
pub(super) fn outcome(unavailable: &[String]) -> Result<Outcome> {
    fresh::ensure_available(unavailable).map(|()| Outcome::Found)
}

/// Updates the code, then SCIP indexes and history. Gives the projects that could not be read.
pub(super) fn update(
    Setup { index, source, config, scope, .. }: &Setup,
    is_quiet: bool,
    common: &Common,
    out: &mut Output,
) -> Result<Vec<String>> {
    let started = Instant::now();
    let mut tell = |event| match is_quiet {
        true => news::tell(event, common, &mut io::sink()),
        false => news::tell(event, common, out).and_then(|()| out.flush()),
    };

    let summary = with_progress_bar(is_quiet, CODE, |progress| {
        index.update_part(source, config, scope, progress)
    })?;
    let unavailable = summary.unavailable.clone();
    let told = tell(Event::Updated { summary, elapsed: started.elapsed() });
    // Neither a faulty SCIP index nor a reader that has left should cost the history.
    let imported = config.index.scip.iter().try_for_each(|file| -> Result<()> {
        let imported = index.import_scip(file)?;
        Ok(tell(Event::Imported { file: file.clone(), imported })?)
    });
    let started = Instant::now();
    let read_history = |progress: &Progress| index.update_history_part(config, scope, progress);
    match with_progress_bar(is_quiet, HISTORY, read_history) {
        // A server may be at it for minutes, and the code is what this run was for.
        Err(error) if error.kind() == ErrorKind::Locked => {
            report::warning(&format!("{error}; the next run reads any new commits"), common);
        }
        summary => tell(Event::HistoryUpdated { summary: summary?, elapsed: started.elapsed() })?,
    }
    if config.history.changes.map_or_else(|| index.has_changes(), Ok)? {
        update_changes(index, scope, config.index.threads, is_quiet, common)?;
    }
    told?;
    imported.map(|()| unavailable)
}

/// Adds the commits that the history has gained to the index of changes.
pub(super) fn update_changes(
    index: &Index,
    scope: &UpdateScope,
    threads: Option<NonZeroUsize>,
    is_quiet: bool,
    common: &Common,
) -> Result<()> {
    let update = |progress: &Progress| index.update_changes(scope, threads, progress);
    let warnings = with_progress_bar(is_quiet, CHANGES, update)?;
    warnings.iter().for_each(|warning| report::warning(warning, common));
    Ok(())
}

/// How the progress of one step looks.
pub(super) struct BarStyle {
    template: &'static str,
    show: fn(&Progress, &ProgressBar),
}

pub(super) const CODE: BarStyle = BarStyle {
    template: "{spinner} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {msg}",
    show: show_code,
};
const HISTORY: BarStyle = BarStyle {
    template: "{spinner} Reading history: {human_pos} commits",
    show: |progress, bar| bar.set_position(progress.commits()),
};
const CHANGES: BarStyle = BarStyle {
    template: "{spinner} Indexing changes {wide_bar} {human_pos} of {human_len} commits",
    show: |progress, bar| {
        bar.set_length(progress.expected_commits());
        bar.set_position(progress.commits());
    },
};

fn show_code(progress: &Progress, bar: &ProgressBar) {
    let ((bytes, all_bytes), (files, all_files)) = (progress.bytes(), progress.files());
    bar.set_length(all_bytes.max(1));
    bar.set_position(bytes);
    bar.set_message(match all_files {
        0 => "looking for changes".to_owned(),
        _ if files == all_files => "writing the index".to_owned(),
        _ => format!("{} of {}", HumanCount(files), counted(all_files, "file")),
    });
}

/// Shows a bar on standard error, if that is a terminal and `work` takes a noticeable time.
pub(super) fn with_progress_bar<T>(
    is_quiet: bool,
    look: BarStyle,
    work: impl FnOnce(&Progress) -> T,
) -> T {
    let bar = ProgressBar::no_length();
    let progress = &Progress::default();
    if is_quiet || bar.is_hidden() {
        return work(progress);
    }
    bar.set_style(
        ProgressStyle::with_template(look.template)
            .unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while done.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                (look.show)(progress, &bar);
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}
