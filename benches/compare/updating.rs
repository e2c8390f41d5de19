//! Bringing an index up to date, beside a `find` that only looks at every file's time.

use std::fs::File;
use std::io::Write;
use std::num::NonZeroUsize;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::measure::{Cost, Exit, yardstick};
use crate::scratch::Scratch;
use crate::table::{Table, figure};
use crate::{queries, searching};

pub(crate) fn compare(scratch: &Scratch, runs: NonZeroUsize) -> Result<Table> {
    let mut find = Command::new("find");
    find.arg(&scratch.source).args(["-type", "f", "-printf", "%T@"]);
    let find = yardstick(Cost::median(runs, || Cost::of(&mut find, Exit::Zero)));
    let unchanged = Cost::median(runs, || Cost::of(&mut scratch.fathom_index(), Exit::Zero))?;
    let one_file = edit_and_update(scratch, runs)?;

    let mut table = Table::new(&["Update", "Wall ms", "Wall over find"]);
    for (name, cost) in [
        ("`fathom index`, no change", Ok(unchanged)),
        ("`fathom index`, one file", Ok(one_file)),
        ("`find -type f -printf %T@`", find),
    ] {
        match cost {
            Ok(Cost { wall_seconds, .. }) => {
                let ratio = find.map(|find| figure(wall_seconds / find.wall_seconds));
                table.row(name, [figure(wall_seconds * 1e3), ratio.unwrap_or_default()]);
            }
            Err(absence) => table.row(name, [absence.to_owned()]),
        }
    }
    Ok(table)
}

fn edit_and_update(scratch: &Scratch, runs: NonZeroUsize) -> Result<Cost> {
    let sample = queries::sample(scratch);
    let (edited, _) = sample.get(sample.len() / 2).context("found no text file to edit")?;
    let mut edits = 0;
    Cost::median(runs, || {
        edits += 1;
        let word = format!("added_by_the_benchmark_{edits}");
        writeln!(File::options().append(true).open(scratch.source.join(edited))?, "\nint {word};")?;
        let cost = Cost::of(&mut scratch.fathom_index(), Exit::Zero)?;
        // An update that misses the edit would be fast for the wrong reason.
        let found = searching::total_files(scratch, &word)?;
        ensure!(found > 0, "the update missed an edit to {}", edited.display());
        Ok(cost)
    })
}
