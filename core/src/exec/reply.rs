use std::time::Duration;

use tokio::time::Instant;

use super::reaction::Reaction;
use super::{Exchange, Outcome};
use crate::patterns::Dialect;
use crate::ready::{PROBE_INTERVAL, Verdict};
use crate::session::deadline;
use crate::{DecidedBy, Error, Result, Session, State, limits};

/// How long a question is waited for when the program is not asking yet.
const PATIENCE: Duration = Duration::from_millis(500);

impl Session {
    /// Sends `text` and Enter to a program that needs input, and waits like [`exec`](Self::exec).
    ///
    /// A program that acts on single keys gets nothing once its question is gone, since the rest
    /// would answer the next one.
    pub async fn reply(&self, text: &str, timeout: Duration) -> Result<Outcome> {
        self.reply_paced(text, Duration::ZERO, timeout).await
    }

    /// Like [`reply`](Self::reply), with a pause of `pace` before Enter, for programs that take
    /// an Enter right after text for part of a paste.
    pub async fn reply_paced(
        &self,
        text: &str,
        pace: Duration,
        timeout: Duration,
    ) -> Result<Outcome> {
        limits::check_input("the reply", text.len())?;
        if text.contains(['\n', '\r']) {
            return Err(Error::usage(
                "a reply is one line; the rest could end up being run as commands",
                "send each line in turn, or all of them with `paste`",
            ));
        }
        let (until, has_stopped) = (deadline(timeout), |it: &Verdict| it.state != State::Running);
        // A program that is only slow to get its turn on the processor is given longer.
        let soon = deadline(PATIENCE);
        let is_known = |it: &Verdict| has_stopped(it) || !it.tentative && Instant::now() >= soon;
        let verdict =
            self.settle(Duration::ZERO, until.min(deadline(PATIENCE * 10)), is_known).await;
        self.check_asking(&verdict)?;
        let takes_keys =
            verdict.prompt.is_none() && self.line_modes().is_some_and(|it| !it.canonical);
        // A REPL's prompt is looked for again when the question inside its command is answered.
        let earlier_prompt = || self.record().exchange.as_ref()?.prompt.clone();
        let prompt = verdict.prompt.clone().or_else(earlier_prompt);
        let mut exchange = Exchange { is_reply: true, ..Exchange::at(prompt, text) };
        let mut keys = format!("{text}\r");

        if !text.is_empty() && (takes_keys || !pace.is_zero()) {
            let (reaction, unsent) = self.send_text(&mut exchange, &verdict).await?;
            let wants_enter = match reaction {
                Reaction::Echoed | Reaction::Reading => true,
                // Whoever asks for a pause before the Enter knows that one is needed.
                Reaction::Acted | Reaction::Ignored => !pace.is_zero(),
                Reaction::MovedOn => false,
            };
            if !wants_enter {
                let verdict = self.settle(Duration::ZERO, until, has_stopped).await;
                let enter_withheld = reaction == Reaction::Ignored;
                let outcome = self.outcome(verdict).await?;
                return Ok(Outcome { unsent_chars: unsent as u64, enter_withheld, ..outcome });
            }
            self.pause(pace).await?;
            keys = "\r".to_owned();
        }
        self.enter(exchange, keys, None).await?;
        self.outcome(self.settle(PROBE_INTERVAL, until, has_stopped).await).await
    }

    /// Refuses a reply that would be run as a command, now or once the program is done.
    fn check_asking(&self, verdict: &Verdict) -> Result<()> {
        self.record().check_alive()?;
        let at_shell = verdict.prompt.as_ref().is_some_and(|it| it.dialect == Dialect::Shell);
        match verdict.state {
            State::Ready if at_shell => Err(Error::refused(
                "nothing is asking for input: the shell is at its prompt, and would run the reply",
                "use `exec` to run a command",
            )),
            State::Running if verdict.decided_by != DecidedBy::Unknown => Err(Error::refused(
                format!("{} is working, not asking for input; nothing was sent", verdict.subject()),
                "use `wait ready`, or `type` to type ahead",
            )
            .with_screen(self.screen().text())),
            _ => Ok(()),
        }
    }
}
