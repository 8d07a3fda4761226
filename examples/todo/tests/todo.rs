//! Tests of the real binary in a real terminal. `INSTA_UPDATE=always` records the snapshots again.

use std::time::Duration;

use ttydrive::blocking::Session;
use ttydrive::snapshot::Options;
use ttydrive::{Backend, Color, Result, assert_pixels, assert_screen};

const CLOCK: &str = r"\d\d:\d\d:\d\d";

fn todo() -> Result<Session> {
    todo_with_flags_in("red")
}

fn todo_with_flags_in(color: &str) -> Result<Session> {
    let command = ttydrive::command([env!("CARGO_BIN_EXE_todo")]).backend(Backend::Pty);
    let app = command.env("TODO_FLAG_COLOR", color).size(36, 6).open_blocking()?;
    app.wait_text("3 left")?;
    Ok(app)
}

#[test]
fn it_starts_with_the_first_task_selected() -> Result<()> {
    let (app, options) = (todo()?, Options::default().mask(CLOCK)?);
    assert_screen!("start", app, options);
    assert_pixels!("start_picture", app, options);
    Ok(())
}

#[test]
fn space_ticks_a_task() -> ttydrive::Result<()> {
    let app = ttydrive::command([env!("CARGO_BIN_EXE_todo")]).size(36, 6).open_blocking()?;
    app.wait_text("3 left")?;
    app.press("Down Space")?;
    app.wait_text("2 left")?;
    ttydrive::assert_screen!("ticked", app, Options::default().mask(r"\d\d:\d\d:\d\d")?);
    Ok(())
}

#[test]
fn an_urgent_task_has_a_red_flag() -> Result<()> {
    let screen = todo()?.screen();
    let flag = screen.find("! Pay the rent").expect("the task is listed").start;
    assert_eq!(screen.cell(flag).map(|cell| cell.style.fg), Some("red".parse::<Color>()?));
    Ok(())
}

#[test]
fn q_quits_and_restores_the_terminal() -> Result<()> {
    let app = todo()?;
    app.press("q")?;
    assert_eq!(app.wait_exit()?.code, Some(0));
    assert!(!app.screen().alternate);
    Ok(())
}

#[test]
fn one_cell_in_another_colour_fails_and_is_named() -> Result<()> {
    let (red, green) = (todo()?, todo_with_flags_in("green")?);
    let (folder, options) = (tempfile::tempdir().unwrap(), Options::default().mask(CLOCK)?);
    let briefly = Options { timeout: Duration::from_secs(1), ..options.clone() };
    for (name, finding) in [
        ("start.txt", r#"cells 7,2+1 "!": expected fg=red, found fg=green"#),
        ("start.png", r#"cells 7,2+1 "!": expected red (#e5606b), found green (#7fc66f)"#),
    ] {
        let baseline = folder.path().join(name);
        red.snapshot(&baseline, &Options { update: true, ..options.clone() })?;
        let error = green.snapshot(&baseline, &briefly).unwrap_err();
        assert!(error.message.contains(finding), "{error:?}");
    }
    Ok(())
}
