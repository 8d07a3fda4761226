//! Next steps are written for the command line. This puts them in terms of the tools.

use ttydrive::Error;

use super::clip;

/// A longer phrase stands before any that it contains.
const PHRASES: &[(&str, &str)] = &[
    ("`ttydrive ", "`"),
    ("`reply`, `press` or `interrupt`", "terminal_input with reply or keys (Ctrl+C interrupts)"),
    ("`reply` or `press`", "terminal_input's reply or keys"),
    ("`exec`", "terminal_exec"),
    ("`reply -`", "terminal_input {reply}"),
    ("`reply`", "terminal_input {reply}"),
    ("`type`", "terminal_input {text}"),
    ("`press Enter`", r#"terminal_input {keys: ["Enter"]}"#),
    ("`press`", "terminal_input {keys}"),
    ("`interrupt`", r#"terminal_input {keys: ["Ctrl+C"]}"#),
    ("`signal`", "terminal_input {signal}"),
    ("`resize`", "terminal_input {size}"),
    ("`integrate`", "terminal_input {integrate: true}"),
    ("`patterns learn`", "terminal_input {learn_prompt: true}"),
    ("`wait ready`", r#"terminal_wait {until: "ready"}"#),
    ("`wait`", "terminal_wait"),
    ("`screen`", "terminal_capture"),
    ("`output --follow`", "`output`"),
    ("`output`", r#"terminal_capture {format: "output"}"#),
    ("`open` it", "start it with terminal_launch"),
    ("`open`", "terminal_launch"),
    ("`adopt`", "terminal_launch {target}"),
    ("`ls`", "terminal_list"),
    ("`close` the session", "call terminal_close"),
    ("`close --all`", "`close`"),
    ("`close`", "terminal_close"),
    ("`tmux list-sessions`", "list-sessions"),
    ("`mouse --help`", "the description of mouse"),
    ("`wait --help`", "the description of until"),
    ("`doctor`", "`ttydrive doctor`"),
    ("`daemon ", "`ttydrive daemon "),
    ("give it after the condition", "pass it as text"),
    (" with -s", " as session"),
    ("`--backend tmux`", r#"backend "tmux""#),
    ("--replace", "replace: true"),
    ("--socket PATH or --socket-name NAME", "socket or socket_name"),
    ("--timeout", "timeout"),
    ("--cwd", "cwd"),
];

pub fn for_tools(advice: &str) -> String {
    PHRASES.iter().fold(advice.to_owned(), |advice, (from, to)| advice.replace(from, to))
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
