//! Reads a project's catalog as mapping 1 stored it: whole, in JSON.

use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use fathom_store::catalog::{BlobId, Edit, FullRow};
use fathom_store::{BlobKey, Entry, PathRanges, RevisionSet, SourceMeta, Stamp};
use fathom_syntax::Language;
use foldhash::HashMap;
use serde::Deserialize;

use crate::part::{Base, ProjectMeta, RevisionName};
use crate::stored::{Header, Kept, Stored};

#[derive(Default, Deserialize)]
#[serde(default)]
struct OldPart {
    #[serde(rename = "annex")]
    source_meta: SourceMeta,
    revision_names: Vec<RevisionName>,
    revision_sets: Vec<Vec<Range<u32>>>,
    languages: Vec<String>,
    rows: Vec<OldRow>,
}

#[derive(Deserialize)]
struct OldRow {
    path: String,
    language: usize,
    revisions: usize,
    flags: u8,
    /// In Base64, as `origin` is.
    blob: String,
    #[serde(default)]
    origin: String,
    stamp: (u64, i64, i64, u64),
    stored: OldStored,
}

#[derive(Deserialize)]
struct OldStored {
    number: u32,
    documents: u32,
    vocabulary: (u32, u32),
    lines: u32,
    bytes: u32,
    places: Vec<[u32; 3]>,
    original: Kept,
    #[serde(rename = "quirks")]
    chunk_flags: u8,
}

/// The bytes of a base with the same content. `None` if `json` is no catalog.
pub(crate) fn convert(project: &str, json: &[u8]) -> Option<Vec<u8>> {
    let (mut old, project) = (serde_json::from_slice::<OldPart>(json).ok()?, Arc::from(project));
    let (mut entries, mut details) = (Vec::new(), HashMap::default());
    for row in &old.rows {
        let entry = old.entry(row, &project)?;
        details.insert((&*row.path, entry.blob), row.stored.details(entry.blob));
        entries.push(entry);
    }
    let left_out = std::mem::take(&mut old.source_meta.left_out);
    let edit = Edit::between(
        None,
        &PathRanges::ALL,
        &entries,
        &left_out,
        |_, _| Ok(false),
        |it| {
            let details = details.get(&(&*it.path, it.blob)).map_or(&[][..], Vec::as_slice);
            Ok(FullRow { details, ..FullRow::of(it, BlobId(Stored::of(details).number())) })
        },
    );
    let meta = ProjectMeta { source_meta: old.source_meta, revision_names: old.revision_names };
    Base::write(&edit.ok()?, meta).ok()
}

impl OldPart {
    fn entry(&self, row: &OldRow, project: &Arc<str>) -> Option<Entry> {
        let (size, modified_ns, changed_ns, inode) = row.stamp;
        let language = self.languages.get(row.language)?;
        Some(Entry {
            path: row.path.clone(),
            project: Arc::clone(project),
            revisions: RevisionSet::from_runs(self.revision_sets.get(row.revisions)?.clone()),
            origin: BASE64_STANDARD.decode(&row.origin).ok()?.into(),
            blob: BlobKey(BASE64_STANDARD.decode(&row.blob).ok()?.try_into().ok()?),
            language: Language::from_name(language).unwrap_or(Language::PLAIN),
            flags: row.flags,
            stamp: Stamp { size, modified_ns, changed_ns, inode },
        })
    }
}

impl OldStored {
    fn details(&self, blob: BlobKey) -> Vec<u8> {
        let header = Header {
            blob: blob.0,
            number: self.number.into(),
            documents: self.documents.into(),
            vocabulary: self.vocabulary.0.into(),
            vocabulary_documents: self.vocabulary.1.into(),
            lines: self.lines.into(),
            bytes: self.bytes.into(),
            original: self.original as u8,
            chunk_flags: self.chunk_flags,
        };
        header.with_places(&self.places)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::part::Part;
    use crate::parts::in_memory;

    #[test]
    fn a_released_catalog_opens_whole() {
        let blob = BASE64_STANDARD.encode([7; 32]);
        let json = serde_json::json!({
            "annex": { "left_out": [{ "path": "app/a.o", "reason": { "ignored": ".gitignore" } }] },
            "revision_names": [["app/", "v1", true]],
            "revision_sets": [[{ "start": 0, "end": 2 }]],
            "languages": ["c"],
            "rows": [{
                "path": "app/a.c", "language": 0, "revisions": 0, "flags": 1, "blob": blob,
                "origin": "AQI=", "stamp": [30, 1, 2, 3],
                "stored": {
                    "number": 9, "documents": 3, "vocabulary": [10, 1], "lines": 4, "bytes": 30,
                    "places": [[0, 0, 0], [20, 2, 1]], "original": "bytes", "quirks": 2,
                },
            }],
        });
        let bytes = convert("app", json.to_string().as_bytes()).unwrap();
        let base = Base::open(in_memory(&bytes).unwrap()).unwrap();
        let part = Part::new(Arc::new(base), None).unwrap();

        let row = part.catalog.full_row(0).unwrap();
        assert_eq!((row.path, &**row.project, row.origin), ("app/a.c", "app", &[1, 2][..]));
        assert_eq!((row.language.name(), row.flags, row.stamp.size), ("c", 1, 30));
        assert!(row.revisions.numbers().eq([0, 1]));
        let stored = Stored::of(row.details);
        assert_eq!((stored.holdings(), stored.blob()), ([(9, 3), (10, 1)], BlobKey([7; 32])));
        assert!(stored.object_ids().eq(["9.0", "9.1", "9.original"]));
        assert_eq!(stored.place(1).map(|it| (it.offset, it.line, it.symbol)), Some((20, 2, 1)));
        assert_eq!((part.summary.holdings.documents(), part.summary.holdings.chunk_flags), (4, 2));
        assert_eq!(part.summary.meta.revision_names, [("app/".to_owned(), "v1".to_owned(), true)]);
        assert_eq!(part.catalog.left_out(&PathRanges::ALL).unwrap()[0].path, "app/a.o");
    }
}
