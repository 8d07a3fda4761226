//! Typing a reply at a program that reads keys, which may act on it before any Enter.

use std::time::Duration;

use tokio::time::Instant;

use super::Exchange;
use crate::emulator::CursorLine;
use crate::ready::{LineModes, Verdict, asks};
use crate::session::deadline;
use crate::{DecidedBy, Result, Screen, Sent, Session, State};

/// How long a program is given to deal with what was typed.
const PATIENCE: Duration = Duration::from_secs(2);
/// How long it may wait for something else after a key, and still come back for the next.
const PAUSE: Duration = Duration::from_millis(200);

/// What a program has made of the text so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reaction {
    /// It has added the text to its line, and done nothing else.
    Echoed,
    /// It goes on reading, for all that can be seen.
    Reading,
    /// It took a single key as a command.
    Acted,
    /// Nothing shows that it took any notice.
    Ignored,
    /// The question is gone, and any more would go to something else.
    MovedOn,
}

/// How things stood before anything was typed.
struct Question {
    line: CursorLine,
    screen: Screen,
    modes: Option<LineModes>,
    pid: Option<u32>,
}

impl Question {
    /// Whether its program has ended or gone to work.
    fn has_passed(&self, now: &Verdict) -> bool {
        match (now.state, now.decided_by) {
            _ if now.tentative => false,
            (State::Exited, _)
            | (State::Ready, DecidedBy::Shell)
            | (State::Running, DecidedBy::Kernel) => true,
            _ => now.program.as_ref().map(|it| it.pid) != self.pid,
        }
    }
}

impl Session {
    /// Sends the first key of `exchange` and then, if the question still stands, the rest. Returns
    /// the reaction, and how many characters were not sent.
    pub(super) async fn send_text(
        &self,
        exchange: &mut Exchange,
        asking: &Verdict,
    ) -> Result<(Reaction, usize)> {
        let line = self.record().emulator.cursor_line();
        let pid = asking.program.as_ref().map(|it| it.pid);
        let question = Question { line, screen: self.screen(), modes: self.line_modes(), pid };
        let text = exchange.typed.clone();
        // An escape sequence is one key.
        let first = text.chars().next().filter(|ch| !ch.is_control());
        let (first, rest) = text.split_at(first.map_or(text.len(), char::len_utf8));

        let (mut reaction, mut length) = (Reaction::Reading, 0);
        for piece in [first, rest].into_iter().filter(|piece| !piece.is_empty()) {
            if reaction == Reaction::MovedOn {
                break;
            }
            length += piece.len();
            let (so_far, offset) = (&text[..length], self.offset());
            let mut alone = Exchange { lacks_enter: true, ..exchange.clone() };
            alone.typed.truncate(length);
            self.enter(alone, piece.to_owned(), None).await?;
            let sent = self.record().exchange.as_ref().map(|it| it.sent).unwrap_or_default();
            exchange.typed_from = Some(sent);
            if sent.secret {
                exchange.typed.clear();
            } else if asking.decided_by == DecidedBy::Unknown {
                // Behind a relay, nothing but output shows that the text has arrived.
                let is_echoed = || (self.offset() > offset).then_some(());
                _ = self.wait_for(PATIENCE, String::new, is_echoed).await;
            }
            let pause_ends = deadline(PAUSE);
            let is_settled = |it: &Verdict| {
                let is_away = it.state == State::Running && it.decided_by == DecidedBy::Kernel;
                !it.tentative && (!is_away || Instant::now() >= pause_ends)
            };
            let now = self.settle(Duration::ZERO, deadline(PATIENCE), is_settled).await;
            reaction = self.reaction(&question, so_far, sent, &now);
        }
        if let (Reaction::Echoed, Some(sent)) = (reaction, &mut exchange.typed_from) {
            // All that can still be echo is the whole line, which some editors draw again at Enter.
            sent.offset = self.offset();
            if !sent.secret {
                exchange.typed.insert_str(0, &question.line.before);
            }
        }
        Ok((reaction, text[length..].chars().count()))
    }

    fn reaction(&self, question: &Question, text: &str, sent: Sent, now: &Verdict) -> Reaction {
        let (line, full_screen) = {
            let mut record = self.record();
            (record.emulator.cursor_line(), record.is_full_screen())
        };
        let modes = self.line_modes();
        if modes != question.modes || question.has_passed(now) {
            return Reaction::MovedOn;
        }
        let added = line.before.strip_prefix(&question.line.before);
        let is_mask = |added: &str| added.chars().all(|ch| !ch.is_alphanumeric());
        let is_hidden =
            sent.secret && added.is_some_and(is_mask) && line.above == question.line.above;
        let is_one_key = text.chars().count() == 1;
        if added == Some(text) || is_hidden {
            // Only a program that takes single keys leaves their echo to the kernel.
            let takes_keys = modes.is_some_and(|it| it.echo && !it.canonical);
            return if is_one_key && takes_keys { Reaction::Acted } else { Reaction::Echoed };
        }
        let is_menu = full_screen || !line.visible;
        if self.offset() == sent.offset || is_menu && self.screen() == question.screen {
            return if is_one_key || is_menu { Reaction::Ignored } else { Reaction::Reading };
        }
        let last = text.chars().last();
        let shows_text =
            line.before.ends_with(|ch| Some(ch) == last || CursorLine::MASKS.contains(&ch));
        // A menu that is being filtered may keep its hidden cursor on a hint that stays as it is.
        let is_new = line.visible || line.before != question.line.before;
        if !full_screen && !shows_text && is_new && asks(&line.before) {
            return Reaction::MovedOn;
        }
        if is_one_key { Reaction::Acted } else { Reaction::Reading }
    }
}
