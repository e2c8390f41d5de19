//! What `pattern:` means, by plain backtracking over a list of tokens, and random patterns.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use fathom_query::{PatternPart, Query, Term, Value};
use fathom_syntax::Class;
use regex_automata::meta::Regex;

use super::Tree;
use super::model::{Source, quoted};

/// The tokens of code, as far as the random texts have them.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\[\r\n]|[缓存失效かが]|[\w--[缓存失效かが]]+|==|->|::|/=|\*=|\S").unwrap()
});

type Token = (String, Range<usize>);

#[derive(Clone, PartialEq)]
pub(super) enum Part {
    Token(String),
    Hole(&'static str),
}

pub(super) fn text(parts: &[Part]) -> String {
    let written = parts.iter().map(|part| match part {
        Part::Token(text) => &**text,
        Part::Hole(name) => name,
    });
    format!("pattern:{}", quoted(&written.collect::<Vec<_>>().join(" ")))
}

fn tokens(source: &Source) -> Vec<Token> {
    let (text, mut ranges, mut at) = (&source.text, Vec::new(), 0);
    let code = |range: Range<usize>| {
        let found = TOKEN.find_iter(&text[range.clone()]).collect::<Vec<_>>().into_iter();
        found.map(move |it| range.start + it.start()..range.start + it.end())
    };
    for (class, range) in source.classes().filter(|(class, _)| *class != Class::Keyword) {
        ranges.extend(code(at..range.start));
        match class {
            Class::Comment => {}
            Class::Directive => ranges.extend(code(range.clone())),
            _ => ranges.push(range.clone()),
        }
        at = range.end;
    }
    ranges.extend(code(at..text.len()));
    let all = ranges.into_iter().map(|range| (text[range.clone()].to_owned(), range));
    all.filter(|(text, _)| !["\\\n", "\\\r"].contains(&&**text)).collect()
}

fn fills(hole: &str, tokens: &[Token]) -> bool {
    let mut open = Vec::new();
    let is_in_order = tokens.iter().all(|(text, _)| match &**text {
        "(" | "[" | "{" => {
            open.push(&**text);
            true
        }
        ")" => open.pop() == Some("("),
        "]" => open.pop() == Some("["),
        "}" => open.pop() == Some("{"),
        "," | ";" => hole == "..." || !open.is_empty(),
        _ => true,
    });
    is_in_order && open.is_empty() && (hole == "..." || !tokens.is_empty())
}

/// Grows a match part by part: first to the right, then to the left, each hole from short to long.
fn grow(
    (before, after): (&[Part], &[Part]),
    tokens: &[Token],
    taken: Range<usize>,
    bound: &BTreeMap<&str, Vec<String>>,
    fold: fn(&str) -> String,
) -> Option<Range<usize>> {
    let (part, rest, longest) = match (before, after) {
        (_, [part, after @ ..]) => (part, (before, after), tokens.len() - taken.end),
        ([before @ .., part], []) => (part, (before, after), taken.start),
        ([], []) => return Some(taken),
    };
    let longest = if matches!(part, Part::Token(_)) { longest.min(1) } else { longest };
    (0..=longest).find_map(|length| {
        let start = if after.is_empty() { taken.start - length } else { taken.end };
        let (own, mut bound) = (&tokens[start..start + length], bound.clone());
        let texts = || own.iter().map(|(text, _)| fold(text)).collect::<Vec<_>>();
        let fits = match part {
            Part::Token(text) => texts() == [fold(text)],
            Part::Hole(name @ ("..." | "$_")) => fills(name, own),
            Part::Hole(name) => {
                fills(name, own) && *bound.entry(name).or_insert_with(texts) == texts()
            }
        };
        let taken = taken.start.min(start)..taken.end.max(start + length);
        fits.then(|| grow(rest, tokens, taken, &bound, fold)).flatten()
    })
}

/// The ranges of the composed text that match.
pub(super) fn matches(
    parts: &[Part],
    source: &Source,
    ignores_case: bool,
    is_in_line: bool,
) -> Vec<Range<usize>> {
    let mut tokens = if source.language.has_analyser() { tokens(source) } else { Vec::new() };
    let line = |(_, range): &Token| (source.line_at(range.start), source.line_at(range.end - 1));
    let fold = if ignores_case { str::to_lowercase } else { str::to_owned };
    tokens.retain(|token| !is_in_line || line(token).0 == line(token).1);
    let halves = parts.split_at(parts.iter().position(|it| matches!(it, Part::Token(_))).unwrap());
    let mut found = Vec::new();
    for tokens in tokens.chunk_by(|a, b| !is_in_line || line(a) == line(b)) {
        let each =
            (0..tokens.len()).filter_map(|at| grow(halves, tokens, at..at, &BTreeMap::new(), fold));
        found.extend(each.map(|it| tokens[it.start].1.start..tokens[it.end - 1].1.end));
    }
    found
}

/// A stretch of `source` with holes in place of some of it, if that is a pattern of just its tokens.
pub(super) fn random(source: &Source, random: &mut Rng) -> Option<Vec<Part>> {
    let all = tokens(source);
    let mut rest = all.get(random.usize(..=all.len())..)?;
    rest = &rest[..rest.len().min(random.usize(1..14))];
    let mut parts = Vec::new();
    while let [(text, _), ..] = rest {
        let hole = random.choice(["...", "$_", "$_", "$X", "$X", "$Y"])?;
        let length = random.usize(..=rest.len().min(5));
        let is_hole = random.bool() && fills(hole, &rest[..length]);
        parts.push(if is_hole { Part::Hole(hole) } else { Part::Token(text.clone()) });
        rest = &rest[if is_hole { length } else { 1 }..];
    }
    let Ok(Query::Term(Term { value: Value::Pattern(read), .. })) =
        fathom_query::parse(&text(&parts))
    else {
        return None;
    };
    let holes = parts.iter().filter(|it| matches!(it, Part::Hole(_))).count();
    let holes_read = read.parts.iter().filter(|it| !matches!(it, PatternPart::Code(_))).count();
    // A string that is never closed would take in the tokens that are written after it.
    let is_whole = |part: &Part| match part {
        Part::Token(text) if text.contains(['"', '\'', '\\']) => {
            text.len() > 1 && text.starts_with('"') && text.ends_with('"') && !text.contains('\\')
        }
        _ => true,
    };
    (holes == holes_read && holes <= 4 && parts.iter().all(is_whole)).then_some(parts)
}

fn expression(depth: u32, random: &mut Rng) -> String {
    let gap = random.choice([" ", " ", " ", "\n", " /* f(a, ) */ ", " // a;\n"]).unwrap();
    let mut inner = || expression(depth.saturating_sub(1), random);
    let [a, b] = if depth == 0 { Default::default() } else { [inner(), inner()] };
    match if depth == 0 { 0 } else { random.u8(..9) } {
        0 | 1 => {
            random.choice(["a", "a", "b", "A", "1.5", "\"a, (\"", "\"b\\\n)\""]).unwrap().to_owned()
        }
        2 => format!("f({a},{gap}{b})"),
        3 => format!("f{gap}({a}, {a})"),
        4 => format!("{a} =={gap}{b}"),
        5 => format!("{a} = {a}"),
        6 => format!("a->b[{gap}{b}]"),
        7 => format!("{{ {a};{gap}{b}; }}"),
        _ => format!("{a}{gap}{}", random.choice(["", "", "", "(", "]"]).unwrap()),
    }
}

/// Files of nested brackets, of which a few do not pair.
pub(super) fn tree(random: &mut Rng) -> Tree {
    let text = |random: &mut Rng| (0..4).map(|_| expression(3, random) + ";\n").collect();
    (0..5).map(|number| (format!("f{number}.c"), text(random))).collect()
}
