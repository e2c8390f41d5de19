//! What the flags of `fathom grep` ask for.

use std::path::PathBuf;

use clap::ColorChoice;
use grep_printer::{HyperlinkFormat, UserColorSpec};

#[derive(Debug, Default)]
pub(crate) struct Options {
    pub(crate) mode: Mode,
    pub(crate) patterns: Vec<String>,
    /// The files of `-f`, where `-` is standard input.
    pub(crate) pattern_files: Vec<PathBuf>,
    pub(crate) paths: Vec<PathBuf>,

    pub(crate) case: Case,
    pub(crate) boundary: Boundary,
    pub(crate) fixed_strings: bool,
    pub(crate) invert: bool,
    pub(crate) multiline: bool,
    pub(crate) dotall: bool,
    pub(crate) no_unicode: bool,
    pub(crate) line_end: LineEnd,
    pub(crate) max_count: Option<u64>,
    pub(crate) stop_on_nonmatch: bool,
    pub(crate) regex_size_limit: Option<usize>,
    pub(crate) dfa_size_limit: Option<usize>,

    pub(crate) binary: Binary,
    pub(crate) encoding: Encoding,
    pub(crate) search_zip: bool,
    pub(crate) preprocessor: Option<PathBuf>,
    pub(crate) preprocessor_globs: Vec<String>,
    pub(crate) mmap: Option<bool>,
    /// Zero is one for each core.
    pub(crate) threads: usize,

    pub(crate) globs: Vec<String>,
    pub(crate) caseless_globs: Vec<String>,
    pub(crate) globs_ignore_case: bool,
    pub(crate) types: Vec<(TypeChange, String)>,
    pub(crate) hidden: bool,
    pub(crate) follow: bool,
    pub(crate) max_depth: Option<usize>,
    pub(crate) max_filesize: Option<u64>,
    pub(crate) one_file_system: bool,
    pub(crate) ignore_files: Vec<PathBuf>,
    pub(crate) ignore_files_ignore_case: bool,
    pub(crate) no_ignore: NoIgnore,
    pub(crate) no_require_git: bool,
    /// How often `-u` was given.
    pub(crate) unrestricted: u8,

    pub(crate) context: Context,
    pub(crate) line_number: Option<bool>,
    pub(crate) column: Option<bool>,
    pub(crate) heading: Option<bool>,
    pub(crate) with_filename: Option<bool>,
    pub(crate) byte_offset: bool,
    pub(crate) only_matching: bool,
    pub(crate) replacement: Option<String>,
    pub(crate) vimgrep: bool,
    pub(crate) trim: bool,
    pub(crate) null: bool,
    pub(crate) include_zero: bool,
    pub(crate) max_columns: u64,
    pub(crate) max_columns_preview: bool,
    pub(crate) quiet: bool,
    pub(crate) stats: bool,
    pub(crate) sort: Option<Sort>,
    pub(crate) color: ColorChoice,
    pub(crate) colors: Vec<UserColorSpec>,
    pub(crate) hyperlink_format: HyperlinkFormat,
    pub(crate) hostname_program: Option<PathBuf>,
    pub(crate) separators: Separators,
    pub(crate) line_buffered: Option<bool>,
    pub(crate) no_messages: bool,
    pub(crate) no_ignore_messages: bool,
    pub(crate) debug: bool,

    pub(crate) rev: Option<String>,
    /// `--data`, `--backend`, `--server` and `--config` as typed, without their variables.
    pub(super) data: Option<PathBuf>,
    pub(super) backend: Option<String>,
    pub(crate) server: Option<String>,
    pub(super) config: Option<PathBuf>,
    pub(super) no_config: bool,
    pub(super) query: Option<Query>,
}

/// A question about the program, which is answered in place of a search.
#[derive(Clone, Copy, Debug)]
pub(super) enum Query {
    Help,
    Version,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Mode {
    #[default]
    Lines,
    Json,
    Count,
    CountMatches,
    FilesWithMatches,
    FilesWithoutMatch,
    Files,
    Types,
}

impl Mode {
    pub(crate) fn is_search(self) -> bool {
        !matches!(self, Mode::Files | Mode::Types)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Case {
    #[default]
    Exact,
    Ignore,
    Smart,
}

/// What a match must fill.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Boundary {
    #[default]
    None,
    Word,
    Line,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LineEnd {
    #[default]
    Lf,
    Crlf,
    Nul,
}

/// What becomes of a file with a NUL in it that was not named itself.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Binary {
    #[default]
    Skip,
    /// Say whether it matches, and print no lines.
    Report,
    AsText,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Encoding {
    /// That of a byte order mark.
    #[default]
    Auto,
    Raw,
    Stated(grep_searcher::Encoding),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum TypeChange {
    Select,
    Negate,
    Add,
    Clear,
}

/// The kinds of ignore files that are not obeyed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct NoIgnore {
    pub(crate) dot: bool,
    pub(crate) vcs: bool,
    pub(crate) exclude: bool,
    pub(crate) global: bool,
    pub(crate) parent: bool,
    /// Those of `--ignore-file`.
    pub(crate) files: bool,
}

impl NoIgnore {
    pub(super) fn set_all_found(&mut self, is_off: bool) {
        [self.dot, self.vcs, self.exclude, self.global, self.parent] = [is_off; 5];
    }
}

/// `-A` and `-B` win over `-C`, in whichever order they stand.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Context {
    pub(super) before: Option<usize>,
    pub(super) after: Option<usize>,
    pub(super) around: usize,
    pub(crate) is_passthru: bool,
}

impl Context {
    pub(crate) fn before(self) -> usize {
        self.before.unwrap_or(self.around)
    }

    pub(crate) fn after(self) -> usize {
        self.after.unwrap_or(self.around)
    }

    /// For setting a number of lines, which undoes `--passthru`.
    pub(super) fn limited(&mut self) -> &mut Context {
        self.is_passthru = false;
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sort {
    pub(crate) key: SortKey,
    pub(crate) is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SortKey {
    Path,
    Modified,
    Accessed,
    Created,
}

#[derive(Debug)]
pub(crate) struct Separators {
    /// The line between groups of lines that lie apart.
    pub(crate) groups: Option<Vec<u8>>,
    pub(crate) match_fields: Vec<u8>,
    pub(crate) context_fields: Vec<u8>,
    pub(crate) path: Option<u8>,
}

impl Default for Separators {
    fn default() -> Separators {
        Separators {
            groups: Some(b"--".into()),
            match_fields: b":".into(),
            context_fields: b"-".into(),
            path: None,
        }
    }
}

impl Options {
    /// Whether `-f -` takes standard input, so that it cannot be searched.
    pub(crate) fn reads_patterns_from_input(&self) -> bool {
        self.pattern_files.iter().any(|file| file.as_os_str() == "-")
    }
}
