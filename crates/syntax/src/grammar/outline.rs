//! Turns definitions, found in any order, into nested symbols.

use foldhash::HashSet;

use crate::{Analysis, AnalysisFailure, Kind, Span, Symbol};

/// Definitions that are nested deeper than this are left out.
const MAX_DEPTH: usize = 200;

/// Bounds the memory that a file takes.
const MAX_DEFINITIONS: usize = 500_000;

/// The definitions and anonymous scopes of one file.
#[derive(Default)]
pub(crate) struct OutlineBuilder {
    definitions: Vec<PendingSymbol>,
    scopes: Vec<(Span, AnonymousScope)>,
}

struct PendingSymbol {
    symbol: Symbol,
    /// Defined by assignment, so that only the first one in a function or class counts.
    is_implicit: bool,
}

enum AnonymousScope {
    /// A lambda or an initialiser block, whose variables are local.
    Closure,
    /// Adds to a type that is defined elsewhere, as Rust's `impl` does.
    Extension(Box<str>),
}

/// A symbol or anonymous scope that encloses the current definition.
struct Enclosing<'a> {
    extent: Span,
    /// The symbol itself or, for an anonymous scope, the nearest one around it.
    symbol: Option<u32>,
    scope: Option<&'a AnonymousScope>,
}

impl OutlineBuilder {
    /// Adds a definition and returns its number. A variable becomes a local or a member according
    /// to what surrounds it.
    pub(crate) fn define(&mut self, kind: Kind, name: Span, extent: Span) -> usize {
        let extent = Span { start: extent.start.min(name.start), end: extent.end.max(name.end) };
        let symbol = Symbol { kind, name, spelling: None, extent, parent: None, qualifier: None };
        // Definitions beyond the limit overwrite each other in one spare slot.
        self.definitions.truncate(MAX_DEFINITIONS);
        self.definitions.push(PendingSymbol { symbol, is_implicit: false });
        self.definitions.len() - 1
    }

    /// Marks `definition` as made by assignment. An assigned member belongs to the class around its
    /// method.
    pub(crate) fn mark_implicit(&mut self, definition: usize) {
        self.definitions[definition].is_implicit = true;
    }

    pub(crate) fn qualify(&mut self, definition: usize, qualifier: Option<Box<str>>) {
        self.definitions[definition].symbol.qualifier = qualifier;
    }

    pub(crate) fn closure(&mut self, extent: Span) {
        self.scopes.truncate(MAX_DEFINITIONS);
        self.scopes.push((extent, AnonymousScope::Closure));
    }

    /// Gives `qualifier` to the definitions that lie directly in `extent`.
    pub(crate) fn extension(&mut self, extent: Span, qualifier: Box<str>) {
        self.scopes.push((extent, AnonymousScope::Extension(qualifier)));
    }

    pub(crate) fn finish(mut self, text: &str, analysis: &mut Analysis) {
        if self.definitions.len() > MAX_DEFINITIONS {
            self.definitions.pop();
            analysis.failure = Some(AnalysisFailure::OverBudget);
        }
        self.definitions.sort_by_key(|definition| definition.symbol.name.start);
        self.definitions.dedup_by_key(|definition| definition.symbol.name.start);
        self.scopes.sort_by_key(|(extent, _)| (extent.start, u32::MAX - extent.end));
        let mut scopes = self.scopes.iter().peekable();
        let mut stack: Vec<Enclosing> = Vec::new();
        let has_implicit = self.definitions.iter().any(|definition| definition.is_implicit);
        let mut bound = HashSet::default();
        let symbols = &mut analysis.symbols;
        for PendingSymbol { mut symbol, is_implicit } in self.definitions {
            while let Some((extent, scope)) = scopes.next_if(|it| it.0.start <= symbol.name.start) {
                while stack.pop_if(|enclosing| !covers(enclosing.extent, *extent)).is_some() {}
                let symbol = stack.last().and_then(|enclosing| enclosing.symbol);
                stack.push(Enclosing { extent: *extent, symbol, scope: Some(scope) });
            }
            while stack.pop_if(|enclosing| !enclosing.holds(symbol.extent)).is_some() {}
            if stack.len() > MAX_DEPTH {
                analysis.failure = Some(AnalysisFailure::TooDeep);
                continue;
            }
            if let Some(enclosing) = stack.last() {
                enclosing.adopt(&mut symbol, symbols);
            }
            if is_implicit && symbol.kind == Kind::Member {
                symbol.parent = class_of_method(symbol.parent, symbols).or(symbol.parent);
            }
            let binds = match symbol.kind {
                Kind::Local | Kind::Declaration => is_implicit,
                // A closure's parameter is no variable of the function around it.
                Kind::Parameter => stack.last().is_some_and(|enclosing| enclosing.scope.is_none()),
                kind => kind == Kind::Member,
            };
            let key = (symbol.parent, symbol.kind.is_local(), symbol.name.of(text));
            if has_implicit && binds && !bound.insert(key) && is_implicit {
                continue;
            }
            if symbol.kind == Kind::Function || !(is_implicit || symbol.kind.is_local()) {
                let index = Some(symbols.len() as u32);
                stack.push(Enclosing { extent: symbol.extent, symbol: index, scope: None });
            }
            symbols.push(symbol);
        }
    }
}

impl Enclosing<'_> {
    /// Whether `extent` is nested in this. The names of `int a, b;` share an extent, and are not.
    fn holds(&self, extent: Span) -> bool {
        covers(self.extent, extent) && (self.scope.is_some() || self.extent != extent)
    }

    fn adopt(&self, symbol: &mut Symbol, symbols: &[Symbol]) {
        symbol.parent = self.symbol;
        let variable = match (self.scope, self.symbol.map(|index| symbols[index as usize].kind)) {
            (Some(AnonymousScope::Extension(qualifier)), _) => {
                if !symbol.kind.is_local() {
                    symbol.qualifier.get_or_insert_with(|| qualifier.clone());
                }
                Kind::Member
            }
            (Some(AnonymousScope::Closure), _) | (_, Some(Kind::Function)) => Kind::Local,
            (_, Some(Kind::Module | Kind::Namespace) | None) => Kind::Variable,
            (_, Some(Kind::Variable | Kind::Member | Kind::Constant)) => Kind::Local,
            _ => Kind::Member,
        };
        if symbol.kind == Kind::Variable {
            symbol.kind = variable;
        }
    }
}

fn class_of_method(method: Option<u32>, symbols: &[Symbol]) -> Option<u32> {
    let class = symbols[method? as usize].parent?;
    let is_method = symbols[method? as usize].kind == Kind::Function;
    (is_method && symbols[class as usize].kind != Kind::Function).then_some(class)
}

fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
