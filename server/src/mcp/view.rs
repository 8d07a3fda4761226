//! Where a session stands after a step: the result of most tools.

use schemars::JsonSchema;
use serde::Serialize;
use ttydrive::operation::{menu_in_words, remarks_on};
use ttydrive::operations::{
    React, ReactStage, ReadOutput, ReadScreen, ReadStatus, ScreenFormat, Shown,
};
use ttydrive::{DecidedBy, Outcome, Printed, Result, State, hint};

use super::highlight::{self, Highlight};
use super::link::call;
use super::tool::Reply;
use super::{clip, wording};

#[derive(Default, Serialize, JsonSchema)]
pub struct View {
    pub session: String,
    #[schemars(with = "String", extend("enum" = ["ready", "needs_input", "running", "exited"]))]
    pub state: State,
    // Null when it is not known.
    #[schemars(with = "serde_json::Value", default)]
    #[schemars(extend("anyOf" = [{ "type": "integer" }, { "type": "null" }]))]
    pub exit_code: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub foreground: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub secret: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not", default)]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub menu: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    #[schemars(with = "Vec<rmcp::model::JsonObject>")]
    pub highlighted: Vec<Highlight>,
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub notes: Vec<String>,
    /// The session has just been launched, so the caller needs its name.
    #[serde(skip)]
    pub is_new: bool,
    /// The step was left half done, or did not bring what was awaited, so no other may follow unseen.
    #[serde(skip)]
    pub is_in_doubt: bool,
    /// The offsets of `output`, if that is a command's or an answer's.
    #[serde(skip)]
    pub span: Option<std::ops::Range<u64>>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub details: Details,
}

/// What is seldom needed, and so left out of the schema.
#[derive(Default, Serialize)]
pub struct Details {
    #[serde(skip_serializing_if = "Option::is_none")]
    decided_by: Option<DecidedBy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cursor: Option<String>,
    /// Where in the session's output to go on reading.
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    approximate: bool,
}

impl View {
    /// The state and screen, once the program has finished reacting.
    pub async fn settled(session: &str) -> Result<Self> {
        call(session, React { stage: ReactStage::After(None), ..React::default() }).await?;
        Self::now(session).await
    }

    /// The lines that a wait for output has found.
    pub async fn of_printed(session: &str, printed: Printed) -> Result<Self> {
        let status = call(session, ReadStatus {}).await?;
        Ok(Self {
            session: status.name,
            state: status.state,
            exit_code: status.exit_code,
            secret: status.secret,
            truncated: printed.truncated || printed.output.len() > clip::BODY,
            output: Some(clip::ends(
                printed.output,
                clip::BODY,
                "terminal_capture has it in pages",
            )),
            details: Details { offset: Some(printed.offset), ..Details::default() },
            ..Self::default()
        })
    }

    pub async fn now(session: &str) -> Result<Self> {
        Self::of_status(call(session, ReadStatus {}).await?).await
    }

    pub async fn of_status(status: ttydrive::Status) -> Result<Self> {
        let advice = match status.state {
            State::NeedsInput if status.secret => {
                Some(hint!["it asks for a password; answer with ", Reply])
            }
            State::Running => Some(hint!["it may not have finished; use ", Wait, " to see more"]),
            _ => None,
        };
        let notes = [status.lost, status.warning, advice.as_ref().map(wording::for_tools)];
        let mut view = Self {
            session: status.name,
            state: status.state,
            exit_code: status.exit_code,
            foreground: status.foreground,
            secret: status.secret,
            notes: notes.into_iter().flatten().collect(),
            details: Details {
                decided_by: Some(status.decided_by),
                approximate: status.approximate,
                ..Details::default()
            },
            ..Self::default()
        };
        view.show(look(&view.session).await?, clip::BODY);
        Ok(view)
    }

    pub async fn of_outcome(session: &str, outcome: Outcome) -> Result<Self> {
        let mut remarks = remarks_on(&outcome);
        // What was awaited may have come from a job in the background.
        let may_print_on = outcome.state == State::Running
            || outcome.state == State::Ready && outcome.found == Some(true);
        // The last remark is on the state. For these it adds nothing to the tools' descriptions.
        if outcome.state == State::NeedsInput && !outcome.secret
            || outcome.state == State::Exited && outcome.found != Some(false)
        {
            remarks.pop();
        }
        let mut view = Self {
            session: session.to_owned(),
            state: outcome.state,
            exit_code: outcome.exit_code,
            secret: outcome.secret,
            notes: remarks.iter().map(wording::for_tools).collect(),
            is_in_doubt: outcome.found == Some(false) && outcome.state != State::NeedsInput
                || outcome.code_unknown
                || outcome.enter_withheld
                || outcome.unsent_lines > 0
                || outcome.is_reply_cut_short(),
            menu: menu_in_words(&outcome),
            span: Some(outcome.offset..outcome.next_offset),
            foreground: outcome.foreground,
            truncated: outcome.truncated,
            details: Details {
                decided_by: Some(outcome.decided_by),
                approximate: outcome.approximate,
                offset: may_print_on.then_some(outcome.next_offset),
                cursor: None,
            },
            ..Self::default()
        };
        if outcome.screen.is_some() {
            view.show(look(session).await?, clip::BODY - outcome.output.len().min(clip::BODY / 2));
        } else if outcome.state == State::NeedsInput
            && outcome.menu.is_none()
            && outcome.output.contains('\n')
        {
            // Text alone does not show a menu's selection if only its background marks it.
            view.highlighted = highlight::find(&look(session).await?.spans.unwrap_or_default());
            view.highlighted.retain(|it| outcome.output.contains(&it.text));
        }
        let room = clip::BODY - view.screen.as_ref().map_or(0, String::len);
        let mut output = outcome.output;
        if output.len() > room {
            // Offsets count the program's own bytes, so only a page can tell where the head ends.
            let first =
                ReadOutput { since: outcome.offset, limit: Some(room / 3), ..<_>::default() };
            let page = call(session, first).await?;
            let is_head = page.output.len() <= room / 2 && output.starts_with(&page.output);
            let since = if is_head { page.next_offset } else { outcome.offset };
            let advice = read_on(since);
            output = match is_head {
                true => clip::after_head(&output, page.output.len(), room, &advice),
                false => clip::ends(output, room, &advice),
            };
            (view.truncated, view.details.offset) = (true, Some(since));
        }
        Ok(Self { output: Some(output), ..view })
    }

    fn show(&mut self, shown: Shown, room: usize) {
        // At a prompt, colours are only decoration, or what a program left behind.
        if self.state != State::Ready {
            self.highlighted = highlight::find(&shown.spans.unwrap_or_default());
        }
        self.details.cursor = shown.cursor.visible.then(|| shown.cursor.position.to_string());
        self.truncated |= shown.text.len() > room;
        self.screen = Some(clip::ends(shown.text, room, "a smaller size would fit"));
    }
}

fn read_on(since: u64) -> String {
    format!(r#"read on with terminal_capture {{format: "output", since: {since}}}"#)
}

pub async fn look(session: &str) -> Result<Shown> {
    call(session, ReadScreen { format: Some(ScreenFormat::Json), ..<_>::default() }).await
}

impl Reply for View {
    fn text(&self) -> String {
        let mut lines: Vec<_> = (self.output.iter().filter(|output| !output.is_empty()))
            .map(|output| output.strip_suffix('\n').unwrap_or(output).to_owned())
            .collect();
        lines.extend(self.screen.iter().filter_map(|screen| match &**screen {
            "" if self.state == State::Exited => None,
            "" => Some("--- the screen is blank ---".to_owned()),
            screen if self.output.as_ref().is_none_or(String::is_empty) => Some(screen.to_owned()),
            screen => Some(format!("--- screen ---\n{screen}")),
        }));
        lines.extend(self.menu.clone());
        let facts = [
            Some(self.state.to_string()),
            self.exit_code.map(|code| format!("exit code {code}")),
            // After a command with a code, that is only the shell.
            self.foreground
                .as_ref()
                .filter(|_| self.exit_code.is_none())
                .map(|name| format!("foreground {name}")),
            self.details
                .cursor
                .as_ref()
                .filter(|_| self.exit_code.is_none())
                .map(|cursor| format!("cursor {cursor}")),
            self.details.offset.map(|offset| format!("go on from since: {offset}")),
            self.details.approximate.then(|| "approximate output".to_owned()),
        ];
        let facts: Vec<_> = facts.into_iter().flatten().collect();
        let name = if self.is_new { format!("session {}: ", self.session) } else { String::new() };
        lines.push(format!("[{name}{}]", facts.join(", ")));
        let mark = |it: &Highlight| format!("highlighted at {},{}: {}", it.col, it.row, it.text);
        lines.extend(self.highlighted.iter().map(mark).chain(self.notes.iter().cloned()));
        lines.join("\n")
    }
}
