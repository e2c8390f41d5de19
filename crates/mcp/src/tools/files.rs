//! `read`, `outline` and `list`.

use std::ops::RangeInclusive;

use fathom_engine::navigation::{Meaning, Position};
use fathom_engine::{FolderEntry, Snapshot, Symbol};
use fathom_request::{Budget, Failure, find, index_path, searchable};
use fathom_text::IndexPath;
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::{Outcome, Tool};
use crate::passage::Passage;
use crate::reply::{Reply, Row, counted, excerpt, listed};

/// More definitions than fit an answer.
const MOST_ROWS: usize = 4000;

/// Read numbered lines of a file, or one definition by its name: give `path`, `name` or both.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Read {
    /// The file.
    path: Option<String>,
    /// A function, class or other definition, such as `parse` or `Parser::parse`.
    name: Option<String>,
    /// The first line; with `name`, a line of the definition that is meant.
    line: Option<u32>,
    /// The last line.
    end_line: Option<u32>,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Read {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let (name, rev) = (self.name.as_deref(), self.rev.as_deref());
        let (view, path, wanted) = match (&self.path, name) {
            (Some(path), _) => {
                let (view, path) = find(snapshot, path, rev)?;
                let wanted = lines_meant(&view, &path, name, self.line, self.end_line)?;
                (view, path, wanted)
            }
            (None, Some(name)) => {
                let view = searchable(snapshot, rev)?;
                let Meaning { target, others, .. } =
                    view.meaning(name, &budget.navigation_options())?;
                let others = others.iter().filter(|other| !other.is_declaration).count();
                if others > 0 {
                    reply
                        .say(format_args!("`goto` lists {}.", counted(others, "other definition")));
                }
                let Position { path, .. } = target.position;
                (view, path, target.start_line..=target.end_line)
            }
            (None, None) => return Err(Failure::bad_request("give `path`, `name` or both")),
        };
        let passage = Passage::read(&view, &path, &wanted)?;
        reply.say(format_args!("{path}, {}", counted(passage.line_count, "line")));
        reply.range(&path, &passage, |number, text| Row::new(format!("{number}: {text}")));
        Ok(())
    }
}

/// The lines of the definition of `name` or, without one, those from `line` to `end_line`.
pub(super) fn lines_meant(
    view: &Snapshot,
    path: &str,
    name: Option<&str>,
    line: Option<u32>,
    end_line: Option<u32>,
) -> Result<RangeInclusive<u32>, Failure> {
    let Some(name) = name else { return Ok(line.unwrap_or(1)..=end_line.unwrap_or(u32::MAX)) };
    let symbol = view.symbol_named(path, name, line)?;
    Ok(symbol.start_line..=symbol.end_line)
}

/// List the definitions of one file with their line ranges, without locals. Far shorter than the
/// file.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Outline {
    /// The file.
    path: String,
    /// Definitions to pass over.
    #[serde(default)]
    offset: usize,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Outline {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let (view, path) = find(snapshot, &self.path, self.rev.as_deref())?;
        let (places, mut total) = (self.offset..self.offset.saturating_add(MOST_ROWS), 0);
        let symbols = view.symbols_where(&path, |symbol| {
            total += usize::from(!symbol.is_local());
            !symbol.is_local() && places.contains(&(total - 1))
        })?;
        let length = counted(view.file(&path)?.line_count, "line");
        reply.say(format_args!("{path}, {length}, {}", counted(total, "definition")));
        let describe = |symbol: &Symbol| {
            let Symbol { name, kind, start_line, end_line, .. } = symbol;
            let end = if end_line > start_line { format!("-{end_line}") } else { String::new() };
            let container = symbol.container.as_ref().map(|name| format!(" in {name}"));
            Row::new(format!("{start_line}{end} {kind} {name}{}", container.unwrap_or_default()))
        };
        reply.page(symbols.iter().map(describe), self.offset, total);
        Ok(())
    }
}

/// List the files and folders in one folder. To find files by name, search with path: instead.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct List {
    /// The folder; the source root unless given.
    #[serde(default)]
    path: String,
    /// Entries to pass over.
    #[serde(default)]
    offset: usize,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
}

impl Tool for List {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let (view, path) = find(snapshot, &self.path, self.rev.as_deref())?;
        let entries = view.list(&path)?;
        reply.say(format_args!("{} in {path}/", counted(entries.len(), "item")));
        if path.is_empty() && self.offset == 0 {
            let names: Vec<String> = snapshot.revisions()?.into_iter().map(|it| it.name).collect();
            if !names.is_empty() {
                reply.say(format_args!("Indexed revisions: {}", listed(&names)));
            }
        }
        let describe = |FolderEntry { name, is_folder, tally, .. }: &FolderEntry| {
            let (slash, count, noun) =
                if *is_folder { ("/", tally.files, "file") } else { ("", tally.lines, "line") };
            // The files of a commit that is not indexed are not counted.
            let size = (count > 0).then(|| format!(" {}", counted(count, noun)));
            Row::new(format!("{name}{slash}{}", size.unwrap_or_default()))
        };
        reply.list(entries.iter().map(describe), self.offset);
        Ok(())
    }
}

/// Adds to a failure to find something what the caller may have meant.
pub(super) fn with_advice(failure: Failure, given: &str, snapshot: &Snapshot) -> Failure {
    let path = index_path(given);
    let advice = if snapshot.is_folder(&path) || snapshot.file(&path).is_ok() {
        "`list` takes a folder, and `read` a file. `list` with no path names the indexed revisions."
            .to_owned()
    } else {
        // Agents often give the path by which they reach the file on disk.
        let mut endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let similar = match endings.find(|ending| snapshot.file(ending).is_ok()) {
            Some(ending) => vec![ending.to_owned()],
            None => {
                let name = path.file_name();
                let found = snapshot.find_files(name, 3).unwrap_or_default();
                found.into_iter().map(|it| excerpt(&it.path)).collect()
            }
        };
        match &similar[..] {
            [] => "Paths start at the source root; `list` shows what is there.".to_owned(),
            paths => {
                format!("Paths start at the source root. Did you mean {}?", paths.join(" or "))
            }
        }
    };
    Failure { message: format!("{}\n{advice}", failure.message), ..failure }
}
