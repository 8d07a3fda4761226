use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::operation::{Awaited, Narrowing, Period, Reaction, Request, one_or_many};
use ttydrive::operations::Until;
use ttydrive::{Error, Key, Result, Scope, Signal, Size, hint, operations as ops};

use super::wait::{CONDITIONS, Wait};
use crate::mcp::action::{Action, Afterwards};
use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::link::prepared;
use crate::mcp::sequel::Sequel;
use crate::mcp::tool::Tool;
use crate::mcp::view::View;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Input {
    session: Option<String>,
    /// Answer a question or password prompt. Returns like terminal_exec
    reply: Option<String>,
    /// Like reply: pick the menu item with this label, or tick exactly these in a checklist
    #[serde(deserialize_with = "one_or_many")]
    choose: Vec<String>,
    /// Typed literally, with no Enter
    text: Option<String>,
    /// Pressed after text: Enter, Escape, Tab, Up, PageDown, F3, Alt+x, q. Ctrl+C interrupts
    #[serde(deserialize_with = "one_or_many")]
    keys: Vec<String>,
    /// Press all the keys this many times
    times: Option<std::num::NonZeroU16>,
    /// Like choose: untick all of a checklist
    none: bool,
    /// Paste the text
    paste: bool,
    /// Pause between keys, such as 20ms
    pace: Option<Word<Period>>,
    mouse: Option<Mouse>,
    #[schemars(with = "Option<String>", extend("enum" = ["in", "out"]))]
    focus: Option<ops::FocusChange>,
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
    /// Alone: wait until the input has brought about this text
    wait_text: Option<String>,
    regex: bool,
    timeout: Option<Word<Period>>,
    /// As in terminal_exec
    then: Vec<JsonObject>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Mouse {
    #[schemars(with = "String", extend("enum" = ["click", "move", "drag", "scroll", "down", "up"]))]
    action: ops::GestureKind,
    /// A label to aim at
    text: Option<String>,
    /// If the label is there twice: a text on its row
    beside: Option<String>,
    /// Or a text in its box
    within: Option<Word<Scope>>,
    /// Or its index, from 0
    nth: Option<usize>,
    /// "col,row" from 0; two for drag; "up" or "down" for scroll
    at: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = ["left", "middle", "right"]))]
    button: Option<ops::Button>,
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
        let sequel = Sequel::read(std::mem::take(&mut self.then))?;
        sequel.follow(&session, self.action()?.perform(&session).await?).await
    }
}

impl Input {
    pub fn action(mut self) -> Result<Action> {
        let steps = self.steps()?;
        let Self { until, wait_text: text, regex, timeout, pace, .. } = self;
        let awaited = Awaited { regex: regex && text.is_some(), until: text.clone() };
        awaited.needle()?;
        let (limit, pace) = (timeout.map(|it| it.0), pace.map(|it| it.0));
        let (labels, none) = (self.choose, self.none);
        let chooses = none || !labels.is_empty();
        match (self.reply, steps.is_empty()) {
            (None, true) if chooses && until.is_none() => {
                prepared(ops::Choose { labels, none, timeout: limit, awaited }).map(Action::Line)
            }
            _ if chooses => Err(Error::usage(
                "choose presses Enter and waits by itself; nothing was sent",
                "pass it without other input or until",
            )),
            (Some(text), true) if until.is_none() => {
                prepared(ops::Reply { text, timeout: limit, pace, awaited, by_proxy: false })
                    .map(Action::Line)
            }
            (Some(_), _) => Err(Error::usage(
                "reply presses Enter and waits by itself; nothing was sent",
                "pass it without other input or until, or use text and keys instead",
            )),
            (None, true) => {
                let hint =
                    hint!["pass reply, choose, text, keys or mouse; to only look, use ", Screen];
                Err(Error::usage("there is nothing to send", hint))
            }
            (None, false) if until.is_some() => {
                let wait = Wait { until, text, regex, timeout, ..Wait::default() };
                Ok(Action::Inputs(steps, Afterwards::Condition(wait.condition()?)))
            }
            (None, false) => {
                let Awaited { until, regex } = awaited;
                let reaction = Reaction { screen: true, until, regex, timeout: limit };
                Ok(Action::Inputs(steps, Afterwards::Reaction(reaction)))
            }
        }
    }

    /// All are checked before any is sent, so that a slip in one leaves the terminal untouched.
    fn steps(&mut self) -> Result<Vec<(&'static str, Box<dyn Request>)>> {
        let (pace, timeout) = (self.pace.map(|it| it.0), self.timeout.map(|it| it.0));
        let keys = self.keys.iter().flat_map(|keys| match keys.trim() {
            "" => vec![keys.as_str()],
            keys => keys.split_whitespace().collect(),
        });
        let keys = keys.map(str::parse).collect::<Result<Vec<Key>>>()?;
        let keys = match keys[..] {
            [] if self.times.is_some() => {
                return Err(Error::usage(
                    "times repeats keys, and there are none",
                    "pass keys too",
                ));
            }
            [] => None,
            [Key::INTERRUPT] if self.times.is_none() => Some(prepared(ops::Interrupt {})),
            _ => Some(prepared(ops::Press { keys, pace, times: self.times, ..<_>::default() })),
        };
        let text = self.text.take().map(|text| match self.paste {
            true => prepared(ops::Paste { text, ..<_>::default() }),
            false => prepared(ops::Type { text, pace, ..<_>::default() }),
        });
        let mouse = self.mouse.take().map(|mouse| {
            let Mouse { action, text, beside, within, nth, at, button, times } = mouse;
            let only = Narrowing { beside, within: within.map(|it| it.0), nth, ..<_>::default() };
            let at = at.iter().flat_map(|at| at.split_whitespace()).map(Into::into).collect();
            let times = times.map(u8::from);
            let then = Reaction { timeout, ..<_>::default() };
            let mouse = ops::Mouse { action, at, text, only, button, times, hold: None, then };
            prepared(mouse)
        });
        let learn = ops::ManagePatterns {
            action: ops::PatternsAction::Learn,
            arguments: Vec::new(),
            dry_run: false,
        };
        let steps = [
            ("size", self.size.map(|Word(size)| prepared(ops::Resize { size }))),
            ("learn_prompt", self.learn_prompt.then(|| prepared(learn))),
            ("integrate", self.integrate.then(|| prepared(ops::Integrate { timeout }))),
            ("focus", self.focus.map(|change| prepared(ops::Focus { change }))),
            ("text", text),
            ("keys", keys),
            ("mouse", mouse),
            ("signal", self.signal.map(|Word(name)| prepared(ops::SendSignal { name }))),
        ];
        steps.into_iter().filter_map(|(name, step)| Some(step?.map(|it| (name, it)))).collect()
    }
}
