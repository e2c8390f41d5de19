//! Resolves a module's name to its file.

use std::sync::Arc;

use fathom_text::IndexPath;

use super::code::Code;
use super::imports::ImportRoot;
use super::lookup::{NameLookup, Resolution};
use super::rules::{ImportStyle, ScopeRules};
use crate::{File, FileId};

impl NameLookup<'_> {
    fn file_at(&self, path: &str) -> Option<FileId> {
        self.session.within(path).into_iter().find(|&id| self.session.path(id) == path)
    }

    /// The files whose paths end in the whole components `ending`, nearest first.
    fn files_ending(&self, from: &File, ending: &str) -> Vec<FileId> {
        let mut files = self.session.named(ending.file_name()).to_vec();
        files.retain(|&id| ends_in(&self.session.path(id), ending));
        self.session.nearest_first(&from.path, &files)
    }

    fn file(&self, id: FileId) -> Option<Resolution> {
        self.session.load(id).map(Resolution::File)
    }

    /// The module in `folder` whose file is `name` plus one of the language's endings.
    pub(super) fn module_in(
        &self,
        from: &Arc<File>,
        folder: &str,
        name: &str,
    ) -> Option<Resolution> {
        let (rules, path) = (ScopeRules::of(from.language), folder.resolve(name)?);
        match rules.endings.iter().find_map(|ending| self.file_at(&format!("{path}{ending}"))) {
            Some(id) => self.file(id),
            None if rules.style == ImportStyle::Python => {
                let is_folder = !self.session.within(&format!("{path}/")).is_empty();
                is_folder.then(|| Resolution::Folder(Arc::clone(from), path))
            }
            None => None,
        }
    }

    /// What the quoted path at `index` names.
    pub(super) fn quoted(&self, code: Code<'_>, index: usize) -> Option<Resolution> {
        let path = code.at(index).trim_matches(['"', '\'', '`', '<', '>']);
        self.file(self.included(code, path)?)
    }

    fn included(&self, code: Code<'_>, written: &str) -> Option<FileId> {
        let (file, rules) = (code.file, code.rules);
        let path = match file.language.name() {
            "lua" => written.replace('.', "/"),
            "starlark" => written.rsplit("//").next()?.trim_start_matches(':').replace(':', "/"),
            "dart" if written.starts_with("package:") => {
                format!("lib/{}", written.split_once('/')?.1)
            }
            // A leading variable usually stands for an ancestor folder.
            _ => written.rsplit([')', '}']).next()?.trim_start_matches('/').to_owned(),
        };
        let paths = || rules.endings.iter().map(|ending| format!("{path}{ending}"));
        let beside = paths().find_map(|path| self.file_at(&file.path.folder().resolve(&path)?));
        let elsewhere =
            |path: String| self.files_ending(file, &path).into_iter().find(|&id| id != file.id);
        beside.filter(|&id| id != file.id).or_else(|| paths().find_map(elsewhere))
    }

    /// The files that `file` includes, directly or not.
    pub(super) fn included_by(&self, file: &Arc<File>) -> Vec<FileId> {
        let (mut files, mut next) = (vec![file.id], 0);
        while let Some(&id) = files.get(next) {
            next += 1;
            let Some(file) = self.session.load(id) else { continue };
            let code = Code::of(&file);
            for import in self.imports(code) {
                if let ImportRoot::Quoted(path) = import.root
                    && let Some(Resolution::File(included)) = self.quoted(code, path)
                    && !files.contains(&included.id)
                {
                    files.push(included.id);
                }
            }
        }
        files
    }

    /// A module at the top of the search path, or in a package that has no file of its own.
    pub(super) fn python_module(
        &self,
        from: &Arc<File>,
        package: &[String],
        name: &str,
    ) -> Option<Resolution> {
        let path = [package, &[name.to_owned()]].concat().join("/");
        let mut found = Vec::new();
        for ending in ScopeRules::of(from.language).endings.iter().map(|it| format!("{path}{it}")) {
            found.extend(self.files_ending(from, &ending).into_iter().filter(|&id| {
                // A module inside a package is not at the top of the search path.
                let path = self.session.path(id);
                self.file_at(&format!("{}__init__.py", &path[..path.len() - ending.len()]))
                    .is_none()
            }));
        }
        let nearest = *self.session.nearest_first(&from.path, &found).first()?;
        // A lone script far away may merely share its name with a library.
        let found_path = self.session.path(nearest);
        let is_far = !from.path.starts_with(found_path.folder());
        let is_lone = package.is_empty() && !found_path.ends_with("__init__.py");
        self.has_guessed.update(|has| has || (is_far && is_lone && found.len() > 1));
        self.file(nearest)
    }

    pub(super) fn python_package(&self, file: &Arc<File>, levels: usize) -> Resolution {
        let package = (0..levels).fold(file.path.folder(), |path, _| path.folder());
        let own = self.module_in(file, package, "__init__");
        own.unwrap_or_else(|| Resolution::Folder(Arc::clone(file), package.to_owned()))
    }
}

fn ends_in(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}
