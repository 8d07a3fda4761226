use std::path::PathBuf;

use serde_json::json;
use ttydrive::operation::{CallSite, Printout};
use ttydrive::patterns::Patterns;
use ttydrive::{Backend, Driver, Result, Secrets, folders};
use ttydrive_script::Script;
use ttydrive_server::runtime;

use crate::local::{Context, LocalCommand};
use crate::print::Emit;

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

    fn run(self, context: &Context) -> Result<u8> {
        let script = Script::load(
            &self.file,
            context.grammar,
            CallSite { backend: self.backend, ..CallSite::default() },
        )?;
        let (runtime, json) = (runtime()?, context.json);
        // On a worker thread, a step and the session that answers it wake each other for free.
        let finished = runtime.block_on(runtime.spawn(async move {
            let driver = Driver::new(Patterns::in_file(folders::patterns_file()));
            let (mut steps, mut secrets) = (Vec::new(), Secrets::default());
            let mut scratch = Vec::new();
            let finished = script.run(&driver, &mut secrets, &mut scratch, |step| {
                if json {
                    steps.push(json!({ "line": step.line.number, "verb": step.line.request.name(), "result": step.response.json() }));
                } else {
                    step.printout.emit();
                }
            });
            let finished = finished.await;
            let closed = driver.close_where(|_| true, <_>::default()).await?;
            Printout::default().spared(&closed.spared).emit();
            finished.map(|()| steps).map_err(|failure| failure.error)
        }));
        let steps = ttydrive_core::joined(finished)?;
        Ok(if json { Printout::json(&json!({ "steps": steps })).emit() } else { 0 })
    }
}
