//! Lists the files on disk that have to be read.
//!
//! Below a folder that an index covers, only its candidates and what it leaves out are looked at.
//! Everywhere else, and wherever the index is in doubt, the folders are walked.

use std::collections::HashSet;
use std::fs::Metadata;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Result, anyhow};
use fathom::grep::Extent;
use ignore::{DirEntry, IncrementalIgnore, WalkBuilder};
use same_file::Handle;

use super::filters::Filters;
use super::indexes::{Answer, Coverage, FEW_FILES, Indexes};
use super::pattern::spans_lines;
use super::reader::{Content, Haystack};
use super::search::Search;
use crate::args::grep::{Mode, Options};
use crate::paths;

/// A PATH of the command line.
pub(super) struct Root {
    path: PathBuf,
    pub(super) is_folder: bool,
    /// With what the paths below the folder start with in the index.
    index: Option<(Arc<Answer>, String)>,
    /// Whether it is scanned only for want of an index.
    pub(super) lacks_index: bool,
}

impl Root {
    pub(super) fn new(typed: PathBuf, indexes: &mut Indexes) -> Result<Root> {
        let mut root = Root { path: typed, is_folder: false, index: None, lacks_index: false };
        if root.is_input() {
            return Ok(root);
        }
        let metadata = root.path.metadata().or_else(|missing| {
            root.path = indexes.in_source_root(&root.path).ok_or(missing)?;
            root.path.metadata()
        });
        root.is_folder = metadata.is_ok_and(|it| it.is_dir());
        if root.is_folder {
            let scanned = |cause| format!("{}: scanned, since {cause}", root.path.display());
            match indexes.coverage(&root.path)? {
                Coverage::Indexed(answer, prefix) => root.index = Some((answer, prefix)),
                Coverage::Missing => {
                    root.lacks_index = true;
                    indexes.messages.debug(|| scanned("no index of this release covers it"));
                }
                Coverage::Useless => {
                    indexes.messages.debug(|| scanned("an index cannot narrow this search"));
                }
            }
        }
        Ok(root)
    }

    pub(super) fn is_input(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn as_file(&self) -> Haystack {
        let (path, content) = match self.is_input() {
            true => ("<stdin>".into(), Content::Input),
            false => (self.path.clone(), Content::File),
        };
        Haystack { path, is_named: true, content }
    }
}

/// Says whether there is any file that counts, be it ruled out or not.
pub(super) fn search(roots: &[Root], filters: &Filters, search: &Search) -> bool {
    let disk = Disk { filters, search, options: search.options, has_files: AtomicBool::new(false) };
    let go_together = |a: &Root, b: &Root| {
        a.is_folder == b.is_folder && a.index.is_none() && b.index.is_none() && !search.is_sorted()
    };
    for group in roots.chunk_by(go_together).take_while(|_| !search.is_over()) {
        match &group[0] {
            Root { is_folder: false, .. } => {
                disk.has_files.store(true, Relaxed);
                let is_there = |root: &&Root| {
                    let fault = root.path.metadata().err().filter(|_| !root.is_input());
                    let report =
                        |it| search.messages.error(anyhow!("{}: {it}", root.path.display()));
                    fault.map(report).is_none()
                };
                search.take(group.iter().filter(is_there).map(Root::as_file));
            }
            Root { index: None, .. } => {
                disk.walk(filters.walker(group.iter().map(|root| &*root.path)), None, false);
            }
            Root { path, index: Some((answer, prefix)), .. } => {
                disk.search_indexed(Indexed { root: path, answer, prefix });
            }
        }
        search.end_root();
    }
    disk.has_files.into_inner()
}

struct Disk<'a> {
    filters: &'a Filters,
    search: &'a Search<'a>,
    options: &'a Options,
    has_files: AtomicBool,
}

/// A folder that an index covers.
#[derive(Clone, Copy)]
struct Indexed<'a> {
    root: &'a Path,
    answer: &'a Answer,
    prefix: &'a str,
}

impl Disk<'_> {
    fn search_indexed(&self, folder: Indexed) {
        let Indexed { root, answer: Answer { candidates, unindexed, is_trusted }, prefix } = folder;
        let tell = |how| self.search.messages.debug(|| format!("{}: {how}", root.display()));
        let mut walker = self.filters.walker([root]);
        let is_left_out = |path: &String| {
            (path.is_empty() || path.ends_with('/')) && prefix.starts_with(path.as_str())
        };
        let is_outside =
            unindexed.iter().any(is_left_out) || candidates.indexed_under(prefix).next().is_none();
        // Only a walk can tell where links lead, and where file systems meet.
        let needs_walk = self.options.follow || self.options.one_file_system;
        let rules =
            (*is_trusted && !is_outside && !needs_walk).then(|| walker.build_matchers().pop());
        let Some(rules) = rules.flatten() else {
            tell("walked, and the index rules out the files whose stamps are unchanged");
            let is_small = !is_outside && candidates.indexed_under(prefix).nth(FEW_FILES).is_none();
            return self.walk(walker, Some(folder), is_small);
        };

        tell("only the index's candidates, and what it leaves out, are looked at");
        let mut listing = Listing::new(self, folder, rules);
        let left_out = unindexed.iter().map(String::as_str).filter(|it| it.starts_with(prefix));
        let paths = Vec::from_iter(candidates.paths_under(prefix).chain(left_out));
        self.search.take(paths.iter().filter_map(|path| listing.admit(&path[prefix.len()..])));

        let Listing { mut rules, listed, to_walk, .. } = listing;
        if !to_walk.is_empty() && !self.search.is_over() {
            let on_the_way: HashSet<PathBuf> =
                to_walk.iter().flat_map(|it| it.ancestors()).map(Path::to_owned).collect();
            let listed: HashSet<PathBuf> = listed.into_iter().map(|it| root.join(it)).collect();
            walker.filter_entry(move |entry| {
                let path = entry.path();
                on_the_way.contains(path)
                    || path.ancestors().any(|it| to_walk.contains(it)) && !listed.contains(path)
            });
            self.walk(walker, Some(folder), false);
        }
        if self.options.paths.is_empty() && !self.has_files.load(Relaxed) {
            let mut counts = |path: &str| !rules.matched(&path[prefix.len()..], false).is_ignore();
            self.has_files.store(candidates.indexed_under(prefix).any(&mut counts), Relaxed);
        }
    }

    /// A small walk takes one thread, and gives its files in order.
    fn walk(&self, mut walker: WalkBuilder, indexed: Option<Indexed>, is_small: bool) {
        let admit = |entry: Result<DirEntry, ignore::Error>| {
            let messages = self.search.messages;
            let entry = entry.map_err(|fault| messages.error(anyhow!("{fault}"))).ok()?;
            messages.ignore_fault(entry.error());
            entry.file_type().filter(|kind| kind.is_file())?;
            let extent = indexed.and_then(|folder| {
                let below = paths::within(folder.root, entry.path())?;
                Some(self.extent(folder, &below, &entry.metadata().ok()?))
            });
            self.haystack(entry.into_path(), extent.unwrap_or(Extent::Whole))
        };
        if is_small {
            walker.sort_by_file_name(Ord::cmp);
        }
        if is_small || self.search.is_sorted() || rayon::current_num_threads() == 1 {
            self.search.take(walker.build().filter_map(admit));
        } else {
            self.search.take_as_walked(walker.build_parallel(), &admit);
        }
    }

    fn extent(&self, folder: Indexed, below: &str, metadata: &Metadata) -> Extent {
        let (path, context) = ([folder.prefix, below].concat(), self.options.context);
        folder.answer.candidates.extent(&path, metadata, context.before(), context.after())
    }

    /// For a file that counts.
    fn haystack(&self, path: PathBuf, extent: Extent) -> Option<Haystack> {
        let options = self.options;
        if !self.has_files.load(Relaxed) {
            self.has_files.store(true, Relaxed);
        }
        // Excerpts keep the numbers of lines, and not the offsets of bytes.
        let needs_all = options.byte_offset
            || options.mode == Mode::Json
            || options.stop_on_nonmatch
            || spans_lines(options);
        let content = match extent {
            Extent::Nothing => return None,
            Extent::Excerpts(excerpts) if !needs_all => Content::Excerpts(excerpts),
            _ => Content::File,
        };
        let bare = path.strip_prefix("./").ok().filter(|_| options.paths.is_empty());
        Some(Haystack { path: bare.map(Path::to_owned).unwrap_or(path), is_named: false, content })
    }
}

/// Decides on single paths as a walk would have.
struct Listing<'a> {
    disk: &'a Disk<'a>,
    folder: Indexed<'a>,
    rules: IncrementalIgnore,
    /// The file that standard output goes to, which would grow for as long as it is searched.
    output: Option<Handle>,
    /// These two hold paths from the folder.
    listed: HashSet<&'a str>,
    real_folders: HashSet<&'a str>,
    to_walk: HashSet<PathBuf>,
}

impl<'a> Listing<'a> {
    fn new(disk: &'a Disk<'a>, folder: Indexed<'a>, rules: IncrementalIgnore) -> Self {
        let is_file = |it: &Handle| it.as_file().metadata().is_ok_and(|it| it.is_file());
        let output = Handle::stdout().ok().filter(is_file);
        let (listed, real_folders, to_walk) = Default::default();
        Listing { disk, folder, rules, output, listed, real_folders, to_walk }
    }

    /// `below` starts at the folder, and ends in `/` if it is known to be a folder itself.
    fn admit(&mut self, below: &'a str) -> Option<Haystack> {
        let (is_folder, below) = (below.ends_with('/'), below.trim_end_matches('/'));
        let (verdict, fault) = self.rules.matched_with_errors(below, is_folder);
        // Under `--max-filesize` the rules look for the file too.
        let is_absent = |it: &ignore::Error| it.io_error().is_some_and(|it| it.kind() == NotFound);
        self.disk.search.messages.ignore_fault(fault.filter(|it| !is_absent(it)));
        if verdict.is_ignore() || self.lies_beyond_link(below) {
            return None;
        }
        let path = self.folder.root.join(below);
        let metadata = match path.symlink_metadata() {
            Ok(metadata) if !metadata.is_dir() => Some(metadata).filter(Metadata::is_file)?,
            // A file that is not there has moved, or has a name that the index spells otherwise.
            _ => {
                let nearest =
                    path.ancestors().take(below.split('/').count()).find(|it| it.is_dir());
                self.to_walk.insert(nearest.unwrap_or(self.folder.root).to_owned());
                return None;
            }
        };
        let is_output = |output: &Handle| Handle::from_path(&path).is_ok_and(|it| it == *output);
        if !self.listed.insert(below) || self.output.as_ref().is_some_and(is_output) {
            return None;
        }
        let extent = self.disk.extent(self.folder, below, &metadata);
        self.disk.haystack(path, extent)
    }

    /// An index can hold files that it reached through a link to a folder, and a walk follows none.
    fn lies_beyond_link(&mut self, below: &'a str) -> bool {
        let Some((parent, _)) = below.rsplit_once('/') else { return false };
        if self.real_folders.contains(parent) {
            return false;
        }
        let is_beyond = self.lies_beyond_link(parent) || self.folder.root.join(parent).is_symlink();
        self.real_folders.extend((!is_beyond).then_some(parent));
        is_beyond
    }
}
