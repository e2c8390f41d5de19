//! Reads one file, and analyses and stores it unless the index has its blob already.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::time::Duration;

use fathom_extract::Source;
use fathom_store::{BlobKey, Entry, NewBlob, Original, Reason, Sink, Stamp, Update};
use fathom_syntax::{Analyser, Language, Settings};
use parking_lot::Mutex;

use super::overrides::{Override, Overrides};
use crate::Result;
use crate::content::{self, Content, OVERRIDDEN, PartialReason};

/// The flag of an entry whose file must be read again whatever its stamp: it was so fresh that it
/// could change and keep it, or settings changed while it was outside the walk's scope.
pub(crate) const UNSETTLED: u8 = 1 << 2;
pub(super) struct Stored {
    pub(super) key: BlobKey,
    pub(super) language: Language,
    pub(super) flags: u8,
}

/// What the threads of one update share.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub(super) update: &'a dyn Update,
    pub(super) settings: &'a Settings,
    pub(super) overrides: &'a Overrides,
    /// When the update began, since 1970.
    pub(super) started: Duration,
}

/// How the analysis of each blob went, for the files that find theirs stored already.
pub(super) struct Verdicts<'a> {
    previous_entries: Vec<&'a Entry>,
    previous: OnceLock<HashMap<BlobKey, Option<PartialReason>>>,
    new: Mutex<HashMap<BlobKey, Option<PartialReason>>>,
}

impl<'a> Verdicts<'a> {
    pub(super) fn new(previous_entries: Vec<&'a Entry>) -> Self {
        Verdicts { previous_entries, previous: OnceLock::new(), new: Mutex::default() }
    }

    fn get(&self, key: BlobKey) -> Option<Option<PartialReason>> {
        let previous = self.previous.get_or_init(|| {
            let entries = self.previous_entries.iter();
            let verdicts =
                entries.map(|entry| (entry.blob, PartialReason::from_flags(entry.flags)));
            verdicts
                .filter(|(_, partial_reason)| {
                    partial_reason.is_none_or(PartialReason::is_of_analysis)
                })
                .collect()
        });
        let new = || self.new.lock().get(&key).copied();
        previous.get(&key).copied().or_else(new)
    }

    fn insert(&self, key: BlobKey, partial_reason: Option<PartialReason>) {
        self.new.lock().insert(key, partial_reason);
    }
}

pub(super) struct Ingester<'a> {
    context: Context<'a>,
    verdicts: &'a Verdicts<'a>,
    sink: Box<dyn Sink + 'a>,
    analyser: Analyser,
    bytes: Vec<u8>,
}

impl<'a> Ingester<'a> {
    pub(super) fn new(context: Context<'a>, verdicts: &'a Verdicts<'a>) -> Self {
        Ingester {
            context,
            verdicts,
            sink: context.update.sink(),
            analyser: Analyser::new(context.settings.clone()),
            bytes: Vec::new(),
        }
    }

    /// The outer error ends the update; the inner one leaves this file out.
    pub(super) fn ingest(
        &mut self,
        path: &str,
        stamp: Stamp,
        source: &mut dyn Source,
    ) -> Result<std::result::Result<Stored, Reason>> {
        let Context { update, settings, overrides, started } = self.context;
        let chosen = overrides.of(path);
        let content = match content::read(
            path,
            stamp.size,
            source,
            chosen.language,
            chosen.encoding,
            &mut self.bytes,
        ) {
            Ok(content) => content,
            Err(reason) => return Ok(Err(reason)),
        };
        let key = key(path, stamp, &content, settings);
        let Content { language, ref text, original, shortfall, .. } = content;

        let is_new = update.claim(path, key)?;
        // A stored blob that no file had at the last update is analysed for its verdict alone.
        let failure = match (!is_new).then(|| self.verdicts.get(key)).flatten() {
            Some(failure) => failure,
            None => {
                let analysis = self.analyser.analyse(language, text);
                let failure = analysis.failure.map(PartialReason::from);
                self.verdicts.insert(key, failure);
                if is_new {
                    self.sink.add(path, NewBlob { key, language, text, analysis, original })?;
                }
                failure
            }
        };

        let partial_reason = shortfall.map(PartialReason::from).or(failure);
        let flags =
            fathom_store::guess_category(path, text, chosen.is_generated, chosen.is_vendored) as u8
                | if is_settled(stamp, started) { 0 } else { UNSETTLED }
                | if chosen == Override::default() { 0 } else { OVERRIDDEN }
                | if partial_reason.is_some() { 0 } else { content.grep_flags() }
                | PartialReason::flags(partial_reason);
        Ok(Ok(Stored { key, language, flags }))
    }

    pub(super) fn finish(self) -> Result<()> {
        drop((self.analyser, self.bytes));
        self.sink.finish()
    }
}

fn key(path: &str, stamp: Stamp, content: &Content<'_>, settings: &Settings) -> BlobKey {
    let mut hasher = blake3::Hasher::new();
    match content.original {
        Original::SameAsText => hasher.update(content.text.as_bytes()),
        Original::Stored(bytes) => hasher.update(bytes),
        Original::Absent => hasher.update(format!("{path} {stamp:?}").as_bytes()),
    };
    // The same bytes may give another text under another name, or in another release.
    if content.is_derived || content.original != Original::SameAsText {
        hasher.update(blake3::hash(content.text.as_bytes()).as_bytes());
    }
    hasher.update(b"\0").update(settings.recipe(content.language).as_bytes());
    BlobKey(hasher.finalize().into())
}

/// Whether any write after `started` must give the file another stamp.
fn is_settled(stamp: Stamp, started: Duration) -> bool {
    const SECOND: i64 = 1_000_000_000;
    let latest = if cfg!(unix) { stamp.changed_ns } else { stamp.modified_ns };
    // File systems with whole seconds may round to two; the others tick every few milliseconds.
    let tick = if latest % SECOND == 0 { 2 * SECOND } else { SECOND / 20 };
    i128::from(latest) + i128::from(tick) < started.as_nanos() as i128
}
