//! Updates that wait their turn. Those that wait together become one.

use std::collections::VecDeque;
use std::time::Duration;

use fathom_engine::UpdateScope;
use parking_lot::{Condvar, Mutex};

use crate::job::Promise;

pub(super) struct Work {
    pub(super) scope: UpdateScope,
    /// Whether someone asked for it, and so hears all that it did.
    pub(super) is_announced: bool,
    /// Whether it leaves the history alone, unless it finds files to read.
    pub(super) is_code_only: bool,
    pub(super) promises: Vec<Promise>,
    /// The promises that do not wait for the history.
    pub(super) code_promises: Vec<Promise>,
}

impl Work {
    pub(super) fn new(scope: UpdateScope) -> Work {
        let (promises, code_promises) = (Vec::new(), Vec::new());
        Work { scope, is_announced: false, is_code_only: false, promises, code_promises }
    }

    pub(super) fn fail(&self, cause: &str) {
        self.promises.iter().for_each(|promise| promise.fail(cause));
    }
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Work>,
    is_closed: bool,
}

impl Queue {
    pub(super) fn push(&self, work: Work) {
        let mut state = self.state.lock();
        if state.is_closed {
            return work.fail("the server is stopping");
        }
        if let Some(last) = state.waiting.back_mut()
            && last.scope.absorb(&work.scope)
        {
            last.is_announced |= work.is_announced;
            last.is_code_only &= work.is_code_only;
            last.promises.extend(work.promises);
            last.code_promises.extend(work.code_promises);
        } else {
            state.waiting.push_back(work);
            self.changed.notify_all();
        }
    }

    /// Waits for work. False once the queue is closed.
    pub(super) fn wait(&self) -> bool {
        let is_idle = |state: &mut State| state.waiting.is_empty() && !state.is_closed;
        let mut state = self.state.lock();
        self.changed.wait_while(&mut state, is_idle);
        !state.is_closed
    }

    /// Lets `time` pass. False, and at once, if the queue is closed.
    pub(super) fn rest(&self, time: Duration) -> bool {
        let mut state = self.state.lock();
        self.changed.wait_while_for(&mut state, |it| !it.is_closed, time);
        !state.is_closed
    }

    pub(super) fn is_closed(&self) -> bool {
        self.state.lock().is_closed
    }

    pub(super) fn is_empty(&self) -> bool {
        self.state.lock().waiting.is_empty()
    }

    pub(super) fn take(&self) -> Option<Work> {
        self.state.lock().waiting.pop_front()
    }

    pub(super) fn close(&self) {
        *self.state.lock() = State { waiting: VecDeque::new(), is_closed: true };
        self.changed.notify_all();
    }
}
