//! The parts of identifiers: `parse`, `HTTP` and `Request` in `parseHTTPRequest`.

use std::ops::Range;

use fathom_text::{CharClass, classify};

/// Whether a part starts or ends at `offset`, which lies between two characters.
pub(super) fn is_boundary(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    let mut after = after.chars();
    let (Some(left), Some(right)) = (before.chars().next_back(), after.next()) else { return true };
    let has_case = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    if left.is_numeric() && right.is_numeric() {
        false
    } else if !has_case(left) || !has_case(right) {
        !is_spaced_letter(left) || !is_spaced_letter(right)
    } else {
        right.is_uppercase()
            && (left.is_lowercase() || after.next().is_some_and(char::is_lowercase))
    }
}

fn is_spaced_letter(character: char) -> bool {
    classify(character) == CharClass::Word && character != '_' && !character.is_numeric()
}

/// The parts of one word, without its underscores.
pub(super) fn parts(word: &str) -> impl Iterator<Item = Range<usize>> {
    let offsets = word.char_indices().map(|(offset, _)| offset).chain([word.len()]);
    let boundaries = offsets.filter(|&offset| is_boundary(word, offset));
    let parts = boundaries.clone().zip(boundaries.skip(1)).map(|(start, end)| start..end);
    parts.filter(|part| &word[part.clone()] != "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_part_at_capitals_digits_and_underscores() {
        let split = |word: &'static str| Vec::from_iter(parts(word).map(|part| &word[part]));
        assert_eq!(split("parseHTTPRequest"), ["parse", "HTTP", "Request"]);
        assert_eq!(split("__MAX_utf16Größe_"), ["MAX", "utf", "16", "Größe"]);
        assert_eq!(split("שלום"), ["שלום"]);
    }
}
