//! The screen and the output are true.

use std::time::Duration;

use ttydrive::limits::QUIET;
use ttydrive::{Capture, ErrorKind, Format, Needle, Position, Result, Size, Update};

use crate::lab::{Lab, PATIENCE};

conformance!(
    wide_combining_and_split_characters,
    a_needle_may_wrap,
    half_a_frame_is_never_seen,
    each_query_gets_one_answer,
    no_last_words_are_lost,
    a_moved_selection_is_a_change,
    a_blank_program_is_not_idle,
    missing_things_are_named,
    a_hopeless_wait_fails_at_once,
    output_is_found_after_it_has_scrolled_away,
    pages_join_to_the_whole,
    a_resize_reaches_the_program,
    a_subscriber_gets_everything_in_order,
    a_screenshot_is_a_picture,
);

async fn wide_combining_and_split_characters(lab: Lab) -> Result<()> {
    let session =
        lab.sh(r"stty -echo; printf '日本X\ne\314\201\n\342\202'; read x; printf '\254'").await?;
    session.wait_text("e\u{301}", PATIENCE).await?;
    session.press("Enter").await?;
    session.wait_exit(PATIENCE).await?;
    assert_eq!(session.screen().text(), "日本X\ne\u{301}\n€");
    assert_eq!(session.screen().find("X").unwrap().start, Position::new(4, 0));
    assert_eq!(session.output(0, None, Format::Clean).output, "日本X\ne\u{301}\n€");
    Ok(())
}

async fn a_needle_may_wrap(lab: Lab) -> Result<()> {
    let session = lab.sh("printf '%77sneedle' ''; cat").await?;
    let found = session.wait_text("needle", PATIENCE).await?;
    assert_eq!((found.start, found.end), (Position::new(77, 0), Position::new(2, 1)));
    Ok(())
}

async fn half_a_frame_is_never_seen(lab: Lab) -> Result<()> {
    let session =
        lab.sh(r"printf '\033[?2026hfirst '; sleep 0.2; printf 'second\033[?2026l'; cat").await?;
    let screen =
        session.wait_screen("a frame", PATIENCE, |screen| screen.contains("first")).await?;
    assert_eq!(screen.text(), "first second");
    Ok(())
}

async fn each_query_gets_one_answer(lab: Lab) -> Result<()> {
    // The last query's answer closes the list, so that a second answer to any other would show.
    let script = r"
import os, tty
tty.setraw(0)
os.write(1, b'\x1b[6n\x1b[c\x1b]11;?\x07')
got = b''
while b'rgb:' not in got or b'R' not in got or b'c' not in got.replace(b'rgb', b''): got += os.read(0, 99)
os.write(1, b'\x1b[5n')
while b'[0n' not in got: got += os.read(0, 99)
open('got', 'wb').write(got)";
    let got = lab.got(&lab.run(&["python3", "-c", script]).await?).await?;
    for answer in ["\x1b[1;1R", "\x1b[?", "\x1b]11;rgb:16"] {
        assert_eq!(got.matches(answer).count(), 1, "{answer:?} in {got:?}");
    }
    Ok(())
}

async fn no_last_words_are_lost(lab: Lab) -> Result<()> {
    let expected: String = (1..=5000).map(|number| format!("{number}\n")).collect();
    let backend = lab.backend.start()?;
    for _ in 0..40 {
        let builder = lab.prepare(ttydrive::command(["sh", "-c", "seq 5000; exit 3"]));
        let session = builder.on(backend.clone()).open().await?;
        assert_eq!(session.wait_exit(PATIENCE).await?.code, Some(3));
        assert!(session.output(0, None, Format::Clean).output == expected);
        assert!(session.screen().text().ends_with("4999\n5000"));
        session.close().await?;
    }
    Ok(())
}

async fn a_moved_selection_is_a_change(lab: Lab) -> Result<()> {
    let menu = lab.sh(r"stty -echo; printf '\033[7mone\033[m two'; read x; printf '\rone \033[7mtwo\033[m'; cat").await?;
    let before = menu.wait_idle(QUIET, PATIENCE).await?;
    menu.press("Enter").await?;
    let after = menu.wait_idle(QUIET, PATIENCE).await?;
    assert_eq!(before.text(), after.text());
    assert!(before.styled().contains("0,0+3 inverse \"one\""), "{before:?}");
    assert!(after.styled().contains("4,0+3 inverse \"two\""), "{after:?}");
    Ok(())
}

async fn a_blank_program_is_not_idle(lab: Lab) -> Result<()> {
    let slow = lab.sh("sleep 0.5; echo drawn; cat").await?;
    assert_eq!(slow.wait_idle(QUIET, PATIENCE).await?.text(), "drawn");
    let restless = lab.sh("i=0; while :; do echo $((i += 1)); sleep 0.01; done").await?;
    let wait = restless.wait_idle(Duration::from_secs(5), Duration::from_millis(200)).await;
    assert_eq!(wait.unwrap_err().kind, ErrorKind::Timeout);
    Ok(())
}

async fn missing_things_are_named(lab: Lab) -> Result<()> {
    assert!(lab.run(&["no-such-program"]).await.unwrap_err().message.contains("no-such-program"));
    let nowhere = lab.prepare(ttydrive::command(["true"])).cwd("/no/such/folder").open().await;
    assert!(nowhere.unwrap_err().message.contains("/no/such/folder"));
    assert_eq!(
        lab.prepare(ttydrive::shell()).size(0, 0).open().await.unwrap_err().kind,
        ErrorKind::Limit
    );
    Ok(())
}

async fn a_hopeless_wait_fails_at_once(lab: Lab) -> Result<()> {
    let session = lab.sh("echo last words").await?;
    let error = session.wait_text("never", Duration::MAX).await.unwrap_err();
    assert_eq!((error.kind, error.screen.as_deref()), (ErrorKind::Unmet, Some("last words")));
    session.wait_text("last", Duration::ZERO).await?;
    session.wait_gone("never", Duration::ZERO).await
}

async fn output_is_found_after_it_has_scrolled_away(lab: Lab) -> Result<()> {
    let session = lab.sh("echo old 1; read x; echo new 2; seq 20000; cat").await?;
    session.wait_text("old", PATIENCE).await?;
    session.press("Enter").await?;
    session.wait_text("20000", PATIENCE).await?;
    assert_eq!(session.wait_output(Needle::regex(r"[a-z]+ \d")?, PATIENCE).await?.text, "new 2");
    let (scrollback, _) = session.screen_with_scrollback();
    assert_eq!((scrollback.len(), scrollback[9999].text()), (10_000, "19977".to_owned()));
    Ok(())
}

async fn pages_join_to_the_whole(lab: Lab) -> Result<()> {
    let session =
        lab.sh(r"for i in $(seq 200); do printf '\033[31m日本 %s\033[0m\n' $i; done").await?;
    session.wait_exit(PATIENCE).await?;
    for limit in [1, 7, 100] {
        let (mut joined, mut since) = (String::new(), 0);
        while since < session.offset() {
            let page = session.output(since, Some(limit), Format::Clean);
            (joined, since) = (joined + &page.output, page.next_offset);
        }
        assert_eq!(joined, session.output(0, None, Format::Clean).output);
    }
    Ok(())
}

async fn a_resize_reaches_the_program(lab: Lab) -> Result<()> {
    let session = lab.sh("while stty size; do read x; done").await?;
    session.wait_text("24 80", PATIENCE).await?;
    for size in [Size::new(100, 30), Size::new(40, 10), Size::new(132, 50)] {
        session.resize(size).await?;
        assert_eq!(session.screen().size, size);
        session.press("Enter").await?;
        session.wait_output(format!("{} {}", size.rows, size.cols), PATIENCE).await?;
    }
    Ok(())
}

async fn a_subscriber_gets_everything_in_order(lab: Lab) -> Result<()> {
    let session = lab.sh("seq 3; exit 2").await?;
    let (mut updates, mut output, mut rest) =
        (session.subscribe_from_start(), Vec::new(), Vec::new());
    session.wait_exit(PATIENCE).await?;
    session.close().await?;
    while let Some(update) = updates.next().await {
        match update {
            Update::Output(bytes) if rest.is_empty() => output.extend(bytes),
            other => rest.push(other),
        }
    }
    assert_eq!(output, b"1\r\n2\r\n3\r\n");
    assert_eq!(rest, [Update::Exited(ttydrive::backend::Exit { code: Some(2) }), Update::Closed]);
    Ok(())
}

async fn a_screenshot_is_a_picture(lab: Lab) -> Result<()> {
    let session = lab.sh(r"printf '\033[48;2;1;200;3m  \033[m<b>&'; cat").await?;
    session.wait_text("<b>&", PATIENCE).await?;
    session.screenshot(lab.path("a.png"), &<_>::default()).await?;
    let pixels = ttydrive::render::decode_png(&std::fs::read(lab.path("a.png")).unwrap())?;
    assert!(pixels.data.iter().filter(|pixel| **pixel == 0x01c803).count() > 100);
    session.screenshot(lab.path("a.svg"), &<_>::default()).await?;
    assert!(lab.read("a.svg").contains("&lt;b&gt;&amp;"));
    Ok(())
}
