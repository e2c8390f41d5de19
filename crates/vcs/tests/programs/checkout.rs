//! A checkout in a temporary folder, made by shell scripts that read alike for every system.

use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;

use fathom_vcs::{ChangeKind, Options, Repository, Result, System};

/// Defines `start`, and `save MESSAGE FILE...` and `tag NAME FILE...` for a system.
fn commands(system: System) -> &'static str {
    match system {
        System::Git => {
            r#"start() { git init -q -b main; git config user.name Potter; git config user.email p@example.org; }
            save() { git add -A; git commit -qm "$1"; }"#
        }
        System::Mercurial => {
            r#"start() { hg init; }
            save() { hg commit -qA -m "$1"; }
            tag() { hg tag "$1"; }"#
        }
        System::Subversion => {
            r#"start() { svnadmin create "$STORE"; svn mkdir -qm Start "$URL/trunk" "$URL/tags"; svn co -q "$URL/trunk" .; }
            save() { svn add -q --force .; svn commit -qm "$1"; }
            tag() { svn copy -qm Tag ^/trunk "^/tags/$1"; }"#
        }
        System::Bazaar => {
            r#"start() { brz init -q; }
            save() { brz add -q; brz commit -qm "$1"; }
            tag() { brz tag -q "$1"; }"#
        }
        System::Cvs => {
            r#"start() { cvs -d "$STORE" init; mkdir "$STORE/shed"; (cd ..; cvs -Qd "$STORE" co -d "$OLDPWD" shed); }
            save() {
                message=$1; shift
                for file; do
                    [ -d "$(dirname "./$file")/CVS" ] || cvs -Q add "$(dirname "$file")"
                    cvs -Q add -- "$file" 2> /dev/null || true
                done
                cvs -Q commit -m "$message"
            }
            tag() { cvs -Q tag "$1"; }"#
        }
        System::Rcs => {
            r#"start() { :; }
            save() {
                message=$1; shift
                for file; do mkdir -p "$(dirname "./$file")/RCS"; ci -q -l -t-About -m"$message" "./$file"; done
            }
            tag() { name=$1; shift; for file; do rcs -q "-n$name:" "./$file"; done; }"#
        }
        System::Sccs => {
            r#"start() { :; }
            save() {
                message=$1; shift
                for file; do (
                    cd "$(dirname "./$file")"; name=$(basename "./$file"); mkdir -p SCCS
                    if [ -e "SCCS/s.$name" ]
                    then
                        # `delta` would hand a name with a leading dash to `diff` as an option.
                        mv "SCCS/s.$name" SCCS/s.plain; cp "./$name" plain
                        sccs get -s -e -g plain; sccs delta -s -y"$message" plain
                        mv SCCS/s.plain "SCCS/s.$name"
                    else sccs admin -i"./$name" -y"$message" "SCCS/s.$name"
                    fi
                ) done
            }
            tag() { :; }"#
        }
        System::Perforce => unreachable!("there is no server to test with"),
    }
}

pub(crate) struct Checkout {
    system: System,
    folder: tempfile::TempDir,
    pub(crate) root: PathBuf,
}

impl Checkout {
    /// A new checkout, after `script`.
    pub(crate) fn new(system: System, script: &str) -> Checkout {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("work, %41@1");
        std::fs::create_dir(&root).unwrap();
        let checkout = Checkout { system, folder, root };
        checkout.run(&format!("start\n{script}"));
        checkout
    }

    /// Runs a script in the checkout. `$STORE` is for a repository, `$EVIL` leaves a trace.
    pub(crate) fn run(&self, script: &str) -> String {
        let home = self.folder.path();
        let evil = r#"printf '#!/bin/sh\ntouch "%s/ran"\n' "$HOME" > "$EVIL"; chmod +x "$EVIL""#;
        let output = Command::new("sh")
            .args(["-ec", &format!("{}\n{evil}\n{script}", commands(self.system))])
            .current_dir(&self.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", home)
            .env("EVIL", home.join("evil"))
            .env("STORE", home.join("store"))
            .env("URL", format!("file://{}/store", home.display()))
            .env("LC_ALL", "C.UTF-8")
            .env("TZ", if self.system == System::Sccs { "UTC" } else { "EAST-2" })
            .envs(["HGUSER", "BRZ_EMAIL"].map(|name| (name, "A Potter <p@example.org>")))
            .output()
            .unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub(crate) fn evil_ran(&self) -> bool {
        self.folder.path().join("ran").exists()
    }

    pub(crate) fn open(&self, remote: bool) -> Repository {
        let cache = self.folder.path().join("cache");
        Repository::open(self.system, &self.root, &cache, &Options { remote }).unwrap()
    }

    pub(crate) fn updated(&self) -> Repository {
        let repository = self.open(false);
        update(&repository).unwrap();
        repository
    }

    /// Why an update fails.
    pub(crate) fn refusal(&self, remote: bool) -> String {
        update(&self.open(remote)).unwrap_err().to_string()
    }

    /// Checks that the server that `point_at` gives the checkout is asked only if that is allowed.
    pub(crate) fn assert_server_needs_leave(&self, point_at: impl Fn(&str)) {
        let (server, address) = server();
        point_at(&address);
        assert!(self.refusal(false).contains("remote = true"));
        assert!(server.accept().is_err());
        std::thread::scope(|scope| {
            let client = scope.spawn(|| update(&self.open(true)));
            let mut calls = 0;
            while !client.is_finished() {
                calls += server.accept().iter().count();
                std::thread::sleep(std::time::Duration::from_millis(10));
            }
            assert!(calls > 0, "{:?}", client.join());
        });
    }
}

/// A server of the test's own that answers nothing, and its `host:port`.
pub(crate) fn server() -> (TcpListener, String) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    server.set_nonblocking(true).unwrap();
    let address = server.local_addr().unwrap().to_string();
    (server, address)
}

pub(crate) fn update(repository: &Repository) -> Result<u64> {
    repository.update(&[], &|_| (), &Default::default())
}

pub(crate) fn messages(repository: &Repository, path: &str) -> Vec<String> {
    let entries = repository.steps(path, None).unwrap().page(0..100).unwrap().entries;
    entries.into_iter().map(|entry| entry.commit.message).collect()
}

/// The message of the commit that wrote each line.
pub(crate) fn blamed(repository: &Repository, path: &str) -> Vec<String> {
    let blame = repository.blame(path, None).unwrap();
    let message =
        |run: &fathom_vcs::Run| &blame.commits[run.origin.as_ref().unwrap().commit].message;
    blame.runs.iter().flat_map(|run| vec![message(run).clone(); run.count as usize]).collect()
}

pub(crate) fn text(repository: &Repository, path: &str, revision: &str) -> String {
    String::from_utf8(repository.read(path, Some(revision)).unwrap()).unwrap()
}

pub(crate) fn changes(repository: &Repository, revision: &str) -> Vec<String> {
    let changes = repository.changes(&repository.resolve("", revision).unwrap()).unwrap();
    let shown = changes.into_iter().map(|change| match change.kind {
        ChangeKind::Renamed { from } => format!("{from} -> {}", change.path),
        kind => format!("{kind:?} {}", change.path),
    });
    shown.collect()
}
