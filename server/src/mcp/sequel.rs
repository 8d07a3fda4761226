//! The steps of a `then` argument, which follow a tool's own without a look by the model.
//!
//! So each is guarded. A command needs the one before to have succeeded. An input needs the program
//! to be asking a question that the model has named.

use rmcp::model::JsonObject;
use serde_json::Value;
use ttydrive::operation::Period;
use ttydrive::operations::{React, ReadOutput, Until};
use ttydrive::{Error, Result, State};

use super::action::Action;
use super::arguments::{self, Word};
use super::clip;
use super::link::call;
use super::tools::{Exec, Input, Wait};
use super::view::View;

pub struct Sequel(Vec<Step>);

struct Step {
    /// Words of the question or prompt that it is meant for.
    when: Option<String>,
    is_command: bool,
    timeout: Option<Word<Period>>,
    action: Action,
}

impl Sequel {
    /// Checks every step, so that a slip in one leaves the terminal untouched.
    pub fn read(steps: Vec<JsonObject>) -> Result<Self> {
        let numbered = steps.into_iter().zip(1..);
        numbered.map(|(step, number)| Step::read(step, number)).collect::<Result<_>>().map(Self)
    }

    /// Takes the steps for as long as their guards hold, from the `view` of the tool's own step.
    /// The result is the last view, with the output of all.
    pub async fn follow(self, session: &str, mut view: View) -> Result<View> {
        let mut earlier = Earlier::default();
        for (step, number) in self.0.into_iter().zip(1..) {
            if !step.is_command && view.state == State::Running.to_string() {
                let asks =
                    Wait { until: Some(Until::Input), timeout: step.timeout, ..<_>::default() };
                earlier.take_from(&mut view);
                view = match asks.condition()?.met(session).await {
                    Ok(asking) => asking,
                    // The obstacle says what there is to say.
                    Err(_) => View::now(session).await?,
                };
            }
            if let Some(obstacle) = step.obstacle(session, &view).await? {
                view.notes.insert(0, format!("stopped before step {number} of then: {obstacle}"));
                break;
            }
            let mut asked = view;
            let answered = step.action.perform(session).await;
            view = answered.map_err(|error| {
                earlier.take_from(&mut asked);
                let printed = earlier.output.as_deref().unwrap_or_default();
                let message = format!(
                    "{printed}all before step {number} of then went through, and there: {error}"
                );
                Error { message, ..error }
            })?;
            if step.is_command || !read_as_one(session, &asked, &mut view).await {
                earlier.take_from(&mut asked);
            }
        }
        Ok(earlier.put_before(view))
    }
}

/// Makes the output of `answered` start where that of `asked` does, so that a drawn question shows
/// only in its last form. Returns whether it could.
async fn read_as_one(session: &str, asked: &View, answered: &mut View) -> bool {
    let (Some(first), Some(last)) = (&asked.span, &answered.span) else { return false };
    let span = first.start..last.end;
    if asked.truncated || answered.truncated || answered.screen.is_some() || span.is_empty() {
        return false;
    }
    let limit = Some((span.end - span.start) as usize);
    let page = call(session, ReadOutput { since: span.start, limit, ..<_>::default() }).await;
    let Some(page) = page.ok().filter(|it| !it.truncated && it.output.len() <= clip::BODY) else {
        return false;
    };
    (answered.output, answered.span) = (Some(page.output), Some(span));
    true
}

impl Step {
    fn read(mut given: JsonObject, number: usize) -> Result<Self> {
        let name = format!("step {number} of then");
        given.retain(|_, value| !value.is_null());
        let (when, is_command) = (given.remove("when"), given.contains_key("command"));
        let when = match when {
            Some(Value::String(words)) if !words.trim().is_empty() => Some(words),
            None if is_command => None,
            _ => {
                return Err(Error::usage(
                    format!("{name} does not say which question it answers; nothing was done"),
                    "add when, with words of that question or screen",
                ));
            }
        };
        if given.contains_key("session") || given.contains_key("then") {
            let message = format!("{name} has a session or then of its own; nothing was done");
            return Err(Error::usage(message, "put all steps in one list, for one session"));
        }
        let timeout = given.get("timeout").and_then(|it| it.as_str()?.parse().ok()).map(Word);
        let action = match is_command {
            true => arguments::read::<Exec>(&name, given)?.action()?,
            false => arguments::read::<Input>(&name, given)?.action()?,
        };
        Ok(Self { when, is_command, timeout, action })
    }

    /// Why it must not be taken after `view`, if so.
    async fn obstacle(&self, session: &str, view: &View) -> Result<Option<String>> {
        let needed = if self.is_command { State::Ready } else { State::NeedsInput };
        if view.state != needed.to_string() {
            return Ok(Some(format!("it needs the state {needed}")));
        } else if view.exit_code.is_some_and(|code| code != 0) {
            return Ok(Some("the command before it failed".into()));
        } else if view.is_in_doubt {
            return Ok(Some("the step before it is not known to have succeeded".into()));
        }
        let Some(when) = &self.when else { return Ok(None) };
        let question = call(session, React::default()).await?.text.unwrap_or_default();
        let is_there = question.to_lowercase().contains(&when.to_lowercase());
        Ok((!is_there).then(|| format!("the question has no {when:?}")))
    }
}

/// What the steps before the last have printed.
#[derive(Default)]
struct Earlier {
    output: Option<String>,
    truncated: bool,
}

impl Earlier {
    fn take_from(&mut self, view: &mut View) {
        self.truncated |= view.truncated;
        if let Some(output) = view.output.take().filter(|output| !output.is_empty()) {
            let line_end = if output.ends_with('\n') { "" } else { "\n" };
            self.output.get_or_insert_default().extend([&*output, line_end]);
        }
    }

    fn put_before(self, mut view: View) -> View {
        let Some(mut output) = self.output else { return view };
        output += &view.output.unwrap_or_default();
        let room = clip::BODY.saturating_sub(view.screen.as_ref().map_or(0, String::len));
        let room = room.max(clip::BODY / 8);
        view.truncated |= self.truncated || output.len() > room;
        view.output =
            Some(clip::ends(output, room, r#"terminal_capture {format: "output"} has all"#));
        view
    }
}
