//! The commits of a file or folder.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;

use crate::cache::{History, Memo, Order, Touch, folder_key};
use crate::git::{Ancestry, Node, Touches};
use crate::{ChangeKind, Error, Gap, Log, LogEntry, Result, VersionKey};

/// A whole log, with its commits not yet read.
pub struct Steps {
    /// What the numbers are of. For a revision outside the cache it has more commits than that.
    pub history: Arc<History>,
    /// Newest first. Remove those that should not be on any page.
    pub steps: Vec<Step>,
    /// Whether the path is taken for a file, and not for a folder.
    pub is_file: bool,
    /// If set, why commits may be missing.
    pub gap: Option<Gap>,
    /// Every commit that changed the path, on whatever branch.
    touching: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub number: u32,
    pub kind: ChangeKind,
    pub(crate) path: Arc<str>,
}

impl Step {
    /// What the file or folder was called in that commit.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl Steps {
    /// The log of `path` as of `tip`. With `git`, it is as Git's own.
    pub(crate) fn new(
        history: &Arc<History>,
        path: &str,
        tip: Option<u32>,
        git: Option<(Ancestry, Memo)>,
    ) -> Result<Steps> {
        let (order, path) = (history.order(tip)?, path.trim_end_matches('/'));
        let of_folder = |numbers: &[u32]| {
            let path: Arc<str> = path.into();
            let step = |&number| Step { number, path: path.clone(), kind: ChangeKind::Modified };
            numbers.iter().map(step).collect()
        };
        if path.is_empty() {
            let (steps, touching) = (of_folder(&order.commits), (0..history.count()).collect());
            let history = history.clone();
            return Ok(Steps { history, steps, is_file: false, gap: None, touching });
        }

        let (file, folder) = (history.touches(path)?, Touches::load(history, &folder_key(path))?);
        let touching = file.iter().chain(&folder.all).map(|touch| touch.commit).collect();
        let newest = file.iter().filter_map(|touch| Some((order.rank(touch.commit)?, &touch.kind)));
        let is_file =
            newest.min_by_key(|(rank, _)| *rank).is_some_and(|it| *it.1 != ChangeKind::Deleted)
                || folder.all.iter().all(|touch| order.rank(touch.commit).is_none());
        // Following copies and simplifying merges both take the trees.
        let mut gap = history.reaches_missing_trees(tip)?.then_some(Gap::Trees);
        let steps = match git.filter(|_| gap.is_none()) {
            Some((mut ancestry, memo)) if is_file => {
                follow(history, &order, path, |number, path| {
                    let key = [
                        "original",
                        &history.manifest.objects(),
                        &history.commit(number)?.id,
                        path,
                    ];
                    match memo.get_or(&key, || ancestry.copied_from(number, path)) {
                        Err(Error::MissingObject(_)) if history.is_partial() => {
                            gap = Some(Gap::Versions);
                            Ok(None)
                        }
                        source => source,
                    }
                })?
            }
            None if is_file => follow(history, &order, path, |_, _| Ok(None))?,
            Some((ancestry, _)) => {
                of_folder(&simplify(ancestry, &order, &folder_key(path), &folder)?)
            }
            None => of_folder(&in_order(&order, folder.all.iter().map(|touch| touch.commit))),
        };
        Ok(Steps { history: history.clone(), steps, is_file, gap, touching })
    }

    /// Fails if commits may be missing, for a caller whose answer would then be wrong.
    pub fn whole(self) -> Result<Steps> {
        self.gap.clone().map_or(Ok(self), |gap| Err(Error::Unsupported(gap.to_string())))
    }

    pub fn page(&self, range: Range<usize>) -> Result<Log> {
        let total = self.steps.len();
        let steps = self.steps.get(range.start..range.end.min(total)).unwrap_or_default();
        let mut tags = if steps.is_empty() { HashMap::default() } else { self.tags()? };
        let mut cursor = self.history.cursor();
        let entry = |step: &Step| {
            let own = tags.remove(&step.number).into_iter().flatten();
            let mut tags: Vec<String> = own.map(str::to_owned).collect();
            tags.sort_by_cached_key(|name| VersionKey::new(name));
            Ok(LogEntry {
                commit: cursor.commit(step.number)?,
                path: step.path.to_string(),
                kind: step.kind.clone(),
                tags,
            })
        };
        Ok(Log { total, entries: steps.iter().map(entry).collect::<Result<_>>()? })
    }

    /// Each tag, under the last commit before it that changed the path.
    fn tags(&self) -> Result<HashMap<u32, BTreeSet<&str>>> {
        let mut tags: HashMap<_, BTreeSet<_>> = HashMap::default();
        let Some(last_tagged) = self.history.tags()?.map(|(_, number)| number).max() else {
            return Ok(tags);
        };
        let graph = self.history.graph()?;
        let mut last_change = vec![None; last_tagged as usize + 1];
        for number in self.steps.iter().map(|step| step.number).chain(self.touching.iter().copied())
        {
            if let Some(own) = last_change.get_mut(number as usize) {
                *own = Some(number);
            }
        }
        for number in 0..=last_tagged {
            let inherited = graph.parents(number).iter().map(|&it| last_change[it as usize]).max();
            last_change[number as usize] = last_change[number as usize].or(inherited.flatten());
        }
        for (tag, number) in self.history.tags()? {
            if let Some(change) = last_change[number as usize] {
                tags.entry(change).or_default().insert(tag.name.as_str());
            }
        }
        Ok(tags)
    }
}

impl History {
    /// As [`Repository::steps`](crate::Repository::steps), but from the cache alone: a file is not
    /// followed through copies, and a folder has the commits that merges have dropped as well.
    pub fn steps_of(self: &Arc<Self>, path: &str, tip: Option<u32>) -> Result<Steps> {
        Steps::new(self, path, tip, None)
    }

    pub(crate) fn file_steps(&self, path: &str, tip: Option<u32>) -> Result<Vec<Step>> {
        follow(self, &*self.order(tip)?, path, |_, _| Ok(None))
    }
}

/// As `git log --follow`: all that touch the file, which has its old name from a rename on.
///
/// `source` may name the file that a commit made an added one from.
fn follow(
    history: &History,
    order: &Order,
    path: &str,
    mut source: impl FnMut(u32, &str) -> Result<Option<String>>,
) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    let mut next = Some((path.to_owned(), 0));
    while let Some((path, first_rank)) = next.take() {
        let ranked = |touch: Touch| Some((order.rank(touch.commit)?, touch));
        let mut touches: Vec<_> = history.touches(&path)?.into_iter().filter_map(ranked).collect();
        touches.retain(|(rank, _)| *rank >= first_rank);
        touches.sort_unstable_by_key(|(rank, _)| *rank);
        let path: Arc<str> = path.into();
        for (rank, Touch { commit, kind, .. }) in touches {
            let from = match &kind {
                ChangeKind::Renamed { from } => Some(from.clone()),
                ChangeKind::Added => source(commit, &path)?,
                ChangeKind::Modified | ChangeKind::Deleted => None,
            };
            steps.push(Step { number: commit, path: path.clone(), kind });
            if let Some(from) = from {
                next = Some((from, rank + 1));
                break;
            }
        }
    }
    Ok(steps)
}

/// As `git log FOLDER`: a merge that took the folder from one parent hides the others.
fn simplify(
    mut ancestry: Ancestry,
    order: &Order,
    key: &str,
    folder: &Touches,
) -> Result<Vec<u32>> {
    let Some(&tip) = order.commits.first() else { return Ok(Vec::new()) };
    let mut pending = vec![(tip, Node::fingerprint(ancestry.node(tip, key)?))];
    let mut found = BTreeSet::new();
    while let Some((commit, content)) = pending.pop() {
        if let Some(touch) = ancestry.last_change(folder, commit, content)?
            && found.insert(touch.commit)
        {
            let parents = ancestry.graph.parents(touch.commit).iter().copied();
            pending.extend(parents.zip(touch.before.iter().copied()));
        }
    }
    Ok(in_order(order, found))
}

/// Those of `commits` that are reached, newest first.
fn in_order(order: &Order, commits: impl IntoIterator<Item = u32>) -> Vec<u32> {
    let mut ranks: Vec<_> = commits.into_iter().filter_map(|commit| order.rank(commit)).collect();
    ranks.sort_unstable();
    ranks.into_iter().map(|rank| order.commits[rank as usize]).collect()
}
