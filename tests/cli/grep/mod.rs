//! `fathom grep`, beside a real `rg`. The cases are those on which ripgrep 13 and later agree.

mod changes;
mod flags;
mod stored;

use std::fs;
use std::ops::Deref;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::git;
use crate::sandbox::{Run, Sandbox};

/// More files than are walked by one thread.
const MANY: usize = 1001;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Unindexed,
    /// In the cache folder, and so brought up to date.
    Cached,
    Named,
    /// Named, and with [`MANY`] more files.
    NamedAndLarge,
}

const WAYS: [Way; 4] = [Way::Unindexed, Way::Cached, Way::Named, Way::NamedAndLarge];

struct Tree {
    sandbox: Sandbox,
    way: Way,
}

impl Deref for Tree {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

/// Many chunks, with a needle on a few lines: the first, the last, and some that are neighbours.
fn long_text(line_end: &str) -> String {
    let line = |number: usize| match number {
        0 | 700 | 701 | 704 | 2200 | 2999 => format!("int needle_{number} = find(Needle, 1);"),
        _ => format!("int filler_{number} = {};", number.wrapping_mul(2_654_435_761) % 1_000_003),
    };
    Vec::from_iter((0..3000).map(line)).join(line_end)
}

impl Tree {
    /// A repository with a needle in every kind of file that an index treats differently.
    fn awkward(way: Way) -> Tree {
        let sandbox = Sandbox::new(&[
            ("src/a.c", "int needle(void);\nint Needle;\n  a->needle = needles + 1;\n"),
            ("src/a.h", "#define NEEDLE needle\n"),
            ("src/none.c", "int thread;\n"),
            ("src/deep/er/b.py", "def needle():\n    return 'x\\nneedle'\n"),
            ("src/.ignore", "skipped.c\n!wanted.log\n"),
            ("src/skipped.c", "needle\n"),
            ("src/wanted.log", "needle\n"),
            ("notes.txt", "größe needle 缓存失效\nGRÖSSE\n"),
            ("decomposed.txt", "cafe\u{301} needle\u{301}\n"),
            ("marked.txt", "\u{feff}needle first\n"),
            ("page.1", ".TH PAGE 1\n.B needle\n\\fIneedle\\fR\n"),
            ("empty.txt", ""),
            (".hidden/c.c", "needle\n"),
            (".rgignore", "/tool/\n"),
            ("tool/d.c", "needle\n"),
            ("tracked.log", "needle\n"),
            ("excluded/e.c", "needle\n"),
        ]);
        let long = long_text("\n");
        sandbox.write("src/long.c", &long);
        sandbox.write("src/windows.c", long_text("\r\n") + "\r\n");
        sandbox.write("returns.c", long.replacen('\n', "\r", 500));
        sandbox.write("stray.c", long.replacen("filler_9 ", "\0 ", 1));
        sandbox.write("latin.txt", b"temp\xe9rature d\xe9j\xe0 needle\n");
        let wide = "\u{feff}wide needle\n".encode_utf16().flat_map(u16::to_le_bytes);
        sandbox.write("wide.txt", Vec::from_iter(wide));
        sandbox.write("image.bin", b"\0\x01\x02\x03\0\0needle\0");
        let root = sandbox.source();
        symlink("src/deep", root.join("link")).unwrap();
        git::commit(&root, "Start");

        sandbox.write(".gitignore", "*.log\n/build/\n");
        for untracked in ["build/sub/f.c", "build/.g.c", "src/run.log", "id_rsa", "src/new.c"] {
            sandbox.write(untracked, "needle\n");
        }
        if cfg!(target_os = "linux") {
            let name = std::ffi::OsStr::from_bytes(b"caf\xe9.c");
            fs::write(root.join("src").join(name), "needle\n").unwrap();
        }
        Tree::of(sandbox, way, "--exclude excluded")
    }

    fn of(sandbox: Sandbox, way: Way, flags: &str) -> Tree {
        let tree = Tree { sandbox, way };
        if way == Way::NamedAndLarge {
            (0..MANY).for_each(|number| tree.write(&format!("src/many/{number}.x"), "other\n"));
        }
        tree.write("last.x", "written last\n");
        // A file is always read until an update has met it some moments after it was written.
        let is_settled =
            || tree.grep("", "--stats -g last.x absent").stdout.contains("\n0 files s");
        while way != Way::Unindexed && {
            Run::of(&mut tree.command_at("", &format!("index . --no-history {flags}"))).succeeded();
            !is_settled()
        } {}
        tree
    }

    /// The program in `folder` of the source, with `line` split at spaces.
    fn command_at(&self, folder: &str, line: &str) -> Command {
        let mut command = self.command(&Vec::from_iter(line.split_whitespace()));
        if matches!(self.way, Way::Unindexed | Way::Cached) {
            command.env_remove("FATHOM_DATA");
        }
        command.env("FATHOM_NO_WATCH", "1").envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
        command.current_dir(self.source().join(folder));
        command
    }

    fn grep(&self, folder: &str, line: &str) -> Run {
        Run::of(&mut self.command_at(folder, &format!("grep {line}")))
    }

    #[track_caller]
    fn assert_like_ripgrep(&self, folder: &str, line: &str) {
        let mut ours = self.command_at(folder, &format!("grep {line}"));
        assert_like_ripgrep(&mut ours, line, self.way);
    }
}

/// Compares with what `rg` prints for `line` in the same folder: in order, if one is asked for.
#[track_caller]
fn assert_like_ripgrep(ours: &mut Command, line: &str, case: impl std::fmt::Debug) {
    let mut theirs = Command::new("rg");
    theirs.args(line.split_whitespace()).current_dir(ours.get_current_dir().unwrap()).env_clear();
    theirs.envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
    theirs.envs(std::env::var_os("PATH").map(|it| ("PATH", it)));
    let [ours, theirs] = [ours, &mut theirs].map(|command| {
        let output = command.output().unwrap();
        let lines = output.stdout.split_inclusive(|&byte| byte == b'\n' || byte == 0);
        let mut lines = Vec::from_iter(lines.map(|line| line.escape_ascii().to_string()));
        if !line.contains("--sort") {
            lines.sort();
        }
        (output.status.code(), lines, output.stderr.is_empty())
    });
    assert_eq!(ours, theirs, "{line} ({case:?})");
}

#[test]
fn the_same_files_count_whatever_the_index_holds() {
    let lines = [
        "-c needle",
        "-l needle . src/deep",
        "-l needle link",
        "-l needle build tool excluded .hidden",
        "-c needle src/skipped.c image.bin src",
        "-l --hidden needle",
        "-l -u needle",
        "-l -uuu -g !.git needle",
        "-l --no-ignore-vcs needle",
        "-l --no-ignore-dot needle src",
        "-l -L needle",
        "-l -g *.log needle",
        "-l -g !src/deep -t c -t py needle",
        "-l -T c --iglob !*.TXT needle",
        "-l --max-depth 2 -u needle",
        "-l --max-filesize 1K needle",
        "-c -a needle",
        "-l -t rust needle",
        "-l needle missing src",
        "-q needle missing src",
        "--files",
        "--files-without-match needle src",
        "absent",
    ];
    for tree in WAYS.map(Tree::awkward) {
        lines.iter().for_each(|line| tree.assert_like_ripgrep("", line));
        tree.assert_like_ripgrep("src", "-l needle");
        tree.assert_like_ripgrep("src", "-l --no-ignore-parent needle");
        tree.assert_like_ripgrep("build/sub", "-l needle");
        tree.assert_like_ripgrep("..", "-l needle app/src/deep");
    }
}

#[test]
fn the_same_lines_are_printed_in_the_same_form() {
    let lines = [
        "-n needle",
        "-n -i NEEDLE_7",
        "-n -S needle_7",
        "-n -S Needle,",
        "-n -w needle",
        "-n -x needle",
        "-n -F a->needle",
        "-n -e needle_2200 -e thread",
        r"-n nee\w*_2\d+",
        r"-n find\(\w+,\s1\);$",
        r"-n --crlf 1\);$ src",
        r"-n -r [$1] (\w+)e\sneedle",
        r"-c ^\w+$",
        "-n cafe",
        "-n -i größe",
        "-n 存失",
        r"-n (?-u)d\xe9j",
        "-n -E latin1 déjà",
        r"-n fIneedle",
        r"-n -U filler_699.*\n.*needle",
        "-n -v filler src/deep src/long.c",
        "-o -b needle_7",
        "--count-matches -i needle",
        "--vimgrep eedle",
        "-n -m2 -r [$0] needle",
        "-l -0 needle",
        "-M 20 --column needle",
        "--trim needle src",
        "--sort path -n -C2 needle_",
        "--sort path -n -A400 -B900 needle_2200",
        "--sortr path -A1 --context-separator == needle_70",
        "--sort path --color always --heading -n needle",
        "--passthru -n thread src/a.c src/none.c",
    ];
    for tree in [Way::Unindexed, Way::Cached].map(Tree::awkward) {
        lines.iter().for_each(|line| tree.assert_like_ripgrep("", line));
    }
}

#[test]
fn context_is_whole_on_both_sides_of_every_cut_between_chunks() {
    let sandbox = Sandbox::new(&[("long.c", &long_text("\n"))]);
    let tree = Tree::of(sandbox, Way::Cached, "");
    // A chunk has a few hundred lines, so some of these lie within the context of a cut.
    for number in (1000..1800).step_by(50) {
        tree.assert_like_ripgrep("", &format!("--sort path -n -C30 filler_{number}"));
    }
}

#[test]
fn the_index_spares_it_most_files_and_most_of_a_long_one() {
    for way in [Way::Cached, Way::Named, Way::NamedAndLarge] {
        let tree = Tree::awkward(way);
        let totals = tree.grep("src", "--stats -g long.c -g a.* -g *.x needle_2200").succeeded();
        let count = |unit: &str| -> usize {
            totals.lines().find_map(|line| line.strip_suffix(unit)).unwrap().parse().unwrap()
        };
        assert_eq!(count(" files searched"), 1, "{way:?}");
        assert!(count(" bytes searched") < long_text("\n").len() / 2, "{way:?}: {totals}");
    }
}

#[test]
fn json_has_the_messages_of_ripgrep() {
    let tree = Tree::awkward(Way::Cached);
    let lines = |text: &str| {
        let messages =
            text.lines().map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap());
        // The others hold times.
        let (ends, rest): (Vec<_>, Vec<_>) =
            messages.partition(|it| it["data"]["stats"].is_object());
        (rest, ends.len(), ends.last().map(|it| it["data"]["stats"]["matches"].clone()))
    };
    let args = ["--json", "--sort", "path", "-A1", "needle_2"];
    let mut ripgrep = Command::new("rg");
    let theirs =
        Run::of(ripgrep.arg("--no-config").args(args).current_dir(tree.source().join("src")));
    assert_eq!(lines(&tree.grep("src", &args.join(" ")).succeeded()), lines(&theirs.succeeded()));
}
