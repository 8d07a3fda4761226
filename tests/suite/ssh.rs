//! Shells behind real OpenSSH, where the kernel shows only the relay.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use ttydrive::{DecidedBy, ErrorKind, Result, Session, State};

use crate::exec::gives;
use crate::lab::{Lab, PATIENCE, eventually};
use crate::prompts::asking;

conformance!(
    only_a_prompt_counts,
    far_questions_get_their_answers,
    a_lost_connection_ends_the_far_marks
);
in_every_shell!(
    a_far_shell_is_exact,
    a_far_prompt_may_be_interrupted,
    output_is_no_end_and_a_reply_no_command
);

/// An sshd on a free loopback port. It is the test's child, and no session's.
pub struct Sshd {
    child: Child,
    options: String,
    port: u16,
}

impl Sshd {
    pub fn start(lab: &Lab) -> Self {
        let folder = lab.path("ssh");
        std::fs::create_dir(&folder).unwrap();
        for key in ["host", "user"] {
            let mut make = Command::new("ssh-keygen");
            let made = make.args(["-q", "-t", "ed25519", "-N", "", "-f"]).arg(folder.join(key));
            assert!(made.status().unwrap().success());
        }
        // As root, sshd wants this folder, which only its service would make.
        _ = std::fs::create_dir("/run/sshd");
        let folder = folder.display();
        // Another test may take the port between our finding it and sshd's binding it.
        loop {
            let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            let settings = format!(
                "ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile {folder}/pid\n\
                 AuthorizedKeysFile {folder}/user.pub\nStrictModes no\nPermitUserRC no\n\
                 PasswordAuthentication no\nKbdInteractiveAuthentication no\n\
                 KexAlgorithms curve25519-sha256\nSetEnv HOME={} LANG=C.UTF-8 PATH={}\n",
                lab.folder().display(),
                crate::lab::search_path(),
            );
            let mut sshd = Command::new("/usr/sbin/sshd");
            sshd.args(["-D", "-E", "/dev/null", "-f"]).arg(lab.write("ssh/config", settings));
            let mut child = sshd.stdin(Stdio::null()).spawn().unwrap();
            // It writes that file once it listens.
            eventually("sshd starts", || {
                lab.path("ssh/pid").exists() || child.try_wait().unwrap().is_some()
            });
            if child.try_wait().unwrap().is_none() {
                TcpStream::connect(("127.0.0.1", port)).unwrap();
                let options = format!(
                    "-F none -q -t -i {folder}/user -o IdentitiesOnly=yes -o BatchMode=yes \
                     -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null"
                );
                return Self { child, options, port };
            }
            assert!(TcpListener::bind(("127.0.0.1", port)).is_err(), "sshd does not start");
        }
    }

    /// From now on, each round trip to it takes `delay` longer.
    pub fn slow_down(&mut self, delay: Duration) {
        let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.port);
        self.port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            let (near, far) =
                (listener.accept().unwrap().0, TcpStream::connect(("127.0.0.1", port)).unwrap());
            forward(near.try_clone().unwrap(), far.try_clone().unwrap(), delay / 2);
            forward(far, near, delay / 2);
        });
    }

    /// The command that runs `command` on the far side, in the lab's folder.
    pub fn command(&self, command: &str) -> String {
        format!("ssh {} -p {} 127.0.0.1 'cd; exec {command}'", self.options, self.port)
    }

    /// Opens a session that is at the prompt of `command` on the far side, in the lab's folder.
    pub async fn enter(&self, lab: &Lab, command: &str) -> Result<Session> {
        lab.write(".local/share/fish/generated_completions/keep", "");
        lab.write(".cache/fish/generated_completions/keep", "");
        let session = lab.prepare(ttydrive::shell()).open().await?;
        let entered = session.exec(&self.command(command), PATIENCE).await?;
        assert_eq!(entered.state, State::Ready, "{entered:?}");
        Ok(session)
    }

    /// Like [`enter`](Self::enter), for the lab's shell, with marks.
    pub async fn integrated(&self, lab: &Lab) -> Result<Session> {
        if !lab.path(".zshrc").exists() {
            lab.write(".zshrc", "");
        }
        let session = self.enter(lab, &format!("env ENV=.shrc {} -i", lab.shell)).await?;
        assert_eq!(session.integrate(PATIENCE).await?, lab.shell);
        Ok(session)
    }
}

fn forward(mut from: TcpStream, mut to: TcpStream, delay: Duration) {
    let (sender, receiver) = std::sync::mpsc::channel();
    to.set_nodelay(true).unwrap();
    std::thread::spawn(move || {
        let mut buffer = [0; 16384];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            _ = sender.send((Instant::now() + delay, buffer[..length].to_vec()));
        }
    });
    std::thread::spawn(move || {
        for (due, bytes) in receiver {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            _ = to.write_all(&bytes);
        }
        _ = to.shutdown(Shutdown::Both);
    });
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

async fn only_a_prompt_counts(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.enter(&lab, "bash --norc").await?;
    let outcome = shell.exec("printf '$ '; sleep 0.5; echo far", PATIENCE).await?;
    assert_eq!((&*outcome.output, outcome.code_unknown), ("$ far\n", true));
    let unsure = shell.exec("read -p 'Name: '", Duration::from_millis(500)).await?;
    assert_eq!((unsure.state, unsure.decided_by), (State::Running, DecidedBy::Unknown));
    assert!(unsure.output.contains("Name:") || unsure.screen.is_some(), "{unsure:?}");
    assert_eq!(shell.reply("Ada", PATIENCE).await?.state, State::Ready);
    shell.exec("sleep 100", Duration::ZERO).await?;
    assert_eq!(shell.reply("touch ran", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    shell.interrupt().await?;
    shell.wait_ready(PATIENCE).await?;
    assert_eq!(shell.integrate(PATIENCE).await?, "bash");
    gives(&shell, "echo $REPLY; test -e ran", "Ada\n", 1).await
}

async fn a_far_prompt_may_be_interrupted(lab: Lab) -> Result<()> {
    lab.write("slow.sh", "if test -e slow; then rm slow; : > drawing; exec sleep 100; fi");
    let rc = match lab.shell {
        "bash" => "PROMPT_COMMAND='sh slow.sh'",
        "zsh" => "precmd() { sh slow.sh }",
        "fish" => "function fish_prompt; sh slow.sh; echo '$ '; end",
        _ => "PS1='$(sh slow.sh)$ '",
    };
    lab.write(Lab::rc_file(lab.shell), rc);
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    shell.exec("touch slow", Duration::ZERO).await?;
    eventually("the prompt is being drawn", || lab.path("drawing").exists());
    shell.interrupt().await?;
    gives(&shell, "echo back", "back\n", 0).await
}

async fn a_far_shell_is_exact(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    gives(&shell, "echo 'a!b\té'\necho c; sh -c 'exit 3'", "a!b\té\nc\n", 3).await?;
    assert!(shell.screen().contains("echo c; sh -c"), "{}", shell.screen());
    let long = "x".repeat(40_000);
    gives(&shell, &format!("echo {long} | wc -c"), "40001\n", 0).await?;

    // What is typed ahead on purpose still runs.
    shell.exec("mkfifo go; echo waiting; cat go", Duration::ZERO).await?;
    shell.wait_output("waiting", PATIENCE).await?;
    shell.type_text("echo ahead > typed\r").await?;
    shell.wait_text("> typed", PATIENCE).await?;
    lab.write("go", "");
    eventually("it runs", || lab.path("typed").exists());
    shell.wait_ready(PATIENCE).await?;
    assert_eq!(shell.exec("exit 7", PATIENCE).await?.exit_code, Some(7));
    gives(&shell, "echo near", "near\n", 0).await
}

async fn output_is_no_end_and_a_reply_no_command(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    gives(&shell, "printf 'Progress: ### '; sleep 0.5; false", "Progress: ### ", 1).await?;
    for read in ["read", "read -e"] {
        let ask = format!("bash -c '{read} -p \"Issue # \" n; exit $n'");
        assert_eq!(shell.exec(&ask, PATIENCE).await?.state, State::NeedsInput);
        assert_eq!(shell.exec("true", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
        let answered = shell.reply("5", PATIENCE).await?;
        assert_eq!(answered.exit_code, Some(5), "{read}: {answered:?}\n{}", shell.evidence());
    }

    gives(&shell, "mkfifo go", "", 0).await?;
    shell.exec("cat go", Duration::ZERO).await?;
    assert_eq!(shell.reply("touch ran", PATIENCE).await.unwrap_err().kind, ErrorKind::Refused);
    lab.write("go", "");
    shell.wait_ready(PATIENCE).await?;
    // This waits for the answer, and ends without reading it.
    let ask =
        "python3 -c 'import select; print(end=\"Name? \", flush=True); select.select([0], [], [])'";
    assert_eq!(shell.exec(ask, PATIENCE).await?.state, State::NeedsInput);
    assert_eq!(shell.reply("touch ran", PATIENCE).await?.unsent_chars, 9);
    gives(&shell, "test -e ran", "", 1).await?;

    let started = shell.exec("python3 -q", PATIENCE).await?;
    assert_eq!(started.state, State::Ready, "{started:?}\n{}", shell.evidence());
    let answered = shell.exec("6 * 7", PATIENCE).await?;
    assert_eq!(answered.output, "42\n", "{answered:?}\n{}", shell.evidence());
    assert_eq!(shell.exec("exit(4)", PATIENCE).await?.exit_code, Some(4));
    Ok(())
}

async fn far_questions_get_their_answers(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    let answer = async |command: &str, replies: [&str; 3]| -> Result<()> {
        let mut outcome = shell.exec(command, PATIENCE).await?;
        for text in replies {
            assert_eq!(outcome.state, State::NeedsInput, "{outcome:?}");
            outcome = shell.reply(text, PATIENCE).await?;
        }
        assert_eq!(outcome.exit_code, Some(0), "{outcome:?}");
        Ok(())
    };
    let ask = "read -n1 -p 'Sure? [y/N] ' a; sleep 1; read -p 'Town: ' b; read -sp 'Password: ' c";
    answer(&format!("{ask}; echo $a $b $c > got"), ["y", "Rome", "hunter2"]).await?;
    assert_eq!(lab.read("got"), "y Rome hunter2\n");

    lab.write("got", "");
    answer(&asking("node", "clack", "confirm filled menu"), ["no", "site", "Cherry"]).await?;
    assert_eq!(lab.read("got"), "false\nsite\nCherry\n");
    Ok(())
}

async fn a_lost_connection_ends_the_far_marks(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    shell.signal("KILL".parse()?).await?;
    shell.wait_text("Killed", PATIENCE).await?;
    shell.wait_ready(PATIENCE).await?;
    gives(&shell, "echo \"[$SSH_TTY]\"", "[]\n", 0).await
}
