//! What users stored with 0.1.0 opens whole. `tests/fixtures/0.1.0` has the files that it wrote.

use ttydrive::{Backend, Result};

use crate::lab::{Lab, PATIENCE, repository};

/// A folder with a copy of the fixtures, since a failed test writes beside its script.
fn copy(backend: Backend) -> Lab {
    let (lab, fixtures) = (Lab::new(backend), repository().join("tests/fixtures/0.1.0"));
    let mut copy = std::process::Command::new("cp");
    assert!(copy.arg("-R").arg(fixtures.join(".")).arg(lab.folder()).status().unwrap().success());
    lab
}

#[test]
fn its_scripts_pass_against_its_baselines() {
    let lab = copy(Backend::Pty);
    let result = lab.cli().json("test suite");
    assert!(result["passed"] == 2 && result["failed"] == 0, "{result}");
    assert_eq!(result["unused"], serde_json::json!([]));
}

#[test]
fn its_patterns_and_configuration_apply() {
    let lab = copy(Backend::Pty);
    let mut cli = lab.cli();
    cli.unset("TTYDRIVE_BACKEND");
    cli.sh(r#"cp config/* "$TTYDRIVE_DIR""#);
    assert_eq!(cli.ok("patterns test sh 'calc 12> '"), "ready\n");
    assert_eq!(cli.run("patterns test sh 'working calc 12> '").stdout, "busy\n");
    assert_eq!(cli.json("doctor")["setup"][0]["detail"], "tmux");
}

#[tokio::test]
async fn its_cast_plays() -> Result<()> {
    let lab = copy(Backend::Pty);
    let player = lab.run(&["asciinema", "play", "session.cast"]).await?;
    assert_eq!(player.wait_exit(PATIENCE).await?.code, Some(0));
    assert!(player.screen().text().ends_with("recorded\n日本\n$ echo resized\nresized\n$"));
    Ok(())
}
