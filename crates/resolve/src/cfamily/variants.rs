//! The definitions among which a build chooses: those of each architecture, and weak and strong ones.

use std::sync::Arc;

use fathom_syntax::{Kind, KindSet, Span};

use super::conditions::requirements;
use super::includes::GENERIC;
use super::symbols::{is_record, is_source};
use crate::architecture::{architecture_of, split};
use crate::{Answer, Certainty, Definition, File, Session};

/// Adds what other builds would take for the name at `name`, and puts that of the preferred
/// architecture first.
pub(crate) fn with_variants(
    session: &Session,
    file: &Arc<File>,
    name: Span,
    mut answer: Answer,
) -> Answer {
    let is_on_symbol = file.symbol_at(name.start).is_some();
    let targets = &mut answer.targets;
    if answer.certainty == Certainty::Resolved {
        let mut variants = variants(session, file, targets, is_on_symbol);
        variants.retain(|it| !targets.contains(it));
        let mut later = (1..targets.len()).filter(|_| !is_on_symbol);
        let end = later.find(|&at| targets[at].kind().is_declaration()).unwrap_or(targets.len());
        targets.splice(end..end, variants);
    }
    if let Some(arch) = session.architecture_for(&file.path).filter(|_| !is_on_symbol) {
        // What the file sees by its includes has been chosen for that architecture already.
        let is_settled = targets.first().is_none_or(|first| {
            let is_seen = first.file.id == file.id || is_header(first);
            is_seen
                && !first.kind().is_declaration()
                && !is_weak(first)
                && !session.is_foreign(&file.path, first.file.id)
        });
        if !is_settled {
            targets.sort_by_key(|it| {
                it.kind().is_declaration() || architecture_of(&it.file.path) != Some(arch)
            });
        }
    }
    answer
}

fn variants(
    session: &Session,
    origin: &File,
    targets: &[Definition],
    is_on_symbol: bool,
) -> Vec<Definition> {
    let Some(own) = targets.iter().find(|it| super::reads(&it.file)).filter(|it| is_shared(it))
    else {
        return Vec::new();
    };
    let has_weak = targets.iter().any(is_weak);
    let root = targets.iter().find_map(configurable_root);
    // An architecture's own code sees no header of another.
    let has_headers = is_on_symbol || architecture_of(&origin.path).is_none();
    // A strong definition may replace a weak one, if a header declares them.
    let is_declared = is_on_symbol && is_header(own) && own.kind().is_declaration();
    if root.is_none() && !has_weak && !is_declared || !has_headers && !is_linked(own) {
        return Vec::new();
    }
    let is_member = own.kind() == Kind::Member;
    let kinds = KindSet::matching(|kind| {
        !kind.is_local() && !kind.is_declaration() && (kind == Kind::Member) == is_member
    });
    let mut files = match own.parent().filter(|_| is_member) {
        Some(record) => session.defining(record.name(), KindSet::matching(is_record)).to_vec(),
        None => session.defining(own.name(), kinds).to_vec(),
    };
    let linkable = KindSet::matching(|kind| matches!(kind, Kind::Function | Kind::Variable));
    let linking = session.defining(own.name(), linkable);
    let is_variant_header = |path: &str| {
        has_headers && root.is_some_and(|root| variant_header_root(path) == Some(root))
    };
    files.retain(|&id| {
        let path = session.corpus.path(id);
        match is_source(path) {
            true => !is_member && !own.is_tag() && linking.binary_search(&id).is_ok(),
            false => is_variant_header(path),
        }
    });
    let mut found =
        session.all_symbols_in(&session.nearest_first(&origin.path, &files), own.name(), kinds);
    found.retain(|it| {
        let is_in_architecture = || root.is_some() && split(&it.file.path).map(|it| it.0) == root;
        super::reads(&it.file)
            && is_shared(it)
            && it.is_tag() == own.is_tag()
            && it.written_container() == own.written_container()
            && (is_header(it) || has_weak || is_weak(it) || is_in_architecture())
    });
    found
}

fn is_header(definition: &Definition) -> bool {
    super::reads(&definition.file) && !is_source(&definition.file.path)
}

/// Whether the linker knows `definition` by its name.
fn is_linked(definition: &Definition) -> bool {
    matches!(
        definition.kind(),
        Kind::Function | Kind::Prototype | Kind::Variable | Kind::Declaration
    ) && !definition.is_tag()
        && definition.class().is_none()
        && definition.qualifier().is_none()
        && !definition.has_specifier("static")
}

/// Whether other files can name `definition`.
fn is_shared(definition: &Definition) -> bool {
    let mut around = definition.file.ancestry(definition.index()).skip(1);
    definition.symbol().is_some_and(|it| !it.kind.is_local() && it.kind != Kind::Namespace)
        && around.all(|(_, it)| it.kind != Kind::Function)
        && (is_header(definition) || is_linked(definition))
}

/// Whether the head of `definition` has `__weak`, `__attribute__((weak))` or a macro such as
/// `LLVM_ATTRIBUTE_WEAK`.
pub(super) fn is_weak(definition: &Definition) -> bool {
    let Some(symbol) = definition.symbol().filter(|_| is_linked(definition)) else { return false };
    let head =
        Span { start: symbol.extent.start, end: symbol.name.start }.of(&definition.file.text);
    fathom_text::words(head)
        .map(|word| &head[word])
        .any(|word| word.trim_matches('_') == "weak" || word.split('_').any(|part| part == "WEAK"))
}

/// The folder that holds `arch/`, if an architecture may define the name of `definition` otherwise.
/// That is so where a common header only declares it, or defines it under a condition.
fn configurable_root(definition: &Definition) -> Option<&str> {
    let path = &definition.file.path;
    let is_open = || {
        // The first condition is the header's guard.
        is_linked(definition) || requirements(&definition.file, definition.span().start).len() > 1
    };
    variant_header_root(path).or_else(|| include_root(path).filter(|_| is_open()))
}

/// The folder that holds `arch/`, if `path` is a header that `<asm/…>` can mean.
fn variant_header_root(path: &str) -> Option<&str> {
    match split(path) {
        Some((root, arch)) => {
            let rest = &path[root.len() + "arch/".len() + arch.len()..];
            rest.starts_with("/include/").then_some(root)
        }
        None => include_root(path).filter(|_| path.contains(GENERIC)),
    }
}

/// The path up to the folder `include`.
fn include_root(path: &str) -> Option<&str> {
    if path.starts_with("include/") { Some("") } else { Some(&path[..=path.find("/include/")?]) }
}
