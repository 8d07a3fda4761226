//! The embedded backend of ttydrive: a pseudo-terminal in this process, with nothing to install.

mod control;
mod device;
mod launch;
mod reader;

use async_trait::async_trait;
pub use device::Pty;
use ttydrive_core::backend::{
    Capabilities, Connection, EVENT_CAPACITY, SpawnSpec, TerminalBackend,
};
use ttydrive_core::{CELL_PIXELS, Result};

/// Runs each program on a pseudo-terminal that this process holds. Its sessions end with it.
#[derive(Clone, Copy, Debug, Default)]
pub struct PtyBackend;

impl PtyBackend {
    /// Starts a program that is made to wait once `capacity` events are unread. It is told that a
    /// `cell` has this width and height in pixels.
    pub fn spawn_paced(
        &self,
        spec: &SpawnSpec,
        capacity: usize,
        cell: (u16, u16),
    ) -> Result<Connection> {
        control::connect(spec, capacity, cell)
    }
}

#[async_trait]
impl TerminalBackend for PtyBackend {
    fn name(&self) -> &'static str {
        "pty"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    async fn spawn(&self, spec: SpawnSpec) -> Result<Connection> {
        self.spawn_paced(&spec, EVENT_CAPACITY, CELL_PIXELS)
    }
}
