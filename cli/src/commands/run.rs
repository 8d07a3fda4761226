use std::path::PathBuf;

use serde_json::json;
use ttydrive::patterns::Patterns;
use ttydrive::{Backend, Driver, Result};

use super::LocalCommand;
use crate::args::Globals;
use crate::caller::Caller;
use crate::folders;
use crate::host::{self, Host};
use crate::report::Printed;
use crate::script::{Script, Secrets};

/// Run a script of ttydrive commands in this process
///
/// A script has one command a line, in the same words without `ttydrive`, with POSIX quoting and
/// no expansion. `#` starts a comment. A line that fails stops the script, and a line that starts
/// with `!` must fail. Paths are relative to the script. Its sessions end with it.
#[derive(clap::Args)]
pub struct Run {
    /// The script
    file: PathBuf,
    /// The backend of sessions that name none
    #[arg(long)]
    backend: Option<Backend>,
}

impl LocalCommand for Run {
    const NAME: &str = "run";
    const EXAMPLE: &str = "ttydrive run examples/tour.tty";

    fn run(self, globals: &Globals) -> Result<u8> {
        let script =
            Script::load(&self.file, Caller { backend: self.backend, ..Caller::default() })?;
        let (runtime, json) = (host::runtime()?, globals.json);
        // On a worker thread, a step and the session that answers it wake each other for free.
        let finished = runtime.block_on(runtime.spawn(async move {
            let host = Host::new(Driver::new(Patterns::in_file(folders::patterns_file())));
            let (mut steps, mut secrets) = (Vec::new(), Secrets::default());
            let finished = script.run(&host, &mut secrets, |step| {
                if json {
                    steps.push(json!({ "line": step.line.number, "verb": step.line.request.verb(), "result": step.result }));
                } else {
                    step.printed.emit();
                }
            });
            let finished = finished.await;
            let closed = host.close(None, <_>::default()).await?;
            Printed::default().spared(&closed.spared).emit();
            finished.map(|()| steps).map_err(|failure| failure.error)
        }));
        let steps = ttydrive::joined(finished)?;
        Ok(if json { Printed::json(&json!({ "steps": steps })).emit() } else { 0 })
    }
}
