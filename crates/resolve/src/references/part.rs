//! The resolved occurrences in a run of files.

use std::hash::Hash;
use std::sync::Arc;

use fathom_syntax::Span;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::PathKey;
use super::names::Names;
use super::trace::{Questioner, Trace, Tracer};
use crate::{
    Answer, Certainty, Corpus, Definition, Entity, File, FileCache, FileId, Note, Resolver, Result,
    Role, Session, bridges, cfamily, names_its_class,
};

/// What is kept of a definition that a name stands for.
#[derive(Eq, Hash, PartialEq)]
pub(crate) struct Referent {
    /// Without its `home`. That of a local is empty.
    pub(super) entity: Entity,
    pub(super) home: Option<PathKey>,
    pub(super) file: PathKey,
    pub(crate) is_local: bool,
    /// See [`cfamily::is_unlinked`].
    pub(crate) is_unlinked: bool,
}

/// What some occurrences of a name have in common.
#[derive(Eq, Hash, PartialEq)]
pub(crate) struct Meaning<Target = Arc<Referent>> {
    name: u32,
    pub(crate) certainty: Certainty,
    /// Empty for an answer by name, whose guesses decide nothing.
    pub(crate) targets: Box<[Target]>,
    pub(crate) role: Role,
    pub(crate) names_its_class: bool,
    /// Whether it is neither declared nor given arguments there, so that it may be stored.
    pub(crate) is_value: bool,
    /// What resolving it could not see.
    pub(crate) notes: Box<[Note]>,
}

#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    /// An index in [`Part::files`].
    pub(super) file: u32,
    pub(super) start: u32,
    /// The index of the symbol that holds it, or `u32::MAX`.
    pub(super) holder: u32,
}

/// A file and a symbol of it, with what precedes the symbol's name in its qualified name.
type Container = ((u32, u32), Arc<String>);

pub(super) struct Part {
    pub(super) files: Box<[PathKey]>,
    /// Sorted by name, each with the end of its occurrences.
    meanings: Box<[(Arc<Meaning>, u32)]>,
    occurrences: Box<[Occurrence]>,
    /// For the symbols that hold calls and lie in a class or a namespace. Sorted.
    containers: Box<[Container]>,
    pub(super) trace: Trace,
}

/// Lets the parts share what is equal.
#[derive(Default)]
pub(super) struct Interners {
    referents: Mutex<HashSet<Arc<Referent>>>,
    meanings: Mutex<HashSet<Arc<Meaning>>>,
    containers: Mutex<HashSet<Arc<String>>>,
}

fn intern<T: Eq + Hash>(known: &Mutex<HashSet<Arc<T>>>, value: T) -> Arc<T> {
    let mut known = known.lock();
    known.get(&value).cloned().unwrap_or_else(|| {
        let value = Arc::new(value);
        known.insert(Arc::clone(&value));
        value
    })
}

impl Part {
    pub(super) fn resolve(
        files: &[FileId],
        names: &Names,
        questioner: &Questioner<'_>,
        interners: &Interners,
        cache: &FileCache,
    ) -> Result<Part> {
        // A resolver that had served others would answer from its caches, and leave no trace.
        let (tracer, resolver) = (Tracer::new(questioner), Resolver::new(cache.clone()));
        let session = &resolver.session(&tracer);
        let (referents, numbers, found, containers) = Default::default();
        let mut builder = Builder { session, interners, referents, numbers, found, containers };
        for (index, &id) in (0..).zip(files) {
            // It would only push headers out of the cache.
            let file = tracer.read(id)?;
            builder.add(index, &file, &names.occurrences_in(&file));
            session.checked(())?;
        }
        let files = files.iter().map(|&id| PathKey::of(&tracer, id)).collect();
        Ok(builder.finish(files, tracer.trace()))
    }

    pub(super) fn len(&self) -> usize {
        self.occurrences.len()
    }

    /// The meanings that the name with this number has, each with its occurrences.
    pub(super) fn meanings_of(&self, name: u32) -> impl Iterator<Item = (&Meaning, &[Occurrence])> {
        let first = self.meanings.partition_point(|(meaning, _)| meaning.name < name);
        let mut start = first.checked_sub(1).map_or(0, |before| self.meanings[before].1 as usize);
        let own = self.meanings[first..].iter().take_while(move |(it, _)| it.name == name);
        own.map(move |(meaning, end)| {
            let end = *end as usize;
            (&**meaning, &self.occurrences[std::mem::replace(&mut start, end)..end])
        })
    }

    pub(super) fn container_of(&self, file: u32, symbol: u32) -> Option<&str> {
        let place = self.containers.binary_search_by_key(&(file, symbol), |it| it.0).ok()?;
        Some(&self.containers[place].1)
    }
}

struct Builder<'a> {
    session: &'a Session<'a>,
    interners: &'a Interners,
    /// Each with what working out its entity could not see.
    referents: Vec<(Arc<Referent>, Vec<Note>)>,
    /// The index in `referents` of each definition, by its file and offset.
    numbers: HashMap<(FileId, u32), usize>,
    found: HashMap<Meaning<usize>, Vec<Occurrence>>,
    containers: Vec<Container>,
}

impl Builder<'_> {
    fn add(&mut self, index: u32, file: &Arc<File>, occurrences: &[(Span, u32)]) {
        let session = self.session;
        let (resolve, mut callers) = (cfamily::resolver(session, file), Vec::new());
        for &(span, name) in occurrences {
            let answer = session.resolving(|| bridges::resolve(session, file, span, resolve(span)));
            let meaning = self.meaning(file, span, name, &answer);
            let holder = file.holder_of(span);
            callers.extend(holder.filter(|_| meaning.role == Role::Call));
            let holder = holder.unwrap_or(u32::MAX);
            let occurrence = Occurrence { file: index, start: span.start, holder };
            self.found.entry(meaning).or_default().push(occurrence);
        }
        callers.sort_unstable();
        callers.dedup();
        let name_of = cfamily::namer(session, file);
        for symbol in callers {
            let caller = Definition::of_symbol(file, symbol);
            if caller.parent().is_none() && caller.symbol().is_some_and(|it| it.qualifier.is_none())
            {
                continue;
            }
            let name = name_of(&caller);
            let container = name.strip_suffix(caller.name()).map(str::to_owned);
            if let Some(container) = container.filter(|_| session.take_notes().is_empty()) {
                let container = intern(&self.interners.containers, container);
                self.containers.push(((index, symbol), container));
            }
        }
        session.take_notes();
    }

    fn meaning(
        &mut self,
        file: &Arc<File>,
        span: Span,
        name: u32,
        answer: &Answer,
    ) -> Meaning<usize> {
        let role = self.session.role(file, span);
        let mut notes = Vec::from_iter(self.session.take_notes());
        let targets = answer.targets.iter().filter(|_| answer.certainty != Certainty::ByName);
        let targets: Box<[usize]> = targets.map(|target| self.number_of(target)).collect();
        notes.extend(targets.iter().flat_map(|&target| &self.referents[target].1).cloned());
        let has_arguments = role == Role::Call
            && file.text[span.end as usize..].trim_start().starts_with(['(', '<']);
        Meaning {
            name,
            certainty: answer.certainty,
            targets,
            role,
            names_its_class: role == Role::Call && names_its_class(file, span),
            is_value: !has_arguments && !matches!(role, Role::Definition | Role::Declaration),
            notes: notes.into(),
        }
    }

    fn number_of(&mut self, target: &Definition) -> usize {
        let (session, is_local) = (self.session, target.kind().is_local());
        // The locals of a file count as one.
        let start = if is_local { u32::MAX } else { target.span().start };
        *self.numbers.entry((target.file.id, start)).or_insert_with(|| {
            let mut entity = if is_local { Entity::default() } else { session.identity(target) };
            let key = |id| PathKey::of(session.corpus, id);
            let (home, file) = (entity.home.take().map(key), key(target.file.id));
            let is_unlinked = cfamily::is_unlinked(target);
            let referent = Referent { entity, home, file, is_local, is_unlinked };
            let notes = Vec::from_iter(session.take_notes());
            self.referents.push((intern(&self.interners.referents, referent), notes));
            self.referents.len() - 1
        })
    }

    fn finish(self, files: Box<[PathKey]>, trace: Trace) -> Part {
        let mut found = Vec::from_iter(self.found);
        found.sort_unstable_by_key(|(meaning, _)| meaning.name);
        let (mut meanings, mut occurrences) = (Vec::new(), Vec::new());
        for (Meaning { name, certainty, targets, role, names_its_class, is_value, notes }, own) in
            found
        {
            let targets = targets.iter().map(|&it| Arc::clone(&self.referents[it].0)).collect();
            let meaning =
                Meaning { name, certainty, targets, role, names_its_class, is_value, notes };
            occurrences.extend(own);
            meanings.push((intern(&self.interners.meanings, meaning), occurrences.len() as u32));
        }
        let (meanings, occurrences) = (meanings.into(), occurrences.into());
        Part { files, meanings, occurrences, containers: self.containers.into(), trace }
    }
}
