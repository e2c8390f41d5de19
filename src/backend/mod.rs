//! Where the reading commands get their answers: an index on disk, or a running server.

mod local;
mod remote;

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use fathom_server::json::{File, LinesRequest, SearchRequest, Status, Symbol};

pub(crate) use remote::Refusal;

use crate::args::Common;
use crate::locate;

/// Takes the number of all matching files, and the next few of those that were asked for.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(usize, Vec<File>) -> io::Result<()>;

/// Both kinds answer in the server's JSON types, so that one piece of code prints them.
pub(crate) trait Backend {
    /// Calls `receive` at least once, and as the files come, so that output starts early and memory
    /// stays flat.
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<()>;

    /// The file with its matching lines, if it has any.
    fn lines(&self, request: &LinesRequest) -> Result<Option<File>>;

    fn symbols(&self, path: &str) -> Result<Vec<Symbol>>;

    fn status(&self) -> Result<Status>;

    fn has_file(&self, path: &str) -> bool;

    /// The source root that was indexed.
    fn source(&self) -> Result<PathBuf>;

    /// Where the index is, for people to read.
    fn place(&self) -> String;
}

pub(crate) fn open(common: &Common) -> Result<Box<dyn Backend>> {
    Ok(match &common.server {
        Some(address) => {
            locate::check_config(common)?;
            Box::new(remote::Remote::new(address)?)
        }
        None => Box::new(local::Local::open(locate::index(common)?)?),
    })
}
