//! The command line of `fathom grep`.
//!
//! `clap` only describes it. ripgrep's flags undo each other in the order in which they stand, and
//! building `clap`'s tables would take a tenth of the time of a search.

mod flags;
mod options;

use std::ffi::OsString;
use std::{env, fs, process};

use anyhow::{Context as _, Result, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, CommandFactory, ValueHint};

use super::{Args, Common};
use crate::output::Inert;
use crate::report;
use flags::{Action, FLAGS, Flag, Value};
pub(crate) use options::*;

pub(super) const HELP: &str = "Where it looks:
  Each PATH, or else standard input if that is a pipe or a file, or else this folder.
  An index spares it most of the reading. What no index holds is scanned.
  With --rev or --server, or outside the source of --data, it searches what the index holds.";

/// The options that may stand before the name of a command. Each takes a value.
const COMMON: [&str; 5] = ["--data", "--backend", "--server", "--config", "--color"];

/// The command line, if its command is `grep`. Ends the program with help or a usage error.
pub(super) fn read() -> Option<Args> {
    let mut words: Vec<OsString> = env::args_os().skip(1).collect();
    let mut place = 0;
    while *words.get(place)? != "grep" {
        let word = words[place].to_string_lossy();
        let (name, length) = word.split_once('=').map_or((&*word, 2), |(name, _)| (name, 1));
        place += COMMON.contains(&name).then_some(length)?;
    }
    words.remove(place);

    let read = || {
        let mut options = parse(words.clone())?;
        if let Some(mut defaults) = configured_flags(&options) {
            defaults.extend(words);
            options = parse(defaults).context("with the flags of RIPGREP_CONFIG_PATH")?;
        }
        if let Some(query) = options.query {
            let flags = match query {
                Query::Help => &["fathom", "help", "grep"][..],
                Query::Version => &["fathom", "--version"],
            };
            Args::command().get_matches_from(flags);
            process::exit(0);
        }
        complete(&mut options)?;
        let common = common(&options)?;
        anyhow::Ok(Args { command: super::Command::Grep(Box::new(options)), common })
    };
    Some(read().unwrap_or_else(|error| {
        let cause = format!("{error:#}");
        let message = format!("{}\n\nFor the flags, run `fathom grep --help`.\n", Inert(&cause));
        clap::Error::raw(ErrorKind::InvalidValue, message).exit()
    }))
}

fn parse(words: Vec<OsString>) -> Result<Options> {
    let (mut parser, mut options) = (lexopt::Parser::from_args(words), Options::default());
    while let Some(word) = parser.next()? {
        let name = match word {
            lexopt::Arg::Short(letter) => format!("-{letter}"),
            lexopt::Arg::Long(name) => format!("--{name}"),
            lexopt::Arg::Value(path) => {
                options.paths.push(path.into());
                continue;
            }
        };
        let Some(flag) = all_flags().find(|it| it.names.split(' ').any(|own| own == name)) else {
            bail!("there is no flag {name}; a pattern that starts with - needs -e before it");
        };
        match flag.action {
            Action::Switch(set) => set(&mut options, flag.opposite() != Some(&name)),
            Action::Take(_, set) => set(&mut options, Value(parser.value()?)).context(name)?,
            Action::Refuse(advice) => bail!("{name} is not supported: {advice}"),
        }
    }
    Ok(options)
}

/// The lines of ripgrep's file of default flags, if there is one.
fn configured_flags(typed: &Options) -> Option<Vec<OsString>> {
    let file =
        env::var_os("RIPGREP_CONFIG_PATH").filter(|it| !it.is_empty() && !typed.no_config)?;
    let unread = |cause: &_| {
        report::note(&format!("RIPGREP_CONFIG_PATH: cannot read {}: {cause}", file.display()));
    };
    let text = fs::read_to_string(&file).inspect_err(unread).ok()?;
    let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    Some(lines.map(OsString::from).collect())
}

/// Settles what depends on several flags.
fn complete(options: &mut Options) -> Result<()> {
    ensure!(options.unrestricted <= 3, "-u can be given up to three times");
    options.mode = match options.mode {
        Mode::CountMatches if options.invert => Mode::Count,
        Mode::Count if options.only_matching => Mode::CountMatches,
        mode => mode,
    };
    if options.mode.is_search() && options.patterns.is_empty() && options.pattern_files.is_empty() {
        ensure!(!options.paths.is_empty(), "a PATTERN is needed");
        options.patterns.push(Value(options.paths.remove(0).into()).text().context("PATTERN")?);
    }
    let files = options.pattern_files.iter();
    let readers = files.filter(|file| file.as_os_str() == "-").count()
        + usize::from(options.paths.iter().any(|path| path.as_os_str() == "-"));
    ensure!(readers <= 1, "-f - takes standard input, which cannot be read a second time");
    Ok(())
}

/// As for the other commands, a server in the environment yields to a typed index.
fn common(options: &Options) -> Result<Common> {
    let Options { data, backend, server, config, color, .. } = options;
    let is_index_typed = data.is_some() || backend.is_some();
    ensure!(
        !is_index_typed || server.is_none(),
        "{} and --server each name an index; give only one",
        if data.is_some() { "--data" } else { "--backend" }
    );
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let text = |name| variable(name).map(|value| Value(value).text().context(name)).transpose();
    let server = server.clone().or(text("FATHOM_SERVER")?.filter(|_| !is_index_typed));
    Ok(Common {
        data: data.clone().or_else(|| variable("FATHOM_DATA").map(Into::into)),
        backend: backend.clone().or(text("FATHOM_BACKEND")?),
        server: server.filter(|address| !address.is_empty()),
        config: config.clone(),
        color: *color,
    })
}

fn all_flags() -> impl Iterator<Item = &'static Flag> {
    FLAGS.iter().flat_map(|&(_, flags)| flags)
}

impl Flag {
    fn opposite(&self) -> Option<&'static str> {
        self.names.split_once(" | ").map(|(_, name)| name)
    }

    /// The flag as `clap` lists it, and the switch that undoes it.
    fn describe(&self) -> impl Iterator<Item = Arg> + use<> {
        let named = |long: &'static str| Arg::new(long).long(long).action(ArgAction::SetTrue);
        let mut names = self.names.split(' ');
        let short = names.clone().find(|name| name.len() == 2).and_then(|it| it.chars().last());
        let arg = names.find_map(|name| name.strip_prefix("--")).map(|long| {
            let undoing = self.opposite().map(|name| format!(" [undone by {name}]"));
            let help = format!("{}{}", self.help, undoing.unwrap_or_default());
            let arg = named(long).short(short).help(help);
            let Action::Take(value, _) = self.action else { return arg };
            let hint = match value {
                "FILE" => ValueHint::FilePath,
                "PROGRAM" => ValueHint::CommandName,
                _ => ValueHint::Other,
            };
            arg.action(ArgAction::Append).value_name(value).value_hint(hint)
        });
        let opposite = self.opposite().map(|name| named(name.trim_start_matches('-')).hide(true));
        arg.into_iter().chain(opposite)
    }
}

fn describe(command: Command) -> Command {
    let pattern = Arg::new("PATTERN").help("A regex, in the syntax of ripgrep");
    let paths = Arg::new("PATH").num_args(0..).value_hint(ValueHint::AnyPath);
    let paths = paths.help("A file, a folder, or - for standard input");
    let flags = FLAGS.iter().flat_map(|&(heading, flags)| {
        let listed = flags.iter().filter(|flag| !flag.help.is_empty());
        listed.flat_map(Flag::describe).map(move |arg| arg.help_heading(heading))
    });
    let usage = "fathom grep [OPTIONS] PATTERN [PATH]...";
    command.override_usage(usage).args([pattern, paths]).args(flags)
}

impl clap::Args for Options {
    fn augment_args(command: Command) -> Command {
        describe(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Options::augment_args(command)
    }
}

/// [`read`] takes every command line that names `grep` in the right place.
impl clap::FromArgMatches for Options {
    fn from_arg_matches(_: &ArgMatches) -> Result<Options, clap::Error> {
        Err(clap::Error::raw(ErrorKind::InvalidSubcommand, "put `grep` right after `fathom`\n"))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Options::from_arg_matches(matches).map(drop)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_share_a_name() {
        let names = all_flags().flat_map(|flag| flag.names.split(' '));
        let mut names: Vec<&str> = names.filter(|&name| name != "|").collect();
        names.sort_unstable();
        assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
    }

    #[test]
    fn the_options_of_all_commands_are_known() {
        let command = <Common as clap::Args>::augment_args(Command::new("fathom"));
        let names = command.get_arguments().map(|arg| format!("--{}", arg.get_long().unwrap()));
        assert_eq!(Vec::from_iter(names), COMMON);
    }
}
