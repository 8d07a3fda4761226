//! Each caller's sessions and files are that caller's, whoever started the daemon.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use ttydrive::{Backend, Result};

use crate::lab::{Cli, Lab};

conformance!(
    a_session_is_as_if_its_caller_had_started_it,
    ignored_signals_and_a_small_file_limit_harm_nobody,
    what_cannot_be_given_is_said,
    tools_are_found_on_the_callers_path,
);

/// Prints all that a process inherits, but for the limit that marks a session.
const INHERITED: &str = "umask; grep -v 'file locks' /proc/self/limits; nice; ionice; \
    chrt -p $$ | cut -d: -f2; grep -E 'Cpus_allowed_list|SigIgn|SigBlk' /proc/self/status";
const ODD: &str = "umask 0; ulimit -Sn 99; ulimit -Sc 7; ulimit -St 900; ulimit -Ss 4000; \
    trap '' CHLD USR1 HUP; exec ionice -c 3 chrt --batch 0 taskset -c \
    $(grep -oP 'Cpus_allowed_list:\\s+\\K\\d+' /proc/self/status)";
/// Without these, root could take back what the daemon's first caller gave up.
const UNPRIVILEGED: &str =
    "exec $([ $UID != 0 ] || echo setpriv --bounding-set -sys_resource,-sys_nice)";

fn mode(lab: &Lab, name: &str) -> u32 {
    lab.path(name).metadata().unwrap().permissions().mode() & 0o777
}

/// What a program in a session inherits from a caller after `setup`.
fn inherited(cli: &Cli, setup: &str) -> String {
    let opened = cli.run_after(setup, "open --replace -- bash probe.sh").ok();
    assert_eq!(opened.stderr, "");
    cli.ok("wait exit --timeout 40s");
    cli.ok("output")
}

async fn a_session_is_as_if_its_caller_had_started_it(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("probe.sh", INHERITED);
    cli.run_after(ODD, "open -s first -- cat").ok();
    let careful = "umask 077; ulimit -n 200; ulimit -v 8000000; exec nice -n 3";
    for setup in ["exec", careful, &ODD.replace("trap '' CHLD USR1 HUP;", "")] {
        let direct = format!("{setup} env --default-signal bash probe.sh");
        let direct = cli.sh(&format!("bash -c {}", shlex::try_quote(&direct).unwrap()));
        assert_eq!(inherited(&cli, setup), direct, "{setup}");
    }
    Ok(())
}

#[test]
fn files_get_their_callers_umask_and_limit() {
    let lab = Lab::new(Backend::Pty);
    let mut cli = lab.cli();
    cli.set("TTYDRIVE_DIR", lab.path("state"));
    cli.run_after("umask 0; exec", "open --hermetic").ok();
    for (umask, file, folder) in [("077", 0o600, 0o700), ("002", 0o664, 0o775)] {
        let run =
            |line: &str| cli.run_after(&format!("umask {umask}; exec"), &line.replace('@', umask));
        for line in
            ["screenshot @.png", "snapshot --update @/a.txt", "record start @.gif", "record stop"]
        {
            run(line).ok();
        }
        for name in ["@.png", "@/a.txt", "@.gif"] {
            assert_eq!(mode(&lab, &name.replace('@', umask)), file, "{name}");
        }
        assert_eq!(mode(&lab, umask), folder);
    }
    cli.run_after("umask 027; exec", "patterns add lua ready '> '").ok();
    assert_eq!(mode(&lab, "state/patterns.json"), 0o640);
    let refused = cli.run_after("ulimit -f 0; exec", "screenshot none.png");
    assert!(refused.stderr.contains("too large") && !lab.path("none.png").exists(), "{refused:?}");

    // A client that does not introduce itself is looked at.
    let request = json!({"id": 1, "method": "screenshot", "params": {"file": lab.path("rpc.png")}});
    cli.rpc().call(request.to_string());
    lab.write("own", "");
    assert_eq!(mode(&lab, "rpc.png"), mode(&lab, "own"));
    cli.ok("close");
}

async fn ignored_signals_and_a_small_file_limit_harm_nobody(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let odd = "trap '' CHLD; ulimit -Sf 100; exec";
    cli.run_after(odd, "open -s first --hermetic").ok();
    cli.ok("open --hermetic");
    cli.run_after(odd, "record start small.cast").ok();
    cli.ok("record start large.cast");
    assert_eq!(cli.json("exec 'seq 50000; exit 7' --timeout 40s")["exit_code"], 7);
    cli.ok("record stop large.cast");
    assert!(lab.read("large.cast").contains("50000"));
    cli.fails("record stop", 2, "too large");
    assert_eq!(cli.ok("exec -s first 'ulimit -f'"), "100\n");

    lab.write("t.tty", "open -- sh -c 'seq 50000; exit 7'\nwait exit --timeout 40s\nexpect code 7");
    cli.run_after(odd, "run t.tty").ok();
    cli.run_after(odd, "test t.tty").ok();
    Ok(())
}

async fn what_cannot_be_given_is_said(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let poor = format!(
        "ulimit -f 100000; renice -n 5 $$ >/dev/null; {UNPRIVILEGED} setpriv --no-new-privs"
    );
    cli.run_after(&poor, "open -s first -- cat").ok();
    let said = cli.run("open --hermetic").ok().stderr;
    assert!(said.contains("limit on file size, priority, right to gain"), "{said}");
    assert!(cli.run("record start a.cast").ok().stderr.contains("will end at 102400000 bytes"));
    assert_eq!(cli.ok("exec 'ulimit -f'"), "100000\n");

    // With nothing to lose, the daemon makes way for one that can.
    cli.ok("close --all");
    assert_eq!(cli.run("open --hermetic").ok().stderr, "");
    assert_eq!(cli.ok("exec 'ulimit -f; nice'"), cli.sh("ulimit -f; nice"));
    Ok(())
}

async fn tools_are_found_on_the_callers_path(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let lost = "unset TTYDRIVE_TMUX; PATH=/nowhere; exec";
    cli.run_after(lost, "open -s first --backend pty -- /bin/cat").ok();
    assert_eq!(cli.run_after(lost, "open -- /bin/cat").code == 0, lab.backend == Backend::Pty);
    cli.ok("open --replace --hermetic");
    assert_eq!(cli.ok("exec 'echo hi'"), "hi\n");
    Ok(())
}
