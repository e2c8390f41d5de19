//! The declarations and rules of a Yacc or Bison grammar, once its C has been taken out.

use super::*;

pub(crate) static GRAMMAR: Lexed = Lexed::new(Rules {
    name_parts: "-.",
    operators: "%% ::",
    terminators: "",
    forms: &[block_comment("/*", "*/"), line_comment("//"), string("\"", "\""), string("'", "'")],
    terms: &[("TAG", "'<' (!('>' | '%') ANY)* '>'+"), ("ALIAS", "'_' &'(' ANY | STRING | NUMBER")],
    patterns: &[
        find("'%' ~ token (TAG | ALIAS | @constant)*"),
        find(
            "'%' ~ (code | define | destructor | empty | expect | left | nonassoc | nterm | prec
            | precedence | printer | right | start | type | union)",
        ),
        // A rule counts as a function, so that it is the caller of what its actions call.
        open(Section(1), "@function ('[' NAME ']')? ':'"),
    ],
    ..Rules::DEFAULT
});
