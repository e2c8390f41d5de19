//! The arguments of the commands that take a query or read one file.

use clap::{ValueEnum, ValueHint};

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
