//! Stated limits from both sides, and inputs whose cost must not grow with their square.
//! Those that need large files are in `benches/stress`.

use std::fs;
use std::io::Read;
use std::sync::atomic::{AtomicUsize, Ordering};

use fathom::{
    CancellationToken, ErrorKind, Index, LineOptions, Part, PartOptions, Query, SearchOptions,
    Snapshot,
};

use crate::sandbox::Sandbox;

fn snapshot_of(sandbox: &Sandbox) -> Snapshot {
    Index::at(sandbox.data()).snapshot().unwrap()
}

#[test]
fn each_limit_on_a_query_is_exact_and_stated() {
    let sandbox = Sandbox::indexed(&[("a.txt", "one two\n")]);
    type Shape = fn(usize) -> String;
    let limits: [(usize, Shape); 5] = [
        (16 << 10, |length| format!("one{}", " ".repeat(length - 3))),
        (1024, |terms| "one ".repeat(terms)),
        (64, |depth| format!("{}one{}", "(".repeat(depth), ")".repeat(depth))),
        (100, |slop| format!("\"one two\"~{slop}")),
        (2, |edits| format!("one~{edits}")),
    ];
    for (limit, query) in limits {
        assert_eq!(sandbox.hits(&query(limit)), "a.txt:1");
        sandbox.run(&["search", &query(limit + 1)]).failed_with(&limit.to_string());
    }
}

#[test]
fn a_binary_is_stored_up_to_its_limit() {
    let sandbox = Sandbox::new(&[]);
    sandbox.write("stored.bin", vec![0; 1 << 20]);
    sandbox.write("larger.bin", vec![0; (1 << 20) + 1]);
    sandbox.index();
    fs::remove_dir_all(sandbox.source()).unwrap();
    let snapshot = snapshot_of(&sandbox);
    assert_eq!(snapshot.open("stored.bin").unwrap().size(), 1 << 20);
    assert_eq!(snapshot.open("larger.bin").err().unwrap().kind(), ErrorKind::NotFound);
}

#[test]
fn control_bytes_make_a_file_binary_from_one_in_32() {
    let with_nuls =
        |count: usize| format!("word {}{}", "\0".repeat(count), " ".repeat(8187 - count));
    let sandbox = Sandbox::indexed(&[("text", &with_nuls(256)), ("binary", &with_nuls(257))]);
    assert_eq!(sandbox.hits("word"), "text:1");
}

#[test]
fn a_large_text_is_read_in_pieces() {
    let text = format!("{}\n", "é".repeat(40_000)).repeat(60) + "end";
    let sandbox = Sandbox::indexed(&[("large.txt", &text)]);
    let mut read = String::new();
    let mut download = snapshot_of(&sandbox).open("large.txt").unwrap();
    download.read_to_string(&mut read).unwrap();
    assert!(read == text && download.size() == text.len() as u64);
}

/// The start of `a.c`, in one part.
fn start_of(snapshot: &Snapshot, text_end: usize, symbols_end: usize) -> Part {
    let options = PartOptions { length: usize::MAX, text_end, symbols_end, has_marks: true };
    snapshot.parts("a.c", options).unwrap().next().unwrap().unwrap()
}

#[test]
fn the_start_of_a_file_has_the_marks_and_symbols_of_the_whole() {
    let text: String = (0..1500).map(|n| format!("int größe{n}; /* {n}\n */\n")).collect();
    let snapshot = snapshot_of(&Sandbox::indexed(&[("a.c", &text)]));
    let whole = snapshot.highlight("a.c").unwrap();
    for (shown, marked) in [(0, 0), (7, 7), (30_000, 0), (30_000, 15_007), (15_007, usize::MAX)] {
        let start = start_of(&snapshot, shown, marked);
        assert_eq!(start.text, text[..text.floor_char_boundary(shown)]);
        let end = text.floor_char_boundary(marked.min(shown));
        let ranges = whole.marks.iter().map(|mark| mark.range.start..mark.range.end.min(end));
        let ranges: Vec<_> = ranges.filter(|range| !range.is_empty()).collect();
        assert_eq!(Vec::from_iter(start.marks.iter().map(|mark| mark.range.clone())), ranges);
        assert_eq!(start.symbols, whole.symbols[..text[..end].matches("int g").count()]);
    }
}

#[test]
fn a_long_line_loses_no_match_and_shows_those_in_its_window() {
    let text = format!("/*{} */ int word;\n", "word, größe ".repeat(20_000));
    let snapshot = snapshot_of(&Sandbox::indexed(&[("a.c", &text)]));
    for query in ["word", "re:/wo.d/", r"re:/word\n?/"].map(|it| Query::parse(it).unwrap()) {
        let line = |width| {
            let mut options = LineOptions::default();
            options.width = width;
            snapshot.lines(&query, "a.c", &SearchOptions::default(), &options).unwrap().remove(0)
        };
        let (whole, cut) = (line(None), line(Some(100)));
        assert_eq!((whole.ranges.len(), whole.kind), (20_001, Some("variable")), "{query}");
        assert_eq!((&cut.ranges[..], cut.kind), (&whole.ranges[..7], whole.kind), "{query}");
    }
}

#[test]
fn a_search_can_be_stopped_within_one_line() {
    let text = "A ".repeat(2000) + "x y z B\n";
    let snapshot = snapshot_of(&Sandbox::indexed(&[("a.txt", &text)]));
    let (mut search, options) = (SearchOptions::default(), LineOptions::default());

    // Each match of this costs a pass over the rest of the line.
    let quadratic = Query::parse("re:/.*Z|A/").unwrap();
    options.cancellation.cancel();
    let matches = snapshot.search(&quadratic, &search).unwrap();
    let found = matches.page(0..1, &options).unwrap().remove(0);
    assert!(found.has_more_lines && (1..100).contains(&found.lines[0].ranges.len()));

    // This is tried at each word, and never matches.
    let (futile, asked) = (Query::parse("\"A A A A\"~9 in:comment").unwrap(), AtomicUsize::new(0));
    search.cancellation =
        CancellationToken::when(move || asked.fetch_add(1, Ordering::Relaxed) > 50);
    let outcome = snapshot.search(&futile, &search).map(|matches| matches.is_complete());
    assert!(!outcome.unwrap_or_else(|error| error.kind() != ErrorKind::Stopped));
    let listing = snapshot.lines(&futile, "a.txt", &search, &LineOptions::default());
    assert_eq!(listing.unwrap_err().kind(), ErrorKind::Stopped);
}

#[test]
fn a_huge_name_is_not_repeated_for_all_that_it_holds() {
    let name = "n".repeat(2000);
    let text = format!("struct {name} {{\n int member;\n}};\nvoid {name}() {{\n member;\n}}\n");
    let sandbox = Sandbox::indexed(&[("a.c", &text)]);
    let symbols = sandbox.json(&["symbols", "a.c"]);
    assert_eq!([&symbols[0]["name"], &symbols[1]["container"]], [&name[..], &name[..512]]);
    let (query, snapshot) = (Query::parse("member").unwrap(), snapshot_of(&sandbox));
    let lines = snapshot.lines(&query, "a.c", &Default::default(), &Default::default()).unwrap();
    assert_eq!(start_of(&snapshot, 99, 99).symbols[0].name, name[..512]);
    assert_eq!([&lines[0].owner, &lines[1].scope], [&Some(name[..512].to_owned()); 2]);
}
