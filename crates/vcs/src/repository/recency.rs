//! When files were last committed, for many at once.

use rayon::prelude::*;

use super::{Repository, Source, current};
use crate::cache::Touch;
use crate::git::Node;
use crate::{ChangeKind, History, Result, Stamp};

impl Repository {
    /// For each file, when the commit that last wrote it as of `tip` was made, in seconds since
    /// 1970. `None` if no commit did.
    ///
    /// Without a `tip` the files are working files, with their stamps. One that Git can tell has
    /// been edited since has no such commit.
    pub fn commit_times(
        &self,
        history: &History,
        files: &[(String, Stamp)],
        tip: Option<u32>,
    ) -> Result<Vec<Option<i64>>> {
        let (order, graph) = (history.order(tip)?, history.graph()?);
        let touches = history.touches_of_all(files.iter().map(|(path, _)| path.as_str()))?;
        let work_tree = match &*self.source {
            Source::Git(_, objects) if tip.is_none() => {
                let objects = current(objects);
                let staged = objects.staged_by_path();
                (!staged.is_empty()).then_some((objects, staged))
            }
            _ => None,
        };
        let time_of = |(path, stamp): &(String, Stamp)| {
            let contents = match &work_tree {
                Some((objects, staged)) => {
                    let staged = staged.get(path).filter(|it| objects.is_as(path, *stamp, **it))?;
                    Some(Node::file_fingerprints(staged.blob))
                }
                None => None,
            };
            let wrote_it = |touch: &&Touch| {
                touch.kind != ChangeKind::Deleted
                    && contents.is_none_or(|contents| contents.contains(&touch.after))
            };
            let writers = touches.get(path.as_str())?.iter().filter(wrote_it);
            let newest = writers.filter_map(|touch| order.rank(touch.commit)).min()?;
            graph.committed(order.commits[newest as usize])
        };
        let unless_stopped = |file| self.progress().check().map(|()| time_of(file));
        files.par_iter().map(unless_stopped).collect()
    }
}
