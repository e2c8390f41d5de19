//! The arguments of the commands about history and releases.

use clap::ValueHint;

#[derive(Debug, clap::Args)]
pub(crate) struct LogArgs {
    /// A file, which may be gone, or a folder
    #[arg(default_value = ".", value_hint = ValueHint::AnyPath)]
    pub(crate) path: String,
    /// Only the commits that changed the function around this line, each with its diff
    #[arg(long, value_name = "LINE")]
    pub(crate) line: Option<u32>,
    /// Show this many commits, or with 0 all [default: 25 in a terminal, else all]
    #[arg(long, value_name = "COMMITS")]
    pub(crate) limit: Option<usize>,
    /// Start from this branch, tag or commit, and not from what is checked out
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct BlameArgs {
    /// The file
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) path: String,
    /// Read the file in this branch, tag or commit, and not in the working tree
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct TimelineArgs {
    /// Such as `getReg` or `MachineOperand::getReg`; it may be gone today
    pub(crate) name: String,
    /// Only the definitions in this file or folder
    #[arg(long, value_hint = ValueHint::AnyPath)]
    pub(crate) path: Option<String>,
    /// Read the indexed branches and tags that match [default: each repository's releases]
    #[arg(long, value_name = "GLOB")]
    pub(crate) rev: Option<String>,
    /// Show how the definition's lines differ in each release
    #[arg(long)]
    pub(crate) diff: bool,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct ContainsArgs {
    /// A commit's id, or any other revision
    pub(crate) commit: String,
    /// A path in its repository, where several have the commit [default: the current folder]
    #[arg(long, value_hint = ValueHint::AnyPath)]
    pub(crate) path: Option<String>,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct CompareArgs {
    /// A branch, tag or commit, indexed or not
    pub(crate) old: String,
    /// The same for the new side
    pub(crate) new: String,
    /// Only this file or folder [default: the whole repository]
    #[arg(value_hint = ValueHint::AnyPath)]
    pub(crate) path: Option<String>,
    /// Show only this list
    #[arg(long, value_name = "LIST", value_parser = ["files", "symbols", "commits"])]
    pub(crate) only: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}
