//! Runs a program without input and within limits. If it is cut short, so is all that it started.

#[cfg(unix)]
mod group;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use fathom_error::CancellationToken;

use crate::address::redact;

/// Otherwise ssh asks its questions on the terminal, whatever its input is.
const NO_PROMPTS: [(&str, &str); 2] = [("SSH_ASKPASS", "false"), ("SSH_ASKPASS_REQUIRE", "force")];

/// How much is kept of each end of a long complaint.
const KEPT_CHARS: usize = 500;
/// How much is read of each end. It is far more, so that a secret cut in two is not kept.
const READ_BYTES: u64 = 64 << 10;

/// What ends a program early. Several runs may share the time.
#[derive(Clone)]
pub struct Limits {
    pub started: Instant,
    pub time: Duration,
    /// How much it may write to each of its outputs.
    pub bytes: u64,
    pub cancellation: CancellationToken,
}

/// What a program that succeeded wrote.
pub struct Output {
    pub bytes: Vec<u8>,
    /// Its standard error on one line, without secrets.
    pub complaint: String,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    NotStarted(io::Error),
    #[error("it was stopped")]
    Stopped,
    #[error("it took over {} s", .0.as_secs())]
    TooSlow(Duration),
    #[error("it wrote over {} MiB", .0 >> 20)]
    TooLarge(u64),
    /// It failed, and said why.
    #[error("{0}")]
    Complaint(String),
    /// It failed without a word.
    #[error("{0}")]
    Status(ExitStatus),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Limits {
    /// Lets a moment pass, or says why the waiting must end.
    pub fn pause(&self) -> Result<(), Failure> {
        let waited = self.started.elapsed();
        if self.cancellation.is_cancelled() {
            return Err(Failure::Stopped);
        } else if waited > self.time {
            return Err(Failure::TooSlow(self.time));
        }
        let (shortest, longest) = (Duration::from_micros(500), Duration::from_millis(20));
        std::thread::sleep((waited / 16).clamp(shortest, longest));
        Ok(())
    }
}

/// A complaint holds none of `secrets`, nor the credentials of any URL.
pub fn run(command: &mut Command, limits: &Limits, secrets: &[String]) -> Result<Output, Failure> {
    // Unlike a pipe, a file needs no thread, and a lingering grandchild cannot hold it up.
    let (mut output, mut errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.envs(NO_PROMPTS).stdin(Stdio::null());
    command.stdout(output.try_clone()?).stderr(errors.try_clone()?);
    #[cfg(unix)]
    let group = group::Group::around(command)?;
    let mut child = command.spawn().map_err(Failure::NotStarted)?;
    let status = wait(&mut child, [&output, &errors], limits).inspect_err(|_| {
        #[cfg(unix)]
        group.end(&mut child);
        let _ = (child.kill(), child.wait());
    })?;

    let complaint = complaint(&mut errors, secrets)?;
    if !status.success() {
        return Err(match complaint.is_empty() {
            true => Failure::Status(status),
            false => Failure::Complaint(complaint),
        });
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(limits.bytes).read_to_end(&mut bytes)?;
    Ok(Output { bytes, complaint })
}

fn wait(child: &mut Child, outputs: [&File; 2], limits: &Limits) -> Result<ExitStatus, Failure> {
    loop {
        let status = child.try_wait()?;
        if outputs.iter().any(|file| file.metadata().is_ok_and(|it| it.len() > limits.bytes)) {
            return Err(Failure::TooLarge(limits.bytes));
        }
        match status {
            Some(status) => return Ok(status),
            None => limits.pause()?,
        }
    }
}

fn complaint(errors: &mut File, secrets: &[String]) -> io::Result<String> {
    let mut bytes = Vec::new();
    let last_part = errors.metadata()?.len().saturating_sub(READ_BYTES).max(READ_BYTES);
    for start in [0, last_part] {
        errors.seek(SeekFrom::Start(start))?;
        errors.take(READ_BYTES).read_to_end(&mut bytes)?;
    }
    let text = redact(&String::from_utf8_lossy(&bytes), secrets);
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut chars: Vec<char> = line.chars().filter(|c| !c.is_control()).collect();
    if chars.len() > 2 * KEPT_CHARS {
        chars.splice(KEPT_CHARS..chars.len() - KEPT_CHARS, ['…']);
    }
    Ok(chars.into_iter().collect())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;

    use super::*;

    fn small() -> Limits {
        let time = Duration::from_secs(600);
        Limits {
            started: Instant::now(),
            time,
            bytes: 1 << 20,
            cancellation: CancellationToken::default(),
        }
    }

    fn failure(script: &str, limits: &Limits) -> String {
        run(Command::new("sh").args(["-c", script]), limits, &[]).err().unwrap().to_string()
    }

    #[test]
    fn a_failure_carries_both_ends_of_the_complaint_on_one_line() {
        assert_eq!(failure("echo no >&2; echo luck >&2; exit 3", &small()), "no luck");
        assert_eq!(failure("exit 3", &small()), "exit status: 3");
        let long = failure("seq 100000 >&2; echo at x://token@h/ >&2; exit 3", &small());
        assert!(long.starts_with("1 2 3 ") && long.ends_with(" 100000 at x://h/"), "{long}");
        assert_eq!(long.chars().count(), 2 * KEPT_CHARS + 1);
    }

    #[test]
    fn limits_end_a_program() {
        assert_eq!(failure("yes", &small()), "it wrote over 1 MiB");
        let instant = Limits { time: Duration::ZERO, ..small() };
        assert_eq!(failure("sleep 600", &instant), "it took over 0 s");
    }

    #[test]
    fn what_a_stopped_program_started_ends_with_it() {
        let folder = tempfile::tempdir().unwrap();
        let fifo = folder.path().join("fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        let mut command = Command::new("sh");
        let script = "(trap '' TERM; touch ready; exec sleep 86400) > fifo & wait";
        command.args(["-c", script]).current_dir(&folder);

        // Reading ends once no process has the FIFO open.
        let reader = std::thread::spawn(move || fs::read(fifo).unwrap());
        let ready = folder.path().join("ready");
        let cancellation = CancellationToken::when(move || ready.exists());
        let outcome = run(&mut command, &Limits { cancellation, ..small() }, &[]);
        assert!(matches!(outcome, Err(Failure::Stopped)));
        assert_eq!(reader.join().unwrap(), b"");
    }
}
