//! What the resolver needs of whatever stores the files.

use std::sync::Arc;

use fathom_syntax::{KindSet, Language, Settings};

use crate::File;

/// Longer files are not cached: one would evict everything else, and stay long after its query.
pub const MAX_CACHED_TEXT: usize = 32 << 20;

/// A file's number in one [`Corpus`].
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FileId(pub u32);

/// Differs between any two files whose text or analysis differs.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub struct Version(pub [u8; 32]);

/// A failure of the [`Corpus`], passed through unchanged. Resolving itself never fails.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

pub type Result<T> = std::result::Result<T, Error>;

/// A set of analysed files that does not change. Lists may come in any order.
///
/// The [`Resolver`](crate::Resolver) caches the answers of `read`, `defining` and `named`.
pub trait Corpus: Sync {
    /// The files whose text is not the stored one, such as an editor's buffers. The lists by content
    /// still answer for the stored text, so that what is cached of them outlives an edit. A session
    /// corrects them by these files.
    fn unstored(&self) -> &[Arc<File>] {
        &[]
    }

    /// The `/`-separated path. Candidates are ranked by it, so it must be cheap.
    fn path(&self, file: FileId) -> &str;

    /// Asked for every candidate, so it must be cheap.
    fn language(&self, file: FileId) -> Language;

    /// Asked whenever the file is needed, so it must be cheap.
    fn version(&self, file: FileId) -> Result<Version>;

    /// The file with its analysis. It is called repeatedly for a file of over
    /// [`MAX_CACHED_TEXT`] bytes.
    fn read(&self, file: FileId) -> Result<Arc<File>>;

    /// The files with a symbol of this name, in this case, and of one of these kinds.
    fn defining(&self, name: &str, kinds: KindSet) -> Result<Vec<FileId>>;

    /// The files [`defining`](Corpus::defining) any of these names, some perhaps twice.
    fn defining_any(&self, names: &[&str], kinds: KindSet) -> Result<Vec<FileId>> {
        let files = names.iter().map(|name| self.defining(name, kinds));
        Ok(files.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The files in which this word is an identifier, those that define it included.
    fn using(&self, name: &str) -> Result<Vec<FileId>>;

    /// The files in which this word, in any case, is an identifier.
    fn using_in_any_case(&self, name: &str) -> Result<Vec<FileId>>;

    /// The files with an identifier that starts with `prefix`.
    fn using_prefix(&self, prefix: &str) -> Result<Vec<FileId>>;

    /// The files that contain `phrase`, in code or not. Extra files are allowed.
    fn mentioning(&self, phrase: &str) -> Result<Vec<FileId>>;

    /// The files in which `regex` matches. It spans lines only if it writes `\n`. Extra files are
    /// allowed, so the default gives all.
    fn matching(&self, _regex: &str) -> Result<Vec<FileId>> {
        self.within("")
    }

    /// The settings that the files were analysed with.
    fn settings(&self) -> Result<Settings> {
        Ok(Settings::default())
    }

    /// The files whose paths start with `prefix`.
    fn within(&self, prefix: &str) -> Result<Vec<FileId>>;

    /// The files with this base name. One query may ask for hundreds of names.
    fn named(&self, file_name: &str) -> Result<Vec<FileId>>;
}
