//! Runs a program and says what it cost.

use std::io::{self, Read, Seek};
use std::num::NonZeroUsize;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) wall_seconds: f64,
    pub(crate) cpu_seconds: f64,
    pub(crate) peak_mib: f64,
}

impl Cost {
    /// Runs `command` once and drops what it prints. It must exit with 0.
    pub(crate) fn of(command: &mut Command) -> Result<Cost> {
        // A pipe would have to be drained while the clock runs.
        let mut errors = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        let started = Instant::now();
        let used = command.spawn().with_context(|| cannot_start(command))?.wait4()?;
        let wall_seconds = started.elapsed().as_secs_f64();

        let mut complaint = Vec::new();
        errors.rewind()?;
        errors.read_to_end(&mut complaint)?;
        ensure!(
            used.status.success(),
            "{command:?} ended with {}\n{}",
            used.status,
            String::from_utf8_lossy(&complaint).trim_end()
        );
        Ok(Cost {
            wall_seconds,
            cpu_seconds: (used.rusage.utime + used.rusage.stime).as_secs_f64(),
            peak_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }

    /// The median of each figure over `runs` calls.
    pub(crate) fn median(
        runs: NonZeroUsize,
        mut run: impl FnMut() -> Result<Cost>,
    ) -> Result<Cost> {
        let costs = (0..runs.get()).map(|_| run()).collect::<Result<Vec<_>>>()?;
        let median = |figure: fn(&Cost) -> f64| {
            let mut figures: Vec<_> = costs.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures[(figures.len() - 1) / 2].midpoint(figures[figures.len() / 2])
        };
        Ok(Cost {
            wall_seconds: median(|cost| cost.wall_seconds),
            cpu_seconds: median(|cost| cost.cpu_seconds),
            peak_mib: median(|cost| cost.peak_mib),
        })
    }
}

/// Turns the failure of a yardstick, which must not end the benchmark, into a word for its cell.
pub(crate) fn yardstick<T>(outcome: Result<T>) -> Result<T, &'static str> {
    outcome.map_err(|error| match error.downcast_ref::<io::Error>() {
        Some(cause) if cause.kind() == io::ErrorKind::NotFound => "missing",
        _ => {
            eprintln!("{error:#}");
            "failed"
        }
    })
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}
