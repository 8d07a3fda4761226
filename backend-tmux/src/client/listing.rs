//! What a server holds.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ttydrive_core::Size;
use ttydrive_core::backend::Exit;

use super::{Command, PaneId, TmuxClient, TmuxError, TmuxResult, present};

/// A session on a tmux server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SessionInfo {
    /// Its id, such as `$1`.
    pub id: String,
    /// Its name.
    pub name: String,
    /// How many windows it has.
    pub windows: u32,
    /// How many clients are attached.
    pub attached: u32,
    /// When it was created, in Unix seconds.
    pub created: u64,
}

/// A pane on a tmux server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PaneInfo {
    /// Its id.
    pub id: PaneId,
    /// Its session, window and place, such as `work:1.0`.
    pub target: String,
    /// Its session's name.
    pub session: String,
    /// Its session's id, such as `$1`.
    pub session_id: String,
    /// Its window's id, such as `@1`.
    pub window_id: String,
    /// The name of the program in the foreground.
    pub command: String,
    /// Its size.
    pub size: Size,
    /// The process that tmux started in it.
    pub pid: u32,
    /// Its terminal device.
    pub tty: PathBuf,
    /// Whether its output is being piped to a command.
    pub piped: bool,
    /// Whether its program has ended. Only `remain-on-exit` keeps such a pane.
    pub dead: bool,
    /// How its program ended, if it has. Before tmux 3.3, death by a signal has no code.
    pub exit: Option<Exit>,
}

const SESSION_FORMAT: &str =
    "#{session_id}\t#{session_windows}\t#{session_attached}\t#{session_created}\t#{session_name}";

/// tmux escapes tabs and line ends in a session's name, but a program can have any name.
pub(super) const PANE_FORMAT: &str = "#{pane_id}\t#{session_id}\t#{window_id}\t#{session_name}\t\
    #{window_index}.#{pane_index}\t#{pane_width}\t#{pane_height}\t#{pane_pid}\t#{pane_tty}\t\
    #{pane_pipe}\t#{pane_dead}\t#{pane_dead_status}\t#{pane_dead_signal}\t\
    #{s/\n/ /:pane_current_command}";

impl SessionInfo {
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(5, '\t');
        Some(Self {
            id: fields.next()?.to_owned(),
            windows: fields.next()?.parse().ok()?,
            attached: fields.next()?.parse().ok()?,
            created: fields.next()?.parse().ok()?,
            name: fields.next()?.to_owned(),
        })
    }
}

impl PaneInfo {
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(14, '\t');
        let mut next = || fields.next();
        let (id, session_id, window_id, session) = (next()?, next()?, next()?, next()?);
        let target = format!("{session}:{}", next()?);
        let size = Size::new(next()?.parse().ok()?, next()?.parse().ok()?);
        let (pid, tty, piped, dead) = (next()?, next()?, next()? == "1", next()? == "1");
        let (status, signal) = (next()?.parse().ok(), next()?.parse::<i32>().ok());
        Some(Self {
            id: id.parse().ok()?,
            target,
            session: session.to_owned(),
            session_id: session_id.to_owned(),
            window_id: window_id.to_owned(),
            command: next()?.to_owned(),
            size,
            pid: pid.parse().ok()?,
            tty: tty.into(),
            piped,
            dead,
            exit: dead.then_some(Exit { code: status.or(signal.map(|signal| 128 + signal)) }),
        })
    }
}

impl TmuxClient {
    /// The server's sessions. Without a server there are none.
    pub async fn list_sessions(&self) -> TmuxResult<Vec<SessionInfo>> {
        self.list(Command::new(["list-sessions", "-F", SESSION_FORMAT]), SessionInfo::parse).await
    }

    /// The panes of all sessions. Without a server there are none.
    pub async fn list_panes(&self) -> TmuxResult<Vec<PaneInfo>> {
        self.list(Command::new(["list-panes", "-a", "-F", PANE_FORMAT]), PaneInfo::parse).await
    }

    /// Fails unless a server answers on the socket.
    pub async fn check_server(&self) -> TmuxResult<()> {
        self.run(&[Command::new(["list-sessions", "-F", ""])]).await.map(drop)
    }

    /// The pane with this id, with its exit status if it is dead.
    pub async fn pane(&self, pane: PaneId) -> TmuxResult<Option<PaneInfo>> {
        self.find_pane(&pane.to_string()).await
    }

    /// The pane that `target` means, such as `%3`, `work` or `work:1.0`. Names must match whole.
    pub async fn find_pane(&self, target: &str) -> TmuxResult<Option<PaneInfo>> {
        let (session, place) = target.split_at(target.find([':', '.']).unwrap_or(target.len()));
        let place = place.strip_prefix(':').unwrap_or(place);
        let session = session.strip_prefix('=').unwrap_or(session);
        let exact = |name: &str| match name.chars().next() {
            None | Some('%' | '@' | '$' | '=' | '.') => name.to_owned(),
            Some(_) => format!("={name}"),
        };
        let target = match session.chars().next() {
            None => return Err(TmuxError::Invalid(format!("{target:?} names no session or pane"))),
            Some('%' | '@') => target.to_owned(),
            Some(_) => format!("{}:{}", exact(session), exact(place)),
        };
        // `display-message` alone would describe some other pane, or none, and succeed.
        let exists = Command::new(["has-session", "-t", &target]);
        let describe = Command::new(["display-message", "-p", "-t", &target, PANE_FORMAT]);
        let printed = present(self.run(&[exists, describe]).await)?;
        Ok(printed.and_then(|printed| printed.lines().find_map(PaneInfo::parse)))
    }

    async fn list<T>(&self, command: Command, parse: fn(&str) -> Option<T>) -> TmuxResult<Vec<T>> {
        let printed = present(self.run(&[command]).await)?.unwrap_or_default();
        printed.lines().map(|line| parse(line).ok_or_else(|| TmuxError::unexpected(line))).collect()
    }
}
