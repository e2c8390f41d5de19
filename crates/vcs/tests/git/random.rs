//! Random histories with merges, renames, copies and reverts, against git.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;
use fathom_vcs::{ChangeKind, Repository};

use crate::checkout::{Checkout, open, rows, update};
use crate::oracle;

const COMMITS: usize = 60;
const FOLDERS: [&str; 4] = ["a", "a/b", "c", "d"];

type Files = BTreeMap<String, Vec<String>>;

struct Generator {
    random: Rng,
    /// Makes every name and line unique, so that there is one right diff.
    serial: usize,
    trees: Vec<Files>,
    script: String,
}

impl Generator {
    fn line(&mut self) -> String {
        self.serial += 1;
        format!("line {}{}\n", self.serial, ".".repeat(self.random.usize(..40)))
    }

    fn path(&mut self) -> String {
        self.serial += 1;
        format!("{}/f{}", self.random.choice(FOLDERS).unwrap(), self.serial)
    }

    fn edited(&mut self, mut lines: Vec<String>) -> Vec<String> {
        let start = self.random.usize(..lines.len());
        let end = start + self.random.usize(..2);
        lines.splice(
            start..end,
            (0..self.random.usize(1..3)).map(|_| self.line()).collect::<Vec<_>>(),
        );
        lines
    }

    fn change(&mut self, files: &mut Files) {
        let chosen = self.random.choice(files.clone()).filter(|_| self.random.u8(..10) > 0);
        let Some((path, lines)) = chosen else {
            files.insert(self.path(), (0..8).map(|_| self.line()).collect());
            return;
        };
        match self.random.u8(..16) {
            0 => files.remove(&path),
            1 => files.remove(&path).and_then(|lines| files.insert(self.path(), lines)),
            2 => {
                files.remove(&path).and_then(|lines| files.insert(self.path(), self.edited(lines)))
            }
            3 => files.insert(self.path(), self.edited(lines)),
            4..7 => {
                let earlier = self.random.choice(&self.trees).and_then(|tree| tree.get(&path));
                files.insert(path, earlier.cloned().unwrap_or(lines))
            }
            _ => files.insert(path, self.edited(lines)),
        };
    }

    /// Each file is taken from some parent, and may be changed on the way.
    fn merged(&mut self, parents: &[usize]) -> Files {
        let mut files = Files::new();
        for (path, _) in parents.iter().flat_map(|&it| self.trees[it].clone()).collect::<Files>() {
            let parent = *self.random.choice(parents).unwrap();
            if let Some(lines) = self.trees[parent].get(&path).cloned() {
                files.insert(
                    path,
                    if self.random.u8(..5) == 0 { self.edited(lines) } else { lines },
                );
            }
        }
        files
    }

    fn commit(&mut self) {
        let number = self.trees.len();
        let count = number.min(*self.random.choice(&[1, 1, 1, 1, 1, 1, 2, 2, 3]).unwrap());
        let mut parents: Vec<_> = (number.saturating_sub(4)..number).collect();
        self.random.shuffle(&mut parents);
        parents.truncate(count);
        let mut files = parents.first().map(|&it| self.trees[it].clone()).unwrap_or_default();
        match count {
            0 | 1 => (0..3).for_each(|_| self.change(&mut files)),
            _ => files = self.merged(&parents),
        }

        // Clocks disagree, and some commits share a second.
        let time = 1_700_000_000 + number + self.random.usize(..3);
        let script = &mut self.script;
        writeln!(script, "commit refs/heads/c{number}").unwrap();
        writeln!(script, "committer A <a@example.org> {time} +0000\ndata <<.\n{number}\n.")
            .unwrap();
        for (index, parent) in parents.iter().enumerate() {
            writeln!(script, "{} refs/heads/c{parent}", ["from", "merge"][index.min(1)]).unwrap();
        }
        script.push_str("deleteall\n");
        for (path, lines) in &files {
            writeln!(script, "M 644 inline {path}\ndata <<.\n{}.", lines.concat()).unwrap();
        }
        self.trees.push(files);
    }
}

fn ids(repository: &Repository, path: &str, with_merges: bool) -> String {
    let entries =
        repository.steps(path, None).unwrap().page(0..usize::MAX).unwrap().entries.into_iter();
    let shown = entries.filter(|entry| with_merges || entry.commit.parents.len() < 2);
    shown.map(|entry| entry.commit.id).collect::<Vec<_>>().join("\n")
}

/// Every commit with its changes, as `git log --name-status` prints them.
fn name_status(repository: &Repository) -> Vec<String> {
    let mut lines = Vec::new();
    for id in ids(repository, "", false).lines() {
        lines.push(id.to_owned());
        lines.extend(repository.changes(id).unwrap().iter().map(|change| match &change.kind {
            ChangeKind::Added => format!("A\t{}", change.path),
            ChangeKind::Modified => format!("M\t{}", change.path),
            ChangeKind::Deleted => format!("D\t{}", change.path),
            ChangeKind::Renamed { from } => format!("R\t{from}\t{}", change.path),
        }));
    }
    lines
}

fn check(seed: u64) {
    let random = Rng::with_seed(seed);
    let mut generator = Generator { random, serial: 0, trees: Vec::new(), script: String::new() };
    (0..COMMITS).for_each(|_| generator.commit());
    let checkout = Checkout::new();
    checkout.git_with_input(&["fast-import"], generator.script.as_bytes());

    // HEAD jumps about, as it does with pulls and force-pushes.
    let incremental = checkout.open();
    for head in (0..8).map(|step| generator.random.usize(..=step * 8)).chain([COMMITS - 1]) {
        checkout.write(".git/HEAD", format!("ref: refs/heads/c{head}\n"));
        update(&incremental);
    }
    let fresh = open(&checkout.folder, &checkout.beside("fresh"));
    update(&fresh);
    let both = [&fresh, &incremental];

    let listed = checkout.git(&["log", "--no-merges", "--name-status", "--format=%H"]);
    let without_score = |line: &str| match line.strip_prefix('R') {
        Some(rest) => format!("R{}", &rest[3..]),
        None => line.to_owned(),
    };
    let listed: Vec<_> =
        listed.lines().filter(|line| !line.is_empty()).map(without_score).collect();
    both.iter().for_each(|it| assert_eq!(name_status(it), listed, "seed {seed}"));
    for folder in FOLDERS {
        let expected = checkout.git(&["log", "--topo-order", "--format=%H", "--", folder]);
        let sorted =
            |log: &str| log.lines().map(str::to_owned).collect::<std::collections::BTreeSet<_>>();
        assert_eq!(sorted(&ids(&fresh, folder, true)), sorted(&expected), "seed {seed}, {folder}");
        assert_eq!(ids(&incremental, folder, true), ids(&fresh, folder, true));
    }
    for path in generator.trees[COMMITS - 1].keys() {
        let log = checkout.git(&[&oracle::FOLLOW[..], &["--", path]].concat());
        let blame = checkout.blame(path, &["HEAD"]);
        for repository in both {
            assert_eq!(ids(repository, path, false), log, "seed {seed}, {path}");
            assert_eq!(rows(repository, path), blame, "seed {seed}, {path}");
        }
        assert_eq!(ids(&incremental, path, true), ids(&fresh, path, true));
    }
}

#[test]
fn logs_and_blames_are_gits_and_do_not_depend_on_the_updates() {
    (0..6).for_each(check);
}
