use serde::{Deserialize, Serialize};
use ttydrive::Result;

use crate::host::Call;
use crate::operation::Operation;

/// End a session's program and all that it started
///
/// An adopted pane is only let go.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Close {
    /// Every session
    #[arg(long)]
    pub all: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Closed {
    pub closed: Vec<String>,
}

impl Operation for Close {
    const NAME: &str = "close";
    const EXAMPLE: &str = "ttydrive close -s build\nttydrive close --all";
    type Output = Closed;

    async fn run(self, call: Call) -> Result<Closed> {
        if !self.all {
            call.session()?;
        }
        // The sessions must not stay half closed if the caller goes away.
        let closing = tokio::spawn(async move {
            let closed =
                call.host.close_where(|session| self.all || session.name() == call.name()).await?;
            Ok(Closed { closed })
        });
        ttydrive::joined(closing.await)
    }
}
