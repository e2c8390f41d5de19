//! Work that the caller gives up.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fathom_engine::history::{State, Version};
use fathom_engine::{CancellationToken, ErrorKind, Progress, Result, Snapshot};

use crate::fixture::{Site, blamed, log};

/// Stops `work` at each of its checks in turn, until it comes to an end. Gives how many there were.
fn count_stops<T>(snapshot: &Snapshot, work: impl Fn(&Snapshot) -> Result<T>) -> usize {
    let ends_within = |&allowed: &usize| {
        let asked = AtomicUsize::new(0);
        let cancellation = CancellationToken::when(move || asked.fetch_add(1, Relaxed) >= allowed);
        let outcome = work(&snapshot.until(cancellation));
        outcome.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Stopped)).is_ok()
    };
    (0..100).find(ends_within).unwrap()
}

#[test]
fn blame_diffs_and_function_logs_stop_on_request() {
    let (site, repo) = Site::with_repo();
    for number in 1..=5 {
        repo.write("f.c", format!("int f(void) {{\n  return {number};\n}}\n"));
        repo.commit(&format!("Return {number}"));
    }
    let snapshot = site.update();
    let [old, new] = [Some("HEAD~1"), None].map(|revision| Version::new("f.c", revision));

    assert!(count_stops(&snapshot, |view| view.blame("f.c")) >= 5);
    assert!(count_stops(&snapshot, |view| view.function_log("f.c", 2, 0..9)) >= 5);
    assert!(count_stops(&snapshot, |view| view.diff(Some(&old), Some(&new))) >= 1);
    assert!(count_stops(&snapshot, |view| view.patch(Some(&old), Some(&new))) >= 1);
    // No stopped attempt has left half an answer behind.
    assert_eq!(blamed(&snapshot, "f.c"), ["Return 1", "Return 5", "Return 1"]);
    assert_eq!(log(&snapshot.until(CancellationToken::when(|| true)), "f.c").len(), 5);
}

#[test]
fn a_stopped_update_is_no_failure_of_the_repository() {
    let (site, repo) = Site::with_repo();
    repo.write("f.txt", "text\n").commit("A");
    let (snapshot, progress) = (site.update_code(), Progress::default());
    progress.stop();

    let error = site.index.update_history(&site.config, &progress).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stopped);
    assert_eq!(snapshot.repositories().unwrap()[0].state, State::Pending);
    assert_eq!(log(&site.update(), "f.txt"), ["A"]);
}
