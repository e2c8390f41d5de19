//! Whatever the programs of other version control systems print, reading it ends without a panic.
//!
//! The input is a system's name and then one output for each run, with a line `~~` before each.
//! No program is started.

#![no_main]

use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::sync::LazyLock;

use fathom_vcs::{Change, Commit, Feed, Options, Result, System, programs};
use libfuzzer_sys::{Corpus, fuzz_target};
use tempfile::TempDir;

/// A folder that passes for a checkout of each system.
static CHECKOUT: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    for (path, text) in [
        (".bzr/branch-format", "Bazaar"),
        (".bzr/branch/format", "Bazaar"),
        ("CVS/Entries", "/a/1.2///"),
        ("CVS/Repository", "module"),
        ("CVS/Root", "/repository"),
        ("RCS/a,v", ""),
        ("RCS/b,v", ""),
        ("SCCS/s.a", ""),
    ] {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    folder
});

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let root = CHECKOUT.path().canonicalize().unwrap();
    let input = String::from_utf8_lossy(bytes).replace("$ROOT", root.to_str().unwrap());
    let mut outputs = Vec::from_iter(input.split("\n~~\n").map(str::to_owned)).into_iter();
    let system = outputs.next().and_then(|name| System::from_name(&name));
    let Some(Ok(backend)) = system.map(|it| programs::open(it, &root, &Options { remote: true }))
    else {
        return Corpus::Reject;
    };
    programs::replay(move |arguments| {
        Some(outputs.next()?.replace("$SEPARATOR", sccs_separator(arguments)).into_bytes())
    });

    let head = backend.scan(&mut Cache::default()).ok().and_then(|mut scan| scan.heads.pop());
    let head = head.unwrap_or_default();
    let _ = backend.annotate("a", &head, &Default::default());
    let _ = backend.resolve("a", "1.1");
    let _ = backend.read("a", &head);
    Corpus::Keep
});

/// It is drawn at random for each run.
fn sccs_separator(arguments: &[OsString]) -> &str {
    let separator = arguments.iter().find_map(|it| it.to_str()?.strip_prefix("-d")?.get(..16));
    separator.unwrap_or_default()
}

#[derive(Default)]
struct Cache {
    ids: HashSet<String>,
    /// Stands for time, of which an update may take much as long as it can be stopped.
    questions: Cell<usize>,
}

impl Feed for Cache {
    fn heads(&self) -> &[String] {
        &[]
    }

    fn contains(&self, id: &str) -> Result<bool> {
        self.questions.update(|count| count + 1);
        Ok(self.ids.contains(id))
    }

    fn add(&mut self, commit: Commit, _: Vec<Change>) -> Result<()> {
        self.ids.insert(commit.id);
        Ok(())
    }

    fn cancellation(&self) -> &fathom_vcs::CancellationToken {
        static NEVER: std::sync::LazyLock<fathom_vcs::CancellationToken> =
            std::sync::LazyLock::new(Default::default);
        &NEVER
    }
}
