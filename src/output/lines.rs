//! Prints the parts of a matching line.

use std::io::{self, Write};
use std::ops::Range;

use fathom_server::json::Line;

use super::{Inert, Output};

/// In a terminal a longer line is cut to this many bytes around its first match.
const WIDEST_LINE: usize = 400;

impl Output {
    pub(crate) fn path(&mut self, path: &str) -> io::Result<()> {
        let style = self.palette.path;
        write!(self, "{style}{}{style:#}", Inert(path))
    }

    pub(crate) fn number(&mut self, number: u32) -> io::Result<()> {
        let style = self.palette.number;
        write!(self, "{style}{number}{style:#}")
    }

    /// The text of a line, with its matches in colour.
    pub(crate) fn text(&mut self, line: &Line) -> io::Result<()> {
        let shown = if self.is_terminal { window(line) } else { 0..line.text.len() };
        let style =
            if line.kind.is_some() { self.palette.definition } else { self.palette.matched };
        let part = |range: Range<usize>| Inert(line.text.get(range).unwrap_or_default());
        if shown.start > 0 {
            self.aside("…")?;
        }
        let mut written = shown.start;
        for &[start, end] in line.ranges.iter().take_while(|[start, _]| *start < shown.end) {
            let end = end.min(shown.end);
            write!(self, "{}{style}{}{style:#}", part(written..start), part(start..end))?;
            written = end;
        }
        write!(self, "{}", part(written..shown.end))?;
        if shown.end < line.text.len() {
            self.aside("…")?;
        }
        Ok(())
    }

    /// ` in f()`, if the line has a scope.
    pub(crate) fn scope(&mut self, line: &Line) -> io::Result<()> {
        line.scope.as_ref().map_or(Ok(()), |scope| self.aside(&format!(" in {scope}()")))
    }

    pub(crate) fn aside(&mut self, text: &str) -> io::Result<()> {
        let style = self.palette.aside;
        write!(self, "{style}{}{style:#}", Inert(text))
    }
}

fn window(line: &Line) -> Range<usize> {
    let first_match = line.ranges.first().map_or(0, |&[start, _]| start);
    let start = first_match
        .saturating_sub(WIDEST_LINE / 4)
        .min(line.text.len().saturating_sub(WIDEST_LINE));
    line.text.floor_char_boundary(start)..line.text.ceil_char_boundary(start + WIDEST_LINE)
}
