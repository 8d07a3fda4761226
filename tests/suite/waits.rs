//! Waits that go by a command or an input: for its text, its question and its end.

use std::time::Duration;

use ttydrive::operation::Reaction;
use ttydrive::operations::{Press, Type};
use ttydrive::{Backend, ErrorKind, Needle, Result, State};

use crate::lab::{Lab, PATIENCE};
use crate::ssh::Sshd;

in_every_shell!(a_command_returns_at_its_text, a_wait_ends_with_its_command);
conformance!(
    a_wait_outlasts_what_was_not_its_command,
    a_far_failure_ends_a_wait,
    a_reply_or_a_statement_returns_at_its_text,
    a_job_that_prints_nothing_times_out,
    a_job_is_told_from_older_ones_and_from_notices,
    a_text_that_a_key_removes_is_not_found,
    a_log_is_followed,
    a_question_is_waited_for,
    only_a_new_text_is_a_reaction,
);

/// A command that goes on once the file `go` is there.
const GATE: &str = "sh -c 'until [ -e go ]; do sleep 0.02; done'";

#[track_caller]
fn ended_with<T: std::fmt::Debug>(waited: Result<T>, code: i32) {
    let error = waited.unwrap_err();
    assert!(error.kind == ErrorKind::Unmet, "{error:?}");
    assert!(error.message.contains(&format!("code {code}")), "{error:?}");
}

async fn a_command_returns_at_its_text(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    // One process, since dash loses a Ctrl+C that comes just as it starts another.
    let server = r#"perl -le 'open F, ">x"; print "listening"; sleep 600'"#;
    let up = shell.exec_until(server, "listening", PATIENCE).await?;
    assert_eq!((up.found, up.state, &*up.output), (Some(true), State::Running, "listening\n"));
    assert!(lab.path("x").exists());
    shell.interrupt().await?;
    shell.wait_ready(PATIENCE).await?;
    let failed = shell.exec_until("sh -c 'exit 3' listening", "listening", PATIENCE).await?;
    assert_eq!((failed.found, failed.exit_code), (Some(false), Some(3)));
    assert_eq!(shell.exec_until("true", "$", PATIENCE).await?.found, Some(false));
    let wiped = shell.exec_until(r"printf '5%s\r100\n' 0", Needle::regex("^5.$")?, PATIENCE);
    assert_eq!(wiped.await?.found, Some(true));
    Ok(())
}

#[test]
fn fish_is_heard_when_it_refuses_to_exit() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic --shell fish");
    cli.ok("exec 'sleep 600 &'");
    assert!(cli.json("exec exit")["output"].as_str().unwrap().contains("still jobs active"));
    assert_eq!(cli.json("exec exit")["state"], "exited");
}

#[test]
fn a_command_that_a_close_cuts_short_is_said_to_have_started() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let running = cli.spawn("exec 'echo $((6 * 7)); sleep 600'");
    cli.ok("wait output 42 --since 0");
    cli.ok("close");
    assert!(crate::lab::Ran::of(running).stderr.contains("may have run, but"));
}

async fn a_wait_ends_with_its_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.exec("sh -c 'exit 3'", PATIENCE).await?;
    ended_with(shell.wait_output("listening", PATIENCE).await, 3);
    ended_with(shell.wait_text("listening", PATIENCE).await, 3);
    shell.type_text("sh -c 'sleep 0.1; exit 4'\n").await?;
    shell.wait_text("sleep", PATIENCE).await?;
    ended_with(shell.wait_gone("sleep", PATIENCE).await, 4);
    shell.exec_until(&format!("echo up; {GATE}"), "up", PATIENCE).await?;
    lab.write("go", "");
    ended_with(shell.wait_output("listening", PATIENCE).await, 0);
    Ok(())
}

async fn a_wait_outlasts_what_was_not_its_command(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let (late, brief) = ("sleep 0.3; echo la''te", Duration::from_millis(100));
    for job in ["({late}) &", "( ({late}) & );", "setsid -f sh -c \"{late}\";"] {
        shell.exec(&format!("{} false", job.replace("{late}", late)), PATIENCE).await?;
        shell.wait_output("late", PATIENCE).await?;
    }
    shell.type_text(&format!("false\n{late}\n")).await?;
    shell.wait_output("late", PATIENCE).await?;

    shell.exec("true", PATIENCE).await?;
    let later_caller = async {
        assert_eq!(shell.wait_output("late", brief).await.unwrap_err().kind, ErrorKind::Timeout);
        shell.exec("false", PATIENCE).await?;
        shell.exec(late, PATIENCE).await
    };
    tokio::try_join!(shell.wait_output("late", PATIENCE), later_caller)?;
    shell.exec("false", PATIENCE).await?;
    let from_now = shell.wait_output_since("late", shell.offset(), brief).await;
    assert_eq!(from_now.unwrap_err().kind, ErrorKind::Timeout);
    Ok(())
}

async fn a_far_failure_ends_a_wait(lab: Lab) -> Result<()> {
    let sshd = Sshd::start(&lab);
    let shell = sshd.integrated(&lab).await?;
    shell.exec("(exit 3)", PATIENCE).await?;
    ended_with(shell.wait_output("listening", PATIENCE).await, 3);
    shell.type_text("(sleep 0.3; echo la''te) &\n").await?;
    shell.wait_output("late", PATIENCE).await.map(drop)
}

async fn a_job_that_prints_nothing_times_out(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert!(
        shell.exec_until("(sleep 0.1; echo u''p) & echo $!", "up", PATIENCE).await?.found.unwrap()
    );
    let dead = shell.exec_until("(sleep 0.2; echo no''pe; exit 2) &", "up", PATIENCE).await?;
    assert!(dead.exit_code.is_none() && dead.output.ends_with("\nnope\n"), "{dead:?}");
    let late = shell.exec_until("sleep 600 &", "up", std::time::Duration::from_secs(2)).await;
    assert!(late.map_or_else(|it| it.kind == ErrorKind::Timeout, |it| it.state == State::Running));
    assert_eq!(shell.exec_until("echo '&' >&2 && true", "up", PATIENCE).await?.found, Some(false));
    Ok(())
}

async fn a_job_is_told_from_older_ones_and_from_notices(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    for shell in ["bash", "zsh", "dash"] {
        cli.ok(&format!("open --hermetic --replace --shell {shell}"));
        let started = cli.json(r#"exec --until up 'sh -c "echo u\p; sleep 600" &'"#);
        assert_eq!((&started["state"], &started["found"]), (&"ready".into(), &true.into()));
        for _ in 0..2 {
            let failing = r#"exec --until up 'sh -c "sleep 0.1; false && echo up" &'"#;
            cli.fails(failing, 121, "without printing");
        }
    }
    Ok(())
}

async fn a_text_that_a_key_removes_is_not_found(lab: Lab) -> Result<()> {
    let script = "input('alpha'); sum(range(10**6)); print('\\x1bcbeta'); input()";
    let app = lab.run(&["python3", "-c", script]).await?;
    app.wait_text("alpha", PATIENCE).await?;
    app.press("Enter").await?;
    let text = ttydrive::Needle::regex("alpha|beta")?;
    assert_eq!(app.wait_text(text, PATIENCE).await?.text, "beta");

    // nano first redraws its title, and only then the text.
    lab.write("lines.txt", String::from_iter((10..40).map(|number| format!("line{number}\n"))));
    let nano = lab.run(&["nano", "--ignorercfiles", "lines.txt"]).await?;
    nano.wait_text("line10", PATIENCE).await?;
    for number in 11..20 {
        nano.press("Ctrl+K").await?;
        let first = nano.wait_text(ttydrive::Needle::regex(r"line\d\d")?, PATIENCE).await?;
        assert_eq!(first.text, format!("line{number}"));
    }
    Ok(())
}

async fn a_reply_or_a_statement_returns_at_its_text(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let ask = "read -p 'Port: ' p; touch x; echo on $p; sleep 600";
    let asked = shell.exec_until(ask, "on 80", PATIENCE).await?;
    assert_eq!((asked.found, asked.state), (Some(false), State::NeedsInput));
    let up = shell.reply_until("80", "80", PATIENCE * 10);
    let up = tokio::time::timeout(PATIENCE, up).await.expect("it returns at the text")?;
    assert!(up.found == Some(true) && up.output == "on 80\n" && lab.path("x").exists(), "{up:?}");

    let python = lab.run(&["python3"]).await?;
    assert_eq!(python.exec_until("x = 'up'", "up", PATIENCE).await?.found, Some(false));
    let up = python.exec_until("import time\nprint(x); time.sleep(600)", "up", PATIENCE).await?;
    assert_eq!((up.found, up.state), (Some(true), State::Running));
    Ok(())
}

async fn a_log_is_followed(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    let mut since = shell.type_text("seq -f 'GET %g' 30000; false\n").await?.offset;
    let first = shell.wait_output_since("GET", since, PATIENCE).await?;
    assert!(first.output.ends_with("\nGET 1\n"), "{first:?}");
    since = first.offset;
    for (from, to) in [(2, 3), (4, 25_000), (25_001, 25_001)] {
        let found = shell.wait_output_since(Needle::regex(&format!(" {to}$"))?, since, PATIENCE);
        let found = found.await?;
        assert!(found.output == String::from_iter((from..=to).map(|it| format!("GET {it}\n"))));
        since = found.offset;
    }
    ended_with(shell.wait_output_since("GET 5\n", since, PATIENCE).await, 1);
    let beyond = shell.wait_output_since("GET", u64::MAX, PATIENCE).await;
    assert_eq!(beyond.unwrap_err().kind, ErrorKind::Usage);

    let server = "echo up; read; echo GET; echo last";
    since = shell.exec_until(server, "up", PATIENCE).await?.next_offset;
    shell.press("Enter").await?;
    shell.wait_output_since("GET", since, PATIENCE).await?;
    assert_eq!(shell.wait_ready(PATIENCE).await?.output, "last\n");
    Ok(())
}

async fn a_question_is_waited_for(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    assert_eq!(shell.wait_input(PATIENCE).await.unwrap_err().kind, ErrorKind::Unmet);
    shell.type_text("sleep 0.1; read -p 'Name: '; (exit 5)\n").await?;
    for _ in 0..2 {
        assert_eq!(shell.wait_input(PATIENCE).await?.state, State::NeedsInput);
    }
    shell.type_text("Ada\n").await?;
    ended_with(shell.wait_input(PATIENCE).await, 5);
    Ok(())
}

async fn only_a_new_text_is_a_reaction(lab: Lab) -> Result<()> {
    // curses sends only the cell that changes, and Ctrl+L has it paint the old text again.
    lab.write(
        "count.py",
        "import curses, time\n\
         def main(window):\n\
         \x20for count in range(9):\n\
         \x20 window.addstr(0, 0, f'Count: {count}'); window.getch()\n\
         \x20 window.redrawwin(); window.refresh(); time.sleep(0.2)\n\
         curses.wrapper(main)\n",
    );
    let counter = lab.run(&["python3", "count.py"]).await?;
    counter.wait_text("Count: 0", PATIENCE).await?;
    for expected in ["Count: 1", "Count: 2"] {
        let then = Reaction::until(Needle::regex(r"Count: \d")?).within(PATIENCE);
        let pressed = Press { keys: vec!["Ctrl+L".parse()?], then, ..Press::default() };
        let reacted = counter.perform(pressed).await?;
        assert_eq!(reacted.found.as_deref(), Some(expected));
        assert_eq!(reacted.screen.as_deref(), Some(expected));
    }
    let shell = lab.shell().await?;
    shell.exec("sleep 0.2; echo DONE >> runs; echo DONE", PATIENCE).await?;
    shell.type_text("sleep 0.2; echo DONE >> runs; echo DONE\n").await?;
    shell.wait_ready(PATIENCE).await?;
    let (keys, then) = (vec!["Up".parse()?, "Enter".parse()?], Reaction::until("DONE"));
    shell.perform(Press { keys, then: then.within(PATIENCE), ..Press::default() }).await?;
    assert_eq!(lab.read("runs").lines().count(), 3);

    let vim = lab.run(&["vim", "-u", "NONE", "a"]).await?;
    vim.wait_input(PATIENCE).await?;
    for file in ["1", "2"] {
        let text = format!(":sleep 200m | call writefile([], '{file}') | echo 'DO' . 'NE'");
        let then = Reaction::until("DONE").within(PATIENCE);
        let typed = Type { text, enter: true, then, pace: None };
        vim.perform(typed).await?;
        assert!(lab.path(file).exists());
    }
    Ok(())
}

#[test]
fn the_command_line_and_scripts_wait_too() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.fails("exec '(exit 3)' --until up", 121, "code 3");
    cli.fails("wait output up", 1, "code 3");
    cli.fails("exec true --regex", 125, "--until");
    let up =
        cli.json(&format!("exec \"echo up 1; {GATE}; echo a; echo b\" --until 'up .' --regex"));
    lab.write("go", "");
    assert_eq!(cli.ok(&format!("wait output b --since {}", up["next_offset"])), "a\nb\n");
    cli.run("exec 'dialog --yesno Sure? 6 20'");
    assert!(cli.ok("press Right --screen").contains("Sure?"));
    cli.fails("mouse click --text '< No' --until never", 1, "code 1");
    assert!(cli.ok("paste 'echo hi' --screen").ends_with("$ echo hi\n"));
    assert!(cli.ok("type --enter '' --until hi").contains("\nhi\n"));
    lab.write("a.tty", "open --hermetic\n! exec true --until x\nexec 'echo x; cat' --until x\n");
    cli.ok("run a.tty");
    let job = "sh -c 'sleep 0.1; echo ser$0' ving &";
    assert!(
        cli.ok(&format!("exec \"{}\" --until serving", job.replace('$', "\\$")))
            .contains("serving\n")
    );
    cli.fails("exec 'sleep 0.1 &' --until serving", 121, "without printing");
}

#[test]
fn hints_are_plain_and_work() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.run("exec 'vim -u NONE'");
    let said = cli.run("wait ready --timeout 1s").stderr;
    assert!(said.contains("vim is waiting for input") && said.contains("`press`"), "{said}");
    for line in ["mouse click --text OK --nht 2", "wait text OK --nht 2", "screen --nht"] {
        let said = cli.run(line).stderr;
        assert!(said.contains("--help") && !said.contains("-- "), "{said}");
    }
    cli.fails("type --nht", 2, "put -- before it");
    lab.write("a.tty", "open -- true\nwait text never\n");
    let said = cli.run("test a.tty");
    let said = said.stdout + &said.stderr;
    assert!(said.contains("code 0") && !said.contains("`close`"), "{said}");
}
