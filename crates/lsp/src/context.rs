//! What one request sees, and which indexes it asks.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use fathom_engine::CancellationToken;
use fathom_engine::navigation::Options;
use fathom_request::json::{Certainty, TargetRequest};
use fathom_request::navigation::Answer;
use parking_lot::Mutex;

use crate::client::Client;
use crate::document::{Cursor, Document, Documents, resolved};
use crate::layout::within;
use crate::places::{Found, Item, Origin};
use crate::progress::Reporter;
use crate::protocol::{Capabilities, PositionParams, Uri};
use crate::remote::Server;
use crate::source::{Local, Source, Unanswerable, if_any};
use crate::workspace::{Checkout, Folder};

/// The state of a session at one moment. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) client: Arc<Client>,
    pub(crate) capabilities: Capabilities,
    pub(crate) reporter: Arc<Reporter>,
    pub(crate) folders: Vec<Folder>,
    pub(crate) documents: Arc<Documents>,
    pub(crate) server: Option<Arc<Server>>,
    pub(crate) arch: Option<String>,
    pub(crate) cancellation: CancellationToken,
    /// The files that this request has read from disk.
    pub(crate) read: Arc<Mutex<HashMap<PathBuf, Option<Arc<Document>>>>>,
}

/// A file that an index knows.
pub(crate) struct KnownFile {
    pub(crate) origin: Origin,
    pub(crate) path: String,
    pub(crate) document: Arc<Document>,
}

/// One question about a name, for whichever index is asked.
pub(crate) type Question<'a, T> = &'a dyn Fn(&dyn Source, &TargetRequest) -> Result<Answer<T>>;

impl Context {
    /// Each tree once.
    pub(crate) fn checkouts(&self) -> Vec<&Arc<Checkout>> {
        let mut all: Vec<_> = self.folders.iter().map(|folder| &folder.checkout).collect();
        // A tree comes before those around it.
        all.sort_by(|a, b| b.tree.layout.source.cmp(&a.tree.layout.source));
        all.dedup_by(|a, b| Arc::ptr_eq(a, b));
        all
    }

    /// The editor's text of a file, or else that on disk.
    pub(crate) fn document(&self, location: &Path) -> Option<Arc<Document>> {
        if let Some((_, document)) = self.documents.get(location) {
            return Some(Arc::clone(document));
        }
        let read = || Document::read(location).map(Arc::new);
        self.read.lock().entry(location.to_owned()).or_insert_with(read).clone()
    }

    /// `None` outside the trees and the server's copies.
    pub(crate) fn file(&self, uri: &Uri) -> Option<KnownFile> {
        let location = resolved(&uri.to_path()?);
        let copied = self.server.as_ref().and_then(|server| {
            Some((Origin::Server(Arc::clone(server)), within(&server.copies, &location)?))
        });
        let in_tree =
            |it: &Arc<Checkout>| Some((Origin::Local(it.clone()), it.path_of(&location)?));
        let (origin, path) = copied.or_else(|| self.checkouts().into_iter().find_map(in_tree))?;
        Some(KnownFile { origin, path, document: self.document(&location)? })
    }

    /// For a question about one file alone. The editor's text of it needs no update to be fresh.
    pub(crate) fn local_for(&self, checkout: &Checkout, path: &str) -> Result<Local> {
        self.local(checkout, !self.documents.contains_key(&checkout.location_of(path)))
    }

    pub(crate) fn local(&self, checkout: &Checkout, must_be_fresh: bool) -> Result<Local> {
        let mut snapshot = checkout.snapshot(self, must_be_fresh)?.until(self.cancellation.clone());
        // One setting serves all folders, of which few have architectures.
        if let Some(arch) = &self.arch
            && !snapshot.architectures()?.is_empty()
        {
            match snapshot.preferring(arch) {
                Ok(view) => snapshot = view,
                Err(cause) => self.client.warn(&cause.to_string()),
            }
        }
        let mut options = Options::default();
        options.cancellation = self.cancellation.clone();
        Ok(Local { snapshot, options })
    }

    /// Asks the file's own index about the name at a position, and then the server unless that
    /// answer `is_enough`. What is resolved comes before the guesses.
    pub(crate) fn ask<T: Item>(
        &self,
        at: &PositionParams,
        question: Question<'_, T>,
        is_enough: fn(&[Found<T>]) -> bool,
    ) -> Result<Vec<Found<T>>> {
        let Some(file) = self.file(&at.text_document.uri) else { return Ok(Vec::new()) };
        let Some(cursor) = file.document.cursor(at.position, self.capabilities.encoding) else {
            return Ok(Vec::new());
        };
        let mut found = match &file.origin {
            Origin::Server(server) => {
                let current = server.document(&file.path)?;
                let asked = current.and_then(|text| same_place(&file.path, &text, cursor));
                self.ask_server(server, asked.unwrap_or_else(|| by_name(cursor)), question)?
            }
            Origin::Local(checkout) => {
                let local = self.local(checkout, true)?;
                let answer = question(&local, &at_cursor(&file.path, cursor));
                let Some(answer) = if_any(answer)? else { return Ok(Vec::new()) };
                let mut found = self.collect(answer, &file.origin, false);
                if let Some(server) = self.server.as_ref().filter(|_| !is_enough(&found)) {
                    let asked = self.for_server(server, checkout, &local, &file.path, cursor);
                    let ask = |asked| self.ask_server(server, asked, question);
                    match asked.and_then(|asked| asked.map_or(Ok(Vec::new()), ask)) {
                        Ok(more) => found.extend(
                            more.into_iter()
                                .filter(|it| self.checked_out(it.item.spot().path).is_none()),
                        ),
                        Err(cause) => self.warn_of_server(&cause),
                    }
                }
                found
            }
        };
        self.cancellation.check()?;
        found.sort_by_key(|found| found.is_guess);
        Ok(found)
    }

    /// Asks the other workspace folders about the word at a position.
    pub(crate) fn ask_other_folders<T: Item>(
        &self,
        at: &PositionParams,
        question: Question<'_, T>,
    ) -> Result<Vec<Found<T>>> {
        let (file, mut found) = (self.file(&at.text_document.uri), Vec::new());
        if let Some(KnownFile { origin: Origin::Local(own), path, document }) = &file
            && let Some(cursor) = document.cursor(at.position, self.capabilities.encoding)
            && self.checkouts().len() > 1
            && if_any(self.local(own, false)?.goto(&at_cursor(path, cursor)))?.is_some()
        {
            for other in self.checkouts().into_iter().filter(|it| !Arc::ptr_eq(it, own)) {
                let answer = if_any(question(&self.local(other, true)?, &by_name(cursor)))?;
                let origin = Origin::Local(Arc::clone(other));
                found.extend(answer.into_iter().flat_map(|it| self.collect(it, &origin, true)));
            }
        }
        Ok(found)
    }

    /// Whether a file is a copy whose lines are no longer the server's. It is then fetched anew.
    pub(crate) fn is_outdated(&self, file: &KnownFile) -> Result<bool> {
        let Origin::Server(server) = &file.origin else { return Ok(false) };
        let Some(current) = server.document(&file.path)? else { return Ok(true) };
        if current.buffer.text().lines().eq(file.document.buffer.text().lines()) {
            return Ok(false);
        }
        server.copy(&file.path, true)?;
        self.client.warn(&format!("{} has changed on the server; reload it", file.path));
        Ok(true)
    }

    pub(crate) fn warn_of_server(&self, cause: &anyhow::Error) {
        self.client.warn(&format!("code that is not checked out is left out: {cause:#}"));
    }

    fn ask_server<T: Item>(
        &self,
        server: &Arc<Server>,
        asked: TargetRequest,
        question: Question<'_, T>,
    ) -> Result<Vec<Found<T>>> {
        let preferring = TargetRequest { arch: self.arch.clone(), ..asked.clone() };
        let mut answer = question(&*server.source, &preferring);
        // A server refuses an architecture that it lacks.
        if self.arch.is_some() && answer.as_ref().is_err_and(|it| it.is::<Unanswerable>()) {
            answer = question(&*server.source, &asked);
        }
        let answer = answer.inspect_err(|cause| self.client.log(&format!("{cause:#}")));
        let (origin, is_guess) = (Origin::Server(Arc::clone(server)), asked.path.is_none());
        Ok(if_any(answer)?.map_or(Vec::new(), |answer| self.collect(answer, &origin, is_guess)))
    }

    /// How to ask the server about a name in a checkout, which may have been edited: by the same
    /// line, or by that of its definition, or by the name alone. `None` if it is defined only here.
    fn for_server(
        &self,
        server: &Server,
        checkout: &Checkout,
        local: &Local,
        path: &str,
        cursor: Cursor<'_>,
    ) -> Result<Option<TargetRequest>> {
        let translate = |path: &str, cursor: Cursor<'_>| {
            let counterpart = server.counterpart(checkout, path)?;
            anyhow::Ok(counterpart.and_then(|(path, text)| same_place(&path, &text, cursor)))
        };
        if let Some(asked) = translate(path, cursor)? {
            return Ok(Some(asked));
        }
        let target = local.goto(&at_cursor(path, cursor))?.summary.target;
        match target.filter(|target| target.certainty != Certainty::ByName) {
            Some(target) => translate(&target.path, target.spot().cursor()),
            None => Ok(Some(by_name(cursor))),
        }
    }

    fn collect<T: Item>(
        &self,
        answer: Answer<T>,
        origin: &Origin,
        is_guess: bool,
    ) -> Vec<Found<T>> {
        if !answer.is_complete && !self.cancellation.is_cancelled() {
            self.client.warn(&format!("there may be more: {}", answer.summary.notes.join("; ")));
        }
        let found = |item: T| {
            let is_guess = is_guess || item.certainty() == Certainty::ByName;
            Found { item, origin: origin.clone(), is_guess }
        };
        answer.items.map(found).collect()
    }
}

fn at_cursor(path: &str, Cursor { line, offset, .. }: Cursor<'_>) -> TargetRequest {
    let (line, column) = (Some(line + 1), Some(offset as u32 + 1));
    TargetRequest { path: Some(path.to_owned()), line, column, name: None, rev: None, arch: None }
}

fn by_name(cursor: Cursor<'_>) -> TargetRequest {
    let name = Some(cursor.word().1.to_owned());
    TargetRequest { path: None, line: None, column: None, name, rev: None, arch: None }
}

/// The cursor's place in another version of its file.
fn same_place(path: &str, other: &Document, cursor: Cursor<'_>) -> Option<TargetRequest> {
    Some(at_cursor(path, Cursor { line: other.line_like(cursor.line, cursor.text)?, ..cursor }))
}
