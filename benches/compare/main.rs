//! Measures indexing and updating on any source tree, beside the tools that they are held against.
//!
//! ```text
//! cargo bench --bench compare -- TREE
//! ```
//!
//! Times drift from one sitting to the next, so each comes with a ratio to a yardstick that ran
//! on the same files at the same time.

mod indexing;
mod measure;
mod scratch;
mod table;
mod updating;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use scratch::Scratch;

/// Prints Markdown tables of Fathom's costs beside those of ctags, cindex and find.
///
/// The tree is only read. All work is done on a copy in the temporary folder (TMPDIR), which needs
/// room for about three times the tree.
#[derive(Parser)]
#[command(name = "compare", bin_name = "cargo bench --bench compare --")]
struct Args {
    /// The source tree
    tree: Option<PathBuf>,
    /// How often to build each index
    #[arg(long, value_name = "N", default_value = "3")]
    rounds: NonZeroUsize,
    /// How often to run each update
    #[arg(long, value_name = "N", default_value = "5")]
    runs: NonZeroUsize,
}

fn main() -> Result<()> {
    // Only `cargo bench` passes this flag. `cargo test` runs us too, with arguments meant for tests.
    const BENCH_FLAG: &str = "--bench";
    if !std::env::args_os().any(|argument| argument == BENCH_FLAG) {
        return Ok(());
    }
    let args = Args::parse_from(std::env::args_os().filter(|argument| argument != BENCH_FLAG));
    let Some(tree) = &args.tree else {
        // A plain `cargo bench` should go on to the other benchmarks.
        return Ok(Args::command().print_help()?);
    };

    eprintln!("Copying {}", tree.display());
    let scratch = Scratch::copy_of(tree)?;
    println!(
        "{} files, {:.1} MB, on {} cores with a warm cache. \
         Medians of {} runs for indexing and {} for updating.\n",
        scratch.files.len(),
        scratch.bytes as f64 / 1e6,
        std::thread::available_parallelism()?,
        args.rounds,
        args.runs,
    );
    eprintln!("Indexing");
    println!("{}", indexing::compare(&scratch, args.rounds)?);

    eprintln!("Updating");
    print!("{}", updating::compare(&scratch, args.runs)?);
    Ok(())
}
