use ttydrive_backend_tmux::{RawOutput, TmuxBackend};
use ttydrive_core::Result;
use ttydrive_core::backend::{Event, TerminalBackend};

use crate::support::{Terminal, eventually, tmux};

async fn try_raw(backend: &TmuxBackend, line: &str) -> Result<RawOutput> {
    let env = [("PATH", "/usr/bin:/bin"), ("MINE", "my value"), ("TMUX", "/decoy,1,0")];
    let env = env.map(|(name, value)| (name.into(), value.into())).into();
    backend.run_raw(&[line.into()], "/usr".as_ref(), &env).await
}

async fn raw(backend: &TmuxBackend, line: &str) -> String {
    let output = try_raw(backend, line).await.unwrap();
    assert_eq!((output.code, &*output.stderr), (0, ""), "{line}");
    output.stdout
}

async fn only_new(backend: &TmuxBackend) -> Terminal {
    let mut found = backend.recover().await.unwrap();
    assert_eq!(found.len(), 1);
    found.remove(0).connection.into()
}

#[tokio::test]
async fn a_new_session_is_the_caller_s_and_loses_nothing() {
    let backend = TmuxBackend::private();
    let line = r#"tmux new -dPs dev -x 50 -y 9 -c bin -e B=2 'echo $MINE$TMUX $B $PWD; stty size; seq 5000; exit 3'"#;
    assert_eq!(raw(&backend, line).await, "dev:\n");
    let mut terminal = only_new(&backend).await;
    assert!(!terminal.seed().await.0.gap);
    assert_eq!(terminal.code().await, Some(3));
    let numbers: String = (1..=5000).map(|number| format!("{number}\r\n")).collect();
    assert_eq!(terminal.text().strip_suffix(&numbers), Some("my value 2 /usr/bin\r\n9 50\r\n"));
    raw(&backend, "new-window -t dev: 'echo $MINE; cat'").await;
    let (client, capture) = (terminal.client(), "capture-pane -p -t dev:1");
    eventually("it inherits", async || tmux(&client, capture).await == "my value").await;
}

#[tokio::test]
async fn the_hidden_session_is_neither_listed_nor_aimed_at() {
    let backend = TmuxBackend::private();
    assert_eq!(raw(&backend, "ls").await, "");
    raw(&backend, r"new -d -s dev cat \; send-keys 'a;' Enter").await;
    let mut terminal = only_new(&backend).await;
    terminal.shows("a;\r\n").await;
    // This replaces the hidden session by one that is newer than any other.
    raw(&backend, "kill-session -a -t dev").await;
    for list in ["ls", "list-w -a", "lsp -a -f '#{pid}'"] {
        assert_eq!(raw(&backend, &format!("{list} -F '#{{window_id}}'")).await, "@1\n");
    }
    assert_eq!(raw(&backend, "ls -f 0").await + &raw(&backend, "list-clients").await, "");
    raw(&backend, "send-keys b Enter").await;
    terminal.shows("b\r\nb\r\n").await;

    raw(&backend, "new -d -s second cat ; send-keys c Enter").await;
    let mut second = only_new(&backend).await;
    second.shows("c\r\n").await;
    raw(&backend, "kill-session").await;
    assert!(backend.has_session("dev").await.unwrap());
    raw(&backend, "kill-session").await;
    assert!(matches!(terminal.end().await, Event::Lost(_)));
    assert!(!backend.has_session("dev").await.unwrap());
    assert_eq!(try_raw(&backend, "display -p '#{pid}'").await.unwrap().code, 1);
}

#[tokio::test]
async fn failures_carry_tmux_s_words_and_refusals_run_nothing() {
    let backend = TmuxBackend::private();
    raw(&backend, "new -d -s dev").await;
    let failure = try_raw(&backend, "new -d -s dev").await.unwrap();
    assert_eq!((failure.code, &*failure.stderr), (1, "duplicate session: dev\n"));
    let refusal = try_raw(&backend, "kill-session -t dev ; capturep").await.unwrap_err();
    assert!(refusal.hint.contains("ttydrive screen"));
    assert!(
        try_raw(&backend, "new -d -c missing").await.unwrap_err().message.contains("/usr/missing")
    );
    let mut terminal = only_new(&backend).await;
    terminal.send("echo $((6 * 7))\n").await;
    terminal.shows("42").await;
}
