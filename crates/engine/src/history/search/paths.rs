//! Which files' changes count for a term of `added:` or `removed:`.
//!
//! In `added:x path:src`, the line must be added below `src`. That its commit changed something
//! there is not enough.

use std::cmp::Reverse;

use fathom_query::Side;
use fathom_store::{Facts, FileFilter, Filter, RevisionSet};
use fathom_syntax::Language;
use fathom_vcs::Renames;
use foldhash::HashMap;

use super::listing::verdict;
use crate::history::view::View;
use crate::history_data::changes::Heading;
use crate::{Result, Snapshot};

pub(super) struct PathCondition<'a> {
    view: &'a View<'a>,
    /// What must hold beside the term.
    conditions: Vec<&'a Filter>,
    /// By each old name of a file that passes, the last commit that moved it away.
    moved: HashMap<&'a str, u32>,
}

impl<'a> PathCondition<'a> {
    /// For the term with this number in `filter`.
    pub(super) fn new(view: &'a View<'a>, filter: &'a Filter, term: usize) -> Result<Self> {
        let mut conditions = Vec::new();
        collect_beside(filter, term, &mut conditions);
        conditions.retain(|it| is_about_paths(it));
        let mut condition = PathCondition { view, conditions, moved: HashMap::default() };
        if condition.conditions.is_empty() {
            return Ok(condition);
        }
        let mut renames = Vec::new();
        for (to, arrivals) in view.history.renames()? {
            renames.extend(arrivals.iter().map(|(commit, from)| (Reverse(*commit), from, to)));
        }
        renames.sort_unstable();
        for (Reverse(commit), from, to) in renames {
            if commit < condition.passes_before(to) {
                condition.moved.entry(from).or_insert(commit);
            }
        }
        Ok(condition)
    }

    /// Says whether one side of a document counts. It is quickest for those of one path in a row.
    pub(super) fn test<'h>(&self) -> impl FnMut(Heading<'h>, Side) -> bool {
        let mut last = None;
        move |Heading { commit, path, old_path }, side| {
            let own = if side == Side::Added { path } else { old_path };
            last.take_if(|&mut (known, _)| known != own);
            commit < last.get_or_insert_with(|| (own, self.passes_before(own))).1
        }
    }

    /// Before which commit the file at `own` is in sight and passes, by that name or a later one.
    fn passes_before(&self, own: &str) -> u32 {
        // A commit whose files are unknown has the empty path.
        if own.is_empty() {
            return if self.view.shows_empty_commits() { u32::MAX } else { 0 };
        }
        let Some(path) = self.view.path_of(own) else { return 0 };
        let known = |it: &FileFilter| accepts_path(self.view.snapshot, it, &path);
        if self.conditions.iter().all(|it| verdict(it, &known) != Some(false)) {
            return u32::MAX;
        }
        self.moved.get(own).map_or(0, |&commit| commit + 1)
    }
}

/// By path, each commit that moved a file away from there, and where to.
pub(super) struct Departures<'a>(HashMap<&'a str, Vec<(u32, &'a str)>>);

impl<'a> Departures<'a> {
    pub(super) fn new(renames: &'a Renames) -> Self {
        let mut all: HashMap<&str, Vec<_>> = HashMap::default();
        for (to, arrivals) in renames {
            for (commit, from) in arrivals {
                all.entry(from.as_str()).or_default().push((*commit, to.as_str()));
            }
        }
        Departures(all)
    }

    /// The names that the file which a commit left at `own` has had since.
    pub(super) fn later_names(&self, own: &str, commit: u32) -> Vec<&'a str> {
        let (mut moves, mut waiting) = (Vec::new(), vec![(commit, own)]);
        while let Some((since, name)) = waiting.pop() {
            for &(moved, to) in self.0.get(name).into_iter().flatten() {
                if moved > since && !moves.contains(&(moved, to)) {
                    moves.push((moved, to));
                    waiting.push((moved, to));
                }
            }
        }
        moves.into_iter().map(|(_, to)| to).collect()
    }
}

/// Whether `condition` holds for a file at `path`, which may be gone. `None` if a path cannot tell.
pub(super) fn accepts_path(
    snapshot: &Snapshot,
    condition: &FileFilter,
    path: &str,
) -> Option<bool> {
    let language = match condition {
        FileFilter::Path(_) | FileFilter::Project(_) => Language::PLAIN,
        FileFilter::Language(_) => match snapshot.find(path) {
            Ok(file) => snapshot.reader.facts(file).language,
            Err(_) => Language::detect(path, ""),
        },
        FileFilter::Revisions(_) | FileFilter::Listed { .. } => return None,
    };
    let (project, revisions) = (&snapshot.reader.label().project_of(path), &RevisionSet::default());
    Some(condition.accepts(Facts { path, project, language, flags: 0, revisions }))
}

/// Adds the other members of each conjunction around a term. Says whether `filter` has that term.
fn collect_beside<'a>(filter: &'a Filter, term: usize, others: &mut Vec<&'a Filter>) -> bool {
    match filter {
        Filter::File(FileFilter::Listed { number, .. }) => *number == term,
        Filter::File(_) | Filter::Clause(_) => false,
        Filter::Not(inner) => collect_beside(inner, term, others),
        Filter::Or(members) => members.iter().any(|it| collect_beside(it, term, others)),
        Filter::And(members) => {
            let Some(own) = members.iter().position(|it| collect_beside(it, term, others)) else {
                return false;
            };
            others.extend(members[..own].iter().chain(&members[own + 1..]));
            true
        }
    }
}

fn is_about_paths(filter: &Filter) -> bool {
    match filter {
        Filter::File(FileFilter::Revisions(_) | FileFilter::Listed { .. }) | Filter::Clause(_) => {
            false
        }
        Filter::File(_) => true,
        Filter::Not(inner) => is_about_paths(inner),
        Filter::And(members) | Filter::Or(members) => members.iter().any(is_about_paths),
    }
}
