//! Standard output, shared by threads that each print whole files.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::OnceLock;

use parking_lot::Mutex;
use termcolor::{Buffer, ColorSpec, HyperlinkSpec, WriteColor};

use super::printer::Layout;
use super::reader::Reader;
use crate::args::grep::Mode;

const BLOCK: usize = 1 << 16;

pub(super) struct Output {
    /// With whether any file has been printed.
    stream: Mutex<(BufWriter<Stdout>, bool)>,
    /// What stands between two files.
    separator: Vec<u8>,
    /// Whether a reader is waiting for each line.
    is_eager: bool,
    failure: OnceLock<io::Error>,
}

impl Output {
    pub(super) fn new(layout: &Layout) -> Output {
        let options = layout.options;
        let has_context = options.context.before() > 0 || options.context.after() > 0;
        let line = match options.mode {
            Mode::Lines if layout.has_headings => Some(&[][..]),
            Mode::Lines if has_context => options.separators.groups.as_deref(),
            _ => None,
        };
        // Only a ripgrep that searches with one thread ends this line as the others.
        let terminator = Reader::line_terminator(options);
        let is_serial = options.sort.is_some() || options.threads == 1;
        let end = if is_serial { terminator.as_bytes() } else { b"\n" };
        Output {
            stream: Mutex::new((BufWriter::with_capacity(BLOCK, io::stdout()), false)),
            separator: line.map(|line| [line, end].concat()).unwrap_or_default(),
            is_eager: options.line_buffered.unwrap_or(layout.is_terminal),
            failure: OnceLock::new(),
        }
    }

    /// Writes what one file gave, or with `is_sequel` more of it. A failure is kept for the end.
    pub(super) fn write(&self, bytes: &[u8], is_sequel: bool) {
        if bytes.is_empty() || self.has_failed() {
            return;
        }
        let (stream, has_printed) = &mut *self.stream.lock();
        let mut write = || {
            if std::mem::replace(has_printed, true) && !is_sequel {
                stream.write_all(&self.separator)?;
            }
            stream.write_all(bytes)?;
            if self.is_eager { stream.flush() } else { Ok(()) }
        };
        if let Err(failure) = write() {
            self.failure.get_or_init(|| failure);
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        self.failure.get().is_some()
    }

    pub(super) fn finish(&self) -> io::Result<()> {
        match self.failure.get() {
            Some(failure) => Err(io::Error::new(failure.kind(), failure.to_string())),
            None => self.stream.lock().0.flush(),
        }
    }
}

/// Gathers what a printer writes for one file.
pub(super) struct Spool<'a> {
    buffer: Buffer,
    output: &'a Output,
    /// Whether no other thread prints, so that lines can leave before their file has ended.
    is_alone: bool,
    has_written: bool,
}

impl<'a> Spool<'a> {
    pub(super) fn new(output: &'a Output, has_color: bool, is_alone: bool) -> Self {
        let buffer = if has_color { Buffer::ansi() } else { Buffer::no_color() };
        Spool { buffer, output, is_alone, has_written: false }
    }

    /// Prints the rest of the file's output.
    pub(super) fn print(&mut self) {
        self.drain();
        self.has_written = false;
    }

    /// Gives the file's output, to be printed later.
    pub(super) fn take(&mut self) -> Vec<u8> {
        let bytes = self.buffer.as_slice().to_vec();
        self.buffer.clear();
        bytes
    }

    fn drain(&mut self) {
        self.output.write(self.buffer.as_slice(), self.has_written);
        self.has_written |= !self.buffer.is_empty();
        self.buffer.clear();
    }
}

impl Write for Spool<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.buffer.write_all(bytes)?;
        let ends_line = || matches!(bytes.last(), Some(b'\n' | 0));
        if self.is_alone && (self.buffer.len() >= BLOCK || self.output.is_eager && ends_line()) {
            self.drain();
            // Endless input must not outlast its reader.
            if self.output.has_failed() {
                return Err(io::ErrorKind::BrokenPipe.into());
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteColor for Spool<'_> {
    fn supports_color(&self) -> bool {
        self.buffer.supports_color()
    }

    fn set_color(&mut self, color: &ColorSpec) -> io::Result<()> {
        self.buffer.set_color(color)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.buffer.reset()
    }

    fn supports_hyperlinks(&self) -> bool {
        self.buffer.supports_hyperlinks()
    }

    fn set_hyperlink(&mut self, link: &HyperlinkSpec) -> io::Result<()> {
        self.buffer.set_hyperlink(link)
    }
}
