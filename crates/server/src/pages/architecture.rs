//! The architecture whose definitions come first: that of the parameter `arch`, or the remembered one.

use askama::Template;
use fathom_engine::Snapshot;

use super::visit::{Outcome, Visit};

/// `preferences.js` sets it.
const COOKIE: &str = "fathom-arch";

/// The picker. It shows nothing for a tree without architectures.
#[derive(Clone, Default, Hash, Template)]
#[template(path = "parts/architectures.html")]
pub(super) struct Architectures {
    all: Vec<String>,
    chosen: Option<String>,
}

/// The view that prefers the visitor's architecture. The visit's page has the picker from now on.
pub(super) fn enter(visit: &mut Visit, snapshot: &Snapshot) -> Outcome<Snapshot> {
    let all = snapshot.architectures()?;
    // The cookie may be from another project or revision, which is no fault.
    let remembered = visit.cookie(COOKIE).filter(|name| all.contains(name));
    let chosen = visit.params.get("arch").map(str::to_owned).or(remembered);
    let view = chosen.as_deref().map(|name| snapshot.preferring(name)).transpose()?;
    visit.architectures = Architectures { all, chosen };
    Ok(view.unwrap_or_else(|| snapshot.clone()))
}
