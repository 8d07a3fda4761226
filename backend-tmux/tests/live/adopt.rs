use ttydrive_backend_tmux::{Command, TmuxBackend};
use ttydrive_core::backend::{Event, Target, TerminalBackend};
use ttydrive_core::{ErrorKind, Size};

use crate::support::{Decoy, Terminal, eventually, tmux};

fn target(decoy: &Decoy, pane: &str) -> Target {
    Target { socket: decoy.socket.clone(), pane: pane.into() }
}

async fn adopt(decoy: &Decoy) -> Terminal {
    TmuxBackend::private().adopt(&target(decoy, "work:0.0")).await.unwrap().into()
}

async fn pipe_to_file(decoy: &Decoy) -> std::path::PathBuf {
    let log = decoy.folder.path().join("log");
    let pipe = Command::new(["pipe-pane", "-t", "work", &format!("cat >{log:?}")]);
    decoy.client.run(&[pipe]).await.unwrap();
    log
}

#[tokio::test]
async fn the_seed_and_the_exact_output_join_without_a_gap() {
    let decoy = Decoy::start();
    let pane = decoy.run("work", "i=0; while :; do i=$((i+1)); echo $i; /bin/true; done").await;
    decoy.shows(&pane, "0\n").await;
    let mut terminal = adopt(&decoy).await;
    let (_, paint) = terminal.seed().await;
    terminal.until(|terminal| terminal.output.len() > 50).await;
    assert!(!terminal.connection.control.is_approximate());
    let numbers =
        |text: &str| text.lines().flat_map(|line| line.trim().parse()).collect::<Vec<u32>>();
    assert_eq!(numbers(&paint).last().unwrap() + 1, numbers(&terminal.text())[0]);
    terminal.connection.control.close().await.unwrap();
    let after = decoy.client.pane(pane.id).await.unwrap().unwrap();
    assert!(!after.piped && !after.dead);
}

#[tokio::test]
async fn a_pane_with_a_pipe_keeps_it_and_is_polled() {
    for pipes_first in [true, false] {
        let decoy = Decoy::start();
        decoy.run("work", "while read a; do seq $a; done").await;
        let early = if pipes_first { Some(pipe_to_file(&decoy).await) } else { None };
        let mut terminal = adopt(&decoy).await;
        let log = if let Some(log) = early { log } else { pipe_to_file(&decoy).await };
        eventually("it polls", async || terminal.connection.control.is_approximate()).await;
        terminal.send("100\r").await;
        terminal.shows("99\r\n100\r\n").await;
        let numbers: String = (1..=100).map(|number| format!("{number}\r\n")).collect();
        assert_eq!(terminal.text(), format!("100\r\n{numbers}"));
        terminal.connection.control.close().await.unwrap();
        tmux(&decoy.client, "send-keys -t work later").await;
        let logged = || std::fs::read_to_string(&log).unwrap_or_default();
        eventually("their pipe works", async || logged().ends_with("100\r\nlater")).await;
    }
}

#[tokio::test]
async fn the_size_follows_the_owner_and_the_end_is_reported() {
    for remains in [true, false] {
        let decoy = Decoy::start();
        let pane = decoy
            .run("work", "trap 'echo resized' WINCH; echo go; until read _; do :; done; exit 6")
            .await;
        decoy.shows(&pane, "go").await;
        if remains {
            tmux(&decoy.client, "set-option -g remain-on-exit on").await;
        }
        let mut terminal = adopt(&decoy).await;
        let refusal = terminal.connection.control.resize(Size::new(9, 9)).await.unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::Refused);
        decoy.client.resize(pane.id, Size::new(50, 12)).await.unwrap();
        terminal.shows("resized").await;
        assert_eq!(terminal.others.last(), Some(&Event::Resized(Size::new(50, 12))));
        terminal.send("\r").await;
        assert_eq!(terminal.code().await, remains.then_some(6));
    }
}

#[tokio::test]
async fn a_target_must_match_whole() {
    let decoy = Decoy::start();
    for pane in ["kee", "keep:7", "keep:0.7", "%99", "@99"] {
        let error = TmuxBackend::private().adopt(&target(&decoy, pane)).await.err().expect(pane);
        assert_eq!(error.kind, ErrorKind::NoSession, "{error:?}");
    }
    for pane in ["keep", "keep:0", "keep:.0", "keep.0", "%0", "@0", "$0"] {
        TmuxBackend::private().adopt(&target(&decoy, pane)).await.expect(pane);
    }
}
