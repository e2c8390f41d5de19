//! Between offsets in a file and the lines and columns that callers see.

use std::ops::Range;
use std::sync::Arc;

use fathom_resolve::{self as resolve, File, Result};
use fathom_store::ChunkStart;
use fathom_syntax::{Kind, Span, Symbol};
use fathom_text::LineTable;

use super::{Certainty, Fault, Position, Role, Use, Via};

/// A line is cut to about this many bytes.
const LONGEST_LINE: usize = 400;

/// One place where a name stands, before it is described.
#[derive(Clone)]
pub(super) struct Site {
    pub(super) span: Span,
    pub(super) role: resolve::Role,
    pub(super) certainty: Certainty,
    pub(super) via: Option<Box<resolve::Via>>,
}

impl Site {
    pub(super) fn new(span: Span, role: resolve::Role, certainty: Certainty) -> Site {
        Site { span, role, certainty, via: None }
    }

    pub(super) fn call(span: Span, certainty: Certainty) -> Site {
        Site::new(span, resolve::Role::Call, certainty)
    }

    pub(super) fn shown_role(&self) -> Role {
        match self.role {
            resolve::Role::Definition => Role::Definition,
            resolve::Role::Declaration => Role::Declaration,
            resolve::Role::Call => Role::Call,
            resolve::Role::Write => Role::Write,
            resolve::Role::Base | resolve::Role::Other => Role::Other,
        }
    }
}

/// Some whole lines of a file. Offsets count from the start of the file.
#[derive(Clone, Copy)]
pub(super) struct Lines<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    pub(super) table: &'a LineTable,
    pub(super) start: ChunkStart,
}

impl Lines<'_> {
    fn within(self, offset: u32) -> usize {
        offset.saturating_sub(self.start.offset) as usize
    }

    /// From 1.
    pub(super) fn line_number(self, offset: u32) -> u32 {
        self.start.line + self.table.line_of(self.within(offset)) as u32 + 1
    }

    /// A range of `text`.
    fn line_around(self, offset: u32) -> Range<usize> {
        if self.table.is_empty() {
            return 0..0;
        }
        self.table.range(self.text, self.table.line_of(self.within(offset)))
    }

    pub(super) fn position(self, offset: u32) -> Position {
        let column = self.within(offset) - self.line_around(offset).start + 1;
        Position::new(self.path, self.line_number(offset), column as u32)
    }

    /// The line of `span`, cut around it if it is long, and where the span lies in that.
    pub(super) fn excerpt(self, span: Span) -> (String, Range<usize>) {
        let (text, mut line) = (self.text, self.line_around(span.start));
        let [start, end] = [span.start, span.end].map(|it| self.within(it).min(line.end));
        if line.len() > LONGEST_LINE {
            let from = start.saturating_sub(LONGEST_LINE / 2).max(line.start);
            let to = (from + LONGEST_LINE).clamp(end, line.end);
            line = text.floor_char_boundary(from)..text.floor_char_boundary(to);
        }
        (text[line.clone()].to_owned(), start - line.start..end - line.start)
    }

    /// `holder` is the symbol that holds the site, with its name.
    pub(super) fn describe(self, site: &Site, holder: Option<(&Symbol, &str)>) -> Use {
        let (text, range) = self.excerpt(site.span);
        let is_function =
            |(it, _): &(&Symbol, &str)| it.kind == Kind::Function && it.name.end <= site.span.start;
        Use {
            position: self.position(site.span.start),
            text,
            range,
            function: holder.filter(is_function).map(|(_, name)| name.to_owned()),
            role: site.shown_role(),
            certainty: site.certainty,
            via: site.via.as_deref().map(|resolve::Via { member, table }| {
                let place = |it: &resolve::Definition| {
                    (it.name().to_owned(), Page::new(&it.file).position(it.span().start))
                };
                Via { member: member.clone(), table: table.as_ref().map(place) }
            }),
        }
    }
}

/// A file with its lines.
pub(super) struct Page<'a> {
    file: &'a Arc<File>,
    lines: LineTable,
}

impl<'a> Page<'a> {
    pub(super) fn new(file: &'a Arc<File>) -> Page<'a> {
        Page { file, lines: LineTable::new(&file.text) }
    }

    pub(super) fn lines(&self) -> Lines<'_> {
        let (path, text) = (&self.file.path, &self.file.text);
        Lines { path, text, table: &self.lines, start: ChunkStart::default() }
    }

    pub(super) fn offset(&self, position: &Position) -> Result<u32> {
        let (line, column) = (position.line as usize, position.column as usize);
        if line == 0 || column == 0 {
            return Err(Fault::Zero(position.clone()).into());
        }
        if line > self.lines.len() {
            return Err(Fault::NoLine(position.clone(), self.lines.len()).into());
        }
        let range = self.lines.range(&self.file.text, line - 1);
        // An editor's cursor may stand just after the line.
        if column > range.len() + 1 {
            return Err(Fault::NoColumn(position.clone(), range.len()).into());
        }
        Ok(self.file.text.floor_char_boundary(range.start + column - 1) as u32)
    }

    /// The line with this number, from 1, without its end.
    pub(super) fn line(&self, number: u32) -> Result<Span> {
        let start = self.offset(&Position::new(&self.file.path, number, 1))?;
        let range = self.lines().line_around(start);
        Ok(Span::new(range.start, range.end))
    }

    pub(super) fn position(&self, offset: u32) -> Position {
        self.lines().position(offset)
    }

    pub(super) fn describe(&self, site: Site) -> Use {
        let holder = self.file.holder_of(site.span).and_then(|it| self.file.symbol(it));
        self.lines().describe(&site, holder.map(|it| (it, it.name_in(&self.file.text))))
    }
}
