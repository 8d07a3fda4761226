use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::os::caller;

use crate::launcher::Launcher;
use crate::operation::{
    Call, CallSite, Effects, Inherited, Operation, OsText, Printout, environment, session_option,
};
use crate::session::Session;
use crate::{Error, Result, Size, Step, folders, hint, launcher};

/// How long a window is given to attach before the call returns without it.
const OPENING: Duration = Duration::from_secs(10);
/// How much of a terminal application's complaint is reported.
const COMPLAINT: u64 = 1000;

/// Open a desktop terminal that is attached to a session
///
/// Where there is no display, it prints the command that attaches instead.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Window {
    /// The program, with any options [default: $TERMINAL, Terminal.app, or a usual one]
    #[arg(long, value_name = "COMMAND")]
    pub terminal_app: Option<String>,
    /// Only watch
    #[arg(long, short)]
    pub read_only: bool,
    /// The caller's environment, which names its display.
    #[arg(skip)]
    pub inherited: Inherited,
    /// The caller's folder.
    #[arg(skip)]
    pub cwd: PathBuf,
    /// The caller's `ttydrive`.
    #[arg(skip)]
    pub binary: Option<PathBuf>,
}

/// The window that was opened, or the way to open one.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Windowed {
    /// The terminal application, unless there is no display.
    pub terminal: Option<PathBuf>,
    /// It has been seen to attach.
    pub attached: bool,
    /// The shell line that attaches.
    pub command: String,
}

impl Windowed {
    pub(super) fn print(&self) -> Printout {
        match &self.terminal {
            None => Printout::lines(&self.command)
                .note("there is no display; run that command in a terminal"),
            Some(terminal) if !self.attached => Printout::default()
                .note(format!("{} was started, but has not attached yet", terminal.display())),
            Some(_) => Printout::default(),
        }
    }
}

impl Operation for Window {
    const NAME: &str = "window";
    const EXAMPLE: &str = "ttydrive window\nttydrive window -s build --terminal-app xterm";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Windowed;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        if site.has_own_sessions {
            return Err(Error::usage(
                "no window can attach to sessions outside the daemon, such as a script's sessions",
                hint!["keep them with ", Step::command("record start"), " or `screenshot`"],
            ));
        }
        let chosen = folders::chosen().map(|it| (OsText("TTYDRIVE_DIR".into()), OsText(it.into())));
        self.inherited = site.environment().iter().cloned().chain(chosen).collect();
        self.binary = ttydrive_core::os::process::own_executable().ok();
        site.resolve(&mut self.cwd)
    }

    async fn run(self, call: Call<'_>) -> Result<Windowed> {
        let session = call.session()?;
        let Size { cols, rows } = session.screen().size;
        let binary = self.binary.unwrap_or("ttydrive".into()).to_string_lossy().into_owned();
        let mut words = vec![binary, "attach".into()];
        words.extend(session_option(call.name()).split(' ').map(String::from));
        words.extend(self.read_only.then(|| "--read-only".into()));
        let (command, environment) = (launcher::shell_line(&words)?, environment(self.inherited));
        if !launcher::has_display(&environment) {
            return Ok(Windowed { terminal: None, attached: false, command });
        }
        // One more row, for the label.
        let (named, size) = (self.terminal_app.as_deref(), Size::new(cols, rows + 1));
        let launcher = Launcher::find(named, &words, size, environment, &self.cwd)?;
        let attached = launch(&launcher, &self.cwd, &session).await.map_err(|cause| {
            Error::backend(
                format!("{} opened no window: {cause}", launcher.program.display()),
                hint![
                    "name another with ",
                    Step::option("terminal_app"),
                    format!(", or run `{command}` in a terminal")
                ],
            )
        })?;
        Ok(Windowed { terminal: Some(launcher.program), attached, command })
    }

    fn print(&self, windowed: &Windowed) -> Printout {
        windowed.print()
    }
}

/// Returns whether it attached in time.
async fn launch(launcher: &Launcher, cwd: &Path, session: &Session) -> std::io::Result<bool> {
    let arrived = session.kept.attached.notified();
    // Not a pipe, which would kill the terminal once nobody reads it.
    let mut complaints = tempfile::tempfile()?;
    let mut command = tokio::process::Command::new(&launcher.program);
    // The child reports into a pipe, which must stay open until it has started.
    let _report = caller::settings().map(|it| it.pass_to(command.as_std_mut())).transpose()?;
    let mut child = command
        .args(&launcher.arguments)
        .current_dir(cwd)
        .env_clear()
        .envs(&launcher.environment)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .process_group(0)
        .spawn()?;
    // Many launchers hand the window to a server and exit with success at once.
    let failed = async { child.wait().await.ok().filter(|status| !status.success()) };
    let ending = tokio::select! {
        () = arrived => Ok(true),
        () = tokio::time::sleep(OPENING) => Ok(false),
        Some(status) = failed => Err(status),
    };
    tokio::spawn(async move { child.wait().await });
    ending.or_else(|status| {
        let mut complaint = Vec::new();
        complaints.rewind()?;
        complaints.take(COMPLAINT).read_to_end(&mut complaint)?;
        let report = format!("{status}\n{}", String::from_utf8_lossy(&complaint));
        Err(std::io::Error::other(report.trim_end()))
    })
}
