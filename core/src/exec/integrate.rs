use std::time::Duration;

use tokio::time::Instant;

use super::Exchange;
use crate::patterns::Dialect;
use crate::queue::Stage;
use crate::session::deadline;
use crate::shell::{Phase, ShellKind, script};
use crate::{Error, Result, Session, State};

/// Each shell sets one of these, and all four accept this line.
const WHICH_SHELL: &str = r#" echo "shell:${BASH_VERSION:+b}${ZSH_VERSION:+z}""#;
const IS_FISH: &str = r#" echo "shell:$FISH_VERSION""#;

impl Session {
    /// Teaches the shell now at the prompt to mark its commands, so that their output and exit
    /// codes are exact. It may be nested, remote or adopted. Returns the shell's name.
    ///
    /// From then on, that shell keeps no history file and does no `!` expansion.
    pub async fn integrate(&self, timeout: Duration) -> Result<&'static str> {
        if self.0.control.is_approximate() {
            return Err(Error::refused(
                "marks would go unseen, because only pictures of this terminal's screen can be read",
                "stop the pane's `pipe-pane` and adopt it again, or go without exit codes",
            ));
        }
        let mut action = self.0.context.queue.enter("(integrate)");
        action.advance(Stage::ReadyCheck, self.name());
        let deadline = deadline(timeout);
        let (_turn, prompt) = self.ready_check(&mut action, deadline).await?;
        if let Some(shell) = prompt.marked {
            return Ok(shell.name());
        }
        if !matches!(prompt.dialect, Dialect::Shell | Dialect::Lines) {
            return Err(Error::refused("the prompt is not a shell's", "leave the REPL first"));
        }
        action.advance(Stage::Watching, self.name());
        let mut ask = async |line: &str| {
            self.enter(Exchange::at(Some(prompt.clone()), line), format!("{line}\r"), None).await?;
            let output = self.outcome(self.watch(&mut action, deadline).await).await?.output;
            let answer = output
                .lines()
                .rev()
                .find_map(|line| line.trim().strip_prefix("shell:").map(str::to_owned));
            answer.ok_or_else(|| {
                Error::refused(
                    "the program does not answer like a shell",
                    "integrate works in bash, zsh, fish and dash",
                )
                .with_screen(self.screen().text())
            })
        };
        let shell = if ask(IS_FISH).await.is_ok_and(|version| !version.is_empty()) {
            ShellKind::Fish
        } else {
            match ask(WHICH_SHELL).await?.as_str() {
                "b" => ShellKind::Bash,
                "z" => ShellKind::Zsh,
                _ => ShellKind::Dash,
            }
        };

        // The script goes in unechoed, so that neither the screen nor the history gets the nonce.
        let load = match shell {
            ShellKind::Fish => {
                " stty -echo; printf '\\033]133;%s\\007' loading; cat | source; stty echo"
            }
            _ => {
                " stty -echo; printf '\\033]133;%s\\007' loading; __ttydrive_history=/dev/null; eval \"$(cat)\"; stty echo"
            }
        };
        self.enter(Exchange::at(Some(prompt), load), format!("{load}\r"), None).await?;
        let remaining = || deadline.saturating_duration_since(Instant::now());
        let start = self.record().typing.offset;
        let loading = || {
            memchr::memmem::find(
                &self.record().transcript.read(start..u64::MAX).1,
                b"\x1b]133;loading",
            )
        };
        self.wait_for(remaining(), || "the shell to read its marks".to_owned(), loading).await?;
        let keys = {
            let mut record = self.record();
            record.shell.phase = Phase::Ended;
            script(shell, &record.nonce) + "\x04"
        };
        self.enter(Exchange::default(), keys, None).await?;
        let is_marked = |verdict: &crate::ready::Verdict| verdict.state == State::Ready;
        let verdict = self.settle(Duration::ZERO, deadline, is_marked).await;
        self.record().exchange = None;
        match verdict.prompt.and_then(|prompt| prompt.marked) {
            Some(shell) => Ok(shell.name()),
            None => Err(Error::refused(
                "the shell did not take the marks",
                "see the screen for its complaint",
            )
            .with_screen(self.screen().text())),
        }
    }
}
