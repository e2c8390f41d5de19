//! Building an index from nothing, beside ctags and cindex.

use std::fs;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::measure::{Cost, yardstick};
use crate::scratch::{Scratch, size_of};
use crate::table::{Table, figure};

struct Build {
    cost: Cost,
    size_over_source: f64,
}

/// Leaves Fathom's index in place for the steps that follow.
pub(crate) fn compare(scratch: &Scratch, rounds: NonZeroUsize) -> Result<Table> {
    let (ctags_folder, cindex_folder) = (scratch.path("ctags"), scratch.path("cindex"));
    let mut ctags = Command::new("ctags");
    ctags.arg("-R").arg("-f").arg(ctags_folder.join("tags")).arg(&scratch.source);
    let mut cindex = Command::new("cindex");
    cindex.env("CSEARCHINDEX", cindex_folder.join("index")).arg(&scratch.source);

    let fathom = build(scratch, scratch.fathom_index(), &scratch.data, rounds)?;
    let ctags = yardstick(build(scratch, ctags, &ctags_folder, rounds));
    let cindex = yardstick(build(scratch, cindex, &cindex_folder, rounds));
    let ctags_cpu = ctags.as_ref().ok().map(|build| build.cost.cpu_seconds);

    let mut table = Table::new(&[
        "Index",
        "CPU s",
        "CPU over ctags",
        "Wall s",
        "Cores busy",
        "Peak MiB",
        "Size over source",
    ]);
    for (name, build) in
        [("`fathom index`", Ok(fathom)), ("`ctags -R`", ctags), ("`cindex`", cindex)]
    {
        match build {
            Ok(build) => table.row(name, build.cells(ctags_cpu)),
            Err(absence) => table.row(name, [absence.to_owned()]),
        }
    }
    Ok(table)
}

/// Measures `command`, which writes its index into `folder`.
fn build(
    scratch: &Scratch,
    mut command: Command,
    folder: &Path,
    rounds: NonZeroUsize,
) -> Result<Build> {
    let cost = Cost::median(rounds, || {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir(folder)?;
        Cost::of(&mut command)
    })?;
    Ok(Build { cost, size_over_source: size_of(folder)? as f64 / scratch.bytes as f64 })
}

impl Build {
    fn cells(&self, ctags_cpu: Option<f64>) -> [String; 6] {
        let Cost { wall_seconds, cpu_seconds, peak_mib } = self.cost;
        [
            figure(cpu_seconds),
            ctags_cpu.map(|ctags| figure(cpu_seconds / ctags)).unwrap_or_default(),
            figure(wall_seconds),
            figure(cpu_seconds / wall_seconds),
            figure(peak_mib),
            figure(self.size_over_source),
        ]
    }
}
