//! Names as people write them, and the symbols of one file that they mean.

use super::Fault;
use crate::{Result, Snapshot, Symbol};

/// How many lines a complaint lists.
const MOST_LINES: usize = 10;

/// A name without the parentheses that mark it as a function's.
pub(super) fn bare(name: &str) -> &str {
    let name = name.trim();
    name.strip_suffix("()").filter(|rest| !rest.ends_with("operator")).unwrap_or(name)
}

/// `A::b` is `A::` and `b`, and `x->y` is `x->` and `y`.
pub(super) fn split(name: &str) -> (&str, &str) {
    let ends = ["::", ".", "->"].map(|mark| name.rfind(mark).map_or(0, |at| at + mark.len()));
    name.split_at(ends.into_iter().filter(|&end| end < name.len()).max().unwrap_or(0))
}

/// The offsets of the last part of `name`, where all of it is written and is no part of a word.
pub(super) fn written<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = u32> + 'a {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let whole = text.match_indices(name).filter(move |&(start, _)| {
        let runs_in = name.starts_with(is_word) && text[..start].ends_with(is_word);
        let runs_on = name.ends_with(is_word) && text[start + name.len()..].starts_with(is_word);
        !name.is_empty() && !runs_in && !runs_on
    });
    whole.filter_map(|(start, _)| u32::try_from(start + split(name).0.len()).ok())
}

impl Snapshot {
    /// The definition of `name`, which may be qualified, in a file; of several, the one nearest to
    /// `line`. None, or several without a `line`, is [`ErrorKind::Invalid`](crate::ErrorKind).
    pub fn symbol_named(&self, path: &str, name: &str, line: Option<u32>) -> Result<Symbol> {
        let complaint = || format!("{path} does not define `{name}`; try the name alone");
        self.find_symbol(path, bare(name), line)?.ok_or_else(|| Fault::Unclear(complaint()).into())
    }

    pub(super) fn find_symbol(
        &self,
        path: &str,
        name: &str,
        line: Option<u32>,
    ) -> Result<Option<Symbol>> {
        let mut symbols = self.symbols_named(path, name)?;
        // A class takes in the constructors that are written inside it.
        symbols.dedup_by(|inner, outer| inner.end_line <= outer.end_line && line.is_none());
        if let Some(line) = line {
            let distance = |it: &Symbol| {
                (!(it.start_line..=it.end_line).contains(&line), line.abs_diff(it.line))
            };
            return Ok(symbols.into_iter().min_by_key(distance));
        }
        if symbols.len() < 2 {
            return Ok(symbols.pop());
        }
        let lines: Vec<_> = symbols.iter().take(MOST_LINES).map(|it| it.line.to_string()).collect();
        let more = if symbols.len() > MOST_LINES { " and more" } else { "" };
        let complaint = format!("{path} defines `{name}` on lines {}{more}", lines.join(", "));
        Err(Fault::Unclear(format!("{complaint}; add the line of one")).into())
    }

    /// The symbols that go by `name`: the definitions, if there are any, and of those the ones that
    /// are not local, if there are any.
    fn symbols_named(&self, path: &str, name: &str) -> Result<Vec<Symbol>> {
        let (qualifier, word) = split(name);
        let owner = split(qualifier.trim_end_matches([':', '.'])).1;
        let mut symbols = self.symbols_where(path, |symbol| {
            let is_owned = owner.is_empty() || symbol.container.as_deref() == Some(owner);
            symbol.name == name || (symbol.name == word && is_owned)
        })?;
        let rank = |it: &Symbol| (it.is_local(), ["prototype", "declaration"].contains(&it.kind));
        let best = symbols.iter().map(rank).min();
        symbols.retain(|symbol| Some(rank(symbol)) == best);
        Ok(symbols)
    }
}

#[cfg(test)]
mod tests {
    use super::written;

    #[test]
    fn a_name_is_a_whole_word_and_its_receiver_picks_among_several() {
        let line = "é.getReg() + b->getReg() + getRegs(operator+)";
        let offsets = |name| written(line, name).collect::<Vec<_>>();
        assert_eq!(offsets("getReg"), [3, 17]);
        assert_eq!(offsets("b->getReg"), [17]);
        assert_eq!(offsets("operator+"), [36]);
        assert_eq!(offsets("Reg"), [0; 0]);
    }
}
