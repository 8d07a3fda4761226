//! Answering a question. Enter cannot be undone, so it goes out only when the question is still
//! the same one and the screen shows the intended answer.

mod answering;
mod choosing;
mod completions;
mod confirming;
mod dialogue;
mod lines;
mod moving;
mod ticking;
mod typing;

use std::time::Duration;

use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;

use self::dialogue::{Dialogue, Ending};
use super::{Exchange, ExchangeKind, Outcome};
use crate::form::{Form, asks, yes_or_no};
use crate::os::mailbox::ReplyGuard;
use crate::os::probe::{Activity, Program};
use crate::profile::is_other_shell;
use crate::ready::timing::{AFTER_INPUT, LONG_REST, ONE_KEY, OVERDUE, PROBE_INTERVAL};
use crate::ready::{Evidence, Readiness};
use crate::session::deadline;
use crate::shell::Phase;
use crate::task::to_the_end;
use crate::{DecidedBy, Error, Needle, Result, Session, State, hint, limits};

/// What a caller gives for a question.
enum Answer {
    Text(String),
    Labels(Vec<String>),
}

/// How an answer went in.
struct Entry {
    ending: Ending,
    /// The question, as it was last seen.
    answered: Option<Form>,
    sent_key: Option<String>,
}

impl Session {
    /// Answers a program that needs input with `text`, and waits like [`exec`](Self::exec).
    ///
    /// In a field, `text` replaces what is there. At a menu or a row of buttons, it names the item
    /// to confirm. A program that acts on single keys gets nothing once its question is gone,
    /// since the rest would answer the next one. An empty `text` is Enter alone.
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
        self.reply_awaiting(text, pace, None, timeout).await
    }

    /// Like [`reply_paced`](Self::reply_paced), and also returns once the program has printed
    /// `awaited`.
    pub async fn reply_awaiting(
        &self,
        text: &str,
        pace: Duration,
        awaited: Option<&Needle>,
        timeout: Duration,
    ) -> Result<Outcome> {
        limits::check_input("the reply", text.len())?;
        if text.contains(['\n', '\r']) {
            return Err(Error::usage(
                "a reply is one line; the rest could end up being run as commands",
                hint!["send each line in turn, or all of them with ", Paste],
            ));
        }
        self.give(Answer::Text(text.to_owned()), pace, awaited, timeout).await
    }

    /// Confirms the item of a menu that has this label, or ticks exactly these items of a
    /// checklist, which may be none, and waits like [`reply_awaiting`](Self::reply_awaiting).
    /// Nothing is confirmed unless the screen shows that it is what was meant.
    pub async fn choose(
        &self,
        labels: &[&str],
        awaited: Option<&Needle>,
        timeout: Duration,
    ) -> Result<Outcome> {
        limits::check_input("the labels", labels.iter().map(|label| label.len()).sum())?;
        let is_no_label =
            |label: &&str| label.trim().is_empty() || label.contains(char::is_control);
        if labels.iter().any(is_no_label) {
            return Err(Error::usage(
                "a label is empty, or holds a control character",
                hint!["give each item's text, or confirm the menu as it is with ", ReplyWithEnter],
            ));
        }
        let labels = labels.iter().map(|label| (*label).to_owned()).collect();
        self.give(Answer::Labels(labels), Duration::ZERO, awaited, timeout).await
    }

    async fn give(
        &self,
        answer: Answer,
        pace: Duration,
        awaited: Option<&Needle>,
        timeout: Duration,
    ) -> Result<Outcome> {
        let until = deadline(timeout);
        let (keyboard, readiness, evidence) = self.await_question(until).await?;
        if readiness.prompt.is_some() && matches!(answer, Answer::Labels(_)) {
            let cause = format!("{} is at its prompt, and shows no menu", readiness.subject());
            return Err(Error::refused(cause, hint!["use ", Exec, " or ", Reply]));
        }
        // A program that reads lines may have been handed the start of this one, which no later reply
        // could take back.
        let reads_lines = evidence.kernel.modes.is_some_and(|modes| modes.canonical);
        let session = self.clone();
        let enter = async move {
            let _keyboard = keyboard;
            session.enter_answer(&answer, pace, (readiness, evidence), until).await
        };
        let Entry { ending, answered, sent_key } =
            if reads_lines { to_the_end(enter).await? } else { enter.await? };
        if let Some(answered) = answered.filter(|it| ending == Ending::Entered && it.is_drawn()) {
            self.await_redraw(&answered, until).await;
        }
        // What was typed can make a question unrecognisable, though it has not gone.
        let is_left_open = |it: &Readiness| {
            matches!(ending, Ending::Stopped { is_still_asking: true, .. })
                && !it.tentative
                && it.decided_by == DecidedBy::Unknown
        };
        let is_known = |it: &Readiness| it.state != State::Running || is_left_open(it);
        let settled = self.settle(Duration::ZERO, until, is_known);
        let mut readiness = self.unless_printed(awaited, settled).await;
        if is_left_open(&readiness) && readiness.kernel.wait().is_some() {
            (readiness.state, readiness.decided_by) = (State::NeedsInput, DecidedBy::Kernel);
        }
        let mut outcome = self.with_found(awaited, self.outcome(readiness).await?);
        outcome.sent_key = sent_key.filter(|_| outcome.unsent_chars == 0);
        Ok(match ending {
            Ending::Entered => outcome,
            Ending::Stopped { unsent, is_still_asking } => Outcome {
                unsent_chars: unsent as u64,
                enter_withheld: is_still_asking && outcome.state != State::Ready,
                ..outcome
            },
        })
    }

    /// Gives `answer` to the question that was seen. The caller holds the keyboard.
    async fn enter_answer(
        &self,
        answer: &Answer,
        pace: Duration,
        (readiness, evidence): (Readiness, Evidence),
        until: Instant,
    ) -> Result<Entry> {
        let text = match answer {
            Answer::Text(text) => text,
            Answer::Labels(_) => "",
        };
        let guard = self.guard_reply(&evidence).await?;
        // A REPL's prompt is looked for again when the question inside its command is answered.
        let earlier_prompt = || self.state().exchange()?.prompt.clone();
        let prompt = readiness.prompt.clone().or_else(earlier_prompt);
        let exchange = Exchange {
            length: text.chars().count(),
            ..Exchange::new(ExchangeKind::Reply, prompt, text)
        };

        let mut sent_key = None;
        let is_a_line = text.is_empty() || readiness.prompt.is_some() && pace.is_zero();
        let (ending, answered) = if is_a_line && matches!(answer, Answer::Text(_)) {
            self.enter(exchange, format!("{text}\r"), None).await?;
            (Ending::Entered, Some(evidence.form))
        } else {
            let mut dialogue = Dialogue::new(self, exchange, evidence, pace, until);
            let ending = match answer {
                Answer::Text(text) => dialogue.answer(text).await,
                Answer::Labels(labels) => {
                    dialogue.choose(&Vec::from_iter(labels.iter().map(String::as_str))).await
                }
            };
            if ending != Ok(Ending::Entered) {
                dialogue.note_unconfirmed();
            }
            // As at `(y/N)`, where one key says it all.
            let rest =
                Ending::Stopped { unsent: text.len().saturating_sub(1), is_still_asking: false };
            let is_said = yes_or_no(text) == Some(&*text.to_lowercase()) && ending == Ok(rest);
            let is_whole =
                matches!(ending, Ok(Ending::Entered | Ending::Stopped { unsent: 0, .. }));
            sent_key = dialogue.key.filter(|_| is_whole).or(is_said.then(|| text[..1].to_owned()));
            (ending?, dialogue.form)
        };
        if ending == Ending::Entered
            && readiness.kernel.wait().is_none()
            && !readiness.kernel.relayed
        {
            self.drop_reply_if_unread().await?;
        }
        // A shell whose command has ended is waiting for the guard.
        let is_running = || self.state().shells().phase().is_under_way();
        if let Some(guard) = guard
            && self.is_input_read_within(OVERDUE, is_running).await?
        {
            guard.release();
        }
        Ok(Entry { ending, answered, sent_key })
    }

    /// Waits a moment for a question, and takes the keyboard. Refuses if there is none.
    async fn await_question(
        &self,
        until: Instant,
    ) -> Result<(OwnedMutexGuard<()>, Readiness, Evidence)> {
        let keyboard = self.0.keyboard.clone().lock_owned().await;
        let (mut readiness, mut evidence) = self.look_for_question(until).await;
        if readiness.may_be_unmarked_prompt {
            self.mend_marks().await?;
            (readiness, evidence) = self.look_for_question(until).await;
        }
        self.state().life().check_alive()?;
        let subject = readiness.subject();
        let at_shell = readiness.prompt.as_ref().is_some_and(|it| it.profile.is_shell());
        let (cause, hint) = match (readiness.state, readiness.decided_by) {
            (State::Ready, _) if at_shell => (
                "nothing is asking for input: the shell is at its prompt, and would run the reply"
                    .to_owned(),
                hint!["use ", Exec, " to run a command"],
            ),
            (State::Ready | State::NeedsInput, _) if is_at_other_shells_prompt(&evidence) => (
                format!("{subject} is a shell at its prompt, and would run the reply"),
                hint!["to run commands in it with ", Exec, ", teach its prompt with ", LearnPrompt],
            ),
            (State::NeedsInput, _) if wants_a_command(&readiness, &evidence) => (
                "the shell wants a command or the rest of one, and would run the reply".to_owned(),
                hint!["drop the command with ", Interrupt, ", or go on with ", Type],
            ),
            (State::Running, DecidedBy::Unknown) if may_be_asking(&evidence) => {
                return Ok((keyboard, readiness, evidence));
            }
            (State::Running, DecidedBy::Unknown) => (
                format!(
                    "nothing shows that {subject} is asking, and the reply could act as a command; nothing was sent"
                ),
                hint!["use ", WaitReady, ", or if you know that it is reading, ", Type],
            ),
            (State::Running, _) => (
                format!("{subject} is working, not asking for input; nothing was sent"),
                hint!["use ", WaitReady, ", or ", Type, " to type ahead"],
            ),
            _ if super::question::has_changed(&mut self.state(), &readiness) => (
                "the question that was reported has given way to another; nothing was sent"
                    .to_owned(),
                "look at the screen, and reply again if it is meant for this one".into(),
            ),
            _ => return Ok((keyboard, readiness, evidence)),
        };
        self.state().exchanges_mut().note_screen_seen();
        Err(Error::refused(cause, hint).with_screen(self.screen().text()))
    }

    /// Keeps the reply from reaching a local marked shell, should the command that asks end first.
    async fn guard_reply(&self, asked: &Evidence) -> Result<Option<ReplyGuard>> {
        let shell = asked.shell.as_ref().filter(|shell| shell.traits.reads_files);
        let shell = shell.filter(|shell| shell.phase.is_under_way());
        let (Some(_), Some(mailbox)) = (shell, self.mailbox()) else { return Ok(None) };
        let guard = ReplyGuard::new(mailbox);
        self.sync().await?;
        if self.state().shells().phase().is_under_way() {
            return Ok(Some(guard));
        }
        guard.release();
        let cause = "the command has just ended, and its question with it; nothing was sent";
        Err(Error::refused(cause, hint!["see its result with ", WaitReady])
            .with_screen(self.screen().text()))
    }

    async fn look_for_question(&self, until: Instant) -> (Readiness, Evidence) {
        // The first question of a program that has had no input can only be the one that is meant.
        let is_first = self.state().typing().count == 0;
        let (soon, latest) = match is_first {
            true => (until, until),
            false => (deadline(AFTER_INPUT), until.min(deadline(ONE_KEY))),
        };
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let Some(evidence) = evidence.filter(|_| !self.has_ended()) else {
                let is_over = is_last || self.has_ended();
                return is_over
                    .then(|| (Readiness::too_early(DecidedBy::Kernel), Evidence::default()));
            };
            let readiness = self.judge(evidence);
            let shows_question =
                readiness.decided_by == DecidedBy::Unknown && may_be_asking(evidence);
            // A program that is only slow to get its turn on the processor is given longer.
            let is_known = readiness.state != State::Running
                || !readiness.tentative && (shows_question || Instant::now() >= soon);
            (is_known || is_last).then(|| (readiness, evidence.clone()))
        };
        self.watch_until(Duration::ZERO, latest, conclude).await
    }

    /// Waits for a program on an event loop to act on the Enter. Until it does, it shows the
    /// `answered` question as if that were the next.
    async fn await_redraw(&self, answered: &Form, until: Instant) {
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let has_gone_on =
                evidence.is_some_and(|Evidence { kernel, form, is_steady, .. }| {
                    // A drawn caret comes and goes as it blinks.
                    let is_same_field = form.field.is_none() && answered.field.is_some()
                        || form.field == answered.field;
                    let is_same = is_same_field
                        && form.menu == answered.menu
                        && form.buttons == answered.buttons;
                    let is_done = kernel.wait().is_some_and(|wait| wait.is_idle());
                    kernel.activity == Activity::Elsewhere || *is_steady && (is_done || !is_same)
                });
            let is_at_prompt = matches!(self.state().shells().phase(), Phase::Prompt { .. });
            (has_gone_on || is_at_prompt || is_last || self.has_ended()).then_some(())
        };
        self.watch_until(Duration::ZERO, until.min(deadline(OVERDUE)), conclude).await;
    }

    /// Takes the reply out of the terminal again if a program that cannot be seen does not read it.
    async fn drop_reply_if_unread(&self) -> Result<()> {
        if !self.is_input_read_within(LONG_REST, || true).await? {
            self.tty().inspect(|tty| tty.drop_input());
            self.state().exchanges_mut().note_unread();
        }
        Ok(())
    }

    async fn is_input_read_within(
        &self,
        patience: Duration,
        may_yet: impl Fn() -> bool,
    ) -> Result<bool> {
        let until = deadline(patience);
        self.sync().await?;
        while self.tty().is_some_and(|tty| tty.has_input()) {
            if Instant::now() >= until || !may_yet() {
                return Ok(false);
            }
            tokio::time::sleep(PROBE_INTERVAL).await;
        }
        Ok(true)
    }
}

/// Whether what needs input is a shell that would run the reply as a command. An unmarked shell
/// shows this by its continuation prompt, or by asking the kernel for many bytes at once: its
/// `read` builtin asks for one at a time.
fn wants_a_command(readiness: &Readiness, evidence: &Evidence) -> bool {
    let kernel = &evidence.kernel;
    let is_at_second_prompt = readiness.prompt.as_ref().is_some_and(|it| it.profile.is_shell());
    let reads_a_line = kernel.shells().any(|shell| !shell.profile().marks_every_start)
        && kernel
            .program
            .as_ref()
            .is_some_and(|it| it.arguments.iter().all(|word| word.starts_with('-')))
        && kernel.wait().is_some_and(|wait| wait.read_size > Some(1));
    readiness.decided_by == DecidedBy::Shell
        || !kernel.relayed && (is_at_second_prompt || reads_a_line)
}

/// Whether a shell that we know only by name is reading after what looks like its prompt.
fn is_at_other_shells_prompt(Evidence { kernel, line, .. }: &Evidence) -> bool {
    let runs_a_command = |program: &Program| program.arguments.iter().any(|word| word == "-c");
    kernel.names().iter().any(|name| is_other_shell(name))
        && !kernel.program.as_ref().is_some_and(runs_a_command)
        && line.before.trim_end().ends_with(['#', '%', '>', '$', '@', ';', '❯', '〉'])
}

/// Whether the screen of a program whose state is unknown looks like a question.
fn may_be_asking(evidence: &Evidence) -> bool {
    let Evidence { line, form, kernel, .. } = evidence;
    let is_below_one = line.before.trim().is_empty() && line.above.trim_end().ends_with([':', '?']);
    // A program that the kernel shows waiting will read the reply itself. Behind a relay a shell
    // might, so there the screen must look like a question.
    // So must that of a watcher which takes keys as it works, where any key may be a command.
    let may_be_watching = line.before.trim().is_empty()
        && kernel.modes.is_some_and(|modes| !modes.canonical)
        && kernel.wait().is_some_and(|wait| wait.timed && !wait.sole);
    kernel.wait().is_some() && !may_be_watching
        || evidence.full_screen
        || form.is_drawn()
        || form.is_filled_in() && evidence.bracketed
        || asks(&line.before)
        || asks(&form.question)
        || is_below_one
}
