use serde::Serialize;
use ttydrive::operation::{CallSite, Printout, exit_code, table};
use ttydrive::patterns::Patterns;
use ttydrive::{Backend, DecidedBy, Error, Result, State, folders, limits};
use ttydrive_core::os::Sources;
use ttydrive_server::runtime;

use crate::local::{Context, LocalCommand};
use crate::print::Emit;

/// Say which backends work here, and how to get the others
///
/// Each backend is tried with a real shell. The exit code is 1 if the default backend, the folders
/// or the configuration have a fault.
#[derive(clap::Args)]
pub struct Doctor {}

#[derive(Serialize)]
struct Check {
    name: &'static str,
    ok: bool,
    detail: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    hint: String,
}

impl Check {
    fn new(name: &'static str, result: Result<String>) -> Self {
        match result {
            Ok(detail) => Self { name, ok: true, detail, hint: String::new() },
            Err(error) => Self { name, ok: false, detail: error.message, hint: error.hint.into() },
        }
    }
}

impl LocalCommand for Doctor {
    const NAME: &str = "doctor";
    const EXAMPLE: &str = "ttydrive doctor";

    fn run(self, context: &Context) -> Result<u8> {
        let runtime = runtime()?;
        let backends = Backend::ALL
            .map(|backend| Check::new(backend.name(), runtime.block_on(try_out(backend))));
        let (default, patterns) = (CallSite::default().default_backend(), folders::patterns_file());
        let default_works = default.as_ref().is_ok_and(|default| backends[*default as usize].ok);
        let taught = Patterns::in_file(&patterns).list().map(|_| patterns.display().to_string());
        let setup = [
            Check::new("default", default.map(|backend| backend.to_string())),
            Check::new("sockets", folders::runtime().map(|folder| folder.display().to_string())),
            Check::new("patterns", taught),
            Check::new("kernel", Ok(format!("shows {}", Sources::here()))),
        ];
        let ok = default_works && setup.iter().all(|check| check.ok);
        let printed = if context.json {
            Printout::json(&serde_json::json!({ "ok": ok, "backends": backends, "setup": setup }))
        } else {
            let rows = backends.into_iter().chain(setup).flat_map(|check| {
                let verdict = if check.ok { "ok" } else { "no" };
                let hint = (!check.hint.is_empty())
                    .then(|| vec![String::new(), String::new(), check.hint]);
                [Some(vec![check.name.to_owned(), verdict.to_owned(), check.detail]), hint]
                    .into_iter()
                    .flatten()
            });
            Printout::text(table(&rows.collect::<Vec<_>>()))
        };
        Ok(printed.code(if ok { 0 } else { exit_code::UNMET }).emit())
    }
}

async fn try_out(backend: Backend) -> Result<String> {
    let shell = ttydrive::shell().backend(backend).hermetic(true).open().await?;
    let ran = shell.exec("echo works", limits::WAIT_TIMEOUT).await?;
    // A wait with a timeout shows only where the kernel lets us see system calls.
    let asked = shell.exec("read -t 9 -p 'Well? '", limits::QUIET * 5).await?;
    shell.close().await?;
    match (ran.output.as_str(), asked.state) {
        ("works\n", State::NeedsInput) if asked.decided_by == DecidedBy::Kernel => {
            Ok("runs commands and notices questions".to_owned())
        }
        ("works\n", _) => {
            Ok("runs commands; some questions go unnoticed here, and then time out".to_owned())
        }
        (other, _) => {
            Err(Error::backend(format!("a shell answered {other:?}"), "report this as a bug"))
        }
    }
}
