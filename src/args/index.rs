//! The arguments of the commands that make an index or look after it.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Subcommand, ValueHint};

use super::IndexerArgs;

#[derive(Debug, clap::Args)]
pub(crate) struct IndexArgs {
    /// The source root [default: that of the configuration or the index, or else this checkout or folder]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(crate) source: Option<PathBuf>,
    /// With -s or -R, this and SOURCE name the only projects to update
    #[arg(value_name = "SUBDIR", value_hint = ValueHint::DirPath)]
    pub(crate) subdirs: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Update only this project, and keep the others as they are
    #[arg(long, value_name = "NAME")]
    pub(crate) project: Vec<String>,
    /// Fetch no mirror and run no pull command
    #[arg(long)]
    pub(crate) no_pull: bool,
    /// Print nothing but warnings and errors
    #[arg(short, long)]
    pub(crate) quiet: bool,
    #[command(flatten)]
    pub(crate) indexer: IndexerArgs,
}

/// Flags that add to the `[index]` and `[history]` tables of the configuration.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct Selection {
    /// Make each top folder a project
    #[arg(short = 'P', long)]
    pub(crate) projects: bool,
    /// Index the files that version control ignores, too
    #[arg(long)]
    pub(crate) no_ignore: bool,
    /// Leave out matching files and folders
    #[arg(long, value_name = "GLOB")]
    pub(crate) exclude: Vec<String>,
    /// Index only matching files and folders
    #[arg(long, value_name = "GLOB")]
    pub(crate) include: Vec<String>,
    /// Follow matching symbolic links out of the source root
    #[arg(long, value_name = "GLOB")]
    pub(crate) follow: Vec<String>,
    /// Index matching untracked files although they may hold credentials
    #[arg(long, value_name = "GLOB")]
    pub(crate) allow_credentials: Vec<String>,
    /// Index matching branches and tags too [default: those of the last time]
    #[arg(long, value_name = "GLOB")]
    pub(crate) revisions: Vec<String>,
    /// Drop all branches and tags from the index
    #[arg(long, conflicts_with = "revisions")]
    pub(crate) no_revisions: bool,
    /// Do not read the history of repositories
    #[arg(long)]
    pub(crate) no_history: bool,
    /// Import this SCIP index, whose answers win for files that have not changed since
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) scip: Vec<PathBuf>,
    /// How many threads to index with [default: one a core]
    #[arg(short = 'T', long, value_name = "N")]
    pub(crate) threads: Option<NonZeroUsize>,
    /// Forget the flags and the --config that the index remembers
    #[arg(long)]
    pub(crate) reset_settings: bool,
    /// Index a folder that has become empty or is part of another index, or replace the index of
    /// another source
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Debug, Subcommand)]
pub(crate) enum CacheCommand {
    /// Show the size, the source and the folder of each
    List {
        /// Print one JSON array
        #[arg(long)]
        json: bool,
    },
    /// Delete the indexes of these sources; the sources stay
    Remove {
        /// A source root, or the folder of its index
        #[arg(required_unless_present = "gone", value_name = "SOURCE", value_hint = ValueHint::DirPath)]
        sources: Vec<PathBuf>,
        /// Each one whose source no longer exists
        #[arg(long)]
        gone: bool,
    },
}

#[derive(Debug, clap::Args)]
pub(crate) struct CopyArgs {
    /// Print nothing but warnings and errors
    #[arg(short, long)]
    pub(crate) quiet: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct StatusArgs {
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}
