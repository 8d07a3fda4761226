//! A safe client for tmux, and the ttydrive backend that is built on it.
//!
//! [`TmuxBackend`] hosts ttydrive's sessions in tmux. [`TmuxClient`] is for any program that drives
//! tmux 3.2 or later: the socket is always explicit, and text stays text.
//!
//! ```
//! use ttydrive_backend_tmux::{NewSession, Observation, Socket, Source, TmuxClient};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let folder = tempfile::tempdir()?;
//! let client = TmuxClient::new(Socket::Path(folder.path().join("tmux.sock")));
//! let name = "build".parse()?;
//! let cat = NewSession { command: vec!["cat".into()], ..NewSession::default() };
//! let pane = client.new_session(&name, &cat).await?;
//!
//! let mut observer = client.observe(&name, Source::Control).await?;
//! client.send_text(pane.id, ";").await?;
//! assert_eq!(observer.next().await?, Some(Observation::Output(pane.id, ";".into())));
//! client.kill_session(&name).await?;
//! # Ok(()) }
//! ```

mod backend;
mod client;
mod observe;

pub use backend::{RawOutput, TmuxBackend};
pub use client::{
    Capture, Command, Executor, FakeExecutor, Feature, Finished, Invocation, NewSession,
    Notification, PaneId, PaneInfo, Pipes, SessionInfo, SessionName, SystemExecutor, TmuxClient,
    TmuxError, TmuxResult, Version, format_literal,
};
pub use observe::{Observation, Observer, Source};
pub use ttydrive_core::backend::Socket;

/// The panes of the server at `socket`, any of which can be adopted. It is an error if none listens.
pub async fn list_panes(socket: &Socket) -> ttydrive_core::Result<Vec<PaneInfo>> {
    let client = TmuxClient::new(socket.clone());
    client.check_server().await?;
    Ok(client.list_panes().await?)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
