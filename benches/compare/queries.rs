//! Draws queries of several shapes from the tree itself. The same tree gives the same queries.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::measure::output;
use crate::scratch::Scratch;

const SAMPLED_FILES: usize = 200;
const LARGEST_SAMPLED_FILE: u64 = 256 * 1024;
/// How many of the sampled files are asked for their functions.
const ANALYSED_FILES: usize = 40;
/// Long enough to cut a prefix and a suffix from.
const SHORTEST_WORD: usize = 8;

/// Small UTF-8 files, spread evenly over the tree, with their text.
pub(crate) fn sample(scratch: &Scratch) -> Vec<(&Path, String)> {
    let text_of = |file: &Path| {
        let location = scratch.source.join(file);
        location.metadata().ok().filter(|metadata| metadata.len() <= LARGEST_SAMPLED_FILE)?;
        fs::read_to_string(location).ok().filter(|text| !text.contains('\0'))
    };
    (scratch.files.chunks(scratch.files.len().div_ceil(SAMPLED_FILES)))
        .filter_map(|files| files.iter().find_map(|file| Some((&**file, text_of(file)?))))
        .collect()
}

pub(crate) fn draw(scratch: &Scratch) -> Result<Vec<String>> {
    let sample = sample(scratch);
    let words = by_spread(&sample, long_words);
    let common = *words.first().context("found no words to search for; give some with --query")?;
    // Most words occur in one file only, so the one in the middle is rare.
    let (middling, rare) = (words[words.len() / 50], words[words.len() / 2]);
    let (prefix, suffix) = (&middling[..5], &middling[middling.len() - 3..]);

    let mut queries = vec![common.to_owned(), rare.to_owned()];
    if let Some(function) = most_used_function(scratch, &sample, &words)? {
        queries.extend([format!("defs:{function}"), format!("refs:{function}")]);
    }
    queries.extend([
        format!("{prefix}*"),
        format!("*{}", &middling[middling.len() - 6..]),
        format!(r"re:/{prefix}\w*{suffix}/"),
        format!("({middling} OR {rare}) AND {common}"),
    ]);
    // The very commonest phrases are those of the licence header.
    let usual = |pieces: Vec<&str>| pieces.get(pieces.len() / 100).map(|&piece| piece.to_owned());
    queries.extend(usual(by_spread(&sample, word_pairs)).map(|pair| format!("\"{pair}\"")));
    queries.extend(usual(by_spread(&sample, calls)).map(|call| format!("text:\"{call}\"")));
    let names = sample.iter().filter_map(|(file, _)| file.file_name()?.to_str());
    let mut stems = names.filter_map(|name| name.split('.').next()).filter(|stem| is_word(stem));
    queries.extend(stems.next().map(|stem| format!("path:{stem}")));
    Ok(queries)
}

/// The pieces that `cut` finds in the sample's lines, those in the most files first.
fn by_spread<'a>(sample: &'a [(&Path, String)], cut: fn(&str) -> Vec<&str>) -> Vec<&'a str> {
    let mut spread = BTreeMap::<_, usize>::new();
    for (_, text) in sample {
        for piece in text.lines().flat_map(cut).collect::<BTreeSet<_>>() {
            *spread.entry(piece).or_default() += 1;
        }
    }
    let mut pieces: Vec<_> = spread.into_iter().collect();
    pieces.sort_by_key(|&(_, files)| Reverse(files));
    pieces.into_iter().map(|(piece, _)| piece).collect()
}

/// The first of `words` that Fathom knows as a function of the sample.
fn most_used_function<'a>(
    scratch: &Scratch,
    sample: &[(&Path, String)],
    words: &[&'a str],
) -> Result<Option<&'a str>> {
    let mut functions = BTreeSet::new();
    for (file, _) in sample.iter().step_by(sample.len().div_ceil(ANALYSED_FILES)) {
        let Some(path) = file.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>() else {
            continue;
        };
        let printed = output(scratch.fathom("symbols").args(["--json", "--", &path.join("/")]))?;
        let symbols: Vec<serde_json::Value> =
            serde_json::from_slice(&printed).context("`fathom symbols --json` printed no list")?;
        let found = symbols.iter().filter(|symbol| symbol["kind"] == "function");
        functions.extend(found.filter_map(|symbol| symbol["name"].as_str().map(str::to_owned)));
    }
    Ok(words.iter().copied().find(|&word| functions.contains(word)))
}

fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_word(text: &str) -> bool {
    text.is_ascii() && text.starts_with(char::is_alphabetic) && text.chars().all(is_word_char)
}

fn long_words(line: &str) -> Vec<&str> {
    let words = line.split(|c| !is_word_char(c));
    words.filter(|word| word.len() >= SHORTEST_WORD && is_word(word)).collect()
}

/// The two words that open a line, as in `return nullptr;`.
fn word_pairs(line: &str) -> Vec<&str> {
    let line = line.trim_start();
    let Some((first, rest)) = line.split_once(' ') else { return Vec::new() };
    let second = rest.split(|c| !is_word_char(c)).next().unwrap_or_default();
    let pair = &line[..first.len() + 1 + second.len()];
    if is_word(first) && is_word(second) { vec![pair] } else { Vec::new() }
}

/// Stretches of code that hold a call, as in `MI.getOperand(0)`.
fn calls(line: &str) -> Vec<&str> {
    let is_safe = |c: char| c.is_ascii_graphic() && !matches!(c, '"' | '\\' | '`');
    (line.split_whitespace())
        .filter(|piece| (12..40).contains(&piece.len()) && piece.contains('('))
        .filter(|piece| piece.chars().all(is_safe))
        .collect()
}
