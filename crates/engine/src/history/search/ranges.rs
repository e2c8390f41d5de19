//! `rev:A..B`: from the names at its ends to the commits between them.

use fathom_query::Error as Fault;
use fathom_store::Checkout;
use fathom_vcs as vcs;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::is_passing;
use crate::compile::RevisionRange;
use crate::history::view::View;
use crate::{Query, Result, Snapshot};

/// What one end of a range names in one repository.
#[derive(Clone, PartialEq)]
pub(super) enum End {
    CheckedOut,
    Commit(String),
    Unknown,
}

/// For each of `checkouts`, the ends of each range. Fails if no repository has both ends of one.
pub(super) fn resolve(
    snapshot: &Snapshot,
    checkouts: &[&Checkout],
    ranges: &[RevisionRange],
    query: &Query,
) -> Result<Vec<Vec<[End; 2]>>> {
    let ends_in = |checkout: &&Checkout| {
        let ends = |RevisionRange { ends: [from, to], .. }: &RevisionRange| {
            Ok([end(snapshot, checkout, from)?, end(snapshot, checkout, to)?])
        };
        ranges.iter().map(ends).collect::<Result<Vec<_>>>()
    };
    let all: Vec<_> = checkouts.par_iter().map(ends_in).collect::<Result<_>>()?;
    for (index, RevisionRange { ends, span, .. }) in ranges.iter().enumerate() {
        let resolved = || all.iter().map(|own| &own[index]);
        if resolved().all(|ends| ends.contains(&End::Unknown)) {
            let is_unknown = |&side: &usize| resolved().all(|ends| ends[side] == End::Unknown);
            let message = match [0, 1].into_iter().find(is_unknown) {
                Some(side) => format!("unknown revision `{}`", ends[side]),
                None => format!("no repository has both `{}` and `{}`", ends[0], ends[1]),
            };
            let fault = Fault::new(message, span.clone())
                .with_hint("each end is a branch, a tag or a commit's id, or empty for HEAD");
            return Err(crate::query::error_in(query.text(), fault).into());
        }
    }
    Ok(all)
}

fn end(snapshot: &Snapshot, checkout: &Checkout, name: &str) -> Result<End> {
    if name.is_empty() {
        return Ok(End::CheckedOut);
    }
    let repository = match snapshot.open_repository(checkout, None) {
        Err(error) if is_passing(&error) => return Ok(End::Unknown),
        repository => repository?,
    };
    match snapshot.resolve(&repository, "", name) {
        Err(vcs::Error::UnknownRevision(_) | vcs::Error::NotBuilt) => Ok(End::Unknown),
        id => Ok(End::Commit(id?)),
    }
}

/// The commits of each range. An end may be a release that is not indexed, so the history of `view`
/// is extended in memory by the commits that it lacks.
pub(super) fn commits(
    view: &mut View<'_>,
    ranges: &[RevisionRange],
    ends: &[[End; 2]],
) -> Result<Vec<FixedBitSet>> {
    let ids = ends.iter().flatten().filter_map(|end| match end {
        End::Commit(id) => Some(id.clone()),
        End::CheckedOut | End::Unknown => None,
    });
    if !ends.is_empty() {
        view.history = view.stoppable().history_reaching(&Vec::from_iter(ids))?;
    }
    let history = &view.history;
    let reach = |end: &End| match end {
        End::Commit(id) => {
            let number = history.number(id)?.ok_or_else(|| vcs::Error::UnknownRevision(id.clone()));
            history.reachable(Some(number?))
        }
        End::CheckedOut | End::Unknown => history.reachable(None),
    };
    let between = |(range, ends): (&RevisionRange, &[End; 2])| {
        if ends.contains(&End::Unknown) {
            return Ok(FixedBitSet::new());
        }
        let (from, mut to) = (reach(&ends[0])?, reach(&ends[1])?);
        match range.is_symmetric {
            true => to.symmetric_difference_with(&from),
            false => to.difference_with(&from),
        }
        Ok(to)
    };
    ranges.iter().zip(ends).map(between).collect()
}
