//! From a question to its terms, each with the forms that it may take in code.

use fathom_store::TermPattern;
use fathom_text::{LazyRegex, compose, fold, words};
use regex_syntax::escape;

use super::english;
use super::parts::parts;

/// How many terms of a question count. The rest of a longer text is passed over.
pub(super) const MOST_TERMS: usize = 32;
/// A longer word is data, such as a hash.
const LONGEST_WORD: usize = 100;

/// The share of each part of a name, where the whole name has 1.
const PART: f32 = 0.3;

// How surely each kind of form stands for its term, where the word as typed has 1.
const SAME_STEM: f32 = 0.8;
const SHORT_FORM: f32 = 0.7;
const SAME_ROOT: f32 = 0.6;
const TRUNCATED: f32 = 0.4;

pub(super) struct Term {
    /// As the question has it.
    pub(super) written: String,
    /// Whether it is written as only code would be, so that its definition is wanted.
    pub(super) is_name: bool,
    /// Less than 1 for a part of a longer name.
    pub(super) share: f32,
    pub(super) forms: Vec<Form>,
    pub(super) stem: String,
}

pub(super) struct Form {
    /// Folded.
    pub(super) text: String,
    /// From 0 to 1.
    pub(super) strength: f32,
    /// Whether the dictionary is asked for it. The others count only in paths and in files that are read.
    is_looked_up: bool,
}

pub(super) fn of(question: &str) -> Vec<Term> {
    let question = compose(question);
    let all = words(&question).map(|word| &question[word]);
    let all: Vec<&str> = all.filter(|word| word.len() <= LONGEST_WORD).collect();
    let mut subjects: Vec<&str> = all.iter().copied().filter(|word| is_subject(word)).collect();
    if subjects.is_empty() {
        subjects.clone_from(&all);
    }

    let (mut terms, mut row) = (Vec::new(), Vec::new());
    for word in subjects {
        let parts: Vec<&str> = parts(word).map(|part| &word[part]).collect();
        let starts_sentence = std::ptr::eq(word, all[0]);
        let is_name = parts.len() > 1
            || all.len() == 1
            || (word.starts_with(char::is_uppercase) && !starts_sentence);
        match parts[..] {
            _ if terms.len() >= MOST_TERMS => break,
            [] => {}
            [part] => row.push((add(&mut terms, Term::word(word, part, is_name, 1.0)), fold(part))),
            _ => {
                add(&mut terms, Term::name(word, &parts));
                for part in parts.iter().filter(|part| part.len() > 1 && is_subject(part)) {
                    add(&mut terms, Term::word(part, part, false, PART));
                }
            }
        }
    }
    // `web socket` is also `websocket`.
    for pair in row.windows(2) {
        let joined = format!("{}{}", pair[0].1, pair[1].1);
        pair.iter().for_each(|(term, _)| terms[*term].add(&joined, 1.0, false));
    }
    terms.truncate(MOST_TERMS);
    terms
}

/// In capitals, `OR` or `IN` is the name of something.
fn is_subject(word: &str) -> bool {
    (word.len() > 1 && word.chars().all(char::is_uppercase)) || !english::is_stop_word(&fold(word))
}

/// Gives the term's place, which may be that of an earlier one with the same stem.
fn add(terms: &mut Vec<Term>, term: Term) -> usize {
    let Some(place) = terms.iter().position(|earlier| earlier.stem == term.stem) else {
        terms.push(term);
        return terms.len() - 1;
    };
    if (term.is_name, term.share) > (terms[place].is_name, terms[place].share) {
        terms[place] = term;
    }
    place
}

impl Term {
    fn word(written: &str, part: &str, is_name: bool, share: f32) -> Term {
        let word = fold(part);
        let (written, stem) = (written.to_owned(), english::stem(&word));
        let mut term = Term { written, is_name, share, forms: Vec::new(), stem };
        let (same, related) = english::inflections(&word);
        term.add(&word, 1.0, true);
        same.iter().for_each(|form| term.add(form, SAME_STEM, true));
        english::short_forms(&same).iter().for_each(|form| term.add(form, SHORT_FORM, true));
        related.iter().for_each(|form| term.add(form, SAME_ROOT, true));
        for (length, _) in word.char_indices().skip(3) {
            term.add(&word[..length], TRUNCATED, false);
        }
        term
    }

    /// A name of several parts, which code may join in either way.
    fn name(written: &str, parts: &[&str]) -> Term {
        let [joined, with_underscores] = ["", "_"].map(|it| fold(&parts.join(it)).into_owned());
        let (written, stem) = (written.to_owned(), english::stem(&joined));
        let mut term = Term { written, is_name: true, share: 1.0, forms: Vec::new(), stem };
        for form in [fold(&term.written).into_owned(), joined, with_underscores] {
            term.add(&form, 1.0, true);
            term.add(
                &form.strip_suffix('s').map_or(format!("{form}s"), str::to_owned),
                SAME_STEM,
                false,
            );
        }
        term
    }

    fn add(&mut self, text: &str, strength: f32, is_looked_up: bool) {
        match self.forms.iter_mut().find(|form| form.text == text) {
            Some(form) => form.strength = form.strength.max(strength),
            None if text.is_empty() => {}
            None => self.forms.push(Form { text: text.to_owned(), strength, is_looked_up }),
        }
    }

    /// The words of the index whose first part is one of its forms, in one pattern for each root. A
    /// root of at least `shortest_inside` bytes may start any part, which takes far longer to find.
    pub(super) fn patterns(&self, shortest_inside: usize) -> Vec<TermPattern> {
        let looked_up = self.forms.iter().filter(|form| form.is_looked_up);
        let mut forms: Vec<&str> = looked_up.map(|form| &*form.text).collect();
        forms.sort_unstable();
        let start = |form: &str| form.chars().take(3).collect::<String>();
        let groups = forms.chunk_by(|a, b| start(a) == start(b));
        groups.filter_map(|forms| pattern(forms, shortest_inside)).collect()
    }
}

/// `forms` are sorted, and start alike.
fn pattern(forms: &[&str], shortest_inside: usize) -> Option<TermPattern> {
    let shared = forms.first()?.chars().zip(forms.last()?.chars()).take_while(|(a, b)| a == b);
    let root: String = shared.map(|(letter, _)| letter).collect();
    let endings: Vec<String> = forms.iter().map(|form| escape(&form[root.len()..])).collect();
    let regex = |start: &str, rest: &str| {
        let source = format!("^{start}(?i:{}({}))([^a-z].*)?$", escape(rest), endings.join("|"));
        LazyRegex::new(&regex_syntax::parse(&source).ok()?)
    };
    if root.len() < shortest_inside {
        return Some(TermPattern::regex(regex("", &root)?, root, vec![Vec::new()]));
    }
    let (first, rest) = root.split_at(root.ceil_char_boundary(1));
    let (lower, upper) = (escape(first), escape(&first.to_uppercase()));
    let start = format!("((.*[^A-Za-z])?{lower}|.*{upper})");
    Some(TermPattern::regex(regex(&start, rest)?, String::new(), vec![vec![root]]))
}
