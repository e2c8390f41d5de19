//! A diff as the rows of a table. Like a file's text, these are too many for a template.

use std::ops::Range;

use askama::Template;
use fathom_engine::history::{Diff, DiffLine, Hunk, Obstacle};

use super::comparison::Comparison;
use super::side::Side;
use crate::pages::markup::push_text;
use crate::pages::visit::Visit;
use crate::pages::wording::Figure;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::pages::history) enum Format {
    SideBySide,
    Unified,
    Text,
    Old,
    New,
}

impl Format {
    pub(super) const ALL: [Format; 5] =
        [Format::SideBySide, Format::Unified, Format::Text, Format::Old, Format::New];

    /// OpenGrok's two names for it, and its label.
    fn names(self) -> [&'static str; 3] {
        match self {
            Format::SideBySide => ["s", "sdiff", "Side by side"],
            Format::Unified => ["u", "udiff", "Unified"],
            Format::Text => ["t", "text", "Patch"],
            Format::Old => ["o", "old", "Old"],
            Format::New => ["n", "new", "New"],
        }
    }

    pub(in crate::pages::history) fn named(name: Option<&str>) -> Option<Format> {
        let name = name?;
        Format::ALL.into_iter().find(|format| format.names()[..2].contains(&name))
    }

    pub(in crate::pages::history) fn letter(self) -> &'static str {
        self.names()[0]
    }

    pub(in crate::pages::history) fn label(self) -> &'static str {
        self.names()[2]
    }
}

/// How much of a diff is shown.
#[derive(Clone, Copy)]
pub(in crate::pages::history) struct Folding {
    /// Fewer unchanged lines in a row are never folded.
    shortest_gap: usize,
    /// The lines that stay beside a change, and at either end of the file.
    at_change: usize,
    at_end: usize,
    /// The table ends once it has this many bytes.
    most_html: usize,
}

impl Folding {
    /// As OpenGrok folds.
    pub(super) const ROOMY: Folding =
        Folding { shortest_gap: 20, at_change: 8, at_end: 8, most_html: 8 << 20 };
    pub(super) const NONE: Folding = Folding { shortest_gap: usize::MAX, ..Folding::ROOMY };
    /// For one diff among several.
    pub(in crate::pages::history) const TIGHT: Folding =
        Folding { shortest_gap: 9, at_change: 3, at_end: 0, most_html: 256 << 10 };
}

#[derive(Template)]
#[template(path = "history/table.html")]
pub(in crate::pages::history) struct Table {
    pub(in crate::pages::history) added: usize,
    pub(in crate::pages::history) removed: usize,
    format: Format,
    rows: String,
    /// Why there are no rows.
    remark: Option<&'static str>,
    /// What differs besides the lines.
    remarks: Vec<String>,
    /// Where the rest is, if the rows end early.
    rest_href: Option<String>,
}

impl Table {
    pub(in crate::pages::history) fn new(
        visit: &Visit,
        comparison: &Comparison,
        diff: &Diff,
        format: Format,
        folding: Folding,
    ) -> Table {
        let remark = match diff.obstacle {
            Some(Obstacle::Binary) => Some("Binary files are not compared."),
            Some(_) => Some("The files are too large to compare."),
            None if diff.old.is_empty() && diff.new.is_empty() => Some("The file is empty."),
            None => diff.hunks.is_empty().then_some("The text is the same."),
        };
        // One empty side is not worth half of the page.
        let is_one_sided = comparison.old.is_none() || comparison.new.is_none();
        let format =
            if is_one_sided && format == Format::SideBySide { Format::Unified } else { format };
        let (mut rows, mut rest_href) = (String::new(), None);
        if remark.is_none() {
            let mut writer = Writer::new(visit, comparison, diff, format, folding);
            writer.all();
            let as_text = [("format", Format::Text.letter())];
            rest_href = writer.is_cut.then(|| comparison.link_with(&visit.links, "diff", &as_text));
            rows = writer.html;
        }
        Table {
            added: diff.hunks.iter().map(|hunk| hunk.new.len()).sum(),
            removed: diff.hunks.iter().map(|hunk| hunk.old.len()).sum(),
            format,
            rows,
            remark,
            remarks: diff.remarks.clone(),
            rest_href,
        }
    }

    pub(in crate::pages::history) fn html_length(&self) -> usize {
        self.rows.len()
    }
}

/// The rows of `count` unchanged lines, from these indexes into the old and the new ones.
pub(super) fn gap(
    visit: &Visit,
    comparison: &Comparison,
    diff: &Diff,
    format: Format,
    first: (usize, usize),
    count: usize,
) -> String {
    let mut writer = Writer::new(visit, comparison, diff, format, Folding::NONE);
    writer.same_rows(first, 0..count);
    writer.html
}

/// What a cell shows.
#[derive(Clone, Copy)]
enum Cell<'a> {
    Removed(&'a DiffLine),
    Added(&'a DiffLine),
    SameAsOld(&'a DiffLine),
    /// With the number that it had before, for the unified format.
    SameAsNew(&'a DiffLine, u32),
    Empty,
}

struct Writer<'a> {
    html: String,
    is_cut: bool,
    visit: &'a Visit,
    comparison: &'a Comparison,
    diff: &'a Diff,
    old: Side,
    new: Side,
    format: Format,
    folding: Folding,
}

impl<'a> Writer<'a> {
    fn new(
        visit: &'a Visit,
        comparison: &'a Comparison,
        diff: &'a Diff,
        format: Format,
        folding: Folding,
    ) -> Writer<'a> {
        let (old, new) = rayon::join(
            || Side::new(visit, comparison.old.as_ref(), &diff.old),
            || Side::new(visit, comparison.new.as_ref(), &diff.new),
        );
        let html = String::new();
        Writer { html, is_cut: false, visit, comparison, diff, old, new, format, folding }
    }

    fn all(&mut self) {
        let Folding { at_change, at_end, .. } = self.folding;
        let (mut next, mut lead) = ((0, 0), at_end);
        for hunk in &self.diff.hunks {
            self.same(next, hunk.new.start.saturating_sub(next.1), lead, at_change);
            self.html.push_str(r#"<tbody class="chunk">"#);
            self.change(hunk);
            self.html.push_str("</tbody>");
            (next, lead) = ((hunk.old.end, hunk.new.end), at_change);
            if self.is_cut {
                return;
            }
        }
        self.same(next, self.diff.new.len().saturating_sub(next.1), lead, at_end);
    }

    /// Unchanged lines, of which many are folded but for `lead` and `trail`.
    fn same(&mut self, first: (usize, usize), count: usize, lead: usize, trail: usize) {
        self.html.push_str("<tbody>");
        if count < self.folding.shortest_gap {
            self.same_rows(first, 0..count);
        } else {
            self.same_rows(first, 0..lead);
            self.html.push_str("</tbody><tbody>");
            self.fold((first.0 + lead, first.1 + lead), count - lead - trail);
            self.html.push_str("</tbody><tbody>");
            self.same_rows(first, count - trail..count);
        }
        self.html.push_str("</tbody>");
    }

    fn same_rows(&mut self, first: (usize, usize), places: Range<usize>) {
        let pairs = self.diff.old.iter().skip(first.0).zip(self.diff.new.iter().skip(first.1));
        for (old, new) in pairs.take(places.end).skip(places.start) {
            let (left, right) = (Cell::SameAsOld(old), Cell::SameAsNew(new, old.number));
            match self.format {
                Format::SideBySide => self.row(&[left, right]),
                Format::Old => self.row(&[left]),
                _ => self.row(&[right]),
            }
        }
    }

    fn fold(&mut self, first: (usize, usize), count: usize) {
        let number = |lines: &[DiffLine], index: usize| {
            lines.get(index).map_or(0, |line| line.number).to_string()
        };
        let (old, new) = (number(&self.diff.old, first.0), number(&self.diff.new, first.1));
        let (links, format) = (&self.visit.links, ("format", self.format.letter()));
        let whole = self.comparison.link_with(links, "diff", &[format, ("full", "1")]);
        let hidden = [format, ("old", &old), ("new", &new), ("count", &count.to_string())];
        let lines = self.comparison.link_with(links, "ui/gap", &hidden);

        let columns = if self.format == Format::SideBySide { 2 } else { 1 };
        self.html += &format!(r#"<tr><td class="gap" colspan="{columns}"><a href=""#);
        push_text(&mut self.html, &whole);
        self.html.push_str(r#"" data-action="unfold" data-lines=""#);
        push_text(&mut self.html, &lines);
        self.html += &format!(r#"">{} unchanged lines hidden</a></td></tr>"#, count.grouped());
    }

    fn change(&mut self, hunk: &Hunk) {
        if self.format == Format::SideBySide {
            // Lines that are one line edited face each other.
            let (mut old, mut new) = (hunk.old.start, hunk.new.start);
            for &(edited, into) in &hunk.pairs {
                self.facing(old..edited, new..into);
                (old, new) = (edited + 1, into + 1);
                self.facing(edited..old, into..new);
            }
            return self.facing(old..hunk.old.end, new..hunk.new.end);
        }
        let (removed, added) = self.lines(hunk.old.clone(), hunk.new.clone());
        let removed = removed.iter().filter(|_| self.format != Format::New).map(Cell::Removed);
        let added = added.iter().filter(|_| self.format != Format::Old).map(Cell::Added);
        for cell in removed.chain(added).collect::<Vec<_>>() {
            self.row(&[cell]);
        }
    }

    fn facing(&mut self, old: Range<usize>, new: Range<usize>) {
        let (removed, added) = self.lines(old, new);
        for place in 0..removed.len().max(added.len()) {
            let left = removed.get(place).map_or(Cell::Empty, Cell::Removed);
            self.row(&[left, added.get(place).map_or(Cell::Empty, Cell::Added)]);
        }
    }

    fn lines(&self, old: Range<usize>, new: Range<usize>) -> (&'a [DiffLine], &'a [DiffLine]) {
        (self.diff.old.get(old).unwrap_or_default(), self.diff.new.get(new).unwrap_or_default())
    }

    fn row(&mut self, cells: &[Cell<'_>]) {
        self.is_cut |= self.html.len() > self.folding.most_html;
        if !self.is_cut {
            self.html.push_str("<tr>");
            cells.iter().for_each(|&cell| self.cell(cell));
            self.html.push_str("</tr>\n");
        }
    }

    /// The element around the number, and the `<br/>`, are what OpenGrok's clients read.
    fn cell(&mut self, cell: Cell<'_>) {
        let (side, line, attribute, tag, class) = match cell {
            Cell::Removed(line) => (&self.old, line, r#" class="deleted""#.into(), "del", "d"),
            Cell::Added(line) => (&self.new, line, r#" class="added""#.into(), "span", "a it"),
            Cell::SameAsOld(line) => (&self.old, line, String::new(), "span", "it"),
            Cell::SameAsNew(line, old) => {
                (&self.new, line, format!(r#" data-old="{old}""#), "span", "it")
            }
            Cell::Empty => return self.html.push_str(r#"<td class="void"></td>"#),
        };
        let (href, number) = (&side.href, line.number);
        self.html += &format!(r#"<td{attribute}><a tabindex="-1" href="{href}#{number}">"#);
        self.html += &format!(r#"<{tag} class="{class}">{number}</{tag}></a>"#);
        side.push_line(&mut self.html, line);
        self.html.push_str("<br/></td>");
    }
}
