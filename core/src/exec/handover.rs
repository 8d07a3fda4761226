//! Handing a command to a marked shell, and knowing whether the shell took it.
//!
//! We leave the command where the shell can fetch it, and press [`KEY`]. The shell answers with a
//! mark, its *receipt*. Each offer has a *ticket*, which a shell honours once, so the key can be
//! pressed again until there is a receipt, and the offer withdrawn if none comes.

use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;
use ttydrive_term::stream::{Receipt, clean};

use super::command_line::half_typed;
use super::ready_check::HeldPrompt;
use super::{Exchange, ExchangeKind, incomplete, not_run};
use crate::os::mailbox::Mailbox;
use crate::os::probe::Activity;
use crate::os::process::random_hex;
use crate::os::tty::Tty;
use crate::ready::Evidence;
use crate::ready::timing::{AFTER_INPUT, FRAME, LONG_REST, ONE_KEY, OVERDUE, PROBE_INTERVAL};
use crate::session::deadline;
use crate::shell::{Delivery, KEY, LineMode, Phase, Shell, ShellKind, encode_payload};
use crate::task::to_the_end;
use crate::{Error, InputSummary, Result, Screen, Session, hint};

/// How often the key is pressed before the editor is reset. A pending chord swallows a key or two.
const PRESSES: usize = 3;

/// What came of waiting for a receipt.
enum Response {
    Receipt(Receipt),
    /// The shell has read all that was sent, and waits for more.
    Silence,
    /// It is doing something else, and the time is up.
    Nothing,
}

struct Handover {
    session: Session,
    shell: Shell,
    ticket: String,
    until: Instant,
    /// The session's count of interrupts when this began.
    interrupts: u64,
}

impl Session {
    /// Returns once the shell has taken `command`. After an error, it has not run and never will.
    pub(super) async fn hand_over(
        &self,
        ready: HeldPrompt,
        command: String,
        until: Instant,
    ) -> Result<()> {
        let (Some(shell), Some(kind)) = (ready.shell.clone(), ready.prompt.marked) else {
            return Err(not_run("the prompt has no marks"));
        };
        let chars = command.chars().count();
        let is_comment =
            command.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        // fish runs no hook for an empty line, and bash takes no group of comments alone.
        let is_bare = command.trim().is_empty() || is_comment && command.contains('\n');
        let command = if is_bare { "#".to_owned() } else { command };
        let handover = Handover::new(self, shell, until);
        let Shell { traits, process, .. } = handover.shell;
        let modes = if traits.has_key || traits.is_far { None } else { self.line_modes() };
        let is_canonical = modes.is_some_and(|modes| modes.canonical);
        let line_mode = match is_canonical {
            false => LineMode::Editor,
            true if self.state().is_interrupt_unanswered() => LineMode::Interrupted,
            true => LineMode::Kernel,
        };
        let delivery =
            Delivery::plan(&handover.shell, kind, &command, handover.mailbox(), line_mode)?;
        self.pause(Duration::ZERO).await?;
        let prefix =
            if traits.has_key { String::new() } else { self.clear_line(&ready, modes).await? };

        // At our key bash wipes the cursor's row, and draws only its prompt there again.
        if traits.has_key
            && let Some(process) = self.0.control.process()
            && self.is_output_beside_prompt(kind)
        {
            Tty::start_new_line(&process.tty);
        }

        self.note_on_timeline(InputSummary::Text { chars: Some(chars) });
        let seen = (process.is_none() && !traits.is_far).then(|| self.probe());
        {
            let mut state = self.state();
            let kind = if is_comment { ExchangeKind::Comment } else { ExchangeKind::Command };
            state.offer_command(
                Exchange::new(kind, Some(ready.prompt.clone()), &delivery.line),
                modes,
            );
            state.shells_mut().learn_process(seen.and_then(|kernel| kernel.process()));
            if delivery.receipts == 0 {
                state.accept_offer();
                state.shells_mut().line_entered();
            }
        }
        // Were this cut short, the shell might take the command while the next caller offers another.
        to_the_end(async move {
            let _ready = ready;
            let result = handover.run(delivery, prefix).await;
            handover.session.state().exchanges_mut().withdraw_offer();
            if result.is_err() {
                // A key that is held up on its way must find nothing to take.
                handover.mailbox().map(|mailbox| mailbox.put(""));
            }
            result
        })
        .await
    }

    /// Whether the last command's output ended in mid-line or in an image, and so shares the
    /// prompt's row.
    fn is_output_beside_prompt(&self, kind: ShellKind) -> bool {
        /// This many of its last bytes are enough to recognise it by.
        const ENDING: u64 = 256;
        let mut state = self.state();
        if state.emulator().has_images() {
            let Screen { images, cursor, .. } = state.screen();
            let mut areas = images.shown.iter().map(|image| image.area);
            if areas.any(|it| (it.row..it.row + it.rows).contains(&cursor.position.row)) {
                return true;
            }
        }
        let end = state.shells().last_run().and_then(|run| run.ended_at).unwrap_or_default();
        let start = state.printing().last_line_start().max(end.saturating_sub(ENDING));
        // The others start a new row themselves.
        if start >= end || kind != ShellKind::Bash {
            return false;
        }
        let ending = clean(&state.transcript().read(start..end).1);
        let last_word = ending.split_whitespace().next_back();
        last_word.is_some_and(|word| state.cursor_line().before.contains(word))
    }

    /// Presses the key with nothing on offer, at which a shell that has lost its marks mends them.
    /// The caller holds the keyboard.
    pub(super) async fn mend_marks(&self) -> Result<()> {
        let Some(shell) = self.state().shells().innermost().cloned() else { return Ok(()) };
        self.state().shells_mut().clear_receipts();
        let handover = Handover::new(self, shell, Instant::now());
        handover.press("").await.map(drop)
    }

    /// Waits for a command that is on its way into a shell, whose prompt would pass for its end,
    /// and likewise for any other input that is under way, such as a reply.
    pub(super) async fn await_delivery(&self, until: Instant) {
        _ = tokio::time::timeout_at(until.max(deadline(OVERDUE)), self.0.handover.lock()).await;
        _ = tokio::time::timeout_at(until, self.0.keyboard.lock()).await;
    }

    /// Waits until no command is on its way into a shell, where an interrupt could tear it. No
    /// other can set out while the result is held.
    pub(crate) async fn await_handover(&self) -> Option<OwnedMutexGuard<()>> {
        self.0.interrupts.fetch_add(1, Ordering::Relaxed);
        let guard = tokio::time::timeout(ONE_KEY, self.0.handover.clone().lock_owned()).await.ok();
        self.0.interrupts_let_through.fetch_add(1, Ordering::Relaxed);
        let until = deadline(AFTER_INPUT);
        while Instant::now() < until && self.is_about_to_start().await {
            tokio::time::sleep(PROBE_INTERVAL).await;
        }
        let until = deadline(ONE_KEY);
        while Instant::now() < until && self.is_editor_taking_a_line().await {
            tokio::time::sleep(PROBE_INTERVAL).await;
        }
        let kernel = self.probe();
        let mut state = self.state();
        let shell = state.shells().innermost().and_then(|shell| shell.process);
        let is_blocked = matches!(kernel.activity, Activity::Waiting(_) | Activity::Elsewhere);
        if !is_blocked || kernel.relayed || kernel.process() == shell {
            state.shells_mut().may_be_interrupted();
        }
        guard
    }

    /// Whether a REPL's editor is part-way through the line of the last command. An interrupt would
    /// drop only what it has taken, and the rest would run by itself.
    async fn is_editor_taking_a_line(&self) -> bool {
        let process = {
            let state = self.state();
            let command = state.undisturbed_exchange().filter(|it| it.is_command());
            let prompt = command.and_then(|it| it.prompt.as_ref().filter(|_| !it.is_collected()));
            // The terminal's modes do not tell editing from running, but a new line does.
            let is_answered = state.printing().last_line_start() > state.typing().offset;
            prompt.filter(|it| it.took_keys && !is_answered).and_then(|it| it.process)
        };
        if process.is_none() || self.sync().await.is_err() {
            return false;
        }
        let kernel = self.probe();
        kernel.process() == process && kernel.activity.is_working()
    }

    /// Whether the last command is still being parsed or started, or lies unread in the terminal.
    async fn is_about_to_start(&self) -> bool {
        let (phase, is_marked) = {
            let state = self.state();
            let is_last = state.typing().is_all_taken() && !state.life().has_ended();
            let phase = is_last.then(|| state.shells().phase().clone());
            (phase, state.shells().run().started_at.is_some())
        };
        match phase {
            Some(Phase::Entered) => true,
            Some(Phase::Running) if !is_marked => {
                self.sync().await.is_ok() && self.tty().is_some_and(|tty| tty.has_input())
            }
            // A signal is lost on a child that still has the shell's handlers.
            Some(Phase::Running) => {
                let age = self.state().typing().at.map(|at| at.elapsed());
                if age >= Some(LONG_REST) {
                    return false;
                }
                let kernel = self.probe();
                let shell = self.state().shells().innermost().and_then(|shell| shell.process);
                // The shell may already wait for a child that has yet to take over the terminal.
                let is_at_shell = shell.is_some() && kernel.process() == shell;
                kernel.activity.is_working()
                    || is_at_shell && kernel.activity == Activity::Elsewhere
            }
            _ => false,
        }
    }
}

impl Handover {
    fn new(session: &Session, shell: Shell, until: Instant) -> Self {
        Self {
            ticket: format!("{}-{}", shell.level, random_hex::<4>()),
            interrupts: session.0.interrupts.load(Ordering::Relaxed),
            until: until.max(deadline(ONE_KEY)),
            session: session.clone(),
            shell,
        }
    }

    fn mailbox(&self) -> Option<Mailbox<'_>> {
        self.session.mailbox().filter(|_| self.shell.traits.reads_files)
    }

    async fn run(&self, delivery: Delivery, prefix: String) -> Result<()> {
        let Delivery { line, body, receipts } = delivery;
        if self.shell.traits.has_key {
            self.offer(&line).await?;
        } else {
            self.type_line(prefix, &line, receipts > 0).await?;
        }
        if receipts > 1 { self.await_fetched(body.as_deref()).await } else { Ok(()) }
    }

    /// Types `line` after the keys of `prefix`. If it `has_receipt` and something on the line spoils
    /// it, it is typed again.
    async fn type_line(&self, mut prefix: String, line: &str, has_receipt: bool) -> Result<()> {
        for _ in 0..PRESSES {
            let offset = self.session.offset();
            let ends = self.session.state().shells().ends();
            self.session.send_whole(format!("{}{line}\n", std::mem::take(&mut prefix))).await?;
            // A far shell that prints nothing at all may only be behind a slow connection.
            let is_telling = || !self.shell.traits.is_far || self.session.offset() > offset;
            match if has_receipt { self.next_receipt(is_telling).await? } else { Response::Nothing }
            {
                // A line cannot be called back, so one that is unread counts as running.
                Response::Receipt(_) | Response::Nothing => {
                    self.session.state().accept_offer();
                    return Ok(());
                }
                Response::Silence if self.session.state().shells().ends() > ends => {}
                Response::Silence => break,
            }
        }
        self.withdraw(self.give_up_on_marks()).await
    }

    /// Offers `line` at the key until the shell takes it.
    async fn offer(&self, line: &str) -> Result<()> {
        let mut replaces = "";
        for press in 0..2 * PRESSES {
            if press == PRESSES {
                self.reset_editor().await?;
            }
            let message = format!("{}{replaces} {line}", self.ticket);
            let mut response = self.press(&message).await?;
            // The key that was held back acts after this, so none may follow it unless it fails to.
            if matches!(response, Response::Silence) && press == 0 && self.may_hold_keys_back() {
                self.session.send_whole(" ".to_owned()).await?;
                response = self.await_response(Some(&message)).await?;
            }
            let cause = match response {
                Response::Receipt(Receipt::Taken) => return Ok(()),
                Response::Receipt(Receipt::Occupied(text)) if self.session.is_debris(&text) => {
                    replaces = "!";
                    continue;
                }
                Response::Receipt(Receipt::Garbled) => continue,
                Response::Silence if self.is_at_prompt() => continue,
                Response::Receipt(Receipt::Occupied(_)) => half_typed(),
                Response::Receipt(_) => incomplete(),
                Response::Silence | Response::Nothing => {
                    not_run("the shell is doing something else")
                }
            };
            return self.withdraw(cause).await;
        }
        self.withdraw(self.give_up_on_marks()).await
    }

    async fn press(&self, message: &str) -> Result<Response> {
        self.mailbox().map(|mailbox| mailbox.put(message)).transpose()?;
        self.session.send_whole(KEY.to_owned()).await?;
        self.await_response(Some(message)).await
    }

    /// Fails with `cause`, unless the shell has taken the command at the last moment.
    async fn withdraw(&self, cause: Error) -> Result<()> {
        self.mailbox().map(|mailbox| mailbox.put("")).transpose()?;
        // A shell that has read the offer gives its receipt before it waits for anything.
        let is_idle = |it: &Evidence| it.kernel.activity != Activity::Working;
        let wait =
            |it: Option<&Evidence>, is_last| (is_last || it.is_some_and(is_idle)).then_some(());
        self.session.watch_until(Duration::ZERO, deadline(OVERDUE), wait).await;
        self.session.sync().await?;
        let is_taken = !self.session.state().exchanges_mut().withdraw_offer();
        if is_taken { Ok(()) } else { Err(cause.with_screen(self.session.screen().text())) }
    }

    /// Waits until the line that the shell took has fetched the command, which is `text` if it asks.
    async fn await_fetched(&self, text: Option<&str>) -> Result<()> {
        let cause = match self.await_response(text).await? {
            Response::Receipt(Receipt::Taken) => return Ok(()),
            Response::Nothing if text.is_none() => return Ok(()),
            Response::Receipt(Receipt::Rejected) => incomplete(),
            _ => not_run("it did not reach the shell whole"),
        };
        self.session.state().exchanges_mut().forget();
        Err(cause.with_screen(self.session.screen().text()))
    }

    /// Waits for a receipt. If the shell asks for text meanwhile, it gets `text`.
    async fn await_response(&self, text: Option<&str>) -> Result<Response> {
        let response = self.next_receipt(|| true).await?;
        let Response::Receipt(Receipt::Requested) = response else { return Ok(response) };
        let (text, ends) = (text.unwrap_or_default(), self.session.state().shells().ends());
        self.send_text(text).await?;
        let has_left = || text.is_empty() || self.session.state().shells().ends() > ends;
        Ok(match self.next_receipt(has_left).await? {
            // The text cannot be called back, so it counts as running.
            Response::Nothing if !text.is_empty() => {
                self.session.state().accept_offer();
                Response::Receipt(Receipt::Taken)
            }
            response => response,
        })
    }

    /// Waits for the next receipt. A shell that stays silent counts as done only while `is_telling`
    /// holds.
    async fn next_receipt(&self, is_telling: impl Fn() -> bool) -> Result<Response> {
        let since = Instant::now();
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let is_silent =
                evidence.is_some_and(|it| is_silent(it, since.elapsed())) && is_telling();
            let mut state = self.session.state();
            match (state.shells_mut().next_receipt(), state.life().check_alive()) {
                (Some(receipt), _) => Some(Ok(Response::Receipt(receipt))),
                (_, Err(ended)) => Some(Err(ended)),
                _ if is_silent => Some(Ok(Response::Silence)),
                _ => is_last.then_some(Ok(Response::Nothing)),
            }
        };
        self.session.watch_until(FRAME, self.until.max(deadline(OVERDUE * 2)), conclude).await
    }

    /// Sends `text` to the helper, unless an interrupt comes first.
    async fn send_text(&self, text: &str) -> Result<()> {
        const LINES_AT_ONCE: usize = 8;
        let lines = encode_payload(text);
        for (index, lines) in lines.chunks(LINES_AT_ONCE).enumerate() {
            if index > 0 && self.session.0.interrupts.load(Ordering::Relaxed) != self.interrupts {
                // An empty line makes the helper give up.
                self.session.send_whole("\n".to_owned()).await?;
                self.session.state().exchanges_mut().forget();
                return Err(not_run("it was interrupted before it started"));
            }
            self.session.send_whole(lines.concat()).await?;
        }
        Ok(())
    }

    /// Presses Ctrl+C to get the editor out of a search or a question of its own, unless that would
    /// drop text that a caller has typed.
    async fn reset_editor(&self) -> Result<()> {
        if self.shows_typed_text() {
            return self.withdraw(half_typed()).await;
        }
        self.session.cancel_line().await
    }

    fn shows_typed_text(&self) -> bool {
        let typed = self.session.state().typing().open_text().to_owned();
        !typed.is_empty() && self.session.screen().line_before_cursor().ends_with(&typed)
    }

    /// Whether the editor may be waiting for a character, and a space would spoil nothing.
    fn may_hold_keys_back(&self) -> bool {
        self.shell.kind.is_some_and(|kind| kind.profile().holds_keys_for_a_character)
            && self.is_at_prompt()
            && !self.shows_typed_text()
    }

    fn is_at_prompt(&self) -> bool {
        let state = self.session.state();
        let was_running = self.shell.phase == Phase::Running;
        was_running || !matches!(state.shells().phase(), Phase::Running | Phase::Continuation)
    }

    /// Stops treating the shell as marked. A far one can vanish with its connection, and leave an
    /// unmarked one at the prompt.
    fn give_up_on_marks(&self) -> Error {
        self.session.state().shells_mut().forget_innermost();
        Error::refused(
            "the command was not run: the shell does not answer, so its marks are gone",
            hint!["use ", Integrate, " to put them back, or run it again without an exit code"],
        )
    }
}

/// Whether a shell that was sent something `waited` ago has nothing more to say.
fn is_silent(evidence: &Evidence, waited: Duration) -> bool {
    let rest = evidence.rest.min(waited);
    let needed = match evidence.kernel.wait() {
        Some(wait) if wait.timed || wait.has_busy_company => LONG_REST,
        Some(_) => Duration::ZERO,
        None => OVERDUE * 2,
    };
    evidence.is_steady && !evidence.is_in_flight && rest >= needed
}
