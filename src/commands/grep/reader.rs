//! Feeds the bytes of one file to a searcher, from wherever they are.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use fathom::grep::Excerpt;
use fathom_request::json::PathRequest;
use grep_cli::{CommandReaderBuilder, DecompressionReaderBuilder};
use grep_matcher::LineTerminator;
use grep_searcher::{BinaryDetection, MmapChoice, Searcher, SearcherBuilder, Sink};
use ignore::overrides::{Override, OverrideBuilder};

use super::excerpts::ExcerptReader;
use super::matcher::LazyMatcher;
use super::pattern::detects_binary;
use crate::args::grep::{Binary, Encoding, LineEnd, Options};
use crate::backend::Backend;
use crate::locate;

/// Something to search in.
pub(super) struct Haystack {
    /// As it is printed.
    pub(super) path: PathBuf,
    /// Whether it stands on the command line, and so is searched even if it is binary.
    pub(super) is_named: bool,
    pub(super) content: Content,
}

pub(super) enum Content {
    Input,
    File,
    Excerpts(Vec<Excerpt>),
    /// In the index, with the time at which it was last changed.
    Stored(PathRequest, SystemTime),
}

pub(super) struct Reader<'a> {
    options: &'a Options,
    backend: Option<&'a dyn Backend>,
    maps_files: bool,
    /// The program of `--pre`, and the files that it is for.
    preprocessor: Option<(PathBuf, Override)>,
    unpackers: Option<DecompressionReaderBuilder>,
}

impl<'a> Reader<'a> {
    /// Mapping files pays only where `are_few_files` named.
    pub(super) fn new(
        options: &'a Options,
        backend: Option<&'a dyn Backend>,
        are_few_files: bool,
    ) -> Result<Self> {
        let runs_programs = options.preprocessor.is_some() || options.search_zip;
        ensure!(
            backend.is_none() || !runs_programs,
            "{} needs files on disk, and these are read from the index",
            if options.search_zip { "--search-zip" } else { "--pre" }
        );
        let preprocessor = options.preprocessor.as_ref().map(|program| {
            let mut globs = OverrideBuilder::new(locate::here()?);
            options.preprocessor_globs.iter().try_for_each(|glob| globs.add(glob).map(drop))?;
            anyhow::Ok((grep_cli::resolve_binary(program)?, globs.build()?))
        });
        let unpackers = options.search_zip.then(|| {
            let mut unpackers = DecompressionReaderBuilder::new();
            unpackers.async_stderr(true);
            unpackers
        });
        let maps_files = options.mmap.unwrap_or(are_few_files);
        Ok(Reader {
            options,
            backend,
            maps_files,
            preprocessor: preprocessor.transpose()?,
            unpackers,
        })
    }

    pub(super) fn line_terminator(options: &Options) -> LineTerminator {
        match options.line_end {
            LineEnd::Lf => LineTerminator::byte(b'\n'),
            LineEnd::Crlf => LineTerminator::crlf(),
            LineEnd::Nul => LineTerminator::byte(0),
        }
    }

    pub(super) fn searcher(&self, counts_lines: bool) -> Searcher {
        let (options, mut builder) = (self.options, SearcherBuilder::new());
        builder
            .line_terminator(Reader::line_terminator(options))
            .line_number(counts_lines)
            .invert_match(options.invert)
            .multi_line(options.multiline)
            .max_matches(options.max_count)
            .stop_on_nonmatch(options.stop_on_nonmatch)
            .passthru(options.context.is_passthru)
            .before_context(options.context.before())
            .after_context(options.context.after());
        match &options.encoding {
            Encoding::Auto => &mut builder,
            Encoding::Raw => builder.bom_sniffing(false),
            Encoding::Stated(encoding) => builder.encoding(Some(encoding.clone())),
        };
        if self.maps_files {
            // SAFETY: The bytes are only read, and never taken for valid UTF-8 unchecked. A file
            // that is cut short meanwhile ends this process with SIGBUS, as it does ripgrep, which
            // maps the same files and would otherwise tell binary ones differently.
            #[allow(unsafe_code)]
            builder.memory_map(unsafe { MmapChoice::auto() });
        }
        builder.build()
    }

    pub(super) fn search(
        &self,
        haystack: &Haystack,
        (searcher, matcher): (&mut Searcher, &LazyMatcher),
        sink: &mut impl Sink<Error = io::Error>,
    ) -> Result<()> {
        let path = &*haystack.path;
        searcher.set_binary_detection(match self.options.binary {
            _ if !detects_binary(self.options) => BinaryDetection::none(),
            Binary::Skip if !haystack.is_named => BinaryDetection::quit(0),
            _ => BinaryDetection::convert(0),
        });
        let mut search =
            |bytes: &mut dyn io::Read| searcher.search_reader(matcher, bytes, &mut *sink);
        let unpackers = self.unpackers.as_ref().filter(|it| it.get_matcher().has_command(path));
        match (&haystack.content, self.preprocessor_for(path), unpackers) {
            (Content::Input, ..) => search(&mut io::stdin().lock())?,
            (Content::Stored(file, _), ..) => {
                search(&mut self.backend.context("there is no index")?.content(file)?)?;
            }
            (_, Some(program), _) => {
                let mut command = Command::new(program);
                command.arg(path).stdin(File::open(path)?);
                let failed = || format!("--pre {} failed", program.display());
                let reader = CommandReaderBuilder::new().async_stderr(true).build(&mut command);
                let mut reader = reader.with_context(failed)?;
                search(&mut reader).and(reader.close()).with_context(failed)?;
            }
            (_, _, Some(unpackers)) => {
                let mut reader = unpackers.build(path)?;
                search(&mut reader).and(reader.close())?;
            }
            (Content::Excerpts(parts), ..) => {
                search(&mut ExcerptReader::new(File::open(path)?, parts))?;
            }
            (Content::File, ..) => searcher.search_path(matcher, path, sink)?,
        }
        Ok(())
    }

    fn preprocessor_for(&self, path: &Path) -> Option<&Path> {
        let (program, globs) = self.preprocessor.as_ref()?;
        (!globs.matched(path, false).is_ignore()).then_some(program)
    }
}
