//! A command's outcome, as every verb and interface remembers and prints it.

use std::collections::HashMap;

use parking_lot::Mutex;
use ttydrive::{DecidedBy, Outcome, Result, Session, Spool, State};

use crate::host::{Call, Host};
use crate::report::{self, Printed};

pub const CAPPED: &str = "some text is missing: an escape sequence was left open, or repeats and \
    cursor moves asked for too much; `output --raw` has every byte";

/// The result of each session's last command, for `expect`, by the session's id. Its output stands
/// apart, where it counts against the memory budget.
#[derive(Default)]
pub struct LastOutcomes(Mutex<HashMap<u64, (Outcome, Spool)>>);

impl LastOutcomes {
    /// A failed command leaves no result, so that an older one is not taken for it.
    pub fn remember(call: &Call, session: &Session, outcome: Result<Outcome>) -> Result<Outcome> {
        let all = call.host.shared::<Self>();
        all.0.lock().remove(&session.id());
        let mut outcome = outcome?;
        let (output, mut kept) =
            (std::mem::take(&mut outcome.output), Spool::new(ttydrive::os::spill::open));
        kept.push(output.as_bytes());
        all.0.lock().insert(session.id(), (outcome.clone(), kept));
        outcome.output = output;
        Ok(outcome)
    }

    pub fn of(call: &Call, session: &Session) -> Option<Outcome> {
        let all = call.host.shared::<Self>();
        let all = all.0.lock();
        let (outcome, kept) = all.get(&session.id())?;
        let (0, output) = kept.read(0..u64::MAX) else { return None };
        let mut outcome = outcome.clone();
        outcome.output = String::from_utf8(output).ok()?;
        Some(outcome)
    }

    pub fn forget_closed(host: &Host) {
        let open: Vec<_> = host.driver.sessions().iter().map(Session::id).collect();
        host.shared::<Self>().0.lock().retain(|id, _| open.contains(id));
    }
}

/// What a person should know of an outcome besides its output, and the next step.
pub fn remarks(outcome: &Outcome) -> Vec<String> {
    let subject = outcome.foreground.as_deref().unwrap_or("the program");
    let state = match outcome.state {
        State::NeedsInput if outcome.secret => {
            Some(format!("{subject} asks for a password; answer with `reply -`"))
        }
        State::NeedsInput => {
            Some(format!("{subject} needs input; use `reply`, `press` or `interrupt`"))
        }
        State::Running if outcome.decided_by == DecidedBy::Unknown => Some(format!(
            "cannot tell whether {subject} is working or waiting; use `wait ready`, `reply` or `interrupt`"
        )),
        State::Running => {
            Some(format!("{subject} is still running; use `wait ready` or `interrupt`"))
        }
        State::Exited => Some("the session's program has exited".to_owned()),
        State::Ready
            if outcome.code_unknown
                && (outcome.approximate || outcome.decided_by == DecidedBy::Shell) =>
        {
            Some("no exit code was seen for the last command, so it may have failed".to_owned())
        }
        State::Ready if outcome.code_unknown => Some(
            "the command ended, but its exit code is unknown; `integrate` makes codes exact"
                .to_owned(),
        ),
        State::Ready => None,
    };
    let cut = outcome.truncated.then(|| match outcome.dropped {
        0 if outcome.capped => CAPPED.to_owned(),
        0 => "some of the output went unseen".to_owned(),
        dropped => format!("the first {dropped} bytes of output are no longer kept"),
    });
    let unsent = (outcome.unsent_lines > 0)
        .then(|| format!("the last {} lines were not typed", outcome.unsent_lines));
    let rest = (outcome.unsent_chars > 0).then(|| {
        format!(
            "the question did not take the last {} characters of the reply",
            outcome.unsent_chars
        )
    });
    let enter = outcome.enter_withheld.then(|| {
        "the screen does not show the reply as the answer, so no Enter followed; look at it, \
         and `reply ''` sends one"
            .to_owned()
    });
    let inferred = outcome.approximate.then(|| {
        "the output came by way of a painted screen or a pipe, so lines may be missing or extra"
            .to_owned()
    });
    [cut, inferred, unsent, rest, enter, outcome.warning.clone(), state]
        .into_iter()
        .flatten()
        .collect()
}

pub fn print_outcome(outcome: Outcome) -> Printed {
    let code = match (outcome.state, outcome.exit_code) {
        (State::NeedsInput, _) => report::NEEDS_INPUT,
        (State::Running, _) => report::STILL_RUNNING,
        (_, Some(code)) => u8::try_from(code).unwrap_or(u8::MAX),
        _ if outcome.code_unknown => report::CODE_UNKNOWN,
        _ => 0,
    };
    let remarks = remarks(&outcome);
    let mut printed = Printed::text(outcome.output).code(code);
    printed.stderr = outcome.screen.map(|screen| screen + "\n").unwrap_or_default();
    remarks.iter().fold(printed, |printed, remark| printed.note(report::printable(remark)))
}
