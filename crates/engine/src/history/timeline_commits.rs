//! The commits behind an event of a timeline.

use fathom_vcs as vcs;
use fathom_vcs::trace::Trace;

use super::view::View;
use super::{Commit, Definition, Event, TimelineEvent};
use crate::{Result, Snapshot};

impl Snapshot {
    /// The commits that an event's release has and the one before lacks, and that changed or removed
    /// the definition; newest first. The first indexed release has only the one that wrote it.
    pub fn commits_behind(&self, event: &TimelineEvent) -> Result<Vec<Commit>> {
        let path = &event.definition.path;
        let view = View::around(self, path)?;
        let revisions = &self.reader.source_meta()?.revisions;
        let commit_of = |number: u32| revisions.get(number as usize)?.commit_in(view.checkout);
        let (old, new) = (event.numbers.0.and_then(commit_of), commit_of(event.numbers.1));
        let (Some(new), Some(first)) = (new, event.diff.new.first()) else {
            return match old.zip(new).filter(|_| event.event == Event::Removed) {
                Some((old, new)) => removal(&view, &event.definition, old, new),
                None => Ok(Vec::new()),
            };
        };

        let repository = view.stoppable().in_encoding(self.stated_encoding(path));
        let text = self.at_revision(&event.revision, path)?.text(path)?;
        let lines = first.number - 1..first.number - 1 + event.diff.new.len() as u32;
        let trace =
            Trace::new(&repository, &view.checkout.own_path(path), Some(new), &text, lines)?;
        let mut commits = Vec::new();
        for step in if let Some(old) = old { trace.since(old)? } else { trace } {
            let entry = step?.entry;
            commits.extend(view.path_of(&entry.path).map(|_| entry.commit));
        }
        if old.is_none() {
            commits.drain(..commits.len().saturating_sub(1));
        }
        // A rename changes no line, so the lines' own history lacks it.
        if let (Event::Moved, Some(old)) = (event.event, old) {
            let log = steps_between(&view, path, old, new)?;
            for step in
                log.steps.iter().filter(|it| matches!(it.kind, vcs::ChangeKind::Renamed { .. }))
            {
                let rename = log.history.commit(step.number)?;
                commits.extend(commits.iter().all(|it| it.id != rename.id).then_some(rename));
            }
            commits.sort_by_key(|commit| std::cmp::Reverse(commit.committed.seconds));
        }
        commits.into_iter().map(|commit| view.commit(commit)).collect()
    }
}

fn steps_between(view: &View<'_>, path: &str, old: &str, new: &str) -> Result<vcs::Steps> {
    let (mut log, _) = view.steps_at(path, Some(new))?;
    let shared = view.repository.ancestors_in(&log.history, old)?;
    log.steps.retain(|step| !shared.contains(step.number as usize));
    Ok(log)
}

/// The commit between `old` and `new` that took a definition out of its file. There is none if only
/// the older release's own branch ever had it.
fn removal(view: &View<'_>, definition: &Definition, old: &str, new: &str) -> Result<Vec<Commit>> {
    let (snapshot, repository) = (view.snapshot, view.stoppable());
    let log = steps_between(view, &snapshot.path_at(&definition.path, new)?, old, new)?;
    let (mut analyser, encoding) =
        (snapshot.analyser()?, snapshot.stated_encoding(&definition.path));
    let mut has_it = |own: &str, id: &str| -> Result<bool> {
        let bytes = match repository.read(own, Some(id)) {
            Err(vcs::Error::UnknownPath { .. }) => return Ok(false),
            bytes => bytes?,
        };
        let (language, text) = snapshot.read_unindexed(&definition.path, &bytes, encoding)?;
        if !text.contains(&definition.name) {
            return Ok(false);
        }
        let symbols = &analyser.analyse(language, &text).symbols;
        let container = |it: &fathom_syntax::Symbol| match &it.qualifier {
            Some(qualifier) => qualifier.rsplit("::").next().map(str::to_owned),
            None => Some(symbols.get(it.parent? as usize)?.name_in(&text).to_owned()),
        };
        Ok(symbols.iter().any(|it| {
            (it.name_in(&text), it.kind.name()) == (&definition.name, definition.kind)
                && container(it) == definition.container
        }))
    };

    // Bisection nearly always ends at the commit. Branches that were merged later can mislead it.
    let (mut lacking, mut having) = (0, log.steps.len());
    while lacking < having {
        let step = &log.steps[lacking.midpoint(having)];
        if has_it(step.path(), &log.history.commit(step.number)?.id)? {
            having = lacking.midpoint(having);
        } else {
            lacking = lacking.midpoint(having) + 1;
        }
    }
    for step in log.steps[..lacking].iter().rev().chain(&log.steps[lacking..]) {
        let commit = log.history.commit(step.number)?;
        let [parent] = &commit.parents[..] else { continue };
        let former = match &step.kind {
            vcs::ChangeKind::Renamed { from } => from,
            _ => step.path(),
        };
        if has_it(former, parent)? && !has_it(step.path(), &commit.id)? {
            return Ok(vec![view.commit(commit)?]);
        }
    }
    Ok(Vec::new())
}
