//! Which definition of one revision is which of another.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};

use fathom_syntax::{Analysis, Kind, Span, Symbol};
use fathom_text::{IndexPath, LineTable};
use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::Definition;
use crate::matching::shortened;
use crate::outline::{LONGEST_SIGNATURE, head_end, without_comments};

/// Indexes into the old and the new definitions, of which one may be missing.
pub(super) type Pair = (Option<usize>, Option<usize>);

/// Pairs each definition with its counterpart, by the surest sign first. `renamed` gives the new
/// path of an old file.
pub(super) fn pair<'a>(
    old: &[&'a Definition],
    new: &[&'a Definition],
    renamed: &HashMap<&'a str, &'a str>,
) -> Vec<Pair> {
    let mut pairing = Pairing {
        old: old
            .iter()
            .map(|it| Some((*it, *renamed.get(&*it.path).unwrap_or(&&*it.path))))
            .collect(),
        new: new.iter().map(|it| Some((*it, &*it.path))).collect(),
        pairs: Vec::new(),
    };
    pairing.by(Ties::InOrder, |it, path| (path, it.digest));
    pairing.by(Ties::InOrder, |it, path| (path, it.kind, &it.signature));
    pairing.by(Ties::Unpaired, |it, path| (path, it.kind));
    pairing.by(Ties::Unpaired, |_, path| path);
    pairing.by(Ties::InOrder, |it, _| (it.kind, it.digest));
    // With another folder, signature and body, only a name is left, which proves little.
    pairing.by(Ties::Unpaired, |it, path| (it.kind, path.extension(), path.folder()));
    pairing.by(Ties::Unpaired, |it, path| (it.kind, path.extension(), &it.signature));

    let Pairing { old, new, mut pairs } = pairing;
    pairs.extend((0..old.len()).filter(|&at| old[at].is_some()).map(|at| (Some(at), None)));
    pairs.extend((0..new.len()).filter(|&at| new[at].is_some()).map(|at| (None, Some(at))));
    pairs
}

/// The definitions that are still to be paired, each with the new path of its file.
struct Pairing<'a> {
    old: Vec<Option<(&'a Definition, &'a str)>>,
    new: Vec<Option<(&'a Definition, &'a str)>>,
    pairs: Vec<Pair>,
}

/// What becomes of definitions that share a key with another of their own side.
#[derive(PartialEq)]
enum Ties {
    InOrder,
    Unpaired,
}

impl<'a> Pairing<'a> {
    /// Pairs those that have the same name and the same `key`.
    fn by<K: Hash + Eq>(&mut self, ties: Ties, key: impl Fn(&'a Definition, &'a str) -> K) {
        let mut groups: HashMap<_, [VecDeque<usize>; 2]> = HashMap::default();
        for (side, all) in [&self.old, &self.new].into_iter().enumerate() {
            for (index, (it, path)) in
                all.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)))
            {
                let group = groups.entry((&it.name, &it.container, key(it, path))).or_default();
                group[side].push_back(index);
            }
        }
        for [old, new] in groups.into_values() {
            if ties == Ties::InOrder || old.len() + new.len() == 2 {
                for (old, new) in old.into_iter().zip(new) {
                    (self.old[old], self.new[new]) = (None, None);
                    self.pairs.push((Some(old), Some(new)));
                }
            }
        }
    }
}

/// Stands for some lines, whatever their line ends and the blank lines between them.
pub(super) fn digest<'a>(lines: impl Iterator<Item = &'a str>) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    lines.filter(|line| !line.trim().is_empty()).for_each(|line| line.hash(&mut hasher));
    hasher.finish()
}

/// The functions and types of a file. One within a function is a part of that, and one within a
/// type is not, so that a class does not change with each of its methods.
pub(super) fn functions_and_types(path: &str, text: &str, analysis: &Analysis) -> Vec<Definition> {
    let parent = |symbol: &Symbol| analysis.symbols.get(symbol.parent? as usize);
    let is_listed = |symbol: &&Symbol| {
        let mut around = std::iter::successors(parent(symbol), |it| parent(it)).take(64);
        (matches!(symbol.kind, Kind::Function | Kind::Typedef) || is_compound(symbol.kind))
            && around.all(|it| it.kind != Kind::Function)
    };
    let mut listed: Vec<&Symbol> = analysis.symbols.iter().filter(is_listed).collect();
    // `typedef struct a {…} a;` is one type.
    let compounds = listed.iter().filter(|it| is_compound(it.kind));
    let compounds: foldhash::HashSet<&str> = compounds.map(|it| it.name_in(text)).collect();
    listed.retain(|it| it.kind != Kind::Typedef || !compounds.contains(it.name_in(text)));
    listed.sort_by_key(|symbol| symbol.extent.start);

    let table = LineTable::new(text);
    let describe = |(index, symbol): (usize, &&Symbol)| {
        let Span { mut start, end } = symbol.extent;
        let mut own = Vec::new();
        let inner = listed[index + 1..].iter().take_while(|it| it.extent.start < end);
        for member in inner.filter(|it| is_compound(symbol.kind) && it.extent.end < end) {
            own.push(Span { start, end: member.extent.start.max(start) });
            start = member.extent.end.max(start);
        }
        own.push(Span { start, end });
        Definition {
            name: shortened(symbol.name_in(text)),
            container: container(symbol, text, analysis),
            kind: symbol.kind.name(),
            path: path.to_owned(),
            line: table.line_of(symbol.name.start as usize) as u32 + 1,
            signature: signature(symbol, text, analysis),
            digest: digest(own.iter().flat_map(|span| span.of(text).lines())),
        }
    };
    listed.iter().enumerate().map(describe).collect()
}

/// The digests of the whole lines of a file's definitions that have the name, kind and container of
/// `like`.
pub(super) fn namesakes(like: &Definition, text: &str, analysis: &Analysis) -> Vec<u64> {
    let is_alike = |it: &&Symbol| {
        it.name_in(text) == like.name
            && it.kind.name() == like.kind
            && container(it, text, analysis) == like.container
    };
    let table = LineTable::new(text);
    let digest_of = |Symbol { extent, .. }: &Symbol| {
        let first = table.line_of(extent.start as usize);
        let last = table.line_of(extent.end.saturating_sub(1) as usize);
        digest(text.lines().take(last + 1).skip(first))
    };
    analysis.symbols.iter().filter(is_alike).map(digest_of).collect()
}

fn container(symbol: &Symbol, text: &str, analysis: &Analysis) -> Option<String> {
    let written = symbol.qualifier.as_deref().and_then(|it| it.rsplit("::").next());
    let parent = symbol.parent.and_then(|index| analysis.symbols.get(index as usize));
    written.or(parent.map(|it| it.name_in(text))).map(shortened)
}

fn is_compound(kind: Kind) -> bool {
    matches!(kind, Kind::Class | Kind::Struct | Kind::Union | Kind::Enum | Kind::Interface)
}

fn signature(symbol: &Symbol, text: &str, Analysis { tokens, .. }: &Analysis) -> String {
    let end = head_end(text, tokens, symbol.kind, symbol.name.end, symbol.extent.end);
    let head = without_comments(text, tokens, Span { start: symbol.extent.start, end });
    // The members of `typedef struct {…} a;` are its body.
    let head = match (symbol.kind, head.split_once('{'), head.rsplit_once('}')) {
        (Kind::Typedef, Some((before, _)), Some((_, after))) => format!("{before}{{…}}{after}"),
        _ => head,
    };
    let head = &head[..head.floor_char_boundary(LONGEST_SIGNATURE)];
    let line = head.split_whitespace().collect::<Vec<_>>().join(" ");
    // Parameters that were put on lines of their own are still the same.
    line.replace("( ", "(").replace(", )", ")").replace(" )", ")")
}
