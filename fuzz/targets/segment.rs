//! A segment or catalog whose checksums fit its damaged content gives errors, and no panic.

#![no_main]

use std::fs;
use std::hint::black_box;
use std::sync::LazyLock;

use fathom_fuzz::{analyse, damage, read_chunk};
use fathom_index::{Change, FORMAT_VERSION, Result, Snapshot, Transaction, Tuning};
use fathom_store::{
    BlobKey, Entry, LeftOut, Lookup, NewBlob, Original, PathRanges, Reason, RevisionSet, Role,
    Scope, Stamp, TermPattern,
};
use fathom_syntax::{Analyser, KindSet, Language};
use fathom_text::Case;
use libfuzzer_sys::fuzz_target;
use serde_json::Value;
use tempfile::TempDir;

const MANIFEST: &str = "fathom.manifest";
/// Where the manifest names the files that are damaged.
const SEALS: [&str; 3] = ["/segments/0", "/catalog", "/delta"];
const PAGE: usize = 4096;

struct Sample {
    folder: TempDir,
    manifest: Value,
    /// The sections of each.
    files: [Vec<Vec<u8>>; 3],
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let folder = TempDir::new().unwrap();
    write_index(&folder).unwrap();
    let manifest = fs::read_to_string(folder.path().join(MANIFEST)).unwrap();
    let manifest: Value = serde_json::from_str(manifest.split_once('\n').unwrap().1).unwrap();
    let name = |seal| manifest.pointer(seal).unwrap()["name"].as_str().unwrap();
    let files = SEALS.map(|seal| sections(&fs::read(folder.path().join(name(seal))).unwrap()));
    let sample = Sample { folder, manifest, files };
    read(&sample.with_damage(&[]).unwrap()).expect("resealing alone does no damage");
    sample
});

fuzz_target!(init: LazyLock::force(&SAMPLE), |edits: &[u8]| {
    if let Ok(snapshot) = SAMPLE.with_damage(edits) {
        let _ = read(&snapshot);
    }
});

impl Sample {
    fn with_damage(&self, edits: &[u8]) -> Result<Snapshot> {
        let mut all = self.files.concat();
        damage(&mut all, edits);
        let (segment, layers) = all.split_at(self.files[0].len());
        let (base, delta) = layers.split_at(self.files[1].len());
        let mut manifest = self.manifest.clone();
        for (seal, sections) in SEALS.into_iter().zip([segment, base, delta]) {
            let (seal, (bytes, checksum)) = (manifest.pointer_mut(seal).unwrap(), sealed(sections));
            (seal["checksum"], seal["stamp"]["size"]) = (checksum.into(), bytes.len().into());
            fs::write(self.folder.path().join(seal["name"].as_str().unwrap()), bytes).unwrap();
        }
        let covered = format!("{FORMAT_VERSION}\n{manifest}");
        let manifest =
            format!("fathom-index {:08x} {covered}", crc32fast::hash(covered.as_bytes()));
        fs::write(self.folder.path().join(MANIFEST), manifest).unwrap();
        Snapshot::open(self.folder.path(), None)
    }
}

fn write_index(folder: &TempDir) -> Result<()> {
    let tuning = Tuning { chunk_length: 48, ..Tuning::default() };
    let transaction = Transaction::begin(folder.path(), tuning)?;
    let (mut writer, mut entries) = (transaction.writer(), Vec::new());
    let language = Language::from_name("c").unwrap();
    for number in 0..3 {
        let function = |it| format!("int get{number}{it}(int a{it}) {{ return p->x; }} // 日本\n");
        let text = &(0..6).map(function).collect::<String>();
        let (key, analysis) = (BlobKey([number; 32]), &analyse(language, text));
        writer.add(NewBlob {
            key,
            language,
            text,
            analysis,
            original: Original::Stored(b"raw"),
        })?;
        entries.push(Entry {
            path: format!("é/{number}.c"),
            project: "app".into(),
            revisions: RevisionSet::from_iter([0, 2 + u32::from(number)]),
            origin: [number].into(),
            blob: key,
            language,
            flags: 0,
            stamp: Stamp::default(),
        });
    }
    writer.finish()?;
    commit(transaction, &entries, "é/skipped")?;
    // A rename, which leaves a delta with a row and tombstones.
    entries[2].path.push('c');
    commit(Transaction::begin(folder.path(), tuning)?, &entries, "é/ignored")
}

fn commit(transaction: Transaction, entries: &[Entry], omitted: &str) -> Result<()> {
    let change = Change {
        path_ranges: &PathRanges::ALL,
        entries,
        omissions: &[LeftOut::new(omitted, Reason::TooLarge)],
        label: Value::Null,
        attachment: b"attached",
        purges: false,
    };
    transaction.commit(change, &Analyser::default).map(drop)
}

fn sections(file: &[u8]) -> Vec<Vec<u8>> {
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |sum, &byte| sum << 8 | usize::from(byte));
    let trailer = &file[file.len() - 16..];
    let (length, count) = (number(&trailer[..8]), number(&trailer[8..12]));
    let ends = file[length - 8 * count..length].chunks(8).map(number);
    [0].into_iter().chain(ends.clone()).zip(ends).map(|(at, end)| file[at..end].to_vec()).collect()
}

/// The container with these sections, and the checksum of its trailer.
fn sealed(sections: &[Vec<u8>]) -> (Vec<u8>, u32) {
    let (mut body, mut end) = (sections.concat(), 0);
    for section in sections {
        end += section.len() as u64;
        body.extend(end.to_le_bytes());
    }
    let pages: Vec<_> =
        body.chunks(PAGE).flat_map(|it| crc32fast::hash(it).to_le_bytes()).collect();
    let mut trailer = (body.len() as u64).to_le_bytes().to_vec();
    trailer.extend([sections.len() as u32, crc32fast::hash(&pages)].map(u32::to_le_bytes).concat());
    let checksum = crc32fast::hash(&trailer);
    ([body, pages, trailer].concat(), checksum)
}

fn read(snapshot: &Snapshot) -> Result<()> {
    let catalog = snapshot.catalog();
    black_box((catalog.rows_under("é/"), catalog.rows_ending("1.c"), catalog.live_projects()));
    black_box((
        catalog.rows_where(|paths| paths.iter().position(|&it| it == b'.'))?,
        catalog.omissions(&PathRanges::of(["é"]))?,
    ));
    let rows = catalog.rows_in_scope(&Scope::default())?;
    black_box((catalog.count_holders(&rows, 64)?, catalog.rows_naming(&rows)?));

    let whole = |text| TermPattern::whole(text, Case::Exact);
    let inside = |text| TermPattern::partial(text, Case::Ignore, true, true);
    let lookups = [
        Lookup::Term(inside("get"), Role::Symbol(KindSet::matching(|_| true))),
        Lookup::Pair { left: inside("p"), marks: whole("->"), right: whole("x") },
        Lookup::SameBlob(vec![Lookup::Marks(TermPattern::any()), Lookup::Unspaced, Lookup::All]),
    ];
    for lookup in lookups {
        let found = snapshot.find(&lookup)?;
        for (blob, _) in found.blobs() {
            catalog.holders(blob, |row| assert!(row < catalog.row_count()))?;
        }
        for blob in rows.ones().map(|row| catalog.row(row).blob) {
            black_box((found.evidence(blob), found.chunks(blob)));
        }
    }
    snapshot.count_terms(&TermPattern::any(), Role::Word, &rows, 3)?;

    for index in rows.ones() {
        let blob = snapshot.blob(catalog.row(index).blob)?;
        for chunk in 0..blob.places()?.len() {
            read_chunk(&blob.chunk(chunk)?);
        }
        black_box((snapshot.entry(index)?, blob.text()?, blob.original()?));
    }
    Ok(())
}
