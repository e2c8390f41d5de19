//! Facts about a symbol that can be read from its file's text without lexing it.

use std::sync::LazyLock;

use fathom_syntax::{Class, Kind, KindSet, Span, Symbol};

use crate::{Definition, File};

/// The kinds that code outside a function can name, except macros.
pub(super) static NAMEABLE: LazyLock<KindSet> =
    LazyLock::new(|| KindSet::matching(|kind| !kind.is_local() && kind != Kind::Macro));

/// The kinds that code outside a function can name.
pub(crate) static NON_LOCAL: LazyLock<KindSet> =
    LazyLock::new(|| KindSet::matching(|kind| !kind.is_local()));

pub(super) fn only(wanted: Kind) -> KindSet {
    KindSet::matching(|kind| kind == wanted)
}

pub(super) fn is_record(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::Struct | Kind::Union | Kind::Enum)
}

pub(super) fn is_function(kind: Kind) -> bool {
    matches!(kind, Kind::Function | Kind::Prototype)
}

/// Whether `file` is C++ or Objective-C. A header with no C++ keyword counts as C, whoever includes
/// it.
pub(super) fn is_cxx(file: &File) -> bool {
    file.language.name() != "c"
}

/// Whether `path` is compiled by itself rather than included.
pub(crate) fn is_source(path: &str) -> bool {
    let extension = path.rsplit_once('.').unwrap_or_default().1;
    matches!(extension, "c" | "C" | "cc" | "cpp" | "cxx" | "c++" | "cu" | "m" | "mm")
}

pub(super) fn join(container: &str, name: &str) -> String {
    if container.is_empty() { name.into() } else { format!("{container}::{name}") }
}

/// The namespace `a::b`, then `a`, then the global one.
pub(super) fn outwards(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |path| {
        (!path.is_empty()).then(|| path[..path.rfind(':').unwrap_or(0)].trim_end_matches(':'))
    })
}

/// The qualified name of the namespace around `offset`.
pub(super) fn namespace_at(file: &File, offset: u32) -> String {
    namespace_of(file, file.around(offset).next().map(|(index, _)| index))
}

/// The qualified name of the namespace that is, or holds, the symbol at `index`. Inline and
/// anonymous namespaces count as part of the one around them.
pub(super) fn namespace_of(file: &File, index: Option<u32>) -> String {
    let is_inline = |symbol: &Symbol| {
        let before = Span { start: 0, end: symbol.extent.start }.of(&file.text);
        before.trim_end_matches(' ').ends_with("inline")
    };
    let mut names: Vec<&str> = file
        .ancestry(index)
        .filter(|(_, symbol)| symbol.kind == Kind::Namespace && !is_inline(symbol))
        .map(|(_, symbol)| symbol.name_in(&file.text))
        .collect();
    names.reverse();
    names.join("::")
}

/// Whether `keyword` stands in a symbol's declaration before its name.
pub(super) fn has_specifier(file: &File, symbol: &Symbol, keyword: &str) -> bool {
    let start = symbol.extent.start as usize;
    let head = file.text.get(start..symbol.name.start as usize).unwrap_or_default();
    let (mut done, mut depth) = (0, 0);
    head.match_indices(keyword).any(|(at, _)| {
        let word = Span::new(start + at, start + at + keyword.len());
        // In `struct S { static int n; } s;` it belongs to the member.
        let passed = &head[std::mem::replace(&mut done, at)..at];
        depth = (depth + passed.matches('{').count()).saturating_sub(passed.matches('}').count());
        depth == 0 && file.is_whole_word(word) && !is_prose(file, word.start)
    })
}

fn is_prose(file: &File, offset: u32) -> bool {
    file.token_at(offset).is_some_and(|it| matches!(it.class, Class::Comment | Class::String))
}

/// The symbol whose scope holds the name of `symbol`. That is its parent, except that a plain
/// enum's enumerators and a class's friends belong further out.
pub(super) fn enclosing_scope<'a>(file: &'a File, symbol: &Symbol) -> Option<(u32, &'a Symbol)> {
    let mut ancestors = file.ancestry(symbol.parent);
    let (index, parent) = ancestors.next()?;
    let is_scoped = || ["class", "struct"].iter().any(|word| has_specifier(file, parent, word));
    if parent.kind == Kind::Enum && !is_scoped() {
        return ancestors.next();
    }
    let is_friend = is_function(symbol.kind) && has_specifier(file, symbol, "friend");
    // C has no nested types.
    let is_hoisted = !is_cxx(file) && symbol.kind != Kind::Member && !is_function(symbol.kind);
    if is_record(parent.kind) && (is_friend || is_hoisted) {
        return ancestors.find(|(_, it)| !is_record(it.kind));
    }
    Some((index, parent))
}

impl Definition {
    pub(super) fn has_specifier(&self, keyword: &str) -> bool {
        self.symbol().is_some_and(|symbol| has_specifier(&self.file, symbol, keyword))
    }

    pub(super) fn enclosing_scope(&self) -> Option<Definition> {
        let (index, _) = enclosing_scope(&self.file, self.symbol()?)?;
        Some(Definition::of_symbol(&self.file, index))
    }

    /// The class, struct, union or scoped enum whose body declares this member.
    pub(super) fn class(&self) -> Option<Definition> {
        self.enclosing_scope().filter(|enclosing_scope| is_record(enclosing_scope.kind()))
    }

    pub(super) fn qualifier(&self) -> Option<&str> {
        self.symbol()?.qualifier.as_deref()
    }

    /// Whether this defines or declares a class, struct, union or enum.
    pub(super) fn is_tag(&self) -> bool {
        is_record(self.kind()) || self.kind() == Kind::Declaration && !self.has_specifier("extern")
    }

    pub(super) fn is_type(&self) -> bool {
        self.is_tag() || self.kind() == Kind::Typedef
    }

    /// The qualified name of the enclosing scope as written, without what a `using` would add.
    pub(super) fn written_container(&self) -> String {
        let classes: Vec<_> = std::iter::successors(self.class(), Definition::class).collect();
        let inwards = classes.iter().rev().flat_map(|it| [it.qualifier(), Some(it.name())]);
        let parts = inwards.chain([self.qualifier()]).flatten();
        parts.fold(
            namespace_of(&self.file, self.symbol().and_then(|it| it.parent)),
            |container, part| join(&container, part),
        )
    }
}
