//! Holds the history cache, log and blame against the git program, on any repository.
//!
//! ```text
//! cargo bench -p fathom-vcs --bench against_git -- REPOSITORY [SEED [COUNT [ANSWERS]]]
//! ```
//!
//! It builds a cache in a temporary folder, draws COUNT files (200) of HEAD with SEED (1), and
//! prints how far the answers agree and how long they take. Git needs seconds for a file, so its
//! answers and times are kept in the folder ANSWERS, if one is given, for the next run. A larger
//! COUNT draws the same files first. Give absolute paths.
//!
//! `git log --follow` lists no merges, so logs are compared without them. The build is timed in
//! CPU seconds and the rest by the clock, so use a quiet machine. It reads Linux's `/proc`.

#[path = "../tests/git/oracle.rs"]
mod oracle;

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use fathom_vcs::{Options, Repository, System};
use serde::{Deserialize, Serialize};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let location = arguments.next().ok_or("usage: REPOSITORY [SEED [COUNT [ANSWERS]]]")?;
    let seed = arguments.next().map_or(Ok(1), |seed| seed.parse())?;
    let count = arguments.next().map_or(Ok(200), |count| count.parse())?;
    let git = Git { location: location.into(), answers: arguments.next().map(PathBuf::from) };

    let cache = tempfile::tempdir()?;
    let repository =
        Repository::open(System::Git, &git.location, cache.path(), &Options::default())?;
    build(&repository, &git, cache.path())?;

    let head = repository.resolve("", "HEAD")?;
    let listing = git.ask(&["ls-tree", "-r", "-z", &head])?.output;
    let blobs = listing.split_terminator('\0').filter(|entry| entry.contains(" blob "));
    let mut files: Vec<_> = blobs.filter_map(|entry| Some(entry.split_once('\t')?.1)).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut files);
    // A binary file has no blame, and a partial clone may lack a large one.
    let is_text = |path: &&str| {
        repository.read(path, None).is_ok_and(|bytes| fathom_text::decode(&bytes).is_some())
    };
    let files: Vec<_> = files.into_iter().filter(is_text).take(count).collect();
    logs(&repository, &git, &head, &files)?;
    blames(&repository, &git, &head, &files)
}

fn build(repository: &Repository, git: &Git, cache: &Path) -> Result<()> {
    let update = || repository.update(&[], &|_| (), &Default::default());
    let before = cpu_seconds(Whose::Own)?;
    let (commits, seconds) = timed(update)?;
    let cpu = cpu_seconds(Whose::Own)? - before;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    let peak = peak.trim_end_matches("kB").trim().parse::<u64>()? >> 10;
    let size: u64 =
        fs::read_dir(cache)?.map(|file| Ok(file?.metadata()?.len())).sum::<Result<_>>()?;
    let gits = git.ask(&["log", "--name-status", &repository.resolve("", "HEAD")?])?.cpu;

    println!(
        "build: {commits} commits in {seconds:.1} s, peak {peak} MiB, cache {} MiB",
        size >> 20
    );
    println!("  {cpu:.2} CPU s, {:.2} times git log --name-status ({gits:.2})", cpu / gits);
    println!("  with nothing new: {:.2} ms", timed(update)?.1 * 1e3);
    Ok(())
}

fn logs(repository: &Repository, git: &Git, head: &str, files: &[&str]) -> Result<()> {
    let (mut times, mut equal) = (Vec::new(), 0);
    for path in files {
        let answer = git.ask(&[&oracle::FOLLOW[..], &[head, "--", path]].concat())?;
        let page = || repository.steps(path, None)?.page(0..100);
        times.push([answer.seconds, timed(page)?.1, timed(page)?.1]);
        let log = repository.steps(path, None)?.page(0..usize::MAX)?;
        let commits = log.entries.iter().map(|entry| &entry.commit);
        let ids = commits.filter(|commit| commit.parents.len() < 2).map(|commit| &commit.id);
        if ids.eq(answer.output.lines()) {
            equal += 1;
        } else {
            eprintln!("the log of {path} differs");
        }
    }
    println!("log: {equal} of {} files as git log --follow", files.len());
    report(&times);
    Ok(())
}

fn blames(repository: &Repository, git: &Git, head: &str, files: &[&str]) -> Result<()> {
    let mut options = oracle::BLAME.to_vec();
    if git.location.join(".git-blame-ignore-revs").is_file() {
        options.push("--ignore-revs-file=.git-blame-ignore-revs");
    }
    let (mut times, mut equal, mut total) = (Vec::new(), 0, 0);
    for path in files {
        let answer = git.ask(&[&options[..], &[head, "--", path]].concat())?;
        let blame = || repository.blame(path, None);
        let (ours, first) = timed(blame)?;
        times.push([answer.seconds, first, timed(blame)?.1]);
        let (ours, gits) = (oracle::rows_of(&ours), oracle::rows_of_git(&answer.output));
        let same = ours.iter().zip(&gits).filter(|(ours, gits)| ours.commit == gits.commit).count();
        if same < gits.len() {
            eprintln!(
                "the blame of {path} differs in {} of {} lines",
                gits.len() - same,
                gits.len()
            );
        }
        (equal, total) = (equal + same, total + gits.len());
    }
    let share = 100.0 * equal as f64 / total as f64;
    println!("blame: {equal} of {total} lines as git blame ({share:.3}%)");
    report(&times);
    Ok(())
}

/// `times` has the seconds of git, of our first answer and of a repeated one, for each file.
fn report(times: &[[f64; 3]]) {
    let sum = |column: usize| times.iter().map(|row| row[column]).sum::<f64>();
    for (column, label) in ["git", "first", "repeated"].into_iter().enumerate() {
        let mut own: Vec<_> = times.iter().map(|row| row[column] * 1e3).collect();
        own.sort_by(f64::total_cmp);
        let (Some(median), Some(most)) = (own.get(own.len() / 2), own.last()) else { return };
        print!("  {label:<8} median {median:8.2} ms, slowest {most:8.2} ms");
        if column > 0 {
            let least = times.iter().map(|row| row[0] / row[column]).fold(f64::MAX, f64::min);
            print!(
                "; {:.1} times as fast as git in all, {least:.1} at worst",
                sum(0) / sum(column)
            );
        }
        println!();
    }
}

struct Git {
    location: PathBuf,
    answers: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Answer {
    output: String,
    seconds: f64,
    cpu: f64,
}

impl Git {
    /// Runs git, or recalls what it said. `arguments` must name commits by their ids.
    fn ask(&self, arguments: &[&str]) -> Result<Answer> {
        let name = blake3::hash(arguments.join("\0").as_bytes()).to_string();
        let kept = self.answers.as_ref().map(|folder| folder.join(name));
        if let Some(Ok(json)) = kept.as_ref().map(fs::read) {
            return Ok(serde_json::from_slice(&json)?);
        }
        let mut command = Command::new("git");
        command.arg("--literal-pathspecs").args(arguments).current_dir(&self.location);
        let before = cpu_seconds(Whose::Children)?;
        let (output, seconds) = timed(|| command.env("GIT_NO_LAZY_FETCH", "1").output())?;
        if !output.status.success() {
            return Err(format!("git {arguments:?}: {}", output.stderr.escape_ascii()).into());
        }
        let cpu = cpu_seconds(Whose::Children)? - before;
        let answer =
            Answer { output: String::from_utf8_lossy(&output.stdout).into(), seconds, cpu };
        if let (Some(folder), Some(file)) = (&self.answers, kept) {
            fs::create_dir_all(folder)?;
            fs::write(file, serde_json::to_vec(&answer)?)?;
        }
        Ok(answer)
    }
}

fn timed<T, E>(
    work: impl FnOnce() -> std::result::Result<T, E>,
) -> std::result::Result<(T, f64), E> {
    let start = Instant::now();
    work().map(|outcome| (outcome, start.elapsed().as_secs_f64()))
}

/// The values say how many fields lie between a process's name and its times in `stat`.
enum Whose {
    Own = 11,
    Children = 13,
}

fn cpu_seconds(whose: Whose) -> Result<f64> {
    const TICKS_PER_SECOND: f64 = 100.0;
    let stat = fs::read_to_string("/proc/self/stat")?;
    let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    let user_and_system =
        fields.skip(whose as usize).take(2).map(|ticks| Ok(ticks.parse::<f64>()?));
    Ok(user_and_system.sum::<Result<f64>>()? / TICKS_PER_SECOND)
}
