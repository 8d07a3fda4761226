//! `expect` on the title, the bell, the clipboard, the cursor, links and counts.

use std::time::Duration;

use ttydrive::{Backend, ErrorKind, Position, Result};

use crate::lab::{Lab, PATIENCE};

conformance!(
    neovim_s_title_cursor_clipboard_and_bell,
    the_screen_from_before_a_key_decides_nothing,
    a_typed_command_is_the_last_command,
    a_result_from_before_a_key_decides_nothing,
    a_late_reaction_to_escape_is_waited_for
);

async fn a_result_from_before_a_key_decides_nothing(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    lab.write("ask.sh", "printf 'Name: '; read name || echo Aborted; exit 3");
    for start in [
        ["open --replace -- sh ask.sh", "wait input"],
        ["open --replace --hermetic", "exec 'sh ask.sh'"],
    ] {
        start.into_iter().for_each(|line| _ = cli.run(line));
        cli.ok("press Ctrl+D");
        cli.ok("expect output 'Name: Aborted'");
        cli.ok("expect code 3");
    }
    Ok(())
}

async fn a_late_reaction_to_escape_is_waited_for(lab: Lab) -> Result<()> {
    let program = "import curses\ndef run(it):\n it.addstr('start'); it.getch(); it.addstr(' menu'); it.getch()\ncurses.wrapper(run)";
    let app = lab.run(&["python3", "-c", program]).await?;
    app.wait_text("start", PATIENCE).await?;
    app.press("Escape").await?;
    let absent = app.get_by_text("menu").timeout(Duration::from_secs(2)).expect_count(0).await;
    assert!(absent.unwrap_err().message.contains("has 1 match"));
    Ok(())
}

async fn a_typed_command_is_the_last_command(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let command = r#"type "sh -c 'sleep 0.1; echo second; exit 3'" --enter"#;
    for shell in ["bash", "zsh", "fish", "dash"] {
        cli.ok(&format!("open --hermetic --replace --shell {shell}"));
        for (before, after) in [
            ("status", "status"),
            ("exec 'echo first'", "press Enter"),
            ("exec 'echo first'", "resize 90x24"),
        ] {
            [before, command, after].into_iter().for_each(|line| _ = cli.ok(line));
            cli.fails("expect code 0", 1, "the exit code is 3");
            cli.ok("expect output second --exact");
        }
        cli.run("exec --timeout 10ms 'sleep 0.5'");
        cli.ok(command);
        cli.ok("expect code 3");
        cli.ok("exec 'echo first'");
        cli.ok("type 'echo la\"\"st; exit 6' --enter");
        cli.ok("expect output last");
        cli.fails("expect output first", 1, "has no");
        cli.ok("expect code 6");
    }
    Ok(())
}

async fn neovim_s_title_cursor_clipboard_and_bell(lab: Lab) -> Result<()> {
    lab.write("notes.txt", "one two\nthree\n");
    let nvim = lab.run(&["nvim", "--clean", "--cmd", "set title belloff=", "notes.txt"]).await?;
    nvim.expect_title("notes.txt", PATIENCE).await?;
    nvim.press("w").await?;
    nvim.expect_cursor(Position::new(4, 0), PATIENCE).await?;
    nvim.expect_bell(0, PATIENCE).await?;
    nvim.press("k").await?;
    nvim.expect_bell(1, PATIENCE).await?;
    nvim.type_text(r":call chansend(v:stderr, nr2char(27) .. ']52;c;dHdv' .. nr2char(7))").await?;
    nvim.press("Enter").await?;
    nvim.expect_clipboard("two", PATIENCE).await
}

async fn the_screen_from_before_a_key_decides_nothing(lab: Lab) -> Result<()> {
    let program = "import os, time, tty\ntty.setraw(0)\nos.write(1, b'item')\nos.read(0, 1)\n\
        while time.process_time() < 0.1: pass\nos.write(1, b' item\\a')\nos.read(0, 1)";
    let app = lab.run(&["python3", "-c", program]).await?;
    let item = app.get_by_text("item");
    item.clone().timeout(PATIENCE).wait().await?;
    app.press("x").await?;
    assert_eq!(app.expect_bell(0, PATIENCE).await.unwrap_err().kind, ErrorKind::Unmet);
    let stale = item.timeout(Duration::ZERO).expect_count(1).await.unwrap_err();
    assert!(stale.message.contains("has 2 matches"), "{stale:?}");
    Ok(())
}

#[test]
fn each_holds_or_says_what_there_is_instead() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    lab.write("notes", "");
    lab.write("show", r"ls --hyperlink=always notes; printf '\033]2;my title\007\007\007\033]52;c;aHVudGVyMg==\007\033[6 q> '; cat");
    cli.ok("open -- sh show");
    for claim in [
        "cursor 2,1",
        "cursor 2,1 visible bar",
        "title title",
        "title --exact --regex 'my.*'",
        "bell 2",
        "clipboard --exact hunter2",
        "count notes 1",
        "count missing 0",
    ] {
        assert!(!cli.json(&format!("expect {claim}")).to_string().contains("hunter2"));
        cli.ok(&format!("expect {claim}"));
    }
    let url = cli.json("find notes")["matches"][0]["link"].as_str().unwrap().to_owned();
    assert!(url.starts_with("file://") && url.ends_with("/notes"), "{url}");
    cli.ok(&format!("expect link notes {url}"));
    for (claim, mention) in [
        ("title --exact title", "the title is \"my title\""),
        ("bell 1", "has rung 2 times, not once"),
        ("bell 3", "has rung 2 times"),
        ("clipboard other", "another text, of 7 characters"),
        ("cursor 0,0", "it is a visible bar at 2,1"),
        ("cursor hidden", "it is a visible bar"),
        ("link notes file:///", &format!("it links to {url}")),
        ("count notes 2", "has 1 match"),
        ("count notes 0 --within Files", "\"Files\" is not on the screen"),
    ] {
        let ran = cli.run(&format!("expect {claim} --timeout 0s"));
        let is_told = ran.stderr.contains(mention) && !ran.stderr.contains("hunter2");
        assert!(ran.code == 1 && is_told, "{claim}: {ran:?}");
    }
    for claim in [
        "title ''",
        "bell x",
        "cursor 1",
        "link notes",
        "link notes ''",
        "count '' 0",
        "count notes -1",
    ] {
        assert_eq!(cli.run(&format!("expect {claim}")).code, 2, "{claim}");
    }
}
