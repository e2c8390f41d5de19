//! Who last changed each line.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::Stamp;
use fathom_vcs as vcs;
use foldhash::HashMap;

use super::view::View;
use super::{Commit, Version};
use crate::history_data::Fault;
use crate::{Result, Snapshot};

/// Who last changed each line of a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blame {
    /// What the runs point at, newest first.
    pub origins: Vec<Origin>,
    /// In order. Together they hold each line of the file once.
    pub runs: Vec<Run>,
    /// How many commits the file's history has, since it was added or copied.
    pub version_count: usize,
    /// If set, why the lines without an origin may be committed all the same.
    pub gap: Option<String>,
}

/// A commit that some lines come from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// The commit.
    pub commit: Commit,
    /// The path that the file had then.
    pub path: String,
    /// Its place in the file's history, the oldest being 1; 0 if it is not listed there.
    pub version: usize,
    /// The file before this commit, if there was one.
    pub previous: Option<Version>,
    /// The oldest tag that holds the commit.
    pub first_release: Option<String>,
    /// Whether a tag may hold the commit although `first_release` names none.
    pub is_release_unknown: bool,
    /// Whether a shallow clone ends at the commit, so that the lines may be older.
    pub is_boundary: bool,
}

/// Neighbouring lines with one origin.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// The line numbers.
    pub lines: Range<u32>,
    /// An index into [`Blame::origins`]; `None` if they are not committed, or a
    /// [`Blame::gap`] leaves that open.
    pub origin: Option<usize>,
    /// The number that the run's first line had in its origin.
    pub line_then: u32,
}

impl Blame {
    /// If set, why some lines may be older than their origin, and what would tell.
    pub fn boundary(&self) -> Option<String> {
        self.origins.iter().any(|it| it.is_boundary).then(|| vcs::Gap::Shallow.to_string())
    }
}

impl Snapshot {
    /// The origin of each line that [`highlight`](Snapshot::highlight) shows.
    pub fn blame(&self, path: &str) -> Result<Blame> {
        self.require_lines(path)?;
        let view = View::around(self, path)?;
        let own = view.checkout.own_path(path);
        let log = view.quick_steps(&own)?;
        let repository = view.stoppable().in_encoding(self.stated_encoding(path));
        let found = match view.revision()? {
            _ if log.steps.is_empty() && log.gap.is_none() => {
                return Err(self.without_history(path));
            }
            None => {
                let Stamp { size, modified_ns, .. } = self.reader.stamp(self.find(path)?)?;
                repository.blame_text(&own, &self.text(path)?, vcs::Stamp { size, modified_ns })
            }
            revision => repository.blame(&own, revision),
        };
        let found = match found {
            Err(vcs::Error::UnknownPath { .. }) => return Err(self.without_history(path)),
            found => found?,
        };

        let mut origins = Origins::new(&view, &log);
        let mut runs = Vec::with_capacity(found.runs.len());
        for run in &found.runs {
            let origin = run.origin.as_ref();
            runs.push(Run {
                lines: run.line..run.line + run.count,
                origin: origin.map(|it| origins.add(&found.commits[it.commit], it)).transpose()?,
                line_then: origin.map_or(run.line, |origin| origin.line),
            });
        }
        let mut origins = newest_first(origins.list, &mut runs);
        // What users call a commit is not its id in every system.
        let known: HashMap<&str, &str> =
            found.commits.iter().map(|it| (&*it.revision, &*it.id)).collect();
        let ids = origins.iter().map(|it| *known.get(&*it.commit.id).unwrap_or(&&*it.commit.id));
        // The lines' origins are of use even where their releases cannot be read.
        let releases = repository.first_releases(&Vec::from_iter(ids));
        let lacks_tags = releases.is_err() || repository.lacks_tagged_commits()?;
        let mut releases = releases.into_iter().flatten();
        for origin in &mut origins {
            origin.first_release = releases.next().flatten();
            origin.is_release_unknown = lacks_tags && origin.first_release.is_none();
            origin.is_boundary = view.is_boundary(&origin.commit.id);
        }
        let gap = found.gap.as_ref().map(ToString::to_string);
        Ok(Blame { origins, runs, version_count: log.steps.len(), gap })
    }

    /// Refuses a file whose lines in the index are not those in its repository.
    pub(super) fn require_lines(&self, path: &str) -> Result<()> {
        match self.file(path)? {
            file if file.is_binary => Err(vcs::Error::Binary(file.path).into()),
            file if file.is_extracted => Err(Fault::Extracted(file.path).into()),
            _ => Ok(()),
        }
    }
}

/// The distinct origins of a file's lines.
struct Origins<'a> {
    view: &'a View<'a>,
    log: &'a vcs::Steps,
    /// By the number of the commit.
    versions: HashMap<u32, usize>,
    /// By commit and path; `None` stands for all that are hidden.
    indexes: HashMap<Option<(usize, &'a str)>, usize>,
    list: Vec<Origin>,
}

impl<'a> Origins<'a> {
    fn new(view: &'a View<'a>, log: &'a vcs::Steps) -> Origins<'a> {
        Origins {
            view,
            log,
            versions: log.steps.iter().rev().map(|step| step.number).zip(1..).collect(),
            indexes: HashMap::default(),
            list: Vec::new(),
        }
    }

    fn add(&mut self, commit: &vcs::Commit, origin: &'a vcs::Origin) -> Result<usize> {
        let path = self.view.path_of(&origin.path);
        let key = path.is_some().then_some((origin.commit, &*origin.path));
        if let Some(&index) = self.indexes.get(&key) {
            return Ok(index);
        }
        self.list.push(match path {
            Some(path) => self.describe(commit, path, origin.previous.as_ref())?,
            None => self.first_sight()?,
        });
        self.indexes.insert(key, self.list.len() - 1);
        Ok(self.list.len() - 1)
    }

    fn describe(
        &self,
        commit: &vcs::Commit,
        path: String,
        previous: Option<&vcs::Version>,
    ) -> Result<Origin> {
        let number = self.log.history.number(&commit.id)?;
        Ok(Origin {
            commit: self.view.commit(commit.clone())?,
            path,
            version: number.and_then(|number| self.versions.get(&number)).map_or(0, |&it| it),
            previous: previous.and_then(|it| {
                Some(Version::new(&self.view.path_of(&it.path)?, Some(&it.revision)))
            }),
            first_release: None,
            is_release_unknown: false,
            is_boundary: false,
        })
    }

    /// Lines that were written under a hidden path go to the commit that brought them into sight.
    fn first_sight(&self) -> Result<Origin> {
        let count = self.log.steps.len();
        let entry = self.view.page(self.log, count.saturating_sub(1)..count, true)?.pop();
        let found = entry.and_then(|entry| Some((entry.commit, entry.change?.path)));
        let (commit, path) = found.ok_or(vcs::Error::NotBuilt)?;
        Ok(Origin {
            commit,
            path,
            version: 1,
            previous: None,
            first_release: None,
            is_release_unknown: false,
            is_boundary: false,
        })
    }
}

/// Sorts `origins`, and points `runs` at their new places.
fn newest_first(origins: Vec<Origin>, runs: &mut [Run]) -> Vec<Origin> {
    let mut sorted: Vec<_> = origins.into_iter().enumerate().collect();
    sorted.sort_by_key(|(_, origin)| Reverse((origin.version, origin.commit.commit_time.seconds)));
    let mut places = vec![0; sorted.len()];
    for (place, &(index, _)) in sorted.iter().enumerate() {
        places[index] = place;
    }
    for run in runs {
        run.origin = run.origin.map(|index| places[index]);
    }
    sorted.into_iter().map(|(_, origin)| origin).collect()
}
