use std::num::NonZeroU16;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ttydrive::Result;

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;

/// Publish every session's output, frames and events over ZeroMQ
///
/// It turns publishing on in the daemon, which then stays up, and prints the endpoint. The stream
/// has no authentication: whoever can connect reads all that the terminals show.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Publish {
    /// ipc://PATH or tcp://ADDRESS:PORT [default: ipc, in ttydrive's private folder]
    #[arg(long, value_name = "ENDPOINT")]
    pub bind: Option<String>,
    /// Listen on this port of 127.0.0.1, which this machine's other users can reach; 0 picks one
    #[arg(long, conflicts_with = "bind")]
    pub port: Option<u16>,
    /// Allow an address other than loopback
    #[arg(long)]
    pub allow_remote: bool,
    /// The most frames a second for each session [default: 10]
    #[arg(long, alias = "fps", value_name = "N")]
    pub max_fps: Option<NonZeroU16>,
    /// Put a PNG in every frame, even if no subscriber asks
    #[arg(long)]
    pub png: bool,
    /// Only print the endpoint; exit 1 if publishing is off
    #[arg(long, conflicts_with_all = ["bind", "port", "max_fps", "png", "stop"])]
    pub status: bool,
    /// Turn publishing off
    #[arg(long, conflicts_with_all = ["bind", "port", "max_fps", "png"])]
    pub stop: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Published {
    pub publishing: bool,
    pub endpoint: Option<String>,
}

impl Operation for Publish {
    const NAME: &str = "publish";
    const EXAMPLE: &str = "ttydrive publish\nttydrive publish --port 5555\nttydrive publish --stop";
    type Output = Published;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        let file = self.bind.as_ref().and_then(|endpoint| endpoint.strip_prefix("ipc://"));
        if let Some(file) = file.filter(|file| !file.is_empty() && !file.starts_with('@')) {
            let mut file = PathBuf::from(file);
            caller.resolve(&mut file)?;
            self.bind = Some(format!("ipc://{}", file.display()));
        }
        Ok(())
    }

    #[cfg(feature = "zmq")]
    async fn run(self, call: Call) -> Result<Published> {
        let endpoint =
            call.host.shared::<crate::publishing::Publishing>().switch(self, &call).await?;
        Ok(Published { publishing: endpoint.is_some(), endpoint })
    }

    #[cfg(not(feature = "zmq"))]
    async fn run(self, _: Call) -> Result<Published> {
        Err(compiled_out())
    }

    fn print(&self, published: Published) -> Printed {
        match published.endpoint {
            None if self.status => {
                Printed::default().note("publishing is off").code(crate::report::UNMET)
            }
            endpoint => Printed::lines(endpoint.unwrap_or_default()),
        }
    }
}

#[cfg(not(feature = "zmq"))]
pub fn compiled_out() -> ttydrive::Error {
    ttydrive::Error::backend(
        "this ttydrive was built without ZeroMQ",
        "build it with `--features zmq`",
    )
}
