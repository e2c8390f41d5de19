//! The arguments of the commands that follow a name.

use clap::ValueHint;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use fathom::navigation::Role;

/// What all of them take.
#[derive(Debug, clap::Args)]
pub(crate) struct NavigationArgs {
    /// Answer for this branch, tag or commit, and not for the working tree
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
    /// Put the definitions in arch/NAME first
    #[arg(long, value_name = "NAME")]
    pub(crate) arch: Option<String>,
    /// Print JSON
    #[arg(long, group = "format")]
    pub(crate) json: bool,
    /// Print PATH:LINE:COLUMN:TEXT in a terminal too
    #[arg(long, group = "format")]
    pub(crate) vimgrep: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct TargetArgs {
    /// PATH:LINE:COLUMN, PATH:LINE, or a name such as getReg or MachineOperand::getReg
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) target: String,
    #[command(flatten)]
    pub(crate) navigation: NavigationArgs,
}

#[derive(Debug, clap::Args)]
pub(crate) struct UsesArgs {
    #[command(flatten)]
    pub(crate) target: TargetArgs,
    /// For a virtual method: also the methods above and below it, and all their uses
    #[arg(long)]
    pub(crate) family: bool,
    /// Only in paths that match this glob or hold this text; with a leading !, in the others
    #[arg(long, value_name = "GLOB")]
    pub(crate) path: Option<String>,
    /// Only the uses with this role
    #[arg(long, value_parser = role_parser())]
    pub(crate) role: Option<Role>,
}

fn role_parser() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.iter().map(|role| role.name()))
        .try_map(|name| Role::from_name(&name).ok_or("it is no role"))
}

#[derive(Debug, clap::Args)]
pub(crate) struct TreeArgs {
    #[command(flatten)]
    pub(crate) target: TargetArgs,
    /// Follow the relation this many levels deep, up to 100
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub(crate) depth: u32,
}

#[derive(Debug, clap::Args)]
pub(crate) struct CallPathArgs {
    /// The calling function: PATH:LINE:COLUMN, PATH:LINE or a name
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) from: String,
    /// The function to reach, written likewise
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) to: String,
    /// Give up after this long; a server has its own limit
    #[arg(long, value_name = "SECONDS", default_value_t = 20)]
    pub(crate) timeout: u64,
    #[command(flatten)]
    pub(crate) navigation: NavigationArgs,
}
