//! Finds every place that stands for a name. All are counted, and only those of a page described.

use std::collections::BTreeSet;
use std::sync::Arc;

use fathom_resolve::{self as resolve, File, FileId, Note, RecordedUse, Result, Search};

use super::answers::HeapSize;
use super::filter::PathFilter;
use super::navigator::{Navigator, Subject};
use super::page::Site;
use super::{Certainty, Options};
use crate::snapshot::paged_hits::Question;

/// From so many files that had to be read, the hits are kept for further pages.
const MANY_FILES: usize = 64;

/// A site with its file.
pub(super) struct Hit {
    pub(super) file: FileId,
    pub(super) site: Site,
    /// The index of the symbol that holds it.
    pub(super) holder: Option<u32>,
}

impl Hit {
    pub(super) fn all_in(file: &File, sites: Vec<Site>) -> Vec<Hit> {
        let hit = |site: Site| Hit { file: file.id, holder: file.holder_of(site.span), site };
        sites.into_iter().map(hit).collect()
    }
}

impl From<RecordedUse> for Hit {
    fn from(RecordedUse { file, span, role, is_resolved, holder }: RecordedUse) -> Hit {
        Hit { file, site: Site::new(span, role, Certainty::of(is_resolved)), holder }
    }
}

impl HeapSize for Hit {
    fn weight(&self) -> usize {
        size_of::<Hit>()
            + self.site.via.as_deref().map_or(0, |it| size_of_val(it) + it.member.len())
    }
}

/// A list that is kept for its further pages.
struct Kept {
    hits: Arc<[Hit]>,
    notes: BTreeSet<Note>,
}

impl Navigator<'_> {
    /// The places that stand, or may stand, for `subject` in the files that pass the filter `paths`,
    /// sorted by position, and whether they are all. If `is_paged`, more pages may be asked for.
    pub(super) fn hits(
        &self,
        subject: &Subject,
        paths: &str,
        is_paged: bool,
        options: &Options,
    ) -> Result<(Arc<[Hit]>, bool)> {
        let (snapshot, filter) = (self.files.snapshot, PathFilter::new(paths)?);
        let question = Question {
            scope: snapshot.scope.clone(),
            architecture: snapshot.architecture.clone(),
            imports: self.precise.stamp(),
            name: (subject.file.id, subject.offset),
            family_members: subject.family.len(),
            paths: paths.to_owned(),
        };
        let is_kept = is_paged && snapshot.overlay.is_none() && options.limit.is_none();
        let kept = &snapshot.shared.paged_hits;
        if let Some(kept) = is_kept.then(|| kept.find::<Kept>(&question)).flatten() {
            self.files.add_notes(kept.notes.clone());
            return Ok((Arc::clone(&kept.hits), true));
        }
        let Some((search, mut files)) = self.prepare(subject, options)? else {
            return Ok((Arc::default(), false));
        };
        if !paths.is_empty() {
            files.retain(|&file| filter.admits(self.files.path_of(file)));
        }
        // An imported index corrects what is found in a file by that file's text.
        let is_recorded = options.limit.is_none() && subject.symbols().iter().all(Option::is_none);
        let recorded = match is_recorded {
            true => self.files.session().recorded_uses(&search, &mut files),
            false => Vec::new(),
        };
        let is_long = files.len() >= MANY_FILES;
        self.files.note_reading(files.len());
        let digest = |file: &Arc<File>, sites| Ok(Hit::all_in(file, sites));
        let (mut hits, is_whole) = self.sites_in(files, subject, &search, options, digest)?;
        if !recorded.is_empty() {
            snapshot.reserve((hits.len() + recorded.len()) * 2 * size_of::<Hit>())?;
            hits.extend(recorded.into_iter().map(Hit::from));
            // Files are numbered in the order of their paths.
            hits.sort_by_key(|hit| (hit.file, hit.site.span));
        }
        let hits: Arc<[Hit]> = hits.into();
        if is_kept && is_long && is_whole {
            let list = Kept { hits: Arc::clone(&hits), notes: self.files.notes() };
            kept.keep(question, Arc::new(list), hits.iter().map(Hit::weight).sum());
        }
        Ok((hits, is_whole))
    }

    /// The search for the uses of `subject`, and the files to read. `None` if it was stopped.
    pub(super) fn prepare(
        &self,
        subject: &Subject,
        options: &Options,
    ) -> Result<Option<(Search, Vec<FileId>)>> {
        self.files.until_stopped(options, |session| {
            let mut search = session.search(&subject.file, &subject.name, &subject.answer)?;
            session.widen(
                &mut search,
                subject.family.iter().map(|it| (&it.definition, it.is_certain)),
            )?;
            let mut files = search.files();
            for symbol in subject.symbols().into_iter().flatten() {
                files.extend(self.precise.holders(&self.files, symbol)?);
            }
            Ok((search, files))
        })
    }

    /// What `digest` makes of the places in each of `files` that stand, or may stand, for `subject`.
    pub(super) fn sites_in<T: Send + HeapSize>(
        &self,
        files: Vec<FileId>,
        subject: &Subject,
        search: &Search,
        options: &Options,
        digest: impl Fn(&Arc<File>, Vec<Site>) -> Result<Vec<T>> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        self.scan(files, options, |session, file| {
            let site = |found: resolve::Use| Site {
                span: found.span,
                role: found.role,
                certainty: Certainty::of(found.is_resolved),
                via: found.via.map(Box::new),
            };
            let mut sites = session.uses_in(file, search)?.into_iter().map(site).collect();
            self.precise.correct(session, file, &subject.symbols(), &mut sites)?;
            if sites.is_empty() { Ok(Vec::new()) } else { digest(file, sites) }
        })
    }
}
