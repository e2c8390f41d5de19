//! Links the opcodes in LLVM's machine IR to their TableGen records.

use fathom_syntax::Span;
use fathom_text::IndexPath;

use crate::{Answer, Certainty, File, Session};

/// The namespace of the opcodes that all targets share.
const GENERIC: &str = "TargetOpcode";

/// The starts of the architectures in triples, and of the folders of tests, that are not named as
/// their target's folder is.
const ALIASES: &[(&str, &str)] = &[
    ("amdgcn", "amdgpu"),
    ("arm64", "aarch64"),
    ("i386", "x86"),
    ("i486", "x86"),
    ("i586", "x86"),
    ("i686", "x86"),
    ("ppc", "powerpc"),
    ("r600", "amdgpu"),
    ("s390x", "systemz"),
    ("thumb", "arm"),
    ("wasm", "webassembly"),
];

pub(super) fn opcode(session: &Session, file: &File, span: Span) -> Option<Answer> {
    if !is_opcode(file, span) {
        return None;
    }
    let name = span.of(&file.text);
    let generic = session.folders_of(file, &session.declaring(|it| it == GENERIC));
    let targets = session.folders_of(file, &session.declaring(|it| it != GENERIC));
    let mut hints = triple(&file.text).into_iter().chain(file.path.folder().rsplit('/'));
    let Some(own) = hints.find_map(|hint| target_named(&targets, hint)) else {
        return session.record(&generic, name).or_else(|| {
            let mut answer = session.pasted(name)?;
            answer.certainty = Certainty::ByName;
            Some(answer)
        });
    };
    let own = std::slice::from_ref(own);
    let exact = session.record(&generic, name).or_else(|| session.record(own, name));
    exact.or_else(|| session.partial_record(own, name))
}

/// Whether the word at `span` follows only results and flags such as `frame-setup` on its line.
fn is_opcode(file: &File, span: Span) -> bool {
    let line = file.text[..span.start as usize].rsplit('\n').next().unwrap_or_default();
    let flags = line.split_once('=').map_or(line, |(_, flags)| flags);
    span.of(&file.text).contains(|it: char| it.is_ascii_uppercase())
        && line.starts_with([' ', '\t'])
        && !file.text[span.end as usize..].starts_with(':')
        && flags.chars().all(|it| it.is_ascii_lowercase() || matches!(it, ' ' | '\t' | '-'))
}

/// The architecture of the first triple that a `RUN:` line or the module names.
fn triple(text: &str) -> Option<&str> {
    ["-mtriple", "-march", "target triple"].into_iter().find_map(|key| {
        let start = memchr::memmem::find(text.as_bytes(), key.as_bytes())? + key.len();
        text[start..].trim_start_matches([' ', '=', '"']).split(['-', ' ', '\n']).next()
    })
}

/// The folder of the target that `hint`, such as `riscv64` or `Thumb2`, stands for.
fn target_named<'a>(folders: &'a [String], hint: &str) -> Option<&'a String> {
    let hint = hint.to_ascii_lowercase();
    let alias = ALIASES.iter().find(|(start, _)| hint.starts_with(start));
    let hint = alias.map_or(hint.as_str(), |(_, target)| target);
    let mut targets = folders.iter().filter(|folder| folder.folder().file_name() == "Target");
    targets.find(|folder| hint.starts_with(&folder.file_name().to_ascii_lowercase()))
}
