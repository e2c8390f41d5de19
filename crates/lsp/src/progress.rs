//! Tells the editor how far an update has come.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use fathom_engine::Progress;
use serde_json::{Value, json};

use crate::client::Client;

const REPORT_INTERVAL: Duration = Duration::from_millis(250);
/// How long the editor may take to accept a report.
const PATIENCE: Duration = Duration::from_secs(10);

/// Numbers the reports of a session.
#[derive(Default)]
pub(crate) struct Reporter(AtomicU32);

impl Reporter {
    /// Runs `update`, and reports on it if it `is_first` or takes a noticeable time.
    pub(crate) fn during<T>(
        &self,
        client: &Arc<Client>,
        name: &str,
        is_first: bool,
        update: impl FnOnce(&Progress) -> T,
    ) -> T {
        let token = format!("fathom/{}", self.0.fetch_add(1, Ordering::Relaxed));
        let (progress, title) = (Arc::new(Progress::default()), format!("Indexing {name}"));
        let (client, watched, (_running, done)) =
            (client.clone(), progress.clone(), mpsc::channel::<()>());
        let report = move || {
            let goes_on = || done.recv_timeout(REPORT_INTERVAL) == Err(RecvTimeoutError::Timeout);
            let create =
                || client.request("window/workDoneProgress/create", json!({ "token": token }));
            if !(is_first || goes_on()) || create().recv_timeout(PATIENCE) != Ok(true) {
                return;
            }
            let send =
                |value| client.notify("$/progress", json!({ "token": token, "value": value }));
            send(json!({ "kind": "begin", "title": title, "percentage": 0 }));
            while goes_on() {
                send(state_of(&watched));
            }
            send(json!({ "kind": "end" }));
        };
        // The update does not depend on its report.
        let _ = thread::Builder::new().name("progress".to_owned()).spawn(report);
        update(&progress)
    }
}

fn state_of(progress: &Progress) -> Value {
    let ((bytes, all_bytes), (files, all_files)) = (progress.bytes(), progress.files());
    let message = match all_files {
        0 => "looking for changes".to_owned(),
        _ if files == all_files => "writing the index".to_owned(),
        _ => format!("{files} of {all_files} files"),
    };
    let percentage = (100 * bytes / all_bytes.max(1)).min(100);
    json!({ "kind": "report", "message": message, "percentage": percentage })
}
