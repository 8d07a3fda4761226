use ttydrive::Result;

use crate::local::{Context, LocalCommand};

/// Serve the operations as JSON-RPC to the program that starts this
///
/// Its sessions are its own, and end with that program. Calls run side by side, and the method
/// `cancel` ends one. `ttydrive schema` describes the others.
#[derive(clap::Args)]
pub struct Serve {
    /// On standard input and output, one message a line
    #[arg(long, required = true)]
    stdio: bool,
    /// Work on the daemon's sessions, which outlive that program
    #[arg(long)]
    shared: bool,
}

impl LocalCommand for Serve {
    const NAME: &str = "serve";
    const EXAMPLE: &str =
        r#"echo '{"jsonrpc":"2.0","id":1,"method":"ls"}' | ttydrive serve --stdio"#;

    fn run(self, _: &Context) -> Result<u8> {
        ttydrive_server::stdio::serve(self.shared).map(|()| 0)
    }
}
