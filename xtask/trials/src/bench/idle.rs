//! What sessions cost while they do nothing.

use std::time::Duration;

use anyhow::Result;
use procfs::process::Process;
use ttydrive::Backend;

use super::command_line::echo_hi;
use super::table::{Row, Target};
use super::{Lab, median};
use crate::processes::resident_megabytes;

const SESSIONS: usize = 200;
const WATCHED: Duration = Duration::from_secs(3);
/// Longer than the runtime keeps a spare thread, whose end would count as a wake-up.
const SETTLING: Duration = Duration::from_secs(11);

pub fn rows(lab: &Lab) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for backend in [Backend::Pty, Backend::Tmux] {
        lab.with_cli(|cli| {
            let open = |number| {
                cli.ok(&[
                    "open",
                    "--hermetic",
                    "--backend",
                    backend.name(),
                    "-s",
                    &format!("s{number}"),
                ])
            };
            open(0)?;
            let (daemon, alone) = (cli.daemon()?, median(300, |_| echo_hi(cli, "s0"))?);
            (1..SESSIONS).try_for_each(|number| {
                open(number).and_then(|_| echo_hi(cli, &format!("s{number}")))
            })?;
            let among_many = median(300, |_| echo_hi(cli, "s0"))?;
            std::thread::sleep(SETTLING);
            let before = switches(&daemon)?;
            std::thread::sleep(WATCHED);
            let wakeups = switches(&daemon)?.saturating_sub(before) as f64;
            let each = resident_megabytes(&daemon)? / SESSIONS as f64;
            let job = |what: &str| format!("200 idle sessions, {backend}: {what}");
            rows.extend([
                Row::new(job("the daemon in 3 s"), wakeups, Target::AtMost(0.0)).unit("wake-ups"),
                Row::new(job("its memory for each"), each, Target::AtMost(1.5)).unit("MB"),
                Row::new(
                    job("CLI `exec`, over one session's"),
                    among_many,
                    Target::TimesFloor(2.0),
                )
                .floor(alone),
            ]);
            Ok(())
        })?;
    }
    Ok(rows)
}

fn switches(process: &Process) -> Result<u64> {
    process
        .tasks()?
        .map(|task| Ok(task?.status()?.voluntary_ctxt_switches.unwrap_or_default()))
        .sum()
}
