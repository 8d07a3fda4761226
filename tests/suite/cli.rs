//! The command line's conventions, and its answers to bad input.

use ttydrive::Backend;

use crate::lab::{Lab, Ran};

#[test]
fn bad_input_is_named_and_harms_no_session() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    for (line, code, mention) in [
        ("press Entr", 2, "did you mean Enter?"),
        ("screen -s nope", 3, "default"),
        ("screen -s ../x", 2, "not a session name"),
        ("open -s x --backend telnet", 2, "telnet"),
        ("open -s x -- no-such-program", 2, "no-such-program"),
        ("open -s x --cwd /no/such/folder", 2, "/no/such/folder"),
        ("open -s x --size 0x0", 2, "0x0"),
        ("open -s x --env A", 2, "NAME=VALUE"),
        ("resize 1001x99999", 2, "1000x1000"),
        ("screenshot /no/such/folder/a.png", 2, "/no/such/folder/a.png"),
        ("screenshot a.jpg", 2, ".png"),
        ("wait text", 2, "no text"),
        ("wait text --regex '('", 2, "unclosed group"),
        ("wait text x --timeout 5", 2, "unit"),
        ("wait text never --timeout 10ms", 1, "screen:\n  | $"),
        ("mouse click 1", 2, "column and a row"),
        ("mouse click 1,1", 2, "does not listen"),
        ("signal NOPE", 2, "TERM"),
        ("scren", 2, "screen"),
        ("exec", 125, "COMMAND"),
        ("exec -s nope true", 125, "no session named nope"),
        ("daemon stop", 2, "--force"),
    ] {
        cli.fails(line, code, mention);
        let error = &cli.json(line)["error"];
        assert!(
            ["kind", "message", "hint"].iter().all(|field| error[field].is_string()),
            "{line}: {error}"
        );
    }
    assert!(!cli.run("send-keys a").stderr.contains("send-bytes"));
    assert!(!cli.ok("completions bash").contains("send-bytes"));
    let huge = cli.run_with_input("type -", &vec![b'x'; (16 << 20) + 1]);
    assert!(huge.code == 2 && huge.stderr.contains("16 MiB"), "{huge:?}");
    assert_eq!(cli.ok("exec 'echo alive'"), "alive\n");
    assert_eq!(cli.json("ls")["sessions"].as_array().unwrap().len(), 1);
}

#[test]
#[cfg(feature = "tmux")]
fn a_missing_tmux_is_named() {
    let lab = Lab::new(Backend::Tmux);
    let mut cli = lab.cli();
    cli.set("TTYDRIVE_TMUX", "/no/such/tmux");
    cli.fails("open -- cat", 4, "tmux");
    cli.ok("open --backend pty -- cat");
}

#[test]
fn exec_exits_like_ssh_and_timeout() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    for (line, code) in [
        ("exec '(exit 7)'", 7),
        ("exec 'python3 -q'", 0),
        ("exec 1/0", 0),
        ("exec 'exit()'", 0),
        ("exec 'bash --norc'", 0),
        ("exec false", 122),
        ("exec read", 123),
        ("reply x", 122),
        ("exec --timeout 50ms sleep 100", 124),
        ("exec true", 125),
    ] {
        assert_eq!(cli.run(line).code, code, "{line}");
    }
}

#[test]
fn options_stand_anywhere_and_a_hyphen_reads_stdin() {
    let lab = Lab::new(Backend::Pty);
    let mut cli = lab.cli();
    assert_eq!(cli.run("--json -s a open -- sh -c 'cat > got' --json").json()["name"], "a");
    cli.set("TTYDRIVE_SESSION", "a");
    cli.run_with_input("type -", b"piped\n").ok();
    cli.ok("type -- -");
    cli.ok("type --enter -- --help");
    assert!(cli.run("press C-d --json").json()["offset"].is_u64());
    assert_eq!(cli.ok("wait exit"), "exit code 0\n");
    assert_eq!(lab.read("got"), "piped\n---help\n");
    assert_eq!(cli.json("close")["closed"][0], "a");
}

#[test]
fn output_follows_to_the_end_and_respects_a_closed_pipe() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open -- sh -c 'echo one; read x; echo two'");
    let follower = cli.spawn("output --follow");
    cli.ok("wait text one");
    cli.ok("press Enter");
    assert_eq!(Ran::of(follower).stdout, "one\n\ntwo\n");

    cli.ok("open --replace -- yes");
    let mut follower = cli.spawn("output --follow");
    drop(follower.stdout.take());
    assert_eq!(
        Ran::of(follower).stderr.lines().find(|line| !line.contains("no longer kept")),
        None
    );
}

#[test]
fn a_program_cannot_reach_the_readers_terminal() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok("open --hermetic");
    cli.ok(r#"exec 'd=$(printf "a\033[31m\302\233"); mkdir $d; cd $d; cp /bin/cat $d; printf "\033]0;t\302\233\007\033]52;c;eA==\007$d"'"#);
    cli.fails("exec ./$d", 123, "needs input");
    for line in [
        "screen",
        "screen --format styled",
        "output",
        "ls",
        "status",
        "exec true",
        "daemon status -v",
        "ls --json",
        "status --json",
        "output --raw --json",
    ] {
        let ran = cli.run(line);
        assert!(!(ran.stdout + &ran.stderr).contains(['\x1b', '\u{9b}']), "{line}");
    }
    assert!(cli.json("status")["cwd"].as_str().unwrap().ends_with("a\x1b[31m\u{9b}"));
}

#[test]
fn the_config_file_chooses_the_backend() {
    let lab = Lab::new(Backend::Pty);
    let mut cli = lab.cli();
    cli.set("TTYDRIVE_BACKEND", "");
    std::fs::write(
        cli.state.path().join("config.toml"),
        "\u{feff}# mine\r\nbackend = \"nope\"\r\n",
    )
    .unwrap();
    cli.fails("open -- cat", 2, "config.toml:2");
    std::fs::write(cli.state.path().join("config.toml"), "backend = \"PTY\"").unwrap();
    assert_eq!(cli.json("open -- cat")["backend"], "pty");
}
