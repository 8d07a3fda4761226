use ttydrive::Backend;

use super::Desk;
use crate::lab::{Cli, Lab, eventually};

/// A REPL that has opened the session `work`.
fn start(lab: &Lab, cli: &Cli) -> Desk {
    let desk = Desk::new(lab, cli, "80x24");
    desk.enter("ttydrive repl", "default> ");
    desk.enter("open -s work --hermetic", "work> ");
    desk
}

/// Types a line, and waits for `text` and the next prompt.
#[track_caller]
fn run(desk: &Desk, line: &str, text: &str) {
    desk.enter(line, text);
    desk.0.ok("wait output 'work> ' --timeout 40s");
}

fn history(cli: &Cli) -> String {
    std::fs::read_to_string(cli.state.path().join("history")).unwrap()
}

#[test]
fn what_was_done_is_saved_as_a_script_that_passes() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = start(&lab, &cli);
    run(&desk, "exec 'echo $((6 * 7))'", "42");
    run(&desk, "exec false", "exit code 1");
    run(&desk, "press Entr", "Enter");
    run(&desk, "exec 'read -p \"Name? \" n; echo hi $n'", "needs input");
    run(&desk, "reply Ada", "hi Ada");
    run(&desk, "save done.tty", "saved 5 lines");
    run(&desk, "save done.tty", "exists");
    desk.write("wa\tte\t--ti\t1s -s w\t");
    desk.looks_like("repl");
    assert_eq!(cli.ok("run done.tty"), "42\nName? hi Ada\n");
    assert!(lab.read("done.tty").contains("\n! exec -s work false\n"));

    desk.0.ok("press Ctrl+U Ctrl+D");
    assert_eq!(desk.finished()["exit_code"], 0);
    desk.0.ok("exec clear");
    desk.enter("ttydrive repl", "default> ");
    desk.press("Up Up", "default> reply Ada");
}

#[test]
fn a_password_is_kept_out_of_the_history_and_the_script() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = start(&lab, &cli);
    run(&desk, "exec 'for n in 1 2 3; do read -s p; echo \"$p\" >> got; done'", "password");
    for line in
        ["hunter0", "exec hunter0", "reply hunter'0", "reply hunter1", "type --enter hunter2"]
    {
        run(&desk, line, line);
    }
    desk.enter("reply -", "text (hidden): ");
    run(&desk, "hunter3", "hidden");
    run(&desk, "save done.tty", "saved");
    eventually("all three arrive", || lab.read("got") == "hunter1\nhunter2\nhunter3\n");
    assert!(!desk.0.ok("output").contains("hunter3"));
    let kept = history(&cli) + &lab.read("done.tty");
    assert!(kept.contains("A password was typed") && !kept.contains("hunter"), "{kept}");
}

#[test]
fn ctrl_c_stops_the_wait_and_attach_comes_back_to_the_prompt() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = start(&lab, &cli);
    desk.write("exec --timeout 9m 'sleep 1000'\r");
    eventually("it runs", || cli.json("status -s work")["foreground"] == "sleep");
    desk.press("Ctrl+C", "stopped waiting");
    desk.0.ok("wait output 'work> ' --timeout 40s");
    desk.enter("attach", "work · Ctrl+] detaches");
    desk.press("Ctrl+C Ctrl+]", "detached from work\nwork> ");
    assert_eq!(cli.json("wait ready -s work --timeout 40s")["exit_code"], 130);
}

#[test]
fn it_reads_lines_from_a_pipe() {
    let lab = Lab::new(Backend::Pty);
    let lines = "use a\r\nopen --window\n\n# a comment\nttydrive EXEC\t'echo hi'\nls\nsave a.tty\n\
                 exec '(exit 3)'\n";
    let ran = lab.cli().run_with_input("repl", lines.as_bytes());
    assert!(ran.code == 3 && ran.stdout.contains("\nhi\n"), "{ran:?}");
    let script = "# A script cannot do this: open --window\nopen -s a # It was open already.\n\
                  EXEC -s a 'echo hi'\nls\n";
    assert_eq!(lab.read("a.tty"), script);
}
