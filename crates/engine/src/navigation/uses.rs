//! From a definition to the places that name it.

use std::ops::Range;
use std::sync::Arc;

use fathom_resolve::{self as resolve, Definition, DefinitionSite, File, Result};
use fathom_text::IndexPath;

use super::filter::PathFilter;
use super::hits::Hit;
use super::navigator::{Navigator, Subject};
use super::page::Site;
use super::{Certainty, Counts, Options, Use, UseFilter, Uses};

impl Navigator<'_> {
    /// Without a `page`, all are described.
    pub(super) fn uses(
        &self,
        mut subject: Subject,
        filter: &UseFilter,
        page: Option<Range<usize>>,
        options: &Options,
    ) -> Result<Uses> {
        let written = filter.path.as_deref().unwrap_or_default();
        let paths = PathFilter::new(written)?;
        let method = subject.definition().filter(|it| filter.family && it.can_override());
        let family = method.map(|method| self.family(method, options)).transpose()?;
        if let Some(family) = family.as_ref().filter(|it| it.targets.len() > 1) {
            subject.family = self.members_of(family)?;
        }
        let subject = &subject;
        let (hits, is_whole) = match subject.definition() {
            Some(Definition { file, place: DefinitionSite::File }) => {
                let (mut includes, is_whole) = self.includes_of(file, options)?;
                includes.retain(|hit| paths.admits(self.files.path_of(hit.file)));
                (includes.into(), is_whole)
            }
            _ => self.hits(subject, written, page.is_some(), options)?,
        };
        // Nothing in the family of a guess is sure.
        let is_guess = !subject.family.is_empty() && subject.certainty == Certainty::ByName;
        let is_by_name = |hit: &Hit| is_guess || hit.site.certainty == Certainty::ByName;
        let mut wanted: Vec<&Hit> = hits.iter().collect();
        let counts = Counts::narrowing(&mut wanted, filter.role, is_by_name, &self.files);
        if let Some(page) = page {
            wanted.sort_by_key(|hit| (is_by_name(hit), hit.site.shown_role()));
            wanted = wanted.into_iter().take(page.end).skip(page.start).collect();
            // That is the order in which they lie in `hits`.
            wanted.sort_by_key(|&hit| std::ptr::from_ref(hit));
        }
        let (mut all, has_room) = self.describe_uses(&wanted, options)?;
        if is_guess {
            all.iter_mut().for_each(|found| found.certainty = Certainty::ByName);
        }
        let (by_name, resolved) = all.into_iter().partition(|it| it.certainty == Certainty::ByName);
        let target = self.target_of(subject)?;
        let is_whole = is_whole && has_room && family.as_ref().is_none_or(|it| it.is_complete);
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

    pub(super) fn includers(
        &self,
        included: &Arc<File>,
        options: &Options,
    ) -> Result<(Vec<Use>, bool)> {
        let (hits, is_whole) = self.includes_of(included, options)?;
        let (includes, has_room) = self.describe_uses(&Vec::from_iter(&hits), options)?;
        Ok((includes, is_whole && has_room))
    }

    fn includes_of(&self, included: &Arc<File>, options: &Options) -> Result<(Vec<Hit>, bool)> {
        let files = self.files.session().may_include(included)?;
        self.scan(files, options, |session, file| {
            let includes = session.includes(file)?.into_iter();
            let sites = includes.filter(|it| it.files.contains(&included.id)).map(|it| {
                // An import of Go names all the files of a folder.
                let is_sure = self.files.path_of(it.files[0]).folder() == included.path.folder();
                Site::new(it.span, resolve::Role::Other, Certainty::of(is_sure))
            });
            Ok(Hit::all_in(file, sites.collect()))
        })
    }
}
