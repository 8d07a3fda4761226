//! How what we send changes a session's state. Each is noted just before it is sent.

use super::{Part, SessionState, TypedLine};
use crate::exec::Exchange;
use crate::os::tty::LineModes;
use crate::shell::Phase;
use crate::{Result, Sent};

impl SessionState {
    /// Notes `bytes` as input, unless the kernel would cut a line of them. `echoed` is the text that
    /// the terminal may show for them.
    pub fn note_input(
        &mut self,
        bytes: &[u8],
        echoed: &str,
        is_line_mode: bool,
        part: Part,
    ) -> Result<()> {
        self.typing.note(bytes, echoed, is_line_mode, self.offset(), part)?;
        self.note_busy();
        self.far.note_sent();
        if self.typing.submitted_at.is_some() {
            self.far.note_line();
            self.note_typed_line();
            self.shells.line_entered();
        }
        Ok(())
    }

    /// Takes the line that has just been entered for one that is typed by hand. An exchange that
    /// begins with it takes its place.
    fn note_typed_line(&mut self) {
        let text = self.typing.echo.trim_end();
        let (is_ahead, is_recalled) = match self.shells.phase() {
            Phase::Prompt { text: prompt } => {
                (false, text.is_empty() && self.emulator.cursor_line().before != *prompt)
            }
            phase => (phase.is_under_way(), false),
        };
        if is_recalled || !text.is_empty() {
            self.exchanges.typed = Some(TypedLine::new(text, self.typing.offset, is_ahead));
        } else if let Some(line) = &mut self.exchanges.typed {
            line.note_blank_line();
        }
    }

    /// The last line that was typed by hand, unless a result has told of its end.
    pub fn typed_line(&self) -> Option<&TypedLine> {
        self.exchanges.typed.as_ref()
    }

    /// Whether there has been more than resizes and signals since the current exchange was typed.
    pub fn is_exchange_typed_over(&self) -> bool {
        self.exchange().is_none_or(|exchange| exchange.inputs < self.typing.last_sent)
    }

    /// Whether the last input was Ctrl+C, and no shell has marked an end since.
    pub fn is_interrupt_unanswered(&self) -> bool {
        let ended_at = self.shells.last_run().and_then(|run| run.ended_at);
        self.typing.after_interrupt && ended_at <= Some(self.typing.offset)
    }

    /// Notes a resize or a signal, to which the program may react as it does to input.
    pub fn note_stimulus(&mut self) -> Result<Sent> {
        self.life.check_alive()?;
        self.typing.note_stimulus(self.offset());
        self.far.note_sent();
        Ok(Sent { offset: self.offset(), secret: false })
    }

    /// Notes that the shell is being given something, and so may start a process.
    pub fn note_busy(&mut self) {
        self.idle.note(false);
    }

    /// Makes `exchange`, whose keys have been noted as input, the current one.
    pub fn begin_exchange(&mut self, mut exchange: Exchange, sent: Sent, modes: Option<LineModes>) {
        if exchange.is_command() && self.emulator.is_full_screen() {
            self.printing.note_prompt_used(true);
        }
        exchange.begin(sent, modes, self);
        self.exchanges.begin(exchange);
    }

    /// Offers a command to the innermost marked shell. Receipts from before now no longer count.
    pub fn offer_command(&mut self, mut exchange: Exchange, modes: Option<LineModes>) {
        exchange.begin(Sent { offset: self.offset(), secret: false }, modes, self);
        self.exchanges.offer(Exchange { full_screen: false, ..exchange });
        self.shells.clear_receipts();
        self.far.note_offer();
    }

    /// Makes the command on offer, if there is one, the current exchange.
    pub fn accept_offer(&mut self) {
        if let Some(exchange) = self.exchanges.accept_offer(self.typing.count + 1) {
            self.typing.note_command(&exchange.typed, exchange.sent.offset);
            self.printing.note_prompt_used(self.emulator.is_full_screen());
        }
    }

    /// Whether input is due that no caller has asked for, and no task is sending it yet. After a
    /// yes, the caller must call [`take_due_input`](Self::take_due_input) until that gives nothing.
    pub fn start_answering(&mut self) -> bool {
        self.outbox.start(self.emulator.has_answers())
    }

    /// What a far shell has handed back, and the answers to the program's queries.
    pub fn take_due_input(&mut self) -> Vec<u8> {
        let typed = self.outbox.take(self.emulator.has_answers());
        if !typed.is_empty() {
            // Without line mode, nothing is refused.
            _ = self.typing.note(
                &typed,
                &String::from_utf8_lossy(&typed),
                false,
                self.offset(),
                Part::First,
            );
        }
        [typed, self.emulator.take_answers()].concat()
    }
}
