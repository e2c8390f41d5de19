//! Subversion, through `svn --xml`. The checkout only says where the repository is.

mod changes;
mod client;

use std::path::{Path, PathBuf};

use fathom_error::CancellationToken;
use fathom_text::IndexPath;

use super::run::{Caller, Program, if_said};
use super::text::{self, join};
use super::{allow_server, check_path, refused_address, unknown_path, unknown_revision};
use crate::{Annotation, Backend, Commit, Error, Feed, Result, Scan, Tag};
use changes::PegPath;
use client::{Client, Entry, NOT_FOUND};

/// Most updates need the first page only.
const FIRST_PAGE: usize = 16;
const LARGEST_PAGE: usize = 4096;

pub(super) struct Subversion {
    root: PathBuf,
    remote: bool,
    svn: Program,
}

impl Subversion {
    pub(super) fn new(root: PathBuf, remote: bool) -> Self {
        let svn = Program::new("svn").inherit(&["SVN_SSH"]);
        Subversion { root, remote, svn: svn.with(["--non-interactive", "--no-auth-cache"]) }
    }

    /// Asks the checkout, which contacts nothing.
    pub(super) fn info(&self, options: &[&str], caller: Caller) -> Result<String> {
        // The last `@` starts a revision, so that one in the name does not.
        let mut target = self.root.clone().into_os_string();
        target.push("@");
        self.svn.with(["info"]).with(options).with([target]).text(caller)
    }

    /// The repository, if it may be read, and what of it is checked out.
    fn connect(&self, caller: Caller) -> Result<(Client<'_>, PegPath)> {
        let (url, place) = client::parse_info(&self.info(&["--xml"], caller)?)
            .ok_or_else(|| self.svn.garbled())?;
        match text::local_path(&url) {
            Some(folder) if !names_cache_servers(Path::new(&folder)) => {}
            None if !text::is_server_url(&url, &["http", "https", "svn", "svn+ssh"]) => {
                return Err(refused_address("the Subversion checkout"));
            }
            _ => allow_server(self.remote)?,
        }
        Ok((Client { svn: &self.svn, url }, place))
    }

    /// Runs `command` on a file, under the path that the checkout had in that revision.
    fn on_file(
        &self,
        command: &[&str],
        path: &str,
        commit: &str,
        caller: Caller,
    ) -> Result<Vec<u8>> {
        check_path(path, commit)?;
        let revision = text::number(commit).ok_or_else(|| unknown_revision(commit))?;
        let (client, checkout) = self.connect(Caller::Reader)?;
        let root = client.place_in(&checkout, revision)?;
        let file = PegPath { path: join(&root.path, path), revision };
        let output = self.svn.with(command).with([client.target(&file)]).bytes(caller);
        output.map_err(if_said(&NOT_FOUND, unknown_path(path, commit)))
    }
}

impl Backend for Subversion {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        let (client, mut checkout) = self.connect(Caller::Update(feed))?;
        let remote = join(&client.url, &text::percent_encode(&checkout.path));
        // A commit leaves the folders above its files at their old revision.
        let all = self.info(&["--depth=infinity", "--show-item=revision"], Caller::Update(feed))?;
        let revisions = all.lines().filter_map(|line| text::number(line.split(' ').next()?));
        checkout.revision = revisions.fold(checkout.revision, u32::max);

        let entries = entries_until_cached(&client, &checkout, feed)?;
        let roots = changes::roots(&checkout, &entries);
        for (index, entry) in entries.iter().enumerate().rev() {
            let parent = roots.get(index + 1);
            let id = entry.revision.to_string();
            let list = |folder: &PegPath| client.files(folder, Caller::Update(feed));
            let changes = match feed.contains(&id)? {
                true => Vec::new(),
                false => changes::of(entry, &roots[index], parent, &list)?,
            };
            let commit = Commit {
                revision: id.clone(),
                id,
                author: entry.author.clone(),
                email: String::new(),
                authored: entry.time,
                committed: entry.time,
                message: entry.message.clone(),
                parents: Vec::from_iter(parent.map(|parent| parent.revision.to_string())),
            };
            feed.add(commit, changes)?;
        }

        let line = Line::of(&checkout.path);
        Ok(Scan {
            branch: line.as_ref().map(|line| line.name.to_owned()),
            remote: Some(remote),
            heads: Vec::from_iter(entries.first().map(|entry| entry.revision.to_string())),
            tags: line
                .map_or(Ok(Vec::new()), |line| line.tags(&client, checkout.revision, feed))?,
        })
    }

    fn resolve(&self, _path: &str, revision: &str) -> Result<String> {
        let number = text::number(revision.strip_prefix('r').unwrap_or(revision));
        let number = number.ok_or_else(|| unknown_revision(revision))?;
        let (client, checkout) = self.connect(Caller::Reader)?;
        let entries = client.log(&checkout, number, 1, Caller::Reader);
        let newest = entries.map_err(if_said(&NOT_FOUND, unknown_revision(revision)))?.pop();
        newest.map(|entry| entry.revision.to_string()).ok_or_else(|| unknown_revision(revision))
    }

    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        self.on_file(&["cat"], path, commit, Caller::Reader)
    }

    fn annotate(
        &self,
        path: &str,
        commit: &str,
        cancellation: &CancellationToken,
    ) -> Result<Option<Vec<Annotation>>> {
        let output = self.on_file(
            &["blame", "--xml", "--force"],
            path,
            commit,
            Caller::Request(cancellation),
        )?;
        Ok(client::parse_blame(&text::decode_lines(output)))
    }
}

/// A repository on this machine can still tell `svn` to use memcached on another.
fn names_cache_servers(repository: &Path) -> bool {
    let settings = ["db/fsfs.conf", "db/fsx.conf"].map(|name| repository.join(name));
    settings.iter().filter(|file| file.exists()).any(|file| {
        let text = text::read_settings(file);
        text.is_none_or(|text| text::lines_of_section(&text, "memcached-servers").next().is_some())
    })
}

/// The log from the newest entry back to the first that is cached, which is included.
fn entries_until_cached(
    client: &Client,
    checkout: &PegPath,
    feed: &dyn Feed,
) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut size = FIRST_PAGE;
    loop {
        // Pages overlap: a copied folder may not exist in the revision just before an entry.
        let from = entries.pop().map_or(checkout.revision, |last| last.revision);
        let page = client.log(checkout, from, size, Caller::Update(feed))?;
        let is_last = page.len() < size;
        for entry in page.into_iter().filter(|entry| entry.revision > 0) {
            let is_cached = feed.contains(&entry.revision.to_string())?;
            entries.push(entry);
            if is_cached {
                return Ok(entries);
            }
        }
        if is_last {
            return Ok(entries);
        }
        size = (size * 16).min(LARGEST_PAGE);
    }
}

/// The trunk, a branch or a tag, in the usual layout.
struct Line<'a> {
    /// The folder that holds `trunk`, `branches` and `tags`.
    project: String,
    path: String,
    name: &'a str,
}

impl<'a> Line<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let parts: Vec<_> = path.split('/').collect();
        let at = parts.iter().position(|part| matches!(*part, "trunk" | "branches" | "tags"))?;
        let last = if parts[at] == "trunk" { at } else { at + 1 };
        let name = parts.get(last)?;
        Some(Line { project: parts[..at].join("/"), path: parts[..=last].join("/"), name })
    }

    /// The copies of this line in `tags`, each on the newest commit of the checkout that it holds.
    fn tags(&self, client: &Client, head: u32, feed: &dyn Feed) -> Result<Vec<Tag>> {
        let folder = join(&self.project, "tags");
        let entries = match client.newest_log(&folder, Caller::Update(feed)) {
            // The folder may be missing, or closed to us.
            Err(Error::Program { .. }) => Vec::new(),
            entries => entries?,
        };
        let mut copies = std::collections::BTreeMap::new();
        for touch in entries.iter().rev().flat_map(|entry| &entry.touches) {
            let Some(name) = touch.path.below(&folder).filter(|name| !name.contains('/')) else {
                continue;
            };
            match &touch.source {
                Some(source) if source.path == self.path => copies.insert(name, source.revision),
                _ if touch.removes => copies.remove(name),
                _ => None,
            };
        }
        let mut tags = Vec::new();
        for (name, revision) in copies.into_iter().filter(|&(_, revision)| revision <= head) {
            for commit in (1..=revision).rev().map(|revision| revision.to_string()) {
                if feed.contains(&commit)? {
                    tags.push(Tag { name: name.to_owned(), commit });
                    break;
                }
            }
        }
        Ok(tags)
    }
}
