//! Between offsets in a file and the lines and columns that callers see.

use std::sync::Arc;

use fathom_resolve::{self as resolve, File, Result};
use fathom_syntax::{Kind, Span};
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
    pub(super) via: Option<resolve::Via>,
}

impl Site {
    pub(super) fn new(span: Span, role: resolve::Role, certainty: Certainty) -> Site {
        Site { span, role, certainty, via: None }
    }

    pub(super) fn call(span: Span, certainty: Certainty) -> Site {
        Site::new(span, resolve::Role::Call, certainty)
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
        let range = self.line_around(self.offset(&Position::new(&self.file.path, number, 1))?);
        Ok(Span::new(range.start, range.end))
    }

    /// From 1.
    pub(super) fn line_number(&self, offset: u32) -> u32 {
        self.lines.line_of(offset as usize) as u32 + 1
    }

    fn line_around(&self, offset: u32) -> std::ops::Range<usize> {
        if self.lines.is_empty() {
            return 0..0;
        }
        self.lines.range(&self.file.text, self.lines.line_of(offset as usize))
    }

    pub(super) fn position(&self, offset: u32) -> Position {
        let column = offset - self.line_around(offset).start as u32 + 1;
        Position::new(&self.file.path, self.line_number(offset), column)
    }

    /// The line of `span`, cut around it if it is long, and where the span lies in that.
    pub(super) fn excerpt(&self, span: Span) -> (String, std::ops::Range<usize>) {
        let (text, mut line) = (&self.file.text, self.line_around(span.start));
        let (start, end) = ((span.start as usize).min(line.end), (span.end as usize).min(line.end));
        if line.len() > LONGEST_LINE {
            let from = start.saturating_sub(LONGEST_LINE / 2).max(line.start);
            let to = (from + LONGEST_LINE).clamp(end, line.end);
            line = text.floor_char_boundary(from)..text.floor_char_boundary(to);
        }
        (text[line.clone()].to_owned(), start - line.start..end - line.start)
    }

    pub(super) fn describe(&self, site: Site) -> Use {
        let (text, range) = self.excerpt(site.span);
        let function = function_around(self.file, site.span).and_then(|it| self.file.symbol(it));
        Use {
            position: self.position(site.span.start),
            text,
            range,
            function: function.map(|function| function.name_in(&self.file.text).to_owned()),
            role: match site.role {
                resolve::Role::Definition => Role::Definition,
                resolve::Role::Declaration => Role::Declaration,
                resolve::Role::Call => Role::Call,
                resolve::Role::Write => Role::Write,
                resolve::Role::Base | resolve::Role::Other => Role::Other,
            },
            certainty: site.certainty,
            via: site.via.map(|resolve::Via { member, table }| {
                let place = |it: resolve::Definition| {
                    (it.name().to_owned(), Page::new(&it.file).position(it.span().start))
                };
                Via { member, table: table.map(place) }
            }),
        }
    }
}

/// The index of the innermost function that holds `span` after its own name.
pub(super) fn function_around(file: &File, span: Span) -> Option<u32> {
    let mut around = file.around(span.start);
    let function = around.find(|(_, it)| it.kind == Kind::Function && it.name.end <= span.start);
    function.map(|(index, _)| index)
}
