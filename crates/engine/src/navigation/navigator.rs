//! What all questions share: finding out what a position stands for, and describing it.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use fathom_resolve::{
    self as resolve, Answer, Definition, DefinitionSite, File, FileId, Note, Result, Session,
};
use fathom_syntax::{Class, Kind};
use rayon::prelude::*;

use super::answers::HeapSize;
use super::corpus::Files;
use super::family::FamilyMember;
use super::page::Page;
use super::scip::{Precise, Symbol};
use super::{Certainty, Fault, Options, Position, Target};
use crate::{Error, Snapshot};

/// How many files are read between two looks at the limit. It does not depend on the number of
/// threads, so that a limited answer is the same on every machine.
const FILES_AT_ONCE: usize = 64;
/// Without a limit, how many files a cluster is asked for together.
const FILES_FETCHED_AT_ONCE: usize = 1024;

/// What the name at a position stands for.
pub(super) struct Subject {
    pub(super) file: Arc<File>,
    pub(super) offset: u32,
    /// The name as it is written at the position.
    pub(super) name: String,
    pub(super) answer: Answer,
    pub(super) certainty: Certainty,
    /// What a SCIP index calls it.
    pub(super) symbol: Option<Symbol>,
    /// The members whose uses are wanted with its own.
    pub(super) family: Vec<FamilyMember>,
}

impl Subject {
    /// The likeliest definition, or failing that a declaration.
    pub(super) fn definition(&self) -> Option<&Definition> {
        let first = self.answer.targets.first()?;
        if self.answer.certainty != resolve::Certainty::Resolved {
            return Some(first);
        }
        // A class is offered with its constructors, and is not their definition.
        let mut alike =
            self.answer.targets.iter().filter(|it| is_function(it) == is_function(first));
        alike.find(|it| !it.kind().is_declaration()).or(Some(first))
    }

    /// What a SCIP index calls it and each member of its family.
    pub(super) fn symbols(&self) -> Vec<Option<&Symbol>> {
        self.family.iter().map(|it| &it.symbol).chain([&self.symbol]).map(Option::as_ref).collect()
    }
}

pub(super) struct Navigator<'a> {
    pub(super) files: Files<'a>,
    pub(super) precise: Precise,
}

impl<'a> Navigator<'a> {
    pub(super) fn new(snapshot: &'a Snapshot) -> Result<Navigator<'a>> {
        Ok(Navigator { files: Files::of(snapshot), precise: Precise::of(snapshot)? })
    }

    pub(super) fn subject(&self, position: &Position) -> Result<Subject> {
        let file = self.files.open(&position.path)?;
        let offset = Page::new(&file).offset(position)?;
        self.subject_at(&file, offset)?.ok_or_else(|| {
            let place = match file.token_at(offset).map(|token| token.class) {
                Some(Class::Comment) => "it is in a comment",
                Some(Class::String) => "it is in a string",
                _ if file.text[offset as usize..].starts_with(char::is_alphanumeric) => {
                    "it is on a keyword or a number"
                }
                _ => "it is on white space or punctuation",
            };
            Fault::NoName(position.clone(), place).into()
        })
    }

    /// For the position of a definition, which in rare cases has no name to ask about.
    pub(super) fn subject_if_any(&self, position: &Position) -> Result<Option<Subject>> {
        let file = self.files.open(&position.path)?;
        self.subject_at(&file, Page::new(&file).offset(position)?)
    }

    pub(super) fn subject_at(&self, file: &Arc<File>, offset: u32) -> Result<Option<Subject>> {
        let session = self.files.session();
        let mut known = self.precise.symbol_at(file, offset)?;
        let mut own = session.goto(file, offset)?;
        if let Some((span, symbol)) = &mut known {
            let targets = self.precise.definitions(&self.files, symbol, (file.id, *span))?;
            // The definition may be in a file that has changed, or in another language.
            let goes_further = own.as_ref().is_some_and(|own| {
                own.certainty == resolve::Certainty::Resolved
                    && own.targets.iter().any(|it| !it.kind().is_declaration())
                    && targets
                        .iter()
                        .all(|it| it.kind().is_declaration() && own.targets.contains(it))
            });
            if let Some(own) =
                own.as_mut().filter(|own| own.targets.first().is_some_and(|it| !is_bridged(it)))
                && self.precise.is_external(&self.files, symbol)?
            {
                own.certainty = resolve::Certainty::ByName;
            }
            if !targets.is_empty() && !goes_further {
                return Ok(Some(Subject {
                    file: Arc::clone(file),
                    offset,
                    name: span.of(&file.text).to_owned(),
                    answer: Answer { targets, certainty: resolve::Certainty::Resolved },
                    certainty: Certainty::Precise,
                    symbol: Some(symbol.clone()),
                    family: Vec::new(),
                }));
            }
        }
        let answer = match (own, file.token_at(offset)) {
            (Some(answer), _) => answer,
            (None, Some(token)) if token.class == Class::Include => Answer::default(),
            (None, _) => return Ok(None),
        };
        let span = session.name_at(file, offset).or(file.token_at(offset).map(|it| it.span));
        let mut subject = Subject {
            file: Arc::clone(file),
            offset,
            name: span.unwrap_or_default().of(&file.text).to_owned(),
            certainty: certainty_of(&answer),
            answer,
            symbol: known.map(|(_, symbol)| symbol),
            family: Vec::new(),
        };
        // From a file that has changed, the index may still know the definition's other uses.
        if let (None, Certainty::Resolved, Some(definition)) =
            (&subject.symbol, subject.certainty, subject.definition())
            && definition.place != DefinitionSite::File
        {
            let known = self.precise.symbol_at(&definition.file, definition.span().start)?;
            subject.symbol = known.map(|(_, symbol)| symbol);
        }
        Ok(Some(subject))
    }

    pub(super) fn target(&self, definition: &Definition, certainty: Certainty) -> Result<Target> {
        let page = Page::new(&definition.file);
        let page = page.lines();
        let span = definition.span();
        let (kind, last) = match definition.place {
            DefinitionSite::File => ("file", definition.file.text.len() as u32),
            DefinitionSite::Parameter(_) if certainty == Certainty::Precise => {
                let known = self.precise.symbol_at(&definition.file, span.start)?;
                (known.map_or(definition.kind(), |(_, symbol)| symbol.kind()).name(), span.end)
            }
            _ => (definition.kind().name(), definition.symbol().map_or(span, |it| it.extent).end),
        };
        Ok(Target {
            position: page.position(span.start),
            name: definition.name().to_owned(),
            qualified_name: self.files.session().entity(definition)?.qualified_name,
            kind,
            text: page.excerpt(span).0,
            start_line: page.line_number(definition.symbol().map_or(span, |it| it.extent).start),
            end_line: page.line_number(last.saturating_sub(1).max(span.start)),
            is_declaration: definition.kind().is_declaration(),
            certainty,
        })
    }

    pub(super) fn target_of(&self, subject: &Subject) -> Result<Option<Target>> {
        subject.definition().map(|it| self.target(it, subject.certainty)).transpose()
    }

    pub(super) fn targets_of(&self, subject: &Subject) -> Result<Vec<Target>> {
        subject.answer.targets.iter().map(|it| self.target(it, subject.certainty)).collect()
    }

    /// What the answer about `subject` could not see, the gravest first, and whether it is
    /// complete. `is_whole` says whether every file was read.
    pub(super) fn notes(&self, subject: &Subject, is_whole: bool) -> (Vec<String>, bool) {
        let (limits, others): (Vec<_>, Vec<_>) =
            self.files.take_notes().into_iter().partition(Note::is_limit);
        let cut = "this answer was cut short at its limit of time or size, so there may be more";
        let mut notes = Vec::from_iter((!is_whole).then(|| cut.to_owned()));
        if subject.answer.is_external() {
            notes.push(format!("{} comes from outside the index", subject.name));
        }
        notes.extend(limits.iter().chain(&others).map(Note::to_string));
        (notes, is_whole && limits.is_empty())
    }

    /// Like [`Self::notes`], for uses and relatives, among which no name's candidates are listed.
    pub(super) fn notes_of_list(&self, subject: &Subject, is_whole: bool) -> (Vec<String>, bool) {
        self.files.retain_notes(|note| !matches!(note, Note::Unlisted(_)));
        self.notes(subject, is_whole)
    }

    /// Reads `files` in parallel, and gives what was found in the order of their paths, and
    /// whether all were read.
    pub(super) fn scan<T: Send + HeapSize>(
        &self,
        mut files: Vec<FileId>,
        options: &Options,
        read: impl Fn(&Session<'_>, &Arc<File>) -> Result<Vec<T>> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        files.sort_by_cached_key(|&file| self.files.path_of(file));
        files.dedup();
        let prefetch = |files: &[FileId]| self.files.prefetch(files);
        self.gather(&files, options, prefetch, |&file| {
            let session = self.files.session();
            read(&session, &session.file(file)?)
        })
    }

    /// Gives what `read` finds for each of `files`, in their order, and whether `options` let it
    /// come to the end. `prefetch` is told of the files that are read next.
    pub(super) fn gather<F: Sync, T: Send + HeapSize>(
        &self,
        files: &[F],
        options: &Options,
        prefetch: impl Fn(&[F]) -> Result<()>,
        read: impl Fn(&F) -> Result<Vec<T>> + Sync,
    ) -> Result<(Vec<T>, bool)> {
        let (is_stopped, bytes) = (AtomicBool::new(false), AtomicUsize::new(0));
        let read_one = |file: &F| {
            if options.cancellation.is_cancelled()
                || options.max_bytes.is_some_and(|max_bytes| bytes.load(Relaxed) > max_bytes)
            {
                is_stopped.store(true, Relaxed);
                return Ok(Vec::new());
            }
            let found = read(file)?;
            let weight = found.iter().map(T::weight).sum();
            self.files.snapshot.reserve(bytes.fetch_add(weight, Relaxed) + weight)?;
            Ok(found)
        };
        let mut found = Vec::new();
        for batch in files.chunks(options.limit.map_or(FILES_FETCHED_AT_ONCE, |_| FILES_AT_ONCE)) {
            if !options.cancellation.is_cancelled() {
                prefetch(batch)?;
            }
            for in_file in batch.par_iter().map(read_one).collect::<Result<Vec<_>>>()? {
                if !in_file.is_empty() && options.limit.is_some_and(|limit| found.len() >= limit) {
                    return Ok((found, false));
                }
                found.extend(in_file);
            }
            if is_stopped.load(Relaxed) {
                return Ok((found, false));
            }
        }
        Ok((found, true))
    }
}

pub(super) fn is_function(definition: &Definition) -> bool {
    matches!(definition.kind(), Kind::Function | Kind::Prototype)
}

/// Whether it lies beyond what an indexer of one language can know.
fn is_bridged(definition: &Definition) -> bool {
    matches!(definition.file.language.name(), "tablegen" | "kconfig" | "asm")
}

pub(super) fn certainty_of(answer: &Answer) -> Certainty {
    Certainty::of(answer.certainty == resolve::Certainty::Resolved)
}

/// For answers that have no way to say that they are incomplete.
pub(super) fn whole<T>((found, is_complete): (Vec<T>, bool)) -> Result<Vec<T>> {
    if is_complete { Ok(found) } else { Err(Error::stopped().into()) }
}
