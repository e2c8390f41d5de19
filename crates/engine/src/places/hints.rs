//! What a text says about its file besides the part that matches, which decides between equals.

use std::sync::Arc;

use foldhash::HashSet;

use super::location::Location;

/// A shorter word is in too many paths by chance.
const SHORTEST_NAME: usize = 3;
/// What a file gains by being the one that the text names, before the folders that agree.
const NAMED_FILE: u32 = 16;

/// How the kernel labels a register that only one architecture has, and that one's folder.
const REGISTERS: [(&str, &str); 7] = [
    ("RIP: ", "x86"),
    ("EIP: ", "x86"),
    ("pstate: ", "arm64"),
    ("PC is at ", "arm"),
    ("NIP: ", "powerpc"),
    ("epc : ", "riscv"),
    ("Krnl PSW ", "s390"),
];

/// The names of drivers, loggers, modules and files that a text mentions.
#[derive(Clone, Default)]
pub(super) struct Hints {
    /// Shared by the lines of a long trace.
    names: Arc<HashSet<String>>,
    pub(super) location: Option<Location>,
}

fn normalised(name: &str) -> String {
    name.to_ascii_lowercase().replace('-', "_")
}

impl Hints {
    pub(super) fn new(text: &str, location: Option<Location>) -> Hints {
        let names = text.split(|it: char| !it.is_alphanumeric() && !matches!(it, '_' | '-'));
        // A driver's name often starts with that of its file: `kvm-guest`.
        let names = names.flat_map(|name| [name, name.split('-').next().unwrap_or(name)]);
        let names = names.filter(|name| name.len() >= SHORTEST_NAME).map(normalised).collect();
        Hints { names: Arc::new(names), location }
    }

    pub(super) fn at(&self, location: Option<Location>) -> Hints {
        Hints { location, ..self.clone() }
    }

    /// Counts the architecture as mentioned whose registers the kernel's `oops` lists.
    pub(super) fn add_architecture(&mut self, oops: &str) {
        let listed = REGISTERS.iter().filter(|(register, _)| oops.contains(register));
        Arc::make_mut(&mut self.names).extend(listed.map(|(_, folder)| (*folder).to_owned()));
    }

    /// Counts the folders of `path` as mentioned.
    pub(super) fn add_folders(&mut self, path: &str) {
        Arc::make_mut(&mut self.names).extend(path.rsplit('/').skip(1).map(normalised));
    }

    pub(super) fn mentions(&self, name: &str) -> bool {
        !self.names.is_empty() && self.names.contains(&normalised(name))
    }

    /// How many of the last names of `path` the location has too.
    pub(super) fn shared_names(&self, path: &str) -> usize {
        self.location.as_ref().map_or(0, |location| location.shared_names(path))
    }

    /// How strongly the text points at the file at `path`.
    pub(super) fn affinity(&self, path: &str) -> u32 {
        let mut names = path.rsplit('/');
        let stem = names.next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let parent = names.next().unwrap_or_default();
        let located = match self.shared_names(path) {
            0 => 0,
            shared => NAMED_FILE + shared as u32,
        };
        located
            + 3 * u32::from(self.mentions(stem))
            + 2 * u32::from(self.mentions(parent))
            + names.filter(|folder| self.mentions(folder)).take(2).count() as u32
    }

    /// How far a line, counted from 0, is from that of the location.
    pub(super) fn distance(&self, line: u32) -> u32 {
        let given = self.location.as_ref().and_then(|location| location.line);
        given.map_or(0, |given| given.abs_diff(line + 1))
    }
}
