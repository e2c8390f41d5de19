//! Qualified and unqualified name lookup.

use fathom_syntax::Kind;
use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::symbols::{is_record, namespace_of};
use super::types::{FoundDecl, Type, guesses_if};
use super::unit::TranslationUnit;
use crate::{Definition, DefinitionSite};

/// Which kinds of declaration a lookup accepts, given where the name stands.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub(super) enum LookupKind {
    Any,
    /// In a constructor's member initialiser list, where parameters do not count.
    MemberInit,
    Type,
    /// Before `::`.
    Scope,
    /// After `struct` or its like.
    Tag,
}

impl LookupKind {
    pub(super) fn admits(self, definition: &Definition) -> bool {
        match self {
            LookupKind::Any => true,
            LookupKind::MemberInit => !definition.kind().is_local(),
            LookupKind::Type => definition.is_type(),
            LookupKind::Scope => definition.is_type() || definition.kind() == Kind::Namespace,
            LookupKind::Tag => definition.is_tag(),
        }
    }
}

#[derive(Clone)]
pub(super) enum Scope {
    /// A namespace's qualified name, which is empty for the global one.
    Namespace(String),
    Type(Type),
}

impl TranslationUnit<'_> {
    /// Looks up the name at `word`, which must not follow `.` or `->`. Overloads and redeclarations
    /// give several results.
    pub(super) fn lookup(&self, code: Code, word: usize, want: LookupKind) -> Vec<FoundDecl> {
        let mut found = self.step(|| match self.qualifier(code, word) {
            Some(scope) => self.lookup_in(&scope, code.text(word), want),
            None => self.unqualified(code, word, want),
        });
        if found.is_empty() {
            found = self.behind_generated(code.text(word), want);
        }
        // A variable, function or typedef hides a struct of the same name.
        if found.iter().any(|it| !it.definition.is_tag()) {
            found.retain(|it| !it.definition.is_tag());
        }
        found
    }

    pub(super) fn lookup_in(&self, scope: &Scope, name: &str, want: LookupKind) -> Vec<FoundDecl> {
        match scope {
            Scope::Namespace(path) => self.in_namespace(path, name, want),
            Scope::Type(class) => self.members(class, name, want),
        }
    }

    /// The scope that qualifies the name at `word`, if `::` precedes it.
    pub(super) fn qualifier(&self, code: Code, word: usize) -> Option<Scope> {
        let accessor = code.accessor_before(word).filter(|&at| code.tag(at) == Tag::Scope)?;
        if let Some(earlier) = code.word_ending_at(accessor - 1) {
            return Some(self.scope_named(code, earlier));
        }
        let open = code.start_of(accessor - 1);
        Some(match code.tag_before(open) {
            Tag::Typeof => Scope::Type(self.expression(code, code.inside(open))),
            _ => Scope::Namespace(String::new()),
        })
    }

    fn scope_named(&self, code: Code, word: usize) -> Scope {
        if code.text(word) == "std" {
            return Scope::Namespace("std".into());
        }
        let found = self.lookup(code, word, LookupKind::Scope);
        let Some(namespace) = found.iter().find(|it| it.definition.kind() == Kind::Namespace)
        else {
            return Scope::Type(self.type_among(code, word, &found));
        };
        let definition = &namespace.definition;
        let is_alias = definition
            .symbol()
            .is_some_and(|it| it.extent.of(&definition.file.text).ends_with(';'));
        if !is_alias {
            return Scope::Namespace(namespace_of(&definition.file, definition.index()));
        }
        let target = namespace.code().last_word(namespace.after_name() + 1);
        let scope = self.step(|| target.map(|word| self.scope_named(namespace.code(), word)));
        scope.unwrap_or(Scope::Type(Type::default()))
    }

    /// The class or namespace that is written before the name of a definition.
    pub(super) fn written_scope(&self, definition: &Definition) -> Option<Scope> {
        definition.qualifier()?;
        self.memoised(&self.memos.qualifiers, definition.clone(), || {
            let found = FoundDecl::from(definition.clone());
            self.qualifier(found.code(), found.word())
        })
    }

    fn unqualified(&self, code: Code, word: usize, want: LookupKind) -> Vec<FoundDecl> {
        let (name, offset) = (code.text(word), code.offset(word));
        let mut parameters = code.templates_around(word).flatten().filter_map(|it| it.name);
        if let Some(parameter) = parameters.find(|&at| at <= word && code.text(at) == name) {
            let place = DefinitionSite::Parameter(code.span(parameter));
            return vec![FoundDecl::within(code, Definition { file: code.file.clone(), place })];
        }
        let innermost = code.file.around(offset).next().map(|(index, _)| index);
        let mut next = innermost.map(|index| Definition::of_symbol(code.file, index));
        if !code.file.ancestry(innermost).any(|(_, symbol)| symbol.kind == Kind::Function)
            && let Some(local) = code.local(word, None, want)
        {
            return vec![FoundDecl::within(code, local)];
        }
        let mut classes = Vec::new();
        let mut namespace = None;
        while let Some(container) = next.take_if(|it| it.kind() != Kind::Namespace) {
            let is_here = container.file.id == code.file.id;
            if container.kind() == Kind::Function && is_here {
                if let Some(local) = code.local(word, container.index(), want) {
                    return vec![FoundDecl::within(code, local)];
                }
            } else if is_record(container.kind()) {
                let class = self.record_type(&FoundDecl::within(code, container.clone()));
                let body = class.record().map_or(0, |record| record.code().offset(record.body));
                let is_in_head = is_here && (container.span().start..body).contains(&offset);
                if !is_in_head {
                    let found = self.members(&class, name, want);
                    if !found.is_empty() {
                        return found;
                    }
                    classes.push(class);
                }
            }
            next = container.parent();
            match self.step(|| self.written_scope(&container)) {
                Some(Scope::Namespace(path)) => namespace = Some(path),
                Some(Scope::Type(class)) => {
                    let definition = class.record().and_then(|record| record.definition());
                    if class.is_guess || definition.is_none() {
                        classes.push(Type::default());
                    }
                    next = definition.filter(|class| *class != container).or(next);
                }
                None => {}
            }
            if namespace.is_some() || !self.step(|| true) {
                break;
            }
        }
        let lexical = || next.map(|it| namespace_of(&it.file, it.index())).unwrap_or_default();
        let found = self.in_namespaces(code, word, &namespace.unwrap_or_else(lexical), want);
        // An enclosing class may have an unknown base with a member of that name.
        let may_be_hidden = want == LookupKind::Any
            && self.globals(name).has_members
            && classes.iter().any(|class| self.has_unknown_base(class));
        guesses_if(found, may_be_hidden)
    }

    /// The type of `*this` at `at`.
    pub(super) fn this(&self, code: Code, at: usize) -> Type {
        let mut is_const = false;
        for (index, symbol) in code.file.around(code.offset(at)) {
            let container = FoundDecl::within(code, Definition::of_symbol(code.file, index));
            if is_record(symbol.kind) {
                return self.record_type(&container).const_if(is_const);
            }
            is_const |= symbol.kind == Kind::Function && container.is_const_method();
            if let Some(Scope::Type(class)) = self.written_scope(&container.definition) {
                return class.const_if(is_const);
            }
        }
        Type::default()
    }
}
