//! Text, bytes and keys for a pane.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;
use ttydrive_core::Key;
use ttydrive_core::os::process::random_hex;

use super::keys::key_name;
use super::{Command, Feature, PaneId, TmuxClient, TmuxError, TmuxResult, format_literal, to_line};

/// Past this many bytes, tmux reads a file faster than it parses a command.
const INLINE: usize = 1024;

/// Makes the sends to one pane wait for each other, in the order of the calls.
#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<PaneId, Weak<tokio::sync::Mutex<()>>>>);

impl Turns {
    async fn take(&self, pane: PaneId) -> OwnedMutexGuard<()> {
        let turn = {
            let mut turns = self.0.lock();
            turns.retain(|_, turn| turn.strong_count() > 0);
            let turn = turns.get(&pane).and_then(Weak::upgrade).unwrap_or_default();
            turns.insert(pane, Arc::downgrade(&turn));
            turn
        };
        turn.lock_owned().await
    }
}

impl TmuxClient {
    /// Gives the program in `pane` exactly these bytes, of any kind and number.
    ///
    /// They arrive in copy mode too, and `synchronize-panes` does not copy them to other panes.
    pub async fn send_text(&self, pane: PaneId, text: impl AsRef<[u8]>) -> TmuxResult<()> {
        let _turn = self.turns.take(pane).await;
        self.paste(pane, text.as_ref(), None).await
    }

    /// Like [`send_text`](Self::send_text), in brackets if the program has asked tmux for them.
    pub(crate) async fn send_paste(&self, pane: PaneId, text: &[u8]) -> TmuxResult<()> {
        let _turn = self.turns.take(pane).await;
        self.paste(pane, text, Some("-p")).await
    }

    /// Sends `text` and then, separately, Enter. No other send comes between the two.
    pub async fn send_line(&self, pane: PaneId, text: impl AsRef<[u8]>) -> TmuxResult<()> {
        let _turn = self.turns.take(pane).await;
        self.paste(pane, text.as_ref(), None).await?;
        self.paste(pane, b"\r", None).await
    }

    /// Presses `keys` in `pane`, which tmux encodes for the modes that the program has set.
    ///
    /// The pane leaves copy mode first. One under `synchronize-panes` is refused.
    pub async fn send_keys(&self, pane: PaneId, keys: &[Key]) -> TmuxResult<()> {
        let _turn = self.turns.take(pane).await;
        let names = keys.iter().copied().map(key_name).collect::<TmuxResult<Vec<_>>>()?;
        let press = pane.command("send-keys").arg("--").args(names);
        let press = to_line(&[pane.command("copy-mode").arg("-q"), press]);
        let obstacle = "#{?pane_dead,dead,#{?pane_synchronized,shared,}}";
        let report = to_line(&[pane.command("display-message").args(["-p", obstacle])]);
        let guarded = pane.command("if-shell").args(["-F", obstacle, &report, &press]);
        match self.run(&[guarded]).await?.trim() {
            "dead" => Err(TmuxError::DeadPane),
            "shared" => Err(TmuxError::Invalid(
                "synchronize-panes would copy the keys to other panes".into(),
            )),
            _ => Ok(()),
        }
    }

    async fn paste(&self, pane: PaneId, bytes: &[u8], flag: Option<&str>) -> TmuxResult<()> {
        if bytes.is_empty() {
            return Ok(());
        }
        let unescaped = self.version().await?.has(Feature::EscapedPaste).then_some("-S");
        let buffer = format!("ttydrive-{}", random_hex::<8>());
        let load = Command::new(["load-buffer", "-b", &buffer]);
        let (mut stdin, mut _file) = (Vec::new(), None);
        let fill = if self.control.is_none() {
            stdin = bytes.to_vec();
            load.arg("-")
        } else if bytes.len() <= INLINE && !bytes.contains(&0) {
            Command::new(["set-buffer", "-b", &buffer, "--"]).arg(OsStr::from_bytes(bytes))
        } else {
            let failed = |cause| TmuxError::Other(format!("cannot store the input: {cause}"));
            let file = _file.insert(tempfile::NamedTempFile::new().map_err(failed)?);
            file.write_all(bytes).map_err(failed)?;
            load.arg(format_literal(file.path()))
        };
        let paste = pane
            .command("paste-buffer")
            .args(["-d", "-r", "-b", &buffer])
            .args(unescaped)
            .args(flag);
        // Pasting into a dead pane crashes some servers, so the server itself looks first.
        let guarded = pane.command("if-shell").args(["-F", "#{pane_dead}", "display -p dead"]);
        let commands = [fill, guarded.arg(to_line(&[paste]))];
        let failure = match self.run_with("-N", &commands, stdin).await {
            Ok(printed) if !printed.lines().any(|line| line == "dead") => return Ok(()),
            Ok(_) => TmuxError::DeadPane,
            Err(failure) => failure,
        };
        _ = self.run(&[Command::new(["delete-buffer", "-b", &buffer])]).await;
        Err(failure)
    }
}
