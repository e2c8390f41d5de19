//! Puts the definitions of one processor architecture first.

use fathom_resolve::architecture_of;

use super::Fault;
use crate::file::prefix_of;
use crate::{Result, Snapshot};

impl Snapshot {
    /// The architectures that have folders under `arch/`, sorted. Most trees have none.
    pub fn architectures(&self) -> Result<Vec<String>> {
        self.navigate(|navigator| navigator.files.session().architectures())
    }

    /// Whether this project has files under `arch/`. A cluster needs no other's catalog to tell.
    pub fn has_architectures_in(&self, project: &str) -> Result<bool> {
        // A file in memory is in no scope's answer.
        if self.overlay.is_some() {
            return Ok(!self.architectures()?.is_empty());
        }
        let key = (project.to_owned(), self.scope.clone());
        self.shared.projects_with_architectures.get_or_insert_with(&key, || {
            let prefix = prefix_of(self.project_folder(project));
            let mut files = self.reader.files_under(&prefix, &self.scope);
            let has_any = files.any(|(_, path)| architecture_of(path).is_some());
            self.reader.check().map(|()| has_any)
        })
    }

    /// A view whose navigation puts the definitions of one of the [`Self::architectures`] first.
    pub fn preferring(&self, architecture: &str) -> Result<Snapshot> {
        let known = self.architectures()?;
        if !known.iter().any(|name| name == architecture) {
            let asked = architecture.to_owned();
            return Err(match known.is_empty() {
                true => Fault::NoArchitectures(asked).into(),
                false => Fault::UnknownArchitecture(asked, known.join(", ")).into(),
            });
        }
        let mut view = self.clone();
        view.architecture = Some(architecture.into());
        Ok(view)
    }

    /// The architecture that this view puts first.
    pub fn architecture(&self) -> Option<&str> {
        self.architecture.as_deref()
    }
}
