//! Bazaar, through Breezy's `brz`.

mod changes;
mod location;
mod log;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use fathom_error::CancellationToken;

use super::run::{Caller, Program, if_said};
use super::{check_path, text, unknown_path, unknown_revision};
use crate::{Annotation, Backend, Error, Feed, Result, Scan, Tag};
use log::Entry;

const NO_REVISION: [&str; 3] = ["does not exist in branch", "No such tag", "has no revision"];

pub(super) struct Bazaar {
    root: PathBuf,
    remote: bool,
    brz: Program,
}

impl Bazaar {
    pub(super) fn new(root: PathBuf, remote: bool) -> Self {
        let brz = Program::new("brz")
            .inherit(&["BRZ_HOME", "BRZ_SSH"])
            .set("BRZ_LOG", if cfg!(windows) { "NUL" } else { "/dev/null" })
            .with(["--no-plugins", "--no-aliases", "--no-l10n"]);
        Bazaar { root, remote, brz }
    }

    /// A command on this checkout, if all that the checkout refers to may be read.
    fn command(&self, name: &str) -> Result<Program> {
        location::vet(&self.root, self.remote)?;
        // Given a file alone, `brz` would open any checkout on the way to it.
        let directory = (name != "log").then_some("--directory");
        Ok(self.brz.with([name]).with(directory).with([&self.root]))
    }

    fn on_file(
        &self,
        name: &str,
        options: &[&str],
        path: &str,
        commit: &str,
        caller: Caller,
    ) -> Result<Vec<u8>> {
        check_path(path, commit)?;
        let revision = by_id(commit).ok_or_else(|| unknown_revision(commit))?;
        let command = self.command(name)?.with(options).with(["-r", &revision, "--", path]);
        command
            .bytes(caller)
            .map_err(if_said(&["is not present in revision"], unknown_path(path, commit)))
            .map_err(if_said(&NO_REVISION, unknown_revision(commit)))
    }

    /// The id of a revision. `None` for the null revision and for one that is only referred to.
    fn identify(&self, options: &[&str], caller: Caller) -> Result<Option<String>> {
        let line = self.command("revision-info")?.with(options).text(caller)?;
        let (number, id) = line.trim().split_once(' ').ok_or_else(|| self.brz.garbled())?;
        Ok((!matches!(number, "0" | "???")).then(|| id.to_owned()))
    }

    /// The files of a revision, without its folders and links.
    fn files(&self, id: &str, caller: Caller) -> Result<BTreeSet<String>> {
        let revision = by_id(id).ok_or_else(|| unknown_revision(id))?;
        let list =
            self.command("ls")?.with(["--recursive", "--null", "--kind=file", "-r", &revision]);
        Ok(list.text(caller)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// The log from `head` back to `oldest` or to the start, newest first.
    fn log(&self, oldest: Option<&str>, head: &str, feed: &dyn Feed) -> Result<Vec<Entry>> {
        let oldest = oldest.and_then(by_id).unwrap_or_default();
        let range = format!("{oldest}..{}", by_id(head).ok_or_else(|| unknown_revision(head))?);
        let options = ["--long", "--levels=0", "--verbose", "--show-ids", "--timezone=original"];
        let output =
            self.command("log")?.with(options).with(["-r", &range]).text(Caller::Update(feed))?;
        log::parse(&output).ok_or_else(|| self.brz.garbled())
    }

    /// The log since the last scan if that is all that is new, or else the whole log.
    fn new_entries(&self, head: &str, feed: &dyn Feed) -> Result<Vec<Entry>> {
        if let Some(known) = feed.heads().first() {
            match self.log(Some(known), head, feed) {
                Ok(entries) if continues(&entries, known, feed)? => return Ok(entries),
                // It fails if the known head is no ancestor any more.
                Ok(_) | Err(Error::Program { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        self.log(None, head, feed)
    }

    fn tags(&self, caller: Caller) -> Result<Vec<Tag>> {
        let listing = self.command("tags")?.with(["--show-ids"]).text(caller)?;
        let tags = listing.lines().filter_map(|line| line.rsplit_once(' '));
        Ok(tags.map(|(name, id)| Tag { name: name.trim_end().into(), commit: id.into() }).collect())
    }
}

impl Backend for Bazaar {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        // A shared repository only stores what the branches below it commit.
        if self.root.join(".bzr/repository").is_dir() && !self.root.join(".bzr/branch").exists() {
            return Ok(Scan::default());
        }
        let tree = Vec::from_iter(self.root.join(".bzr/checkout").exists().then_some("--tree"));
        let head = self.identify(&tree, Caller::Update(feed))?;
        if let Some(head) = head.as_ref().filter(|head| !feed.heads().contains(head)) {
            let entries = self.new_entries(head, feed)?;
            for (index, entry) in entries.iter().enumerate().rev() {
                let merged = entries[index + 1..].iter().take_while(|it| it.depth > entry.depth);
                let changes = match feed.contains(&entry.commit.id)? {
                    true => Vec::new(),
                    false => {
                        changes::of(entry, merged, &|id| self.files(id, Caller::Update(feed)))?
                    }
                };
                feed.add(entry.commit.clone(), changes)?;
            }
        }
        let (branch, remote) = location::describe(&self.root);
        Ok(Scan {
            branch,
            remote,
            heads: Vec::from_iter(head),
            tags: self.tags(Caller::Update(feed))?,
        })
    }

    fn resolve(&self, _path: &str, revision: &str) -> Result<String> {
        // Other prefixes, such as `branch:`, would take an address.
        let specifier = match revision.split('.').all(|part| text::number(part).is_some()) {
            true => Some(format!("revno:{revision}")),
            false if revision.contains('@') => by_id(revision),
            false => is_one_revision(revision).then(|| format!("tag:{revision}")),
        };
        let specifier = specifier.ok_or_else(|| unknown_revision(revision))?;
        let id = self.identify(&["-r", &specifier], Caller::Reader);
        id.map_err(if_said(&NO_REVISION, unknown_revision(revision)))?
            .ok_or_else(|| unknown_revision(revision))
    }

    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        let bytes = self.on_file("cat", &["--name-from-revision"], path, commit, Caller::Reader)?;
        // A folder prints as an empty file does.
        if bytes.is_empty() && !self.files(commit, Caller::Reader)?.contains(path) {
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
        let caller = Caller::Request(cancellation);
        let output = match self.on_file("annotate", &["--all", "--show-ids"], path, commit, caller)
        {
            // It fails on text that is not UTF-8.
            Err(Error::Program { .. }) => return Ok(None),
            output => text::decode_lines(output?),
        };
        let annotations = output.lines().map(|line| {
            Some(Annotation { commit: line.split_once(" |")?.0.trim().to_owned(), line: None })
        });
        Ok(annotations.collect())
    }
}

/// Whether `entries` lack no ancestor, and `known` is still on the main line, keeping its number.
fn continues(entries: &[Entry], known: &str, feed: &dyn Feed) -> Result<bool> {
    let listed: HashSet<_> = entries.iter().map(|entry| &entry.commit.id).collect();
    for parent in entries.iter().flat_map(|entry| &entry.commit.parents) {
        if !listed.contains(parent) && !feed.contains(parent)? {
            return Ok(false);
        }
    }
    Ok(entries.iter().any(|it| it.commit.id == known && !it.commit.revision.contains('.')))
}

/// `..` would start a second revision, of any kind.
fn is_one_revision(name: &str) -> bool {
    (1..=1024).contains(&name.len()) && !name.contains("..") && !name.contains(char::is_control)
}

fn by_id(id: &str) -> Option<String> {
    is_one_revision(id).then(|| format!("revid:{id}"))
}
