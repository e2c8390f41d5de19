//! Takes uses from the [`References`](crate::References), so that their files need not be read.

use fathom_syntax::{Kind, Span, Symbol};
use foldhash::HashSet;

use super::matching::UseMatch;
use super::{Search, SpellingKind};
use crate::references::Referent;
use crate::{Definition, FileId, Result, Role, Session, cfamily};

/// What [`Session::uses_in`] would find, had the file been read.
pub struct RecordedUse {
    pub file: FileId,
    pub span: Span,
    pub role: Role,
    pub is_resolved: bool,
    /// See [`ParsedFile::holder_of`](crate::ParsedFile::holder_of).
    pub holder: Option<u32>,
}

impl Session<'_> {
    /// The uses in those of `files` that are on record, in no order. It takes those out of `files`.
    pub fn recorded_uses(&self, search: &Search, files: &mut Vec<FileId>) -> Vec<RecordedUse> {
        let kin = [&search.alternatives, &search.family, &search.overridden];
        // The record does not tell one local from another.
        let has_local =
            kin.into_iter().flatten().chain(&search.entity).any(|it| it.offset.is_some());
        let Some(own) =
            search.spellings.first().filter(|_| !has_local && search.outside.is_empty())
        else {
            return Vec::new();
        };
        let Some(record) = self.record_of(&own.text) else { return Vec::new() };
        let is_own = |&index: &usize| {
            let spelling = &search.spellings[index];
            spelling.kind == SpellingKind::Own && spelling.text == own.text
        };
        let is_recorded = |file: &mut FileId| {
            record.covers(*file)
                && search.files_with.get(file).is_some_and(|held| held.iter().all(is_own))
                && search.slots.iter().all(|slot| slot.files.binary_search(file).is_err())
        };
        let wanted: HashSet<FileId> = files.extract_if(.., is_recorded).collect();
        let of_target = |target: &Referent| {
            let (file, traits) = (record.file_of(target), (target.is_local, target.is_unlinked));
            search.target_match(file, traits, || record.entity_of(target))
        };
        let mut uses = Vec::new();
        for (meaning, sites) in record.meanings() {
            let mut sites = sites.filter(|site| wanted.contains(&site.file)).peekable();
            if sites.peek().is_none() {
                continue;
            }
            meaning.notes.iter().for_each(|note| self.note(note.clone()));
            let targets = meaning.targets.iter().map(|it| of_target(it));
            let relation = search.occurrence_match(meaning.certainty, targets, true);
            if relation.is_use(meaning.role, || meaning.names_its_class) {
                uses.extend(sites.map(|site| RecordedUse {
                    file: site.file,
                    span: Span { start: site.start, end: site.start + own.text.len() as u32 },
                    role: meaning.role,
                    is_resolved: relation == UseMatch::Same,
                    holder: site.holder,
                }));
            }
        }
        uses
    }

    /// The qualified name of `symbol`, which is called `name` and has this `index` in `file`. The
    /// file is read only if nothing else tells.
    pub fn qualified_name(
        &self,
        file: FileId,
        (index, symbol): (u32, &Symbol),
        name: &str,
    ) -> Result<String> {
        let is_global = cfamily::reads_language(self.language(file))
            && symbol.kind != Kind::Member
            && symbol.parent.is_none()
            && symbol.qualifier.is_none();
        let recorded = || self.references_in_force()?.container_of(file, index);
        match is_global.then_some("").or_else(recorded) {
            Some(container) => Ok(format!("{container}{name}")),
            None => {
                Ok(self.entity(&Definition::of_symbol(&self.file(file)?, index))?.qualified_name)
            }
        }
    }
}
