//! The signals that would otherwise work against this process.

extern "C" fn do_nothing(_: libc::c_int) {}

/// Makes a child's exit code and a failed write reach this process, whatever its starter chose.
pub fn take_charge_of_signals() {
    // SAFETY: the one handler does nothing.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A write past the limit on file size then fails instead of killing us. Unlike ignoring the
        // signal, this is not passed on to the programs that we start.
        libc::signal(libc::SIGXFSZ, do_nothing as *const () as libc::sighandler_t);
    }
}
