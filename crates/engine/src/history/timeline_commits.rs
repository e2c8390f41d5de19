//! The commits behind an event of a timeline.

use fathom_text::IndexPath;
use fathom_vcs as vcs;
use fathom_vcs::trace::Trace;

use super::definitions::namesakes;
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
            let log = view.steps_between(path, old, new)?;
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

impl View<'_> {
    /// The digests of the definitions named as `like` is, in a file as the commit `id` has it.
    pub(super) fn namesakes(&self, like: &Definition, own: &str, id: &str) -> Result<Vec<u64>> {
        let bytes = match self.stoppable().read(own, Some(id)) {
            Err(vcs::Error::UnknownPath { .. }) => return Ok(Vec::new()),
            bytes => bytes?,
        };
        let encoding = self.snapshot.stated_encoding(&like.path);
        let (language, text) = self.snapshot.read_unindexed(&like.path, &bytes, encoding)?;
        if !text.contains(&like.name) {
            return Ok(Vec::new());
        }
        Ok(namesakes(like, &text, self.snapshot.analyser()?.analyse(language, &text)))
    }
}

/// The commit between `old` and `new` that removed a definition, from whichever file it had moved
/// to. There is none if only the older release's own branch ever had it.
fn removal(view: &View<'_>, definition: &Definition, old: &str, new: &str) -> Result<Vec<Commit>> {
    let mut found = departure(view, definition, &definition.path, old, new)?;
    let mut seen = Vec::new();
    while let Some((commit, digests)) = &found
        && !seen.contains(&commit.id)
        && let Some(path) = destination(view, definition, &commit.id, digests)?
        && let Some(later) = departure(view, definition, &path, &commit.id, new)?
    {
        seen.push(commit.id.clone());
        found = Some(later);
    }
    found.into_iter().map(|(commit, _)| view.commit(commit)).collect()
}

/// The file of a commit that has a definition with one of these digests, if it changed such a file.
fn destination(
    view: &View<'_>,
    like: &Definition,
    id: &str,
    digests: &[u64],
) -> Result<Option<String>> {
    for vcs::Change { path: own, .. } in view.repository.changes(id)? {
        if let Some(path) = view.path_of(&own).filter(|it| it.extension() == like.path.extension())
            && view.namesakes(like, &own, id)?.iter().any(|it| digests.contains(it))
        {
            return Ok(Some(path));
        }
    }
    Ok(None)
}

/// The commit between `old` and `new` that took a definition out of the file at `path`, with the
/// digests of what left. Overloads may stay, so they are counted.
fn departure(
    view: &View<'_>,
    definition: &Definition,
    path: &str,
    old: &str,
    new: &str,
) -> Result<Option<(vcs::Commit, Vec<u64>)>> {
    let in_file = |own: &str, id: &str| view.namesakes(definition, own, id);
    let at_first = in_file(&view.checkout.own_path(path), old)?.len();
    let path = view.snapshot.path_at(path, new)?;
    let log = view.steps_between(&path, old, new)?;
    let remaining = in_file(&view.checkout.own_path(&path), new)?.len();

    // Bisection nearly always ends at the commit. Branches that were merged later can mislead it.
    let (mut lacking, mut having) = (0, log.steps.len());
    while lacking < having {
        let step = &log.steps[lacking.midpoint(having)];
        if in_file(step.path(), &log.history.commit(step.number)?.id)?.len() > remaining {
            having = lacking.midpoint(having);
        } else {
            lacking = lacking.midpoint(having) + 1;
        }
    }
    let copies = |digests: &[u64]| digests.iter().filter(|&&it| it == definition.digest).count();
    let mut likeliest = None;
    for step in log.steps[..lacking].iter().rev().chain(&log.steps[lacking..]) {
        let commit = log.history.commit(step.number)?;
        let former = match &step.kind {
            vcs::ChangeKind::Renamed { from } => from,
            _ => step.path(),
        };
        // A merge removed it only if every parent had it.
        let parents = commit.parents.iter().map(|parent| in_file(former, parent));
        let fewest = parents.collect::<Result<Vec<_>>>()?.into_iter().min_by_key(Vec::len);
        let (mut before, after) = (fewest.unwrap_or_default(), in_file(step.path(), &commit.id)?);
        if after.len() < before.len() {
            // Its text tells it from its overloads, unless it was edited before it went.
            let is_certain = at_first <= remaining + 1 || copies(&before) > copies(&after);
            before.retain(|it| !after.contains(it));
            if is_certain {
                return Ok(Some((commit, before)));
            }
            likeliest.get_or_insert((commit, before));
        }
    }
    Ok(likeliest)
}
