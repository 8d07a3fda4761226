use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{
    Call, CallSite, Effects, Input, Operation, Period, Printout, Reacted, Reaction,
};
use crate::session::Session;
use crate::{Key, Result, Sent};

/// Type literal text
///
/// A newline is Enter, and nothing else in it names a key. Put `--` before text that starts with a hyphen.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// Press Enter afterwards
    #[arg(long)]
    #[serde(default)]
    pub enter: bool,
    /// Pause this long before each character and the Enter, for programs that take fast typing for
    /// a paste
    #[arg(long, alias = "delay")]
    pub pace: Option<Period>,
    /// The text, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub then: Reaction,
}

impl Operation for Type {
    const NAME: &str = "type";
    const EXAMPLE: &str = "ttydrive type --enter ':w' --until written\nttydrive type -- --help";
    const EFFECTS: Effects = Effects::sends(Input::Text);
    const DEFAULT_TIMES: &[(&str, Duration)] = Reaction::DEFAULT_TIMES;
    type Output = Reacted;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.then.check()?;
        site.expand(&mut self.text).map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Reacted> {
        let (session, pace) = (call.session()?.core, Period::or(self.pace, <_>::default()));
        let send = session.type_then_press(&self.text, self.enter.then_some(Key::ENTER), pace);
        self.then.to(&session, || self.entered(), send).await
    }

    fn print(&self, reacted: &Reacted) -> Printout {
        reacted.print()
    }

    fn text_mut(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }

    fn entered(&self) -> String {
        self.text.clone() + if self.enter { "\n" } else { "" }
    }
}

impl Session {
    /// Types `text`. A newline in it is Enter, and nothing else in it names a key.
    pub async fn type_text(&self, text: &str) -> Result<Sent> {
        self.type_paced(text, Duration::ZERO).await
    }

    /// Types `text` with a pause before each character.
    pub async fn type_paced(&self, text: &str, pace: Duration) -> Result<Sent> {
        let request = Type { text: text.to_owned(), pace: Some(pace.into()), ..Type::default() };
        Ok(self.perform(request).await?.sent)
    }
}
