use ttydrive::Result;

use crate::local::{Context, LocalCommand};

/// Serve the Model Context Protocol on standard input and output
///
/// The tools work on the same sessions as the command line, so you can watch what an agent does.
#[derive(clap::Args)]
pub struct Mcp {}

impl LocalCommand for Mcp {
    const NAME: &str = "mcp";
    const EXAMPLE: &str = "claude mcp add ttydrive -- ttydrive mcp";

    fn run(self, context: &Context) -> Result<u8> {
        ttydrive_server::mcp::serve(context.session.clone()).map(|()| 0)
    }
}
