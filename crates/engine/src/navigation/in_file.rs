//! What an editor marks in one file: the occurrences of a name, and the includes.

use std::sync::Arc;

use fathom_resolve::{self as resolve, Answer, File, Result};

use super::navigator::{Navigator, Subject, certainty_of};
use super::page::{Page, Site};
use super::{Certainty, Use};

impl Navigator<'_> {
    pub(super) fn occurrences(&self, subject: &Subject) -> Result<Vec<Use>> {
        if subject.name.is_empty() {
            return Ok(Vec::new());
        }
        let (file, session) = (&subject.file, self.files.session());
        let spans: Vec<_> = file.occurrences(&subject.name).collect();
        let answers = session.resolve(file, &spans)?;
        let entity_of = |answer: &Answer| {
            let is_known = answer.certainty != resolve::Certainty::ByName;
            answer.targets.first().filter(|_| is_known).map(|it| session.entity(it)).transpose()
        };
        let own = spans.iter().position(|span| span.contains(subject.offset));
        let own = entity_of(own.map_or(&subject.answer, |place| &answers[place]))?;
        let (page, mut found) = (Page::new(file), Vec::new());
        for (span, answer) in spans.into_iter().zip(&answers) {
            let is_same = match (&own, &entity_of(answer)?) {
                (Some(own), Some(other)) => own.is(other),
                // What is not resolved is at least no local.
                (Some(known), None) | (None, Some(known)) => known.offset.is_none(),
                (None, None) => true,
            };
            if is_same {
                let site = Site::new(span, session.role(file, span), certainty_of(answer));
                found.push(page.describe(site));
            }
        }
        Ok(found)
    }

    pub(super) fn includes(&self, file: &Arc<File>) -> Result<Vec<(Use, String)>> {
        let page = Page::new(file);
        let link = |include: resolve::Include| {
            let path = self.files.path_of(*include.files.first()?).to_owned();
            let certainty = Certainty::of(include.files.len() == 1);
            Some((page.describe(Site::new(include.span, resolve::Role::Other, certainty)), path))
        };
        Ok(self.files.session().includes(file)?.into_iter().filter_map(link).collect())
    }
}
