use serde::{Deserialize, Serialize};
use ttydrive::Result;

use crate::host::Call;
use crate::operation::Operation;
use crate::report::{self, Printed};

/// Say whether a session is ready, needs input, is running or has exited
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Status {}

impl Operation for Status {
    const NAME: &str = "status";
    const EXAMPLE: &str = "ttydrive status -s build --json";
    type Output = ttydrive::Status;

    async fn run(self, call: Call) -> Result<ttydrive::Status> {
        Ok(call.session()?.status().await)
    }

    fn print(&self, status: ttydrive::Status) -> Printed {
        let attach =
            status.attach.and_then(|words| shlex::try_join(words.iter().map(String::as_str)).ok());
        let rows = [
            ("session", Some(status.name)),
            ("backend", Some(status.backend)),
            ("state", Some(status.state.to_string())),
            ("decided by", Some(status.decided_by.to_string())),
            ("secret", status.secret.then(|| "yes".to_owned())),
            ("exit code", status.exit_code.map(|code| code.to_string())),
            ("lost", status.lost),
            ("foreground", status.foreground),
            ("cwd", status.cwd),
            ("pid", status.pid.map(|pid| pid.to_string())),
            ("size", Some(status.size.to_string())),
            ("title", Some(status.title).filter(|title| !title.is_empty())),
            ("output", status.approximate.then(|| "approximate".to_owned())),
            ("attach", attach),
            ("warning", status.warning),
        ];
        let rows: Vec<_> = rows
            .into_iter()
            .filter_map(|(name, value)| Some(vec![name.to_owned(), value?]))
            .collect();
        Printed::text(report::table(&rows))
    }
}
