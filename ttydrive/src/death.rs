//! A program that has died while nobody was waiting for its end.

use std::sync::LazyLock;

use regex::Regex;
use ttydrive_core::{LastEnd, Moment};

use crate::session::Session;
use crate::{Error, ErrorKind, Format, Signal, Step, hint};

/// How much of a program's last output is searched for a traceback.
const SEARCHED_BYTES: u64 = 256 << 10;
/// How many lines of it are shown, from its start and from its end. Runtimes put the cause at either.
const SHOWN_LINES: usize = 6;

/// How Python, Rust, Go, Java, .NET, JavaScript, Ink, Ruby and Lua report what nobody caught.
static TRACEBACK: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"Traceback \(most recent call last\)",
        r"^thread '.*'.* panicked at ",
        r"^goroutine [0-9]+ \[running",
        r#"^Exception in thread ""#,
        r"^Unhandled exception\. ",
        r"^ +at .*:[0-9]+:[0-9]+\)?$",
        r"^ +- ?.* \(.*:[0-9]+:[0-9]+\)$",
        r"^[^ ]+:[0-9]+:in [`']",
        r"^stack traceback:",
    ];
    Regex::new(&format!("(?m){}", forms.join("|"))).expect("it is valid")
});

/// How a program, or a command that was typed at a shell, came to a bad end.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Death {
    /// It died by a signal or with a traceback. Otherwise it only exited with a code other than 0.
    pub is_crash: bool,
    /// It was a command, and the session's shell goes on.
    pub is_command: bool,
    /// The same for a person, with the program's last words.
    pub error: Error,
}

/// What callers have asked for, which is then no death.
#[derive(Default)]
pub(crate) struct ExpectedEnds {
    /// The program's end is a caller's to judge.
    pub exit: bool,
    /// The moment up to which results have told how commands ended.
    pub told_until: Option<Moment>,
    /// The last one that was sent.
    pub signal: Option<Signal>,
}

impl Session {
    /// How the program has died, unless a caller has waited for its exit or sent that signal. Ctrl+C
    /// is no death, and neither is a command's plain failure at a shell.
    pub fn death(&self) -> Option<Death> {
        let LastEnd { is_command, code, last_words } = self.core.last_end()?;
        let signal = code.and_then(Signal::behind_code);
        let expected_ends = self.kept.expected_ends.lock();
        let is_told = expected_ends.told_until.is_some_and(|told| told.offset >= last_words.end);
        let is_usual = |signal: Signal| {
            let name = signal.to_string();
            name == "INT"
                || is_command && ["PIPE", "STOP", "TSTP", "TTIN", "TTOU"].contains(&&*name)
        };
        if signal.is_some_and(|it| is_usual(it) || expected_ends.signal == Some(it))
            || if is_command {
                is_told || code.is_none_or(|code| code == 0)
            } else {
                expected_ends.exit
            }
        {
            return None;
        }
        drop(expected_ends);
        let start = last_words.start.max(last_words.end.saturating_sub(SEARCHED_BYTES));
        let output = self.output(start, Some((last_words.end - start) as usize), Format::Clean);
        let has_traceback = TRACEBACK.is_match(&output.output);
        let how = match (signal, code) {
            (Some(signal), Some(code)) => format!("died by SIG{signal} (code {code})"),
            (_, Some(code)) if has_traceback => format!("died with a traceback (code {code})"),
            (_, None) if has_traceback => "died with a traceback".to_owned(),
            (_, Some(code @ 1..)) if !is_command => format!("exited with code {code}"),
            _ => return None,
        };
        let (who, wait) =
            if is_command { ("command", "wait ready") } else { ("program", "wait exit") };
        let message = format!("the {who} {how}{}", quoted(&output.output));
        let hint = hint!["if it is meant to end so, wait for that with ", Step::command(wait)];
        let error = Error::new(ErrorKind::Unmet, message, hint).with_screen(self.screen().text());
        Some(Death { is_crash: signal.is_some() || has_traceback, is_command, error })
    }

    /// Whether it has been ready since its last input, which therefore can no longer be its death.
    pub(crate) fn has_survived_its_input(&self) -> bool {
        let told = self.kept.expected_ends.lock().told_until;
        told.is_some_and(|told| self.inputs_since(told).is_empty())
    }

    /// Notes that a caller will judge the program's end itself, so that it is no [`Death`].
    pub fn foresee_exit(&self) {
        self.kept.expected_ends.lock().exit = true;
    }

    /// Notes that a caller has judged an exit code, which is the program's own if that has ended.
    pub fn note_code_judged(&self) {
        self.kept.expected_ends.lock().exit |= self.has_ended();
    }
}

fn quoted(output: &str) -> String {
    let mut lines: Vec<_> = output.lines().map(str::trim_end).filter(|it| !it.is_empty()).collect();
    if lines.len() > 2 * SHOWN_LINES + 1 {
        lines.splice(SHOWN_LINES..lines.len() - SHOWN_LINES, ["…"]);
    }
    let lines: String = lines.iter().map(|line| format!("\n  | {line:.300}")).collect();
    if lines.is_empty() { lines } else { format!("; at the end it printed:{lines}") }
}
