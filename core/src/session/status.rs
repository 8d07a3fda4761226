//! What a session is doing, for a caller who asks.

use std::sync::OnceLock;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{End, Session, deadline};
use crate::os::process::working_folder;
use crate::patterns::UNNAMED;
use crate::ready::Readiness;
use crate::ready::timing::{REDRAW, STATUS_WAIT};
use crate::{Cursor, DecidedBy, Result, Size, State};

/// What a session is doing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Status {
    /// The session's name.
    pub name: String,
    /// Its backend's name.
    pub backend: String,
    /// Whether it is at a prompt, asking, working or over.
    pub state: State,
    /// The evidence for `state`.
    pub decided_by: DecidedBy,
    /// The program's exit code, once it has exited.
    pub exit_code: Option<i32>,
    /// The name of the process in the foreground.
    pub foreground: Option<String>,
    /// It is asking for a password.
    pub secret: bool,
    /// The working folder.
    pub cwd: Option<String>,
    /// The process id of the program that was opened.
    pub pid: Option<u32>,
    /// The terminal's size.
    pub size: Size,
    /// The cursor.
    pub cursor: Cursor,
    /// The window title.
    pub title: String,
    /// The output offset.
    pub offset: u64,
    /// Output is inferred from pictures of the screen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
    /// A command with which a person can join the terminal without ttydrive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attach: Option<Vec<String>>,
    /// Why the terminal is gone, if it was lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost: Option<String>,
    /// A setting of its caller's that it could not be given, or a fault in the patterns file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Session {
    /// What the session is doing.
    pub async fn status(&self) -> Status {
        self.status_within(STATUS_WAIT).await
    }

    /// Like [`status`](Self::status), but a program that may be about to settle counts as running.
    pub async fn glance(&self) -> Status {
        self.status_within(Duration::ZERO).await
    }

    /// The name that patterns for the foreground program go under, and the cursor's line up to the
    /// cursor.
    pub async fn prompt_line(&self) -> Result<(String, String)> {
        let readiness = self.settled_within(STATUS_WAIT).await;
        self.state().life().check_alive()?;
        let program = readiness.kernel.program.or_else(|| self.probe().program);
        let key = program
            .as_ref()
            .filter(|it| !it.names.is_empty())
            .map_or(UNNAMED, |it| it.pattern_key());
        Ok((key.to_owned(), self.state().cursor_line().before))
    }

    /// Whether the kernel shows the foreground program doing nothing but wait for the terminal. Only
    /// then can a program with no prompt be known to be ready.
    pub async fn is_only_reading(&self) -> bool {
        let kernel = self.settled_within(STATUS_WAIT).await.kernel;
        kernel.wait().is_some_and(|wait| wait.is_idle()) && !kernel.relayed
    }

    /// Whether the screen is that of a program behind a relay such as ssh.
    pub fn is_relayed(&self) -> bool {
        self.probe().relayed
    }

    async fn settled_within(&self, patience: Duration) -> Readiness {
        let used_at_first = OnceLock::new();
        let is_settled = |readiness: &Readiness| {
            // Without fresh input to take in, a program that stays on the processor is at work.
            // Time on the clock would not do: one that polls for keys may only be short of a turn.
            let used = readiness.kernel.effort.processor_time;
            let worked = used.saturating_sub(*used_at_first.get_or_init(|| used));
            let had_input = self.state().typing().at.is_some_and(|at| at.elapsed() < STATUS_WAIT);
            let is_at_work = readiness.decided_by == DecidedBy::Kernel
                && !readiness.kernel.is_far
                && worked >= REDRAW;
            !readiness.tentative || is_at_work && !had_input
        };
        self.settle(Duration::ZERO, deadline(patience), is_settled).await
    }

    async fn status_within(&self, patience: Duration) -> Status {
        let readiness = self.settled_within(patience).await;
        let process = self.0.control.process();
        let mut state = self.state();
        let (position, screen) = (state.cursor_position(), state.screen_within(0));
        let own_cwd = state.shells().innermost().and_then(|shell| shell.cwd.clone());
        let live_cwd = || {
            let pid = readiness.kernel.program.as_ref().map(|program| program.pid);
            let pid = pid
                .or(process.as_ref().map(|process| process.pid))
                .filter(|_| !state.life().has_ended())?;
            Some(working_folder(pid)?.to_string_lossy().into_owned())
        };
        Status {
            name: self.name().to_owned(),
            backend: self.backend().to_owned(),
            state: readiness.state,
            decided_by: readiness.decided_by,
            exit_code: if let Some(End::Exited(exit)) = state.life().end() {
                exit.code
            } else {
                None
            },
            secret: readiness.secret,
            cwd: match readiness.decided_by {
                DecidedBy::Shell => own_cwd.or_else(live_cwd),
                _ => live_cwd().or(own_cwd),
            },
            pid: process.as_ref().map(|process| process.pid),
            size: state.emulator().size(),
            cursor: Cursor { position, ..screen.cursor },
            title: screen.title,
            offset: state.offset(),
            approximate: self.0.control.is_approximate(),
            attach: self.attach_command(),
            lost: if let Some(End::Lost(error)) = state.life().end() {
                Some(error.message.clone())
            } else {
                None
            },
            foreground: readiness.foreground,
            warning: self.0.control.withheld().warning().or(readiness.warning),
        }
    }
}
