//! Opening, closing and stopping in any overlap, and what `close` ends and spares.

use std::io::{BufRead, Write};
use std::process::{Child, Stdio};

use rustix::process::Signal;
use serde_json::json;
use ttydrive::{Backend, Result};

use crate::lab::{Cli, Lab, Ran, eventually, is_running, kill, signal};

conformance!(
    close_spares_shared_services_and_force_does_not,
    nothing_else_survives_close_or_the_daemon,
    every_closer_waits_for_a_stubborn_program,
    overlapping_opens_and_stops_all_succeed,
    a_client_that_vanishes_during_a_launch_leaves_nothing,
    a_stopped_shell_goes_on,
    all_that_a_service_has_started_is_spared,
    close_spares_what_is_not_surely_the_sessions,
);

/// Starts three real services, and a job in the first. Each process's id goes into a file.
const SERVICES: &str = "tmux -S decoy -f /dev/null new -d 'echo $$ > job; exec cat'; \
    tmux -S decoy display -p '#{pid}' > tmux; \
    eval $(ssh-agent -a agent.sock); echo $SSH_AGENT_PID > ssh-agent; \
    mkdir -pm 700 g; gpg-connect-agent --homedir g 'getinfo pid' /bye | sed -n 's/^D //p' > gpg-agent";
const SERVICE_NAMES: [&str; 3] = ["tmux", "ssh-agent", "gpg-agent"];
/// Has no parent, Unix session, variable or descriptor that tells of its session.
const SHED: &str = "(env -i setsid sh -c 'echo $$ > shed; exec sleep 1000' <&- >&- 2>&- &)";
/// Says when it has been asked to end, and does not.
const STUBBORN: &str =
    "trap 'echo $$ > asked' HUP TERM; echo $$ > pid; while :; do sleep 0.01; done";

/// Opens a shell that starts [`SERVICES`] and [`SHED`]. Returns the ids of the former and the latter.
fn start_services(lab: &Lab, cli: &Cli, options: &str) -> (Vec<u32>, u32) {
    cli.sh("rm -f job shed agent.sock decoy");
    lab.write("services.sh", format!("{SERVICES}; {SHED}"));
    cli.ok(&format!("open {options}"));
    cli.ok("exec 'sh services.sh' --timeout 40s");
    (
        SERVICE_NAMES.iter().chain(&["job"]).map(|it| cli.number_in(it)).collect(),
        cli.number_in("shed"),
    )
}

async fn close_spares_shared_services_and_force_does_not(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let (services, shed) = start_services(&lab, &cli, "");
    let said = cli.run("close").ok().stderr;
    assert!(!is_running(shed));
    for (name, pid) in SERVICE_NAMES.iter().zip(&services) {
        assert!(said.contains(name) && said.contains(&format!("pid {pid}")), "{said}");
    }
    // The daemon's watchdog ends what is left of its sessions, and removes its folder after that.
    cli.ok("daemon stop");
    let run = cli.state.path().join("run").display().to_string();
    eventually("the watchdog is done", || !cli.sh(&format!("ls {run}")).contains("ttydrive-"));
    assert!(services.iter().all(|pid| is_running(*pid)));
    services[..3].iter().copied().for_each(kill);

    for (options, close) in [("", "close --force"), ("--hermetic", "close")] {
        let (services, shed) = start_services(&lab, &cli, options);
        assert_eq!(cli.run(close).ok().stderr, "");
        assert!(!services.into_iter().chain([shed]).any(is_running), "{close}");
    }
    Ok(())
}

async fn all_that_a_service_has_started_is_spared(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("job.sh", "echo $$ > job; exec sleep 1000");
    lab.write("serve.py", "import os, socket\ns = socket.socket(socket.AF_UNIX)\ns.bind('s')\ns.listen()\nprint(os.getpid(), flush=True)\ns.accept()");
    for daemon_dies in [false, true] {
        cli.sh("rm -f job tmux server s decoy");
        cli.ok(if daemon_dies { "open --backend pty" } else { "open" });
        cli.ok("exec \"tmux -S $PWD/decoy -f /dev/null new -d 'setsid -f sh job.sh; cat' \\; display -p '#{pid}' > tmux\"");
        cli.ok("exec \"setsid -f sh -c 'python3 serve.py > server; true'\"");
        cli.ok(&format!("exec \"{}\"", SHED.replace('$', "\\$")));
        let spared = ["job", "tmux", "server"].map(|name| cli.number_in(name));
        let shed = cli.number_in("shed");
        if daemon_dies {
            kill(cli.daemon_pid())
        } else {
            _ = cli.ok("close")
        }
        eventually("the rest is gone", || !is_running(shed));
        assert_eq!(spared.map(is_running), [true; 3]);
        spared.into_iter().for_each(kill);
        cli.sh("rm shed");
    }
    Ok(())
}

async fn close_spares_what_is_not_surely_the_sessions(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("job.sh", "echo $$ > $1; exec sleep 1000");
    cli.ok("open");
    // git's cache keeps the terminal, and loses only its parent.
    let credential = "printf 'protocol=https\\nhost=a.invalid\\nusername=u\\npassword=p\\n'";
    lab.write(
        "cache.sh",
        format!("mkdir -pm 700 g; {credential} | git credential-cache --socket $PWD/g/s $1"),
    );
    cli.ok("exec 'sh cache.sh store; tmux -S decoy -f /dev/null new -d; export -p > saved'");
    // A stranger gets a copy of the session's variables, and a person's job sheds all of its own.
    cli.sh("setsid -f bash -c '. ./saved; exec sh job.sh stranger' >/dev/null 2>&1");
    cli.ok("wait idle --quiet 300ms");
    cli.sh("tmux -S decoy run 'setsid -f env -i sh job.sh job <>/dev/null >&0 2>&0'");
    let others = ["stranger", "job"].map(|name| cli.number_in(name));

    let spared = cli.json("close")["spared"].to_string();
    assert_eq!(others.map(is_running), [true; 2]);
    assert!(spared.contains("git") && spared.contains(&others[1].to_string()), "{spared}");
    assert!(cli.sh("sh cache.sh get").contains("password=p"));
    cli.sh("sh cache.sh exit; tmux -S decoy kill-server");
    others.into_iter().for_each(kill);
    Ok(())
}

async fn nothing_else_survives_close_or_the_daemon(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    // An editor's engine serves a socket too, in a Unix session of its own.
    cli.ok(r#"open -- nvim --clean -c 'call writefile([getpid()], "engine")'"#);
    let engine = cli.number_in("engine");
    assert_eq!(cli.json("close"), json!({ "closed": ["default"] }));
    assert!(!is_running(engine));

    let (services, _) = start_services(&lab, &cli, "-s default --backend pty");
    let shed = cli.number_in("shed");
    cli.sh("rm shed");
    cli.ok(&format!("open -s other --backend pty -- sh -c \"{}; cat\"", SHED.replace('$', "\\$")));
    let other = cli.number_in("shed");
    kill(cli.daemon_pid());
    eventually("it is gone", || !is_running(other) && !is_running(shed));
    assert!(services.iter().all(|pid| is_running(*pid)));
    services[..3].iter().copied().for_each(kill);
    Ok(())
}

async fn every_closer_waits_for_a_stubborn_program(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("stubborn.sh", STUBBORN);
    for second in ["close", "close --all", "open --replace -- cat", "open -- cat", "daemon stop"] {
        cli.sh("rm -f pid asked");
        cli.ok("open --replace -- sh stubborn.sh");
        let (pid, first) = (cli.number_in("pid"), cli.spawn("close"));
        cli.number_in("asked");
        let ran = cli.run(second);
        // On a slow machine, the first may be over before the second asks.
        assert!(ran.code == 0 || ran.stderr.contains("no session"), "{second}: {ran:?}");
        assert!(!is_running(pid), "{second}");
        Ran::of(first).ok();
    }
    assert_eq!(cli.json("ls")["sessions"], json!([]));
    Ok(())
}

async fn overlapping_opens_and_stops_all_succeed(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let open = "open --replace -- sh -c 'echo $$ >> pids; exec cat'";
    for _ in 0..6 {
        let calls =
            [open, open, "daemon stop --force", open, "close --all"].map(|it| cli.spawn(it));
        calls.into_iter().for_each(|call| _ = Ran::of(call).ok());
    }
    cli.ok("close --all");
    let pids = std::fs::read_to_string(lab.path("pids")).unwrap_or_default();
    assert!(!pids.lines().any(|pid| is_running(pid.parse().unwrap())), "{pids}");
    Ok(())
}

/// An MCP server that has been asked to launch a shell with no name.
fn launch_over_mcp(cli: &Cli) -> Child {
    let server = cli.command("mcp --structured").stdin(Stdio::piped()).spawn().unwrap();
    let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    for message in [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "terminal_launch", "arguments": {}}}),
    ] {
        writeln!(server.stdin.as_ref().unwrap(), "{message}").unwrap();
    }
    server
}

async fn a_client_that_vanishes_during_a_launch_leaves_nothing(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write(".bashrc", "echo $$ > pid; sleep 1000");
    let mut server = launch_over_mcp(&cli);
    let shell = cli.number_in("pid");
    server.kill().and_then(|()| server.wait()).unwrap();
    eventually("it is gone", || !is_running(shell));
    assert_eq!(cli.json("ls")["sessions"], json!([]));

    // A `close` does not wait for a prompt that is slow to come.
    cli.sh("rm pid");
    let opening = cli.spawn("open");
    let shell = cli.number_in("pid");
    cli.ok("close");
    assert!(!is_running(shell) && Ran::of(opening).code == 0);
    Ok(())
}

async fn a_stopped_shell_goes_on(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    for shell in ["bash", "zsh", "fish", "dash"] {
        let pid = cli.json(&format!("open --replace --hermetic --shell {shell}"))["pid"].as_u64();
        let pid = pid.unwrap() as u32;
        signal(pid, Signal::STOP);
        eventually("it has stopped", || ttydrive_core::os::process::is_stopped(pid));
        cli.ok("type --enter 'echo went on | tr o O'");
        signal(pid, Signal::CONT);
        cli.ok("wait text 'went On' --timeout 40s");
        cli.ok("wait ready --timeout 40s");
        assert_eq!(cli.json("exec 'exit 3'")["exit_code"], 3, "{shell}");
    }
    Ok(())
}

#[cfg(feature = "tmux")]
#[test]
fn a_later_daemon_ends_what_an_earlier_one_left() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    let names = || cli.json("ls")["sessions"].as_array().unwrap().len();
    let mut server = launch_over_mcp(&cli);
    eventually("it is open", || {
        names() == 1 && cli.sh("ls $TTYDRIVE_DIR/run/leases || :").contains("agent")
    });
    cli.ok("daemon stop");
    assert_eq!(names(), 1);
    server.kill().and_then(|()| server.wait()).unwrap();
    eventually("it ends with its client", || names() == 0);

    lab.write("shed.sh", format!("{SHED}; cat"));
    cli.ok("open -- sh shed.sh");
    let (shed, tmux) = (cli.number_in("shed"), cli.ok("tmux display -p '#{pid}'"));
    cli.ok("daemon stop");
    kill(tmux.trim().parse().unwrap());
    cli.ok("close");
    assert!(!is_running(shed));
}

#[test]
fn a_client_takes_only_its_own_session_with_it() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let mut server = launch_over_mcp(&cli);
    let answers = std::io::BufReader::new(server.stdout.take().unwrap()).lines();
    let launched: serde_json::Value =
        serde_json::from_str(&answers.take(2).last().unwrap().unwrap()).unwrap();
    let name = launched["result"]["structuredContent"]["session"].as_str().unwrap();
    cli.ok(&format!("open -s {name} --replace -- cat"));
    drop(server.stdin.take());
    server.wait().unwrap();
    assert_eq!(cli.json(&format!("status -s {name}"))["foreground"], "cat");
}

#[test]
fn a_stopped_daemon_is_given_up_on_and_can_be_ended() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let shell = cli.json("open --hermetic")["pid"].as_u64().unwrap() as u32;
    let daemon = cli.daemon_pid();
    let stop = || {
        signal(daemon, Signal::STOP);
        eventually("it has stopped", || ttydrive_core::os::process::is_stopped(daemon));
    };
    stop();
    cli.fails("exec --timeout 100ms 'touch ran'", 125, "stopped by a signal");
    signal(daemon, Signal::CONT);
    assert_eq!(cli.ok("exec ls"), "");

    stop();
    assert_eq!(cli.json("daemon stop --force")["closed"], json!(["default"]));
    assert!(!is_running(shell));
    eventually("it has gone", || !is_running(daemon));
}
