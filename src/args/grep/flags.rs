//! The flags of `fathom grep`. Parsing, help, manual pages and completions all read this table.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use clap::ColorChoice;

use super::options::*;

pub(super) struct Flag {
    /// Its spellings, and after a `|` that of the switch that undoes it.
    pub(super) names: &'static str,
    /// Empty for one that the help does not list.
    pub(super) help: &'static str,
    pub(super) action: Action,
}

pub(super) enum Action {
    /// It is given false for the spelling that undoes the switch.
    Switch(fn(&mut Options, bool)),
    /// With the name of the value in the help.
    Take(&'static str, fn(&mut Options, Value) -> Result<()>),
    /// A flag of ripgrep that is not supported, with what to do instead.
    Refuse(&'static str),
}

const fn switch(names: &'static str, help: &'static str, set: fn(&mut Options, bool)) -> Flag {
    Flag { names, help, action: Action::Switch(set) }
}

const fn take(
    names: &'static str,
    value: &'static str,
    help: &'static str,
    set: fn(&mut Options, Value) -> Result<()>,
) -> Flag {
    Flag { names, help, action: Action::Take(value, set) }
}

const fn refuse(names: &'static str, advice: &'static str) -> Flag {
    Flag { names, help: "", action: Action::Refuse(advice) }
}

const NO_PCRE2: &str = "there is no PCRE2, so no look-around and no backreferences";

/// By the heading that they have in the help.
#[rustfmt::skip]
#[allow(clippy::unit_arg, reason = "a flag's effect is one expression")]
pub(super) static FLAGS: [(&str, &[Flag]); 7] = [
    ("Patterns", &[
        take("-e --regexp", "PATTERN", "Look for this; all other arguments are then paths",
            |o, value| Ok(o.patterns.push(value.text()?))),
        take("-f --file", "FILE", "Look for each line of this file; - is standard input",
            |o, value| Ok(o.pattern_files.push(value.path()))),
        switch("-F --fixed-strings | --no-fixed-strings", "Take patterns as plain text",
            |o, on| o.fixed_strings = on),
        switch("-i --ignore-case", "Ignore case", |o, _| o.case = Case::Ignore),
        switch("-s --case-sensitive", "Heed case, as is the default", |o, _| o.case = Case::Exact),
        switch("-S --smart-case", "Ignore case unless a pattern has a capital",
            |o, _| o.case = Case::Smart),
        switch("-w --word-regexp", "Match whole words", |o, _| o.boundary = Boundary::Word),
        switch("-x --line-regexp", "Match whole lines", |o, _| o.boundary = Boundary::Line),
        switch("-v --invert-match | --no-invert-match", "Take the lines that do not match",
            |o, on| o.invert = on),
        switch("-U --multiline | --no-multiline", "Let a match reach over line ends",
            |o, on| (o.multiline, o.stop_on_nonmatch) = (on, o.stop_on_nonmatch && !on)),
        switch("--multiline-dotall | --no-multiline-dotall", "With -U, let . match a line end",
            |o, on| o.dotall = on),
        switch("--no-unicode | --unicode", "Match bytes, with ASCII classes",
            |o, on| o.no_unicode = on),
        switch("--no-pcre2-unicode | --pcre2-unicode", "", |o, on| o.no_unicode = on),
        switch("--crlf | --no-crlf", "Let $ match before CR LF", set_crlf),
        switch("--null-data", "End lines at NUL", |o, _| o.line_end = LineEnd::Nul),
        take("-m --max-count", "N", "Leave a file after this many matching lines",
            |o, value| Ok(o.max_count = Some(value.parse()?))),
        switch("--stop-on-nonmatch", "Leave a file after its first run of matching lines",
            |o, _| (o.stop_on_nonmatch, o.multiline) = (true, false)),
        take("--regex-size-limit", "SIZE", "The most memory for the compiled regex",
            |o, value| Ok(o.regex_size_limit = Some(value.size()?.try_into()?))),
        take("--dfa-size-limit", "SIZE", "The most memory for the regex's cache",
            |o, value| Ok(o.dfa_size_limit = Some(value.size()?.try_into()?))),
        take("--engine", "NAME", "", |_, value| check_engine(value)),
        switch("--auto-hybrid-regex --no-auto-hybrid-regex --no-pcre2", "", |_, _| {}),
        refuse("-P --pcre2 --pcre2-version", NO_PCRE2),
    ]),
    ("Which files", &[
        take("-g --glob", "GLOB", "Search only matching files; with ! before it, all others",
            |o, value| Ok(o.globs.push(value.text()?))),
        take("--iglob", "GLOB", "As -g, in any case",
            |o, value| Ok(o.caseless_globs.push(value.text()?))),
        switch("--glob-case-insensitive | --no-glob-case-insensitive", "Take each -g as --iglob",
            |o, on| o.globs_ignore_case = on),
        take("-t --type", "TYPE", "Search only files of this type",
            |o, value| Ok(o.types.push((TypeChange::Select, value.text()?)))),
        take("-T --type-not", "TYPE", "Skip files of this type",
            |o, value| Ok(o.types.push((TypeChange::Negate, value.text()?)))),
        take("--type-add", "TYPE:GLOB", "Give a type another glob",
            |o, value| Ok(o.types.push((TypeChange::Add, value.text()?)))),
        take("--type-clear", "TYPE", "Take all globs from a type",
            |o, value| Ok(o.types.push((TypeChange::Clear, value.text()?)))),
        switch("-. --hidden | --no-hidden", "Search hidden files too", |o, on| o.hidden = on),
        switch("-L --follow | --no-follow", "Follow symbolic links", |o, on| o.follow = on),
        take("-d --max-depth --maxdepth", "N", "Go at most this many levels below each PATH",
            |o, value| Ok(o.max_depth = Some(value.parse()?))),
        take("--max-filesize", "SIZE", "Skip larger files; SIZE may end in K, M or G",
            |o, value| Ok(o.max_filesize = Some(value.size()?))),
        switch("--one-file-system | --no-one-file-system", "Enter no other file system",
            |o, on| o.one_file_system = on),
        switch("-u --unrestricted", "Once --no-ignore, twice --hidden too, thrice --binary too",
            |o, _| unrestrict(o)),
        switch("--no-ignore | --ignore", "Obey no ignore file but those of --ignore-file",
            |o, on| o.no_ignore.set_all_found(on)),
        switch("--no-ignore-dot | --ignore-dot", "Do not obey .ignore and .rgignore",
            |o, on| o.no_ignore.dot = on),
        switch("--no-ignore-vcs | --ignore-vcs", "Obey none of Git's ignore files",
            |o, on| o.no_ignore.vcs = on),
        switch("--no-ignore-exclude | --ignore-exclude", "Do not obey .git/info/exclude",
            |o, on| o.no_ignore.exclude = on),
        switch("--no-ignore-global | --ignore-global", "Do not obey Git's core.excludesFile",
            |o, on| o.no_ignore.global = on),
        switch("--no-ignore-parent | --ignore-parent", "Obey no ignore file above a PATH",
            |o, on| o.no_ignore.parent = on),
        switch("--no-ignore-files | --ignore-files", "Do not obey --ignore-file",
            |o, on| o.no_ignore.files = on),
        switch("--no-require-git | --require-git", "Obey .gitignore outside repositories too",
            |o, on| o.no_require_git = on),
        take("--ignore-file", "FILE", "Obey this ignore file too",
            |o, value| Ok(o.ignore_files.push(value.path()))),
        switch("--ignore-file-case-insensitive | --no-ignore-file-case-insensitive",
            "Let ignore files match in any case", |o, on| o.ignore_files_ignore_case = on),
    ]),
    ("How files are read", &[
        switch("-a --text | --no-text", "Search binary files as if they were text",
            |o, on| o.binary = if on { Binary::AsText } else { Binary::Skip }),
        switch("--binary | --no-binary", "Name the binary files that match",
            |o, on| o.binary = if on { Binary::Report } else { Binary::Skip }),
        take("-E --encoding", "NAME", "Decode files from this; auto goes by their mark, none never",
            |o, value| Ok(o.encoding = value.encoding()?)),
        switch("--no-encoding", "", |o, _| o.encoding = Encoding::Auto),
        switch("-z --search-zip | --no-search-zip", "Unpack compressed files, with gzip and its kin",
            |o, on| (o.search_zip, o.preprocessor) = (on, o.preprocessor.take().filter(|_| !on))),
        take("--pre", "PROGRAM", "Search what this prints for each file",
            |o, value| Ok(set_preprocessor(o, value))),
        switch("--no-pre", "", |o, _| o.preprocessor = None),
        take("--pre-glob", "GLOB", "Run --pre only for matching files",
            |o, value| Ok(o.preprocessor_globs.push(value.text()?))),
        switch("--mmap | --no-mmap", "Map files into memory", |o, on| o.mmap = Some(on)),
        take("-j --threads", "N", "How many threads to search with [default: one a core, up to 12]",
            |o, value| Ok(o.threads = value.parse()?)),
    ]),
    ("What is printed", &[
        switch("-l --files-with-matches", "The files that match",
            |o, _| o.mode = Mode::FilesWithMatches),
        switch("--files-without-match", "The files that do not",
            |o, _| o.mode = Mode::FilesWithoutMatch),
        switch("-c --count", "The number of matching lines of each file",
            |o, _| o.mode = Mode::Count),
        switch("--count-matches", "The number of matches of each file",
            |o, _| o.mode = Mode::CountMatches),
        switch("--include-zero | --no-include-zero", "Counts of 0 too",
            |o, on| o.include_zero = on),
        switch("--json | --no-json", "ripgrep's JSON, a message on each line", set_json),
        switch("--vimgrep", "PATH:LINE:COLUMN:TEXT for each match", |o, _| o.vimgrep = true),
        switch("-o --only-matching", "Each match without its line", |o, _| o.only_matching = true),
        take("-r --replace", "TEXT", "This in place of each match, with $1 or $name for a group",
            |o, value| Ok(o.replacement = Some(value.text()?))),
        take("-A --after-context", "N", "This many lines after each match too",
            |o, value| Ok(o.context.limited().after = Some(value.parse()?))),
        take("-B --before-context", "N", "This many lines before each match too",
            |o, value| Ok(o.context.limited().before = Some(value.parse()?))),
        take("-C --context", "N", "This many lines on both sides too",
            |o, value| Ok(o.context.limited().around = value.parse()?)),
        switch("--passthru --passthrough", "All other lines too",
            |o, _| o.context = Context { is_passthru: true, ..Context::default() }),
        switch("-q --quiet", "Nothing, and stop at the first match", |o, _| o.quiet = true),
        switch("--stats | --no-stats", "Totals at the end", |o, on| o.stats = on),
        switch("--files", "The files that would be searched; takes no PATTERN",
            |o, _| o.mode = Mode::Files),
        switch("--type-list", "The types of -t, with their globs", |o, _| o.mode = Mode::Types),
        switch("--no-messages | --messages", "No errors about files that cannot be read",
            |o, on| o.no_messages = on),
        switch("--no-ignore-messages | --ignore-messages", "No warnings about ignore files",
            |o, on| o.no_ignore_messages = on),
        switch("--debug --trace", "How each folder is searched, on standard error",
            |o, _| o.debug = true),
        switch("-V --version", "Fathom's version", |o, _| o.query = Some(Query::Version)),
    ]),
    ("Layout", &[
        switch("-n --line-number", "Number the lines [default in a terminal]",
            |o, _| o.line_number = Some(true)),
        switch("-N --no-line-number", "Do not number them", |o, _| o.line_number = Some(false)),
        switch("--column | --no-column", "Give the column of the first match",
            |o, on| o.column = Some(on)),
        switch("-b --byte-offset | --no-byte-offset", "Give the offset in the file",
            |o, on| o.byte_offset = on),
        switch("-H --with-filename", "Give paths, also for a single file",
            |o, _| o.with_filename = Some(true)),
        switch("-I --no-filename", "Give no paths", |o, _| o.with_filename = Some(false)),
        switch("--heading | --no-heading", "Put each path above its lines [default in a terminal]",
            |o, on| o.heading = Some(on)),
        switch("-p --pretty", "As in a terminal: colour, headings and line numbers",
            |o, _| (o.color, o.heading, o.line_number) = (ColorChoice::Always, Some(true), Some(true))),
        switch("-0 --null", "End each path with NUL", |o, _| o.null = true),
        switch("--trim | --no-trim", "Drop the indentation", |o, on| o.trim = on),
        take("-M --max-columns", "N", "Leave out lines of more bytes than this",
            |o, value| Ok(o.max_columns = value.parse()?)),
        switch("--max-columns-preview | --no-max-columns-preview", "Show the start of such lines",
            |o, on| o.max_columns_preview = on),
        take("--sort", "KEY", "Order the files by path, modified, accessed, created or none",
            |o, value| Ok(o.sort = value.sort(false)?)),
        take("--sortr", "KEY", "The same in reverse", |o, value| Ok(o.sort = value.sort(true)?)),
        switch("--sort-files | --no-sort-files", "",
            |o, on| o.sort = on.then_some(Sort { key: SortKey::Path, is_reversed: false })),
        take("--colors", "SPEC", "Change a colour, as with match:fg:green",
            |o, value| Ok(o.colors.push(value.parse()?))),
        take("--hyperlink-format", "FORMAT", "Make paths links, as with default or vscode",
            |o, value| Ok(o.hyperlink_format = value.parse()?)),
        take("--hostname-bin", "PROGRAM", "Ask this for the host name in links",
            |o, value| Ok(o.hostname_program = value.program())),
        take("--context-separator", "TEXT", "The line between groups of lines [default: --]",
            |o, value| Ok(o.separators.groups = Some(value.unescaped()?))),
        switch("--no-context-separator", "No such line", |o, _| o.separators.groups = None),
        take("--field-match-separator", "TEXT", "What follows the fields of a match [default: :]",
            |o, value| Ok(o.separators.match_fields = value.unescaped()?)),
        take("--field-context-separator", "TEXT", "What follows those of context [default: -]",
            |o, value| Ok(o.separators.context_fields = value.unescaped()?)),
        take("--path-separator", "BYTE", "What stands between the names of a path",
            |o, value| Ok(o.separators.path = value.byte()?)),
        switch("--line-buffered | --no-line-buffered", "Write at once [default in a terminal]",
            |o, on| o.line_buffered = on.then_some(true)),
        switch("--block-buffered | --no-block-buffered", "Write in blocks",
            |o, on| o.line_buffered = on.then_some(false)),
    ]),
    ("The index and settings", &[
        take("--rev", "REVISION", "Search this indexed branch or tag, and not the files on disk",
            |o, value| Ok(o.rev = Some(value.text()?))),
        switch("--no-config", "Take no flags from the file that RIPGREP_CONFIG_PATH names",
            |o, _| o.no_config = true),
        refuse("--generate", "use `fathom man-pages` or `fathom completions`"),
    ]),
    // The help has these from the options that all commands share.
    ("", &[
        take("--data", "DIR", "", |o, value| Ok(o.data = Some(value.path()))),
        take("--backend", "URL", "", |o, value| Ok(o.backend = Some(value.text()?))),
        take("--server", "URL", "", |o, value| Ok(o.server = Some(value.text()?))),
        take("--config", "FILE", "", |o, value| Ok(o.config = Some(value.path()))),
        take("--color", "WHEN", "", |o, value| Ok(o.color = value.color()?)),
        switch("-h --help", "", |o, _| o.query = Some(Query::Help)),
    ]),
];

fn set_crlf(options: &mut Options, is_on: bool) {
    if is_on {
        options.line_end = LineEnd::Crlf;
    } else if options.line_end == LineEnd::Crlf {
        options.line_end = LineEnd::Lf;
    }
}

fn set_json(options: &mut Options, is_on: bool) {
    if is_on {
        options.mode = Mode::Json;
    } else if options.mode == Mode::Json {
        options.mode = Mode::Lines;
    }
}

fn set_preprocessor(options: &mut Options, value: Value) {
    options.preprocessor = value.program();
    options.search_zip &= options.preprocessor.is_none();
}

fn unrestrict(options: &mut Options) {
    options.unrestricted = options.unrestricted.saturating_add(1);
    match options.unrestricted {
        1 => options.no_ignore.set_all_found(true),
        2 => options.hidden = true,
        _ => options.binary = Binary::Report,
    }
}

fn check_engine(value: Value) -> Result<()> {
    let is_pcre2 = value.choice(&[("default", false), ("auto", false), ("pcre2", true)])?;
    ensure!(!is_pcre2, NO_PCRE2);
    Ok(())
}

/// What was typed for a flag.
pub(super) struct Value(pub(super) OsString);

impl Value {
    pub(super) fn text(self) -> Result<String> {
        self.0.into_string().map_err(|it| anyhow!("{} is not UTF-8", grep_cli::escape_os(&it)))
    }

    fn path(self) -> PathBuf {
        self.0.into()
    }

    /// An empty value names no program.
    fn program(self) -> Option<PathBuf> {
        (!self.0.is_empty()).then(|| self.path())
    }

    fn parse<T: FromStr<Err: std::error::Error + Send + Sync + 'static>>(self) -> Result<T> {
        let text = self.text()?;
        text.parse().with_context(|| format!("cannot read {text:?}"))
    }

    fn size(self) -> Result<u64> {
        Ok(grep_cli::parse_human_readable_size(&self.text()?)?)
    }

    fn unescaped(self) -> Result<Vec<u8>> {
        Ok(grep_cli::unescape(&self.text()?))
    }

    fn byte(self) -> Result<Option<u8>> {
        let bytes = self.unescaped()?;
        ensure!(bytes.len() <= 1, "it takes one byte, and was given {}", bytes.len());
        Ok(bytes.first().copied())
    }

    fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        match choices.iter().find(|(name, _)| self.0 == *name) {
            Some(&(_, chosen)) => Ok(chosen),
            None => {
                let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
                bail!("{:?} is none of {}", self.0, names.join(", "))
            }
        }
    }

    fn color(self) -> Result<ColorChoice> {
        use ColorChoice::{Always, Auto, Never};
        self.choice(&[("auto", Auto), ("always", Always), ("ansi", Always), ("never", Never)])
    }

    fn sort(self, is_reversed: bool) -> Result<Option<Sort>> {
        let key = self.choice(&[
            ("path", Some(SortKey::Path)),
            ("modified", Some(SortKey::Modified)),
            ("accessed", Some(SortKey::Accessed)),
            ("created", Some(SortKey::Created)),
            ("none", None),
        ])?;
        Ok(key.map(|key| Sort { key, is_reversed }))
    }

    fn encoding(self) -> Result<Encoding> {
        Ok(match &*self.text()? {
            "auto" => Encoding::Auto,
            "none" => Encoding::Raw,
            label => Encoding::Stated(grep_searcher::Encoding::new(label)?),
        })
    }
}
