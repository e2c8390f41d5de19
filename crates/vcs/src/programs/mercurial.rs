//! Mercurial, through `hg` and templates whose fields are percent-encoded.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use fathom_error::CancellationToken;

use super::run::{Caller, Program, if_said};
use super::text::{self, percent_decode};
use super::{check_path, unknown_path, unknown_revision};
use crate::{
    Annotation, Backend, Change, ChangeKind, Commit, Error, Feed, Result, Scan, Tag, Time,
};

/// The first version in which `HGRCSKIPREPO` keeps every `hgrc` of a repository unread.
const OLDEST_SAFE_VERSION: [u32; 2] = [5, 4];

const COMMITS_PER_RUN: usize = 5000;

const COMMIT_TEMPLATE: &str = concat!(
    "{node} {rev} {p1.node} {p2.node} {date|hgdate} {author|urlescape} {desc|urlescape}",
    "{file_mods % ' M:{file|urlescape}'}{file_adds % ' A:{file|urlescape}'}",
    "{file_dels % ' D:{file|urlescape}'}{file_copies % ' C:{name|urlescape}:{source|urlescape}'}\n"
);

/// What `hg` says of a path that is no file. It tries subrepositories last, which are forbidden.
const NO_FILE: [&str; 2] = ["no such file in rev", "subrepos not enabled"];

pub(super) struct Mercurial {
    root: PathBuf,
    checked: OnceLock<Program>,
}

impl Mercurial {
    pub(super) fn new(root: PathBuf) -> Self {
        Mercurial { root, checked: OnceLock::new() }
    }

    /// `hg` with no configuration at all, and so with no hooks, extensions or aliases.
    fn hg(&self) -> Result<&Program> {
        if let Some(hg) = self.checked.get() {
            return Ok(hg);
        }
        let hg = Program::new("hg")
            .set("HGPLAIN", "+strictflags")
            .set("HGRCPATH", "")
            .set("HGRCSKIPREPO", "1")
            .set("HGENCODING", "utf-8");
        let version = hg.with(["version", "-T{ver}"]).text(Caller::Reader)?;
        let parts = version.split(|it: char| !it.is_ascii_digit()).map_while(text::number);
        if parts.lt(OLDEST_SAFE_VERSION) {
            return Err(Error::Unsupported(format!("Mercurial 5.4 is needed; this is {version}")));
        }
        let hg = hg.with(["--noninteractive", "--config=subrepos.allowed=false", "--repository"]);
        Ok(self.checked.get_or_init(|| hg.with([&self.root])))
    }

    fn log(&self, revset: &str, template: &str, caller: Caller) -> Result<String> {
        self.hg()?.with(["log", "-r", revset, "-T", template]).text(caller)
    }

    /// Runs `command` on a file or folder, which `path:` keeps from being a pattern.
    fn on_file(
        &self,
        command: &[&str],
        path: &str,
        commit: &str,
        caller: Caller,
    ) -> Result<Vec<u8>> {
        check_path(path, commit)?;
        let revset = by_id(commit).ok_or_else(|| unknown_revision(commit))?;
        let hg = self.hg()?.with(command).with(["-r", &revset, "--", &format!("path:{path}")]);
        hg.bytes(caller)
            .map_err(if_said(&NO_FILE, unknown_path(path, commit)))
            .map_err(if_said(&["empty revision set"], unknown_revision(commit)))
    }

    fn tags(&self, caller: Caller) -> Result<Vec<Tag>> {
        let listing = self.hg()?.with(["tags", "-T{node} {tag}\n"]).text(caller)?;
        let tags = listing.lines().filter_map(|line| line.split_once(' '));
        let named = tags.filter(|&(_, name)| name != "tip");
        Ok(named.map(|(id, name)| Tag { name: name.into(), commit: id.into() }).collect())
    }
}

impl Backend for Mercurial {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        let state = self.log(
            ".",
            "{node} {if(activebookmark, activebookmark, branch)}",
            Caller::Update(feed),
        )?;
        let (head, branch) = state.split_once(' ').ok_or(self.hg()?.garbled())?;
        let heads = Vec::from_iter(is_commit(head).then(|| head.to_owned()));
        self.extend(&heads, feed)?;
        let settings = text::read_settings(&self.root.join(".hg/hgrc")).unwrap_or_default();
        Ok(Scan {
            branch: Some(branch.to_owned()),
            remote: text::setting(&settings, "paths", "default").map(str::to_owned),
            heads,
            tags: self.tags(Caller::Update(feed))?,
        })
    }

    fn extend(&self, tips: &[String], feed: &mut dyn Feed) -> Result<()> {
        for tip in tips {
            if feed.contains(tip)? {
                continue;
            }
            let mut wanted = format!("::{}", by_id(tip).ok_or_else(|| unknown_revision(tip))?);
            wanted.extend(
                feed.heads().iter().filter_map(|head| Some(format!(" - ::{}", by_id(head)?))),
            );
            let numbers = self.log(&format!("sort({wanted})"), "{rev} ", Caller::Update(feed))?;
            let numbers: Vec<_> = numbers.split(' ').filter_map(text::number).collect();
            for batch in numbers.chunks(COMMITS_PER_RUN) {
                let revset = format!("{}:{} and ({wanted})", batch[0], batch[batch.len() - 1]);
                for line in self.log(&revset, COMMIT_TEMPLATE, Caller::Update(feed))?.lines() {
                    let (commit, changes) = parse_commit(line).ok_or(self.hg()?.garbled())?;
                    feed.add(commit, changes)?;
                }
            }
        }
        Ok(())
    }

    fn resolve(&self, _path: &str, revision: &str) -> Result<String> {
        let revset = match revision.split_once(':') {
            // The number differs between clones, so the hash decides.
            Some((number, hash)) => text::number(number).and(by_id(hash)),
            None => by_name(revision),
        };
        let revset = revset.ok_or_else(|| unknown_revision(revision))?;
        let found = self
            .log(&revset, "{node}", Caller::Reader)
            .map_err(if_said(&["ambiguous", "hidden", "filtered"], unknown_revision(revision)))?;
        if is_commit(&found) { Ok(found) } else { Err(unknown_revision(revision)) }
    }

    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        let output = self.on_file(&["cat", "-T{path}\n{data}"], path, commit, Caller::Reader)?;
        // For a folder, the name is that of a file within.
        let content = output.strip_prefix(format!("{path}\n").as_bytes());
        content.map(<[u8]>::to_vec).ok_or_else(|| unknown_path(path, commit))
    }

    fn annotate(
        &self,
        path: &str,
        commit: &str,
        cancellation: &CancellationToken,
    ) -> Result<Option<Vec<Annotation>>> {
        let command = ["annotate", "--text", "-T{lines % '{node} {lineno}\n'}"];
        let output = text::decode_lines(self.on_file(
            &command,
            path,
            commit,
            Caller::Request(cancellation),
        )?);
        let annotations = output.lines().map(|line| {
            let (commit, number) = line.split_once(' ')?;
            Some(Annotation { commit: commit.to_owned(), line: text::number(number) })
        });
        Ok(annotations.collect())
    }
}

/// Whether `id` is a whole hash, other than those of the null revision and the working folder.
fn is_commit(id: &str) -> bool {
    id.len() == 40 && text::is_hex(id) && ["0", "f"].iter().all(|digit| id != digit.repeat(40))
}

fn by_id(hash: &str) -> Option<String> {
    (hash.len() <= 40 && text::is_hex(hash)).then(|| format!("id('{hash}')"))
}

/// In quotes, a number, hash, tag, branch or bookmark is one name whatever it holds.
fn by_name(name: &str) -> Option<String> {
    let ends_quotes = |it: char| matches!(it, '\'' | '\\') || it.is_control();
    let is_name = (1..=255).contains(&name.len()) && !name.starts_with('-');
    (is_name && !name.contains(ends_quotes)).then(|| format!("present('{name}')"))
}

fn parse_commit(line: &str) -> Option<(Commit, Vec<Change>)> {
    let mut fields = line.split(' ');
    let (id, number) = (fields.next()?, fields.next()?);
    let parents = [fields.next()?, fields.next()?].into_iter().filter(|id| is_commit(id));
    let seconds = fields.next()?.parse().ok()?;
    // Mercurial counts the offset westwards.
    let time = Time { seconds, offset: fields.next()?.parse::<i32>().ok()?.checked_neg()? };
    let (author, email) = text::person(&percent_decode(fields.next()?));
    let commit = Commit {
        id: id.to_owned(),
        revision: format!("{number}:{}", id.get(..12)?),
        author,
        email,
        authored: time,
        committed: time,
        message: percent_decode(fields.next()?),
        parents: parents.map(str::to_owned).collect(),
    };
    Some((commit, parse_changes(fields)?))
}

fn parse_changes<'a>(fields: impl Iterator<Item = &'a str>) -> Option<Vec<Change>> {
    let mut kinds = BTreeMap::new();
    let mut copies = Vec::new();
    for field in fields {
        match field.split_once(':')? {
            ("M", path) => kinds.extend([(path, ChangeKind::Modified)]),
            ("A", path) => kinds.extend([(path, ChangeKind::Added)]),
            ("D", path) => kinds.extend([(path, ChangeKind::Deleted)]),
            (_, paths) => copies.push(paths.split_once(':')?),
        }
    }
    // A rename is a copy whose source is deleted.
    copies.retain(|(_, source)| kinds.get(source) == Some(&ChangeKind::Deleted));
    for (path, source) in copies {
        kinds.remove(source);
        kinds.insert(path, ChangeKind::Renamed { from: percent_decode(source) });
    }
    Some(
        kinds.into_iter().map(|(path, kind)| Change { path: percent_decode(path), kind }).collect(),
    )
}
