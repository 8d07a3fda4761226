//! The result of a command or reply, put together from the transcript and the readiness.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Question;
use super::cut::{CutOutput, RawOutput};
use super::showing::Showing;
use super::{Exchange, ExchangeKind, not_run};
use crate::limits::LONG_OUTPUT;
use crate::ready::{Prompt, Readiness};
use crate::session::{End, Given, SessionState};
use crate::shell::Phase;
use crate::{DecidedBy, Result, Session, ShownMenu, State, joined};
use ttydrive_term::stream::depends_on_screen;

/// How a command went, as far as that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// What the program is doing now.
    pub state: State,
    /// The command's exit code. `None` when it is not known; never an earlier command's.
    pub exit_code: Option<i32>,
    /// What the command printed: no echo, prompt or escape sequence, and no wrapping. Lines that were
    /// redrawn are in their last form.
    pub output: String,
    /// For a call that was to return at a text: whether that was printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<bool>,
    /// If it was not: the screen or the end of the output, with secrets blotted out, for a report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The name of the process in the foreground.
    pub foreground: Option<String>,
    /// The program is asking for a password.
    pub secret: bool,
    /// The evidence for `state`.
    pub decided_by: DecidedBy,
    /// Part of the output is missing: see `dropped` and `capped`.
    pub truncated: bool,
    /// The output offset at which `output` starts.
    pub offset: u64,
    /// The output offset at which `output` ends.
    pub next_offset: u64,
    /// How many bytes of the command's output come before `offset`, and were in an earlier result.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub already_given: u64,
    /// All of the text, if `output` leaves out that part, or what `screen` shows.
    #[serde(skip)]
    pub(super) whole_output: Option<String>,
    /// How many bytes from the start of the output were too old to have been kept.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub dropped: u64,
    /// Text is missing because of escape sequences: one that was left open, or too many repeats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub capped: bool,
    /// A command ended, but nothing told its exit code, so it may have failed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub code_unknown: bool,
    /// How many lines of the command were not typed, because the REPL did not come back for them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unsent_lines: u64,
    /// How many characters of a reply were not sent, or were taken back because nothing read them.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unsent_chars: u64,
    /// The screen did not show a reply as the answer, so its Enter was not sent.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub enter_withheld: bool,
    /// The key of the item that a reply named, which was sent in the reply's place, or the
    /// first letter of a `yes` or `no` that was all that the question took.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sent_key: Option<String>,
    /// The output is inferred from a painted screen, or comes through a pipe of the shell's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
    /// The text that was sent went to a password prompt, so it must not be stored or shown.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sent_secret: bool,
    /// The menu or checklist at which the program waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub menu: Option<ShownMenu>,
    /// The screen's text, for a full-screen program unless `menu` says all that it does. For any other
    /// drawing, or an unknown state, only if `output` does not show it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
    /// A fault in the patterns file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Outcome {
    /// With all of the command's output, also what an earlier result had. Only an outcome from a
    /// session of this process has that.
    #[must_use]
    pub fn whole(mut self) -> Self {
        let Some(output) = self.whole_output.take() else { return self };
        Self { output, offset: self.offset - self.already_given, already_given: 0, ..self }
    }

    /// Whether a reply did not all arrive. The rest of a `yes` whose `y` was taken does not count.
    pub fn is_reply_cut_short(&self) -> bool {
        self.unsent_chars > 0 && self.sent_key.is_none()
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Session {
    /// The result of the last exchange, now that the program stands as `readiness` says.
    pub(super) async fn outcome(&self, readiness: Readiness) -> Result<Outcome> {
        let given = self.state().exchanges_mut().given_at_line();
        self.outcome_beyond(given, readiness).await
    }

    /// What the last result had. A wait asks when it starts, so that callers who wait side by side
    /// all get the same.
    pub(super) fn given_output(&self) -> Given {
        self.state().exchanges_mut().given()
    }

    /// Has the next wait give the last result's output again, as that went to someone else.
    pub fn leave_output_for_others(&self) {
        self.state().exchanges_mut().note_given(None);
    }

    /// If the last result ended at one of the offsets `ends`, has the next wait go on as if that
    /// had never been given.
    pub fn take_back_result(&self, ends: &Range<u64>) {
        self.state().exchanges_mut().take_back(ends);
    }

    /// Like [`outcome`](Self::outcome), without the output that had been given at its `start`.
    pub(super) async fn outcome_beyond(
        &self,
        start: Given,
        readiness: Readiness,
    ) -> Result<Outcome> {
        if let Some(failure) = self.failure_at_end() {
            // Any other error of a command means that it has not run.
            let has_begun =
                self.state().exchange().is_some_and(|it| it.is_command() && !it.is_collected());
            return Err(if has_begun {
                failure.prefixed("the command was sent, and may have run, but ")
            } else {
                failure
            });
        }
        let (outcome, exchange, mut raw_output, showing) = self.raw_outcome(readiness.clone());
        Box::pin(self.mark_after_call(&readiness)).await;
        if exchange.went_unread && exchange.is_command() {
            return Err(not_run("what looked like a prompt was output, and nothing read the line"));
        }
        let (from, to) = (outcome.offset, outcome.next_offset);
        let given = start.offsets.clone().filter(|it| it.contains(&from)).map(|it| it.end.min(to));
        raw_output.given = given.map(|end| (end - from) as usize);
        let CutOutput { text, skipped, capped, news } = self.cut(exchange, raw_output, from).await;
        if !self.state().exchanges_mut().note_result(&start, from..to) {
            self.0.shared.notify_change();
        }
        let offset = from + skipped as u64;
        let truncated = outcome.truncated || capped;
        let mut outcome = Outcome { output: text, offset, truncated, capped, ..outcome };
        if let Some((news, given)) = news.zip(given) {
            outcome.whole_output = Some(std::mem::replace(&mut outcome.output, news));
            (outcome.offset, outcome.already_given) = (given, given - offset);
        }
        if let Some(showing) = showing {
            showing.complete(&mut outcome);
        }
        Ok(outcome)
    }

    /// The text of `output`, which starts at offset `from`.
    async fn cut(&self, exchange: Exchange, output: RawOutput, from: u64) -> CutOutput {
        let replayed = from - self.state().reading().replay_start(from);
        let needs_screen = |exchange: &Exchange, output: &RawOutput| {
            exchange.answers_on_screen(output) && !output.raw.is_empty()
                || depends_on_screen(&output.raw)
        };
        let is_long = output.raw.len() > LONG_OUTPUT
            || replayed > LONG_OUTPUT as u64 && needs_screen(&exchange, &output);
        let session = self.clone();
        let cut = move || {
            let cleaner = match needs_screen(&exchange, &output) {
                true => session.cleaner_with_screen(from).0,
                false => session.cleaner(from),
            };
            exchange.cut(&output, cleaner)
        };
        if is_long { joined(tokio::task::spawn_blocking(cut).await) } else { cut() }
    }

    /// All of the outcome but its text, and what that is to be cut from.
    fn raw_outcome(&self, readiness: Readiness) -> (Outcome, Exchange, RawOutput, Option<Showing>) {
        let mut state = self.state();
        let exchange = collect(&mut state, &readiness);
        let run = exchange.run.clone().unwrap_or_else(|| state.shells().run());
        let marked_start = run
            .started_at
            .filter(|start| *start >= exchange.sent.offset && exchange.within != Some(*start));
        let from = marked_start.unwrap_or(exchange.sent.offset);
        let to = run.ended_at.filter(|end| *end >= from).unwrap_or(state.offset());
        // A shell that has taken a command and not started it has only drawn it.
        let is_unstarted = readiness.state == State::Running
            && exchange.run.is_none()
            && *state.shells().phase() == Phase::Entered;
        let from = if exchange.kind == ExchangeKind::Comment || is_unstarted { to } else { from };
        let (kept_from, raw) = state.transcript().read(from..to);
        let is_resumed = exchange.kind == ExchangeKind::Resumed;
        let lacks_start = is_resumed && marked_start.is_none();
        let has_gap = lacks_start
            || state.gaps().iter().any(|gap| *gap > from && *gap <= to)
            || run.ended_at.is_none() && state.is_swallowing();
        let showing = Showing::now(&mut state, &readiness, &raw);
        let exit_code = exit_code(&state, &exchange, readiness.state);
        let is_piped = state.shells().innermost().is_some_and(|shell| shell.traits.is_piped);
        drop(state);
        let is_painted = exchange.prompt.as_ref().is_some_and(|prompt| prompt.is_painted);

        let outcome = Outcome {
            state: readiness.state,
            exit_code,
            output: String::new(),
            found: None,
            excerpt: None,
            secret: readiness.secret,
            decided_by: readiness.decided_by,
            truncated: kept_from > from || has_gap,
            offset: kept_from,
            next_offset: kept_from + raw.len() as u64,
            dropped: kept_from - from,
            capped: false,
            already_given: 0,
            whole_output: None,
            code_unknown: exit_code.is_none() && self.command_has_ended(&exchange, &readiness),
            unsent_lines: 0,
            unsent_chars: if exchange.went_unread { exchange.length as u64 } else { 0 },
            enter_withheld: false,
            sent_key: None,
            approximate: self.0.control.is_approximate() || is_painted || is_piped,
            sent_secret: exchange.sent.secret,
            menu: None,
            screen: None,
            foreground: readiness.foreground,
            warning: readiness.warning,
        };
        let has_echo = marked_start.is_none() && kept_from == from && !is_resumed;
        let prompt = readiness.prompt.filter(|_| run.ended_at.is_none());
        (outcome, exchange, RawOutput { raw, has_echo, prompt, given: None }, showing)
    }

    /// Whether something that has an exit code is over, as opposed to a REPL having replied.
    fn command_has_ended(&self, exchange: &Exchange, readiness: &Readiness) -> bool {
        let (Some(before), Some(now)) = (&exchange.prompt, &readiness.prompt) else {
            // What ended while nobody watched cannot be told from nothing having run.
            return readiness.state == State::Exited
                || exchange.kind == ExchangeKind::Resumed && readiness.state == State::Ready;
        };
        // The prompt of a shell that the command itself started is no sign of its end.
        let pid = |prompt: &Prompt| prompt.process.map(|(pid, _)| pid);
        let typed_into = pid(before).or_else(|| self.pid());
        let is_inside_marked =
            before.marked.is_some() && (readiness.kernel.relayed || readiness.kernel.is_far);
        let is_nested = now.marked.is_none()
            && (is_inside_marked
                || typed_into
                    .is_some_and(|it| Some(it) != pid(now) && crate::os::process::is_alive(it)));
        readiness.state == State::Ready && now.profile.is_shell() && !is_nested
    }
}

/// The exchange to report on. It notes that `readiness` is now reported for it.
fn collect(state: &mut SessionState, readiness: &Readiness) -> Exchange {
    let inputs = state.typing().count;
    let question = (readiness.state == State::NeedsInput).then(|| Question::now(state, readiness));
    let is_current = state.exchange().is_some_and(|exchange| {
        exchange.inputs == inputs || !exchange.is_collected() && !exchange.is_overtaken(state)
    });
    if is_current {
        state.exchanges_mut().note_reported(readiness, inputs, question);
    }
    let current = state.exchange().filter(|_| is_current).cloned();
    let exchange = current.unwrap_or_else(|| Exchange::by_hand(state));
    if matches!(readiness.state, State::Ready | State::Exited) {
        state.exchanges_mut().forget_typed_line();
    }
    exchange
}

fn exit_code(state: &SessionState, exchange: &Exchange, now: State) -> Option<i32> {
    if let (Some(End::Exited(exit)), State::Exited) = (state.life().end(), now) {
        return exit.code;
    }
    let run = exchange.run.as_ref().filter(|_| now == State::Ready)?;
    let kind = state.shells().innermost().and_then(|shell| shell.kind);
    let is_rejected = run.started_at.is_none() && !run.is_resumed;
    match exchange.kind {
        ExchangeKind::Comment => Some(0),
        _ if is_rejected && kind.is_some_and(|it| it.profile().keeps_code_on_rejection) => None,
        _ => run.code,
    }
}
