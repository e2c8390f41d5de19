//! The results of name resolution.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fathom_syntax::{Kind, Span, Symbol};

use crate::{File, FileId};

/// Where something is defined or declared.
#[derive(Clone, Debug)]
pub struct Definition {
    pub file: Arc<File>,
    pub place: DefinitionSite,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum DefinitionSite {
    /// An index in [`File::symbols`].
    Symbol(u32),
    /// A parameter of a macro, a template or a prototype, which has no symbol.
    Parameter(Span),
    /// The argument from which a macro makes a definition.
    Generated(Span),
    /// A device tree's `compatible` string, where a driver or a binding lists it.
    Compatible(Span),
    /// A key of an object literal that is no symbol.
    Key(Span),
    /// A whole file, as the target of an include.
    File,
}

impl Definition {
    pub fn of_symbol(file: &Arc<File>, index: u32) -> Definition {
        Definition { file: Arc::clone(file), place: DefinitionSite::Symbol(index) }
    }

    pub fn index(&self) -> Option<u32> {
        match self.place {
            DefinitionSite::Symbol(index) => Some(index),
            _ => None,
        }
    }

    pub fn symbol(&self) -> Option<&Symbol> {
        self.file.symbol(self.index()?)
    }

    /// The span of the name; for a file, an empty span at its start.
    pub fn span(&self) -> Span {
        match self.place {
            DefinitionSite::Parameter(span)
            | DefinitionSite::Generated(span)
            | DefinitionSite::Key(span)
            | DefinitionSite::Compatible(span) => span,
            _ => self.symbol().map(|symbol| symbol.name).unwrap_or_default(),
        }
    }

    /// The name, which for a file is its path.
    pub fn name(&self) -> &str {
        match self.place {
            DefinitionSite::Parameter(span)
            | DefinitionSite::Generated(span)
            | DefinitionSite::Key(span)
            | DefinitionSite::Compatible(span) => span.of(&self.file.text),
            _ => self.symbol().map_or(&self.file.path, |symbol| symbol.name_in(&self.file.text)),
        }
    }

    /// The kind, which for a file is [`Kind::Module`].
    pub fn kind(&self) -> Kind {
        match self.place {
            DefinitionSite::Parameter(_) => Kind::Parameter,
            DefinitionSite::Generated(_) | DefinitionSite::Compatible(_) => Kind::Constant,
            DefinitionSite::Key(_) => Kind::Member,
            _ => self.symbol().map_or(Kind::Module, |symbol| symbol.kind),
        }
    }

    /// Whether its language lets something of its kind override, or be overridden.
    pub fn can_override(&self) -> bool {
        const WITH_PROPERTIES: &str =
            "csharp dart javascript kotlin php python scala swift typescript";
        let language = self.file.language.name();
        match self.kind() {
            Kind::Member => WITH_PROPERTIES.split(' ').any(|it| it == language),
            Kind::Constant | Kind::Typedef => language == "rust",
            kind => matches!(kind, Kind::Function | Kind::Prototype),
        }
    }

    /// The nearest named symbol around this one.
    pub fn parent(&self) -> Option<Definition> {
        Some(Definition::of_symbol(&self.file, self.symbol()?.parent?))
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        (self.file.id, self.place) == (other.file.id, other.place)
    }
}

impl Eq for Definition {}

impl Hash for Definition {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.id, self.span().start).hash(state);
    }
}

/// How far an [`Answer`] can be trusted, in ascending order.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Certainty {
    /// The targets only share the name, and are ranked by heuristics. None may be the right one.
    #[default]
    ByName,
    /// The name stands for one of the targets, as among overloads that cannot be told apart.
    OneOf,
    /// The targets are the definitions and declarations of what the name stands for.
    Resolved,
}

/// What a name may stand for.
#[derive(Clone, Debug, Default)]
pub struct Answer {
    /// Best first.
    pub targets: Vec<Definition>,
    pub certainty: Certainty,
}

impl Answer {
    pub fn resolved(target: Definition) -> Answer {
        Answer { targets: vec![target], certainty: Certainty::Resolved }
    }

    pub fn by_name(targets: Vec<Definition>) -> Answer {
        Answer { targets, certainty: Certainty::ByName }
    }

    /// For a name that is known to be defined outside the corpus, so that no namesake is offered.
    pub fn external() -> Answer {
        Answer { targets: Vec::new(), certainty: Certainty::Resolved }
    }

    pub fn is_external(&self) -> bool {
        self.targets.is_empty() && self.certainty == Certainty::Resolved
    }
}

/// The identity that a definition and its declarations share. Compare with [`Entity::is`].
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct Entity {
    /// Such as `llvm::MachineOperand::getReg`.
    pub qualified_name: String,
    /// The only file that can refer to the entity, as for a static function or a local.
    pub home: Option<FileId>,
    /// The offset of the definition, where the name is not unique in its file, as for a local.
    pub offset: Option<u32>,
    /// What tells the entity from others of its name, such as the types of its parameters.
    pub overload: Option<String>,
    /// Whether this is a C struct, union or enum tag, whose name a function may share.
    pub is_tag: bool,
}

impl Entity {
    /// Equality in which an entity without an `overload` matches every overload, since C has none
    /// and calls functions that C++ defines.
    pub fn is(&self, other: &Entity) -> bool {
        (&self.qualified_name, self.home, self.offset, self.is_tag)
            == (&other.qualified_name, other.home, other.offset, other.is_tag)
            && (self.overload.as_ref().zip(other.overload.as_ref()))
                .is_none_or(|(own, other)| own == other)
    }
}

/// How a name is used at one occurrence.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Role {
    Definition,
    Declaration,
    Call,
    Write,
    /// In the base list of a class.
    Base,
    Other,
}

/// An occurrence that stands, or may stand, for an [`Entity`].
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Use {
    pub span: Span,
    pub role: Role,
    /// False if the occurrence only matches by name.
    pub is_resolved: bool,
    /// Set for a call through a function pointer. `span` is then the name of the member.
    pub via: Option<Via>,
}

/// How a call through a function pointer reaches a function.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Via {
    /// Such as `file_operations::read_iter`.
    pub member: String,
    /// The variable whose initializer, or the function whose assignment, fills the member.
    pub table: Option<Definition>,
}

/// An include or import.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Include {
    pub span: Span,
    /// The files that it may refer to, best first. Empty if the file is outside the corpus.
    pub files: Vec<FileId>,
}
