//! Gathers evidence from a live session: the kernel's view, a shell's marks and the screen.

use std::time::Duration;

use tokio::time::Instant;

use super::evidence::{Evidence, InputProgress};
use super::timing::FRAME;
use crate::exec::Exchange;
use crate::form::{Form, Legend, asks_for_a_key};
use crate::os::probe::{self, Activity, KernelView, Program};
use crate::session::FarEvidence;
use crate::shell::Phase;
use crate::{Screen, Session};

/// No question is drawn farther from the cursor than this many rows.
const FORM_REACH: u16 = 100;
/// More output than this within one look shows that the backend is behind the program.
const BACKLOG: u64 = 2 << 20;

impl Session {
    /// The evidence about the session's state, laid out for a person who is debugging it.
    pub fn evidence(&self) -> String {
        let Evidence { kernel, shell, line, form, full_screen, bracketed, rest, .. } =
            self.far_evidence().unwrap_or_else(|| self.evidence_with(self.probe(), true));
        let KernelView { activity, program, modes, relayed, .. } = kernel;
        // Its arguments may hold a secret.
        let program = program.map(|program| (program.pid, program.names));
        let marks =
            shell.map(|it| format!("{:?}, from {:?} at level {}", it.phase, it.kind, it.level));
        let items = [form.menu, form.buttons].map(|menu| menu.map(|it| (it.items, it.selected)));
        format!(
            "marks    {}\n\
             kernel   {activity:?}\n\
             process  {program:?}, relayed: {relayed}\n\
             tty      {modes:?}\n\
             cursor   after {:?}, full screen: {full_screen}, bracketed paste: {bracketed}\n\
             form     question {:?}, menu and buttons {items:?}\n\
             at rest  {rest:.1?}",
            marks.as_deref().unwrap_or("none"),
            line.before,
            form.question,
        )
    }

    /// The evidence as a row of the table that the rules are tested with.
    #[doc(hidden)]
    pub async fn recorded_evidence(&self) -> serde_json::Value {
        let (evidence, screen) = (self.gather().await.unzip().0, self.screen());
        let (size, cursor, drawing) = (screen.size, screen.cursor, screen.ansi());
        serde_json::json!({ "evidence": evidence, "size": size, "cursor": cursor, "screen": drawing })
    }

    /// What the kernel shows now. Of a program on another machine it shows nothing.
    pub(crate) fn probe(&self) -> KernelView {
        let full_screen = self.state().is_full_screen();
        probe::look(&*self.0.control, full_screen)
    }

    /// The innermost foreground program that can be seen, here or by a far shell.
    pub(crate) fn foreground_program(&self) -> Option<Program> {
        let far = self.state().far_evidence().and_then(|far| far.kernel.program);
        far.or_else(|| self.probe().program)
    }

    /// The screen without what earlier commands have left on it.
    pub(crate) fn own_screen(&self) -> Screen {
        let mut state = self.state();
        let screen = state.screen();
        state.without_earlier_rows(screen)
    }

    /// The evidence now, and what one look at the kernel and the screen cost. A backend that is
    /// failing gives none.
    pub(super) async fn gather(&self) -> Option<(Evidence, Duration)> {
        let progress = || {
            let state = self.state();
            (state.typing().count, state.shells().phase().clone())
        };
        let (before, was_sending) = (progress(), self.0.wire.try_lock().is_err());
        let started = Instant::now();
        if let Some(mut evidence) = self.far_evidence() {
            evidence.is_in_flight |= was_sending || progress() != before;
            return Some((evidence, started.elapsed()));
        }
        let (offset, mut kernel) = (self.offset(), self.probe());
        let cost = started.elapsed();
        let mut is_steady = matches!(kernel.activity, Activity::Waiting(_) | Activity::Unknown);
        // Such a shell may be back at its prompt, with the marks for that still on their way to us.
        if is_steady && kernel.is_inner && kernel.is_shell() && before.1 == Phase::Running {
            tokio::time::sleep(FRAME).await;
        }
        // The kernel's word and the screen must describe the same moment. The first sync delivers
        // our input, and the second fetches what the program printed before it was last seen
        // waiting. If it wakes at any time between, it may be acting on that input, and its wait
        // proves nothing.
        for _ in 0..2 {
            if is_steady {
                self.sync().await.ok()?;
                let earlier = std::mem::replace(&mut kernel, self.probe());
                is_steady = kernel.has_slept_since(&earlier);
            }
        }
        let started = Instant::now();
        let mut evidence = self.evidence_with(kernel, is_steady);
        // A sync gives up on a large backlog, at whose end the command's end may be marked.
        let is_behind = self.offset() - offset > BACKLOG && progress().1 == Phase::Running;
        evidence.is_in_flight |= was_sending || is_behind || progress() != before;
        Some((evidence, cost + started.elapsed()))
    }

    /// The evidence as a far shell reports it, if it does and our own kernel shows no more.
    fn far_evidence(&self) -> Option<Evidence> {
        let offset = self.offset();
        let FarEvidence { mut kernel, shell, is_steady } = self.state().far_evidence()?;
        let near = self.probe();
        if near.wait().is_some() {
            return None;
        }
        // A far process id means nothing here, so the relay's stands in for it. Patterns may have
        // been taught under the relay's name.
        let relay = near.program.as_ref().map_or(0, |relay| relay.pid);
        match &mut kernel.program {
            Some(program) => {
                program.pid = relay;
                program.names.extend_from_slice(near.names());
            }
            None => kernel.program = near.program,
        }
        let mut evidence = self.evidence_with(kernel, is_steady);
        evidence.is_steady &= self.offset() == offset;
        evidence.shell.iter_mut().for_each(|it| it.process = shell.map(|image| (relay, image)));
        Some(evidence)
    }

    fn evidence_with(&self, kernel: KernelView, is_steady: bool) -> Evidence {
        let root = self.0.control.process().map(|process| process.pid);
        let mut state = self.state();
        let may_ask = matches!(kernel.activity, Activity::Waiting(_) | Activity::Unknown)
            && kernel.modes.is_none_or(|modes| !modes.canonical);
        let is_blind = kernel.is_blind();
        let screen = (may_ask || is_blind).then(|| state.screen_within(FORM_REACH));
        let screen = screen.map(|screen| state.without_earlier_rows(screen));
        let line = state.cursor_line();
        let (typing, exchange) = (state.typing(), state.exchange());
        let current = state.undisturbed_exchange();
        let submitted = typing.submitted_at;
        let may_be_overrun = current.filter(|_| may_ask && line.before.is_empty());
        let evidence = Evidence {
            is_root: kernel.program.as_ref().map(|program| program.pid) == root,
            kernel,
            is_steady,
            is_in_flight: state.is_answering() || state.emulator().frame_deadline().is_some(),
            shell: state.shells().innermost().cloned(),
            line,
            form: Form::default(),
            is_blank: false,
            lists_choices: false,
            alternate: state.emulator().is_full_screen(),
            full_screen: state.is_full_screen(),
            bracketed: state.emulator().modes().bracketed_paste,
            rest: state.last_activity().elapsed(),
            input: InputProgress {
                count: typing.count,
                age: typing.at.map(|at| at.elapsed()),
                was_entered: current.is_some(),
                unechoed: submitted.is_some_and(|offset| state.offset() == offset),
                unanswered: submitted
                    .is_some_and(|offset| state.printing().last_line_start() <= offset),
                open_text: typing.open_text().to_owned(),
                partial_line: typing.held_by_kernel > 0,
                after_query: typing.after_query,
                has_interrupted: state.shells().run().was_interrupted,
            },
            last_prompt: exchange.and_then(Exchange::prompt_to_expect),
            still_at: current.and_then(Exchange::ended_at_prompt),
            overrun_prompt: may_be_overrun.and_then(|it| it.overrun_prompt(&state)),
            is_between_commands: exchange.is_none_or(Exchange::is_collected),
        };
        drop(state);
        let Some(screen) = screen else { return evidence };
        let is_blank = screen.rows.iter().flat_map(|row| &row.cells).all(|cell| cell.is_space());
        let wants_a_key = |list: Legend| asks_for_a_key(&evidence.line.before, &list.keys, "");
        let lists_choices = is_blind && Legend::above_cursor(&screen).is_some_and(wants_a_key);
        let is_hidden = evidence.kernel.modes.is_some_and(|modes| !modes.echo);
        let form = match (may_ask, is_hidden) {
            (true, _) => Form::read(&screen),
            (false, true) => Form::read_field(&screen),
            (false, false) => Form::default(),
        };
        Evidence { form, is_blank, lists_choices, ..evidence }
    }
}
