//! A server's index, for code that is not checked out, and read-only copies of its files.
//!
//! The copies are plain files, since every editor can open those. They have a fixed place, because an
//! editor may start a second language server for them.

use std::collections::HashSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use parking_lot::Mutex;

use crate::document::{Document, resolved};
use crate::layout::within;
use crate::source::{Source, if_any, search_for};
use crate::workspace::Checkout;

/// Of the server's files that end in a checked-out file's path, so many are compared with it.
const MOST_NAMESAKES: usize = 5;

/// A running Fathom server.
pub struct Server {
    pub(crate) source: Box<dyn Source>,
    /// Resolved.
    pub(crate) copies: PathBuf,
    /// The paths that have been copied in this session.
    copied: Mutex<HashSet<String>>,
}

impl Server {
    /// `address` names the folder of its copies, so it must hold no password.
    pub fn new(address: &str, source: Box<dyn Source>) -> Result<Server> {
        let cache = dirs::cache_dir().context("there is no cache folder for the server's files")?;
        let name =
            address.replace("://", "-").replace(|it: char| !it.is_alphanumeric() && it != '.', "-");
        let copies = resolved(&cache.join("fathom-servers").join(name));
        Ok(Server { source, copies, copied: Mutex::default() })
    }

    /// The text that the server has now, if it has such a file.
    pub(crate) fn document(&self, path: &str) -> Result<Option<Document>> {
        Ok(if_any(self.source.content(path))?.and_then(|bytes| Document::decode(&bytes)))
    }

    /// The server's path and text of the file that is checked out at `path`.
    pub(crate) fn counterpart(
        &self,
        checkout: &Checkout,
        path: &str,
    ) -> Result<Option<(String, Document)>> {
        let fetch = |prefix: &str| {
            let path = format!("{prefix}{path}");
            anyhow::Ok(self.document(&path)?.map(|document| (path, document)))
        };
        if let Some(prefix) = checkout.server_prefix.get() {
            return fetch(prefix);
        }
        // A checkout is mostly named as on the server. If not, only the same text tells.
        let source = &checkout.tree.layout.source;
        let named = source.ancestors().filter_map(|above| Some(within(above, source)? + "/"));
        for prefix in named {
            if let Some(found) = fetch(&prefix)? {
                let _ = checkout.server_prefix.set(prefix);
                return Ok(Some(found));
            }
        }
        let Some(saved) = Document::read(&checkout.location_of(path)) else { return Ok(None) };
        let query = format!("path:\"{}\"", path.replace('\\', r"\\").replace('"', "\\\""));
        let namesakes = if_any(self.source.search(&search_for(&query, MOST_NAMESAKES)?))?;
        let prefixes = namesakes.iter().flatten().filter_map(|it| it.path.strip_suffix(path));
        for prefix in [""].into_iter().chain(prefixes.filter(|it| it.ends_with('/'))) {
            if let Some(found) = fetch(prefix)?
                && found.1.buffer.text() == saved.buffer.text()
            {
                let _ = checkout.server_prefix.set(prefix.to_owned());
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Where the copy of a file is. It is fetched once a session, and again if it `is_outdated`.
    pub(crate) fn copy(&self, path: &str, is_outdated: bool) -> Result<PathBuf> {
        let location = self.copies.join(path);
        ensure!(
            within(&self.copies, &location).as_deref() == Some(path),
            "the server names a file {path}, which is no plain path"
        );
        if is_outdated || !self.copied.lock().contains(path) {
            let bytes = self.source.content(path)?;
            // An editor asks whether to reload a file that has been written.
            if fs::read(&location).ok().as_ref() != Some(&bytes) {
                self.make_room(&location)
                    .and_then(|()| write_read_only(&location, &bytes))
                    .with_context(|| format!("cannot write {}", location.display()))?;
            }
            self.copied.lock().insert(path.to_owned());
        }
        Ok(location)
    }

    /// Since earlier copies were made, a file may have become a folder, or a folder a file.
    fn make_room(&self, location: &Path) -> std::io::Result<()> {
        if location.is_dir() {
            return fs::remove_dir_all(location);
        }
        let mut above = location.ancestors().skip(1).take_while(|it| *it != self.copies);
        above.find(|it| it.is_file()).map_or(Ok(()), fs::remove_file)
    }
}

/// Only its owner may read it, since the server may have asked for a login.
fn write_read_only(location: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = location.parent().unwrap_or(location);
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder.recursive(true).create(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(bytes)?;
    let mut permissions = draft.as_file().metadata()?.permissions();
    permissions.set_readonly(true);
    draft.as_file().set_permissions(permissions)?;
    draft.persist(location).map(drop).map_err(|failure| failure.error)
}
