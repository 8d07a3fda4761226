//! The macros under each of insta's update policies.
//!
//! insta reads its policy from the environment, so the test runs itself again as each user's test.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use ttydrive::snapshot::{Options, insta};
use ttydrive::{Backend, Result, assert_pixels, assert_screen};

const RED: &str = r"printf '\n  \033[31mERR'";
const GREEN: &str = r"printf '\n  \033[32mERR'";

fn users_test(program: &str, folder: &str) -> Result<()> {
    let app = ttydrive::command(["sh", "-c", program]).backend(Backend::Pty).open_blocking()?;
    let options = Options { timeout: Duration::from_secs(40), ..Options::default() };
    insta::with_settings!({ snapshot_path => folder }, {
        assert_pixels!("picture", app, options);
        assert_screen!("text", app, options);
    });
    Ok(())
}

/// Whether it passed, and what it printed.
fn run(program: &str, folder: &Path, policy: &str) -> (bool, String) {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.env("PROGRAM_UNDER_TEST", program).env("SNAPSHOT_FOLDER", folder);
    let ran = test.env("INSTA_UPDATE", policy).env_remove("INSTA_FORCE_PASS").output().unwrap();
    (ran.status.success(), String::from_utf8_lossy(&ran.stdout).into_owned())
}

#[test]
fn snapshots_are_recorded_reviewed_and_waited_for() -> Result<()> {
    if let Ok(program) = std::env::var("PROGRAM_UNDER_TEST") {
        return users_test(&program, &std::env::var("SNAPSHOT_FOLDER").unwrap());
    }
    let folder = tempfile::tempdir().unwrap();
    let run = |program: &str, policy| run(program, folder.path(), policy);
    let file = |name: &str| folder.path().join(format!("insta__{name}"));

    assert!(!run(RED, "new").0 && file("picture.snap.new.png").exists());
    assert!(run(RED, "always").0 && run(RED, "no").0);
    let (passed, printed) = run(GREEN, "new");
    assert!(!passed && printed.contains(r#""ERR": expected red"#), "{printed}");
    assert!(file("picture.diff.png").exists() && file("picture.snap.new").exists());

    let (passed, printed) = run(&format!("printf loading; sleep 0.5; clear; {RED}"), "no");
    assert!(passed && !file("picture.diff.png").exists(), "{printed}");

    let text = std::fs::read_to_string(file("text.snap")).unwrap();
    std::fs::write(file("text.snap"), text.replace('\n', "\r\n")).unwrap();
    assert!(run(RED, "no").0);
    assert!(run(GREEN, "always").0);
    assert!(std::fs::read_to_string(file("text.snap")).unwrap().contains("fg=green"));

    std::fs::write(file("picture.snap.png"), "broken").unwrap();
    let (passed, printed) = run(GREEN, "always");
    assert!(!passed && printed.contains("insta__picture.snap is corrupt"), "{printed}");
    assert_eq!(std::fs::read(file("picture.snap.png")).unwrap(), b"broken");
    Ok(())
}
