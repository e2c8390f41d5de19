//! Resolves each occurrence of a spelling, and drops those that are something else.

use std::collections::BTreeMap;
use std::sync::Arc;

use fathom_syntax::tree::Dialect;
use fathom_syntax::{Kind, Span};
use foldhash::HashMap;

use super::{Search, Spelling, SpellingKind};
use crate::occurrence::names_its_class;
use crate::{
    Certainty, Definition, Entity, File, Result, Role, Session, Use, bridges, cfamily, scoped,
    typed,
};

/// How a resolved occurrence relates to the sought entity, from the weakest match.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum UseMatch {
    Unrelated,
    Overridden,
    Possible,
    Same,
}

impl Search {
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
            let relation = match (answer.certainty, answer.targets.iter().map(of_target)) {
                _ if answer.is_external() && search.entity.is_none() => UseMatch::Possible,
                _ if answer.is_external() && counts_by_name => {
                    let is_reached = search.may_hand_out(file, span)
                        || search.outside.iter().any(|it| it.is_reached(self, file, span));
                    if is_reached { UseMatch::Possible } else { UseMatch::Unrelated }
                }
                (Certainty::ByName, _) if counts_by_name => UseMatch::Possible,
                (Certainty::ByName, _) => UseMatch::Unrelated,
                (Certainty::OneOf, all) => {
                    all.fold(UseMatch::Unrelated, Ord::max).min(UseMatch::Possible)
                }
                (Certainty::Resolved, all) => all.fold(UseMatch::Unrelated, Ord::max),
            };
            if relation > UseMatch::Unrelated {
                let role = self.role(file, span);
                let is_resolved = relation == UseMatch::Same;
                let counts = match role {
                    _ if relation > UseMatch::Overridden => true,
                    Role::Call => !names_its_class(file, span),
                    _ => !matches!(role, Role::Definition | Role::Declaration),
                };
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
        let Some(sought) = &search.entity else {
            let is_other = search.is_external || target.kind().is_local();
            return if is_other { UseMatch::Unrelated } else { UseMatch::Possible };
        };
        let entity = self.identity(target);
        let is_among = |entities: &[Entity]| entities.iter().any(|it| it.is(&entity));
        let definition = search.definition.as_ref();
        match sought.is(&entity) {
            _ if is_among(&search.family) => UseMatch::Same,
            true if definition.is_some_and(|it| cfamily::may_be_unrelated(it, target)) => {
                UseMatch::Possible
            }
            true => UseMatch::Same,
            false if is_among(&search.alternatives) => UseMatch::Possible,
            false if is_among(&search.overridden) => UseMatch::Overridden,
            false if definition.is_some_and(|it| typed::may_fill(self, target, it)) => {
                UseMatch::Possible
            }
            false => UseMatch::Unrelated,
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
