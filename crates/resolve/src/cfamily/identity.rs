//! Computes the [`Entity`] that a definition and its declarations share.

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::lookup::Scope;
use super::symbols::{NAMEABLE, is_cxx, is_function, is_record, is_source, join, only};
use super::types::FoundDecl;
use super::unit::{TranslationUnit, named_in};
use crate::{Definition, Entity};

impl TranslationUnit<'_> {
    /// The entity of `definition`, which must be in the origin file.
    pub(super) fn entity(&self, definition: &Definition) -> Entity {
        let declared = self.first_declaration(definition).unwrap_or_else(|| definition.clone());
        let file = &declared.file;
        let is_in_function =
            file.ancestry(declared.index()).skip(1).any(|(_, it)| it.kind == Kind::Function);
        if declared.kind().is_local() || is_in_function && !declared.kind().is_declaration() {
            let (home, offset) = (Some(file.id), Some(first_in_block(&declared).span().start));
            return Entity {
                qualified_name: declared.name().into(),
                home,
                offset,
                ..Entity::default()
            };
        }
        let is_special =
            declared.parent().is_some_and(|it| FoundDecl::from(it).is_specialisation());
        let may_overload = || is_cxx(file) || FoundDecl::from(declared.clone()).is_overloaded();
        let is_overloadable = is_function(declared.kind()) && may_overload() && !is_special;
        Entity {
            qualified_name: self.qualified_name(&declared),
            home: self.is_private(&declared).then_some(file.id),
            offset: None,
            overload: is_overloadable
                .then(|| FoundDecl::from(declared.clone()).signature().join(", ")),
            is_tag: declared.is_tag(),
        }
    }

    fn qualified_name(&self, definition: &Definition) -> String {
        let name_of = |class: Definition| self.step(|| self.qualified_name(&class));
        let container = match self.written_scope(definition) {
            Some(Scope::Namespace(path)) => Some(path),
            Some(Scope::Type(class)) => class.record().and_then(|it| it.definition()).map(name_of),
            None => definition.class().map(name_of),
        };
        let container = container.unwrap_or_else(|| definition.written_container());
        let owner = nameless_owner(definition).unwrap_or_default();
        join(&container, &join(owner, definition.name()))
    }

    /// Whether only its own file can refer to `definition`.
    fn is_private(&self, definition: &Definition) -> bool {
        let file = &definition.file;
        if !is_source(&file.path) || definition.kind() == Kind::Namespace {
            return false;
        }
        if definition.class().is_some() || is_in_anonymous_namespace(definition) {
            return true;
        }
        match definition.kind() {
            // A header may forward-declare the type and pass pointers to it.
            _ if definition.is_tag() => !self
                .session
                .using(definition.name())
                .into_iter()
                .any(|id| id != file.id && self.sees(id)),
            Kind::Function | Kind::Prototype | Kind::Variable | Kind::Declaration => {
                named_in(file, definition.name(), *NAMEABLE).any(|it| {
                    it.written_container() == definition.written_container()
                        && it.has_specifier("static")
                })
            }
            _ => true,
        }
    }
}

/// Whether `definition` has no linkage, as macros, types and static functions do. Two such of
/// different headers have equal entities, and yet may be alternatives or only share a name.
pub(crate) fn is_unlinked(definition: &Definition) -> bool {
    super::reads(&definition.file)
        && match definition.kind() {
            Kind::Function | Kind::Variable => {
                definition.class().is_none() && definition.has_specifier("static")
            }
            Kind::Macro | Kind::Typedef | Kind::Enumerator | Kind::Member => true,
            kind => is_record(kind),
        }
}

pub(super) fn is_in_anonymous_namespace(definition: &Definition) -> bool {
    is_cxx(&definition.file) && {
        let code = Code::of(&definition.file);
        code.braces_around(code.index_from(definition.span().start))
            .any(|brace| code.tag_before(brace) == Tag::Namespace)
    }
}

/// The first declaration of `local` in its block. Each arm of a conditional may declare the same
/// variable.
fn first_in_block(local: &Definition) -> Definition {
    let code = Code::of(&local.file);
    let block = |it: &Definition| (it.parent(), code.outer(code.index_from(it.span().start)));
    let mut same_named = named_in(&local.file, local.name(), only(local.kind()));
    let first = same_named.find(|it| local.symbol().is_some() && block(it) == block(local));
    first.unwrap_or_else(|| local.clone())
}

/// For a member of `struct { ... } name`, the variable's `name`.
fn nameless_owner(member: &Definition) -> Option<&str> {
    if member.kind() != Kind::Member {
        return None;
    }
    let code = Code::of(&member.file);
    let parent = member.parent().filter(|it| is_record(it.kind())).map_or(0, |it| it.span().start);
    code.braces_around(code.index_from(member.span().start))
        .filter(|&brace| code.offset(brace) > parent && code.tag_before(brace).is_record())
        .map(|brace| code.seek(code.skip(brace), |tag| tag == Tag::Word))
        .find(|&at| code.tag(at) == Tag::Word)
        .map(|at| code.text(at))
}
