//! Cython: Python with C's declarations.
//!
//! No statement of Python begins with two names in a row, so one that does is a declaration, in a
//! `cdef` block or after that word.

use super::*;

const INTERPOLATIONS: &[Interpolation] = &[Interpolation::Text("{{"), Interpolation::Code("{")];

pub(crate) static CYTHON: Lexed = Lexed::new(Rules {
    reserved: "False None True and as assert break class continue def del elif else except finally
        for from global if import in is lambda nonlocal not or pass raise return try while with
        yield",
    keywords: "cdef cimport const cpdef ctypedef extern inline noexcept nogil public readonly",
    sigils: ".",
    label_marks: "=",
    operators: "== != <= >= -> += -= *= /= |= &= :=",
    first_mention_defines: true,
    forms: &[
        continuation("\\"),
        line_comment("#"),
        string("f\"\"\"", "\"\"\"").multiline().with(INTERPOLATIONS),
        string("f'''", "'''").multiline().with(INTERPOLATIONS),
        string("f\"", "\"").with(INTERPOLATIONS),
        string("f'", "'").with(INTERPOLATIONS),
        string("\"\"\"", "\"\"\"").multiline(),
        string("'''", "'''").multiline(),
        string("\"", "\""),
        string("'", "'"),
    ],
    terms: &[
        ("MODIFIERS", "(cdef | cpdef | ctypedef | public | api | extern | packed)*"),
        ("BRACKETS", "&'[' ANY"),
        ("PIECE", "'.' NAME | NAME | '*' | '&' | BRACKETS"),
        ("FIRST", "DIRECT !('print' | 'await' | 'exec' | 'cimport' | 'match' | 'case') NAME"),
        ("DECLARED", "NAME BRACKETS* (',' | '=' | STRING | $)"),
        ("TYPE", "FIRST (!$ !DECLARED PIECE)* !$"),
        ("CALLED", "NAME STRING? BRACKETS? '('"),
        ("RESULT", "FIRST (<('cdef' | 'cpdef') &'(' ANY)? (!$ !CALLED PIECE)* !$"),
        ("NAMED", "NAME BRACKETS* (',' | ')' | '=' | ':' | 'not' | 'or')"),
        ("PARAMETERS", "'(' ((!NAMED PIECE)* @parameter? ..',' ','?)* ')'"),
        ("VALUE", "..(',' | $)"),
    ],
    patterns: &[
        open(Indented, "^ MODIFIERS (class | cppclass) @qualifier((NAME '.')*) @class"),
        open(Indented, "^ MODIFIERS struct @struct &(STRING? ':')"),
        open(Indented, "^ MODIFIERS union @union &(STRING? ':')"),
        open(Indented, "^ MODIFIERS enum class? @enum &(STRING | ':' | '(')"),
        open_as(Kind::Enum, Indented, "^ MODIFIERS enum &':'"),
        find("^ MODIFIERS (struct | union | enum) @declaration $"),
        find("(^ | <':') in:enum @enumerator VALUE (!$ ',' !$ @enumerator VALUE)*"),
        find("^ ctypedef (fused @typedef | TYPE @typedef | ..('(' | $) '(' '*' @typedef)"),
        find("^ include @include(STRING) | ^ cdef extern from @include(STRING)"),
        find("^ 'DEF' @constant &'='"),
        open(Indented, "^ async? def @function &PARAMETERS"),
        open(Indented, "^ property @function &':'"),
        open(Indented, "^ RESULT @function BRACKETS? &(PARAMETERS ..(':' | $) !$ ':')"),
        find("^ RESULT @prototype STRING? BRACKETS? &'(' !('(' '*')"),
        find("^ TYPE @variable &(VALUE (!$ ',' '*'* @variable VALUE)*)"),
        find("^ DIRECT &(@variable (',' @variable)* (':' ..('=' | $))? !$ '=') NAME"),
        find("^ for @variable (',' @variable)*"),
    ],
    ..Rules::DEFAULT
});
