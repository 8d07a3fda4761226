use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, CallSite, Effects, Input, Operation};
use crate::session::Session;
use crate::{Result, Sent};

/// Paste text, in brackets if the program asked for them
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paste {
    /// The text, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
}

impl Operation for Paste {
    const NAME: &str = "paste";
    const EXAMPLE: &str = "cat notes.txt | ttydrive paste -";
    const EFFECTS: Effects = Effects::sends(Input::Text);
    type Output = Sent;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        site.expand(&mut self.text).map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        call.session()?.core.paste(&self.text).await
    }

    fn text_mut(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

impl Session {
    /// Pastes `text`, in brackets if the program asked for them.
    pub async fn paste(&self, text: &str) -> Result<Sent> {
        self.perform(Paste { text: text.to_owned() }).await
    }
}
