//! A command's outcome in words.

use super::exit_code::{CODE_UNKNOWN, ENDED_FIRST, NEEDS_INPUT, STILL_RUNNING};
use super::printout::Printout;
use crate::{DecidedBy, Hint, Outcome, State, Step, hint};

/// Explains a result whose `capped` is set.
pub fn capped() -> Hint {
    hint![
        "some text is missing: an escape sequence was left open, or repeats and cursor moves asked for too much; ",
        RawOutput,
        " has every byte"
    ]
}

/// What a person should know of an outcome besides its output. Its state and the next step come last.
pub fn remarks_on(outcome: &Outcome) -> Vec<Hint> {
    let subject = outcome.foreground.as_deref().unwrap_or("the program");
    let state = match outcome.state {
        State::NeedsInput if outcome.secret => {
            Some(hint![format!("{subject} asks for a password; answer with "), ReplyWithSecret])
        }
        State::NeedsInput if outcome.menu.is_some() && outcome.screen.is_none() => {
            Some(hint![format!("{subject} needs input; use "), Choose])
        }
        State::NeedsInput => Some(hint![format!("{subject} needs input; use "), AnyAnswer]),
        State::Running if outcome.found == Some(true) => None,
        State::Ready | State::Exited if outcome.found == Some(false) => {
            Some(ended_first(outcome).into())
        }
        State::Running if outcome.decided_by == DecidedBy::Unknown => Some(hint![
            format!("cannot tell whether {subject} is working or waiting; use "),
            WaitReady,
            ", ",
            Reply,
            " or ",
            Interrupt
        ]),
        State::Running => {
            Some(hint![format!("{subject} is still running; use "), WaitReady, " or ", Interrupt])
        }
        State::Exited => Some("the session's program has exited".into()),
        State::Ready
            if outcome.code_unknown
                && (outcome.approximate || outcome.decided_by == DecidedBy::Shell) =>
        {
            Some("no exit code was seen for the last command, so it may have failed".into())
        }
        State::Ready if outcome.code_unknown => Some(hint![
            "the command ended, but its exit code is unknown; ",
            Integrate,
            " makes codes exact"
        ]),
        State::Ready => None,
    };
    let cut = outcome.truncated.then(|| match outcome.dropped {
        0 if outcome.capped => capped(),
        0 => "some of the output went unseen".into(),
        dropped => format!("the first {dropped} bytes of output are no longer kept").into(),
    });
    let unsent = match outcome.unsent_lines {
        0 => None,
        1 => Some("the last line was not typed".into()),
        count => Some(format!("the last {count} lines were not typed").into()),
    };
    let rest = outcome.is_reply_cut_short().then(|| {
        format!(
            "the question did not take the last {} characters of the reply",
            outcome.unsent_chars
        )
        .into()
    });
    let enter = outcome.enter_withheld.then(|| {
        hint!["the screen does not show the reply as the answer, so no Enter followed; look at it, and ", ReplyWithEnter, " sends one"]
    });
    let key =
        outcome.sent_key.as_ref().map(|key| format!("sent {key}, the key for that answer").into());
    let inferred = outcome.approximate.then(|| {
        "the output came by way of a painted screen or a pipe, so lines may be missing or extra"
            .into()
    });
    let given = (outcome.already_given > 0 && outcome.output.is_empty())
        .then(|| hint!["an earlier result had the output; ", Step::option("all"), " repeats it"]);
    [given, cut, inferred, key, unsent, rest, enter, outcome.warning.clone().map(Hint::from), state]
        .into_iter()
        .flatten()
        .collect()
}

/// Says that the command of `outcome` did not get as far as the text that was awaited.
pub fn ended_first(outcome: &Outcome) -> String {
    let how = outcome.exit_code.map_or("ended".into(), |code| format!("exited with code {code}"));
    format!("the command {how} without printing the text that was awaited")
}

/// An outcome's menu. Beside a screen or output that has the items, that is only its selection.
pub fn menu_in_words(outcome: &Outcome) -> Option<String> {
    let menu = outcome.menu.as_ref()?;
    // Ticks may show only in colour.
    let is_in_output = menu.text.is_empty()
        && menu.ticked.is_none()
        && menu.items.iter().all(|item| outcome.output.contains(item));
    Some(match outcome.screen.is_some() || is_in_output {
        true => format!("selected: {}", menu.items.get(menu.selected)?),
        false => menu.to_string(),
    })
}

pub fn print_outcome(outcome: &Outcome) -> Printout {
    let code = match (outcome.state, outcome.exit_code) {
        _ if outcome.found == Some(true) => 0,
        (State::Ready | State::Exited, _) if outcome.found == Some(false) => ENDED_FIRST,
        (State::NeedsInput, _) => NEEDS_INPUT,
        (State::Running, _) => STILL_RUNNING,
        (_, Some(code)) => u8::try_from(code).unwrap_or(u8::MAX),
        _ if outcome.code_unknown || outcome.unsent_lines > 0 => CODE_UNKNOWN,
        _ => 0,
    };
    let shown = outcome.screen.iter().cloned().chain(menu_in_words(outcome));
    let stderr = shown.map(|text| text + "\n").collect();
    Printout { stdout: outcome.output.clone(), stderr, remarks: remarks_on(outcome), code }
}
