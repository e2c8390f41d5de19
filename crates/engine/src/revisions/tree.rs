//! Finds the commit that a revision gives a path, through submodules.

use std::sync::Arc;

use fathom_store::Checkout;
use fathom_vcs::git::{EntryKind, Id, Objects};
use fathom_vcs::{Error, System};

use crate::{Result, Snapshot};

/// The commit that `revision` gives a path, which lies in the checkouts `around`, the innermost
/// first. A revision of an outer one leads into its submodules, at the commits that it names.
pub(super) fn find_commit<'a>(
    snapshot: &Snapshot,
    around: &[&'a Checkout],
    revision: &str,
) -> Result<Option<(&'a Checkout, Arc<Objects>, Id)>> {
    let in_git = around.iter().take_while(|checkout| checkout.system == System::Git.name());
    for (depth, &checkout) in in_git.enumerate() {
        let repository = snapshot.open_repository(checkout, Some(revision))?;
        let objects = repository.objects()?;
        let id = match snapshot.resolve(&repository, "", revision) {
            Err(Error::UnknownRevision(_)) => continue,
            id => id?,
        };
        let Ok(commit) = Id::from_hex(id.as_bytes()) else { continue };
        let mut found = (checkout, objects, commit);
        for &inner in around[..depth].iter().rev() {
            let (outer, objects, commit) = &found;
            let mut reader = objects.reader();
            let root = reader.root_tree(*commit)?;
            match reader.find(root, &outer.own_path(&inner.folder))? {
                Some((EntryKind::Submodule, id)) => {
                    let repository = snapshot.open_repository(inner, Some(&id.to_string()))?;
                    found = (inner, repository.objects()?, id);
                }
                _ => break,
            }
        }
        return Ok(Some(found));
    }
    Ok(None)
}
