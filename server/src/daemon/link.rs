//! A client's connection to the daemon. Dropping it cancels the call under way.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::net::SocketAddrUnix;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use ttydrive::{Result, folders};
use ttydrive_core::joined;

use super::conventions::{CHANGEOVER, SOCKET, failure, former_runtime};
use super::liveness::{self, Peer, RECHECK, SILENCE, is_timeout};
use super::lock::take_lock;
use super::outgoing::{Outgoing, read_response};
use super::{doorbell, start};

/// How many daemons in a row may retire before a call gives up.
pub const ATTEMPTS: usize = 8;

/// A connection, for one call at a time.
pub trait Link: Sized {
    /// Connects. With no daemon running it starts one, or else gives `None`.
    async fn open(starts_daemon: bool) -> Result<Option<Self>>;

    /// `None` means that the daemon is going away and did not act.
    async fn exchange(&mut self, request: &Outgoing) -> Result<Option<Value>>;
}

/// A connection that blocks, so that a single command needs no runtime.
pub struct BlockingLink(BufReader<UnixStream>);

/// A connection that does not.
pub struct AsyncLink {
    stream: tokio::io::BufReader<tokio::net::UnixStream>,
    peer: Peer,
}

impl BlockingLink {
    fn open_now(starts_daemon: bool) -> Result<Option<Self>> {
        if starts_daemon { Self::connect().map(Some) } else { Self::if_running() }
    }

    /// Connects, and starts the daemon first if none is running.
    fn connect() -> Result<Self> {
        let (started, mut starts) = (Instant::now(), 0);
        while starts < ATTEMPTS {
            if let Some(link) = Self::if_running()? {
                return Ok(link);
            }
            // Of many first callers, one starts the daemon and the others find it running.
            let folder = folders::runtime()?;
            let _starting = take_lock(&folder.join("start.lock"), CHANGEOVER)?;
            if let Some(link) = Self::at_socket()? {
                return Ok(link);
            }
            // A daemon that has a doorbell and no socket is retiring, or its folder is being deleted
            // just now. Its lock may have gone with that.
            if doorbell::ring(&folder).is_some() && started.elapsed() < CHANGEOVER {
                std::thread::sleep(started.elapsed() / 16);
            } else {
                starts += 1;
                start::start(&folder)?;
            }
        }
        Err(keeps_stopping())
    }

    /// Connects only if the daemon is running.
    pub fn if_running() -> Result<Option<Self>> {
        if let Some(link) = Self::at_socket()? {
            return Ok(Some(link));
        }
        let Some(mut bell) = doorbell::ring(&folders::runtime()?) else { return Ok(None) };
        let peer = Peer::of(&bell);
        let mut is_silent = || {
            bell.set_read_timeout(Some(SILENCE))
                .and_then(|()| bell.read(&mut [0]))
                .is_err_and(is_timeout)
        };
        if peer.is_stopped() || is_silent() { Err(peer.silent()) } else { Self::at_socket() }
    }

    /// Connects to a socket that is there. A daemon of 0.1.0 comes first, so that it can give way.
    pub fn at_socket() -> Result<Option<Self>> {
        let former = former_runtime(&folders::variables());
        match former.and_then(|folder| Self::connect_in(&folder).ok()?) {
            Some(link) => Ok(Some(link)),
            None => Self::connect_in(&folders::runtime()?),
        }
    }

    fn connect_in(folder: &Path) -> Result<Option<Self>> {
        use io::ErrorKind::{ConnectionRefused, NotFound};
        let address = SocketAddrUnix::new(folder.join(SOCKET)).map_err(io::Error::from);
        match address.and_then(|address| liveness::connect(&address)) {
            Ok(stream) => Ok(Some(Self(BufReader::new(stream)))),
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused) => Ok(None),
            Err(cause) => Err(failure("reach the daemon", cause)),
        }
    }

    pub fn peer(&self) -> Peer {
        Peer::of(self.0.get_ref())
    }

    /// `None` means that the daemon is going away and did not act.
    pub fn exchange_now(&mut self, request: &Outgoing) -> Result<Option<Value>> {
        match self.0.get_mut().write_all(&request.line).map_err(is_timeout) {
            Ok(()) => {}
            Err(true) => return Err(self.peer().silent()),
            // A daemon that has closed the connection cannot have read a whole request.
            Err(false) => return Ok(None),
        }
        let (mut response, mut patience) = (Vec::new(), request.patience);
        loop {
            match self.read_line(&mut response, patience) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => self.peer().check()?,
                read => return read_response(read.map(|_| &response[..])),
            }
            patience = RECHECK;
        }
    }

    fn read_line(&mut self, line: &mut Vec<u8>, patience: Duration) -> io::Result<usize> {
        // This fails on some systems once the daemon has hung up, which the read then shows.
        _ = self.0.get_ref().set_read_timeout(Some(patience));
        self.0.read_until(b'\n', line)
    }

    /// Waits until the daemon has closed this connection by exiting.
    pub fn await_exit(mut self) {
        _ = self.read_line(&mut Vec::new(), CHANGEOVER);
    }
}

impl Link for BlockingLink {
    async fn open(starts_daemon: bool) -> Result<Option<Self>> {
        Self::open_now(starts_daemon)
    }

    async fn exchange(&mut self, request: &Outgoing) -> Result<Option<Value>> {
        self.exchange_now(request)
    }
}

impl Link for AsyncLink {
    async fn open(starts_daemon: bool) -> Result<Option<Self>> {
        // Anything more than finding the socket there may block.
        let link = match BlockingLink::at_socket()? {
            Some(link) => Some(link),
            None => joined(
                tokio::task::spawn_blocking(move || BlockingLink::open_now(starts_daemon)).await,
            )?,
        };
        let convert = |link: BlockingLink| {
            let (peer, stream) = (link.peer(), link.0.into_inner());
            stream.set_nonblocking(true)?;
            let stream = tokio::io::BufReader::new(tokio::net::UnixStream::from_std(stream)?);
            Ok(Self { stream, peer })
        };
        link.map(convert).transpose().map_err(|it: io::Error| failure("reach the daemon", it))
    }

    async fn exchange(&mut self, request: &Outgoing) -> Result<Option<Value>> {
        let Self { stream, peer } = self;
        let talk = async {
            if stream.write_all(&request.line).await.is_err() {
                return Ok(None);
            }
            let mut response = Vec::new();
            let read = stream.read_until(b'\n', &mut response).await;
            read_response(read.map(|_| &response[..]))
        };
        let watch = async {
            tokio::time::sleep(request.patience).await;
            loop {
                let peer = peer.clone();
                joined(tokio::task::spawn_blocking(move || peer.check()).await)?;
                tokio::time::sleep(RECHECK).await;
            }
        };
        tokio::select! {
            biased;
            answered = talk => answered,
            failed = watch => failed,
        }
    }
}

impl AsyncLink {
    /// Hangs up, and waits until the daemon has dealt with that.
    pub async fn close(mut self) {
        _ = self.stream.shutdown().await;
        _ = tokio::time::timeout(SILENCE, self.stream.fill_buf()).await;
    }
}

pub fn keeps_stopping() -> ttydrive::Error {
    failure("reach the daemon", "it keeps stopping")
}
