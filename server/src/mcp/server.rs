//! The protocol's side of things: listings, progress and cancellation.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourceTemplatesResult, ListResourcesResult, ListToolsResult, PaginatedRequestParams,
    ProgressNotificationParam, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    ServerCapabilities, ServerConfig,
};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use ttydrive::{Error, ErrorKind};

use super::agent::Agent;
use super::{resources, tools, wording};

const INSTRUCTIONS: &str = "Real terminals, for programs that are interactive or long-lived: \
editors, debuggers, REPLs, TUIs, prompts, ssh, servers. Start with terminal_launch, whose run takes a \
first command. Each result ends with a state: ready (at a shell or REPL prompt: use terminal_exec), \
needs_input (use terminal_input: reply for a question, choose for a menu, else text and keys), \
running (use terminal_wait) or exited. Start a server with until. Put steps that you can foresee in \
then. The tools wait by themselves and show the result, so never sleep, poll or capture after a step.";

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);

type Context = rmcp::service::RequestContext<RoleServer>;

pub struct Server(pub Arc<Agent>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("ttydrive", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            tools::ALL.iter().map(|it| (it.describe)(&self.0)).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = tools::ALL.iter().find(|tool| tool.name == request.name).ok_or_else(|| {
            let names = tools::ALL.iter().map(|tool| tool.name).collect::<Vec<_>>().join(", ");
            let message = format!("there is no tool {}; the tools are {names}", request.name);
            ErrorData::invalid_params(message, None)
        })?;
        let result = tokio::select! {
            biased;
            () = context.ct.cancelled() => Err(Error::new(ErrorKind::Cancelled, "the call was cancelled", "")),
            result = (tool.run)(&self.0, request.arguments.unwrap_or_default()) => result,
            never = report_progress(&context) => match never {},
        };
        let failed =
            |error| CallToolResult::error(vec![ContentBlock::text(wording::failure(error))]);
        Ok(result.unwrap_or_else(failed).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(resources::list().await.map_err(unreadable)?))
    }

    async fn list_resource_templates(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListResourceTemplatesResult, ErrorData> {
        Ok(ListResourceTemplatesResult::with_all_items(vec![resources::template()]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: Context,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let contents = resources::read(&request.uri).await.map_err(unreadable)?;
        Ok(ReadResourceResult::new(vec![contents]).into())
    }
}

/// Keeps a client that asked for progress from giving up on a long wait.
async fn report_progress(context: &Context) -> Infallible {
    if let Some(token) = context.meta.get_progress_token() {
        for seconds in 1..=u32::MAX {
            tokio::time::sleep(PROGRESS_INTERVAL).await;
            let progress = ProgressNotificationParam::new(token.clone(), seconds.into())
                .with_message(format!("waiting for {seconds}s"));
            // A client that has gone cancels the call.
            _ = context.peer.notify_progress(progress).await;
        }
    }
    std::future::pending().await
}

fn unreadable(error: Error) -> ErrorData {
    match error.kind {
        ErrorKind::NoSession | ErrorKind::Usage => {
            ErrorData::resource_not_found(wording::failure(error), None)
        }
        _ => ErrorData::internal_error(wording::failure(error), None),
    }
}
