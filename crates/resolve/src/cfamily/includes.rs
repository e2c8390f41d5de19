//! Resolves `#include` paths without an include search path.

use std::cmp::Reverse;
use std::sync::Arc;

use fathom_syntax::Class;
use fathom_text::IndexPath;
use foldhash::HashSet;

use crate::architecture::{architecture_of, is_foreign};
use crate::proximity::Proximity;
use crate::{File, FileId, Include, Session};

/// Where Linux has a header that an architecture's `asm/` lacks.
pub(super) const GENERIC: &str = "asm-generic/";

/// The end of an include that TableGen generates for a target of LLVM, and what that file includes.
const GENERATED_INCLUDE: (&str, &str) =
    ("GenRegisterInfo.inc\"", "\"llvm/CodeGen/TargetRegisterInfo.h\"");

/// For each include of a file, its candidate files. The translation unit's path chooses among them.
pub(crate) type Included = Arc<[Box<[FileId]>]>;

pub(crate) fn includes(session: &Session, file: &Arc<File>) -> Vec<Include> {
    includes_for(session, file, session.architecture_for(&file.path))
}

fn includes_for(session: &Session, file: &File, arch: Option<&str>) -> Vec<Include> {
    let tokens = file.tokens.iter().filter(|token| token.class == Class::Include);
    tokens
        .map(|token| Include {
            span: token.span,
            files: candidates(session, file, token.span.of(&file.text), arch),
        })
        .collect()
}

/// `origin` and the files that it includes, directly or not, under any conditions.
pub(super) fn closure(session: &Session, origin: &File) -> HashSet<FileId> {
    let arch = session.architecture_for(&origin.path);
    let mut seen = HashSet::from_iter([origin.id]);
    let mut waiting = std::collections::VecDeque::from([origin.id]);
    while let Some(id) = waiting.pop_front() {
        for candidates in included(session, id).iter() {
            let chosen = match &candidates[..] {
                [only] => Some(*only),
                _ => candidates
                    .iter()
                    .copied()
                    .min_by_key(|&it| preference(&origin.path, session.corpus.path(it), arch)),
            };
            waiting.extend(chosen.filter(|&chosen| seen.insert(chosen)));
        }
    }
    seen
}

fn included(session: &Session, id: FileId) -> Included {
    session.list(&session.resolver.included, &id, || {
        // Sessions share this, so it must not depend on the architecture that one prefers.
        let own = |file: Arc<File>| {
            let mut includes = includes_for(session, &file, architecture_of(&file.path));
            let (generated, header) = GENERATED_INCLUDE;
            for missing in includes.iter_mut().filter(|it| it.files.is_empty()) {
                if missing.span.of(&file.text).ends_with(generated) {
                    missing.files = candidates(session, &file, header, None);
                }
            }
            includes
        };
        let includes = session.load(id).map(own).unwrap_or_default();
        includes.into_iter().filter(|it| !it.files.is_empty()).map(|it| it.files.into()).collect()
    })
}

/// A sort key for an include candidate, lowest first.
fn preference(from: &str, path: &str, arch: Option<&str>) -> impl Ord + use<> {
    let shared = from.split('/').zip(path.split('/')).take_while(|(a, b)| a == b).count();
    (is_foreign(arch, path), path.contains(GENERIC), Reverse(shared))
}

/// The files that `written`, with its quotes or brackets, may mean in `from`; best first.
fn candidates(session: &Session, from: &File, written: &str, arch: Option<&str>) -> Vec<FileId> {
    let name = written.trim_matches(['"', '<', '>']).replace('\\', "/");
    let named = session.named(name.file_name());
    let others = named.iter().filter(|&&id| id != from.id);
    let paths: Vec<(FileId, String)> = others.map(|&id| (id, session.path(id))).collect();
    if written.starts_with('"') {
        let beside = normalised(&format!("{}/{name}", from.path.folder()));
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
    found.sort_by_cached_key(|(_, path)| {
        let proximity = Proximity::between(&from.path, path);
        (preference(&from.path, path, arch), Reverse(proximity), path.clone())
    });
    found.into_iter().map(|(id, _)| *id).collect()
}

/// The `paths` with this `ending` that are most closely related to `from`.
fn ending_with<'a>(
    from: &File,
    paths: &'a [(FileId, String)],
    ending: &str,
    is_standard: bool,
) -> Vec<&'a (FileId, String)> {
    // A tree may hold a C library, or imitations of one, that the rest of it does not use.
    let is_own_library =
        |root: &str| root.strip_suffix("include/").is_some_and(|it| from.path.starts_with(it));
    let is_root = |root: &str| {
        (root.is_empty() || root.ends_with('/')) && (!is_standard || is_own_library(root))
    };
    let matching = paths.iter().filter(|(_, path)| path.strip_suffix(ending).is_some_and(is_root));
    let relatedness =
        |(_, path): &(FileId, String)| Proximity::between(&from.path, path).relatedness();
    let closest = matching.clone().map(relatedness).max();
    matching.filter(|it| Some(relatedness(it)) == closest).collect()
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
