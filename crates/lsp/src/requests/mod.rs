//! The requests that are answered, each by a function of its parameters.

mod folding;
mod hierarchy;
mod hover;
mod navigation;
mod symbols;

use std::fmt;

use anyhow::Result;
use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::Failure;
use crate::context::Context;

pub(crate) fn capabilities() -> Value {
    json!({
        "definitionProvider": true,
        "declarationProvider": true,
        "typeDefinitionProvider": true,
        "implementationProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "documentLinkProvider": {},
        "hoverProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "callHierarchyProvider": true,
        "typeHierarchyProvider": true,
    })
}

pub(crate) fn answer(context: &Context, method: &str, params: Value) -> Result<Value, Failure> {
    let request = Request { context, params };
    match method {
        "textDocument/definition" => request.to(navigation::definition),
        "textDocument/declaration" => request.to(navigation::declaration),
        "textDocument/typeDefinition" => request.to(navigation::type_definition),
        "textDocument/implementation" => request.to(navigation::implementation),
        "textDocument/references" => request.to(navigation::references),
        "textDocument/documentHighlight" => request.to(navigation::highlights),
        "textDocument/documentLink" => request.to(navigation::links),
        "textDocument/hover" => request.to(hover::hover),
        "textDocument/documentSymbol" => request.to(symbols::of_document),
        "workspace/symbol" => request.to(symbols::of_workspace),
        "textDocument/foldingRange" => request.to(folding::ranges),
        "textDocument/prepareCallHierarchy" => request.to(hierarchy::prepare_calls),
        "callHierarchy/incomingCalls" => request.to(hierarchy::incoming_calls),
        "callHierarchy/outgoingCalls" => request.to(hierarchy::outgoing_calls),
        "textDocument/prepareTypeHierarchy" => request.to(hierarchy::prepare_types),
        "typeHierarchy/supertypes" => request.to(hierarchy::supertypes),
        "typeHierarchy/subtypes" => request.to(hierarchy::subtypes),
        _ => Err((ErrorCode::MethodNotFound, format!("Fathom does not answer {method}"))),
    }
}

/// The text that a request refers to has been edited.
#[derive(Debug)]
struct Modified;

impl fmt::Display for Modified {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the definition has been edited; open the hierarchy again")
    }
}

impl std::error::Error for Modified {}

struct Request<'a> {
    context: &'a Context,
    params: Value,
}

impl Request<'_> {
    fn to<P: DeserializeOwned>(
        self,
        handler: fn(&Context, P) -> Result<Value>,
    ) -> Result<Value, Failure> {
        let params = serde_json::from_value(self.params)
            .map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()))?;
        handler(self.context, params).map_err(|cause| match cause.is::<Modified>() {
            true => (ErrorCode::ContentModified, cause.to_string()),
            false => (ErrorCode::RequestFailed, format!("{cause:#}")),
        })
    }
}
