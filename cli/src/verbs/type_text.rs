use serde::{Deserialize, Serialize};
use ttydrive::{Key, Result, Sent};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::values::Span;

/// Type literal text
///
/// Nothing in it names a key. Put `--` before text that starts with a hyphen.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// Press Enter afterwards
    #[arg(long)]
    #[serde(default)]
    pub enter: bool,
    /// Pause this long before each character and the Enter, for programs that take fast typing for
    /// a paste
    #[arg(long, alias = "delay")]
    pub pace: Option<Span>,
    /// The text, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
}

impl Operation for Type {
    const NAME: &str = "type";
    const EXAMPLE: &str = "ttydrive type --enter ':wq'\nttydrive type -- --help";
    type Output = Sent;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        caller.expand(&mut self.text).map(drop)
    }

    async fn run(self, call: Call) -> Result<Sent> {
        let (session, pace) = (call.session()?, Span::or(self.pace, <_>::default()));
        let sent = session.type_paced(&self.text, pace).await?;
        if self.enter {
            session.press_keys(&[Key::ENTER], pace).await?;
        }
        Ok(sent)
    }
}
