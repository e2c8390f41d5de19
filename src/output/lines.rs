//! Prints the parts of a matching line.

use std::io::{self, Write};
use std::ops::Range;

use fathom_request::json::Line;
use indicatif::HumanCount;

use super::{Inert, Output, counted};

/// In a terminal a longer line is cut to this many bytes around its first match.
const WIDEST_LINE: usize = 400;

impl Output {
    pub(crate) fn path(&mut self, path: &str) -> io::Result<()> {
        let (style, path) = (self.palette.path, crate::paths::relative(&self.folder, path));
        write!(self, "{style}{}{style:#}", Inert(&path))
    }

    pub(crate) fn number(&mut self, number: u32) -> io::Result<()> {
        let style = self.palette.number;
        write!(self, "{style}{number}{style:#}")
    }

    /// The width to ask lines to be cut to, if people are to read them.
    pub(crate) fn width(&self) -> Option<usize> {
        self.is_terminal.then_some(WIDEST_LINE)
    }

    /// The text of a line, with its matches in colour.
    pub(crate) fn text(&mut self, line: &Line) -> io::Result<()> {
        if line.cut_before > 0 {
            self.aside("…")?;
        }
        self.marked(&line.text, &line.ranges, line.kind.is_some())?;
        if line.cut_after > 0 {
            self.aside("…")?;
        }
        Ok(())
    }

    /// `text` with these byte ranges in the colour of a match, or in that of a definition.
    pub(crate) fn marked(
        &mut self,
        text: &str,
        ranges: &[[usize; 2]],
        defines: bool,
    ) -> io::Result<()> {
        let style = if defines { self.palette.definition } else { self.palette.matched };
        let part = |range: Range<usize>| Inert(text.get(range).unwrap_or_default());
        let mut written = 0;
        for &[start, end] in ranges {
            write!(self, "{}{style}{}{style:#}", part(written..start), part(start..end))?;
            written = end;
        }
        write!(self, "{}", part(written..text.len()))
    }

    /// `PATH:LINE:COLUMN:`, as editors read it.
    pub(crate) fn position(&mut self, path: &str, line: u32, column: usize) -> io::Result<()> {
        self.path(path)?;
        write!(self, ":{line}:{column}:")
    }

    /// A line of its own.
    pub(crate) fn heading(&mut self, text: &str) -> io::Result<()> {
        let style = self.palette.heading;
        writeln!(self, "{style}{}{style:#}", Inert(text))
    }

    /// Says which of `total` files or commits were `shown`, and how to get the rest.
    pub(crate) fn footer(
        &mut self,
        shown: &Range<usize>,
        total: usize,
        noun: &str,
    ) -> io::Result<()> {
        let [first, last] = [shown.start + 1, shown.end].map(|place| HumanCount(place as u64));
        if shown.is_empty() {
            self.aside(&format!("--offset is past the end, at {}.", counted(total, noun)))?;
            return writeln!(self);
        }
        let next = if shown.end < total {
            format!("--offset {} shows the next, and ", shown.end)
        } else {
            String::new()
        };
        writeln!(self)?;
        self.aside(&format!(
            "{first} to {last} of {}; {next}--limit 0 shows all.",
            counted(total, noun)
        ))?;
        writeln!(self)
    }

    /// ` in f()`, if there is a scope.
    pub(crate) fn scope(&mut self, scope: Option<&str>) -> io::Result<()> {
        scope.map_or(Ok(()), |scope| self.aside(&format!(" in {scope}()")))
    }

    pub(crate) fn aside(&mut self, text: &str) -> io::Result<()> {
        let style = self.palette.aside;
        write!(self, "{style}{}{style:#}", Inert(text))
    }
}
