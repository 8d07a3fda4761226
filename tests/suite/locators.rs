//! Locators in real programs: boxes, strict clicks, and what a failure shows.

use std::time::Duration;

use serde_json::json;
use ttydrive::limits::QUIET;
use ttydrive::operations::Screenshot;
use ttydrive::{Backend, ErrorKind, Locator, Result, Scope, Session, render};

use crate::lab::{Lab, PATIENCE, repository};

conformance!(
    one_of_many_buttons_is_clicked_in_textual,
    two_labels_are_refused_and_nothing_is_sent,
    a_click_goes_by_the_screen_that_earlier_input_brings,
    a_screenshot_of_a_box_is_the_same_wherever_that_is,
);

/// A Textual app with a pane in each of these border styles.
async fn panes(lab: &Lab, borders: &[&str]) -> Result<Session> {
    let words = ["target/python/bin/python", "tests/prompts/panes.py"];
    let words = words.map(|path| repository().join(path).display().to_string());
    lab.run(&[&[&*words[0], &words[1]], borders].concat()).await
}

async fn one_of_many_buttons_is_clicked_in_textual(lab: Lab) -> Result<()> {
    let app = panes(&lab, &["round", "tall", "double"]).await?;
    let delete = app.get_by_text("Delete").timeout(PATIENCE);
    let clicked = delete.clone().within("<tall>").click().await?;
    assert!(clicked.matches[0].area().contains(clicked.cell));
    delete.clone().within("Are you sure?").click().await?;
    app.expect_clipboard("deleted tall", PATIENCE).await?;
    app.expect_bell(1, PATIENCE).await?;
    delete.clone().within("<tall>").expect_count(0).await?;
    delete.expect_count(2).await
}

#[tokio::test]
async fn each_of_textual_s_borders_is_a_box() -> Result<()> {
    let borders =
        "ascii block dashed double heavy inner outer panel round solid tall thick wide tab";
    let (lab, borders) = (Lab::new(Backend::Pty), Vec::from_iter(borders.split(' ')));
    let app = panes(&lab, &borders).await?;
    app.get_by_text("Delete").timeout(PATIENCE).expect_count(borders.len()).await?;
    for (index, border) in borders.iter().enumerate() {
        let pane = app.locate(Scope::from(&*format!("<{border}>"))).wait().await?;
        let expected = format!("{},{}+20x5", index % 4 * 20, index / 4 * 5);
        assert_eq!(pane.area().to_string(), expected, "{border}\n{}", app.screen());
    }
    Ok(())
}

async fn two_labels_are_refused_and_nothing_is_sent(lab: Lab) -> Result<()> {
    let expected = "\x1b[<0;7;2M\x1b[<0;7;2m";
    let labels = r"\033[?1000;1006hAda Delete\r\nBob Delete\r\n";
    let reader = lab.reader(labels, expected.len()).await?;
    let refused = reader.get_by_text("Delete").click().await.unwrap_err();
    assert_eq!(refused.kind, ErrorKind::Refused);
    assert!(
        refused.message.contains("at 4,0") && refused.message.contains("at 4,1"),
        "{refused:?}"
    );
    assert_eq!(reader.get_by_text("").click().await.unwrap_err().kind, ErrorKind::Usage);
    let missed = reader.get_by_text("delet!").timeout(Duration::ZERO).click().await.unwrap_err();
    assert!(missed.message.contains("at 4,0 it reads \"Delete\""), "{missed:?}");
    reader.get_by_text("Delete").beside("Bob").click().await?;
    assert_eq!(lab.got(&reader).await?, expected);
    Ok(())
}

async fn a_click_goes_by_the_screen_that_earlier_input_brings(lab: Lab) -> Result<()> {
    let expected = "\x1b[<0;1;3M";
    let program = "import os, time, tty\ntty.setraw(0)\nos.write(1, b'\\x1b[?1000;1006hGo')\nos.read(0, 1)\n\
        while time.process_time() < 0.1: pass\nos.write(1, b'\\x1b[2J\\x1b[3HGo')\n\
        open('got', 'wb').write(os.read(0, 9))";
    let app = lab.run(&["python3", "-c", program]).await?;
    let go = app.get_by_text("Go").timeout(PATIENCE);
    go.wait().await?;
    app.press("x").await?;
    go.click().await?;
    assert_eq!(lab.got(&app).await?, expected);
    Ok(())
}

async fn a_screenshot_of_a_box_is_the_same_wherever_that_is(lab: Lab) -> Result<()> {
    let mut pictures = Vec::new();
    for place in ["2", "9"] {
        let app =
            lab.run(&["dialog", "--begin", place, place, "--msgbox", "Saved", "7", "30"]).await?;
        app.get_by_text("OK").timeout(PATIENCE).wait().await?;
        app.wait_idle(QUIET, PATIENCE).await?;
        for name in ["a.png", "a.svg"] {
            let (file, within) = (Some(lab.path(name)), Some("Saved".into()));
            app.perform(Screenshot { file, within, ..Screenshot::default() }).await?;
        }
        pictures.push((
            render::decode_png(&std::fs::read(lab.path("a.png")).unwrap())?,
            lab.read("a.svg"),
        ));
    }
    let (png, svg) = &pictures[0];
    assert!(pictures[0] == pictures[1] && png.width < 400 && svg.contains("Saved"), "{png:?}");
    Ok(())
}

#[test]
fn a_blocking_locator_is_lazy_and_serves_again() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let mut shell = lab.prepare(ttydrive::shell()).open_blocking()?;
    shell.set_timeout(PATIENCE);
    let word = shell.get_by_text("Delete");
    assert_eq!(word.count()?, 0);
    shell.exec("clear; dialog --no-label Delete --yesno 'Delete it?' 7 30")?;
    word.clone().within("it?").expect_count(2)?;
    word.clone().last().click()?;
    assert_eq!(shell.wait_ready()?.exit_code, Some(1));
    shell.exec("clear")?;
    word.wait_gone()
}

#[test]
fn boxes_of_real_programs_are_found() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let float = "lua local api = vim.api; local lines = api.nvim_create_buf(false, true); \
                 api.nvim_buf_set_lines(lines, 0, 1, true, { 'Inside' }); \
                 api.nvim_open_win(lines, false, { relative = 'editor', row = 2, col = 5, \
                 width = 20, height = 3, border = 'rounded' })";
    for (command, expected) in [
        (&["dialog", "--begin", "2", "5", "--msgbox", "Inside", "7", "30"][..], "5,2+30x7"),
        (
            &["dialog", "--ascii-lines", "--begin", "2", "5", "--msgbox", "Inside", "7", "30"],
            "5,2+30x7",
        ),
        (&["whiptail", "--topleft", "--title", "Inside", "--msgbox", "Hi", "7", "30"], "0,0+30x7"),
        (&["nvim", "--clean", "-c", "set shortmess+=I", "-c", float], "5,2+22x5"),
        (&["sh", "-c", "echo Inside | fzf --border"], "0,0+80x24"),
    ] {
        let app = lab.prepare(ttydrive::command(command)).open_blocking()?;
        let found = app.locate(Scope::from("Inside")).timeout(PATIENCE).wait()?;
        assert_eq!(found.area().to_string(), expected, "{}", app.screen());
    }
    Ok(())
}

const TABLE: &str =
    r#"open -- sh -c 'printf "a1 \033[1mok\033[m\na2 \033]8;;x:y\007ok\033]8;;\007\na3 ok"; cat'"#;

#[test]
fn the_options_work_on_the_command_line() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok(TABLE);
    cli.ok("expect count ok 3");
    let all = "3,0+2 bold \"ok\"\n3,1+2 plain link=x:y \"ok\"\n3,2+2 plain \"ok\"\n";
    assert_eq!(cli.ok("find ok"), all);
    for (options, row) in [
        ("--style bold", 0),
        ("--link x:y", 1),
        ("ok --nth 1", 1),
        ("o. --regex --last", 2),
        ("ok --after a2 --before a3", 1),
        ("ok --beside a3", 2),
        ("ok --within 0,1+9", 1),
    ] {
        let found = cli.json(&format!("find {options}"));
        assert_eq!(
            (&found["count"], &found["matches"][0]["start"]["row"]),
            (&json!(1), &json!(row))
        );
        assert_eq!(cli.json(&format!("wait text {options}"))["matches"], found["matches"]);
        cli.ok(&format!("expect count {options} 1"));
        cli.fails(&format!("wait gone {options} --timeout 0s"), 1, "has 1 match");
    }
    cli.ok("wait gone ok --style bold --beside a2");
    cli.fails("find OK", 1, "at 3,0 it reads \"ok\"");
    cli.fails("wait text ok --style dim --timeout 0s", 1, "   0 | a1 ok\n       |    ^^\n");
    for (line, mention) in [
        ("find", "nothing to look for"),
        ("find ok --within 1,1+0", "not a region"),
        ("find ok --nth 0 --last", "only one match can be picked"),
        ("mouse click --text ''", "an empty text"),
        ("mouse click --text 'a\\d' --regex", "has 3 matches"),
        ("mouse click 1,1 --nth 0", "nothing to look for"),
        ("wait output ok --last", "only text and gone"),
        ("expect code 0 --last", "only style, link and count"),
    ] {
        cli.fails(line, 2, mention);
    }
}

#[test]
fn a_chain_is_plain_data_in_the_rpc() {
    let lab = Lab::new(Backend::Pty);
    let cli = lab.cli();
    cli.ok(TABLE);
    cli.ok("expect count ok 3");
    let mut rpc = cli.rpc();
    let mut find = |locator| {
        let request = json!({ "id": 1, "method": "find", "params": { "locator": locator } });
        rpc.call(request.to_string())
    };
    let chain =
        json!({ "of": { "text": "ok", "after": { "text": "a[12]", "regex": true } }, "nth": 1 });
    assert_eq!(find(chain)["result"]["matches"][0]["link"], "x:y");
    let built = Locator::text("ok").last().style("bold");
    assert_eq!(find(json!(built))["result"]["count"], 0);
    let wrong = find(json!({ "text": "ok", "after": { "txet": "a" } }));
    assert!(wrong["error"]["message"].as_str().unwrap().contains("txet"), "{wrong}");
}
