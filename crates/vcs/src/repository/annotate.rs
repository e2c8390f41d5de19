//! Blame, by whichever means the system has, and remembered.

use std::sync::Arc;

use super::{Repository, Source, current, file_log, unknown_path};
use crate::blame::{self, Attribution, FileVersion, GitLineage, LogLineage, decode};
use crate::git::{Ancestry, Node, Objects};
use crate::{Backend, Blame, Error, History, Result};

impl Repository {
    pub fn blame(&self, path: &str, revision: Option<&str>) -> Result<Arc<Blame>> {
        let (history, attribution) = self.attribute(path, revision)?;
        attribution.into_blame(&history).map(Arc::new)
    }

    pub(super) fn attribute(
        &self,
        path: &str,
        revision: Option<&str>,
    ) -> Result<(Arc<History>, Attribution)> {
        let (history, tip) = self.history_at(path, revision)?;
        let attribution = match &*self.source {
            Source::Absent(reason, _) => return Err(Error::Absent(reason.clone())),
            Source::Backend(backend) => self.attribute_by(&**backend, &history, path, tip)?,
            Source::Git(_, objects) => {
                let (mut lineage, version) =
                    git_version(&current(objects), &history, path, tip, revision)?;
                let ignored = &history.manifest.settings.ignored_commits;
                let last_change = history.commit(version.number)?.id;
                let key =
                    ["blame", &history.manifest.objects(), &last_change, path, &ignored.concat()];
                let memo = self.cache.memo();
                match memo.get(&key) {
                    Some(known) => known,
                    None => {
                        let found = blame::walk(&history, &mut lineage, version, self.progress())?;
                        if found.gap.is_none() {
                            memo.store(&key, &found);
                        }
                        found
                    }
                }
            }
        };
        Ok((history, attribution))
    }

    fn attribute_by(
        &self,
        backend: &dyn Backend,
        history: &History,
        path: &str,
        tip: Option<u32>,
    ) -> Result<Attribution> {
        let (commit, log) = file_log(history, path, tip)?;
        let numbers: Vec<_> = log.iter().map(|step| step.number).collect();
        let key = ["blame", &history.epoch().to_string(), &format!("{numbers:?}"), path];
        self.cache.memo().get_or(&key, || {
            if let Some(annotations) = backend.annotate(path, &commit, &*self.should_stop)? {
                let bytes = backend.read(path, &commit)?;
                let text = decode(path, &bytes)?;
                if let Some(fitting) = Attribution::annotated(history, &log, &text, &annotations)? {
                    return Ok(fitting);
                }
            }
            let newest = log.first().cloned().ok_or_else(|| unknown_path(path, Some(&commit)))?;
            let mut lineage = LogLineage { history, backend };
            blame::walk(history, &mut lineage, newest.into(), self.progress())
        })
    }
}

/// The version of a file at `tip`, which is called `revision`, and the way to those before it.
pub(super) fn git_version<'a>(
    objects: &Objects,
    history: &'a History,
    path: &str,
    tip: Option<u32>,
    revision: Option<&str>,
) -> Result<(GitLineage<'a>, FileVersion<Node>)> {
    let mut lineage = GitLineage::new(history, Ancestry::new(objects.reader(), history)?);
    let missing = || unknown_path(path, revision);
    let tip = tip.or(history.newest_head()?).ok_or_else(missing)?;
    let version = match lineage.version(tip, path) {
        Err(Error::MissingObject(_)) if history.is_partial() => return Err(Error::MissingTrees),
        version => version?.ok_or_else(missing)?,
    };
    Ok((lineage, version))
}
