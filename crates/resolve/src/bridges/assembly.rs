//! Links names in C to the assembly symbols that may define them.

use std::cmp::Reverse;

use fathom_syntax::{Kind, KindSet, Span};

use crate::proximity::Proximity;
use crate::{Answer, Certainty, Definition, File, FileId, Session, cfamily};

pub(super) fn add_entries(session: &Session, file: &File, span: Span, mut own: Answer) -> Answer {
    let before = file.text[..span.start as usize].trim_end();
    let is_member = before.ends_with('.') || before.ends_with("->") || before.ends_with("::");
    let known = own.targets.first().filter(|_| own.certainty != Certainty::ByName);
    let is_defined = own.targets.iter().any(is_defined_in_c);
    // In C++ a function that has a body is seldom the one of that name in assembly.
    if is_member
        || own.is_external()
        || !known.is_none_or(is_linked)
        || (is_defined && file.language.name() != "c")
    {
        return own;
    }
    let relatedness = |path: &str| Proximity::between(&file.path, path).relatedness();
    let kinds = KindSet::matching(|kind| matches!(kind, Kind::Function | Kind::Variable));
    let name = span.of(&file.text);
    let is_assembly = |&id: &FileId| session.language(id).name() == "asm";
    // That list has been asked for already.
    if !session.defining(name, *cfamily::NON_LOCAL).iter().any(is_assembly) {
        return own;
    }
    let mut files = session.defining(name, kinds).to_vec();
    files.retain(|id| is_assembly(id) && relatedness(session.corpus.path(*id)).0);
    if files.is_empty() || known.is_some_and(|it| session.identity(it).home.is_some()) {
        return own;
    }
    let is_on_definition = is_defined && file.symbol_at(span.start).is_some();
    if known.is_none() {
        // With no visible prototype, the name can only be an external symbol or a macro.
        let is_exported = |it: &Definition| is_linked(it) && session.identity(it).home.is_none();
        own.targets.retain(|it| is_exported(it) || it.kind() == Kind::Macro);
        if own.targets.iter().all(|it| is_linked(it) && !is_defined_in_c(it)) {
            own.certainty = Certainty::Resolved;
        }
    }
    let mut entries =
        session.all_symbols_in(&session.nearest_first(&file.path, &files), name, kinds);
    entries.retain(|entry| !own.targets.contains(entry));
    own.targets.extend(entries);
    if !is_on_definition {
        let rank = |it: &Definition| {
            let is_foreign = session.is_foreign(&file.path, it.file.id);
            (it.kind().is_declaration(), is_foreign, Reverse(relatedness(&it.file.path)))
        };
        own.targets.sort_by_cached_key(rank);
    }
    own
}

/// Whether `definition` is a function or a variable outside any class or namespace.
fn is_linked(definition: &Definition) -> bool {
    definition.symbol().is_some_and(|it| {
        let has_address =
            matches!(it.kind, Kind::Function | Kind::Variable) || it.kind.is_declaration();
        has_address && it.parent.is_none() && it.qualifier.is_none()
    })
}

fn is_defined_in_c(definition: &Definition) -> bool {
    cfamily::reads(&definition.file) && is_linked(definition) && !definition.kind().is_declaration()
}
