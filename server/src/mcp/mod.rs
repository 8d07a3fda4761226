//! The MCP server. Its tools only translate: they send the operations' own requests to the daemon.

mod action;
mod agent;
mod arguments;
mod clip;
mod highlight;
mod link;
mod misfit;
mod resources;
mod sequel;
mod server;
mod tool;
mod tools;
mod view;
mod wording;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use ttydrive::{Error, Result};

/// Serves on standard input and output until the client leaves. A call that names no session, when
/// none was launched, goes to `session`. Results also come as fields if `is_structured`.
pub fn serve(session: Option<String>, is_structured: bool) -> Result<()> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::usage(format!("cannot serve MCP: {cause}"), "have an MCP client start this")
    };
    // Calls only wait on sockets, and handing them between threads would add to each.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| failed(&cause))?;
    let agent = std::sync::Arc::new(agent::Agent::new(session, is_structured));
    let server = server::Server(agent.clone());
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::io::stdio_pipes()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    runtime.block_on(agent.close_leased());
    // A read of standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    served
}
