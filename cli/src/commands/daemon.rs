use ttydrive::Result;
use ttydrive::operation::{Printout, printable, table};
use ttydrive_server::daemon::{self, Client, DaemonStatus, Stopped};

use crate::local::{Context, LocalCommand};
use crate::print::Emit;

const NOT_RUNNING: &str = "the daemon is not running";

/// Start, stop or inspect the daemon that keeps sessions between commands
///
/// It starts by itself when it is needed, and exits after a minute with no session. Stopping it
/// leaves tmux sessions running, and the next daemon takes them up.
#[derive(clap::Args)]
pub struct Daemon {
    action: Action,
    /// With stop: end the sessions that cannot outlive the daemon, and a daemon that does not answer
    #[arg(long)]
    force: bool,
    /// With status: show the queue, and the evidence for each session's state
    #[arg(long, short)]
    verbose: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Action {
    Start,
    Stop,
    Status,
    /// What `start` runs in the background
    #[value(hide = true)]
    Serve,
}

impl LocalCommand for Daemon {
    const NAME: &str = "daemon";
    const EXAMPLE: &str = "ttydrive daemon status --verbose\nttydrive daemon stop --force";

    fn run(self, context: &Context) -> Result<u8> {
        let status = match self.action {
            Action::Serve => return daemon::serve().map(|()| 0),
            Action::Stop => return stop(self.force, context.json),
            Action::Status if !daemon::is_running()? => DaemonStatus::default(),
            Action::Start | Action::Status => Client::new(None).daemon_status(self.verbose)?,
        };
        let text = if status.running { describe(&status) } else { NOT_RUNNING.to_owned() };
        Ok(if context.json { Printout::json(&status) } else { Printout::lines(text) }.emit())
    }
}

fn stop(force: bool, json: bool) -> Result<u8> {
    let result = daemon::stop(force)?;
    let Stopped { stopped, closed, warning } = &result;
    let printout = Printout::lines(if *stopped { "" } else { NOT_RUNNING }).spared(&closed.spared);
    let printout = printout.notes(warning.clone());
    Ok(if json { Printout::json(&result) } else { printout }.emit())
}

fn describe(status: &DaemonStatus) -> String {
    let uptime = humantime::format_duration(std::time::Duration::from_secs(status.uptime_seconds));
    let rows = [
        ("pid", status.pid.unwrap_or_default().to_string()),
        ("version", status.version.clone().unwrap_or_default()),
        ("socket", status.socket.clone().unwrap_or_default()),
        ("uptime", uptime.to_string()),
        ("sessions", status.sessions.to_string()),
    ];
    let mut text = table(&rows.map(|(name, value)| vec![name.to_owned(), value]));
    if let Some(details) = &status.details {
        for session in &details.sessions {
            text += &format!("\nsession {} on {}\n", session.name, session.backend);
            text.extend(printable(&session.evidence).lines().map(|line| format!("  {line}\n")));
        }
        text +=
            if details.companion { "\nqueue, with a companion attending\n" } else { "\nqueue\n" };
        text += &ttydrive::operations::Actions::table(&details.queue);
    }
    text
}
