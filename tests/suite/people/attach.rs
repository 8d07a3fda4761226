use rustix::process::{Pid, Signal, kill_process};
use ttydrive::{Backend, Result};

use super::Desk;
use crate::lab::{Lab, eventually, is_running, kill};

conformance!(it_shows_colours_and_passes_keys, keys_pastes_and_clicks_arrive_in_the_programs_modes);

async fn it_shows_colours_and_passes_keys(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic --size 40x6");
    cli.ok(r#"exec "printf '\e[1;31mred\e[m \e[44m日本\e[m\n'""#);
    let desk = Desk::new(&lab, &cli, "60x10");
    desk.enter("ttydrive attach", "red 日本");
    desk.enter("echo $((6 * 7))", "42");
    desk.looks_like("attach");
    desk.write("touch last-words\r\x1d");
    assert_eq!(desk.finished()["exit_code"], 0);
    eventually("keys before the detach key arrive", || lab.path("last-words").exists());
    assert_eq!(cli.json("status")["size"]["cols"], 40);
    Ok(())
}

async fn keys_pastes_and_clicks_arrive_in_the_programs_modes(lab: Lab) -> Result<()> {
    let expected = "\x1bOA\x03\x1b[200~a\x1db\x1b[201~\x1b[<0;3;21M\x1b[<0;3;21m";
    let modes = r"\033[?1;1000;1006;2004h\033[24H";
    let reader =
        format!("stty raw -echo; printf '{modes}reading'; head -c {} > got", expected.len());
    let cli = lab.cli();
    cli.ok(&format!("open -- sh {:?}", lab.write("reader", reader)));
    let desk = Desk::new(&lab, &cli, "80x5");
    desk.enter("ttydrive attach", "reading");
    desk.0.ok("press Up Ctrl+C");
    desk.write("\x1b[200~a\x1db\x1b[201~");
    desk.0.ok("mouse click 2,1");
    assert!(desk.finished()["output"].as_str().unwrap().contains("default exited with code 0"));
    assert_eq!(lab.read("got"), expected);
    Ok(())
}

#[test]
fn a_small_terminal_follows_the_cursor_and_read_only_sends_nothing() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let desk = Desk::new(&lab, &cli, "60x5");
    desk.enter("ttydrive attach --read-only", "part of 80x24");
    cli.ok("exec 'seq 40'");
    desk.looks_like("attach-small");
    desk.0.ok("resize 80x24");
    desk.sees("19\n20\n21");
    desk.write("touch typed\rq");
    desk.finished();
    cli.ok("exec 'test ! -e typed'");
}

#[test]
fn a_password_that_a_person_types_stays_out_of_a_trace() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok("trace start t.html");
    cli.run(r#"exec 'read -sp "Password: " p; echo "got $p"'"#);
    let desk = Desk::new(&lab, &cli, "80x24");
    desk.enter("ttydrive attach", "Password");
    desk.0.ok("press s w o r f Backspace d f i s h");
    desk.press("Enter", "got swordfish");
    cli.ok("trace stop");
    let trace = lab.read("t.html");
    assert!(trace.contains("got ") && !trace.contains("swordfish"));
}

#[test]
fn the_programs_own_sequences_never_reach_the_persons_terminal() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    let desk = Desk::new(&lab, &cli, "80x24");
    desk.enter("ttydrive attach", "detaches");
    cli.ok(r#"exec "printf '\e]52;c;QQ==\a\e[6n'; read -sd R; echo answered\$((1))""#);
    desk.sees("answered1");
    let raw = desk.0.ok("output --raw");
    assert!(!raw.contains("\x1b]52") && !raw.contains("\x1b[6n"));
    assert_eq!(cli.ok("exec 'echo no second answer'"), "no second answer\n");
}

#[test]
fn the_terminal_is_restored_however_it_ends() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let desk = Desk::new(&lab, &cli, "80x24");
    let settings = desk.0.ok("exec 'stty -g'");
    let pid = || lab.read("pid").trim().parse::<i32>().unwrap();
    let signal = |signal| kill_process(Pid::from_raw(pid()).unwrap(), signal).unwrap();
    let start = || {
        cli.ok(r#"open --replace -- sh -c "printf '\033[?1;1003h\033[?25lready'; read x""#);
        desk.0.ok("exec clear");
        desk.enter("sh -c 'echo $$ > pid; exec ttydrive attach --detach-key C-q'", "ready");
    };
    let endings: [(&dyn Fn(), i32); 7] = [
        (&|| drop(desk.0.ok("press Ctrl+Q")), 0),
        (&|| drop(cli.ok("press Enter")), 0),
        (&|| drop(cli.ok("close")), 0),
        (&|| signal(Signal::TERM), 143),
        (&|| signal(Signal::HUP), 129),
        (&|| signal(Signal::INT), 130),
        (&|| kill(cli.daemon_pid()), 4),
    ];
    for (end, code) in endings {
        start();
        end();
        assert_eq!(desk.finished()["exit_code"], code);
        let screen = desk.0.json("screen");
        assert!(screen["alternate"] == false && screen["cursor"]["visible"] == true, "{screen}");
        desk.0.fails("mouse click 1,1", 2, "does not listen");
        assert_eq!(desk.0.ok("exec 'stty -g'"), settings);
    }
    cli.fails("attach -s nobody", 3, "no session named nobody");
    start();
    cli.fails("attach", 2, "needs a terminal");
    desk.0.ok("close");
    eventually("it goes with its terminal", || !is_running(pid() as u32));
}

#[test]
fn a_program_that_does_not_read_cannot_hold_the_person() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -- sh -c 'stty raw -echo; echo deaf; sleep 1000'");
    let desk = Desk::new(&lab, &cli, "80x24");
    desk.enter("ttydrive attach", "deaf");
    desk.write(&"x".repeat(200_000));
    desk.press("Ctrl+]", "detached from default");
}
