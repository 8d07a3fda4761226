//! A test whose program dies.

use super::runner::lab;
use crate::lab::repository;
use crate::prompts::own_program;

const TEXTUAL: &str = "
from textual.app import App
from textual.widgets import Label
class Broken(App):
    def compose(self): yield Label('ready')
    def key_x(self): {}['planted']
Broken().run()";

#[test]
fn a_death_after_the_last_input_fails_the_test_and_is_never_recorded() {
    let (node, python) = (own_program("node"), repository().join("target/python/bin/python"));
    let (node, python) = (node.display(), python.display());
    let lab = lab(&[("broken.py", TEXTUAL)]);
    let cli = lab.cli();
    for (program, how, cause) in [
        ("sh -c 'echo ready; read x; kill -SEGV $$'", "by SIGSEGV (code 139)", ""),
        ("sh -c 'echo ready; read x; echo no disk; exit 3'", "exited with code 3", "no disk"),
        (r#"python3 -c 'input("ready"); 1/0'"#, "a traceback (code 1)", "ZeroDivisionError"),
        (r#"ruby -e 'puts "ready"; gets; nil.planted'"#, "a traceback (code 1)", "planted"),
        (
            &format!(r#"{node} -e 'console.log("ready"); process.stdin.on("data", () => null.a)'"#),
            "a traceback (code 1)",
            "TypeError",
        ),
        // Textual reports its crash, and then exits as if all were well.
        (&format!("{python} broken.py"), "a traceback (code 0)", "KeyError: 'planted'"),
    ] {
        let input = if program.ends_with(".py") { "type x" } else { "type --enter x" };
        for last in ["", "snapshot a.txt"] {
            lab.write(
                "a.tty",
                format!("open -- {program}\nwait text ready --timeout 40s\n{input}\n{last}"),
            );
            let error = &cli.json("test --update")["tests"][0]["failure"]["error"];
            let message = error["message"].as_str().unwrap_or_default();
            assert!(message.contains(how) && message.contains(cause), "{program}: {error}");
            assert!(!lab.path("a.txt").exists());
        }
    }
}

#[test]
fn no_line_hides_a_death_but_one_that_waits_for_it() {
    let dies = "open -- sh -c 'echo ready; read x; kill -ABRT $$'\nwait text ready\npress Enter";
    let typed = "open\ntype --enter \"sh -c 'echo re\\\"\\\"ady; read x; kill -ABRT \\$\\$'\"\n\
                 wait text ready\npress Enter";
    let survives = "open -- python3 -q\nwait text >>>\ntype --enter 1/0\nwait text ZeroDivision";
    let failing = [
        format!("{dies}\nclose"),
        format!("{dies}\nclose --all"),
        format!("{dies}\nopen --replace -- true\nwait exit"),
        format!("{dies}\n! wait text never"),
        format!("{dies}\nopen -s other -- true\nwait -s other exit"),
        typed.to_owned(),
        format!("{typed}\nexec true"),
    ];
    let passing = [
        format!("{dies}\nwait exit"),
        format!("{dies}\nsnapshot died.txt\nwait exit\nexpect code 134"),
        format!("{typed}\nwait ready\nexpect code 134\ntype x"),
        format!("{survives}\npress Ctrl+D"),
        "open -- cat\npress Ctrl+C".to_owned(),
        "open -- cat\nsignal TERM".to_owned(),
        "open\ntype --enter false\npress Ctrl+D".to_owned(),
        "open\n! exec 'sh -c \"kill -SEGV \\$\\$\"'\npress Enter".to_owned(),
    ];
    let lab = lab(&[]);
    for (group, scripts) in [("failing", &failing[..]), ("passing", &passing)] {
        for (index, script) in scripts.iter().enumerate() {
            lab.write(&format!("{group}/{index}.tty"), script);
        }
    }
    let cli = lab.cli();
    cli.ok("test passing --update");
    for test in cli.json("test failing")["tests"].as_array().unwrap() {
        assert!(test["failure"].to_string().contains("died by SIGABRT"), "{test}");
    }
    cli.fails("run failing/0.tty", 1, "died by SIGABRT");
    lab.write("plain.tty", "open -- false");
    cli.ok("run plain.tty");
}
