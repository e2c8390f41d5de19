//! Rust's attributes. A `#[cfg]` only ranks the definitions of a name: none is left out.

use crate::tree::parser::Parser;
use crate::tree::{Flag, Flags, Tag};

impl Parser<'_> {
    pub(in crate::tree) fn rust_attributes(&mut self) -> Flags {
        let mut flags = Flags::default();
        while self.eat("#") {
            let is_inner = self.eat("!");
            match (self.word, self.peek(1)) {
                ("[", "cfg") => flags.set(Flag::Unlikely, !is_inner && !self.holds(self.at + 3)),
                ("[", "pin") => flags.set(Flag::Pinned, true),
                ("[", "path") => {
                    self.inside(|parser| {
                        parser.seek(parser.at + 2);
                        parser.node(Tag::Decorator, Self::text).with(Flag::Path, true);
                    });
                    continue;
                }
                ("[", _) => {}
                _ => break,
            }
            self.skip();
        }
        flags
    }

    /// Whether the body of a macro, which is here, puts its input under an unlikely `#[cfg]`.
    pub(super) fn is_unlikely_macro(&self) -> bool {
        let is_cfg = |&at: &usize| self.word_at(at) == "cfg" && self.word_at(at - 1) == "[";
        (self.at + 1..self.after(self.at)).find(is_cfg).is_some_and(|at| !self.holds(at + 2))
    }

    /// Whether the condition at `at` holds on 64-bit Linux with every feature, outside tests.
    fn holds(&self, at: usize) -> bool {
        let parts = || {
            let end = self.after(at + 1).saturating_sub(1);
            std::iter::successors(Some(at + 2), |&part| Some(self.after(part)))
                .take_while(move |&part| part < end)
                .filter(move |&part| part == at + 2 || self.word_at(part - 1) == ",")
        };
        let value = self.word_at(at + 2).trim_matches('"');
        match (self.word_at(at), self.word_at(at + 1)) {
            ("all", "(") => parts().all(|part| self.holds(part)),
            ("any", "(") => parts().any(|part| self.holds(part)),
            ("not", "(") => !parts().all(|part| self.holds(part)),
            ("feature" | "target_has_atomic", "=") => true,
            (_, "=") => {
                matches!(value, "linux" | "unix" | "x86_64" | "64" | "little" | "gnu" | "unwind")
            }
            (name, _) => matches!(name, "unix" | "debug_assertions") || name.ends_with("unstable"),
        }
    }
}
