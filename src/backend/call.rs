//! The questions that a command hands to the watcher, whose caches are warm.

use std::time::Duration;

use anyhow::{Context, Result};
use fathom::navigation::Relationship;
use fathom_request::json::{CallPathRequest, Summary, TargetRequest, UsesRequest, WhereRequest};
use fathom_request::navigation::Answer;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::Backend;

/// A method of [`Backend`], with its arguments.
#[derive(Deserialize, Serialize)]
pub(crate) enum Call {
    Places(WhereRequest, Duration),
    Goto(TargetRequest),
    Hover(TargetRequest),
    Uses(TargetRequest, UsesRequest),
    Related { asked: TargetRequest, relationship: String, depth: u32 },
    Path(CallPathRequest, Duration),
}

impl Call {
    /// What the method gives, with a [`List`] in place of an [`Answer`].
    pub(crate) fn answer(self, backend: &dyn Backend) -> Result<Box<RawValue>> {
        Ok(match self {
            Call::Places(request, patience) => to_raw_value(&backend.places(&request, patience)?),
            Call::Goto(asked) => to_raw_value(&List::from(backend.goto(&asked)?)),
            Call::Hover(asked) => to_raw_value(&backend.hover(&asked)?),
            Call::Uses(asked, filter) => {
                let filter = filter.filter().ok().context("unknown role")?;
                to_raw_value(&List::from(backend.uses(&asked, &filter)?))
            }
            Call::Related { asked, relationship, depth } => {
                let relationship = Relationship::from_name(&relationship).context(relationship)?;
                to_raw_value(&List::from(backend.related(&asked, relationship, depth)?))
            }
            Call::Path(asked, patience) => to_raw_value(&backend.call_path(&asked, patience)?),
        }?)
    }
}

/// An [`Answer`] whose items have all been made.
#[derive(Deserialize, Serialize)]
pub(super) struct List<T> {
    summary: Summary,
    is_complete: bool,
    items: Vec<T>,
}

impl<T> From<Answer<T>> for List<T> {
    fn from(Answer { summary, is_complete, items, .. }: Answer<T>) -> List<T> {
        List { summary, is_complete, items: items.collect() }
    }
}

impl<T: 'static> List<T> {
    pub(super) fn into_answer(self) -> Answer<T> {
        Answer::of(self.summary, self.is_complete, self.items)
    }
}
