//! Questions where our own kernel cannot see who asks: what far shells report, and what a screen
//! shows by itself.

use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use ttydrive::{Backend, DecidedBy, Result, Session, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, eventually};
use crate::ssh::Sshd;

conformance!(
    far_questions_are_noticed,
    unmistakable_screens_count_without_marks,
    each_new_shell_is_integrated,
);
in_every_shell!(a_watcher_lives_only_while_a_command_runs, integrating_leaves_no_clutter);

/// A command that asks, whether for a secret, and what then ends it.
pub const QUESTIONS: [(&str, bool, &str); 7] = [
    ("read -p 'Name: '", false, "Ada"),
    (": > old; rm -i old", false, "y"),
    ("read -s", true, "hunter2"),
    ("python3 -c 'import getpass; getpass.getpass()'", true, "hunter2"),
    ("select it in one two; do break; done", false, "2"),
    ("seq 99 | less", false, "q"),
    ("nano", false, "\x18"),
];

/// Commands that are silent for longer than any question takes to be noticed.
pub const QUIET: [&str; 3] = [
    "printf 'Linking: '; sleep 0.8",
    "sh -c 'for it in gcc make; do printf \"checking for $it... \"; sleep 0.4; echo yes; done'",
    "python3 -c 'import select, socket; a, b = socket.socketpair(); \
     print(end=\"Downloading: \", flush=True); select.select([a], [], [], 0.8)'",
];

/// Python that makes its process the parent of the orphans below it.
const ADOPT_ORPHANS: &str = "import ctypes, os, sys\nctypes.CDLL(None).prctl(36, 1)\n";

pub async fn tells_questions_from_work(shell: &Session) -> Result<()> {
    for (command, secret, answer) in QUESTIONS {
        let asked = shell.exec(command, PATIENCE).await?;
        let why = shell.evidence();
        assert_eq!((asked.state, asked.secret), (State::NeedsInput, secret), "{command}\n{why}");
        let answered = shell.reply(answer, PATIENCE).await?;
        assert_eq!((answered.exit_code, answered.sent_secret), (Some(0), secret), "{answered:?}");
    }
    for command in QUIET {
        assert_eq!(shell.exec(command, PATIENCE).await?.exit_code, Some(0), "{command}");
    }
    Ok(())
}

async fn far_questions_are_noticed(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    tells_questions_from_work(&shell).await?;
    gives(&shell, "printf 'Go on? [y/N] '; sleep 0.8", "Go on? [y/N] ", 0).await?;
    gives(&shell, "stty -echo; printf 'Loading: '; sleep 0.8; stty echo", "Loading: ", 0).await?;
    // Its process is no job of the shell's.
    gives(&shell, "jobs; wait; echo \"[$!]\"", "[]\n", 0).await
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn as_another_user_over_a_slow_connection() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let mut sshd = Sshd::start(&lab);
    sshd.slow_down(Duration::from_millis(200));
    std::fs::set_permissions(lab.folder(), PermissionsExt::from_mode(0o777)).unwrap();
    let is_root = rustix::process::geteuid().is_root();
    let user = if is_root { "setpriv --reuid 65534 --regid 65534 --clear-groups" } else { "" };
    let shell = sshd.enter(&lab, &format!("{user} bash --norc")).await?;
    shell.integrate(PATIENCE).await?;
    tells_questions_from_work(&shell).await?;
    // Reports of the first wait are still on their way when it is answered.
    shell.exec("read -s; sleep 0.8", PATIENCE).await?;
    assert_eq!(shell.reply("", PATIENCE).await?.state, State::Ready);
    Ok(())
}

async fn unmistakable_screens_count_without_marks(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.enter(&lab, "bash --norc").await?;
    let ask = [("read -p 'Sure? [y/N] '", false, "y"), ("seq 99 | less -X", false, "q")];
    for (command, secret, answer) in ask.iter().chain(&QUESTIONS[3..]) {
        let asked = shell.exec(command, PATIENCE).await?;
        let got = (asked.state, asked.decided_by, asked.secret);
        assert_eq!(got, (State::NeedsInput, DecidedBy::Screen, *secret), "{command}");
        assert_eq!(shell.reply(answer, PATIENCE).await?.state, State::Ready, "{command}");
    }
    for command in QUIET {
        assert_eq!(shell.exec(command, PATIENCE).await?.state, State::Ready, "{command}");
    }
    assert!(!shell.screen().contains("133"));
    Ok(())
}

async fn each_new_shell_is_integrated(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    lab.write(".zshrc", "");
    let shell = lab.prepare(ttydrive::shell().integrate(true)).open().await?;
    let commands = ["exec bash --norc", &sshd.command("bash --norc"), "zsh", "PS1='$ ' exec dash"];
    for command in commands {
        assert_eq!(shell.exec(command, PATIENCE).await?.state, State::Ready, "{command}");
        gives(&shell, "echo hi; sh -c 'exit 3'", "hi\n", 3).await?;
        assert_eq!(shell.exec("head -1", PATIENCE).await?.state, State::NeedsInput);
        assert_eq!(shell.reply("x", PATIENCE).await?.exit_code, Some(0));
    }
    assert_eq!(shell.exec("exit 4", PATIENCE).await?.exit_code, Some(4));
    assert_eq!(shell.exec("exit 5", PATIENCE).await?.exit_code, Some(5));

    // What only looks like a prompt gets nothing from us.
    lab.write("pay.sh", "printf 'me@shop:~$ '; read -r sum; echo \"$sum\" > got");
    shell.exec(&sshd.command("sh pay.sh"), Duration::ZERO).await?;
    shell.wait_text("me@shop", PATIENCE).await?;
    shell.wait_ready(PATIENCE).await?;
    shell.type_text("7\r").await?;
    eventually("it is answered", || std::fs::read(lab.path("got")).is_ok_and(|it| !it.is_empty()));
    assert_eq!(lab.read("got"), "7\n");
    Ok(())
}

async fn a_watcher_lives_only_while_a_command_runs(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    lab.write(".zshrc", "");
    // Under a host that is slow to reap orphans, a watcher would rightly stay.
    let reaper = "os.spawnvp(os.P_NOWAIT, sys.argv[1], sys.argv[1:])\nwhile True: os.wait()";
    lab.write("init.py", format!("{ADOPT_ORPHANS}{reaper}"));
    let shell = sshd.enter(&lab, &format!("python3 init.py {} -i", lab.shell)).await?;
    shell.integrate(PATIENCE).await?;
    let pid = shell.exec("sh -c 'ps -o sid= $$'", PATIENCE).await?.output;
    let processes = || {
        let mut ps = std::process::Command::new("ps");
        let listed = ps.args(["-o", "state=", "--sid", pid.trim()]).output().unwrap().stdout;
        String::from_utf8(listed).unwrap().lines().filter(|state| *state != "Z").count()
    };
    // These may end before their watchers have had a turn.
    for _ in 0..20 {
        shell.exec("true", PATIENCE).await?;
    }
    assert_eq!(shell.exec("cat", PATIENCE).await?.state, State::NeedsInput);
    assert!(processes() > 3);
    shell.interrupt().await?;
    assert_eq!(shell.wait_ready(PATIENCE).await?.exit_code, Some(130));
    eventually("only the shell and its parent are left", || processes() == 2);

    assert_eq!(shell.exec("cat", PATIENCE).await?.state, State::NeedsInput);
    shell.signal("KILL".parse()?).await?;
    eventually("nothing is left", || processes() == 0);
    Ok(())
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn zombies_do_not_pile_up_where_nothing_reaps_them() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let sshd = Sshd::start(&lab);
    // Like the first process of many containers, this adopts orphans and never waits for them.
    lab.write("init.py", format!("{ADOPT_ORPHANS}os.system('exec bash --norc')"));
    let shell = sshd.enter(&lab, "python3 init.py").await?;
    shell.integrate(PATIENCE).await?;
    let orphans = async || {
        Ok::<_, ttydrive::Error>(shell.exec("ps -o pid= --ppid $PPID", PATIENCE).await?.output)
    };
    shell.exec("true", PATIENCE).await?;
    shell.exec("sleep 4.1", PATIENCE).await?;
    let before = orphans().await?;
    for _ in 0..3 {
        assert_eq!(shell.exec("head -1", PATIENCE).await?.state, State::NeedsInput);
        shell.reply("x", PATIENCE).await?;
    }
    assert_eq!(orphans().await?, before);
    Ok(())
}

async fn integrating_leaves_no_clutter(lab: Lab) -> Result<()> {
    let rc = match lab.shell {
        "bash" => {
            "HISTFILE=~/history HISTTIMEFORMAT=x PROMPT_COMMAND='history -a' PS1='top\\nfar$ '"
        }
        "zsh" => {
            "HISTFILE=~/history SAVEHIST=9 HISTSIZE=9 PS1=$'top\\nfar$ '; setopt share_history"
        }
        "fish" => "set fish_greeting; function fish_prompt; echo top; echo 'far$ '; end",
        _ => "PS1='top\nfar$ '",
    };
    lab.write(Lab::rc_file(lab.shell), rc);
    lab.write("history", "echo earlier\n");
    let sshd = Sshd::start(&lab);
    let shell = sshd.enter(&lab, &format!("env ENV=.shrc {} -i", lab.shell)).await?;
    let before = shell.screen().text();
    shell.integrate(PATIENCE).await?;
    assert_eq!(shell.screen().text(), before);
    if lab.shell != "dash" {
        let history = shell.exec("history | cat", PATIENCE).await?.output;
        assert!(
            !history.contains("133") && (history.contains("earlier") || lab.shell == "fish"),
            "{history}"
        );
    }
    shell.exec("exit", PATIENCE).await?;
    assert_eq!(lab.read("history"), "echo earlier\n");
    let of_fish = std::fs::read_to_string(lab.path(".local/share/fish/fish_history"));
    assert!(!of_fish.as_ref().is_ok_and(|it| it.contains("133")), "{of_fish:?}");
    Ok(())
}
