use serde::{Deserialize, Serialize};
use ttydrive::{Result, Sent};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;

/// Paste text, in brackets if the program asked for them
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paste {
    /// The text, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
}

impl Operation for Paste {
    const NAME: &str = "paste";
    const EXAMPLE: &str = "cat notes.txt | ttydrive paste -";
    type Output = Sent;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        caller.expand(&mut self.text).map(drop)
    }

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.paste(&self.text).await
    }
}
