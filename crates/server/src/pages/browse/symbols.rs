//! What a file's own symbols tell its page: the outline, the scopes, and where its names lead.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use fathom_engine::Symbol;
use foldhash::HashMap;
use foldhash::quality::RandomState;

use crate::pages::MOST_LISTED;

/// The class that OpenGrok gives a definition, which its clients read and our styles colour.
pub(super) fn class_of(kind: &str) -> &'static str {
    match kind {
        "function" | "event" => "xf",
        "macro" => "xm",
        "class" => "xc",
        "enum" => "xe",
        "interface" => "xi",
        "namespace" | "module" => "xn",
        "struct" => "xs",
        "typedef" => "xt",
        "union" => "xu",
        "record" | "multiclass" | "table" | "section" | "target" => "xr",
        _ => "xv",
    }
}

pub(super) fn is_local(symbol: &Symbol) -> bool {
    matches!(symbol.kind, "local" | "parameter" | "label")
}

pub(super) fn is_declaration(symbol: &Symbol) -> bool {
    matches!(symbol.kind, "prototype" | "declaration")
}

pub(super) struct OutlineEntry {
    pub(super) symbol: Symbol,
    pub(super) class: &'static str,
    pub(super) letter: char,
    pub(super) is_nested: bool,
}

impl OutlineEntry {
    pub(super) fn title(&self) -> String {
        let Symbol { name, kind, container, .. } = &self.symbol;
        match container {
            Some(container) => format!("{name}: {kind} in {container}"),
            None => format!("{name}: {kind}"),
        }
    }
}

/// What a page must know of all the symbols before its first line. They are added a part of the
/// file at a time.
#[derive(Default)]
pub(super) struct SymbolSummary {
    pub(super) outline: Vec<OutlineEntry>,
    pub(super) is_outline_cut: bool,
    pub(super) has_functions: bool,
    /// The last line of the definitions in the outline so far.
    open_until: u32,
    hasher: RandomState,
    /// Each symbol, with whether it is a declaration and whether a local.
    names: Vec<(Name, (bool, bool))>,
}

impl SymbolSummary {
    pub(super) fn add(&mut self, symbols: &[Symbol]) {
        for symbol in symbols {
            let (class, rank) = (class_of(symbol.kind), (is_declaration(symbol), is_local(symbol)));
            let name = Name {
                hash: self.hasher.hash_one(&*symbol.name),
                anchor: self.names.len() as u32,
                line: NonZeroU32::new(symbol.line)
                    .filter(|_| rank == (false, false) && class != "xn"),
            };
            self.names.push((name, rank));
            self.has_functions |= symbol.kind == "function";
            if !is_local(symbol) {
                self.list(symbol, class);
            }
        }
    }

    fn list(&mut self, symbol: &Symbol, class: &'static str) {
        if self.outline.len() == MOST_LISTED {
            self.is_outline_cut = true;
            return;
        }
        let is_nested = symbol.line <= self.open_until;
        // A namespace would indent the whole file.
        if class != "xn" {
            self.open_until = self.open_until.max(symbol.end_line);
        }
        let letter = if class == "xm" { '#' } else { symbol.kind.chars().next().unwrap_or(' ') };
        self.outline.push(OutlineEntry { symbol: symbol.clone(), class, letter, is_nested });
    }

    pub(super) fn take_targets(&mut self) -> Targets {
        let mut all = std::mem::take(&mut self.names);
        all.sort_unstable_by_key(|&(name, rank)| (name.hash, rank, name.anchor));
        let merge = |namesakes: &[(Name, _)]| {
            let mut lines = namesakes.iter().filter_map(|(name, _)| name.line);
            Name { line: lines.next().filter(|_| lines.next().is_none()), ..namesakes[0].0 }
        };
        Targets {
            hasher: self.hasher.clone(),
            names: all.chunk_by(|a, b| a.0.hash == b.0.hash).map(merge).collect(),
            locals: HashMap::default(),
            function_end: 0,
        }
    }
}

/// For each line that opens a definition of several lines, the last of those.
pub(super) fn scope_ends(symbols: &[Symbol]) -> HashMap<u32, u32> {
    let mut ends = HashMap::default();
    let scopes = symbols.iter().filter(|symbol| !is_local(symbol) && !is_declaration(symbol));
    for symbol in scopes.filter(|symbol| symbol.end_line > symbol.line) {
        let end = ends.entry(symbol.line).or_default();
        *end = symbol.end_line.max(*end);
    }
    ends
}

/// A name that the file defines. It goes by its hash, since the names of a generated header take
/// megabytes, which a slow reader of its page would hold.
#[derive(Clone, Copy)]
struct Name {
    hash: u64,
    /// The index of the symbol that `#name` stands for: a definition if there is one, and a local
    /// only before a declaration.
    anchor: u32,
    /// The line of its definition outside functions, unless it has several.
    line: Option<NonZeroU32>,
}

/// Guesses where in the file a name is defined, as the file is read from top to bottom.
pub(super) struct Targets {
    hasher: RandomState,
    /// Sorted by hash.
    names: Box<[Name]>,
    /// The latest local of each name in the function that is being read.
    locals: HashMap<u64, u32>,
    function_end: u32,
}

impl Targets {
    /// About how much memory it takes.
    pub(super) fn weight(&self) -> usize {
        size_of_val(&*self.names)
    }

    /// `index` is that of `symbol` among all those of the file.
    pub(super) fn is_anchor(&self, symbol: &Symbol, index: usize) -> bool {
        let name = self.named(self.hasher.hash_one(&*symbol.name));
        name.is_some_and(|name| name.anchor as usize == index)
    }

    /// To be called with each symbol as its name is passed.
    pub(super) fn pass(&mut self, symbol: &Symbol) {
        if symbol.kind == "function" && symbol.line > self.function_end {
            self.locals.clear();
            self.function_end = symbol.end_line;
        } else if is_local(symbol) {
            self.locals.insert(self.hasher.hash_one(&*symbol.name), symbol.line);
        }
    }

    /// The line that defines an unqualified `name` that is used in `line`.
    pub(super) fn find(&self, name: &str, line: u32) -> Option<u32> {
        let hash = self.hasher.hash_one(name);
        let local = self.locals.get(&hash).filter(|_| line <= self.function_end);
        local.copied().or_else(|| Some(self.named(hash)?.line?.get()))
    }

    fn named(&self, hash: u64) -> Option<Name> {
        let place = self.names.binary_search_by_key(&hash, |name| name.hash);
        place.ok().map(|place| self.names[place])
    }
}
