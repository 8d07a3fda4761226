use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, CallSite, Effects, Input, Operation, Printout, Reacted, Reaction};
use crate::session::Session;
use crate::{Result, Sent};

/// Paste text, in brackets if the program asked for them
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Paste {
    /// The text, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub then: Reaction,
}

impl Operation for Paste {
    const NAME: &str = "paste";
    const EXAMPLE: &str = "cat notes.txt | ttydrive paste -";
    const EFFECTS: Effects = Effects::sends(Input::Text);
    const DEFAULT_TIMES: &[(&str, Duration)] = Reaction::DEFAULT_TIMES;
    type Output = Reacted;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.then.check()?;
        site.expand(&mut self.text).map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Reacted> {
        let session = call.session()?.core;
        self.then.to(&session, || self.entered(), session.paste(&self.text)).await
    }

    fn print(&self, reacted: &Reacted) -> Printout {
        reacted.print()
    }

    fn text_mut(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }
}

impl Session {
    /// Pastes `text`, in brackets if the program asked for them.
    pub async fn paste(&self, text: &str) -> Result<Sent> {
        Ok(self.perform(Paste { text: text.to_owned(), ..Paste::default() }).await?.sent)
    }
}
