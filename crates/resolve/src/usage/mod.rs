//! Find references: from a definition to its uses.

mod matching;
mod recorded;
mod spellings;

use std::collections::BTreeMap;

use fathom_syntax::Kind;

use crate::{
    Answer, Certainty, Definition, DefinitionSite, Entity, File, FileId, Result, Session, bridges,
    cfamily, typed,
};
pub use recorded::RecordedUse;
pub(crate) use spellings::{Spelling, SpellingKind};

/// A prepared search for the uses of one entity.
#[derive(Default)]
pub struct Search {
    /// `None` if the name itself was not resolved.
    entity: Option<Entity>,
    /// The other entities that an ambiguous name may refer to.
    alternatives: Vec<Entity>,
    /// The entities whose uses count as its own.
    family: Vec<Entity>,
    /// The overridden members, whose uses may dispatch to the entity.
    overridden: Vec<Entity>,
    /// Set where calls of a method outside the corpus may do so.
    outside: Vec<typed::OutsideOverride>,
    definition: Option<Definition>,
    /// Whether the name is known to come from outside the corpus.
    is_external: bool,
    /// The members and variables in which the sought function is stored.
    slots: Vec<cfamily::Slot>,
    spellings: Vec<Spelling>,
    /// For each file, the indexes of the spellings that it holds.
    files_with: BTreeMap<FileId, Vec<usize>>,
}

impl Search {
    /// The files to hand to [`Session::uses_in`].
    pub fn files(&self) -> Vec<FileId> {
        let callers = self.slots.iter().flat_map(|slot| &slot.files);
        let mut files: Vec<_> = self.files_with.keys().chain(callers).copied().collect();
        files.sort();
        files.dedup();
        files
    }

    fn add(&mut self, spelling: Spelling, files: impl IntoIterator<Item = FileId>) {
        for file in files {
            self.files_with.entry(file).or_default().push(self.spellings.len());
        }
        self.spellings.push(spelling);
    }
}

impl Session<'_> {
    /// Prepares to find the uses of what `name`, in `file`, stands for according to `answer`.
    pub fn search(&self, file: &File, name: &str, answer: &Answer) -> Result<Search> {
        let mut search = Search { is_external: answer.is_external(), ..Search::default() };
        let is_compatible = match answer.targets.first() {
            Some(first) => matches!(first.place, DefinitionSite::Compatible(_)),
            None => file.language.name() == "devicetree" && name.contains(','),
        };
        if is_compatible {
            let spelling = Spelling { text: name.to_owned(), kind: SpellingKind::Compatible };
            search.add(spelling, self.mentioning(name));
            return self.checked(search);
        }
        let Some(first) = answer.targets.first().filter(|_| answer.certainty != Certainty::ByName)
        else {
            let spelling = Spelling { text: name.to_owned(), kind: SpellingKind::Own };
            let files = self.files_with(&spelling, file);
            search.add(spelling, files);
            return self.checked(search);
        };
        let entity = self.identity(first);
        // A shorthand such as `{ size }` names a variable and a field at once.
        let is_typed = typed::reads(&first.file);
        let is_field = |it: &Definition| is_typed && it.kind() == Kind::Member && it.name() == name;
        let has_fields = answer.targets[1..].iter().any(is_field);
        if answer.certainty == Certainty::OneOf || has_fields {
            search.alternatives = answer.targets.iter().map(|it| self.identity(it)).collect();
        }
        search.overridden =
            self.all_overridden(first)?.iter().map(|it| self.identity(it)).collect();
        search.outside.extend(is_typed.then(|| typed::OutsideOverride::of(self, first)).flatten());
        let own = Spelling { text: first.name().to_owned(), kind: SpellingKind::Own };
        match entity.home.filter(|_| !has_fields) {
            Some(home) if entity.offset.is_some() => search.add(own, [home]),
            Some(home) => search.add(own, self.sharing_unit(home)?),
            None => {
                if bridges::is_pasted(self, first, name) {
                    search.add(Spelling { kind: SpellingKind::Origin, ..own }, [first.file.id]);
                } else {
                    let widest = answer.targets.iter().find(|it| is_field(it)).unwrap_or(first);
                    let files = self.candidate_files(widest, &own)?;
                    search.add(own, files);
                }
                for spelling in self.other_spellings(first, name)? {
                    let files = self.files_with(&spelling, &first.file);
                    search.add(spelling, files);
                }
            }
        }
        search.slots = cfamily::slots_holding(self, first, &entity, search.files());
        (search.entity, search.definition) = (Some(entity), Some(first.clone()));
        self.checked(search)
    }

    /// Makes `search` find the uses of other members of the same name too, each with whether it is
    /// certain to belong.
    pub fn widen<'d>(
        &self,
        search: &mut Search,
        family: impl IntoIterator<Item = (&'d Definition, bool)>,
    ) -> Result<()> {
        for (index, (member, is_certain)) in family.into_iter().enumerate() {
            if index == 0 {
                let own = Spelling { text: member.name().to_owned(), kind: SpellingKind::Own };
                let files = self.files_with(&own, &member.file);
                search.add(own, files);
            }
            let entities = if is_certain { &mut search.family } else { &mut search.alternatives };
            entities.push(self.identity(member));
            let is_typed = typed::reads(&member.file);
            search
                .outside
                .extend(is_typed.then(|| typed::OutsideOverride::of(self, member)).flatten());
        }
        self.checked(())
    }

    fn all_overridden(&self, method: &Definition) -> Result<Vec<Definition>> {
        let (mut methods, mut next) = (vec![method.clone()], 0);
        while let Some(method) = methods.get(next) {
            let mut above = self.overridden(method)?;
            above.extend(self.possibly_overridden(method)?);
            above.retain(|it| !methods.contains(it));
            methods.extend(above);
            next += 1;
        }
        Ok(methods.split_off(1))
    }
}
