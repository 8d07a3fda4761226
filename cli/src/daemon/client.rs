use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use serde_json::Value;
use ttydrive::Result;

use super::{SOCKET, failure, protocol, start};
use crate::folders;

/// A blocking connection to the daemon. Dropping it cancels the call under way.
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
            Ok(stream) => Ok(Some(Self(BufReader::with_capacity(64 << 10, stream)))),
            Err(cause) if matches!(cause.kind(), NotFound | ConnectionRefused) => Ok(None),
            Err(cause) => Err(failure("reach the daemon", cause)),
        }
    }

    /// Calls `method`, which is a verb.
    pub fn call(&mut self, method: &str, params: Value, session: Option<&str>) -> Result<Value> {
        let request = protocol::request_line(method, params, session);
        for _ in 0..3 {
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
        Err(failure("reach the daemon", "it keeps stopping"))
    }

    /// The connection itself, for a caller that speaks the [`protocol`] without blocking.
    pub fn into_stream(self) -> UnixStream {
        self.0.into_inner()
    }

    /// Waits until the daemon has closed this connection by exiting.
    pub fn await_exit(mut self) {
        _ = std::io::copy(&mut self.0, &mut std::io::sink());
    }
}
