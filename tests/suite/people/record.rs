use serde_json::Value;
use ttydrive::{Backend, Replay, Result, Screen, Size};

use crate::lab::{Lab, eventually, kill};

conformance!(a_cast_plays_back_to_the_sessions_screen);

/// The events of a cast, which must be whole.
fn events(cast: &str) -> Vec<(f64, String, String)> {
    assert!(cast.ends_with('\n'));
    cast.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn play(cast: &str) -> Result<Screen> {
    let header: Value = serde_json::from_str(cast.lines().next().unwrap()).unwrap();
    let mut terminal = Replay::new(format!("{}x{}", header["width"], header["height"]).parse()?)?;
    for (_, code, data) in events(cast) {
        match code.as_str() {
            "o" => terminal.feed(data.as_bytes()),
            "r" => terminal.resize(data.parse::<Size>()?)?,
            other => panic!("an event of type {other}"),
        }
    }
    Ok(terminal.screen())
}

/// How many frames a GIF has, which must have its end.
fn frames(lab: &Lab, name: &str) -> usize {
    let gif = std::fs::read(lab.path(name)).unwrap();
    assert!(gif.starts_with(b"GIF89a") && gif.ends_with(b"\0;"));
    gif.windows(4).filter(|bytes| bytes == b"\0\x21\xf9\x04").count()
}

async fn a_cast_plays_back_to_the_sessions_screen(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok(r#"exec "printf '\e[31mbefore\e[m\n'""#);
    cli.ok("record start a.cast");
    cli.fails("exec 'read -s'", 123, "password");
    cli.ok("reply hunter2");
    cli.ok("resize 70x20");
    cli.ok(r#"exec "printf '\e[1m日本 \"%s\"\e[m \xff\n' after""#);
    assert!(cli.ok("record stop").ends_with("a.cast\n"));
    assert_eq!(play(&lab.read("a.cast"))?.styled(), cli.ok("screen --format styled"));
    assert!(!lab.read("a.cast").contains("hunter2"));

    let player = lab.run(&["asciinema", "play", "--speed", "100", "a.cast"]).await?;
    assert_eq!(player.wait_exit(crate::lab::PATIENCE).await?.code, Some(0));
    let played = player.screen().text();
    assert!(played.contains("\nbefore\n") && played.contains("日本 \"after\""), "{played}");
    Ok(())
}

#[test]
fn a_cast_is_whole_after_a_crash_and_its_pauses_are_capped() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok("record start a.CAST --max-pause 10ms");
    cli.ok("exec 'sleep 0.3; echo $((6 * 7))'");
    eventually("it is written", || lab.read("a.CAST").contains("42\\r"));
    kill(cli.daemon_pid());
    let cast = lab.read("a.CAST");
    assert!(play(&cast)?.text().contains("\n42"));
    assert!(events(&cast).windows(2).all(|pair| (0.0..0.0101).contains(&(pair[1].0 - pair[0].0))));
    Ok(())
}

#[test]
fn a_recording_is_completed_when_its_session_script_or_daemon_ends() -> Result<()> {
    let lab = Lab::new(if cfg!(feature = "tmux") { Backend::Tmux } else { Backend::Pty });
    let cli = lab.cli();
    let lines = "record start a.gif\nrecord start a.cast\nexec 'sleep 0.1; seq 3'";
    let check = || {
        assert!(frames(&lab, "a.gif") >= 2);
        assert!(play(&lab.read("a.cast")).unwrap().text().ends_with("1\n2\n3\n$"));
        std::fs::remove_file(lab.path("a.gif")).unwrap();
    };
    lab.write("a.tty", format!("open --hermetic\n{lines}"));
    cli.ok("run a.tty");
    check();
    for ending in ["open --replace -- cat", "close", "daemon stop --force"] {
        cli.ok("open --hermetic --replace");
        lines.lines().for_each(|line| drop(cli.ok(line)));
        cli.ok(ending);
        check();
    }
    Ok(())
}

#[test]
fn a_refused_recording_costs_no_file() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    lab.write("old.gif", "old");
    cli.fails("record start old.gif", 3, "no session");
    cli.ok("open --hermetic");
    cli.fails("record start old.gif --font-size 5000", 2, "font");
    assert_eq!(lab.read("old.gif"), "old");
    cli.fails("record start a.avi", 2, ".mp4 or .webm");
    cli.fails("record start missing/a.cast", 2, "cannot write");
    cli.ok("exec 'mkfifo pipe.cast'");
    cli.fails("record start pipe.cast", 2, "regular file");
    cli.fails("record stop", 2, "not being recorded");
    cli.ok("record start a.cast");
    cli.fails("record start ./a.cast", 2, "is being recorded");
}
