//! From a name to what it stands for, and back.
//!
//! Names are resolved by the rules of their language, without a build. Each answer has a
//! [`Certainty`], and what is only matched by name is kept apart from what is resolved.

mod answers;
mod architecture;
mod call_path;
mod comments;
mod corpus;
mod describing;
mod family;
mod filter;
mod hits;
mod hover;
mod in_file;
mod locator;
mod named;
mod navigator;
mod page;
mod references;
mod related;
mod scip;
mod spelling;
mod tree;
mod uses;

use std::ops::Range;
use std::path::{Path, PathBuf};

pub use answers::{
    Certainty, Hover, Imported, Options, Position, Relationship, Relative, Relatives, Resolution,
    Role, Target, Use, Uses, Via,
};
pub use call_path::{CallPath, Step};
pub use filter::{Counts, FolderCount, UseFilter};
pub use locator::Locator;
pub use named::{Meaning, is_for_tests};
use navigator::{Navigator, whole};
pub use references::ReferenceKeeper;
pub use tree::{Branch, Level, Node, Tree};

use crate::{Error, ErrorKind, Index, Result, Snapshot};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("{0} is not a position; write PATH:LINE:COLUMN, counting from 1")]
    NotAPosition(String),
    #[error("{0} is outside the file: lines and columns count from 1")]
    Zero(Position),
    #[error("{0} is outside the file, whose last line is {1}")]
    NoLine(Position, usize),
    #[error("{0} is outside the line, whose last column is {1}")]
    NoColumn(Position, usize),
    #[error("there is no name at {0}: {1}")]
    NoName(Position, &'static str),
    #[error("the name to look for is empty")]
    EmptyName,
    #[error("give a `name`, or a `path` with a `line` or a `name`")]
    NoLocator,
    #[error(
        "nothing is defined as `{name}`; case matters\n\
         For a local, give its position: PATH:LINE:COLUMN. For similar names, search for \
         defs:*{word}* case:no"
    )]
    Undefined { name: String, word: String },
    /// Says why a locator means no name or several, and lists what there is to choose from.
    #[error("{0}")]
    Unclear(String),
    #[error("there is no architecture {0}; the index has {1}")]
    UnknownArchitecture(String, String),
    #[error("there is no architecture {0}, as the index has no folders under arch/")]
    NoArchitectures(String),
    #[error("the depth is from 1 to {1}, and not {0}")]
    Depth(u32, u32),
    #[error("the filter of paths is faulty: {0}")]
    Glob(String),
    #[error("{} is not a SCIP index: {why}", .file.display())]
    NotScip { file: PathBuf, why: String },
    #[error("{} describes no file of the index; its first is {example}", .file.display())]
    ForeignScip { file: PathBuf, example: String },
    #[error(transparent)]
    Other(fathom_resolve::Error),
}

impl From<Fault> for Error {
    fn from(cause: Fault) -> Error {
        let kind = match cause {
            Fault::Other(_) => ErrorKind::Io,
            _ => ErrorKind::Invalid,
        };
        Error::new(kind, cause)
    }
}

/// Inside this module errors travel boxed, as they must through the resolver.
fn unboxed(error: fathom_resolve::Error) -> Error {
    let unboxed = error.downcast::<Error>().map(|error| *error);
    let unboxed = unboxed.or_else(|it| it.downcast::<Fault>().map(|it| (*it).into()));
    let unboxed = unboxed.or_else(|it| it.downcast::<fathom_index::Error>().map(|it| (*it).into()));
    unboxed.unwrap_or_else(|other| Fault::Other(other).into())
}

impl Index {
    /// Imports a SCIP index of files that this index holds. Its answers win for each file until
    /// that file changes, or a later import covers it.
    pub fn import_scip(&self, file: &Path) -> Result<Imported> {
        self.change_scip(&crate::Progress::default(), |folder| {
            scip::import(&self.snapshot()?, file, folder).map_err(unboxed)
        })
    }
}

impl Snapshot {
    /// What the name at `position` stands for, best first; empty if the index does not define it.
    /// On a definition its declarations come first, and the other way round.
    ///
    /// A position outside the file or on no name is [`ErrorKind::Invalid`], in every method.
    pub fn goto(&self, position: &Position) -> Result<Vec<Target>> {
        self.navigate(|navigator| navigator.targets_of(&navigator.subject(position)?))
    }

    /// The answers of [`Self::goto`] and [`Self::hover`], with what they could not see.
    pub fn resolution(&self, position: &Position) -> Result<Resolution> {
        self.navigate(|navigator| {
            let subject = navigator.subject(position)?;
            let (targets, hover) = (navigator.targets_of(&subject)?, navigator.hover(&subject)?);
            let (notes, is_complete) = navigator.notes(&subject, true);
            let is_external = subject.answer.is_external();
            Ok(Resolution { targets, hover, is_external, is_complete, notes })
        })
    }

    /// The position of the name that `locator` means. If it means several things, or none, the
    /// error is [`ErrorKind::Invalid`] and lists what there is to choose from.
    pub fn position_of(&self, locator: &Locator, options: &Options) -> Result<Position> {
        Ok(self.position_with_notes(locator, options)?.0)
    }

    /// The [`Self::position_of`] a name, with what was passed over in choosing it, in words.
    pub fn position_with_notes(
        &self,
        locator: &Locator,
        options: &Options,
    ) -> Result<(Position, Vec<String>)> {
        self.navigate(|navigator| {
            let position = navigator.locate(locator, options)?;
            let notes = navigator.files.take_notes().into_iter();
            let choices = notes.filter(|it| matches!(it, fathom_resolve::Note::PassedOver(_)));
            Ok((position, choices.map(|note| note.to_string()).collect()))
        })
    }

    /// The distinct things among the [`Self::definitions`] of a name. Tests and mocks come last.
    pub fn meanings(&self, name: &str, options: &Options) -> Result<Vec<Meaning>> {
        self.navigate(|navigator| navigator.meanings(name, options))
    }

    /// The only one of the [`Self::meanings`] of a name. It fails as [`Self::position_of`] does.
    pub fn meaning(&self, name: &str, options: &Options) -> Result<Meaning> {
        let name = spelling::bare(name);
        self.navigate(|it| it.only_meaning(name, it.meanings(name, options)?, options))
    }

    /// The signature and doc comment of what the name at `position` stands for.
    pub fn hover(&self, position: &Position) -> Result<Option<Hover>> {
        self.navigate(|navigator| navigator.hover(&navigator.subject(position)?))
    }

    /// Every use of what the name at `position` stands for.
    pub fn uses(&self, position: &Position, options: &Options) -> Result<Uses> {
        self.uses_where(position, &UseFilter::default(), options)
    }

    /// The places in its own file that stand, or may stand, for the same as the name at `position`.
    /// It costs far less than [`Self::uses`], and finds no other spelling of the name.
    pub fn occurrences(&self, position: &Position) -> Result<Vec<Use>> {
        self.navigate(|navigator| navigator.occurrences(&navigator.subject(position)?))
    }

    /// Where the file at `path` includes or imports one of the index, with the likeliest file.
    pub fn includes(&self, path: &str) -> Result<Vec<(Use, String)>> {
        self.navigate(|navigator| navigator.includes(&navigator.files.open(path)?))
    }

    /// Those [`Self::uses`] that `filter` asks for.
    pub fn uses_where(
        &self,
        position: &Position,
        filter: &UseFilter,
        options: &Options,
    ) -> Result<Uses> {
        self.navigate(|navigator| {
            navigator.uses(navigator.subject(position)?, filter, None, options)
        })
    }

    /// One page of [`Self::uses_where`], with the counts of all. Pages are cut from a list of the
    /// resolved uses and then the others, each sorted by role and then by position.
    pub fn page_of_uses(
        &self,
        position: &Position,
        filter: &UseFilter,
        page: Range<usize>,
        options: &Options,
    ) -> Result<Uses> {
        self.navigate(|it| it.uses(it.subject(position)?, filter, Some(page), options))
    }

    /// The definitions that are related in this way to what the name at `position` stands for.
    pub fn related(
        &self,
        position: &Position,
        relationship: Relationship,
        options: &Options,
    ) -> Result<Relatives> {
        self.navigate(|navigator| {
            navigator.related(&navigator.subject(position)?, relationship, None, options)
        })
    }

    /// One page of what is [`Self::related`] to a name, with the number of the others.
    pub fn page_of_related(
        &self,
        position: &Position,
        relationship: Relationship,
        page: Range<usize>,
        options: &Options,
    ) -> Result<Relatives> {
        self.navigate(|it| it.related(&it.subject(position)?, relationship, Some(page), options))
    }

    /// What is [`Self::related`] to a name, and to those in turn, for 1 to 100 levels. Each
    /// definition is opened once, so cycles end. `options.limit` counts for each node alone.
    pub fn tree(
        &self,
        position: &Position,
        relationship: Relationship,
        depth: u32,
        options: &Options,
    ) -> Result<Tree> {
        self.navigate(|navigator| navigator.tree(position, relationship, depth, None, options))
    }

    /// One page of a [`Self::tree`] of one level, which counts the other nodes.
    pub fn page_of_tree(
        &self,
        position: &Position,
        relationship: Relationship,
        page: Range<usize>,
        options: &Options,
    ) -> Result<Tree> {
        self.navigate(|navigator| navigator.tree(position, relationship, 1, Some(page), options))
    }

    /// A chain of calls from one function to another, through virtual methods and function
    /// pointers too. `options.limit` is ignored.
    pub fn call_path(&self, from: &Locator, to: &Locator, options: &Options) -> Result<CallPath> {
        self.navigate(|navigator| navigator.call_path(from, to, options))
    }

    /// The includes and imports that name the file at `path`, sorted by position.
    ///
    /// `options.limit` is ignored. A stop, or passing `max_bytes`, is [`ErrorKind::Stopped`].
    pub fn includers(&self, path: &str, options: &Options) -> Result<Vec<Use>> {
        self.navigate(|navigator| {
            whole(navigator.includers(&navigator.files.open(path)?, &options.unlimited())?)
        })
    }

    /// The definitions, and then the declarations, with a name such as `getReg`,
    /// `MachineOperand::getReg` or `Parser.parse`, without locals and parameters. A generated name
    /// such as `ARM::t2ADDrr` gives its source. `options` apply as in [`Self::includers`].
    pub fn definitions(&self, name: &str, options: &Options) -> Result<Vec<Target>> {
        self.navigate(|navigator| navigator.definitions(name, options))
    }

    /// Checks the imported SCIP data against its checksums.
    pub(crate) fn verify_imports(&self) -> Result<()> {
        scip::Precise::of(self).and_then(|precise| precise.verify()).map_err(unboxed)
    }

    fn navigate<T>(
        &self,
        ask: impl FnOnce(&Navigator<'_>) -> fathom_resolve::Result<T>,
    ) -> Result<T> {
        let answer = Navigator::new(self).and_then(|navigator| ask(&navigator));
        self.reader.check().and(answer.map_err(unboxed))
    }
}
