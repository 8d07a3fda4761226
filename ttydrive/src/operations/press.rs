use std::num::NonZeroU16;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{
    Call, CallSite, Effects, Input, Operation, Period, Printout, Reacted, Reaction,
};
use crate::session::Session;
use crate::{Key, Result, Sent, limits};

/// Press named keys and chords
///
/// Keys read Enter, Tab, BTab, Escape, Space, Backspace, Delete, Insert, Up, Down, Left, Right,
/// Home, End, PageUp, PageDown, F1 to F24, the keypad's KP0 to KP9, KP+ and KPEnter, or one
/// character. Chords read Ctrl+C, ctrl-c or C-c, with Alt (M), Shift (S) and Super alike. tmux's
/// names work too. Each key goes out when the program has taken the one before.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Pause this long before each key
    #[arg(long, alias = "delay")]
    pub pace: Option<Period>,
    /// Press all the keys this many times [default: 1]
    #[arg(long, alias = "count")]
    pub times: Option<NonZeroU16>,
    /// The keys, in order
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<Key>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub then: Reaction,
}

impl Press {
    fn rounds(&self) -> usize {
        self.times.map_or(1, |times| times.get().into())
    }
}

impl Operation for Press {
    const NAME: &str = "press";
    const EXAMPLE: &str = "ttydrive press Down Down Enter\nttydrive press Ctrl+X --screen\nttydrive press --times 5 Down";
    const EFFECTS: Effects = Effects::sends(Input::Keys);
    const DEFAULT_TIMES: &[(&str, Duration)] = Reaction::DEFAULT_TIMES;
    type Output = Reacted;

    fn prepare(&mut self, _: &CallSite) -> Result<()> {
        if self.keys.is_empty() {
            return Err(crate::Error::usage("no key was named", "name one, such as Enter"));
        }
        self.then.check()
    }

    async fn run(self, call: Call<'_>) -> Result<Reacted> {
        limits::check_input("the list of keys", self.keys.len() * self.rounds())?;
        let keys = self.keys.repeat(self.rounds());
        let session = call.session()?.core;
        let send = session.press_keys(&keys, Period::or(self.pace, <_>::default()));
        self.then.to(&session, || self.entered(), send).await
    }

    fn print(&self, reacted: &Reacted) -> Printout {
        reacted.print()
    }

    /// Any key but a plain character ends what is being spelled, as Enter does.
    fn entered(&self) -> String {
        let pressed =
            self.keys.iter().cycle().take((self.keys.len() * self.rounds()).min(limits::MAX_INPUT));
        pressed.map(|key| key.text().unwrap_or('\n')).collect()
    }
}

impl Session {
    /// Presses the keys named in `keys`, separated by spaces, such as `Ctrl+X Down Enter`.
    pub async fn press(&self, keys: &str) -> Result<Sent> {
        let keys = keys.split_whitespace().map(str::parse).collect::<Result<_>>()?;
        Ok(self.perform(Press { keys, ..Press::default() }).await?.sent)
    }

    /// Presses `keys` in turn, with a pause of `pace` before each.
    pub async fn press_keys(&self, keys: &[Key], pace: Duration) -> Result<Sent> {
        let request = Press { keys: keys.to_vec(), pace: Some(pace.into()), ..Press::default() };
        Ok(self.perform(request).await?.sent)
    }
}
