//! `fathom index`.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::Result;
use fathom::{Progress, Summary};
use indicatif::{DecimalBytes, HumanCount, ProgressBar, ProgressStyle};

use super::Outcome;
use crate::args::{Common, IndexArgs};
use crate::output::{Output, counted};
use crate::{locate, report};

const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

pub(super) fn run(args: &IndexArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let started = Instant::now();
    let (index, source) = locate::index_and_source(common, args.source.as_deref())?;
    let config = locate::config(common, &args.selection, &source)?;
    let summary =
        with_progress_bar(args.quiet, |progress| index.update(&source, &config, progress))?;

    warn_of_faults(&summary, common);
    if !args.quiet {
        write_summary(&summary, started.elapsed(), out)?;
    }
    Ok(Outcome::Found)
}

pub(super) fn warn_of_faults(summary: &Summary, common: &Common) {
    for damage in &summary.repaired {
        report::warning(&format!("{damage}; it has been repaired"), common);
    }
    for omission in summary.left_out.iter().filter(|omission| omission.is_fault) {
        report::warning(&format!("{} is left out: {}", omission.path, omission.reason), common);
    }
}

/// Shows a bar on standard error, if that is a terminal and `work` takes a noticeable time.
fn with_progress_bar<T>(is_quiet: bool, work: impl FnOnce(&Progress) -> T) -> T {
    let bar = ProgressBar::no_length();
    let progress = &Progress::default();
    if is_quiet || bar.is_hidden() {
        return work(progress);
    }
    let template = "{spinner} {wide_bar} {decimal_bytes} of {decimal_total_bytes}, {msg}";
    bar.set_style(
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()),
    );
    let (working, done) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while done.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                let ((bytes, all_bytes), (files, all_files)) = (progress.bytes(), progress.files());
                bar.set_length(all_bytes.max(1));
                bar.set_position(bytes);
                bar.set_message(match all_files {
                    0 => "looking for changes".to_owned(),
                    _ if files == all_files => "writing the index".to_owned(),
                    _ => format!("{} of {}", HumanCount(files), counted(all_files, "file")),
                });
            }
            bar.finish_and_clear();
        });
        let _working = working;
        work(progress)
    })
}

pub(super) fn write_summary(
    summary: &Summary,
    elapsed: Duration,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let changes =
        [(summary.added, "added"), (summary.changed, "changed"), (summary.removed, "removed")];
    let changes = changes.iter().filter(|(count, _)| *count > 0);
    let changes: Vec<String> =
        changes.map(|&(count, how)| format!("{} {how}", HumanCount(count as u64))).collect();
    let projects = if summary.projects > 1 {
        format!(", {}", counted(summary.projects, "project"))
    } else {
        String::new()
    };
    writeln!(
        out,
        "Indexed {} ({}{projects}) in {:.2} s: {}; {} read.",
        counted(summary.files, "file"),
        DecimalBytes(summary.bytes),
        elapsed.as_secs_f64(),
        if changes.is_empty() { "no change".to_owned() } else { changes.join(", ") },
        HumanCount(summary.read as u64),
    )?;
    if !summary.left_out.is_empty() {
        writeln!(
            out,
            "Left out {}; `fathom status` says why.",
            counted(summary.left_out.len(), "path")
        )?;
    }
    Ok(())
}
