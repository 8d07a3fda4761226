//! What only the tmux backend does: adoption, survival, raw commands, and living with people.

use std::path::PathBuf;
use std::process::Command;

use ttydrive::{Backend, Result};

use crate::lab::{Cli, Lab, PATIENCE, eventually, is_running, kill};

/// Plain tmux, aimed at one socket.
pub struct Tmux {
    program: PathBuf,
    pub socket: PathBuf,
}

impl Tmux {
    /// The server that hosts the session `name`.
    fn hosting(cli: &Cli, name: &str) -> Self {
        let attach = attach_command(cli, name);
        Self { program: attach[0].clone().into(), socket: attach[2].clone().into() }
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(&self.socket);
        command.args(shlex::split(line).unwrap()).env_clear().env("PATH", "/usr/bin:/bin");
        command
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn shows(&self, pane: &str, text: &str) {
        eventually(text, || self.ok(&format!("capture-pane -p -t {pane}")).contains(text));
    }

    /// All that a person could find changed.
    fn settings(&self) -> String {
        let panes = "#{session_name} #{pane_id} #{pane_width}x#{pane_height} #{pane_pipe}";
        self.ok(&format!(
            "list-panes -a -F '{panes}' ; show -s ; show -g ; show -gw ; show ; show -w ; \
             show -p ; show-hooks -w ; showenv -g ; showenv ; list-buffers ; list-clients"
        ))
    }
}

fn attach_command(cli: &Cli, name: &str) -> Vec<String> {
    serde_json::from_value(cli.json(&format!("status -s {name}"))["attach"].clone()).unwrap()
}

/// A person's own server, with the session `work`, in the place where their default one would be.
pub struct Decoy(pub Tmux);

impl Decoy {
    pub fn running(lab: &Lab, command: &str) -> Self {
        let folder = lab.path(&format!("tmux-{}", rustix::process::getuid().as_raw()));
        ttydrive_core::os::files::private_folder(&folder).unwrap();
        let program = std::env::var_os("TTYDRIVE_TMUX").unwrap_or("tmux".into());
        let path = std::env::var_os("PATH");
        let program =
            ttydrive_core::os::process::find_program(&program, path.as_deref(), lab.folder());
        let tmux = Tmux { program: program.unwrap(), socket: folder.join("default") };
        let mut start = tmux
            .command(&format!("new-session -d -s work -x 70 -y 20 {command} ; set-buffer theirs"));
        start.current_dir(lab.folder()).env("HOME", lab.folder()).env("LANG", "C.UTF-8");
        assert!(start.status().unwrap().success());
        Self(tmux)
    }

    fn adopt(&self, cli: &Cli) {
        cli.ok(&format!("adopt --socket {:?} work", self.0.socket));
    }
}

impl Drop for Decoy {
    fn drop(&mut self) {
        _ = self.0.command("kill-server").output();
    }
}

fn names(cli: &Cli) -> Vec<String> {
    let sessions = cli.json("ls")["sessions"].as_array().unwrap().clone();
    sessions.iter().map(|session| session["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn vim_is_adopted_in_mid_run_and_nothing_changes_for_its_owner() {
    let lab = Lab::new(Backend::Tmux);
    lab.write("notes", "first\nsecond 日本\n");
    let (cli, decoy) =
        (lab.cli(), Decoy::running(&lab, "sh -c 'echo before; vim -u NONE -N notes; cat'"));
    decoy.0.shows("work", "second");
    let settings = decoy.0.settings();
    assert!(cli.ok(&format!("ls --socket {:?}", decoy.0.socket)).contains("work:0.0"));
    decoy.adopt(&cli);
    assert!(cli.ok("screen").starts_with("first\nsecond 日本\n~\n"));
    cli.fails("resize 100x30", 2, "size");
    cli.ok("press Down A");
    cli.ok("type ' and more;'");
    cli.ok("press Escape");
    cli.ok("type :wq");
    cli.ok("press Enter");
    cli.ok("wait text before --timeout 40s");
    assert_eq!(lab.read("notes"), "first\nsecond 日本 and more;\n");
    cli.ok("close");
    assert_eq!(decoy.0.settings(), settings);
}

#[test]
fn exec_works_in_an_adopted_repl_with_or_without_its_pipe() {
    for piped in [false, true] {
        let lab = Lab::new(Backend::Tmux);
        let (cli, decoy) = (lab.cli(), Decoy::running(&lab, "python3 -q"));
        decoy.0.shows("work", ">>>");
        decoy.0.ok("send-keys -t work 'x = 6; x + 1000' Enter");
        decoy.0.shows("work", "1006\n>>>");
        if piped {
            decoy.0.ok(&format!("pipe-pane -t work 'cat >{:?}'", lab.path("log")));
        }
        let settings = decoy.0.settings();
        decoy.adopt(&cli);
        let numbers: String = (0..100).map(|number| format!("{number}\n")).collect();
        for (command, output) in [
            ("x * 7", "42\n"),
            ("x * 7", "42\n"),
            ("print(*range(100), sep=chr(10))", &numbers),
            (
                "import time; time.sleep(0.3); print(chr(97) * 200)",
                &format!("{}\n", "a".repeat(200)),
            ),
        ] {
            let outcome = cli.json(&format!("exec '{command}'"));
            let got = (&outcome["state"], &outcome["output"]);
            assert_eq!(got, (&"ready".into(), &output.into()), "{outcome}\n{}", cli.ok("screen"));
            assert_eq!(outcome["approximate"] == true, piped);
        }
        cli.ok("close");
        assert_eq!(decoy.0.settings(), settings);
        if piped {
            eventually("their pipe got it all", || lab.read("log").contains("aaaa"));
        }
    }
}

#[test]
fn an_adopted_shell_gives_exit_codes_once_integrated_and_outlives_the_daemon() {
    let lab = Lab::new(Backend::Tmux);
    let (cli, decoy) = (lab.cli(), Decoy::running(&lab, "bash --norc"));
    decoy.0.shows("work", "bash");
    let settings = decoy.0.settings();
    decoy.adopt(&cli);
    assert_eq!(cli.run("exec 'echo hi; false'").stdout, "hi\n");
    cli.ok("integrate");
    assert_eq!(cli.run("exec '(exit 5)'").code, 5);
    kill(cli.daemon_pid());
    eventually("the pipe is given back", || decoy.0.settings() == settings);
}

#[test]
fn an_adopted_shell_runs_no_paste_and_keeps_its_history() {
    for (shell, setting) in [("bash --norc", ""), ("zsh -f", "setopt rcs; SAVEHIST=9 ")] {
        let lab = Lab::new(Backend::Tmux);
        let (cli, decoy) = (lab.cli(), Decoy::running(&lab, shell));
        let (history, ran) = (lab.path("history"), lab.path("ran"));
        let line = format!("{setting}HISTFILE={} PS1=per\\son\\$\\ ", history.display());
        decoy.0.ok(&format!("send-keys -t work '{line}' Enter"));
        decoy.0.shows("work", "person$");
        decoy.adopt(&cli);
        cli.ok("wait ready --timeout 40s");
        cli.ok(&format!("paste 'touch {}\necho second'", ran.display()));
        cli.ok("wait text second --timeout 40s");
        cli.ok("interrupt");
        cli.ok("wait ready --timeout 40s");
        cli.ok("integrate");
        assert!(!ran.exists(), "{shell}");
        cli.ok("close");
        decoy.0.ok("send-keys -t work exit Enter");
        let saved = || std::fs::read_to_string(&history).unwrap_or_default();
        eventually("its history is saved", || saved().contains("PS1=per"));
    }
}

#[test]
fn a_shell_can_be_integrated_again_by_a_later_session() {
    for shell in ["bash --norc", "zsh -f", "dash -i"] {
        let lab = Lab::new(Backend::Tmux);
        let (cli, decoy) = (lab.cli(), Decoy::running(&lab, shell));
        for _ in 0..2 {
            decoy.adopt(&cli);
            cli.ok("wait ready --timeout 40s");
            cli.ok("integrate");
            let ran = cli.run("exec 'echo hi; (exit 5)'");
            assert_eq!((ran.code, &*ran.stdout), (5, "hi\n"), "{shell}");
            cli.ok("close");
        }
    }
}

#[test]
fn nothing_is_typed_that_would_spoil_a_person_s_shell() {
    let lab = Lab::new(Backend::Tmux);
    let (cli, decoy) = (lab.cli(), Decoy::running(&lab, "bash --norc"));
    decoy.0.shows("work", "bash");
    decoy.0.ok("pipe-pane -t work 'cat >/dev/null'");
    decoy.adopt(&cli);
    cli.fails("integrate", 2, "pipe-pane");
    decoy.0.ok("send-keys -t work 'echo half'");
    cli.ok("wait text half --timeout 40s");
    cli.fails("exec ls", 125, "half-typed");
    cli.fails("reply yes", 125, "at its prompt");
    assert!(cli.ok("screen").ends_with(" echo half\n"));
}

#[test]
fn adopting_what_is_not_there_is_an_error() {
    let lab = Lab::new(Backend::Tmux);
    let (cli, decoy) = (lab.cli(), Decoy::running(&lab, "cat -"));
    cli.fails(&format!("adopt --socket {:?} wor", decoy.0.socket), 3, "wor");
    cli.fails("adopt --socket no-socket work", 4, "no-socket");
    assert!(!lab.path("no-socket").exists() && names(&cli).is_empty());
}

#[test]
fn a_person_s_server_and_configuration_are_left_alone() {
    let lab = Lab::new(Backend::Tmux);
    lab.write(".tmux.conf", "set -g base-index 1\nnew-session -d -s configured\n");
    let (mut cli, decoy) = (lab.cli(), Decoy::running(&lab, "cat -"));
    cli.set("TMUX", format!("{},1,0", decoy.0.socket.display()));
    cli.set("TMUX_PANE", "%0");
    cli.set("TMUX_TMPDIR", lab.folder());
    let settings = decoy.0.settings();
    cli.ok("open -s work --hermetic");
    assert_eq!(cli.ok("exec -s work 'echo \"[$TMUX$TMUX_PANE]\"'"), "[]\n");
    assert_eq!(cli.ok("tmux list-windows -a -F '#S:#I'"), "work:0\n");
    cli.ok("tmux kill-session -t work");
    assert_eq!(decoy.0.settings(), settings);
}

#[test]
fn sessions_survive_a_killed_daemon() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open -s shell --hermetic");
    cli.ok(r#"exec -s shell 'A=kept; seq 3000; printf "\033[1;31m%0100d\033[m\n\033(0lqk\033(B 日本\n"'"#);
    cli.ok("open -s job -- sh -c 'read _; echo last words; exit 9'");
    cli.ok("open -s editor --hermetic -- vim -u NONE -N");
    cli.ok("type -s editor iunsaved");
    cli.ok("wait text -s editor unsaved --timeout 40s");
    cli.ok("wait idle -s editor --timeout 40s");
    let looks = ["-s shell --scrollback", "-s shell --format styled", "-s editor --format styled"];
    let look = || looks.map(|options| cli.ok(&format!("screen {options}")));
    let (before, tmux) = (look(), Tmux::hosting(&cli, "job"));
    let job = cli.json("status -s job")["pid"].as_u64().unwrap() as u32;

    kill(cli.daemon_pid());
    tmux.ok("send-keys -t job Enter");
    eventually("the job ends", || !is_running(job));
    assert_eq!(look(), before);
    let ran = cli.run("exec -s shell 'echo $A\n(exit 3)'");
    assert_eq!((ran.code, &*ran.stdout), (3, "kept\n"));
    assert_eq!(cli.json("wait exit -s job")["exit_code"], 9);
    assert!(cli.ok("screen -s job").contains("last words"));
}

#[test]
fn a_flood_goes_on_while_the_daemon_is_dead() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open -- sh -c 'until [ -e stop ]; do seq 5000; done; seq 200000; touch done'");
    cli.ok("wait output 4999 --timeout 40s");
    kill(cli.daemon_pid());
    lab.write("stop", "");
    eventually("it finishes", || lab.path("done").exists());
    cli.ok("wait text 200000 --timeout 40s");
}

#[test]
fn stopping_the_daemon_leaves_tmux_sessions_and_then_nothing() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let server = Tmux::hosting(&cli, "default").ok("display -p '#{pid}'").trim().parse().unwrap();
    cli.ok("daemon stop");
    assert_eq!(cli.ok("exec 'echo hi'"), "hi\n");
    cli.ok("close");
    cli.ok("daemon stop");
    eventually("the server ends", || !is_running(server));
}

#[test]
fn a_dead_server_is_reported_and_replaced() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open -s old --hermetic");
    kill(Tmux::hosting(&cli, "old").ok("display -p '#{pid}'").trim().parse().unwrap());
    eventually("it is lost", || cli.json("status -s old")["lost"].is_string());
    cli.fails("type -s old x", 4, "tmux server");
    cli.ok("open -s new --hermetic");
    cli.ok("close -s old");
    assert_eq!(cli.ok("exec -s new 'echo hi'"), "hi\n");
}

#[test]
fn a_server_that_dies_while_no_daemon_runs_is_reported() {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open -s old -- cat");
    cli.ok("tmux new-session -d -s raw");
    let server = Tmux::hosting(&cli, "old").ok("display -p '#{pid}'").trim().parse().unwrap();
    cli.ok("daemon stop");
    kill(server);
    assert_eq!(names(&cli), ["old", "raw"]);
    cli.fails("type -s old x", 4, "lost while no daemon ran");
    cli.ok("open -s old --hermetic");
    cli.ok("close -s raw");
    cli.ok("daemon stop");
    assert_eq!((names(&cli), cli.ok("exec -s old 'echo hi'")), (vec!["old".into()], "hi\n".into()));
}

#[test]
fn raw_commands_make_sessions_that_work_with_every_verb() {
    let lab = Lab::new(Backend::Tmux);
    let mut cli = lab.cli();
    cli.ok("daemon start");
    cli.set("MINE", "my value");
    cli.ok("tmux new-session -d -s dev");
    cli.ok("tmux \"new -d -s job 'echo $MINE; seq 5000; exit 3'\"");
    assert_eq!(names(&cli), ["dev", "job"]);
    assert_eq!(cli.ok("tmux list-sessions -F '#{session_name}'"), "dev\njob\n");
    assert_eq!(cli.json("wait exit -s job --timeout 40s")["exit_code"], 3);
    let numbers: String = (1..=5000).map(|number| format!("{number}\n")).collect();
    assert!(cli.ok("output -s job") == format!("my value\n{numbers}"));

    cli.ok("wait ready -s dev --timeout 40s");
    cli.ok("tmux \"send-keys -t dev 'echo $((6 * 7)) >answer; echo sa\\\"\\\"ved' Enter\"");
    cli.ok("wait text -s dev saved --timeout 40s");
    assert_eq!(cli.run("exec -s dev 'cat answer'").stdout, "42\n");

    cli.fails("tmux kill-session -t missing", 1, "missing");
    cli.fails("tmux kill-session -t dev ';' capturep -p", 2, "ttydrive screen");
    cli.fails("tmux kill-server", 2, "close --all");
    cli.fails("tmux -L other ls", 2, "-L");
    cli.ok("tmux kill-session -t dev");
    assert_eq!(names(&cli), ["job"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_person_can_attach_split_and_scroll_without_disturbing_us() -> Result<()> {
    let lab = Lab::new(Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open --hermetic --size 90x25");
    cli.ok("exec 'echo ours'");
    let (tmux, terminal) = (Tmux::hosting(&cli, "default"), Lab::new(Backend::Pty));
    let attach = ttydrive::command(attach_command(&cli, "default"));
    let person = terminal.prepare(attach).size(60, 18).open().await?;
    person.wait_text("ours", PATIENCE).await?;
    assert_eq!(cli.ok("exec 'stty size'"), "25 90\n");

    for change in
        ["split-window -t default cat -", "copy-mode -t default:.0", "kill-pane -t default:.1"]
    {
        tmux.ok(change);
        // tmux passes the size on to the terminal a moment after it has laid out the window.
        eventually(change, || cli.run("exec 'stty size'").stdout == "25 90\n");
        assert_eq!(tmux.ok("display -p -t default:.0 '#{pane_width}x#{pane_height}'"), "90x25\n");
    }
    cli.ok("close");
    person.wait_exit(PATIENCE).await?;
    Ok(())
}

#[test]
fn a_question_that_outlasts_a_restart_gives_its_commands_code() {
    let lab = Lab::new(ttydrive::Backend::Tmux);
    let cli = lab.cli();
    lab.write("ask.sh", "printf 'Deploy? '; read a; exit 5");
    for shell in ["bash", "zsh", "fish", "dash"] {
        cli.ok(&format!("open --hermetic --replace --shell {shell}"));
        assert_eq!(cli.run("exec 'sh ask.sh' --timeout 40s").code, 123);
        cli.ok("daemon stop");
        assert_eq!(cli.run("reply y --timeout 40s").code, 5, "{shell}");
    }
}

#[test]
fn a_command_and_half_typed_text_are_known_after_a_restart() {
    let lab = Lab::new(ttydrive::Backend::Tmux);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.run("exec --timeout 0s 'until [ -e go ]; do sleep 0.02; done; echo post; (exit 6)'");
    cli.ok("daemon stop");
    let stale = ["run/homes/of-a-lost-session", "run/tmux/panes/of-a-lost-pane"]
        .map(|it| cli.state.path().join(it));
    stale.iter().try_for_each(std::fs::create_dir).unwrap();
    cli.ok("daemon start");
    assert!(!stale.iter().any(|path| path.exists()));
    assert_eq!(cli.state.path().join("run/homes").read_dir().unwrap().count(), 1);
    lab.write("go", "");
    let collected = cli.json("wait ready --timeout 40s");
    let got = (&collected["output"], &collected["exit_code"], &collected["truncated"]);
    assert_eq!(got, (&"post\n".into(), &6.into(), &true.into()));

    cli.run("exec --timeout 0s 'until [ -e end ]; do sleep 0.02; done; touch ended; false'");
    let tmux = Tmux::hosting(&cli, "default");
    cli.ok("daemon stop");
    lab.write("end", "");
    let screen = || tmux.ok("capture-pane -p -t default");
    eventually("it ends unseen", || lab.path("ended").exists() && screen().trim().ends_with('$'));
    assert_eq!(cli.json("wait ready --timeout 40s")["code_unknown"], true);
    cli.fails("wait output never --since 0 --timeout 0s", 1, "output that went unseen");

    cli.ok("type 'echo x '");
    cli.ok("wait text '$ echo x' --timeout 40s");
    cli.ok("daemon stop");
    cli.fails("exec 'echo hi'", 125, "not typed");
}
