//! The user's own globs: `exclude`, `include`, `follow` and `allow_credentials`.

use std::collections::{BTreeMap, HashMap};

use fathom_store::{ProjectGlobs, Reason, SourceMeta};
use ignore::Match;
use ignore::gitignore::Gitignore;

use crate::config::{ProjectConfig, compile_globs};
use crate::{Config, IndexConfig};

pub(crate) struct Filters {
    exclude: Gitignore,
    include: Gitignore,
    follow: Gitignore,
    allow_credentials: Gitignore,
    /// The projects that have globs of their own.
    projects: HashMap<String, Own>,
}

struct Own {
    exclude: Gitignore,
    include: Gitignore,
}

/// By name, the globs of the projects that have any.
pub(crate) fn project_globs(config: &Config) -> BTreeMap<String, ProjectGlobs> {
    let of = |ProjectConfig { name, exclude, include, .. }: &ProjectConfig| {
        let globs = ProjectGlobs { exclude: exclude.clone(), include: include.clone() };
        (globs != ProjectGlobs::default()).then(|| (name.clone(), globs))
    };
    config.projects.iter().filter_map(of).collect()
}

impl Filters {
    pub(crate) fn new(config: &Config) -> Result<Filters, ignore::Error> {
        let (site, projects) = (&config.index, project_globs(config));
        Ok(Filters {
            follow: compile_globs(&site.follow)?,
            allow_credentials: compile_globs(&site.allow_credentials)?,
            ..Filters::compile(&site.exclude, &site.include, &projects)?
        })
    }

    /// The filters that an index was made with, for what is read from repositories.
    pub(crate) fn of(source_meta: &SourceMeta) -> Result<Filters, ignore::Error> {
        Filters::compile(&source_meta.exclude, &source_meta.include, &source_meta.project_globs)
    }

    fn compile(
        exclude: &[String],
        include: &[String],
        projects: &BTreeMap<String, ProjectGlobs>,
    ) -> Result<Filters, ignore::Error> {
        let own = |(name, globs): (&String, &ProjectGlobs)| {
            let (exclude, include) = (&globs.exclude, &globs.include);
            let own = Own { exclude: compile_globs(exclude)?, include: compile_globs(include)? };
            Ok((name.clone(), own))
        };
        Ok(Filters {
            exclude: compile_globs(exclude)?,
            include: compile_globs(include)?,
            follow: Gitignore::empty(),
            allow_credentials: Gitignore::empty(),
            projects: projects.iter().map(own).collect::<Result<_, ignore::Error>>()?,
        })
    }

    /// The globs of the project that `path` lies in, and the path from that project's top.
    fn own<'a>(&self, path: &'a str) -> Option<(&Own, &'a str)> {
        let (project, rest) = path.split_once('/')?;
        Some((self.projects.get(project)?, rest))
    }

    /// Whether a file that no `include` glob names, nor any folder above it, is indexed.
    pub(super) fn includes_by_default(&self) -> bool {
        self.include.num_ignores() == 0
    }

    pub(super) fn check_excluded(&self, path: &str, is_folder: bool) -> Result<(), Reason> {
        let own =
            self.own(path).map_or(Match::None, |(own, it)| own.exclude.matched(it, is_folder));
        // As with a deeper `.gitignore`, the project's globs win, and `!` takes a file back.
        match own.or(self.exclude.matched(path, is_folder)) {
            Match::Ignore(glob) => Err(Reason::Excluded(glob.original().to_owned())),
            Match::Whitelist(_) | Match::None => Ok(()),
        }
    }

    /// Admits a file in a folder whose files are, or are not, `included`.
    pub(super) fn admit_file(&self, path: &str, included: bool) -> Result<(), Reason> {
        self.check_excluded(path, false)?;
        let is_included = match self.own(path).filter(|(own, _)| own.include.num_ignores() > 0) {
            Some((own, rest)) => own.include.matched_path_or_any_parents(rest, false).is_ignore(),
            None => self.includes(path, false, included),
        };
        if is_included { Ok(()) } else { Err(Reason::NotIncluded) }
    }

    /// Admits a folder, and says whether its files are included unless a glob says otherwise.
    pub(super) fn admit_folder(&self, path: &str, included: bool) -> Result<bool, Reason> {
        self.check_excluded(path, true)?;
        Ok(self.includes(path, true, included))
    }

    /// Admits each folder on the way to `prefix`, which is empty or ends in `/`.
    pub(crate) fn admit_prefix(&self, prefix: &str) -> Result<bool, Reason> {
        prefix.match_indices('/').try_fold(self.includes_by_default(), |included, (end, _)| {
            self.admit_folder(&prefix[..end], included)
        })
    }

    /// Admits a file, or a folder that ends in `/`, that no walk has led to.
    pub(crate) fn admit_path(&self, path: &str) -> Result<(), Reason> {
        let prefix = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        if self.admit_all(prefix) {
            return Ok(());
        }
        let included = self.admit_prefix(prefix)?;
        if prefix == path { Ok(()) } else { self.admit_file(path, included) }
    }

    /// Whether no glob bears on `folder`, which is empty or ends in `/`.
    pub(crate) fn admit_all(&self, folder: &str) -> bool {
        let has_own =
            if folder.is_empty() { !self.projects.is_empty() } else { self.own(folder).is_some() };
        self.exclude.is_empty() && self.include.is_empty() && !has_own
    }

    pub(super) fn may_follow(&self, link: &str, is_folder: bool) -> bool {
        self.follow.matched(link, is_folder).is_ignore()
    }

    pub(super) fn allows_credentials(&self, path: &str) -> bool {
        self.allow_credentials.matched_path_or_any_parents(path, false).is_ignore()
    }

    fn includes(&self, path: &str, is_folder: bool, inherited: bool) -> bool {
        match self.include.matched(path, is_folder) {
            Match::None => inherited,
            found => found.is_ignore(),
        }
    }
}

impl IndexConfig {
    /// Fails on a malformed glob. Those of a file are checked as it is read.
    pub fn check_globs(&self) -> crate::Result<()> {
        for globs in [&self.exclude, &self.include, &self.follow, &self.allow_credentials] {
            compile_globs(globs).map_err(super::WalkError::Glob)?;
        }
        Ok(())
    }
}
