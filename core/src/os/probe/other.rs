//! Outside Linux, the kernel tells only who is in the foreground and how the terminal is set.

use super::{Effort, KernelView, Program};
use crate::backend::Process;
use crate::os::tty::Tty;
use crate::profile::is_relay;

pub fn probe(process: &Process, _full_screen: bool) -> KernelView {
    let program = foreground(process.pid);
    let relayed = program.as_ref().is_some_and(|program| is_relay(&program.names[0]));
    let tty = Tty::open(&process.tty);
    KernelView {
        program,
        modes: tty.as_ref().and_then(Tty::modes),
        effort: Effort { has_input: tty.is_some_and(|tty| tty.has_input()), ..Effort::default() },
        relayed,
        ..KernelView::default()
    }
}

#[cfg(target_os = "macos")]
fn foreground(pid: u32) -> Option<Program> {
    let describe = |pid: u32| {
        let mut info = std::mem::MaybeUninit::<libc::proc_bsdinfo>::zeroed();
        let size = size_of_val(&info) as i32;
        let buffer = info.as_mut_ptr().cast();
        // SAFETY: the buffer has the size given, and the structure is valid when all zero.
        unsafe {
            let filled = libc::proc_pidinfo(pid as i32, libc::PROC_PIDTBSDINFO, 0, buffer, size);
            (filled == size).then(|| info.assume_init())
        }
    };
    let leader = describe(describe(pid)?.e_tpgid)?;
    let name: Vec<_> =
        leader.pbi_comm.iter().map(|byte| *byte as u8).take_while(|byte| *byte != 0).collect();
    Some(Program {
        pid: leader.pbi_pid,
        image: 0,
        names: vec![String::from_utf8_lossy(&name).into_owned()],
        arguments: Vec::new(),
    })
}

#[cfg(not(target_os = "macos"))]
fn foreground(_: u32) -> Option<Program> {
    None
}
