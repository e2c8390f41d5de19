//! One project's catalog, with its share of the source metadata.
//!
//! It is the catalog that an index in a folder has, a base and a delta. A row's blob is the number
//! of its file's documents, and its revisions are numbered within the project.

use std::sync::Arc;

use fathom_disk::{Container, ContainerWriter};
use fathom_error::{Error, Result};
use fathom_store::catalog::{Catalog, Edit, FullRow, Layer};
use fathom_store::{IndexedRevision, ProjectSize, SourceMeta, WORKING_TREE};
use serde::{Deserialize, Serialize};

use crate::holdings::Holdings;
use crate::stored::Stored;
use crate::summary::Summary;

/// A repository's folder, a name, and whether that is a tag's.
pub(crate) type RevisionName = (String, String, bool);

pub(crate) fn name_of(revision: &IndexedRevision) -> RevisionName {
    (revision.folder().to_owned(), revision.name.clone(), revision.is_tag)
}

/// What is kept of a project besides its rows.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct ProjectMeta {
    /// Without the settings, and without the blank revision for the working tree.
    pub(crate) source_meta: SourceMeta,
    /// What the revision numbers from 1 on stand for. Those of the whole index shift whenever
    /// another project gains a tag.
    pub(crate) revision_names: Vec<RevisionName>,
}

/// The attachment of a layer.
#[derive(Deserialize, Serialize)]
struct Attachment {
    /// A delta has none if the base's still holds.
    meta: Option<ProjectMeta>,
    /// Only a base has them.
    holdings: Option<Holdings>,
    /// Those of the working tree. Only a base has them.
    lines: Option<u64>,
}

pub(crate) struct Base {
    layer: Arc<Layer>,
    meta: ProjectMeta,
    holdings: Holdings,
    lines: u64,
}

pub(crate) struct Part {
    pub(crate) base: Arc<Base>,
    pub(crate) catalog: Catalog,
    pub(crate) summary: Arc<Summary>,
}

/// What a row adds to the lines of the working tree.
fn current_lines(row: &FullRow<'_>) -> u64 {
    let lines = Stored::of(row.details).header.lines.get();
    if row.revisions.contains(WORKING_TREE) { lines.into() } else { 0 }
}

fn lines_in(catalog: &Catalog, rows: impl Iterator<Item = usize>) -> Result<u64> {
    rows.map(|row| Ok(current_lines(&catalog.full_row(row)?))).sum()
}

fn open(container: Container) -> Result<(Layer, Attachment)> {
    let layer = Layer::new(container)?;
    let attachment = serde_json::from_slice(layer.attachment()?);
    let attachment = attachment.map_err(|_| layer.container().damaged("malformed content"))?;
    Ok((layer, attachment))
}

impl Base {
    pub(crate) fn open(container: Container) -> Result<Base> {
        let (layer, Attachment { meta, holdings, lines }) = open(container)?;
        let (meta, holdings) = (meta.unwrap_or_default(), holdings.unwrap_or_default());
        let layer = Arc::new(layer);
        let count_lines = || {
            let catalog = Catalog::new(Arc::clone(&layer), None)?;
            lines_in(&catalog, 0..catalog.row_count())
        };
        Ok(Base { lines: lines.map_or_else(count_lines, Ok)?, layer, meta, holdings })
    }

    /// The bytes of a base that holds the catalog after `edit`.
    pub(crate) fn write(edit: &Edit<'_>, meta: ProjectMeta) -> Result<Vec<u8>> {
        let (mut out, mut holdings) = (ContainerWriter::in_memory(), Holdings::default());
        let mut lines = 0;
        for row in edit.rows() {
            let row = row?;
            lines += current_lines(&row);
            holdings.add(Stored::of(row.details), row.flags);
        }
        let attachment =
            Attachment { meta: Some(meta), holdings: Some(holdings), lines: Some(lines) };
        let attachment = serde_json::to_vec(&attachment).map_err(Error::malformed)?;
        edit.write_base(&mut out, &attachment, None, Ok)?;
        Ok(out.into_bytes()?)
    }
}

impl Part {
    /// Reads the rows of the delta, and those of the base that it replaces.
    pub(crate) fn new(base: Arc<Base>, delta: Option<Container>) -> Result<Part> {
        let (delta, attachment) = delta.map(open).transpose()?.unzip();
        let meta = attachment.and_then(|it| it.meta).unwrap_or_else(|| base.meta.clone());
        let catalog = Catalog::new(Arc::clone(&base.layer), delta)?;
        let mut holdings = base.holdings.clone();
        for row in catalog.dead_rows() {
            holdings.remove(Stored::of(catalog.details(row)));
        }
        for row in catalog.delta_rows() {
            holdings.add(Stored::of(catalog.details(row)), catalog.row(row).flags);
        }
        let lines = base.lines + lines_in(&catalog, catalog.delta_rows())?;
        let totals = || catalog.totals().into_iter().flat_map(|totals| totals.values());
        let size = ProjectSize {
            files: totals().map(|it| it.files as u64).sum(),
            lines: lines.saturating_sub(lines_in(&catalog, catalog.dead_rows())?),
            bytes: totals().map(|it| it.bytes as u64).sum(),
        };
        let path = |row: Option<usize>| row.map_or("", |row| catalog.row(row).path).to_owned();
        let summary = Arc::new(Summary {
            meta,
            is_all_current: size.files == holdings.files.len(),
            holdings,
            size,
            row_count: catalog.row_count(),
            first_path: path((0..catalog.row_count()).next()),
            last_path: path((0..catalog.row_count()).next_back()),
            dead_rows: catalog.dead_rows().collect(),
            has_omissions: catalog.has_omissions(),
        });
        catalog.check()?;
        Ok(Part { base, catalog, summary })
    }

    /// The bytes of a delta that makes of this part's base what `edit` makes of this part.
    pub(crate) fn write_delta<'a>(&'a self, edit: &Edit<'a>, meta: ProjectMeta) -> Result<Vec<u8>> {
        let meta = Some(meta).filter(|meta| *meta != self.base.meta);
        let attachment = Attachment { meta, holdings: None, lines: None };
        let attachment = serde_json::to_vec(&attachment).map_err(Error::malformed)?;
        let mut out = ContainerWriter::in_memory();
        edit.write_delta(&mut out, &attachment, &self.catalog)?;
        Ok(out.into_bytes()?)
    }

    /// Whether it says nothing that is worth keeping.
    pub(crate) fn is_empty(&self) -> bool {
        let Summary { holdings, meta, has_omissions, .. } = &*self.summary;
        holdings.files.is_empty() && meta.source_meta == SourceMeta::default() && !has_omissions
    }
}
