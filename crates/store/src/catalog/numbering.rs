//! Tables that rows refer to by number.

use std::hash::Hash;

use foldhash::HashMap;

/// Numbers values in the order in which they first come.
pub(super) struct Numbering<T> {
    pub(super) values: Vec<T>,
    numbers: HashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Numbering<T> {
    pub(super) fn new() -> Self {
        Numbering { values: Vec::new(), numbers: HashMap::default() }
    }

    pub(super) fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}
