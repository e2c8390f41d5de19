//! The lines of one side of a diff as HTML, in the colours of their syntax.

use fathom_engine::history::{DiffLine, Version};
use fathom_engine::{Highlighted, Mark};
use fathom_text::LineTable;

use crate::pages::markup::push_coloured;
use crate::pages::visit::Visit;

/// A longer file is not analysed for its colours.
const MOST_COLOURED_TEXT: usize = 1 << 20;
const LONGEST_COLOURED_LINE: usize = 4096;

#[derive(Default)]
pub(super) struct Side {
    /// The page of the file.
    pub(super) href: String,
    colours: Option<(Highlighted, LineTable)>,
}

impl Side {
    pub(super) fn new(visit: &Visit, version: Option<&Version>, lines: &[DiffLine]) -> Side {
        let Some(Version { path, revision, .. }) = version else { return Side::default() };
        let length: usize = lines.iter().map(|line| line.text.len()).sum();
        let analyse = || {
            let file = visit.view(revision.as_deref(), path).ok()?.highlight(path).ok()?;
            let table = LineTable::new(&file.text);
            Some((file, table))
        };
        Side {
            href: visit.links.at(revision.as_deref()).file(path),
            colours: (1..=MOST_COLOURED_TEXT).contains(&length).then(analyse).flatten(),
        }
    }

    /// Appends a line, with its changed words marked.
    pub(super) fn push_line(&self, html: &mut String, line: &DiffLine) {
        let (start, marks) = self.marks_of(line).unwrap_or_default();
        let push = |html: &mut String, part| push_coloured(html, &line.text, part, start, marks);
        let mut done = 0;
        for word in &line.words {
            push(html, done..word.start);
            html.push_str("<mark>");
            push(html, word.clone());
            html.push_str("</mark>");
            done = word.end;
        }
        push(html, done..line.text.len());
    }

    /// Where a line starts in its file, and the marks that touch it.
    fn marks_of(&self, line: &DiffLine) -> Option<(usize, &[Mark])> {
        let (file, table) = self.colours.as_ref()?;
        let start = table.start((line.number as usize).checked_sub(1)?)?;
        let end = start + line.text.len();
        // The text of an archive or a manual page is not the one that was compared.
        if line.text.len() > LONGEST_COLOURED_LINE || file.text.get(start..end)? != line.text {
            return None;
        }
        let rest = &file.marks[file.marks.partition_point(|mark| mark.range.end <= start)..];
        Some((start, &rest[..rest.partition_point(|mark| mark.range.start < end)]))
    }
}
