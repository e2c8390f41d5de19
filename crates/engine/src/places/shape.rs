//! What a text looks like, before the index is asked.

use fathom_extract::QualifiedName;

use super::features::is_compound;

const QUESTION_WORDS: [&str; 7] = ["how", "what", "when", "where", "which", "who", "why"];

/// What stands before and after the condition in the message of a failed assertion.
const ASSERTIONS: [(&str, &str); 7] = [
    ("Assertion `", "' failed"),
    ("Assertion '", "' failed"),
    ("Assertion failed: (", "), function "),
    ("Assertion failed: ", ", file "),
    ("assertion \"", "\" failed"),
    ("assertion failed: ", ""),
    ("Check failed: ", ""),
];

/// What linkers and loaders print before a symbol.
const LINKER_ERRORS: [&str; 5] = [
    "duplicate symbol: ",
    "multiple definition of ",
    "undefined hidden symbol: ",
    "undefined reference to ",
    "undefined symbol: ",
];

const SHORTEST_SENTENCE: usize = 5;

/// Whether a text is a question, or only words such as people search with.
pub(super) fn is_plain(text: &str) -> bool {
    // A sentence may mention `a::B`, while a few words with one are a declaration.
    let is_sentence = text.split_whitespace().count() >= SHORTEST_SENTENCE;
    let text = &if is_sentence { text.replace("::", ".") } else { text.to_owned() };
    let words: Vec<&str> = text.split_whitespace().collect();
    let is_word = |word: &&str| {
        let word = word.trim_end_matches([',', '.', '?']).trim_end_matches("()");
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|it| it.is_alphanumeric() || "_-'/.+#".contains(it))
    };
    let asks = words
        .first()
        .is_some_and(|first| QUESTION_WORDS.iter().any(|it| it.eq_ignore_ascii_case(first)))
        || text.ends_with('?');
    let plain = words.iter().filter(|word| is_word(word)).count();
    plain == words.len() || asks && plain >= 3 && 3 * plain >= 2 * words.len()
}

/// Whether most of a text is words, so that it may be a question although it has other marks.
pub(super) fn is_mostly_words(text: &str) -> bool {
    let is_word = |word: &str| {
        word.trim_matches(|it| "(),.:?\"'`".contains(it))
            .chars()
            .all(|it| it.is_alphanumeric() || "_-/".contains(it))
    };
    let (words, others): (Vec<&str>, Vec<&str>) =
        text.split_whitespace().partition(|it| is_word(it));
    words.len() >= 2 && words.len() >= 3 * others.len() && !text.ends_with([';', '{', '}'])
}

/// The name that is all of `text`, if it is written as no word of a language is.
pub(super) fn bare_name(text: &str) -> Option<QualifiedName> {
    // Go writes a method as `example.test/db.(*Head).Init`, and Javadoc as `a.b.Head#init`.
    if text.contains(".(*") && !text.contains(' ') && !text.ends_with(')') {
        return QualifiedName::parse(text);
    }
    let is_name = text.chars().all(|it| it.is_alphanumeric() || "_:.$~@#".contains(it))
        && !text.starts_with('#');
    let is_class = text.rsplit_once('.').is_some_and(|(package, name)| {
        package.contains('.') && name.starts_with(char::is_uppercase)
    });
    let is_marked = is_compound(text) || is_class || text.contains("::");
    QualifiedName::parse(text).filter(|_| is_name && is_marked && !text.ends_with(':'))
}

/// The symbol that a linker complains of.
pub(super) fn linked(line: &str) -> Option<QualifiedName> {
    let (_, rest) = LINKER_ERRORS.iter().find_map(|it| line.split_once(it))?;
    let symbol = rest.trim_start_matches(['`', '\'', '‘']).split(['\'', '’']).next()?;
    QualifiedName::parse(symbol).filter(|_| !line.contains('"'))
}

/// The class and method that `java.util.logging` prints on a line above its message.
pub(super) fn logging_method(message: &str) -> Option<QualifiedName> {
    let (class, method) = message.split_once(' ')?;
    let is_method = class.matches('.').count() > 1 && fathom_text::is_word(method);
    bare_name(class)
        .and_then(|_| QualifiedName::parse(&format!("{class}.{method}")))
        .filter(|_| is_method)
}

/// The qualified name or call that is all of `text`, such as `ns::Type::f(int) const`.
pub(super) fn signature(text: &str) -> Option<QualifiedName> {
    let head = text.split(['(', '<']).next().unwrap_or_default();
    let is_signature = head.split_whitespace().count() <= 2 && !text.contains(['=', ';', '"']);
    QualifiedName::parse(text)
        .filter(|name| is_signature && (!name.containers.is_empty() || text.ends_with("()")))
}

/// The condition that a failed assertion quotes from the source.
pub(super) fn asserted(line: &str) -> Option<&str> {
    ASSERTIONS.iter().find_map(|(before, after)| {
        let (_, rest) = line.split_once(before)?;
        if after.is_empty() { Some(rest) } else { Some(rest.rsplit_once(after)?.0) }
    })
}
