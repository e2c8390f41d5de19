//! Which files count: globs, types, hidden files and ignore files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};

use super::messages::Messages;
use crate::args::grep::{Options, TypeChange};
use crate::locate;

pub(super) struct Filters {
    pub(super) globs: Override,
    pub(super) types: Types,
    /// With all the filters, and no path yet.
    walker: WalkBuilder,
}

impl Filters {
    pub(super) fn new(options: &Options, messages: &Messages) -> Result<Filters> {
        let here = locate::here()?;
        let mut globs = OverrideBuilder::new(&here);
        for (list, ignores_case) in
            [(&options.globs, options.globs_ignore_case), (&options.caseless_globs, true)]
        {
            globs.case_insensitive(ignores_case)?;
            list.iter().try_for_each(|glob| globs.add(glob).map(drop))?;
        }
        let globs = globs.build()?;
        // Even listing the usual types takes a share of a search.
        let types = if options.types.is_empty() {
            Types::empty()
        } else {
            type_builder(options)?.build()?
        };

        let (mut walker, off) = (WalkBuilder::empty(), options.no_ignore);
        walker.current_dir(here);
        for file in named_ignore_files(options) {
            messages.ignore_fault(walker.add_ignore(file));
        }
        if !off.vcs && !off.global {
            // The first reading of Git's settings compiles a regex. Here that overlaps with the
            // lookup in the index.
            ignore::gitignore::gitconfig_excludes_path();
        }
        if !off.dot {
            walker.add_custom_ignore_filename(".rgignore");
        }
        walker
            .overrides(globs.clone())
            .types(types.clone())
            .hidden(!options.hidden)
            .ignore(!off.dot)
            .git_ignore(!off.vcs)
            .git_exclude(!off.vcs && !off.exclude)
            .git_global(!off.vcs && !off.global)
            .parents(!off.parent)
            .require_git(!options.no_require_git)
            .ignore_case_insensitive(options.ignore_files_ignore_case)
            .max_depth(options.max_depth)
            .max_filesize(options.max_filesize)
            .follow_links(options.follow)
            .same_file_system(options.one_file_system)
            .skip_stdout(options.mode.is_search())
            .threads(rayon::current_num_threads());
        Ok(Filters { globs, types, walker })
    }

    pub(super) fn walker<'a>(&self, folders: impl IntoIterator<Item = &'a Path>) -> WalkBuilder {
        let mut walker = self.walker.clone();
        for folder in folders {
            walker.add(folder);
        }
        walker
    }
}

/// The files of `--ignore-file` that are in force, the weakest first.
pub(super) fn named_ignore_files(options: &Options) -> &[PathBuf] {
    if options.no_ignore.files { &[] } else { &options.ignore_files }
}

pub(super) fn type_builder(options: &Options) -> Result<TypesBuilder> {
    let mut types = TypesBuilder::new();
    types.add_defaults();
    for (change, value) in &options.types {
        match change {
            TypeChange::Select => _ = types.select(value),
            TypeChange::Negate => _ = types.negate(value),
            TypeChange::Clear => _ = types.clear(value),
            TypeChange::Add => types.add_def(value)?,
        }
    }
    Ok(types)
}
