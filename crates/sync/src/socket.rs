//! How a command asks the watcher process of an index.
//!
//! The command sends one line of JSON, with its program file and its question. The watcher replies in
//! such lines once it has succeeded, and in every other case hangs up. So only a live watcher of the
//! same program is ever believed.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::ControlFlow;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{create_watcher_folder, watcher_folder};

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
pub struct Client(BufReader<UnixStream>);

impl Client {
    /// Fails if no watcher listens.
    pub fn connect(index_folder: &Path) -> io::Result<Client> {
        let stream = UnixStream::connect(address(&File::open(watcher_folder(index_folder))?))?;
        Ok(Client(BufReader::with_capacity(64 << 10, stream)))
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

    /// Gives the first reply, unless that takes long.
    pub fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> io::Result<T> {
        self.0.get_ref().set_read_timeout(Some(PATIENCE))?;
        self.0.get_ref().set_write_timeout(Some(PATIENCE))?;
        write_line(self.0.get_ref(), &(program_id()?, question))?;
        let reply = self.next_reply()?;
        self.0.get_ref().set_read_timeout(None).map(|()| reply)
    }

    /// Waits for as long as the watcher works on it.
    pub fn next_reply<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        Ok(serde_json::from_str(&line)?)
    }
}

/// The watcher's side of a connection. Dropping it hangs up.
pub struct Asker(UnixStream);

impl Asker {
    /// Waits until the command has taken it, or has left.
    pub fn reply(&self, reply: &impl Serialize) -> io::Result<()> {
        write_line(&self.0, reply)
    }

    /// Whether the command has ended.
    pub fn has_left(&self) -> bool {
        (&self.0).write(&[]).is_err()
    }
}

/// What answers on the socket.
pub trait Watcher {
    /// What a command sends.
    type Question: DeserializeOwned;

    /// Gives how long to wait for the next question, or breaks to end the watcher. The next one waits
    /// until this returns.
    fn answer(&mut self, question: Self::Question, asker: Asker) -> ControlFlow<(), Duration>;

    /// Is called every half second while nobody asks.
    fn rest(&mut self, since_last_question: Duration);
}

/// Ends when `watcher` breaks, no question has come for long, the socket is gone with its index, or
/// another build of the program asks.
pub fn serve(
    listener: UnixListener,
    index_folder: &Path,
    watcher: &mut impl Watcher,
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
            Err(RecvTimeoutError::Timeout) if last_request.elapsed() < idle_time => {
                watcher.rest(last_request.elapsed());
                continue;
            }
            _ => break,
        };
        if let Some(line) = read_line(stream) {
            let question = serde_json::from_str::<(String, _)>(&line).ok();
            let Some((_, question)) = question.filter(|(id, _)| *id == own_id) else { break };
            let outcome = watcher.answer(question, Asker(stream.try_clone()?));
            let ControlFlow::Continue(next_wait) = outcome else { break };
            (last_request, idle_time) = (Instant::now(), next_wait);
        }
        last_stream = None;
    }
    if is_in_place() { fs::remove_file(&socket) } else { Ok(()) }
}

fn write_line(mut stream: &UnixStream, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    stream.write_all(&line)
}

fn read_line(stream: &UnixStream) -> Option<String> {
    const LONGEST: u64 = 1 << 20;
    stream.set_read_timeout(Some(PATIENCE)).ok()?;
    let mut line = String::new();
    BufReader::new(stream.take(LONGEST)).read_line(&mut line).ok()?;
    line.ends_with('\n').then_some(line)
}
