use std::num::NonZeroU16;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::exit_code::UNMET;
use crate::operation::{Call, CallSite, Effects, Operation, Printout};
use crate::{Error, Result};

/// Publish every session's output, frames and events over ZeroMQ
///
/// It turns publishing on in the daemon, which then stays up, and prints the endpoint. The stream
/// has no authentication: whoever can connect reads all that the terminals show.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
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

/// How publishing stands.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Published {
    /// It is on.
    pub publishing: bool,
    /// Where subscribers connect.
    pub endpoint: Option<String>,
}

impl Operation for Publish {
    const NAME: &str = "publish";
    const EXAMPLE: &str = "ttydrive publish\nttydrive publish --port 5555\nttydrive publish --stop";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = Published;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        let file = self.bind.as_ref().and_then(|endpoint| endpoint.strip_prefix("ipc://"));
        if let Some(file) = file.filter(|file| !file.is_empty() && !file.starts_with('@')) {
            let mut file = PathBuf::from(file);
            site.resolve(&mut file)?;
            self.bind = Some(format!("ipc://{}", file.display()));
        }
        Ok(())
    }

    #[cfg(feature = "zmq")]
    async fn run(self, call: Call<'_>) -> Result<Published> {
        let driver = call.driver()?;
        if self.stop {
            driver.publishing.stop().await;
        } else if !self.status {
            let wanted = crate::publishing::Wanted {
                endpoint: self.bind.or(self.port.map(Self::loopback)),
                max_fps: self.max_fps.map(u16::from),
                png: self.png,
                allow_remote: self.allow_remote,
            };
            driver.publishing.start(wanted, || driver.watch()).await?;
        }
        let endpoint = driver.publishing.endpoint().await;
        Ok(Published { publishing: endpoint.is_some(), endpoint })
    }

    #[cfg(not(feature = "zmq"))]
    async fn run(self, _: Call<'_>) -> Result<Published> {
        Err(Self::compiled_out())
    }

    fn print(&self, published: &Published) -> Printout {
        match published.endpoint.clone() {
            None if self.status => Printout::default().note("publishing is off").code(UNMET),
            endpoint => Printout::lines(endpoint.unwrap_or_default()),
        }
    }
}

impl Publish {
    /// The endpoint that `port` stands for.
    pub fn loopback(port: u16) -> String {
        format!("tcp://127.0.0.1:{port}")
    }

    /// The endpoint of a request that names none.
    #[cfg(feature = "zmq")]
    pub fn default_endpoint() -> Result<String> {
        crate::publishing::default_endpoint()
    }

    /// The error of all that needs ZeroMQ, in a build that lacks it.
    pub fn compiled_out() -> Error {
        Error::backend("this ttydrive was built without ZeroMQ", "build it with `--features zmq`")
    }
}
