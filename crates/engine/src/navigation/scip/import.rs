//! Merges a SCIP index into the store, one document at a time.

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::path::Path;

use fathom_resolve::Result;
use fathom_store::Stamp;
use foldhash::HashSet;
use protobuf::CodedInputStream;
use protobuf::rt::WireType;
use scip::types as wire;

use super::fitting::{self, Indexer};
use super::placing::Placement;
use crate::navigation::corpus::Files;
use crate::navigation::{Fault, Imported};
use crate::scip_store::{Document, Draft, Holders, Key, Store};
use crate::{Error, Snapshot};

const METADATA_FIELD: u32 = 1;
const DOCUMENTS_FIELD: u32 = 2;

/// The store is in `folder`.
pub(in crate::navigation) fn import(
    snapshot: &Snapshot,
    file: &Path,
    folder: &Path,
) -> Result<Imported> {
    let mut paths = Vec::new();
    let metadata = read(file, |document| {
        paths.push(document.relative_path);
        Ok(())
    })?;
    let not_scip = |why: &str| Fault::NotScip { file: file.to_owned(), why: why.to_owned() };
    let example = paths.first().ok_or_else(|| not_scip("it holds no documents"))?.clone();
    let placement = Placement::find(snapshot, file, &metadata.project_root, &paths);
    snapshot.reader.check()?;
    let placement =
        placement.ok_or_else(|| Fault::ForeignScip { file: file.to_owned(), example })?;
    let written = fs::metadata(file).map_err(|cause| Error::io(file, cause))?;
    let (indexer, written_ns) =
        (Indexer::new(&metadata, &written), Stamp::of(&written).modified_ns);

    let mut merger = Merger::new(folder)?;
    let mut imported = Imported { folder: placement.folder().to_owned(), ..Imported::default() };
    let files = Files::of(snapshot);
    read(file, |document| {
        let path = placement.path_of(&document.relative_path);
        let Some(id) = path.as_deref().and_then(|path| files.find(path)) else {
            imported.missing.push(path.unwrap_or(document.relative_path));
            return Ok(());
        };
        let source = files.session().file(id)?;
        let stamp = snapshot.reader.stamp(snapshot.find(&source.path)?)?;
        let fitted = fitting::fit(document, &source, stamp, &indexer);
        let fitted = fitted.map(|fitted| Document { written_ns, ..fitted });
        match fitted.filter(|fitted| !merger.knows_better(&source.path, fitted)) {
            Some(fitted) => imported.documents += usize::from(merger.add(&source.path, &fitted)?),
            None => imported.changed.push(source.path.clone()),
        }
        Ok(())
    })?;
    merger.finish(&files)?;
    Ok(imported)
}

/// Drops from the store in `folder` the documents whose files `snapshot` lacks.
pub(super) fn prune(snapshot: &Snapshot, folder: &Path) -> Result<()> {
    Merger::new(folder)?.finish(&Files::of(snapshot))
}

/// Hands over each document as it is read, since a whole index may not fit in memory.
fn read(file: &Path, mut take: impl FnMut(wire::Document) -> Result<()>) -> Result<wire::Metadata> {
    let mut reader = BufReader::new(fs::File::open(file).map_err(|cause| Error::io(file, cause))?);
    let mut stream = CodedInputStream::from_buf_read(&mut reader);
    let not_scip = |why: String| Fault::NotScip { file: file.to_owned(), why };
    let malformed = |error: protobuf::Error| not_scip(error.to_string());
    let mut metadata = wire::Metadata::default();
    while let Some(tag) = stream.read_raw_tag_or_eof().map_err(malformed)? {
        let end = match (tag >> 3, WireType::new(tag & 7)) {
            (1.., Some(WireType::LengthDelimited)) => {
                let length = stream.read_raw_varint64().map_err(malformed)?;
                (stream.pos().saturating_add(length), stream.push_limit(length).map_err(malformed)?)
            }
            _ => return Err(not_scip(format!("unknown data at byte {}", stream.pos())).into()),
        };
        match tag >> 3 {
            METADATA_FIELD => {
                metadata = protobuf::Message::parse_from(&mut stream).map_err(malformed)?
            }
            DOCUMENTS_FIELD => {
                take(protobuf::Message::parse_from(&mut stream).map_err(malformed)?)?
            }
            _ => stream.skip_raw_bytes(stream.bytes_until_limit() as u32).map_err(malformed)?,
        }
        if stream.pos() != end.0 {
            return Err(not_scip("it is cut short".to_owned()).into());
        }
        stream.pop_limit(end.1);
    }
    Ok(metadata)
}

/// Writes the new documents, and then those of the last store that still have a file.
struct Merger {
    draft: Draft,
    previous: Option<Store>,
    paths: Vec<String>,
    seen: HashSet<String>,
    /// Documents go by their index in `paths`.
    holders: BTreeMap<String, Holders<u32>>,
}

impl Merger {
    fn new(folder: &Path) -> Result<Merger> {
        let draft = Draft::create(folder)?;
        // What cannot be read is replaced, which is how it is repaired.
        let previous = Store::open(folder).ok();
        let (paths, seen, holders) = Default::default();
        Ok(Merger { draft, previous, paths, seen, holders })
    }

    /// Whether the same index was imported before, when the file had another text.
    fn knows_better(&self, path: &str, document: &Document) -> bool {
        let known =
            self.previous.as_ref().and_then(|it| it.get::<Document>(Key::Document(path)).ok()?);
        known.is_some_and(|it| it.written_ns == document.written_ns && it.digest != document.digest)
    }

    /// False if the path has a document already.
    fn add(&mut self, path: &str, document: &Document) -> Result<bool> {
        if !self.seen.insert(path.to_owned()) {
            return Ok(false);
        }
        let introduced = document.occurrences.iter().filter(|it| it.introduces());
        let introduced: HashSet<usize> = introduced.map(|it| it.2).collect();
        for (index, symbol) in document.symbols.iter().enumerate() {
            if scip::symbol::is_global_symbol(&symbol.name) {
                let holders = self.holders.entry(symbol.name.clone()).or_default();
                let list = if introduced.contains(&index) {
                    &mut holders.introducing
                } else {
                    &mut holders.others
                };
                list.push(self.paths.len() as u32);
            }
        }
        self.paths.push(path.to_owned());
        self.draft.put(Key::Document(path), document)?;
        Ok(true)
    }

    fn finish(mut self, files: &Files<'_>) -> Result<()> {
        if let Some(previous) = self.previous.take() {
            let paths: Vec<String> = previous.get(Key::Paths).ok().flatten().unwrap_or_default();
            for path in paths.iter().filter(|path| files.find(path).is_some()) {
                if let Ok(Some(document)) = previous.get(Key::Document(path)) {
                    self.add(path, &document)?;
                }
            }
        }
        // A catalog that could not be read makes its files look gone.
        files.snapshot.reader.check()?;
        for (symbol, Holders { introducing, others }) in &self.holders {
            let named = |list: &[u32]| list.iter().map(|&it| &self.paths[it as usize]).collect();
            let holders = Holders { introducing: named(introducing), others: named(others) };
            self.draft.put(Key::Holders(symbol), &holders)?;
        }
        self.draft.put(Key::Paths, &self.paths)?;
        Ok(self.draft.0.finish()?)
    }
}
