//! Device trees, which pass through the C preprocessor.

use super::*;

pub(crate) static DEVICETREE: Lexed = Lexed::new(Rules {
    name_parts: "-",
    separators: "{",
    forms: &[
        line_comment("//"),
        block_comment("/*", "*/"),
        string("\"", "\""),
        character("'", "'"),
        continuation("\\"),
    ],
    terms: &[("NODE", "@node(NAME ((',' | '.' | '+') ~ NAME)*) ('@' ..('{' | ';'))?")],
    patterns: &[
        // Most lines are properties, and this spares them the other patterns.
        find("^ NAME '='"),
        open(Braces, "^ (@node ':')* (NODE | <':' '&' NAME) &'{'"),
        find("^ (@node ':')+"),
        find("^ ('#' include | '/' include '/') @include(STRING | '<' ..('>' | $) '>')"),
        find("^ '#' (define @macro ..$ | if | ifdef | ifndef | elif | else | endif | undef)"),
        find(
            "'/' (dts-v1 | plugin | bits | memreserve | delete-node | delete-property | incbin
                | omit-if-no-ref) '/'",
        ),
    ],
    ..Rules::DEFAULT
});
