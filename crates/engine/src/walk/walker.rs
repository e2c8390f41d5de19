//! Decides where scans start: at the root, at projects and folders elsewhere, and at allowed links.
//!
//! Places are claimed in a fixed order, so a place with two names always gets the same.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::ErrorKind::{NotFound, PermissionDenied};
use std::mem;
use std::path::{Path, PathBuf};

use fathom_store::{Reason, Stamp};
use fathom_vcs::git::spell;
use rayon::prelude::*;

use super::credentials::Credentials;
use super::filters::Filters;
use super::scan::{Found, Link, Scanner};
use super::{File, WalkError, WalkScope, Walked, checkouts, mounts, vcs};
use crate::Config;
use crate::config::ProjectConfig;

pub(super) struct Walker<'a> {
    scanner: Scanner<'a>,
    found: Found,
    missing: Vec<(String, Option<Reason>)>,
}

/// What a link leads to.
struct Target {
    location: PathBuf,
    metadata: Metadata,
}

/// A place to scan, which no other scan will enter.
struct Claim {
    prefix: String,
    location: PathBuf,
    included: bool,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        root: &'a Path,
        config: &Config,
        data_dir: &'a Path,
        walk_scope: WalkScope,
    ) -> Result<Walker<'a>, WalkError> {
        let scanner = Scanner {
            root,
            data_dir,
            filters: Filters::new(config)?,
            credentials: Credentials::new()?,
            obeys_ignores: !config.index.no_ignore,
            claimed: HashMap::from([(root.to_owned(), "./".to_owned())]),
            placed: HashMap::new(),
            walk_scope,
        };
        Ok(Walker { scanner, found: Found::default(), missing: Vec::new() })
    }

    /// `indexed` are the folders of projects and repositories that have files in the index, sorted.
    pub(super) fn walk(
        mut self,
        config: &Config,
        indexed: &[String],
        lost: Vec<(String, String)>,
    ) -> Walked {
        let is_indexed = |project: &ProjectConfig| indexed.binary_search(&project.name).is_ok();
        let mut claims: Vec<Claim> =
            config.projects.iter().filter_map(|it| self.place(it, is_indexed(it))).collect();
        let configured: HashMap<_, _> = config.projects.iter().map(|it| (&it.name, it)).collect();
        for name in indexed.iter().filter(|name| !configured.contains_key(name)) {
            self.check_folder(name);
        }
        // An empty mount point is scanned first, to learn whether it has come to be ignored.
        let is_readable =
            |(path, _): &(String, String)| self.scanner.root.join(path).read_dir().is_ok();
        let (empty, unreadable): (Vec<_>, Vec<_>) = lost.into_iter().partition(is_readable);
        self.spare_lost(unreadable, indexed);
        for folder in &config.folders {
            let prefix = if folder.at.is_empty() { String::new() } else { folder.at.clone() + "/" };
            claims.extend(self.claim(&folder.path, prefix));
        }

        let scanner = &self.scanner;
        claims.retain(|claim| claim.prefix.is_empty() || scanner.walk_scope.enters(&claim.prefix));
        let scan_claim = |Claim { prefix, location, included }: Claim| {
            // Adding a folder that happens to be a repository must not redraw the projects.
            let mut found = scanner.scan(&prefix, &location, included);
            found.checkouts.retain(|checkout| !checkout.folder.is_empty());
            Found { repositories: Vec::new(), ..found }
        };
        let (in_root, elsewhere) = rayon::join(
            || scanner.scan("", scanner.root, scanner.filters.includes_by_default()),
            || claims.into_par_iter().map(scan_claim).collect::<Vec<_>>(),
        );
        [in_root].into_iter().chain(elsewhere).for_each(|found| self.found.append(found));
        while !self.found.links.is_empty() {
            self.resolve_links();
        }
        self.spare_lost(empty, indexed);
        // A mount may have gone during the scans.
        for name in indexed {
            match configured.get(name) {
                Some(project) => self.check_project(project),
                None => self.check_folder(name),
            }
        }
        let Walker { scanner: Scanner { root, walk_scope, .. }, found, missing } = self;
        Walked { root: root.to_owned(), found, walk_scope, missing }
    }

    fn is_wanted(&self, prefix: &str) -> bool {
        self.scanner.walk_scope.enters(prefix) && self.scanner.filters.admit_prefix(prefix).is_ok()
    }

    fn spare_lost(&mut self, lost: Vec<(String, String)>, indexed: &[String]) {
        for (path, cause) in lost {
            let prefix = format!("{path}/");
            let mut private = self.found.left_out.iter().filter(|it| it.reason.is_private());
            let is_private =
                private.any(|it| it.path.ends_with('/') && prefix.starts_with(&it.path));
            if self.is_wanted(&prefix) && !is_private {
                let is_project = indexed.binary_search(&path).is_ok();
                self.spare(if is_project { &path } else { &prefix }, Some(cause));
            }
        }
    }

    /// Has a project keep what it had.
    fn spare(&mut self, name: &str, cause: Option<String>) {
        self.scanner.walk_scope.spare(name.trim_end_matches('/'));
        self.missing.push((name.to_owned(), cause.map(Reason::Unreadable)));
    }

    /// Spares a folder in the root that is still there, but is empty or cannot be read.
    fn check_folder(&mut self, name: &str) {
        let location = self.scanner.root.join(name);
        if self.is_wanted(&format!("{name}/"))
            && let Err(cause) = mounts::check(&location, self.scanner.data_dir)
        {
            let is_gone = location.symlink_metadata().is_err_and(|it| it.kind() == NotFound);
            if !is_gone && !location.is_file() {
                self.spare(name, Some(format!("{}: {cause}", location.display())));
            }
        }
    }

    /// Spares a configured project that had files, if its folder is gone, unreadable or empty.
    fn check_project(&mut self, project: &ProjectConfig) {
        let (name, in_root) = (&project.name, self.scanner.root.join(&project.name));
        let location = project.path.as_ref().unwrap_or(&in_root);
        if project.url.is_none()
            && self.is_wanted(&format!("{name}/"))
            && let Err(cause) = mounts::check(location, self.scanner.data_dir)
        {
            self.spare(name, Some(format!("{}: {cause}", location.display())));
        }
    }

    /// Finds a configured project. One whose folder is gone, unreadable or emptied is spared.
    fn place(&mut self, project: &ProjectConfig, is_indexed: bool) -> Option<Claim> {
        let (name, prefix) = (&project.name, format!("{}/", project.name));
        let (in_root, mirror) =
            (self.scanner.root.join(name), project.mirror_in(self.scanner.data_dir));
        let location = mirror.as_ref().or(project.path.as_ref()).unwrap_or(&in_root);
        let is_elsewhere = mirror.is_some()
            || *location != in_root && !location.canonicalize().is_ok_and(|it| it == in_root);
        if is_elsewhere {
            self.scanner.placed.insert(name.clone(), location.clone());
        }

        let described = |error| Some(format!("{}: {error}", location.display()));
        let found = match &mirror {
            _ if !self.is_wanted(&prefix) => Ok(()),
            // Until it is cloned from its new URL, the project has no files.
            Some(mirror) if project.url.iter().any(|url| url.differs_from_origin_of(mirror)) => {
                Ok(())
            }
            Some(mirror) => match checkouts::bare(&prefix, mirror) {
                Some(checkout) => {
                    self.found.mirrors.push(checkout);
                    Ok(())
                }
                // That a mirror is yet to be cloned is no fault.
                None => Err(mirror.exists().then(|| "its mirror is damaged".to_owned())),
            },
            None if is_indexed => mounts::check(location, self.scanner.data_dir).map_err(described),
            None => fs::read_dir(location).map(drop).map_err(described),
        };
        if let Err(cause) = found {
            self.spare(name, cause);
            return None;
        }
        (is_elsewhere && mirror.is_none()).then(|| self.claim(location, prefix))?
    }

    fn claim(&mut self, folder: &Path, prefix: String) -> Option<Claim> {
        let claimed = self.claim_folder(folder, &prefix);
        claimed.map_err(|reason| self.found.leave_out(prefix, reason)).ok()
    }

    fn claim_folder(&mut self, folder: &Path, prefix: &str) -> Result<Claim, Reason> {
        let included = self.scanner.filters.admit_prefix(prefix)?;
        let location = folder
            .canonicalize()
            .map_err(|error| Reason::Unreadable(format!("{}: {error}", folder.display())))?;
        self.scanner.check_unclaimed(&location)?;
        let path = if prefix.is_empty() { "./" } else { prefix };
        self.scanner.claimed.insert(location.clone(), path.to_owned());
        Ok(Claim { prefix: prefix.to_owned(), location, included })
    }

    /// Deals with the links found so far. Following them may turn up more.
    fn resolve_links(&mut self) {
        let mut resolved = Vec::new();
        for link in mem::take(&mut self.found.links) {
            match Target::of(&link.location) {
                Ok(target) => resolved.push((link, target)),
                Err(reason) => self.found.leave_out(link.path, reason),
            }
        }
        // A folder sorts before what is in it, so it is indexed whole rather than with holes.
        resolved.sort_by(|(a, a_target), (b, b_target)| {
            (&a_target.location, &a.path).cmp(&(&b_target.location, &b.path))
        });
        for (link, target) in resolved {
            if let Err(reason) = self.follow(&link, target) {
                self.found.leave_out(link.path, reason);
            }
        }
    }

    fn follow(&mut self, link: &Link, Target { location, metadata }: Target) -> Result<(), Reason> {
        let filters = &self.scanner.filters;
        filters.check_excluded(&link.path, metadata.is_dir())?;
        if let Some(path) = self.path_of(&location) {
            return Err(Reason::LinkWithin(path));
        }
        if !filters.may_follow(&link.path, metadata.is_dir()) {
            return Err(Reason::LinkOutside);
        }
        if location.starts_with(self.scanner.data_dir) {
            return Err(Reason::Index);
        }
        let name = location.file_name().unwrap_or_default().to_string_lossy();
        if vcs::by_name(&name, metadata.is_file()).is_some() {
            return Err(Reason::VersionControl);
        }

        if metadata.is_dir() {
            let included = filters.admit_folder(&link.path, link.included)?;
            let prefix = format!("{}/", link.path);
            self.found.append(self.scanner.scan(&prefix, &location, included));
            self.scanner.claimed.insert(location, prefix);
        } else if metadata.is_file() {
            filters.admit_file(&link.path, link.included)?;
            // That a link is tracked says nothing of what it leads to.
            if self.scanner.holds_credentials(&link.path, Some(&location)) {
                return Err(Reason::Credentials);
            }
            let (path, stamp) = (link.path.clone(), Stamp::of(&metadata));
            self.scanner.claimed.insert(location.clone(), path.clone());
            let elsewhere = Some(location);
            self.found.files.push(File { path, project: 0, stamp, elsewhere });
        } else {
            return Err(Reason::NotAFile);
        }
        Ok(())
    }

    /// The path of `location`, if it lies in a place that has been claimed.
    fn path_of(&self, location: &Path) -> Option<String> {
        let (start, path) = location
            .ancestors()
            .find_map(|start| Some((start, self.scanner.claimed.get(start)?)))?;
        let rest = location.strip_prefix(start).ok()?.iter();
        let rest: Vec<_> = rest.map(|name| spell(name.as_encoded_bytes())).collect();
        let prefix = if path == "./" && !rest.is_empty() { "" } else { path };
        Some(format!("{prefix}{}", rest.join("/")))
    }
}

impl Target {
    fn of(link: &Path) -> Result<Target, Reason> {
        // The error kind of a loop has no stable name, so pick out the other kind of failure.
        let location = link.canonicalize().map_err(|error| match error.kind() {
            PermissionDenied => Reason::from(error),
            _ => Reason::BrokenLink,
        })?;
        Ok(Target { metadata: fs::metadata(&location)?, location })
    }
}
