use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use ttydrive::Backend;

use crate::lab::{Lab, eventually, is_running};

/// An X server of this test's own.
struct Display {
    server: Child,
    name: String,
}

impl Display {
    fn start() -> Self {
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-extension", "GLX"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap();
        Self { server, name: format!(":{}", number.unwrap()) }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        _ = kill_process(Pid::from_child(&self.server), Signal::TERM);
        _ = self.server.wait();
    }
}

#[test]
fn xterm_shows_the_session_and_goes_with_it() {
    let (lab, display) = (Lab::new(Backend::Pty), Display::start());
    let mut cli = lab.cli();
    assert!(cli.ok("open -s a --window").ends_with("ttydrive attach -s a\n"));
    cli.set("DISPLAY", &display.name);
    cli.set("TERMINAL", "xterm -l -lf shown");
    cli.fails("window -s a --terminal-app no-such-terminal", 2, "cannot find");
    cli.fails("window -s a --terminal-app 'xterm -no-such-option'", 4, "-no-such-option");
    lab.write("a.tty", "open --window");
    cli.fails("run a.tty", 2, "script");

    assert_eq!(cli.json("open -s b --hermetic --window")["window"]["attached"], true);
    cli.ok("exec -s b 'echo $((6 * 7))!'");
    eventually("xterm is given it", || lab.read("shown").contains("42!"));
    let daemon = cli.daemon_pid().to_string();
    let found = Command::new("pgrep").args(["-x", "xterm", "-P", &daemon]).output().unwrap();
    let xterm = String::from_utf8(found.stdout).unwrap().trim().parse().unwrap();
    cli.ok("close -s b");
    eventually("the window closes", || !is_running(xterm));
}
