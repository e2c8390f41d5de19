//! The command line. Help, manual pages and completions are derived from it.

pub(crate) mod grep;
mod navigation;
mod opengrok;
mod places;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint};
use fathom::Config;
use fathom_server::config::{LogFormat, LogLevel};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

pub(crate) use navigation::{CallPathArgs, NavigationArgs, TargetArgs, TreeArgs, UsesArgs};
pub(crate) use opengrok::{IndexerArgs, Remote};
pub(crate) use places::WhereArgs;

pub(crate) const EXIT_HELP: &str = "Exit status: 0 found, 1 nothing found, 2 error.";

pub(crate) const QUERY_HELP: &str = r#"Queries:
  getReg  "a.b(c)"  get*  /get[A-Z]\w+/   a word in any case, a phrase, patterns on one word
  defs:X  defs:A::b  decls:X  refs:X      definitions, declarations, identifiers in code
  text:"a->b("  re:/Reg\d+\(/             exact characters, a regex over the content
  pattern:"f($_, $X, ...)"  line:(a -b)   tokens of code with holes; a group on one line
  path:Target/ARM  path:*.td  type:cxx    where to look; also project: and file:REGEX
  kind:function  in:comment  case:yes     which matches to keep
  hist:leak  author:kim                   a file's commits; also after: and before:
  rev:v2.*                                indexed branches and tags
  a b   a OR b   -a   (a OR b) c          all, either, not, grouping"#;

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
    /// Find a chain of calls from one function to another
    Path(CallPathArgs),
    /// Serve coding agents over the Model Context Protocol, on standard input and output
    Mcp {
        /// The source root [default: as for `index`; with --data, serve that index as it is]
        #[arg(value_hint = ValueHint::DirPath)]
        source: Option<PathBuf>,
    },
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
pub(crate) struct ImportArgs {
    /// OpenGrok's configuration.xml; the settings of further files replace those before them
    #[arg(required = true, value_name = "XML", value_hint = ValueHint::FilePath)]
    pub(crate) files: Vec<PathBuf>,
    /// Where to write [default: the file of --config, or else fathom.toml in this folder]
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) output: Option<PathBuf>,
    /// Replace the files if they exist
    #[arg(long)]
    pub(crate) force: bool,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ServeArgs {
    /// The source root [default: that of the configuration or the index, or else this folder;
    /// with --data, serve that index as it is]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(crate) source: Option<PathBuf>,
    /// Where to listen; port 0 takes a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) listen: Option<String>,
    /// Serve under this path too, besides / and /source
    #[arg(long, value_name = "PATH")]
    pub(crate) prefix: Option<String>,
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Do not watch the source for changes
    #[arg(long)]
    pub(crate) no_watch: bool,
    /// Run this in each project to pull it, unless the configuration has a command
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub(crate) pull: Option<String>,
    /// How often to pull; 0 is at the start and on request [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) sync_minutes: Option<u32>,
    /// Pull and update on GET /reindex here, for whoever has the token in FATHOM_REINDEX_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) reindex_listen: Option<String>,
    /// Log from this level up: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", value_parser = as_in_configuration::<LogLevel>)]
    pub(crate) log_level: Option<LogLevel>,
    /// Log as text or as json
    #[arg(long, value_name = "FORMAT", value_parser = as_in_configuration::<LogFormat>)]
    pub(crate) log_format: Option<LogFormat>,
}

impl ServeArgs {
    /// Puts the flags that are not about indexing into force.
    pub(crate) fn amend(&self, config: &mut Config) {
        let Config { server, log, engine: fathom_engine::Config { sync, .. }, .. } = config;
        server.listen = self.listen.clone().or(server.listen.take());
        server.prefix = self.prefix.clone().or(server.prefix.take());
        sync.watch &= !self.no_watch;
        if sync.pull.is_empty() {
            sync.pull.extend(self.pull.clone());
        }
        sync.pull_seconds = self.sync_minutes.map_or(sync.pull_seconds, |it| u64::from(it) * 60);
        log.level = self.log_level.or(log.level);
        log.format = self.log_format.or(log.format);
    }
}

fn as_in_configuration<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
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

#[derive(Debug, clap::Args)]
pub(crate) struct SearchArgs {
    /// What to find; several arguments are joined by spaces
    #[arg(required = true)]
    pub(crate) query: Vec<String>,
    /// Print one JSON object
    #[arg(long, group = "format")]
    pub(crate) json: bool,
    /// Print only the paths of matching files
    #[arg(short = 'l', long, group = "format")]
    pub(crate) files_with_matches: bool,
    /// Print the number of matching lines of each file
    #[arg(short, long, group = "format")]
    pub(crate) count: bool,
    /// Print each match as PATH:LINE:COLUMN:TEXT
    #[arg(long, group = "format")]
    pub(crate) vimgrep: bool,
    /// Show this many files; 0 shows all [default: 25 of 10 lines each in a terminal, else 0]
    #[arg(long, value_name = "FILES")]
    pub(crate) limit: Option<usize>,
    /// Pass over this many files first
    #[arg(long, value_name = "FILES", default_value_t = 0)]
    pub(crate) offset: usize,
    /// Show this many lines before and after each matching line
    #[arg(short = 'C', long, value_name = "N", default_value_t = 0)]
    pub(crate) context: usize,
    /// Ignore case in every field
    #[arg(short, long)]
    pub(crate) ignore_case: bool,
    /// The order of the files
    #[arg(long, value_name = "ORDER", default_value = "relevance")]
    pub(crate) sort: Sort,
    /// Search this indexed branch or tag; for several, write rev:GLOB in the query
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
}

/// The aliases are OpenGrok's names.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Sort {
    /// Definitions first; tests, generated and vendored code last
    #[value(alias = "relevancy")]
    Relevance,
    /// By path
    #[value(alias = "fullpath")]
    Path,
    /// The most recently committed or edited first
    #[value(alias = "lastmodtime")]
    Modified,
}

#[derive(Debug, clap::Args)]
pub(crate) struct FileArgs {
    /// The file, relative to the current folder or else the source root
    #[arg(value_hint = ValueHint::FilePath)]
    pub(crate) path: String,
    /// Answer for this branch, tag or commit, and not for the working tree
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
}

#[derive(Debug, clap::Args)]
pub(crate) struct LinesArgs {
    /// What to find; here defs:X lists every line that holds the word X
    pub(crate) query: String,
    #[command(flatten)]
    pub(crate) file: FileArgs,
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
    /// Do not name the enclosing function
    #[arg(long)]
    pub(crate) no_scope: bool,
    /// Ignore case in every field
    #[arg(short, long)]
    pub(crate) ignore_case: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct SymbolsArgs {
    #[command(flatten)]
    pub(crate) file: FileArgs,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
}

#[derive(Debug, clap::Args)]
pub(crate) struct StatusArgs {
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,
}
