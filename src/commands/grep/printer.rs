//! What the output looks like, and the printer of grep-printer that writes it.

use std::io::{self, IsTerminal};
use std::process::{Command, Stdio};

use anyhow::Result;
use clap::ColorChoice;
use grep_printer::{
    ColorSpecs, HyperlinkConfig, HyperlinkEnvironment, JSON, JSONBuilder, PathPrinterBuilder,
    Standard, StandardBuilder, Stats, Summary, SummaryBuilder, SummaryKind,
};
use grep_searcher::Searcher;

use super::matcher::LazyMatcher;
use super::output::Spool;
use super::reader::{Haystack, Reader};
use crate::args::grep::{Mode, Options};

/// The options, with the defaults that depend on the terminal and on what is searched.
pub(super) struct Layout<'a> {
    pub(super) options: &'a Options,
    pub(super) is_terminal: bool,
    pub(super) has_color: bool,
    pub(super) has_line_numbers: bool,
    pub(super) has_headings: bool,
    pub(super) is_one_file: bool,
    has_paths: bool,
    has_columns: bool,
    colors: ColorSpecs,
    links: HyperlinkConfig,
}

impl<'a> Layout<'a> {
    pub(super) fn new(options: &'a Options, is_one_file: bool, is_input: bool) -> Self {
        let is_terminal = io::stdout().is_terminal();
        let has_columns = options.column.unwrap_or(options.vimgrep);
        let has_line_numbers = options.line_number.unwrap_or(match options.mode {
            _ if options.quiet => false,
            Mode::Lines => is_terminal && !is_input || has_columns || options.vimgrep,
            mode => mode == Mode::Json,
        });
        let has_color = match options.color {
            ColorChoice::Auto => {
                is_terminal
                    && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
            }
            choice => choice == ColorChoice::Always,
        };
        let mut colors = Vec::new();
        if has_color {
            colors = [grep_printer::default_color_specs(), options.colors.clone()].concat();
        }
        Layout {
            options,
            is_terminal,
            has_color,
            has_line_numbers,
            has_headings: options.heading.unwrap_or(is_terminal) && !options.vimgrep,
            is_one_file,
            has_paths: options.with_filename.unwrap_or(options.vimgrep || !is_one_file),
            has_columns,
            colors: ColorSpecs::new(&colors),
            links: links(options),
        }
    }

    pub(super) fn has_stats(&self) -> bool {
        self.options.mode == Mode::Json || self.options.stats && self.options.mode.is_search()
    }
}

fn links(options: &Options) -> HyperlinkConfig {
    let mut environment = HyperlinkEnvironment::new();
    if !options.hyperlink_format.is_empty() {
        let asked = options.hostname_program.as_ref().and_then(|program| {
            let mut command = Command::new(grep_cli::resolve_binary(program).ok()?);
            let output = command.stdin(Stdio::null()).output().ok()?;
            let name = String::from_utf8(output.stdout).ok()?.trim().to_owned();
            (output.status.success() && !name.is_empty()).then_some(name)
        });
        let distribution = std::env::var("WSL_DISTRO_NAME").ok();
        environment
            .host(asked.or_else(|| grep_cli::hostname().ok()?.into_string().ok()))
            .wsl_prefix(distribution.map(|name| format!("wsl$/{name}")));
    }
    HyperlinkConfig::new(environment, options.hyperlink_format.clone())
}

pub(super) enum Printer<'a> {
    Lines(Standard<Spool<'a>>),
    Summary(Summary<Spool<'a>>),
    Json(JSON<Spool<'a>>),
    /// For `--files`. Under `-q` it has no builder.
    Paths(Option<PathPrinterBuilder>, Spool<'a>),
}

impl<'a> Printer<'a> {
    pub(super) fn new(layout: &Layout, spool: Spool<'a>) -> Self {
        let options = layout.options;
        let (separators, terminator) = (&options.separators, options.null.then_some(0));
        let replacement = options.replacement.clone().map(String::into_bytes);
        let kind = match options.mode {
            Mode::Files | Mode::Types => {
                let mut builder = PathPrinterBuilder::new();
                builder
                    .color_specs(layout.colors.clone())
                    .hyperlink(layout.links.clone())
                    .separator(separators.path)
                    .terminator(terminator.unwrap_or(b'\n'));
                return Printer::Paths((!options.quiet).then_some(builder), spool);
            }
            Mode::FilesWithoutMatch if options.quiet => SummaryKind::QuietWithoutMatch,
            _ if options.quiet => SummaryKind::QuietWithMatch,
            Mode::FilesWithMatches => SummaryKind::PathWithMatch,
            Mode::FilesWithoutMatch => SummaryKind::PathWithoutMatch,
            Mode::Count => SummaryKind::Count,
            Mode::CountMatches => SummaryKind::CountMatches,
            Mode::Json => {
                return Printer::Json(JSONBuilder::new().replacement(replacement).build(spool));
            }
            Mode::Lines => {
                let printer = StandardBuilder::new()
                    .color_specs(layout.colors.clone())
                    .hyperlink(layout.links.clone())
                    .stats(layout.has_stats())
                    .path(layout.has_paths)
                    .path_terminator(terminator)
                    .heading(layout.has_headings)
                    .column(layout.has_columns)
                    .byte_offset(options.byte_offset)
                    .only_matching(options.only_matching)
                    .per_match(options.vimgrep)
                    .per_match_one_line(true)
                    .replacement(replacement)
                    .trim_ascii(options.trim)
                    .max_columns(Some(options.max_columns).filter(|&most| most > 0))
                    .max_columns_preview(options.max_columns_preview)
                    .separator_path(separators.path)
                    .separator_context(separators.groups.clone())
                    .separator_field_match(separators.match_fields.clone())
                    .separator_field_context(separators.context_fields.clone())
                    .build(spool);
                return Printer::Lines(printer);
            }
        };
        let printer = SummaryBuilder::new()
            .kind(kind)
            .color_specs(layout.colors.clone())
            .hyperlink(layout.links.clone())
            .stats(layout.has_stats())
            .path(layout.has_paths)
            .path_terminator(terminator)
            .separator_path(separators.path)
            .exclude_zero(!options.include_zero)
            .build(spool);
        Printer::Summary(printer)
    }

    /// Searches one file. Says whether it counts as found, and gives its statistics if they are kept.
    pub(super) fn print(
        &mut self,
        haystack: &Haystack,
        reader: &Reader,
        (searcher, matcher): (&mut Searcher, &LazyMatcher),
    ) -> Result<(bool, Option<Stats>)> {
        let path = &haystack.path;
        Ok(match self {
            Printer::Lines(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                reader.search(haystack, (searcher, matcher), &mut sink)?;
                (sink.has_match(), sink.stats().cloned())
            }
            Printer::Summary(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                reader.search(haystack, (searcher, matcher), &mut sink)?;
                (sink.has_match(), sink.stats().cloned())
            }
            Printer::Json(printer) => {
                let mut sink = printer.sink_with_path(matcher, path);
                reader.search(haystack, (searcher, matcher), &mut sink)?;
                (sink.has_match(), Some(sink.stats().clone()))
            }
            Printer::Paths(builder, spool) => {
                builder.as_ref().map(|it| it.build(spool).write(path)).transpose()?;
                (true, None)
            }
        })
    }

    pub(super) fn spool(&mut self) -> &mut Spool<'a> {
        match self {
            Printer::Lines(printer) => printer.get_mut(),
            Printer::Summary(printer) => printer.get_mut(),
            Printer::Json(printer) => printer.get_mut(),
            Printer::Paths(_, spool) => spool,
        }
    }
}
