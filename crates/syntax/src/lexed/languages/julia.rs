//! Julia.

use super::*;

const INTERPOLATIONS: &[Interpolation] = &[Interpolation::Code("$("), Interpolation::Variable("$")];

pub(crate) static JULIA: Lexed = Lexed::new(Rules {
    reserved: "baremodule begin break catch const continue do else elseif end export false finally
        for function global if import let local macro module quote return struct true try using
        while",
    keywords: "in isa where",
    sigils: ": . @",
    name_parts: "!",
    operators: "== != <= >= => -> :: <: >: ... .= += -= *= /= |= &= && || ===",
    lines_end_statements: true,
    first_mention_defines: true,
    forms: &[
        block_comment("#=", "=#").nesting(),
        line_comment("#"),
        // Strings with a prefix, such as `r"…"` and `raw"…"`, have no interpolations.
        string("\"\"\"", "\"\"\"").multiline().with(INTERPOLATIONS).at(NotTouching("rw")),
        string("\"\"\"", "\"\"\"").multiline(),
        string("\"", "\"").multiline().with(INTERPOLATIONS).at(NotTouching("rw")),
        string("\"", "\"").multiline(),
        string("`", "`").multiline().with(INTERPOLATIONS),
        // After a value, an apostrophe transposes.
        character("'", "'").at(Operand),
        character("'", "'").at(AfterBlank),
    ],
    terms: &[
        ("CURLY", "~ &'{' ANY"),
        ("TYPE", "(NAME ('.' NAME)* | &'{' ANY) CURLY?"),
        ("MACROS", "(('Base' '.')? '@' ~ NAME !$)*"),
        ("OWNER", "@qualifier((NAME '.')*)"),
        ("PARAMETERS", "~ '(' (@parameter? ..(',' | ';') (',' | ';')?)* ')'"),
        ("RESULT", "('::' TYPE)? (where TYPE (('<:' | '>:') TYPE)?)*"),
        ("NAMES", "@variable ('::' TYPE)? (',' @variable)*"),
    ],
    patterns: &[
        open(Block, "(module | baremodule) @module"),
        open(Block, "mutable? struct @struct"),
        open(Block, "(abstract | primitive) type @typedef"),
        open(Block, "function OWNER @function !'.' CURLY? PARAMETERS?"),
        open(Block, "macro @function PARAMETERS?"),
        open_as(Kind::Function, Block, "function (..('(' | $) '(' (@parameter? ..',' ','?)* ')')?"),
        open(Statement, "^ DIRECT MACROS OWNER @function CURLY? &(PARAMETERS RESULT '=')"),
        open(Statement, "^ '@' ~ enum @enum ('::' TYPE)? &((!$ @enumerator ('=' ANY)?)*)"),
        find("^ in:enum @enumerator"),
        find("^ in:struct DIRECT const? @member &('::' | '=' | $)"),
        find("const @constant CURLY? &('::' | '=')"),
        find("^ DIRECT (local | global)? &(NAMES '=') NAME"),
        open(Block, "(for | let) &(!$ '('? @local (',' @local)*)?"),
        open(Block, "do &((!$ @local ','?)*)"),
        open(Block, "if | while | begin | quote | try"),
        // Within brackets, `end` is the last index.
        end("DIRECT end"),
    ],
    ..Rules::DEFAULT
});
