//! What an index holds and what it lacks.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use fathom_store::{LeftOut, ProjectSize, Reason};

use crate::content::PartialReason;
use crate::{Error, File, Result, Snapshot, Tally};

/// The counts and sizes of an index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The source root.
    pub source: PathBuf,
    /// When an update last changed the index.
    pub updated: SystemTime,
    /// The size of the index on disk, in bytes; unknown to a view of some projects only.
    pub index_size: Option<u64>,
    /// All the files.
    pub total: Tally,
    /// The files of each project.
    pub projects: BTreeMap<String, Tally>,
    /// The files of each language.
    pub languages: BTreeMap<&'static str, Tally>,
    /// What is in the source and not in the index, by path.
    pub left_out: Vec<Omission>,
    /// The files that are in the index with less than all their text and symbols, by path.
    pub incomplete: Vec<Incomplete>,
}

/// A file or folder that is not indexed.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Omission {
    /// A folder ends in `/`, and stands for all below it.
    pub path: String,
    /// Why, as a phrase.
    pub reason: String,
    /// Whether it was meant to be indexed and could not be.
    pub is_fault: bool,
}

/// A file that could not be read or analysed to its end.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Incomplete {
    /// Its path.
    pub path: String,
    /// Why, and what is missing.
    pub reason: String,
}

impl Omission {
    pub(crate) fn new(left_out: &LeftOut) -> Omission {
        Omission {
            path: left_out.path.clone(),
            reason: left_out.reason.to_string(),
            is_fault: left_out.reason.is_fault(),
        }
    }

    /// Says nothing of any other place, since that may lie in a hidden project.
    fn discreet(left_out: &LeftOut) -> Omission {
        let reason = match left_out.reason {
            Reason::LinkWithin(_) | Reason::LinkOutside | Reason::BrokenLink => {
                "a link that is not followed"
            }
            Reason::Repeated(_) | Reason::Clash(_) | Reason::Displaced(_) => {
                "it overlaps another place"
            }
            Reason::Excluded(_) => "excluded by a pattern",
            _ => return Omission::new(left_out),
        };
        Omission { reason: reason.to_owned(), ..Omission::new(left_out) }
    }
}

fn read(snapshot: &Snapshot) -> Result<Status> {
    let Snapshot { reader, scope, .. } = snapshot;
    let label = reader.label();
    let is_visible = |left_out: &&LeftOut| scope.allows(&label.project_of(&left_out.path));
    let describe = if scope.projects.is_none() { Omission::new } else { Omission::discreet };
    let mut status = Status {
        source: label.source.clone().into(),
        updated: snapshot.updated(),
        index_size: snapshot.index_size(),
        total: Tally::default(),
        projects: BTreeMap::new(),
        languages: BTreeMap::new(),
        left_out: reader.omissions()?.iter().filter(is_visible).map(describe).collect(),
        incomplete: Vec::new(),
    };
    for (id, _) in reader.files_under("", scope) {
        let entry = reader.entry(id)?;
        if let Some(partial_reason) = PartialReason::from_flags(entry.flags) {
            status
                .incomplete
                .push(Incomplete { path: entry.path.clone(), reason: partial_reason.reason() });
        }
        let file = File::new(entry, reader.text_size(id)?, Vec::new());
        status.total.add(&file);
        status.languages.entry(file.language).or_default().add(&file);
        status.projects.entry(file.project.clone()).or_default().add(&file);
    }
    reader.check().map(|()| status)
}

impl Snapshot {
    /// Counts, sizes, and what was left out.
    pub fn status(&self) -> Result<Status> {
        read(self)
    }

    /// How many files there are. It is far quicker than [`status`](Snapshot::status).
    pub fn file_count(&self) -> Result<usize> {
        self.reader.file_count(&self.scope)
    }

    /// The [`projects`](Status::projects) of the status, for which a cluster needs no catalogs.
    pub fn project_sizes(&self) -> Result<BTreeMap<String, Tally>> {
        let tally = |ProjectSize { files, lines, bytes }| Tally { files, lines, bytes };
        let sizes = self.reader.project_sizes(&self.scope)?;
        Ok(sizes.into_iter().map(|(project, size)| (project, tally(size))).collect())
    }

    /// The [`index_size`](Status::index_size) of the status.
    pub fn index_size(&self) -> Option<u64> {
        self.scope.projects.is_none().then(|| self.reader.size())
    }

    /// Checks every stored byte against its checksum, and gives one error for each damaged part.
    pub fn verify(&self) -> Vec<Error> {
        let mut faults = self.reader.verify();
        faults.extend(self.verify_history());
        faults.extend(self.verify_imports().err());
        faults
    }
}
