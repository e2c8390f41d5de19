//! Random trees, edits and questions, from so few words that they meet often.

use fastrand::Rng;
use regex_syntax::escape;

use super::model::{Lexeme, Place, Question, Source, quoted};
use super::{Tree, patterns};

const WORDS: &[&str] = &[
    "a",
    "b",
    "x",
    "MI",
    "DefMI",
    "reg",
    "Reg",
    "REG",
    "getReg",
    "getRegClass",
    "setReg",
    "the",
    "0",
    "0x1F",
    "return",
    "größe",
    "GRÖSSE",
    "é",
    "缓存",
    "失效",
    "id缓x",
    "gro\u{308}ße",
    "e\u{301}",
    "が",
    "か\u{3099}",
    "n",
];
const GAPS: &[&str] = &[
    " ",
    " ",
    " ",
    ".",
    "->",
    "(",
    ")",
    ");",
    ", ",
    "::",
    " = ",
    "\"",
    "'",
    "\\",
    "/",
    "\t",
    "—",
    "\n",
    ";\n}\n",
    "\n\n",
    r"\n",
    r"\n",
    r"\t",
    r"\\n",
    "\\n\"\n\"",
    r",\r\n(",
    r"\x1b",
    r"\033[1;31m",
    "“",
    "’",
    "≠",
    "=\u{338}",
];
const FOLDERS: &[&str] = &["lib", "lib/arm", "test", "lib/größe", "test/gro\u{308}ße"];
/// Pieces of regexes that match within a line.
const REGEX_PIECES: &[&str] = &[
    "Reg",
    "get",
    "MI",
    "a",
    "e",
    "缓",
    "ö",
    r"\w",
    r"\w+",
    r"\w*",
    "[A-Z]",
    "[a-z]+",
    r"\d",
    r"\b",
    "^",
    "$",
    ".",
    ".*",
    r"\s*",
    r"\s+",
    r"\(",
    r"\.",
    "->",
    ";",
    " ",
    "(get|set)",
    "(Reg|x)?",
    "(?i:reg)",
    "[^a]",
    r"(\(|,)",
    "(Class)+",
    r"\W",
];

fn pick<'a>(choices: &[&'a str], random: &mut Rng) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn soup(length: usize, random: &mut Rng) -> String {
    (0..length).flat_map(|_| [pick(WORDS, random), pick(GAPS, random)]).collect()
}

fn text(random: &mut Rng) -> String {
    let mut text = String::new();
    for _ in 0..random.usize(..12) {
        let [a, b, c] = [(); 3].map(|()| pick(WORDS, random));
        text += &match random.u8(..8) {
            0 => format!("int {a}(int {b})\n{{\n  int {c} = {b}.{a}(0);\n\n  return {c};\n}}\n"),
            1 => {
                format!("struct {a} {{\n  int {b};\n  void {c}() {{\n    {b}->{a}();\n  }}\n}};\n")
            }
            2 => format!("#define {a} {b}\nvoid {c}();\n"),
            3 => format!("/* {} */", soup(6, random)),
            4 => format!("// {a} {b}\nf(\"{c} {a}\");\n"),
            _ => soup(random.usize(..10), random),
        };
    }
    text.replace('\n', pick(&["\n", "\n", "\r\n", "\r"], random))
}

fn path(random: &mut Rng) -> String {
    format!("{}/f{}.{}", pick(FOLDERS, random), random.u8(..12), pick(&["cpp", "c", "txt"], random))
}

pub(super) fn tree(random: &mut Rng) -> Tree {
    let mut tree: Tree = (0..14).map(|_| (path(random), text(random))).collect();
    tree.insert("always.txt".to_owned(), soup(30, random));
    tree
}

pub(super) fn edit(tree: &mut Tree, random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let (old_path, old_text) = random.choice(tree.clone()).unwrap();
        match random.u8(..6) {
            0 => tree.insert(path(random), text(random)),
            1 => tree.insert(path(random), old_text),
            _ if old_path == "always.txt" => None,
            2 => tree.remove(&old_path),
            3 => tree.remove(&old_path).and_then(|text| tree.insert(path(random), text)),
            // The same size, and most likely the same second.
            4 => tree.insert(old_path, old_text.replace("get", "set").replace('a', "b")),
            _ => tree.insert(old_path, old_text + &text(random)),
        };
    }
}

pub(super) fn question(sources: &[Source], random: &mut Rng) -> Question {
    let question = compound(sources, 2, random);
    if random.u8(..5) == 0 { Question::IgnoringCase(question.into()) } else { question }
}

fn compound(sources: &[Source], depth: u32, random: &mut Rng) -> Question {
    if random.u8(..8) == 0 {
        return Question::InLine(in_line(sources, 2, random).into());
    }
    if depth == 0 || random.u8(..4) > 0 {
        return single(sources, random);
    }
    let first = compound(sources, depth - 1, random).into();
    let second = if random.u8(..4) == 0 {
        Question::Folder(pick(&["lib", "arm", "größe"], random))
    } else {
        compound(sources, depth - 1, random)
    };
    // The model gives no lines for what is negated twice.
    let choices = if second.text().contains(" -") { 2 } else { 3 };
    [Question::And, Question::Or, Question::Without][random.usize(..choices)](first, second.into())
}

/// Terms about content alone, none of which spans lines.
fn in_line(sources: &[Source], depth: u32, random: &mut Rng) -> Question {
    if depth == 0 || random.u8(..3) == 0 {
        let mut singles = std::iter::repeat_with(|| single(sources, random));
        return singles.find(|it| !matches!(it, Question::Spanning(_))).unwrap();
    }
    let [first, second] = [(); 2].map(|()| in_line(sources, depth - 1, random).into());
    [Question::And, Question::Or, Question::Without][random.usize(..3)](first, second)
}

/// A pattern that is made from one of the `sources`, alone or kept to a line.
pub(super) fn pattern(sources: &[Source], random: &mut Rng) -> Question {
    let mut tries = std::iter::repeat_with(|| patterns::random(random.choice(sources)?, random));
    let pattern = Question::Pattern(tries.find_map(|parts| parts).unwrap());
    if random.u8(..5) == 0 { Question::InLine(pattern.into()) } else { pattern }
}

fn single(sources: &[Source], random: &mut Rng) -> Question {
    let source = random
        .choice(
            sources.iter().filter(|source| source.without_escapes.len() > 8).collect::<Vec<_>>(),
        )
        .unwrap();
    match random.u8(..11) {
        10 => pattern(sources, random),
        0..3 => word(source, random),
        3..6 => phrase(source, random),
        6..8 => {
            let line = pick(
                &source
                    .text
                    .split(['\n', '\r'])
                    .filter(|line| !line.is_empty())
                    .collect::<Vec<_>>(),
                random,
            );
            let piece: String = line
                .chars()
                .skip(random.usize(..line.chars().count()))
                .take(random.usize(1..14))
                .collect();
            Question::Lines { text: format!("text:{}", quoted(&piece)), regex: escape(&piece) }
        }
        8 => {
            let regex: String =
                (0..random.usize(1..5)).map(|_| pick(REGEX_PIECES, random)).collect();
            Question::Lines { text: format!("re:/{regex}/"), regex }
        }
        _ => {
            let [before, after] =
                [(); 2].map(|()| escape(&random.choice(&source.lexemes).unwrap().text));
            Question::Spanning(format!(
                "{before}{}{after}",
                pick(&[r"\n", r".*\n.*", r"\s*\n\s*", r"\n\n?"], random)
            ))
        }
    }
}

fn reading<'a>(source: &'a Source, random: &mut Rng) -> &'a [Lexeme] {
    if random.bool() { &source.lexemes } else { &source.without_escapes }
}

fn word(source: &Source, random: &mut Rng) -> Question {
    let words = Vec::from_iter(reading(source, random).iter().filter(|lexeme| lexeme.is_word));
    let word = &random.choice(words).unwrap().text;
    let (head, tail) = word.split_at(word.floor_char_boundary(random.usize(..word.len())));
    let (text, regex) = match random.u8(..7) {
        0 => (format!("{head}*"), format!("{head}.*")),
        1 => (format!("*{tail}"), format!(".*{tail}")),
        2 => (format!("*{tail}*"), format!(".*{tail}.*")),
        3 => (format!("{head}?*"), format!("{head}.+")),
        4 => (format!("/{head}[a-z]*|{tail}/"), format!("{head}[a-z]*|{tail}")),
        _ => (word.clone(), word.clone()),
    };
    let place = random
        .choice([Place::Anywhere, Place::Identifier, Place::Definition, Place::Comment])
        .unwrap();
    Question::Word { text, regex, place }
}

fn phrase(source: &Source, random: &mut Rng) -> Question {
    let all = reading(source, random);
    let mut lexemes: Vec<_> =
        all.iter().skip(random.usize(..all.len())).take(random.usize(1..6)).cloned().collect();
    if random.bool() && !lexemes.iter().all(|lexeme| lexeme.is_quote()) {
        lexemes.retain(|lexeme| !lexeme.is_quote());
    }
    let slop = if random.u8(..3) == 0 { random.usize(1..4) } else { 0 };
    if slop > 0 && random.bool() {
        random.shuffle(&mut lexemes);
    }
    Question::Phrase { lexemes, slop, of_identifiers: random.u8(..4) == 0 }
}
