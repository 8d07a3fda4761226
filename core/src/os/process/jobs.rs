//! Whether anything but a shell could still write to that shell's terminal.

use std::collections::BTreeSet;

use super::table::{self, Stat};
use crate::backend::Process;

/// The background jobs on the terminal of `root`, each by its process group: all that was started after
/// `shell`, even if it has left its parent or its session. `None` if the kernel does not tell.
pub fn jobs(root: &Process, shell: u32) -> Option<BTreeSet<u32>> {
    let shell = Stat::of(shell)?;
    // Start times are coarse, so the shell's ancestors can look as young as it is.
    let parent = |stat: &Stat| Stat::of(stat.parent).filter(|it| it.started == shell.started);
    let line: Vec<_> =
        std::iter::successors(Some(shell.clone()), parent).map(|stat| stat.pid).collect();
    let writes_to_it = |pid: u32| {
        let target = |descriptor| std::fs::read_link(format!("/proc/{pid}/fd/{descriptor}"));
        [1, 2].into_iter().any(|descriptor| target(descriptor).is_ok_and(|it| it == root.tty))
    };
    let members = table::all().ok()?.filter(|stat| {
        stat.started >= shell.started
            && !stat.is_dead()
            && !line.contains(&stat.pid)
            && (stat.tty == shell.tty || writes_to_it(stat.pid))
    });
    // Without job control, they all are in the shell's group.
    Some(
        members.map(|stat| if stat.group == shell.group { stat.pid } else { stat.group }).collect(),
    )
}
