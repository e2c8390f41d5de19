//! How much of the server each client may take at once.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::priority::PrioritySemaphore;

/// All clients together get this many shares, so one always leaves room for the others.
const SHARES: usize = 2;
/// A machine with fewer cores gets the memory of one with this many.
const FEWEST_CORES: usize = 4;

/// Whom a request counts against.
#[derive(Clone, Eq, Hash, PartialEq)]
pub enum ClientId {
    /// A user who is logged in, by name.
    User(String),
    /// Anyone else, by address.
    Address(IpAddr),
    /// Whoever started the program.
    Owner,
}

/// What requests compete for.
#[derive(Clone, Copy)]
pub enum Resource {
    /// Requests that have just begun.
    Quick,
    /// Requests that have turned out to be slow, running or paused.
    Slow,
    /// Slow requests that are running.
    Turn,
    /// Pieces of streamed answers that are being made.
    Piece,
    /// Mebibytes for making large answers.
    WorkMemory,
    /// Kibibytes for answers that are not sent yet.
    SendMemory,
}

impl Resource {
    /// In the order of their declaration.
    const ALL: [Resource; 6] = [
        Resource::Quick,
        Resource::Slow,
        Resource::Turn,
        Resource::Piece,
        Resource::WorkMemory,
        Resource::SendMemory,
    ];

    /// How much one client gets.
    fn share(self, cores: usize) -> usize {
        match self {
            // With more, sharing the cores would make quick requests look slow.
            Resource::Quick => 3 * cores,
            Resource::Slow => 32 * cores,
            Resource::Turn => 2 * cores,
            Resource::Piece => cores,
            Resource::WorkMemory => 48 * cores.max(FEWEST_CORES),
            Resource::SendMemory => (64 << 10) * cores.max(FEWEST_CORES),
        }
    }
}

type Semaphores = [Arc<Semaphore>; Resource::ALL.len()];

fn semaphores(cores: usize, shares: usize) -> Semaphores {
    Resource::ALL.map(|it| Arc::new(Semaphore::new(it.share(cores) * shares)))
}

/// What the requests of one client have in common.
struct Own {
    semaphores: Semaphores,
    long_streams: PrioritySemaphore,
}

/// The resources of a server.
pub struct Shares {
    cores: usize,
    all: Arc<Semaphores>,
    clients: Mutex<HashMap<ClientId, Weak<Own>>>,
}

impl Shares {
    /// Resources in proportion to the number of cores.
    pub fn new(cores: usize) -> Shares {
        Shares { cores, all: Arc::new(semaphores(cores, SHARES)), clients: Mutex::default() }
    }

    /// The share that all requests of `client` draw on.
    pub fn of(&self, client: &ClientId) -> Share {
        let mut clients = self.clients.lock();
        let own = clients.get(client).and_then(Weak::upgrade).unwrap_or_else(|| {
            let long_streams = PrioritySemaphore::new(self.cores.div_ceil(2));
            let own = Arc::new(Own { semaphores: semaphores(self.cores, 1), long_streams });
            clients.retain(|_, other| other.strong_count() > 0);
            clients.insert(client.clone(), Arc::downgrade(&own));
            own
        });
        Share { cores: self.cores, own, all: Arc::clone(&self.all) }
    }
}

/// One client's part of a server's resources. Whoever asks for more than the share gets all of it.
pub struct Share {
    cores: usize,
    own: Arc<Own>,
    all: Arc<Semaphores>,
}

/// Gives back what it stands for when it is dropped. Its [`Share`] must last as long.
pub struct Permit {
    _permits: [Option<OwnedSemaphorePermit>; 2],
}

impl Share {
    /// A client queues behind its own requests first, so it cannot fill the queue of all.
    pub async fn take(&self, resource: Resource, amount: usize) -> Permit {
        let ([own, all], amount) = self.ask(resource, amount);
        // Only a closed semaphore fails, and none is ever closed.
        let own = own.acquire_many_owned(amount).await.ok();
        Permit { _permits: [own, all.acquire_many_owned(amount).await.ok()] }
    }

    pub(crate) fn try_take(&self, resource: Resource, amount: usize) -> Option<Permit> {
        let ([own, all], amount) = self.ask(resource, amount);
        let own = own.try_acquire_many_owned(amount).ok()?;
        Some(Permit { _permits: [Some(own), Some(all.try_acquire_many_owned(amount).ok()?)] })
    }

    /// Long streams make their pieces on half of the cores, which leaves the rest to short ones.
    pub fn long_streams(&self) -> &PrioritySemaphore {
        &self.own.long_streams
    }

    /// How much of `resource` one client gets.
    pub fn size(&self, resource: Resource) -> usize {
        resource.share(self.cores)
    }

    fn ask(&self, resource: Resource, amount: usize) -> ([Arc<Semaphore>; 2], u32) {
        let semaphores =
            [&self.own.semaphores, &*self.all].map(|it| Arc::clone(&it[resource as usize]));
        (semaphores, amount.min(self.size(resource)) as u32)
    }
}
