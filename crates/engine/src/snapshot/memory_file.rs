//! A file that is analysed on the spot, and not stored.

use std::io::{self, Cursor};
use std::sync::{Arc, OnceLock};

use encoding_rs::Encoding;
use fathom_resolve as resolve;
use fathom_store::{
    BlobKey, Chunk, ChunkStart, Content, Entry, Original, RevisionSet, Stamp, TextSize,
    WORKING_TREE,
};
use fathom_syntax::{Analyser, Analysis, Language};
use fathom_text::LineTable;

use crate::content::{self, is_overridden};
use crate::error::Cause;
use crate::{DefiningMacro, Error, Result, Snapshot};

/// The largest file that is read and analysed for one request.
const LARGEST_FILE: u64 = 64 << 20;

pub(crate) struct MemoryFile {
    pub(super) entry: Entry,
    pub(super) size: TextSize,
    chunk: Chunk,
    bytes: Vec<u8>,
    parsed: OnceLock<Arc<resolve::File>>,
}

impl MemoryFile {
    pub(crate) fn check_size(path: &str, size: u64) -> Result<()> {
        let too_large = || Cause::TooLargeToView(path.to_owned(), LARGEST_FILE >> 20).into();
        if size > LARGEST_FILE { Err(too_large()) } else { Ok(()) }
    }

    /// `time` is in seconds since 1970.
    pub(crate) fn analyse(
        snapshot: &Snapshot,
        path: &str,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
        time: i64,
    ) -> Result<MemoryFile> {
        let (language, text) = snapshot.read_unindexed(path, &bytes, encoding)?;
        let (macros, mut analyser) = (&snapshot.reader.source_meta()?.macros, snapshot.analyser()?);
        // Caches go by the key, so it stands for all that the analysis depends on.
        let [stored, decoded] = [&bytes[..], text.as_bytes()].map(blake3::hash);
        let key =
            blake3::hash(format!("{stored} {decoded} {} {macros:?}", language.name()).as_bytes());
        let entry = Entry {
            path: path.to_owned(),
            project: snapshot.reader.label().project_of(path).into(),
            revisions: RevisionSet::only(WORKING_TREE),
            origin: Box::default(),
            blob: BlobKey(key.into()),
            language,
            flags: fathom_store::guess_category(path, &text, None, None) as u8,
            stamp: Stamp::committed(bytes.len() as u64, time),
        };
        let size = TextSize { lines: LineTable::new(&text).len() as u32, bytes: text.len() as u32 };
        let analysis = analyser.analyse(language, &text);
        let chunk = Chunk::whole(text, analysis);
        Ok(MemoryFile { entry, size, chunk, bytes, parsed: OnceLock::new() })
    }

    /// As the resolver sees it. What that derives from it is kept for as long as this is.
    pub(crate) fn parsed(&self, id: resolve::FileId) -> Arc<resolve::File> {
        let parse = || {
            let (Entry { path, language, .. }, chunk) = (&self.entry, &self.chunk);
            let mut analysis = Analysis::default();
            analysis.tokens.extend(chunk.tokens());
            analysis.symbols.extend(chunk.symbols().map(|found| found.symbol.clone()));
            resolve::File::new(id, path.clone(), *language, chunk.text().to_owned(), analysis)
                .into()
        };
        Arc::clone(self.parsed.get_or_init(parse)).numbered(id)
    }
}

impl Snapshot {
    /// The language and the text that the index would give a file with these bytes.
    pub(crate) fn read_unindexed(
        &self,
        path: &str,
        bytes: &[u8],
        encoding: Option<&'static Encoding>,
    ) -> Result<(Language, String)> {
        // Only the index knows what the settings and attributes make of this path.
        let present = self.find(path).ok().map(|file| self.reader.facts(file));
        let chosen = present.filter(|facts| is_overridden(facts.flags)).map(|facts| facts.language);
        let (size, mut buffer) = (bytes.len() as u64, Vec::new());
        MemoryFile::check_size(path, size)?;
        // As bytes, as text, and twice as tokens and symbols.
        self.reserve(4 * bytes.len())?;
        let content =
            content::read(path, size, &mut Cursor::new(bytes), chosen, encoding, &mut buffer)
                .map_err(|reason| Error::io(path, io::Error::other(reason.to_string())))?;
        Ok((content.language, content.text.into_owned()))
    }

    /// An analyser with the settings of the index.
    pub(crate) fn analyser(&self) -> Result<Analyser> {
        Ok(Analyser::new(DefiningMacro::stored_settings(&self.reader.source_meta()?.macros)?))
    }
}

impl Content for &MemoryFile {
    fn language(&self) -> Language {
        self.entry.language
    }

    fn places(&self) -> Result<Vec<ChunkStart>> {
        Ok(Vec::from_iter((self.size.bytes > 0).then(ChunkStart::default)))
    }

    fn chunk(&self, _: usize) -> Result<Chunk> {
        Ok(self.chunk.clone())
    }

    fn text(&self) -> Result<String> {
        Ok(self.chunk.text().to_owned())
    }

    fn original(&self) -> Result<Original<Vec<u8>>> {
        Ok(Original::Stored(self.bytes.clone()))
    }
}
