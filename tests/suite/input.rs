//! Input arrives exactly.

use ttydrive::{ErrorKind, Result};

use crate::lab::{Lab, PATIENCE};

conformance!(
    text_is_only_text,
    a_megabyte_reaches_a_reader_that_is_printing,
    a_long_line_is_never_cut_silently,
    a_paste_cannot_break_out,
    a_newline_is_enter_in_nano,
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
    assert!(lab.got(&tee).await? == text.replace('\n', "\r"));
    Ok(())
}

async fn a_long_line_is_never_cut_silently(lab: Lab) -> Result<()> {
    let cat = lab.sh("cat > got").await?;
    assert_eq!(cat.type_text(&"x".repeat(5000)).await.unwrap_err().kind, ErrorKind::Limit);
    let later = format!("first\n{}", "x".repeat(5000));
    assert_eq!(cat.type_text(&later).await.unwrap_err().kind, ErrorKind::Limit);
    cat.type_text(&"y".repeat(1000)).await?;
    assert_eq!(cat.type_text(&"z".repeat(3500)).await.unwrap_err().kind, ErrorKind::Limit);
    cat.press("Enter C-d").await?;
    assert_eq!(lab.got(&cat).await?, "y".repeat(1000) + "\n");
    Ok(())
}

async fn a_paste_cannot_break_out(lab: Lab) -> Result<()> {
    for (prelude, text, expected) in
        [(r"\033[?2004h", "a\n\x1b[201~b", "\x1b[200~a\rb\x1b[201~"), ("", "a\r\nb", "a\rb")]
    {
        let reader = lab.reader(prelude, expected.len()).await?;
        reader.paste(text).await?;
        assert_eq!(lab.got(&reader).await?, expected);
    }
    Ok(())
}

async fn a_newline_is_enter_in_nano(lab: Lab) -> Result<()> {
    let nano = lab.run(&["nano", "got"]).await?;
    nano.wait_text("Exit", PATIENCE).await?;
    nano.type_text("one\ntwo\r\n").await?;
    nano.paste("three\nfour").await?;
    nano.press("C-o Enter C-x").await?;
    assert_eq!(lab.got(&nano).await?, "one\ntwo\nthree\nfour\n");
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

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_input_that_is_given_up_ends_with_a_whole_character() -> Result<()> {
    let lab = Lab::new(ttydrive::Backend::Pty);
    let reader = lab.sh("stty -icanon -echo; mkfifo go; echo up; cat go; sed /end/q > got").await?;
    reader.wait_text("up", PATIENCE).await?;
    let text = "字".repeat(100_000);
    let typing = tokio::time::timeout(std::time::Duration::from_millis(1500), reader.paste(&text));
    assert!(typing.await.is_err());
    lab.write("go", "");
    reader.type_text("end\n").await?;
    reader.wait_exit(PATIENCE).await?;
    assert_eq!(std::fs::read_to_string(lab.path("got")).unwrap().trim_start_matches('字'), "end\n");
    Ok(())
}
