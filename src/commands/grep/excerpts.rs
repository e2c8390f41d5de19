//! Reads some parts of a file, with an empty line for each line between them.
//!
//! So the searcher counts lines as in the whole file. A pattern that an index can look up never
//! matches an empty line.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::slice;

use fathom::grep::Excerpt;

pub(super) struct ExcerptReader<'a> {
    file: File,
    unread: slice::Iter<'a, Excerpt>,
    /// What is left of the current excerpt: first these empty lines, and then these bytes.
    empty_lines: u64,
    bytes: u64,
}

impl<'a> ExcerptReader<'a> {
    pub(super) fn new(file: File, excerpts: &'a [Excerpt]) -> Self {
        ExcerptReader { file, unread: excerpts.iter(), empty_lines: 0, bytes: 0 }
    }
}

impl Read for ExcerptReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.empty_lines == 0 && self.bytes == 0 {
            let Some(Excerpt { bytes, skipped_lines }) = self.unread.next() else { return Ok(0) };
            if bytes.start > 0 {
                self.file.seek(SeekFrom::Start(bytes.start))?;
            }
            (self.empty_lines, self.bytes) =
                (*skipped_lines, bytes.end.saturating_sub(bytes.start));
        }
        let blank = io::repeat(b'\n').take(self.empty_lines).read(buffer)?;
        self.empty_lines -= blank as u64;
        if blank == buffer.len() {
            return Ok(blank);
        }
        let read = (&self.file).take(self.bytes).read(&mut buffer[blank..])?;
        self.bytes -= read as u64;
        Ok(blank + read)
    }
}
