//! A session's timeline tells what happened and when, and never what was typed in secret.

use std::time::{Duration, Instant};

use ttydrive::{ErrorKind, InputSummary, Key, Result, Subscription, Update};

use crate::lab::{Lab, PATIENCE};

conformance!(
    a_password_is_in_no_update,
    a_late_reader_gets_true_times,
    an_operation_wakes_its_readers,
);

async fn read_to_the_end(mut updates: Subscription) -> Vec<(Update, Instant)> {
    let mut all = Vec::new();
    while let Some(update) = updates.next().await {
        all.push((update, updates.time()));
    }
    all
}

async fn a_password_is_in_no_update(lab: Lab) -> Result<()> {
    const PASSWORD: &str = "hunter2";
    const ASK: &str = "read -sp 'Password: ' p; echo ${#p}";
    let session = lab.shell().await?;
    let updates = session.subscribe().with_actions();
    session.begin("exec", &format!("API_TOKEN={PASSWORD} make")).end(None);

    assert!(session.exec(ASK, PATIENCE).await?.secret);
    assert_eq!(session.reply(PASSWORD, PATIENCE).await?.output.trim(), "7");
    assert!(session.exec(ASK, PATIENCE).await?.secret);
    session.type_text(PASSWORD).await?;
    session.press("h u n t e r 2 Space Enter").await?;
    session.wait_ready(PATIENCE).await?;
    session.close().await?;

    let mut inputs = Vec::new();
    for (update, _) in read_to_the_end(updates).await {
        let text = match &update {
            Update::Output(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            other => format!("{other:?}"),
        };
        assert!(!text.contains(PASSWORD), "{text}");
        if let Update::Input(input) = update {
            inputs.push(input);
        }
    }
    let [command, hidden] = [Some(ASK.len()), None].map(|chars| InputSummary::Text { chars });
    assert_eq!(inputs, [command, hidden, command, hidden, hidden, InputSummary::Key(Key::ENTER)]);
    Ok(())
}

async fn a_late_reader_gets_true_times(lab: Lab) -> Result<()> {
    let session = lab.sh("echo first; read line; sleep 0.1; echo second").await?;
    session.wait_text("first", PATIENCE).await?;
    let between = Instant::now();
    session.press("Enter").await?;
    session.wait_exit(PATIENCE).await?;
    let ended = Instant::now();
    session.close().await?;

    let all = read_to_the_end(session.subscribe_from_start()).await;
    let time_of = |word: &str| {
        let holds = |it: &Update| matches!(it, Update::Output(it) if String::from_utf8_lossy(it).contains(word));
        all.iter().find(|(update, _)| holds(update)).unwrap().1
    };
    assert!(time_of("first") <= between);
    assert!((between + Duration::from_millis(90)..ended).contains(&time_of("second")));
    assert!(all.is_sorted_by_key(|(_, time)| *time));
    Ok(())
}

async fn an_operation_wakes_its_readers(lab: Lab) -> Result<()> {
    let session = lab.run(&["cat"]).await?;
    let mut updates = session.subscribe().with_actions();
    let read = async { [updates.next().await, updates.next().await] };
    let act = async {
        tokio::task::yield_now().await;
        drop(session.begin("wait", "ready"));
    };
    let (read, ()) = tokio::join!(tokio::time::timeout(PATIENCE, read), act);
    let began = Update::Began { id: 0, operation: "wait", subject: "ready".into() };
    let ended = Update::Ended { id: 0, failure: Some(ErrorKind::Cancelled) };
    assert_eq!(read.unwrap(), [Some(began), Some(ended)]);
    Ok(())
}
