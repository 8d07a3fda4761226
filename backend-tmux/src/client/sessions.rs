//! Making, reading, resizing and ending sessions.

use std::ffi::OsString;
use std::path::PathBuf;

use ttydrive_core::Size;
use ttydrive_core::backend::Environment;

use super::listing::PANE_FORMAT;
use super::{
    Command, PaneId, PaneInfo, SessionName, TmuxClient, TmuxError, TmuxResult, format_literal,
    present,
};

/// What a new session should run, and where.
#[derive(Clone, Debug, Default)]
pub struct NewSession {
    /// The program and its arguments, which no shell interprets. Empty for the default shell.
    pub command: Vec<OsString>,
    /// An existing folder to start in.
    pub cwd: Option<PathBuf>,
    /// Variables to add to the server's environment.
    pub env: Environment,
    /// The size, which then stays fixed whoever attaches.
    pub size: Option<Size>,
}

/// What to capture of a pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capture {
    /// The last so many lines, scrollback included, in place of the screen.
    pub last: Option<usize>,
    /// Keep colours and attributes, as escape sequences.
    pub styles: bool,
}

impl TmuxClient {
    /// Creates a detached session, and the server if need be. Returns its pane.
    pub async fn new_session(
        &self,
        name: &SessionName,
        session: &NewSession,
    ) -> TmuxResult<PaneInfo> {
        let mut new = Command::new(["new-session", "-d", "-E", "-s", name.as_str()]);
        if let Some(cwd) = &session.cwd {
            // tmux would start somewhere else without a word.
            let folder = std::path::absolute(cwd).ok().filter(|folder| folder.is_dir());
            let missing = || TmuxError::Invalid(format!("{} is not a folder", cwd.display()));
            new = new.arg("-c").arg(format_literal(folder.ok_or_else(missing)?));
        }
        for (name, value) in &session.env {
            let entry = [name.as_os_str(), value].join("=".as_ref());
            new = new.arg("-e").arg(entry).private();
        }
        let size = session.size.map(size_flags).transpose()?;
        new = new.args(size.iter().flatten()).arg("--");
        if session.command.len() == 1 {
            // tmux would hand a lone word to a shell as a command line.
            new = new.args(["/bin/sh", "-c", "exec \"$0\""]);
        }
        let target = name.target();
        let mut commands = vec![new.args(&session.command)];
        commands.extend(size.map(|size| Command::new(["resize-window", "-t", &target]).args(size)));
        commands.push(Command::new(["display-message", "-p", "-t", &target, PANE_FORMAT]));
        let printed = self.run_with("-u", &commands, Vec::new()).await?;
        printed.lines().find_map(PaneInfo::parse).ok_or_else(|| TmuxError::unexpected(&printed))
    }

    /// Whether the session exists.
    pub async fn has_session(&self, name: &SessionName) -> TmuxResult<bool> {
        self.on_session("has-session", name).await
    }

    /// Ends the session. Returns whether it existed.
    pub async fn kill_session(&self, name: &SessionName) -> TmuxResult<bool> {
        self.on_session("kill-session", name).await
    }

    async fn on_session(&self, command: &str, name: &SessionName) -> TmuxResult<bool> {
        Ok(present(self.run(&[Command::new([command, "-t", &name.target()])]).await)?.is_some())
    }

    /// Fixes the size of the window that holds `pane`.
    pub async fn resize(&self, pane: PaneId, size: Size) -> TmuxResult<()> {
        self.run(&[pane.command("resize-window").args(size_flags(size)?)]).await.map(drop)
    }

    /// The text of `pane`, with wrapped lines joined, and without blanks at the end.
    pub async fn capture(&self, pane: PaneId, capture: Capture) -> TmuxResult<String> {
        let command = pane.command("capture-pane").args(["-p", "-J"]);
        let command = command.args(capture.styles.then_some("-e"));
        let mut printed = String::new();
        if let Some(last) = capture.last {
            // This is enough unless many lines wrap. The first line may have lost its start.
            let rows = last.saturating_mul(2).min(1 << 30);
            printed = self.run(&[command.clone().args(["-S", &format!("-{rows}")])]).await?;
        }
        if capture.last.is_none_or(|last| printed.trim_end().lines().count() <= last) {
            let whole = capture.last.iter().flat_map(|_| ["-S", "-"]);
            printed = self.run(&[command.args(whole)]).await?;
        }
        let lines: Vec<_> = printed.trim_end().lines().map(str::trim_end).collect();
        let first = capture.last.map_or(0, |last| lines.len().saturating_sub(last));
        Ok(lines[first..].iter().flat_map(|line| [line, "\n"]).collect())
    }
}

pub(crate) fn size_flags(size: Size) -> TmuxResult<[String; 4]> {
    let Size { cols, rows } = size.checked().map_err(|error| TmuxError::Invalid(error.message))?;
    Ok(["-x".into(), cols.to_string(), "-y".into(), rows.to_string()])
}
