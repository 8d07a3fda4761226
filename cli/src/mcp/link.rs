//! Calls to the daemon that block nothing. Each has its own connection, so dropping one cancels it.

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use ttydrive::{Error, ErrorKind, Result};

use crate::caller::Caller;
use crate::daemon::{Client, protocol};
use crate::operation::{Operation, Request, read_result};

/// A request that has passed every check that needs no session.
pub struct Prepared {
    verb: &'static str,
    params: Value,
}

impl Prepared {
    pub fn new(mut request: impl Operation) -> Result<Self> {
        request.prepare(&Caller::default())?;
        Ok(Self { verb: request.verb(), params: request.params()? })
    }

    pub async fn send(self, session: Option<&str>) -> Result<Value> {
        let request = protocol::request_line(self.verb, self.params, session);
        for _ in 0..3 {
            let mut stream = BufReader::new(connect().await?);
            // A daemon that has closed the connection cannot have read a whole request.
            if stream.write_all(&request).await.is_ok() {
                let mut response = Vec::new();
                // A failed read leaves a response that does not parse, which is reported.
                _ = stream.read_until(b'\n', &mut response).await;
                if let Some(result) = protocol::read_response(&response)? {
                    return Ok(result);
                }
            }
        }
        Err(unreachable("it keeps stopping"))
    }
}

pub async fn call<O: Operation>(session: &str, request: O) -> Result<O::Output> {
    read_result(Prepared::new(request)?.send(Some(session)).await?)
}

/// For a request that is about no one session.
pub async fn call_daemon<O: Operation>(request: O) -> Result<O::Output> {
    read_result(Prepared::new(request)?.send(None).await?)
}

async fn connect() -> Result<UnixStream> {
    let client = match Client::if_running()? {
        Some(client) => client,
        None => tokio::task::spawn_blocking(Client::connect).await.map_err(unreachable)??,
    };
    let stream = client.into_stream();
    stream.set_nonblocking(true).and_then(|()| UnixStream::from_std(stream)).map_err(unreachable)
}

fn unreachable(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Daemon, format!("cannot reach the daemon: {cause}"), "try again")
}
