//! The file layout that segments and catalogs share: numbered sections, checksummed by page.
//!
//! ```text
//! sections | end of each section (u64) | CRC-32 of each 4 KiB page of all that | trailer
//! ```
//!
//! Pages are verified when first read, so opening a file costs the same whatever its size.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use memmap2::{Mmap, MmapMut};
use serde::{Deserialize, Serialize};
use zerocopy::little_endian::{U32, U64};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::draft::Draft;
use crate::error::{AtPath, Error, Result};
use crate::faults::checkpoint;
use crate::stamp::Stamp;

const PAGE: usize = 4096;
const BUFFER: usize = 1 << 18;

/// A fixed-size record that is read in place.
pub trait Record: FromBytes + Immutable + KnownLayout + Unaligned {}
impl<T: FromBytes + Immutable + KnownLayout + Unaligned> Record for T {}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
struct Trailer {
    body_length: U64,
    section_count: U32,
    /// Over the page checksums, so it stands for the whole content.
    content_checksum: U32,
}

/// What a manifest records of a finished container, to find it and to notice a change.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct FileMeta {
    pub name: String,
    /// Over the trailer.
    pub checksum: u32,
    /// The file as it was when last known to be whole.
    pub stamp: Stamp,
}

/// Writes a container, one section after another.
pub struct ContainerWriter<Output = BufWriter<File>> {
    path: PathBuf,
    output: Output,
    length: u64,
    section_ends: Vec<U64>,
    page: crc32fast::Hasher,
    page_checksums: Vec<U32>,
}

impl ContainerWriter {
    pub fn create(folder: &Path, name: String) -> Result<ContainerWriter> {
        let path = folder.join(name);
        let file = File::create_new(&path).at(&path)?;
        Ok(ContainerWriter::new(path, BufWriter::with_capacity(BUFFER, file)))
    }

    /// Writes into `draft`, which may be published after [`finish`](Self::finish) and [`sync`].
    pub fn for_draft(draft: &Draft) -> Result<ContainerWriter> {
        let file = draft.file().try_clone().at(draft.path())?;
        Ok(ContainerWriter::new(draft.path().to_owned(), BufWriter::with_capacity(BUFFER, file)))
    }

    /// Completes the file. It is not sure to be on disk before [`sync`].
    pub fn finish(mut self) -> Result<FileMeta> {
        let checksum = self.write_trailer()?;
        let stamp = Stamp::of(&self.output.get_ref().metadata().at(&self.path)?);
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(FileMeta { name, checksum, stamp })
    }
}

impl ContainerWriter<Vec<u8>> {
    pub fn in_memory() -> Self {
        ContainerWriter::new(PathBuf::new(), Vec::new())
    }

    pub fn into_bytes(mut self) -> Result<Vec<u8>> {
        self.write_trailer().map(|_| self.output)
    }
}

impl<Output: Write> ContainerWriter<Output> {
    fn new(path: PathBuf, output: Output) -> Self {
        let (length, section_ends, page, page_checksums) = Default::default();
        ContainerWriter { path, output, length, section_ends, page, page_checksums }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The offset in the current section at which the next write lands.
    #[inline]
    pub fn position(&self) -> u64 {
        self.length - self.section_ends.last().map_or(0, |end| end.get())
    }

    pub fn write(&mut self, mut bytes: &[u8]) -> Result<()> {
        checkpoint("write").and_then(|()| self.output.write_all(bytes)).at(&self.path)?;
        while !bytes.is_empty() {
            let room = PAGE - (self.length % PAGE as u64) as usize;
            let (piece, rest) = bytes.split_at(room.min(bytes.len()));
            self.page.update(piece);
            self.length += piece.len() as u64;
            if piece.len() == room {
                self.end_page();
            }
            bytes = rest;
        }
        Ok(())
    }

    /// Writes the last bytes of the current section.
    pub fn end_section(&mut self, bytes: &[u8]) -> Result<()> {
        self.write(bytes)?;
        self.section_ends.push(self.length.into());
        Ok(())
    }

    fn end_page(&mut self) {
        self.page_checksums.push(std::mem::take(&mut self.page).finalize().into());
    }

    /// Writes all that follows the sections, and gives the checksum of the trailer.
    fn write_trailer(&mut self) -> Result<u32> {
        let section_ends = std::mem::take(&mut self.section_ends);
        self.write(section_ends.as_bytes())?;
        if !self.length.is_multiple_of(PAGE as u64) {
            self.end_page();
        }
        let trailer = Trailer {
            body_length: self.length.into(),
            section_count: (section_ends.len() as u32).into(),
            content_checksum: crc32fast::hash(self.page_checksums.as_bytes()).into(),
        };
        for bytes in [self.page_checksums.as_bytes(), trailer.as_bytes()] {
            self.output.write_all(bytes).at(&self.path)?;
        }
        self.output.flush().at(&self.path)?;
        Ok(crc32fast::hash(trailer.as_bytes()))
    }
}

/// Waits until a finished file is on disk.
pub fn sync(path: &Path) -> Result<()> {
    checkpoint("sync").and_then(|()| File::options().append(true).open(path)?.sync_all()).at(path)
}

/// Maps a finished file of an index or a cache, which nothing writes to again.
pub fn map_immutable(file: &File) -> io::Result<Mmap> {
    // SAFETY: a mapping is sound while its file does not change. Fathom never writes to a finished
    // file, gives a name to another only by renaming, and has these folders to itself.
    #[allow(unsafe_code)]
    unsafe {
        Mmap::map(file)
    }
}

/// A container, mapped into memory.
pub struct Container {
    path: PathBuf,
    map: Mmap,
    stamp: Stamp,
    body_length: usize,
    sections: Vec<Range<usize>>,
    verified_pages: Vec<AtomicU64>,
}

impl Container {
    pub fn open(folder: &Path, meta: &FileMeta) -> Result<Container> {
        Container::map(folder.join(&meta.name), Some(meta))
    }

    /// Opens a file that no manifest names. Its trailer is checked against its page checksums.
    pub fn open_unlisted(path: &Path) -> Result<Container> {
        Container::map(path.to_owned(), None)
    }

    /// A container that is in no file. Errors call it `name`.
    pub fn from_bytes(name: &Path, bytes: &[u8]) -> Result<Container> {
        let mut map = MmapMut::map_anon(bytes.len()).at(name)?;
        map.copy_from_slice(bytes);
        Container::new(name.to_owned(), map.make_read_only().at(name)?, Stamp::default(), None)
    }

    fn map(path: PathBuf, meta: Option<&FileMeta>) -> Result<Container> {
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::damaged(&path, "the file is missing"));
            }
            opened => opened.at(&path)?,
        };
        let stamp = Stamp::of(&file.metadata().at(&path)?);
        if meta.is_some_and(|meta| stamp.size != meta.stamp.size) {
            return Err(Error::damaged(&path, "the file has the wrong size"));
        }
        let map = map_immutable(&file).at(&path)?;
        Container::new(path, map, stamp, meta)
    }

    fn new(path: PathBuf, map: Mmap, stamp: Stamp, meta: Option<&FileMeta>) -> Result<Container> {
        let (body_length, section_count) = read_trailer(&map, meta)
            .ok_or_else(|| Error::damaged(&path, "wrong checksum in the trailer"))?;
        let verified_pages =
            (0..body_length.div_ceil(PAGE * 64)).map(|_| AtomicU64::new(0)).collect();
        let mut container =
            Container { path, map, stamp, body_length, sections: Vec::new(), verified_pages };

        let table =
            container.verified(body_length.saturating_sub(section_count * 8)..body_length)?;
        let ends = table.as_chunks().0.iter().map(|&end| u64::from_le_bytes(end) as usize);
        let starts = std::iter::once(0).chain(ends.clone());
        container.sections = starts.zip(ends).map(|(start, end)| start..end).collect();
        Ok(container)
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// A section that the file lacks is empty, so that a later format can add some.
    #[inline]
    pub fn section(&self, number: usize) -> Section<'_> {
        let range = self.sections.get(number).cloned().unwrap_or_default();
        Section { container: self, start: range.start, length: range.len() }
    }

    /// Reads the whole file, past the mapping so that it does not stay in memory.
    pub fn verify(&self) -> Result<()> {
        let mut file = File::open(&self.path).at(&self.path)?;
        let mut buffer = vec![0; 64 * PAGE];
        for start in (0..self.body_length).step_by(buffer.len()) {
            let length = buffer.len().min(self.body_length - start);
            file.read_exact(&mut buffer[..length]).at(&self.path)?;
            for (page, bytes) in (start / PAGE..).zip(buffer[..length].chunks(PAGE)) {
                self.verify_page(page, bytes)?;
            }
        }
        Ok(())
    }

    /// Reports damage. Touching the file changes its stamp, which makes the next update verify it.
    #[cold]
    pub fn damaged(&self, fault: &'static str) -> Error {
        // A reader without the right to do so can still report what it saw.
        let _ = File::options()
            .append(true)
            .open(&self.path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        Error::damaged(&self.path, fault)
    }

    fn verify_page(&self, page: usize, bytes: &[u8]) -> Result<()> {
        let stored = self.map.get(self.body_length + 4 * page..).and_then(<[u8]>::first_chunk);
        if stored != Some(&crc32fast::hash(bytes).to_le_bytes()) {
            return Err(self.damaged("wrong checksum"));
        }
        Ok(())
    }

    #[inline]
    fn verified(&self, range: Range<usize>) -> Result<&[u8]> {
        let body = &self.map[..self.body_length];
        let bytes =
            body.get(range.clone()).ok_or_else(|| self.damaged("an offset is out of range"))?;
        for page in range.start / PAGE..range.end.div_ceil(PAGE) {
            let (word, bit) = (&self.verified_pages[page / 64], 1 << (page % 64));
            if word.load(Ordering::Relaxed) & bit == 0 {
                self.verify_page(page, &body[page * PAGE..body.len().min((page + 1) * PAGE)])?;
                word.fetch_or(bit, Ordering::Relaxed);
            }
        }
        Ok(bytes)
    }
}

fn read_trailer(bytes: &[u8], meta: Option<&FileMeta>) -> Option<(usize, usize)> {
    let (before, trailer) = Trailer::ref_from_suffix(bytes).ok()?;
    let body_length = usize::try_from(trailer.body_length.get()).ok()?;
    let page_checksums = before.get(body_length..)?;
    let is_whole = match meta {
        Some(meta) => crc32fast::hash(trailer.as_bytes()) == meta.checksum,
        None => crc32fast::hash(page_checksums) == trailer.content_checksum.get(),
    };
    is_whole.then_some((body_length, trailer.section_count.get() as usize))
}

/// As [`slice::partition_point`], for records that are verified only where the search touches them.
pub fn partition_point(
    length: usize,
    mut holds: impl FnMut(usize) -> Result<bool>,
) -> Result<usize> {
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle)? {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Ok(low)
}

/// One section of a [`Container`]. All that it hands out has been verified.
#[derive(Clone, Copy)]
pub struct Section<'a> {
    container: &'a Container,
    start: usize,
    length: usize,
}

impl<'a> Section<'a> {
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "no reader asks that")]
    pub fn len(self) -> usize {
        self.length
    }

    #[inline]
    pub fn bytes(self, range: Range<usize>) -> Result<&'a [u8]> {
        if range.start > range.end || range.end > self.length {
            return Err(self.malformed());
        }
        self.container.verified(self.start + range.start..self.start + range.end)
    }

    #[inline]
    pub fn all(self) -> Result<&'a [u8]> {
        self.bytes(0..self.length)
    }

    pub fn count<T: Record>(self) -> usize {
        self.length / size_of::<T>()
    }

    #[inline]
    pub fn record<T: Record>(self, index: usize) -> Result<&'a T> {
        let bytes = self.bytes(index * size_of::<T>()..(index + 1) * size_of::<T>())?;
        T::ref_from_bytes(bytes).map_err(|_| self.malformed())
    }

    #[inline]
    pub fn records<T: Record>(self, range: Range<usize>) -> Result<&'a [T]> {
        let bytes = self.bytes(range.start * size_of::<T>()..range.end * size_of::<T>())?;
        <[T]>::ref_from_bytes(bytes).map_err(|_| self.malformed())
    }

    pub fn all_records<T: Record>(self) -> Result<&'a [T]> {
        self.records(0..self.count::<T>())
    }

    #[cold]
    pub fn malformed(self) -> Error {
        self.container.damaged("malformed content")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flipped_byte_goes_unnoticed() {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = ContainerWriter::create(folder.path(), "file".into()).unwrap();
        writer.end_section(&[7; PAGE + 9]).unwrap();
        writer.end_section(b"second").unwrap();
        let meta = writer.finish().unwrap();
        let read = || {
            let container = Container::open(folder.path(), &meta)?;
            Ok::<_, Error>([container.section(0).all()?, container.section(1).all()?].concat())
        };
        assert!(read().unwrap().ends_with(b"\x07second"));

        let path = folder.path().join("file");
        let whole = std::fs::read(&path).unwrap();
        for offset in [0, 99].into_iter().chain(PAGE - 1..whole.len()) {
            let mut flipped = whole.clone();
            flipped[offset] ^= 0x10;
            std::fs::write(&path, flipped).unwrap();
            assert!(read().unwrap_err().is_damage(), "offset {offset}");
        }
    }
}
