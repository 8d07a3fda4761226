use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::driver::Closed;
use crate::operation::{Call, Effects, Operation, Printout};
use crate::session::Session;
use crate::{Result, Services, Survivor};

/// End a session's program and all that it started
///
/// A shared service that it started, such as a tmux server or an ssh-agent, lives on and is named,
/// unless the session is hermetic. An adopted pane is only let go.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Close {
    /// Every session
    #[arg(long)]
    pub all: bool,
    /// End the shared services too
    #[arg(long)]
    pub force: bool,
    /// Only if its program has this process id. A server that undoes an `open` fills it in.
    #[doc(hidden)]
    #[arg(skip)]
    #[schemars(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<u32>,
}

impl Operation for Close {
    const NAME: &str = "close";
    const EXAMPLE: &str = "ttydrive close -s build\nttydrive close --all";
    const EFFECTS: Effects = Effects::CLOSES;
    type Output = Closed;

    async fn run(self, call: Call<'_>) -> Result<Closed> {
        let services = if self.force { Services::End } else { Services::Spare };
        match call {
            _ if self.all => call.driver()?.close_where(|_| true, services).await,
            Call::OnDriver(driver, _) if let Some(pid) = self.pid => {
                let is_it = |it: &Session| it.name() == call.name() && it.pid() == Some(pid);
                driver.close_where(is_it, services).await
            }
            Call::OnDriver(driver, _) => driver.close_with(call.name(), services).await,
            Call::OnSession(session) => {
                let spared = session.end(services).await?;
                Ok(Closed { closed: vec![session.name().to_owned()], spared })
            }
        }
    }

    fn print(&self, closed: &Closed) -> Printout {
        Printout::default().spared(&closed.spared)
    }

    fn is_about_a_session(&self) -> bool {
        !self.all
    }
}

impl Session {
    /// Ends the program and all that it started, and returns when they are gone. Unless the session
    /// is hermetic, shared [`Services`] live on. An adopted terminal is only let go.
    pub async fn close(&self) -> Result<()> {
        self.close_with(Services::Spare).await.map(drop)
    }

    /// Like [`close`](Self::close), with a say in what becomes of shared services. Returns those
    /// that live on.
    pub async fn close_with(&self, services: Services) -> Result<Vec<Survivor>> {
        let request = Close { force: services == Services::End, ..Close::default() };
        Ok(self.perform(request).await?.spared)
    }
}
