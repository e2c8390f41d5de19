//! TableGen, LLVM's intermediate languages, assembly, and the listings of compiled files.
//!
//! A compiler's tree holds hundreds of megabytes of these, so each is read in one pass, without a
//! syntax tree and without recursion.

mod assembly;
mod ir;
mod listing;
mod mir;
mod mlir;
mod scanner;
mod tablegen;

use crate::Analysis;
use crate::reader::{Reader, Scratch};
use scanner::Scanner;

/// The hand-written reader of one of these languages.
pub(crate) struct Native {
    version: u32,
    is_reserved: fn(&str) -> bool,
    read: fn(&mut Scanner<'_>),
}

pub(crate) const ASSEMBLY: Native = Native::new(1, assembly::read);
pub(crate) const IR: Native = Native::new(1, ir::read);
pub(crate) const LISTING: Native = Native::new(2, listing::read);
pub(crate) const ARCHIVE_LISTING: Native = Native::new(LISTING.version, listing::read_archive);
/// MIR files hold IR, so this version rises with that one.
pub(crate) const MIR: Native = Native::new(IR.version, mir::read);
pub(crate) const MLIR: Native = Native::new(1, mlir::read);
pub(crate) const TABLEGEN: Native =
    Native { is_reserved: tablegen::is_reserved, ..Native::new(1, tablegen::read) };

impl Native {
    /// A reader for a language with no reserved words.
    const fn new(version: u32, read: fn(&mut Scanner<'_>)) -> Native {
        Native { version, is_reserved: |_| false, read }
    }
}

impl Reader for Native {
    fn version(&self) -> u32 {
        self.version
    }

    fn is_reserved(&self, word: &str) -> bool {
        (self.is_reserved)(word)
    }

    fn analyse(&self, text: &str, _: &mut Scratch, analysis: &mut Analysis) {
        let mut scanner = Scanner::new(text, analysis);
        (self.read)(&mut scanner);
        scanner.finish();
    }
}
