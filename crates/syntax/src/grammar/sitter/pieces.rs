//! Cuts a file that is too large for one parse into pieces that parse by themselves.
//!
//! The cuts go by indentation, which needs no grammar. Each piece also gets the lines that open
//! and close the blocks around it, so that a method in it is still a member of its class.

use std::ops::Range;

use crate::excerpt::Excerpt;

/// Lines around a piece that are longer than this hold more than the head of a block.
const MAX_HEAD_LENGTH: usize = 1024;

/// A line that is neither blank nor a comment nor a directive.
struct Line {
    start: u32,
    /// Twice its indentation, and one more in a list, since generated tables often have none.
    indentation: u16,
    role: Role,
    follows_gap: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Statement,
    /// A `{` by itself, which belongs to the line before.
    Opener,
    Closer,
    /// Part of an earlier line's statement, such as `} else {`.
    Continuation,
}

/// The pieces of `text`, each with at most `length` bytes of its own.
pub(super) fn cut(text: &str, length: usize) -> impl Iterator<Item = Excerpt> {
    let lines = lines(text);
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start < text.len()).then(|| piece_end(text, &lines, start, length))?;
        Some(piece(text, &lines, std::mem::replace(&mut start, end)..end))
    })
}

fn lines(text: &str) -> Vec<Line> {
    let (mut lines, mut start, mut follows_gap) = (Vec::new(), 0, false);
    let mut follows_comma = false;
    for line in text.split_inclusive('\n') {
        let code = line.trim();
        let is_code =
            !code.is_empty() && !["#", "/", "*", "--"].iter().any(|it| code.starts_with(it));
        if is_code {
            let (role, ends_in_comma) = (role(code), code.ends_with(','));
            let is_listed = role == Role::Statement && (follows_comma || ends_in_comma);
            let depth = 2 * (line.len() - line.trim_start().len()) + usize::from(is_listed);
            let indentation = u16::try_from(depth).unwrap_or(u16::MAX);
            lines.push(Line { start: start as u32, indentation, role, follows_gap });
            follows_comma = ends_in_comma;
        }
        follows_gap = !is_code;
        start += line.len();
    }
    lines
}

fn role(code: &str) -> Role {
    match code.split(|c: char| !c.is_alphanumeric() && c != '_').next() {
        _ if code == "{" => Role::Opener,
        Some("else" | "elsif" | "elseif" | "when" | "rescue" | "ensure" | "catch" | "finally") => {
            Role::Continuation
        }
        Some("end") => Role::Closer,
        _ if !code.starts_with(['}', ')', ']']) => Role::Statement,
        _ if code.ends_with(['{', '(', '[']) => Role::Continuation,
        _ => Role::Closer,
    }
}

fn first_from(lines: &[Line], offset: usize) -> usize {
    lines.partition_point(|line| (line.start as usize) < offset)
}

/// The start of the least indented statement in the second half of the piece.
fn piece_end(text: &str, lines: &[Line], start: usize, length: usize) -> usize {
    let (least, most) = (start + length.div_ceil(2), start + length);
    if most >= text.len() {
        return text.len();
    }
    let candidates = lines[first_from(lines, least)..first_from(lines, most)].iter().rev();
    let statements = candidates.filter(|line| line.role == Role::Statement);
    let best = statements.min_by_key(|line| (line.indentation, !line.follows_gap));
    best.map(|line| line.start as usize).unwrap_or_else(|| {
        let separator = memchr::memrchr2(b';', b',', &text.as_bytes()[least..most]);
        separator.map_or(text.ceil_char_boundary(most), |at| least + at + 1)
    })
}

fn piece(text: &str, lines: &[Line], own: Range<usize>) -> Excerpt {
    let range_of = |line: &Line| {
        let start = line.start as usize;
        let head = &text.as_bytes()[start..text.len().min(start + MAX_HEAD_LENGTH)];
        let end = memchr::memchr(b'\n', head).map(|length| start + length + 1);
        end.or((start + head.len() == text.len()).then_some(text.len())).map(|end| start..end)
    };
    let indentation = |index: usize| lines.get(index).map_or(0, |line| line.indentation);
    let (first, after) = (first_from(lines, own.start), first_from(lines, own.end));

    let (mut heads, mut limit) = (Vec::new(), indentation(first));
    for (index, line) in lines[..first].iter().enumerate().rev() {
        let opens = line.indentation < limit && matches!(line.role, Role::Statement | Role::Opener);
        if opens {
            limit = line.indentation.saturating_add((line.role == Role::Opener).into());
        }
        // PHP is only text until its opening tag.
        if opens || index == 0 && text[line.start as usize..].starts_with("<?") {
            heads.extend(range_of(line).filter(|head| head.end <= own.start));
        }
    }
    let mut excerpt = Excerpt::default();
    heads.into_iter().rev().for_each(|head| excerpt.copy(text, head));
    excerpt.copy(text, own);
    let mut limit = indentation(after);
    for line in &lines[after..] {
        if line.indentation < limit && line.role == Role::Closer {
            limit = line.indentation;
            excerpt.copy(text, range_of(line).unwrap_or_default());
        }
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str, length: usize) -> Vec<String> {
        cut(text, length).map(|piece| piece.text().to_owned()).collect()
    }

    #[test]
    fn a_piece_has_the_blocks_around_it() {
        let text = "class A\n{\n  int a() {\n    x();\n  }\n  int b() {\n    y();\n  }\n}\n";
        let wanted = [
            "class A\n{\n  int a() {\n    x();\n  }\n}\n",
            "class A\n{\n  int b() {\n    y();\n  }\n}\n",
        ];
        assert_eq!(pieces(text, 40), wanted);
    }

    #[test]
    fn rows_are_inside_their_table_without_indentation() {
        let wanted = ["t = [\n1,\n]\n", "t = [\n2,\n3\n]\nu\n"];
        assert_eq!(pieces("t = [\n1,\n2,\n3\n]\nu\n", 12), wanted);
    }

    #[test]
    fn one_long_line_is_cut_after_a_statement() {
        assert_eq!(pieces("a=1;b=2;c=3;", 6), ["a=1;", "b=2;", "c=3;"]);
    }
}
