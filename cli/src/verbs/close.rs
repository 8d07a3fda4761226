use serde::{Deserialize, Serialize};
use ttydrive::process::Services;
use ttydrive::{Closed, Result};

use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;

/// End a session's program and all that it started
///
/// A shared service that it started, such as a tmux server or an ssh-agent, lives on and is named,
/// unless the session is hermetic. An adopted pane is only let go.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Close {
    /// Every session
    #[arg(long)]
    pub all: bool,
    /// End the shared services too
    #[arg(long)]
    pub force: bool,
}

impl Operation for Close {
    const NAME: &str = "close";
    const EXAMPLE: &str = "ttydrive close -s build\nttydrive close --all";
    type Output = Closed;

    async fn run(self, call: Call) -> Result<Closed> {
        let services = if self.force { Services::End } else { Services::Spare };
        call.host.close((!self.all).then(|| call.name()), services).await
    }

    fn print(&self, closed: Closed) -> Printed {
        Printed::default().spared(&closed.spared)
    }
}
