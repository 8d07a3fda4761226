use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde_json::Value;
use ttydrive::Result;

use super::{SOCKET, failure, protocol, start};
use crate::folders;

/// How many daemons in a row may retire before a call gives up.
const ATTEMPTS: usize = 3;

/// A connection to the daemon. Dropping it cancels the call under way.
pub struct Client(BufReader<UnixStream>);

impl Client {
    /// Connects, and starts the daemon first if none is running.
    pub fn connect() -> Result<Self> {
        let folder = folders::runtime()?;
        if let Some(client) = Self::connect_in(&folder)? {
            return Ok(client);
        }
        // Of many first callers, one starts the daemon and the others find it running.
        let _starting = super::take_lock(&folder, "start.lock")?;
        if let Some(client) = Self::connect_in(&folder)? {
            return Ok(client);
        }
        start::start(&folder)?;
        Self::connect_in(&folder)?
            .ok_or_else(|| failure("reach the daemon", "it stopped as soon as it started"))
    }

    /// Connects only if the daemon is running.
    pub fn if_running() -> Result<Option<Self>> {
        Self::connect_in(&folders::runtime()?)
    }

    fn connect_in(folder: &Path) -> Result<Option<Self>> {
        use std::io::ErrorKind::{ConnectionRefused, NotFound};
        match UnixStream::connect(folder.join(SOCKET)) {
            Ok(stream) => Ok(Some(Self(BufReader::new(stream)))),
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused) => Ok(None),
            Err(cause) => Err(failure("reach the daemon", cause)),
        }
    }

    /// Calls `method`, which is a verb.
    pub fn call(&mut self, method: &str, params: Value, session: Option<&str>) -> Result<Value> {
        let request = protocol::request_line(method, params, session);
        for _ in 0..ATTEMPTS {
            // A daemon that has closed the connection cannot have read a whole request.
            if self.0.get_mut().write_all(&request).is_ok() {
                let mut response = Vec::new();
                // A failed read leaves a response that does not parse, which is reported below.
                _ = self.0.read_until(b'\n', &mut response);
                if let Some(result) = protocol::read_response(&response)? {
                    return Ok(result);
                }
            }
            *self = Self::connect()?;
        }
        Err(keeps_stopping())
    }

    /// Makes one call without blocking; dropping the future cancels it. `None` means that the
    /// daemon is going away and did not act.
    pub async fn exchange(self, request: &[u8]) -> Result<Option<Value>> {
        use tokio::io::{AsyncBufReadExt, AsyncWriteExt};

        let stream = self.0.into_inner();
        let stream =
            stream.set_nonblocking(true).and_then(|()| tokio::net::UnixStream::from_std(stream));
        let mut stream =
            tokio::io::BufReader::new(stream.map_err(|cause| failure("reach the daemon", cause))?);
        if stream.write_all(request).await.is_err() {
            return Ok(None);
        }
        let mut response = Vec::new();
        _ = stream.read_until(b'\n', &mut response).await;
        protocol::read_response(&response)
    }

    /// Like [`connect`](Self::connect) and [`call`](Self::call), without blocking.
    pub async fn call_once(method: &str, params: Value, session: Option<&str>) -> Result<Value> {
        let request = protocol::request_line(method, params, session);
        for _ in 0..ATTEMPTS {
            let client = match Self::if_running()? {
                Some(client) => client,
                None => (tokio::task::spawn_blocking(Self::connect).await)
                    .map_err(|cause| failure("start the daemon", cause))??,
            };
            if let Some(result) = client.exchange(&request).await? {
                return Ok(result);
            }
        }
        Err(keeps_stopping())
    }

    /// Waits until the daemon has closed this connection by exiting.
    pub fn await_exit(mut self) {
        _ = std::io::copy(&mut self.0, &mut std::io::sink());
    }
}

fn keeps_stopping() -> ttydrive::Error {
    failure("reach the daemon", "it keeps stopping")
}
