use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::process::Signal;
use ttydrive::{Error, Key, Result, Size};

use super::Tool;
use super::wait::{CONDITIONS, Wait};
use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::link::{Prepared, call};
use crate::mcp::view::View;
use crate::values::{Span, one_or_many};
use crate::verbs::wait::Until;
use crate::verbs::{
    integrate, interrupt, mouse, paste, patterns, press, reply, resize, signal, type_text,
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    session: Option<String>,
    /// Answer a question or password prompt, or pick the menu item with this label. Returns like
    /// terminal_exec. Use alone
    reply: Option<String>,
    /// Typed literally, with no Enter
    text: Option<String>,
    /// Pressed after text: Enter, Escape, Tab, Up, PageDown, F3, Alt+x, q. Ctrl+C interrupts
    #[serde(deserialize_with = "one_or_many")]
    keys: Vec<String>,
    /// Paste text instead of typing it
    paste: bool,
    /// Pause between keys, such as 20ms
    pace: Option<Word<Span>>,
    mouse: Option<Mouse>,
    /// Resize, such as 120x40
    size: Option<Word<Size>>,
    /// Such as TERM
    signal: Option<Word<Signal>>,
    /// Teach the prompt now showing, so that terminal_exec works in this REPL
    learn_prompt: bool,
    /// Make exit codes exact in a nested or ssh shell
    integrate: bool,
    /// Then wait for this, as in terminal_wait
    #[schemars(with = "String", extend("enum" = CONDITIONS))]
    until: Option<Until>,
    /// The text to wait for
    wait_text: Option<String>,
    regex: bool,
    timeout: Option<Word<Span>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Mouse {
    #[schemars(with = "String", extend("enum" = ["click", "move", "drag", "scroll"]))]
    action: mouse::Action,
    /// A label to aim at
    text: Option<String>,
    /// "col,row" from 0; two for drag; "up" or "down" for scroll
    at: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = ["left", "middle", "right"]))]
    button: Option<mouse::Button>,
    times: Option<std::num::NonZeroU8>,
}

impl Tool for Input {
    const NAME: &str = "terminal_input";
    const DESCRIPTION: &str = "Answer a prompt, or send text, then keys, then mouse to an \
        interactive program. Waits for the screen to settle and returns it with the highlighted \
        (selected) items, so no capture is needed. Example: {text: \":wq\", keys: [\"Enter\"]}.";
    type Output = View;

    async fn run(mut self, agent: &Agent) -> Result<View> {
        let session = agent.session(self.session.take())?;
        let steps = self.steps()?;
        let waits = self.until.is_some() || self.wait_text.is_some();
        let Self { until, wait_text: text, regex, timeout, pace, .. } = self;
        let wait = Wait { until, text, regex, timeout, ..Wait::default() };
        let condition = waits.then(|| wait.condition()).transpose()?;
        match (self.reply, steps.is_empty()) {
            (Some(text), true) if !waits => {
                let (timeout, pace) = (timeout.map(|it| it.0), pace.map(|it| it.0));
                let outcome = call(&session, reply::Reply { text, timeout, pace }).await?;
                return View::of_outcome(&session, outcome).await;
            }
            (Some(_), _) => {
                return Err(Error::usage(
                    "reply presses Enter and waits by itself; nothing was sent",
                    "pass it alone, or use text and keys instead",
                ));
            }
            (None, true) => {
                let hint = "pass reply, text, keys or mouse; to only look, use `screen`";
                return Err(Error::usage("there is nothing to send", hint));
            }
            (None, false) => {}
        }
        let mut done = Vec::new();
        for (name, step) in steps {
            step.send(Some(&session)).await.map_err(|error| after(&done, error))?;
            done.push(name);
        }
        let view = match condition {
            Some(condition) => condition.met(&session).await,
            None => View::settled(&session).await,
        };
        view.map_err(|error| after(&done, error))
    }
}

impl Input {
    /// All are checked before any is sent, so that a slip in one leaves the terminal untouched.
    fn steps(&mut self) -> Result<Vec<(&'static str, Prepared)>> {
        let (pace, timeout) = (self.pace.map(|it| it.0), self.timeout.map(|it| it.0));
        let keys = self.keys.iter().flat_map(|keys| match keys.trim() {
            "" => vec![keys.as_str()],
            keys => keys.split_whitespace().collect(),
        });
        let keys = keys.map(str::parse).collect::<Result<Vec<Key>>>()?;
        let keys = match keys[..] {
            [] => None,
            [Key::INTERRUPT] => Some(Prepared::new(interrupt::Interrupt {})),
            _ => Some(Prepared::new(press::Press { keys, pace })),
        };
        let text = self.text.take().map(|text| match self.paste {
            true => Prepared::new(paste::Paste { text }),
            false => Prepared::new(type_text::Type { text, pace, enter: false }),
        });
        let mouse = self.mouse.take().map(|Mouse { action, text, at, button, times }| {
            let at = at.iter().flat_map(|at| at.split_whitespace()).map(Into::into).collect();
            let times = times.map(u8::from);
            let mouse = mouse::Mouse { action, at, text, button, times, hold: None, timeout };
            let reword = |it: Error| Error { message: it.message.replace("--text", "text"), ..it };
            Prepared::new(mouse).map_err(reword)
        });
        let learn = patterns::Patterns {
            action: patterns::Action::Learn,
            arguments: Vec::new(),
            dry_run: false,
        };
        let steps = [
            ("size", self.size.map(|Word(size)| Prepared::new(resize::Resize { size }))),
            ("learn_prompt", self.learn_prompt.then(|| Prepared::new(learn))),
            ("integrate", self.integrate.then(|| Prepared::new(integrate::Integrate { timeout }))),
            ("text", text),
            ("keys", keys),
            ("mouse", mouse),
            ("signal", self.signal.map(|Word(name)| Prepared::new(signal::Signal { name }))),
        ];
        steps.into_iter().filter_map(|(name, step)| Some(step?.map(|it| (name, it)))).collect()
    }
}

/// A model that took the whole call for failed would send its input twice.
fn after(done: &[&str], error: Error) -> Error {
    if done.is_empty() {
        return error;
    }
    Error { message: format!("{} went through, but then: {error}", done.join(" and ")), ..error }
}
