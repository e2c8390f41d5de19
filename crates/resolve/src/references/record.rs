//! What the references hold of one name.

use super::part::{Meaning, Referent};
use super::{PathKey, References};
use crate::{Entity, FileId, Session};

#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    references: &'a References,
    name: u32,
}

/// One occurrence of the name.
pub(crate) struct Site {
    pub(crate) file: FileId,
    pub(crate) start: u32,
    pub(crate) holder: Option<u32>,
}

impl<'a> Session<'a> {
    pub(crate) fn record_of(&self, name: &str) -> Option<Record<'a>> {
        let references = self.references_in_force()?;
        Some(Record { references, name: references.names.as_ref()?.number_of(name)? })
    }
}

impl<'a> Record<'a> {
    /// Whether all the occurrences in `file` are on record.
    pub(crate) fn covers(self, file: FileId) -> bool {
        self.references.places.contains_key(&file)
    }

    /// The occurrences, by what they have in common. A meaning may come several times.
    pub(crate) fn meanings(
        self,
    ) -> impl Iterator<Item = (&'a Meaning, impl Iterator<Item = Site> + 'a)> {
        self.references.parts.iter().flat_map(move |(part, ids)| {
            part.meanings_of(self.name).map(move |(meaning, occurrences)| {
                let sites = occurrences.iter().map(move |it| Site {
                    file: ids[it.file as usize],
                    start: it.start,
                    holder: Some(it.holder).filter(|&it| it != u32::MAX),
                });
                (meaning, sites)
            })
        })
    }

    /// Takes the files that it covers out of `files`, and gives those with a `wanted` occurrence.
    pub(crate) fn take_files(
        self,
        files: &mut Vec<FileId>,
        wanted: impl Fn(&Meaning) -> bool,
    ) -> Vec<FileId> {
        let sites = self.meanings().filter(|(meaning, _)| wanted(meaning)).flat_map(|it| it.1);
        let holding: foldhash::HashSet<FileId> = sites.map(|site| site.file).collect();
        let covered = files.extract_if(.., |file| self.covers(*file));
        covered.filter(|file| holding.contains(file)).collect()
    }

    pub(crate) fn file_of(self, referent: &Referent) -> FileId {
        self.id_of(referent.file)
    }

    pub(crate) fn entity_of(self, referent: &Referent) -> Entity {
        Entity { home: referent.home.map(|home| self.id_of(home)), ..referent.entity.clone() }
    }

    /// A part is kept only while the corpus has every file that it read.
    fn id_of(self, file: PathKey) -> FileId {
        self.references.ids.get(&file).copied().unwrap_or(FileId(u32::MAX))
    }
}
