//! Hosts that misbehave or differ: deleted folders, a full disk, other tools, an earlier release.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::json;
use ttydrive::{Backend, Result};

use crate::lab::{Cli, Lab, eventually, is_running, repository};

conformance!(a_deleted_state_folder_loses_nothing);

/// A view of this machine whose `/tmp` and `/run` are small, and empty but for the test's own folders.
struct Machine(Child);

impl Machine {
    /// Also returns a command that runs there, with the default folders.
    fn new(lab: &Lab) -> (Self, Cli) {
        const SETUP: &str = r#"mount -t tmpfs test /run; mkdir /run/real; mount --rbind /tmp /run/real
            mount -t tmpfs -o size=4m test /tmp
            for kept in "$@"; do case $kept in /tmp/*)
                mkdir -p "$kept"; mount --rbind "/run/real/${kept#/tmp/}" "$kept"
            esac; done; echo; exec cat"#;
        let (mut cli, is_root) = (lab.cli(), rustix::process::geteuid().is_root());
        let binaries = std::path::Path::new(crate::lab::BINARY).parent().unwrap();
        let mut holder = Command::new("unshare");
        holder
            .args((!is_root).then_some("--map-root-user"))
            .args(["--mount", "sh", "-ec", SETUP, "sh"]);
        holder.args([lab.folder(), repository(), binaries]);
        let mut holder = holder.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let ready = BufReader::new(holder.stdout.take().unwrap()).lines().next();
        assert!(ready.is_some(), "this test needs root or user namespaces");
        let user = if is_root { "" } else { "--user --preserve-credentials" };
        let enter = format!("nsenter --target {} --mount {user} env -C", holder.id());
        cli.through = enter.split_whitespace().map(String::from).collect();
        cli.through.push(lab.folder().display().to_string());
        cli.unset("TTYDRIVE_DIR");
        // The command stops its daemon only if it finds something here.
        std::fs::write(cli.state.path().join("used"), "").unwrap();
        (Self(holder), cli)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

async fn a_deleted_state_folder_loses_nothing(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let folder = cli.state.path().join("run");
    cli.ok("open");
    cli.ok("open -s ending -- sh -c 'read a; exit 5'");
    let daemon = cli.daemon_pid();
    std::fs::remove_dir_all(&folder).unwrap();
    assert_eq!(cli.ok("exec 'echo hi'"), "hi\n");
    cli.ok("press -s ending Enter");
    assert_eq!(cli.json("wait exit -s ending --timeout 40s")["exit_code"], 5);
    cli.ok("open -s later --hermetic");

    // It also comes back unasked, for a client that only knows the socket.
    std::fs::remove_dir_all(&folder).unwrap();
    eventually("it listens again", || folder.join("daemon.sock").exists());
    assert_eq!(cli.daemon_pid(), daemon);

    if lab.backend == Backend::Tmux {
        cli.ok("daemon stop");
        eventually("its files can go", || std::fs::remove_dir_all(&folder).is_ok());
        assert_eq!(cli.json("status -s ending")["exit_code"], 5);
        assert_eq!(cli.json("exec '(exit 4)'")["exit_code"], 4);
        assert_eq!(cli.json("exec -s later 'exit 6'")["exit_code"], 6);
    }
    Ok(())
}

#[test]
fn a_daemon_that_has_lost_its_place_leaves_its_successor_alone() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("daemon start");
    let (old, socket) = (cli.daemon_pid(), cli.state.path().join("run/daemon.sock"));
    std::fs::remove_file(&socket).unwrap();
    let _successor = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    crate::lab::signal(old, rustix::process::Signal::TERM);
    eventually("it has gone", || !is_running(old));
    std::fs::remove_file(&socket).unwrap();
}

#[test]
fn one_user_has_one_daemon_and_each_caller_its_own_patterns() {
    let lab = Lab::new(Backend::Pty);
    let (_machine, cli) = Machine::new(&lab);
    let person =
        "mkdir -p /run/mine; export XDG_RUNTIME_DIR=/run/mine XDG_CONFIG_HOME=$PWD/mine; exec";
    cli.run_after("exec env -i", "open -s agent -- /bin/cat").ok();
    assert!(cli.run_after(person, "ls").ok().stdout.contains("agent"));

    cli.run_after(person, "patterns add python ready 'calc: '").ok();
    assert!(lab.read("mine/ttydrive/patterns.json").contains("calc"));
    cli.run_after(person, "open -- python3 -c 'input(\"calc: \")'").ok();
    assert_eq!(cli.json("wait ready --timeout 40s")["state"], "ready");
}

#[cfg(feature = "tmux")]
#[test]
fn a_full_disk_hides_no_exit() {
    let lab = Lab::new(Backend::Tmux);
    let (_machine, cli) = Machine::new(&lab);
    for name in ["seen", "unseen"] {
        cli.ok(&format!("open -s {name} -- sh -c 'echo $$ > {name}; until rm {name}.go; do sleep 0.01; done 2>&-; exit 5'"));
    }
    cli.sh("! cat /dev/zero > /tmp/ballast");
    lab.write("seen.go", "");
    assert_eq!(cli.json("wait exit -s seen --timeout 40s")["exit_code"], 5);
    cli.fails("open -s more -- cat", 2, "No space left");

    cli.ok("daemon stop");
    lab.write("unseen.go", "");
    eventually("it has ended", || !is_running(cli.number_in("unseen")));
    for name in ["seen", "unseen"] {
        assert_eq!(cli.json(&format!("wait exit -s {name} --timeout 40s"))["exit_code"], 5);
    }
}

#[cfg(feature = "tmux")]
#[test]
fn tmux_works_with_uutils() {
    let lab = Lab::new(Backend::Tmux);
    let (_machine, mut cli) = Machine::new(&lab);
    let uutils = repository().join("target/uutils/bin").display().to_string();
    cli.sh(&format!(
        "for it in env cat dd; do mount --bind '{uutils}'/$it $(command -v $it); done"
    ));
    assert!(cli.sh("/usr/bin/env --version; cat --version").matches("uutils").count() >= 2);
    let odd = "it's \\ \"${odd}\" # é";
    cli.set("ODD NAME", odd);
    cli.ok("open");
    assert_eq!(cli.ok("exec 'printenv \"ODD NAME\"'").trim_end(), odd);
    assert_eq!(cli.ok("exec 'seq 200000' --timeout 40s").lines().count(), 200_000);
}

#[cfg(feature = "tmux")]
#[test]
fn the_tmux_sessions_of_the_first_release_are_taken_up() {
    const OLD: &str = "/run/user/1000/ttydrive";
    const PANES: [(&str, &str); 2] = [("kept", "5ecd05b404e897ce"), ("fish", "b4959cf1f43d3ad5")];
    let lab = Lab::new(Backend::Pty);
    let (_machine, mut cli) = Machine::new(&lab);
    let fixture = repository().join("tests/fixtures/0.1.0/runtime").display().to_string();
    cli.sh(&format!("mkdir -p /run/user/1000; cp -r '{fixture}' {OLD}"));
    for (name, pane) in PANES {
        cli.sh(&format!(
            "for home in {OLD}/homes/*; do mkdir -p $home/home/.local/share/fish/generated_completions; done
             cd {OLD}/tmux/panes; mkfifo {pane}/bell {pane}/gate
             \"${{TTYDRIVE_TMUX:-tmux}}\" -S {OLD}/tmux/tmux.sock -f /dev/null new -d -s {name} \
                 /bin/sh -m $PWD/{pane}/wrapper $PWD {pane} >/dev/null 2>&1
             echo > {pane}/gate; until [ -s {pane}/pid ]; do sleep 0.01; done; rm {pane}/launch"
        ));
    }
    // A client that has stripped the variable comes first, and takes the name.
    cli.ok("open -s kept -- cat");
    cli.set("XDG_RUNTIME_DIR", "/run/user/1000");
    cli.ok("wait text -s kept-old '$' --timeout 40s");
    assert_eq!(cli.json("exec -s kept-old 'a=1; (exit 4)'")["exit_code"], 4);
    cli.ok("wait text -s fish '$' --timeout 40s");
    assert_eq!(cli.json("exec -s fish false")["exit_code"], 1);

    cli.ok("close -s kept");
    cli.ok("daemon stop");
    cli.unset("XDG_RUNTIME_DIR");
    assert_eq!(cli.json("exec -s kept 'exit $((a + 5))'")["exit_code"], 6);
    cli.ok("close --all");
    cli.ok("daemon stop");
    assert_eq!(cli.json("ls")["sessions"], json!([]));
    cli.sh(&format!("! ls {OLD}/tmux"));
}
