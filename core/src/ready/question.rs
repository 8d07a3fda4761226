//! Whether a line of text reads like a question, and whether it asks for a password.

use super::LineModes;
use crate::emulator::CursorLine;

pub fn asks(text: &str) -> bool {
    let lower = text.trim().to_lowercase();
    lower.ends_with(['?', ':', '>', ']', ')', '$', '#', '›', '❯', '»', '：', '？'])
        || lower.starts_with("? ")
        || lower.starts_with("--") && lower.contains("more")
        || ["? ", "› ", "press ", "y/n"].iter().any(|sign| lower.contains(sign))
}

/// Whether what is typed now is a password: the kernel hides it, or the program asks for one by
/// name and does its own echo.
pub fn looks_secret(modes: Option<LineModes>, line: impl FnOnce() -> CursorLine) -> bool {
    match modes {
        Some(LineModes { echo: true, .. }) => false,
        Some(LineModes { canonical: true, .. }) => true,
        _ => {
            let line = line();
            let question =
                line.before.trim_end_matches(|ch| ch == ' ' || CursorLine::MASKS.contains(&ch));
            let question = question.ends_with([':', '?', '›']).then_some(question);
            let question = question.or(line.blank_field_label()).unwrap_or_default().to_lowercase();
            let names_one =
                ["password", "passphrase", "passcode", "secret", "token", "api key", " pin"];
            names_one.iter().any(|word| question.contains(word))
        }
    }
}
