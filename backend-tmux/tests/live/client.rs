use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use ttydrive_backend_tmux::{
    Capture, Command, FakeExecutor, Feature, NewSession, PaneId, SessionName, Socket, TmuxClient,
    TmuxError, Version, format_literal,
};
use ttydrive_core::Size;

use crate::support::{Decoy, after_death, tmux};

/// A client that starts a process for each call, and one in control mode.
async fn both(decoy: &Decoy) -> [TmuxClient; 2] {
    [decoy.client.clone(), decoy.client.attach(&"keep".parse().unwrap()).await.unwrap().0]
}

fn samples<T>(strategy: impl Strategy<Value = T>, count: usize) -> Vec<T> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[tokio::test]
async fn any_word_reaches_tmux_unchanged() {
    let decoy = Decoy::start();
    let file = decoy.folder.path().join("buffer");
    let byte = prop_oneof![prop::sample::select(&b";\\\"'#$~{}%- \n"[..]), 1..=255u8];
    for client in both(&decoy).await {
        for (index, word) in
            samples(prop::collection::vec(byte.clone(), 1..6), 150).iter().enumerate()
        {
            let set = Command::new(["set-buffer", "--"]).arg(OsString::from_vec(word.clone()));
            let set = if index % 3 == 0 { set.private() } else { set };
            client.run(&[set, Command::new(["save-buffer"]).arg(&file)]).await.unwrap();
            client.run(&[]).await.unwrap();
            assert_eq!(&std::fs::read(&file).unwrap(), word);
        }
        let nul = client.run(&[Command::new(["set-buffer", "a\0b"])]).await;
        assert!(matches!(nul, Err(TmuxError::Invalid(_))));
    }
}

#[tokio::test]
async fn any_literal_format_expands_to_its_text() {
    let decoy = Decoy::start();
    let [_, client] = both(&decoy).await;
    for text in samples(r"[#\[\]{}(),Sa]{1,8}", 500) {
        let list = Command::new(["list-sessions", "-F"]).arg(format_literal(&text));
        assert_eq!(client.run(&[list]).await.unwrap(), text + "\n");
    }
}

#[tokio::test]
async fn a_session_is_made_read_resized_and_killed() {
    let decoy = Decoy::start();
    let cwd = decoy.folder.path().join("#(x) #[y];");
    std::fs::create_dir(&cwd).unwrap();
    let script = r#"seq 30; echo %end 1 1 1; printf '\033[31m%s\033[m\n' "$A" "${PWD##*/}"; cat"#;
    let session = NewSession {
        command: ["/bin/sh", "-c", script].map(Into::into).into(),
        cwd: Some(cwd),
        env: [("A".into(), "é #{pid};".into())].into(),
        size: Some(Size::new(8, 5)),
    };
    let (name, prefix) = (SessionName::sanitize("job/1.0"), "job".parse().unwrap());
    for client in both(&decoy).await {
        let pane = client.new_session(&name, &session).await.unwrap();
        assert_eq!((&*pane.target, pane.size), ("job--1--0:0.0", Size::new(8, 5)));
        decoy.shows(&pane, "[y];").await;
        let last = |last, styles| client.capture(pane.id, Capture { last: Some(last), styles });
        assert_eq!(last(4, false).await.unwrap(), "30\n%end 1 1 1\né #{pid};\n#(x) #[y];\n");
        assert!(last(2, true).await.unwrap().starts_with("\x1b[31mé"));
        let again = client.new_session(&name, &session).await;
        assert!(matches!(again, Err(TmuxError::DuplicateSession(_))), "{again:?}");
        client.resize(pane.id, Size::new(50, 9)).await.unwrap();
        assert_eq!(client.pane(pane.id).await.unwrap().unwrap().size, Size::new(50, 9));
        assert_eq!(client.list_sessions().await.unwrap()[0].name, name.as_str());

        assert!(!client.kill_session(&prefix).await.unwrap());
        assert_eq!(client.find_pane("job").await, Ok(None));
        assert!(client.kill_session(&name).await.unwrap());
        assert!(!client.has_session(&name).await.unwrap());
        assert_eq!(client.pane(pane.id).await, Ok(None));
        assert!(client.send_text(pane.id, "x").await.unwrap_err().is_absence());
        assert!(client.send_keys(pane.id, &["x".parse().unwrap()]).await.unwrap_err().is_absence());
        assert_eq!(tmux(&client, "list-buffers").await, "");
    }
}

#[tokio::test]
async fn keys_are_keys_and_lines_stay_whole() {
    let decoy = Decoy::start();
    for (client, name) in both(&decoy).await.into_iter().zip(["a", "b"]) {
        let pane = decoy.run(name, "stty raw -echo; printf go; exec cat -v").await;
        decoy.shows(&pane, "go").await;
        tmux(&client, &format!("copy-mode -t {}", pane.id)).await;
        let keys = ["C-c", "Up", "BTab", ";", "M-x", "PageUp", "Delete", "Space", "F1", "BSpace"];
        client.send_keys(pane.id, &keys.map(|key| key.parse().unwrap())).await.unwrap();
        let sent =
            tokio::join!(client.send_line(pane.id, "Enter"), client.send_line(pane.id, "-l;"));
        assert_eq!(sent, (Ok(()), Ok(())));
        decoy.shows(&pane, "go^C^[[A^[[Z;^[x^[[5~^[[3~ ^[OP^?Enter^M-l;^M").await;
    }
}

#[tokio::test]
async fn a_dead_pane_has_a_status_and_takes_no_input() {
    let decoy = Decoy::start();
    let (client, pane) = (&decoy.client, decoy.run("job", "read _; exit 7").await.id);
    tmux(client, "set-option -g remain-on-exit on").await;
    client.send_line(pane, "").await.unwrap();
    after_death(client, "it dies", async || {
        client.pane(pane).await.unwrap().unwrap().exit.is_some_and(|exit| exit.code == Some(7))
    })
    .await;
    assert_eq!(client.send_text(pane, "x").await, Err(TmuxError::DeadPane));
    assert!(client.has_session(&"keep".parse().unwrap()).await.unwrap());
}

#[tokio::test]
async fn no_server_is_absence_and_none_is_started() {
    let folder = tempfile::tempdir().unwrap();
    let socket = Socket::Path(folder.path().join("socket"));
    let client = TmuxClient::new(socket.clone());
    assert_eq!(client.list_sessions().await, Ok(Vec::new()));
    assert_eq!(client.has_session(&"a".parse().unwrap()).await, Ok(false));
    assert!(ttydrive_backend_tmux::list_panes(&socket).await.is_err());
    assert!(!folder.path().join("socket").exists());
}

#[tokio::test]
async fn secrets_stay_out_of_the_arguments_and_the_version_picks_the_flags() {
    for (version, escapes) in [("3.3a", false), ("next-3.8", true), ("openbsd-7.4", false)] {
        assert_eq!(version.parse::<Version>().unwrap().has(Feature::EscapedPaste), escapes);
        let fake = FakeExecutor::new(version);
        let client = TmuxClient::with_executor(Socket::Name("x".into()), Arc::new(fake.clone()));
        client.send_text(PaneId(1), "secret").await.unwrap();
        fake.fail("duplicate session: a");
        let session =
            NewSession { env: [("A".into(), "secret".into())].into(), ..Default::default() };
        client.new_session(&"a".parse().unwrap(), &session).await.unwrap_err();
        let arguments =
            format!("{:?}", fake.calls().iter().map(|call| &call.args).collect::<Vec<_>>());
        assert!(!arguments.contains("secret"), "{arguments}");
        assert_eq!(arguments.contains("-S"), escapes);
        assert_eq!(fake.calls()[0].stdin, b"secret");
    }
}

#[tokio::test]
async fn an_empty_socket_never_means_the_default_one() {
    let fake = FakeExecutor::new("3.4");
    for socket in [Socket::Name(String::new()), Socket::Path("".into())] {
        let client = TmuxClient::with_executor(socket, Arc::new(fake.clone()));
        assert!(matches!(client.list_sessions().await, Err(TmuxError::Invalid(_))));
    }
    assert_eq!(fake.calls(), []);
}

#[tokio::test]
async fn the_fake_scripts_a_control_connection() {
    use ttydrive_backend_tmux::Notification::Output;

    let fake = FakeExecutor::new("3.4");
    let client = TmuxClient::with_executor(Socket::Name("x".into()), Arc::new(fake.clone()));
    let (client, mut notifications) = client.attach(&"a".parse().unwrap()).await.unwrap();
    notifications.recv().await.unwrap();
    fake.succeed("one\ntwo\n");
    assert_eq!(client.capture(PaneId(1), Capture::default()).await.unwrap(), "one\ntwo\n");
    assert_eq!(fake.requests(), [r#""capture-pane" "-t" "\0451" "-p" "-J" "#]);
    fake.notify(r"%output %1 a\015");
    assert_eq!(notifications.recv().await, Some(Output(PaneId(1), "a\r".into())));
    fake.disconnect();
    assert_eq!(notifications.recv().await, None);
    assert_eq!(client.list_panes().await, Err(TmuxError::Disconnected));
}
