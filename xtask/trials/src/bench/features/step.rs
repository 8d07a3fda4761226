//! One call, as each interface says it.

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Step {
    Exec(String),
    /// The last of several matches in a box.
    Find,
    Choose(String),
    Screenshot,
    TraceStart,
    TraceStop,
    RecordStart,
    RecordStop,
}

impl Step {
    pub fn words(&self) -> Vec<&str> {
        match self {
            Self::Exec(command) => vec!["exec", command],
            Self::Find => vec!["find", "Delete", "--within", "Files", "--last"],
            Self::Choose(label) => vec!["choose", label],
            Self::Screenshot => vec!["screenshot", "wide.png"],
            Self::TraceStart => vec!["trace", "start", "wide.html"],
            Self::TraceStop => vec!["trace", "stop"],
            Self::RecordStart => vec!["record", "start", "wide.mp4"],
            Self::RecordStop => vec!["record", "stop"],
        }
    }

    /// A script must say that it expects the menu to come back.
    pub fn script_line(&self) -> String {
        let sign = if matches!(self, Self::Choose(_)) { "! " } else { "" };
        format!("{sign}'{}'\n", self.words().join("' '"))
    }

    /// The tool and its arguments, if MCP has it.
    pub fn tool(&self) -> Option<(&'static str, Value)> {
        Some(match self {
            Self::Exec(command) => ("terminal_exec", json!({ "command": command })),
            Self::Choose(label) => ("terminal_input", json!({ "choose": label })),
            Self::Screenshot => ("terminal_capture", json!({ "format": "png" })),
            _ => return None,
        })
    }

    pub fn python(&self) -> String {
        match self {
            Self::Exec(command) => format!("assert it.exec({command:?}).exit_code == 0"),
            Self::Find => "assert it.get_by_text('Delete').within('Files').last.all()".into(),
            Self::Choose(label) => format!("assert it.choose({label:?}).state == 'needs_input'"),
            Self::Screenshot => "it.screenshot('wide.png')".into(),
            Self::TraceStart => "it.trace_start('wide.html')".into(),
            Self::TraceStop => "assert it.trace_stop()".into(),
            Self::RecordStart => "it.record_start('wide.mp4')".into(),
            Self::RecordStop => "assert it.record_stop().finished".into(),
        }
    }

    pub fn node(&self) -> String {
        let call = match self {
            Self::Exec(command) => format!("(await it.exec({command:?})).exitCode === 0"),
            Self::Find => "(await it.getByText('Delete').within('Files').last().all())[0]".into(),
            Self::Choose(label) => format!("(await it.choose({label:?})).state === 'needs_input'"),
            Self::Screenshot => "await it.screenshot('wide.png')".into(),
            Self::TraceStart => "!(await it.traceStart('wide.html'))".into(),
            Self::TraceStop => "await it.traceStop()".into(),
            Self::RecordStart => "await it.recordStart('wide.mp4')".into(),
            Self::RecordStop => "(await it.recordStop()).finished[0]".into(),
        };
        format!("assert({call});")
    }
}
