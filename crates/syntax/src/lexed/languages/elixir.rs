//! Elixir. It reserves no word, since `:end`, `do:` and `range.end` are fine.

use super::*;

const INTERPOLATIONS: &[Interpolation] = &[Interpolation::Code("#{")];

pub(crate) static ELIXIR: Lexed = Lexed::new(Rules {
    keywords: "after alias and case catch cond do else end false fn for if import in nil not or
        quote raise receive require rescue true try unless unquote use when with",
    sigils: ": . @",
    label_marks: ":",
    name_parts: "?!",
    operators: "== != <= >= =~ => |> :: .. \\\\ << >> <>",
    continuers: "after catch do else end rescue",
    first_mention_defines: true,
    forms: &[
        line_comment("#"),
        string("\"\"\"", "\"\"\"").multiline().with(INTERPOLATIONS),
        string("'''", "'''").multiline().with(INTERPOLATIONS),
        string("\"", "\"").multiline().with(INTERPOLATIONS),
        string("'", "'").multiline().with(INTERPOLATIONS),
        // A template of Phoenix is mostly calls, so it counts as code.
        form(FormRole::Opaque, "~H\"\"\"", Until("\"\"\"")).multiline(),
        string("~s\"\"\"", "\"\"\"").multiline().with(INTERPOLATIONS),
        literal("~", Custom(sigil_heredoc)).multiline(),
        string("~s(", ")").multiline().with(INTERPOLATIONS),
        string("~s[", "]").multiline().with(INTERPOLATIONS),
        string("~r/", "/").multiline().with(INTERPOLATIONS),
        literal("~", Custom(sigil)).multiline(),
        character("?", ""),
    ],
    terms: &[
        ("MODULE", "@qualifier((NAME '.')*)"),
        ("FREE", "!CAPITAL !('_' | '__MODULE__' | 'nil' | 'true' | 'false' | 'when' | 'in')"),
        ("BOUND", "FREE &(NAME !(~ (':' | '(' | '.')))"),
        ("OTHER", "(':' | '.' | '@' | '^') ~ NAME | '::' NAME | '{' | '}' | '[' | ']'"),
        ("PARAMETER", "BOUND @parameter | OTHER | ANY"),
        ("LOCAL", "BOUND @local | OTHER | !'when' NAME (~ ':')? | STRING | ',' | '|' | '%' | '=>'"),
        ("FIELD", "':' ~ @member | @member ~ ':' ..(',' | $)"),
    ],
    patterns: &[
        open(Indented, "^ defmodule MODULE @module"),
        open(Indented, "^ defprotocol MODULE @interface"),
        open_as(Kind::Module, Indented, "^ defimpl"),
        find("^ in:interface def @prototype"),
        open(
            Indented,
            "^ (def | defp | defmacro | defmacrop | defguard | defguardp | defdelegate | defn | defnp)
            !'unquote' @function ('(' PARAMETER* ')')?",
        ),
        open_as(Kind::Function, Indented, "^ (def | defp | defmacro | defmacrop) &'unquote'"),
        open_as(Kind::Function, Indented, "^ ('test' | 'property') &STRING | ^ ('setup' | 'setup_all')"),
        find("^ (defstruct | defexception) &(('[' | '(')? FIELD (',' FIELD)*)"),
        find("^ ('Record' '.')? ('defrecord' | 'defrecordp') '('? ':' ~ @struct"),
        find("^ '@' ~ (type | typep | opaque) @typedef"),
        find("^ '@' ~ (callback | macrocallback) @prototype"),
        find(
            "^ '@' ~ (after_compile | before_compile | behaviour | compile | deprecated | derive
            | dialyzer | doc | enforce_keys | external_resource | impl | moduledoc | moduletag
            | on_load | optional_callbacks | spec | tag | typedoc)",
        ),
        find("^ !in:function '@' ~ @constant !$"),
        find("fn &(('(' PARAMETER* ')' | (!('->' | 'when') PARAMETER)*) ('->' | 'when'))"),
        find("in:function !(~ <('.' | '@' | '^' | ':')) FREE @local &('=' | '<-')"),
        find(
            "in:function (^ | <('with' | 'for')) &(LOCAL (!^ LOCAL)* ('=' | '<-' | '->' | 'when'))
            ('{' | '[' | '%')",
        ),
    ],
    ..Rules::DEFAULT
});

/// A sigil between triple quotes, such as `~S"""`.
fn sigil_heredoc(text: &[u8], start: usize) -> Option<usize> {
    let open = skip(text, start + 1, u8::is_ascii_alphabetic);
    let quotes = text.get(open..open + 3).filter(|it| matches!(*it, b"\"\"\"" | b"'''"))?;
    let length = memchr::memmem::find(rest(text, open + 3), quotes);
    Some(length.map_or(text.len(), |length| open + length + 6))
}

/// A sigil such as `~r/a\/b/u` or `~w(a b)`. Its brackets do not nest.
fn sigil(text: &[u8], start: usize) -> Option<usize> {
    let open = Some(skip(text, start + 1, u8::is_ascii_alphabetic)).filter(|&at| at > start + 1)?;
    let closer = match *text.get(open)? {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        same @ (b'/' | b'|' | b'"' | b'\'') => same,
        _ => return None,
    };
    let mut at = open + 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != closer) {
        at += if byte == b'\\' { 2 } else { 1 };
    }
    Some(skip(text, text.len().min(at + 1), u8::is_ascii_alphabetic))
}
