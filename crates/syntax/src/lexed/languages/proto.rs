//! Protocol Buffers, where any keyword may also name a field.

use super::*;

pub(crate) static PROTO: Lexed = Lexed::new(Rules {
    keywords: "bool bytes double false fixed32 fixed64 float int32 int64 map optional repeated
        required returns sfixed32 sfixed64 sint32 sint64 stream string true uint32 uint64",
    sigils: ".",
    separators: "{ }",
    forms: &[line_comment("//"), block_comment("/*", "*/"), string("\"", "\""), string("'", "'")],
    patterns: &[
        find("^ package @namespace(NAME ('.' NAME)*) ';'"),
        find("^ import (public | weak)? @include(STRING)"),
        open(Braces, "^ (message @struct | enum @enum | service @interface | oneof @union) &'{'"),
        open(Braces, "^ ('optional' | 'repeated' | 'required')? group @struct '=' NUMBER"),
        open(Braces, "^ rpc @function &'('"),
        find("^ (option | syntax | edition | reserved | extensions) ..';' | ^ extend"),
        find("^ in:enum @enumerator '=' ..';'"),
        find("^ NAME ..(NAME '=' | ';' | '{') @member '=' NUMBER ..';'"),
    ],
    ..Rules::DEFAULT
});
