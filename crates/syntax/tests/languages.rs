//! Runs every file in `tests/languages/`, as the language that its name and text are detected as.
//!
//! A fixture is source code with marks of the form `«label|text»`, which may nest:
//!
//! | Mark | Says that the text is |
//! |---|---|
//! | `«function|run»` | The name of a definition of this kind. Every definition must be marked |
//! | `«function Job/run|run»` | Also its full name: parents end in `/`, qualifiers in `::` |
//! | `«ref|x»` | An identifier in code |
//! | `«ref in run|x»`, `«ref in -|x»` | Also inside this function, or inside none |
//! | `«string|"x"»` | Covered by tokens of this class: likewise `comment`, `number` and so on |
//!
//! The word `ghost` needs no mark: it must never be an identifier, so write it in awkward comments
//! and literals. `FIXTURE=py` runs only the files whose names contain `py`.

#[allow(dead_code, reason = "shared with the other test program")]
#[path = "syntax/fixture.rs"]
mod fixture;

use std::path::Path;
use std::{env, fs};

use fathom_syntax::{Analyser, Analysis, AnalysisFailure, Kind, Language, Span, Token};
use fathom_text::{compose, is_word};
use fixture::{assert_contracts, full_name, unmarked};

struct Fixture {
    name: String,
    language: Language,
    marked: String,
}

#[allow(clippy::unwrap_used, reason = "a test's helper")]
fn all_fixtures() -> Vec<Fixture> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/languages");
    let mut fixtures = Vec::new();
    for entry in fs::read_dir(&folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let marked = fs::read_to_string(folder.join(&name)).unwrap().replace("\r\n", "\n");
        // The text that stands for a compiled file is never detected.
        let named = name.strip_prefix("listing.").and_then(Language::from_name);
        let language = named.unwrap_or_else(|| Language::detect(&name, &unmarked(&marked)));
        fixtures.push(Fixture { name, language, marked });
    }
    fixtures.sort_by(|a, b| a.name.cmp(&b.name));
    fixtures
}

/// The fixture files that the `FIXTURE` variable selects.
fn fixtures() -> Vec<Fixture> {
    let wanted = env::var("FIXTURE").unwrap_or_default();
    let mut fixtures = all_fixtures();
    fixtures.retain(|fixture| fixture.name.contains(&wanted));
    assert!(!fixtures.is_empty(), "no fixture's name contains {wanted:?}");
    fixtures
}

/// Each mark's label, and its place in the unmarked text.
fn marks(marked: &str) -> Vec<(&str, Span)> {
    let (mut marks, mut open) = (Vec::new(), Vec::new());
    let (mut rest, mut offset) = (marked, 0);
    while let Some(next) = rest.find(['«', '»']) {
        offset += next;
        let opening = rest[next..].strip_prefix('«').and_then(|mark| mark.split_once('|'));
        if let Some((label, after)) = opening {
            open.push((label, offset));
            rest = after;
        } else {
            marks.extend(open.pop().map(|(label, start)| (label, Span::new(start, offset))));
            rest = &rest[next + '»'.len_utf8()..];
        }
    }
    assert!(open.is_empty(), "marks left open: {open:?}");
    marks
}

fn words(text: &str) -> impl Iterator<Item = Span> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Span::new(start, start + word.len())
    })
}

/// A fixture's text with what the analyser made of it.
struct Outcome<'a> {
    language: Language,
    text: &'a str,
    analysis: &'a Analysis,
}

impl Outcome<'_> {
    fn token_at(&self, offset: u32) -> Option<&Token> {
        self.analysis.tokens.iter().find(|token| token.span.contains(offset))
    }

    /// The class of the token at `offset`, or `ref` outside all tokens.
    fn class_at(&self, offset: u32) -> String {
        let class = self.token_at(offset).map(|token| format!("{:?}", token.class));
        class.map_or("ref".to_owned(), |class| class.to_lowercase())
    }

    fn function_at(&self, offset: u32) -> &str {
        let mut inside_out = self.analysis.symbols.iter().rev();
        inside_out
            .find(|symbol| symbol.kind == Kind::Function && symbol.extent.contains(offset))
            .map_or("-", |symbol| symbol.name_in(self.text))
    }

    /// The label that the analysis would give to `span`, in as much detail as `label` has.
    fn label_like(&self, label: &str, span: Span) -> String {
        let (head, detail) = label.split_once(' ').unwrap_or((label, ""));
        if Kind::from_name(head).is_some() {
            return match self.analysis.symbols.iter().find(|symbol| symbol.name == span) {
                None => "no definition".to_owned(),
                Some(symbol) if detail.is_empty() => symbol.kind.name().to_owned(),
                Some(symbol) => {
                    [symbol.kind.name(), &full_name(symbol, self.text, self.analysis)].join(" ")
                }
            };
        }
        let is_blank = |offset: &u32| self.text.as_bytes()[*offset as usize].is_ascii_whitespace();
        let offsets = (span.start..span.end).filter(|offset| !is_blank(offset));
        match offsets.map(|offset| self.class_at(offset)).find(|class| class != head) {
            Some(other) => other,
            None if detail.is_empty() => head.to_owned(),
            None => format!("{head} in {}", self.function_at(span.start)),
        }
    }

    fn faults(&self, marks: &[(&str, Span)]) -> Vec<(Span, String)> {
        let mut faults = Vec::new();
        for &(label, span) in marks {
            let found = self.label_like(label, span);
            if found != label {
                faults.push((span, format!("marked `{label}`, found `{found}`")));
            }
        }
        for symbol in &self.analysis.symbols {
            let is_kind = |label: &str| label.split(' ').next().and_then(Kind::from_name).is_some();
            if !marks.iter().any(|&(label, span)| span == symbol.name && is_kind(label)) {
                faults.push((symbol.name, format!("unmarked {}", symbol.kind.name())));
            }
        }
        for span in words(self.text).filter(|span| self.token_at(span.start).is_none()) {
            let word = span.of(self.text);
            if word == "ghost" || self.language.is_reserved(word) {
                faults.push((span, "outside all tokens".to_owned()));
            }
        }
        faults.extend(self.analysis.failure.map(|why| (Span::default(), format!("{why:?}"))));
        faults.sort();
        faults
    }
}

/// What is wrong with the analysis of `fixture` when its lines end in `line_end`.
fn faults(fixture: &Fixture, line_end: &str) -> Vec<String> {
    let Fixture { name, language, .. } = fixture;
    let marked = fixture.marked.replace('\n', line_end);
    let (text, marks) = (unmarked(&marked), marks(&marked));
    assert!(!marks.is_empty(), "{name} marks nothing");
    let mut analyser = Analyser::default();
    let analysis = analyser.analyse(*language, &text);
    assert_contracts(*language, &text, analysis);
    let describe = |(span, fault): (Span, String)| {
        let line = text[..span.start as usize].matches(line_end).count() + 1;
        format!("{name}:{line} ({line_end:?}): {:?}: {fault}", span.of(&text))
    };
    let outcome = Outcome { language: *language, text: &text, analysis };
    outcome.faults(&marks).into_iter().map(describe).collect()
}

#[test]
fn fixtures_are_analysed_as_marked() {
    let first_faults = |fixture: &Fixture| {
        let mut runs = ["\n", "\r\n", "\r"].into_iter().map(|line_end| faults(fixture, line_end));
        runs.find(|faults| !faults.is_empty())
    };
    let report: Vec<_> = fixtures().iter().filter_map(first_faults).flatten().collect();
    assert!(report.is_empty(), "\n{}\n", report.join("\n"));
}

#[test]
fn names_are_the_same_with_composed_and_decomposed_accents() {
    let mut analyser = Analyser::default();
    let mut names = |language, text: &str| -> Vec<String> {
        let symbols = &analyser.analyse(language, text).symbols;
        symbols.iter().map(|symbol| compose(symbol.name_in(text)).into_owned()).collect()
    };
    let mut differing = Vec::new();
    for Fixture { name, language, marked } in fixtures() {
        // Their grammars allow no combining accent in a name.
        if ["dart", "scala", "zig"].contains(&language.name()) {
            continue;
        }
        let plain = unmarked(&marked);
        let mut defined = names(language, &plain);
        defined.retain(|name| is_word(name));
        let [composed, decomposed] = ["éx", "e\u{301}x"].map(|ending| {
            let mut text = plain.clone();
            let renamed = words(&plain).filter(|word| defined.contains(&word.of(&plain).into()));
            for word in Vec::from_iter(renamed).into_iter().rev() {
                text.insert_str(word.end as usize, ending);
            }
            names(language, &text)
        });
        if composed != decomposed {
            differing.push(format!("{name}: {composed:?}, but {decomposed:?}"));
        }
    }
    assert!(differing.is_empty(), "\n{}\n", differing.join("\n"));
}

#[test]
fn shuffled_fixtures_keep_the_contracts() {
    let mut analyser = Analyser::default();
    for Fixture { language, marked, .. } in fixtures() {
        let code = unmarked(&marked) + "é€\0\r\\";
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..60 {
            let mut text = String::new();
            for _ in 0..rng.usize(1..20) {
                let start = code.floor_char_boundary(rng.usize(..code.len()));
                let longest = if rng.bool() { 4 } else { 120 };
                text += &code[start..code.floor_char_boundary(start + rng.usize(..longest))];
            }
            let analysis = analyser.analyse(language, &text);
            assert_ne!(analysis.failure, Some(AnalysisFailure::Crashed), "{text:?}");
            assert_contracts(language, &text, analysis);
        }
    }
}

#[test]
fn every_analysed_language_has_a_fixture() {
    // These are listings made from binary files, so no text is detected as one.
    let listings = ["elf", "jar", "javaclass"].into_iter().filter_map(Language::from_name);
    let covered: Vec<_> = all_fixtures().iter().map(|it| it.language).chain(listings).collect();
    let is_missing = |language: &Language| language.version() > 0 && !covered.contains(language);
    let missing: Vec<_> = Language::all().filter(is_missing).map(Language::name).collect();
    assert!(missing.is_empty(), "no fixture for {missing:?}");
}
