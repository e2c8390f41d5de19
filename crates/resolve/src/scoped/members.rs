//! Member lookup and inheritance.

use std::sync::Arc;

use fathom_syntax::{Kind, Span};

use super::code::{Code, before};
use super::heads::{is_function, is_type};
use super::lookup::{NameLookup, Resolution};
use super::rules::ScopeRules;
use super::{entity, names};
use crate::{Definition, File};

impl NameLookup<'_> {
    /// The members of `class` with this name, or those of its nearest base that has any.
    pub(super) fn inherited(&self, class: &Definition, name: &str) -> Option<Resolution> {
        let has_overloads = ScopeRules::of(class.file.language).has_overloads;
        let (mut classes, mut next) = (vec![class.clone()], 0);
        let mut found: Vec<Definition> = Vec::new();
        while let Some(class) = classes.get(next).cloned() {
            let mut own =
                self.own_members(&class, name).map_or(Vec::new(), Resolution::definitions);
            if !found.is_empty() && found.iter().all(is_assigned) {
                // Assigning to an attribute that a base has makes no new one.
                if own.iter().any(|it| it.kind() == Kind::Member) {
                    found = own;
                }
            } else {
                own.retain(|it| found.iter().all(|known| !has_same_parameters(known, it)));
                found.extend(own);
            }
            let is_final =
                |it: &Definition| !(is_assigned(it) || (has_overloads && is_function(it.kind())));
            if found.iter().any(is_final) {
                break;
            }
            next += 1;
            let mut bases = self.bases(&class);
            bases.retain(|base| !classes.contains(base));
            classes.splice(next..next, bases);
        }
        Resolution::of(found)
    }

    /// The members called `name` that `container` itself declares, without constructors named after
    /// it.
    pub(super) fn own_members(&self, container: &Definition, name: &str) -> Option<Resolution> {
        let mut members = children(container, name);
        members.retain(|it| name != container.name() || !is_function(it.kind()));
        let rules = ScopeRules::of(container.file.language);
        let is_closed = !rules.reopens_types
            && matches!(container.file.language.name(), "java" | "tablegen" | "php");
        // A field of Swift may share its name with a method of an extension.
        let is_settled =
            members.iter().any(|it| it.kind() != Kind::Member || rules.extension.is_none());
        if is_closed || is_settled {
            return Resolution::of(members);
        }
        let own = entity(container);
        let users = self.session.using(container.name());
        let is_member = |candidate: &Definition| {
            let written = candidate.symbol().and_then(|it| it.qualifier.as_deref());
            let owner_name = match (written, candidate.parent()) {
                (Some(written), _) => written.ends_with(container.name()),
                (None, parent) => {
                    rules.reopens_types && parent.is_some_and(|it| it.name() == container.name())
                }
            };
            owner_name
                && name != container.name()
                && self.owner(candidate).is_some_and(|it| entity(&it) == own)
        };
        let others =
            self.candidates(&container.file, name, |id, _| users.binary_search(&id).is_ok());
        members.extend(others.filter(is_member));
        Resolution::of(members)
    }

    /// The type or object that a definition is a member of.
    pub(super) fn owner(&self, member: &Definition) -> Option<Definition> {
        let symbol = member.symbol()?;
        let Some(qualifier) = &symbol.qualifier else {
            return member
                .parent()
                .filter(|it| !matches!(it.kind(), Kind::Function | Kind::Namespace));
        };
        // Look up the qualifier just before the definition, where its own locals are not in scope.
        let (code, start) = (Code::of(&member.file), symbol.extent.start.saturating_sub(1));
        let mut path = qualifier.split("::");
        self.step(|| {
            let head = self.unqualified(code, path.next()?, Span { start, end: start })?;
            path.try_fold(head, |outer, name| self.member(&outer, name))?.definition()
        })
    }

    /// What `self` or `this` stands for at `offset`.
    pub(super) fn type_around(&self, file: &Arc<File>, offset: u32) -> Option<Definition> {
        file.around(offset).find_map(|(index, symbol)| {
            let around = Definition::of_symbol(file, index);
            match symbol.kind {
                kind if is_type(kind) => Some(Some(around)),
                _ if symbol.qualifier.is_some() => Some(self.owner(&around)),
                kind if is_function(kind) => self.owner(&around).map(Some),
                _ => None,
            }
        })?
    }

    pub(super) fn bases(&self, class: &Definition) -> Vec<Definition> {
        if let Some(known) = self.known_bases.borrow().get(class) {
            return known.clone();
        }
        // An empty entry during the lookup ends inheritance cycles.
        self.known_bases.borrow_mut().insert(class.clone(), Vec::new());
        let mut bases = self.step(|| self.find_bases(class)).unwrap_or_default();
        bases.retain(|base| base != class);
        self.known_bases.borrow_mut().insert(class.clone(), bases.clone());
        bases
    }

    fn find_bases(&self, class: &Definition) -> Option<Vec<Definition>> {
        let code = Code::of(&class.file);
        let mut parts = vec![class.clone()];
        if code.rules.reopens_types {
            let (own, alike) =
                (entity(class), self.candidates(&class.file, class.name(), |_, _| true));
            parts.extend(alike.filter(|part| part != class && entity(part) == own));
        }
        let mut bases = Vec::new();
        for part in parts.iter().filter(|part| is_type(part.kind())) {
            let code = Code::of(&part.file);
            let mut named = self.types(code, &code.bases_of(part.index()?, part.symbol()?));
            named.retain(|base| !bases.contains(base));
            bases.extend(named);
        }
        if code.rules.extension.is_some() {
            let users = self.session.using(class.name());
            let nearest = self.session.nearest_first(&class.file.path, &users).into_iter();
            let files = nearest.filter_map(|id| self.session.load(id));
            for file in files.filter(|file| file.language == class.file.language) {
                let code = Code::of(&file);
                for it in code.extensions().iter().filter(|it| code.at(it.subject) == class.name())
                {
                    if self.types(code, &[it.subject]).contains(class) {
                        bases.extend(self.types(code, &it.bases));
                    }
                }
            }
        }
        Some(bases)
    }

    /// The types that these lexemes name.
    pub(super) fn types(&self, code: Code<'_>, names: &[usize]) -> Vec<Definition> {
        let named = names.iter().filter_map(|&name| self.meaning(code, name)?.definition());
        let resolved = named.filter_map(|it| match it.kind() {
            kind if is_type(kind) => Some(it),
            _ => self.type_of(&it, false)?.definition(),
        });
        resolved.collect()
    }

    pub(super) fn overridden(&self, method: &Definition) -> Vec<Definition> {
        let code = Code::of(&method.file);
        let at = code.index_at(method.span().start);
        let block = code.extensions().iter().find(|it| (it.subject..it.end).contains(&at));
        let bases = match (block, self.owner(method)) {
            (Some(block), _) => self.types(code, &block.bases),
            (None, Some(class)) => self.bases(&class),
            _ => Vec::new(),
        };
        let mut found: Vec<Definition> = Vec::new();
        for inherited in bases.iter().filter_map(|base| self.inherited(base, method.name())) {
            let matches = |it: &Definition| {
                it.can_override() && (!code.rules.has_overloads || has_same_parameters(method, it))
            };
            let first = inherited.definitions().into_iter().find(matches);
            found.extend(first.filter(|it| !found.contains(it)));
        }
        found
    }
}

/// The symbols with this name that stand directly in `container`.
pub(super) fn children(container: &Definition, name: &str) -> Vec<Definition> {
    let symbols = names::symbols_named(&container.file, name).into_iter();
    let own = symbols.filter(|(_, it)| {
        it.parent == container.index() && it.qualifier.is_none() && !it.kind.is_local()
    });
    own.map(|(index, _)| Definition::of_symbol(&container.file, index)).collect()
}

pub(super) fn constructors(class: &Definition) -> Vec<Definition> {
    let name = ScopeRules::of(class.file.language).constructor.unwrap_or(class.name());
    let mut found = children(class, name);
    found.retain(|it| is_function(it.kind()) && is_type(class.kind()));
    found
}

/// How many arguments a function takes.
pub(super) fn arity(function: &Definition) -> Option<std::ops::RangeInclusive<usize>> {
    let code = Code::of(&function.file);
    let open = code.brackets_after(code.index_at(function.span().start));
    open.filter(|_| is_function(function.kind())).map(|open| code.arity(open))
}

/// Whether `method` has the parameters of `inherited`, where a type parameter stands for any type.
fn has_same_parameters(method: &Definition, inherited: &Definition) -> bool {
    let (code, base_code) = (Code::of(&method.file), Code::of(&inherited.file));
    let open = code.brackets_after(code.index_at(method.span().start));
    let base_open = base_code.brackets_after(base_code.index_at(inherited.span().start));
    let (Some(open), Some(base_open)) = (open, base_open) else { return true };
    let (own, base) = (code.parameter_types(open), base_code.parameter_types(base_open));
    let is_open = |word: &&str| {
        let mut around = inherited.file.ancestry(inherited.index());
        around.any(|(_, symbol)| base_code.type_parameter(symbol, word).is_some())
    };
    // Each language spells the basic types in its own way.
    let is_foreign = method.file.language != inherited.file.language;
    own.len() == base.len()
        && own
            .iter()
            .zip(&base)
            .all(|(own, base)| is_foreign || own == base || base.iter().any(is_open))
}

/// Whether `member` is an attribute that is defined by an assignment through `self`.
pub(super) fn is_assigned(member: &Definition) -> bool {
    let code = Code::of(&member.file);
    let receiver = before(before(code.index_at(member.span().start)));
    let is_through_self =
        code.is_accessor(receiver.wrapping_add(1)) && matches!(code.at(receiver), "self" | "this");
    member.kind() == Kind::Member
        && (is_through_self || names::sigil(&member.file, member.span()) == Some('@'))
}
