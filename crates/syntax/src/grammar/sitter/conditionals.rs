//! The arms of C#'s `#if`.
//!
//! The grammar reads only the first arm of each, since an arm may cut through a declaration. So a
//! file is parsed several times, each time as a compiler would see it with one choice of arms.

use std::ops::Range;

use crate::{Class, Span, Token};

/// The conditionals of one file.
pub(super) struct Conditionals {
    /// Each `#if`, `#elif`, `#else` and `#endif`, with the line end that it reaches to.
    directives: Vec<Range<usize>>,
    /// In the order of the text, so each comes after the arm around it.
    arms: Vec<Arm>,
}

struct Arm {
    text: Range<usize>,
    /// The first arm of the same conditional.
    first: usize,
    outer: Option<usize>,
    is_read: bool,
}

impl Conditionals {
    pub(super) fn of(text: &str) -> Conditionals {
        let (mut directives, mut arms, mut open) = (Vec::new(), Vec::<Arm>::new(), Vec::new());
        let mut end = 0;
        for line in text.split_inclusive('\n') {
            end += line.len();
            let Some(rest) = line.trim_start().strip_prefix('#') else { continue };
            let word = rest.trim_start().split(|c: char| !c.is_ascii_alphabetic()).next();
            let start = end - rest.len() - 1;
            let first = match word {
                Some("if") => arms.len(),
                Some("elif" | "else" | "endif") => {
                    let Some(ended) = open.pop() else { continue };
                    let ended: &mut Arm = &mut arms[ended];
                    ended.text.end = start;
                    ended.first
                }
                _ => continue,
            };
            directives.push(start..end);
            if word != Some("endif") {
                let outer = open.last().copied();
                open.push(arms.len());
                arms.push(Arm { text: end..text.len(), first, outer, is_read: false });
            }
        }
        Conditionals { directives, arms }
    }

    /// Whether there is any `#elif` or `#else`.
    pub(super) fn have_alternatives(&self) -> bool {
        self.arms.iter().enumerate().any(|(index, arm)| arm.first != index)
    }

    pub(super) fn are_read(&self) -> bool {
        self.arms.iter().all(|arm| arm.is_read)
    }

    /// The text with its directives blanked, and all but one arm of each conditional. Arms that
    /// earlier calls left out are preferred.
    pub(super) fn next_variant(&mut self, text: &str) -> String {
        let mut has_unread: Vec<bool> = self.arms.iter().map(|arm| !arm.is_read).collect();
        let mut chosen: Vec<usize> = (0..self.arms.len()).collect();
        for (index, arm) in self.arms.iter().enumerate().rev() {
            if has_unread[index] {
                chosen[arm.first] = index;
                arm.outer.into_iter().for_each(|outer| has_unread[outer] = true);
            }
        }
        let mut bytes = text.as_bytes().to_vec();
        let mut blank = |range: &Range<usize>| {
            bytes[range.clone()].iter_mut().filter(|it| **it != b'\n').for_each(|it| *it = b' ');
        };
        self.directives.iter().for_each(&mut blank);
        let mut blanked_end = None;
        for (index, arm) in self.arms.iter_mut().enumerate() {
            if blanked_end.is_some_and(|end| arm.text.start <= end) {
                continue;
            }
            if chosen[arm.first] == index {
                arm.is_read = true;
            } else {
                blank(&arm.text);
                blanked_end = Some(arm.text.end);
            }
        }
        String::from_utf8(bytes).unwrap_or_default()
    }

    /// A token for the word of each directive, and one for a comment after it.
    pub(super) fn tokens(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        for range in &self.directives {
            let line = text[range.clone()].trim_end();
            let rest = line[1..].trim_start().trim_start_matches(|c: char| c.is_ascii_alphabetic());
            let end = range.start + line.len();
            tokens.push(Token {
                span: Span::new(range.start, end - rest.len()),
                class: Class::Directive,
            });
            let comment = line.find("//").map(|at| Span::new(range.start + at, end));
            tokens.extend(comment.map(|span| Token { span, class: Class::Comment }));
        }
        tokens
    }
}
