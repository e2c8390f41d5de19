//! XML. What an element is called by its `id` or `name` is a definition.

use super::*;

pub(crate) static XML: Lexed = Lexed::new(RULES);

pub(super) const RULES: Rules = Rules {
    name_parts: "-:",
    has_numbers: false,
    brackets: "",
    terminators: "",
    is_data: true,
    forms: &[
        block_comment("<!--", "-->"),
        form(FormRole::Opaque, "<![CDATA[", Until("]]>")).multiline(),
        raw_string("\"", "\"").multiline().at(After("=")),
        raw_string("'", "'").at(After("=")),
    ],
    patterns: &[find("('id' | 'xml:id' | 'name' | 'x:Name' | 'x:Key') ~ '=' @key(STRING)")],
    ..Rules::DEFAULT
};
