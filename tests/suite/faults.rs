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

#[cfg(feature = "tmux")]
#[test]
fn a_stopped_tmux_server_does_not_keep_a_call_past_its_time() {
    use rustix::process::Signal;

    let lab = Lab::new(ttydrive::Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open -- sh -c 'echo up; cat'");
    cli.ok("wait text up --timeout 40s");
    let server = cli.ok("tmux display -p '#{pid}'").trim().parse().unwrap();
    let signal = |signal| crate::lab::signal(server, signal);

    signal(Signal::STOP);
    let (status, idle) = (cli.json("status"), cli.json("wait idle --timeout 1s"));
    signal(Signal::CONT);

    assert_eq!([&status["state"], &status["decided_by"]], ["running", "unknown"]);
    assert_eq!(idle["error"]["kind"], "timeout");
    eventually("it is seen to wait", || cli.json("status")["state"] == "needs_input");

    // Input is refused, and does not arrive later.
    cli.ok("open -s shell --hermetic");
    signal(Signal::STOP);
    eventually("it has stopped", || ttydrive_core::os::process::is_stopped(server));
    let calls = ["exec -s shell --timeout 1s 'touch late'", "type late", "resize 9x9", "open -s b"];
    let calls = calls.map(|it| cli.spawn(it)).map(crate::lab::Ran::of);
    signal(Signal::CONT);
    assert!(calls.iter().all(|it| it.code != 0), "{calls:?}");
    assert!(calls[1..].iter().all(|it| it.stderr.contains("stopped by a signal")), "{calls:?}");
    assert_eq!(cli.ok("exec -s shell ls") + &cli.ok("screen"), "up\n");

    // A daemon that starts meanwhile does not take the sessions for gone.
    cli.ok("daemon stop");
    signal(Signal::STOP);
    eventually("it has stopped", || ttydrive_core::os::process::is_stopped(server));
    let calls = [cli.run("ls"), cli.run("status")];
    signal(Signal::CONT);
    assert!(calls.iter().all(|it| it.code == 4 && it.stderr.contains("stopped")), "{calls:?}");
    assert!(cli.ok("screen").contains("up"));
}
