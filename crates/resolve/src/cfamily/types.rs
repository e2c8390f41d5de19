//! Types, in as much detail as member lookup and overload resolution need.

use std::rc::Rc;
use std::sync::Arc;

use super::code::Code;
use crate::{Definition, File, FileId};

#[derive(Clone, Default)]
pub(super) struct Type {
    pub(super) kind: TypeKind,
    /// The levels of pointers and arrays. References are not recorded.
    pub(super) pointers: u8,
    /// Whether the innermost pointee is const.
    pub(super) is_const: bool,
    /// Whether a heuristic contributed, so that nothing found through this type counts as resolved.
    pub(super) is_guess: bool,
    /// The nesting depth of template arguments and result types.
    pub(super) height: u16,
}

/// A more deeply nested type counts as unknown, which bounds the recursion in comparing or dropping
/// it.
const MAX_HEIGHT: u16 = 256;

#[derive(Clone, Default)]
pub(super) enum TypeKind {
    #[default]
    Unknown,
    /// A template parameter that has no argument.
    Generic,
    /// A built-in type, in one spelling for each.
    Builtin(&'static str),
    /// `true` or `false` as a template argument.
    Flag(bool),
    Record(Rc<RecordType>),
    /// A type from outside the corpus, such as `std::vector<T>`.
    External(Rc<ExternalType>),
    /// A function or a lambda, with its result.
    Callable(Rc<Type>),
}

/// A class, struct, union or enum, with its template arguments.
pub(super) struct RecordType {
    pub(super) file: Arc<File>,
    /// The index of the record's symbol; `None` if it is anonymous.
    pub(super) index: Option<u32>,
    /// The index of the body's opening brace.
    pub(super) body: usize,
    pub(super) arguments: Vec<Type>,
    pub(super) bindings: Bindings,
    /// Whether another specialisation of the template may be the right one.
    pub(super) is_ambiguous: bool,
}

/// The identity of a [`RecordType`], for memo tables.
pub(super) type RecordKey = (FileId, usize, Bindings);

pub(super) struct ExternalType {
    pub(super) name: String,
    pub(super) arguments: Vec<Type>,
    /// Whether it is known to be of the standard library, and not just undeclared.
    pub(super) is_standard: bool,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Type {
        let tallest = |types: &[Type]| types.iter().map(|it| it.height).max().unwrap_or(0);
        let height = 1 + match &kind {
            TypeKind::Record(record) => tallest(&record.arguments).max(record.bindings.height()),
            TypeKind::External(external) => tallest(&external.arguments),
            TypeKind::Callable(result) => result.height,
            _ => 0,
        };
        if height > MAX_HEIGHT { Type::default() } else { Type { kind, height, ..Type::default() } }
    }
}

impl Type {
    pub(super) fn builtin(name: &'static str) -> Type {
        TypeKind::Builtin(name).into()
    }

    /// A type of the standard library.
    pub(super) fn external(name: &str, arguments: Vec<Type>) -> Type {
        let external = ExternalType { name: name.into(), arguments, is_standard: true };
        TypeKind::External(Rc::new(external)).into()
    }

    /// A type whose definition is not in the corpus.
    pub(super) fn undefined(name: &str, arguments: Vec<Type>) -> Type {
        let external = ExternalType { name: name.into(), arguments, is_standard: false };
        TypeKind::External(Rc::new(external)).into()
    }

    pub(super) fn is_standard(&self) -> bool {
        matches!(&self.kind, TypeKind::External(external) if external.is_standard)
    }

    pub(super) fn returning(result: Type) -> Type {
        TypeKind::Callable(Rc::new(result)).into()
    }

    pub(super) fn is_known(&self) -> bool {
        !matches!(self.kind, TypeKind::Unknown | TypeKind::Generic)
    }

    pub(super) fn known(self) -> Option<Type> {
        self.is_known().then_some(self)
    }

    pub(super) fn record(&self) -> Option<&Rc<RecordType>> {
        match &self.kind {
            TypeKind::Record(record) => Some(record),
            _ => None,
        }
    }

    /// Adds the named record that it is or returns, or else the one that a library's type holds.
    /// Gives whether that is a guess.
    pub(super) fn records(&self, found: &mut Vec<Definition>) -> bool {
        let is_guess = match &self.kind {
            TypeKind::Record(record) => {
                found.extend(record.definition().filter(|it| !found.contains(it)));
                false
            }
            TypeKind::Callable(result) => result.records(found),
            _ => self.arguments().iter().take(1).any(|held| held.records(found)),
        };
        is_guess || self.is_guess
    }

    pub(super) fn arguments(&self) -> &[Type] {
        match &self.kind {
            TypeKind::Record(record) => &record.arguments,
            TypeKind::External(external) => &external.arguments,
            _ => &[],
        }
    }

    /// Whether two types are equal apart from pointers, constness and template arguments.
    pub(super) fn is_same_kind(&self, other: &Type) -> bool {
        match (&self.kind, &other.kind) {
            (TypeKind::Builtin(own), TypeKind::Builtin(other)) => own == other,
            (TypeKind::Flag(own), TypeKind::Flag(other)) => own == other,
            (TypeKind::Record(own), TypeKind::Record(other)) => own.is(other),
            (TypeKind::External(own), TypeKind::External(other)) => own.name == other.name,
            (TypeKind::Callable(_), TypeKind::Callable(_)) => true,
            _ => false,
        }
    }

    pub(super) fn pointer(self) -> Type {
        Type { pointers: self.pointers.saturating_add(1), ..self }
    }

    pub(super) fn pointee(self) -> Type {
        Type { pointers: self.pointers.saturating_sub(1), ..self }
    }

    /// Applies a leading `const`, which on a pointer type does not make the pointee const.
    pub(super) fn const_if(self, is_const: bool) -> Type {
        Type { is_const: self.is_const || is_const && self.pointers == 0, ..self }
    }

    pub(super) fn guess_if(self, is_guess: bool) -> Type {
        Type { is_guess: self.is_guess || is_guess, ..self }
    }

    pub(super) fn guess(self) -> Type {
        self.guess_if(true)
    }
}

impl RecordType {
    pub(super) fn code(&self) -> Code<'_> {
        Code::of(&self.file).with(&self.bindings)
    }

    pub(super) fn definition(&self) -> Option<Definition> {
        Some(Definition::of_symbol(&self.file, self.index?))
    }

    pub(super) fn name(&self) -> &str {
        let symbol = self.index.and_then(|index| self.file.symbol(index));
        symbol.map_or("", |symbol| symbol.name_in(&self.file.text))
    }

    pub(super) fn key(&self) -> RecordKey {
        (self.file.id, self.body, self.bindings.clone())
    }

    pub(super) fn is(&self, other: &RecordType) -> bool {
        (self.file.id, self.body) == (other.file.id, other.body)
    }
}

/// The arguments of the template parameters that are in scope, by name.
#[derive(Clone, Default)]
pub(super) struct Bindings(Option<Rc<TemplateBinding>>);

struct TemplateBinding {
    name: Box<str>,
    argument: Type,
    earlier: Bindings,
    height: u16,
}

impl Bindings {
    pub(super) const NONE: &Bindings = &Bindings(None);
    /// The most parameters of one template that are bound.
    pub(super) const MAX_PER_TEMPLATE: usize = 16;

    pub(super) fn and(&self, name: &str, argument: Type) -> Bindings {
        let height = 1 + argument.height.max(self.height());
        Bindings(Some(Rc::new(TemplateBinding {
            name: name.into(),
            argument,
            earlier: self.clone(),
            height,
        })))
    }

    fn height(&self) -> u16 {
        self.0.as_ref().map_or(0, |binding| binding.height)
    }

    pub(super) fn get(&self, name: &str) -> Option<&Type> {
        std::iter::successors(self.0.as_deref(), |binding| binding.earlier.0.as_deref())
            .find(|binding| *binding.name == *name)
            .map(|binding| &binding.argument)
    }
}

/// Compares by pointer, which is enough for memo tables.
impl PartialEq for Bindings {
    fn eq(&self, other: &Bindings) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }
}

impl Eq for Bindings {}

impl std::hash::Hash for Bindings {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.as_ref().map(Rc::as_ptr).hash(state);
    }
}

/// A definition that a lookup found, with its template context.
#[derive(Clone)]
pub(super) struct FoundDecl {
    pub(super) definition: Definition,
    /// The template arguments of the class that it was found in.
    pub(super) bindings: Bindings,
    pub(super) is_guess: bool,
}

impl From<Definition> for FoundDecl {
    fn from(definition: Definition) -> FoundDecl {
        FoundDecl { definition, bindings: Bindings::default(), is_guess: false }
    }
}

impl FoundDecl {
    pub(super) fn within(code: Code, definition: Definition) -> FoundDecl {
        FoundDecl { definition, bindings: code.bindings.clone(), is_guess: false }
    }

    pub(super) fn guess_if(self, is_guess: bool) -> FoundDecl {
        FoundDecl { is_guess: self.is_guess || is_guess, ..self }
    }

    pub(super) fn code(&self) -> Code<'_> {
        Code::of(&self.definition.file).with(&self.bindings)
    }

    /// The first lexeme of the declaration.
    pub(super) fn first(&self) -> usize {
        let extent = self.definition.symbol().map_or(self.definition.span(), |it| it.extent);
        self.code().index_from(extent.start)
    }

    /// The first lexeme of the name.
    pub(super) fn word(&self) -> usize {
        self.code().index_from(self.definition.span().start)
    }

    /// The lexeme after the name and its template arguments.
    pub(super) fn after_name(&self) -> usize {
        let code = self.code();
        code.after_word(code.index_from(self.definition.span().end) - 1)
    }
}

/// Flags all of `found` as guesses if `is_guess`.
pub(super) fn guesses_if(found: Vec<FoundDecl>, is_guess: bool) -> Vec<FoundDecl> {
    found.into_iter().map(|found| found.guess_if(is_guess)).collect()
}
