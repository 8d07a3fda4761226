//! What is remembered of a command or reply, from its sending until its result is collected.

use super::question::Question;
use crate::os::tty::LineModes;
use crate::ready::{Prompt, Readiness};
use crate::session::SessionState;
use crate::shell::{Phase, Run};
use crate::{InputSummary, Sent, State};

/// One line that was sent, and the circumstances that tell its echo from its output.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub kind: ExchangeKind,
    /// The prompt that it was typed at.
    pub prompt: Option<Prompt>,
    pub typed: String,
    pub sent: Sent,
    /// The terminal's modes when it was sent, as are the next two.
    pub modes: Option<LineModes>,
    pub bracketed: bool,
    pub full_screen: bool,
    /// If it was sent while a marked shell's command ran, the offset at which that command's output
    /// starts.
    pub within: Option<u64>,
    /// The session's count of inputs, this one included.
    pub inputs: u64,
    /// The first command that a shell has finished since.
    pub run: Option<Run>,
    /// Nothing read it, and it was thrown away before a shell could.
    pub went_unread: bool,
    /// How many characters it has, even if they are secret.
    pub length: usize,
    /// If it went into a field that shows nothing, that field's question. A second reply must erase
    /// it.
    pub hidden_in: Option<String>,
    pub reported: Reported,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExchangeKind {
    #[default]
    Command,
    /// Only a comment, after which the shell repeats the exit code of the command before.
    Comment,
    Reply,
    /// Keys of a reply that no Enter has followed, so no editor has echoed a line for them.
    Keys,
    /// A command that was not sent by `exec`, but typed key by key. Only marks tell of its start
    /// and end.
    ByHand,
    /// Whatever was running when an earlier owner went away.
    Resumed,
}

/// What a caller was last told of an exchange. `inputs` is the session's count at that time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Reported {
    #[default]
    Nothing,
    Running {
        inputs: u64,
    },
    Asking {
        inputs: u64,
        process: Option<(u32, u64)>,
        /// `None` once a caller has seen the screen in another way.
        question: Option<Question>,
    },
    /// It is over, and its result has been handed out.
    Ended {
        unmarked_prompt: Option<Prompt>,
    },
}

impl Exchange {
    pub fn new(kind: ExchangeKind, prompt: Option<Prompt>, typed: &str) -> Self {
        Self { kind, prompt, typed: typed.to_owned(), ..Self::default() }
    }

    pub fn resumed() -> Self {
        Self {
            kind: ExchangeKind::Resumed,
            reported: Reported::Running { inputs: 0 },
            ..Self::default()
        }
    }

    /// Stands in for an exchange when the last input was no command or reply.
    pub fn by_hand(state: &SessionState) -> Self {
        let (typing, shells) = (state.typing(), state.shells());
        let is_since_input = |run: &Run| typing.at.is_some() && run.ended_at >= Some(typing.offset);
        let (typed_at, typed, mut run) = match state.typed_line() {
            Some(line) if line.run.is_some() && !shells.phase().is_under_way() => {
                (line.offset, line.text.as_str(), line.run.clone())
            }
            _ => (
                typing.offset,
                typing.echo.trim_end(),
                shells.last_run().cloned().filter(is_since_input),
            ),
        };
        let kind = shells.innermost().and_then(|shell| shell.kind);
        let may_have_started =
            kind.is_some_and(|kind| !kind.profile().marks_every_start) && !typed.is_empty();
        // An empty line runs nothing, and the shell repeats an older code.
        run.iter_mut()
            .filter(|run| run.started_at.is_none() && !run.is_resumed && !may_have_started)
            .for_each(|run| run.code = None);
        let is_idle =
            typing.at.is_none() || run.is_none() && matches!(shells.phase(), Phase::Prompt { .. });
        let offset = if is_idle { state.offset() } else { typed_at };
        // What a REPL printed before its last prompt has been reported.
        let was_in_a_repl = |start: &u64| {
            state.exchange().is_some_and(|it| it.ended_at_prompt().is_some() && it.run == run)
                && *start < offset
        };
        let start = run.as_ref().and_then(|run| run.started_at);
        let offset = start.filter(|start| !was_in_a_repl(start)).unwrap_or(offset);
        let sent = Sent { offset, secret: false };
        Self { run, sent, ..Self::new(ExchangeKind::ByHand, None, typed) }
    }

    /// Notes the circumstances in which it is sent.
    pub fn begin(&mut self, sent: Sent, modes: Option<LineModes>, state: &SessionState) {
        (self.sent, self.modes) = (sent, modes);
        self.within = state.shells().run().started_at;
        self.bracketed = state.emulator().modes().bracketed_paste;
        self.full_screen = state.is_full_screen();
        self.inputs = state.typing().count;
        if sent.secret {
            self.typed.clear();
        }
    }

    /// Notes that `readiness` is reported to a caller, when there have been `inputs` inputs.
    pub fn note_reported(
        &mut self,
        readiness: &Readiness,
        inputs: u64,
        question: Option<Question>,
    ) {
        self.reported = match readiness.state {
            State::Running => Reported::Running { inputs },
            State::NeedsInput => {
                Reported::Asking { inputs, process: readiness.kernel.process(), question }
            }
            State::Ready | State::Exited => Reported::Ended {
                unmarked_prompt: readiness.prompt.clone().filter(|prompt| prompt.marked.is_none()),
            },
        };
    }

    /// What the timeline may know of it.
    pub fn summary(&self, is_secret: bool) -> InputSummary {
        let chars = if self.is_command() { self.typed.chars().count() } else { self.length };
        InputSummary::Text { chars: (!is_secret).then_some(chars) }
    }

    pub fn is_command(&self) -> bool {
        matches!(self.kind, ExchangeKind::Command | ExchangeKind::Comment)
    }

    /// Whether its final result has been handed out.
    pub fn is_collected(&self) -> bool {
        matches!(self.reported, Reported::Ended { .. })
    }

    /// Whether it was meant for something that a marked shell's command was running.
    pub fn is_inside_a_command(&self) -> bool {
        let is_at_marked_prompt = self.prompt.as_ref().is_some_and(|it| it.marked.is_some());
        // dash marks no start of a one-line command, but a reply is never meant for a shell.
        matches!(self.kind, ExchangeKind::Reply | ExchangeKind::Keys)
            || self.within.is_some() && !(self.is_command() && is_at_marked_prompt)
    }

    /// The unmarked prompt at which it was seen to end.
    pub fn ended_at_prompt(&self) -> Option<Prompt> {
        if let Reported::Ended { unmarked_prompt } = &self.reported {
            unmarked_prompt.clone()
        } else {
            None
        }
    }

    /// The prompt that should come back. A command that was still running at its timeout may have
    /// started another shell, so then the prompt need not have bracketed paste on as before.
    pub fn prompt_to_expect(&self) -> Option<Prompt> {
        let prompt = self.prompt.clone()?;
        let has_outlasted = matches!(self.reported, Reported::Running { .. });
        Some(Prompt { bracketed: prompt.bracketed && !has_outlasted, ..prompt })
    }

    /// Whether its command has ended, and one typed by hand has run since.
    pub fn is_overtaken(&self, state: &SessionState) -> bool {
        let (Some(own), Some(last)) = (&self.run, state.shells().last_run()) else { return false };
        own != last && (last.started_at.is_some() || state.typing().submitted_at >= own.ended_at)
    }
}
