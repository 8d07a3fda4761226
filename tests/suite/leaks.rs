//! Nothing leaks: between callers, between sessions, or past the end of one.

use ttydrive::{Backend, Result};

use crate::lab::{Lab, PATIENCE, Ran, eventually, is_running, kill};

conformance!(
    each_session_gets_its_own_caller,
    the_c_locale_changes_nothing,
    names_match_exactly,
    close_ends_what_detached_itself,
    dropping_a_session_ends_it,
    a_killed_owner_leaves_no_orphan,
    twenty_first_calls_share_one_daemon,
    environment_values_stay_out_of_arguments,
);

/// Starts children that a hangup does not end, and prints their ids.
pub const STUBBORN: &str = "nohup sleep 1000 >/dev/null 2>&1 & a=$!; \
    b=$(setsid sh -c 'trap \"\" HUP TERM; echo $$; exec sleep 1000 >/dev/null' &); \
    env -i nohup sleep 1000 >/dev/null 2>&1 & echo $$ $a $b $! > pids; echo started; wait";

pub fn pids(lab: &Lab) -> Vec<u32> {
    let pids: Vec<u32> =
        lab.read("pids").split_whitespace().map(|pid| pid.parse().unwrap()).collect();
    assert_eq!(pids.len(), 4);
    pids
}

async fn each_session_gets_its_own_caller(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    for (name, value) in [("a", Some("1")), ("b", Some("2")), ("c", None)] {
        let folder =
            lab.write(&format!("{name} #(x)/keep"), "").parent().unwrap().canonicalize().unwrap();
        let mut open = cli
            .command(&format!("open -s {name} -- sh -c 'echo \"$FOO/$TMUX$COLUMNS/$(pwd -P)\"'"));
        open.current_dir(&folder)
            .envs(value.map(|value| ("FOO", value)))
            .env("TMUX", "x")
            .env("COLUMNS", "9");
        Ran::of(open.spawn().unwrap()).ok();
        cli.ok(&format!("wait exit -s {name}"));
        assert_eq!(
            cli.ok(&format!("output -s {name}")),
            format!("{}//{}\n", value.unwrap_or(""), folder.display())
        );
    }
    Ok(())
}

async fn the_c_locale_changes_nothing(lab: Lab) -> Result<()> {
    let mut cli = lab.cli();
    cli.set("LC_ALL", "C");
    cli.ok("open");
    assert_eq!(cli.ok("exec 'echo é日本'"), "é日本\n");
    assert!(cli.ok("screen").contains("\né日本\n"));
    Ok(())
}

async fn names_match_exactly(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    cli.ok("open -s job-10 -- cat");
    cli.fails("close -s job-1", 3, "job-10");
    cli.fails("open -s job-10 -- cat", 2, "--replace");
    cli.fails("open -s job-10 --replace -- no-such-program", 2, "no-such-program");
    assert_eq!(cli.json("status -s job-10")["state"], "needs_input");
    cli.ok("open -s job-10 --replace -- sleep 100");
    assert_eq!(cli.json("status -s job-10")["foreground"], "sleep");
    Ok(())
}

async fn close_ends_what_detached_itself(lab: Lab) -> Result<()> {
    let (session, bystander) = (lab.sh(STUBBORN).await?, lab.run(&["sleep", "100"]).await?);
    session.wait_text("started", PATIENCE).await?;
    session.close().await?;
    assert_eq!(pids(&lab).into_iter().find(|pid| is_running(*pid)), None);
    assert!(is_running(bystander.status().await.pid.unwrap()));
    Ok(())
}

async fn dropping_a_session_ends_it(lab: Lab) -> Result<()> {
    lab.sh(STUBBORN).await?.wait_text("started", PATIENCE).await?;
    eventually("they are gone", || !pids(&lab).into_iter().any(is_running));
    Ok(())
}

async fn a_killed_owner_leaves_no_orphan(lab: Lab) -> Result<()> {
    let mut cli = lab.cli();
    let scratch = lab.write("tmp/keep", "").parent().unwrap().to_owned();
    cli.set("TMPDIR", &scratch);
    lab.write("stubborn.sh", STUBBORN);
    lab.write(
        "s.tty",
        "open -- sh stubborn.sh\nwait text started\nscreenshot up.png\nwait exit --timeout 5m",
    );
    let mut script = cli.spawn("run s.tty");
    eventually("it has started", || lab.path("up.png").exists());
    script.kill().and_then(|()| script.wait()).unwrap();
    eventually("they are gone", || !pids(&lab).into_iter().any(is_running));
    eventually("their files are gone", || scratch.read_dir().unwrap().count() == 1);

    cli.ok("open -- sh stubborn.sh");
    cli.ok("wait text started --timeout 40s");
    kill(cli.daemon_pid());
    if lab.backend == Backend::Tmux {
        assert!(cli.ok("screen").contains("started") && pids(&lab).into_iter().all(is_running));
        cli.ok("close");
    } else {
        assert!(cli.json("status")["lost"].as_str().unwrap().contains("daemon"));
        cli.fails("type x", 4, "lost");
    }
    eventually("they are gone", || !pids(&lab).into_iter().any(is_running));
    cli.ok("open -- cat");
    Ok(())
}

async fn twenty_first_calls_share_one_daemon(lab: Lab) -> Result<()> {
    let cli = lab.cli();
    let calls: Vec<_> =
        (0..20).map(|number| cli.spawn(&format!("open -s s{number} -- cat"))).collect();
    for ran in calls.into_iter().map(Ran::of) {
        assert_eq!(ran.code, 0, "{ran:?}");
    }
    assert_eq!(cli.json("ls")["sessions"].as_array().unwrap().len(), 20);
    Ok(())
}

async fn environment_values_stay_out_of_arguments(lab: Lab) -> Result<()> {
    let (mut cli, secret) = (lab.cli(), ttydrive_core::os::process::random_hex::<8>());
    cli.set("TOKEN", &secret);
    cli.ok("open");
    assert_eq!(cli.ok("exec 'echo $TOKEN'").trim(), secret);
    let listed = std::process::Command::new("ps").args(["-Aww", "-o", "args="]).output().unwrap();
    assert!(!String::from_utf8_lossy(&listed.stdout).contains(&secret));
    let mut grep = std::process::Command::new("grep");
    let found = grep.args(["-rl", "-D", "skip", &secret]).arg(cli.state.path()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&found.stdout), "");
    Ok(())
}
