//! Branches, tags and the names of revisions.

use std::collections::HashSet;

use gix_object::{Kind, TagRefIter};
use gix_ref::Target;

use super::store::Store;
use super::{Id, Objects, Reader, damaged, spell};
use crate::{Error, Result, Tag};

/// How many tags of tags, or symbolic references, are followed. More must be a loop.
const MAX_DEPTH: usize = 16;

/// The fewest digits that Git prints of an id. Fewer are too easily a word, or a revision's number.
pub(crate) const SHORTEST_ID: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    /// `None` if HEAD is detached.
    pub branch: Option<String>,
    /// `None` if the branch has no commit yet.
    pub commit: Option<Id>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Such as `main`, `origin/main` or `v1.0`.
    pub name: String,
    pub kind: ReferenceKind,
    pub commit: Id,
    /// When that was committed, in seconds since 1970.
    pub time: i64,
}

#[derive(Debug)]
pub struct UnreadableReference {
    pub name: String,
    pub kind: ReferenceKind,
    pub cause: Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferenceKind {
    Branch,
    RemoteBranch,
    Tag,
}

const KINDS: [(ReferenceKind, &str); 3] = [
    (ReferenceKind::Branch, "refs/heads/"),
    (ReferenceKind::RemoteBranch, "refs/remotes/"),
    (ReferenceKind::Tag, "refs/tags/"),
];

/// What may stand before and after a short name, the strongest first: see gitrevisions(7).
const COMPLETIONS: [(&str, &str); 6] = [
    ("", ""),
    ("refs/", ""),
    ("refs/tags/", ""),
    ("refs/heads/", ""),
    ("refs/remotes/", ""),
    ("refs/remotes/", "/HEAD"),
];

/// Whether anyone may ask for it. Others, such as the stash, hold unpublished or withdrawn work.
fn is_public(name: &str) -> bool {
    name == "HEAD" || KINDS.iter().any(|(_, prefix)| name.starts_with(prefix))
}

/// The objects that git-replace(1) has put in the place of others.
pub(super) fn replacements(store: &Store) -> Result<Vec<(Id, Id)>> {
    let pair = |(old, new): (String, Id)| Some((Id::from_hex(old.as_bytes()).ok()?, new));
    Ok(store.below("refs/replace/")?.into_iter().filter_map(pair).collect())
}

impl Objects {
    pub fn head(&self) -> Result<Head> {
        let head = self.references.find("HEAD".into())?.ok_or_else(|| damaged("it has no HEAD"))?;
        let branch = head.try_name().map(|name| spell(name.shorten()).into_owned());
        Ok(Head { branch, commit: self.follow(head)? })
    }

    /// The branches, remote branches and tags that lead to a commit, by kind and then by name.
    pub fn references(&self) -> Result<Vec<Reference>> {
        Ok(self.survey()?.0)
    }

    /// The references that [`Objects::references`] leaves out for a missing or damaged object.
    pub fn unreadable_references(&self) -> Result<Vec<UnreadableReference>> {
        Ok(self.survey()?.1)
    }

    fn survey(&self) -> Result<(Vec<Reference>, Vec<UnreadableReference>)> {
        let mut reader = self.reader();
        let (mut readable, mut unreadable) = (Vec::new(), Vec::new());
        for (kind, prefix) in KINDS {
            for (name, id) in self.references.below(prefix)? {
                let Some(commit) = reader.peel(id).transpose() else { continue };
                match commit
                    .and_then(|commit| Ok((commit, reader.commit(commit)?.committed.seconds)))
                {
                    Ok((commit, time)) => readable.push(Reference { name, kind, commit, time }),
                    Err(cause) => unreadable.push(UnreadableReference { name, kind, cause }),
                }
            }
        }
        Ok((readable, unreadable))
    }

    /// The tags that lead to a commit.
    pub(super) fn tags(&self) -> Result<Vec<Tag>> {
        let mut reader = self.reader();
        let tag = |(name, id)| Some(Tag { name, commit: reader.peel(id).ok()??.to_string() });
        Ok(self.references.below("refs/tags/")?.into_iter().filter_map(tag).collect())
    }

    /// The objects that HEAD, the branches and the tags name.
    pub(crate) fn tips(&self) -> Result<Vec<Id>> {
        let named = self.targets()?.into_iter().map(|(_, id)| id);
        Ok(self.head()?.commit.into_iter().chain(named).collect())
    }

    /// The name of each branch and tag, with the object that it names.
    pub(crate) fn targets(&self) -> Result<Vec<(String, Id)>> {
        let mut targets = Vec::new();
        for (_, prefix) in KINDS {
            targets.extend(self.references.below(prefix)?);
        }
        Ok(targets)
    }

    /// The commit of a reference or a whole or short id, followed by any `^`, `^N` and `~N`.
    /// An id names only a commit that `admits` holds for.
    pub(crate) fn resolve(
        &self,
        revision: &str,
        admits: &dyn Fn(Id) -> Result<bool>,
    ) -> Result<Id> {
        let mut reader = self.reader();
        let (name, steps) = revision.split_at(revision.find(['^', '~']).unwrap_or(revision.len()));
        let found = match self.named_commit(&mut reader, name, admits)? {
            Some(commit) => reader.ancestor(commit, steps)?,
            None => None,
        };
        found.ok_or_else(|| Error::UnknownRevision(revision.to_owned()))
    }

    /// The commit that `revision` names. A user's text goes to [`Objects::resolve`] instead.
    pub(crate) fn commit_named(&self, revision: &str) -> Result<Id> {
        self.resolve(revision, &|_| Ok(true))
    }

    fn named_commit(
        &self,
        reader: &mut Reader,
        name: &str,
        admits: &dyn Fn(Id) -> Result<bool>,
    ) -> Result<Option<Id>> {
        let mut objects = HashSet::new();
        if let Some(id) = Id::from_hex(name.as_bytes()).ok().filter(|id| id.kind() == self.hash) {
            objects.insert(id);
        } else if let Some(target) = self.public_reference(name) {
            return self.follow(target)?.map_or(Ok(None), |id| reader.peel(id));
        } else if let Ok(prefix) = gix_hash::Prefix::from_hex(name)
            && (SHORTEST_ID..self.hash.len_in_hex()).contains(&name.len())
        {
            reader.handle.lookup_prefix(prefix, Some(&mut objects)).map_err(damaged)?;
        }
        let mut commits = HashSet::new();
        for id in objects {
            match reader.peel(id) {
                Ok(Some(commit)) if admits(commit)? => commits.extend([commit]),
                Ok(_) | Err(Error::MissingObject(_)) => {}
                Err(error) => return Err(error),
            }
        }
        match commits.len() {
            ..=1 => Ok(commits.into_iter().next()),
            _ => Err(Error::AmbiguousRevision(name.to_owned())),
        }
    }

    fn public_reference(&self, name: &str) -> Option<Target> {
        let names = COMPLETIONS.iter().map(|(before, after)| [before, name, after].concat());
        // An error here comes of a name that no reference can have.
        let find = |name: String| self.references.find(name.as_str().into()).ok()?;
        names.filter(|name| is_public(name)).find_map(find)
    }

    fn follow(&self, mut target: Target) -> Result<Option<Id>> {
        for _ in 0..MAX_DEPTH {
            let name = match target {
                Target::Object(id) => return Ok(Some(id)),
                Target::Symbolic(name) => name,
            };
            match self.references.find(name.as_bstr())? {
                Some(next) => target = next,
                None => return Ok(None),
            }
        }
        Err(damaged(format_args!("{target} refers to itself")))
    }
}

impl Reader {
    /// The parents of a commit, or the commit of a tag.
    pub(crate) fn successors(&mut self, id: Id) -> Result<Vec<Id>> {
        match self.peel(id)? {
            Some(commit) if commit == id => Ok(self.links(commit)?.parents),
            tagged => Ok(Vec::from_iter(tagged)),
        }
    }

    /// The commit that `id` is, or is a tag of. `None` for any other object.
    fn peel(&mut self, mut id: Id) -> Result<Option<Id>> {
        for _ in 0..MAX_DEPTH {
            match self.header(id)?.kind() {
                Kind::Commit => return Ok(Some(id)),
                Kind::Tag => self.load(id, Kind::Tag)?,
                Kind::Tree | Kind::Blob => break,
            }
            id = TagRefIter::from_bytes(&self.buffer, self.hash).target_id().map_err(damaged)?;
        }
        Ok(None)
    }

    /// Where `steps`, such as `^2~3`, lead from `commit`: see gitrevisions(7).
    fn ancestor(&mut self, mut commit: Id, mut steps: &str) -> Result<Option<Id>> {
        let mut seen = HashSet::from([commit]);
        while let Some(rest) = steps.strip_prefix(['^', '~']) {
            let (digits, rest) = rest.split_at(rest.find(['^', '~']).unwrap_or(rest.len()));
            let number = match digits {
                "" => 1,
                "{}" | "{commit}" => 0,
                _ => match digits.parse::<usize>() {
                    Ok(number) => number,
                    Err(_) => return Ok(None),
                },
            };
            let (count, parent) = match steps.starts_with('~') {
                true => (number, 0),
                false => (number.min(1), number.saturating_sub(1)),
            };
            for _ in 0..count {
                match self.links(commit)?.parents.get(parent) {
                    Some(&next) if seen.insert(next) => commit = next,
                    _ => return Ok(None),
                }
            }
            steps = rest;
        }
        Ok(Some(commit))
    }
}
