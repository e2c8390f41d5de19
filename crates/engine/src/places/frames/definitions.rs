//! The definitions that a function's name in a trace may mean.

use std::cmp::Reverse;

use fathom_extract::QualifiedName;
use fathom_store::{FileId, Role, TermPattern};
use fathom_syntax::{Kind, KindSet, Span};
use fathom_text::Case;
use foldhash::HashSet;

use crate::Result;
use crate::places::How;
use crate::places::hints::Hints;
use crate::places::lookup::{Hit, PlaceSearch};

/// The most files that are read for one name.
const MOST_FILES: usize = 300;
/// From this many files on, those that lack the name's nearest container are not read.
const MANY_FILES: usize = 8;
const MOST_CONTAINERS: usize = 8;
/// In bytes.
const LONGEST_SIGNATURE: usize = 600;
/// The namespaces of standard libraries, whose types share their names with many others.
const STANDARD_LIBRARIES: [&str; 3] = ["alloc", "core", "std"];
/// Those of the JVM, which are also the names of folders in any project.
const STANDARD_PACKAGES: [&str; 6] = ["java", "javax", "jdk", "kotlin", "scala", "sun"];

pub(super) struct Definition {
    pub(super) hit: Hit,
    pub(super) extent: Span,
    /// Whether it, or its path, has the nearest container that the name gives. True without any.
    pub(super) has_container: bool,
    /// Whether it lies in that container at any depth, as the method of an anonymous class does.
    pub(super) is_in_container: bool,
    /// Whether the name is of a standard library that this is no part of.
    pub(super) is_foreign: bool,
}

/// The name under which the source defines what a linker or a runtime calls `name`.
fn source_name(name: &str) -> &str {
    let name = name.strip_prefix("__pfx_").unwrap_or(name);
    // A macro makes an entry such as `asm_exc_page_fault` for each of its handlers.
    if let Some(handler) = name.strip_prefix("asm_")
        && ["exc_", "sysvec_", "common_"].iter().any(|start| handler.starts_with(start))
    {
        return handler;
    }
    // The kernel wraps each system call, as in `__x64_sys_read` and `__do_compat_sys_ioctl`.
    let wrapped = name.strip_prefix("__").and_then(|rest| rest.split_once('_')).map(|it| it.1);
    wrapped.filter(|it| it.starts_with("sys_") || it.starts_with("compat_sys_")).unwrap_or(name)
}

fn has_name(path: &str, name: &str) -> bool {
    let same = |own: &str| own.len() == name.len() && own.replace('-', "_") == name;
    path.split(['/', '.']).any(same)
}

/// The definitions of `function` in the files that `is_wanted` accepts, the likeliest first, and
/// whether all were read.
pub(super) fn find(
    search: &PlaceSearch<'_>,
    function: &QualifiedName,
    hints: &Hints,
    is_wanted: impl Fn(FileId) -> bool,
) -> Result<(Vec<Definition>, bool)> {
    let (reader, scope) = (&search.snapshot.reader, &search.snapshot.scope);
    let kinds = KindSet::matching(|kind| {
        !kind.is_declaration()
            && !matches!(kind, Kind::Local | Kind::Parameter | Kind::Key | Kind::Section)
    });
    let mut name = function.name.as_str();
    let whole = |name| TermPattern::whole(name, Case::Exact);
    let mut holders = reader.holders(&whole(name), Role::Symbol(kinds), scope)?;
    if holders.is_empty() && source_name(name) != name {
        name = source_name(name);
        holders = reader.holders(&whole(name), Role::Symbol(kinds), scope)?;
    }
    holders.retain(|&(file, _)| is_wanted(file));
    let nearest = function.containers.last();
    if let Some(nearest) = nearest.filter(|_| holders.len() >= MANY_FILES) {
        let naming = reader.holders(&whole(nearest), Role::Word, scope)?;
        let naming: HashSet<FileId> = naming.into_iter().map(|(file, _)| file).collect();
        holders.retain(|(file, _)| naming.contains(file) || has_name(search.path(*file), nearest));
    }
    holders.sort_by_cached_key(|&(file, _)| {
        Reverse((hints.affinity(search.path(file)), search.is_program(file)))
    });

    let mut found = Vec::new();
    for (file, chunks) in holders.iter().take(MOST_FILES) {
        let (document, path) = (search.snapshot.document(*file)?, search.path(*file));
        for &chunk in chunks {
            let chunk = document.chunk(chunk)?;
            for symbol in chunk.symbols().filter(|it| it.name == name).map(|it| it.symbol) {
                if !kinds.contains(symbol.kind) {
                    continue;
                }
                let own = document.containers(symbol, MOST_CONTAINERS)?;
                let has = |container: &String| {
                    own.contains(&container.as_str()) || has_name(path, container)
                };
                let is_foreign = match &function.containers[..] {
                    [first, second, ..] if STANDARD_PACKAGES.contains(&first.as_str()) => {
                        !path.contains(&format!("{first}/{second}/"))
                    }
                    [first, ..] => STANDARD_LIBRARIES.contains(&first.as_str()) && !has(first),
                    [] => false,
                };
                let signature = chunk.slice(Span { start: symbol.name.end, end: chunk.span().end });
                let merit = (
                    nearest.map(String::as_str) == own.first().copied(),
                    function.containers.iter().filter(|it| has(it)).count(),
                    own.first().is_none_or(|own| function.containers.iter().any(|it| it == own)),
                    search.is_program(*file),
                    symbol.kind == Kind::Function,
                    function.parameters.as_ref().map(|given| agreement(given, signature)),
                    // Only the kernel's macros define a system call.
                    name != function.name && symbol.spelling.is_some(),
                    hints.affinity(path),
                    // A stub for another configuration is shorter than the real thing.
                    symbol.extent.range().len(),
                );
                let hit = Hit::at(&document, *file, symbol.name, How::Definition)?;
                let has_container = nearest.is_none_or(has);
                let is_in_container = nearest.is_some_and(|it| own.contains(&it.as_str()));
                found.push((
                    merit,
                    Definition {
                        hit,
                        extent: symbol.extent,
                        has_container,
                        is_in_container,
                        is_foreign,
                    },
                ));
            }
        }
    }
    found.sort_by_key(|(merit, _)| Reverse(*merit));
    // A method of the very type that is named leaves no room for others.
    let is_exact = nearest.is_some() && found.first().is_some_and(|(merit, _)| merit.0);
    let found = found.into_iter().map(|(merit, it)| Definition {
        has_container: it.has_container && (merit.0 || !is_exact),
        ..it
    });
    Ok((found.collect(), holders.len() <= MOST_FILES))
}

/// How well the parameters that a trace gives fit those after a definition's name.
fn agreement(given: &str, after_name: &str) -> (bool, usize) {
    let signature = &after_name[..after_name.floor_char_boundary(LONGEST_SIGNATURE)];
    let own = QualifiedName::parse(&format!("f{signature}"))
        .and_then(|it| it.parameters)
        .unwrap_or_default();
    let own_words: Vec<&str> = fathom_text::words(&own).map(|word| &own[word]).collect();
    let shared = fathom_text::words(given).filter(|word| own_words.contains(&&given[word.clone()]));
    (parameter_count(given) == parameter_count(&own), shared.count())
}

fn parameter_count(parameters: &str) -> usize {
    let (mut count, mut depth) = (usize::from(!matches!(parameters.trim(), "" | "void")), 0);
    for character in parameters.chars() {
        depth += i32::from("(<[{".contains(character)) - i32::from(")>]}".contains(character));
        count += usize::from(character == ',' && depth == 0);
    }
    count
}
