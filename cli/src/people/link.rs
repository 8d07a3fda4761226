//! Calls to the daemon that can be awaited side by side, and cancelled by dropping them.

use serde_json::{Value, json};
use ttydrive::{Error, ErrorKind, Result};

use crate::daemon::protocol::Outgoing;
use crate::daemon::{AsyncClient, Client};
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
    let mut client = AsyncClient::if_running().await?.ok_or_else(stopped)?;
    let answered = client.exchange(&Outgoing::new(verb, params, session, false)).await;
    let is_gone = |error: &Error| error.kind == ErrorKind::Daemon;
    answered.map_err(|error| if is_gone(&error) { stopped() } else { error })?.ok_or_else(stopped)
}
