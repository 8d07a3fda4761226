//! What a later owner must know of a wrapped pane. It is kept in an option of the pane, where neither
//! a full disk nor a cleaner of temporary files can touch it.

use serde::{Deserialize, Serialize};
use ttydrive_core::backend::Exit;

use super::pane_folder::PaneFolder;
use crate::client::{Command, PaneId, TmuxClient, TmuxResult};

const OPTION: &str = "@ttydrive";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PaneFacts {
    /// The marker of the program's [`Family`](ttydrive_core::os::process::Family).
    pub marker: String,
    pub label: String,
    /// The program's process id, once it has started.
    pub pid: Option<u32>,
    /// How it ended, once it has.
    pub exit: Option<Exit>,
}

impl PaneFacts {
    /// The facts that were saved in `pane`, or else those in its folder.
    pub async fn load(
        client: &TmuxClient,
        pane: PaneId,
        pane_folder: &PaneFolder,
    ) -> TmuxResult<Self> {
        let saved = client.run(&[pane.command("show-options").args(["-pqv", OPTION])]).await?;
        let saved = hex::decode(saved.trim()).ok().and_then(|it| serde_json::from_slice(&it).ok());
        let mut facts = saved.unwrap_or_else(|| Self::in_folder(pane_folder));
        facts.take_files(pane_folder);
        Ok(facts)
    }

    fn in_folder(pane_folder: &PaneFolder) -> Self {
        let text = pane_folder.read("label").unwrap_or_default();
        let (marker, label) = text.split_once('\n').unwrap_or_default();
        Self { marker: marker.to_owned(), label: label.to_owned(), ..Self::default() }
    }

    /// The command that saves them in `pane`, as hexadecimal, because versions of tmux differ in
    /// what text they escape.
    pub fn save(&self, pane: PaneId) -> Command {
        let value = hex::encode(serde_json::to_vec(self).unwrap_or_default());
        pane.command("set-option").args(["-p", OPTION, &value])
    }

    /// Takes in the `lines` that the wrapper has reported.
    pub fn take_reports(&mut self, lines: &[u8], pane_folder: &PaneFolder) {
        for line in String::from_utf8_lossy(lines).lines() {
            match line.split_once(' ') {
                Some(("pid", pid)) => self.pid = pid.parse().ok(),
                Some(("exit", code)) => self.exit = Some(Exit { code: code.parse().ok() }),
                _ => self.take_files(pane_folder),
            }
        }
    }

    /// Reads the reports of a wrapper from release 0.1.0, which wrote them into files and sent only
    /// an empty line.
    fn take_files(&mut self, pane_folder: &PaneFolder) {
        self.pid = self.pid.or_else(|| pane_folder.read("pid")?.strip_suffix('\n')?.parse().ok());
        let exit = |code: String| Exit { code: code.trim().parse().ok() };
        self.exit = self.exit.or_else(|| pane_folder.read("exit").map(exit));
    }
}
