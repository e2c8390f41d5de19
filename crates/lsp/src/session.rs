//! The messages of one session in their order: its start and end, edits, and folders.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use anyhow::{Context as _, Result};
use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use crate::client::{Client, Failure};
use crate::context::Context;
use crate::document::{Document, resolved};
use crate::framing::{self, Malformed};
use crate::protocol::{Capabilities, Change, Identifier, Uri};
use crate::workspace::{Checkout, Folder};
use crate::{OpenTree, Setup, requests};

/// The resolver nests deeply.
const STACK_BYTES: usize = 8 << 20;
/// The protocol's `TextDocumentSyncKind` in which an edit is sent as a range.
const INCREMENTAL: u8 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Session {
    stage: Stage,
    context: Context,
    source: Option<PathBuf>,
    open: OpenTree,
    /// That of the command line.
    default_arch: Option<String>,
}

/// Serves until the editor leaves, and gives whether it asked for a shutdown first.
pub fn serve(Setup { source, open, server, arch }: Setup) -> Result<bool> {
    let (client, writer) = Client::start()?;
    let (capabilities, reporter, folders, documents, cancellation, read) = Default::default();
    let context = Context {
        client: Arc::new(client),
        capabilities,
        reporter,
        folders,
        documents,
        server: server.map(Arc::new),
        arch: arch.clone(),
        cancellation,
        read,
    };
    let client = Arc::clone(&context.client);
    let mut session = Session { stage: Stage::Starting, context, source, open, default_arch: arch };
    let mut input = io::stdin().lock();
    while let Some(message) = framing::read(&mut input)? {
        match message {
            Err(Malformed { id, code, message }) => {
                // Editors do not show an error that answers no request.
                if id.is_null() {
                    client.warn(&message);
                }
                client.refuse(id, (code, message));
            }
            Ok(Message::Request(request)) => session.answer(request),
            Ok(Message::Response(response)) => client.receive(response),
            Ok(Message::Notification(it)) if it.method == "exit" => break,
            Ok(Message::Notification(_)) if session.stage != Stage::Serving => {}
            Ok(Message::Notification(Notification { method, params })) => {
                if let Err(cause) = session.take_note(&method, params) {
                    client.warn(&format!("{method} is passed over: {cause:#}"));
                }
            }
        }
    }
    client.close();
    writer.join().unwrap_or(Ok(()))?;
    Ok(session.stage == Stage::ShutDown)
}

impl Session {
    fn answer(&mut self, Request { id, method, params }: Request) {
        let client = Arc::clone(&self.context.client);
        let cancellation = client.accept(id.clone());
        let refusal = |code, message: &str| Err::<Value, Failure>((code, message.to_owned()));
        let outcome = match (self.stage, &*method) {
            (Stage::Starting, "initialize") => {
                client.respond(&id, Ok(self.initialize(&params)));
                return self.open_first_folders(&params);
            }
            (Stage::Starting, _) => {
                refusal(ErrorCode::ServerNotInitialized, "initialize comes first")
            }
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, "initialize") => refusal(ErrorCode::InvalidRequest, "the server is initialized"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            _ => {
                let (context, own_id) = (
                    Context { cancellation, read: Arc::default(), ..self.context.clone() },
                    id.clone(),
                );
                let work = move || {
                    let answer = AssertUnwindSafe(|| requests::answer(&context, &method, params));
                    let failed =
                        |_| refusal(ErrorCode::InternalError, "Fathom failed; its log says how");
                    context.client.respond(&own_id, catch_unwind(answer).unwrap_or_else(failed));
                };
                match thread::Builder::new().stack_size(STACK_BYTES).spawn(work) {
                    Ok(_) => return,
                    Err(cause) => refusal(ErrorCode::RequestFailed, &cause.to_string()),
                }
            }
        };
        client.respond(&id, outcome);
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        self.context.capabilities = Capabilities::read(&params["capabilities"]);
        self.configure(&params["initializationOptions"]);
        let mut capabilities = requests::capabilities();
        capabilities["positionEncoding"] = json!(self.context.capabilities.encoding);
        capabilities["textDocumentSync"] =
            json!({ "openClose": true, "change": INCREMENTAL, "save": true });
        capabilities["workspace"] =
            json!({ "workspaceFolders": { "supported": true, "changeNotifications": true } });
        let about = json!({ "name": "fathom", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": about })
    }

    /// Settings without `arch` leave it as it is, and an empty one goes back to the command line's.
    fn configure(&mut self, settings: &Value) {
        if let Some(arch) = settings.get("arch") {
            let named = arch.as_str().filter(|name| !name.is_empty()).map(str::to_owned);
            self.context.arch = named.or_else(|| self.default_arch.clone());
        }
    }

    fn open_first_folders(&mut self, params: &Value) {
        let listed =
            Vec::<Identifier>::deserialize(&params["workspaceFolders"]).unwrap_or_default();
        let mut named: Vec<_> = listed.iter().filter_map(|folder| folder.uri.to_path()).collect();
        if named.is_empty() {
            let root = Uri::deserialize(&params["rootUri"]).ok().and_then(|uri| uri.to_path());
            named.extend(root.or_else(|| params["rootPath"].as_str().map(PathBuf::from)));
        }
        match self.source.clone() {
            Some(source) => {
                // Answers are spelled as the editor spells that folder.
                let same = named.into_iter().find(|it| resolved(it) == resolved(&source));
                self.add_folder(Some(same.unwrap_or_else(|| resolved(&source))));
            }
            None if named.is_empty() => self.add_folder(None),
            None => named.into_iter().for_each(|folder| self.add_folder(Some(folder))),
        }
    }

    fn add_folder(&mut self, named: Option<PathBuf>) {
        let Context { client, folders, server, .. } = &mut self.context;
        let is_copy =
            |it: &PathBuf| server.as_ref().is_some_and(|own| resolved(it).starts_with(&own.copies));
        if named.as_ref().is_some_and(is_copy) {
            return;
        }
        let tree = match (self.open)(named.as_deref()) {
            Ok(Some(tree)) => tree,
            Ok(None) => return,
            Err(cause) => return client.warn(&format!("{cause:#}")),
        };
        let named = named.unwrap_or_else(|| tree.layout.source.clone());
        let known = folders.iter().find(|it| it.checkout.tree.layout.source == tree.layout.source);
        let checkout =
            known.map_or_else(|| Arc::new(Checkout::new(tree)), |it| it.checkout.clone());
        folders.push(Folder { resolved: resolved(&named), named, checkout });
    }

    /// So that the next request need not wait. It meets any failure again, and tells of it.
    fn update_in_background(&self) {
        for checkout in self.context.checkouts() {
            let (checkout, context) = (Arc::clone(checkout), self.context.clone());
            let update = move || checkout.update(&context).is_ok();
            let _ = thread::Builder::new().name("update".to_owned()).spawn(update);
        }
    }

    fn take_note(&mut self, method: &str, mut params: Value) -> Result<()> {
        match method {
            "$/cancelRequest" => {
                let failure = (ErrorCode::RequestCanceled, "the request was cancelled".to_owned());
                self.context.client.respond(&from_value(member(&mut params, "/id"))?, Err(failure));
            }
            "textDocument/didOpen" | "textDocument/didChange" | "textDocument/didClose" => {
                self.edit(method, params)?;
            }
            "initialized" | "textDocument/didSave" => self.update_in_background(),
            "workspace/didChangeConfiguration" => self.configure(&params["settings"]["fathom"]),
            "workspace/didChangeWorkspaceFolders" if self.source.is_none() => {
                let mut folders = |pointer| {
                    let listed: Vec<Identifier> = from_value(member(&mut params, pointer))?;
                    anyhow::Ok(Vec::from_iter(listed.iter().filter_map(|it| it.uri.to_path())))
                };
                let (added, removed) = (folders("/event/added")?, folders("/event/removed")?);
                self.context.folders.retain(|folder| !removed.contains(&folder.named));
                added.into_iter().for_each(|folder| self.add_folder(Some(folder)));
                self.update_in_background();
            }
            _ => {}
        }
        Ok(())
    }

    fn edit(&mut self, method: &str, mut params: Value) -> Result<()> {
        let uri: Uri = from_value(member(&mut params, "/textDocument/uri"))?;
        let Some(location) = uri.to_path().map(|path| resolved(&path)) else { return Ok(()) };
        // A new map, since views are kept by the identity of the one that they show.
        let mut documents = (*self.context.documents).clone();
        let before = documents.remove(&location).map(|(_, document)| document);
        let after = match method {
            "textDocument/didOpen" => {
                let text = from_value(member(&mut params, "/textDocument/text"))?;
                Some(Arc::new(Document::new(text)))
            }
            "textDocument/didChange" => {
                let changes: Vec<Change> = from_value(member(&mut params, "/contentChanges"))?;
                let encoding = self.context.capabilities.encoding;
                let apply = |text: Arc<Document>, change| Arc::new(text.changed(change, encoding));
                Some(changes.into_iter().fold(before.context("the document is not open")?, apply))
            }
            _ => None,
        };
        documents.extend(after.map(|document| (location, (uri, document))));
        self.context.documents = Arc::new(documents);
        Ok(())
    }
}

/// Takes a value out of `params`. Null if it is not there.
fn member(params: &mut Value, pointer: &str) -> Value {
    params.pointer_mut(pointer).map(Value::take).unwrap_or_default()
}
