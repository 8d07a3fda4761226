//! Calls to the daemon. Dropping a connection cancels the call under way.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::net::SocketAddrUnix;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt};
use ttydrive::{Result, joined};

use super::liveness::{self, Peer, RECHECK, SILENCE, is_timeout};
use super::protocol::{self, Outgoing};
use super::{CHANGEOVER, SOCKET, doorbell, failure, start};
use crate::folders;

/// How many daemons in a row may retire before a call gives up.
const ATTEMPTS: usize = 8;

/// A connection that blocks.
pub struct Client(BufReader<UnixStream>);

/// A connection that does not.
pub struct AsyncClient {
    stream: tokio::io::BufReader<tokio::net::UnixStream>,
    peer: Peer,
}

impl Client {
    /// Connects, and starts the daemon first if none is running.
    pub fn connect() -> Result<Self> {
        let (started, mut starts) = (Instant::now(), 0);
        while starts < ATTEMPTS {
            if let Some(client) = Self::if_running()? {
                return Ok(client);
            }
            // Of many first callers, one starts the daemon and the others find it running.
            let folder = folders::runtime()?;
            let _starting = super::take_lock(&folder.join("start.lock"), CHANGEOVER)?;
            if let Some(client) = Self::at_socket()? {
                return Ok(client);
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
        if let Some(client) = Self::at_socket()? {
            return Ok(Some(client));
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
    pub(super) fn at_socket() -> Result<Option<Self>> {
        let former = folders::former_runtime(&folders::variables());
        match former.and_then(|folder| Self::connect_in(&folder).ok()?) {
            Some(client) => Ok(Some(client)),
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

    pub(super) fn peer(&self) -> Peer {
        Peer::of(self.0.get_ref())
    }

    /// Calls `method`, which is a verb.
    pub fn call(&mut self, method: &str, params: Value, session: Option<&str>) -> Result<Value> {
        let request = Outgoing::new(method, params, session, false);
        for _ in 0..ATTEMPTS {
            if let Some(result) = self.exchange(&request)? {
                return Ok(result);
            }
            *self = Self::connect()?;
        }
        Err(keeps_stopping())
    }

    /// `None` means that the daemon is going away and did not act.
    pub(super) fn exchange(&mut self, request: &Outgoing) -> Result<Option<Value>> {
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
                read => return protocol::read_response(read.map(|_| &response[..])),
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
    pub(super) fn await_exit(mut self) {
        _ = self.read_line(&mut Vec::new(), CHANGEOVER);
    }
}

impl AsyncClient {
    /// Connects only if the daemon is running.
    pub async fn if_running() -> Result<Option<Self>> {
        Self::by(Client::if_running).await
    }

    /// Connects as `connect` does, which may block, unless the socket is simply there.
    async fn by(connect: fn() -> Result<Option<Client>>) -> Result<Option<Self>> {
        let client = match Client::at_socket()? {
            Some(client) => Some(client),
            None => joined(tokio::task::spawn_blocking(connect).await)?,
        };
        let convert = |client: Client| {
            let (peer, stream) = (client.peer(), client.0.into_inner());
            stream.set_nonblocking(true)?;
            let stream = tokio::io::BufReader::new(tokio::net::UnixStream::from_std(stream)?);
            Ok(Self { stream, peer })
        };
        client.map(convert).transpose().map_err(|it: io::Error| failure("reach the daemon", it))
    }

    /// Makes one call on a new connection, which it also returns. It starts the daemon if need be.
    pub async fn call(request: &Outgoing) -> Result<(Value, Self)> {
        for _ in 0..ATTEMPTS {
            let Some(mut client) = Self::by(|| Client::connect().map(Some)).await? else { break };
            if let Some(result) = client.exchange(request).await? {
                return Ok((result, client));
            }
        }
        Err(keeps_stopping())
    }

    /// `None` means that the daemon is going away and did not act.
    pub async fn exchange(&mut self, request: &Outgoing) -> Result<Option<Value>> {
        let Self { stream, peer } = self;
        let talk = async {
            if stream.write_all(&request.line).await.is_err() {
                return Ok(None);
            }
            let mut response = Vec::new();
            let read = stream.read_until(b'\n', &mut response).await;
            protocol::read_response(read.map(|_| &response[..]))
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

    /// Hangs up, and waits until the daemon has dealt with that.
    pub async fn close(mut self) {
        _ = self.stream.shutdown().await;
        _ = tokio::time::timeout(SILENCE, self.stream.fill_buf()).await;
    }
}

fn keeps_stopping() -> ttydrive::Error {
    failure("reach the daemon", "it keeps stopping")
}
