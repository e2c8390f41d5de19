//! The scoping rules of each language. One that is not listed gets [`ScopeRules::PLAIN`].

use fathom_syntax::Language;

type WordList = &'static [&'static str];

/// Which other files' top-level names a file can see.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Visibility {
    /// A file sees only what it imports.
    Imports,
    /// The files of a folder see each other.
    Folder,
    /// Files that declare the same namespace see each other.
    Namespace,
    /// All files share one global scope.
    Global,
}

/// How imports are written.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum ImportStyle {
    /// The path of a file, which imports all of its names.
    Include,
    /// `import a.b.C`, after this keyword, with aliases, braces and wildcards.
    Path(&'static str),
    /// `using A.B`, which imports the whole namespace.
    Using,
    Python,
    /// Read by [`crate::typed`].
    Typed,
}

/// Where a declaration's type is written.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum TypePosition {
    Never,
    Before,
    /// After the name or the parameters, and then this mark.
    After(&'static str),
}

pub(super) struct ScopeRules {
    /// The other languages whose definitions this one can refer to.
    pub(super) interoperates_with: WordList,
    /// Whether names never refer to unrelated languages, as those of a script or build file may.
    pub(super) is_closed: bool,
    /// The characters of a name besides letters, digits and `_`.
    pub(super) name_parts: &'static str,
    /// Characters that join words into one name, unless the first is a variable after a `$`.
    pub(super) name_joints: &'static str,
    /// Characters that may end a name, such as Ruby's `?`.
    pub(super) name_ends: &'static str,
    /// Characters that may precede a name, and are not part of it.
    pub(super) sigils: &'static str,
    /// The member access operators. The first also joins qualified names.
    pub(super) accessors: WordList,
    /// The punctuator after the name of a named argument, or of a field in a literal.
    pub(super) label: Option<&'static str>,

    /// Whether a local ends with its braces, rather than with its function.
    pub(super) has_blocks: bool,
    /// Whether a new variable's initialiser still sees an older variable of the same name.
    pub(super) rebinds: bool,
    /// Whether a method sees members without naming its receiver.
    pub(super) has_implicit_self: bool,
    pub(super) self_words: WordList,
    pub(super) super_words: WordList,
    pub(super) has_overloads: bool,
    pub(super) has_bare_calls: bool,
    /// The name of constructors, if it is not that of their class.
    pub(super) constructor: Option<&'static str>,

    /// The words or punctuators that introduce a base in the head of a type.
    pub(super) base_marks: WordList,
    /// The words that introduce a mixin in the body of a type.
    pub(super) mixin_words: WordList,
    /// The keyword of a block that extends a type, such as `impl`.
    pub(super) extension: Option<&'static str>,
    /// Whether a type can be defined in several parts.
    pub(super) reopens_types: bool,

    pub(super) variable_type: TypePosition,
    pub(super) result_type: TypePosition,

    pub(super) visibility: Visibility,
    pub(super) style: ImportStyle,
    /// The suffixes that an imported path may omit.
    pub(super) endings: WordList,
}

impl ScopeRules {
    pub(super) fn of(language: Language) -> &'static ScopeRules {
        let entry = TABLE.iter().find(|(names, _)| names.contains(&language.name()));
        entry.map_or(&ScopeRules::PLAIN, |(_, rules)| rules)
    }

    const PLAIN: ScopeRules = ScopeRules {
        interoperates_with: &[],
        is_closed: false,
        name_parts: "",
        name_joints: "",
        name_ends: "",
        sigils: "",
        accessors: &[".", "::"],
        label: None,
        has_blocks: false,
        rebinds: false,
        has_implicit_self: true,
        self_words: &["this", "self"],
        super_words: &["super"],
        has_overloads: false,
        has_bare_calls: false,
        constructor: None,
        base_marks: &["extends", "implements"],
        mixin_words: &[],
        extension: None,
        reopens_types: false,
        variable_type: TypePosition::Never,
        result_type: TypePosition::Never,
        visibility: Visibility::Imports,
        style: ImportStyle::Include,
        endings: &[""],
    };
}

const BRACED: ScopeRules = ScopeRules {
    is_closed: true,
    has_blocks: true,
    accessors: &[".", "?.", "::"],
    ..ScopeRules::PLAIN
};

const JAVA: ScopeRules = ScopeRules {
    interoperates_with: &["java", "kotlin", "scala", "groovy"],
    name_parts: "$",
    self_words: &["this"],
    has_overloads: true,
    variable_type: TypePosition::Before,
    result_type: TypePosition::Before,
    visibility: Visibility::Namespace,
    style: ImportStyle::Path("import"),
    ..BRACED
};

const KOTLIN: ScopeRules = ScopeRules {
    name_parts: "",
    label: Some("="),
    constructor: Some("constructor"),
    base_marks: &[":"],
    variable_type: TypePosition::After(":"),
    result_type: TypePosition::After(":"),
    ..JAVA
};

const SCALA: ScopeRules =
    ScopeRules { accessors: &["."], base_marks: &["extends", "with"], constructor: None, ..KOTLIN };

const CSHARP: ScopeRules = ScopeRules {
    interoperates_with: &[],
    name_parts: "",
    label: Some(":"),
    super_words: &["base"],
    base_marks: &[":"],
    reopens_types: true,
    style: ImportStyle::Using,
    ..JAVA
};

const PYTHON: ScopeRules = ScopeRules {
    is_closed: true,
    accessors: &["."],
    label: Some("="),
    has_implicit_self: false,
    self_words: &[],
    constructor: Some("__init__"),
    base_marks: &["("],
    variable_type: TypePosition::After(":"),
    result_type: TypePosition::After("->"),
    style: ImportStyle::Python,
    endings: &[".py", "/__init__.py", ".pyi", "/__init__.pyi"],
    ..ScopeRules::PLAIN
};

// These three are resolved by `typed`, and only named and identified here.
const TYPED: ScopeRules = ScopeRules { style: ImportStyle::Typed, ..BRACED };

const GO: ScopeRules = ScopeRules { visibility: Visibility::Folder, ..TYPED };

const RUST: ScopeRules = ScopeRules { accessors: &["::"], extension: Some("impl"), ..TYPED };

const JAVASCRIPT: ScopeRules = ScopeRules {
    interoperates_with: &["javascript", "typescript"],
    name_parts: "$",
    sigils: "#",
    constructor: Some("constructor"),
    ..TYPED
};

const RUBY: ScopeRules = ScopeRules {
    is_closed: true,
    name_ends: "?!",
    sigils: "@",
    accessors: &["::", ".", "&."],
    label: Some(":"),
    self_words: &["self"],
    has_bare_calls: true,
    constructor: Some("initialize"),
    base_marks: &["<"],
    mixin_words: &["include", "extend", "prepend"],
    reopens_types: true,
    visibility: Visibility::Global,
    endings: &[".rb", ""],
    ..ScopeRules::PLAIN
};

const PHP: ScopeRules = ScopeRules {
    is_closed: true,
    sigils: "$",
    accessors: &["\\", "::", "->", "?->"],
    label: Some(":"),
    has_implicit_self: false,
    self_words: &["this", "self", "static"],
    super_words: &["parent"],
    constructor: Some("__construct"),
    mixin_words: &["use"],
    variable_type: TypePosition::Before,
    result_type: TypePosition::After(":"),
    visibility: Visibility::Namespace,
    style: ImportStyle::Path("use"),
    ..ScopeRules::PLAIN
};

const SWIFT: ScopeRules = ScopeRules {
    label: Some(":"),
    rebinds: true,
    self_words: &["self", "Self"],
    has_overloads: true,
    constructor: Some("init"),
    base_marks: &[":"],
    extension: Some("extension"),
    variable_type: TypePosition::After(":"),
    result_type: TypePosition::After("->"),
    visibility: Visibility::Global,
    ..BRACED
};

const DART: ScopeRules = ScopeRules {
    label: Some(":"),
    base_marks: &["extends", "implements", "with"],
    variable_type: TypePosition::Before,
    result_type: TypePosition::Before,
    ..BRACED
};

const TABLEGEN: ScopeRules = ScopeRules {
    self_words: &[],
    super_words: &[],
    base_marks: &[":"],
    variable_type: TypePosition::Before,
    visibility: Visibility::Global,
    ..ScopeRules::PLAIN
};

const ELIXIR: ScopeRules = ScopeRules {
    is_closed: true,
    name_ends: "?!",
    sigils: "@",
    accessors: &["."],
    self_words: &["__MODULE__"],
    super_words: &[],
    has_bare_calls: true,
    base_marks: &[],
    mixin_words: &["import"],
    visibility: Visibility::Global,
    style: ImportStyle::Path("alias"),
    ..ScopeRules::PLAIN
};

const JULIA: ScopeRules = ScopeRules {
    is_closed: true,
    name_ends: "!",
    sigils: "@",
    accessors: &["."],
    label: Some("="),
    self_words: &[],
    super_words: &[],
    base_marks: &[],
    variable_type: TypePosition::After("::"),
    visibility: Visibility::Global,
    ..ScopeRules::PLAIN
};

/// Cython calls C too, so a name that it does not import is sought in every language.
const CYTHON: ScopeRules = ScopeRules {
    is_closed: false,
    interoperates_with: &["python"],
    variable_type: TypePosition::Before,
    result_type: TypePosition::Before,
    endings: &[".pxd", ".pyx", ".py", "/__init__.pxd", "/__init__.py", ""],
    ..PYTHON
};

const fn with_parts(name_parts: &'static str) -> ScopeRules {
    ScopeRules { name_parts, ..ScopeRules::PLAIN }
}

const TABLE: &[(WordList, ScopeRules)] = &[
    (&["java", "groovy"], JAVA),
    (&["kotlin"], KOTLIN),
    (&["scala"], SCALA),
    (&["csharp"], CSHARP),
    (&["python"], PYTHON),
    (&["starlark"], ScopeRules { style: ImportStyle::Include, endings: &[""], ..PYTHON }),
    (&["golang"], GO),
    (&["rust"], RUST),
    (&["javascript", "typescript"], JAVASCRIPT),
    (&["ruby"], RUBY),
    (&["php"], PHP),
    (&["swift"], SWIFT),
    (&["dart"], DART),
    (&["zig"], ScopeRules { variable_type: TypePosition::After(":"), ..BRACED }),
    (
        &["lua"],
        ScopeRules { accessors: &[".", ":"], endings: &[".lua", "/init.lua"], ..ScopeRules::PLAIN },
    ),
    (&["perl"], ScopeRules { accessors: &["::", "->"], ..BRACED }),
    (&["tablegen"], TABLEGEN),
    (&["sh"], ScopeRules { name_joints: ":.+-", ..ScopeRules::PLAIN }),
    (&["elixir"], ELIXIR),
    (&["julia"], JULIA),
    (&["cython"], CYTHON),
    (&["kconfig"], ScopeRules { visibility: Visibility::Global, ..with_parts("-") }),
    (&["llvm", "mir"], with_parts(".-$")),
    (&["asm", "mlir"], with_parts(".$")),
    (&["cmake", "cobol", "css", "devicetree", "hcl", "terraform"], with_parts("-")),
    (&["powershell", "toml", "xml"], with_parts("-")),
    (&["make", "yaml"], with_parts("-./")),
    (&["lisp"], with_parts("+-*/<>=!?$%^~.")),
    (&["clojure"], with_parts("+-*<>=!?$%")),
    (&["haskell", "ocaml"], ScopeRules { name_ends: "'", ..ScopeRules::PLAIN }),
    (&["r"], ScopeRules { accessors: &["$", "::"], ..with_parts(".") }),
    (&["fortran"], ScopeRules { accessors: &["%"], ..ScopeRules::PLAIN }),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_names_languages_that_exist() {
        for name in
            TABLE.iter().flat_map(|(names, rules)| names.iter().chain(rules.interoperates_with))
        {
            assert_eq!(Language::from_name(name).map(Language::name), Some(*name));
        }
    }
}
