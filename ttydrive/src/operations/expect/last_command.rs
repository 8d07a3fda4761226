//! Assertions on the last command's output and exit code. They wait only for the end of a
//! command that has no final result yet, or of a program that was given to `open`.

use std::time::Duration;

use super::Met;
use super::claim::{Wording, unmet};
use crate::backend::Exit;
use crate::session::Session;
use crate::{Error, Format, Outcome, Result, State, Step, hint};

/// The most lines of output that a failure shows, and the most characters of each.
const SHOWN: (usize, usize) = (20, 200);

pub async fn has_output(session: &Session, wanted: &Wording, timeout: Duration) -> Result<Met> {
    renew_result(session, false, timeout).await;
    if session.last_outcome_in_brief().is_none() {
        await_program(session, timeout).await;
    }
    let output = match (session.last_outcome(), own_exit(session).await?) {
        (Some(last), _) => last.output,
        (None, Some(_)) => session.output(0, None, Format::Clean).output,
        (None, None) => return Err(no_result(session).await),
    };
    if let Some(text) = wanted.find_in(&output) {
        return Ok(Met::Output { text: text.to_owned() });
    }
    let claim = if wanted.is_whole { "is not exactly" } else { "has no" };
    let mut message = format!("the output {claim} {}; it is", wanted.written);
    let lines: Vec<_> = output.lines().collect();
    let skipped = lines.len().saturating_sub(SHOWN.0);
    message += &match (lines.len(), skipped) {
        (0, _) => " empty".to_owned(),
        (_, 0) => ":".to_owned(),
        _ => format!(", after {skipped} more lines:"),
    };
    for line in &lines[skipped..] {
        let end = line.char_indices().nth(SHOWN.1).map_or(line.len(), |(end, _)| end);
        message += &format!("\n  > {}{}", &line[..end], if end < line.len() { "…" } else { "" });
    }
    Err(unmet(message))
}

pub async fn has_code(session: &Session, wanted: u8, timeout: Duration) -> Result<Met> {
    renew_result(session, true, timeout).await;
    let last = session.last_outcome_in_brief();
    if last.is_none() {
        await_program(session, timeout).await;
    }
    let code = match own_exit(session).await? {
        Some(exit) => exit.code,
        None => match last {
            Some(Outcome { state: State::Ready, exit_code, .. }) => exit_code,
            _ => return Err(no_result(session).await),
        },
    };
    match code {
        Some(code) if code == i32::from(wanted) => {
            session.note_code_judged();
            Ok(Met::Code { exit_code: code })
        }
        Some(code) => Err(unmet(format!("the exit code is {code}, not {wanted}"))),
        // Not `Unmet`, which would let `! expect code 0` pass on no evidence.
        None => Err(Error::refused(
            "the last command has no known exit code",
            hint!["in a nested shell, run ", Integrate, " first"],
        )),
    }
}

/// Waits for the end of the session's program, unless that is a shell. One that goes on has no result,
/// which the caller then says.
async fn await_program(session: &Session, timeout: Duration) {
    if !session.core.has_marked_shell() {
        _ = session.core.wait_exit(timeout).await;
    }
}

/// Replaces the last result if a command has been typed since, or if its own had not ended and may
/// have gone on.
async fn renew_result(session: &Session, needs_end: bool, timeout: Duration) {
    let last = session.last_outcome_in_brief().map(|last| last.state);
    let is_outdated = match last {
        None => session.has_marked_shell() && session.has_unreported_line(),
        Some(State::Ready) => session.has_unreported_line(),
        Some(State::Exited) => false,
        Some(_) => needs_end || session.has_ended() || session.has_had_input_since_last_outcome(),
    };
    if !is_outdated {
        return;
    }
    let result = session.core.wait_ready_or_exit(timeout).await;
    let has_exited = result.as_ref().is_ok_and(|it| it.state == State::Exited);
    match last {
        // With no command of its own to go by, a program is judged by all that it printed.
        None if has_exited => {}
        Some(State::Running | State::NeedsInput) if has_exited && !session.has_marked_shell() => {
            session.forget_last_outcome();
        }
        Some(State::Running | State::NeedsInput) if result.is_err() => {}
        _ => _ = session.remember(result),
    }
}

/// How the session's program ended, if it has.
async fn own_exit(session: &Session) -> Result<Option<Exit>> {
    match session.has_ended() {
        true => session.core.wait_exit(Duration::ZERO).await.map(Some),
        false => Ok(None),
    }
}

async fn no_result(session: &Session) -> Error {
    let status = session.glance().await;
    let subject = status.foreground.as_deref().unwrap_or("the program");
    Error::refused(
        format!("the last command has given no result; {subject} {}", status.state.in_words()),
        hint![
            "use ",
            Exec,
            ", ",
            WaitReady,
            " or ",
            Step::command("wait exit"),
            " first, or ",
            Step::command("wait output"),
            " for a program that goes on"
        ],
    )
    .with_screen(session.screen().text())
}
