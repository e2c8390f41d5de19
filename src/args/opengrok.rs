//! The arguments of `import-opengrok`, and the flags of OpenGrok's indexer, which `index` takes too.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, ValueEnum, ValueHint};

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

#[derive(Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "OpenGrok's flags")]
pub(crate) struct IndexerArgs {
    /// The source root; with no configuration, OpenGrok's defaults apply
    #[arg(short = 's', long = "source", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) source_root: Option<PathBuf>,
    /// As --data
    #[arg(short = 'd', long = "dataRoot", value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) data_root: Option<PathBuf>,
    /// Read history
    #[arg(short = 'H', long)]
    pub(crate) history: bool,
    /// Whether history may be asked of a version-control server
    #[arg(short = 'r', long, value_name = "MODE", ignore_case = true)]
    pub(crate) remote: Option<Remote>,
    /// Read a configuration.xml, or a fathom.toml
    #[arg(short = 'R', value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) read: Vec<PathBuf>,
    /// Write the configuration: as TOML if the name ends in .toml, else as XML
    #[arg(short = 'W', long = "writeConfig", value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) write: Option<PathBuf>,
    /// Tell the server at this address which projects are indexed
    #[arg(short = 'U', long, value_name = "URL")]
    pub(crate) uri: Option<String>,
    /// The bearer token for that server
    #[arg(long, value_name = "TOKEN|@FILE")]
    pub(crate) token: Option<String>,
    /// Leave out files that match, or with d: before it folders
    #[arg(short = 'i', long, value_name = "PATTERN")]
    pub(crate) ignore: Vec<String>,
    /// Index only files that match
    #[arg(short = 'I', value_name = "PATTERN")]
    pub(crate) only_files: Vec<String>,
    /// Follow this symbolic link
    #[arg(short = 'N', long, value_name = "LINK")]
    pub(crate) symlink: Vec<String>,
    /// Give files a language, as in .inc:C or Kbuild.:Sh
    #[arg(short = 'A', long, value_name = "NAME:LANGUAGE")]
    pub(crate) analyzer: Vec<String>,
    /// Index nothing
    #[arg(short = 'n', long = "noIndex", alias = "updateConfig")]
    pub(crate) no_index: bool,
    /// Verify the index and end: 0 if it is good, 1 if it is not
    #[arg(long = "checkIndex", value_name = "MODE")]
    pub(crate) check_index: Option<Option<String>>,
    /// Where authors link to
    #[arg(long = "userPage", value_name = "URL", hide = true)]
    pub(crate) user_page: Option<String>,
    #[arg(long = "userPageSuffix", value_name = "TEXT", hide = true)]
    pub(crate) user_page_suffix: Option<String>,
    /// Only to be refused with advice.
    #[arg(long, hide = true)]
    pub(crate) repository: Vec<String>,
    #[arg(short = '?', action = ArgAction::Help, hide = true)]
    question: (),
    #[command(flatten)]
    pub(crate) idle: IgnoredFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
#[value(rename_all = "lower")]
pub(crate) enum Remote {
    On,
    Off,
    UiOnly,
    DirBased,
}

enum Arity {
    Nothing,
    Value,
    MaybeValue,
}

/// The flags that change nothing: the long name, the short one, and whether Fathom does that anyway.
const IDLE: &[(&str, Option<char>, Arity, bool)] = &[
    ("search", Some('S'), Arity::MaybeValue, true),
    ("assignTags", Some('G'), Arity::Nothing, true),
    ("verbose", Some('v'), Arity::Nothing, true),
    ("progress", None, Arity::Nothing, true),
    ("ctags", Some('c'), Arity::Value, false),
    ("defaultProject", Some('p'), Arity::Value, false),
    ("memory", Some('m'), Arity::Value, false),
    ("annotationCache", None, Arity::Value, false),
    ("apiTimeout", None, Arity::Value, false),
    ("canonicalRoot", None, Arity::Value, false),
    ("connectTimeout", None, Arity::Value, false),
    ("ctagOpts", Some('o'), Arity::Value, false),
    ("depth", None, Arity::Value, false),
    ("disableRepository", None, Arity::Value, false),
    ("economical", Some('e'), Arity::Nothing, false),
    ("historyBased", None, Arity::Value, false),
    ("historyFileThreads", None, Arity::Value, false),
    ("historyThreads", None, Arity::Value, false),
    ("ignoreHistoryCacheFailures", None, Arity::Nothing, true),
    ("leadingWildCards", None, Arity::Value, false),
    ("lock", Some('l'), Arity::Value, false),
    ("mandoc", None, Arity::Value, false),
    ("nestingMaximum", None, Arity::Value, false),
    ("optimize", Some('O'), Arity::Value, false),
    ("profiler", None, Arity::Nothing, false),
    ("quickScan", Some('Q'), Arity::Value, false),
    ("reduceSegmentCount", None, Arity::Nothing, false),
    ("renamedHistory", None, Arity::Value, false),
    ("style", None, Arity::Value, false),
    ("tabSize", Some('t'), Arity::Value, false),
    ("webappCtags", None, Arity::Value, false),
];

/// The flags that were given and ask for what Fathom does not do.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct IgnoredFlags(pub(crate) Vec<String>);

impl clap::Args for IgnoredFlags {
    fn augment_args(command: Command) -> Command {
        command.args(IDLE.iter().map(|(name, short, takes, _)| {
            let flag = Arg::new(name).long(name).short(*short).hide(true);
            match takes {
                Arity::Nothing => flag.action(ArgAction::Count),
                Arity::Value => flag.action(ArgAction::Append),
                Arity::MaybeValue => flag.action(ArgAction::Append).num_args(0..=1),
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        IgnoredFlags::augment_args(command)
    }
}

impl FromArgMatches for IgnoredFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<IgnoredFlags, clap::Error> {
        let is_typed =
            |name| matches.value_source(name) == Some(clap::parser::ValueSource::CommandLine);
        let given = IDLE.iter().filter(|(name, _, _, is_so)| !is_so && is_typed(name));
        let names = given.map(|(name, short, ..)| match short {
            Some(short) => format!("-{short} (--{name})"),
            None => format!("--{name}"),
        });
        Ok(IgnoredFlags(names.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        IgnoredFlags::from_arg_matches(matches).map(|idle| *self = idle)
    }
}
