use serde::{Deserialize, Serialize};
use ttydrive::Result;

use crate::host::Call;
use crate::operation::Operation;
use crate::verbs::close::Close;

/// Wait for ever, and close the session when this call's caller goes away
///
/// The daemon sees a connection end however its process died, so this holds even for SIGKILL.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[command(hide = true)]
pub struct Lease {}

struct CloseOnDrop(Call);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        tokio::spawn(Close::default().run(self.0.clone()));
    }
}

impl Operation for Lease {
    const NAME: &str = "lease";
    const EXAMPLE: &str = "ttydrive lease -s scratch";
    type Output = ();

    async fn run(self, call: Call) -> Result<()> {
        let _closing = CloseOnDrop(call);
        std::future::pending().await
    }
}
