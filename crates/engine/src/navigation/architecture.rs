//! Puts the definitions of one processor architecture first.

use super::Fault;
use crate::{Result, Snapshot};

impl Snapshot {
    /// The architectures that have folders under `arch/`, sorted. Most trees have none.
    pub fn architectures(&self) -> Result<Vec<String>> {
        self.navigate(|navigator| navigator.files.session().architectures())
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
