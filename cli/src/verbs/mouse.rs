use serde::{Deserialize, Serialize};
use ttydrive::{Error, Gesture, Key, Modifiers, MouseButton, Position, Result, Sent, limits};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::values::Span;

/// Click, move, drag or scroll, at a cell or on a label
///
/// A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
/// a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mouse {
    #[arg(ignore_case = true)]
    pub action: Action,
    /// The direction and cells
    #[arg(value_name = "WHERE")]
    #[serde(default)]
    pub at: Vec<String>,
    /// Aim at the middle of the first place where this text is, waiting for it if need be
    #[arg(long, value_name = "LABEL")]
    pub text: Option<String>,
    /// [default: left]
    #[arg(long, ignore_case = true)]
    pub button: Option<Button>,
    /// How many clicks, or steps of the wheel [default: 1]
    #[arg(long, alias = "count", value_parser = clap::value_parser!(u8).range(1..))]
    pub times: Option<u8>,
    /// Keys to hold, such as ctrl or ctrl+shift
    #[arg(long, value_name = "KEYS")]
    pub hold: Option<String>,
    /// How long to wait for the label [default: 10s]
    #[arg(long)]
    pub timeout: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Click,
    Move,
    Drag,
    Scroll,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Button {
    Left,
    Middle,
    Right,
}

impl Mouse {
    /// The gesture, given the label's cell and the screen's middle.
    fn gesture(&self, label: Option<Position>, middle: Position) -> Result<Gesture> {
        let wrong =
            |what: &str| Error::usage(format!("mouse needs {what}"), "see `ttydrive mouse --help`");
        let mut words: Vec<_> =
            self.at.iter().flat_map(|word| word.split(',')).map(str::trim).collect();
        let wheels = [
            ("up", MouseButton::WheelUp),
            ("down", MouseButton::WheelDown),
            ("left", MouseButton::WheelLeft),
            ("right", MouseButton::WheelRight),
        ];
        let wheel = wheels
            .iter()
            .find(|(name, _)| words.iter().any(|word| word.eq_ignore_ascii_case(name)));
        words.retain(|word| {
            !word.is_empty() && wheel.is_none_or(|(name, _)| !word.eq_ignore_ascii_case(name))
        });
        let numbers =
            words.iter().map(|word| word.parse()).collect::<std::result::Result<Vec<u16>, _>>();
        let numbers = numbers.ok().filter(|numbers| numbers.len() % 2 == 0);
        let numbers = numbers.ok_or_else(|| wrong("cells as a column and a row, such as 10,4"))?;
        let cells: Vec<_> = label
            .into_iter()
            .chain(numbers.chunks(2).map(|it| Position::new(it[0], it[1])))
            .collect();
        let buttons = [MouseButton::Left, MouseButton::Middle, MouseButton::Right];
        let (button, times) =
            (buttons[self.button.unwrap_or(Button::Left) as usize], self.times.unwrap_or(1));
        match (self.action, wheel, &cells[..]) {
            (Action::Click, None, &[at]) => Ok(Gesture::Click { at, button, times }),
            (Action::Move, None, &[to]) => Ok(Gesture::Move { to }),
            (Action::Drag, None, &[from, to]) => Ok(Gesture::Drag { from, to, button }),
            (Action::Scroll, Some(&(_, button)), [] | [_]) => {
                Ok(Gesture::Click { at: cells.first().copied().unwrap_or(middle), button, times })
            }
            (Action::Scroll, ..) => Err(wrong("a direction to scroll in, and at most one cell")),
            (Action::Drag, ..) => Err(wrong("two places to drag between")),
            _ => Err(wrong("one cell, or --text")),
        }
    }

    fn modifiers(&self) -> Result<Modifiers> {
        let Some(held) = &self.hold else { return Ok(Modifiers::default()) };
        let chord = format!("{held}+Up").parse::<Key>();
        chord
            .map(|key| key.modifiers)
            .map_err(|_| Error::usage(format!("cannot hold {held:?}"), "use ctrl, alt or shift"))
    }
}

impl Operation for Mouse {
    const NAME: &str = "mouse";
    const EXAMPLE: &str = "ttydrive mouse click --text OK\nttydrive mouse drag 2,3 20,3\nttydrive mouse scroll down --times 3";
    type Output = Sent;

    fn prepare(&mut self, _: &Caller) -> Result<()> {
        self.modifiers()?;
        self.gesture(self.text.as_ref().map(|_| Position::default()), Position::default()).map(drop)
    }

    async fn run(self, call: Call) -> Result<Sent> {
        let session = call.session()?;
        let mut label = None;
        if let Some(text) = &self.text {
            let found = session
                .wait_text(text.as_str(), Span::or(self.timeout, limits::WAIT_TIMEOUT))
                .await?;
            let cells: Vec<_> = session.screen().positions(&found).collect();
            label = cells.get(cells.len().saturating_sub(1) / 2).copied();
        }
        let size = session.screen().size;
        session
            .mouse(
                self.gesture(label, Position::new(size.cols / 2, size.rows / 2))?,
                self.modifiers()?,
            )
            .await
    }
}
