//! The library's typed requests: what the command line can do, Rust can too.

use std::time::Duration;

use ttydrive::operation::{Call, Request};
use ttydrive::operations::{
    Expect, Ls, Mouse, ReadScreen, Record, Reply, ScreenFormat, Subject, Until, Wait,
};
use ttydrive::recording::cast;
use ttydrive::{Backend, ErrorKind, Result, Secrets, Update};

use crate::lab::{Lab, PATIENCE};

conformance!(
    a_button_is_clicked_by_its_label_and_recorded,
    a_typed_password_is_hidden_in_any_result
);

async fn a_button_is_clicked_by_its_label_and_recorded(lab: Lab) -> Result<()> {
    let shell = lab.shell().await?;
    shell.perform(Record::start(lab.path("a.cast"))).await?;
    shell.exec("dialog --yes-label Keep --no-label D''rop --yesno Well 7 30", PATIENCE).await?;
    shell.perform(Mouse::click_text("Drop")).await?;
    shell.wait_ready(PATIENCE).await?;
    shell.perform(Expect::new(Subject::Code, "1")).await?;
    let wrong = shell.perform(Expect::new(Subject::Code, "0")).await.unwrap_err();
    assert_eq!(wrong.kind, ErrorKind::Unmet);
    assert!(shell.perform(Ls::default()).await.unwrap_err().hint.contains("Driver::perform"));
    shell.close().await?;
    assert!(lab.read("a.cast").ends_with("\"o\",\"\"]\n") && lab.read("a.cast").contains("Keep"));
    Ok(())
}

async fn a_typed_password_is_hidden_in_any_result(lab: Lab) -> Result<()> {
    let (shell, mut secrets) = (lab.shell().await?, Secrets::default());
    shell.exec(r"read -s p; printf '\e]2;%s\a\e[1m%s\e[m\n' $p $p", PATIENCE).await?;
    // It is also the name of a state, which must stay.
    let reply = Reply { text: "ready".into(), ..Reply::default() };
    let mut answered = reply.perform(Call::OnSession(&shell)).await?;
    secrets.learn(&reply, &*answered, shell.name());
    secrets.hide_in(&mut *answered);
    assert_eq!([&answered.json()["state"], &answered.json()["output"]], ["ready", "[secret]\n"]);
    let look = ReadScreen { format: Some(ScreenFormat::Json), ..<_>::default() };
    let mut shown = look.perform(Call::OnSession(&shell)).await?;
    secrets.hide_in(&mut *shown);
    assert!(!shown.print().stdout.contains("ready") && shown.json()["title"] == "[secret]");
    Ok(())
}

#[tokio::test]
async fn a_cast_made_afterwards_has_the_true_times() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let program = lab.sh("echo one; read line; sleep 0.3; echo two").await?;
    program.wait_text("one", PATIENCE).await?;
    program.press("Enter").await?;
    program.wait_exit(PATIENCE).await?;
    let options = cast::Options { from_start: Some(program.screen().size), max_pause: None };
    cast::start(&program, &lab.path("a.cast"), options)?.finish().await?;
    let cast = lab.read("a.cast");
    let time = |text| {
        let event = cast.lines().find(|line| line.contains(text)).unwrap();
        serde_json::from_str::<(f64, String, String)>(event).unwrap().0
    };
    assert!(time("two") - time("one") > 0.29, "{cast}");
    Ok(())
}

#[test]
fn a_blocking_call_is_cancelled_and_its_session_goes_on() -> Result<()> {
    let shell = Lab::new(Backend::Pty).prepare(ttydrive::shell()).cwd("/").open_blocking()?;
    let mut timeline = shell.as_async().subscribe().with_actions();
    let endless = Wait::until_found(Until::Text, "never").within(Duration::MAX);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| shell.perform(endless));
        while !matches!(shell.run(timeline.next())?, Some(Update::Began { operation: "wait", .. }))
        {
        }
        shell.canceller().cancel();
        assert_eq!(waiting.join().unwrap().unwrap_err().kind, ErrorKind::Cancelled);
        Ok::<_, ttydrive::Error>(())
    })?;
    let was_cancelled =
        |it| matches!(it, Update::Ended { failure: Some(ErrorKind::Cancelled), .. });
    assert!(std::iter::from_fn(|| timeline.try_next()).any(was_cancelled));
    assert_eq!(shell.exec("echo hi")?.output, "hi\n");
    Ok(())
}
