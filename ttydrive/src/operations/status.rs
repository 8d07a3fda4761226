use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Operation, Printout, table};
use crate::{Result, Status};

/// Say whether a session is ready, needs input, is running or has exited
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadStatus {}

impl Operation for ReadStatus {
    const NAME: &str = "status";
    const EXAMPLE: &str = "ttydrive status -s build --json";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Status;

    async fn run(self, call: Call<'_>) -> Result<Status> {
        Ok(call.session()?.status().await)
    }

    fn print(&self, status: &Status) -> Printout {
        let status = status.clone();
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
        Printout::text(table(&rows))
    }
}
