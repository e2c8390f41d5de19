//! Takes off what comes along with copied code: line numbers, the marks of diffs and mail, fences.

use crate::places::location::split_number;

const DIFF_HEADERS: [&str; 6] = ["diff ", "index ", "--- ", "+++ ", "@@", "\\ No newline"];

/// A part of a diff, or other code.
pub(in crate::places) struct Hunk<'a> {
    /// The path that the diff gives for it.
    pub(in crate::places) path: Option<&'a str>,
    /// With its `@@` line.
    pub(in crate::places) text: String,
}

/// Empty if `text` is no diff.
pub(in crate::places) fn hunks(text: &str) -> Vec<Hunk<'_>> {
    let (mut hunks, mut is_in_hunk, mut path) = (Vec::new(), false, None);
    for line in text.lines() {
        path = line.strip_prefix("+++ ").and_then(|rest| rest.split('\t').next()).or(path);
        if line.starts_with("@@ -") {
            hunks.push(Hunk { path, text: String::new() });
            is_in_hunk = true;
        }
        is_in_hunk &= !line.starts_with("diff ") && line != "-- ";
        if let Some(hunk) = hunks.last_mut().filter(|_| is_in_hunk) {
            hunk.text.extend([line, "\n"]);
        }
    }
    hunks
}

/// The texts that the source may hold, each once: first `text` itself, and then what is left of it
/// without its margin. A diff gives its new side and its old one.
pub(super) fn readings(text: &str) -> Vec<String> {
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let mut lines: Vec<&str> =
        text.lines().filter(|it| !it.trim().is_empty() && !is_fence(it)).collect();
    while !lines.is_empty() && lines.iter().all(|line| line.starts_with('>')) {
        for line in &mut lines {
            *line = line[1..].strip_prefix(' ').unwrap_or(&line[1..]);
        }
    }
    let is_alone = lines.len() == 1;
    let numbered: Vec<&str> = lines.iter().filter_map(|it| without_number(it, is_alone)).collect();
    if numbered.len() * 3 >= lines.len() && numbered.len() >= lines.len().min(2)
        || lines.iter().any(|line| line.trim_start().starts_with("| ") && line.contains('^'))
    {
        lines = numbered;
    }
    let is_diff = lines.iter().any(|line| line.starts_with(['+', '-']));
    let side = |other: char| {
        let is_header = |line: &str| DIFF_HEADERS.iter().any(|header| line.starts_with(header));
        let kept =
            lines.iter().filter(|line| !is_diff || !line.starts_with(other) && !is_header(line));
        let kept = kept.map(|line| line.strip_prefix(['+', '-']).unwrap_or(line));
        without_ellipses(&kept.collect::<Vec<_>>().join("\n")).to_owned()
    };
    let mut readings = vec![text.trim().to_owned()];
    for side in [side('-'), side('+')] {
        let is_same = |other: &String| other.split_whitespace().eq(side.split_whitespace());
        if !side.is_empty() && !readings.iter().any(is_same) {
            readings.push(side);
        }
    }
    readings
}

fn without_ellipses(text: &str) -> &str {
    let text = text.trim();
    let text = text.strip_prefix('`').and_then(|it| it.strip_suffix('`')).unwrap_or(text);
    let ellipses = ["[...]", "...", "…"];
    let text = ellipses.iter().find_map(|it| text.strip_prefix(it)).unwrap_or(text);
    ellipses.iter().find_map(|it| text.strip_suffix(it)).unwrap_or(text).trim()
}

/// What follows the line number that an editor, grep, a compiler, a debugger or blame has put in
/// front. Among several numbered lines, the code may follow the number directly.
fn without_number(line: &str, is_alone: bool) -> Option<&str> {
    let start = line.trim_start_matches([' ', '\t', '>', '-', '=', '^', '→']);
    let first_word = start.split(char::is_whitespace).next().unwrap_or_default();
    if first_word.len() >= 7 && first_word.bytes().all(|it| it.is_ascii_hexdigit()) {
        let ends_blame =
            |&(at, _): &(usize, &str)| start[..at].ends_with(|it: char| it.is_ascii_digit());
        return start.match_indices(')').find(ends_blame).map(|(at, _)| &start[at + 1..]);
    }
    if let Some((_, rest)) = split_number(start) {
        let barred = rest.trim_start().strip_prefix(['|', '│', '→']);
        let marked = barred.or_else(|| rest.strip_prefix([':', '-', '.', '\t', ' ']));
        return marked.or((!is_alone).then_some(rest));
    }
    // grep writes `path:12:` before a match, and `path-12-` before its context.
    first_word.match_indices([':', '-']).find_map(|(at, mark)| {
        let (_, rest) = split_number(&start[at + 1..])?;
        rest.strip_prefix(mark).filter(|_| first_word[..at].contains(['.', '/']))
    })
}

#[cfg(test)]
mod tests {
    use super::readings;

    #[test]
    fn a_margin_is_taken_off() {
        for (pasted, sides) in [
            ("  12\ta = 1;\n  13\tb();", &["a = 1; b();"][..]),
            ("12a = 1;\n13b();", &["a = 1; b();"]),
            ("src/a.c-11-a = 1;\nsrc/a.c:12:b();", &["a = 1; b();"]),
            ("  12 |   a = 1;\n     |   ^~~", &["a = 1;"]),
            ("3f2a9c1d (Kim 2020-01-02 12) b(1);", &["b(1);"]),
            ("> > @@ -1 +1 @@\n> >  a();\n> > -b();\n> > +c();", &["a(); c();", "a(); b();"]),
            ("```c\nif (a && lon...\n```", &["if (a && lon"]),
            ("a = 1;\nb();", &[]),
        ] {
            let spaced = |text: &String| text.split_whitespace().collect::<Vec<_>>().join(" ");
            assert_eq!(readings(pasted)[1..].iter().map(spaced).collect::<Vec<_>>(), sides);
        }
    }
}
