//! A safe client for tmux, and the ttydrive backend that is built on it.

mod backend;
mod client;

pub use backend::TmuxBackend;
pub use client::{
    Capture, Command, Executor, Feature, Finished, Invocation, NewSession, Notification, PaneId,
    PaneInfo, Pipes, SessionInfo, SessionName, SystemExecutor, TmuxClient, TmuxError, TmuxResult,
    Version, format_literal,
};
pub use ttydrive_core::backend::Socket;
