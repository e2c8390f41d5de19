//! The questions about a name, as the terminal, the API and MCP all ask them.

use std::ops::Range;

use fathom_engine::navigation::{
    Branch, Level, Locator, Meaning, Options, Position, Relationship, UseFilter,
};
use fathom_engine::{Error, Snapshot};

use crate::index_path;
use crate::json::{
    self, CallPath, CallPathRequest, Hover, Relative, Summary, Target, TargetRequest, Unsearchable,
    Use,
};

/// A protocol's own type of failure.
pub trait Refusal: From<Error> + From<Unsearchable> {}

impl<E: From<Error> + From<Unsearchable>> Refusal for E {}

/// The page that is a whole list.
pub const ALL: Range<usize> = 0..usize::MAX;

/// A list about a name.
pub struct Answer<T> {
    /// What is said of the list as a whole.
    pub summary: Summary,
    /// False if a limit was reached, so that items may be missing.
    pub is_complete: bool,
    /// The number of items on all pages.
    pub total: usize,
    /// Those of the page, where one was asked for. Each is made as it is asked for.
    pub items: Box<dyn Iterator<Item = T>>,
}

impl<T: 'static> Answer<T> {
    /// The answer that lists `items`.
    pub fn of<S: Into<T> + 'static>(summary: Summary, is_complete: bool, items: Vec<S>) -> Self {
        let total = items.len();
        Answer { summary, is_complete, total, items: Box::new(items.into_iter().map(S::into)) }
    }
}

/// The view that a request is about. Without a file to read at `rev`, that must be indexed.
pub fn view<E: Refusal>(
    snapshot: &Snapshot,
    path: Option<&str>,
    rev: Option<&str>,
    arch: Option<&str>,
) -> Result<Snapshot, E> {
    let view = json::view(snapshot, rev, path.unwrap_or_default())?;
    if path.is_none() {
        Unsearchable::check(&view)?;
    }
    Ok(match arch {
        None | Some("") => view,
        Some(arch) => view.preferring(arch)?,
    })
}

fn enter<E: Refusal>(snapshot: &Snapshot, asked: &TargetRequest) -> Result<(Snapshot, Locator), E> {
    let mut locator = Locator::default();
    locator.path = asked.path.as_deref().map(index_path);
    (locator.line, locator.column, locator.name) = (asked.line, asked.column, asked.name.clone());
    let (rev, arch) = (asked.rev.as_deref(), asked.arch.as_deref());
    Ok((view::<E>(snapshot, locator.path.as_deref(), rev, arch)?, locator))
}

/// With notes on what was passed over.
fn locate<E: Refusal>(
    snapshot: &Snapshot,
    asked: &TargetRequest,
    options: &Options,
) -> Result<(Snapshot, Position, Vec<String>), E> {
    let (view, locator) = enter::<E>(snapshot, asked)?;
    let (position, notes) = view.position_with_notes(&locator, options)?;
    Ok((view, position, notes))
}

/// What a name stands for, best first. For a name alone, all that is defined so.
pub fn goto<E: Refusal>(
    snapshot: &Snapshot,
    asked: &TargetRequest,
    options: &Options,
) -> Result<Answer<Target>, E> {
    let (view, locator) = enter::<E>(snapshot, asked)?;
    let meanings = locator.lone_name().map(|name| view.meanings(name, options)).transpose()?;
    if let Some(meanings) = meanings.filter(|meanings| !meanings.is_empty()) {
        let target = meanings.first().map(|it| it.target.clone());
        let targets = meanings.into_iter().flat_map(Meaning::into_targets).collect();
        return Ok(Answer::of(Summary::new(&view, target, false, Vec::new()), true, targets));
    }
    let found = view.resolution(&view.position_of(&locator, options)?)?;
    let target = found.hover.map(|hover| hover.target);
    let summary = Summary::new(&view, target, found.is_external, found.notes);
    Ok(Answer::of(summary, found.is_complete, found.targets))
}

/// The signature and doc comment of what a name stands for.
pub fn hover<E: Refusal>(
    snapshot: &Snapshot,
    asked: &TargetRequest,
    options: &Options,
) -> Result<Hover, E> {
    let (view, position, notes) = locate::<E>(snapshot, asked, options)?;
    let found = view.resolution(&position)?;
    let (target, signature, documentation) = match found.hover {
        Some(hover) => (Some(hover.target), Some(hover.signature), hover.documentation),
        None => (None, None, None),
    };
    let summary = Summary::new(&view, target, found.is_external, [notes, found.notes].concat());
    Ok(Hover { summary, signature, documentation, is_complete: found.is_complete })
}

/// The resolved uses and then those matched by name, each sorted by role and then by position.
pub fn uses<E: Refusal>(
    snapshot: &Snapshot,
    asked: &TargetRequest,
    filter: &UseFilter,
    page: Range<usize>,
    options: &Options,
) -> Result<Answer<Use>, E> {
    let (view, position, notes) = locate::<E>(snapshot, asked, options)?;
    let found = view.page_of_uses(&position, filter, page, options)?;
    let total = found.counts.total;
    let (mut resolved, mut by_name) = (found.resolved, found.by_name);
    for group in [&mut resolved, &mut by_name] {
        group.sort_by_cached_key(|found| found.role);
    }
    let summary = Summary {
        counts: Some(found.counts.into()),
        family: filter.family.then(|| found.family.into_iter().map(Target::from).collect()),
        ..Summary::new(&view, found.target, found.is_external, [notes, found.notes].concat())
    };
    let items = Box::new(resolved.into_iter().chain(by_name).map(Use::from));
    Ok(Answer { summary, is_complete: found.is_complete, total, items })
}

/// A tree as a list, in which each node is followed by those below it.
pub fn related<E: Refusal>(
    snapshot: &Snapshot,
    asked: &TargetRequest,
    relationship: Relationship,
    depth: u32,
    page: Range<usize>,
    options: &Options,
) -> Result<Answer<Relative>, E> {
    let (view, position, notes) = locate::<E>(snapshot, asked, options)?;
    // The places of deeper nodes are known only once all those before them are opened.
    let (tree, wanted) = match depth {
        1 => (view.page_of_tree(&position, relationship, page, options)?, ALL),
        _ => (view.tree(&position, relationship, depth, options)?, page),
    };
    let (further, mut nodes) = (tree.top.further, Vec::new());
    flatten(tree.top, 1, &mut nodes);
    let summary = Summary::new(&view, tree.target, tree.is_external, [notes, tree.notes].concat());
    let total = further + nodes.len();
    let items = Box::new(nodes.into_iter().take(wanted.end).skip(wanted.start));
    Ok(Answer { summary, is_complete: tree.is_complete, total, items })
}

fn flatten(level: Level, depth: u32, nodes: &mut Vec<Relative>) {
    for node in level.nodes {
        let (target, calls) = (node.relative.target.into(), node.relative.calls);
        let calls = calls.into_iter().map(Use::from).collect();
        nodes.push(Relative { target, calls, depth, branch: node.branch.name().into() });
        if let Branch::Open(below) = node.branch {
            flatten(below, depth + 1, nodes);
        }
    }
}

/// A chain of calls from one function to another.
pub fn call_path<E: Refusal>(
    snapshot: &Snapshot,
    asked: &CallPathRequest,
    options: &Options,
) -> Result<CallPath, E> {
    let view = view::<E>(snapshot, None, asked.rev.as_deref(), asked.arch.as_deref())?;
    let (from, to) = (locator(&asked.from)?, locator(&asked.to)?);
    Ok(view.call_path(&from, &to, options)?.into())
}

/// Reads `PATH:LINE:COLUMN`, `PATH:LINE` or a name.
pub fn locator(written: &str) -> Result<Locator, Error> {
    let mut locator: Locator = written.trim().parse()?;
    locator.path = locator.path.as_deref().map(index_path);
    Ok(locator)
}
