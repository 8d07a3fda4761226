use std::path::{Path, PathBuf};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ttydrive_core::os::files;

use crate::operation::{Call, CallSite, Effects, Operation};
use crate::{Error, Result};

/// Publish a file as a code segment over ZeroMQ
///
/// It fails if publishing is off or nobody subscribes.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendCode {
    /// The file, whose bytes are sent as they are
    pub file: PathBuf,
    /// What the subscriber is asked to do
    #[arg(long, ignore_case = true)]
    pub action: CodeAction,
    /// A JSON object to send along
    #[arg(long, value_name = "JSON", value_parser = object)]
    pub metadata: Option<Map<String, Value>>,
    /// The file's content in base64, if the caller has read it already.
    #[arg(skip)]
    pub content: Option<String>,
}

/// What a subscriber is asked to do with code.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, clap::ValueEnum, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CodeAction {
    Analyze,
    Edit,
    Debug,
}

/// The message that was published.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CodeSent {
    /// Its number.
    pub seq: u64,
}

fn object(text: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(text).map_err(|cause| {
        Error::usage(
            format!("the metadata is no JSON object: {cause}"),
            r#"write it like {"line": 3}"#,
        )
    })
}

impl SendCode {
    fn content(&self) -> Result<String> {
        let read = || files::read_bounded(std::fs::File::open(&self.file), &self.file);
        self.content.clone().map_or_else(|| Ok(BASE64_STANDARD.encode(read()?)), Ok)
    }
}

impl Operation for SendCode {
    const NAME: &str = "send-code";
    const EXAMPLE: &str = "ttydrive send-code main.py --action debug --metadata '{\"line\": 3}'";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = CodeSent;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        site.resolve(&mut self.file)?;
        self.content = Some(self.content()?);
        Ok(())
    }

    #[cfg(feature = "zmq")]
    async fn run(self, call: Call<'_>) -> Result<CodeSent> {
        use crate::zmq::{self, Publisher};

        let code = BASE64_STANDARD.decode(self.content()?).map_err(|cause| {
            Error::usage(format!("the content is not base64: {cause}"), "encode the file's bytes")
        })?;
        let action = match self.action {
            CodeAction::Analyze => zmq::Action::Analyze,
            CodeAction::Edit => zmq::Action::Edit,
            CodeAction::Debug => zmq::Action::Debug,
        };
        let (path, metadata) = (self.file.display().to_string(), self.metadata.unwrap_or_default());
        let send =
            |publisher: &Publisher| publisher.send_code(call.name(), path, code, action, metadata);
        Ok(CodeSent { seq: call.driver()?.publishing.with(send).await? })
    }

    #[cfg(not(feature = "zmq"))]
    async fn run(self, _: Call<'_>) -> Result<CodeSent> {
        Err(super::publish::Publish::compiled_out())
    }

    fn file(&self) -> Option<&Path> {
        Some(&self.file)
    }
}
