use ttydrive_backend_tmux::TmuxBackend;
use ttydrive_core::backend::{SpawnSpec, TerminalBackend};

use crate::support::{Lasting, Terminal, eventually, spec, state_of, tmux};

#[tokio::test]
async fn sessions_outlive_their_backend_and_the_server_outlives_neither() {
    let lasting = Lasting::named("with space");
    let folder = &lasting.folder;
    let backend = TmuxBackend::lasting(folder.clone());
    assert!(backend.recover().await.unwrap().is_empty());
    assert!(!folder.exists());
    let mut terminals = Vec::new();
    for (name, script) in [("ends", "read _; echo last words; exit 9"), ("lives", "seq 900; cat")] {
        let spawn = SpawnSpec { name: name.into(), label: format!("{name}\n!"), ..spec(script) };
        terminals.push(Terminal::from(backend.spawn(spawn).await.unwrap()));
    }
    terminals[1].shows("900").await;
    assert!(backend.recover().await.unwrap().is_empty());
    let (client, pids) = (terminals[0].client(), [terminals[0].pid(), terminals[1].pid()]);
    let server = tmux(&client, "display-message -p #{pid}").await;
    drop((backend, terminals));
    eventually("we have left", async || client.list_sessions().await.unwrap().len() == 2).await;
    tmux(&client, "send-keys -t ends Enter").await;
    eventually("it ends", async || state_of(pids[0]).is_none()).await;

    let backend = TmuxBackend::lasting(folder.clone());
    let Ok([ends, lives]) = <[_; 2]>::try_from(backend.recover().await.unwrap()) else { panic!() };
    assert_eq!([&ends.name, &ends.label, &lives.name], ["ends", "ends\n!", "lives"]);
    let (mut ends, mut lives) = (Terminal::from(ends.connection), Terminal::from(lives.connection));
    let (_, paint) = ends.seed().await;
    assert_eq!(ends.code().await, Some(9));
    assert!((paint + &ends.text()).contains("last words"));
    let (seed, paint) = lives.seed().await;
    assert!(
        seed.gap && paint.replace(' ', "").contains("01\r\n2\r\n3\r\n") && paint.contains("900")
    );
    assert_eq!(lives.pid(), pids[1]);
    lives.send("again\n").await;
    lives.shows("again\r\nagain").await;

    for terminal in [ends, lives] {
        terminal.connection.control.close().await.unwrap();
    }
    assert_eq!(state_of(pids[1]), None);
    assert_eq!(std::fs::read_dir(folder.join("panes")).unwrap().count(), 0);
    drop(backend);
    eventually("the server ends", async || state_of(&server).is_none()).await;
}

#[tokio::test]
async fn a_session_made_behind_our_back_is_found_once() {
    let backend = TmuxBackend::private();
    let client = Terminal::run(&backend, "cat").await;
    tmux(&client.client(), "new-session -d -s theirs cat -").await;
    let found = backend.recover().await.unwrap().pop().unwrap();
    assert_eq!(found.name, "theirs");
    assert!(backend.recover().await.unwrap().is_empty());
    let mut terminal = Terminal::from(found.connection);
    terminal.send("hi\n").await;
    terminal.shows("hi\r\nhi").await;
    terminal.connection.control.close().await.unwrap();
    assert!(!backend.has_session("theirs").await.unwrap());
}

#[tokio::test]
async fn one_backend_after_another_never_crashes_the_server() {
    let lasting = Lasting::named("tmux");
    let pid = Terminal::run(&TmuxBackend::lasting(lasting.folder.clone()), "cat").await.pid();
    for _ in 0..40 {
        let backend = TmuxBackend::lasting(lasting.folder.clone());
        let mut terminal = Terminal::from(backend.recover().await.unwrap().remove(0).connection);
        terminal.send("hi\n").await;
        terminal.shows("hi\r\nhi\r\n").await;
        assert_eq!(terminal.pid(), pid);
    }
}

#[tokio::test]
async fn retiring_removes_only_a_server_without_sessions() {
    let lasting = Lasting::named("tmux");
    let backend = TmuxBackend::lasting(lasting.folder.clone());
    let terminal = Terminal::run(&backend, "cat").await;
    backend.retire().await.unwrap();
    let server = tmux(&terminal.client(), "display-message -p #{pid}").await;
    terminal.connection.control.close().await.unwrap();
    backend.retire().await.unwrap();
    assert!(!lasting.folder.join("tmux.sock").exists());
    eventually("the server ends", async || state_of(&server).is_none()).await;
}
