use serde::{Deserialize, Serialize};
use ttydrive::{Key, Result, Sent};

use crate::host::Call;
use crate::operation::Operation;
use crate::values::Span;

/// Press named keys and chords
///
/// Keys read Enter, Tab, BTab, Escape, Space, Backspace, Delete, Insert, Up, Down, Left, Right,
/// Home, End, PageUp, PageDown, F1 to F12, or one character. Chords read Ctrl+C, ctrl-c or C-c,
/// with Alt (M) and Shift (S) alike. tmux's names work too.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Press {
    /// Pause this long before each key
    #[arg(long, alias = "delay")]
    pub pace: Option<Span>,
    /// The keys, in order
    #[arg(required = true, value_name = "KEY")]
    pub keys: Vec<Key>,
}

impl Operation for Press {
    const NAME: &str = "press";
    const EXAMPLE: &str = "ttydrive press Down Down Enter\nttydrive press Ctrl+X";
    type Output = Sent;

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.press_keys(&self.keys, Span::or(self.pace, <_>::default())).await
    }
}
