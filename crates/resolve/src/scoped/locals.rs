//! The scopes of local variables and parameters.

use fathom_syntax::{Kind, Span, Symbol};

use super::code::{Code, before};

/// Statements whose heads bind names for their blocks.
const BINDERS: &[&str] = &["for", "if", "while", "switch", "catch", "foreach"];

/// The one of `symbols` that is in scope at `offset`, with its scope.
pub(super) fn visible<'a>(
    code: Code<'_>,
    symbols: impl Iterator<Item = (u32, &'a Symbol)>,
    offset: u32,
) -> Option<(u32, Span)> {
    let file = code.file;
    let is_near = |symbol: &Symbol| {
        let parent = symbol.parent.and_then(|parent| file.symbol(parent));
        let function = parent.filter(|parent| parent.kind == Kind::Function);
        function.is_none_or(|function| function.extent.contains(offset))
    };
    let seen = symbols.filter(|(_, symbol)| is_near(symbol)).filter_map(|(index, symbol)| {
        let scope = Some(scope(code, symbol)).filter(|scope| scope.contains(offset))?;
        let precedes = symbol.name.start <= offset;
        let is_own_value = symbol.extent.contains(offset) && has_value(code, symbol, offset);
        let is_hoisted = !symbol.kind.is_local() || symbol.kind == Kind::Label;
        let is_early = !precedes && code.rules.has_blocks;
        if !is_hoisted && (is_early || (code.rules.rebinds && is_own_value)) {
            return None;
        }
        // The last definition before the use wins, and failing that the first after it.
        let order = if precedes { symbol.name.start } else { u32::MAX - symbol.name.start };
        let is_in_force = precedes || is_hoisted || !code.rules.has_blocks;
        Some(((is_in_force, scope.start, precedes, order), (index, scope)))
    });
    seen.max_by_key(|&(rank, _)| rank).map(|(_, found)| found)
}

fn has_value(code: Code<'_>, symbol: &Symbol, offset: u32) -> bool {
    let mut between = code.index_at(symbol.name.start)..code.index_at(offset);
    between.any(|index| matches!(code.at(index), "=" | ":="))
}

fn scope(code: Code<'_>, symbol: &Symbol) -> Span {
    let whole = Span::new(0, code.file.text.len());
    let parent = symbol.parent.and_then(|parent| code.file.symbol(parent));
    let outer = parent.map_or(whole, |parent| parent.extent);
    let name = code.index_at(symbol.name.start);
    if symbol.kind == Kind::Label {
        return outer;
    }
    let own = code.rules.has_blocks.then(|| block_scope(code, symbol, name)).flatten();
    own.map_or(outer, |own| Span { start: own.start.max(outer.start), end: own.end.min(outer.end) })
}

fn block_scope(code: Code<'_>, symbol: &Symbol, name: usize) -> Option<Span> {
    let mut at = name;
    loop {
        if let Some(scope) = arrow_scope(code, at).or_else(|| head_scope(code, at)) {
            return Some(scope);
        }
        let open = code.open(at)?;
        let close = code.close(open);
        let is_pattern =
            [open, close].iter().all(|&it| symbol.extent.contains(code.span(it).start))
                || matches!(code.at(close + 1), "=" | "=>" | "of" | "in");
        match code.at(open) {
            "{" if !is_pattern => return Some(between(code, open, close)),
            "(" if symbol.kind == Kind::Parameter => {
                if let Some(body) = body_after(code, close + 1) {
                    return Some(between(code, open, code.close(body)));
                }
            }
            _ => {}
        }
        at = open;
    }
}

fn between(code: Code<'_>, first: usize, last: usize) -> Span {
    Span { start: code.span(first).start, end: code.span(last).end }
}

/// The arrow between a closure's parameters and its body.
fn arrow(code: Code<'_>) -> &'static str {
    if code.file.language.name() == "java" { "->" } else { "=>" }
}

/// The braces of a function whose parameters end before `first`.
fn body_after(code: Code<'_>, first: usize) -> Option<usize> {
    let mut head = code.level(first);
    let is_type = |at: usize| matches!(code.at(before(at)), "struct" | ":" | "|");
    let end = head.find(|&at| match code.at(at) {
        "{" => !is_type(at),
        text => matches!(text, ";" | "=") || text == arrow(code),
    });
    end.filter(|&end| code.at(end) == "{")
}

/// The scope of a name that a closure or an arm of a match binds at the level of `at`.
fn arrow_scope(code: Code<'_>, at: usize) -> Option<Span> {
    let (mark, mut head) = (arrow(code), code.level(at));
    let arrow = head.find(|&at| match code.at(at) {
        "," => true,
        text => matches!(text, ";" | "=" | ":=" | "in") || text == mark,
    });
    let arrow = arrow.filter(|&arrow| code.at(arrow) == mark)?;
    let last = match code.at(arrow + 1) {
        "{" => arrow + 1,
        _ if code.file.language.name() == "scala" => {
            code.level(arrow).take_while(|&at| code.at(at) != "case").last()?
        }
        _ => code.level(arrow).take_while(|&at| !matches!(code.at(at), "," | ";")).last()?,
    };
    Some(between(code, at, code.close(last)))
}

/// The scope of a name that the head of a statement binds at the level of `at`.
fn head_scope(code: Code<'_>, at: usize) -> Option<Span> {
    let earlier = (0..at).rev().take_while(|&it| !code.starts_line(it + 1));
    let mut earlier = earlier.take_while(|&it| !matches!(code.at(it), "{" | "}" | "(" | ")" | ";"));
    let keyword = earlier.find(|&it| BINDERS.contains(&code.at(it)))?;
    let is_bracketed = code.at(keyword + 1) == "(" && at == keyword + 1;
    let ends = |&it: &usize| code.at(it) == "{" || (is_bracketed && code.at(it) == ";");
    let block = code.level(at).find(ends)?;
    // In `for x in x`, the second `x` is the outer one.
    let is_range = code.at(block) == "{"
        && code.level(at).take_while(|&it| it < block).any(|it| code.at(it) == "in");
    let (first, last) = (if is_range { block } else { at }, code.close(block));
    Some(between(code, first, last))
}
