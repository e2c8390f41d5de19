//! A chain of calls from one function to another.
//!
//! The search runs from both ends, since either may be the cheap one: a function's callees cost one
//! body, while its callers, or the functions behind a pointer, cost a pass over every file with the
//! name. Each sort of work has a queue, and the sort that has cost least so far goes next. So the
//! chain is short, though not always the shortest. Doubtful calls are followed only once the sure
//! ones have run out.

mod graph;
mod work;

use fathom_resolve::Result;

use self::graph::Graph;
use super::navigator::{Navigator, Subject};
use super::spelling::bare;
use super::{Certainty, Fault, Locator, Options, Target, Use};

/// The answer to how one function comes to call another.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct CallPath {
    /// The function at its start.
    pub from: Target,
    /// The function at its end.
    pub to: Target,
    /// The functions from the one to the other. Empty if no chain was found.
    pub steps: Vec<Step>,
    /// False if no chain was found before a limit was reached, so that there may be one.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// A function in a chain of calls.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The function. Its certainty is that of the call.
    pub target: Target,
    /// The call that leads to it, in the function before. Its `via` names the pointer or the
    /// virtual method that it goes through.
    pub call: Option<Use>,
}

/// The start or the end of a chain.
struct End {
    subject: Subject,
    target: Target,
    /// All its definitions and declarations.
    targets: Vec<Target>,
}

impl Navigator<'_> {
    pub(super) fn call_path(
        &self,
        from: &Locator,
        to: &Locator,
        options: &Options,
    ) -> Result<CallPath> {
        let options = &options.unlimited();
        let (from, to) = (self.end(from, options)?, self.end(to, options)?);
        let mut graph = Graph::new(self, options, &from, &to);
        let (steps, is_whole) = graph.search()?;
        let (mut notes, mut is_complete) = self.notes(&from.subject, true);
        if !steps.is_empty() {
            // What was passed over on the way takes nothing from a chain that was found.
            (notes, is_complete) = (Vec::new(), true);
            if steps.iter().any(|step| step.target.certainty == Certainty::ByName) {
                notes.push("a call in this path is matched by name only".to_owned());
            }
        } else if !is_whole {
            let note = format!(
                "the search ended at its limit of time or size after {} functions, so there may \
                 still be a path",
                graph.len()
            );
            notes.insert(0, note);
            is_complete = false;
        }
        Ok(CallPath { from: from.target, to: to.target, steps, is_complete, notes })
    }

    fn end(&self, locator: &Locator, options: &Options) -> Result<End> {
        if let Some(name) = locator.lone_name().map(bare) {
            let meaning = self.only_meaning(name, self.meanings(name, options)?, options)?;
            let (subject, target) =
                (self.subject(&meaning.target.position)?, meaning.target.clone());
            return Ok(End { subject, target, targets: meaning.into_targets().collect() });
        }
        let subject = self.subject(&self.locate(locator, options)?)?;
        let undefined = || Fault::Unclear(format!("the index does not define `{}`", subject.name));
        let target = self.target_of(&subject)?.ok_or_else(undefined)?;
        let mut targets = vec![target.clone()];
        if subject.certainty != Certainty::ByName {
            targets.extend(self.targets_of(&subject)?);
        }
        Ok(End { subject, target, targets })
    }
}
