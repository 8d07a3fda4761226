//! Whether anything but a shell could still write to that shell's terminal.

use super::table::{self, Stat};
use crate::backend::Process;

/// Whether the terminal of `root` has a process that was started after `shell`: a background job,
/// also one that has left its parent or its session. `None` if the kernel does not tell.
pub fn has_jobs(root: &Process, shell: u32) -> Option<bool> {
    let shell = Stat::of(shell)?;
    // Start times are coarse, so the shell's ancestors can look as young as it is.
    let parent = |stat: &Stat| Stat::of(stat.parent).filter(|it| it.started == shell.started);
    let line: Vec<_> =
        std::iter::successors(Some(shell.clone()), parent).map(|stat| stat.pid).collect();
    let writes_to_it = |pid: u32| {
        let target = |descriptor| std::fs::read_link(format!("/proc/{pid}/fd/{descriptor}"));
        [1, 2].into_iter().any(|descriptor| target(descriptor).is_ok_and(|it| it == root.tty))
    };
    let mut all = table::all().ok()?;
    Some(all.any(|stat| {
        stat.started >= shell.started
            && !stat.is_dead()
            && !line.contains(&stat.pid)
            && (stat.tty == shell.tty || writes_to_it(stat.pid))
    }))
}
