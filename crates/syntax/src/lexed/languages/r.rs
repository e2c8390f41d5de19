//! R.

use super::*;

const fn raw(open: &'static str, then: &'static str, close: &'static str) -> Form {
    literal(open, Tagged { tag: |&byte| byte == b'-', then, close: (close, "\"") }).multiline()
}

pub(crate) static R: Lexed = Lexed::new(Rules {
    // Not reserved, because each may be one word of a name such as `is.function`.
    keywords: "FALSE Inf NA NULL NaN TRUE break else for function if in next repeat while",
    sigils: "$ @",
    name_starts: ".",
    operators: "== <= >= != ::",
    separators: "{",
    lines_end_statements: true,
    first_mention_defines: true,
    forms: &[
        line_comment("#"),
        string("\"", "\"").multiline(),
        string("'", "'").multiline(),
        quoted_name("`", "`"),
        raw("r\"", "(", ")"),
        raw("R\"", "(", ")"),
        raw("r\"", "{", "}"),
        raw("r\"", "[", "]"),
    ],
    terms: &[
        ("ARROW", "'<-' | '<<-'"),
        ("FUNCTION", "(function | '\\') '(' (('...' | @parameter) ..',' ','?)* ')'"),
    ],
    patterns: &[
        open(Statement, "^ (@function(NAME | STRING) ARROW)+ FUNCTION"),
        open(Statement, "^ DIRECT @function(NAME | STRING) '=' FUNCTION"),
        open(Braces, "^ @function '=' FUNCTION &'{'"),
        open(Statement, "^ ('setClass' | 'setRefClass') '(' @class(STRING)"),
        open(Statement, "^ ('setGeneric' | 'setMethod') '(' @function(STRING)"),
        find("'source' '(' @include(STRING)"),
        find("^ @variable (ARROW | DIRECT '=') | for '(' @local"),
        find("FUNCTION"),
    ],
    ..Rules::DEFAULT
});
