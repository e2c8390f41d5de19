//! Language detection: by file name where that is decisive, and otherwise by content.

use fathom_text::IndexPath;

use crate::Language;
use crate::cfamily::{Dialect, sniff};
use crate::table::LanguageSpec;

/// How many bytes of a file are searched for a line that identifies its language.
const OPENING: usize = 4096;

/// Suffixes of a file from which one of the name before them is made.
const TEMPLATE_SUFFIXES: [&str; 8] =
    [".in", ".cmake", ".tmpl", ".template", ".example", ".sample", ".dist", "_shipped"];

pub(crate) fn detect(path: &str, text: &str) -> Option<Language> {
    let file_name = path.file_name();
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
    // `config.h.in` is a template for `config.h`.
    let templated = TEMPLATE_SUFFIXES.iter().filter_map(|suffix| file_name.strip_suffix(suffix));
    templated
        .filter(|name| name.contains('.'))
        .chain([file_name])
        .find_map(|name| by_name(name, text))
        .or_else(|| by_opening(text))
        .or_else(|| by_mode_line(text))
        .or_else(|| bare_header(text).filter(|_| !file_name.contains('.')))
}

fn by_name(file_name: &str, text: &str) -> Option<Language> {
    let named = |name| Language::find(|entry| entry.file_names.contains(&name));
    let by_extension = || by_extension(file_name.rsplit_once('.')?.1, text);
    let by_stem = || named(&file_name[..=file_name.find('.')?]);
    named(file_name).or_else(by_extension).or_else(by_stem)
}

fn by_extension(extension: &str, text: &str) -> Option<Language> {
    match extension {
        "h" => Language::of_dialect(sniff::evidence(text).dialect()),
        "C" | "H" => Language::of_dialect(Dialect::Cxx),
        // MATLAB, Mathematica and Mercury use this extension too.
        "m" => {
            let evidence = sniff::evidence(text);
            let is_objc = evidence.objc || !(evidence.is_foreign() || begins_like_matlab(text));
            Language::of_dialect(Dialect::ObjC).filter(|_| is_objc)
        }
        "inc" | "def" => included_file(text),
        // Compilers write their dependency lists to `.d` files too.
        "d" if first_line(text).contains(".o:") => Language::from_name("make"),
        // LLVM IR and Flex for C++; Lex, Lisp and manual pages; Bison for C++ and GameMaker's JSON.
        "ll" if has_grammar_sections(text) => Language::from_name("lex"),
        "l" if text.trim_start().starts_with([';', '(']) => Language::from_name("lisp"),
        "l" if text.starts_with(['.', '\'']) => None,
        "yy" if text.starts_with('{') => Language::from_name("json"),
        "t" => marked_as("perl", text, &["use ", "package "]),
        "pp" | "p" => marked_as("pascal", text, &["unit ", "program ", "library ", "{$"]),
        "sc" => marked_as("scala", text, &["import ", "object ", "def ", "val "]),
        _ if has(&["pkg", "spc"], extension) => {
            marked_as("plsql", text, &["create or replace", "create package", "package body"])
        }
        _ => Language::find(|entry| has(entry.extensions, extension)),
    }
}

/// For an extension with many uses: the language `name`, if a line begins with one of `starts`.
fn marked_as(name: &str, text: &str, starts: &[&str]) -> Option<Language> {
    let opening = text[..text.floor_char_boundary(4 * OPENING)].to_ascii_lowercase();
    let is_marked = |line: &str| starts.iter().any(|start| line.trim_start().starts_with(start));
    Language::from_name(name).filter(|_| opening.split(['\n', '\r']).any(is_marked))
}

fn has_grammar_sections(text: &str) -> bool {
    let is_directive =
        |line: &str| ["%{", "%%", "%option", "%top"].iter().any(|it| line.starts_with(it));
    opening(text).lines().any(is_directive)
}

/// A header such as the standard library's `vector`: after any comments comes a directive.
fn bare_header(text: &str) -> Option<Language> {
    let mut rest = opening(text).trim_start();
    while let Some(comment) = rest.strip_prefix('/') {
        rest = match comment.strip_prefix('*') {
            Some(block) => block.split_once("*/")?.1,
            None => comment.strip_prefix('/')?.split_once(['\n', '\r'])?.1,
        }
        .trim_start();
    }
    let directives =
        ["#pragma ", "#if ", "#ifdef ", "#ifndef ", "#include <", "#include \"", "#define "];
    directives.iter().find(|directive| rest.starts_with(**directive))?;
    let evidence = sniff::evidence(text);
    let dialect = if evidence.objc { Dialect::ObjC } else { Dialect::Cxx };
    Language::of_dialect(dialect).filter(|_| evidence.is_c_family())
}

/// The language that the first lines name for Emacs, as `-*- mode: ruby -*-`, or for Vim.
fn by_mode_line(text: &str) -> Option<Language> {
    opening(text).lines().take(2).find_map(|line| {
        let emacs = line.split("-*-").nth(1).map(|it| it.rsplit("mode:").next().unwrap_or(it));
        let vim = || {
            let settings = line.split_once("vim:")?.1;
            Some(settings.split_once("ft=").or_else(|| settings.split_once("filetype="))?.1)
        };
        let name = emacs.or_else(vim)?.trim_start().split([' ', ';', ':']).next()?;
        // Only languages of source code have extensions: no text is an archive.
        let is_named = |entry: &LanguageSpec| has(&[entry.name], name) || has(entry.aliases, name);
        Language::find(|entry| is_named(entry) && !entry.extensions.is_empty())
    })
}

/// The language of an `.inc` or `.def` file. Many languages use the first, and Windows export lists
/// the second.
fn included_file(text: &str) -> Option<Language> {
    if text.trim_start().starts_with('<') {
        return None;
    }
    let evidence = sniff::evidence(text);
    let language_of_line = |line: &str| match line.split_whitespace().take(2).collect::<Vec<_>>()[..]
    {
        [".macro" | ".text" | ".section" | ".globl" | ".equ" | "%macro" | "%define", ..] => {
            Some("asm")
        }
        ["ifeq" | "ifneq", ..] | [_, ":=" | "?="] => Some("make"),
        _ => None,
    };
    match opening(text).lines().find_map(language_of_line) {
        Some(name) => Language::from_name(name),
        None => Language::of_dialect(evidence.dialect()).filter(|_| evidence.is_c_family()),
    }
}

fn begins_like_matlab(text: &str) -> bool {
    let text = text.trim_start();
    ["%", "function ", "classdef ", "(*", ":- "].iter().any(|start| text.starts_with(start))
}

fn by_opening(text: &str) -> Option<Language> {
    if let Some(command) = first_line(text).strip_prefix("#!") {
        return by_shebang(command);
    }
    if sniff::has_cxx_mode_line(text) && text.starts_with('/') {
        return Language::of_dialect(Dialect::Cxx);
    }
    // Manual pages open with any number of comments before the line that tells their macro set.
    let is_roff_comment = |line: &str| line.starts_with(".\\\"") || line.starts_with("'\\\"");
    let line = opening(text).lines().find(|line| !is_roff_comment(line)).unwrap_or_default();
    let opens =
        |entry: &LanguageSpec| entry.openings.iter().any(|opening| line.starts_with(opening));
    Language::find(opens).or_else(|| Language::from_name("troff").filter(|_| is_roff_comment(text)))
}

fn by_shebang(command: &str) -> Option<Language> {
    let program = command
        .split_whitespace()
        .map(str::file_name)
        .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    Language::find(|entry| has(entry.interpreters, program)).or_else(|| Language::from_name("sh"))
}

fn has(list: &[&str], wanted: &str) -> bool {
    list.iter().any(|item| item.eq_ignore_ascii_case(wanted))
}

fn opening(text: &str) -> &str {
    &text[..text.floor_char_boundary(OPENING)]
}

fn first_line(text: &str) -> &str {
    opening(text).split(['\n', '\r']).next().unwrap_or_default()
}
