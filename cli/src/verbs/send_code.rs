use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ttydrive::{Error, Result};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;

/// Publish a file as a code segment over ZeroMQ
///
/// It fails if publishing is off or nobody subscribes.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SendCode {
    /// The file, whose bytes are sent as they are
    pub file: PathBuf,
    /// What the subscriber is asked to do
    #[arg(long, ignore_case = true)]
    pub action: Action,
    /// A JSON object to send along
    #[arg(long, value_name = "JSON", value_parser = object)]
    pub metadata: Option<Map<String, Value>>,
    /// The file's content in base64, as the caller read it.
    #[arg(skip)]
    pub content: String,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Analyze,
    Edit,
    Debug,
}

#[derive(Serialize, Deserialize)]
pub struct CodeSent {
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

impl Operation for SendCode {
    const NAME: &str = "send-code";
    const EXAMPLE: &str = "ttydrive send-code main.py --action debug --metadata '{\"line\": 3}'";
    type Output = CodeSent;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        caller.resolve(&mut self.file)?;
        let bytes = ttydrive::files::read_bounded(std::fs::File::open(&self.file), &self.file)?;
        self.content = BASE64_STANDARD.encode(bytes);
        Ok(())
    }

    #[cfg(feature = "zmq")]
    async fn run(self, call: Call) -> Result<CodeSent> {
        use ttydrive::zmq::{self, Publisher};

        let code = BASE64_STANDARD.decode(self.content).map_err(|cause| {
            Error::usage(format!("the content is not base64: {cause}"), "encode the file's bytes")
        })?;
        let action = match self.action {
            Action::Analyze => zmq::Action::Analyze,
            Action::Edit => zmq::Action::Edit,
            Action::Debug => zmq::Action::Debug,
        };
        let (path, metadata) = (self.file.display().to_string(), self.metadata.unwrap_or_default());
        let send =
            |publisher: &Publisher| publisher.send_code(call.name(), path, code, action, metadata);
        Ok(CodeSent { seq: call.host.shared::<crate::publishing::Publishing>().with(send).await? })
    }

    #[cfg(not(feature = "zmq"))]
    async fn run(self, _: Call) -> Result<CodeSent> {
        Err(super::publish::compiled_out())
    }
}
