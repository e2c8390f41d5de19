//! The Model Context Protocol: one set of tools for coding agents.
//!
//! A [`Handler`] speaks the protocol, and has a [`Backend`] answer each call. This crate serves it
//! on the standard streams, and a web server mounts it with a backend of its own.

#![warn(missing_docs)]

mod passage;
mod reply;
mod stdio;
mod tools;

use fathom_engine::{Query, Snapshot};
use fathom_request::{Budget, Failure};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

pub use stdio::{Refresh, relay_stdio, serve_stdio};

/// Where MCP is, below a server's address.
pub const PATH: &str = "/mcp";

/// Some clients pass on no more than 2,048 characters of this.
const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// A client's call of a tool that exists.
pub struct Call {
    tool: tools::Entry,
    arguments: JsonObject,
}

impl Call {
    /// The name of the tool.
    pub fn name(&self) -> &'static str {
        self.tool.name
    }

    /// The text of the answer.
    pub fn run(self, snapshot: &Snapshot, budget: &Budget) -> Result<String, Failure> {
        self.tool.call(self.arguments, snapshot, budget)
    }

    fn needs_history(&self) -> bool {
        let argument = |name| self.arguments.get(name)?.as_str();
        matches!(self.name(), "history" | "blame")
            || argument("rev").is_some()
            || self.query().is_some_and(|query| query.needs_history())
    }

    fn query(&self) -> Option<Query> {
        Query::parse(self.arguments.get("query")?.as_str()?).ok()
    }
}

/// Where calls are answered.
pub trait Backend: Send + Sync + 'static {
    /// The future is dropped if the client cancels the call.
    fn answer(&self, call: Call) -> impl Future<Output = CallToolResult> + Send;
}

/// A failure is a result and no protocol error, so that the agent gets to read it.
pub fn tool_result(outcome: Result<String, Failure>) -> CallToolResult {
    match outcome {
        Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
        Err(failure) => CallToolResult::error(vec![ContentBlock::text(reply::explain(&failure))]),
    }
}

/// The server's side of the protocol, for any transport.
pub struct Handler<B>(pub B);

impl<B: Backend> ServerHandler for Handler<B> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("fathom", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::described()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::named(&request.name)?;
        let call = Call { tool, arguments: request.arguments.unwrap_or_default() };
        // Dropping a call that was cancelled spends its budget.
        let result = context.ct.run_until_cancelled(self.0.answer(call)).await;
        Ok(result.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))?.into())
    }
}
