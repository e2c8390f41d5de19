//! Text from files, made harmless to a terminal. A pipe may end in one too.

use std::fmt;

/// Prints control characters, and those that reorder text, as something visible. Tabs pass.
pub(crate) struct Inert<'a>(pub(crate) &'a str);

pub(super) fn is_active(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl fmt::Display for Inert<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while let Some((offset, character)) =
            rest.char_indices().find(|&(_, character)| is_active(character))
        {
            f.write_str(&rest[..offset])?;
            match u32::from(character) {
                code @ ..0x80 => write!(f, "\\x{code:02x}")?,
                code => write!(f, "\\u{{{code:x}}}")?,
            }
            rest = &rest[offset + character.len_utf8()..];
        }
        f.write_str(rest)
    }
}
