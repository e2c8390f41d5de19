//! The markup of pages and components, once their scripts and styles have been taken out.

use super::*;

const COMMENT: Form = block_comment("<!--", "-->");
const CODE_ATTRIBUTE: Form =
    form(FormRole::Opaque, "\"'", Custom(code_attribute)).multiline().at(After("="));
const DOUBLE_QUOTED: Form = raw_string("\"", "\"").multiline().at(After("="));
const SINGLE_QUOTED: Form = raw_string("'", "'").at(After("="));

const RULES: Rules = Rules {
    forms: &[COMMENT, CODE_ATTRIBUTE, DOUBLE_QUOTED, SINGLE_QUOTED],
    patterns: &[find("('id' | 'name') ~ '=' @key(STRING)")],
    ..xml::RULES
};

pub(crate) static PAGE: Lexed = Lexed::new(RULES);

/// Svelte's markup, in which any attribute may hold `{code}`.
pub(crate) static COMPONENT: Lexed = Lexed::new(Rules {
    forms: &[COMMENT, DOUBLE_QUOTED.with(&[Interpolation::Code("{")]), SINGLE_QUOTED],
    ..RULES
});

/// The value of an event handler such as `onclick`, or of a directive of Vue, Alpine or Angular.
fn code_attribute(text: &[u8], quote: usize) -> Option<usize> {
    const PREFIXES: [&str; 9] = ["on", ":", "@", "#", "v-", "x-", "(", "[", "*"];
    let before = text[..quote].strip_suffix(b"=")?;
    let name = before.rsplit(|byte| byte.is_ascii_whitespace() || b"\"'".contains(byte)).next()?;
    PREFIXES.iter().find(|prefix| name.starts_with(prefix.as_bytes()))?;
    Some(quote + 2 + memchr::memchr(text[quote], rest(text, quote + 1))?)
}
