//! All that resolving some files took from the corpus.
//!
//! The resolver knows nothing but what its corpus tells it. So where the files that it read are the
//! same, and its questions have the same answers, it would come to the same result.

use std::sync::Arc;

use fathom_syntax::{KindSet, Language, Settings};
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use super::PathKey;
use super::changes::Changes;
use crate::{Corpus, File, FileId, Result, Version};

/// A call of one of the methods of a [`Corpus`] that list files.
#[derive(Clone, Eq, Hash, PartialEq)]
struct Question {
    method: Method,
    text: Box<str>,
}

#[derive(Clone, Copy, Eq, Hash, PartialEq)]
enum Method {
    Defining(KindSet),
    Using,
    UsingInAnyCase,
    UsingPrefix,
    Mentioning,
    Matching,
    Within,
    Named,
}

#[derive(Eq, Hash, PartialEq)]
struct Answered {
    question: Question,
    /// The sum of the keys of the files that were listed.
    fingerprint: u64,
}

type Reply = (Arc<Answered>, Arc<[FileId]>);

/// Asks a corpus each question once, however many parts have it.
pub(super) struct Questioner<'a> {
    pub(super) corpus: &'a dyn Corpus,
    replies: Mutex<HashMap<Question, Reply>>,
}

impl<'a> Questioner<'a> {
    pub(super) fn new(corpus: &'a dyn Corpus) -> Questioner<'a> {
        Questioner { corpus, replies: Mutex::default() }
    }

    fn ask(&self, question: &Question) -> Result<Reply> {
        if let Some(reply) = self.replies.lock().get(question) {
            return Ok(reply.clone());
        }
        let (corpus, text) = (self.corpus, &*question.text);
        let files = match question.method {
            Method::Defining(kinds) => corpus.defining(text, kinds),
            Method::Using => corpus.using(text),
            Method::UsingInAnyCase => corpus.using_in_any_case(text),
            Method::UsingPrefix => corpus.using_prefix(text),
            Method::Mentioning => corpus.mentioning(text),
            Method::Matching => corpus.matching(text),
            Method::Within => corpus.within(text),
            Method::Named => corpus.named(text),
        }?;
        let fingerprint =
            files.iter().map(|&id| PathKey::of(corpus, id).0).fold(0, u64::wrapping_add);
        let reply = (Arc::new(Answered { question: question.clone(), fingerprint }), files.into());
        self.replies.lock().insert(question.clone(), Reply::clone(&reply));
        Ok(reply)
    }
}

pub(super) struct Trace {
    read: Box<[PathKey]>,
    answered: Box<[Arc<Answered>]>,
}

impl Trace {
    pub(super) fn read(&self) -> &[PathKey] {
        &self.read
    }

    /// Whether the corpus of `questioner`, which differs by `changes`, would leave the same trace.
    pub(super) fn holds(&self, changes: &Changes, questioner: &Questioner<'_>) -> Result<bool> {
        if self.read.iter().any(|&file| changes.has_replaced(file)) {
            return Ok(false);
        }
        for Answered { question, fingerprint } in self.answered.iter().map(Arc::as_ref) {
            let may_differ = match question.method {
                Method::Defining(_) | Method::Using | Method::Named => {
                    changes.may_concern(&question.text)
                }
                _ => true,
            };
            if may_differ && questioner.ask(question)?.0.fingerprint != *fingerprint {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A corpus that notes what it is asked.
pub(super) struct Tracer<'a> {
    questioner: &'a Questioner<'a>,
    read: Mutex<HashSet<FileId>>,
    answered: Mutex<HashSet<Arc<Answered>>>,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(questioner: &'a Questioner<'a>) -> Tracer<'a> {
        Tracer { questioner, read: Mutex::default(), answered: Mutex::default() }
    }

    pub(super) fn trace(&self) -> Trace {
        let read = self.read.lock().iter().map(|&id| PathKey::of(self, id)).collect();
        Trace { read, answered: self.answered.lock().iter().cloned().collect() }
    }

    fn ask(&self, method: Method, text: &str) -> Result<Vec<FileId>> {
        let (answered, files) = self.questioner.ask(&Question { method, text: text.into() })?;
        self.answered.lock().insert(answered);
        Ok(files.to_vec())
    }
}

impl Corpus for Tracer<'_> {
    fn path(&self, file: FileId) -> &str {
        self.questioner.corpus.path(file)
    }

    fn language(&self, file: FileId) -> Language {
        self.questioner.corpus.language(file)
    }

    /// A file that comes from the cache is only asked for its version.
    fn version(&self, file: FileId) -> Result<Version> {
        self.read.lock().insert(file);
        self.questioner.corpus.version(file)
    }

    fn read(&self, file: FileId) -> Result<Arc<File>> {
        self.read.lock().insert(file);
        self.questioner.corpus.read(file)
    }

    fn defining(&self, name: &str, kinds: KindSet) -> Result<Vec<FileId>> {
        self.ask(Method::Defining(kinds), name)
    }

    fn using(&self, name: &str) -> Result<Vec<FileId>> {
        self.ask(Method::Using, name)
    }

    fn using_in_any_case(&self, name: &str) -> Result<Vec<FileId>> {
        self.ask(Method::UsingInAnyCase, name)
    }

    fn using_prefix(&self, prefix: &str) -> Result<Vec<FileId>> {
        self.ask(Method::UsingPrefix, prefix)
    }

    fn mentioning(&self, phrase: &str) -> Result<Vec<FileId>> {
        self.ask(Method::Mentioning, phrase)
    }

    fn matching(&self, regex: &str) -> Result<Vec<FileId>> {
        self.ask(Method::Matching, regex)
    }

    fn settings(&self) -> Result<Settings> {
        self.questioner.corpus.settings()
    }

    fn within(&self, prefix: &str) -> Result<Vec<FileId>> {
        self.ask(Method::Within, prefix)
    }

    fn named(&self, file_name: &str) -> Result<Vec<FileId>> {
        self.ask(Method::Named, file_name)
    }
}
