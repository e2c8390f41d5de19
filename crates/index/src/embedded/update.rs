//! An update of an index in a folder.

use fathom_error::Result;
use fathom_store::{
    BlobKey, Commit, Entry, Label, LeftOut, NewBlob, PathRanges, ProjectTotals, Sink, SourceMeta,
    Update,
};
use fathom_syntax::Analyser;
use serde::Deserialize;

use super::{from_json, omissions};
use crate::{BlobWriter, Change, Transaction};

impl Update for Transaction {
    fn damage(&self) -> Vec<String> {
        self.damage().iter().map(ToString::to_string).collect()
    }

    fn previous_label(&self) -> Option<Label> {
        Label::deserialize(self.previous_label()?).ok()
    }

    fn previous_projects(&self) -> Vec<String> {
        let names = self.previous().into_iter().flat_map(|it| it.catalog().live_projects());
        names.map(str::to_owned).collect()
    }

    fn previous_source_meta(&self) -> Result<Option<SourceMeta>> {
        let bytes = self.previous().map(|previous| previous.attachment()).transpose()?;
        let source_meta = bytes.and_then(|bytes| serde_json::from_slice(bytes).ok());
        Ok(source_meta.map(|source_meta| SourceMeta { left_out: Vec::new(), ..source_meta }))
    }

    fn previous_entries(&self, path_ranges: &PathRanges) -> Result<Vec<Entry>> {
        Ok(self.previous_entries(path_ranges)?)
    }

    fn previous_omissions(&self, path_ranges: &PathRanges) -> Result<Vec<LeftOut>> {
        self.previous().map_or(Ok(Vec::new()), |previous| omissions(previous, path_ranges))
    }

    fn allows_path_ranges(&self) -> bool {
        self.allows_path_ranges()
    }

    fn claim(&self, _path: &str, key: BlobKey) -> Result<bool> {
        Ok(self.claim(key)?)
    }

    fn sink(&self) -> Box<dyn Sink + '_> {
        Box::new(self.writer())
    }

    fn commit(self: Box<Self>, commit: Commit<'_>) -> Result<ProjectTotals> {
        let Commit { path_ranges, entries, omissions, label, source_meta, settings, purges } =
            commit;
        let change = Change {
            path_ranges,
            entries,
            omissions,
            label: from_json(serde_json::to_value(label))?,
            attachment: &from_json(serde_json::to_vec(source_meta))?,
            purges,
        };
        Ok((*self).commit(change, &|| Analyser::new(settings.clone()))?)
    }

    fn keep(self: Box<Self>) -> Result<ProjectTotals> {
        Ok((*self).keep()?)
    }
}

impl Sink for BlobWriter<'_> {
    fn add(&mut self, _path: &str, blob: NewBlob<'_>) -> Result<()> {
        Ok(self.add(blob)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok((*self).finish()?)
    }
}
