//! TOML.

use super::*;

pub(crate) static TOML: Lexed = Lexed::new(Rules {
    keywords: "false true",
    label_marks: "=",
    name_parts: "-",
    terminators: "",
    is_data: true,
    forms: &[
        line_comment("#"),
        string("\"\"\"", "\"\"\"").multiline(),
        raw_string("'''", "'''").multiline(),
        string("\"", "\""),
        raw_string("'", "'"),
    ],
    terms: &[("PART", "NAME | STRING | NUMBER"), ("QUALIFIER", "@qualifier((PART '.')*)")],
    patterns: &[
        open(Section(0), "^ DIRECT '['+ QUALIFIER @section(PART) ']'+"),
        find("^ DIRECT QUALIFIER @key(PART) '=' ..$"),
    ],
    ..Rules::DEFAULT
});
