//! Nothing is lost or given away without a word: output, recordings and secrets.

use ttydrive::{Backend, Format, Result};

use crate::lab::{Lab, PATIENCE, eventually, kill};

conformance!(text_that_a_sequence_costs_is_flagged);

async fn text_that_a_sequence_costs_is_flagged(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    for (command, is_cut) in [
        (r"printf '\033]0;t'; seq 1000", true),
        (r"printf '\033]0;t'; seq 1000; printf '\a'", true),
        (r"printf '\033Pxlost'", true),
        (r"printf '\033_'; seq 300000; printf '\033\\'", true),
        (r"printf 'x\033[5000b\n'", true),
        (r"printf '\033]0;t\ax\033[999b\n'", false),
    ] {
        let ran = shell.exec(command, PATIENCE).await?;
        let page = shell.output(ran.offset, None, Format::Clean);
        assert_eq!((ran.truncated, page.truncated), (is_cut, is_cut), "{command}");
    }
    let asking = shell.exec(r"printf '\033]0;t'; seq 3; read a", PATIENCE).await?;
    assert!(asking.truncated, "{asking:?}");

    let ended = lab.sh(r"printf 'a\033]0;t'; seq 1000").await?;
    ended.wait_exit(PATIENCE).await?;
    assert!(ended.output(0, None, Format::Clean).truncated);
    Ok(())
}

#[cfg(target_os = "linux")]
fn resident_megabytes(pid: u32) -> u32 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.split_whitespace().next().unwrap().parse::<u32>().unwrap() / 1000
}

#[cfg(target_os = "linux")]
#[test]
fn memory_has_a_total_budget_and_output_stays_whole() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let lines: String = (0..400_000).map(|number| format!("{number:073}\n")).collect();
    lab.write("log", &lines);
    for session in 0..8 {
        cli.ok(&format!("open -s s{session} -- cat log"));
        cli.ok(&format!("wait exit -s s{session} --timeout 2m"));
    }
    cli.ok("ls");
    // Their output alone is 240 MB, and their scrollback would take 150 MB in the emulator.
    let daemon = cli.daemon_pid();
    eventually("it is within the budget", || resident_megabytes(daemon) < 160);
    assert!(cli.ok("output -s s7 --limit 40000000") == lines);
    let scrollback = cli.ok("screen -s s7 --scrollback");
    assert!(lines.ends_with(&scrollback) && scrollback.lines().count() > 10_000);
}

#[cfg(target_os = "linux")]
#[test]
fn only_the_patterns_in_use_are_compiled() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    let entry = |number| {
        (format!("p{number}x"), serde_json::json!({ "ready": [format!(r"\w+ \d+ {number}> ")] }))
    };
    let all: serde_json::Map<_, _> = (0..1000).map(entry).collect();
    std::fs::write(cli.state.path().join("patterns.json"), serde_json::to_string(&all).unwrap())
        .unwrap();
    assert_eq!(cli.ok("patterns test p7x 'a 1 7> '"), "ready\n");
    assert!(resident_megabytes(cli.daemon_pid()) < 20);
}

#[test]
fn a_recording_survives_its_daemon_and_says_when_its_file_has_gone() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    for name in ["gone.cast", "gone.gif"] {
        cli.ok(&format!("record start {name}"));
        std::fs::remove_file(lab.path(name)).unwrap();
        cli.fails("record stop", 2, "deleted");
    }
    let frames = || {
        let mut gif = gif::Decoder::new(std::fs::File::open(lab.path("a.gif")).ok()?).ok()?;
        let frames =
            std::iter::from_fn(|| gif.read_next_frame().map(|it| it.map(drop)).transpose());
        frames.collect::<std::result::Result<Vec<()>, _>>().ok().map(|frames| frames.len())
    };
    cli.ok("record start a.gif");
    assert_eq!(frames(), Some(1));
    cli.ok("exec 'sleep 0.1; echo hi'");
    eventually("it shows the newest screen", || frames() > Some(1));
    kill(cli.daemon_pid());
    assert!(frames() > Some(1));
}

#[test]
fn no_secret_from_a_command_line_is_reported_or_listed() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    lab.write("a.tty", "open --env ANY=hush1 --env=TOKEN='hush 2' -- missing --password hush3");
    lab.write("b.tty", "open --env API_KEY=hush4\nexec 'echo $API_KEY; DB_PASSWORD=hush5 false'");
    // Only the end of this one is still on the screen.
    let long = format!("{}hush9tail", "0123456789".repeat(4));
    lab.write(
        "c.tty",
        format!("open --size 40x4 --env A_TOKEN={long}\nexec 'echo $A_TOKEN; echo; echo; false'"),
    );
    let ran = cli.run("test a.tty b.tty c.tty --junit r.xml --report r.html");
    assert!(ran.code == 1 && lab.read("r.xml").contains("ANY=[secret]"), "{ran:?}");
    let reported = [ran.stdout, ran.stderr, cli.sh("rm *.tty; cat *")].concat();
    assert!(!reported.contains("hush"), "{reported}");

    cli.ok("open --hermetic");
    cli.ok("open -s other -- sh -c 'read a' --token=hush6");
    assert_eq!(cli.run_with_input("exec -", b"echo hush7").stdout, "hush7\n");
    cli.ok("exec 'GH_TOKEN=hush8 true'");
    let listed = cli.ok("daemon status --verbose");
    assert!(listed.contains("GH_TOKEN") && !listed.contains("hush"), "{listed}");
    cli.ok("close");
    assert_eq!(cli.ok("queue list"), "");
}
