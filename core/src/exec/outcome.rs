//! The result of a command or reply, put together from the transcript and the readiness.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::cut::CutOutput;
use super::exchange::question_words;
use super::{Exchange, ExchangeKind, not_run};
use crate::limits::LONG_OUTPUT;
use crate::ready::{Prompt, Readiness};
use crate::session::{End, SessionState};
use crate::{DecidedBy, Result, Screen, Session, ShownMenu, State, joined};
use ttydrive_term::stream::moves_up;

/// How a command went, as far as that is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Outcome {
    /// What the program is doing now.
    pub state: State,
    /// The command's exit code. `None` when it is not known; never an earlier command's.
    pub exit_code: Option<i32>,
    /// What the command printed: no echo, prompt or escape sequence, and no wrapping.
    pub output: String,
    /// For a call that was to return at a text: whether that was printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<bool>,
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
    /// The key of the item that a reply named, which was sent in the reply's place.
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
    /// The screen's text, for a full-screen program and whenever the state is unknown, unless `menu`
    /// says all that it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
    /// A fault in the patterns file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// An exchange's bytes, from which its text can be cut without holding the session's lock.
struct RawOutput {
    exchange: Exchange,
    raw: Vec<u8>,
    has_echo: bool,
    prompt: Option<Prompt>,
}

impl Session {
    /// The result of the last exchange, now that the program stands as `readiness` says.
    pub(super) async fn outcome(&self, readiness: Readiness) -> Result<Outcome> {
        if let Some(failure) = self.failure_at_end() {
            return Err(failure);
        }
        let (outcome, raw_output) = self.raw_outcome(readiness);
        if raw_output.exchange.went_unread && raw_output.exchange.is_command() {
            return Err(not_run("what looked like a prompt was output, and nothing read the line"));
        }
        let is_long = raw_output.raw.len() > LONG_OUTPUT;
        let cut = move || {
            raw_output.exchange.cut(
                &raw_output.raw,
                raw_output.has_echo,
                raw_output.prompt.as_ref(),
            )
        };
        let CutOutput { text, skipped, capped } =
            if is_long { joined(tokio::task::spawn_blocking(cut).await) } else { cut() };
        Ok(Outcome {
            output: text,
            offset: outcome.offset + skipped as u64,
            truncated: outcome.truncated || capped,
            capped,
            ..outcome
        })
    }

    /// All of the outcome but its text, and what that is to be cut from.
    fn raw_outcome(&self, readiness: Readiness) -> (Outcome, RawOutput) {
        let mut state = self.state();
        let exchange = collect(&mut state, &readiness);
        let run = exchange.run.clone().unwrap_or_else(|| state.shells().run());
        let marked_start = run
            .started_at
            .filter(|start| *start >= exchange.sent.offset && exchange.within != Some(*start));
        let from = marked_start.unwrap_or(exchange.sent.offset);
        let to = run.ended_at.filter(|end| *end >= from).unwrap_or(state.offset());
        let from = if exchange.kind == ExchangeKind::Comment { to } else { from };
        let (kept_from, raw) = state.transcript().read(from..to);
        let is_resumed = exchange.kind == ExchangeKind::Resumed;
        let lacks_start = is_resumed && marked_start.is_none();
        let has_gap = lacks_start
            || state.gaps().iter().any(|gap| *gap > from && *gap <= to)
            || run.ended_at.is_none() && state.is_swallowing();
        let is_under_way = matches!(readiness.state, State::NeedsInput | State::Running);
        let screen = is_under_way.then(|| state.screen());
        let screen = screen
            .filter(|screen| readiness.decided_by == DecidedBy::Unknown || is_drawn(screen, &raw));
        let exit_code = exit_code(&state, &exchange, readiness.state);
        let is_piped = state.shells().innermost().is_some_and(|shell| shell.traits.is_piped);
        drop(state);
        let (menu, screen) = menu_or_screen(screen, &readiness);
        let is_painted = exchange.prompt.as_ref().is_some_and(|prompt| prompt.is_painted);

        let outcome = Outcome {
            state: readiness.state,
            exit_code,
            output: String::new(),
            found: None,
            secret: readiness.secret,
            decided_by: readiness.decided_by,
            truncated: kept_from > from || has_gap,
            offset: kept_from,
            next_offset: kept_from + raw.len() as u64,
            dropped: kept_from - from,
            capped: false,
            code_unknown: exit_code.is_none() && self.command_has_ended(&exchange, &readiness),
            unsent_lines: 0,
            unsent_chars: if exchange.went_unread { exchange.length as u64 } else { 0 },
            enter_withheld: false,
            sent_key: None,
            approximate: self.0.control.is_approximate() || is_painted || is_piped,
            sent_secret: exchange.sent.secret,
            menu,
            screen: screen.map(|screen| screen.text()),
            foreground: readiness.foreground,
            warning: readiness.warning,
        };
        let has_echo = marked_start.is_none() && kept_from == from && !is_resumed;
        let prompt = readiness.prompt.filter(|_| run.ended_at.is_none());
        (outcome, RawOutput { exchange, raw, has_echo, prompt })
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
        let typed_into = pid(before).or_else(|| Some(self.0.control.process()?.pid));
        let is_inside_marked = before.marked.is_some() && readiness.kernel.relayed;
        let is_nested = now.marked.is_none()
            && (is_inside_marked
                || typed_into
                    .is_some_and(|it| Some(it) != pid(now) && crate::os::process::is_alive(it)));
        readiness.state == State::Ready && now.profile.is_shell() && !is_nested
    }
}

/// The menu that a question's `screen` shows, and that screen if there is more to see on it.
fn menu_or_screen(
    screen: Option<Screen>,
    readiness: &Readiness,
) -> (Option<ShownMenu>, Option<Screen>) {
    let reads_keys = readiness.kernel.modes.is_none_or(|modes| !modes.canonical);
    let asked = screen.as_ref().filter(|_| readiness.state == State::NeedsInput && reads_keys);
    let (menu, is_all) = asked.and_then(ShownMenu::read).unzip();
    (menu, screen.filter(|_| is_all != Some(true)))
}

/// Whether the program has drawn a picture, such as a menu, as opposed to printing lines.
fn is_drawn(screen: &Screen, raw: &[u8]) -> bool {
    let below = &screen.rows[usize::from(screen.cursor.position.row) + 1..];
    screen.alternate
        || !screen.cursor.visible
        || below.iter().any(|row| !row.text().is_empty())
        || moves_up(&raw[raw.len().saturating_sub(64 << 10)..])
}

/// The exchange to report on. It notes that `readiness` is now reported for it.
fn collect(state: &mut SessionState, readiness: &Readiness) -> Exchange {
    let inputs = state.typing().count;
    let words = (readiness.state == State::NeedsInput).then(|| question_words(state)).flatten();
    let is_current = state.exchange().is_some_and(|exchange| {
        exchange.inputs == inputs || !exchange.is_collected() && !exchange.is_overtaken(state)
    });
    if is_current {
        state.exchanges_mut().note_reported(readiness, inputs, words);
    }
    state.exchange().filter(|_| is_current).cloned().unwrap_or_else(|| Exchange::by_hand(state))
}

fn exit_code(state: &SessionState, exchange: &Exchange, now: State) -> Option<i32> {
    if let (Some(End::Exited(exit)), State::Exited) = (state.life().end(), now) {
        return exit.code;
    }
    let run = exchange.run.as_ref().filter(|_| now == State::Ready)?;
    let kind = state.shells().innermost().and_then(|shell| shell.kind);
    let is_rejected = run.started_at.is_none() && exchange.kind != ExchangeKind::Resumed;
    match exchange.kind {
        ExchangeKind::Comment => Some(0),
        _ if is_rejected && kind.is_some_and(|it| it.profile().keeps_code_on_rejection) => None,
        _ => run.code,
    }
}
