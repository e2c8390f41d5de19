//! ripgrep's matcher, with its Unicode form compiled on first need.
//!
//! Compiling one class such as `\w` takes as long as a whole search with an index does, and nearly
//! all the lines that such a search reads are ASCII.

use std::sync::{Arc, OnceLock};

use grep_matcher::{ByteSet, LineMatchKind, LineTerminator, Match, Matcher, NoError};
use grep_regex::{Error, RegexCaptures, RegexMatcher, RegexMatcherBuilder};

/// Patterns of up to this many bytes, with no counts, surely compile within the default limits.
const SHORT: usize = 256;

#[derive(Clone)]
pub(super) struct LazyMatcher {
    /// Right for ASCII only, if there is a `unicode` form.
    first: RegexMatcher,
    unicode: Option<Arc<Deferred>>,
}

struct Deferred {
    builder: RegexMatcherBuilder,
    patterns: Vec<String>,
    compiled: OnceLock<RegexMatcher>,
}

impl LazyMatcher {
    /// `may_defer` says that matches lie within lines, that Unicode is on, and that no limit is set.
    pub(super) fn new(
        builder: RegexMatcherBuilder,
        patterns: &[String],
        may_defer: bool,
    ) -> Result<LazyMatcher, Error> {
        let all = patterns.concat();
        let has_any = |parts: &[&str]| parts.iter().any(|part| all.contains(part));
        // Without these, a pattern means the same on ASCII text whether Unicode is on or off.
        let is_simple = all.is_ascii() && !has_any(&["{", r"\x", r"\u", r"\U"]);
        if may_defer
            && is_simple
            && all.len() <= SHORT
            && has_any(&[r"\w", r"\W", r"\d", r"\D"])
            && let Ok(first) = builder.clone().unicode(false).build_many(patterns)
        {
            let deferred =
                Deferred { builder, patterns: patterns.into(), compiled: OnceLock::new() };
            return Ok(LazyMatcher { first, unicode: Some(Arc::new(deferred)) });
        }
        Ok(LazyMatcher { first: builder.build_many(patterns)?, unicode: None })
    }

    /// The form that needs no look at the text, if there is one yet.
    fn general(&self) -> Option<&RegexMatcher> {
        self.unicode.as_ref().map_or(Some(&self.first), |deferred| deferred.compiled.get())
    }

    /// The form that is right for `text` from `start` on. A word boundary looks one byte back.
    fn for_text(&self, text: &[u8], start: usize) -> &RegexMatcher {
        let is_ascii = || text.get(start.saturating_sub(1)..).is_none_or(<[u8]>::is_ascii);
        self.general().unwrap_or_else(|| match &self.unicode {
            Some(deferred) if !is_ascii() => deferred.compiled.get_or_init(|| {
                let compiled = deferred.builder.build_many(&deferred.patterns);
                // Only a size limit could fail it.
                compiled.unwrap_or_else(|_| self.first.clone())
            }),
            _ => &self.first,
        })
    }
}

/// Both forms have the same groups, and neither matches a line end.
impl Matcher for LazyMatcher {
    type Captures = RegexCaptures;
    type Error = NoError;

    fn find_at(&self, text: &[u8], start: usize) -> Result<Option<Match>, NoError> {
        self.for_text(text, start).find_at(text, start)
    }

    fn shortest_match_at(&self, text: &[u8], start: usize) -> Result<Option<usize>, NoError> {
        self.for_text(text, start).shortest_match_at(text, start)
    }

    fn captures_at(
        &self,
        text: &[u8],
        start: usize,
        captures: &mut RegexCaptures,
    ) -> Result<bool, NoError> {
        self.for_text(text, start).captures_at(text, start, captures)
    }

    /// `text` is many lines, of which only those up to the first that is found need to be ASCII.
    fn find_candidate_line(&self, text: &[u8]) -> Result<Option<LineMatchKind>, NoError> {
        if let Some(matcher) = self.general() {
            return matcher.find_candidate_line(text);
        }
        let found = self.first.find_candidate_line(text)?;
        let end =
            found.and_then(|(LineMatchKind::Confirmed(at) | LineMatchKind::Candidate(at))| {
                Some(at + text.get(at..)?.iter().position(|&byte| byte == b'\n')?)
            });
        let passed = &text[..end.unwrap_or(text.len())];
        if passed.is_ascii() {
            Ok(found)
        } else {
            self.for_text(passed, 0).find_candidate_line(text)
        }
    }

    fn new_captures(&self) -> Result<RegexCaptures, NoError> {
        self.first.new_captures()
    }

    fn capture_count(&self) -> usize {
        self.first.capture_count()
    }

    fn capture_index(&self, name: &str) -> Option<usize> {
        self.first.capture_index(name)
    }

    fn non_matching_bytes(&self) -> Option<&ByteSet> {
        self.first.non_matching_bytes()
    }

    fn line_terminator(&self) -> Option<LineTerminator> {
        self.first.line_terminator()
    }
}
