//! The arguments of the commands that serve editors.

use std::path::PathBuf;

use clap::ValueHint;

#[derive(Debug, clap::Args)]
pub(crate) struct LspArgs {
    /// The source root [default: the editor's workspace folders]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(crate) source: Option<PathBuf>,
    /// Put the definitions in arch/NAME first
    #[arg(long, value_name = "NAME")]
    pub(crate) arch: Option<String>,
    /// Some editors add this flag. It changes nothing
    #[arg(long)]
    stdio: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct TagsArgs {
    /// The file to write, or - for standard output [default: tags in the source root]
    #[arg(short = 'f', long, short_alias = 'o', value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,
    /// Also list prototypes and other declarations
    #[arg(long)]
    pub(crate) declarations: bool,
}
