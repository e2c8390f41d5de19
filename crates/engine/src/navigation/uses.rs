//! From a definition to the places that name it.

use std::sync::Arc;

use fathom_resolve::{self as resolve, Definition, DefinitionSite, File, FileId, Result, Search};
use fathom_text::IndexPath;

use super::answers::HeapSize;
use super::filter::PathFilter;
use super::navigator::{Navigator, Subject};
use super::page::{Page, Site};
use super::{Certainty, Counts, Options, Use, UseFilter, Uses};

impl Navigator<'_> {
    pub(super) fn uses(
        &self,
        mut subject: Subject,
        filter: &UseFilter,
        options: &Options,
    ) -> Result<Uses> {
        let paths = &PathFilter::new(filter.path.as_deref().unwrap_or_default())?;
        let method = subject.definition().filter(|it| filter.family && it.can_override());
        let family = method.map(|method| self.family(method, options)).transpose()?;
        if let Some(family) = family.as_ref().filter(|it| it.targets.len() > 1) {
            subject.family = self.members_of(family)?;
        }
        let subject = &subject;
        let (mut all, is_whole) = match subject.definition() {
            Some(Definition { file, place: DefinitionSite::File }) => {
                let (mut includes, is_whole) = self.includers(file, options)?;
                includes.retain(|found| paths.admits(&found.position.path));
                (includes, is_whole)
            }
            _ => self.sites(subject, paths, options, |file, sites| Ok(describe(file, sites)))?,
        };
        if !subject.family.is_empty() && subject.certainty == Certainty::ByName {
            // It is the family of a guess.
            all.iter_mut().for_each(|found| found.certainty = Certainty::ByName);
        }
        let counts = Counts::narrowing(&mut all, filter.role);
        let (by_name, resolved) = all.into_iter().partition(|it| it.certainty == Certainty::ByName);
        let target = self.target_of(subject)?;
        let is_whole = is_whole && family.as_ref().is_none_or(|family| family.is_complete);
        let (notes, is_complete) = self.notes_of_list(subject, is_whole);
        Ok(Uses {
            name: subject.name.clone(),
            target,
            resolved,
            by_name,
            family: family.map(|family| family.targets).unwrap_or_default(),
            counts,
            is_external: subject.answer.is_external(),
            is_complete,
            notes,
        })
    }

    /// What `digest` makes of the places in each file that stand, or may stand, for `subject`.
    pub(super) fn sites<T: Send + HeapSize>(
        &self,
        subject: &Subject,
        paths: &PathFilter,
        options: &Options,
        digest: impl Fn(&Arc<File>, Vec<Site>) -> Result<Vec<T>> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        let Some((search, mut files)) = self.prepare(subject, options)? else {
            return Ok((Vec::new(), false));
        };
        files.retain(|&file| paths.admits(self.files.path_of(file)));
        self.sites_in(files, subject, &search, options, digest)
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
                via: found.via,
            };
            let mut sites = session.uses_in(file, search)?.into_iter().map(site).collect();
            self.precise.correct(session, file, &subject.symbols(), &mut sites)?;
            if sites.is_empty() { Ok(Vec::new()) } else { digest(file, sites) }
        })
    }

    pub(super) fn includers(
        &self,
        included: &Arc<File>,
        options: &Options,
    ) -> Result<(Vec<Use>, bool)> {
        let files = self.files.session().may_include(included)?;
        self.scan(files, options, |session, file| {
            let includes = session.includes(file)?.into_iter();
            let sites = includes.filter(|it| it.files.contains(&included.id)).map(|it| Site {
                span: it.span,
                role: resolve::Role::Other,
                // An import of Go names all the files of a folder.
                certainty: Certainty::of(
                    self.files.path_of(it.files[0]).folder() == included.path.folder(),
                ),
                via: None,
            });
            Ok(describe(file, sites.collect()))
        })
    }
}

fn describe(file: &Arc<File>, sites: Vec<Site>) -> Vec<Use> {
    if sites.is_empty() {
        return Vec::new();
    }
    let page = Page::new(file);
    sites.into_iter().map(|site| page.describe(site)).collect()
}
