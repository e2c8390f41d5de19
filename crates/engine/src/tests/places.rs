//! What people paste, and where it leads.

use super::backend::Backend;
use super::{Tree, update, write};
use crate::places::{Item, MOST_TEXT_BYTES, Options, Reading};
use crate::{ErrorKind, Query, Snapshot};

const FILES: [(&str, &str); 29] = [
    ("lib/note.c", "/*\n * COPYRIGHT HEADER END\n */\n"),
    ("tests/note.json", "[\"* COPYRIGHT HEADER END\"]\n"),
    (
        "ir/Passes.cpp",
        r#"void Entry::print(Stream &os) {
  os << "Running pass '";
  os << name << "'";
}
void trace() { dbgs() << " Running pass " << number << " " << id << " on " << unit; }
void announce() { pr_info("Added _OSI(%s)\n", feature); }
void bug() { pr_crit("kernel BUG at %s:%d!\n", file, line); }
void list() { dev_info(dev, "resource %d %pR\n", index, range); }
"#,
    ),
    (
        "ir/Names.h",
        "#define PASS \"Vector DAG Instruction Selection\"\nconst char *feature = \"Processor Aggregator Device\";\n",
    ),
    (
        "app/main.py",
        r#"def main():
    log.info("Enabled %(kind)ss:\n%(list)s", fields)
    log.info("ignoring empty repository %s", name)
    raise TypeError(f"Job {name} has no id")
"#,
    ),
    (
        "src/org/acme/Task.java",
        r#"package org.acme;
class Task {
    Task() {
        each(() -> submit(new Runnable() {
            public void run() {
                fail();
            }
        }));
    }
    void run() {}
}
"#,
    ),
    ("arch/x86/fault.c", "void exc_page_fault(void) {}\n"),
    ("arch/x86/kernel/module.c", "int unrelated;\n"),
    ("include/module.h", "static inline void module_put(void) {}\n"),
    ("kernel/module/main.c", "void module_put(void) { release(); release(); }\n"),
    (
        "drivers/usb/hub.c",
        r#"#define LOST "the port lost its power"
static int hub_init(struct hub *hub, int speed)
{
	if (!hub->ready && speed < SPEED_SUPER)
		dev_info(hub->dev,
			"%s %s USB device "
			"number %d using %s\n", kind, name, number, driver);
	pr_err("cannot map %" PRIu64 " pages of %pM\n", count, mac);
	pr_err("the queue stalled: %d\n", error);
	pr_err("lane%d_skew:%d\n", lane, skew);
	warn(LOST);
	assert(hub->ready && "not ready yet");
	return finish_setup(hub, speed, RETRY_LIMIT);
}
SYSCALL_DEFINE1(eject, int, fd) { return 0; }
"#,
    ),
    (
        "drivers/net/wifi.c",
        "void poll(void) {\n\tpr_err(\"the queue stalled: %d\\n\", e);\n\tpr_err(\"%s: IO can not be NULL\", s);\n}\n",
    ),
    ("arch/arm/traps.c", "void die(void) { halt(); halt(); }\n"),
    ("arch/x86/traps.c", "void die(void) {}\nvoid do_trap_64(void) {}\n"),
    (
        "sema/Kinds.td",
        "def err_few : Error<\n  \"too few %select{|template }1argument%s0 to \"\n  \"%2, expected %0\">;\n",
    ),
    (
        "sema/Sema.cpp",
        r#"namespace cc {
void Sema::check(int count) {
  Diag(loc, diag::err_few) << count;
}
void Sema::check(Call *call) {
  os << "Deleting node " << (call ? "live" : name(call)) << " from block " << id << "\n";
}
void Other::check(Call *call) {}
}
"#,
    ),
    ("tests/sema.cpp", "auto text = \"too few arguments to 'f', expected 2\";\n"),
    (
        "app/fetch.py",
        r#"class Fetcher:
    def get(self, url):
        log.debug("Crawled (%(status)d) %(url)s in one go", fields)
        raise ValueError(f"Missing scheme {url!r} in request {self.id:>4}, sorry")

def close():
    pass
"#,
    ),
    (
        "web/sync.ts",
        "export function syncRepo(repo: Repo) {\n  log(`Failed to clone ${repo.name} after ${f(\"x\")} tries`);\n}\n",
    ),
    (
        "src/org/acme/Store.java",
        r#"package org.acme;
class Store {
    Store() {
        fail("No history for " + file.getName() + " in store " + id);
    }
    void load() {
        run(() -> open());
    }
}
"#,
    ),
    (
        "tsdb/head.go",
        r#"package tsdb
func (h *Head) Init() error {
	h.log.Info("WAL segment loaded", "segment", i)
	return fmt.Errorf("opening storage failed: %w", err)
}
func lock() error { return fmt.Errorf("lock directory %q: %v", dir, err) }
"#,
    ),
    (
        "rt/src/sync/park.rs",
        r#"impl Parker {
    fn park(&self) {
        panic!("cannot park {} threads \
                within {name:?}", n);
    }
}
"#,
    ),
    (
        "web/fetch.ts",
        r#"throw new Error(`HTTP ${status}`);
log(`Stored ${name}`);
log(`${step} (took ${time})`);
log(`Cannot reach the peer. Error: ${error}`);
log(`Adding repository ${name}`);
log(`refused to ${action}: ${reason}`);
"#,
    ),
    (
        "web/texts.ts",
        r#"reply(500, "Internal server error");
log(`Refused to open socket: ${reason}`);
// The nightly backup was stored.
"#,
    ),
    ("app/Main.kt", "fun start() {\n    run()\n}\n"),
    ("run.sh", "echo \"Copying $count files to ${target} now\"\n"),
    ("docs/log.md", "You will see: usb 1-1: new full-speed USB device number 2 using xhci\n"),
    ("a/util.h", "int a;\nint b;\n"),
    ("b/util.h", "int c;\nint d;\n"),
];

/// Each text, and the best place of each of its items.
const CASES: &[(&str, &str)] = &[
    // Code.
    ("if(!hub->ready&&speed<SPEED_SUPER)", "exact drivers/usb/hub.c:4"),
    ("dev_info(hub->dev, \"%s %s USB device \"", "exact drivers/usb/hub.c:5"),
    ("  11\twarn(LOST);\n  12\tassert(hub->ready && \"not", "exact drivers/usb/hub.c:11"),
    ("nish_setup(hub, speed, RETRY_LI...", "exact drivers/usb/hub.c:13"),
    ("@@ -1,2 +1,2 @@\n def close():\n-    pass\n+    return", "exact app/fetch.py:6"),
    ("return finish_setup(hub, rate, RETRY_LIMIT);", "similar drivers/usb/hub.c:13"),
    (
        "warn(LOST);\ntrace();\nassert(hub->ready && \"not ready yet\");\nreturn finish(hub, speed, RETRY_LIMIT);",
        "similar drivers/usb/hub.c:11",
    ),
    ("total = price * (1 + tax_rate);", "-"),
    (" * COPYRIGHT HEADER END", "exact lib/note.c:2"),
    // Messages.
    (
        "[    2.310000] usb 1-1: new full-speed USB device number 2 using xhci",
        "format drivers/usb/hub.c:6",
    ),
    ("Jan  2 10:00:01 box kernel: cannot map 12 pages of 00:1a:2b", "format drivers/usb/hub.c:8"),
    ("[ 1.500000] wifi 0000:00:1f.2: the queue stalled: -5", "format drivers/net/wifi.c:2"),
    ("[ 1.500000] hub 1-0:1.0: the queue stalled: -5", "format drivers/usb/hub.c:9"),
    ("[ 1.500000] lane12_skew:4", "format drivers/usb/hub.c:10"),
    ("x.c:4:7: error: too few arguments to 'f', expected 2 [-Wfew]", "format sema/Kinds.td:2"),
    ("Deleting node t5 from block 3", "format sema/Sema.cpp:6"),
    (
        "2027-01-02 10:00:00 [app.fetch] DEBUG: Crawled (200) <GET /a> in one go",
        "format app/fetch.py:3",
    ),
    ("ValueError: Missing scheme '/a' in request    7, sorry", "format app/fetch.py:4"),
    ("\u{1b}[31merror\u{1b}[0m: Failed to clone a/b after 3 tries", "format web/sync.ts:2"),
    ("SEVERE: No history for a.c in store 4", "format src/org/acme/Store.java:4"),
    ("level=info caller=head.go:9 msg=\"WAL segment loaded\" segment=0", "format tsdb/head.go:3"),
    (r#"{"level":"error","msg":"lock directory \"/d\": busy"}"#, "format tsdb/head.go:6"),
    ("cannot park 3 threads within \"main\"", "format rt/src/sync/park.rs:3"),
    ("Copying 12 files to /srv now", "format run.sh:1"),
    ("[ 1.500000] sda1: IO can not be NULL", "format drivers/net/wifi.c:3"),
    ("[ 1.500000] new full-speed USB device number 2 usi", "format drivers/usb/hub.c:6"),
    (
        "[ 1.500000] the port lost its power\n[ 1.600000] nobody prints these words",
        "format drivers/usb/hub.c:1, -",
    ),
    (
        "prog: /b/drivers/usb/hub.c:90: int hub_init(): Assertion `hub->ready && \"not ready yet\"' failed.",
        "exact drivers/usb/hub.c:12",
    ),
    ("[ 1.500000] ACPI: Added _OSI(Processor Aggregator Device)", "format ir/Passes.cpp:6"),
    (
        "2.\tRunning pass 'Vector DAG Instruction Selection' on function '@f'",
        "format ir/Passes.cpp:2",
    ),
    ("[ 1.500000] kernel BUG at drivers/usb/hub.c:11!", "line drivers/usb/hub.c:11"),
    ("[ 1.500000] pci_bus 0000:00: resource 4 [mem 0xa0-0xbf]", "format ir/Passes.cpp:8"),
    ("[ 1.500000] wifi-phy: the queue stalled: -5", "format drivers/net/wifi.c:2"),
    ("2027-01-02 10:00:00 [app.main] INFO: Enabled extensions:", "format app/main.py:2"),
    ("ignoring empty repository old drafts", "format app/main.py:3"),
    ("Job mail has no id", "format app/main.py:4"),
    ("Error: HTTP 404", "format web/fetch.ts:1"),
    ("INFO: Stored nightly backup", "format web/fetch.ts:2"),
    ("INFO: reading the tree (took very long)", "format web/fetch.ts:3"),
    ("INFO: Stored nothing that any format here would print", "-"),
    ("Cannot reach the peer. Error: timeout", "format web/fetch.ts:4"),
    ("Adding repository nightly backup", "format web/fetch.ts:5"),
    ("12:M 02 Jan 2027 10:00:00.123 # Stored backup", "format web/fetch.ts:2"),
    // A string in another case did not print the message, if a format did.
    ("HTTP 500: Internal Server Error", "format web/fetch.ts:1"),
    ("error: refused to open socket: busy", "format web/fetch.ts:6"),
    ("error: Refused to open socket: busy", "format web/texts.ts:2"),
    // What compilers print.
    (
        "x.c:4:7: error: too few arguments to 'f', expected 2\n    warn(LOST);\n    ^~~~",
        "format sema/Kinds.td:2",
    ),
    (
        "error[E0308]: mismatched types\n --> src/sync/park.rs:2:8\n  |\n2 |     fn park(&self) {\n  \
         |        ^^^^ expected `u32`",
        "-, line rt/src/sync/park.rs:2",
    ),
    // Frames.
    ("#20 0x0000000000410c10 main (/usr/bin/llc+0x410c10)", "-"),
    (
        "\tat org.acme.Task$1.run(Task.java:6)\n\tat org.acme.Task.lambda$new$0(Task.java:40)",
        "line src/org/acme/Task.java:6, definition src/org/acme/Task.java:2",
    ),
    ("org.acme.Store#load", "definition src/org/acme/Store.java:6"),
    ("Jan 02, 2027 10:00:00 AM org.acme.Store load", "definition src/org/acme/Store.java:6"),
    ("example.test/db/tsdb.(*Head).Init", "definition tsdb/head.go:2"),
    (
        "x.o:(.text+0x1d): undefined reference to `cc::Sema::check(int)'",
        "definition sema/Sema.cpp:2",
    ),
    ("ld.lld: error: undefined symbol: hub_init", "definition drivers/usb/hub.c:2"),
    (r"03 0018fe80 cc!cc::Sema::check+0x1c [d:\a\sema\sema.cpp @ 3]", "line sema/Sema.cpp:3"),
    ("org.acme.Task", "definition src/org/acme/Task.java:2"),
    ("a.test/tsdb.init.func1()\n\t/app/tsdb/head.go:1 +0x59", "line tsdb/head.go:1"),
    ("RIP: 0010:die+0x2/0x7", "definition arch/x86/traps.c:1"),
    (" asm_exc_page_fault+0x22/0x30", "definition arch/x86/fault.c:1"),
    (
        "WARNING: CPU: 1 PID: 2 at kernel/module.c:1 module_put+0x57/0x70",
        "definition kernel/module/main.c:1",
    ),
    ("_ZN2cc4Sema5checkEPNS_4CallE", "definition sema/Sema.cpp:5"),
    (" #7 0x000055d0 cc::Sema::check(int) (/usr/bin/cc+0x1a2b)", "definition sema/Sema.cpp:2"),
    (
        "#1  0x0055 in cc::Sema::check (this=0x1,\n    n=2) at ../sema/Sema.cpp:3",
        "line sema/Sema.cpp:3",
    ),
    (
        "  * frame #0: 0x0001 cc`cc::Other::check(call=0x0) at Sema.cpp:3:5",
        "definition sema/Sema.cpp:8",
    ),
    (
        "    #0 0x4f1 in hub_init /b/drivers/usb/hub.c:9:2\n    #1 0x4f2 in poll misc/poll.c:2",
        "line drivers/usb/hub.c:9, -",
    ),
    ("==7==    by 0x4C2F: hub_init (hub.c:4)", "line drivers/usb/hub.c:4"),
    (
        "[ 1.200000] Call Trace:\n[ 1.200000]  ? die+0x2/0x7\n do_trap_64.cold+0x1/0x4\n __x64_sys_eject+0x1/0x2 [hub]",
        "definition arch/x86/traps.c:1, definition arch/x86/traps.c:2, definition drivers/usb/hub.c:15",
    ),
    (
        "java.io.IOException: No history for a in store 1\n\tat org.acme.Store.<init>(Store.java:4)\n\
         \tat org.acme.Store.lambda$load$0(Store.java:70)\n\tat java.base/java.util.Store.load(Store.java:7)",
        "format src/org/acme/Store.java:4, line src/org/acme/Store.java:4, definition src/org/acme/Store.java:6, -",
    ),
    (
        "Traceback (most recent call last):\n  File \"/usr/lib/other/fetch.py\", line 2, in close\n    x()\n  \
         File \"/srv/app/fetch.py\", line 30, in close\n    pass",
        "-, line app/fetch.py:7",
    ),
    (
        "goroutine 1 [running]:\nexample.test/db/tsdb.(*Head).Init.func1({0x1, 0x2})\n\t/app/tsdb/head.go:3 +0x1d",
        "line tsdb/head.go:3",
    ),
    (
        "   0: rt::sync::park::Parker::park::{{closure}}\n             at /c/rt-1.0/src/sync/park.rs:3:9\n   \
         1: std::sync::park::Parker::park\n             at /rustc/1/library/std/src/sync/park.rs:3:9",
        "line rt/src/sync/park.rs:3, -",
    ),
    (
        "    at async syncRepo (file:///app/web/sync.ts:2:3)\n    at run (node:internal/main:1:2)\n    \
         at syncRepo (/app/dist/index.js:900:1)",
        "line web/sync.ts:2, -, definition web/sync.ts:1",
    ),
    (
        r"E: x\n\tat org.acme.Store.load(Store.java:7)\n\tat org.acme.Store.load(Unknown Source)",
        "line src/org/acme/Store.java:7, definition src/org/acme/Store.java:6",
    ),
    // Paths.
    (r"C:\work\sema\Sema.cpp(6,3)", "line sema/Sema.cpp:6"),
    ("/home/kim/b/util.h", "file b/util.h:1"),
    ("b/util.h:99", "file b/util.h:1"),
    ("../a/util.h:2:1: error: nobody prints these words", "line a/util.h:2"),
    (r"C:\WORK\SEMA\sema.CPP(6,3): error C2065: nobody prints this", "line sema/Sema.cpp:6"),
    ("c:/work/B/UTIL.H:2", "line b/util.h:2"),
    ("/work/B/UTIL.H:2", "-"),
    ("b/util.h +2", "line b/util.h:2"),
    ("vim +2 b/util.h", "line b/util.h:2"),
    ("b/util.h#L2-L3", "line b/util.h:2"),
    ("/work/app/Main.kt: (2, 5)", "line app/Main.kt:2"),
    ("e: /work/app/Main.kt: (2, 5): Unresolved reference: run", "line app/Main.kt:2"),
    ("gone/away.c:3", "-"),
];

fn with_sample(backend: Backend, chunk_length: usize, check: impl Fn(&Snapshot)) {
    let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let tree: Tree = FILES.map(|(path, text)| (path.to_owned(), text.to_owned())).into();
    write(source.path(), &Tree::new(), &tree);
    check(&update(&backend.index(data.path(), chunk_length, 64 << 10), source.path()));
}

fn places(item: &Item) -> Vec<String> {
    let places = item.places.iter();
    places.map(|it| format!("{} {}:{}", it.how.name(), it.file.path, it.line.number)).collect()
}

pub(super) fn pasted_text_leads_to_its_lines(backend: Backend) {
    for chunk_length in [200, 10_000] {
        with_sample(backend, chunk_length, |snapshot| {
            let wrong = CASES.iter().filter_map(|&(text, expected)| {
                let items = snapshot.places(text, &Options::default()).unwrap();
                let best = |item| places(item).into_iter().next().unwrap_or("-".to_owned());
                let found = items.iter().map(best).collect::<Vec<_>>().join(", ");
                let is_right = found == expected && items.iter().all(|item| item.is_complete);
                (!is_right).then(|| format!("{text}\n  gave {found}\n  not {expected}\n"))
            });
            let wrong: String = wrong.collect();
            assert!(wrong.is_empty(), "with chunks of {chunk_length}:\n{wrong}");
        });
    }
}

#[test]
fn a_message_leads_on_to_its_emitters_and_to_what_it_wraps() {
    with_sample(Backend::Embedded, 10_000, |snapshot| {
        let all = |text| places(&snapshot.places(text, &Options::default()).unwrap()[0]);
        assert_eq!(
            all("error: too few template argument to 'g', expected 1"),
            ["format sema/Kinds.td:2", "emitter sema/Sema.cpp:3"]
        );
        assert_eq!(
            all("error: opening storage failed: lock directory \"/d\": busy"),
            ["format tsdb/head.go:4", "format tsdb/head.go:6"]
        );
        assert_eq!(
            all("error: Added _OSI(Processor Aggregator Device)"),
            ["format ir/Passes.cpp:6", "format ir/Names.h:2"]
        );
    });
}

#[test]
fn a_line_outside_its_function_is_said_to_be() {
    with_sample(Backend::Embedded, 10_000, |snapshot| {
        let frame = "at org.acme.Store.load(Store.java:4)";
        let item = &snapshot.places(frame, &Options::default()).unwrap()[0];
        let store = "src/org/acme/Store.java";
        assert_eq!(places(item), [format!("definition {store}:6"), format!("line {store}:4")]);
        assert_eq!(item.places[0].note.as_deref(), Some("line 4 is not in load"));
    });
}

#[test]
fn options_choose_the_reading_the_folder_and_the_number() {
    with_sample(Backend::Embedded, 10_000, |snapshot| {
        let first = |text, options| snapshot.places(text, &options).unwrap().remove(0);
        let item = first("util.h:2", Options { limit: 1, ..Options::default() });
        assert_eq!((places(&item), item.has_more), (vec!["line a/util.h:2".to_owned()], true));
        let item = first("util.h:2", Options { folder: "b".to_owned(), ..Options::default() });
        assert_eq!(places(&item), ["line b/util.h:2"]);

        let text = "new full-speed USB device number 2 using xhci";
        let read_as = |reading| Options { reading: Some(reading), ..Options::default() };
        assert_eq!(places(&first(text, read_as(Reading::Code))), ["exact docs/log.md:1"]);
        assert_eq!(places(&first(text, read_as(Reading::Message))), ["format drivers/usb/hub.c:6"]);
        for question in ["how is a hub set up", "usb::Hub and usb::Port for new devices"] {
            assert_eq!(first(question, Options::default()).reading, Reading::Question);
        }
    });
}

#[test]
fn a_filter_applies_before_the_limit() {
    let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let file = |folder| (format!("{folder}/io.c"), "void read_block(void) {}\n".to_owned());
    write(source.path(), &Tree::new(), &["a", "b", "c", "last"].map(file).into());
    let snapshot = update(&Backend::Embedded.index(data.path(), 100, 64 << 10), source.path());
    let within = Some(Query::parse("path:last").unwrap());
    let options = Options { limit: 1, within, ..Options::default() };
    for text in ["io.c:1", "read_block+0x1/0x2", "#0  read_block () at io.c:1"] {
        let item = &snapshot.places(text, &options).unwrap()[0];
        let paths: Vec<_> = item.places.iter().map(|place| &place.file.path).collect();
        assert_eq!(paths, ["last/io.c"], "{text}");
    }
}

#[test]
fn an_answer_that_ran_out_of_time_says_so() {
    with_sample(Backend::Embedded, 10_000, |snapshot| {
        for (text, _) in CASES {
            let items = snapshot
                .until(crate::CancellationToken::when(|| true))
                .places(text, &Options::default())
                .unwrap();
            assert!(!items.is_empty(), "{text}");
            assert!(items.iter().all(|it| !it.is_complete && it.places.is_empty()), "{text}");
        }
    });
}

#[test]
fn a_text_that_is_empty_or_too_long_is_refused() {
    with_sample(Backend::Embedded, 10_000, |snapshot| {
        for text in [" \n".to_owned(), "x".repeat(MOST_TEXT_BYTES + 1)] {
            let error = snapshot.places(&text, &Options::default()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Invalid);
        }
    });
}

#[test]
fn garbled_text_gets_an_answer() {
    let mut random = fastrand::Rng::with_seed(1);
    let strays: Vec<char> = "é缓\u{1}\u{1b}\\\"'`%{}()[]<>:=#@$.+-/ \n\t09".chars().collect();
    let mut garble = |text: &str| {
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..=characters.len() / 16 {
            let (at, stray) = (random.usize(..characters.len()), *random.choice(&strays).unwrap());
            characters.splice(at..at + random.usize(..2), [stray]);
        }
        characters.into_iter().collect::<String>()
    };
    let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let copies = (0..4).flat_map(|copy| FILES.map(|(path, text)| (format!("{copy}/{path}"), text)));
    let tree: Tree = copies.map(|(path, text)| (path, garble(text))).collect();
    write(source.path(), &Tree::new(), &tree);
    let snapshot = update(&Backend::Embedded.index(data.path(), 100, 64 << 10), source.path());
    for (text, _) in CASES.iter().cycle().take(20 * CASES.len()) {
        let text = garble(text);
        for place in
            snapshot.places(&text, &Options::default()).unwrap().iter().flat_map(|it| &it.places)
        {
            assert!(
                place.line.ranges.iter().all(|it| place.line.text.get(it.clone()).is_some()),
                "{text}"
            );
        }
    }
}
