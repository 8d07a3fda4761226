mod gesture;

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::Pointer;

use crate::limits::WAIT_TIMEOUT;
use crate::operation::{
    Call, CallSite, Effects, Findings, Input, Narrowing, Operation, Period, Printout, Reacted,
    Reaction,
};
use crate::session::Session;
use crate::{Gesture, Locator, Match, Modifiers, Position, Result, Sent};

/// Click, move, drag or scroll, at a cell or on a label
///
/// A cell is its column and row, from 0: `10 4` or `10,4`. `drag` takes two cells, or a label and
/// a cell. `scroll` takes up, down, left or right, then a cell or the screen's middle. `down`
/// leaves a button down, so that `move` drags, until `up`; without a cell, they act where the mouse is.
/// --regex holds for both --text and --until.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mouse {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: GestureKind,
    /// The direction and cells
    #[arg(value_name = "WHERE")]
    #[serde(default)]
    pub at: Vec<String>,
    /// Aim at the middle of this text, waiting for it if need be. It must be there only once
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    pub text: Option<String>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub only: Narrowing,
    /// [default: left, or for `up` the one that is down]
    #[arg(long, ignore_case = true)]
    pub button: Option<Button>,
    /// How many clicks, or steps of the wheel [default: 1]
    #[arg(long, alias = "count", value_parser = clap::value_parser!(u8).range(1..))]
    pub times: Option<u8>,
    /// Keys to hold, such as ctrl or ctrl+shift
    #[arg(long, value_name = "KEYS")]
    pub hold: Option<String>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub then: Reaction,
}

/// The receipt for a gesture, with where it was made.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pointed {
    #[allow(missing_docs)]
    #[serde(flatten)]
    pub reacted: Reacted,
    /// The cell at which it began.
    pub cell: Position,
    /// The match that it was aimed at, if it was aimed at one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Match>,
}

impl std::ops::Deref for Pointed {
    type Target = Reacted;

    fn deref(&self) -> &Reacted {
        &self.reacted
    }
}

/// What [`Mouse`] does.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum GestureKind {
    #[default]
    Click,
    Move,
    Drag,
    Scroll,
    Down,
    Up,
}

/// A mouse button.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Middle,
    Right,
}

impl Mouse {
    /// A click on the one place where `label` is, once it is there.
    pub fn click_text(label: impl Into<String>) -> Self {
        Self { text: Some(label.into()), ..Self::default() }
    }

    fn locator(&self) -> Result<Option<Locator>> {
        self.only.applied_to_written(self.text.as_deref(), self.then.regex)
    }

    /// What to wait for afterwards. `regex` may have been given for the label alone.
    fn reaction(&self) -> Reaction {
        let is_for_label = self.text.is_some() && self.then.until.is_none();
        Reaction { regex: self.then.regex && !is_for_label, ..self.then.clone() }
    }

    fn timeout(&self) -> Duration {
        Period::or(self.then.timeout, WAIT_TIMEOUT)
    }

    /// Makes the gesture. Gives its first cell too, and the match that it was aimed at.
    async fn point(
        &self,
        session: &ttydrive_core::Session,
        started: Instant,
    ) -> Result<(Sent, Position, Vec<Match>)> {
        let (locator, modifiers) = (self.locator()?, self.modifiers()?);
        loop {
            let aim = match &locator {
                Some(locator) => Some(session.aim(locator, started, self.timeout()).await?),
                None => None,
            };
            let size = session.screen().size;
            let middle = Position::new(size.cols / 2, size.rows / 2);
            let gesture =
                self.gesture(aim.as_ref().map(|it| it.cell), middle, &session.pointer())?;
            let is_still_there = || aim.as_ref().is_none_or(|it| it.holds_on(&session.screen()));
            if let Some(sent) = session.mouse_if(gesture, modifiers, is_still_there).await? {
                let cell = gesture.steps().first().map_or(middle, |(_, cell)| *cell);
                return Ok((sent, cell, Vec::from_iter(aim.map(|it| it.found))));
            }
        }
    }
}

impl Operation for Mouse {
    const NAME: &str = "mouse";
    const EXAMPLE: &str = "ttydrive mouse click --text OK\nttydrive mouse click --text Delete --beside notes.txt\nttydrive mouse drag 2,3 20,3\nttydrive mouse scroll down --times 3";
    const EFFECTS: Effects = Effects::sends(Input::Event);
    const DEFAULT_TIMES: &[(&str, Duration)] = Reaction::DEFAULT_TIMES;
    type Output = Pointed;

    fn prepare(&mut self, _: &CallSite) -> Result<()> {
        self.modifiers()?;
        self.reaction().check()?;
        // Any cell stands in for those that only the session knows.
        let (cell, mut pointer) = (Position::default(), Pointer::default());
        pointer.at = Some(cell);
        self.gesture(self.locator()?.map(|_| cell), cell, &pointer).map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Pointed> {
        let (session, started) = (call.session()?.core, Instant::now());
        if let (Some(locator), Some(_)) = (self.locator()?, &self.then.until) {
            // What comes up together with the label is not brought about by the gesture.
            session.aim(&locator, started, self.timeout()).await?;
        }
        let (mut cell, mut matches) = (Position::default(), Vec::new());
        let send = async {
            let sent;
            (sent, cell, matches) = self.point(&session, started).await?;
            Ok(sent)
        };
        let reacted = self.reaction().to(&session, String::new, send).await?;
        Ok(Pointed { reacted, cell, matches })
    }

    fn findings(&self, pointed: &Pointed) -> Findings {
        Findings::new(self.print(pointed), &pointed.matches)
    }

    fn looks_for(&self) -> Option<Locator> {
        self.locator().ok()?
    }

    fn print(&self, pointed: &Pointed) -> Printout {
        pointed.reacted.print()
    }
}

impl Session {
    /// Uses the mouse, with `modifiers` held. Refused if the program does not listen to it.
    pub async fn mouse(&self, gesture: Gesture, modifiers: Modifiers) -> Result<Sent> {
        Ok(self.perform(Mouse::of(gesture, modifiers)).await?.sent)
    }
}
