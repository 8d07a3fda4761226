use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::Before;

use crate::Result;
use crate::operation::{Call, Effects, Operation, Reaction};

/// Wait for the reaction to inputs that are sent by several operations, in stages around them
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct React {
    /// Which part to do now.
    #[arg(skip)]
    pub stage: ReactStage,
    /// What is waited for.
    #[arg(skip)]
    pub then: Reaction,
}

/// A part of [`React`].
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReactStage {
    /// Tells which question the inputs would answer.
    #[default]
    Question,
    /// Notes how things stand before this text is typed.
    Before(String),
    /// Waits, given that note if there is a text to wait for.
    After(Option<Before>),
}

/// What a stage of [`React`] gives.
#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ReactResult {
    /// The question, or the text that matched.
    pub text: Option<String>,
    /// For the last stage.
    pub before: Option<Before>,
}

impl Operation for React {
    const NAME: &str = "react";
    const EXAMPLE: &str = "ttydrive react --json";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const IS_INTERNAL: bool = true;
    type Output = ReactResult;

    async fn run(self, call: Call<'_>) -> Result<ReactResult> {
        let (session, mut result) = (call.session()?.core, ReactResult::default());
        match self.stage {
            ReactStage::Question => result.text = Some(session.question().await),
            ReactStage::Before(typed) => {
                if let Some(needle) = self.then.needle()? {
                    result.before = Some(session.before_input(&needle, &typed).await?);
                }
            }
            ReactStage::After(before) => result.text = self.then.after(&session, before).await?,
        }
        Ok(result)
    }
}
