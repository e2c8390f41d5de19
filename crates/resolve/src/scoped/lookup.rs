//! Name lookup: from a name in the text to what it refers to.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use fathom_syntax::{Kind, Span, Symbol};
use foldhash::HashMap;

use super::code::{Code, Tag, before};
use super::heads::{is_function, is_type};
use super::imports::Binding;
use super::rules::{ImportStyle, ScopeRules, Visibility};
use super::{locals, names};
use crate::{Definition, DefinitionSite, File, FileId, Note, Session};

/// This and the depth limit end the work on cyclic imports, aliases and bases.
const MAX_STEPS: u32 = 20_000;
const MAX_DEPTH: u32 = 32;

#[derive(Clone)]
pub(super) enum Resolution {
    /// Never empty. Several definitions are overloads, or the parts of one type.
    Defined(Vec<Definition>),
    File(Arc<File>),
    /// A package that is a folder.
    Folder(Arc<File>, String),
    /// A package that is known only by its path, as this file sees it.
    Package(Arc<File>, Vec<String>),
}

impl Resolution {
    pub(super) fn of(definitions: impl IntoIterator<Item = Definition>) -> Option<Resolution> {
        let definitions: Vec<_> = definitions.into_iter().collect();
        (!definitions.is_empty()).then_some(Resolution::Defined(definitions))
    }

    pub(super) fn definitions(self) -> Vec<Definition> {
        match self {
            Resolution::Defined(definitions) => definitions,
            _ => Vec::new(),
        }
    }

    /// The first definition that is a type, or else the first.
    pub(super) fn definition(self) -> Option<Definition> {
        self.definitions().into_iter().min_by_key(|it| !is_type(it.kind()))
    }
}

/// The state of one name's lookup.
pub(super) struct NameLookup<'a> {
    pub(super) session: &'a Session<'a>,
    /// Whether some step had to choose by path proximity alone.
    pub(super) has_guessed: Cell<bool>,
    pub(super) known_bases: RefCell<HashMap<Definition, Vec<Definition>>>,
    /// The files whose imports are being followed, each with the name that is sought.
    in_progress: RefCell<Vec<(FileId, String)>>,
    /// Whether a limit was reached.
    pub(super) is_exhausted: Cell<bool>,
    steps: Cell<u32>,
    depth: Cell<u32>,
}

impl<'a> NameLookup<'a> {
    pub(super) fn new(session: &'a Session<'a>) -> NameLookup<'a> {
        let (has_guessed, known_bases, in_progress, is_exhausted, steps, depth) =
            Default::default();
        NameLookup { session, has_guessed, known_bases, in_progress, is_exhausted, steps, depth }
    }

    /// Runs `work` for `name` in `file`, and leaves a note if it reaches a limit.
    pub(super) fn noting<T>(
        session: &'a Session<'a>,
        file: &File,
        name: &str,
        work: impl FnOnce(&NameLookup<'a>) -> T,
    ) -> T {
        let lookup = NameLookup::new(session);
        let result = work(&lookup);
        if lookup.is_exhausted.get() {
            let path = &file.path;
            session.note(Note::Limit(format!(
                "{name} in {path} leads too far to be followed in full"
            )));
        }
        result
    }

    /// Runs `work`, unless the limit on steps or depth is reached.
    pub(super) fn step<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        if self.steps.get() >= MAX_STEPS || self.depth.get() >= MAX_DEPTH {
            self.is_exhausted.set(true);
            return None;
        }
        self.steps.update(|steps| steps + 1);
        self.depth.update(|depth| depth + 1);
        let result = work();
        self.depth.update(|depth| depth - 1);
        result
    }

    /// Runs `work`, unless it is already running for this file and name, which ends import cycles.
    pub(super) fn unless_in_progress<T>(
        &self,
        file: &File,
        name: &str,
        work: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let question = (file.id, name.to_owned());
        if self.in_progress.borrow().contains(&question) {
            return None;
        }
        self.in_progress.borrow_mut().push(question);
        let result = work();
        self.in_progress.borrow_mut().pop();
        result
    }

    /// Resolves the word at `index`, as a member if an accessor precedes it.
    pub(super) fn meaning(&self, code: Code<'_>, index: usize) -> Option<Resolution> {
        self.step(|| {
            let (name, span) = (code.at(index), code.span(index));
            if code.is_accessor(before(index)) {
                let receiver = index.wrapping_sub(2);
                let is_attached = code.span(receiver).end == code.span(index - 1).start;
                if code.at(index - 1) == "\\" && !(is_attached && code.is_word(receiver)) {
                    return self
                        .member(&Resolution::Package(Arc::clone(code.file), Vec::new()), name);
                }
                let members =
                    self.member(&self.value(code, receiver, code.at(index - 1) == "?.")?, name)?;
                return Some(narrowed(code, index, members));
            }
            if code.rules.self_words.contains(&name) && !code.is(index, Tag::Literal) {
                return Resolution::of(self.type_around(code.file, span.start));
            }
            if code.rules.super_words.contains(&name) && code.at(index + 1) != "=" {
                let bases = self.type_around(code.file, span.start).map(|it| self.bases(&it));
                if let Some(base) = Resolution::of(bases.into_iter().flatten().take(1)) {
                    return Some(base);
                }
            }
            // An instance variable of Ruby, or an operand of TableGen that a field encodes.
            let sigil = (code.file.language.name(), names::sigil(code.file, span));
            if matches!(sigil, ("ruby", Some('@')) | ("tablegen", Some('$'))) {
                return self.inherited(&self.type_around(code.file, span.start)?, name);
            }
            self.unqualified(code, name, span).or_else(|| {
                let is_head = code.is_accessor(index + 1) && code.is(index, Tag::Name);
                self.package_named(code, name).filter(|_| is_head)
            })
        })
    }

    /// Resolves the unqualified `name` at `span`.
    pub(super) fn unqualified(&self, code: Code<'_>, name: &str, span: Span) -> Option<Resolution> {
        let (file, offset) = (code.file, span.start);
        let mut symbols = names::symbols_named(file, name);
        // In PHP, variables have a namespace of their own.
        let is_variable = names::sigil(file, span) == Some('$');
        if code.rules.sigils == "$" {
            symbols.retain(|(_, it)| (names::sigil(file, it.name) == Some('$')) == is_variable);
        }
        let is_local = |&(_, symbol): &(u32, &Symbol)| is_local(file, symbol);
        let local = locals::visible(code, symbols.iter().copied().filter(is_local), offset);
        let as_meaning = |(index, _)| Resolution::of([Definition::of_symbol(file, index)]);
        let mut is_in_function = false;
        for (index, container) in file.around(offset) {
            if local.is_some_and(|(_, scope)| scope.start >= container.extent.start) {
                break;
            }
            let container = Definition::of_symbol(file, index);
            let found = self.inside(code, &container, name, offset, is_in_function);
            if found.is_some() {
                return found;
            }
            is_in_function |= is_function(container.kind());
        }
        if let Some(local) = local {
            return as_meaning(local);
        }
        symbols.retain(|(_, it)| is_top_level(file, it));
        let own = Resolution::of(symbols.iter().map(|it| Definition::of_symbol(file, it.0)));
        if own.is_some() || (code.rules.sigils == "$" && is_variable) {
            return own;
        }
        self.imported(code, name, offset, Span { start: 0, end: u32::MAX })
    }

    /// Looks up `name` in the scope of the enclosing `container`.
    fn inside(
        &self,
        code: Code<'_>,
        container: &Definition,
        name: &str,
        offset: u32,
        is_in_function: bool,
    ) -> Option<Resolution> {
        let (symbol, is_implicit) = (container.symbol()?, code.rules.has_implicit_self);
        if let Some(parameter) = code.type_parameter(symbol, name) {
            let place = DefinitionSite::Parameter(code.span(parameter));
            return Resolution::of([Definition { file: Arc::clone(code.file), place }]);
        }
        match symbol.kind {
            Kind::Module if !is_implicit => self.own_members(container, name),
            Kind::Namespace => self.own_members(container, name),
            kind if is_type(kind) && is_implicit => {
                // The bases themselves are looked up outside.
                let head = code.bases_after(code.index_at(symbol.name.start), symbol.extent.end).1;
                let is_in_head = offset < code.span(head).start;
                if is_in_head {
                    self.own_members(container, name)
                } else {
                    self.inherited(container, name)
                }
            }
            Kind::Class if code.rules.style == ImportStyle::Python && !is_in_function => {
                let members = self.own_members(container, name)?.definitions().into_iter();
                Resolution::of(
                    members.filter(|it| it.symbol().is_some_and(|it| it.extent.end <= offset)),
                )
            }
            _ if is_implicit && symbol.qualifier.is_some() && !is_type(symbol.kind) => {
                self.inherited(&self.owner(container)?, name)
            }
            _ => None,
        }
    }

    /// Looks up `name` in other files: through the imports that lie `within`, or by implicit
    /// visibility.
    fn imported(
        &self,
        code: Code<'_>,
        name: &str,
        offset: u32,
        within: Span,
    ) -> Option<Resolution> {
        let in_force = || {
            let imports = self.imports(code).iter().rev();
            imports.filter(move |it| it.scope.contains(offset) && it.scope.start >= within.start)
        };
        let named =
            in_force().filter(|it| it.name().is_some_and(|it| it.of(&code.file.text) == name));
        // An import's path cannot begin with the name that the import itself binds.
        let mut named =
            named.filter(|it| it.path.first().is_none_or(|&at| code.span(at).start != offset));
        if let Some(first) = named.next() {
            let mut alternatives = std::iter::once(first).chain(named);
            return alternatives.find_map(|import| self.import(code, import));
        }
        let shared = match code.rules.visibility {
            Visibility::Global => return self.global(code.file, name),
            Visibility::Imports | Visibility::Folder => None,
            Visibility::Namespace => self.in_own_namespace(code.file, offset, name),
        };
        shared.or_else(|| {
            let mut wildcards = in_force().filter(|it| it.binding == Binding::Everything);
            // A wildcard import's own path is not looked up through wildcards, which would never
            // end.
            let mut heads = wildcards.clone().filter_map(|it| it.path.first());
            if heads.any(|&at| code.span(at).start == offset) {
                return None;
            }
            wildcards.find_map(|import| self.find_in(&self.import(code, import)?, name))
        })
    }
}

/// Of a field and a method with one name, a call means the method and anything else the field.
pub(super) fn narrowed(code: Code<'_>, index: usize, meaning: Resolution) -> Resolution {
    let Resolution::Defined(mut members) = meaning else { return meaning };
    let is_called = code.brackets_after(index).is_some();
    if members.iter().any(|it| is_function(it.kind()) == is_called) {
        members.retain(|it| is_function(it.kind()) == is_called);
    }
    Resolution::Defined(members)
}

/// Whether `symbol` is visible in only a part of its file.
pub(super) fn is_local(file: &File, symbol: &Symbol) -> bool {
    let parent = symbol.parent.and_then(|parent| file.symbol(parent));
    let is_nested = parent.is_some_and(|parent| parent.kind == Kind::Function);
    symbol.kind.is_local()
        || (is_nested && symbol.kind != Kind::Member && symbol.qualifier.is_none())
}

pub(super) fn is_top_level(file: &File, symbol: &Symbol) -> bool {
    // A `defset` of TableGen collects records that are global all the same.
    let is_transparent = |around: &Symbol| match file.language.name() {
        "tablegen" => around.kind == Kind::Variable,
        "kconfig" => true,
        _ => {
            around.kind == Kind::Namespace
                && ScopeRules::of(file.language).visibility == Visibility::Namespace
        }
    };
    !symbol.kind.is_local()
        && (symbol.kind != Kind::Namespace
            || ScopeRules::of(file.language).visibility == Visibility::Imports)
        && symbol.qualifier.is_none()
        && file.ancestry(symbol.parent).all(|(_, around)| is_transparent(around))
}
