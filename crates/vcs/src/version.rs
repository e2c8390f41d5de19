//! The order of the names of releases.

/// The words that mark a release as coming before its number's, the earliest first.
const STAGES: [&str; 12] =
    ["init", "dev", "snapshot", "a", "alpha", "b", "beta", "m", "pre", "preview", "cr", "rc"];

/// Sorts names as versions: `2.9` before `v2.10`, and `7.0-rc1` before `7.0.0`. Names without a
/// version come first.
#[derive(Clone, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct VersionKey {
    series: Option<String>,
    /// Without zeros at the end, so that `7.0` and `7.0.0` are one.
    numbers: Vec<u64>,
    /// A place in [`STAGES`], or past them for a final release.
    stage: usize,
    suffix: Vec<Result<u64, String>>,
    name: String,
}

impl VersionKey {
    pub fn new(name: &str) -> VersionKey {
        let Some((prefix, numbers, suffix)) = split(name) else {
            let (suffix, name) = (pieces(name), name.to_owned());
            return VersionKey { series: None, numbers: Vec::new(), stage: 0, suffix, name };
        };
        let suffix = pieces(suffix);
        let stage = match &suffix[..] {
            // OpenSSL's 1.0.2a follows 1.0.2, and Python's 3.9.0a1 precedes 3.9.0.
            [Err(letter)] if letter.len() == 1 => None,
            [Err(word), ..] => STAGES.iter().position(|stage| stage == word),
            _ => None,
        };
        let (series, stage) = (Some(prefix.to_lowercase()), stage.unwrap_or(STAGES.len()));
        VersionKey { series, numbers, stage, suffix, name: name.to_owned() }
    }

    /// What stands before the version, but for a `v`: `tokio-util-` in `tokio-util-0.7.0`. `None`
    /// if the name holds no version.
    pub fn series(&self) -> Option<&str> {
        self.series.as_deref()
    }

    /// The numbers of the version, without zeros at their end.
    pub fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    /// Whether nothing follows the numbers, but perhaps a word that says just that.
    pub fn is_final(&self) -> bool {
        match &self.suffix[..] {
            [Err(word)] => ["final", "ga", "release", "stable"].contains(&&**word),
            suffix => suffix.is_empty(),
        }
    }
}

/// What precedes the version, its numbers, and what follows. A lone number is a version only if
/// nothing but a `v` precedes it, since it may be a date or a ticket.
fn split(name: &str) -> Option<(&str, Vec<u64>, &str)> {
    name.match_indices(|c: char| c.is_ascii_digit()).find_map(|(start, _)| {
        let prefix = name[..start].strip_suffix(['v', 'V']).unwrap_or(&name[..start]);
        if prefix.ends_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let (first, mut rest) = number(&name[start..])?;
        let separator = rest.chars().next().filter(|c| matches!(c, '.' | '_' | '-'));
        let is_in_word = prefix.ends_with(char::is_alphabetic) && separator != Some('.');
        let mut numbers = vec![first];
        while let Some((next, after)) = separator.and_then(|it| number(rest.strip_prefix(it)?)) {
            numbers.push(next);
            rest = after;
        }
        let is_version = !is_in_word && (numbers.len() > 1 || prefix.is_empty());
        while numbers.pop_if(|last| *last == 0).is_some() {}
        is_version.then_some((prefix, numbers, rest))
    })
}

fn number(text: &str) -> Option<(u64, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// The numbers and the words of a text.
fn pieces(text: &str) -> Vec<Result<u64, String>> {
    let characters: Vec<char> = text.to_lowercase().chars().collect();
    let class = |c: &char| (c.is_ascii_digit(), c.is_alphanumeric());
    let runs = characters.chunk_by(|a, b| class(a) == class(b));
    let words = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter);
    words.map(|word| word.parse().map_err(|_| word)).collect()
}
