//! The command line. Help, manual pages and completions are derived from it.

mod editors;
pub(crate) mod grep;
mod history;
mod index;
mod navigation;
mod opengrok;
mod places;
mod search;
mod serve;

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint};

pub(crate) use editors::{LspArgs, TagsArgs};
pub(crate) use history::{BlameArgs, CompareArgs, ContainsArgs, LogArgs, TimelineArgs};
pub(crate) use index::{CacheCommand, CopyArgs, IndexArgs, Selection, StatusArgs};
pub(crate) use navigation::{CallPathArgs, NavigationArgs, TargetArgs, TreeArgs, UsesArgs};
pub(crate) use opengrok::{ImportArgs, IndexerArgs, Remote};
pub(crate) use places::WhereArgs;
pub(crate) use search::{LinesArgs, QUERY_HELP, SearchArgs, Sort, SymbolsArgs};
pub(crate) use serve::ServeArgs;

pub(crate) const EXIT_HELP: &str = "Exit status: 0 found, 1 nothing found, 2 error.";

/// Search and cross-reference source code.
#[derive(Debug, Parser)]
#[command(name = "fathom", version, after_help = EXIT_HELP)]
pub(crate) struct Args {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

impl Args {
    /// Reads the command line, or ends the program with help or a usage error.
    pub(crate) fn read() -> Args {
        if let Some(args) = grep::read() {
            return args;
        }
        let mut command = Args::command();
        let mut matches = command.get_matches_mut();
        let is_typed = |name| matches.value_source(name) == Some(ValueSource::CommandLine);
        let (is_data_typed, is_server_typed) = (is_typed("data"), is_typed("server"));
        let is_backend_typed = is_typed("backend");
        let mut args =
            Args::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit());
        if (is_data_typed || is_backend_typed) && is_server_typed {
            let flag = if is_data_typed { "--data" } else { "--backend" };
            let message = format!("{flag} and --server each name an index; give only one");
            command.error(clap::error::ErrorKind::ArgumentConflict, message).exit();
        }
        if let Command::Index(index) = &args.command
            && let Some(folder) = &index.indexer.data_root
        {
            if is_data_typed {
                let message = "--data and -d each name an index; give only one";
                command.error(clap::error::ErrorKind::ArgumentConflict, message).exit();
            }
            args.common.data = Some(folder.clone());
        }
        // A server that stands in the environment is for reading, and yields to a typed index.
        let writes = matches!(
            args.command,
            Command::Index(_)
                | Command::Serve(_)
                | Command::Copy(_)
                | Command::Mcp { source: Some(_) }
        );
        let is_overruled = !is_server_typed && (is_data_typed || is_backend_typed || writes);
        args.common.server.take_if(|address| address.is_empty() || is_overruled);
        args
    }
}

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Common {
    /// The folder of the index [default: one in your cache folder, found from within the source]
    #[arg(long, global = true, env = "FATHOM_DATA", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) data: Option<PathBuf>,
    /// Keep the index in the OpenSearch cluster with these nodes [default: embedded]
    #[arg(
        long,
        global = true,
        env = "FATHOM_BACKEND",
        hide_env_values = true,
        value_name = "URL[,URL]"
    )]
    pub(crate) backend: Option<String>,
    /// Ask the server at this address, and not an index on this machine
    #[arg(long, global = true, env = "FATHOM_SERVER", hide_env_values = true, value_name = "URL")]
    pub(crate) server: Option<String>,
    /// The configuration file [default: fathom.toml in the source root, if there is one]
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) config: Option<PathBuf>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t = ColorChoice::Auto)]
    pub(crate) color: ColorChoice,
}

#[derive(Debug, Subcommand)]
// Describing the flags of every command would take a tenth of the time of a search.
#[command(defer = true)]
pub(crate) enum Command {
    /// Make or update the index of a source tree
    #[command(version, display_name = "fathom", args_override_self = true)]
    Index(Box<IndexArgs>),
    /// Serve the pages and the APIs, and bring the index up to date meanwhile
    Serve(Box<ServeArgs>),
    /// Find the files and lines that match a query
    #[command(after_help = QUERY_HELP)]
    Search(SearchArgs),
    /// Search as ripgrep does, with its flags and output, and sooner where there is an index
    #[command(after_help = grep::HELP)]
    Grep(Box<grep::Options>),
    /// List every matching line of one file, with its function
    #[command(after_help = QUERY_HELP)]
    Lines(LinesArgs),
    /// Find the lines behind pasted code, a log line, a stack trace, a path or a question
    Where(WhereArgs),
    /// List the definitions of one file
    Symbols(SymbolsArgs),
    /// Find the definition that a name stands for
    Goto(TargetArgs),
    /// Show the signature and doc comment of what a name stands for
    Hover(TargetArgs),
    /// Find the uses of what a name stands for
    Uses(UsesArgs),
    /// List the functions that call a function
    Callers(TreeArgs),
    /// List the functions that a function calls
    Callees(TreeArgs),
    /// List the methods that override a method
    Overrides(TreeArgs),
    /// List the types that derive from a type, or implement it
    Derived(TreeArgs),
    /// List the types that a type derives from
    Bases(TreeArgs),
    /// List the functions that a call of a method or function pointer may run
    Implementations(TreeArgs),
    /// Show the type of a variable, or of a function's result
    TypeOf(TreeArgs),
    /// Find a chain of calls from one function to another
    Path(CallPathArgs),
    /// List the commits of a file, a folder or a function
    Log(LogArgs),
    /// Show the commit that last changed each line of a file, and its first release
    Blame(BlameArgs),
    /// List the releases in which a definition was added, changed, moved and removed
    Timeline(TimelineArgs),
    /// List the tags and branches that hold a commit, or a backport of it
    Contains(ContainsArgs),
    /// List the files, functions, types and commits in which two revisions differ
    Compare(CompareArgs),
    /// Serve coding agents over the Model Context Protocol, on standard input and output
    Mcp {
        /// The source root [default: as for `index`; with --data, serve that index as it is]
        #[arg(value_hint = ValueHint::DirPath)]
        source: Option<PathBuf>,
    },
    /// Serve editors over the Language Server Protocol, on standard input and output
    Lsp(LspArgs),
    /// Write a ctags file of all definitions, for editors without a language server
    Tags(TagsArgs),
    /// Watch a source for the reading commands, which start this themselves
    #[cfg(target_os = "linux")]
    #[command(hide = true)]
    Watch,
    /// Show what the index holds, and each file left out with the reason
    Status(StatusArgs),
    /// Verify the checksums of the whole index
    Check,
    /// List or remove the indexes in your cache folder
    #[command(subcommand)]
    Cache(CacheCommand),
    /// Copy the embedded index into the cluster of --backend; the sources are not needed
    Copy(CopyArgs),
    /// Write a fathom.toml from OpenGrok's configuration, and list what is not carried over
    ImportOpengrok(ImportArgs),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages, one for each command
    ManPages {
        /// The folder for them, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
        folder: PathBuf,
    },
}
