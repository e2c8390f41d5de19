//! `fathom lsp` and `fathom tags`.

mod buffers;
mod neovim;
mod protocol;
mod remote;
mod requests;
mod tags;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const SHAPES: &[(&str, &str)] = &[
    ("shapes.h", "struct box { int side; };\n/* The size of <it>. */\nint area(int a, int b);\n"),
    ("shapes.c", "#include \"shapes.h\"\nint area(int a, int b) { return a * b; }\n"),
    ("main.c", "#include \"shapes.h\"\nint main(void) { struct box b; return area(2, b.side); }\n"),
];

/// An index with a followed link, a project and a further folder, all beside the root.
fn scattered() -> Sandbox {
    let settings = "[index]\nfollow = ['/sdk']\n[[projects]]\nname = 'rom'\npath = 'firmware'\n\
                    [[folders]]\npath = 'build'\nat = ''\n";
    let sandbox = Sandbox::new(&[
        ("main.c", "int main(void) { return kit() + made(); }\n"),
        ("../kit/kit.c", "int kit(void) { return made(); }\n"),
        ("../build/made.c", "int made(void) { return 0; }\n"),
        ("../firmware/boot.c", "int boot;\n"),
        ("../site.toml", settings),
    ]);
    std::os::unix::fs::symlink("../kit", sandbox.source().join("sdk")).unwrap();
    sandbox.run(&["index", ".", "--config", "../site.toml"]).succeeded();
    sandbox
}

/// A client that counts in UTF-16, and knows files by their paths from `root`.
struct Editor {
    server: Child,
    output: BufReader<ChildStdout>,
    root: PathBuf,
    last_id: u32,
    /// What the server has sent by itself.
    news: Vec<Value>,
}

fn uri_of(location: &Path) -> String {
    format!("file://{}", location.display()).replace(' ', "%20")
}

impl Editor {
    fn spawn(command: &mut Command, root: PathBuf) -> Editor {
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        Editor { server, output, root, last_id: 0, news: Vec::new() }
    }

    fn of(sandbox: &Sandbox) -> Editor {
        Editor::spawn(&mut sandbox.command(&["lsp"]), sandbox.source()).initialized(json!({}))
    }

    fn initialized(mut self, mut params: Value) -> Editor {
        params["rootUri"] = uri_of(&self.root).into();
        self.result("initialize", params);
        self.notify("initialized", json!({}));
        self
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, body: impl ToString) {
        let body = body.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn begin(&mut self, method: &str, params: Value) -> u32 {
        self.last_id += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    /// The next message. A request is granted.
    fn receive(&mut self) -> Value {
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut head).unwrap() > 0, "the server has ended");
        }
        let mut body = vec![0; head.trim().rsplit(' ').next().unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        if message["method"].is_string() {
            self.news.push(message.clone());
            if !message["id"].is_null() {
                self.send(json!({ "jsonrpc": "2.0", "id": message["id"], "result": null }));
            }
        }
        message
    }

    fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|it| it["method"].is_null()).unwrap()
    }

    fn error(&mut self, method: &str, params: Value) -> Value {
        self.begin(method, params);
        self.response()["error"]["code"].take()
    }

    #[track_caller]
    fn result(&mut self, method: &str, params: Value) -> Value {
        let (id, mut response) = (self.begin(method, params), self.response());
        assert!(response["id"] == id && response["error"].is_null(), "{response}");
        response["result"].take()
    }

    fn document(&self, path: &str) -> Value {
        json!({ "textDocument": { "uri": uri_of(&self.root.join(path)) } })
    }

    fn open(&mut self, path: &str, text: &str) {
        let mut params = self.document(path);
        params["textDocument"]["text"] = text.into();
        self.notify("textDocument/didOpen", params);
    }

    /// `place` is `PATH:LINE:CHARACTER`, counted from 0.
    fn position(&self, place: &str) -> Value {
        let [character, line, path] = place.rsplitn(3, ':').collect::<Vec<_>>()[..] else {
            panic!()
        };
        let [line, character] = [line, character].map(|number| number.parse::<u32>().unwrap());
        let mut params = self.document(path);
        params["position"] = json!({ "line": line, "character": character });
        params
    }

    #[track_caller]
    fn ask(&mut self, method: &str, place: &str) -> Value {
        self.result(&format!("textDocument/{method}"), self.position(place))
    }

    /// The starts of the locations in the answer, written as places.
    #[track_caller]
    fn places(&mut self, method: &str, place: &str) -> Vec<String> {
        let found = self.ask(method, place);
        found.as_array().unwrap().iter().map(|location| self.place_of(location)).collect()
    }

    fn place_of(&self, location: &Value) -> String {
        let (uri, start) = (location["uri"].as_str().unwrap(), &location["range"]["start"]);
        let path = uri.replace(&format!("{}/", uri_of(&self.root)), "").replace("file://", "");
        format!("{path}:{}:{}", start["line"], start["character"])
    }

    fn has_heard(&self, words: &str) -> bool {
        self.news
            .iter()
            .any(|it| it["method"] == "window/showMessage" && it.to_string().contains(words))
    }

    fn symbols(&mut self, query: &str) -> Vec<String> {
        let found = self.result("workspace/symbol", json!({ "query": query }));
        let describe = |it: &Value| {
            format!("{} {}", it["name"].as_str().unwrap(), self.place_of(&it["location"]))
        };
        found.as_array().unwrap().iter().map(describe).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// The value at `pointer` in each item of a list.
fn each(list: &Value, pointer: &str) -> Vec<Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|it| it.pointer(pointer).cloned().unwrap_or_default())
        .collect()
}

const NOWHERE: [&str; 0] = [];
