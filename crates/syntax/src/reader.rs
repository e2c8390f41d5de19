//! The interface of every analyser outside the C family.

use std::any::Any;

use crate::Analysis;
use crate::tree::{Dialect, Tree};

/// Reads the files of one language.
pub(crate) trait Reader: Sync {
    /// Rises whenever the results change. At least 1.
    fn version(&self) -> u32;

    /// Whether `word` is a keyword wherever it stands in code. A keyword that can also be a name
    /// is not, and gets a [`Class::Directive`](crate::Class::Directive) token where it is one.
    fn is_reserved(&self, word: &str) -> bool;

    /// Fills `analysis`, which is empty. The same text always gives the same result.
    fn analyse(&self, text: &str, scratch: &mut Scratch, analysis: &mut Analysis);

    /// The dialect of the trees that [`Reader::tree`] gives.
    fn dialect(&self) -> Option<Dialect> {
        None
    }

    /// The syntax tree of `text`, for a language that has one.
    fn tree(&self, _text: &str) -> Option<Tree> {
        None
    }
}

/// Parsers and buffers that readers keep from file to file, one value of each type.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Box<dyn Any + Send>>);

impl Scratch {
    /// Runs `work` on the kept value of type `T`, which is created on first use.
    pub(crate) fn with<T: Any + Default + Send, R>(&mut self, work: impl FnOnce(&mut T) -> R) -> R {
        let kept =
            self.0.iter().position(|value| value.is::<T>()).map(|index| self.0.swap_remove(index));
        let mut value: Box<T> = kept.and_then(|value| value.downcast().ok()).unwrap_or_default();
        let result = work(&mut value);
        self.0.push(value);
        result
    }
}
