//! The snapshot comparison, and the blocking API.

mod deaths;
mod holding;
mod parts;
mod runner;
mod sharing;

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use ttydrive::snapshot::{self, Options, Verdict};
use ttydrive::{Backend, Error, ErrorKind, Result, Session, render};

use crate::lab::{Lab, PATIENCE, eventually, is_running};

conformance!(
    a_missing_baseline_fails_and_leaves_a_candidate,
    a_changed_colour_is_named,
    the_same_screen_painted_otherwise_is_equal,
    a_masked_clock_is_equal_and_lets_the_screen_rest,
    a_screen_is_waited_for_but_a_passing_frame_does_not_count,
    a_corrupt_baseline_is_named_and_kept,
    a_blocking_session_is_gone_after_a_panic,
);

const BOTH: [&str; 2] = ["a.txt", "a.png"];

fn patient() -> Options {
    Options { timeout: PATIENCE, ..Options::default() }
}

/// A program that has printed `format` and ended, so that a mismatch needs no timeout.
async fn printed(lab: &Lab, format: &str) -> Result<Session> {
    let session = lab.prepare(ttydrive::command(["printf", format])).size(30, 4).open().await?;
    session.wait_exit(PATIENCE).await?;
    Ok(session)
}

async fn record(lab: &Lab, session: &Session, name: &str, options: Options) -> Result<()> {
    check(lab, session, name, Options { update: true, ..options }).await
}

async fn check(lab: &Lab, session: &Session, name: &str, options: Options) -> Result<()> {
    snapshot::check(session, &lab.path(name), &options).await?.passed().map(drop)
}

/// The file in which this backend keeps the baseline `name`.
fn stored(lab: &Lab, name: &str) -> String {
    if lab.backend == Backend::Xvfb { name.replace(".png", ".xvfb.png") } else { name.to_owned() }
}

/// The file that `error` lists under `label`.
fn left_behind(error: &Error, label: &str) -> std::path::PathBuf {
    error.message.lines().find_map(|line| line.trim().strip_prefix(label)).unwrap().into()
}

async fn a_missing_baseline_fails_and_leaves_a_candidate(lab: Lab) -> Result<()> {
    let session = printed(&lab, "hi").await?;
    for name in BOTH {
        let error = check(&lab, &session, name, patient()).await.unwrap_err();
        let (baseline, candidate) =
            (lab.path(&stored(&lab, name)), left_behind(&error, "actual: "));
        assert!(error.kind == ErrorKind::Unmet && !baseline.exists(), "{error:?}");
        std::fs::copy(&candidate, baseline).unwrap();
        check(&lab, &session, name, patient()).await?;
        assert!(!candidate.exists());
    }
    Ok(())
}

async fn a_changed_colour_is_named(lab: Lab) -> Result<()> {
    let red = printed(&lab, r"ok \033[31mERR\033[0m ok").await?;
    let green = printed(&lab, r"ok \033[32mERR\033[0m ok").await?;
    for name in BOTH {
        record(&lab, &red, name, patient()).await?;
    }
    let text = check(&lab, &green, "a.txt", patient()).await.unwrap_err();
    assert!(text.message.contains(r#"3,0+3 "ERR": expected fg=red, found fg=green"#), "{text:?}");
    let picture = check(&lab, &green, "a.png", patient()).await.unwrap_err();
    assert!(picture.message.contains(r#"3,0+3 "ERR": expected "#), "{picture:?}");
    render::decode_png(&std::fs::read(left_behind(&picture, "diff: ")).unwrap())?;
    check(&lab, &green, "a.txt", Options { text_only: true, ..patient() }).await?;
    check(&lab, &green, "a.png", Options { tolerance: 250, ..patient() }).await
}

async fn the_same_screen_painted_otherwise_is_equal(lab: Lab) -> Result<()> {
    let plain = printed(&lab, r"\033[1;31ma b\033[0m\n").await?;
    let roundabout =
        r"junk\033[2J\033[1;3H\033[38;5;1m\033[1mb\ra\033[m\033]0;title\007\033[?12h\033[2H";
    let roundabout = printed(&lab, roundabout).await?;
    for name in BOTH {
        record(&lab, &plain, name, patient()).await?;
        check(&lab, &roundabout, name, patient()).await?;
    }
    Ok(())
}

async fn a_masked_clock_is_equal_and_lets_the_screen_rest(lab: Lab) -> Result<()> {
    let clock = |start: u32| {
        format!(
            r"i={start}; while :; do printf '\033[Hup %s\n%s' $i $((i % 10))end; i=$((i+1)); sleep 0.01; done"
        )
    };
    let (first, second) = (lab.sh(&clock(1)).await?, lab.sh(&clock(1_000_000)).await?);
    let masked = || patient().mask_region(0, 1, 1, 1).mask(r"\d+$");
    for name in BOTH {
        record(&lab, &first, name, masked()?).await?;
        check(&lab, &second, name, masked()?).await?;
    }
    assert!(lab.read("a.txt").starts_with("up\n end\n"));
    let (quiet, timeout) = (Duration::from_secs(1), Duration::ZERO);
    let unmasked = Options { quiet, timeout, ..Options::default() };
    let error = record(&lab, &first, "b.txt", unmasked).await.unwrap_err();
    assert!(error.message.contains("never came to rest") && !lab.path("b.txt").exists());
    Ok(())
}

async fn a_screen_is_waited_for_but_a_passing_frame_does_not_count(lab: Lab) -> Result<()> {
    record(&lab, &lab.sh("printf done").await?, "a.txt", patient()).await?;
    let slow = r"printf wait; sleep 1.3; printf '\rdone'; read line";
    check(&lab, &lab.sh(slow).await?, "a.txt", patient()).await?;
    let update = Options { update: true, ..patient() };
    let checked = snapshot::check(&lab.sh(slow).await?, &lab.path("a.txt"), &update).await?;
    assert!(matches!(checked.verdict, Verdict::Matched), "an update took an early frame");

    let crashing = lab.sh("printf done; sleep 0.05; echo ' and crashed'").await?;
    let options = Options { quiet: PATIENCE, ..patient() };
    let error = check(&lab, &crashing, "a.txt", options).await.unwrap_err();
    assert!(error.message.contains("-  0 | done\n  +  0 | done and crashed"), "{error:?}");
    Ok(())
}

async fn a_corrupt_baseline_is_named_and_kept(lab: Lab) -> Result<()> {
    let session = printed(&lab, "hi").await?;
    for name in BOTH {
        let file = stored(&lab, name);
        lab.write(&file, "hi\n");
        let error = record(&lab, &session, name, patient()).await.unwrap_err();
        assert!(error.message.contains(&format!("{file} is corrupt")), "{error:?}");
        assert_eq!(lab.read(&file), "hi\n");
    }
    Ok(())
}

async fn a_blocking_session_is_gone_after_a_panic(lab: Lab) -> Result<()> {
    // A child that ignores hangups, then the shell and all that hosts it, such as a tmux server.
    let list = format!(
        "echo $!; p=$$; while [ $p -gt 1 -a $p != {} ]; do echo $p; p=$(($(ps -o ppid= $p))); done",
        std::process::id()
    );
    let check = || {
        let mut pids = Vec::new();
        let test = AssertUnwindSafe(|| {
            let mut shell = ttydrive::shell().backend(lab.backend).open_blocking().unwrap();
            shell.set_timeout(PATIENCE);
            shell.exec("nohup sleep 1000 >/dev/null 2>&1 &").unwrap();
            let listed = shell.exec(&list).unwrap().output;
            pids = listed.lines().map(|pid| pid.parse().unwrap()).collect();
            panic!("an assertion fails");
        });
        assert!(std::panic::catch_unwind(test).is_err() && pids.len() >= 2);
        assert!(!pids[..2].iter().any(|pid| is_running(*pid)), "{pids:?}");
        eventually("its host ends too", || !pids.iter().any(|pid| is_running(*pid)));
    };
    // Inside an async runtime, and outside any.
    check();
    std::thread::scope(|scope| _ = scope.spawn(check));
    Ok(())
}

#[test]
fn a_blocking_session_is_hermetic_unless_told_otherwise() -> Result<()> {
    let inherits = |builder: ttydrive::Builder| {
        let program = builder.backend(Backend::Pty).open_blocking()?;
        program.wait_exit().map(|_| program.output().contains("CARGO_MANIFEST_DIR="))
    };
    assert!(!inherits(ttydrive::command(["env"]))?);
    assert!(inherits(ttydrive::command(["env"]).hermetic(false))?);
    Ok(())
}

#[tokio::test]
async fn a_png_that_is_encoded_otherwise_is_equal_and_left_alone() -> Result<()> {
    let lab = Lab::new(Backend::Pty);
    let session = printed(&lab, "hi").await?;
    let mut pixels = render::render(&session.screen(), &Default::default())?.pixels;
    pixels.drawn_by = "an optimiser".to_owned();
    let path = lab.write("a.png", render::encode_png(&pixels));
    record(&lab, &session, "a.png", patient()).await?;
    assert_eq!(std::fs::read(path).unwrap(), render::encode_png(&pixels));
    Ok(())
}

#[cfg(feature = "xvfb")]
#[tokio::test]
async fn a_mismatch_says_when_another_xterm_drew_the_baseline() -> Result<()> {
    let lab = Lab::new(Backend::Xvfb);
    let session = printed(&lab, "hi").await?;
    let mut pixels = session.real_pixels(Default::default()).await?.unwrap();
    let ours = std::mem::replace(&mut pixels.drawn_by, "xterm 1".to_owned());
    pixels.data[0] ^= 0xffffff;
    lab.write("a.xvfb.png", render::encode_png(&pixels));
    let error = check(&lab, &session, "a.png", patient()).await.unwrap_err();
    assert!(
        error.message.contains(&format!("by xterm 1, and this picture by {ours}")),
        "{error:?}"
    );
    Ok(())
}
