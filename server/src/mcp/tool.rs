//! What every tool provides, and how it is listed and called.

use std::pin::Pin;

use rmcp::model::{CallToolResult, ContentBlock, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use ttydrive::Result;

use super::agent::Agent;
use super::{arguments, clip};

/// A tool's arguments.
pub trait Tool: DeserializeOwned + JsonSchema + Send + 'static {
    const NAME: &str;
    const DESCRIPTION: &str;
    const READ_ONLY: bool = false;
    /// A result may be a picture. That has no fields, and so the tool can promise none.
    const MAY_SHOW: bool = false;
    type Output: Reply;

    /// It is dropped if the client cancels the call.
    fn run(self, agent: &Agent) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// A tool's result. Its text tells all, and so do its fields.
pub trait Reply: Serialize + JsonSchema {
    fn text(&self) -> String;

    /// A PNG in base64.
    fn image(&mut self) -> Option<String> {
        None
    }
}

type Running<'a> = Pin<Box<dyn Future<Output = Result<CallToolResult>> + Send + 'a>>;

pub struct ToolEntry {
    pub name: &'static str,
    pub describe: fn(&Agent) -> rmcp::model::Tool,
    pub run: fn(&Agent, JsonObject) -> Running<'_>,
}

impl ToolEntry {
    pub const fn of<T: Tool>() -> Self {
        Self { name: T::NAME, describe: describe::<T>, run: run::<T> }
    }
}

fn describe<T: Tool>(agent: &Agent) -> rmcp::model::Tool {
    let hints = ToolAnnotations::new().read_only(T::READ_ONLY);
    let tool = rmcp::model::Tool::new(T::NAME, T::DESCRIPTION, arguments::schema::<T>())
        .with_annotations(hints);
    match agent.is_structured && !T::MAY_SHOW {
        true => tool.with_raw_output_schema(arguments::schema::<T::Output>().into()),
        false => tool,
    }
}

fn run<T: Tool>(agent: &Agent, given: JsonObject) -> Running<'_> {
    Box::pin(async move {
        let mut reply = arguments::read::<T>(T::NAME, given)?.run(agent).await?;
        let image = reply.image().map(|png| ContentBlock::image(png, "image/png"));
        let text = ContentBlock::text(clip::ends(reply.text(), clip::REPLY, "ask for less"));
        // Codex and Claude Code show a model the fields in place of everything else.
        let has_fields = agent.is_structured && image.is_none();
        let mut result = CallToolResult::success(image.into_iter().chain([text]).collect());
        result.structured_content = has_fields.then(|| serde_json::json!(reply));
        Ok(result)
    })
}
