//! Go, Rust, JavaScript, TypeScript, Java and Python, resolved by their types.
//!
//! A file is parsed when a question first needs it. Scopes, members, generics, patterns and
//! narrowing are worked out once for all five, on demand and only as far as the name needs;
//! [`languages`] has what differs. A type that cannot be told is unknown, and a member of it is
//! answered by name, never guessed.

mod annotations;
mod calls;
mod checker;
mod declared;
mod generics;
mod inference;
mod languages;
mod lookup;
mod manifest;
mod markup;
mod members;
mod narrowing;
mod node;
mod overrides;
mod quoted;
mod relations;
mod scope_table;
mod stores;
mod targets;
#[cfg(test)]
mod tests;
mod types;
mod values;

use std::cell::OnceCell;
use std::sync::Arc;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Kind, Span};
use fathom_text::IndexPath;

use checker::{Checker, Storage};
use node::Node;
pub(crate) use node::Tables;
pub(crate) use overrides::{OutsideOverride, may_fill, overridden, possibly_overridden};
pub(crate) use quoted::name_at;
pub(crate) use relations::{
    aliases, bases, heir, implementers, includes, is_default_export, role, type_of,
};

use crate::{Answer, Certainty, Definition, Entity, File, Note, Session, scoped};

pub(crate) fn reads(file: &File) -> bool {
    !matches!(file.language.tree_dialect(), None | Some(Dialect::Starlark | Dialect::Blueprint))
}

pub(crate) fn resolve(session: &Session, file: &Arc<File>, names: &[Span]) -> Vec<Answer> {
    let storage = Storage::default();
    let (checker, root) = (Checker::new(session, &storage), Node::root_of(file));
    let locals = OnceCell::new();
    let answer = |&span: &Span| {
        let found = checker.budgeted(|| match root?.leaf_at(span.start) {
            Some(name) => Some(checker.answer(name, span)),
            None if file.typed.language == file.language => None,
            None => {
                let root = root?;
                checker.answer_in_markup(root, span, locals.get_or_init(|| markup::locals(root)))
            }
        });
        if found.is_none() {
            note_limit(session, span.of(&file.text), file);
        }
        let mut answer = found.flatten().unwrap_or_default();
        if answer.certainty == Certainty::ByName && checker.has_left_java.get() {
            return scoped::resolve(session, file, span);
        } else if answer.certainty == Certainty::ByName {
            let mut others = scoped::by_name(session, file, span.of(&file.text));
            others.retain(|it| !answer.targets.contains(it));
            answer.targets.extend(others);
        }
        answer
    };
    names.iter().map(answer).collect()
}

fn note_limit(session: &Session, name: &str, file: &File) {
    session.note(Note::Limit(format!(
        "the types around {name} in {} are too deep to follow, so it is matched by name",
        file.path
    )));
}

pub(crate) fn entity(definition: &Definition) -> Entity {
    let (file, start) = (&definition.file, definition.span().start);
    let mut entity = scoped::entity(definition);
    let Some(name) = Node::root_of(file).and_then(|it| it.name_at(start)) else { return entity };
    let declaration = name.declaration();
    // A member of a type without a name is told apart only by its place.
    let is_anonymous = declaration.parent().is_some_and(|it| {
        matches!(it.tag(), Tag::Class | Tag::Object) && it.get(Slot::Name).is_none()
    });
    if is_anonymous
        || name.under(Tag::Pair).is_some_and(|it| it.has(Flag::Shorthand))
            && definition.symbol().is_none()
    {
        entity.offset = Some(start);
    }
    let is_member = declaration.owner().is_some() && !definition.kind().is_local();
    if is_anonymous && declaration.tag() != Tag::Let
        || is_member
        || definition.kind() == Kind::Member
    {
        entity.home = None;
    }
    if name.dialect() == Dialect::Go && declaration.tag() == Tag::Package {
        entity.overload = Some(file.path.folder().to_owned());
    }
    // A package of tests shares its folder with the one that it tests.
    if name.dialect() == Dialect::Go
        && name.root().first().is_some_and(|it| it.name().ends_with("_test"))
    {
        entity.overload = Some(format!("{}_test", file.path.folder()));
    }
    entity
}
