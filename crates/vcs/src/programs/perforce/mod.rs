//! Perforce, through `p4 -ztag`, with `-Mj` so that each record is one line of JSON.
//!
//! Written from Perforce's command reference; it has not been run against a server.

mod settings;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use fathom_error::CancellationToken;

use super::run::{Caller, Program, if_said};
use super::{allow_server, check_path, text, unknown_path, unknown_revision};
use crate::{Annotation, Backend, Change, ChangeKind, Commit, Feed, Result, Scan, Tag, Time};

pub(super) use settings::names as settings_names;

/// Each label costs a question to the server. With more, logs show none, though each resolves.
const MAX_LABELS: usize = 100;

/// From this severity on, a message is an error. Below it are such as "no such file(s)".
const FAILED: u64 = 3;

pub(super) struct Perforce {
    root: PathBuf,
    remote: bool,
    p4: Program,
}

struct Record(serde_json::Map<String, serde_json::Value>);

impl Record {
    fn get(&self, field: &str) -> Option<&str> {
        self.0.get(field)?.as_str()
    }

    fn number(&self, field: &str) -> Option<u32> {
        text::number(self.get(field)?)
    }
}

impl Perforce {
    pub(super) fn new(root: PathBuf, remote: bool) -> Self {
        Perforce { root, remote, p4: Program::new("p4") }
    }

    fn p4(&self) -> Result<Program> {
        allow_server(self.remote)?;
        settings::apply(self.p4.clone(), &self.root)
    }

    /// The argument for a file or, with no path, for all files.
    fn files(&self, path: Option<&str>, revisions: &str) -> String {
        let escape = |name: &str| {
            name.replace('%', "%25").replace('@', "%40").replace('#', "%23").replace('*', "%2A")
        };
        let root = escape(&self.root.to_string_lossy());
        format!("{root}/{}{revisions}", path.map_or("...".to_owned(), escape))
    }

    fn file(&self, path: &str, commit: &str) -> Result<String> {
        check_path(path, commit)?;
        let change = text::number(commit).ok_or_else(|| unknown_revision(commit))?;
        // This wildcard has no escape, and no name in a depot holds it.
        if path.contains("...") {
            return Err(unknown_path(path, commit));
        }
        Ok(self.files(Some(path), &format!("@{change}")))
    }

    fn records(&self, arguments: &[&str], caller: Caller) -> Result<Vec<Record>> {
        let output = self.p4()?.with(["-ztag", "-Mj"]).with(arguments).text(caller)?;
        let mut records = Vec::new();
        for line in output.lines() {
            let record = Record(serde_json::from_str(line).map_err(|_| self.p4.garbled())?);
            match record.0.get("severity").and_then(serde_json::Value::as_u64) {
                Some(FAILED..) => {
                    return Err(self.p4.failure(record.get("data").unwrap_or(line).trim()));
                }
                Some(_) => {}
                None => records.push(record),
            }
        }
        Ok(records)
    }

    /// The newest change to the workspace's files as of `revision`.
    fn newest(&self, revision: &str, caller: Caller) -> Result<Option<u32>> {
        let changes = ["changes", "-m1", "-s", "submitted", &self.files(None, revision)];
        Ok(self.records(&changes, caller)?.first().and_then(|change| change.number("change")))
    }

    /// Gives `feed` the changes from `first` to `last`.
    fn add(&self, first: u32, last: u32, feed: &mut dyn Feed) -> Result<()> {
        let range = self.files(None, &format!("@{first},@{last}"));
        let ask = |arguments: &[&str]| {
            self.records(&[arguments, &[&range]].concat(), Caller::Update(feed))
        };
        let descriptions = ask(&["changes", "-l", "-s", "submitted"])?;
        let places = ask(&["fstat", "-T", "depotFile,clientFile"])?;
        let mut changes = self.changes(&places, &ask(&["filelog"])?);
        let mut parent = None;
        for description in descriptions.iter().rev() {
            let commit = parse_commit(description, parent).ok_or_else(|| self.p4.garbled())?;
            parent = description.get("change");
            let changes = changes.remove(&commit.id).unwrap_or_default();
            feed.add(
                commit,
                changes.into_iter().map(|(path, kind)| Change { path, kind }).collect(),
            )?;
        }
        Ok(())
    }

    /// What each change did, from where the files are and from their logs.
    fn changes(
        &self,
        places: &[Record],
        logs: &[Record],
    ) -> HashMap<String, BTreeMap<String, ChangeKind>> {
        let paths = places.iter().filter_map(|place| {
            let path = Path::new(place.get("clientFile")?).strip_prefix(&self.root).ok()?;
            Some((place.get("depotFile")?, path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")))
        });
        let paths: HashMap<_, _> = paths.collect();
        let mut changes = HashMap::<_, BTreeMap<_, _>>::new();
        for log in logs {
            let Some(path) = log.get("depotFile").and_then(|file| paths.get(file)) else {
                continue;
            };
            // Fields are numbered by revision, and those of an integration once more: `how0,1`.
            for (index, change) in
                (0..).map_while(|index| Some((index, log.get(&format!("change{index}"))?)))
            {
                let partner = |how| {
                    let mut hows = (0..).map_while(|it| log.get(&format!("how{index},{it}")));
                    let at = hows.position(|it| it == how)?;
                    paths.get(log.get(&format!("file{index},{at}"))?)
                };
                let kind = match (log.get(&format!("action{index}")), partner("moved from")) {
                    (Some("move/add"), Some(from)) => ChangeKind::Renamed { from: from.clone() },
                    (Some("add" | "branch" | "import" | "move/add"), _) => ChangeKind::Added,
                    (Some("delete" | "move/delete"), _) => ChangeKind::Deleted,
                    _ => ChangeKind::Modified,
                };
                changes.entry(change.to_owned()).or_default().insert(path.clone(), kind);
            }
        }
        for kinds in changes.values_mut() {
            for kind in kinds.clone().values() {
                if let ChangeKind::Renamed { from } = kind
                    && kinds.get(from) == Some(&ChangeKind::Deleted)
                {
                    kinds.remove(from);
                }
            }
        }
        changes
    }

    fn tags(&self, caller: Caller) -> Result<Vec<Tag>> {
        let limit = format!("-m{}", MAX_LABELS + 1);
        let labels = self.records(&["labels", &limit, &self.files(None, "")], caller)?;
        if labels.len() > MAX_LABELS {
            return Ok(Vec::new());
        }
        let mut tags = Vec::new();
        for name in labels.iter().filter_map(|label| label.get("label")).filter(|it| is_name(it)) {
            let change = self.newest(&format!("@{name}"), caller)?;
            tags.extend(
                change.map(|change| Tag { name: name.to_owned(), commit: change.to_string() }),
            );
        }
        Ok(tags)
    }
}

impl Backend for Perforce {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        let head = self.newest("#have", Caller::Update(feed))?;
        if let Some(head) = head {
            // The known head is asked for again, as the parent of what follows.
            let known = feed.heads().first().and_then(|known| text::number(known));
            self.add(known.unwrap_or(1).min(head), head, feed)?;
        }
        let info = self.records(&["info"], Caller::Update(feed))?;
        let fact = |field| info.first().and_then(|info| info.get(field)).map(str::to_owned);
        Ok(Scan {
            branch: fact("clientStream"),
            remote: fact("serverAddress"),
            heads: Vec::from_iter(head.map(|head| head.to_string())),
            tags: self.tags(Caller::Update(feed))?,
        })
    }

    fn resolve(&self, _path: &str, revision: &str) -> Result<String> {
        if !is_name(revision) {
            return Err(unknown_revision(revision));
        }
        let unknown = if_said(&["Invalid changelist"], unknown_revision(revision));
        let change = self.newest(&format!("@{revision}"), Caller::Reader).map_err(unknown)?;
        change.map(|change| change.to_string()).ok_or_else(|| unknown_revision(revision))
    }

    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        let file = self.file(path, commit)?;
        let bytes = self.p4()?.with(["print", "-q", &file]).bytes(Caller::Reader)?;
        // A file that is missing or deleted prints as an empty one does.
        if bytes.is_empty() && self.records(&["files", "-e", &file], Caller::Reader)?.is_empty() {
            return Err(unknown_path(path, commit));
        }
        Ok(bytes)
    }

    fn annotate(
        &self,
        path: &str,
        commit: &str,
        cancellation: &CancellationToken,
    ) -> Result<Option<Vec<Annotation>>> {
        let annotate = self.p4()?.with(["annotate", "-c", "-i", "-q", &self.file(path, commit)?]);
        let annotation = |line: &str| {
            let change = text::number(line.split_once(':')?.0)?;
            Some(Annotation { commit: change.to_string(), line: None })
        };
        Ok(annotate.text(Caller::Request(cancellation))?.lines().map(annotation).collect())
    }
}

/// Whether it can only be a change's number or a label: no range, wildcard or operator.
fn is_name(revision: &str) -> bool {
    let is_plain = |it: char| it.is_alphanumeric() || "._-".contains(it);
    (1..=1024).contains(&revision.len())
        && revision.starts_with(char::is_alphanumeric)
        && revision.chars().all(is_plain)
        && !revision.contains("...")
}

fn parse_commit(change: &Record, parent: Option<&str>) -> Option<Commit> {
    let id = change.number("change")?.to_string();
    let time = Time { seconds: change.get("time")?.parse().ok()?, offset: 0 };
    Some(Commit {
        revision: id.clone(),
        id,
        author: change.get("user")?.to_owned(),
        email: String::new(),
        authored: time,
        committed: time,
        message: change.get("desc").unwrap_or_default().trim_end().to_owned(),
        parents: Vec::from_iter(parent.map(str::to_owned)),
    })
}
