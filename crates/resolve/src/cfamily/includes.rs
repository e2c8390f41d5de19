//! Resolves `#include` paths without an include search path.

use std::cmp::Reverse;
use std::sync::Arc;

use fathom_syntax::Span;
use fathom_text::IndexPath;

use crate::architecture::is_foreign;
use crate::proximity::Proximity;
use crate::{File, FileId, Include, Session};

/// Where Linux has a header that an architecture's `asm/` lacks.
pub(super) const GENERIC: &str = "asm-generic/";

pub(crate) fn includes(session: &Session, file: &Arc<File>) -> Vec<Include> {
    let arch = session.architecture_for(&file.path);
    let files = |span: Span| candidates(session, &file.path, span.of(&file.text), arch);
    file.includes().map(|span| Include { span, files: files(span) }).collect()
}

/// How many folders two paths have in common.
pub(super) fn shared_folders(from: &str, path: &str) -> usize {
    from.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count()
}

/// The files that `written`, with its quotes or brackets, may mean in `from`; best first.
pub(super) fn candidates(
    session: &Session,
    from: &str,
    written: &str,
    arch: Option<&str>,
) -> Vec<FileId> {
    let name = written.trim_matches(['"', '<', '>']).replace('\\', "/");
    let named = session.named(name.file_name());
    let paths = named.iter().map(|&id| (id, session.corpus.path(id)));
    let paths: Vec<_> = paths.filter(|&(_, path)| path != from).collect();
    if written.starts_with('"') {
        let beside = normalised(&format!("{}/{name}", from.folder()));
        if let Some((id, _)) = paths.iter().find(|(_, path)| *path == beside) {
            return vec![*id];
        }
    }
    let ending = normalised(&name);
    let mut found =
        ending_with(from, &paths, &ending, written.starts_with('<') && is_standard(&ending));
    if let Some(rest) = ending.strip_prefix("asm/") {
        found.extend(ending_with(from, &paths, &format!("{GENERIC}{rest}"), false));
    }
    found.sort_by_cached_key(|&(_, path)| {
        let nearness = (shared_folders(from, path), Proximity::between(from, path));
        (is_foreign(arch, path), path.contains(GENERIC), Reverse(nearness), path)
    });
    found.into_iter().map(|(id, _)| id).collect()
}

/// The `paths` with this `ending` that are most closely related to `from`.
fn ending_with<'a>(
    from: &str,
    paths: &[(FileId, &'a str)],
    ending: &str,
    is_standard: bool,
) -> Vec<(FileId, &'a str)> {
    // A tree may hold a C library, or imitations of one, that the rest of it does not use.
    let is_own_library =
        |root: &str| root.strip_suffix("include/").is_some_and(|it| from.starts_with(it));
    let is_root = |root: &str| {
        (root.is_empty() || root.ends_with('/')) && (!is_standard || is_own_library(root))
    };
    let mut matching = paths.to_vec();
    matching.retain(|(_, path)| path.strip_suffix(ending).is_some_and(is_root));
    if matching.len() < 2 {
        return matching;
    }
    let relatedness = |&(_, path): &(FileId, &str)| Proximity::between(from, path).relatedness();
    let all: Vec<_> = matching.iter().map(relatedness).collect();
    let closest = all.iter().max();
    matching.into_iter().zip(&all).filter(|&(_, own)| Some(own) == closest).map(|it| it.0).collect()
}

/// `path` without `.` and `..`. A `..` that would leave the root is dropped.
fn normalised(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Whether this is a header of C, C++ or POSIX.
fn is_standard(name: &str) -> bool {
    const STEMS: &str = "assert complex ctype dirent dlfcn errno fcntl fenv float inttypes limits \
        locale malloc math poll pthread sched setjmp signal stdarg stdatomic stdbool stddef stdint \
        stdio stdlib string strings time unistd wchar wctype";
    match name.strip_suffix(".h") {
        Some(stem) => stem.starts_with("sys/") || STEMS.split(' ').any(|known| known == stem),
        None => !name.contains(['.', '/']) && name.starts_with(char::is_lowercase),
    }
}
