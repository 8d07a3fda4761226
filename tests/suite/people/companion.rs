use ttydrive::{Backend, Result};

use super::Desk;
use crate::lab::{Cli, Lab, Ran, eventually, kill};

/// A REPL that has no built-in pattern, and a prompt that counts.
const CALCULATOR: &str = r#"#!/usr/bin/perl
$| = 1;
for ($n = 1; print("calc[$n]: "), $_ = <STDIN>; $n++) { print eval, "\n" }
"#;

conformance!(a_prompt_is_taught_once, a_password_is_typed_unseen);

fn open_calculator(lab: &Lab, cli: &Cli) {
    cli.ok(&format!("open -s calc -- perl {:?}", lab.write("calc", CALCULATOR)));
    cli.ok("wait text -s calc 'calc[1]:' --timeout 40s");
}

fn open_companion(lab: &Lab, cli: &Cli) -> Desk {
    let desk = Desk::new(lab, cli, "80x24");
    desk.enter("ttydrive companion", "1 Sessions");
    await_companion(cli);
    desk
}

fn await_companion(cli: &Cli) {
    eventually("it attends", || cli.json("daemon status -v")["details"]["companion"] == true);
}

async fn a_prompt_is_taught_once(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    open_calculator(&lab, &cli);
    let desk = open_companion(&lab, &cli);
    let call = cli.spawn("exec -s calc --timeout 2m 6*7");
    desk.sees("needs you");
    desk.press("2", "Is this process ready?");
    desk.looks_like("queue-question");
    desk.press("y", "Learn this prompt");
    desk.looks_like("queue-learn");
    desk.press("x Enter", "does not match the prompt");
    desk.press("Backspace Enter", "Saved the pattern");
    assert_eq!(Ran::of(call).stdout, "42\n");
    desk.press("q", "$ ttydrive companion");
    assert_eq!(desk.finished()["exit_code"], 0);
    assert_eq!(cli.ok("exec -s calc 2**10"), "1024\n");
    Ok(())
}

async fn a_password_is_typed_unseen(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let desk = open_companion(&lab, &cli);
    cli.fails(r#"exec 'read -sp "Password: " p; echo "$p" > got; echo done'"#, 123, "password");
    desk.press("2", "default asks for a password");
    desk.press("Enter", "Password for default");
    desk.write("hunter2 q");
    desk.looks_like("queue-password");
    desk.press("Enter", "Sent the password");
    assert_eq!(cli.ok("wait ready --timeout 40s"), "done\n");
    assert_eq!(lab.read("got"), "hunter2 q\n");
    let seen = [cli.ok("output --raw"), cli.ok("daemon status -v"), desk.0.ok("output --raw")];
    assert!(!seen.concat().contains("hunter"));

    desk.0.ok("wait gone 'asks for a password' --timeout 40s");
    cli.fails("exec 'read -s; cat'", 123, "password");
    desk.sees("default asks for a password");
    desk.press("Enter", "Password for default");
    cli.fails("reply elsewhere", 123, "needs input");
    desk.enter("hunter2", "no longer asks");
    assert!(!cli.ok("output").contains("hunter"));
    Ok(())
}

#[test]
fn an_action_is_given_a_session_let_through_marked_busy_or_cancelled() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    open_calculator(&lab, &cli);
    cli.ok("open -s build --hermetic");
    let desk = open_companion(&lab, &cli);
    desk.press("2", "Nothing is waiting");
    for (key, cause) in [("b", "busy"), ("c", "cancelled")] {
        let call = cli.spawn("exec -s calc --timeout 2m 1");
        desk.sees("Is this process ready?");
        desk.0.ok(&format!("press {key}"));
        let ran = Ran::of(call);
        assert!(ran.code == 125 && ran.stderr.contains(cause), "{ran:?}");
        desk.0.ok("wait gone 'Is this process ready?' --timeout 40s");
    }
    let call = cli.spawn("exec --timeout 2m 6*7");
    desk.sees("Which session?");
    desk.press("Enter Down", "▸ calc");
    desk.looks_like("queue-session");
    desk.press("Enter", "Is this process ready?");
    desk.0.ok("press o");
    assert!(Ran::of(call).stdout.starts_with("42\n"));
    assert_eq!(cli.json("patterns list")["patterns"], serde_json::json!({}));
}

#[test]
fn sessions_are_previewed_attached_interrupted_and_closed() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = open_companion(&lab, &cli);
    desk.sees("No session is open");
    cli.ok("open -s build --hermetic");
    open_calculator(&lab, &cli);
    cli.ok("open -s job -- sh -c 'exit 3'");
    cli.ok(r#"exec -s build "printf '\e[32mok\e[m 日本\n'""#);
    desk.looks_like("sessions");
    desk.press("Enter", "build · Ctrl+] detaches");
    desk.enter("sleep 1000", "sleep 1000");
    desk.press("Ctrl+]", "… running       sleep");
    desk.press("i", "● ready");
    desk.press("x", "Close build?");
    desk.press("n Up x", "Close job?");
    desk.press("y", "Closed job");
    assert_eq!(cli.json("ls")["sessions"].as_array().unwrap().len(), 2);
    for size in ["2x1", "20x4", "5x30", "80x24"] {
        desk.0.ok(&format!("resize {size}"));
        desk.0.ok("press 3 a Ctrl+C 2 1");
        desk.0.ok("wait idle --timeout 40s");
    }
    desk.sees("enter attach");
}

#[test]
fn patterns_are_added_edited_and_deleted_with_a_live_match() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let taught = || cli.json("patterns list")["patterns"].to_string();
    open_calculator(&lab, &cli);
    let desk = open_companion(&lab, &cli);
    desk.sees("calc[1]:");
    desk.press("3 d", "cannot be changed");
    desk.press("a '('", "✗ unclosed group");
    desk.looks_like("patterns-error");
    desk.press("Backspace Enter", "▸ perl");
    desk.looks_like("patterns");
    assert_eq!(taught(), r#"{"perl":{"ready":["calc\\[\\d+\\]: "]}}"#);
    desk.press("e Ctrl+U 2 Up Space", "does not match");
    cli.ok("exec -s calc 1");
    desk.sees("✓ matches 'calc[2]: '");
    desk.press("Enter", "Saved");
    assert_eq!(taught(), r#"{"perl":{"busy":["2"]}}"#);
    desk.sees("busy       '2'");
    desk.press("d y", "Deleted");
    assert_eq!(taught(), "{}");
}

#[test]
fn it_reconnects_to_a_new_daemon_and_can_do_without_colour() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = Desk::new(&lab, &cli, "80x24");
    desk.enter("NO_COLOR=1 ttydrive companion", "No session is open");
    for stop in [&(|| drop(cli.ok("daemon stop --force"))) as &dyn Fn(), &|| kill(cli.daemon_pid())]
    {
        await_companion(&cli);
        stop();
        desk.sees("The daemon is not running");
        assert_eq!(cli.json("daemon status")["running"], false);
        cli.ok(r#"open --replace -- sh -c "printf '\033[31mback'; read x""#);
        desk.sees("back");
    }
    let styled = desk.0.ok("screen --format styled");
    assert!(styled.contains("inverse") && !styled.contains("fg="), "{styled}");
}

#[cfg(feature = "tmux")]
#[test]
fn a_pane_is_adopted_from_a_server_that_the_person_names() {
    let lab = Lab::new(Backend::Tmux);
    let (cli, decoy) = (lab.cli(), crate::tmux::Decoy::running(&lab, "sh -c 'echo theirs; cat'"));
    // With its pipe in use, the pane has to be polled.
    decoy.0.ok("pipe-pane -t work 'cat >/dev/null'");
    let desk = open_companion(&lab, &cli);
    desk.press("a Enter", "no server was named");
    desk.enter(decoy.0.socket.to_str().unwrap(), "work:0.0");
    desk.press("Enter", "Adopted the pane as work-0-0");
    desk.sees("theirs");
    decoy.0.ok("send-keys -t work live");
    desk.sees("live");
    desk.press("Enter", "detaches");
    desk.enter(" and attached", "live and attached");
}
