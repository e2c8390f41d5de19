//! JSON, with the comments that settings files often have.

use super::*;

pub(crate) static JSON: Lexed = Lexed::new(Rules {
    reserved: "false null true",
    terminators: ",",
    separators: "{",
    is_data: true,
    forms: &[string("\"", "\""), line_comment("//"), block_comment("/*", "*/")],
    patterns: &[
        open(Statement, "^ !in:node @key(STRING) ':'"),
        // The keys of a list's items repeat, so they are not listed.
        open_as(Kind::Node, List, "!in:node '['"),
    ],
    ..Rules::DEFAULT
});
