//! Standard input and output, for a client that starts the program itself.

use std::io;
use std::sync::Arc;

use fathom_engine::{Index, Progress, UpdateScope};
use fathom_request::{ClientId, Executor, Failure, Limits};
use fathom_sync::{Event, Indexing, LiveIndex};
use rmcp::ServiceExt;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::service::ServerInitializeError;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Builder;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::{Backend, Call, Handler, tool_result};

/// Brings the index up to date, with its history if it is given `true`, or says why it cannot.
pub type Refresh = Arc<dyn Fn(bool) -> Result<(), String> + Send + Sync>;

/// Answers from `index`, and from each update of it, until standard input ends. Each call waits for
/// `refresh`.
pub fn serve_stdio(
    index: Index,
    limits: Limits,
    refresh: Option<Refresh>,
    report: impl Fn(Event) + Send + Sync + 'static,
) -> io::Result<()> {
    let stored = index.clone();
    let index = LiveIndex::open(index, Box::new(report)).map_err(io::Error::other)?;
    serve(Local { index, stored, limits, refresh, executor: Executor::default() })
}

/// Has a server answer each call until standard input ends. `post` sends a message to that
/// server's [`PATH`](crate::PATH), and gives its answer or the reason for none.
pub fn relay_stdio(
    post: impl Fn(&Value) -> Result<Value, String> + Send + Sync + 'static,
) -> io::Result<()> {
    serve(Relay(Arc::new(post)))
}

fn serve(backend: impl Backend) -> io::Result<()> {
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        match Handler(backend).serve(rmcp::transport::stdio()).await {
            Ok(service) => service.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    });
    // A read of standard input cannot be cancelled, so nothing may wait for it.
    runtime.shutdown_background();
    outcome
}

/// Answers from the newest index on disk, which may first be brought up to date.
struct Local {
    index: LiveIndex,
    stored: Index,
    limits: Limits,
    refresh: Option<Refresh>,
    executor: Executor,
}

impl Backend for Local {
    async fn answer(&self, call: Call) -> CallToolResult {
        let fault = self.refresh_for(&call).await.err();
        if call.query().is_some_and(|query| query.needs_changes()) {
            let index = self.stored.clone();
            let update =
                move || index.update_changes(&UpdateScope::All, None, &Progress::default());
            // If this fails or goes on for longer, the answer says that the index is unfinished.
            let _ = timeout(self.limits.time, spawn_blocking(update)).await;
        }
        self.index.refresh();
        let Some(served) = self.index.served() else {
            return tool_result(Err(match fault {
                Some(cause) => Failure::internal(format!("indexing failed: {cause}")),
                None => {
                    Failure::unavailable(Indexing::explain_missing_index(self.index.indexing()))
                }
            }));
        };
        let running = self.executor.run(
            &ClientId::Owner,
            self.limits,
            served.snapshot,
            |snapshot, budget| call.run(snapshot, budget),
        );
        let mut result = tool_result(running.await.map(|(text, _)| text));
        let warning = fault.map(|cause| ContentBlock::text(format!("This may be stale: {cause}")));
        result.content.extend(warning);
        result
    }
}

impl Local {
    /// Brings up to date what `call` will read.
    async fn refresh_for(&self, call: &Call) -> Result<(), String> {
        let Some(refresh) = self.refresh.clone() else { return Ok(()) };
        let needs_history = call.needs_history();
        spawn_blocking(move || refresh(needs_history)).await.map_err(|fault| fault.to_string())?
    }
}

type Post = dyn Fn(&Value) -> Result<Value, String> + Send + Sync;

/// Passes each call on to a server.
struct Relay(Arc<Post>);

impl Backend for Relay {
    async fn answer(&self, call: Call) -> CallToolResult {
        self.forward(call).await.unwrap_or_else(|failure| tool_result(Err(failure)))
    }
}

impl Relay {
    /// The server keeps no sessions, so a call needs no handshake before it.
    async fn forward(&self, call: Call) -> Result<CallToolResult, Failure> {
        let params = json!({ "name": call.name(), "arguments": call.arguments });
        let message =
            json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        let post = Arc::clone(&self.0);
        let posted = spawn_blocking(move || post(&message)).await;
        let answer = posted.map_err(Failure::internal)?.map_err(Failure::internal)?;
        CallToolResult::deserialize(&answer["result"])
            .map_err(|_| Failure::internal(format!("the server answers {answer}")))
    }
}
