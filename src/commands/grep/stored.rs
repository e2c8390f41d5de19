//! Lists the files of an index that have to be read, where no files on disk are meant: those of a
//! revision, of a server, or of a source that is elsewhere.

use std::collections::HashMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use fathom::ErrorKind;
use fathom::grep::IGNORE_FILES;
use fathom_request::json::{Candidate, CandidatesRequest, PathRequest};
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::filters::{Filters, named_ignore_files};
use super::messages::Messages;
use super::pattern::{detects_binary, spans_lines};
use super::reader::{Content, Haystack};
use super::search::Search;
use crate::args::grep::{Binary, Options, SortKey};
use crate::backend::{self, Backend, RemoteError};
use crate::fresh::Reads;
use crate::output::Output;
use crate::{locate, paths, report};

pub(super) struct Listing {
    backend: Box<dyn Backend>,
    roots: Vec<Root>,
}

/// A PATH of the command line.
struct Root {
    /// As it is printed.
    shown: PathBuf,
    /// From the source root.
    path: String,
    /// Sorted, with the ignore files that bear on them.
    files: Vec<Candidate>,
}

impl Root {
    fn as_file(&self) -> Option<&Candidate> {
        self.files.iter().find(|file| file.path == self.path)
    }
}

impl Listing {
    pub(super) fn fetch(
        regex: Option<String>,
        options: &Options,
        messages: &Messages,
    ) -> Result<Self> {
        ensure!(
            options.sort.is_none_or(|it| matches!(it.key, SortKey::Path | SortKey::Modified)),
            "--sort and --sortr can order the files of an index only by path or modified"
        );
        let (common, rev) = (messages.common, &options.rev);
        let mut out = Output::new(common.color);
        let backend = backend::open(common, Reads::at(rev.as_deref()), &mut out)?;
        let (here, source) = (out.folder, common.server.is_none().then(|| backend.source()));

        let fetch = |shown: &Path, location: &Path| {
            let path = paths::without_dots(location)
                .components()
                .filter_map(|part| match part {
                    Component::Normal(name) => Some(name.to_string_lossy().into_owned()),
                    _ => None,
                })
                .collect::<Vec<_>>()
                .join("/");
            let (regex, rev, multiline) = (regex.clone(), rev.clone(), spans_lines(options));
            let request = CandidatesRequest { regex, multiline, path, rev };
            let files = backend.candidates(&request)?;
            anyhow::Ok(Root { shown: shown.to_owned(), path: request.path, files })
        };
        let find = |typed: &PathBuf| {
            let in_source = source.iter().flatten().find_map(|it| typed.strip_prefix(it).ok());
            let is_plain = matches!(typed.components().next(), Some(Component::Normal(_)));
            match fetch(typed, &in_source.map_or_else(|| Path::new(&here).join(typed), Into::into))
            {
                Err(error) if is_not_found(&error) && is_plain && !here.is_empty() => {
                    let shown = paths::relative(&here, &typed.to_string_lossy()).into_owned();
                    fetch(Path::new(&shown), typed)
                }
                found => found,
            }
        };
        let mut roots = Vec::new();
        if options.paths.is_empty() {
            roots.push(fetch(Path::new(""), Path::new(&here))?);
        }
        for typed in &options.paths {
            match find(typed) {
                Err(error) if is_not_found(&error) => messages.error(error),
                root => roots.push(root?),
            }
        }
        Ok(Listing { backend, roots })
    }

    pub(super) fn backend(&self) -> &dyn Backend {
        &*self.backend
    }

    pub(super) fn is_one_file(&self) -> bool {
        matches!(&self.roots[..], [root] if root.as_file().is_some())
    }

    pub(super) fn search(&self, filters: &Filters, search: &Search) -> Result<()> {
        let options = search.options;
        let haystack = |file: &Candidate, path: PathBuf, is_named: bool| {
            let request = PathRequest { path: file.path.clone(), rev: options.rev.clone() };
            let modified = SystemTime::UNIX_EPOCH.checked_add(Duration::from_secs(file.modified));
            let content = Content::Stored(request, modified.unwrap_or(SystemTime::UNIX_EPOCH));
            Haystack { path, is_named, content }
        };
        let skips_binary =
            options.mode.is_search() && options.binary == Binary::Skip && detects_binary(options);
        for root in &self.roots {
            if let Some(file) = root.as_file() {
                search.take([haystack(file, root.shown.clone(), true)].into_iter());
            } else {
                let rules = Rules::read(root, self.backend(), filters, search.messages)?;
                search.take(root.files.iter().filter_map(|file| {
                    let below = file.path.strip_prefix(&rules.prefix)?;
                    let is_skipped = file.is_binary && skips_binary
                        || options.max_filesize.is_some_and(|most| file.bytes > most)
                        || options.max_depth.is_some_and(|most| below.split('/').count() > most);
                    let is_admitted = !is_skipped && rules.admit(below);
                    is_admitted.then(|| haystack(file, root.shown.join(below), false))
                }));
            }
            search.end_root();
        }
        Ok(())
    }
}

fn is_not_found(error: &anyhow::Error) -> bool {
    report::kind_of(error) == Some(ErrorKind::NotFound)
        || error.downcast_ref::<RemoteError>().is_some_and(|it| it.is_not_found)
}

/// The filters of a walk, for files that are not on disk.
struct Rules<'a> {
    root: &'a Root,
    /// What the paths below the root start with.
    prefix: String,
    filters: &'a Filters,
    options: &'a Options,
    /// The ignore files of the index, by path.
    stored: HashMap<&'a str, Gitignore>,
    /// Those of `--ignore-file`.
    named: Gitignore,
}

impl<'a> Rules<'a> {
    fn read(
        root: &'a Root,
        backend: &dyn Backend,
        filters: &'a Filters,
        messages: &Messages<'a>,
    ) -> Result<Self> {
        let (options, off) = (messages.options, messages.options.no_ignore);
        let prefix = if root.path.is_empty() { String::new() } else { format!("{}/", root.path) };
        let mut stored = HashMap::new();
        for Candidate { path, .. } in &root.files {
            let name = path.rsplit('/').next().unwrap_or_default();
            let is_off = if name == ".gitignore" { off.vcs } else { off.dot };
            if !IGNORE_FILES.contains(&name) || is_off || off.parent && !path.starts_with(&prefix) {
                continue;
            }
            let (request, mut bytes) =
                (PathRequest { path: path.clone(), rev: options.rev.clone() }, vec![]);
            backend.content(&request)?.read_to_end(&mut bytes).with_context(|| path.clone())?;
            let mut builder = GitignoreBuilder::new(".");
            builder.case_insensitive(options.ignore_files_ignore_case)?;
            for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
                let fault = builder.add_line(None, line).err();
                messages.ignore_fault(fault.map(|fault| format!("{path}: {fault}")));
            }
            stored.insert(&**path, builder.build()?);
        }
        let mut named = GitignoreBuilder::new(locate::here()?);
        // Their faults have been reported with the filters.
        named_ignore_files(options).iter().for_each(|file| drop(named.add(file)));
        Ok(Rules { root, prefix, filters, options, stored, named: named.build()? })
    }

    /// Whether a walk from the root would come to the file at `below`.
    fn admit(&self, below: &str) -> bool {
        let mut folders = below.match_indices('/').map(|(slash, _)| &below[..slash]);
        folders.all(|folder| self.admit_entry(folder, true)) && self.admit_entry(below, false)
    }

    fn admit_entry(&self, below: &str, is_folder: bool) -> bool {
        let shown = self.root.shown.join(below);
        let shown = shown.strip_prefix("./").unwrap_or(&shown);
        let by_glob = self.filters.globs.matched(shown, is_folder);
        if !by_glob.is_none() {
            return by_glob.is_whitelist();
        }
        let by_file = self.by_stored_files(&[&self.prefix, below].concat(), is_folder);
        let by_file = by_file.or(self.named.matched(shown, is_folder).map(drop));
        let verdicts = [by_file, self.filters.types.matched(shown, is_folder).map(drop)];
        let is_hidden = below.rsplit('/').next().is_some_and(|name| name.starts_with('.'));
        !verdicts.iter().any(Match::is_ignore)
            && (self.options.hidden || !is_hidden || verdicts.iter().any(Match::is_whitelist))
    }

    /// The strongest kind of file decides, and among its kind the nearest.
    fn by_stored_files(&self, path: &str, is_folder: bool) -> Match<()> {
        let starts = || path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]);
        let places = IGNORE_FILES.iter().flat_map(|name| starts().map(move |start| (name, start)));
        let mut verdicts = places.filter_map(|(name, start)| {
            let rules = self.stored.get(&*[&path[..start], name].concat())?;
            Some(rules.matched(&path[start..], is_folder).map(drop))
        });
        verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
    }
}
