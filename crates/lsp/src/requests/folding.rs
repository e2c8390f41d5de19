//! What can be folded: definitions, brackets, indented blocks, comments and runs of includes.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use fathom_engine::{Highlighted, MarkKind};
use fathom_text::LineTable;
use serde_json::{Value, json};

use super::symbols::outline;
use crate::context::Context;
use crate::places::Origin;
use crate::protocol::DocumentParams;
use crate::source::if_any;

/// By its first line, the last line and the kind of each fold. Lines count from 0.
#[derive(Default)]
struct Folds(BTreeMap<usize, (usize, Option<&'static str>)>);

impl Folds {
    /// Of those that start on one line, the longest stays.
    fn add(&mut self, first: usize, last: usize, kind: Option<&'static str>) {
        if first < last {
            let known = self.0.entry(first).or_insert((last, kind));
            known.0 = known.0.max(last);
        }
    }

    fn add_runs(
        &mut self,
        file: &Highlighted,
        lines: &LineTable,
        kind: MarkKind,
        name: &'static str,
    ) {
        let mut run: Option<(usize, usize)> = None;
        for mark in file.marks.iter().filter(|mark| mark.kind == kind) {
            let (first, last) =
                (lines.line_of(mark.range.start), lines.line_of(mark.range.end.saturating_sub(1)));
            let before = &file.text[lines.start(first).unwrap_or(0)..mark.range.start];
            if kind == MarkKind::Comment && !before.trim_start().is_empty() {
                continue;
            }
            let start = run.filter(|&(_, end)| first <= end + 1).map_or(first, |(start, _)| start);
            run = Some((start, last));
            self.add(start, last, Some(name));
        }
    }

    fn add_brackets(&mut self, file: &Highlighted, lines: &LineTable) {
        let definition_ends: HashSet<usize> = self.0.values().map(|&(last, _)| last).collect();
        let (mut marks, mut open) = (file.marks.iter().peekable(), Vec::new());
        for (offset, bracket) in file.text.match_indices(['(', ')', '[', ']', '{', '}']) {
            while marks.next_if(|mark| mark.range.end <= offset).is_some() {}
            if marks.peek().is_some_and(|mark| mark.range.contains(&offset)) {
                continue;
            }
            let line = lines.line_of(offset);
            if matches!(bracket, "(" | "[" | "{") {
                open.push(line);
            } else if let Some(first) = open.pop().filter(|&first| first < line)
                && !(bracket == "}" && definition_ends.contains(&line))
            {
                // The line of `} else {` starts the next fold.
                let goes_on =
                    file.text[lines.range(&file.text, line)].trim_end().ends_with(['(', '[', '{']);
                self.add(first, line - usize::from(goes_on), None);
            }
        }
    }

    /// The lines that are indented further than one that ends in a colon.
    fn add_indented(&mut self, text: &str, lines: &LineTable) {
        let (mut open, mut previous) = (Vec::<(usize, usize)>::new(), 0);
        let filled = (0..lines.len()).map(|it| (it, text[lines.range(text, it)].trim_end()));
        for (index, line) in filled.filter(|it| !it.1.is_empty()).chain([(lines.len(), "")]) {
            let indent = line.len() - line.trim_start().len();
            while let Some((first, _)) = open.pop_if(|head| head.1 >= indent) {
                self.add(first, previous, None);
            }
            open.extend(line.ends_with(':').then_some((index, indent)));
            previous = index;
        }
    }
}

pub(super) fn ranges(context: &Context, params: DocumentParams) -> Result<Value> {
    let Some(file) = context.file(&params.text_document.uri) else { return Ok(json!([])) };
    let mut folds = Folds::default();
    for symbol in outline(context, &file)? {
        let [first, last] = [symbol.line, symbol.end_line].map(|it| it.saturating_sub(1) as usize);
        folds.add(first, last, None);
    }
    if let Origin::Local(checkout) = &file.origin
        && let Some(file) =
            if_any(context.local_for(checkout, &file.path)?.snapshot.highlight(&file.path))?
    {
        let lines = LineTable::new(&file.text);
        folds.add_brackets(&file, &lines);
        if matches!(file.file.language, "python" | "cython" | "starlark" | "yaml") {
            folds.add_indented(&file.text, &lines);
        }
        folds.add_runs(&file, &lines, MarkKind::Comment, "comment");
        folds.add_runs(&file, &lines, MarkKind::Include, "imports");
    }
    let range = |(first, (last, kind)): (usize, (usize, Option<&str>))| match kind {
        Some(kind) => json!({ "startLine": first, "endLine": last, "kind": kind }),
        None => json!({ "startLine": first, "endLine": last }),
    };
    Ok(folds.0.into_iter().map(range).collect())
}
