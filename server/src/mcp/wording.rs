//! Hints in terms of the tools.

use ttydrive::{Error, Hint, Step};

use super::clip;

pub fn for_tools(hint: &Hint) -> String {
    hint.worded(step_for_tools)
}

fn step_for_tools(step: &Step) -> String {
    let words = match step {
        Step::Open => "terminal_launch",
        Step::Adopt => "terminal_launch {target}",
        Step::Exec => "terminal_exec",
        Step::Reply | Step::ReplyWithSecret => "terminal_input {reply}",
        Step::ReplyWithEnter => r#"terminal_input {reply: ""}"#,
        Step::Choose => "terminal_input {choose}",
        Step::Type => "terminal_input {text}",
        Step::Paste => "terminal_input {text, paste: true}",
        Step::Press => "terminal_input {keys}",
        Step::PressEnter => r#"terminal_input {keys: ["Enter"]}"#,
        Step::Interrupt => r#"terminal_input {keys: ["Ctrl+C"]}"#,
        Step::AnyAnswer => "terminal_input with reply or keys (Ctrl+C interrupts)",
        Step::Signal => "terminal_input {signal}",
        Step::Resize => "terminal_input {size}",
        Step::Integrate => "terminal_input {integrate: true}",
        Step::LearnPrompt => "terminal_input {learn_prompt: true}",
        Step::Wait => "terminal_wait",
        Step::WaitReady => r#"terminal_wait {until: "ready"}"#,
        Step::Screen => "terminal_capture",
        Step::Output | Step::FollowOutput => r#"terminal_capture {format: "output"}"#,
        Step::Ls => "terminal_list",
        Step::Close | Step::CloseAll => "terminal_close",
        Step::Tmux => "interactive_bash",
        Step::Help(_) => "the tool's description",
        Step::SessionOption => "session",
        Step::Option(name) if name == "replace" => "replace: true",
        Step::Option(name) if name == "all" => "terminal_wait {all: true}",
        Step::Option(name) => name,
        Step::Command(words) if let Some(command) = words.strip_prefix("tmux ") => command,
        // No tool does it, but an agent with a shell can.
        _ => return step.clone().in_full().into(),
    };
    words.to_owned()
}

/// The text of a tool error.
pub fn failure(error: Error) -> String {
    let mut text = error.message;
    if !error.hint.is_empty() {
        text += &format!("\nnext: {}", for_tools(&error.hint));
    }
    if let Some(screen) = error.screen {
        text += &format!("\n--- screen ---\n{screen}");
    }
    clip::ends(text, clip::REPLY, "it is too long to show")
}
