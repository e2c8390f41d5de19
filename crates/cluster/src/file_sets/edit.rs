//! Changing some sets in one step, provided that no other indexer has changed those.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::PathBuf;
use std::sync::Arc;

use fathom_error::{Error, ErrorKind, Result};
use fathom_store::{FileSetEdit, FileSets, Progress, SetListing};
use parking_lot::Mutex;

use super::copy::{self, Local, Seen};
use super::head::Head;
use super::pieces::Stored;
use super::{ClusterFileSets, Contents, Listing};

/// The only edit in its data folder. Nothing of it shows before it is published.
pub(crate) struct Edit<'a> {
    file_sets: &'a ClusterFileSets,
    progress: &'a Progress,
    base: Arc<Contents>,
    plan: Mutex<Plan>,
    _lock: File,
}

#[derive(Default)]
struct Plan {
    /// By name; `None` removes the set.
    changes: BTreeMap<String, Option<NewSet>>,
    /// The damaged sets, whose pieces may not be reused.
    damaged: BTreeSet<String>,
}

struct NewSet {
    listing: Listing,
    bytes: Vec<u8>,
    stored: Stored,
    /// The files that the cluster lacks.
    unsent: Vec<(PathBuf, Stored)>,
    seen: BTreeMap<String, Seen>,
}

impl NewSet {
    fn new_pieces(&self) -> impl Iterator<Item = &Stored> {
        self.unsent.iter().map(|(_, stored)| stored).chain([&self.stored])
    }
}

impl ClusterFileSets {
    pub(super) fn start_edit<'a>(&'a self, progress: &'a Progress) -> Result<Edit<'a>> {
        let _lock = copy::lock(&self.drafts.with_extension("lock"), progress)?;
        let base = match self.latest() {
            Err(error) if error.kind() == ErrorKind::Damaged => Arc::default(),
            base => base?,
        };
        Ok(Edit { file_sets: self, progress, base, plan: Mutex::default(), _lock })
    }
}

impl FileSetEdit for Edit<'_> {
    fn folder(&self, name: &str) -> PathBuf {
        self.local(name).folder()
    }

    fn readers_folder(&self, name: &str) -> PathBuf {
        Local::new(&self.file_sets.copies, name).folder()
    }

    fn restore(&self, name: &str) -> Result<()> {
        let (file_sets, local) = (self.file_sets, self.local(name));
        match file_sets.fill(&local, &self.base, self.progress) {
            Err(error) if error.kind() == ErrorKind::Damaged => {
                self.plan.lock().damaged.insert(name.to_owned());
                file_sets.fill(&local, &Contents::default(), self.progress)
            }
            outcome => outcome,
        }
    }

    fn resume(&self, name: &str) -> Result<()> {
        let is_readable = !self.base.has(name) || self.base.listing(name).is_some();
        match is_readable && self.local(name).comes_from(self.base.edition(name)) {
            true => Ok(()),
            false => self.restore(name),
        }
    }

    fn published_note(&self, name: &str) -> Option<String> {
        self.base.note(name).filter(|_| !self.plan.lock().damaged.contains(name))
    }

    fn put(&self, name: &str, note: String, files: &[String]) -> Result<()> {
        let (local, is_damaged) = (self.local(name), self.plan.lock().damaged.contains(name));
        let old = self.base.listing(name).filter(|_| !is_damaged).map_or(&[][..], |it| &it.files);
        let (mut listing, mut unsent) = (Listing { note, files: Vec::new() }, Vec::new());
        let seen = local.look_at(files)?;
        for (file, seen) in &seen {
            let stored = match old.iter().find(|(_, stored)| stored.hash == seen.hash) {
                Some((_, stored)) => stored.clone(),
                None => {
                    let stored = Stored::new(seen.size, seen.hash.clone());
                    unsent.push((local.folder().join(file), stored.clone()));
                    stored
                }
            };
            listing.files.push((file.clone(), stored));
        }
        let bytes = serde_json::to_vec(&listing).map_err(Error::malformed)?;
        let stored = Stored::new(bytes.len() as u64, blake3::hash(&bytes).to_string());
        let set = NewSet { listing, bytes, stored, unsent, seen: seen.into_iter().collect() };
        self.plan.lock().changes.insert(name.to_owned(), Some(set));
        Ok(())
    }

    fn remove(&self, is_gone: &dyn Fn(&str) -> bool) {
        let gone = self.base.sets.keys().filter(|name| is_gone(name));
        self.plan.lock().changes.extend(gone.map(|name| (name.clone(), None)));
        copy::remove(&self.file_sets.drafts, is_gone);
    }

    fn publish(&self) -> Result<()> {
        let changes = std::mem::take(&mut self.plan.lock().changes);
        let new: Vec<_> = changes.values().flatten().flat_map(NewSet::new_pieces).collect();
        let outcome = if changes.is_empty() { Ok(()) } else { self.switch(&changes, &new) };
        self.file_sets.expire();
        // What stays is in the ledger, and goes the next time.
        if !outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Unavailable) {
            let _ = Head::sweep(&self.file_sets.collection, &new);
        }
        outcome?;
        for (name, set) in changes {
            if let Some(set) = set.filter(|set| !set.seen.is_empty()) {
                self.local(&name).note(Some(set.stored.id), set.seen)?;
            }
        }
        Ok(())
    }
}

impl Edit<'_> {
    fn switch(&self, changes: &BTreeMap<String, Option<NewSet>>, new: &[&Stored]) -> Result<()> {
        let collection = &self.file_sets.collection.patient();
        let edition = |head: &Head, name: &str| head.sets.get(name).map_or(0, |stored| stored.id);
        let require_base = |head: &Head| {
            let is_same = changes.keys().all(|name| edition(head, name) == self.base.edition(name));
            if is_same { Ok(()) } else { Err(self.file_sets.overtaken()) }
        };
        Head::amend(collection, |head| {
            new.iter().for_each(|stored| head.announce(stored));
            require_base(head)
        })?;
        self.send(changes.values().flatten())?;

        let apply = |head: &mut Head| {
            let wanted = |set: &Option<NewSet>| set.as_ref().map_or(0, |set| set.stored.id);
            if changes.iter().all(|(name, set)| edition(head, name) == wanted(set)) {
                return Ok(());
            }
            require_base(head)?;
            if !new.iter().all(|stored| head.adopt(stored)) {
                return Err(self.file_sets.overtaken());
            }
            changes.iter().for_each(|(name, set)| self.replace(head, name, set.as_ref()));
            Ok(())
        };
        Head::amend(collection, apply).map(drop)
    }

    fn send<'s>(&self, sets: impl Iterator<Item = &'s NewSet>) -> Result<()> {
        let mut bulk = self.file_sets.collection.bulk();
        for set in sets {
            for (path, stored) in &set.unsent {
                let file = File::open(path).map_err(|cause| Error::io(path, cause))?;
                stored.send(file, path, &mut bulk, self.progress)?;
            }
            set.stored.send(&set.bytes[..], &self.file_sets.drafts, &mut bulk, self.progress)?;
        }
        Ok(bulk.finish()?)
    }

    fn replace(&self, head: &mut Head, name: &str, set: Option<&NewSet>) {
        let kept = set.map_or(&[][..], |set| &set.listing.files);
        for (_, old) in self.base.listing(name).iter().flat_map(|listing| &listing.files) {
            if kept.iter().all(|(_, stored)| stored.id != old.id) {
                head.retire(old);
            }
        }
        let old = match set {
            Some(set) => head.sets.insert(name.to_owned(), set.stored.clone()),
            None => head.sets.remove(name),
        };
        if let Some(old) = old {
            head.retire(&old);
        }
    }

    fn local<'n>(&'n self, name: &'n str) -> Local<'n> {
        Local::new(&self.file_sets.drafts, name)
    }
}
