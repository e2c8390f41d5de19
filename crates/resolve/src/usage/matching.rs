//! Resolves each occurrence of a spelling, and drops those that are something else.

use std::collections::BTreeMap;
use std::sync::Arc;

use fathom_syntax::tree::Dialect;
use fathom_syntax::{Kind, Span};
use foldhash::HashMap;

use super::{Search, Spelling, SpellingKind};
use crate::occurrence::names_its_class;
use crate::{
    Certainty, Definition, Entity, File, FileId, Result, Role, Session, Use, bridges, cfamily,
    scoped, typed,
};

/// How a resolved occurrence relates to the sought entity, from the weakest match.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub(super) enum UseMatch {
    Unrelated,
    Overridden,
    Possible,
    Same,
}

impl UseMatch {
    /// Whether an occurrence that matches so is listed. One that `names_its_class` reaches no
    /// override.
    pub(super) fn is_use(self, role: Role, names_its_class: impl FnOnce() -> bool) -> bool {
        match (self, role) {
            (UseMatch::Overridden, Role::Call) => !names_its_class(),
            (UseMatch::Overridden, _) => !matches!(role, Role::Definition | Role::Declaration),
            _ => self != UseMatch::Unrelated,
        }
    }
}

impl Search {
    /// How an occurrence relates to the sought entity, given how each of its `targets` does.
    pub(super) fn occurrence_match(
        &self,
        certainty: Certainty,
        targets: impl ExactSizeIterator<Item = UseMatch>,
        counts_by_name: bool,
    ) -> UseMatch {
        let is_external = certainty == Certainty::Resolved && targets.len() == 0;
        let best = || targets.fold(UseMatch::Unrelated, Ord::max);
        match certainty {
            _ if is_external && self.entity.is_none() => UseMatch::Possible,
            Certainty::ByName if counts_by_name => UseMatch::Possible,
            Certainty::ByName => UseMatch::Unrelated,
            Certainty::OneOf => best().min(UseMatch::Possible),
            Certainty::Resolved => best(),
        }
    }

    /// How a definition in `file` relates to the sought entity.
    pub(super) fn target_match(
        &self,
        file: FileId,
        (is_local, is_unlinked): (bool, bool),
        entity: impl FnOnce() -> Entity,
    ) -> UseMatch {
        let Some(sought) = &self.entity else {
            let is_other = self.is_external || is_local;
            return if is_other { UseMatch::Unrelated } else { UseMatch::Possible };
        };
        let entity = entity();
        let is_among = |entities: &[Entity]| entities.iter().any(|it| it.is(&entity));
        let may_be_unrelated =
            |it: &Definition| is_unlinked && it.file.id != file && cfamily::is_unlinked(it);
        match sought.is(&entity) {
            _ if is_among(&self.family) => UseMatch::Same,
            true if self.definition.as_ref().is_some_and(may_be_unrelated) => UseMatch::Possible,
            true => UseMatch::Same,
            false if is_among(&self.alternatives) => UseMatch::Possible,
            false if is_among(&self.overridden) => UseMatch::Overridden,
            false => UseMatch::Unrelated,
        }
    }

    /// Whether the name at `span` may be the sought member of an object that outside code hands
    /// out. In Python and JavaScript, nothing that can be read says what such code gives.
    fn may_hand_out(&self, file: &File, span: Span) -> bool {
        let is_member = |it: &Definition| {
            it.kind() == Kind::Member
                || it.parent().is_some_and(|owner| scoped::is_type(owner.kind()))
                || it.symbol().is_some_and(|symbol| symbol.qualifier.is_some())
        };
        matches!(file.language.tree_dialect(), Some(Dialect::Python | Dialect::Script))
            && file.text[..span.start as usize].trim_end().ends_with(['.', '"', '\''])
            && self.definition.as_ref().is_some_and(is_member)
    }
}

impl Session<'_> {
    /// The certain and possible uses of the sought entity in `file`, in text order.
    pub fn uses_in(&self, file: &Arc<File>, search: &Search) -> Result<Vec<Use>> {
        if let [Spelling { text, kind: SpellingKind::Compatible }] = &search.spellings[..] {
            return Ok(bridges::compatible_uses(file, text));
        }
        let candidates = candidates(file, search);
        let spans: Vec<Span> = candidates.keys().copied().collect();
        let mut relations = HashMap::default();
        let mut uses = Vec::new();
        for ((&span, &counts_by_name), answer) in candidates.iter().zip(self.resolve(file, &spans)?)
        {
            let of_target = |target: &Definition| {
                *relations
                    .entry((target.file.id, target.span().start))
                    .or_insert_with(|| self.relation(target, search))
            };
            let targets = answer.targets.iter().map(of_target);
            let mut relation = search.occurrence_match(answer.certainty, targets, counts_by_name);
            if relation == UseMatch::Unrelated
                && answer.is_external()
                && counts_by_name
                && (search.may_hand_out(file, span)
                    || search.outside.iter().any(|it| it.is_reached(self, file, span)))
            {
                relation = UseMatch::Possible;
            }
            if relation > UseMatch::Unrelated {
                let (role, is_resolved) = (self.role(file, span), relation == UseMatch::Same);
                let counts = relation.is_use(role, || names_its_class(file, span));
                uses.extend(counts.then_some(Use { span, role, is_resolved, via: None }));
            }
        }
        for slot in search.slots.iter().filter(|it| it.files.binary_search(&file.id).is_ok()) {
            uses.extend(cfamily::calls_through(self, file, slot));
        }
        // A member may share its name with the function that is stored in it.
        uses.sort_by_key(|it| (it.span, it.via.is_none(), !it.is_resolved));
        uses.dedup_by_key(|it| it.span);
        self.checked(uses)
    }

    fn relation(&self, target: &Definition, search: &Search) -> UseMatch {
        let traits = (target.kind().is_local(), cfamily::is_unlinked(target));
        let may_fill = |sought| typed::may_fill(self, target, sought);
        match search.target_match(target.file.id, traits, || self.identity(target)) {
            UseMatch::Unrelated if search.definition.as_ref().is_some_and(may_fill) => {
                UseMatch::Possible
            }
            relation => relation,
        }
    }
}

/// The occurrences of the spellings in `file`, each with whether it counts even when unresolved.
fn candidates(file: &Arc<File>, search: &Search) -> BTreeMap<Span, bool> {
    let mut candidates = BTreeMap::new();
    let held = search.files_with.get(&file.id).into_iter().flatten();
    for Spelling { text, kind } in held.map(|&index| &search.spellings[index]) {
        let spans: Vec<Span> = match kind {
            SpellingKind::LeadingWords | SpellingKind::Prefix => {
                starts(file, text).filter_map(|start| scoped::name_at(file, start)).collect()
            }
            SpellingKind::Suffix => {
                starts(file, text).filter_map(|it| file.identifier_at(it)).collect()
            }
            SpellingKind::Origin => search.definition.iter().map(Definition::span).collect(),
            _ => occurrences(file, text),
        };
        for span in spans {
            *candidates.entry(span).or_default() |=
                matches!(kind, SpellingKind::Own | SpellingKind::Foreign);
        }
    }
    if let Some(definition) = search.definition.as_ref().filter(|_| !cfamily::reads(file)) {
        for span in
            scoped::aliases(file, definition).into_iter().flat_map(|it| occurrences(file, it))
        {
            candidates.entry(span).or_default();
        }
    }
    candidates
}

/// Where `name` stands as a name, in the order of the text.
pub(super) fn occurrences(file: &Arc<File>, name: &str) -> Vec<Span> {
    if typed::reads(file) {
        let spans = starts(file, name).map(|start| Span { start, end: start + name.len() as u32 });
        return spans.filter(|&it| typed::name_at(file, it.start) == Some(it)).collect();
    }
    if cfamily::reads(file) {
        file.occurrences(name).collect()
    } else {
        scoped::occurrences(file, name)
    }
}

fn starts<'a>(file: &'a File, text: &'a str) -> impl Iterator<Item = u32> + 'a {
    memchr::memmem::find_iter(file.text.as_bytes(), text).map(|start| start as u32)
}
