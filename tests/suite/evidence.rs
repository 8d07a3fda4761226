//! Moments of real programs, each with its true state. With `TTYDRIVE_RECORD_EVIDENCE=1` they are
//! written to the table that core's rules are tested with.

use std::time::Duration;

use serde_json::json;
use ttydrive::State::{self, NeedsInput, Ready, Running};
use ttydrive::{Backend, Result, Session};

use crate::lab::{Lab, PATIENCE, repository};
use crate::prompts::{LIBRARIES, asking};
use crate::ssh::Sshd;

/// A command, text that is on the screen when the moment has come, and the state then.
type Moment<'a> = (&'a str, &'a str, State);

const NEAR: &[Moment<'_>] = &[
    ("bash --norc", "bash-", Ready),
    ("PS1='% ' dash", "%", Ready),
    ("python3 -q", ">>>", Ready),
    ("node", "> ", Ready),
    ("gdb -q", "(gdb)", Ready),
    ("sqlite3", "sqlite>", Ready),
    ("irb", "irb(main)", Ready),
    ("read -p '$ '", "$", NeedsInput),
    ("read -ep 'Issue # '", "Issue", NeedsInput),
    ("dash -c 'printf \"$ \"; read a'", "$", NeedsInput),
    ("read -sp 'Password: '", "Password", NeedsInput),
    ("read -sn4 -p 'PIN: '", "PIN", NeedsInput),
    ("seq 99 | less", "23", NeedsInput),
    ("vim notes", "notes", NeedsInput),
    ("nvim notes", "notes", NeedsInput),
    ("printf '$ '; sleep 99", "$", Running),
    ("printf 'Go on? '; sleep 99", "Go on", Running),
    ("python3 -c 'import time; print(end=\">>> \", flush=True); time.sleep(99)'", ">>>", Running),
    (
        "node -e 'process.stdin.resume(); process.stdout.write(\"working: \"); setTimeout(String, 99e3)'",
        "working",
        Running,
    ),
];
const FAR: &[Moment<'_>] = &[
    ("python3 -q", ">>>", Ready),
    ("PS1='→ $ ' bash --norc", "→", Ready),
    ("printf 'Progress: ### '; sleep 99", "Progress", Running),
    ("printf '$ '; sleep 99", "$", Running),
    ("read -p 'Issue # '", "Issue", NeedsInput),
    ("bash -c \"read -ep 'Issue # '\"", "Issue", NeedsInput),
    ("read -sp 'Password: '", "Password", NeedsInput),
    ("printf 'Go on? [y/N] '; sleep 99", "Go on", Running),
];

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn real_programs_are_in_their_true_states() -> Result<()> {
    let (lab, mut table) = (Lab::new(Backend::Pty), String::new());
    for moment in NEAR {
        table += &row(&lab, moment.0, &lab.shell().await?, *moment, None).await?;
    }
    let sshd = Sshd::start(&lab);
    lab.write(".bashrc", "PS1='far$ '");
    for moment in FAR {
        let name = format!("behind ssh: {}", moment.0);
        table += &row(&lab, &name, &sshd.integrated(&lab).await?, *moment, None).await?;
    }
    for (runner, library) in LIBRARIES {
        for (question, words, selected) in [
            ("text", "Your name", None),
            ("password", "Password", None),
            ("menu", "Cherry", Some("Apple")),
        ] {
            let (name, command) =
                (format!("{runner} {library} {question}"), asking(runner, library, question));
            table +=
                &row(&lab, &name, &lab.shell().await?, (&command, words, NeedsInput), selected)
                    .await?;
        }
    }
    if std::env::var_os("TTYDRIVE_RECORD_EVIDENCE").is_some() {
        std::fs::write(repository().join("core/src/ready/decide/recorded.jsonl"), table).unwrap();
    }
    Ok(())
}

async fn row(
    lab: &Lab,
    name: &str,
    shell: &Session,
    moment: Moment<'_>,
    selected: Option<&str>,
) -> Result<String> {
    let (command, text, state) = moment;
    let timeout = if state == Running { Duration::ZERO } else { PATIENCE };
    shell.exec(&format!("clear; {command}"), timeout).await?;
    shell.wait_gone("clear;", PATIENCE).await?;
    shell.wait_text(text, PATIENCE).await?;
    shell.wait_idle(Duration::from_millis(110), PATIENCE).await?;
    let (status, secret) = (shell.status().await, text == "Password" || text == "PIN");
    assert_eq!((status.state, status.secret), (state, secret), "{name}\n{}", shell.evidence());

    let mut row = shell.recorded_evidence().await;
    row["evidence"]["shell"]["cwd"] = json!(null);
    row["evidence"]["last_prompt"]["text"] = json!("$ ");
    // Those of ssh itself hold a port.
    if row["evidence"]["kernel"]["relayed"] == true {
        row["evidence"]["kernel"]["program"]["arguments"] = json!([]);
    }
    row["truth"] = json!({ "name": name, "state": state, "secret": secret, "selected": selected });
    let places = [repository(), lab.folder()].map(|place| place.to_str().unwrap());
    Ok(places.iter().fold(format!("{row}\n"), |row, place| row.replace(place, ".")))
}
