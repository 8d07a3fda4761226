//! Input arrives exactly.

use std::time::Duration;

use ttydrive::{Backend, ErrorKind, Gesture, Key, Modifiers, MouseButton, Position, Result};

use crate::lab::{Lab, PATIENCE};

conformance!(
    text_is_only_text,
    a_megabyte_reaches_a_reader_that_is_printing,
    a_long_line_is_never_cut_silently,
    keys_follow_the_cursor_mode,
    named_keys_and_chords,
    kitty_keys_follow_the_terminal,
    a_paste_cannot_break_out,
    escape_does_not_join_the_next_key,
    paced_input_is_not_taken_for_a_paste,
    the_mouse_needs_a_listener,
    mouse_events_are_encoded,
    signals_reach_the_foreground,
);

async fn text_is_only_text(lab: Lab) -> Result<()> {
    let ascii: String = (' '..='~').collect();
    let texts = [
        "SELECT 1;",
        ";",
        "--help",
        "C-c",
        "Enter",
        "$HOME ~ #{pid} #(id)",
        &ascii,
        "éñüß",
        "日本語 한글",
        "😀👍🏽",
    ];
    let cat = lab.sh("cat > f").await?;
    for text in texts {
        cat.type_text(text).await?;
        cat.press("Enter").await?;
    }
    cat.press("C-d").await?;
    cat.wait_exit(PATIENCE).await?;
    assert_eq!(lab.read("f"), texts.join("\n") + "\n");
    Ok(())
}

async fn a_megabyte_reaches_a_reader_that_is_printing(lab: Lab) -> Result<()> {
    let text: String = (0..125_000).map(|number| format!("{number:07}\n")).collect();
    let tee = lab.sh("stty raw -echo; printf reading; head -c 1000000 | tee got").await?;
    tee.wait_text("reading", PATIENCE).await?;
    tee.type_text(&text).await?;
    assert!(lab.got(&tee).await? == text);
    Ok(())
}

async fn a_long_line_is_never_cut_silently(lab: Lab) -> Result<()> {
    let cat = lab.sh("cat > got").await?;
    assert_eq!(cat.type_text(&"x".repeat(5000)).await.unwrap_err().kind, ErrorKind::Limit);
    cat.type_text(&"y".repeat(1000)).await?;
    assert_eq!(cat.type_text(&"z".repeat(3500)).await.unwrap_err().kind, ErrorKind::Limit);
    cat.press("Enter C-d").await?;
    assert_eq!(lab.got(&cat).await?, "y".repeat(1000) + "\n");
    Ok(())
}

async fn keys_follow_the_cursor_mode(lab: Lab) -> Result<()> {
    for (prelude, expected) in [("", "\x1b[A"), (r"\033[?1h", "\x1bOA")] {
        let reader = lab.reader(prelude, 3).await?;
        reader.press("Up").await?;
        assert_eq!(lab.got(&reader).await?, expected);
    }
    Ok(())
}

async fn named_keys_and_chords(lab: Lab) -> Result<()> {
    let expected = "\r\t\x1b[Z\x7f \x03\x1bx\x1bOP\x1b[15~\x1b[5~\x1b[3~\x1b[1;5CA\x1b";
    let reader = lab.reader("", expected.len()).await?;
    assert!(reader.press("Enter Entr").await.unwrap_err().hint.contains("Enter"));
    reader
        .press("Enter Tab BTab BSpace Space ctrl-c M-x F1 F5 PPage Delete Ctrl+Right A Escape")
        .await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn kitty_keys_follow_the_terminal(lab: Lab) -> Result<()> {
    // Only the embedded terminal speaks that protocol, so elsewhere the request changes nothing.
    let expected = if lab.backend == Backend::Pty { "\x1b[13;2u" } else { "\r" };
    let reader = lab.reader(r"\033[>1u", expected.len()).await?;
    reader.press("Shift+Enter").await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn a_paste_cannot_break_out(lab: Lab) -> Result<()> {
    for (prelude, text, expected) in
        [(r"\033[?2004h", "a\n\x1b[201~b", "\x1b[200~a\nb\x1b[201~"), ("", "a\nb", "a\nb")]
    {
        let reader = lab.reader(prelude, expected.len()).await?;
        reader.paste(text).await?;
        assert_eq!(lab.got(&reader).await?, expected);
    }
    Ok(())
}

/// Prints each burst of input on a line: bytes that come within `gap` seconds belong together.
fn bursts(gap: f32) -> String {
    format!(
        "import os, select, tty\ntty.setcbreak(0)\nprint('reading', flush=True)\nwhile True:\n \
         data = os.read(0, 99)\n while select.select([0], [], [], {gap})[0]: data += os.read(0, 99)\n \
         print(data, flush=True)"
    )
}

async fn escape_does_not_join_the_next_key(lab: Lab) -> Result<()> {
    let reader = lab.run(&["python3", "-c", &bursts(0.05)]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.press("Escape").await?;
    reader.type_text(":").await?;
    reader.wait_text("b'\\x1b'\nb':'", PATIENCE).await.map(drop)
}

async fn paced_input_is_not_taken_for_a_paste(lab: Lab) -> Result<()> {
    let reader = lab.run(&["python3", "-c", &bursts(0.02)]).await?;
    reader.wait_text("reading", PATIENCE).await?;
    reader.type_text("hi").await?;
    reader.press_keys(&[Key::ENTER], Duration::from_millis(100)).await?;
    reader.wait_text("i'\nb'\\n'", PATIENCE).await.map(drop)
}

async fn the_mouse_needs_a_listener(lab: Lab) -> Result<()> {
    let reader = lab.reader("", 1).await?;
    let click = reader.mouse(Gesture::click(Position::new(1, 1)), Modifiers::default()).await;
    assert_eq!(click.unwrap_err().kind, ErrorKind::Refused);
    reader.type_text("x").await?;
    assert_eq!(lab.got(&reader).await?, "x");
    Ok(())
}

async fn mouse_events_are_encoded(lab: Lab) -> Result<()> {
    let expected = "\x1b[<0;5;3M\x1b[<0;5;3m\x1b[<65;5;3M\x1b[<2;5;3M\x1b[<34;9;4M\x1b[<2;9;4m";
    let reader = lab.reader(r"\033[?1002h\033[?1006h", expected.len()).await?;
    let (at, to) = (Position::new(4, 2), Position::new(8, 3));
    let scroll = Gesture::Click { at, button: MouseButton::WheelDown, times: 1 };
    assert!(
        reader.mouse(Gesture::click(Position::new(80, 0)), Modifiers::default()).await.is_err()
    );
    for gesture in
        [Gesture::click(at), scroll, Gesture::Drag { from: at, to, button: MouseButton::Right }]
    {
        reader.mouse(gesture, Modifiers::default()).await?;
    }
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn signals_reach_the_foreground(lab: Lab) -> Result<()> {
    for (signal, code) in [(Some("TERM"), 143), (Some("sigkill"), 137), (None, 130)] {
        let sleeper = lab.sh("echo up; exec sleep 100").await?;
        sleeper.wait_text("up", PATIENCE).await?;
        match signal {
            Some(signal) => sleeper.signal(signal.parse()?).await?,
            None => sleeper.interrupt().await?,
        };
        assert_eq!(sleeper.wait_exit(PATIENCE).await?.code, Some(code));
        assert_eq!(sleeper.type_text("x").await.unwrap_err().kind, ErrorKind::Exited);
    }
    Ok(())
}
