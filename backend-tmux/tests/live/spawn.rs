use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;

use ttydrive_backend_tmux::{Command, SystemExecutor, TmuxBackend, TmuxClient};
use ttydrive_core::backend::{Event, SpawnSpec, TerminalBackend};
use ttydrive_core::os::process::scratch_folder;
use ttydrive_core::{ErrorKind, Size};

use crate::support::{
    Lasting, Terminal, after_death, eventually, executable, spec, state_of, tmux,
};

#[tokio::test]
async fn no_byte_is_lost_at_the_start_or_the_end() {
    let backend = TmuxBackend::private();
    let expected: String = (1..=5000).map(|number| format!("{number}\r\n")).collect();
    for _ in 0..30 {
        let mut terminal = Terminal::run(&backend, "seq 5000; exit 3").await;
        assert_eq!(terminal.code().await, Some(3));
        assert!(terminal.text() == expected, "{} bytes came", terminal.output.len());
    }
}

#[tokio::test]
async fn the_program_gets_exactly_its_environment_and_folder() {
    let lasting = Lasting::named("a b'#[x]#{pid}%d=;");
    let folder = &lasting.folder;
    let backend = TmuxBackend::lasting(folder.clone());
    let odd = OsString::from_vec(b"'$x\\ #(id)\xff".to_vec());
    let env = [("a.b'\\", odd), ("EMPTY", "".into()), ("OPTIND", "x".into()), ("-x", "1".into())];
    let env = env.map(|(name, value)| (name.into(), value)).into();
    let spawn = SpawnSpec { program: "/usr/bin/env".into(), args: vec![], env, ..spec("") };
    let mut terminal = Terminal::from(backend.spawn(spawn).await.unwrap());
    terminal.end().await;
    terminal.connection.control.close().await.unwrap();
    let text = terminal.text();
    let mut lines: Vec<_> = text.lines().collect();
    assert!(lines.remove(4).starts_with("TTYDRIVE_FAMILY="), "{text}");
    let odd = "a.b'\\='$x\\ #(id)\u{fffd}";
    assert_eq!(lines, ["-x=1", "EMPTY=", "OPTIND=x", "TERM=tmux-256color", odd]);

    let program = folder.join("program");
    executable(&program, "#!/bin/sh\necho $$; pwd; tty; stty size; ls /proc/self/fd | xargs");
    let spawn = SpawnSpec { program, cwd: folder.clone(), size: Size::new(33, 7), ..spec("") };
    let mut terminal = Terminal::from(backend.spawn(spawn).await.unwrap());
    terminal.end().await;
    terminal.connection.control.close().await.unwrap();
    let process = terminal.connection.control.process().unwrap();
    let (folder, tty) = (folder.display(), process.tty.display());
    let expected = format!("{}\r\n{folder}\r\n{tty}\r\n7 33\r\n0 1 2 3\r\n", process.pid);
    assert_eq!(terminal.text(), expected);
}

#[tokio::test]
async fn what_cannot_start_is_named() {
    let scratch = scratch_folder().unwrap();
    let (script, old) = (scratch.path().join("script"), scratch.path().join("old"));
    executable(&script, "#!/no/interpreter\n");
    for program in [script, "/no/program".into()] {
        let spawn = SpawnSpec { program: program.clone(), ..spec("") };
        let error = TmuxBackend::private().spawn(spawn).await.err().unwrap();
        assert!(error.message.contains(program.to_str().unwrap()), "{error:?}");
    }
    executable(&old, "#!/bin/sh\necho tmux 3.1c");
    for tmux in [old, "/no/tmux".into()] {
        let error = TmuxBackend::private().with_program(tmux).spawn(spec("")).await.err().unwrap();
        assert_eq!(error.kind, ErrorKind::Backend);
        assert!(error.hint.contains("package `tmux`"), "{error:?}");
    }
}

#[tokio::test]
async fn input_arrives_exactly_in_copy_mode_and_only_in_its_pane() {
    let scratch = scratch_folder().unwrap();
    let file = scratch.path().join("got");
    let large: Vec<u8> = (0..16u32 << 20).map(|index| (index ^ index >> 9) as u8).collect();
    let small = [&b"\0"[..], b"\xff\xc3;", b";", b"-x", b"~$HOME #{pid}\n\r\x1b[201~\x03"];
    let expected = [&small.concat()[..], &large].concat();
    let script = format!("stty raw -echo; echo go; head -c {} >{file:?}", expected.len());
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, &script).await;
    terminal.shows("go").await;
    let client = terminal.client();
    tmux(&client, "split-window -d -t test cat -").await;
    tmux(&client, "set-option -w -t test synchronize-panes on").await;
    tmux(&client, "copy-mode -t test:.0").await;
    for bytes in small.into_iter().chain([&large[..]]) {
        terminal.send(bytes).await;
    }
    assert_eq!(terminal.code().await, Some(0));
    assert!(std::fs::read(file).unwrap() == expected);
    assert_eq!(tmux(&client, "capture-pane -p -t test:.1").await, "");
    assert_eq!(tmux(&client, "list-buffers").await, "");
}

#[tokio::test]
async fn signals_reach_the_program_and_spare_the_report() {
    let backend = TmuxBackend::private();
    for (signal, code) in [("KILL", 137), ("INT", 130), ("TERM", 143), ("HUP", 129), ("QUIT", 131)]
    {
        let mut terminal = Terminal::run(&backend, "ulimit -c 0; echo go; exec cat").await;
        terminal.shows("go\r\n").await;
        terminal.signal(signal).await;
        assert_eq!((terminal.code().await, terminal.text()), (Some(code), "go\r\n".into()));
    }
    assert_eq!(Terminal::run(&backend, "exit 147").await.code().await, Some(147));
}

#[tokio::test]
async fn a_stopped_program_has_not_ended() {
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, "echo go; while read a; do echo $a$a; done").await;
    terminal.shows("go").await;
    terminal.signal("TSTP").await;
    terminal.send("a\n").await;
    terminal.shows("aa").await;
    let pid = terminal.pid();
    for (next, answer) in [("CONT", "bb"), ("KILL", "b")] {
        terminal.signal("STOP").await;
        eventually("it stops", async || state_of(pid) == Some('T')).await;
        terminal.send("b\n").await;
        terminal.connection.control.sync().await.unwrap();
        assert_eq!(state_of(pid), Some('T'));
        terminal.signal(next).await;
        terminal.shows(answer).await;
    }
    assert_eq!(terminal.code().await, Some(137));
}

#[tokio::test]
async fn sync_brings_all_that_was_written() {
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, "exec cat").await;
    let path = terminal.connection.control.process().unwrap().tty;
    let mut tty = std::fs::File::options().write(true).open(path).unwrap();
    let mut written = 0;
    for round in 0..300 {
        let bytes = vec![b'x'; 1 + round * round % 20_000];
        std::io::Write::write_all(&mut tty, &bytes).unwrap();
        written += bytes.len();
        terminal.connection.control.sync().await.unwrap();
        while let Ok(event) = terminal.connection.events.try_recv() {
            terminal.take(event);
        }
        assert_eq!(terminal.output.len(), written);
    }
}

#[tokio::test]
async fn colour_queries_get_one_answer_each() {
    let script = r"stty raw -echo; printf '\033]11;?\007\033]10;?\007\033[5n'; exec cat -v";
    let mut terminal = Terminal::run(&TmuxBackend::private(), script).await;
    terminal.shows("^[[0n").await;
    // tmux 3.2 gives two digits for each colour, and later releases four.
    let text = ["16", "18", "1d", "d8", "dc", "e4"]
        .iter()
        .fold(terminal.text(), |text, digits| text.replace(&digits.repeat(2), digits));
    assert!(text.ends_with("[5n^[]11;rgb:16/18/1d^G^[]10;rgb:d8/dc/e4^G^[[0n"), "{text:?}");
}

#[tokio::test]
async fn the_size_is_ours_whatever_happens_to_the_window() {
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, "while read _; do stty size; done").await;
    for size in [Size::new(100, 30), Size::new(2, 1), Size::new(1000, 1000), Size::new(90, 20)] {
        terminal.connection.control.resize(size).await.unwrap();
        terminal.send("\n").await;
        terminal.shows(&format!("{} {}\r", size.rows, size.cols)).await;
        assert_eq!(terminal.others.pop(), Some(Event::Resized(size)));
    }
    let client = terminal.client();
    let size = async || client.find_pane("test:.0").await.unwrap().unwrap().size;
    for change in [
        "split-window -t test cat -",
        "split-window -h -t test:.0 cat -",
        "kill-pane -a -t test:.0",
        "split-window -t test cat -",
    ] {
        tmux(&client, change).await;
        eventually(change, async || size().await == Size::new(90, 20)).await;
    }
    tmux(&client, "send-keys -t test:.1 C-d").await;
    until_listed(&client, "list-panes -t test -F #{pane_width}x#{pane_height}", "90x20").await;
}

#[tokio::test]
async fn a_dead_server_loses_its_sessions_and_is_replaced() {
    let backend = TmuxBackend::private();
    let mut first = Terminal::run(&backend, "exec cat").await;
    let pid = tmux(&first.client(), "display-message -p #{pid}").await.parse().unwrap();
    let pid = rustix::process::Pid::from_raw(pid).unwrap();
    rustix::process::kill_process(pid, rustix::process::Signal::KILL).unwrap();
    let Event::Lost(error) = first.end().await else { panic!("not lost") };
    assert!(error.message.contains("server"), "{error:?}");
    let mut second = Terminal::run(&backend, "exec cat").await;
    first.connection.control.close().await.unwrap();
    second.send("alive\n").await;
    second.shows("alive\r\nalive").await;
}

#[tokio::test]
async fn a_detached_connection_is_made_again() {
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, "exec cat").await;
    tmux(&terminal.client(), "kill-session -a -t test").await;
    let mut second = Terminal::run(&backend, "echo second").await;
    second.shows("second").await;
    terminal.send("alive\n").await;
    terminal.shows("alive\r\nalive").await;
}

#[tokio::test]
async fn dropping_a_private_backend_leaves_nothing() {
    let backend = TmuxBackend::private();
    let mut terminal = Terminal::run(&backend, "setsid sleep 100 & echo $!; exec cat").await;
    terminal.shows("\n").await;
    let others = tmux(&terminal.client(), "list-clients -F #{client_pid},#{pid}").await;
    let pids = format!("{},{},{others}", terminal.pid(), terminal.text().trim());
    drop((backend, terminal));
    for pid in pids.split(',') {
        eventually("it ends", async || state_of(pid).is_none()).await;
    }
}

#[tokio::test]
async fn a_pipe_that_someone_closes_is_opened_again() {
    let mut terminal = Terminal::run(&TmuxBackend::private(), "exec cat").await;
    tmux(&terminal.client(), "pipe-pane -t test").await;
    assert!(terminal.seed().await.0.gap);
    terminal.send("alive\n").await;
    terminal.shows("alive\r\nalive").await;
}

#[tokio::test]
async fn a_slow_reader_loses_nothing_of_a_flood() {
    const LINES: usize = 2_500_000;
    let mut terminal = Terminal::run(&TmuxBackend::private(), &format!("seq {LINES}")).await;
    for _ in 0..200 {
        eventually("the events pile up", async || terminal.connection.events.capacity() == 0).await;
        let event = terminal.connection.events.recv().await.unwrap();
        terminal.take(event);
    }
    assert_eq!(terminal.code().await, Some(0));
    assert_eq!(memchr::memchr_iter(b'\n', &terminal.output).count(), LINES);
}

#[tokio::test]
async fn the_server_outlives_a_window_whose_panes_end_together() {
    let mut terminal = Terminal::run(&TmuxBackend::private(), "exec cat").await;
    let client = terminal.client();
    tmux(&client, "new-window -d -t test:1 cat -").await;
    tmux(&client, "split-window -d -t test:1 cat -").await;
    let server = tmux(&client, "display-message -p #{pid}").await;
    let panes = tmux(&client, "list-panes -t test:1 -F #{pane_pid}").await;
    let signal = |pid: &str, signal| {
        let pid = rustix::process::Pid::from_raw(pid.parse().unwrap()).unwrap();
        rustix::process::kill_process(pid, signal).unwrap();
    };
    signal(&server, rustix::process::Signal::STOP);
    for pid in panes.lines() {
        signal(pid, rustix::process::Signal::KILL);
        eventually("it ends", async || state_of(pid).is_none()).await;
    }
    signal(&server, rustix::process::Signal::CONT);
    until_listed(&client, "list-windows -t test -F #I", "0").await;
    terminal.send("alive\n").await;
    terminal.shows("alive\r\nalive").await;
}

#[tokio::test]
async fn the_server_outlives_a_dead_panes_window_and_session() {
    // glibc then overwrites freed memory, so a use of it crashes every time instead of rarely.
    let folder = scratch_folder().unwrap();
    let (strict, real) = (folder.path().join("tmux"), SystemExecutor::default().locate().unwrap());
    let tunables = "GLIBC_TUNABLES=glibc.malloc.tcache_count=0:glibc.malloc.perturb=165";
    executable(&strict, &format!("#!/bin/sh\n{tunables} exec '{}' \"$@\"", real.display()));
    let backend = TmuxBackend::private().with_program(strict);
    let mut terminal = Terminal::run(&backend, "exec cat").await;
    let client = terminal.client();
    tmux(&client, "new-window -d -t test:1 true -").await;
    until_listed(&client, "list-windows -t test -F #I", "0").await;
    tmux(&client, "new-session -d -s brief cat -").await;
    tmux(&client, "link-window -d -s brief:0 -t test:1").await;
    tmux(&client, "send-keys -t brief C-d").await;
    until_listed(&client, "list-windows -t test -F #I", "0").await;
    tmux(&client, "new-session -d -s brief true -").await;
    until_listed(&client, "list-sessions -f #{==:#{session_name},brief}", "").await;
    terminal.send("alive\n").await;
    terminal.shows("alive\r\nalive").await;
}

#[tokio::test]
async fn a_dead_session_closes_while_a_persons_client_is_busy() {
    let terminal = Terminal::run(&TmuxBackend::private(), "exec cat").await;
    let client = terminal.client();
    let (person, _) = client.attach(&"test".parse().unwrap()).await.unwrap();
    let block = ["new-session -d -s brief true -", "set-option -g @made 1", "wait-for never"];
    let block = block.map(|line| Command::new(line.split(' ')));
    let closes = async {
        eventually("it is made", async || tmux(&client, "show-options -gqv @made").await == "1")
            .await;
        until_listed(&client, "list-sessions -f #{==:#{session_name},brief}", "").await;
    };
    tokio::select! {
        ended = person.run(&block) => panic!("{ended:?}"),
        () = closes => {}
    }
}

/// Waits for a listing that changes once tmux has closed a dead pane.
async fn until_listed(client: &TmuxClient, list: &str, expected: &str) {
    let what = format!("{list} gives {expected:?}");
    after_death(client, &what, async || tmux(client, list).await == expected).await;
}
