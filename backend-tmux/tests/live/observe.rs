use ttydrive_backend_tmux::Observation::{self, *};
use ttydrive_backend_tmux::{Observer, Source};

use crate::support::{Decoy, TEST_TIMEOUT, tmux};

async fn next(observer: &mut Observer) -> Option<Observation> {
    tokio::time::timeout(TEST_TIMEOUT, observer.next()).await.expect("something happens").unwrap()
}

async fn text_up_to(observer: &mut Observer, end: &str) -> String {
    let mut text = String::new();
    while !text.ends_with(end) {
        match next(observer).await {
            Some(Output(_, bytes)) => text += std::str::from_utf8(&bytes).unwrap(),
            other => panic!("{other:?} after {text:?}"),
        }
    }
    text
}

#[tokio::test]
async fn both_sources_tell_the_same_story() {
    for source in [Source::Control, Source::Polling] {
        let decoy = Decoy::start();
        let client = &decoy.client;
        tmux(client, "set-option -g history-limit 500").await;
        let script = "stty -echo; echo old; while read a b; do seq -f %045g $a $b; done";
        let pane = decoy.run("work", script).await;
        decoy.shows(&pane, "old").await;
        let mut observer = client.observe(&"work".parse().unwrap(), source).await.unwrap();
        assert_eq!(observer.is_approximate(), source == Source::Polling);
        for range in (0..6).map(|round| round * 100..=round * 100 + 99) {
            let lines: Vec<_> = range.clone().map(|number| format!("{number:045}\r\n")).collect();
            client.send_line(pane.id, format!("{} {}", range.start(), range.end())).await.unwrap();
            assert_eq!(text_up_to(&mut observer, &lines[99]).await, lines.concat());
        }

        decoy.run("other", "cat").await;
        assert_eq!(next(&mut observer).await, Some(SessionAdded("other".into())));
        tmux(client, "new-window -t work: cat -").await;
        let Some(WindowAdded(window)) = next(&mut observer).await else { panic!("no window") };
        let Some(PaneAdded(added)) = next(&mut observer).await else { panic!("no pane") };
        client.send_text(added.id, "hi").await.unwrap();
        assert_eq!(text_up_to(&mut observer, "hi").await, "hi");
        tmux(client, &format!("kill-window -t {window}")).await;
        assert_eq!(next(&mut observer).await, Some(PaneClosed(added.id)));
        assert_eq!(next(&mut observer).await, Some(WindowClosed(window)));

        tmux(client, "set-option -g remain-on-exit on").await;
        client.send_text(pane.id, "\x04").await.unwrap();
        while !matches!(next(&mut observer).await.unwrap(), PaneExited(id, _) if id == pane.id) {}
        tmux(client, "kill-session -t work").await;
        while next(&mut observer).await.unwrap() != SessionClosed("work".into()) {}
        assert_eq!(next(&mut observer).await, None);
    }
}

#[tokio::test]
async fn polling_takes_over_from_a_detached_connection() {
    let decoy = Decoy::start();
    let pane = decoy.run("work", "cat").await.id;
    let mut observer =
        decoy.client.observe(&"work".parse().unwrap(), Source::Control).await.unwrap();
    tmux(&decoy.client, "detach-client -s work").await;
    assert_eq!(next(&mut observer).await, Some(Gap(pane)));
    assert!(observer.is_approximate());
    decoy.client.send_text(pane, "hi").await.unwrap();
    assert_eq!(text_up_to(&mut observer, "hi").await, "hi");
}
