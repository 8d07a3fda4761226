use ttydrive::Result;

use crate::local::{Context, LocalCommand};

/// Serve the Model Context Protocol on standard input and output
///
/// The tools work on the same sessions as the command line, so you can watch what an agent does.
#[derive(clap::Args)]
pub struct Mcp {
    /// Give each result as structured content too, for a client that is a program. A model would
    /// be shown the same text twice, or as escaped JSON
    #[arg(long)]
    structured: bool,
}

impl LocalCommand for Mcp {
    const NAME: &str = "mcp";
    const EXAMPLE: &str = "claude mcp add ttydrive -- ttydrive mcp";

    fn run(self, context: &Context) -> Result<u8> {
        ttydrive_server::mcp::serve(context.session.clone(), self.structured).map(|()| 0)
    }
}
