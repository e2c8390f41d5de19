//! The history of one function.

use std::collections::BTreeSet;
use std::ops::Range;

use fathom_syntax::Kind;
use fathom_vcs as vcs;
use fathom_vcs::diff::Hunk;
use fathom_vcs::trace::{Step, Trace};

use super::diff::lines;
use super::timeline::IndexedVersions;
use super::view::View;
use super::{Diff, Entry};
use crate::history_data::Fault;
use crate::{Result, Snapshot, Symbol};

/// A part of the history of one function.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionLog {
    /// The function as it is now.
    pub function: Symbol,
    /// The commits asked for, newest first, each with a diff that holds the function's lines only.
    /// An entry's tags are the indexed revisions that have the function as that commit left it.
    pub entries: Vec<(Entry, Diff)>,
    /// Whether older commits changed it too.
    pub has_more: bool,
}

impl Snapshot {
    /// The commits at these places among those that changed the function around a line.
    pub fn function_log(&self, path: &str, line: u32, places: Range<usize>) -> Result<FunctionLog> {
        self.require_lines(path)?;
        let function = self.function_around(path, line)?;
        let view = View::around(self, path)?;
        let (own, text) = (view.checkout.own_path(path), self.text(path)?);
        let range = function.start_line - 1..function.end_line;
        let repository = view.stoppable().in_encoding(self.stated_encoding(path));
        let trace = match Trace::new(&repository, &own, view.revision()?, &text, range) {
            Err(vcs::Error::UnknownPath { .. }) => return Err(self.without_history(path)),
            trace => trace?,
        };
        let is_shown = |step: &vcs::Result<Step>| {
            step.as_ref().map_or(true, |step| view.path_of(&step.entry.path).is_some())
        };
        let mut steps = trace.filter(is_shown);
        let up_to_end = steps.by_ref().take(places.end).collect::<vcs::Result<Vec<_>>>()?;

        let log = view.quick_steps(&own)?;
        let later = repository.renamed_to(&own, None)?;
        let traced = up_to_end.iter().map(|step| &*step.entry.path);
        let names = log.steps.iter().map(vcs::Step::path).chain(traced).chain(later.as_deref());
        let paths = Vec::from_iter(
            BTreeSet::from_iter(names).into_iter().filter_map(|own| view.path_of(own)),
        );
        let versions = IndexedVersions::new(&view, &function, &paths)?;
        let mut entries = Vec::new();
        for step in up_to_end.into_iter().skip(places.start) {
            let tags = versions.holding(&step)?;
            let (entry, diff) = describe(&view, step)?;
            entries.push((Entry { tags, ..entry }, diff));
        }
        // A stop while looking ahead leaves the question open, so there may be more.
        Ok(FunctionLog { function, entries, has_more: steps.next().is_some() })
    }

    fn function_around(&self, path: &str, line: u32) -> Result<Symbol> {
        let holds = |symbol: &Symbol| {
            symbol.kind == Kind::Function.name()
                && (symbol.start_line..=symbol.end_line).contains(&line)
        };
        let around = self.symbols(path)?.into_iter().filter(holds);
        let innermost = around.min_by_key(|symbol| symbol.end_line - symbol.start_line);
        Ok(innermost.ok_or_else(|| Fault::NoFunction { path: path.to_owned(), line })?)
    }
}

fn describe(view: &View<'_>, step: Step) -> Result<(Entry, Diff)> {
    let entry = view.entry(step.entry, true)?;
    let new = lines(&step.new.text, step.new.skipped);
    let cancellation = &view.snapshot.cancellation;
    // What the function was under a hidden path may not show.
    let diff = if entry.change.as_ref().is_some_and(|change| change.old.is_some()) {
        Diff::new(lines(&step.old.text, step.old.skipped), new, &step.hunks, cancellation)
    } else {
        let all = Hunk { old: 0..0, new: 0..new.len() as u32 };
        Diff::new(Vec::new(), new, &[all], cancellation)
    };
    Ok((entry, diff))
}
