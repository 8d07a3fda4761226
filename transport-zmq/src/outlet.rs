//! The publishing socket. Sending never blocks, so each session's task sends for itself.

use std::os::fd::RawFd;

use parking_lot::Mutex;
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::sync::watch;
use ttydrive_core::Result;

use crate::audience::Audience;
use crate::endpoint::{self, Bound};
use crate::{Kind, Message, socket_failure};

/// How many messages wait for one subscriber before it loses some.
const BACKLOG: i32 = 512;
/// Subscribers send only topics.
const MAX_TOPIC: i64 = 4096;

pub struct Outlet {
    /// The socket's readiness descriptor. It is declared before the socket, which owns it, so that
    /// it is dropped first.
    signal: AsyncFd<RawFd>,
    inner: Mutex<Inner>,
    pub bound: Bound,
    /// Changes when someone awaits the current frames.
    pub joined: watch::Sender<()>,
}

struct Inner {
    socket: zmq::Socket,
    audience: Audience,
}

impl Outlet {
    pub fn bind(endpoint: &str, allow_remote: bool) -> Result<Self> {
        let socket = zmq::Context::new().socket(zmq::XPUB).map_err(socket_failure)?;
        (socket.set_sndhwm(BACKLOG))
            .and_then(|()| socket.set_maxmsgsize(MAX_TOPIC))
            .and_then(|()| socket.set_xpub_verbose(true))
            .and_then(|()| socket.set_linger(0))
            .map_err(socket_failure)?;
        let bound = endpoint::bind(&socket, endpoint, allow_remote)?;
        let signal = socket.get_fd().map_err(socket_failure)?;
        // SAFETY: the descriptor is open for as long as the socket, which is dropped after this.
        let signal = unsafe { AsyncFd::register_with_interest(signal, Interest::READABLE) };
        Ok(Self {
            signal: signal.map_err(socket_failure)?,
            inner: Mutex::new(Inner { socket, audience: Audience::default() }),
            bound,
            joined: watch::Sender::new(()),
        })
    }

    pub fn restore(&self) -> Result<()> {
        self.bound.restore(&self.inner.lock().socket)
    }

    /// Keeps the audience up to date, for as long as it runs.
    pub async fn listen(&self) {
        loop {
            self.take_reports(&mut self.inner.lock());
            let Ok(mut ready) = self.signal.readable().await else { return };
            ready.clear_ready();
        }
    }

    pub fn wants(&self, kind: Kind, session: &str) -> bool {
        self.inner.lock().audience.wants(kind, session)
    }

    pub fn wants_png(&self) -> bool {
        self.inner.lock().audience.wants_png()
    }

    pub fn send(&self, message: &Message) {
        let (kind, session, _) = message.place();
        if self.wants(kind, session) {
            let encoded = message.encode();
            let mut inner = self.inner.lock();
            // A failure shows as a gap in `seq`, just as a message does that a slow subscriber
            // loses.
            _ = inner.socket.send(encoded.as_bytes(), zmq::DONTWAIT);
            // Sending may use up the signal that would have woken `listen`.
            self.take_reports(&mut inner);
        }
    }

    /// Makes dropping this wait up to `milliseconds` for subscribers to take what is queued.
    pub fn linger(&self, milliseconds: i32) {
        // It fails only for a closed socket.
        _ = self.inner.lock().socket.set_linger(milliseconds);
    }

    fn take_reports(&self, inner: &mut Inner) {
        loop {
            match inner.socket.recv_msg(zmq::DONTWAIT) {
                Ok(report) if inner.audience.note(&report) => self.joined.send_replace(()),
                Ok(_) | Err(zmq::Error::EINTR) => {}
                Err(_) => return,
            }
        }
    }
}
