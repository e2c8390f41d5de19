//! Runs a program: without a shell or input, in a known environment, and within limits.

use std::ffi::OsString;
use std::io;
use std::process::Command;
use std::time::{Duration, Instant};

use fathom_error::CancellationToken;

use crate::process::{self, Failure, Limits, Output};
use crate::{Error, Feed, Result};

/// What programs need to find themselves, and the operator's own credentials.
const INHERITED: [&str; 10] = [
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "TMPDIR",
    "SSH_AUTH_SOCK",
    "KRB5CCNAME",
    "SystemRoot",
    "USERPROFILE",
    "APPDATA",
];

const FIXED: [(&str, &str); 2] =
    [("LC_ALL", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }), ("TZ", "UTC")];

/// Who waits for a program, which decides how much it may cost.
#[derive(Clone, Copy)]
pub(super) enum Caller<'a> {
    Reader,
    /// A reader who gives up when this says so.
    Request(&'a CancellationToken),
    Update(&'a dyn Feed),
}

impl Caller<'_> {
    fn limits(self) -> Limits {
        let cancellation = match self {
            Caller::Reader => CancellationToken::default(),
            Caller::Request(cancellation) => cancellation.clone(),
            Caller::Update(feed) => feed.cancellation().clone(),
        };
        let (seconds, bytes) = match self {
            Caller::Reader | Caller::Request(_) => (60, 256 << 20),
            Caller::Update(_) => (30 * 60, 512 << 20),
        };
        Limits { started: Instant::now(), time: Duration::from_secs(seconds), bytes, cancellation }
    }
}

/// A program with the arguments and variables given so far.
#[derive(Clone)]
pub(super) struct Program {
    name: String,
    arguments: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
}

impl Program {
    pub(super) fn new(name: &str) -> Program {
        let variables = FIXED.map(|(name, value)| (name, value.into())).to_vec();
        Program { name: name.to_owned(), arguments: Vec::new(), variables }.inherit(&INHERITED)
    }

    pub(super) fn set(mut self, variable: &'static str, value: &str) -> Program {
        self.variables.push((variable, value.into()));
        self
    }

    /// Passes on these of our own variables. Any other is withheld.
    pub(super) fn inherit(mut self, variables: &[&'static str]) -> Program {
        let known = variables.iter().filter_map(|&name| Some((name, std::env::var_os(name)?)));
        self.variables.extend(known);
        self
    }

    /// A copy with further arguments.
    pub(super) fn with(&self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Program {
        let mut program = self.clone();
        program.arguments.extend(arguments.into_iter().map(Into::into));
        program
    }

    pub(super) fn text(&self, caller: Caller) -> Result<String> {
        self.bytes(caller).map(super::text::decode_lines)
    }

    pub(super) fn bytes(&self, caller: Caller) -> Result<Vec<u8>> {
        self.output(caller).map(|output| output.bytes)
    }

    pub(super) fn output(&self, caller: Caller) -> Result<Output> {
        #[cfg(feature = "replay")]
        if let Some(bytes) = super::replay::answer(&self.arguments) {
            let bytes = bytes.ok_or_else(|| self.failure("it has no more to say"))?;
            return Ok(Output { bytes, complaint: String::new() });
        }
        // Programs look for settings where they start, so they start in an empty folder.
        let folder = tempfile::tempdir().map_err(|error| self.failure(error))?;
        let mut command = Command::new(&self.name);
        command.args(&self.arguments).current_dir(&folder);
        command.env_clear().envs(self.variables.iter().cloned());
        let outcome = process::run(&mut command, &caller.limits(), &[]);
        outcome.map_err(|failure| match failure {
            Failure::NotStarted(error) if error.kind() == io::ErrorKind::NotFound => {
                Error::MissingProgram(self.name.clone())
            }
            Failure::Stopped => Error::Stopped,
            failure => self.failure(failure),
        })
    }

    pub(super) fn failure(&self, message: impl ToString) -> Error {
        Error::Program { program: self.name.clone(), message: message.to_string() }
    }

    /// The error for output that is not in the format asked for.
    pub(super) fn garbled(&self) -> Error {
        self.failure("its output was not understood")
    }
}

/// For `map_err`: where the program failed saying one of `signs`, `meaning` is what went wrong.
pub(super) fn if_said(signs: &[&str], meaning: Error) -> impl FnOnce(Error) -> Error {
    move |error| match &error {
        Error::Program { message, .. } if signs.iter().any(|sign| message.contains(sign)) => {
            meaning
        }
        _ => error,
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn script(text: &str) -> Program {
        Program::new("sh").with(["-c", text])
    }

    #[test]
    fn a_missing_program_is_named() {
        let error = Program::new("fathom-has-no-such-program").bytes(Caller::Reader).unwrap_err();
        assert!(
            matches!(error, Error::MissingProgram(name) if name == "fathom-has-no-such-program")
        );
    }

    #[test]
    fn a_program_gets_no_input_an_empty_folder_and_few_variables() {
        let program = script(r#"cat; ls -A; echo "$TZ ${CARGO_PKG_NAME-withheld} $0""#);
        assert_eq!(program.with(["$(a) *"]).text(Caller::Reader).unwrap(), "UTC withheld $(a) *\n");
    }

    #[test]
    fn a_failure_names_the_program() {
        let error = script("echo no luck >&2; exit 3").bytes(Caller::Reader).unwrap_err();
        assert_eq!(error.to_string(), "`sh` failed: no luck");
    }

    #[test]
    fn a_stopped_program_is_gone_and_reaped() {
        let note = tempfile::NamedTempFile::new().unwrap();
        let id = || std::fs::read_to_string(&note).unwrap();
        let program = script(r#"echo $$ > "$0"; exec sleep 600"#).with([note.path()]);
        let file = note.path().to_owned();
        let has_started = move || std::fs::read_to_string(&file).unwrap().ends_with('\n');
        let cancellation = CancellationToken::when(has_started);
        let outcome = program.output(Caller::Request(&cancellation));
        assert!(matches!(outcome, Err(Error::Stopped)));
        // Signal 0 only asks whether the process exists, which a zombie does.
        assert!(script(r#"kill -0 "$0""#).with([id().trim()]).bytes(Caller::Reader).is_err());
    }
}
