//! Matches a pattern at one anchor after another, and remembers what it has learnt of the file.
//!
//! Where a hole leads, and where a bracket closes, is worked out once. So without repeated
//! variables the work is linear in the file. With them the problem is NP-complete, and the work is
//! held to a linear budget, past which the search fails.

use std::ops::Range;

use fathom_syntax::Span;
use fathom_text::Case;
use foldhash::HashMap;

use super::tokens::{CodeToken, Direction, Position, TokenReader, token_around};
use super::{Step, Structure, uncovered};
use crate::error::Cause;
use crate::matching::Document;
use crate::matching::matcher::Take;
use crate::{Error, Result};

/// A result is remembered once it has cost this many tokens, which bounds memory and rework alike.
const TOKENS_PER_RECORD: usize = 16;
/// How many results are kept, besides one for each [`TOKENS_PER_RECORD`] bytes of the file.
const LEAST_RECORDS: usize = 1 << 18;
/// How many tokens may be read in a file, besides [`TOKENS_PER_RECORD`] for each of its bytes and
/// each piece of the pattern.
const LEAST_TOKENS: usize = 1 << 22;
const DEEPEST_BRACKETS: usize = 1 << 20;
const TOKENS_BETWEEN_CHECKS: usize = 1024;

/// What one pattern has learnt of one file.
#[derive(Default)]
pub(crate) struct Memo {
    /// Where the match ends if a step's hole may end here or later. The last of the key tells the
    /// bindings apart.
    ends: HashMap<(usize, Position, usize), Option<Position>>,
    /// The far side of the brackets that are entered here; `None` if they are not balanced.
    groups: HashMap<(Position, Direction), Option<Position>>,
    /// The last number that was given to a set of bindings. Zero is for none.
    bindings: usize,
    chunk: usize,
    tokens_read: usize,
    bytes_seen: usize,
    covered: Span,
}

impl Memo {
    /// A file is read once to decide whether it matches and again for its lines.
    pub(super) fn enter_chunk(&mut self, chunk: usize) {
        if std::mem::replace(&mut self.chunk, chunk) >= chunk {
            (self.tokens_read, self.covered) = Default::default();
        }
    }

    fn new_bindings(&mut self) -> usize {
        self.bindings += 1;
        self.bindings
    }
}

/// Why matching ends early.
pub(super) enum Halt {
    /// No more matches are wanted.
    Enough,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// Where matching has come to, or `None` if it fails.
type Reached = Result<Option<Position>, Halt>;

/// A bracket that waits for its partner.
struct OpenBracket {
    inside: Position,
    partner: u8,
    /// How many tokens it would take to pass its content again.
    cost: usize,
}

pub(super) struct Attempt<'a, 't> {
    pattern: &'a Structure,
    document: &'a Document<'a>,
    reader: TokenReader<'a>,
    memo: &'a mut Memo,
    take: Take<'t>,
    /// The tokens that each variable stands for.
    bound: Vec<Range<Position>>,
    /// Where the piece of code with the anchor starts.
    middle_start: Position,
}

impl<'a, 't> Attempt<'a, 't> {
    pub(super) fn new(
        pattern: &'a Structure,
        document: &'a Document<'a>,
        memo: &'a mut Memo,
        take: Take<'t>,
    ) -> Self {
        let (reader, middle_start) = (TokenReader::new(document), Position::default());
        let bound = vec![middle_start..middle_start; pattern.variables];
        Attempt { pattern, document, reader, memo, take, bound, middle_start }
    }

    /// Hands on the match whose anchor is at `anchor`, if there is one.
    pub(super) fn offer(&mut self, anchor: Position) -> Result<(), Halt> {
        let Some(Range { start, end }) = self.match_at(anchor)? else { return Ok(()) };
        let span = Span { start: self.reader.offset(start)?, end: self.reader.offset(end)? };
        let goes_on = (self.take)(uncovered(span, &mut self.memo.covered))?;
        if goes_on { Ok(()) } else { Err(Halt::Enough) }
    }

    fn match_at(&mut self, anchor: Position) -> Result<Option<Range<Position>>, Halt> {
        let Structure { middle, anchor: anchor_in_middle, turn, .. } = self.pattern;
        self.spend()?;
        if self.pattern.stays_in_line {
            self.reader.bounds = Some(self.reader.line(anchor)?);
        }
        // The anchor may lie within a string, or be the second mark of an operator.
        let Some(token) = self.reader.around(anchor, middle.len())? else { return Ok(None) };
        let head = self.reader.text(token.start, anchor)?.trim_start().len();
        let Some(split) = anchor_in_middle.start.checked_sub(head) else { return Ok(None) };
        let Some(end) = self.code(middle, split, token.start, Direction::Forward)? else {
            return Ok(None);
        };
        let Some(start) = self.code(middle, split, token.start, Direction::Backward)? else {
            return Ok(None);
        };
        self.middle_start = start;
        let bindings = self.memo.new_bindings();
        let Some(end) = self.rest(0, end, bindings)? else { return Ok(None) };
        let bindings = self.memo.new_bindings();
        Ok(self.rest(turn + 1, start, bindings)?.map(|start| start..end))
    }

    /// Matches the steps from `index` on, up to the turn or the last.
    fn rest(&mut self, index: usize, at: Position, bindings: usize) -> Reached {
        let (pattern, way) = (self.pattern, self.pattern.direction(index));
        let next = match pattern.steps.get(index) {
            None => return Ok(Some(at)),
            // Only a shared variable lets what precedes the anchor decide among matches.
            Some(Step::Turn) if !pattern.depends_on_bindings[index] => return Ok(Some(at)),
            Some(Step::Turn) => {
                return Ok(self.rest(index + 1, self.middle_start, bindings)?.map(|_| at));
            }
            Some(Step::Ellipsis) => return self.widen(index, at, bindings),
            Some(Step::Hole) => {
                let Some(at) = self.skip(at, way, false)? else { return Ok(None) };
                return self.widen(index, at, bindings);
            }
            Some(&Step::Bind(variable)) => return self.bind(index, variable, at),
            Some(&Step::Repeat(variable)) => self.repeat(variable, at, way)?,
            Some(Step::Code(code)) if way == Direction::Forward => self.code(code, 0, at, way)?,
            Some(Step::Code(code)) => self.code(code, code.len(), at, way)?,
        };
        next.map_or(Ok(None), |at| self.rest(index + 1, at, bindings))
    }

    /// Lets the hole of a step end at `at`, or else as soon after it as the other steps match.
    fn widen(&mut self, index: usize, mut at: Position, bindings: usize) -> Reached {
        let pattern = self.pattern;
        // If the turn has a say, all before it depends on the anchor, which `bindings` tells apart.
        let depends = pattern.depends_on_bindings[index]
            || index < pattern.turn && pattern.depends_on_bindings[pattern.turn];
        let key = |at| (index, at, if depends { bindings } else { 0 });
        let passes_separators = matches!(pattern.steps[index], Step::Ellipsis);
        let (mut records, mut count) = (Vec::new(), 0_usize);
        let end = loop {
            if let Some(&end) = self.memo.ends.get(&key(at)) {
                break end;
            }
            records.extend(count.is_multiple_of(TOKENS_PER_RECORD).then_some(at));
            count += 1;
            if let Some(end) = self.rest(index + 1, at, bindings)? {
                break Some(end);
            }
            match self.skip(at, pattern.direction(index), passes_separators)? {
                Some(next) => at = next,
                None => break None,
            }
        };
        if self.memo.ends.len() > LEAST_RECORDS + self.memo.bytes_seen / TOKENS_PER_RECORD {
            self.memo.ends.clear();
        }
        self.memo.ends.extend(records.into_iter().map(|at| (key(at), end)));
        Ok(end)
    }

    fn bind(&mut self, index: usize, variable: usize, from: Position) -> Reached {
        let mut at = from;
        while let Some(next) = self.skip(at, self.pattern.direction(index), false)? {
            at = next;
            self.bound[variable] = from.min(at)..from.max(at);
            let bindings = self.memo.new_bindings();
            if let Some(end) = self.rest(index + 1, at, bindings)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn repeat(&mut self, variable: usize, mut at: Position, way: Direction) -> Reached {
        let bound = self.bound[variable].clone();
        let mut own = if way == Direction::Forward { bound.start } else { bound.end };
        while let Some(wanted) = self.token(own, way)?
            && bound.contains(&wanted.start)
        {
            let Some(found) = self.token(at, way)? else { return Ok(None) };
            let wanted_text = self.reader.text(wanted.start, wanted.end)?;
            let found_text = self.reader.text(found.start, found.end)?;
            if !self.are_equal(&wanted_text, &found_text) {
                return Ok(None);
            }
            (own, at) = (wanted.beyond(way), found.beyond(way));
        }
        Ok(Some(at))
    }

    /// Matches what lies on one side of `offset` in `code`. The file's tokens say where the
    /// pattern's end, since only its language knows what a string is.
    fn code(&mut self, code: &str, mut offset: usize, mut at: Position, way: Direction) -> Reached {
        loop {
            let Some((before, after)) = code.split_at_checked(offset) else { return Ok(None) };
            let is_forward = way == Direction::Forward;
            let left = if is_forward { after.trim_start() } else { before.trim_end() }.len();
            if left == 0 {
                return Ok(Some(at));
            }
            let Some(token) = self.token(at, way)? else { return Ok(None) };
            let text = self.reader.text(token.start, token.end)?;
            let text = text.trim();
            let Some(spare) = left.checked_sub(text.len()) else { return Ok(None) };
            let start = if is_forward { code.len() - left } else { spare };
            let own = start..start + text.len();
            let is_cut_alike = |attempt: &mut Self| -> Result<bool> {
                let names = attempt.reader.names;
                // Whether `>>` is one token or two depends on what stands around it.
                if token.mark.is_some() {
                    return Ok(
                        matches!(text, ">" | ">>") || token_around(code, start, names) == own
                    );
                }
                Ok(names.is_within(code, own.start)
                    == attempt.reader.is_within_word(token.start)?
                    && names.is_within(code, own.end)
                        == attempt.reader.is_within_word(token.end)?)
            };
            if !code.get(own.clone()).is_some_and(|it| self.are_equal(it, text))
                || !is_cut_alike(self)?
            {
                return Ok(None);
            }
            (offset, at) = (if is_forward { own.end } else { own.start }, token.beyond(way));
        }
    }

    fn are_equal(&self, a: &str, b: &str) -> bool {
        a == b
            || self.pattern.case == Case::Ignore && Case::Ignore.apply(a) == Case::Ignore.apply(b)
    }

    /// Passes one token, or a pair of brackets with all between them.
    fn skip(&mut self, at: Position, way: Direction, passes_separators: bool) -> Reached {
        let Some(token) = self.token(at, way)? else { return Ok(None) };
        match (token.mark, partner(token, way)) {
            (_, Some(partner)) => self.leave_brackets(token.beyond(way), partner, way),
            (Some(b',' | b';'), _) if !passes_separators => Ok(None),
            _ => Ok((!is_bracket(token)).then(|| token.beyond(way))),
        }
    }

    /// Finds the far side of the bracket that ends those entered just before `at`.
    fn leave_brackets(&mut self, mut at: Position, wanted: u8, way: Direction) -> Reached {
        if let Some(&end) = self.memo.groups.get(&(at, way)) {
            return Ok(end);
        }
        let mut open = vec![OpenBracket { inside: at, partner: wanted, cost: 0 }];
        while let Some(innermost) = open.last_mut() {
            innermost.cost += 1;
            let Some(token) = self.token(at, way)? else { break };
            at = token.beyond(way);
            if token.mark == Some(innermost.partner) {
                self.close(&mut open, Some(at), way);
            } else if let Some(partner) = partner(token, way) {
                match self.memo.groups.get(&(at, way)) {
                    Some(&Some(end)) => at = end,
                    Some(None) => break,
                    None if open.len() == DEEPEST_BRACKETS => return Err(self.too_costly()),
                    None => open.push(OpenBracket { inside: at, partner, cost: 0 }),
                }
            } else if is_bracket(token) {
                break;
            }
        }
        let end = open.is_empty().then_some(at);
        while !open.is_empty() {
            self.close(&mut open, None, way);
        }
        Ok(end)
    }

    fn close(&mut self, open: &mut Vec<OpenBracket>, end: Option<Position>, way: Direction) {
        let Some(OpenBracket { inside, cost, .. }) = open.pop() else { return };
        if cost >= TOKENS_PER_RECORD {
            self.memo.groups.insert((inside, way), end);
        } else if let Some(outer) = open.last_mut() {
            outer.cost += cost;
        }
    }

    fn token(&mut self, at: Position, way: Direction) -> Result<Option<CodeToken>, Halt> {
        self.spend()?;
        Ok(self.reader.next(at, way)?)
    }

    /// Counts one token against the budget, and now and then asks whether to go on.
    fn spend(&mut self) -> Result<(), Halt> {
        let memo = &mut *self.memo;
        memo.tokens_read += 1;
        if !memo.tokens_read.is_multiple_of(TOKENS_BETWEEN_CHECKS) {
            return Ok(());
        }
        memo.bytes_seen = memo.bytes_seen.max(self.reader.furthest as usize);
        let per_byte = (self.pattern.steps.len() + 1) * TOKENS_PER_RECORD;
        if memo.tokens_read > LEAST_TOKENS + memo.bytes_seen * per_byte {
            return Err(self.too_costly());
        }
        if (self.take)(None)? { Ok(()) } else { Err(Halt::Enough) }
    }

    fn too_costly(&self) -> Halt {
        Halt::Failed(Cause::CostlyPattern(self.document.path().to_owned()).into())
    }
}

fn is_bracket(token: CodeToken) -> bool {
    token.mark.is_some_and(|mark| b"()[]{}".contains(&mark))
}

/// The bracket that ends what `token` begins, for one who reads in this direction.
fn partner(token: CodeToken, way: Direction) -> Option<u8> {
    let (begins, ends) =
        if way == Direction::Forward { (b"([{", b")]}") } else { (b")]}", b"([{") };
    Some(ends[begins.iter().position(|&bracket| Some(bracket) == token.mark)?])
}
