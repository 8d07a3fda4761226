use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Input, Operation, Period};
use crate::session::Session;
use crate::{Key, KeyCode, Result, Sent};

/// Press named keys and chords
///
/// Keys read Enter, Tab, BTab, Escape, Space, Backspace, Delete, Insert, Up, Down, Left, Right,
/// Home, End, PageUp, PageDown, F1 to F12, or one character. Chords read Ctrl+C, ctrl-c or C-c,
/// with Alt (M) and Shift (S) alike. tmux's names work too.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Pause this long before each key
    #[arg(long, alias = "delay")]
    pub pace: Option<Period>,
    /// The keys, in order
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<Key>,
}

impl Operation for Press {
    const NAME: &str = "press";
    const EXAMPLE: &str = "ttydrive press Down Down Enter\nttydrive press Ctrl+X";
    const EFFECTS: Effects = Effects::sends(Input::Keys);
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        call.session()?.core.press_keys(&self.keys, Period::or(self.pace, <_>::default())).await
    }

    /// Any key but a plain character ends what is being spelled, as Enter does.
    fn entered(&self) -> String {
        let spelled = |key: &Key| match key.code {
            KeyCode::Char(ch) if *key == Key::plain(key.code) => ch,
            _ => '\n',
        };
        self.keys.iter().map(spelled).collect()
    }
}

impl Session {
    /// Presses the keys named in `keys`, separated by spaces, such as `Ctrl+X Down Enter`.
    pub async fn press(&self, keys: &str) -> Result<Sent> {
        let keys = keys.split_whitespace().map(str::parse).collect::<Result<_>>()?;
        self.perform(Press { keys, pace: None }).await
    }

    /// Presses `keys` in turn, with a pause of `pace` before each.
    pub async fn press_keys(&self, keys: &[Key], pace: Duration) -> Result<Sent> {
        self.perform(Press { keys: keys.to_vec(), pace: Some(pace.into()) }).await
    }
}
