//! The arguments of `fathom where`.

use clap::builder::PossibleValuesParser;
use fathom::places::Reading;

#[derive(Debug, clap::Args)]
pub(crate) struct WhereArgs {
    /// Code, log lines, a stack trace, a path or a question; several arguments are joined by
    /// spaces [default: standard input]
    pub(crate) text: Vec<String>,
    /// Print one JSON array
    #[arg(long)]
    pub(crate) json: bool,
    /// Read the text only in this way [default: the way that fits best]
    #[arg(long, value_parser = PossibleValuesParser::new(Reading::ALL.map(Reading::name)))]
    pub(crate) reading: Option<String>,
    /// Show this many places for each frame or message, up to 100 [default: 10]
    #[arg(long, value_name = "PLACES")]
    pub(crate) limit: Option<usize>,
    /// Look only in this project
    #[arg(long, value_name = "NAME")]
    pub(crate) project: Option<String>,
    /// Look in this indexed branch or tag, and not in the working tree
    #[arg(long, value_name = "REVISION")]
    pub(crate) rev: Option<String>,
    /// Leave the rest of a long text without places after this long; a server has its own limit
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    pub(crate) timeout: u64,
}
