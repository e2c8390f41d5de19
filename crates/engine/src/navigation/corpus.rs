//! A snapshot as the resolver sees it.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use fathom_resolve::{
    self as resolve, Corpus, File, MAX_CACHED_TEXT, Note, References, Resolver, Result, Session,
    Version,
};
use fathom_store::{FileId, Role, TermPattern};
use fathom_syntax::{Analysis, KindSet, Language, Settings};
use fathom_text::{Case, IndexPath, compose};
use parking_lot::Mutex;

use super::Options;
use crate::compile::PastedNames;
use crate::matching::Document;
use crate::{Category, DefiningMacro, Error, Query, SearchOptions, Snapshot};

/// Reading so many files takes a noticeable time.
const MANY_FILES: usize = 250;

pub(super) struct Files<'a> {
    pub(super) snapshot: &'a Snapshot,
    resolver: Arc<Resolver>,
    references: Option<Arc<References>>,
    /// The files in memory. One that replaces a stored file has that one's number here, so that
    /// what the resolver has learnt of the others holds. Added ones count down from the greatest.
    unstored: Vec<Arc<File>>,
    /// The store's number for each of those.
    unstored_ids: Vec<FileId>,
    /// The last file that was too long for the cache. It goes with the question.
    huge: Mutex<Option<Arc<File>>>,
    /// What the sessions that have ended could not see.
    notes: Mutex<BTreeSet<Note>>,
    /// While this is set, reading fails once it says to stop.
    interrupter: Mutex<Option<Options>>,
}

/// A session that hands in its notes when it ends, so that none is lost on any thread.
pub(super) struct NotingSession<'a> {
    session: Session<'a>,
    notes: &'a Mutex<BTreeSet<Note>>,
}

impl<'a> Deref for NotingSession<'a> {
    type Target = Session<'a>;

    fn deref(&self) -> &Session<'a> {
        &self.session
    }
}

impl Drop for NotingSession<'_> {
    fn drop(&mut self) {
        let notes = self.session.take_notes();
        if !notes.is_empty() {
            self.notes.lock().extend(notes);
        }
    }
}

impl<'a> Files<'a> {
    pub(super) fn of(snapshot: &'a Snapshot) -> Files<'a> {
        let Snapshot { scope, shared, overlay, .. } = snapshot;
        let (mut unstored, mut unstored_ids, mut added) = (Vec::new(), Vec::new(), Vec::new());
        for (id, row, file) in overlay.iter().flat_map(|overlay| overlay.files_in(scope)) {
            let new_id = resolve::FileId(u32::MAX - added.len() as u32);
            added.extend(row.replaced.is_none().then(|| row.path.clone()));
            unstored.push(file.parsed(row.replaced.map_or(new_id, resolver_id)));
            unstored_ids.push(id);
        }
        let new = || Resolver::new(shared.caches.parsed_files.clone());
        let mut resolver = shared.resolvers.of((scope.clone(), added), new);
        if let Some(overlay) = overlay {
            let own = || resolver.with_unstored(&unstored);
            resolver = overlay.resolvers.of((scope.clone(), Vec::new()), own);
        }
        let (huge, notes, interrupter) = Default::default();
        let references = shared.references.of(scope).filter(|_| overlay.is_none());
        Files { snapshot, resolver, references, unstored, unstored_ids, huge, notes, interrupter }
    }

    fn store_id(&self, file: resolve::FileId) -> FileId {
        let place = self.unstored.iter().position(|own| own.id == file);
        place.map_or(FileId(file.0 as usize), |place| self.unstored_ids[place])
    }

    fn id_of(&self, file: FileId) -> resolve::FileId {
        let place = self.unstored_ids.iter().position(|&own| own == file);
        place.map_or_else(|| resolver_id(file), |place| self.unstored[place].id)
    }

    /// The `stored` files, and those in memory whose paths pass `test`. Some may come twice.
    fn with_unstored(
        &self,
        stored: impl IntoIterator<Item = FileId>,
        test: impl Fn(&str) -> bool,
    ) -> Vec<resolve::FileId> {
        let own = self.unstored.iter().filter(|file| test(&file.path)).map(|file| file.id);
        stored.into_iter().map(resolver_id).chain(own).collect()
    }

    pub(super) fn session(&self) -> NotingSession<'_> {
        let session = self.resolver.session(self).preferring(self.snapshot.architecture());
        let session = session.consulting(self.references.as_deref());
        NotingSession { session, notes: &self.notes }
    }

    /// Has references made for this scope if a question must read so many files, or kept if it has them.
    pub(super) fn note_reading(&self, files: usize) {
        if files >= MANY_FILES || self.references.is_some() {
            self.snapshot.want_references();
        }
    }

    pub(super) fn notes(&self) -> BTreeSet<Note> {
        self.notes.lock().clone()
    }

    pub(super) fn add_notes(&self, notes: BTreeSet<Note>) {
        self.notes.lock().extend(notes);
    }

    /// That of its text, in bytes.
    pub(super) fn size_of(&self, file: resolve::FileId) -> Result<usize> {
        Ok(self.snapshot.reader.text_size(self.store_id(file))?.bytes as usize)
    }

    /// It opens after the snapshot is cancelled too, so that what was found can be shown.
    pub(super) fn document(&self, file: resolve::FileId) -> Result<Document<'a>> {
        Ok(self.snapshot.document_regardless(self.store_id(file))?)
    }

    /// Says that all of these files are read next.
    pub(super) fn prefetch(&self, files: &[resolve::FileId]) -> Result<()> {
        let stored = files.iter().filter(|&&id| self.unstored.iter().all(|own| own.id != id));
        let chunks = stored.map(|&file| (self.store_id(file), 0..usize::MAX));
        Ok(self.snapshot.stored_reader().prefetch(&Vec::from_iter(chunks))?)
    }

    pub(super) fn retain_notes(&self, keep: impl FnMut(&Note) -> bool) {
        self.notes.lock().retain(keep);
    }

    pub(super) fn take_notes(&self) -> BTreeSet<Note> {
        std::mem::take(&mut self.notes.lock())
    }

    /// Asks the resolver something that may read many files in one call. `None` if `options`
    /// stopped it.
    pub(super) fn until_stopped<T>(
        &self,
        options: &Options,
        ask: impl FnOnce(&Session<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        *self.interrupter.lock() = Some(options.clone());
        let answer = ask(&self.session());
        *self.interrupter.lock() = None;
        if answer.is_err() && options.cancellation.is_cancelled() {
            Ok(None)
        } else {
            answer.map(Some)
        }
    }

    pub(super) fn find(&self, path: &str) -> Option<resolve::FileId> {
        self.snapshot.find(path).ok().map(|file| self.id_of(file))
    }

    /// Whether the caller may know of a file at `path`, be it still there or not.
    pub(super) fn admits(&self, path: &str) -> bool {
        self.snapshot.admits(path)
    }

    pub(super) fn open(&self, path: &str) -> Result<Arc<File>> {
        self.session().file(self.id_of(self.snapshot.find(path)?))
    }

    pub(super) fn path_of(&self, file: resolve::FileId) -> &'a str {
        self.snapshot.reader.facts(self.store_id(file)).path
    }

    /// Whether it is a test or a mock, or generated or vendored code.
    pub(super) fn is_aside(&self, file: resolve::FileId) -> bool {
        fathom_store::category_in(self.snapshot.reader.facts(self.store_id(file)).flags)
            != Category::Source
    }

    /// Whether one architecture is preferred, and `path` is not of that one.
    pub(super) fn is_foreign(&self, path: &str) -> bool {
        self.snapshot.architecture().is_some_and(|it| resolve::architecture_of(path) != Some(it))
    }

    /// Whether one architecture is preferred, and `path` is of another.
    pub(super) fn is_of_other_architecture(&self, path: &str) -> bool {
        self.is_foreign(path) && resolve::architecture_of(path).is_some()
    }

    /// `size` is that of its text.
    fn unpack(&self, file: resolve::FileId, size: usize) -> Result<Arc<File>> {
        let content = self.snapshot.reader.content(self.store_id(file))?;
        // Its tokens and symbols take about as much again.
        self.snapshot.reserve(2 * size)?;
        let mut text = String::with_capacity(size);
        let mut analysis = Analysis::default();
        for index in 0..content.places()?.len() {
            let chunk = content.chunk(index)?;
            let mut tokens = chunk.tokens();
            // A chunk holds only its own part of a token that crosses its start.
            if let (Some(last), [first, rest @ ..]) = (analysis.tokens.last_mut(), tokens)
                && (last.class, last.span.end) == (first.class, first.span.start)
            {
                last.span.end = first.span.end;
                tokens = rest;
            }
            analysis.tokens.extend(tokens);
            analysis.symbols.extend(chunk.symbols().map(|found| found.symbol.clone()));
            text.push_str(chunk.text());
        }
        Ok(Arc::new(File::new(
            file,
            self.path(file).to_owned(),
            content.language(),
            text,
            analysis,
        )))
    }

    fn found_by(&self, query: &str) -> Result<Vec<resolve::FileId>> {
        let stored = self.snapshot.stored();
        let matches = stored.search(&Query::parse(query)?, &SearchOptions::default())?;
        Ok(matches.ids()?.into_iter().map(resolver_id).collect())
    }

    fn holders(&self, pattern: TermPattern, role: Role) -> Result<Vec<resolve::FileId>> {
        let holders =
            self.snapshot.stored_reader().holders(&pattern, role, &self.snapshot.scope)?;
        Ok(holders.into_iter().map(|(file, _)| resolver_id(file)).collect())
    }
}

impl Corpus for Files<'_> {
    fn unstored(&self) -> &[Arc<File>] {
        &self.unstored
    }

    fn path(&self, file: resolve::FileId) -> &str {
        self.path_of(file)
    }

    fn language(&self, file: resolve::FileId) -> Language {
        self.snapshot.reader.facts(self.store_id(file)).language
    }

    fn version(&self, file: resolve::FileId) -> Result<Version> {
        Ok(Version(self.snapshot.reader.blob(self.store_id(file))?.0))
    }

    fn read(&self, file: resolve::FileId) -> Result<Arc<File>> {
        let interrupter = self.interrupter.lock().clone();
        if interrupter.is_some_and(|options| options.cancellation.is_cancelled()) {
            return Err(Error::stopped().into());
        }
        let size = self.size_of(file)?;
        if size <= MAX_CACHED_TEXT {
            return self.unpack(file, size);
        }
        let mut huge = self.huge.lock();
        let known = huge.take().filter(|known| known.id == file);
        Ok(Arc::clone(huge.insert(known.map_or_else(|| self.unpack(file, size), Ok)?)))
    }

    fn defining(&self, name: &str, kinds: KindSet) -> Result<Vec<resolve::FileId>> {
        self.holders(TermPattern::whole(&compose(name), Case::Exact), Role::Symbol(kinds))
    }

    fn defining_any(&self, names: &[&str], kinds: KindSet) -> Result<Vec<resolve::FileId>> {
        let (reader, scope) = (self.snapshot.stored_reader(), &self.snapshot.scope);
        let names = names.iter().map(|name| TermPattern::whole(&compose(name), Case::Exact));
        let holders = reader.holder_set(&Vec::from_iter(names), Role::Symbol(kinds), scope)?;
        Ok(holders.files().ones().map(FileId).map(resolver_id).collect())
    }

    fn using(&self, name: &str) -> Result<Vec<resolve::FileId>> {
        self.holders(TermPattern::whole(&compose(name), Case::Exact), Role::Identifier)
    }

    fn using_in_any_case(&self, name: &str) -> Result<Vec<resolve::FileId>> {
        self.holders(TermPattern::whole(&compose(name), Case::Ignore), Role::Identifier)
    }

    fn using_prefix(&self, prefix: &str) -> Result<Vec<resolve::FileId>> {
        self.holders(
            TermPattern::partial(&compose(prefix), Case::Exact, false, true),
            Role::Identifier,
        )
    }

    fn mentioning(&self, phrase: &str) -> Result<Vec<resolve::FileId>> {
        // A phrase passes over quotes and backslashes anyway.
        let phrase = phrase.replace(['"', '\\'], " ");
        if phrase.trim().is_empty() {
            return Ok(Vec::new());
        }
        self.found_by(&format!("\"{phrase}\""))
    }

    fn matching(&self, regex: &str) -> Result<Vec<resolve::FileId>> {
        self.found_by(&format!("re:/{}/", regex.replace('/', "\\/")))
    }

    fn settings(&self) -> Result<Settings> {
        Ok(DefiningMacro::stored_settings(&self.snapshot.reader.source_meta()?.macros)?)
    }

    fn within(&self, prefix: &str) -> Result<Vec<resolve::FileId>> {
        let files = self.snapshot.stored_reader().files_under(prefix, &self.snapshot.scope);
        Ok(self.with_unstored(files.map(|(file, _)| file), |path| path.starts_with(prefix)))
    }

    fn named(&self, name: &str) -> Result<Vec<resolve::FileId>> {
        let files = self.snapshot.stored_reader().files_ending(name, &self.snapshot.scope);
        Ok(self.with_unstored(files, |path| path.file_name() == name))
    }
}

/// For a stored file. The resolver's numbers are narrower than the store's.
fn resolver_id(file: FileId) -> resolve::FileId {
    resolve::FileId(file.0 as u32)
}

impl PastedNames for Snapshot {
    fn origins_of(&self, name: &str) -> crate::Result<Vec<(String, u32)>> {
        let origins = Files::of(self).session().pasted_from(name).map_err(super::unboxed)?;
        Ok(origins.iter().map(|it| (it.name().to_owned(), it.span().start)).collect())
    }
}
