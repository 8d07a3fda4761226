//! Calls to the daemon that can be awaited side by side, and cancelled by dropping them.

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use ttydrive::{Error, ErrorKind, Result};

use crate::daemon::{Client, protocol};
use crate::operation::{Operation, Request, read_result};

/// Makes sure that a daemon of this version runs. The calls below never start one, so that a
/// person's `daemon stop` is not undone by a watcher.
pub fn start_daemon() -> Result<()> {
    Client::connect()?.call("queue", json!({ "action": "list" }), None).map(drop)
}

pub async fn ask<O: Operation>(request: O, session: Option<&str>) -> Result<O::Output> {
    read_result(call(O::NAME, request.params()?, session).await?)
}

/// Each call has a connection of its own, because closing that is what cancels it.
pub async fn call(verb: &str, params: Value, session: Option<&str>) -> Result<Value> {
    let stopped =
        || Error::new(ErrorKind::Daemon, "the daemon has stopped", "see what is left with `ls`");
    let stream = Client::if_running()?.ok_or_else(stopped)?.into_stream();
    let mut response = Vec::new();
    let exchange = async {
        stream.set_nonblocking(true)?;
        let mut stream = BufReader::new(UnixStream::from_std(stream)?);
        stream.write_all(&protocol::request_line(verb, params, session)).await?;
        stream.read_until(b'\n', &mut response).await
    };
    exchange.await.ok().filter(|length| *length > 0).ok_or_else(stopped)?;
    protocol::read_response(&response)?.ok_or_else(stopped)
}
