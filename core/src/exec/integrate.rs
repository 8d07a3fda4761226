//! Typing our marks into a shell that is running already.

use std::time::Duration;

use memchr::memmem;
use tokio::time::Instant;
use ttydrive_term::input::encode_paste;

use super::clutter::Clutter;
use super::ready_check::HeldPrompt;
use super::{Exchange, ExchangeKind};
use crate::os::probe::Activity;
use crate::profile::OTHER;
use crate::queue::{Action, Stage};
use crate::ready::Readiness;
use crate::ready::timing::ONE_KEY;
use crate::session::deadline;
use crate::shell::{Setup, ShellKind, forget_typed};
use crate::{Error, Result, Session, State, hint};

/// Commands that print the version variables of [`VERSIONS_OF`]. They use the same kind of sequence
/// as marks, so an answer also shows that marks get through. The first fails under `set -u`, and
/// the second in fish.
const WHICH_SHELL: [&str; 2] = [
    r#" printf '\033]133;ttydrive-is;%s;%s;%s\007' "$FISH_VERSION" "$ZSH_VERSION" "$BASH_VERSION""#,
    r#" printf '\033]133;ttydrive-is;;%s;%s\007' "${ZSH_VERSION-}" "${BASH_VERSION-}""#,
];
const VERSIONS_OF: [ShellKind; 3] = [ShellKind::Fish, ShellKind::Zsh, ShellKind::Bash];

impl Session {
    /// Teaches the shell now at the prompt to mark its commands, so that their output and exit
    /// codes are exact. It may be nested, remote or adopted. Returns the shell's name.
    ///
    /// From then on, that shell does no `!` expansion, and unless it is adopted keeps no history file.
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
        let (_turn, vouched) = self.take_turn(&mut action, deadline).await?;
        let ready = self.ready_check(&mut action, vouched, deadline).await?;
        match ready.shell.as_ref().filter(|shell| shell.traits.is_current).and_then(|it| it.kind) {
            Some(kind) => Ok(kind.name()),
            None => self.install_marks(ready, &mut action, deadline).await.map(ShellKind::name),
        }
    }

    /// Gives marks to the shell at the prompt, or replaces those of an earlier release.
    pub(super) async fn install_marks(
        &self,
        ready: HeldPrompt,
        action: &mut Action,
        until: Instant,
    ) -> Result<ShellKind> {
        if !ready.prompt.profile.is_shell() && ready.prompt.profile != &OTHER {
            return Err(Error::refused("the prompt is not a shell's", "leave the REPL first"));
        } else if ready.prompt.is_painted {
            return Err(Error::refused(
                "marks would go unseen, because a program such as tmux or screen paints this prompt; nothing was typed",
                hint!["leave it, or if it is tmux, ", Adopt, " its pane"],
            ));
        }
        action.advance(Stage::Watching, self.name());
        let prefix = self.clear_line(&ready, self.line_modes()).await?;
        let mut clutter = Clutter::from_here(self);
        let (kind, level) = match &ready.shell {
            Some(shell) => (shell.kind.unwrap_or(ShellKind::Dash), shell.level),
            None => {
                let level = self.state().shells().innermost().map_or(1, |outer| outer.level + 1);
                (self.ask_which_shell(&ready, &prefix, action, until).await?, level)
            }
        };
        clutter.note_next_prompt(self);
        let kernel = self.probe();
        let is_far =
            kernel.relayed || kernel.activity == Activity::Unknown && kernel.names().is_empty();
        let (nonce, mailbox) =
            (self.state().nonce().to_owned(), self.mailbox().filter(|_| !is_far));
        let keeps_history = self.0.is_adopted;
        let script =
            Setup { kind, nonce: &nonce, level, mailbox, is_far, keeps_history }.script()?;
        // zsh can forget our lines only by starting a new history, which is never saved.
        let forget = (!keeps_history || kind != ShellKind::Zsh).then(|| forget_typed(kind));

        // The script goes in unechoed, so that neither the screen nor the history gets the nonce.
        let history = if keeps_history { "${HISTFILE-}" } else { "/dev/null" };
        let run = kind.profile().run_typed.replace("@HISTORY@", history);
        let load = format!(
            r" command stty -echo; printf '\033]133;ttydrive-%s\007' loading; {run}; command stty echo"
        );
        let start = self.type_line(&ready, "", &load).await?;
        let is_loading = || self.printed_since(start, "loading").map(drop);
        let patience = until.saturating_duration_since(Instant::now()).max(ONE_KEY);
        let loading =
            self.wait_for(patience, || "the shell to read its marks".to_owned(), is_loading).await;
        // Whatever happened, the shell must not be left reading with its echo off.
        let keys = match loading {
            Ok(()) => format!("{}{script}{}\x04", forget.unwrap_or_default(), clutter.eraser(self)),
            Err(_) => "\x03".to_owned(),
        };
        self.enter(Exchange::default(), keys, None).await?;
        loading?;

        let has_marks = || {
            let state = self.state();
            state.shells().innermost().is_some_and(|it| it.level == level && it.traits.is_current)
        };
        let is_back = |readiness: &Readiness| readiness.state == State::Ready && has_marks();
        let readiness = self.settle(Duration::ZERO, until.max(deadline(ONE_KEY)), is_back).await;
        self.state().exchanges_mut().forget();
        if !is_back(&readiness) {
            let refusal = Error::refused(
                "the shell did not take the marks",
                "see the screen for its complaint",
            );
            return Err(refusal.with_screen(self.screen().text()));
        }
        self.state().shells_mut().learn_process(kernel.process().filter(|_| !is_far));
        Ok(kind)
    }

    async fn ask_which_shell(
        &self,
        ready: &HeldPrompt,
        prefix: &str,
        action: &mut Action,
        until: Instant,
    ) -> Result<ShellKind> {
        for line in WHICH_SHELL {
            let start = self.type_line(ready, prefix, line).await?;
            let is_ready = self.watch(action, until).await.state == State::Ready;
            match self.printed_since(start, "is;") {
                _ if !is_ready => break,
                Some(versions) => {
                    let known = versions.split(';').zip(VERSIONS_OF).find(|(it, _)| !it.is_empty());
                    return Ok(known.map_or(ShellKind::Dash, |(_, kind)| kind));
                }
                None => {}
            }
        }
        Err(Error::refused(
            "the program does not answer like a shell, or marks do not get through from it",
            "integrate works in bash, zsh, fish and dash",
        )
        .with_screen(self.screen().text()))
    }

    /// Enters `line`, and returns the output offset before it.
    async fn type_line(&self, ready: &HeldPrompt, prefix: &str, line: &str) -> Result<u64> {
        let exchange = Exchange::new(ExchangeKind::Command, Some(ready.prompt.clone()), line);
        // The space keeps the line out of the history. fish would drop it from a paste.
        let keys = encode_paste(line.trim_start(), self.modes().bracketed_paste);
        Ok(self.enter(exchange, format!("{prefix} {keys}\r"), None).await?.offset)
    }

    /// The rest of the first sequence `OSC 133 ; ttydrive-WORD` in the output from `offset` on.
    fn printed_since(&self, offset: u64, word: &str) -> Option<String> {
        let (_, output) = self.state().transcript().read(offset..u64::MAX);
        let start = format!("\x1b]133;ttydrive-{word}");
        let rest = &output[memmem::find(&output, start.as_bytes())? + start.len()..];
        Some(String::from_utf8_lossy(&rest[..memchr::memchr(0x07, rest)?]).into_owned())
    }
}
