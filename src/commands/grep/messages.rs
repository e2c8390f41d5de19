//! What a search says on standard error while it goes on.

use std::fmt::Display;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::args::Common;
use crate::args::grep::Options;
use crate::report;

pub(super) struct Messages<'a> {
    pub(super) options: &'a Options,
    pub(super) common: &'a Common,
    has_errors: AtomicBool,
}

impl<'a> Messages<'a> {
    pub(super) fn new(options: &'a Options, common: &'a Common) -> Self {
        Messages { options, common, has_errors: AtomicBool::new(false) }
    }

    /// Something could not be searched. The exit status tells of it even under `--no-messages`.
    pub(super) fn error(&self, error: anyhow::Error) {
        self.has_errors.store(true, Relaxed);
        if !self.options.no_messages {
            report::error(&error, self.common);
        }
    }

    pub(super) fn has_errors(&self) -> bool {
        self.has_errors.load(Relaxed)
    }

    /// An ignore file could not be read or understood in full.
    pub(super) fn ignore_fault(&self, fault: Option<impl Display>) {
        let is_silent = self.options.no_messages || self.options.no_ignore_messages;
        if let Some(fault) = fault.filter(|_| !is_silent) {
            report::warning(&fault.to_string(), self.common);
        }
    }

    pub(super) fn debug(&self, message: impl FnOnce() -> String) {
        if self.options.debug {
            report::note(&message());
        }
    }
}
