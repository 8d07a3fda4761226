use std::time::Duration;

use tokio::time::Instant;

use super::{Exchange, Outcome};
use crate::patterns::Dialect;
use crate::ready::{LineModes, PROBE_INTERVAL, Verdict};
use crate::session::deadline;
use crate::{DecidedBy, Error, Result, Session, State, limits};

/// How long a question is waited for when the program is not asking yet.
const PATIENCE: Duration = Duration::from_millis(500);
/// How long a program is given to deal with the text before the Enter.
const REACTION: Duration = Duration::from_secs(2);

impl Session {
    /// Sends `text` and Enter to a program that needs input, and waits like [`exec`](Self::exec).
    ///
    /// A program that acts on a single key gets no Enter, which would answer its next question.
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
        let is_unseen = verdict.decided_by == DecidedBy::Unknown;
        // A REPL's prompt is looked for again when the question inside its command is answered.
        let prompt = verdict.prompt.or_else(|| self.record().exchange.as_ref()?.prompt.clone());
        let mut exchange = Exchange { is_reply: true, ..Exchange::at(prompt, text) };
        let mut keys = format!("{text}\r");

        // A program that reads keys may still be at work on the text when an Enter overtakes it.
        if !pace.is_zero() || takes_keys && !text.is_empty() {
            if !self.send_text(&mut exchange, is_unseen).await? && pace.is_zero() {
                return self.outcome(self.settle(Duration::ZERO, until, has_stopped).await).await;
            }
            self.pause(pace).await?;
            keys = "\r".to_owned();
        }
        self.enter(exchange, keys, None).await?;
        self.outcome(self.settle(PROBE_INTERVAL, until, has_stopped).await).await
    }

    /// Sends the text of `exchange` alone, lets the program deal with it, and says whether it still
    /// wants an Enter. `is_unseen` says that the kernel cannot show it, as behind a relay.
    async fn send_text(&self, exchange: &mut Exchange, is_unseen: bool) -> Result<bool> {
        let is_raw = || self.line_modes().is_some_and(LineModes::is_raw);
        let (text, was_raw) = (exchange.typed.clone(), is_raw());
        let question = self.record().emulator.cursor_line();
        self.enter(Exchange { lacks_enter: true, ..exchange.clone() }, text.clone(), None).await?;
        let sent = self.record().exchange.as_ref().map(|it| it.sent).unwrap_or_default();
        exchange.typed_from = Some(sent);
        if sent.secret {
            exchange.typed.clear();
        } else if is_unseen {
            let is_echoed = || (self.offset() > sent.offset).then_some(());
            _ = self.wait_for(REACTION, String::new, is_echoed).await;
        }
        let now = self.settled_within(REACTION).await;
        if text.chars().count() > 1 {
            // What the program left unread must not be run as a command.
            let is_at_shell = now.state == State::Ready && now.decided_by == DecidedBy::Shell;
            return Ok(!is_at_shell && now.state != State::Exited);
        }
        // An editor adds the key, or a mask for it, to its line. All else is acting on the key.
        let line = self.record().emulator.cursor_line();
        let is_masked = |added: &str| added.chars().count() <= 1 && line.above == question.above;
        let is_added = (line.before.strip_prefix(&question.before))
            .is_some_and(|added| added == text || sent.secret && is_masked(added));
        let may_be_asking = now.state == State::NeedsInput || now.decided_by == DecidedBy::Unknown;
        Ok(is_added && may_be_asking && was_raw && is_raw())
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
