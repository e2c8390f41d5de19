//! How a command asks the watcher process of an index for a refresh.
//!
//! The command sends one line, which names its program file and its [`Request`]. The watcher answers
//! with a JSON array of paths once it has succeeded, and in every other case hangs up. So only a live
//! watcher of the same program is ever believed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::{Request, create_watcher_folder, watcher_folder};

const SOCKET_NAME: &str = "socket";
/// How long either side waits for the other. A command then updates the index itself.
const PATIENCE: Duration = Duration::from_secs(3);
/// How often an idle watcher looks whether its socket is still there.
const TICK: Duration = Duration::from_millis(500);

/// The address of the socket in the open `folder`, whose own path may exceed the 108 bytes that an
/// address has room for.
fn address(folder: &File) -> String {
    format!("/proc/self/fd/{}/{SOCKET_NAME}", folder.as_raw_fd())
}

/// Tells this program file from any other build, also one that has replaced it.
fn program_id() -> io::Result<String> {
    let program = fs::metadata("/proc/self/exe")?;
    Ok(format!("{} {} {} {}", program.dev(), program.ino(), program.mtime(), program.mtime_nsec()))
}

/// A connection to the watcher of an index.
pub struct Client(UnixStream);

impl Client {
    /// Fails if no watcher listens.
    pub fn connect(index_folder: &Path) -> io::Result<Client> {
        UnixStream::connect(address(&File::open(watcher_folder(index_folder))?)).map(Client)
    }

    /// Unless a watcher listens by now, has `spawn` start one that [serves](serve) a new socket.
    pub fn connect_or_start(
        index_folder: &Path,
        spawn: impl FnOnce(UnixListener) -> io::Result<()>,
    ) -> io::Result<Client> {
        let folder = File::open(create_watcher_folder(index_folder)?)?;
        // Commands that start at once make one watcher.
        folder.lock()?;
        Client::connect(index_folder).or_else(|_| {
            let _ = fs::remove_file(address(&folder));
            spawn(UnixListener::bind(address(&folder))?)?;
            Client::connect(index_folder)
        })
    }

    /// Succeeds once each change that was made before the call is dealt with, and gives the list.
    pub fn ask(mut self, request: Request) -> io::Result<Vec<String>> {
        self.0.set_read_timeout(Some(PATIENCE))?;
        let line = serde_json::to_string(&(program_id()?, request))? + "\n";
        self.0.write_all(line.as_bytes())?;
        let mut answer = serde_json::Deserializer::from_reader(BufReader::new(self.0));
        Ok(Vec::deserialize(&mut answer)?)
    }
}

/// What a watcher has made of a request.
pub struct Answer {
    /// The paths that were asked for, if any. `None` if the request failed.
    pub unrecorded: Option<Vec<String>>,
    /// How long to wait for the next request.
    pub idle_time: Duration,
}

/// Has `refresh` answer each request. Ends when that breaks, no request has come for long, the
/// socket is gone with its index, or another build of the program asks.
pub fn serve(
    listener: UnixListener,
    index_folder: &Path,
    mut refresh: impl FnMut(Request) -> ControlFlow<(), Answer>,
) -> io::Result<()> {
    let socket = watcher_folder(index_folder).join(SOCKET_NAME);
    let inode = || socket.metadata().map(|it| it.ino());
    let (own_inode, own_id) = (inode()?, program_id()?);
    let is_in_place = || inode().is_ok_and(|it| it == own_inode);
    let (sender, streams) = mpsc::sync_channel(0);
    std::thread::Builder::new()
        .spawn(move || listener.incoming().try_for_each(|stream| sender.send(stream)))?;

    let (mut last_request, mut idle_time) = (Instant::now(), PATIENCE);
    // Open until the socket is gone, so that whoever is hung up on finds no watcher.
    let mut last_stream = None;
    loop {
        let stream = match streams.recv_timeout(TICK) {
            _ if !is_in_place() => return Ok(()),
            Ok(Ok(stream)) => last_stream.insert(stream),
            Err(RecvTimeoutError::Timeout) if last_request.elapsed() < idle_time => continue,
            _ => break,
        };
        if let Some(line) = read_line(stream) {
            let request = serde_json::from_str::<(String, Request)>(&line).ok();
            let outcome = request.filter(|(id, _)| *id == own_id).map(|it| refresh(it.1));
            let Some(ControlFlow::Continue(answer)) = outcome else { break };
            if let Some(paths) = answer.unrecorded {
                stream.set_write_timeout(Some(PATIENCE))?;
                // The command may have left.
                let _ = stream.write_all(&serde_json::to_vec(&paths)?);
            }
            (last_request, idle_time) = (Instant::now(), answer.idle_time);
        }
        last_stream = None;
    }
    if is_in_place() { fs::remove_file(&socket) } else { Ok(()) }
}

fn read_line(stream: &UnixStream) -> Option<String> {
    const LONGEST: u64 = 256;
    stream.set_read_timeout(Some(PATIENCE)).ok()?;
    let mut line = String::new();
    BufReader::new(stream.take(LONGEST)).read_line(&mut line).ok()?;
    line.ends_with('\n').then_some(line)
}
