//! The editor, as the server speaks to it.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use fathom_engine::CancellationToken;
use lsp_server::{ErrorCode, ReqQueue, RequestId, Response};
use parking_lot::Mutex;
use serde_json::{Value, json};

/// The same warning is not shown again for this long.
const REPEAT_INTERVAL: Duration = Duration::from_secs(60);
/// The protocol's `MessageType`s.
const WARNING: u8 = 2;
const LOG: u8 = 4;

/// The protocol's error.
pub(crate) type Failure = (ErrorCode, String);

pub(crate) struct Client {
    /// `None` ends the writer.
    outgoing: Sender<Option<String>>,
    /// The editor's open requests, and for each of ours who is to hear whether it succeeded.
    requests: Mutex<ReqQueue<CancellationToken, Sender<bool>>>,
    warnings: Mutex<HashMap<String, Instant>>,
}

impl Client {
    /// A thread writes, so that an editor which is busy writing cannot block our reading.
    pub(crate) fn start() -> io::Result<(Client, JoinHandle<io::Result<()>>)> {
        let (outgoing, messages) = mpsc::channel::<Option<String>>();
        let write = move || {
            let mut out = io::stdout().lock();
            messages.into_iter().map_while(|text| text).try_for_each(|text| {
                write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())?;
                out.flush()
            })
        };
        let writer = thread::Builder::new().name("writer".to_owned()).spawn(write)?;
        Ok((Client { outgoing, requests: Mutex::default(), warnings: Mutex::default() }, writer))
    }

    /// Has the writer end after what has been sent.
    pub(crate) fn close(&self) {
        let _ = self.outgoing.send(None);
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        // An editor that has stopped reading closes our input too.
        let _ = self.outgoing.send(Some(message.to_string()));
    }

    pub(crate) fn notify(&self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    /// Gives where to hear whether the editor agreed.
    pub(crate) fn request(&self, method: &str, params: Value) -> Receiver<bool> {
        let (sender, outcome) = mpsc::channel();
        let request = self.requests.lock().outgoing.register(method.to_owned(), params, sender);
        self.send(json!(request));
        outcome
    }

    pub(crate) fn receive(&self, response: Response) {
        let waiting = self.requests.lock().outgoing.complete(response.id);
        let _ = waiting.map(|waiting| waiting.send(response.response_result.is_ok()));
    }

    /// Notes a request as open, and gives the token that tells when it no longer is.
    pub(crate) fn accept(&self, id: RequestId) -> CancellationToken {
        let cancellation = CancellationToken::default();
        self.requests.lock().incoming.register(id, cancellation.clone());
        cancellation
    }

    /// Answers an open request. Only its first answer is sent, and any work on it ends.
    pub(crate) fn respond(&self, id: &RequestId, outcome: Result<Value, Failure>) {
        let Some(cancellation) = self.requests.lock().incoming.complete(id) else { return };
        cancellation.cancel();
        match outcome {
            Ok(result) => {
                let mut response = json!({ "id": id });
                response["result"] = result;
                self.send(response);
            }
            Err(failure) => self.refuse(json!(id), failure),
        }
    }

    pub(crate) fn refuse(&self, id: Value, (code, message): Failure) {
        self.send(json!({ "id": id, "error": { "code": code as i32, "message": message } }));
    }

    /// Shows a message to the user.
    pub(crate) fn warn(&self, message: &str) {
        let mut warnings = self.warnings.lock();
        warnings.retain(|_, shown| shown.elapsed() < REPEAT_INTERVAL);
        if !warnings.contains_key(message) {
            warnings.insert(message.to_owned(), Instant::now());
            let message = format!("Fathom: {message}");
            self.notify("window/showMessage", json!({ "type": WARNING, "message": message }));
        }
    }

    pub(crate) fn log(&self, message: &str) {
        self.notify("window/logMessage", json!({ "type": LOG, "message": message }));
    }
}
