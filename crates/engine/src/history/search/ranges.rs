//! `rev:A..B`: from the names at its ends to the commits between them.

use fathom_query::Error as Fault;
use fathom_store::Checkout;
use fathom_vcs as vcs;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::compile::RevisionRange;
use crate::history::view::View;
use crate::history_data::fault::is_of_history;
use crate::{ErrorKind, Query, Result, Snapshot};

/// What one end of a range names in one repository.
pub(super) enum End {
    CheckedOut,
    Commit(String),
    Unknown,
    /// The repository cannot tell, for this reason.
    Unreadable(String),
}

impl End {
    fn is_found(&self) -> bool {
        matches!(self, End::CheckedOut | End::Commit(_))
    }

    pub(super) fn failure(&self) -> Option<&str> {
        if let End::Unreadable(reason) = self { Some(reason) } else { None }
    }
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
        if !resolved().any(|ends| ends.iter().all(End::is_found)) {
            let is_unknown = |&side: &usize| resolved().all(|ends| !ends[side].is_found());
            let mut message = match [0, 1].into_iter().find(is_unknown) {
                Some(side) => format!("unknown revision `{}`", ends[side]),
                None => format!("no repository has both `{}` and `{}`", ends[0], ends[1]),
            };
            if let Some(reason) = resolved().flatten().find_map(End::failure) {
                message = format!("{message}, though a repository could not be asked: {reason}");
            }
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
    if !snapshot.records()?.config_of(checkout).enabled {
        return Ok(End::Unknown);
    }
    match look_up(snapshot, checkout, name) {
        Err(error) if is_of_history(&error) && error.kind() == ErrorKind::Unavailable => {
            Ok(End::Unreadable(error.to_string()))
        }
        end => end,
    }
}

fn look_up(snapshot: &Snapshot, checkout: &Checkout, name: &str) -> Result<End> {
    let repository = snapshot.open_repository(checkout, None)?;
    match snapshot.resolve(&repository, "", name) {
        Err(vcs::Error::UnknownRevision(_) | vcs::Error::NotBuilt) => {}
        id => return Ok(End::Commit(id?)),
    }
    // The history alone knows neither branches nor ancestors by name.
    let mut indexed = snapshot.indexed_revisions()?.map(|(_, revision)| revision);
    let indexed = indexed.find(|it| it.name == name && it.folder() == checkout.folder);
    Ok(match (indexed.and_then(|it| it.commit_in(checkout)), repository.objects()) {
        (Some(id), _) => End::Commit(id.to_owned()),
        (_, Err(vcs::Error::Absent(reason))) if name.contains(['~', '^']) => {
            End::Unreadable(reason)
        }
        _ => End::Unknown,
    })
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
        _ => None,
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
        _ => history.reachable(None),
    };
    let between = |(range, ends): (&RevisionRange, &[End; 2])| {
        if !ends.iter().all(End::is_found) {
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
