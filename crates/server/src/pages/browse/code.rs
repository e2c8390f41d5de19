//! The text of a file as HTML.
//!
//! A large file has 100,000 identifiers, so this writes terse markup straight into one buffer; a
//! template would spend its time on white space and calls. `code.css` says what the tags mean.

use std::fmt::{self, Write};
use std::ops::Range;

use fathom_engine::{File, Mark, MarkKind, Part, Snapshot, Symbol};
use fathom_text::{IndexPath, LineTable};
use foldhash::HashMap;

use super::symbols::{self, Targets};
use crate::pages::LINES_PER_RUN;
use crate::pages::history::BlameGutter;
use crate::pages::links::{Links, encoded, term};
use crate::pages::markup::{colour_tags, first_url, push_text};
use crate::pages::visit::Visit;

/// Past this many bytes a line goes on as plain text, in pieces that are laid out one by one.
const PIECE_LENGTH: usize = 4096;
/// Once the HTML is this long, the remaining lines are plain text.
const MOST_MARKED_HTML: usize = 24 << 20;
/// No browser is happy with more of a file than this.
pub(super) const MOST_TEXT: usize = 24 << 20;
pub(super) const MOST_LINES: u32 = 300_000;
/// A browser that runs scripts parses the lines of a longer file only as `runs.js` asks for them.
const MOST_UNDEFERRED_LINES: u32 = 3000;
const LONGEST_SIGNATURE: usize = 400;

/// Writes the parts of a file, one after the other.
pub(super) struct CodeWriter {
    snapshot: Snapshot,
    links: Links,
    folder: String,
    /// What keeps a search link to the file's project and revision.
    within: String,
    strip: Option<BlameGutter>,
    targets: Targets,
    /// The number of the page's last line.
    last_line: u32,
    /// Whether the runs after the first go in `<noscript>`, which is mere text where scripts run.
    defers: bool,
    /// What ends the run that is being written.
    run_end: &'static str,
    /// How many symbols, and how many bytes of HTML, the earlier parts have.
    symbol_count: usize,
    written: usize,
}

impl CodeWriter {
    pub(super) fn new(
        visit: &Visit,
        snapshot: &Snapshot,
        file: &File,
        targets: Targets,
        strip: Option<BlameGutter>,
        last_line: u32,
    ) -> CodeWriter {
        let project = (visit.projects.len() > 1).then_some(("project", file.project.as_str()));
        let revision = visit.links.searched_revision().map(|name| ("r", name));
        let parameter = |(name, value)| format!("&amp;{name}={}", encoded(value));
        CodeWriter {
            snapshot: snapshot.clone(),
            links: visit.links.clone(),
            folder: file.path.folder().to_owned(),
            within: project.into_iter().chain(revision).map(parameter).collect(),
            strip,
            targets,
            last_line,
            defers: last_line > MOST_UNDEFERRED_LINES && visit.is_browser(),
            run_end: "",
            symbol_count: 0,
            written: 0,
        }
    }

    pub(super) fn shows(&self, part: &Part) -> bool {
        part.first_line <= self.last_line
    }

    /// Ends the run that is being written, if there is one.
    pub(super) fn end_run(&mut self, html: &mut String) {
        html.push_str(std::mem::take(&mut self.run_end));
    }

    /// Appends the next part to `html`.
    pub(super) fn write(&mut self, part: &Part, html: &mut String) -> fmt::Result {
        let (table, start) = (LineTable::new(&part.text), html.len());
        html.reserve(part.text.len() + table.len() * 64 + part.marks.len() * 24);
        let numbers = part.first_line..=self.last_line;
        let mut writer = Writer {
            marked_end: (start + MOST_MARKED_HTML).saturating_sub(self.written),
            html,
            code: self,
            part,
            marks: &part.marks,
            scope_ends: symbols::scope_ends(&part.symbols),
            number: 0,
        };
        for (number, index) in numbers.zip(0..table.len()) {
            writer.line_in_run(number, table.range(&part.text, index))?;
        }
        self.symbol_count += part.symbols.len();
        self.written += html.len() - start;
        Ok(())
    }
}

/// Writes one part.
struct Writer<'a> {
    html: &'a mut String,
    /// Lines that start after so many bytes of `html` are plain text.
    marked_end: usize,
    code: &'a mut CodeWriter,
    part: &'a Part,
    /// The marks that do not end before the present line.
    marks: &'a [Mark],
    scope_ends: HashMap<u32, u32>,
    /// The number of the present line.
    number: u32,
}

impl<'a> Writer<'a> {
    fn line_in_run(&mut self, number: u32, line: Range<usize>) -> fmt::Result {
        self.number = number;
        if number as usize % LINES_PER_RUN == 1 {
            let (start, end) = match self.code.defers && number > 1 {
                true => (r#"<div class="deferred"><noscript>"#, "</noscript></div>"),
                false => ("<div>", "</div>"),
            };
            self.html.push_str(start);
            self.code.run_end = end;
        }
        self.line(line)?;
        if (number as usize).is_multiple_of(LINES_PER_RUN) || number == self.code.last_line {
            self.code.end_run(self.html);
        }
        Ok(())
    }

    fn line(&mut self, line: Range<usize>) -> fmt::Result {
        let passed = self.marks.iter().take_while(|mark| mark.range.end <= line.start).count();
        self.marks = &self.marks[passed..];
        let marked_end =
            line.end.min(self.part.text.floor_char_boundary(line.start + PIECE_LENGTH));
        let may_mark = self.html.len() < self.marked_end;
        let count = self.marks.iter().take_while(|mark| may_mark && mark.range.start < marked_end);
        let marks = &self.marks[..count.count()];

        self.signature(marks);
        let (number, class) =
            (self.number, if self.number.is_multiple_of(10) { "hl" } else { "l" });
        match self.scope_ends.get(&number) {
            Some(end) => write!(self.html, r#"<div data-end="{end}">"#)?,
            None => self.html.push_str("<div>"),
        }
        let mut digits = itoa::Buffer::new();
        let digits = digits.format(number);
        self.html.extend([r#"<a class=""#, class, r#"" name=""#, digits, r##"" href="#"##, digits]);
        self.html.extend([r#"">"#, digits, "</a>"]);
        if let Some(strip) = self.code.strip.as_ref().filter(|_| may_mark) {
            self.html.push_str(strip.beside(number));
        }

        let mut done = line.start;
        for mark in marks {
            let shown = mark.range.start.max(done)..mark.range.end.min(marked_end);
            if !shown.is_empty() {
                push_text(self.html, self.part.text.get(done..shown.start).unwrap_or_default());
                done = shown.end;
                self.mark(mark.kind, shown)?;
            }
        }
        self.prose(self.text(done..marked_end))?;
        self.pieces(self.text(marked_end..line.end));
        // Browsers would leave an empty element out of copied text.
        self.html.write_str(if line.is_empty() { "<br></div>\n" } else { "</div>\n" })
    }

    fn text(&self, range: Range<usize>) -> &'a str {
        self.part.text.get(range).unwrap_or_default()
    }

    fn symbol(&self, kind: MarkKind) -> Option<&'a Symbol> {
        let MarkKind::Definition(index) = kind else { return None };
        self.part.symbols.get(index)
    }

    fn mark(&mut self, kind: MarkKind, range: Range<usize>) -> fmt::Result {
        let text = self.text(range.clone());
        if let (MarkKind::Definition(index), Some(symbol)) = (kind, self.symbol(kind)) {
            return self.definition(symbol, self.code.symbol_count + index, text);
        }
        if kind == MarkKind::Identifier {
            return self.identifier(text, self.text(0..range.start));
        }
        let (open, close) = colour_tags(kind);
        self.html.push_str(open);
        if kind == MarkKind::Include { self.include(text) } else { self.prose(text) }?;
        self.html.write_str(close)
    }

    fn identifier(&mut self, name: &str, before: &str) -> fmt::Result {
        let is_qualified = [".", "->", "::"].iter().any(|mark| before.ends_with(mark));
        let line = if is_qualified { None } else { self.code.targets.find(name, self.number) };
        self.html.push_str("<a");
        match line {
            Some(line) => self.line_link(line),
            None => self.search_link("defs", name)?,
        }
        self.end_link(name)
    }

    fn definition(&mut self, symbol: &Symbol, index: usize, written: &str) -> fmt::Result {
        self.code.targets.pass(symbol);
        self.html.push_str("<a");
        if symbols::is_declaration(symbol) {
            self.search_link("defs", &symbol.name)?;
        } else if symbols::is_local(symbol) {
            self.line_link(self.number);
        } else {
            let class = symbols::class_of(symbol.kind);
            write!(
                self.html,
                r#" class="{class} intelliWindow-symbol" data-definition-place="def""#
            )?;
            self.search_link("refs", &symbol.name)?;
        }
        if self.code.targets.is_anchor(symbol, index) {
            self.html.push_str(r#" name=""#);
            push_text(self.html, &symbol.name);
            self.html.push('"');
        }
        self.end_link(written)
    }

    /// A link to the included file: the one beside this if there is one, or else a search of all projects.
    fn include(&mut self, written: &str) -> fmt::Result {
        let name = written.trim_matches(['"', '\'', '<', '>']);
        let beside = self.code.folder.resolve(name);
        let href = match beside.filter(|path| self.code.snapshot.file(path).is_ok()) {
            Some(path) => self.code.links.file(&path),
            None => {
                let path = term(name.trim_start_matches(['.', '/']));
                self.code.links.page("s", [("path", &*path), ("searchall", "true")])
            }
        };
        self.html.push_str(r#"<a href=""#);
        push_text(self.html, &href);
        self.html.push('"');
        self.end_link(written)
    }

    fn line_link(&mut self, line: u32) {
        self.html.extend([r##" href="#"##, itoa::Buffer::new().format(line), "\""]);
    }

    fn search_link(&mut self, field: &str, name: &str) -> fmt::Result {
        for part in [r#" href=""#, &self.code.links.base, "/s?", field, "="] {
            self.html.push_str(part);
        }
        self.html.extend(encoded(&term(name)));
        self.html.push_str(&self.code.within);
        self.html.write_char('"')
    }

    fn end_link(&mut self, text: &str) -> fmt::Result {
        self.html.push('>');
        push_text(self.html, text);
        self.html.write_str("</a>")
    }

    /// Text in which URLs are links.
    fn prose(&mut self, mut text: &str) -> fmt::Result {
        while let Some(url) = first_url(text) {
            push_text(self.html, &text[..url.start]);
            self.html.push_str(r#"<a class="url" rel="nofollow" href=""#);
            push_text(self.html, &text[url.clone()]);
            self.html.push('"');
            self.end_link(&text[url.clone()])?;
            text = &text[url.end..];
        }
        push_text(self.html, text);
        Ok(())
    }

    fn pieces(&mut self, mut rest: &str) {
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_LENGTH));
            self.html.push_str(r#"<span class="piece">"#);
            push_text(self.html, piece);
            self.html.push_str("</span>");
        }
    }

    /// The parameters of a function that this line defines, unseen, where OpenGrok's clients look.
    fn signature(&mut self, marks: &[Mark]) {
        let is_function =
            |mark: &&Mark| self.symbol(mark.kind).is_some_and(|s| s.kind == "function");
        let Some(name) = marks.iter().find(is_function) else { return };
        let after_name = self.text(name.range.end..self.part.text.len());
        let after_name = &after_name[..after_name.floor_char_boundary(LONGEST_SIGNATURE)];
        let is_at_end = self.part.text.len() < name.range.end + LONGEST_SIGNATURE;
        let after_name = [after_name, if is_at_end { &self.part.lookahead } else { "" }].concat();
        let Some(list) = parameter_list(&after_name) else { return };
        self.html.push_str("<span class='scope-signature'>");
        push_text(self.html, &list.split_whitespace().collect::<Vec<_>>().join(" "));
        self.html.push_str("</span>");
    }
}

/// The parentheses that `text` starts with, and all between them.
fn parameter_list(text: &str) -> Option<&str> {
    let text = text[..text.floor_char_boundary(LONGEST_SIGNATURE)].trim_start();
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth <= 0
    })?;
    text.starts_with('(').then(|| &text[..=end])
}
