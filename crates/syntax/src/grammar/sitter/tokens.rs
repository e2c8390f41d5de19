//! Turns nodes, which nest, into tokens, which do not.

use crate::excerpt::sort_tokens;
use crate::{Class, Span, Token};

/// Flattens nested spans, such as code in a string in code, into disjoint tokens.
#[derive(Default)]
pub(super) struct TokenFlattener {
    /// The end and class of each span that is open at `position`. `None` is code.
    open: Vec<(u32, Option<Class>)>,
    position: u32,
    tokens: Vec<Token>,
}

impl TokenFlattener {
    /// Opens a span, which must start no earlier than the previous one.
    pub(super) fn enter(&mut self, span: Span, class: Option<Class>) {
        self.advance(span.start);
        self.open.push((span.end, class));
    }

    /// Adds a keyword, unless it lies in a comment or a literal.
    pub(super) fn keyword(&mut self, span: Span) {
        self.advance(span.start);
        if self.open.last().is_none_or(|(_, class)| class.is_none()) {
            self.open.push((span.end, Some(Class::Directive)));
        }
    }

    pub(super) fn finish(mut self) -> Vec<Token> {
        self.advance(u32::MAX);
        self.tokens
    }

    fn advance(&mut self, offset: u32) {
        while let Some(&(end, class)) = self.open.last() {
            let span = Span { start: self.position, end: end.min(offset) };
            if span.start < span.end {
                self.tokens.extend(class.map(|class| Token { span, class }));
                self.position = span.end;
            }
            if end > offset {
                break;
            }
            self.open.pop();
        }
        self.position = self.position.max(offset);
    }
}

/// Copies `found` to `tokens`, with a keyword for each reserved word outside comments and literals.
/// Going by the text rather than the tree makes that hold where the parse failed too.
pub(super) fn add_reserved(
    text: &str,
    found: Vec<Token>,
    is_reserved: impl Fn(&str) -> bool,
    tokens: &mut Vec<Token>,
) {
    let add_gap = |tokens: &mut Vec<Token>, start: usize, end: usize| {
        let gap = &text[start..end];
        for word in fathom_text::words(gap).filter(|word| is_reserved(&gap[word.clone()])) {
            let span = Span::new(start + word.start, start + word.end);
            tokens.push(Token { span, class: Class::Keyword });
        }
    };
    let mut position = 0;
    for token in found {
        let (span, written) = (token.span, token.span.of(text));
        let is_left_to_gap = token.class == Class::Directive && is_reserved(written);
        if !written.is_empty() && !is_left_to_gap {
            add_gap(tokens, position, span.start as usize);
            tokens.push(token);
            position = span.end as usize;
        }
    }
    add_gap(tokens, position, text.len());
}

/// Merges two sorted lists. Of two tokens that overlap, the one that starts first stays.
pub(super) fn merge(mut tokens: Vec<Token>, more: Vec<Token>) -> Vec<Token> {
    if !more.is_empty() {
        tokens.extend(more);
        sort_tokens(&mut tokens);
    }
    tokens
}
