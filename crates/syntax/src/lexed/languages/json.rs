//! JSON, with the comments that settings files often have.

use super::*;

pub(crate) static JSON: Lexed = Lexed::new(Rules {
    reserved: "false null true",
    terminators: ",",
    separators: "{",
    is_data: true,
    forms: &[string("\"", "\""), line_comment("//"), block_comment("/*", "*/")],
    patterns: &[open(Statement, "^ @key(STRING) ':'")],
    ..Rules::DEFAULT
});
