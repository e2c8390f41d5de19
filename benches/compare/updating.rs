//! Bringing an index up to date, beside a `find` that only looks at every file's time.

use std::fs::{self, File};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::measure::{Cost, yardstick};
use crate::scratch::Scratch;
use crate::table::{Table, figure};

const LARGEST_EDITED_FILE: u64 = 256 * 1024;

pub(crate) fn compare(scratch: &Scratch, runs: NonZeroUsize) -> Result<Table> {
    let mut find = Command::new("find");
    find.arg(&scratch.source).args(["-type", "f", "-printf", "%T@"]);
    let find = yardstick(Cost::median(runs, || Cost::of(&mut find)));
    let unchanged = Cost::median(runs, || Cost::of(&mut scratch.fathom_index()))?;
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
    let edited = text_file(scratch).context("found no text file to edit")?;
    let mut edits = 0;
    Cost::median(runs, || {
        edits += 1;
        let word = format!("added_by_the_benchmark_{edits}");
        writeln!(File::options().append(true).open(scratch.source.join(edited))?, "\nint {word};")?;
        let cost = Cost::of(&mut scratch.fathom_index())?;
        // An update that misses the edit would be fast for the wrong reason.
        Cost::of(scratch.fathom("search").arg(&word))
            .with_context(|| format!("the update missed an edit to {}", edited.display()))?;
        Ok(cost)
    })
}

/// A small UTF-8 file from the middle of the tree.
fn text_file(scratch: &Scratch) -> Option<&Path> {
    let is_small_text = |file: &&Path| {
        let location = scratch.source.join(file);
        location.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_EDITED_FILE)
            && fs::read_to_string(location).is_ok_and(|text| !text.contains('\0'))
    };
    let (first_half, second_half) = scratch.files.split_at(scratch.files.len() / 2);
    second_half.iter().chain(first_half).map(AsRef::as_ref).find(is_small_text)
}
