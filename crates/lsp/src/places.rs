//! From the places in an index's answers to the editor's locations.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Context as _, Result};
use fathom_request::json::{Certainty, Relative, Target, Use};

use crate::context::Context;
use crate::document::{Cursor, Document};
use crate::layout::within;
use crate::protocol::{Encoding, Location, Range, Uri};
use crate::remote::Server;
use crate::workspace::Checkout;

/// How many of a server's files are fetched at once.
const FETCHERS: usize = 4;

/// The index whose paths and lines an answer is in.
#[derive(Clone)]
pub(crate) enum Origin {
    Local(Arc<Checkout>),
    Server(Arc<Server>),
}

pub(crate) struct Found<T> {
    pub(crate) item: T,
    pub(crate) origin: Origin,
    /// Whether only the name is the same.
    pub(crate) is_guess: bool,
}

/// Where a name stands, in the terms of an index.
#[derive(Clone, Copy)]
pub(crate) struct Spot<'a> {
    pub(crate) path: &'a str,
    /// From 1.
    pub(crate) line: u32,
    /// In bytes from 1.
    pub(crate) column: u32,
    pub(crate) name: &'a str,
    /// Its line, which is cut if it is very long.
    pub(crate) text: &'a str,
}

impl<'a> Spot<'a> {
    pub(crate) fn cursor(self) -> Cursor<'a> {
        let offset = self.column.saturating_sub(1) as usize;
        Cursor { line: self.line.saturating_sub(1), offset, text: self.text }
    }

    pub(crate) fn range_in(self, document: &Document, encoding: Encoding) -> Range {
        let Cursor { line, offset, .. } = self.cursor();
        let range = encoding.range(line, document.line(line), offset, self.name.len());
        range.shifted(document.margin(line, encoding))
    }

    /// Whether its name stands at its column of `line`.
    fn fits(self, line: &str) -> bool {
        line.get(self.cursor().offset..).is_some_and(|rest| rest.starts_with(self.name))
    }
}

/// An item of an answer.
pub(crate) trait Item: Sync {
    fn spot(&self) -> Spot<'_>;
    fn certainty(&self) -> Certainty;
}

impl Item for Target {
    fn spot(&self) -> Spot<'_> {
        let Target { path, line, column, text, .. } = self;
        let name = if &*self.kind == "file" { "" } else { &self.name };
        Spot { path, line: *line, column: *column, name, text }
    }

    fn certainty(&self) -> Certainty {
        self.certainty
    }
}

impl Item for Use {
    fn spot(&self) -> Spot<'_> {
        let Use { path, line, column, text, ranges, .. } = self;
        let name = ranges.first().and_then(|&[start, end]| text.get(start..end));
        Spot { path, line: *line, column: *column, name: name.unwrap_or_default(), text }
    }

    fn certainty(&self) -> Certainty {
        self.certainty
    }
}

impl Item for Relative {
    fn spot(&self) -> Spot<'_> {
        self.target.spot()
    }

    fn certainty(&self) -> Certainty {
        self.target.certainty
    }
}

impl Context {
    /// The editor's name for a resolved location.
    pub(crate) fn uri_of(&self, location: &Path) -> Result<Uri> {
        if let Some((uri, _)) = self.documents.get(location) {
            return Ok(uri.clone());
        }
        let linked =
            self.folders.iter().find_map(|it| it.checkout.tree.layout.through_link(location));
        let location = linked.as_deref().unwrap_or(location);
        let named = (self.folders.iter())
            .find_map(|it| Some(it.named.join(location.strip_prefix(&it.resolved).ok()?)));
        Uri::of(named.as_deref().unwrap_or(location))
            .with_context(|| format!("{} has no URI", location.display()))
    }

    /// Where the server's file at `path` is checked out, if it is.
    pub(crate) fn checked_out(&self, path: &str) -> Option<PathBuf> {
        self.folders.iter().find_map(|folder| {
            let own = path.strip_prefix(folder.checkout.server_prefix.get()?)?;
            // A server's `..` must not lead out of the checkout.
            let own = within(Path::new(""), Path::new(own))?;
            Some(folder.checkout.location_of(&own)).filter(|location| location.is_file())
        })
    }

    pub(crate) fn location(&self, origin: &Origin, spot: Spot<'_>) -> Result<Location> {
        let Cursor { line, offset, .. } = spot.cursor();
        let (file, line) = match origin {
            Origin::Local(checkout) => (checkout.location_of(spot.path), line),
            Origin::Server(server) => self.place_of_servers(server, spot)?,
        };
        let whole = (!spot.fits(spot.text)).then(|| self.document(&file)).flatten();
        let text = whole.as_ref().map_or(spot.text, |document| document.line(line));
        let encoding = self.capabilities.encoding;
        let margin = self.documents.get(&file).map_or(0, |(_, it)| it.margin(line, encoding));
        let range = encoding.range(line, text, offset, spot.name.len()).shifted(margin);
        Ok(Location { uri: self.uri_of(&file)?, range })
    }

    /// Each item with its location. A server's that cannot be copied is left out, with a warning.
    pub(crate) fn locations<'a, T: Item>(
        &self,
        found: &'a [Found<T>],
    ) -> Result<Vec<(&'a Found<T>, Location)>> {
        self.fetch_copies(found);
        let (mut located, mut failure) = (Vec::new(), None);
        for it in found {
            match self.location(&it.origin, it.item.spot()) {
                Ok(location) => located.push((it, location)),
                Err(cause) if matches!(it.origin, Origin::Server(_)) => failure = Some(cause),
                Err(cause) => return Err(cause),
            }
        }
        self.cancellation.check()?;
        if let Some(cause) = failure {
            self.warn_of_server(&cause);
        }
        Ok(located)
    }

    /// The same line in a checkout, or else that of the copy.
    fn place_of_servers(&self, server: &Server, spot: Spot<'_>) -> Result<(PathBuf, u32)> {
        self.cancellation.check()?;
        let line = spot.cursor().line;
        if let Some(file) = self.checked_out(spot.path)
            && let Some(same) = self.document(&file).and_then(|it| it.line_like(line, spot.text))
        {
            return Ok((file, same));
        }
        let file = server.copy(spot.path, false)?;
        if self.document(&file).is_some_and(|copy| !copy.line(line).contains(spot.text)) {
            server.copy(spot.path, true)?;
            self.read.lock().remove(&file);
        }
        Ok((file, line))
    }

    /// Spares waiting for one file after another. A failure shows when the file is needed.
    fn fetch_copies<T: Item>(&self, found: &[Found<T>]) {
        let Some(server) = &self.server else { return };
        let remote = found.iter().filter(|it| matches!(it.origin, Origin::Server(_)));
        let paths = BTreeSet::from_iter(remote.map(|it| it.item.spot().path));
        let paths = Vec::from_iter(paths.into_iter().filter(|it| self.checked_out(it).is_none()));
        thread::scope(|scope| {
            for share in paths.chunks(paths.len().div_ceil(FETCHERS).max(1)) {
                let fetch = |path: &&str| {
                    !self.cancellation.is_cancelled() && server.copy(path, false).is_ok()
                };
                let _ = thread::Builder::new().spawn_scoped(scope, move || share.iter().all(fetch));
            }
        });
    }
}
