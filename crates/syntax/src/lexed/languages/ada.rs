//! Ada.

use super::*;

pub(crate) static ADA: Lexed = Lexed::new(Rules {
    ignores_case: true,
    reserved: "abort abs abstract accept access aliased all and array at begin body case constant
        declare delay delta digits do else elsif end entry exception exit for function generic goto
        if in is limited loop mod new not null of or others out package pragma private procedure
        protected raise range record rem renames requeue return reverse select separate subtype
        tagged task terminate then type until use when while with xor",
    keywords: "interface overriding some synchronized",
    sigils: "'",
    operators: ":= => <>",
    brackets: "() []",
    forms: &[line_comment("--"), raw_string("\"", "\""), literal("'", Character("'")).at(Operand)],
    terms: &[
        ("QUALIFIER", "@qualifier((NAME '.')*)"),
        ("PARAMETERS", "('(' ((@parameter ','?)+ ':' ..';' ';'?)+ ')')?"),
        ("SUBPROGRAM", "(procedure | function | entry) QUALIFIER"),
        ("IS", "..(is | renames | ';') is"),
        ("BODY", "IS !(new | abstract | separate | null | '(' | '[')"),
    ],
    patterns: &[
        find("with (SUBPROGRAM @prototype(NAME | STRING) | package @module) ..';'"),
        open(Declarations, "SUBPROGRAM @function(NAME | STRING) PARAMETERS BODY"),
        open(
            Statement,
            "SUBPROGRAM @function(NAME | STRING) PARAMETERS
                &(IS !abstract | ..(renames | ';') renames)",
        ),
        open(Statement, "SUBPROGRAM @prototype(NAME | STRING) PARAMETERS"),
        open(Declarations, "package body? QUALIFIER @module BODY"),
        open(Statement, "package body? QUALIFIER @module"),
        open(Declarations, "task body @function BODY"),
        open(Declarations, "(task | protected) (type | body)? @class IS !separate"),
        open(Statement, "task type? @class"),
        find("use all? type"),
        open(Block, "type @struct ..(null | record | ';') record"),
        open(Statement, "type @enum is '(' ((@enumerator | STRING) ','?)+ ')'"),
        open(Statement, "(type | subtype) @typedef"),
        find("^ DIRECT @label ':' &(loop | for | while | declare | begin) | '<' ~ '<' @label"),
        find("^ DIRECT !in:function (@constant ','?)+ ':' (aliased? constant | exception)"),
        find("^ DIRECT (@variable ','?)+ ':'"),
        find("for @local (in | of) | null record | end (if | loop | case | select)"),
        open(Declarations, "declare"),
        open(Block, "do | record"),
        begin("begin"),
        end("end (record | return | NAME ('.' NAME)* | STRING)? ';'?"),
    ],
    ..Rules::DEFAULT
});
