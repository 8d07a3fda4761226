//! A look at a terminal whose kernel does not show what threads wait for: macOS, gVisor, or Linux
//! with `/proc` hidden.

use super::tally::{Blocked, Tally};
use super::{Activity, Effort, KernelView, Program, Sources, Wait};
use crate::backend::Process;
use crate::os::process::table::{self, Stat};
use crate::os::process::unlisted;
use crate::os::tty::Tty;

/// `group` is the terminal's foreground process group, if that is known.
pub fn probe(process: &Process, group: Option<u32>) -> Option<KernelView> {
    let tty = Tty::open(&process.tty)?;
    let has_input = tty.has_input();
    let members = group.map(|group| table::in_group(process.pid, group)).unwrap_or_default();
    let mut tally = Tally::default();
    for stat in &members {
        tally.add(
            stat.pid,
            stat.pid,
            if stat.is_running() { Blocked::No } else { Blocked::Hidden },
        );
    }
    // The last is the one that the others wait for, as a shell does for its command.
    let program = members.last().map(Program::of).or(group.map(Program::unnamed));
    let pid = program.as_ref().map_or(0, |program| program.pid);
    if Sources::here().blocked_reader && tty.has_blocked_reader() {
        // A second thread may be reading only in case someone types, while the first one works.
        let sole = match members.last() {
            Some(stat) => stat.threads == 1,
            None => !group.is_some_and(unlisted::has_threads),
        };
        tally.add(pid, pid, Blocked::Terminal(Wait { sole, reading: true, ..Wait::default() }));
    }
    tally.hidden = Some(pid);
    let activity = match tally.activity(has_input) {
        Activity::Elsewhere if members.is_empty() => Activity::Working,
        Activity::Unknown if members.last().is_some_and(|it| it.name == "sleep") => {
            Activity::Elsewhere
        }
        activity => activity,
    };
    let used = table::processor_time(pid).unwrap_or_default();
    let mut kernel = KernelView {
        activity,
        program,
        is_childless: members.last().is_some_and(|stat| !table::has_children(stat)),
        modes: tty.modes(),
        wakeups: used.as_nanos() as u64,
        effort: Effort {
            has_input,
            is_running: !tally.running.is_empty(),
            processor_time: used,
            started: members.last().and_then(Stat::start_time),
            threads: members.last().map_or(0, |stat| stat.threads),
        },
        ..KernelView::default()
    };
    kernel.note_any_relay();
    Some(kernel)
}
