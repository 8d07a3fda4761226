//! What ttydrive depends on fails, and it tells the truth. `cargo xtask soak` does so at random.

use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};
use ttydrive::Result;

use crate::lab::{Lab, eventually, is_running};
use crate::leaks::{STUBBORN, pids};

conformance!(a_close_with_no_descriptors_says_so_and_finishes_later);

async fn a_close_with_no_descriptors_says_so_and_finishes_later(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("stubborn.sh", STUBBORN);
    cli.ok("open -- sh stubborn.sh");
    cli.ok("wait text started --timeout 40s");
    let mut rpc = cli.rpc();
    rpc.call(r#"{"id":1,"method":"ls"}"#);

    let daemon = Pid::from_raw(cli.daemon_pid() as i32);
    let none = Rlimit { current: Some(0), ..getrlimit(Resource::Nofile) };
    let usual = prlimit(daemon, Resource::Nofile, none).unwrap();
    let closed = rpc.call(r#"{"id":2,"method":"close"}"#);
    prlimit(daemon, Resource::Nofile, usual).unwrap();

    assert!(closed["error"]["message"].as_str().unwrap().contains("open files"), "{closed}");
    eventually("they are gone", || !pids(&lab).into_iter().any(is_running));
    cli.fails("status", 3, "no session");
    Ok(())
}
