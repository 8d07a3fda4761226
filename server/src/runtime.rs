use tokio::runtime::Runtime;
use ttydrive::{Error, Result};

/// A runtime for sessions, with a thread for each core.
pub fn runtime() -> Result<Runtime> {
    Runtime::new().map_err(|cause| {
        Error::backend(
            format!("cannot start threads: {cause}"),
            "check the limits on processes and open files",
        )
    })
}
