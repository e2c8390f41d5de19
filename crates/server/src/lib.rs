//! Fathom over HTTP: the pages, OpenGrok's REST API, the native one and MCP.
//!
//! A request passes `front`, which decides whether to answer it and under which prefix. Its
//! handler takes a `Session`, the only way to the index, which runs its work within a `Budget`.

#![warn(missing_docs)]

mod admin;
mod api;
mod app;
mod auth;
pub mod config;
mod dispatcher;
mod event;
mod freshness;
mod front;
mod mcp;
mod observe;
mod pages;
mod params;
mod reload;
mod sending;
mod server;
mod session;
#[cfg(test)]
mod tests;
mod tls;
mod trigger;
mod webhook;

pub use event::ServerEvent;
pub use front::names_loopback;
pub use observe::ACCESS_LOG;
pub use reload::ConfigSource;
pub use server::{Server, Signals, StartError};

pub(crate) use app::App;
pub(crate) use fathom_request::{Budget, Failure, json};
pub(crate) use fathom_sync::Indexing;
pub(crate) use params::Params;
pub(crate) use session::Session;
